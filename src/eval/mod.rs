//! The runtime and its evaluator.
//!
//! Values that `eval`, `call` and `apply` return are temporaries of the current scope, like new objects.
#![deny(unsafe_code)]

mod abridged;
mod arguments;
mod assign;
mod builtin;
mod checking;
mod closure;
mod compiled;
mod conditions;
mod console;
mod control;
mod current;
mod dispatch;
mod evaluate;
mod frames;
mod function;
mod handlers;
mod internal_dispatch;
mod jumps;
mod matching;
mod methods;
mod next_method;
mod options;
mod primitive;
mod primitive_arguments;
mod runtime;
mod s4;
mod safe_point;
mod script;
mod signature;
mod sources;
mod stack;
mod upward;
mod variables;

pub use abridged::{Abridgement, Given, abridged};
pub use arguments::Args;
pub use builtin::{Builtin, Group, function, primitive, special};
pub use compiled::Policy;
pub use console::Stream;
pub use control::{Connective, chosen_arm, loop_sequence, truth};
pub use handlers::{Conditions, Handler, Reaction, Restart, Warning};
pub use jumps::{Jump, Landing, Uncaught};
pub use matching::match_arguments;
pub use methods::Methods;
pub use options::Options;
pub use runtime::Runtime;
pub use safe_point::Interrupter;
pub use stack::{CallStack, Frame};
pub use upward::{Library, Observer, Parts};

/// The arguments of a call, on the stack unless there are many.
pub type TaggedList = smallvec::SmallVec<[crate::object::Tagged; 8]>;
