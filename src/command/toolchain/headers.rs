//! The headers that the command carries.

use crate::command::{Result, about};
use std::fs;
use std::path::Path;

pub const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/headers.rs"));

pub fn write(folder: &Path) -> Result<()> {
    about(folder, fs::create_dir_all(folder.join("R_ext")))?;
    FILES.iter().try_for_each(|(name, text)| about(folder, fs::write(folder.join(name), text)))
}
