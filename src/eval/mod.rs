//! The runtime and its evaluator.
//!
//! Values that `eval`, `call` and `apply` return are temporaries of the current scope, like new objects.

mod arguments;
mod assign;
mod builtin;
mod chain;
mod checking;
mod closure;
mod conditions;
mod console;
mod dispatch;
mod evaluate;
mod jumps;
mod matching;
pub mod native;
mod next_method;
mod primitive;
mod runtime;
mod s4;
mod safe_point;
mod script;
mod variables;

pub use arguments::Args;
pub use builtin::{Builtin, Group, function, primitive, special};
pub use closure::Frame;
pub use conditions::{Handler, Reaction, Restart, Warning};
pub use console::Stream;
pub use jumps::{Jump, Landing, Uncaught};
pub use matching::match_arguments;
pub use runtime::Runtime;
pub use safe_point::Interrupter;

/// The arguments of a call, on the stack unless there are many.
pub type TaggedList = smallvec::SmallVec<[crate::object::Tagged; 8]>;
