//! `rsub.h`: the API for hosts. These functions are given their runtime, and return a status where the others jump.

pub(super) mod calls;
mod ownership;
mod runtime;
mod values;

use crate::embed::session::Session;
use crate::embed::{Error, ErrorKind};
use crate::eval::Runtime;
use crate::guard::{Result, catching};
use crate::heap::{Scope, Sexp};
use crate::object::Tagged;
use std::cell::{Cell, RefCell};
use std::ffi::{CStr, CString, c_char, c_int};

type rsub_value = Sexp;
type rsub_status = c_int;

const OK: rsub_status = 0;
const ERROR: rsub_status = 1;
const INTERRUPTED: rsub_status = 2;
const QUIT: rsub_status = 3;
const MISUSE: rsub_status = 4;
const TIMED_OUT: rsub_status = 5;

#[repr(C)]
pub struct rsub_error {
    message: *const c_char,
    class_name: *const c_char,
    call: *const c_char,
    traceback: *const c_char,
}

pub struct rsub_runtime {
    /// The thread that may use everything else here.
    owner: ownership::Owner,
    interrupter: crate::eval::Interrupter,
    session: Session,
    /// The last failure, and the same for C with the strings that it points to.
    failure: RefCell<Option<(Error, rsub_error, [CString; 4])>>,
    scopes: RefCell<Vec<Scope>>,
    /// How many scopes were open when the running callback began. It may not end those.
    callback: Cell<Option<usize>>,
}

impl rsub_runtime {
    /// The runtime, if this thread may use it.
    #[inline]
    fn owned<'a>(rt: *const Self) -> Option<&'a Self> {
        // SAFETY: a pointer that is not null came from `rsub_open`, and only its owner looks further.
        unsafe { (!rt.is_null() && (*rt).owner.is_this_thread()).then(|| &*rt) }
    }

    #[cold]
    fn record(&self, error: Error) -> rsub_status {
        let traceback: String = error.traceback().iter().flat_map(|call| [call, "\n"]).collect();
        let texts = [error.message(), error.class(), error.call().unwrap_or_default(), &traceback].map(c_string);
        let [message, class_name, call, traceback] = texts.each_ref().map(|text| text.as_ptr());
        let view = rsub_error { message, class_name, call, traceback };
        let status = match error.kind() {
            ErrorKind::Failed => ERROR,
            ErrorKind::Interrupted => INTERRUPTED,
            ErrorKind::Quit(_) => QUIT,
            ErrorKind::TimedOut => TIMED_OUT,
        };
        self.failure.replace(Some((error, view, texts)));
        status
    }

    /// Calls the host's own code. Scopes that it leaves open end with it.
    fn call_back<T: Copy>(&self, body: impl FnOnce() -> T + Copy) -> Result<T> {
        let open = self.scopes.borrow().len();
        let outer = self.callback.replace(Some(open));
        let result = self.session.rt.heap.foreign(move || catching(body));
        self.callback.set(outer);
        self.scopes.borrow_mut().truncate(open);
        result?.ok_or_else(|| error!("the host's function threw a C++ exception"))
    }
}

/// Does something with a runtime that evaluates nothing.
#[inline]
fn with_host(rt: *const rsub_runtime, body: impl FnOnce(&rsub_runtime) -> Result<(), Error>) -> rsub_status {
    rsub_runtime::owned(rt).map_or(MISUSE, |host| body(host).map_or_else(|error| host.record(error), |()| OK))
}

/// Does something in a runtime.
#[inline]
fn run(rt: *const rsub_runtime, body: impl FnOnce(&Runtime) -> Result<()>) -> rsub_status {
    with_host(rt, |host| host.session.run(body))
}

/// Makes a value in the host's current scope, unless the host does not want it.
#[inline(always)]
fn make(rt: *const rsub_runtime, result: *mut rsub_value, body: impl FnOnce(&Runtime) -> Result<Sexp>) -> rsub_status {
    with_host(rt, |host| host.session.make_if(!result.is_null(), body).map(|value| put(result, value)))
}

/// Stores a result, if the host wants it.
#[inline]
fn put<T>(place: *mut T, value: T) {
    if !place.is_null() {
        // SAFETY: the host gives places that it can write to.
        unsafe { place.write(value) };
    }
}

fn text<'a>(pointer: *const c_char) -> Result<&'a str> {
    if pointer.is_null() {
        bail!("a null pointer was given for a string");
    }
    // SAFETY: the host gives C strings.
    unsafe { CStr::from_ptr(pointer) }.to_str().map_err(|_| error!("a string is not valid UTF-8"))
}

#[inline]
fn array<'a, T>(pointer: *const T, count: usize) -> Result<&'a [T]> {
    match count {
        0 => Ok(&[]),
        _ if pointer.is_null() => bail!("a null pointer was given for {count} elements"),
        // SAFETY: the host gives arrays of the length that it says.
        _ => Ok(unsafe { std::slice::from_raw_parts(pointer, count) }),
    }
}

#[inline]
fn object(value: rsub_value) -> Result<Sexp> {
    if value.is_null_pointer() { bail!("a null pointer was given for a value") } else { Ok(value) }
}

/// Passes on values with their names. The names, or any one of them, may be null.
#[inline(always)]
fn with_arguments(
    rt: &Runtime,
    (values, names, count): (*const rsub_value, *const *const c_char, usize),
    body: impl FnOnce(&[Tagged]) -> Result<Sexp>,
) -> Result<Sexp> {
    let mut all = crate::eval::TaggedList::new();
    for &value in array(values, count)? {
        all.push(object(value)?.into());
    }
    if !names.is_null() {
        add_names(rt, &mut all, array(names, count)?)?;
    }
    body(&all)
}

fn add_names(rt: &Runtime, all: &mut [Tagged], names: &[*const c_char]) -> Result<()> {
    for (argument, &name) in all.iter_mut().zip(names).filter(|(_, name)| !name.is_null()) {
        *argument = crate::embed::objects::tagged(rt, text(name)?, argument.value);
    }
    Ok(())
}

fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "")).unwrap_or_default()
}

/// Declares exports that return a status. None of them unwinds or jumps.
macro_rules! host_entry {
    ($($(#[$doc:meta])* fn $name:ident($($parameter:ident: $type:ty),* $(,)?) $body:block)*) => {$(
        $(#[$doc])*
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name($($parameter: $type),*) -> rsub_status $body
    )*};
}
use host_entry;
