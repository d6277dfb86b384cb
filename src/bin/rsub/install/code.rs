//! Installing a package's R code, metadata and data.

use super::{Job, files};
use crate::{Result, about};
use rsub::internal::decode_source;
use std::fs;
use std::path::PathBuf;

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
    let mut description = fs::read(job.source.join("DESCRIPTION"))?.trim_ascii_end().to_vec();
    description.extend(format!("\nBuilt: R 4.6.1; {}-pc-linux-gnu; rsub; unix\n", std::env::consts::ARCH).bytes());
    fs::write(job.staged.join("DESCRIPTION"), description)?;

    // The mark says that the file is UTF-8, whatever the package declares.
    let mut code = String::from('\u{feff}');
    for file in collated(job)? {
        let name = file.strip_prefix(job.source).unwrap_or(&file).to_string_lossy();
        let text = decode_source(&about(&*name, fs::read(&file))?, job.description.field("Encoding"));
        let text = text.map_err(|cause| format!("{name}: {cause}"))?;
        job.session.check_syntax(&text, &name)?;
        code += &text;
        code.push('\n');
    }
    Ok(fs::write(job.staged.join("R").join(job.name), code)?)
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
