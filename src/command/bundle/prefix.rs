//! A conda prefix that packages come from: a conda environment, or what `rsub get` keeps in a library.

use crate::command::get::contents::{RECORDS, Record, is_data, is_only_data, kind_of};
use crate::command::install::files;
use crate::command::{Kind, Marked, Placeholders, Result, about};
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

pub struct Prefix {
    pub folder: PathBuf,
    /// The builds whose data has not been taken yet.
    builds: Vec<Record>,
    placeholders: Placeholders,
    /// Whether conda has written the prefix's path into the files.
    is_environment: bool,
}

impl Prefix {
    pub fn read(folder: &Path) -> Result<Self> {
        let read = |file: PathBuf| about(&file, fs::read(&file).and_then(|text| Ok(serde_json::from_slice(&text)?)));
        let mut records = files::list(&folder.join(RECORDS))?;
        records.retain(|file| file.extension().is_some_and(|end| end == "json"));
        Ok(Self {
            folder: folder.to_owned(),
            builds: records.into_iter().map(read).collect::<Result<_>>()?,
            placeholders: about(folder, Placeholders::read(folder))?,
            is_environment: folder.join(RECORDS).join("history").exists(),
        })
    }

    /// The data that goes with the library at this path of the prefix, unless it has been given before.
    pub fn take_data(&mut self, library: &Path) -> Vec<PathBuf> {
        let is_owner = |build: &Record| build.files.iter().any(|file| file == library);
        self.take_data_where(&is_owner)
    }

    fn take_data_where(&mut self, is_wanted: &dyn Fn(&Record) -> bool) -> Vec<PathBuf> {
        let Some(index) = self.builds.iter().position(is_wanted) else { return Vec::new() };
        let Record { depends, mut files, .. } = self.builds.swap_remove(index);
        // A bundle has time zones in any case.
        files.retain(|file| is_data(file) && !file.starts_with("share/zoneinfo") && self.folder.join(file).exists());
        for name in depends.iter().filter_map(|spec| spec.split(' ').next()) {
            files.extend(self.take_data_where(&|build| build.name == name && is_only_data(&build.depends)));
        }
        files
    }

    /// If the file at this path of the prefix names the prefix: how, and the file to copy for it.
    pub fn marked(&self, place: &Path) -> Result<Option<(Marked, PathBuf)>> {
        let file = self.folder.join(place);
        if let Some(marked) = self.placeholders.0.get(place) {
            let source = if marked.kind == Kind::Library { file } else { Placeholders::template(&self.folder, place) };
            return Ok(Some((marked.clone(), source)));
        } else if !self.is_environment || !file.is_file() {
            return Ok(None);
        }
        let bytes = about(&file, fs::read(&file))?;
        let Some(at) = memchr::memmem::find(&bytes, self.folder.as_os_str().as_bytes()) else { return Ok(None) };
        // Conda leaves a run of zeros after the path. A compiler that merely recorded it does not.
        let rest = bytes[at..].iter().skip_while(|&&byte| byte != 0);
        let (is_binary, has_room) = (bytes.contains(&0), rest.take_while(|&&byte| byte == 0).count() > 32);
        let marked = Marked { kind: kind_of(&file, is_binary), placeholder: self.folder.to_string_lossy().into() };
        Ok((has_room || !is_binary).then_some((marked, file)))
    }
}
