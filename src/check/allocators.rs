//! Giving pages to the blocks that a checked library takes from `malloc`, `calloc` and `new`.
//!
//! Any library may come to free such a block, as libstdc++ does in `delete`. So all of them call the checker's `free`
//! and `realloc` before the first one calls its `malloc`.

use super::Checker;
use super::blocks::{block_size, free_block, resize_block};
use super::libraries::Library;
use super::records::Allocator;
use super::sites::is_own;
use crate::dylib::{Loaded, global_symbol, loadings, unloadings};
use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::ffi::c_void;
use std::sync::OnceLock;

type New = unsafe extern "C-unwind" fn(usize) -> *mut c_void;

/// libstdc++'s `operator new`, which throws when there is no room.
static USUAL_NEW: OnceLock<New> = OnceLock::new();

#[derive(Default)]
pub struct Allocators {
    /// The process's counts when the libraries were last looked at.
    loadings: Cell<u64>,
    unloadings: Cell<u64>,
    /// Where the code of each library starts.
    redirected: RefCell<HashSet<usize>>,
    /// Some library's `free` could not be redirected.
    has_failed: Cell<bool>,
    is_used: Cell<bool>,
}

fn placed(bytes: usize, allocator: Allocator) -> Option<*mut c_void> {
    Checker::with_current(|checker| {
        let checker = checker.filter(|checker| checker.is_checking())?;
        checker.allocators.redirect_releases().then(|| checker.place_block(bytes, 1, allocator))?
    })
}

extern "C" fn malloc(bytes: usize) -> *mut c_void {
    // SAFETY: a plain allocation.
    placed(bytes, Allocator::Malloc).unwrap_or_else(|| unsafe { libc::malloc(bytes) })
}

extern "C" fn calloc(count: usize, size: usize) -> *mut c_void {
    let block = count.checked_mul(size).and_then(|bytes| placed(bytes, Allocator::Malloc));
    // SAFETY: a plain allocation.
    block.unwrap_or_else(|| unsafe { libc::calloc(count, size) })
}

extern "C-unwind" fn new(bytes: usize) -> *mut c_void {
    // SAFETY: a plain allocation.
    placed(bytes, Allocator::New).unwrap_or_else(|| unsafe { USUAL_NEW.get().expect("it is set first")(bytes) })
}

/// Each import's name, and the function that does its job.
const ALLOCATIONS: [(&str, *const ()); 2] = [("malloc", malloc as _), ("calloc", calloc as _)];
const NEWS: [(&str, *const ()); 2] = [("_Znwm", new as _), ("_Znam", new as _)];
const RELEASES: [(&str, *const ()); 3] =
    [("free", free_block as _), ("realloc", resize_block as _), ("malloc_usable_size", block_size as _)];

/// Says whether the library now calls these functions.
fn redirect(library: &Loaded, functions: &[(&'static str, *const ())]) -> bool {
    let names: Vec<_> = functions.iter().map(|function| function.0).collect();
    let redirect_slot = |(name, slot)| {
        let replacement = functions.iter().find(|function| function.0 == name).expect("it was asked for").1;
        // SAFETY: the library is loaded, and the tables pair each import with what does its job.
        unsafe { library.has_hook(slot, name) || library.redirect(slot, replacement) }
    };
    library.slots(&names).is_some_and(|slots| slots.into_iter().all(redirect_slot))
}

/// Says whether the library can now free a block on pages.
pub fn redirect_releases_of(library: &Loaded) -> bool {
    redirect(library, &RELEASES)
}

impl Allocators {
    /// Says whether every library can now free a block on pages.
    fn redirect_releases(&self) -> bool {
        self.is_used.set(true);
        if self.loadings.replace(loadings()) != self.loadings.get() {
            // A new library may have taken an unloaded one's place.
            if self.unloadings.replace(unloadings()) != self.unloadings.get() {
                self.redirected.take();
            }
            Loaded::for_each(|library| {
                let is_new = self.redirected.borrow_mut().insert(library.segment.start);
                if is_new && !is_own(library.segment.start) && !redirect_releases_of(library) {
                    self.has_failed.set(true);
                }
            });
        }
        !self.has_failed.get()
    }

    /// Told that a routine of this library is about to run.
    pub fn prepare(&self, library: &Library) {
        if self.is_used.get() {
            self.redirect_releases();
        }
        if library.is_checked && !library.is_adopted.replace(true) {
            self.adopt(&library.loaded);
        }
    }

    fn adopt(&self, library: &Loaded) {
        // Those tools check every block themselves.
        let is_taken = global_symbol("__asan_init").is_some() || super::valgrind::is_present();
        let allocates = || library.slots(&["malloc", "calloc", "_Znwm", "_Znam"]).is_some_and(|all| !all.is_empty());
        if is_taken || is_own(library.segment.start) || !allocates() || !self.redirect_releases() {
            return;
        }
        redirect(library, &ALLOCATIONS);
        // Only libstdc++'s `delete` is known to call `free`.
        let is_usual = |&code: &usize| Loaded::holding(code).is_some_and(|it| it.file_name().starts_with("libstdc++"));
        if let Some(usual) = library.binding("_Znwm").filter(is_usual) {
            // SAFETY: that is the type of `operator new`, and rsub never unloads libstdc++.
            USUAL_NEW.get_or_init(|| unsafe { std::mem::transmute::<usize, New>(usual) });
            redirect(library, &NEWS);
        }
    }
}
