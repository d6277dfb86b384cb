//! What the base library keeps for each runtime.

use crate::eval::Runtime;

#[derive(Default)]
pub struct BaseState {
    pub forked: super::jobs::Forked,
    pub host_functions: super::host::HostFunctions,
    pub command_line: super::command_line::CommandLine,
    /// Whether the process is the `rsub` command, which can start others of its kind.
    pub is_command: std::cell::Cell<bool>,
    pub front_end: super::front_end::Installed,
    pub shared_copies: super::math::random::SharedCopies,
    pub unseeded: super::math::random::Unseeded,
    pub patterns: super::text::pattern::Recent,
    pub stopwatch: super::time::Stopwatch,
    pub scratch: super::io::paths::Scratch,
    pub sinks: super::io::sink::Sinks,
    pub table: super::io::table::Table,
}

impl BaseState {
    #[inline]
    pub fn of(rt: &Runtime) -> &Self {
        rt.parts.base.get()
    }
}
