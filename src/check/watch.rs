//! Seeing single accesses to live objects. Their pages are closed, and opened for one instruction at a time.
//!
//! That shows an access just before a vector's data, and the write that changes a shared value. It is a thousand times
//! slower than the access, so each routine has an allowance. Nothing here touches an object, so faults find it idle,
//! and what the signal handlers call allocates nothing.

use super::records::{Access, Fault, Record, set_access};
use crate::processor::page_size;
use crate::processor::registers::CAN_STEP;
use std::cell::{Cell, OnceCell, RefCell};
use std::collections::HashMap;

/// How many times pages may be opened for one object: enough to fill a page of integers and read it.
const OBJECT_ALLOWANCE: usize = 2560;
/// The same for one routine, over all its calls.
const ROUTINE_ALLOWANCE: usize = 8192;
/// What a rare call gets when time is short.
pub const GLANCE: usize = 256;
/// How many objects are watched at once. The oldest makes way.
const MOST_WATCHED: usize = 48;

struct Watched {
    record: Record,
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
    /// What the running routine was given, and has left.
    given: Cell<usize>,
    left: Cell<usize>,
    /// Reads are free while rsub's own code runs.
    is_paused: Cell<bool>,
}

/// A debugger would stop at every step, and valgrind does not step.
fn can_step() -> bool {
    let is_untraced =
        || std::fs::read_to_string("/proc/self/status").is_ok_and(|text| text.contains("TracerPid:\t0\n"));
    CAN_STEP && !super::valgrind::is_present() && is_untraced()
}

impl Watched {
    fn open(&self) -> bool {
        set_access(&self.record.pages, Access::Open)
    }
}

impl Watch {
    /// Starts on a routine that no other routine has called, for at most `steps`.
    pub fn begin(&self, routine: usize, steps: usize) {
        let spent = self.spent.borrow().get(&routine).copied().unwrap_or(0);
        let steps = steps.min(ROUTINE_ALLOWANCE.saturating_sub(spent).max(GLANCE));
        self.given.set(if *self.is_possible.get_or_init(can_step) { steps } else { 0 });
        self.left.set(self.given.get());
    }

    /// Gives how many steps the routine took.
    pub fn end(&self, routine: usize) -> usize {
        let steps = self.given.take() - self.left.get();
        if steps > 0 {
            *self.spent.borrow_mut().entry(routine).or_default() += steps;
        }
        self.spend(usize::MAX);
        steps
    }

    pub fn is_active(&self) -> bool {
        self.left.get() > 0
    }

    fn spend(&self, amount: usize) {
        self.left.set(self.left.get().saturating_sub(amount));
        if !self.is_active() {
            self.objects.borrow_mut().drain(..).for_each(|object| _ = object.open());
        }
    }

    /// Reads are seen only on the pages up to the data's start.
    fn close(&self, Watched { record, reads, writes, .. }: &Watched) {
        let reads = *reads && !self.is_paused.get();
        let split = if reads { record.data_start().next_multiple_of(page_size()) } else { record.pages.start };
        let rest = if *writes { Access::Read } else { Access::Open };
        for (pages, access) in [(record.pages.start..split, Access::Closed), (split..record.pages.end, rest)] {
            (!pages.is_empty()).then(|| set_access(&pages, access));
        }
    }

    /// Watches a live object's writes, or with `reads` all accesses to its start.
    pub fn add(&self, record: &Record, reads: bool) {
        if !self.is_active() {
            return;
        }
        let (was_read, was_written) =
            self.remove(record.pages.start).map_or((false, false), |old| (old.reads, old.writes));
        if self.objects.borrow().len() == MOST_WATCHED {
            self.objects.borrow_mut().remove(0).open();
        }
        let (record, writes) = (record.clone(), was_written || !reads);
        let object = Watched { record, reads: reads || was_read, writes, steps: 0, is_stepping: false };
        self.close(&object);
        self.objects.borrow_mut().push(object);
        self.spend(1);
    }

    fn remove(&self, address: usize) -> Option<Watched> {
        self.objects.borrow_mut().extract_if(.., |object| object.record.pages.contains(&address)).next()
    }

    /// Stops watching the object at `address`, and leaves its pages as they are.
    pub fn forget(&self, address: usize) {
        self.remove(address);
    }

    /// Stops watching the object at `address`, and opens it.
    pub fn drop_at(&self, address: usize) {
        self.remove(address).inspect(|object| _ = object.open());
    }

    #[inline]
    pub fn pause(&self, on: bool) {
        if self.is_paused.replace(on) != on && self.is_active() {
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

    /// If the fault is in a watched object, opens that until the instruction has run, and says whether the checker
    /// should hear of it. The first such access ends the watch.
    pub fn begin_step(&self, fault: Fault) -> Option<bool> {
        let mut objects = self.objects.try_borrow_mut().ok()?;
        let object = objects.iter_mut().find(|object| object.record.pages.contains(&fault.address))?;
        let is_notable = object.record.is_underrun(fault) || object.writes && object.record.is_change(fault);
        (object.steps, object.is_stepping) = (if is_notable { OBJECT_ALLOWANCE } else { object.steps + 1 }, true);
        object.open().then_some(is_notable)
    }

    /// Closes what was opened, and says whether there was any.
    pub fn end_step(&self) -> bool {
        let Ok(mut objects) = self.objects.try_borrow_mut() else { return false };
        let was_stepping = objects.iter().any(|object| object.is_stepping);
        objects.retain_mut(|object| {
            if std::mem::take(&mut object.is_stepping) && object.steps < OBJECT_ALLOWANCE {
                self.close(object);
            }
            object.steps < OBJECT_ALLOWANCE
        });
        drop(objects);
        self.spend(1);
        was_stepping
    }
}
