//! The files that Rscript reads before a script: variables of the environment, and then profiles of R code.

use crate::base::io::paths::path_of;
use crate::eval::Runtime;
use crate::eval::script;
use crate::guard::Result;
use crate::native;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

/// The variable that tells renv's script whether to activate the project.
const RENV_SWITCH: &str = "RENV_ACTIVATE_PROJECT";

/// Which start-up files are read.
#[derive(Clone, Copy)]
pub struct StartUp {
    pub environ: bool,
    pub site_profile: bool,
    pub user_profile: bool,
}

impl StartUp {
    pub fn all_unless(vanilla: bool) -> Self {
        Self { environ: !vanilla, site_profile: !vanilla, user_profile: !vanilla }
    }

    pub(super) fn run(self, rt: &Runtime) -> Result<()> {
        let base = rt.heap.base_env;
        let environs = [("R_ENVIRON", None), ("R_ENVIRON_USER", Some(".Renviron"))];
        for (variable, usual) in environs.into_iter().filter(|_| self.environ) {
            if let Some(file) = find(rt, variable, usual) {
                let name = crate::base::io::paths::path_chars(&rt.heap, &file);
                rt.call_base(".read_start_up_variables", [rt.heap.string_of(name)], base)?;
            }
        }
        let profiles =
            [(self.site_profile, "R_PROFILE", None), (self.user_profile, "R_PROFILE_USER", Some(".Rprofile"))];
        let mut has_profile = false;
        let is_users_choice = native::process(rt).variable(RENV_SWITCH).is_some();
        let skips_renv = self.user_profile && !is_users_choice && super::get::renv::is_restored(rt);
        if skips_renv {
            native::process(rt).set_variable(RENV_SWITCH.as_ref(), Some("FALSE".as_ref()));
        }
        for (_, variable, usual) in profiles.into_iter().filter(|profile| profile.0) {
            let Some(file) = find(rt, variable, usual) else { continue };
            let name = file.to_string_lossy();
            let read = || super::sources::decode(&std::fs::read(&file)?, None);
            script::evaluate_script(rt, &read().map_err(|cause| error!("{name}: {cause}"))?, &name)?;
            if variable == "R_PROFILE" {
                adopt_site_library(rt)?;
            }
            has_profile = true;
        }
        if skips_renv {
            native::process(rt).set_variable(RENV_SWITCH.as_ref(), None);
        }
        if has_profile {
            rt.call_base::<crate::heap::Sexp>(".finish_profiles", [], base)?;
        }
        Ok(())
    }
}

/// A site's profile may assign to `.Library.site`, which means the variable of base.
fn adopt_site_library(rt: &Runtime) -> Result<()> {
    let Some(folders) = rt.get_local(rt.heap.global_env, ".Library.site")? else { return Ok(()) };
    rt.heap.update_base(".Library.site", folders);
    rt.heap.unbind(rt.heap.global_env, rt.heap.symbol(".Library.site"))?;
    rt.call_base(".add_site_library", [folders], rt.heap.base_env).map(drop)
}

/// The file that `variable` names, or if that is not set the `usual` one in the working or the home folder.
fn find(rt: &Runtime, variable: &str, usual: Option<&str>) -> Option<PathBuf> {
    let names = match native::process(rt).variable(variable) {
        Some(name) => vec![name.as_bytes().to_vec()],
        None => ["", "~/"].iter().filter_map(|folder| Some([folder, usual?].concat().into_bytes())).collect(),
    };
    let path = |name: &Vec<u8>| path_of(rt, rt.heap.encoded_chars(name, crate::heap::Encoding::Native));
    names.iter().map(path).find(|path| path.is_file())
}
