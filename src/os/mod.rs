//! Safe interfaces to the system and to C libraries.

pub mod fifo;
pub mod iconv;
pub mod minrx;
pub mod numbers;
pub mod pcre;
pub mod sockets;
pub mod system;
pub mod zlib;

mod alarm;
mod allocator;
mod commands;
mod fork;
mod output;
mod pages;
mod pinned;
mod view;
mod waiting;
mod zones;

pub use alarm::Alarm;
pub use allocator::DirectAllocator;
pub use commands::{await_exit, kill_with_descendants};
pub use fork::{Child, NoForks, end_with_parent, when_forks_are_safe};
pub use output::{finish_output, with_output_as_messages};
pub use pages::expect_full_use;
pub use pinned::{PinnedFile, RecentFiles, Stamp};
pub use view::{ProcessView, Tenure, lock, replace_umask, separate_working_folder};
pub use waiting::{DescriptorSet, Interest, readable, ready, select};
pub use zones::find_zone;
mod stack;
mod standard;

pub use stack::{stack_bounds, stack_position};
pub use standard::{flush_standard, unbuffer_standard, write_standard};
