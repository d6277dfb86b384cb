//! Input handlers: C functions that packages ask to have called when a descriptor can be read.

use super::Calls;
use crate::eval::Runtime;
use crate::guard::Result;
use std::cell::{Cell, RefCell};
use std::ffi::{c_int, c_void};
use std::rc::Rc;
use std::time::Duration;

pub type InputFunction = Option<unsafe extern "C-unwind" fn(*mut c_void)>;

/// C's `InputHandler`, whose fields packages set.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct InputHandler {
    pub activity: c_int,
    pub descriptor: c_int,
    pub function: InputFunction,
    pub next: *mut InputHandler,
    pub active: c_int,
    pub datum: *mut c_void,
}

#[derive(Default)]
pub struct InputHandlers(RefCell<Vec<Rc<Cell<InputHandler>>>>);

impl InputHandlers {
    /// Gives the handler's address, which lasts until it is removed.
    ///
    /// # Safety
    /// Until then, its function must be safe to call with its datum.
    pub unsafe fn add(&self, handler: InputHandler) -> *mut InputHandler {
        let handler = Rc::new(Cell::new(handler));
        self.0.borrow_mut().push(handler.clone());
        handler.as_ptr()
    }

    pub fn remove(&self, handler: *mut InputHandler) -> bool {
        self.0.borrow_mut().extract_if(.., |known| known.as_ptr() == handler).count() > 0
    }

    pub fn find(&self, descriptor: c_int) -> Option<*mut InputHandler> {
        self.0.borrow().iter().find(|known| known.get().descriptor == descriptor).map(|known| known.as_ptr())
    }

    /// The descriptors that have input, after waiting at most `patience` for any.
    pub fn ready(&self, patience: Duration) -> Vec<c_int> {
        crate::os::readable(self.0.borrow().iter().map(|known| known.get().descriptor), patience)
    }
}

/// Calls the handlers of the descriptors that `is_ready` accepts.
pub fn run_input_handlers(rt: &Runtime, is_ready: impl Fn(c_int) -> bool) -> Result<()> {
    // A handler may remove itself or another.
    let all: Vec<_> = Calls::of(rt).input.0.borrow().iter().map(Rc::downgrade).collect();
    for handler in all.iter().filter_map(|handler| Some(handler.upgrade()?.get())) {
        if let Some(function) = handler.function.filter(|_| is_ready(handler.descriptor)) {
            // SAFETY: the promise that was made to `add`.
            rt.heap.foreign(move || unsafe { function(handler.datum) })?;
        }
    }
    Ok(())
}

/// Waits for `patience`, or until there is input for a handler, and then runs those that have some.
pub fn wait_for_input(rt: &Runtime, patience: Duration) -> Result<()> {
    let ready = Calls::of(rt).input.ready(patience);
    run_input_handlers(rt, |descriptor| ready.contains(&descriptor))
}
