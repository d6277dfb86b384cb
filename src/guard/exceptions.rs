//! Catching a C++ exception where it leaves a host's code. Rust's own frames would abort on meeting it.

use std::ffi::{c_int, c_void};

type Body = unsafe extern "C-unwind" fn(*mut c_void);

/// From the Itanium C++ ABI.
const SEARCH_PHASE: c_int = 1;
const HANDLER_FRAME: c_int = 4;
const HANDLER_FOUND: c_int = 6;
const INSTALL_CONTEXT: c_int = 7;
const CONTINUE_UNWIND: c_int = 8;

unsafe extern "C" {
    fn _Unwind_SetGR(frame: *mut c_void, register: c_int, value: usize);
    fn _Unwind_SetIP(frame: *mut c_void, address: usize);
    fn _Unwind_DeleteException(exception: *mut c_void);
    fn rsub_internal_caught();
}

unsafe extern "C-unwind" {
    /// Calls `body(datum)`, and gives null or the exception that left it.
    fn rsub_internal_catching(datum: *mut c_void, body: Body) -> *mut c_void;
}

std::arch::global_asm!(
    ".text",
    ".balign 4",
    ".globl rsub_internal_catching, rsub_internal_caught",
    ".hidden rsub_internal_catching, rsub_internal_caught",
    "rsub_internal_catching:",
    ".cfi_startproc",
    ".cfi_personality 0x1b, .Lpersonality",
    call_with_landing!("rsub_internal_caught"),
    ".cfi_endproc",
    concat!(".Lpersonality: ", jump!()),
    sym personality,
);

/// Stops C++ exceptions, whose class ends in `C++` and a digit, and lets all else pass.
unsafe extern "C" fn personality(_: c_int, actions: c_int, class: u64, exception: usize, frame: *mut c_void) -> c_int {
    if &class.to_be_bytes()[4..7] != b"C++" {
        CONTINUE_UNWIND
    } else if actions & SEARCH_PHASE != 0 {
        HANDLER_FOUND
    } else if actions & HANDLER_FRAME != 0 {
        // SAFETY: the frame is the one above, which goes on from that label with the exception as its result.
        unsafe {
            _Unwind_SetGR(frame, 0, exception);
            _Unwind_SetIP(frame, (rsub_internal_caught as *const ()).addr());
        }
        INSTALL_CONTEXT
    } else {
        CONTINUE_UNWIND
    }
}

/// Calls foreign code, and gives `None` if it threw. As for [`super::call`], a jump may skip this frame.
pub fn catching<T: Copy, F: FnOnce() -> T + Copy>(body: F) -> Option<T> {
    unsafe extern "C-unwind" fn run<T, F: FnOnce() -> T + Copy>(datum: *mut c_void) {
        // SAFETY: `datum` is the pair that `catching` keeps on its stack.
        let (body, result) = unsafe { &mut *datum.cast::<(F, Option<T>)>() };
        *result = Some(body());
    }
    let mut state = (body, None);
    // SAFETY: `run` matches `state`. An exception that comes back is ours to end, as `catch (...) {}` would.
    unsafe {
        let exception = rsub_internal_catching((&raw mut state).cast(), run::<T, F>);
        if !exception.is_null() {
            end(exception);
        }
    }
    state.1
}

/// # Safety
/// `exception` must have been caught, and not yet ended.
#[cold]
unsafe fn end(exception: *mut c_void) {
    let host = libloading::os::unix::Library::this();
    // SAFETY: the ABI gives these signatures. A host that does not export them still gets its exception destroyed.
    unsafe {
        let begin = host.get::<unsafe extern "C" fn(*mut c_void) -> *mut c_void>(b"__cxa_begin_catch");
        match (begin, host.get::<unsafe extern "C" fn()>(b"__cxa_end_catch")) {
            (Ok(begin), Ok(end)) => {
                begin(exception);
                end();
            }
            _ => _Unwind_DeleteException(exception),
        }
    }
}
