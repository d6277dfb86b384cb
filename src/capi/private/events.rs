//! The event loop, as far as packages such as later need it. Each runtime keeps its own handlers, so the list that
//! these functions take, which is always `R_InputHandlers`, only stands for the running runtime's.

use crate::capi::CapiState;
use crate::capi::prelude::*;
use crate::eval::Stream;
use crate::native;
use crate::native::InputHandler;
use crate::os::{DescriptorSet, select};
use std::cell::Cell;
use std::ptr::null_mut;
use std::time::{Duration, Instant};

/// C's `struct timeval`: seconds and microseconds.
type Interval = [i64; 2];

/// The longest wait between looks for an interrupt.
const PATIENCE: Duration = Duration::from_millis(20);

fn duration([seconds, microseconds]: Interval) -> Duration {
    Duration::from_secs(seconds.max(0) as u64) + Duration::from_micros(microseconds.max(0) as u64)
}

#[derive(Default)]
pub struct Activity(Cell<DescriptorSet>);

entry! {
    /// Has `function` called, during `Sys.sleep` and `R_runHandlers`, whenever `descriptor` can be read.
    steady fn addInputHandler(
        rt,
        _list: *mut InputHandler,
        descriptor: c_int,
        function: Option<unsafe extern "C-unwind" fn(*mut c_void)>,
        activity: c_int,
    ) -> *mut InputHandler {
        // A program that waits for events is a service, whose log must not lag or be lost when it is killed.
        if native::process(rt).owns_process() {
            crate::os::unbuffer_standard();
        }
        let handler = InputHandler { activity, descriptor, function, next: null_mut(), active: 0, datum: null_mut() };
        // SAFETY: the caller's function, and the datum that it sets.
        Ok(unsafe { native::Calls::of(rt).input.add(handler) })
    }

    steady fn removeInputHandler(rt, _list: *mut *mut InputHandler, handler: *mut InputHandler) -> c_int {
        Ok(native::Calls::of(rt).input.remove(handler).into())
    }

    steady fn getInputHandler(rt, _list: *mut InputHandler, descriptor: c_int) -> *mut InputHandler {
        Ok(native::Calls::of(rt).input.find(descriptor).unwrap_or_default())
    }

    /// The handlers' descriptors that have input, or null if none has. No handler reads standard input.
    steady fn R_checkActivity(rt, microseconds: c_int, _ignores_stdin: c_int) -> *mut DescriptorSet {
        let patience = u64::try_from(microseconds).map_or(Duration::from_secs(u32::MAX.into()), Duration::from_micros);
        let (ready, mut set) = (native::Calls::of(rt).input.ready(patience), DescriptorSet::default());
        rt.check_interrupt()?;
        for &descriptor in &ready {
            let word = set.get_mut(descriptor as usize / 64);
            *word.ok_or_else(|| error!("descriptor {descriptor} does not fit an fd_set"))? |= 1 << (descriptor % 64);
        }
        let kept = &CapiState::of(rt).activity;
        kept.0.set(set);
        Ok(if ready.is_empty() { null_mut() } else { kept.0.as_ptr() })
    }

    /// As `select`, but an interrupt ends the wait. It first calls `on_interrupt`, if there is one.
    steady fn R_SelectEx(
        rt,
        count: c_int,
        reading: *mut DescriptorSet,
        writing: *mut DescriptorSet,
        failing: *mut DescriptorSet,
        timeout: *mut Interval,
        on_interrupt: Option<unsafe extern "C-unwind" fn()>,
    ) -> c_int {
        let limit = if timeout.is_null() { Duration::MAX } else { duration(timeout.load()) };
        let (places, start) = ([reading, writing, failing], Instant::now());
        let wanted = places.map(|place| if place.is_null() { DescriptorSet::default() } else { place.load() });
        Stream::flush_process();
        loop {
            let mut sets = wanted;
            let found = select(count, &mut sets, limit.saturating_sub(start.elapsed()).min(PATIENCE));
            if found != 0 || start.elapsed() >= limit {
                let changed = places.into_iter().zip(sets).filter(|(place, _)| found >= 0 && !place.is_null());
                changed.for_each(|(place, set)| place.store(set));
                return Ok(found);
            }
            if let Some(function) = on_interrupt.filter(|_| rt.interrupter().is_pending()) {
                // SAFETY: the caller's function.
                rt.heap.foreign(move || unsafe { function() })?;
            }
            rt.check_interrupt()?;
        }
    }

    fn R_runHandlers(rt, _list: *mut InputHandler, ready: *mut DescriptorSet) {
        let set = if ready.is_null() { DescriptorSet::default() } else { ready.load() };
        native::run_input_handlers(rt, |descriptor| {
            set.get(descriptor as usize / 64).is_some_and(|word| word >> (descriptor % 64) & 1 == 1)
        })
    }
}
