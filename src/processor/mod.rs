//! What differs between x86-64 and aarch64. `numeric::extended` has their `long double`s.

#[macro_use]
pub mod code;
pub mod names;
pub mod registers;
#[macro_use]
mod vectors;

pub use vectors::{InstructionSet, opaque, prefetch, with_wide_vectors};

#[cfg(not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))))]
compile_error!("rsub runs on Linux, on x86-64 and aarch64");

/// 4 kB on x86-64. A kernel for aarch64 may have 16 or 64 kB. Signal handlers may ask.
#[inline]
pub fn page_size() -> usize {
    // SAFETY: it only reads a number that the loader has stored.
    unsafe { libc::sysconf(libc::_SC_PAGESIZE) as usize }
}

/// The bytes that the processor fetches from memory at a time.
pub const CACHE_LINE: usize = 64;

/// A multiple of every page size, for files that any kernel may map.
pub const LARGEST_PAGE: u64 = 64 << 10;

/// Whether compilers make one instruction, with one rounding, of `a * b + c` unless they are told not to.
pub const FUSES_PRODUCTS: bool = cfg!(target_arch = "aarch64");
