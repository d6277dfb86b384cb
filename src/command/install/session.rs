//! The steps of installing a package that need a runtime. `folder` is the package's folder in a library.

use crate::command::Session;
use crate::embed::Error;
use crate::eval::Runtime;
use crate::guard::Result;
use crate::heap::{Env, Known, Sexp};
use crate::package::{self, Description, Installed};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::rc::Rc;

/// The status of a step that has stored the path of the package's folder, which therefore cannot be moved.
pub const RECORDS_ITS_PATH: i32 = 73;

/// What takes the place of the package's code. covr puts its own lines before the last, and they use these two names.
const LOADER: &str = "# This runs as the package loads, once its variables are bound.
base::local({
    pkg <- .packageName
    ns <- base::asNamespace(pkg)
})
";

/// Calls a function of `install.R`.
fn call(rt: &Runtime, function: &str, folder: &Path, more: Option<Sexp>) -> Result<Sexp> {
    let env = rt.heap.new_env(rt.heap.base_env);
    rt.eval_text(include_str!("install.R"), env)?;
    let arguments = [rt.heap.string(&folder.to_string_lossy())].into_iter().chain(more);
    rt.call(rt.find_function(env, rt.heap.symbol(function))?, arguments.collect::<Vec<_>>(), env)
}

fn installed(rt: &Runtime, folder: &Path) -> Result<Rc<Installed>> {
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    Installed::require(rt, &name, Some(folder.parent().map(Path::to_owned).into_iter().collect()))
}

fn store(rt: &Runtime, folder: &Path, base: &Path, env: Env) -> Result<bool> {
    let mut variables = package::variables(rt, env)?;
    let is_shared_table = |tag: Sexp, value| tag.is(Known::S3Table) && value == rt.methods.s3_table;
    variables.retain(|variable| !variable.tag.is(Known::Namespace) && !is_shared_table(variable.tag, variable.value));
    package::write_database(rt, &folder.join(base), &variables, folder.as_os_str().as_bytes())
}

/// Runs the package's code once, and stores what it defines in place of it.
fn store_code(rt: &Runtime, folder: &Path, is_legacy: bool, lacks_namespace: bool) -> Result<bool> {
    let package = installed(rt, folder)?;
    package::attach_depends(rt, &package)?;
    let (namespace, code) = (package::run_code(rt, &package)?, Path::new("R").join(&package.name));
    if is_legacy {
        call(rt, "update_functions", folder, Some(namespace.sexp()))?;
    }
    let has = |name: &str| rt.heap.stored(namespace, name);
    if let Some(first) = has(".First.lib").filter(|_| has(".onLoad").is_none()) {
        if is_legacy {
            rt.heap.bind(namespace, ".onLoad", first)?;
        } else if has(".onAttach").is_none() && package.directives(rt)?.libraries.is_empty() {
            bail!("the package is set up by .First.lib, which R no longer runs; --legacy runs it");
        }
    }
    if lacks_namespace {
        call(rt, "declare_methods", folder, Some(namespace.sexp()))?;
    }
    call(rt, "keep_table_attributes", folder, Some(namespace.sexp()))?;
    let records_path = store(rt, folder, &code, namespace)?;
    let (script, data) = (folder.join(code), folder.join("R/sysdata.rda"));
    std::fs::write(&script, LOADER).map_err(|cause| error!("cannot write {}: {cause}", script.display()))?;
    if data.exists() {
        std::fs::remove_file(&data).map_err(|cause| error!("cannot remove {}: {cause}", data.display()))?;
    }
    Ok(records_path)
}

/// A function that nothing defines would stop GNU R from loading the library. One of R's own is rsub's lack, which is
/// an error only when it is called.
fn check_symbols(rt: &Runtime, folder: &Path) -> Result<()> {
    let dll = rt.libraries.latest(|dll| dll.path.starts_with(folder));
    let missing = dll.and_then(|dll| dll.library()).map(|library| library.missing_functions()).unwrap_or_default();
    let is_of_r = |name: &String| ["Rf_", "R_", "GE"].iter().any(|prefix| name.starts_with(prefix));
    let (lacking, undefined): (Vec<_>, Vec<_>) = missing.into_iter().partition(is_of_r);
    if !undefined.is_empty() {
        bail!("undefined symbol: {}", undefined.join(", "));
    } else if !lacking.is_empty() {
        rt.warning(
            &format!("rsub lacks these functions, so a call of one is an error: {}", lacking.join(", ")),
            Sexp::NIL,
        )?;
    }
    Ok(())
}

impl Session {
    /// Carries out one step as a whole program, and gives its status.
    pub fn install_step(&self, step: &str, folder: &Path) -> i32 {
        let mut records_path = false;
        let status = self.conclude("", |rt| {
            records_path = match step {
                "ignore" => call(rt, "drop_ignored", folder, None).map(|_| false)?,
                "data" => store(rt, folder, "data/Rdata".as_ref(), call(rt, "gather_data", folder, None)?.try_into()?)?,
                "code" => store_code(rt, folder, false, false)?,
                "legacy-code" => store_code(rt, folder, true, false)?,
                "unnamespaced-code" => store_code(rt, folder, true, true)?,
                "describe" => call(rt, "write_metadata", folder, None).map(|_| false)?,
                "load" => {
                    call(rt, "write_metadata", folder, None)?;
                    call(rt, "attach_and_check", folder, None)?;
                    check_symbols(rt, folder).map(|()| false)?
                }
                _ => bail!("there is no step '{step}'"),
            };
            Ok(())
        });
        if status == 0 && records_path { RECORDS_ITS_PATH } else { status }
    }

    /// The packages in these fields that neither `library` nor the usual folders have in a version that will do, each
    /// with the reason. The release of R is among them, as `R`.
    pub fn unmet(
        &self,
        description: &Description,
        fields: &[&str],
        library: &Path,
    ) -> std::result::Result<Vec<(String, String)>, Error> {
        self.run(|rt| {
            let folders: Vec<_> = [library.to_owned()].into_iter().chain(package::library_folders(rt)).collect();
            let mut unmet = Vec::new();
            for field in fields {
                let names = description.packages(field).chain(["R"]);
                for name in names {
                    let version = match name {
                        "R" | "base" => Some(rt.heap.release().to_string()),
                        _ => Installed::find(rt, name, Some(folders.clone()))?
                            .map(|package| package.description.field("Version").unwrap_or_default().to_owned()),
                    };
                    let mut wanted = description.requirements(field).filter(|wanted| wanted.0 == name);
                    let reason = version.map_or(Some("which is not installed".to_owned()), |version| {
                        let (_, failed) = wanted.find(|wanted| wanted.1.is_met_by(&version) == Some(false))?;
                        Some(format!("in a version {} {}, not {version}", failed.operator, failed.version))
                    });
                    unmet.extend(reason.map(|reason| (name.to_owned(), reason)));
                }
            }
            unmet.sort();
            unmet.dedup();
            Ok(unmet)
        })
    }
}
