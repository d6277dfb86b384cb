//! What the checker needs to know of the library that a routine is in.

use super::Checker;
use crate::dylib::{Loaded, unloadings};
use std::cell::{Cell, OnceCell, RefCell};
use std::collections::HashSet;
use std::rc::Rc;

/// These give a caller's memory to the kernel, which refuses a closed page.
const TRANSFERS: [&str; 12] = [
    "read",
    "write",
    "pread",
    "pwrite",
    "pread64",
    "pwrite64",
    "fread",
    "fwrite",
    "__fread_chk",
    "__read_chk",
    "recv",
    "send",
];

pub struct Library {
    pub loaded: Loaded,
    pub is_checked: bool,
    transfers: OnceCell<bool>,
    /// Whether its calls of `free` and `realloc` come to the checker.
    pub is_redirected: OnceCell<bool>,
    /// Whether its calls of `malloc` and `new` have been seen to.
    pub is_adopted: Cell<bool>,
}

#[derive(Default)]
pub struct Libraries {
    known: RefCell<Vec<Rc<Library>>>,
    unloadings: Cell<u64>,
    /// The addresses of the routines that have been called.
    reached: RefCell<HashSet<usize, foldhash::fast::FixedState>>,
}

impl Library {
    pub fn transfers_memory(&self) -> bool {
        *self.transfers.get_or_init(|| self.loaded.slots(&TRANSFERS).is_none_or(|slots| !slots.is_empty()))
    }
}

impl Libraries {
    /// Forgets them all, if one may have been unloaded.
    pub fn refresh(&self) {
        if self.unloadings.replace(unloadings()) != self.unloadings.get() {
            self.known.take();
        }
    }

    pub fn all(&self) -> Vec<Rc<Library>> {
        self.refresh();
        self.known.borrow().clone()
    }
}

impl Checker {
    pub(super) fn library_of(&self, address: usize) -> Option<Rc<Library>> {
        let known = &mut *self.libraries.known.borrow_mut();
        known.iter().find(|library| library.loaded.segment.contains(&address)).cloned().or_else(|| {
            let loaded = Loaded::holding(address)?;
            let is_checked = self.settings.borrow().includes(loaded.file_name().trim_end_matches(".so"));
            let (transfers, is_redirected, is_adopted) = Default::default();
            known.push(Rc::new(Library { loaded, is_checked, transfers, is_redirected, is_adopted }));
            known.last().cloned()
        })
    }

    /// Logs a routine's first call.
    pub(super) fn note_reached(&self, name: &str, address: usize) {
        if self.findings.is_logged() && self.libraries.reached.borrow_mut().insert(address) {
            self.findings.append(serde_json::json!({"reached": name}));
        }
    }
}
