//! What the system keeps for a whole process, as one runtime sees it: environment variables, working folder and umask.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::{CString, OsStr, OsString, c_char};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, OnceLock};

/// How many open runtimes have the process's working folder.
static FOLDER_USERS: AtomicUsize = AtomicUsize::new(0);

/// How much of the process a runtime may change. Without a stated tenure, it is a guest on a host's thread.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tenure {
    /// No other runtime will ever open, so changes go to the process, where system libraries see them too.
    Process,
    /// Its thread has a working folder of its own.
    Thread,
    /// Other runtimes may start at any time, and expect the working folder to be as it was.
    Shared,
}

pub struct ProcessView {
    tenure: OnceLock<Tenure>,
    /// Laid over the process's variables. `None` hides one.
    changes: Mutex<BTreeMap<OsString, Option<OsString>>>,
    /// C code may keep these for as long as it likes.
    lent: Mutex<BTreeSet<CString>>,
}

/// Locks data that no panic can leave half changed.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}

/// Gives this thread, and those that it starts, a working folder apart from the process's. A container may forbid it.
pub fn separate_working_folder() -> bool {
    // SAFETY: the call takes no pointer.
    unsafe { libc::unshare(libc::CLONE_FS) == 0 }
}

pub fn replace_umask(mask: libc::mode_t) -> libc::mode_t {
    // SAFETY: the call takes no pointer.
    unsafe { libc::umask(mask) }
}

impl Default for ProcessView {
    fn default() -> Self {
        FOLDER_USERS.fetch_add(1, Ordering::Relaxed);
        Self { tenure: OnceLock::new(), changes: Mutex::default(), lent: Mutex::default() }
    }
}

impl Drop for ProcessView {
    fn drop(&mut self) {
        self.close();
    }
}

impl ProcessView {
    /// States the tenure, before the runtime has run anything.
    pub fn hold(&self, tenure: Tenure) {
        if self.tenure.set(tenure).is_ok() {
            FOLDER_USERS.fetch_sub(1, Ordering::Relaxed);
        }
    }

    /// Ends the runtime's claim on the working folder. A library's threads may outlive it, and keep the rest.
    pub fn close(&self) {
        self.hold(Tenure::Shared);
    }

    pub fn owns_process(&self) -> bool {
        self.tenure.get() == Some(&Tenure::Process)
    }

    /// Fails if other runtimes have the same working folder, and with it the same umask.
    fn check_unshared(&self) -> io::Result<()> {
        let is_shared = match self.tenure.get() {
            Some(tenure) => *tenure == Tenure::Shared,
            None => FOLDER_USERS.load(Ordering::Relaxed) > 1,
        };
        if is_shared {
            return Err(io::Error::new(io::ErrorKind::ResourceBusy, "other runtimes in this process share it"));
        }
        Ok(())
    }

    pub fn change_folder(&self, folder: &Path) -> io::Result<()> {
        if let Err(shared) = self.check_unshared()
            && folder.canonicalize()? != std::env::current_dir()?
        {
            return Err(shared);
        }
        std::env::set_current_dir(folder)
    }

    pub fn change_umask(&self, mask: libc::mode_t) -> io::Result<()> {
        self.check_unshared().map(|()| _ = replace_umask(mask))
    }

    pub fn variable(&self, name: impl AsRef<OsStr>) -> Option<OsString> {
        self.changed_variable(&name).unwrap_or_else(|| std::env::var_os(name))
    }

    /// What this runtime has made of a variable, if that is not what the process has.
    pub fn changed_variable(&self, name: impl AsRef<OsStr>) -> Option<Option<OsString>> {
        lock(&self.changes).get(name.as_ref()).cloned()
    }

    pub fn changed_variables(&self) -> BTreeMap<OsString, Option<OsString>> {
        lock(&self.changes).clone()
    }

    pub fn variables(&self) -> BTreeMap<OsString, OsString> {
        let mut all: BTreeMap<_, _> = std::env::vars_os().map(|(name, value)| (name, Some(value))).collect();
        all.extend(self.changed_variables());
        all.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
    }

    /// Sets a variable or removes it. False if no variable can have that name or value.
    pub fn set_variable(&self, name: &OsStr, value: Option<&OsStr>) -> bool {
        let has = |text: &OsStr, byte| text.as_bytes().contains(&byte);
        if name.is_empty() || has(name, b'=') || has(name, 0) || value.is_some_and(|value| has(value, 0)) {
            return false;
        }
        unsafe extern "C" {
            fn tzset();
        }
        if self.owns_process() {
            // SAFETY: the only other threads are packages' workers, which GNU R's `Sys.setenv` treats the same.
            unsafe {
                value.map_or_else(|| std::env::remove_var(name), |value| std::env::set_var(name, value));
                if name == "TZ" {
                    tzset();
                }
            }
        } else {
            lock(&self.changes).insert(name.to_owned(), value.map(OsStr::to_owned));
        }
        true
    }

    /// A C string that lasts as long as this does.
    pub fn lend(&self, text: &[u8]) -> *const c_char {
        let (mut lent, text) = (lock(&self.lent), CString::new(text).unwrap_or_default());
        lent.insert(text.clone());
        lent.get(&text).map_or(c"".as_ptr(), |kept| kept.as_ptr())
    }
}
