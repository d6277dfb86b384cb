//! What lies behind a connection: a file, a compressed file, a process or memory.

use std::any::Any;
use std::fs::{File, OpenOptions};
use std::io::{self, BufReader, Cursor, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use crate::eval::{Runtime, Stream};
use crate::serial::{Compression, decompressing};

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
}

/// The process's standard input, and one of the current runtime's output streams.
pub struct Console(pub Stream);

impl Device for Console {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        io::stdin().read(buffer)
    }

    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        Ok(Runtime::current().map_or(Ok(()), |rt| rt.write(self.0, bytes))?)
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

enum Access {
    Closed,
    /// A file that is open both ways keeps a position for each.
    Plain {
        reader: Option<File>,
        writer: Option<File>,
    },
    Decompressing {
        reader: Box<dyn Read>,
        position: u64,
    },
    Compressing {
        file: File,
        pending: Vec<u8>,
    },
}

pub struct Disk {
    path: PathBuf,
    compression: Compression,
    access: Access,
}

impl Disk {
    /// The file at `path`, which is written with `compression`.
    pub fn new(path: PathBuf, compression: Compression) -> Self {
        Self { path, compression, access: Access::Closed }
    }
}

impl Device for Disk {
    fn open(&mut self, mode: &str) -> io::Result<()> {
        let mode = Mode::parse(mode);
        if self.path.is_dir() {
            return Err(io::Error::other("it is a directory"));
        }
        let mut options = OpenOptions::new();
        options.write(true).append(mode.append).truncate(mode.truncate).create(mode.append || mode.truncate);
        let writer = mode.write.then(|| options.open(&self.path)).transpose()?;
        let reader = mode.read.then(|| File::open(&self.path)).transpose()?;
        self.access = match (reader, writer) {
            (Some(file), None) if self.compression != Compression::None || !mode.binary => {
                Access::Decompressing { reader: decompressing(BufReader::new(file))?, position: 0 }
            }
            (None, Some(file)) if self.compression != Compression::None => {
                Access::Compressing { file, pending: Vec::new() }
            }
            (reader, writer) => Access::Plain { reader, writer },
        };
        Ok(())
    }

    fn close(&mut self) -> io::Result<Option<i32>> {
        if let Access::Compressing { mut file, pending } = std::mem::replace(&mut self.access, Access::Closed) {
            file.write_all(&self.compression.compress(&pending)?)?;
        }
        Ok(None)
    }

    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match &mut self.access {
            Access::Plain { reader: Some(file), .. } => file.read(buffer),
            Access::Decompressing { reader, position } => {
                reader.read(buffer).inspect(|&count| *position += count as u64)
            }
            _ => unsupported("read"),
        }
    }

    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        match &mut self.access {
            Access::Plain { writer: Some(file), .. } => file.write_all(bytes),
            Access::Compressing { pending, .. } => pending.write_all(bytes),
            _ => unsupported("write"),
        }
    }

    fn seek(&mut self, to: SeekFrom, writing: bool) -> io::Result<u64> {
        let target = match (&mut self.access, to) {
            (Access::Plain { writer: Some(file), .. }, _) if writing => return file.seek(to),
            (Access::Plain { reader: Some(file), .. }, _) => return file.seek(to),
            (Access::Compressing { pending, .. }, SeekFrom::Current(0)) => return Ok(pending.len() as u64),
            (Access::Decompressing { position, .. }, SeekFrom::Current(0)) => return Ok(*position),
            (Access::Decompressing { position, .. }, SeekFrom::Current(step)) => position.saturating_add_signed(step),
            (Access::Decompressing { .. }, SeekFrom::Start(target)) => target,
            (Access::Decompressing { reader, position }, SeekFrom::End(step)) => {
                (*position + io::copy(reader, &mut io::sink())?).saturating_add_signed(step)
            }
            _ => return unsupported("seek"),
        };
        // A compressed stream can only be read from its start.
        let mut reader = decompressing(BufReader::new(File::open(&self.path)?))?;
        let position = io::copy(&mut reader.by_ref().take(target), &mut io::sink())?;
        self.access = Access::Decompressing { reader, position };
        Ok(position)
    }

    fn truncate(&mut self) -> io::Result<()> {
        let Access::Plain { writer: Some(file), .. } = &mut self.access else { return unsupported("truncate") };
        let end = file.stream_position()?;
        file.set_len(end)
    }
}

impl Drop for Disk {
    fn drop(&mut self) {
        let _ = self.close();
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
