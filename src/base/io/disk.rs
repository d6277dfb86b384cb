//! Files behind connections, plain or compressed.

use std::fs::{File, OpenOptions};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::device::{Device, Mode, unsupported};
use crate::serial::{Compression, Packer, decompressing};

enum Access {
    Closed,
    /// A file that is open both ways keeps a position for each.
    Plain {
        reader: Option<File>,
        writer: Option<File>,
    },
    Decompressing {
        reader: BufReader<Box<dyn Read>>,
        position: u64,
        is_verified: bool,
    },
    Compressing {
        packer: Box<dyn Packer<File>>,
        position: u64,
    },
}

pub struct Disk {
    path: PathBuf,
    compression: Compression,
    /// How hard to compress, if not as usual.
    pub level: Option<i32>,
    /// Whether text is read as it is stored, even if that is compressed.
    pub raw: bool,
    access: Access,
}

impl Disk {
    /// The file at `path`, which is written with `compression`.
    pub fn new(path: PathBuf, compression: Compression) -> Self {
        Self { path, compression, level: None, raw: false, access: Access::Closed }
    }

    fn unpacked(&self) -> io::Result<Box<dyn Read>> {
        decompressing(BufReader::new(File::open(&self.path)?))
    }
}

/// How a file is compressed, if it is an ordinary one that can be read. A pipe could not be read again.
pub fn stored_compression(path: &Path) -> Option<Compression> {
    let mut magic = Vec::new();
    File::open(Some(path).filter(|path| path.is_file())?).ok()?.take(8).read_to_end(&mut magic).ok()?;
    Some(Compression::of(&magic))
}

/// Reads this far ahead, so that whoever takes the last of the data also meets the checksum.
const LOOKAHEAD: usize = 1 << 16;

fn reading(reader: Box<dyn Read>, position: u64) -> Access {
    Access::Decompressing { reader: BufReader::with_capacity(LOOKAHEAD, reader), position, is_verified: false }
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
            (Some(mut file), None) if self.compression != Compression::None || !mode.binary && !self.raw => {
                let mut magic = Vec::new();
                if !file.metadata()?.is_file() {
                    // A pipe cannot be read twice, so it is never checked ahead.
                    let reader = BufReader::new(decompressing(BufReader::new(file))?);
                    Access::Decompressing { reader, position: 0, is_verified: true }
                } else {
                    Read::take(&mut file, 8).read_to_end(&mut magic)?;
                    file.rewind()?;
                    match Compression::of(&magic) {
                        Compression::None => Access::Plain { reader: Some(file), writer: None },
                        method => reading(method.reader(BufReader::new(file))?, 0),
                    }
                }
            }
            (None, Some(file)) if self.compression != Compression::None => {
                Access::Compressing { packer: self.compression.writer(file, self.level)?, position: 0 }
            }
            (reader, writer) => Access::Plain { reader, writer },
        };
        Ok(())
    }

    fn close(&mut self) -> io::Result<Option<i32>> {
        match std::mem::replace(&mut self.access, Access::Closed) {
            Access::Compressing { packer, .. } => packer.end().and(Ok(None)),
            Access::Plain { .. } => Ok(Some(0)),
            Access::Closed | Access::Decompressing { .. } => Ok(None),
        }
    }

    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match &mut self.access {
            Access::Plain { reader: Some(file), .. } => file.read(buffer),
            Access::Decompressing { reader, position, is_verified } => {
                let count = reader.read(buffer)?;
                *position += count as u64;
                *is_verified = *is_verified || reader.fill_buf()?.is_empty();
                Ok(count)
            }
            _ => unsupported("read"),
        }
    }

    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        match &mut self.access {
            Access::Plain { writer: Some(file), .. } => file.write_all(bytes),
            Access::Compressing { packer, position } => {
                packer.write_all(bytes).map(|()| *position += bytes.len() as u64)
            }
            _ => unsupported("write"),
        }
    }

    fn seek(&mut self, to: SeekFrom, writing: bool) -> io::Result<u64> {
        let target = match (&mut self.access, to) {
            (Access::Plain { writer: Some(file), .. }, _) if writing => return file.seek(to),
            (Access::Plain { reader: Some(file), .. }, _) => return file.seek(to),
            (Access::Compressing { position, .. }, SeekFrom::Current(0)) => return Ok(*position),
            (Access::Decompressing { position, .. }, SeekFrom::Current(0)) => return Ok(*position),
            (Access::Decompressing { position, .. }, SeekFrom::Current(step)) => position.saturating_add_signed(step),
            (Access::Decompressing { .. }, SeekFrom::Start(target)) => target,
            (Access::Decompressing { reader, position, .. }, SeekFrom::End(step)) => {
                (*position + io::copy(reader, &mut io::sink())?).saturating_add_signed(step)
            }
            _ => return unsupported("seek"),
        };
        // A compressed stream can only be read from its start.
        let mut reader = self.unpacked()?;
        let position = io::copy(&mut reader.by_ref().take(target), &mut io::sink())?;
        self.access = reading(reader, position);
        Ok(position)
    }

    /// A reader that has not reached the end keeps its place, and the file is checked in a pass of its own.
    fn verify(&mut self) -> io::Result<()> {
        if let Access::Decompressing { is_verified: false, .. } = self.access {
            io::copy(&mut self.unpacked()?, &mut io::sink())?;
        }
        if let Access::Decompressing { is_verified, .. } = &mut self.access {
            *is_verified = true;
        }
        Ok(())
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
