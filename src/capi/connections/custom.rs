//! A connection that a package implements.

use std::io::{self, SeekFrom};

use super::layout::{Owned, Rconn, fields};
use crate::base::io::device::{Abilities, Device, State, unsupported};
use crate::capi::prelude::*;

pub struct Custom(pub Owned);

/// Calls one of the connection's functions under a guard. Gives `None` if the package did not set it.
macro_rules! call {
    ($self:ident.$function:ident($($before:expr),*; $($after:expr),*)) => {{
        let con = $self.0.pointer();
        fields(con).$function.and_then(|function| {
            // SAFETY: the function is the connection's own, and gets the arguments that the header gives it.
            let call = move || unsafe { function($($before,)* con.raw() $(, $after)*) };
            Runtime::if_current(|rt| rt.heap.foreign(call))
        }).transpose()
    }};
}

impl Custom {
    fn fields(&self) -> &mut Rconn {
        fields(self.0.pointer())
    }
}

impl Device for Custom {
    fn state(&self) -> Option<State> {
        let con = self.fields();
        let modes = [["rb", "r"], ["wb", "w"], ["r+b", "r+"]];
        let modes = modes[if con.canwrite == 0 { 0 } else { 1 + usize::from(con.canread != 0) }];
        Some(State {
            is_open: con.isopen != 0,
            mode: modes[usize::from(con.text != 0)],
            blocks: con.blocking != 0,
            is_incomplete: con.incomplete != 0,
            able: Abilities { read: con.canread != 0, write: con.canwrite != 0, seek: con.canseek != 0 },
        })
    }

    fn set_blocking(&mut self, blocks: bool) {
        self.fields().blocking = blocks.into();
    }

    fn open(&mut self, mode: &str) -> io::Result<()> {
        self.fields().set_mode(if mode == "r" { "rt" } else { mode });
        let is_open = call!(self.open(;))?.unwrap_or(0) != 0;
        if is_open { Ok(()) } else { Err(error!("cannot open the connection").into()) }
    }

    fn close(&mut self) -> io::Result<Option<i32>> {
        call!(self.close(;))?;
        self.fields().isopen = 0;
        Ok(Some(self.fields().status).filter(|&status| status != NA_INTEGER))
    }

    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (start, length) = (buffer.as_mut_ptr().cast(), buffer.len());
        let (reads_blocks, reads_bytes) = super::mirror::own_readers(self.0.pointer());
        if reads_blocks {
            return Ok(call!(self.read(start, 1, length;))?.unwrap_or(0).min(length));
        }
        let next = if reads_bytes { call!(self.fgetc(;))? } else { call!(self.fgetc_internal(;))? };
        match next {
            None => unsupported("read"),
            Some(-1) => Ok(0),
            Some(byte) => io::Read::read(&mut &[byte as u8][..], buffer),
        }
    }

    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        let (start, length) = (bytes.as_ptr().cast(), bytes.len());
        match call!(self.write(start, 1, length;))? {
            None => return unsupported("write"),
            Some(count) if count < length => {
                _ = Runtime::if_current(|rt| rt.heap.warn("problem writing to connection"))
            }
            Some(_) => {}
        }
        Ok(())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(call!(self.fflush(;)).map(drop)?)
    }

    fn truncate(&mut self) -> io::Result<()> {
        call!(self.truncate(;))?.map_or_else(|| unsupported("truncate"), Ok)
    }

    fn seek(&mut self, to: SeekFrom, writing: bool) -> io::Result<u64> {
        let side = 1 + c_int::from(writing);
        let (offset, origin) = match to {
            SeekFrom::Current(0) => (crate::heap::NA_REAL, 1),
            SeekFrom::Start(offset) => (offset as f64, 1),
            SeekFrom::Current(offset) => (offset as f64, 2),
            SeekFrom::End(offset) => (offset as f64, 3),
        };
        call!(self.seek(; offset, origin, side))?.map_or_else(|| unsupported("seek"), |position| Ok(position as u64))
    }
}

impl Drop for Custom {
    fn drop(&mut self) {
        let _ = call!(self.destroy(;));
    }
}
