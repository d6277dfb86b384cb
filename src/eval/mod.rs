//! The runtime and its evaluator.
//!
//! Values that `eval`, `call` and `apply` return are temporaries of the current scope, like new objects.
#![deny(unsafe_code)]

mod assign;
mod builtin;
mod calls;
pub mod checking;
pub mod collection_reports;
pub mod compiled;
mod conditions;
mod console;
mod control;
mod current;
pub mod dispatch;
mod evaluate;
mod handlers;
mod jumps;
mod options;
pub mod profile;
mod runtime;
pub mod s4;
mod safe_point;
pub mod script;
pub mod sources;
mod stack;
pub mod time_limits;
mod upward;
mod variables;

pub use assign::assign;
pub use builtin::typed::{Forms, Test, Value, named_position};
pub use builtin::{
    Args, Asker, Builtin, Group, Op, function, primitive, pure_function, pure_primitive, run_function, special,
};
pub use calls::{Callee, Matched, apply_closure, eval_in_frame, in_empty_frame, match_arguments, push_promises};
pub use compiled::Policy;
pub use console::Stream;
pub use control::{Connective, chosen_arm, loop_sequence, truth};
pub use current::Borrowed;
pub use dispatch::Methods;
pub use handlers::{Conditions, Handler, Reaction, Restart, Warning};
pub use jumps::{Jump, Landing, Uncaught};
pub use options::Options;
pub use runtime::Runtime;
pub use safe_point::{Interrupter, assure_stack};
pub use stack::{CallStack, Frame};
pub use upward::{Distribution, Library, LoopOutcome, Observer, Parts};

/// The arguments of a call, on the stack unless there are many.
pub type TaggedList = smallvec::SmallVec<[crate::object::Tagged; 8]>;
