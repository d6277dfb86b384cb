//! The headers that the command carries.

use crate::command::{Result, about};
use std::fs;
use std::path::Path;

pub const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/headers.rs"));

pub fn write(folder: &Path) -> Result<()> {
    about(folder, fs::create_dir_all(folder.join("R_ext")))?;
    FILES.iter().try_for_each(|(name, text)| about(folder, fs::write(folder.join(name), text)))
}

/// Makes `Rversion.h` in `folder` name a release, such as `4.5.3`.
pub fn set_release(folder: &Path, release: &str) -> Result<()> {
    let numbers = release.split('.').map(str::parse).collect::<Result<Vec<u32>, _>>()?;
    let [major, minor, patch] = numbers[..] else { return Err(format!("{release} is not a release of R").into()) };
    let path = folder.join("Rversion.h");
    let mut text = String::new();
    for line in about(&path, fs::read_to_string(&path))?.lines() {
        text += &match line.split(' ').nth(1) {
            Some("R_VERSION") => format!("#define R_VERSION {}\n", major << 16 | minor << 8 | patch),
            Some("R_MINOR") => format!("#define R_MINOR \"{minor}.{patch}\"\n"),
            Some("R_FILEVERSION") => format!("#define R_FILEVERSION {major},{minor}{patch},90000,0\n"),
            _ => format!("{line}\n"),
        };
    }
    about(&path, fs::write(&path, text))
}
