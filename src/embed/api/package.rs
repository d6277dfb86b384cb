//! Packages and their routines, for a Rust host.

use super::{Result, Runtime, Value};
use crate::embed::packages::{Callable, Loaded};
use crate::native::Convention;
use std::rc::Rc;

/// A loaded package.
///
/// ```no_run
/// let rt = rsub::Runtime::new()?;
/// let rates = rt.value([9.34, 8.50, 7.62, 6.93, 6.60])?;
/// let variance = rt.package("stats")?.function("var")?.call(&[("x", &rates)])?;
/// println!("{:?}", variance.doubles()?);
/// # Ok::<(), rsub::Error>(())
/// ```
pub struct Package<'rt> {
    runtime: &'rt Runtime,
    loaded: Rc<Loaded>,
}

/// A registered C or Fortran routine.
pub struct Routine<'rt> {
    runtime: &'rt Runtime,
    callable: Callable,
}

impl<'rt> Package<'rt> {
    pub(super) fn load(runtime: &'rt Runtime, name: &str) -> Result<Self> {
        Ok(Self { runtime, loaded: runtime.0.run(|rt| Loaded::get(rt, name))? })
    }

    /// One of the package's R functions, exported or not.
    pub fn function(&self, name: &str) -> Result<Value<'rt>> {
        self.runtime.make(|rt| self.loaded.function(rt, name))
    }

    /// Its namespace, or `NULL` for a lone library.
    pub fn namespace(&self) -> Value<'rt> {
        Value::new(self.runtime, self.loaded.namespace.unwrap_or(crate::heap::Sexp::NIL))
    }

    /// A routine, by its registered name or by the name that the package's R code uses.
    pub fn routine(&self, name: &str) -> Result<Routine<'rt>> {
        Ok(Routine { runtime: self.runtime, callable: self.runtime.0.run(|_| self.loaded.routine(name, None))? })
    }

    pub fn routines(&self) -> Vec<Routine<'rt>> {
        self.loaded
            .routines
            .iter()
            .map(|callable| Routine { runtime: self.runtime, callable: callable.clone() })
            .collect()
    }
}

impl<'rt> Routine<'rt> {
    /// The name that it was registered under.
    pub fn name(&self) -> &str {
        &self.callable.routine.name
    }

    /// The variable that holds it in its package's namespace, such as `C_cov`.
    pub fn r_name(&self) -> Option<&str> {
        self.callable.r_name.as_deref()
    }

    /// `.C`, `.Call`, `.Fortran`, `.External` or `.External2`.
    pub fn interface(&self) -> &'static str {
        Convention::name(self.callable.convention)
    }

    /// How many arguments it takes, if that is fixed.
    pub fn arity(&self) -> Option<usize> {
        self.callable.routine.arity
    }

    /// Calls it through its interface. `.C` and `.Fortran` routines give a list of their arguments, with these names.
    ///
    /// # Safety
    /// The arguments must have the types and lengths that the routine expects, which most routines take on trust.
    pub unsafe fn call(&self, arguments: &[(&str, &Value)]) -> Result<Value<'rt>> {
        self.runtime.with_arguments(arguments, |rt, args| self.callable.call(rt, args))
    }
}
