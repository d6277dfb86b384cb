//! Reading the text of scripts and source packages.

use super::Session;
use crate::embed::Error;

/// Source text as UTF-8 with plain line ends. `encoding` is what the user or the package declares.
pub fn decode_source(bytes: &[u8], encoding: Option<&str>) -> Result<String, Error> {
    let text = match encoding.map(|name| name.to_lowercase().replace(['-', '_'], "")).as_deref() {
        Some("latin1" | "iso88591") => bytes.iter().map(|&byte| char::from(byte)).collect(),
        None | Some("utf8" | "ascii") => String::from_utf8(bytes.to_vec()).map_err(|fault| {
            let line = bytes[..fault.utf8_error().valid_up_to()].split(|&byte| byte == b'\n').count();
            Error::new(format!("line {line} is not valid UTF-8; for Latin-1, declare the encoding latin1"))
        })?,
        Some(_) => {
            return Err(Error::new(format!("the encoding {} is not UTF-8 or latin1", encoding.unwrap_or_default())));
        }
    };
    Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n"))
}

impl Session {
    /// Fails, saying where, unless `text` is R code.
    pub fn check_syntax(&self, text: &str, name: &str) -> Result<(), Error> {
        self.run(|rt| crate::syntax::parse_file(rt, text, name).map(drop))
    }
}
