//! Connections to named pipes.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::unix::fs::{FileTypeExt, OpenOptionsExt};
use std::path::PathBuf;

use super::device::{Device, Mode, unsupported};
use crate::os::fifo::make_fifo;

pub struct Fifo {
    pub path: PathBuf,
    pub blocking: bool,
    pub file: Option<File>,
}

impl Device for Fifo {
    fn open(&mut self, mode: &str) -> io::Result<()> {
        let mode = Mode::parse(mode);
        if mode.write && !self.path.exists() {
            make_fifo(&self.path)?;
        }
        if !self.path.metadata()?.file_type().is_fifo() {
            return Err(io::Error::other("it is not a fifo"));
        }
        let flags = if self.blocking { 0 } else { libc::O_NONBLOCK };
        self.file = Some(File::options().read(mode.read).write(mode.write).custom_flags(flags).open(&self.path)?);
        Ok(())
    }

    fn close(&mut self) -> io::Result<Option<i32>> {
        self.file = None;
        Ok(None)
    }

    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.file.as_mut().map_or_else(|| unsupported("read"), |file| file.read(buffer)) {
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => Ok(0),
            outcome => outcome,
        }
    }

    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.file.as_mut().map_or_else(|| unsupported("write"), |file| file.write_all(bytes))
    }
}
