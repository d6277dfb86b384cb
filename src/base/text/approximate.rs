//! Finding text that is a few edits away from a pattern.

use crate::base::prelude::*;

pub const TABLE: &[Builtin] = &[pure_function(".withinEdits", "pattern, x, bounds, costs", within_edits)];

/// The insertions, deletions and substitutions made so far.
type Edits = [u32; 3];

/// Whether some part of `text` becomes `pattern` through edits that `allowed` accepts.
/// This is Sellers's algorithm, with each cell holding every tally that no other one beats in all three counts.
fn occurs(pattern: &[char], text: &str, allowed: &impl Fn(Edits) -> bool) -> bool {
    let extend = |cell: &mut Vec<Edits>, from: &[Edits], kind: Option<usize>| {
        for mut edits in from.iter().copied() {
            kind.into_iter().for_each(|kind| edits[kind] += 1);
            if allowed(edits) && !cell.iter().any(|known| known.iter().zip(edits).all(|(known, count)| *known <= count))
            {
                cell.push(edits);
            }
        }
    };
    let mut previous = vec![Vec::new(); pattern.len() + 1];
    std::iter::once(None).chain(text.chars().map(Some)).any(|letter| {
        let mut column = vec![vec![[0; 3]]];
        for (index, &wanted) in pattern.iter().enumerate() {
            let mut cell = Vec::new();
            extend(&mut cell, &previous[index], (letter != Some(wanted)).then_some(2));
            extend(&mut cell, &previous[index + 1], Some(0));
            extend(&mut cell, &column[index], Some(1));
            column.push(cell);
        }
        previous = column;
        !previous[pattern.len()].is_empty()
    })
}

/// `bounds` limits the cost, the insertions, the deletions, the substitutions and all edits.
fn within_edits(h: &Heap, args: &Args) -> Result<Sexp> {
    let (pattern, bounds, costs) =
        (args.text("pattern")?.chars().collect::<Vec<_>>(), args.get("bounds")?.reals(), args.get("costs")?.reals());
    let allowed = |edits: Edits| {
        let counts = edits.map(f64::from);
        let cost = counts.iter().zip(&costs).map(|(count, cost)| count * cost).sum();
        [cost, counts[0], counts[1], counts[2], counts.iter().sum()]
            .iter()
            .zip(&bounds)
            .all(|(used, bound)| used <= bound)
    };
    let answer =
        |chars: &Sexp| if chars.is_na_string() { NA_INTEGER } else { occurs(&pattern, &chars.text(), &allowed).into() };
    Ok(h.logicals(args.strings("x")?.iter().map(answer)))
}
