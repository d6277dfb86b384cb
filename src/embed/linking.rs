//! Package code that is part of the host's own program.

use crate::dylib::elf::Image;
use crate::dylib::{Dll, Loaded};
use crate::eval::Runtime;
use crate::guard::Result;
use crate::native;
use crate::package;
use std::path::Path;

const WAY_OUT: &str = "Load the package's .so file in this runtime, which then has a copy of its own";

fn is_primary(rt: &Runtime) -> bool {
    native::Calls::of(rt).own_variables.borrow().is_none()
}

/// Makes linked code the package `name`, with the R code that is installed in `folder`.
///
/// # Safety
/// `init` must be the address of a function that takes a `DllInfo`.
pub unsafe fn link(rt: &Runtime, name: &str, init: Option<usize>, folder: Option<&Path>) -> Result<()> {
    if !is_primary(rt) {
        bail!("linked code has one set of variables, so only the first runtime that is opened can run it. {WAY_OUT}");
    } else if rt.libraries.named(name).is_some() || package::loaded(rt, name).is_some() {
        bail!("'{name}' is loaded already: link a package once, before anything uses it");
    }
    folder.map(|folder| package::set_linked_folder(rt, name, folder)).transpose()?;
    let dll = rt.libraries.add(Dll::linked(name));
    init.map_or(Ok(()), |init| native::call_hook(rt, &dll, "init", init)).inspect_err(|_| rt.libraries.hide(&dll))
}

/// Refuses a host's routine if its program reads variables such as `R_GlobalEnv` that are another runtime's.
pub fn check_host_routine(rt: &Runtime, address: usize) -> Result<()> {
    let Some(is_own) = native::Calls::of(rt).own_variables.borrow().clone() else { return Ok(()) };
    let Some(program) = Loaded::holding(address) else { return Ok(()) };
    let image = Image::open_program(&program.path)?;
    match image.tables()?.symbols().iter().find(|symbol| is_own(symbol.name).is_some()) {
        Some(symbol) => bail!(
            "this program uses the first runtime's {}, so its routines cannot be registered in another. {WAY_OUT}, or \
             include rsub.h in every file of the program",
            symbol.name
        ),
        None => Ok(()),
    }
}
