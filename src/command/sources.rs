//! Reading the text of scripts and source packages.

use super::Session;
use crate::embed::Error;

/// Source text as UTF-8 with plain line ends. `encoding` is what the user or the package declares.
pub fn decode_source(bytes: &[u8], encoding: Option<&str>) -> Result<String, Error> {
    decode(bytes, encoding).map_err(|error| Error::new(error.to_string()))
}

pub(super) fn decode(bytes: &[u8], encoding: Option<&str>) -> crate::guard::Result<String> {
    let mended = crate::syntax::mend_comments(bytes).ok().filter(|_| encoding.is_none_or(|name| name == "UTF-8"));
    let bytes = mended.as_ref().map_or(bytes, |text| text.as_bytes());
    crate::serial::decode_text(bytes, encoding, "for Latin-1, declare the encoding latin1")
}

impl Session {
    /// Fails, saying where in the file `name`, unless `text` is R code.
    pub fn check_syntax(&self, text: &str, name: &str) -> Result<(), Error> {
        self.run(|rt| crate::syntax::parse_file(&rt.heap, text, name).map(drop))
    }
}
