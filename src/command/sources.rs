//! Reading the text of scripts and source packages.

use super::Session;
use crate::embed::Error;

/// Source text as UTF-8 with plain line ends. `encoding` is what the user or the package declares.
pub fn decode_source(bytes: &[u8], encoding: Option<&str>) -> Result<String, Error> {
    crate::serial::decode_text(bytes, encoding, "for Latin-1, declare the encoding latin1")
        .map_err(|error| Error::new(error.to_string()))
}

impl Session {
    /// Fails, saying where in the file `name`, unless `text` is R code.
    pub fn check_syntax(&self, text: &str, name: &str) -> Result<(), Error> {
        self.run(|rt| crate::syntax::parse_file(&rt.heap, text, name).map(drop))
    }
}
