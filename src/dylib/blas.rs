//! The system's BLAS and LAPACK, loaded on first use.

use super::Library;
use crate::guard::{self, Result};
use crate::numeric::linpack::Blas;
use std::ffi::c_int;
use std::sync::OnceLock;

type Reduction = unsafe extern "C" fn(&c_int, *const f64, &c_int) -> f64;

pub struct SystemBlas {
    dot: unsafe extern "C" fn(&c_int, *const f64, &c_int, *const f64, &c_int) -> f64,
    axpy: unsafe extern "C" fn(&c_int, &f64, *const f64, &c_int, *mut f64, &c_int),
    norm: Reduction,
    absolute_sum: Reduction,
    rotation: extern "C" fn(&mut f64, &mut f64, &mut f64, &mut f64),
    library: Library,
}

fn open(soname: &str, package: &str) -> Result<Library> {
    Library::system(soname).map_err(|cause| error!("this needs {soname} (on Debian, the package {package}): {cause}"))
}

/// # Safety
/// `F` must be the type of a pointer to the function `name`.
unsafe fn function<F>(library: &Library, name: &str) -> Result<F> {
    let address = library.symbol(name).ok_or_else(|| error!("the system's BLAS and LAPACK have no '{name}'"))?;
    // SAFETY: the caller's promise.
    Ok(unsafe { std::mem::transmute_copy(&address) })
}

impl SystemBlas {
    pub fn get() -> Result<&'static Self> {
        static SYSTEM_BLAS: OnceLock<SystemBlas> = OnceLock::new();
        if let Some(loaded) = SYSTEM_BLAS.get() {
            return Ok(loaded);
        }
        let library = open("libblas.so.3", "libblas3")?;
        // SAFETY: the fields have the standard signatures of these routines.
        let loaded = unsafe {
            Self {
                dot: function(&library, "ddot_")?,
                axpy: function(&library, "daxpy_")?,
                norm: function(&library, "dnrm2_")?,
                absolute_sum: function(&library, "dasum_")?,
                rotation: function(&library, "drotg_")?,
                library,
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
pub unsafe fn call_subroutine(name: &str, words: &[usize]) -> Result<()> {
    /// The caller removes stack arguments, so a routine may be given more than it takes.
    #[repr(C)]
    #[derive(Clone, Copy)]
    struct OnStack([usize; 24]);
    type Subroutine = unsafe extern "C" fn(usize, usize, usize, usize, usize, usize, OnStack);
    static SYSTEM_LAPACK: OnceLock<Library> = OnceLock::new();

    let (name, blas) = (format!("{name}_"), &SystemBlas::get()?.library);
    let library = match SYSTEM_LAPACK.get() {
        _ if blas.symbol(&name).is_some() => blas,
        Some(lapack) => lapack,
        None => open("liblapack.so.3", "liblapack3").map(|opened| SYSTEM_LAPACK.get_or_init(|| opened))?,
    };
    let mut all = [0; 30];
    all[..words.len()].copy_from_slice(words);
    let [a, b, c, d, e, f, rest @ ..] = all;
    // SAFETY: the caller's promise.
    unsafe {
        let routine: Subroutine = function(library, &name)?;
        guard::call(move || routine(a, b, c, d, e, f, OnStack(rest)))
    }
}
