//! BLAS and LAPACK, loaded on first use: those of the prefix that the packages come from, or else the system's.

use super::handle::resident;
use super::invoke::call_unguarded;
use super::stand_in::own_library;
use super::{Library, Linking};
use crate::guard::{self, Result};
use crate::numeric::linpack::Blas;
use crate::os::lock;
use crate::processor::FUSES_PRODUCTS;
use std::ffi::c_int;
use std::path::PathBuf;
use std::sync::{Mutex, OnceLock};

pub(super) const BLAS: &str = "libblas.so.3";
const LAPACK: &str = "liblapack.so.3";

/// A symbol of each tuned BLAS.
const MARKS_OF_TUNING: [&str; 5] =
    ["openblas_get_config", "bli_info_get_version_str", "MKL_Get_Version", "ATL_buildinfo", "flexiblas_avail"];

type Reduction = unsafe extern "C" fn(&c_int, *const f64, &c_int) -> f64;

pub struct SystemBlas {
    dot: unsafe extern "C" fn(&c_int, *const f64, &c_int, *const f64, &c_int) -> f64,
    axpy: unsafe extern "C" fn(&c_int, &f64, *const f64, &c_int, *mut f64, &c_int),
    norm: Reduction,
    absolute_sum: Reduction,
    rotation: extern "C" fn(&mut f64, &mut f64, &mut f64, &mut f64),
    /// Whether it is the reference BLAS, whose plain loops rsub can outrun with the same bits.
    pub(super) adds_in_order: bool,
    library: &'static Library,
    folders: Vec<PathBuf>,
    lapack: OnceLock<&'static Library>,
}

/// Some builds of GNU R bundle their own BLAS and LAPACK, under other names.
pub(super) fn standard_name(name: &str) -> &str {
    match name {
        "libRblas.so" => BLAS,
        "libRlapack.so" => LAPACK,
        _ => name,
    }
}

/// The library that a package means by `name`, if that is BLAS or LAPACK.
pub(super) fn named(name: &str, folders: &[PathBuf]) -> Option<Result<&'static Library>> {
    match standard_name(name) {
        BLAS => Some(open(BLAS, "libblas3", folders)),
        LAPACK => Some(lapack(folders)),
        _ => None,
    }
}

/// BLAS comes first, or it would look as if the host had loaded it.
fn lapack(folders: &[PathBuf]) -> Result<&'static Library> {
    open(BLAS, "libblas3", folders).and_then(|_| open(LAPACK, "liblapack3", folders))
}

fn open(soname: &str, package: &str, folders: &[PathBuf]) -> Result<&'static Library> {
    static OPENED: Mutex<Vec<(PathBuf, &'static Library)>> = Mutex::new(Vec::new());
    let name = folders.iter().find_map(|folder| folder.join(soname).canonicalize().ok()).unwrap_or(soname.into());
    if let Some(opened) = lock(&OPENED).iter().find(|opened| opened.0 == name) {
        return Ok(opened.1);
    }
    // OpenBLAS's own handler would meet a fork that came before `prepare_for_forks` has removed it.
    let _no_forks = crate::os::NoForks::begin();
    // One that a host has loaded may be bound to the host's `xerbla_`, as NumPy's is, and that ends the process.
    let is_hosts = own_library().is_some() && resident(&name).is_some();
    let mut library = Library::system(&name, if name.is_absolute() { folders } else { &[] })
        .map_err(|cause| error!("this needs {soname} (on Debian, the package {package}): {cause}"))?;
    if is_hosts && library.path() == library.original() {
        library = Library::open(&library.original(), Linking { private: Some(&|_| None), ..Linking::default() })?;
    }
    let library = &*Box::leak(Box::new(library));
    super::openblas::prepare_for_forks(library)?;
    lock(&OPENED).push((name, library));
    Ok(library)
}

/// # Safety
/// `F` must be the type of a pointer to the function `name`.
unsafe fn function<F>(library: &Library, name: &str) -> Result<F> {
    let address = library.symbol(name).ok_or_else(|| error!("the system's BLAS and LAPACK have no '{name}'"))?;
    // SAFETY: the caller's promise.
    Ok(unsafe { std::mem::transmute_copy(&address) })
}

impl SystemBlas {
    /// The one that rsub's own functions use. The first call in the process looks for it in `folders`.
    pub fn get(folders: impl FnOnce() -> Vec<PathBuf>) -> Result<&'static Self> {
        static SYSTEM_BLAS: OnceLock<SystemBlas> = OnceLock::new();
        if let Some(loaded) = SYSTEM_BLAS.get() {
            return Ok(loaded);
        }
        let folders = folders();
        let library = open(BLAS, "libblas3", &folders)?;
        // SAFETY: the fields have the standard signatures of these routines.
        let loaded = unsafe {
            Self {
                dot: function(library, "ddot_")?,
                axpy: function(library, "daxpy_")?,
                norm: function(library, "dnrm2_")?,
                absolute_sum: function(library, "dasum_")?,
                rotation: function(library, "drotg_")?,
                adds_in_order: !FUSES_PRODUCTS && MARKS_OF_TUNING.iter().all(|name| library.symbol(name).is_none()),
                library,
                folders,
                lapack: OnceLock::new(),
            }
        };
        Ok(SYSTEM_BLAS.get_or_init(|| loaded))
    }
}

// These routines check no argument, so they never call `xerbla` and need no guard.
impl Blas for SystemBlas {
    fn dot(&self, x: &[f64], y: &[f64]) -> f64 {
        // SAFETY: the count is within both slices.
        unsafe { (self.dot)(&(x.len().min(y.len()) as c_int), x.as_ptr(), &1, y.as_ptr(), &1) }
    }

    fn add_multiple(&self, factor: f64, x: &[f64], y: &mut [f64]) {
        // SAFETY: the count is within both slices.
        unsafe { (self.axpy)(&(x.len().min(y.len()) as c_int), &factor, x.as_ptr(), &1, y.as_mut_ptr(), &1) }
    }

    fn norm(&self, x: &[f64]) -> f64 {
        // SAFETY: the count is the slice's.
        unsafe { (self.norm)(&(x.len() as c_int), x.as_ptr(), &1) }
    }

    fn absolute_sum(&self, x: &[f64]) -> f64 {
        // SAFETY: the count is the slice's.
        unsafe { (self.absolute_sum)(&(x.len() as c_int), x.as_ptr(), &1) }
    }

    fn rotation(&self, mut a: f64, mut b: f64) -> (f64, f64, f64) {
        let (mut cosine, mut sine) = (0.0, 0.0);
        (self.rotation)(&mut a, &mut b, &mut cosine, &mut sine);
        (a, cosine, sine)
    }
}

/// Calls a subroutine of BLAS or LAPACK with the addresses of its arguments, then the lengths of its strings.
///
/// # Safety
/// `words` must be what the routine expects.
pub(super) unsafe fn call_subroutine(blas: &SystemBlas, name: &str, words: &[usize]) -> Result<()> {
    let name = format!("{name}_");
    let library = match blas.lapack.get() {
        _ if blas.library.symbol(&name).is_some() => blas.library,
        Some(lapack) => lapack,
        None => lapack(&blas.folders).map(|opened| blas.lapack.get_or_init(|| opened))?,
    };
    // SAFETY: the caller's promise.
    unsafe {
        let (routine, word) = (function(library, &name)?, |index| words.get(index).copied().unwrap_or(0));
        guard::call(move || _ = call_unguarded(routine, words.len(), word))
    }
}
