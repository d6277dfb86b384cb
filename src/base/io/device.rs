//! What lies behind a connection: the console, a process or memory. Files are in `disk`.

use std::any::Any;
use std::io::{self, Cursor, Read, Seek, SeekFrom, Write};
use std::process::{Child, Command, Stdio};

use crate::eval::{Runtime, Stream};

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

pub trait Device: Any {
    /// Whether it is open, and in what mode, if foreign code decides that.
    fn state(&self) -> Option<(bool, &'static str)> {
        None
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

pub struct Pipe {
    pub command: Command,
    pub child: Option<Child>,
}

impl Device for Pipe {
    fn open(&mut self, mode: &str) -> io::Result<()> {
        let (input, output) = if Mode::parse(mode).write {
            (Stdio::piped(), Stdio::inherit())
        } else {
            (Stdio::inherit(), Stdio::piped())
        };
        self.child = Some(self.command.stdin(input).stdout(output).spawn()?);
        Ok(())
    }

    fn close(&mut self) -> io::Result<Option<i32>> {
        let Some(mut child) = self.child.take() else { return Ok(None) };
        drop(child.stdout.take());
        Ok(Some(std::os::unix::process::ExitStatusExt::into_raw(child.wait()?)))
    }

    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.child
            .as_mut()
            .and_then(|child| child.stdout.as_mut())
            .map_or_else(|| unsupported("read"), |out| out.read(buffer))
    }

    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.child
            .as_mut()
            .and_then(|child| child.stdin.as_mut())
            .map_or_else(|| unsupported("write"), |to| to.write_all(bytes))
    }
}
