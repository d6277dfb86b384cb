//! Calling closures.

mod closure;
mod frames;
mod matching;

pub(super) use closure::call_closure;
pub use closure::{Callee, apply_closure, eval_in_frame, in_empty_frame};
pub use frames::push_promises;
pub(super) use frames::{default_value, dots_cell};
pub use matching::{Matched, match_arguments};
