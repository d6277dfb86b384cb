//! Conda's settings, from its environment variables and from the files that its manual lists.

use crate::Result;
use serde_yaml::Value;
use std::env;
use std::path::{Path, PathBuf};

/// The contents of each settings file, from the one that counts most.
pub struct Settings(Vec<Value>);

pub fn variable(names: &[&str]) -> Option<String> {
    names.iter().find_map(|name| env::var(name).ok().filter(|value| !value.is_empty()))
}

/// The files that may hold settings, from the one that counts most.
fn files() -> Vec<PathBuf> {
    let folder = |name: &str| variable(&[name]).map(PathBuf::from);
    let at_home = |name: &str| env::home_dir().map(|home| home.join(name));
    let root = folder("CONDA_ROOT").or_else(|| Some(folder("CONDA_EXE")?.parent()?.parent()?.to_owned()));
    let own = folder("XDG_CONFIG_HOME").map(|folder| folder.join("conda"));
    let mut files: Vec<_> = ["MAMBARC", "CONDARC"].into_iter().filter_map(folder).collect();
    files.extend(folder("CONDA_PREFIX").iter().flat_map(|prefix| files_in(prefix)));
    files.extend([".mambarc", ".condarc"].into_iter().filter_map(at_home));
    let others = [at_home(".conda"), at_home(".config/conda"), own, root, folder("MAMBA_ROOT_PREFIX")];
    let others = others.into_iter().flatten().chain(["/var/lib/conda", "/etc/conda"].map(PathBuf::from));
    files.extend(others.flat_map(|folder| files_in(&folder)));
    files.retain(|file| file.is_file());
    files
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let parts = folder.join("condarc.d").read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let mut parts: Vec<_> =
        parts.filter(|file| file.extension().is_some_and(|end| end == "yml" || end == "yaml")).collect();
    parts.sort();
    parts.into_iter().rev().chain([".mambarc", "condarc", ".condarc"].map(|name| folder.join(name))).collect()
}

/// A setting's text, with `$NAME` and `${NAME}` replaced where there is such a variable.
fn text_of(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(shellexpand::env_with_context_no_errors(text, |name| env::var(name).ok()).into()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

fn texts_of(value: &Value) -> Vec<String> {
    value.as_sequence().into_iter().flatten().filter_map(text_of).collect()
}

fn from_environment(key: &str) -> Option<String> {
    let key = key.to_uppercase();
    variable(&[&format!("MAMBA_{key}"), &format!("CONDA_{key}")])
}

impl Settings {
    pub fn read() -> Result<Self> {
        let read = |file: &PathBuf| -> Result<Value> { Ok(serde_yaml::from_slice(&std::fs::read(file)?)?) };
        let named = |file: &PathBuf| read(file).map_err(|cause| format!("{}: {cause}", file.display()).into());
        files().iter().map(named).collect::<Result<_>>().map(Self)
    }

    pub fn text(&self, key: &str) -> Option<String> {
        from_environment(key).or_else(|| self.0.iter().find_map(|file| text_of(&file[key])))
    }

    pub fn number(&self, key: &str, usual: f64) -> Result<f64> {
        let Some(text) = self.text(key) else { return Ok(usual) };
        let number = text.trim().parse().ok().filter(|number| (0.0..1e6).contains(number));
        Ok(number.ok_or(format!("conda's setting {key} is '{text}', and should be a number"))?)
    }

    /// The items of a list, of which each file may add some.
    pub fn list(&self, key: &str) -> Vec<String> {
        let first = from_environment(key).unwrap_or_default();
        let first = first.split(',').map(str::trim).filter(|item| !item.is_empty()).map(String::from);
        first.chain(self.0.iter().flat_map(|file| texts_of(&file[key]))).collect()
    }

    pub fn entry(&self, key: &str, name: &str) -> Option<String> {
        self.0.iter().find_map(|file| text_of(&file[key][name]))
    }

    pub fn entry_list(&self, key: &str, name: &str) -> Option<Vec<String>> {
        self.0.iter().map(|file| texts_of(&file[key][name])).find(|list| !list.is_empty())
    }

    /// Each entry of a map.
    pub fn entries(&self, key: &str) -> Vec<(String, String)> {
        let pairs = self.0.iter().filter_map(|file| file[key].as_mapping()).flatten();
        pairs.filter_map(|(name, value)| Some((name.as_str()?.to_owned(), text_of(value)?))).collect()
    }
}
