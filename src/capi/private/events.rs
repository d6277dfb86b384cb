//! The event loop, as far as packages such as later need it. Each runtime keeps its own handlers, so the list that
//! these functions take, which is always `R_InputHandlers`, only stands for the running runtime's.

use crate::capi::CapiState;
use crate::capi::prelude::*;
use crate::native;
use crate::native::InputHandler;
use std::cell::Cell;
use std::ptr::null_mut;
use std::time::Duration;

/// C's `fd_set`: a bit for each descriptor.
type DescriptorSet = [u64; 16];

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

    fn R_runHandlers(rt, _list: *mut InputHandler, ready: *mut DescriptorSet) {
        let set = if ready.is_null() { DescriptorSet::default() } else { ready.load() };
        native::run_input_handlers(rt, |descriptor| {
            set.get(descriptor as usize / 64).is_some_and(|word| word >> (descriptor % 64) & 1 == 1)
        })
    }
}
