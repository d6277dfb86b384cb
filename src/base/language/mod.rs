//! The language itself: control flow, calls, environments and conditions.

mod apply;
mod arguments;
mod calls;
mod clocks;
mod conditions;
mod control;
mod environments;
mod frames;
mod inner_frames;
mod inspect;
mod memory;
mod options;
mod s4;
mod tail_calls;

pub use options::set_default_options;

pub const TABLES: &[&[crate::eval::Builtin]] = &[
    apply::TABLE,
    arguments::TABLE,
    calls::TABLE,
    clocks::TABLE,
    conditions::TABLE,
    control::TABLE,
    environments::TABLE,
    frames::TABLE,
    inspect::TABLE,
    memory::TABLE,
    options::TABLE,
    s4::TABLE,
    tail_calls::TABLE,
];
