//! The libraries that one runtime has loaded, and the C functions that they offer each other.

use super::{Dll, Interface, Routine, Scope};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

#[derive(Default)]
pub struct Registry {
    pub scope: Arc<Scope>,
    loaded: RefCell<Vec<Rc<Dll>>>,
    /// C code and R objects may still point to these.
    unloaded: RefCell<Vec<Rc<Dll>>>,
    callables: RefCell<BTreeMap<String, BTreeMap<String, usize>>>,
}

impl Registry {
    pub fn add(&self, dll: Dll) -> Rc<Dll> {
        let dll = Rc::new(dll);
        self.loaded.borrow_mut().push(dll.clone());
        dll
    }

    /// Takes a library out of every search. Its code stays until it is unloaded.
    pub fn hide(&self, dll: &Rc<Dll>) {
        self.loaded.borrow_mut().retain(|other| !Rc::ptr_eq(other, dll));
        self.unloaded.borrow_mut().push(dll.clone());
        self.callables.borrow_mut().remove(&*dll.name);
    }

    pub fn ever_loaded(&self) -> Vec<Rc<Dll>> {
        [self.unloaded.borrow().clone(), self.all()].concat()
    }

    /// In the order of loading.
    pub fn all(&self) -> Vec<Rc<Dll>> {
        self.loaded.borrow().clone()
    }

    /// The newest library that `is_wanted`.
    pub fn latest(&self, is_wanted: impl Fn(&Dll) -> bool) -> Option<Rc<Dll>> {
        self.loaded.borrow().iter().rev().find(|dll| is_wanted(dll)).cloned()
    }

    /// A package's library may have `_` where its name has `.`.
    pub fn linked(&self, name: &str) -> Option<Rc<Dll>> {
        self.latest(|dll| dll.is_linked() && (&*dll.name == name || dll.name.replace('.', "_") == name))
    }

    pub fn named(&self, name: &str) -> Option<Rc<Dll>> {
        self.linked(name).or_else(|| self.latest(|dll| &*dll.name == name))
    }

    /// Looks for a routine by name in the library called `package`, or with none in all of them, newest first.
    pub fn find(
        &self,
        name: &str,
        package: Option<&str>,
        interface: Option<Interface>,
    ) -> Option<(Rc<Dll>, Rc<Routine>)> {
        let candidates = package.map_or_else(|| self.all(), |package| self.named(package).into_iter().collect());
        let mut candidates = candidates.into_iter().rev().filter(|dll| !dll.force_symbols.get());
        candidates.find_map(|dll| dll.find(name, interface).map(|routine| (dll, routine)))
    }

    pub fn set_callable(&self, package: &str, name: &str, address: usize) {
        self.callables.borrow_mut().entry(package.to_owned()).or_default().insert(name.to_owned(), address);
    }

    pub fn callable(&self, package: &str, name: &str) -> Option<usize> {
        self.callables.borrow().get(package)?.get(name).copied()
    }
}
