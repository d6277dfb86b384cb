//! What lies behind a connection: the console or memory. Files are in `disk`, and processes in `command`.

use std::any::Any;
use std::io::{self, Cursor, Read, Seek, SeekFrom, Write};

use crate::eval::{Runtime, Stream};
use crate::heap::Heap;

/// A mode such as `r`, `wb` or `a+`.
#[derive(Clone, Copy, Default)]
pub struct Mode {
    pub read: bool,
    pub write: bool,
    pub append: bool,
    pub truncate: bool,
    pub binary: bool,
}

impl Mode {
    pub fn parse(text: &str) -> Self {
        let (read, both) = (text.starts_with('r'), text.contains('+'));
        let (append, truncate) = (text.starts_with('a'), text.starts_with('w'));
        Self { read: read || both, write: !read || both, append, truncate, binary: text.contains('b') }
    }
}

pub fn unsupported<T>(operation: &str) -> io::Result<T> {
    Err(io::Error::other(format!("'{operation}' not enabled for this connection")))
}

/// Makes room in a connection's buffer, under the current runtime's memory limit.
pub fn reserve(buffer: &mut Vec<u8>, more: usize) -> io::Result<()> {
    Ok(Heap::with_current(|heap| heap.map_or(Ok(()), |h| h.reserve(buffer, more)))?)
}

#[derive(Clone, Copy)]
pub struct Abilities {
    pub read: bool,
    pub write: bool,
    pub seek: bool,
}

/// What foreign code has decided about its own connection.
pub struct State {
    pub is_open: bool,
    pub mode: &'static str,
    pub blocks: bool,
    pub is_incomplete: bool,
    pub able: Abilities,
}

pub trait Device: Any {
    fn state(&self) -> Option<State> {
        None
    }

    /// Tells a device that has a `state` what `open` was asked for.
    fn set_blocking(&mut self, _blocks: bool) {}

    /// Sends on what the device itself has kept back.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }

    fn open(&mut self, _mode: &str) -> io::Result<()> {
        Ok(())
    }

    /// Closes the device, with the exit status of any process behind it.
    fn close(&mut self) -> io::Result<Option<i32>> {
        Ok(None)
    }

    fn read(&mut self, _buffer: &mut [u8]) -> io::Result<usize> {
        unsupported("read")
    }

    fn write(&mut self, _bytes: &[u8]) -> io::Result<()> {
        unsupported("write")
    }

    /// Moves the position for reading or for writing, and gives the new one.
    fn seek(&mut self, _to: SeekFrom, _writing: bool) -> io::Result<u64> {
        unsupported("seek")
    }

    fn truncate(&mut self) -> io::Result<()> {
        unsupported("truncate")
    }

    /// Checks what has been read against the checksum that follows it, if there is one.
    fn verify(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The process's standard input, and one of the current runtime's output streams.
pub struct Console(pub Stream);

impl Device for Console {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        io::stdin().read(buffer)
    }

    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        Ok(Runtime::with_current(|rt| rt.map_or(Ok(()), |rt| rt.write(self.0, bytes)))?)
    }
}

pub struct Memory(pub Cursor<Vec<u8>>);

impl Device for Memory {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }

    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        let end = (self.0.position() as usize).saturating_add(bytes.len());
        let buffer = self.0.get_mut();
        reserve(buffer, end.saturating_sub(buffer.len()))?;
        self.0.write_all(bytes)
    }

    fn seek(&mut self, to: SeekFrom, _: bool) -> io::Result<u64> {
        self.0.seek(to)
    }

    fn truncate(&mut self) -> io::Result<()> {
        let end = self.0.position() as usize;
        self.0.get_mut().truncate(end);
        Ok(())
    }
}
