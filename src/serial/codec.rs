//! Integers, doubles and strings in the three encodings of the serialization format.

use std::io::{self, Read, Write};
use std::ops::DerefMut;

use crate::guard::{Error, Result};
use crate::heap::{NA_INTEGER, NA_REAL, is_na_real};
use crate::object::number::{hexadecimal_text, parse_real};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    /// Big-endian binary, the default.
    Xdr,
    Native,
    Ascii,
    /// ASCII with doubles in hexadecimal, which loses nothing.
    AsciiHex,
}

impl Format {
    fn is_text(self) -> bool {
        matches!(self, Self::Ascii | Self::AsciiHex)
    }
}

/// An element that binary formats store as its bytes.
pub trait Element: Copy {
    const SIZE: usize = size_of::<Self>();
    fn decode(bytes: &[u8], big_endian: bool) -> Self;
    fn encode(self, big_endian: bool, out: &mut Vec<u8>);
    fn parse(word: &[u8]) -> Option<Self>;
    fn spell(self, format: Format) -> String;
}

macro_rules! binary_element {
    () => {
        #[inline]
        fn decode(bytes: &[u8], big_endian: bool) -> Self {
            let bytes = bytes.try_into().unwrap_or_default();
            if big_endian { Self::from_be_bytes(bytes) } else { Self::from_ne_bytes(bytes) }
        }

        #[inline]
        fn encode(self, big_endian: bool, out: &mut Vec<u8>) {
            out.extend_from_slice(&if big_endian { self.to_be_bytes() } else { self.to_ne_bytes() });
        }
    };
}

impl Element for u8 {
    binary_element!();

    fn parse(word: &[u8]) -> Option<Self> {
        Self::from_str_radix(str::from_utf8(word).ok()?, 16).ok()
    }

    fn spell(self, _: Format) -> String {
        format!("{self:02x}")
    }
}

impl Element for i32 {
    binary_element!();

    fn parse(word: &[u8]) -> Option<Self> {
        if word == b"NA" { Some(NA_INTEGER) } else { str::from_utf8(word).ok()?.parse().ok() }
    }

    fn spell(self, _: Format) -> String {
        if self == NA_INTEGER { "NA".into() } else { self.to_string() }
    }
}

impl Element for f64 {
    binary_element!();

    fn parse(word: &[u8]) -> Option<Self> {
        if word == b"NA" { Some(NA_REAL) } else { str::from_utf8(word).ok()?.parse().ok().or_else(|| parse_real(word)) }
    }

    fn spell(self, format: Format) -> String {
        match self {
            _ if is_na_real(self) => "NA".into(),
            _ if self.is_infinite() => if self > 0.0 { "Inf" } else { "-Inf" }.into(),
            _ if self.is_normal() && format == Format::AsciiHex => hexadecimal_text(self),
            _ if self == 0.0 && format == Format::AsciiHex => {
                format!("{}0x0p+0", if self.is_sign_negative() { "-" } else { "" })
            }
            _ if self == 0.0 || self.is_nan() || (1e-4..1e16).contains(&self.abs()) => self.to_string(),
            _ => {
                let text = format!("{self:e}");
                let (digits, exponent) = text.split_once('e').expect("a finite number has an exponent");
                format!("{digits}e{:+03}", exponent.parse::<i32>().expect("it is a number"))
            }
        }
    }
}

/// How many bytes are read at a time.
const CHUNK: usize = 1 << 14;
/// How many elements a stream is given at a time, as in GNU R.
const ELEMENTS_IN_A_WRITE: usize = 8096;

fn read_failure(error: io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::UnexpectedEof => error!("read error: the serialized data ends too soon"),
        _ => error.downcast::<Carried>().map_or_else(|error| error!("read error: {error}"), |carried| carried.0),
    }
}

/// An R error on its way through an I/O interface.
#[derive(Debug)]
pub struct Carried(pub Error);

impl std::fmt::Display for Carried {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for Carried {}

impl From<Error> for io::Error {
    fn from(error: Error) -> Self {
        Self::other(Carried(error))
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        error.downcast::<Carried>().map_or_else(|error| error!("{error}"), |carried| carried.0)
    }
}

/// Reads no more than it needs, so that objects can follow one another in a stream.
pub enum Source<'a> {
    Bytes(&'a [u8]),
    Stream(&'a mut dyn Read),
}

pub struct Decoder<'a> {
    source: Source<'a>,
    pub format: Format,
    buffer: Vec<u8>,
}

impl<'a> Decoder<'a> {
    /// Reads the two bytes that name the format.
    pub fn new(source: Source<'a>) -> Result<Self> {
        let mut decoder = Self { source, format: Format::Xdr, buffer: Vec::new() };
        decoder.format = match *decoder.take(2)? {
            [b'X', _] => Format::Xdr,
            [b'B', _] => Format::Native,
            [b'A', _] | [b'\n', b'A'] => Format::Ascii,
            _ => bail!("unknown input format"),
        };
        Ok(decoder)
    }

    /// The next `count` bytes. A false count costs no more memory than the data that is really there.
    #[inline]
    fn take(&mut self, count: usize) -> Result<&[u8]> {
        let too_short = || read_failure(io::ErrorKind::UnexpectedEof.into());
        match &mut self.source {
            Source::Bytes(bytes) => bytes.split_off(..count).ok_or_else(too_short),
            Source::Stream(stream) => {
                self.buffer.clear();
                while self.buffer.len() < count {
                    let start = self.buffer.len();
                    self.buffer.try_reserve(CHUNK).map_err(|_| error!("cannot allocate memory for serialized data"))?;
                    self.buffer.resize(count.min(start + CHUNK), 0);
                    stream.read_exact(&mut self.buffer[start..]).map_err(read_failure)?;
                }
                Ok(&self.buffer)
            }
        }
    }

