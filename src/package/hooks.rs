//! What serialized data refers to by name: namespaces, attached packages and packages' ALTREP classes.

use crate::eval::Runtime;
use crate::guard::Result;
use crate::heap::{Env, Heap, Known, Sexp, Type, altrep};
use crate::package::PackageState;
use std::cell::RefCell;
use std::collections::BTreeMap;

/// By name and package.
pub type AltrepClasses = RefCell<BTreeMap<(String, String), Sexp>>;

pub fn register_altrep_class(rt: &Runtime, name: &str, package: &str, ty: Type) -> Sexp {
    let class = altrep::new_class(&rt.heap, name, package, ty);
    PackageState::of(rt).altrep_classes.borrow_mut().insert((name.to_owned(), package.to_owned()), class);
    class
}

pub struct RuntimeHooks<'a>(pub &'a Runtime);

impl crate::serial::Hooks for RuntimeHooks<'_> {
    fn poll(&self) -> Result<()> {
        self.0.check_interrupt()
    }

    /// As in GNU R, a namespace that is not installed is replaced by the global environment.
    fn namespace(&self, spec: Sexp) -> Result<Sexp> {
        let (rt, name) = (self.0, spec.elt(0).text());
        Ok(rt
            .library
            .find_namespace(rt, &name)?
            .unwrap_or_else(|| {
                rt.heap.warn(format!(
                    "namespace \u{2018}{name}\u{2019} is not available and has been replaced by .GlobalEnv"
                ));
                rt.heap.global_env
            })
            .sexp())
    }

    fn package(&self, name: Sexp) -> Result<Sexp> {
        super::attached(self.0, &name.elt(0).text()).map(Env::sexp)
    }

    fn altrep_class(&self, class: &str, package: &str) -> Result<Sexp> {
        let find =
            || PackageState::of(self.0).altrep_classes.borrow().get(&(class.to_owned(), package.to_owned())).copied();
        if find().is_none() {
            super::namespace(self.0, package)?;
        }
        find().ok_or_else(|| error!("the package '{package}' has no ALTREP class '{class}'"))
    }
}

/// For an object that is read only to be written again. Each environment that it names is an empty one with that name,
/// so nothing is loaded.
pub(super) struct Labels<'a>(pub &'a Heap);

const LABEL: &str = "stored as";

impl Labels<'_> {
    fn empty(&self) -> Env {
        self.0.sized_env(self.0.empty_env, 0)
    }
}

impl crate::serial::Hooks for Labels<'_> {
    fn namespace(&self, spec: Sexp) -> Result<Sexp> {
        let (namespace, info) = (self.empty(), self.empty());
        self.0.bind(info, "spec", spec)?;
        self.0.bind(namespace, Known::Namespace, info.sexp())?;
        Ok(namespace.sexp())
    }

    fn package(&self, name: Sexp) -> Result<Sexp> {
        Ok(self.0.store_attr(self.empty().sexp(), Known::Name, name))
    }

    fn restore(&self, names: Sexp) -> Result<Sexp> {
        Ok(self.0.store_attr(self.empty().sexp(), LABEL, names))
    }

    fn persistent_name(&self, object: Sexp) -> Result<Sexp> {
        Ok(object.attr(LABEL))
    }
}
