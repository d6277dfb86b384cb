//! Safe points: where the evaluator collects, runs finalizers, notices an interrupt and checks its stack.

use super::Runtime;
use crate::check::{BeforeExport, Checker};
use crate::eval::checking;
use crate::guard::{Error, Result};
use crate::heap::{Finalizer, Sexp};
use crate::os::{Alarm, stack_position};
use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};
use std::time::{Duration, Instant};

const INTERRUPTED: u8 = 1;
const FINALIZERS_READY: u8 = 2;
const FINALIZING: u8 = 4;
/// The host's deadline has passed, so an interrupt is not to be refused or caught.
const OVERDUE: u8 = 8;
/// The time limits are to be checked.
const TIME_CHECK_DUE: u8 = 16;
const SAMPLE_DUE: u8 = 32;
/// Stack left for foreign frames and for signalling the overflow, unless the thread has little.
const STACK_RESERVE: usize = 1 << 20;

thread_local! {
    /// The lowest address that evaluation may reach on this thread; all ones until it is first needed.
    static STACK_FLOOR: Cell<usize> = const { Cell::new(usize::MAX) };
    static ASSURED_FLOOR: Cell<usize> = const { Cell::new(usize::MAX) };
}

/// Says that this thread has a megabyte of stack to spare. Finding where the first thread's ends means reading `/proc`,
/// which a short run then never does.
pub fn assure_stack() {
    ASSURED_FLOOR.set(stack_position().saturating_sub(1 << 20));
}

/// Interrupts a runtime from any thread, or from a signal handler.
#[derive(Clone, Default)]
pub struct Interrupter(Arc<AtomicU8>);

impl Interrupter {
    pub fn interrupt(&self) {
        self.0.fetch_or(INTERRUPTED, Relaxed);
    }

    pub fn is_pending(&self) -> bool {
        self.0.load(Relaxed) & INTERRUPTED != 0
    }

    /// Interrupts in a way that no handler can catch, until `extend` is called.
    pub fn expire(&self) {
        self.0.fetch_or(INTERRUPTED | OVERDUE, Relaxed);
    }

    pub fn is_overdue(&self) -> bool {
        self.0.load(Relaxed) & OVERDUE != 0
    }

    pub fn extend(&self) {
        if self.take(OVERDUE) {
            self.take(INTERRUPTED);
        }
    }

    /// Clears `request` and says whether it was set.
    fn take(&self, request: u8) -> bool {
        self.0.fetch_and(!request, Relaxed) & request != 0
    }
}

impl Runtime {
    pub fn interrupter(&self) -> Interrupter {
        self.interrupter.clone()
    }

    #[inline(always)]
    pub fn is_overdue(&self) -> bool {
        self.interrupter.is_overdue()
    }

    #[inline(always)]
    pub fn safe_point(&self) -> Result<()> {
        if self.needs_safe_point() { self.attend() } else { Ok(()) }
    }

    #[inline(always)]
    pub(super) fn needs_safe_point(&self) -> bool {
        self.heap.collection_is_due() || self.interrupter.0.load(Relaxed) != 0
    }

    /// Whether `check_stack` is known to pass.
    #[inline(always)]
    pub(super) fn has_stack(&self) -> bool {
        stack_position() >= self.stack_floor.get()
    }

    #[cold]
    fn attend(&self) -> Result<()> {
        Checker::of(&self.heap).inspect(|checker| checker.note_evaluation());
        self.collect_if_needed();
        if self.interrupter.take(FINALIZERS_READY) {
            super::collection_reports::write_pending(self)?;
            self.run_finalizers();
        }
        self.check_memory().map_err(|error| self.fail(error))?;
        self.check_interrupt()
    }

    /// Fails if live objects have passed the memory limit. It may collect.
    pub(super) fn check_memory(&self) -> Result<()> {
        if self.heap.is_overdrawn() {
            self.heap.collect_fully(self);
        }
        self.heap.check_size()
    }

