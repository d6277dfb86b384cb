//! Keeping the host's libraries out of packages' way.
//!
//! The loader looks for every symbol among the process's global libraries first. So a host's older `libstdc++`, or the
//! zlib in its executable, would answer for the one that a package brought.

use super::Dependencies;
use super::elf::{Symbol, Tables};
use super::handle::{Handle, address_of, path_of, resident};
use super::loaded::extents;
use super::stand_in::own_library;
use object::elf::STT_TLS;
use std::ops::Range;
use std::path::Path;
use std::sync::OnceLock;

/// Exceptions pass through everybody's frames, so a process can use only one.
pub const UNWINDER: &str = "libgcc_s.so.1";

/// They only work with the loader that they came with.
const OF_GLIBC: [&str; 9] =
    ["libc", "libm", "libdl", "libpthread", "librt", "libutil", "libresolv", "libmvec", "libanl"];

pub fn is_of_glibc(name: &str) -> bool {
    name.starts_with("ld-linux") || name.split_once(".so.").is_some_and(|name| OF_GLIBC.contains(&name.0))
}

/// Whether the host and all packages have this library in common.
fn is_common(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    is_of_glibc(&name) || name == UNWINDER || name.starts_with("linux-vdso")
}

/// Whether the process holds libraries for anyone but rsub. The first call must come before rsub has loaded any.
pub fn is_present() -> bool {
    static IS_PRESENT: OnceLock<bool> = OnceLock::new();
    let has_others = || extents().iter().skip(1).any(|(path, _)| !is_common(path));
    *IS_PRESENT.get_or_init(|| own_library().is_some() || has_others())
}

/// Where rsub, its `libR.so` and the common libraries are. What they define is meant to come first.
fn common_extents() -> Vec<Range<usize>> {
    let (own, stand_in) = ((is_present as *const ()).addr(), resident("libR.so".as_ref()).map(|it| path_of(&it)));
    let common = extents()
        .into_iter()
        .filter(|(path, extent)| is_common(path) || extent.contains(&own) || Some(path) == stand_in.as_ref());
    common.map(|(_, extent)| extent).collect()
}

/// The symbols of a library that a host could answer for, now or once it has loaded more.
#[derive(Default)]
pub struct Shield<'a, 'b> {
    /// Those that the library defines.
    pub own: Vec<&'a Symbol<'b>>,
    /// Those that its own dependencies define, with their addresses there.
    pub imports: Vec<(&'a Symbol<'b>, usize)>,
    /// Whether the host has one of them already.
    pub is_needed: bool,
}

impl<'a, 'b> Shield<'a, 'b> {
    pub fn of(tables: &'a Tables<'b>, dependencies: &Dependencies) -> Self {
        let mut shield = Self::default();
        if !is_present() {
            return shield;
        }
        let (process, common) = (Handle::this(), common_extents());
        let is_common = |address: &usize| common.iter().any(|extent| extent.contains(address));
        // A thread-local variable has no one address. All its users find the same one if it is left alone.
        for symbol in tables.symbols().iter().skip(1).filter(|symbol| symbol.entry.st_type() != STT_TLS) {
            let global = address_of(&process, symbol);
            if global.as_ref().is_some_and(is_common) {
                continue;
            }
            if symbol.is_defined() {
                shield.own.push(symbol);
                shield.is_needed |= global.is_some() && !is_the_linker_s(symbol.name);
            } else if let Some(address) = dependencies.own().iter().find_map(|library| address_of(library, symbol)) {
                // A host's `malloc` must stay everybody's.
                if !is_common(&address) {
                    shield.imports.push((symbol, address));
                    shield.is_needed |= global.is_some_and(|global| global != address);
                }
            }
        }
        shield
    }
}

/// Many files export these, and none imports them.
fn is_the_linker_s(name: &str) -> bool {
    matches!(name, "_init" | "_fini" | "_end" | "_edata" | "__bss_start")
}
