//! Installing a package's R code, metadata and data.

use super::steps::run_step;
use super::{Job, files};
use crate::command::{Result, about, decode_source, examples};
use crate::processor::names::{VENDOR, platform};
use std::fs;
use std::path::{Path, PathBuf};

const COPIED: [&str; 10] =
    ["NAMESPACE", "INDEX", "LICENSE", "LICENCE", "NEWS", "NEWS.md", "data", "demo", "exec", "R/sysdata.rda"];

/// Lays the package out with its R code as text, which runs if the package is loaded.
pub fn copy(job: &Job, checks_syntax: bool) -> Result<()> {
    if job.source.join(".Rinstignore").is_file() {
        run_step(job, "ignore", "reading .Rinstignore")?;
    }
    if job.options.wants("inst") && job.source.join("inst").is_dir() {
        files::copy_tree(&job.source.join("inst"), job.staged)?;
    }
    fs::create_dir_all(job.staged.join("R"))?;
    let is_wanted = |name: &str| job.options.wants(name.split('/').next().unwrap_or(name));
    let names = COPIED.into_iter().chain(job.options.keeps_tests.then_some("tests"));
    for name in names.filter(|name| is_wanted(name) && job.source.join(name).exists()) {
        files::copy_tree(&job.source.join(name), &job.staged.join(name))?;
    }
    let (release, platform) = (job.home.release(), platform(VENDOR));
    let mut description = fs::read(job.source.join("DESCRIPTION"))?.trim_ascii_end().to_vec();
    description.extend(format!("\nBuilt: R {release}; {platform}; rsub; unix\n").bytes());
    fs::write(job.staged.join("DESCRIPTION"), description)?;
    if job.options.wants("R") { join_code(job, checks_syntax) } else { Ok(()) }
}

fn join_code(job: &Job, checks_syntax: bool) -> Result<()> {
    let keeps_source = job.description.flag("KeepSource").unwrap_or(job.options.keeps_source);
    // The mark says that the file is UTF-8, whatever the package declares.
    let mut code = String::from('\u{feff}');
    for file in collated(job)? {
        let name = file.strip_prefix(job.source).unwrap_or(&file).to_string_lossy();
        let text = decode_source(&about(&*name, fs::read(&file))?, job.description.field("Encoding"));
        let text = text.map_err(|cause| format!("{name}: {cause}"))?;
        if checks_syntax {
            job.session.check_syntax(&text, &name)?;
        }
        code +=
            &if keeps_source { with_references(&text, &job.origin.unwrap_or(job.source).join(&*name)) } else { text };
        code.push('\n');
    }
    Ok(fs::write(job.staged.join("R").join(job.name), code)?)
}

/// Code that runs `text` with source references to `file`. A string of JSON is also one of R.
fn with_references(text: &str, file: &Path) -> String {
    let [text, file] = [text, &file.to_string_lossy()].map(serde_json::Value::from);
    format!("base:::.run_with_references({text}, {file})")
}

/// Says whether what was stored holds the path of the package's folder.
pub fn install(job: &Job, lacks_namespace: bool) -> Result<bool> {
    copy(job, true)?;
    if job.options.wants("docs") {
        keep_examples(job)?;
    }
    let has_lazy_data = job.description.flag("LazyData") == Some(true) && job.staged.join("data").is_dir();
    let in_data = has_lazy_data && run_step(job, "data", "reading the data sets")?;
    let step = match (job.options.is_legacy, lacks_namespace) {
        (false, _) => "code",
        (true, false) => "legacy-code",
        (true, true) => "unnamespaced-code",
    };
    Ok(job.options.wants("R") && run_step(job, step, "running the R code")? || in_data)
}

/// For `example`: the code of each help page that has some, and an index from topics to those files.
fn keep_examples(job: &Job) -> Result<()> {
    let (folder, mut index) = (job.staged.join("R-ex"), String::new());
    for file in [files::list(&job.source.join("man"))?, files::list(&job.source.join("man/unix"))?].concat() {
        let is_page = file.extension().is_some_and(|end| end.eq_ignore_ascii_case("Rd"));
        let page = if is_page { about(&file, fs::read(&file))? } else { continue };
        let Some(code) = examples::of(&page) else { continue };
        let name = format!("{}.R", file.file_stem().unwrap_or_default().display());
        fs::create_dir_all(&folder)?;
        fs::write(folder.join(&name), [code.trim_ascii(), b"\n"].concat())?;
        index.extend(examples::aliases(&page).iter().map(|topic| format!("{topic}\t{name}\n")));
    }
    if index.is_empty() { Ok(()) } else { Ok(fs::write(folder.join("topics"), index)?) }
}

pub fn is_code(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with(char::is_alphanumeric) && [".R", ".r", ".S", ".s", ".q"].iter().any(|end| name.ends_with(end))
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
    Ok([files::list(&folder)?, files::list(&folder.join("unix"))?]
        .concat()
        .into_iter()
        .filter(|file| is_code(file))
        .collect())
}
