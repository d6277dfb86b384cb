//! The structures through which C code sees rsub's own connections.

use crate::capi::CapiState;
use std::cell::RefCell;
use std::collections::HashMap;

use super::custom::Custom;
use super::layout::{Owned, Rconnection, fields};
use crate::base::io::table::{self, Handle};
use crate::capi::entry::{leave, with_runtime};
use crate::capi::prelude::*;

#[derive(Default)]
pub struct Mirrors(RefCell<HashMap<usize, Owned>>);

pub fn connection_behind(rt: &Runtime, con: Rconnection) -> Result<Handle> {
    table::numbered(rt, fields(con).number)
}

/// The structure for connection `number`, brought up to date.
pub fn describe(rt: &Runtime, number: usize) -> Result<Rconnection> {
    let (handle, mirrors) = (table::numbered(rt, number)?, &CapiState::of(rt).mirrors);
    let mut connection = handle.get()?;
    if let Some(custom) = connection.device_as::<Custom>() {
        return Ok(custom.0.pointer());
    }
    let mut mirrors = mirrors.0.borrow_mut();
    let fresh = || Owned::new(&connection.description, &connection.class, &connection.mode);
    let mirror = mirrors.entry(number).or_insert_with(fresh);
    let con = fields(mirror.pointer());
    if con.description.c_text() != connection.description || con.class.c_text() != connection.class {
        *mirror = fresh();
    }
    let (con, access) = (fields(mirror.pointer()), connection.access());
    con.set_mode(&connection.mode);
    (con.number, con.isopen, con.text) = (number, connection.is_open.into(), (!access.binary).into());
    [con.canread, con.canwrite] = [access.read, access.write].map(|can| (can || !connection.is_open).into());
    con.open = Some(open);
    con.close = Some(close);
    con.read = Some(read);
    con.write = Some(write);
    con.fgetc = Some(next_byte);
    con.fgetc_internal = Some(next_byte);
    con.vfprintf = Some(print);
    con.fflush = Some(flush);
    con.seek = Some(seek);
    Ok(con)
}

/// Declares functions that C code calls through a structure. They fail as exports do.
macro_rules! methods {
    ($(fn $name:ident($rt:ident, $($arg:ident: $ty:ty),*) -> $result:ty $body:block)*) => {$(
        unsafe extern "C-unwind" fn $name($($arg: $ty),*) -> $result {
            // SAFETY: everything that the body owned has been dropped by then.
            with_runtime("a connection's method", |$rt| $body).unwrap_or_else(|| unsafe { leave() })
        }
    )*};
}

unsafe extern "C" {
    fn vasprintf(text: *mut *mut c_char, format: *const c_char, arguments: *mut c_void) -> c_int;
}

/// `vfprintf` to a connection. `arguments` is a `va_list`.
pub fn print_to(rt: &Runtime, con: Rconnection, format: *const c_char, arguments: *mut c_void) -> Result<c_int> {
    let mut text = std::ptr::null_mut();
    // SAFETY: the arguments are a `va_list` for the format; the text that it makes is copied and then freed.
    let bytes = unsafe {
        let length = vasprintf(&mut text, format, arguments);
        let bytes = text.cast::<u8>().elements(length).to_vec();
        libc::free(text.cast());
        bytes
    };
    connection_behind(rt, con)?.get()?.print(&bytes).and(Ok(bytes.len() as c_int))
}

methods! {
    fn open(rt, con: Rconnection) -> Rboolean {
        let opened =
            table::open(&rt.heap, &mut *connection_behind(rt, con)?.get()?, &fields(con).mode.as_ptr().c_text());
        describe(rt, fields(con).number).and(Ok(opened.is_ok().into()))
    }

    fn close(rt, con: Rconnection) -> () {
        connection_behind(rt, con)?.get()?.close()?;
        describe(rt, fields(con).number).map(drop)
    }

    fn read(rt, buffer: *mut c_void, size: usize, count: usize, con: Rconnection) -> usize {
        super::read(rt, con, buffer, size * count).map(|bytes| bytes / size.max(1))
    }

    fn write(rt, bytes: *const c_void, size: usize, count: usize, con: Rconnection) -> usize {
        super::write(rt, con, bytes, size * count).and(Ok(count))
    }

    fn next_byte(rt, con: Rconnection) -> c_int {
        Ok(super::open_for(rt, con, |connection| connection.next_byte())?.map_or(-1, c_int::from))
    }

    fn print(rt, con: Rconnection, format: *const c_char, arguments: *mut c_void) -> c_int {
        print_to(rt, con, format, arguments)
    }

    fn flush(rt, con: Rconnection) -> c_int {
        super::open_for(rt, con, std::io::Write::flush).and(Ok(0))
    }

    fn seek(rt, con: Rconnection, offset: f64, origin: c_int, side: c_int) -> f64 {
        super::open_for(rt, con, |connection| connection.seek(offset, origin as usize, side as usize))
    }
}
