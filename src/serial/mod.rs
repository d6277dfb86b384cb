//! R's serialization format, as the "R Internals" manual describes it, and the files that hold it.

#![forbid(unsafe_code)]

mod altrep;
mod base_functions;
mod bytecode;
mod codec;
mod compression;
mod files;
mod old;
mod packed;
mod read;
#[cfg(test)]
mod tests;
mod text;
mod write;

pub use codec::{Format, Source};
pub use compression::{Compression, Packer, decompressing, read_all, write_all};
pub use files::{
    EntryReader, open_entries, read_entry, read_rda, read_rda_file, read_rds, replace_file, replace_file_with,
};
pub use packed::unpack;
pub use read::{describe, unserialize, unserialize_binding};
pub use text::{control_fields, decode_text};
pub use write::{serialize, serialize_packing};

use crate::guard::Result;
use crate::heap::Sexp;

/// What a stream refers to by name. Only the evaluator can supply these.
pub trait Hooks {
    /// Called between the parts of a long job, which an error ends.
    fn poll(&self) -> Result<()> {
        Ok(())
    }

    /// The namespace with this name and version.
    fn namespace(&self, spec: Sexp) -> Result<Sexp> {
        bail!("cannot load the namespace '{}' here", spec.elt(0).shown())
    }

    /// The environment of an attached package, such as "package:stats".
    fn package(&self, name: Sexp) -> Result<Sexp> {
        bail!("cannot attach '{}' here", name.elt(0).shown())
    }

    /// An ALTREP class that a package defines.
    fn altrep_class(&self, class: &str, package: &str) -> Result<Sexp> {
        bail!("cannot unserialize the ALTREP class '{class}' of package '{package}'")
    }

    /// The object that [`Hooks::persistent_name`] gave these names.
    fn restore(&self, _names: Sexp) -> Result<Sexp> {
        bail!("no restore method available")
    }

    /// Names to write in place of an environment, external pointer or weak reference, or `NULL` to write it whole.
    fn persistent_name(&self, _object: Sexp) -> Result<Sexp> {
        Ok(Sexp::NIL)
    }
}

/// For data that refers to nothing by name.
pub struct NoHooks;

impl Hooks for NoHooks {}

/// Other hooks, with a function for both directions of persistent names. It gives `None` if there is no such hook.
pub struct Persisting<H, F>(pub H, pub F);

impl<H: Hooks, F: Fn(Sexp) -> Option<Result<Sexp>>> Hooks for Persisting<H, F> {
    fn poll(&self) -> Result<()> {
        self.0.poll()
    }

    fn namespace(&self, spec: Sexp) -> Result<Sexp> {
        self.0.namespace(spec)
    }

    fn package(&self, name: Sexp) -> Result<Sexp> {
        self.0.package(name)
    }

    fn altrep_class(&self, class: &str, package: &str) -> Result<Sexp> {
        self.0.altrep_class(class, package)
    }

    fn restore(&self, names: Sexp) -> Result<Sexp> {
        self.1(names).unwrap_or_else(|| self.0.restore(names))
    }

    fn persistent_name(&self, object: Sexp) -> Result<Sexp> {
        self.1(object).unwrap_or(Ok(Sexp::NIL))
    }
}

/// The codes that stand where a type would.
mod code {
    /// A closure's packed body. Only rsub has it.
    pub const PACKED: u8 = 200;
    pub const ALTREP: u8 = 238;
    pub const PAIRLIST_WITH_ATTRIBUTES: u8 = 239;
    pub const CALL_WITH_ATTRIBUTES: u8 = 240;
    pub const BASE_ENV: u8 = 241;
    pub const EMPTY_ENV: u8 = 242;
    pub const SHARED_USE: u8 = 243;
    pub const SHARED_DEFINITION: u8 = 244;
    pub const PERSISTENT: u8 = 247;
    pub const PACKAGE: u8 = 248;
    pub const NAMESPACE: u8 = 249;
    pub const BASE_NAMESPACE: u8 = 250;
    pub const MISSING: u8 = 251;
    pub const UNBOUND: u8 = 252;
    pub const GLOBAL_ENV: u8 = 253;
    pub const NIL: u8 = 254;
    pub const REFERENCE: u8 = 255;
}

/// The parts of the word that starts an item, above its type.
const IS_OBJECT: i32 = 1 << 8;
const HAS_ATTRIBUTES: i32 = 1 << 9;
const HAS_TAG: i32 = 1 << 10;
const LEVELS_SHIFT: i32 = 12;

/// A chain of environments nests three deep for each link.
const NESTING_LIMIT: usize = 200_000;

/// Runs `body` for an object at `depth`, on more stack if this thread's runs low.
#[inline]
fn descend<T>(depth: usize, body: impl FnOnce() -> Result<T>) -> Result<T> {
    /// Enough for the levels up to the next check, and for the R code of a hook.
    const RESERVE: usize = 2 << 20;
    match depth {
        NESTING_LIMIT.. => bail!("objects are nested more than {NESTING_LIMIT} deep"),
        _ if depth.is_multiple_of(128) => stacker::maybe_grow(RESERVE, 8 * RESERVE, body),
        _ => body(),
    }
}