    /// Runs a short step that was put off, which no deadline, interrupt or memory limit may cut in two.
    pub fn uninterrupted<T>(&self, step: impl FnOnce() -> Result<T>) -> Result<T> {
        let were_waiting = self.suspend_interrupts(true);
        let result = self.heap.beyond_memory_limit(|| crate::guard::contain(step));
        self.suspend_interrupts(were_waiting);
        result
    }

    /// Finalizers wait for the evaluator, as they do in GNU R.
    fn collect_if_needed(&self) {
        if self.heap.collection_is_due() && self.heap.collection_is_needed() {
            self.sample(Sexp::NIL);
            self.heap.collect(self);
            self.sample_collection();
            self.interrupter.0.fetch_or(FINALIZERS_READY, Relaxed);
        }
    }

    /// Runs the body of an export that may allocate, whose arguments are held. It starts with a safe point.
    #[inline(always)]
    pub fn allocating<T: std::any::Any>(&self, body: impl FnOnce() -> Result<T>) -> Result<T> {
        let watched = if self.heap.collection_is_due() { self.begin_export()? } else { None };
        let result = body();
        if let Some(before) = watched {
            self.end_export(
                before,
                result.as_ref().ok().and_then(|value| (value as &dyn std::any::Any).downcast_ref().copied()),
            );
        }
        result
    }

    #[cold]
    fn begin_export(&self) -> Result<Option<BeforeExport>> {
        self.collect_if_needed();
        Checker::of(&self.heap).filter(|checker| checker.is_running()).map(Checker::before_export).transpose()
    }

    #[cold]
    fn end_export(&self, before: BeforeExport, value: Option<Sexp>) {
        Checker::of(&self.heap)
            .inspect(|checker| checker.after_export(&self.heap, before, value.map(|value| self.heap.hold(value))));
    }

    /// The safe point of an export that has already made its result.
    #[inline(always)]
    pub fn collect_if_due(&self) {
        #[cold]
        fn attend(rt: &Runtime) {
            rt.collect_if_needed();
            Checker::of(&rt.heap).inspect(|checker| checker.collection_point(&rt.heap));
        }
        if self.heap.collection_is_due() {
            attend(self);
        }
    }

    /// While they are suspended, interrupts wait. Returns whether they were.
    pub fn suspend_interrupts(&self, on: bool) -> bool {
        self.interrupts_wait.replace(on)
    }

    pub(super) fn request_time_checks_every(&self, interval: Duration) -> Result<Alarm> {
        self.request_every(interval, TIME_CHECK_DUE)
    }

    pub(super) fn request_samples_every(&self, interval: Duration) -> Result<Alarm> {
        self.request_every(interval, SAMPLE_DUE)
    }

    fn request_every(&self, interval: Duration, request: u8) -> Result<Alarm> {
        let interrupter = self.interrupter();
        Ok(Alarm::set(Instant::now() + interval, interval, move || _ = interrupter.0.fetch_or(request, Relaxed))?)
    }

    pub(super) fn take_sample_request(&self) -> bool {
        self.interrupter.0.load(Relaxed) & SAMPLE_DUE != 0 && self.interrupter.take(SAMPLE_DUE)
    }

    /// Signals an interrupt if one has been asked for, or a time limit's error. Long loops call it between chunks.
    #[inline]
    pub fn check_interrupt(&self) -> Result<()> {
        let is_wanted = self.interrupter.0.load(Relaxed) & (INTERRUPTED | TIME_CHECK_DUE | SAMPLE_DUE) != 0;
        if is_wanted { self.answer_requests() } else { Ok(()) }
    }

    #[cold]
    fn answer_requests(&self) -> Result<()> {
        self.sample(Sexp::NIL);
        // A profile that has just ended may have left its request.
        self.take_sample_request();
        if self.interrupter.take(TIME_CHECK_DUE) && !self.interrupts_wait.get() && !self.is_finalizing() {
            self.check_time_limits()?;
        }
        if self.interrupter.is_pending()
            && !self.interrupts_wait.get()
            && self.interrupter.take(INTERRUPTED)
            && self.heeds_interrupt()
        {
            return self.with_restart("resume", || Err::<(), _>(self.signal_interrupt())).map(drop);
        }
        Ok(())
    }

