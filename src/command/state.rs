//! What the command keeps for each runtime.

use crate::eval::Runtime;

#[derive(Default)]
pub struct CommandState {
    pub trace: super::which::Trace,
}

impl CommandState {
    #[inline]
    pub fn of(rt: &Runtime) -> &Self {
        rt.parts.command.get()
    }
}
