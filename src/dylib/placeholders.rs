//! Conda's builds have a placeholder wherever they need the path of their prefix.
//!
//! Conda writes the path into the files, which ties them to one place. Here a prefix lists such files. A shared
//! library gets the path in memory, as it is loaded. Any other file is written again from a template after a move.

use crate::guard::Result;
use memchr::memmem;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

const LIST: &str = "share/rsub/placeholders.json";
const TEMPLATES: &str = "share/rsub/templates";
/// Holds the path that the files were last written for. It is there only if there are templates.
const LOCATION: &str = "share/rsub/location";

/// The length of conda's placeholders. Where conda has written a shorter path, zeros follow the string.
const ROOM: usize = 255;

#[derive(Clone, Copy, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Library,
    Binary,
    Text,
}

#[derive(Clone, Deserialize, Serialize)]
pub struct Marked {
    pub kind: Kind,
    pub placeholder: String,
}

/// The files of a prefix that have a placeholder, by their paths in it.
#[derive(Default, Deserialize, Serialize)]
pub struct Placeholders(pub BTreeMap<PathBuf, Marked>);

fn read_list(prefix: &Path) -> io::Result<Vec<u8>> {
    match fs::read(prefix.join(LIST)) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(b"{}".into()),
        text => text,
    }
}

impl Placeholders {
    pub fn read(prefix: &Path) -> io::Result<Self> {
        Ok(serde_json::from_slice(&read_list(prefix)?)?)
    }

    /// The entry of one file. Most have none, which a search shows sooner than reading the list would.
    fn entry(prefix: &Path, file: &Path) -> io::Result<Option<Marked>> {
        let (text, key) = (read_list(prefix)?, serde_json::to_vec(&file.to_string_lossy())?);
        if memmem::find(&text, &key).is_none() {
            return Ok(None);
        }
        Ok(serde_json::from_slice::<Self>(&text)?.0.remove(file))
    }

    /// Where a file is kept as it came.
    pub fn template(prefix: &Path, file: &Path) -> PathBuf {
        prefix.join(TEMPLATES).join(file)
    }

    /// Lists the files, which are in `prefix` as they came, and fills them in for when the prefix is at `location`.
    pub fn install(&self, prefix: &Path, location: &Path) -> io::Result<()> {
        if self.0.is_empty() {
            return Ok(());
        }
        fs::create_dir_all(prefix.join(TEMPLATES))?;
        for (file, _) in self.on_disk() {
            let template = Self::template(prefix, file);
            fs::create_dir_all(template.with_file_name(""))?;
            fs::copy(prefix.join(file), template)?;
        }
        fs::write(prefix.join(LIST), serde_json::to_vec(self)?)?;
        if self.on_disk().next().is_some() { self.write_files(prefix, location) } else { Ok(()) }
    }

    fn on_disk(&self) -> impl Iterator<Item = (&PathBuf, &Marked)> {
        self.0.iter().filter(|(_, marked)| marked.kind != Kind::Library)
    }

    /// Each file is replaced in one step, so processes that start together do each other no harm.
    fn write_files(&self, prefix: &Path, location: &Path) -> io::Result<()> {
        let replace = |file: &Path, bytes: &[u8], like: &Path| -> io::Result<()> {
            let mut draft = tempfile::NamedTempFile::new_in(file.with_file_name(""))?;
            draft.write_all(bytes)?;
            draft.as_file().set_permissions(like.metadata()?.permissions())?;
            Ok(draft.persist(file).map(drop)?)
        };
        for (file, marked) in self.on_disk() {
            let placeholder = Placeholder { text: marked.placeholder.clone(), prefix: location.to_owned() };
            let template = Self::template(prefix, file);
            let written = fs::read(&template).and_then(|mut bytes| {
                match marked.kind {
                    Kind::Text => bytes = placeholder.fill(&bytes, location.as_os_str().as_bytes()),
                    _ => placeholder.fill_strings(&mut bytes).map_err(|cause| io::Error::other(cause.to_string()))?,
                }
                replace(&prefix.join(file), &bytes, &template)
            });
            written.map_err(|cause| io::Error::other(format!("{}: {}", file.display(), cause.kind())))?;
        }
        replace(&prefix.join(LOCATION), location.as_os_str().as_bytes(), &prefix.join(LIST))
    }
}

/// Brings the files of a prefix up to date, if it has been moved.
pub fn follow_move(prefix: &Path) -> io::Result<()> {
    match fs::read(prefix.join(LOCATION)) {
        Ok(old) if old != prefix.as_os_str().as_bytes() => Placeholders::read(prefix)?.write_files(prefix, prefix),
        _ => Ok(()),
    }
}

/// What one file has in place of its prefix, and where that is now.
pub struct Placeholder {
    text: String,
    prefix: PathBuf,
}

impl Placeholder {
    pub(super) fn in_library(file: &Path) -> Result<Option<Self>> {
        let Ok(file) = file.canonicalize() else { return Ok(None) };
        for prefix in file.ancestors().filter(|folder| folder.ends_with("lib")).filter_map(Path::parent) {
            let entry = Placeholders::entry(prefix, file.strip_prefix(prefix).unwrap_or(&file));
            if let Some(marked) = entry.map_err(|cause| error!("{}: {cause}", prefix.join(LIST).display()))? {
                // `rsub get` replaces the folder under running programs, and its link to the folder stays good.
                let link =
                    Some(prefix.with_file_name("current")).filter(|it| it.canonicalize().is_ok_and(|it| it == prefix));
                return Ok(Some(Self { text: marked.placeholder, prefix: link.unwrap_or(prefix.to_owned()) }));
            }
        }
        Ok(None)
    }

    fn fill(&self, bytes: &[u8], path: &[u8]) -> Vec<u8> {
        let (mut filled, mut from) = (Vec::new(), 0);
        for at in memmem::find_iter(bytes, &self.text) {
            filled.extend([&bytes[from..at], path].concat());
            from = at + self.text.len();
        }
        filled.extend(&bytes[from..]);
        filled
    }

    /// Fills in each C string where it is, so that nothing else moves.
    pub(super) fn fill_strings(&self, bytes: &mut [u8]) -> Result<()> {
        // A compiler may have counted the string's length, so it is made up with slashes, which change no path.
        let mut path = self.prefix.as_os_str().as_bytes().to_vec();
        path.resize(path.len().max(self.text.len()), b'/');
        let mut from = 0;
        while let Some(start) = memmem::find(&bytes[from..], self.text.as_bytes()).map(|at| from + at) {
            let end = memchr::memchr(0, &bytes[start..]).map_or(bytes.len(), |length| start + length);
            let filled = self.fill(&bytes[start..end], &path);
            let padding = bytes[end..].iter().skip(1).take_while(|&&byte| byte == 0).count();
            if filled.len() > end - start + padding || path.len() > self.text.len().max(ROOM) {
                bail!("the path {} is too long for the room that this build has for it", self.prefix.display());
            }
            bytes[start..][..filled.len()].copy_from_slice(&filled);
            from = start + filled.len();
        }
        Ok(())
    }
}