    #[cold]
    fn heeds_interrupt(&self) -> bool {
        let hook = self.conditions.interrupt_hook.borrow().clone();
        self.interrupter.is_overdue() || hook.is_none_or(|hook| hook())
    }

    /// Fails if fewer than `needed` bytes of stack are left above the reserve.
    #[inline(always)]
    pub fn check_stack(&self, needed: usize) -> Result<()> {
        if stack_position().saturating_sub(needed) < self.stack_floor.get() {
            self.learn_stack_floor(needed)
        } else {
            Ok(())
        }
    }

    /// The runtime keeps a copy of the thread's floor, which is quicker to reach.
    #[cold]
    fn learn_stack_floor(&self, needed: usize) -> Result<()> {
        let floor = STACK_FLOOR.get().min(ASSURED_FLOOR.get());
        self.stack_floor.set(floor);
        if stack_position().saturating_sub(needed) < floor { self.stack_is_low(needed) } else { Ok(()) }
    }

    #[cold]
    fn stack_is_low(&self, needed: usize) -> Result<()> {
        let (start, size) = crate::os::stack_bounds();
        let reserve = STACK_RESERVE.min(size / 4);
        let was_lowered = STACK_FLOOR.get() < start + reserve;
        if STACK_FLOOR.get() == usize::MAX {
            STACK_FLOOR.set(start + reserve);
            return self.check_stack(needed);
        } else if stack_position() < start {
            // A coroutine's stack, whose bounds are not known.
            return Ok(());
        } else if was_lowered {
            return Err(self.abandon(self.error_condition("C stack usage is too close to the limit", Sexp::NIL, &[])));
        }
        // Handlers for the overflow get half of the reserve.
        STACK_FLOOR.set(start + reserve / 2);
        let message = format!("C stack usage  {} is too close to the limit", start + size - stack_position());
        let error = self.signal(Error::classed(&["CStackOverflowError", "stackOverflowError"], message), Sexp::NIL);
        STACK_FLOOR.set(start + reserve);
        self.stack_floor.set(start + reserve);
        Err(error)
    }

    /// `gc()`: a full collection, then the finalizers that it makes ready.
    pub fn collect_and_finalize(&self) {
        self.heap.collect_fully(self);
        self.run_finalizers();
    }

    pub fn run_finalizers(&self) {
        if self.interrupter.0.fetch_or(FINALIZING, Relaxed) & FINALIZING != 0 {
            return;
        }
        let (scope, visible) = (self.heap.scope(), self.visible.get());
        while let Some(weak) = self.heap.next_to_finalize() {
            if let Err(uncaught) = self.keeping_jump(|| self.top_level(|| self.finalize(weak))) {
                self.report(&uncaught);
            }
            self.heap.end_scope(scope);
        }
        self.visible.set(visible);
        self.interrupter.take(FINALIZING);
    }

    pub fn is_finalizing(&self) -> bool {
        self.interrupter.0.load(Relaxed) & FINALIZING != 0
    }

    pub fn run_exit_finalizers(&self) {
        self.heap.ready_exit_finalizers(false);
        self.run_finalizers();
    }

    /// Empties a weak reference and calls its finalizer.
    pub fn finalize(&self, weak: Sexp) -> Result<()> {
        match self.heap.clear_weak_ref(weak) {
            (key, Finalizer::Native(callback)) => {
                checking::checked_hook(self, format_args!("finalizer"), callback.address(), || {
                    callback.call(&self.heap, key)
                })
            }
            (_, Finalizer::Function(function)) if function.is_nil() => Ok(()),
            (key, Finalizer::Function(function)) => self.call(function, [key], self.heap.global_env).map(drop),
        }
    }
}
