//! Functions of the C library that a copy calls through rsub. Each is given the copy's [`Caller`] as a last argument.

mod clock;
mod loader;
mod process;
mod random;

use super::elf::{Image, Tables};
use super::private_copy::PrivateCopy;
use super::scope::{Identity, Scope};
use super::stubs::Stub;
use std::ffi::{CStr, OsStr, c_char};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// A function's name, how many arguments it has, and what replaces it.
type Redirect = (&'static str, usize, *const ());

pub(super) struct Caller {
    pub scope: Arc<Scope>,
    pub identity: Arc<Identity>,
    /// Its run path, with `$ORIGIN` expanded.
    pub folders: Vec<PathBuf>,
    /// Each thread that it has started holds a clone until it ends.
    pub threads: Arc<()>,
    pub has_cancelled: AtomicBool,
}

/// What the C library keeps in statics.
#[derive(Default)]
pub(super) struct CState {
    random: Option<Box<random::Generators>>,
    /// The address at which `strtok` goes on.
    rest_of_tokens: usize,
    zone: clock::LastZone,
}

fn stateful() -> impl Iterator<Item = &'static Redirect> {
    [clock::TABLE, process::TABLE, random::TABLE].into_iter().flatten()
}

/// Whether the function uses state of the process that each runtime must have for itself.
pub(super) fn is_stateful(name: &str) -> bool {
    stateful().any(|redirect| redirect.0 == name)
}

impl Caller {
    /// Also makes the copy known to `scope`, for as long as this lasts.
    pub fn new(
        scope: &Arc<Scope>,
        copy: &PrivateCopy,
        image: &Image,
        tables: &Tables,
        folders: &[PathBuf],
    ) -> Box<Self> {
        let identity = Arc::new(Identity {
            original: image.path.clone(),
            soname: tables.texts(object::elf::DT_SONAME).next().map(str::to_owned),
            mapped: copy.path.clone(),
        });
        scope.add(&identity);
        let (scope, folders) = (scope.clone(), folders.to_vec());
        Box::new(Self { scope, identity, folders, threads: Arc::default(), has_cancelled: false.into() })
    }

    /// Whether a thread that it started is still running. One that it has cancelled is given a second to end.
    pub fn has_threads(&self) -> bool {
        let any_runs = || Arc::strong_count(&self.threads) > 1;
        if self.has_cancelled.swap(false, Ordering::Relaxed) {
            (0..1000).take_while(|_| any_runs()).for_each(|_| std::thread::sleep(Duration::from_millis(1)));
        }
        any_runs()
    }

    /// What replaces the function `name`, if anything does. The caller must outlive the stub.
    pub fn stub(&self, name: &str) -> Option<Stub> {
        let mut all = loader::TABLE.iter().chain(stateful().filter(|_| !self.scope.process.owns_process()));
        let &(_, arity, target) = all.find(|redirect| redirect.0 == name)?;
        Some(Stub { target: target.addr(), arity, datum: std::ptr::from_ref(self).addr() })
    }
}

/// # Safety
/// `text` must be null or a C string that outlives the result.
unsafe fn os_text<'a>(text: *const c_char) -> &'a OsStr {
    // SAFETY: the caller's promise.
    OsStr::from_bytes(if text.is_null() { b"" } else { unsafe { CStr::from_ptr(text) }.to_bytes() })
}
