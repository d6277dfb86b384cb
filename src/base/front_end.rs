//! A program that stands between R and its user, as one that is written against `Rembedded.h` does.

use crate::base::BaseState;
use crate::eval::Runtime;
use crate::guard::Result;
use std::cell::Cell;

pub trait FrontEnd {
    fn is_interactive(&self) -> bool;

    /// A line with its end, or nothing at the end of the input.
    fn read_line(&self, rt: &Runtime, prompt: &str) -> Result<Vec<u8>>;

    fn flush(&self, rt: &Runtime) -> Result<()>;

    /// Lets the program end the process for `quit`. It returns if the program has no function for that.
    fn clean_up(&self, rt: &Runtime, status: i32, runs_last: bool) -> Result<()>;
}

pub type Installed = Cell<Option<&'static dyn FrontEnd>>;

pub fn front_end(rt: &Runtime) -> Option<&'static dyn FrontEnd> {
    BaseState::of(rt).front_end.get()
}

/// Runs the user's `.Last`, if there is one.
pub fn run_last(rt: &Runtime) -> Result<()> {
    let last = rt.get_local(rt.heap.global_env, ".Last")?.filter(|last| last.ty().is_function());
    last.map_or(Ok(()), |last| rt.call::<crate::heap::Sexp>(last, [], rt.heap.global_env).map(drop))
}
