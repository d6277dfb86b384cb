//! A connection: a device with a mode, an encoding and text that was read ahead or pushed back.

use std::any::Any;
use std::collections::VecDeque;
use std::io::{self, BufRead, Read, SeekFrom, Write};

use super::device::{Abilities, Device, Mode};
use super::disk::Disk;
use crate::guard::Result;
use crate::os::iconv::Converter;

/// How much is read ahead, or kept before it is written.
const BLOCK: usize = 8192;
pub const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

pub struct Connection {
    pub description: String,
    /// The description's own bytes, if they are not UTF-8.
    pub exact_description: Option<Vec<u8>>,
    pub class: String,
    pub mode: String,
    /// The encoding of the device's text, unless that is UTF-8.
    pub encoding: Option<String>,
    pub is_open: bool,
    pub blocking: bool,
    pub last_wrote: bool,
    /// Lines to read before anything else.
    pub pushed_back: VecDeque<Vec<u8>>,
    pub device: Box<dyn Device>,
    ahead: Vec<u8>,
    consumed: usize,
    /// Whether the device had more to give before it filled `ahead`.
    was_incomplete: bool,
    /// What `print` has been given and the device has not.
    unsent: Vec<u8>,
    /// Whether text in another encoding has been written since it was opened.
    has_recoded: bool,
}

impl Connection {
    pub fn new(description: &str, class: &str, mode: &str, device: impl Device) -> Self {
        Self {
            description: description.to_owned(),
            exact_description: None,
            class: class.to_owned(),
            mode: mode.to_owned(),
            encoding: None,
            is_open: false,
            blocking: true,
            last_wrote: false,
            pushed_back: VecDeque::new(),
            device: Box::new(device),
            ahead: Vec::new(),
            consumed: 0,
            was_incomplete: false,
            unsent: Vec::new(),
            has_recoded: false,
        }
    }

    /// Whether the device says that more is to come, or would have said so if nothing had been read ahead.
    pub fn awaits_more(&self) -> bool {
        self.was_incomplete && self.has_read_ahead() || self.device.state().is_some_and(|state| state.is_incomplete)
    }

    pub fn has_read_ahead(&self) -> bool {
        self.consumed < self.ahead.len()
    }

    pub fn access(&self) -> Mode {
        let mode = Mode::parse(&self.mode);
        // A socket goes both ways, whatever its mode.
        if self.class == "sockconn" { Mode { read: true, write: true, ..mode } } else { mode }
    }

    pub fn device_as<D: Device>(&mut self) -> Option<&mut D> {
        (&mut *self.device as &mut dyn Any).downcast_mut()
    }

