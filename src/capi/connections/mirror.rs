//! The structures through which C code sees rsub's own connections.

use crate::capi::CapiState;
use std::cell::RefCell;
use std::collections::HashMap;

use super::custom::Custom;
use super::layout::{Owned, Rconn, Rconnection, fields, number, set_number};
use crate::base::io::device::unsupported;
use crate::base::io::table::{self, Handle};
use crate::capi::entry::{leave, with_runtime};
use crate::capi::prelude::*;

#[derive(Default)]
pub struct Mirrors(RefCell<HashMap<usize, Owned>>);

pub fn connection_behind(rt: &Runtime, con: InOut<Rconn>) -> Result<Handle> {
    table::numbered(rt, number(con))
}

/// The structure for connection `number`, brought up to date.
pub fn describe(rt: &Runtime, number: usize) -> Result<Rconnection> {
    let (handle, mirrors) = (table::numbered(rt, number)?, &CapiState::of(rt).mirrors);
    let mut connection = handle.get()?;
    if let Some(custom) = connection.device_as::<Custom>() {
        return Ok(custom.0.pointer().raw());
    }
    let mut mirrors = mirrors.0.borrow_mut();
    let fresh = || Owned::new(&connection.description, &connection.class, &connection.mode);
    let mirror = mirrors.entry(number).or_insert_with(fresh);
    let [description, class, _] = fields(mirror.pointer()).names();
    if description != connection.description || class != connection.class {
        *mirror = fresh();
    }
    set_number(mirror.pointer(), number);
    let (con, access) = (fields(mirror.pointer()), connection.access());
    con.set_mode(&connection.mode);
    (con.isopen, con.text) = (connection.is_open.into(), (!access.binary).into());
    let able = connection.abilities();
    [con.canread, con.canwrite, con.canseek] = [able.read, able.write, able.seek].map(Into::into);
    con.blocking = (connection.blocking && connection.class != "terminal").into();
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

/// Gives a package's connection the functions that it has until the package sets its own.
pub fn set_defaults(con: InOut<Rconn>) {
    let con = fields(con);
    con.open = Some(no_open);
    con.close = Some(only_close);
    con.destroy = Some(no_destroy);
    con.read = Some(no_read);
    con.write = Some(no_write);
    con.vfprintf = Some(print_by_writing);
    con.fgetc = Some(no_byte);
    con.fgetc_internal = Some(no_byte);
    con.seek = Some(no_seek);
    con.truncate = Some(no_truncate);
    con.fflush = Some(no_flush);
}

/// Whether the package has given its connection a way to read blocks, and one to read bytes.
pub fn own_readers(con: InOut<Rconn>) -> (bool, bool) {
    let con = fields(con);
    let reads = con.read.is_some_and(|read| read as *const () != no_read as *const ());
    (reads, con.fgetc.is_some_and(|next| next as *const () != no_byte as *const ()))
}

/// Declares functions that C code calls through a structure. They fail as exports do.
macro_rules! methods {
    ($(fn $name:ident($rt:ident, $($arg:ident: $ty:ty),*) -> $result:ty $body:block)*) => {$(
        unsafe extern "C-unwind" fn $name($($arg: $ty),*) -> $result {
            let result = with_runtime("a connection's method", |$rt| {
                typed_arguments!($($arg)*);
                $body
            });
            // SAFETY: everything that the body owned has been dropped by then.
            result.unwrap_or_else(|| unsafe { leave() })
        }
    )*};
}

unsafe extern "C" {
    fn vasprintf(text: *mut *mut c_char, format: *const c_char, arguments: *mut c_void) -> c_int;
}

/// `arguments` is a `va_list`.
fn formatted(format: In<c_char>, arguments: *mut c_void) -> Result<Vec<u8>> {
    let mut text = std::ptr::null_mut();
    // SAFETY: the arguments are a `va_list` for the format; the text that it makes is copied and then freed.
    unsafe {
        let length =
            usize::try_from(vasprintf(&mut text, format.raw(), arguments)).map_err(|_| error!("cannot format"))?;
        let bytes = std::slice::from_raw_parts(text.cast::<u8>(), length).to_vec();
        crate::check::free_block(text.cast());
        Ok(bytes)
    }
}

/// `vfprintf` to a connection.
pub fn print_to(rt: &Runtime, con: InOut<Rconn>, format: In<c_char>, arguments: *mut c_void) -> Result<c_int> {
    let bytes = formatted(format, arguments)?;
    connection_behind(rt, con)?.get()?.print(&bytes).and(Ok(bytes.len() as c_int))
}

methods! {
    fn no_open(_rt, _con: Rconnection) -> Rboolean { Ok(unsupported("open")?) }
    fn no_read(_rt, _to: *mut c_void, _size: usize, _count: usize, _con: Rconnection) -> usize {
        Ok(unsupported("read")?)
    }
    fn no_write(_rt, _from: *const c_void, _size: usize, _count: usize, _con: Rconnection) -> usize {
        Ok(unsupported("write")?)
    }
    fn no_byte(_rt, _con: Rconnection) -> c_int { Ok(unsupported("read")?) }
    fn no_seek(_rt, _con: Rconnection, _offset: f64, _origin: c_int, _side: c_int) -> f64 { Ok(unsupported("seek")?) }
    fn no_truncate(_rt, _con: Rconnection) -> () { Ok(unsupported("truncate")?) }
    fn no_flush(_rt, _con: Rconnection) -> c_int { Ok(0) }
    fn no_destroy(_rt, _con: Rconnection) -> () { Ok(()) }

    fn only_close(_rt, con: Rconnection) -> () {
        fields(con).isopen = 0;
        Ok(())
    }

    // The package's own methods call this while its connection is in use, so it goes straight to `write`.
    fn print_by_writing(rt, con: Rconnection, format: *const c_char, arguments: *mut c_void) -> c_int {
        let (bytes, write) = (formatted(format, arguments)?, fields(con).write.unwrap_or(no_write));
        let (start, length) = (bytes.as_ptr().cast(), bytes.len());
        // SAFETY: the function is the connection's own, and the text has that length.
        rt.heap.foreign(move || unsafe { write(start, 1, length, con.raw()) }).map(|count| count as c_int)
    }
}

methods! {
    fn open(rt, con: Rconnection) -> Rboolean {
        let opened =
            table::open(&rt.heap, &mut *connection_behind(rt, con)?.get()?, &fields(con).names()[2]);
        describe(rt, number(con)).and(Ok(opened.is_ok().into()))
    }

    fn close(rt, con: Rconnection) -> () {
        connection_behind(rt, con)?.get()?.close()?;
        describe(rt, number(con)).map(drop)
    }

    fn read(rt, buffer: *mut c_void, size: usize, count: usize, con: Rconnection) -> usize {
        // SAFETY: the caller's buffer has room for them.
        let room = unsafe { Given::new(buffer.cast::<u8>()) }.elements_mut(size * count);
        super::read(rt, con, room).map(|bytes| bytes / size.max(1))
    }

    fn write(rt, bytes: *const c_void, size: usize, count: usize, con: Rconnection) -> usize {
        // SAFETY: the caller's buffer has that many.
        super::write(rt, con, unsafe { Given::new(bytes.cast::<u8>()) }.elements(size * count)).and(Ok(count))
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
