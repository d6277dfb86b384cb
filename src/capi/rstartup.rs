//! `R_ext/RStartup.h`: a front end's settings.

use super::prelude::*;

/// The fields at the start of the structure. The rest are about files and heap sizes, which rsub does not have.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct structRstart {
    R_Quiet: Rboolean,
    R_NoEcho: Rboolean,
    R_Interactive: Rboolean,
    R_Verbose: Rboolean,
    LoadSiteFile: Rboolean,
    LoadInitFile: Rboolean,
    DebugInitFile: Rboolean,
    RestoreAction: c_uint,
    SaveAction: c_uint,
}

impl super::pointers::Data for structRstart {}

const SA_NORESTORE: c_uint = 0;
const SA_SAVE: c_uint = 4;

entry! {
    /// Fills in the settings that rsub starts with.
    leaf fn R_DefParams(settings: *mut structRstart) {
        settings.store(structRstart {
            R_Quiet: 0,
            R_NoEcho: 0,
            R_Interactive: 1,
            R_Verbose: 0,
            LoadSiteFile: 0,
            LoadInitFile: 0,
            DebugInitFile: 0,
            RestoreAction: SA_NORESTORE,
            SaveAction: super::rinterface::SA_NOSAVE,
        });
        Ok(())
    }

    /// Takes R_Interactive and R_NoEcho. rsub prints no banner and reads no profile, and cannot save a workspace.
    leaf fn R_SetParams(settings: *mut structRstart) {
        let settings = settings.load();
        if settings.SaveAction == SA_SAVE {
            bail!("rsub has no workspace to save: SA_SAVE is not supported");
        }
        super::rinterface::set_manner(settings.R_Interactive != 0, settings.R_NoEcho != 0);
        Ok(())
    }
}
