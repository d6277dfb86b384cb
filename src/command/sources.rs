//! Reading the text of scripts and source packages.

use super::Session;
use crate::embed::Error;
use crate::heap::Type;

/// Source text as UTF-8 with plain line ends. `encoding` is what the user or the package declares.
pub fn decode_source(bytes: &[u8], encoding: Option<&str>) -> Result<String, Error> {
    crate::serial::decode_text(bytes, encoding, "for Latin-1, declare the encoding latin1")
        .map_err(|error| Error::new(error.to_string()))
}

/// Functions whose first argument is a file to read.
const READERS: &[&str] = &[
    "dget",
    "file",
    "load",
    "read.csv",
    "read.csv2",
    "read.dcf",
    "read.delim",
    "read.table",
    "readBin",
    "readChar",
    "readLines",
    "readRDS",
    "scan",
    "source",
    "sys.source",
];

impl Session {
    /// The names that `text` gives for files to read as soon as it runs. It fails, saying where, unless that is R code.
    pub fn files_read_by(&self, text: &str, name: &str) -> Result<Vec<String>, Error> {
        self.run(|rt| {
            let (mut pending, mut files) = (crate::syntax::parse_file(&rt.heap, text, name)?.to_vec(), Vec::new());
            while let Some(call) = pending.pop() {
                if call.ty() != Type::Language
                    || ["function", "quote"].iter().any(|&idle| call.car() == rt.heap.symbol(idle))
                {
                    continue;
                }
                let is_qualified = call.car().ty() == Type::Language && call.car().car() == rt.heap.symbol("::");
                let (function, file) = (if is_qualified { call.car().caddr() } else { call.car() }, call.cadr());
                if function.ty() == Type::Symbol && READERS.contains(&function.name()) && file.ty() == Type::String {
                    files.push(file.elt(0).text().into_owned());
                }
                pending.extend(call.cars());
            }
            Ok(files)
        })
    }
}