    pub fn open(&mut self, mode: &str) -> io::Result<()> {
        if !mode.starts_with(['r', 'w', 'a']) {
            return Err(io::Error::other(format!("invalid mode '{mode}'")));
        }
        self.device.set_blocking(self.blocking);
        self.device.open(mode)?;
        self.has_recoded = false;
        (self.is_open, self.mode) = (true, mode.to_owned());
        self.last_wrote = self.access().write;
        if let Some(encoding) = self.encoding.clone().filter(|_| !self.access().write && !self.access().binary) {
            let mut text = Vec::new();
            self.read_to_end(&mut text)?;
            let text = recode(&text, &encoding, "")?;
            (self.ahead, self.consumed) = (text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&text).to_vec(), 0);
        }
        Ok(())
    }

    pub fn close(&mut self) -> io::Result<Option<i32>> {
        self.discard_ahead();
        let sent = self.flush();
        sent.and(if std::mem::take(&mut self.is_open) { self.device.close() } else { Ok(None) })
    }

    fn discard_ahead(&mut self) {
        self.pushed_back.clear();
        self.ahead.clear();
        self.consumed = 0;
    }

    /// Moves to `offset` unless that is `NA`, and answers with the position before. `origin` is 1, 2 or 3 for the
    /// start, the current position or the end; `side` is 1 for reading, 2 for writing, or 0 for whichever was last.
    pub fn seek(&mut self, offset: f64, origin: usize, side: usize) -> io::Result<f64> {
        self.flush()?;
        self.last_wrote = if side == 0 { self.last_wrote } else { side == 2 };
        let unread = (self.ahead.len() - self.consumed) as u64;
        let counts = !self.last_wrote || self.class == "rawConnection";
        let before =
            self.device.seek(SeekFrom::Current(0), self.last_wrote)?.saturating_sub(if counts { unread } else { 0 });
        if !offset.is_nan() {
            let to = match origin {
                2 => SeekFrom::Start(before.saturating_add_signed(offset as i64)),
                3 => SeekFrom::End(offset as i64),
                _ => SeekFrom::Start(offset as u64),
            };
            self.device.seek(to, self.last_wrote)?;
            if counts {
                self.discard_ahead();
            }
        }
        Ok(before as f64)
    }

    pub fn next_byte(&mut self) -> io::Result<Option<u8>> {
        let byte = self.fill_buf()?.first().copied();
        self.consume(byte.iter().len());
        Ok(byte)
    }

    /// The next byte, with CR and CRLF read as LF.
    pub fn next_text_byte(&mut self) -> io::Result<Option<u8>> {
        match self.next_byte()? {
            Some(b'\r') if self.fill_buf()?.first() == Some(&b'\n') => self.next_byte(),
            Some(b'\r') => Ok(Some(b'\n')),
            other => Ok(other),
        }
    }

    /// Catches up with a device whose state foreign code decides.
    pub fn refresh(&mut self) {
        if let Some(state) = self.device.state() {
            (self.is_open, self.blocking) = (state.is_open, state.blocks);
            if state.is_open {
                self.mode = state.mode.to_owned();
            }
        }
    }

    pub fn abilities(&self) -> Abilities {
        let (access, seek) = (self.access(), ["file", "gzfile", "rawConnection"].contains(&&*self.class));
        let write = access.write || !self.is_open && self.class != super::url::CLASS;
        let usual = Abilities { read: access.read || !self.is_open, write, seek };
        self.device.state().map_or(usual, |state| state.able)
    }

    /// Reads a line without its ending, which is LF, CRLF or CR. The answer says whether it had one.
    pub fn next_line(&mut self, line: &mut Vec<u8>) -> io::Result<Option<bool>> {
        line.clear();
        loop {
            let text = self.fill_buf()?;
            if text.is_empty() {
                return Ok((!line.is_empty()).then_some(false));
            }
            let end = memchr::memchr2(b'\n', b'\r', text);
            let (length, returned) = (end.unwrap_or(text.len()), end.is_some_and(|end| text[end] == b'\r'));
            line.extend(&text[..length]);
            self.consume(length + usize::from(end.is_some()));
            if returned && self.fill_buf()?.first() == Some(&b'\n') {
                self.consume(1);
            }
            if end.is_some() {
                return Ok(Some(true));
            }
        }
    }

    /// Writes text for C code, which prints a cell at a time. A file gets it in blocks, and before any other use.
    pub fn print(&mut self, text: &[u8]) -> Result<()> {
        if self.encoding.is_some() || !self.is_open || !self.access().write || self.device_as::<Disk>().is_none() {
            return self.write_text(text);
        }
        self.last_wrote = true;
        self.unsent.extend_from_slice(text);
        if self.unsent.len() < BLOCK { Ok(()) } else { Ok(self.flush()?) }
    }

    /// Writes text in the connection's encoding.
    pub fn write_text(&mut self, text: &[u8]) -> Result<()> {
        let Some(encoding) = &self.encoding else { return Ok(self.write_all(text)?) };
        // Each conversion starts with the encoding's byte-order mark, if it has one, and only the first may keep it.
        let length = |sample: &[u8]| recode(sample, "", encoding).map(|bytes| bytes.len());
        let mark = if self.has_recoded { 2 * length(b"a")? - length(b"aa")? } else { 0 };
        let bytes = recode(text, "", encoding)?;
        self.has_recoded |= !bytes.is_empty();
        Ok(self.write_all(bytes.get(mark..).unwrap_or_default())?)
    }
}

fn recode(text: &[u8], from: &str, to: &str) -> Result<Vec<u8>> {
    let mut converter =
        Converter::new(from, to).ok_or_else(|| error!("unsupported conversion from '{from}' to '{to}'"))?;
    converter.convert(text, |_| None).ok_or_else(|| error!("invalid text for the connection's encoding '{from}{to}'"))
}

impl BufRead for Connection {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if !self.access().read {
            return Err(io::Error::other("cannot read from this connection"));
        }
        self.flush()?;
        self.last_wrote = false;
        if let Some(line) = self.pushed_back.front() {
            return Ok(line);
        }
        if self.consumed == self.ahead.len() {
            self.was_incomplete = self.awaits_more();
            // Memory that is open both ways has one position, which reading ahead would disturb.
            let shared = self.class == "rawConnection" && Mode::parse(&self.mode).write;
            self.ahead.resize(if shared { 1 } else { BLOCK }, 0);
            let count = self.device.read(&mut self.ahead);
            self.ahead.truncate(*count.as_ref().unwrap_or(&0));
            self.consumed = 0;
            count?;
        }
        Ok(&self.ahead[self.consumed..])
    }

    fn consume(&mut self, count: usize) {
        match self.pushed_back.front_mut() {
            Some(line) if line.len() > count => drop(line.drain(..count)),
            Some(_) => drop(self.pushed_back.pop_front()),
            None => self.consumed += count,
        }
    }
}

impl Read for Connection {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let is_drained = self.consumed == self.ahead.len() && self.pushed_back.is_empty() && self.unsent.is_empty();
        if buffer.len() >= BLOCK && is_drained && self.access().read {
            self.last_wrote = false;
            return self.device.read(buffer);
        }
        let count = self.fill_buf()?.read(buffer)?;
        self.consume(count);
        Ok(count)
    }
}

impl Write for Connection {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if !self.access().write {
            return Err(io::Error::other("cannot write to this connection"));
        }
        self.last_wrote = true;
        self.flush()?;
        self.device.write(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        if self.unsent.is_empty() { Ok(()) } else { self.device.write(&std::mem::take(&mut self.unsent)) }
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        // Only a runtime that is closing drops an open connection, and it has nobody left to tell.
        let _ = self.flush();
    }
}