    fn first_visible(&mut self) -> Result<u8> {
        loop {
            let byte = self.take(1)?[0];
            if !byte.is_ascii_whitespace() {
                return Ok(byte);
            }
        }
    }

    fn word<T: Element>(&mut self) -> Result<T> {
        let mut word = vec![self.first_visible()?];
        while word.len() < 128 {
            match self.take(1)?[0] {
                byte if byte.is_ascii_whitespace() => break,
                byte => word.push(byte),
            }
        }
        T::parse(&word).ok_or_else(|| error!("read error: '{}' is not a number", word.escape_ascii()))
    }

    #[inline(always)]
    pub fn integer(&mut self) -> Result<i32> {
        if let (Source::Bytes(bytes), Format::Xdr) = (&mut self.source, self.format)
            && let Some((word, rest)) = bytes.split_first_chunk()
        {
            *bytes = rest;
            return Ok(i32::from_be_bytes(*word));
        }
        self.unusual_integer()
    }

    #[inline(never)]
    fn unusual_integer(&mut self) -> Result<i32> {
        let big_endian = self.format == Format::Xdr;
        if self.format.is_text() { self.word() } else { Ok(i32::decode(self.take(4)?, big_endian)) }
    }

    pub fn skip_integers(&mut self, count: usize) -> Result<()> {
        if self.format.is_text() {
            (0..count).try_for_each(|_| self.integer().map(drop))
        } else {
            self.take(count.saturating_mul(size_of::<i32>())).map(drop)
        }
    }

    /// Reads `count` elements, and only then asks `place` for somewhere to put them.
    pub fn elements<T: Element, P: DerefMut<Target = [T]>>(
        &mut self,
        count: usize,
        place: impl FnOnce() -> P,
    ) -> Result<()> {
        if self.format.is_text() {
            let values = (0..count).map(|_| self.word()).collect::<Result<Vec<T>>>()?;
            place().copy_from_slice(&values);
            return Ok(());
        }
        let big_endian = self.format == Format::Xdr;
        let bytes = self.take(count.saturating_mul(T::SIZE))?;
        place()
            .iter_mut()
            .zip(bytes.chunks_exact(T::SIZE))
            .for_each(|(slot, bytes)| *slot = T::decode(bytes, big_endian));
        Ok(())
    }

    pub fn string(&mut self, length: usize) -> Result<&[u8]> {
        if !self.format.is_text() {
            return self.take(length);
        }
        let mut text = Vec::new();
        while text.len() < length {
            let byte = if text.is_empty() { self.first_visible()? } else { self.take(1)?[0] };
            text.push(match if byte == b'\\' { self.take(1)?[0] } else { 0 } {
                0 => byte,
                high @ b'0'..=b'7' => self.take(2)?.iter().fold(high & 7, |value, digit| value << 3 | digit & 7),
                letter => b"abtnvfr".iter().position(|&known| known == letter).map_or(letter, |index| 7 + index as u8),
            });
        }
        self.buffer = text;
        Ok(&self.buffer)
    }
}

/// Writes each value as it comes, because streams that hash an object skip its first fields by whole writes.
pub struct Encoder<'a> {
    sink: &'a mut dyn Write,
    format: Format,
    buffer: Vec<u8>,
}

impl<'a> Encoder<'a> {
    pub fn new(sink: &'a mut dyn Write, format: Format) -> Result<Self> {
        let name = match format {
            Format::Xdr => b"X\n",
            Format::Native => b"B\n",
            Format::Ascii | Format::AsciiHex => b"A\n",
        };
        sink.write_all(name)?;
        Ok(Self { sink, format, buffer: Vec::new() })
    }

    fn flush(&mut self) -> Result<()> {
        self.sink.write_all(&self.buffer)?;
        self.buffer.clear();
        Ok(())
    }

    #[inline]
    pub fn integer(&mut self, value: i32) -> Result<()> {
        match self.format {
            Format::Xdr => Ok(self.sink.write_all(&value.to_be_bytes())?),
            _ => self.elements(&[value]),
        }
    }

    /// Fields that follow one another, each in a write of its own.
    pub fn integers(&mut self, values: &[i32]) -> Result<()> {
        values.iter().try_for_each(|&value| self.integer(value))
    }

    pub fn elements<T: Element>(&mut self, values: &[T]) -> Result<()> {
        for chunk in values.chunks(ELEMENTS_IN_A_WRITE) {
            if self.format.is_text() {
                chunk.iter().try_for_each(|value| writeln!(self.buffer, "{}", value.spell(self.format)))?;
            } else {
                chunk.iter().for_each(|value| value.encode(self.format == Format::Xdr, &mut self.buffer));
            }
            self.flush()?;
        }
        Ok(())
    }

    /// Writes the length, then the text.
    pub fn string(&mut self, text: &[u8]) -> Result<()> {
        self.integer(text.len() as i32)?;
        if !self.format.is_text() {
            // `write_all` would make no call for an empty string.
            return Ok(if text.is_empty() { self.sink.write(text).map(drop) } else { self.sink.write_all(text) }?);
        }
        for &byte in text {
            match byte {
                7..=13 => self.buffer.extend([b'\\', b"abtnvfr"[usize::from(byte) - 7]]),
                b'\\' | b'?' | b'\'' | b'"' => self.buffer.extend([b'\\', byte]),
                33..=126 => self.buffer.push(byte),
                _ => write!(self.buffer, "\\{byte:03o}")?,
            }
        }
        self.buffer.push(b'\n');
        self.flush()
    }
}
