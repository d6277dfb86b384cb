//! `DESCRIPTION` files, and the text of a package's other files.

use crate::guard::Result;
use std::path::Path;

pub struct Description {
    fields: Vec<(String, String)>,
}

fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    std::fs::read(path).map_err(|cause| error!("cannot read {}: {cause}", path.display()))
}

impl Description {
    pub fn read(folder: &Path) -> Result<Self> {
        let bytes = read_bytes(&folder.join("DESCRIPTION"))?;
        // The name of the encoding is ASCII, so it reads the same in any.
        Ok(Self::parse(&Self::parse(&String::from_utf8_lossy(&bytes)).decode(&bytes)))
    }

    fn parse(text: &str) -> Self {
        let mut fields: Vec<(String, String)> = Vec::new();
        for line in text.trim_start_matches('\u{FEFF}').lines() {
            match (line.split_once(':').filter(|_| !line.starts_with([' ', '\t'])), fields.last_mut()) {
                (Some((name, value)), _) => fields.push((name.to_owned(), value.trim().to_owned())),
                (None, Some((_, value))) => *value = format!("{value} {}", line.trim()),
                (None, None) => {}
            }
        }
        Self { fields }
    }

    fn decode(&self, bytes: &[u8]) -> String {
        // A byte-order mark outranks what the package declares.
        if let Some(marked) = bytes.strip_prefix("\u{FEFF}".as_bytes()) {
            return String::from_utf8_lossy(marked).into_owned();
        }
        match self.field("Encoding").map(str::to_lowercase).as_deref() {
            Some("latin1" | "latin-1" | "iso-8859-1" | "iso8859-1") => {
                bytes.iter().map(|&byte| char::from(byte)).collect()
            }
            _ => String::from_utf8_lossy(bytes).into_owned(),
        }
    }

    /// A file of the package, in the encoding that it declares.
    pub fn read_text(&self, path: &Path) -> Result<String> {
        Ok(self.decode(&read_bytes(path)?))
    }

    pub fn field(&self, name: &str) -> Option<&str> {
        self.fields.iter().find(|field| field.0 == name).map(|field| field.1.trim())
    }

    /// The packages that a field such as `Depends` lists, without their versions.
    pub fn packages(&self, name: &str) -> impl Iterator<Item = &str> {
        let names = self.field(name).unwrap_or_default().split(',').filter_map(|entry| entry.split('(').next());
        names.map(str::trim).filter(|name| !name.is_empty() && *name != "R")
    }
}
