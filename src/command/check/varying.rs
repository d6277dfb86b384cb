//! `--vary`: choosing among the edge cases that `vary.R` made of the tests' calls.

use super::running::Outcome;
use super::units::{Kind, Unit};
use std::collections::{BTreeMap, BTreeSet};

/// The most calls that are made of one function.
const MOST_CALLS: usize = 200;

/// One unit for each function, with a call on each line.
pub fn units(recorded: &[Outcome]) -> Vec<Unit> {
    let mut functions: BTreeMap<&str, BTreeSet<(usize, &str)>> = BTreeMap::new();
    // A process that is stopped may leave half a line.
    let lines = recorded.iter().flat_map(|outcome| outcome.calls.split_inclusive('\n'));
    for (function, call) in lines.filter(|line| line.ends_with('\n')).filter_map(|line| line.split_once('\t')) {
        functions.entry(function).or_default().insert((call.len(), call));
    }
    let unit = |(function, calls): (&str, BTreeSet<(usize, &str)>)| {
        // The shortest come first, since the first call that shows a bug is the one that is reported.
        let calls = Vec::from_iter(calls.into_iter().map(|call| call.1));
        let (shortest, rest) = calls.split_at(calls.len().min(MOST_CALLS / 2));
        let spread = rest.iter().step_by(rest.len().div_ceil(MOST_CALLS / 2).max(1));
        let code: String = shortest.iter().chain(spread).copied().collect();
        Unit {
            kind: Kind::Varied,
            file: format!("edge cases of {}", function.replace('/', " ")),
            code: code.into_bytes(),
        }
    };
    functions.into_iter().map(unit).collect()
}

/// The call on a line of such a unit, counted from 1.
pub fn call_at(unit: &Unit, line: usize) -> Option<String> {
    String::from_utf8_lossy(&unit.code).lines().nth(line.checked_sub(1)?).map(String::from)
}

/// The unit's code without its first `count` calls, and with the rest on their own lines.
pub fn code_after(unit: &Unit, count: usize) -> Vec<u8> {
    let rest = unit.code.split_inclusive(|&byte| byte == b'\n').skip(count).flatten();
    std::iter::repeat_n(&b'\n', count).chain(rest).copied().collect()
}
