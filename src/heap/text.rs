//! What a string gives: its bytes, checked text, or a path. Each keeps the string alive, as a view does.

use super::{Encoding, Sexp, View};
use crate::guard::Result;
use std::borrow::Cow;
use std::ffi::OsStr;
use std::fmt;
use std::ops::Deref;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

/// What R reads the Latin-1 bytes 0x80 to 0x9F as, following Windows-1252.
const HIGH_CONTROLS: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ";

/// A string's bytes in the native encoding. They may be invalid UTF-8.
#[derive(Clone)]
pub enum Bytes {
    Stored(View<u8>),
    Made(Vec<u8>),
}

/// Valid UTF-8.
#[derive(Clone)]
pub struct Text(Bytes);

/// These apply to a `CHARSXP`. `NA` reads as "NA".
impl Sexp {
    /// The bytes, translated if they are Latin-1.
    #[inline]
    pub fn utf8_bytes(self) -> Bytes {
        if self.encoding() == Encoding::Latin1 { self.translated() } else { Bytes::Stored(self.bytes()) }
    }

    /// Adds those bytes to a buffer.
    #[inline(always)]
    pub fn append_to(self, buffer: &mut Vec<u8>) {
        if !self.is_ascii() {
            return self.append_translated(buffer);
        }
        // SAFETY: the string's own data, for as long as it takes to copy them.
        match unsafe { std::slice::from_raw_parts(self.plain_data::<u8>(), self.plain_len()) } {
            [] => {}
            &[byte] => buffer.push(byte),
            bytes => buffer.extend_from_slice(bytes),
        }
    }

    #[inline(never)]
    fn append_translated(self, buffer: &mut Vec<u8>) {
        buffer.extend_from_slice(&self.utf8_bytes());
    }

    #[cold]
    fn translated(self) -> Bytes {
        let letter = |byte: u8| HIGH_CONTROLS.chars().nth(usize::from(byte).wrapping_sub(0x80)).unwrap_or(byte.into());
        Bytes::Made(self.bytes().into_iter().map(letter).collect::<String>().into_bytes())
    }

    /// The text, or an error if the bytes are not valid.
    #[inline]
    pub fn checked_text(self) -> Result<Text> {
        let bytes = self.utf8_bytes();
        if self.is_ascii() || str::from_utf8(&bytes).is_ok() {
            return Ok(Text(bytes));
        }
        bail!("invalid multibyte string '{}'", self.shown())
    }

    /// As `checked_text`, but raises the error.
    #[inline]
    pub fn text(self) -> Text {
        self.checked_text().unwrap_or_else(|error| error.raise())
    }

    /// For messages and printing: each invalid byte is spelt as R spells it, such as `<e9>`.
    pub fn shown(self) -> Text {
        let bytes = self.utf8_bytes();
        if str::from_utf8(&bytes).is_ok() {
            return Text(bytes);
        }
        let mut text = String::new();
        for chunk in bytes.utf8_chunks() {
            text += chunk.valid();
            text.extend(chunk.invalid().iter().map(|byte| format!("<{byte:02x}>")));
        }
        text.into()
    }

    /// The name of a file, whatever its bytes are.
    pub fn path(self) -> PathBuf {
        OsStr::from_bytes(&self.utf8_bytes()).into()
    }
}

impl Bytes {
    pub fn into_owned(self) -> Vec<u8> {
        match self {
            Self::Stored(view) => view.to_vec(),
            Self::Made(bytes) => bytes,
        }
    }
}

impl Text {
    pub fn into_owned(self) -> String {
        String::from(&*self)
    }
}

impl Deref for Bytes {
    type Target = [u8];

    #[inline(always)]
    fn deref(&self) -> &[u8] {
        match self {
            Self::Stored(view) => view,
            Self::Made(bytes) => bytes,
        }
    }
}

impl Deref for Text {
    type Target = str;

    #[inline(always)]
    fn deref(&self) -> &str {
        // SAFETY: a `Text` is made only from a `str`, from checked bytes, or from a string marked as ASCII.
        unsafe { str::from_utf8_unchecked(&self.0) }
    }
}

impl From<Vec<u8>> for Bytes {
    fn from(bytes: Vec<u8>) -> Self {
        Self::Made(bytes)
    }
}

impl From<View<u8>> for Bytes {
    fn from(bytes: View<u8>) -> Self {
        Self::Stored(bytes)
    }
}

impl Extend<Text> for String {
    fn extend<I: IntoIterator<Item = Text>>(&mut self, texts: I) {
        texts.into_iter().for_each(|text| self.push_str(&text));
    }
}

impl PartialEq<Text> for &str {
    fn eq(&self, other: &Text) -> bool {
        *self == &**other
    }
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        Self(Bytes::Made(text.into_bytes()))
    }
}

impl From<&'static str> for Text {
    fn from(text: &'static str) -> Self {
        Self(Bytes::Stored(View::of_static(text.as_bytes())))
    }
}

impl From<Text> for String {
    fn from(text: Text) -> Self {
        text.into_owned()
    }
}

impl From<Text> for Cow<'_, str> {
    fn from(text: Text) -> Self {
        text.into_owned().into()
    }
}

impl<T: AsRef<str> + ?Sized> PartialEq<T> for Text {
    fn eq(&self, other: &T) -> bool {
        **self == *other.as_ref()
    }
}

impl<T: AsRef<[u8]> + ?Sized> PartialEq<T> for Bytes {
    fn eq(&self, other: &T) -> bool {
        **self == *other.as_ref()
    }
}

/// The traits that follow from dereferencing.
macro_rules! like {
    ($($ty:ident: $target:ty = $empty:expr;)*) => {$(
        impl AsRef<$target> for $ty {
            fn as_ref(&self) -> &$target {
                self
            }
        }

        impl std::borrow::Borrow<$target> for $ty {
            fn borrow(&self) -> &$target {
                self
            }
        }

        impl Default for $ty {
            fn default() -> Self {
                $empty
            }
        }

        impl Eq for $ty {}

        impl Ord for $ty {
            fn cmp(&self, other: &Self) -> std::cmp::Ordering {
                (**self).cmp(other)
            }
        }

        impl PartialOrd for $ty {
            fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
                Some(self.cmp(other))
            }
        }

        impl std::hash::Hash for $ty {
            fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
                (**self).hash(state)
            }
        }

        impl fmt::Debug for $ty {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Debug::fmt(&**self, f)
            }
        }
    )*};
}

like! {
    Text: str = "".into();
    Bytes: [u8] = Self::Stored(View::default());
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self)
    }
}
