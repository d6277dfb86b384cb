//! `R_ext/Connections.h`.

mod custom;
mod layout;
pub(super) mod mirror;

pub(super) use layout::Rconnection;
pub(super) use mirror::{connection_behind, describe, print_to};

use std::io::{Read, Write};

use super::prelude::*;
use crate::base::io::connection::Connection;
use crate::base::io::table;
use layout::Rconn;

fn open_for<T>(rt: &Runtime, con: InOut<Rconn>, body: impl FnOnce(&mut Connection) -> std::io::Result<T>) -> Result<T> {
    let handle = connection_behind(rt, con)?;
    let connection = &mut *handle.get()?;
    if connection.is_open { Ok(body(connection)?) } else { bail!("connection is not open") }
}

fn read(rt: &Runtime, con: InOut<Rconn>, mut room: &mut [u8]) -> Result<usize> {
    let length = room.len() as u64;
    open_for(rt, con, |connection| std::io::copy(&mut connection.take(length), &mut room)).map(|count| count as usize)
}

fn write(rt: &Runtime, con: InOut<Rconn>, bytes: &[u8]) -> Result<usize> {
    open_for(rt, con, |connection| connection.write(bytes))
}

entry! {
    /// Makes a closed connection whose structure, stored in `result`, the caller fills in. May allocate.
    fn R_new_custom_connection(
        rt,
        description: *const c_char,
        mode: *const c_char,
        class_name: *const c_char,
        result: *mut Rconnection,
    ) -> SEXP {
        let (description, mode, class) = (description.c_text(), mode.c_text(), class_name.c_text());
        let con = layout::Owned::new(&description, &class, &mode);
        // SAFETY: the connection owns the structure from here on, and is not closed during this call.
        let pointer = unsafe { Given::new(con.pointer().raw()) };
        mirror::set_defaults(pointer);
        let object = table::register(rt, Connection::new(&description, &class, &mode, custom::Custom(con)))?;
        layout::set_number(pointer, table::number_of(&rt.heap, object)?);
        layout::fields(pointer).ex_ptr = object.attr("conn_id");
        result.store(pointer.raw());
        Ok(object)
    }

    /// The structure of a connection object.
    steady fn R_GetConnection(rt, object: SEXP) -> Rconnection {
        describe(rt, table::number_of(&rt.heap, object).map_err(|_| error!("invalid connection"))?)
    }

    /// Reads up to `length` bytes from an open connection, and says how many there were.
    steady fn R_ReadConnection(rt, con: Rconnection, buffer: *mut c_void, length: usize) -> usize {
        // SAFETY: the caller's buffer has that length.
        read(rt, con, unsafe { Given::new(buffer.cast::<u8>()) }.elements_mut(length))
    }

    /// Writes `length` bytes to an open connection.
    steady fn R_WriteConnection(rt, con: Rconnection, bytes: *mut c_void, length: usize) -> usize {
        // SAFETY: as above.
        write(rt, con, unsafe { Given::new(bytes.cast::<u8>()) }.elements(length))
    }
}
