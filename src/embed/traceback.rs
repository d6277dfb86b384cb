//! The calls that led to an error, as text.

use crate::eval::Runtime;
use crate::heap::{Heap, Sexp, Type};
use crate::object::Tagged;

/// A vector that is longer than this is shown by its type and length.
const LONGEST_SHOWN: usize = 10;
const DEEPEST_SHOWN: usize = 20;

/// The calls that were running at the last error, the outermost first. They are then forgotten.
pub fn take(rt: &Runtime) -> Vec<String> {
    let calls = rt.heap.hold(rt.conditions.last_calls.get());
    rt.conditions.last_calls.set(Sexp::NIL);
    calls.elts().into_iter().rev().filter_map(|call| rt.call_text(brief(&rt.heap, call, 0))).collect()
}

/// `do.call` and hosts put whole values in calls, and those may be of any size.
fn brief(h: &Heap, code: Sexp, depth: usize) -> Sexp {
    let is_short = code.ty().is_atomic() && code.len() <= LONGEST_SHOWN && !code.has_attributes();
    match code.ty() {
        Type::Language if depth < DEEPEST_SHOWN => {
            let arguments = code.cdr().tagged().map(|part| Tagged::new(part.tag, brief(h, part.value, depth + 1)));
            h.language(brief(h, code.car(), depth + 1), arguments.collect::<Vec<_>>())
        }
        ty if ty.is_vector() && !is_short => h.symbol(&format!("<{ty} of {}>", code.len())),
        ty @ (Type::Closure | Type::S4) => h.symbol(&format!("<{ty}>")),
        _ => code,
    }
}
