//! What the command keeps for each runtime.

use crate::eval::Runtime;

#[derive(Default)]
pub struct State {
    pub trace: super::which::Trace,
}

impl Runtime {
    #[inline]
    pub fn command(&self) -> &State {
        self.parts.command.get()
    }
}
