//! Numbers and strings, as old workspaces have them.

use crate::guard::Result;
use crate::serial::codec::Element;
use crate::serial::read::corrupt;

#[derive(Clone, Copy, PartialEq)]
pub enum Encoding {
    Ascii,
    Xdr,
}

pub struct Fields<'a> {
    pub rest: &'a [u8],
    pub encoding: Encoding,
}

impl<'a> Fields<'a> {
    fn take(&mut self, count: usize) -> Result<&'a [u8]> {
        self.rest.split_off(..count).ok_or_else(|| error!("read error: the workspace ends too soon"))
    }

    pub fn number<T: Element>(&mut self) -> Result<T> {
        if self.encoding == Encoding::Xdr {
            return Ok(T::decode(self.take(T::SIZE)?, true));
        }
        self.rest = self.rest.trim_ascii_start();
        let length = self.rest.iter().take_while(|byte| !byte.is_ascii_whitespace()).count();
        T::parse(self.take(length.max(1))?).ok_or_else(|| corrupt("number"))
    }

    pub fn count(&mut self) -> Result<usize> {
        usize::try_from(self.number::<i32>()?).map_err(|_| corrupt("length"))
    }

    /// A false count costs no more memory than the data that is really there.
    pub fn several<T>(&mut self, count: usize, mut one: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        (0..count).map(|_| one(self)).collect()
    }

    /// A length and that many bytes, padded to a multiple of four.
    fn padded(&mut self) -> Result<Vec<u8>> {
        let length = self.count()?;
        Ok(self.take(length.next_multiple_of(4))?[..length].to_vec())
    }

    /// One byte of text, which may be written as in C.
    fn escaped(&mut self) -> Result<u8> {
        Ok(match self.take(1)?[0] {
            b'\\' => match self.take(1)?[0] {
                high @ b'0'..=b'7' => self.take(2)?.iter().fold(high & 7, |value, digit| value << 3 | digit & 7),
                letter => b"abtnvfr".iter().position(|&known| known == letter).map_or(letter, |index| 7 + index as u8),
            },
            byte => byte,
        })
    }

    /// A string of the nested format, which starts with its length.
    pub fn counted(&mut self) -> Result<Vec<u8>> {
        let length = self.count()?;
        if self.encoding == Encoding::Xdr {
            return self.padded().and_then(without_nul);
        }
        self.rest = self.rest.trim_ascii_start();
        self.several(length, Self::escaped).and_then(without_nul)
    }

    /// A string of the flat format, which as text is in quotes.
    pub fn quoted(&mut self) -> Result<Vec<u8>> {
        if self.encoding == Encoding::Xdr {
            return self.padded().and_then(without_nul);
        }
        self.rest = self.rest.trim_ascii_start().strip_prefix(b"\"").ok_or_else(|| corrupt("string"))?;
        let mut text = Vec::new();
        while !self.rest.starts_with(b"\"") {
            text.push(self.escaped()?);
        }
        self.take(1).and(without_nul(text))
    }
}

fn without_nul(text: Vec<u8>) -> Result<Vec<u8>> {
    if text.contains(&0) { Err(corrupt("string")) } else { Ok(text) }
}
