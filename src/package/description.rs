//! `DESCRIPTION` files, and the text of a package's other files.

use super::Requirement;
use crate::guard::Result;
use crate::serial::{control_fields, decode_text};
use std::path::Path;

pub struct Description {
    fields: Vec<(String, String)>,
}

fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    std::fs::read(path).map_err(|cause| error!("cannot read {}: {cause}", path.display()))
}

impl Description {
    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join("DESCRIPTION");
        let bytes = read_bytes(&path)?;
        // The name of the encoding is ASCII, so it reads the same in any.
        let rough = Self::parse(&String::from_utf8_lossy(&bytes), &path)?;
        let text = rough.decode(&bytes, &path)?;
        if text.as_bytes() == bytes { Ok(rough) } else { Self::parse(&text, &path) }
    }

    fn parse(text: &str, path: &Path) -> Result<Self> {
        let lines = text.trim_start_matches('\u{FEFF}').lines().map(str::as_bytes);
        let fields = control_fields(lines).map_err(|cause| error!("{}: {cause}", path.display()))?;
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).replace('\n', " ");
        Ok(Self { fields: fields.iter().map(|field| (text(field.tag), text(&field.value(false)))).collect() })
    }

    fn decode(&self, bytes: &[u8], path: &Path) -> Result<String> {
        // A byte-order mark outranks what the package declares.
        let encoding = self.field("Encoding").filter(|_| !bytes.starts_with("\u{FEFF}".as_bytes()));
        decode_text(bytes, encoding, "name the encoding in the field Encoding of DESCRIPTION")
            .map_err(|cause| error!("{}: {cause}", path.display()))
    }

    /// A file of the package, in the encoding that it declares.
    pub fn read_text(&self, path: &Path) -> Result<String> {
        self.decode(&read_bytes(path)?, path)
    }

    pub fn field(&self, name: &str) -> Option<&str> {
        self.fields.iter().find(|field| field.0 == name).map(|field| field.1.trim())
    }

    /// A field that says yes or no.
    pub fn flag(&self, name: &str) -> Option<bool> {
        self.field(name).map(|value| matches!(&*value.to_lowercase(), "yes" | "true"))
    }

    /// The conditions that a field such as `Imports` puts on packages' versions.
    pub(crate) fn requirements(&self, name: &str) -> impl Iterator<Item = (&str, Requirement<'_>)> {
        let entries = self.field(name).unwrap_or_default().split(',').filter_map(|entry| entry.split_once('('));
        entries.map(|(name, rest)| (name.trim(), Requirement::parse(rest.trim_end().trim_end_matches(')'))))
    }

    /// The packages that a field such as `Depends` lists, without their versions.
    pub fn packages(&self, name: &str) -> impl Iterator<Item = &str> {
        let names = self.field(name).unwrap_or_default().split(',').filter_map(|entry| entry.split('(').next());
        names.map(str::trim).filter(|name| !name.is_empty() && *name != "R")
    }
}
