//! Installing a package's R code, metadata and data.

use super::{Job, files};
use crate::{Result, about};
use rsub::internal::decode_source;
use std::collections::BTreeSet;
use std::fs;
use std::path::{Component, Path, PathBuf};

pub fn install(job: &Job) -> Result<()> {
    if job.source.join("inst").is_dir() {
        files::copy_tree(&job.source.join("inst"), job.staged)?;
    }
    fs::create_dir_all(job.staged.join("R"))?;
    for name in ["NAMESPACE", "LICENSE", "LICENCE", "data", "exec", "R/sysdata.rda"] {
        if name == "NAMESPACE" || job.source.join(name).exists() {
            files::copy_tree(&job.source.join(name), &job.staged.join(name))?;
        }
    }
    let release = job.session.release()?;
    let mut description = fs::read(job.source.join("DESCRIPTION"))?.trim_ascii_end().to_vec();
    description.extend(format!("\nBuilt: R {release}; {}-pc-linux-gnu; rsub; unix\n", std::env::consts::ARCH).bytes());
    fs::write(job.staged.join("DESCRIPTION"), description)?;

    // The mark says that the file is UTF-8, whatever the package declares.
    let mut code = String::from('\u{feff}');
    for file in collated(job)? {
        let name = file.strip_prefix(job.source).unwrap_or(&file).to_string_lossy();
        let text = decode_source(&about(&*name, fs::read(&file))?, job.description.field("Encoding"));
        let text = text.map_err(|cause| format!("{name}: {cause}"))?;
        let read = job.session.files_read_by(&text, &name)?;
        code += &keep_files(job, text, &read)?;
        code.push('\n');
    }
    Ok(fs::write(job.staged.join("R").join(job.name), code)?)
}

/// R runs a package's code once, among its sources, and rsub runs it at each load. So the files that it reads there are
/// installed with it, and `text` is pointed to them.
fn keep_files(job: &Job, mut text: String, read: &[String]) -> Result<String> {
    let is_inside =
        |path: &Path| path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
    for name in BTreeSet::from_iter(read) {
        let (original, copy) = (job.source.join(name), job.staged.join("R/files").join(name));
        let literal = format!("\"{name}\"");
        let uniform = text.replace(&format!("'{name}'"), &literal);
        // The same text anywhere else would be changed too.
        let is_alone = uniform.matches(&literal).count() == read.iter().filter(|other| *other == name).count();
        if is_inside(name.as_ref()) && original.is_file() && is_alone {
            copy.parent().map(fs::create_dir_all).transpose()?;
            files::copy_tree(&original, &copy)?;
            text = uniform
                .replace(&literal, &format!("base::system.file('R', 'files', {literal}, package = '{}')", job.name));
        }
    }
    Ok(text)
}

/// The files of R code, in the order in which they are to run.
fn collated(job: &Job) -> Result<Vec<PathBuf>> {
    let folder = job.source.join("R");
    if let Some(order) = job.description.field("Collate.unix").or(job.description.field("Collate")) {
        let is_quote = |c| c == '\'' || c == '"';
        let names = order.split(is_quote).enumerate().flat_map(|(index, part)| match index % 2 {
            0 => part.split_whitespace().collect(),
            _ => vec![part],
        });
        return Ok(names.map(|name| folder.join(name)).collect());
    }
    let is_code = |file: &PathBuf| {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        name.starts_with(char::is_alphanumeric) && [".R", ".r", ".S", ".s", ".q"].iter().any(|end| name.ends_with(end))
    };
    Ok([files::list(&folder)?, files::list(&folder.join("unix"))?].concat().into_iter().filter(is_code).collect())
}
