//! Shared libraries: reading them, loading them or private copies of them, and the routines that they register.

pub mod blas;
mod dependencies;
pub mod elf;
mod file_view;
mod handle;
mod host;
pub mod invoke;
pub mod lapack;
mod library;
mod loaded;
mod loan;
mod memory_file;
mod needs;
mod openblas;
pub mod placeholders;
mod private_copy;
mod redirect;
mod registry;
pub mod rmath;
mod routines;
mod scope;
mod search;
mod shared;
mod stand_in;
mod strip;
mod stubs;

pub use dependencies::{Dependencies, prefix_of};
pub use library::{Library, Linking};
pub use loaded::{Loaded, global_symbol, loadings, unloadings};
pub use loan::Loan;
pub use needs::{Need, needs};
pub use registry::Registry;
pub use routines::{Dll, Interface, Routine, linked_name};
pub use scope::Scope;
pub use stand_in::{bypass_stand_in, own_folder, prepare_process};
pub use strip::without_debugging;
