//! Seeing single accesses to live objects. Their pages are closed, and opened for one instruction at a time.
//!
//! That shows an access just before a vector's data, and the write that changes a shared value. It is a thousand times
//! slower than the access, so each routine has an allowance. Nothing here touches an object, so faults find it idle.

use super::pages::{Access, Record, set_access};
use std::cell::{Cell, OnceCell, RefCell};
use std::collections::HashMap;
use std::ops::Range;

/// How many times pages may be opened for one routine, over all its calls, and for one object.
const ALLOWANCE: (usize, usize) = (8192, 1024);
/// How many objects are watched at once. The oldest makes way.
const MOST_WATCHED: usize = 48;

struct Watched {
    pages: Range<usize>,
    /// Whether any access is wanted, and whether a write is.
    reads: bool,
    writes: bool,
    steps: usize,
    is_stepping: bool,
}

#[derive(Default)]
pub struct Watch {
    is_possible: OnceCell<bool>,
    objects: RefCell<Vec<Watched>>,
    /// What each routine has used, by its address.
    spent: RefCell<HashMap<usize, usize>>,
    left: Cell<usize>,
    /// Reads are free while rsub's own code runs.
    is_paused: Cell<bool>,
}

/// A debugger would stop at every step, and valgrind does not step.
fn can_step() -> bool {
    let is_untraced =
        || std::fs::read_to_string("/proc/self/status").is_ok_and(|text| text.contains("TracerPid:\t0\n"));
    cfg!(target_arch = "x86_64") && !super::valgrind::is_present() && is_untraced()
}

impl Watch {
    /// Starts on a routine that no other routine has called.
    pub fn begin(&self, routine: usize) {
        let spent = self.spent.borrow().get(&routine).copied().unwrap_or(0);
        self.left.set(if *self.is_possible.get_or_init(can_step) { ALLOWANCE.0 - spent } else { 0 });
    }

    pub fn end(&self, routine: usize) {
        self.spent.borrow_mut().insert(routine, ALLOWANCE.0 - self.left.get());
        self.spend(usize::MAX);
    }

    pub fn is_active(&self) -> bool {
        self.left.get() > 0
    }

    fn spend(&self, amount: usize) {
        self.left.set(self.left.get().saturating_sub(amount));
        if !self.is_active() {
            self.objects.take().iter().for_each(|object| _ = set_access(&object.pages, Access::Open));
        }
    }

    fn close(&self, object: &Watched) {
        let reads = object.reads && !self.is_paused.get();
        set_access(
            &object.pages,
            if reads {
                Access::Closed
            } else if object.writes {
                Access::Read
            } else {
                Access::Open
            },
        );
    }

    /// Watches a live object's writes, or with `reads` all accesses to it.
    pub fn add(&self, record: &Record, reads: bool) {
        if !self.is_active() {
            return;
        }
        let (was_read, was_written) =
            self.remove(record.pages.start).map_or((false, false), |old| (old.reads, old.writes));
        if self.objects.borrow().len() == MOST_WATCHED {
            set_access(&self.objects.borrow_mut().remove(0).pages, Access::Open);
        }
        let (pages, writes) = (record.pages.clone(), was_written || !reads);
        let object = Watched { pages, reads: reads || was_read, writes, steps: 0, is_stepping: false };
        self.close(&object);
        self.objects.borrow_mut().push(object);
        self.spend(1);
    }

    fn remove(&self, address: usize) -> Option<Watched> {
        self.objects.borrow_mut().extract_if(.., |object| object.pages.contains(&address)).next()
    }

    /// Stops watching the object at `address`, and opens it.
    pub fn drop_at(&self, address: usize) {
        self.remove(address).inspect(|object| _ = set_access(&object.pages, Access::Open));
    }

    pub fn wants_write_at(&self, address: usize) -> bool {
        self.objects.borrow().iter().any(|object| object.writes && object.pages.contains(&address))
    }

    pub fn pause(&self, on: bool) {
        if self.is_paused.replace(on) != on {
            let changed =
                self.objects.borrow().iter().filter(|object| object.reads).map(|object| self.close(object)).count();
            self.spend(changed.div_ceil(4));
        }
    }

    /// Runs `body`, which reads many objects.
    pub fn paused<T>(&self, body: impl FnOnce() -> T) -> T {
        let was_paused = self.is_paused.get();
        self.pause(true);
        let value = body();
        self.pause(was_paused);
        value
    }

    /// Opens the object at `address` until the instruction has run, and says whether it is watched.
    pub fn begin_step(&self, address: usize) -> bool {
        let mut objects = self.objects.borrow_mut();
        objects.iter_mut().find(|object| object.pages.contains(&address)).is_some_and(|object| {
            (object.steps, object.is_stepping) = (object.steps + 1, true);
            set_access(&object.pages, Access::Open)
        })
    }

    pub fn is_stepping(&self) -> bool {
        self.objects.borrow().iter().any(|object| object.is_stepping)
    }

    /// Closes what was opened, and says whether there was any.
    pub fn end_step(&self) -> bool {
        let was_stepping = self.is_stepping();
        self.objects.borrow_mut().retain_mut(|object| {
            if std::mem::take(&mut object.is_stepping) && object.steps < ALLOWANCE.1 {
                self.close(object);
            }
            object.steps < ALLOWANCE.1
        });
        self.spend(1);
        was_stepping
    }
}
