//! Native routines: loading their libraries, and calling them through R's five interfaces.

mod call;
mod input;
mod load;
mod marshal;
mod private_variables;
mod symbol_info;

pub use call::{Convention, NativeCall, Watcher, call_native, run_native};
pub use input::{InputHandler, run_input_handlers, wait_for_input};
pub use load::{
    OwnVariables, c_callable, call_hook, close_libraries, embedding_library, load_library, process, unload_library,
};
pub use marshal::SINGLE;
pub use symbol_info::{SymbolInfos, Target, dll_address, dll_info};

use crate::dylib::Routine;
use std::cell::{Cell, RefCell};

/// What a runtime knows about its native calls.
#[derive(Default)]
pub struct Calls {
    pub input: input::InputHandlers,
    pub private: private_variables::PrivateVariables,
    running: Cell<Option<std::ptr::NonNull<Routine>>>,
    /// Told of each call before it is made.
    pub watcher: Cell<Option<Watcher>>,
    /// The libraries whose routines are left by unwinding, and not by a jump.
    unwinding: RefCell<Vec<std::rc::Rc<str>>>,
    /// Set for every runtime but the primary one, which makes it load private copies.
    pub own_variables: RefCell<Option<OwnVariables>>,
}

impl Calls {
    #[inline]
    pub fn of(rt: &crate::eval::Runtime) -> &Self {
        rt.parts.native.get()
    }

    /// Whether an error is to run the destructors of the routine that is running.
    pub fn unwinds(&self) -> bool {
        self.running().is_some_and(|routine| self.unwinding.borrow().contains(&routine.library))
    }

    /// The innermost routine that is running. A signal handler may ask.
    pub fn running(&self) -> Option<&Routine> {
        // SAFETY: a runtime keeps the record of every routine that it gave out.
        self.running.get().map(|routine| unsafe { routine.as_ref() })
    }
}
