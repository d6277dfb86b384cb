//! A loaded package library and the routines that it has registered.

use super::Library;
use super::handle::{Handle, address_in};
use std::cell::{Cell, RefCell};
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// The four tables of routines, in the order in which R lists them. `.External2` shares `.External`'s.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interface {
    C,
    Call,
    Fortran,
    External,
}

impl Interface {
    pub const ALL: [Self; 4] = [Self::C, Self::Call, Self::Fortran, Self::External];

    /// The R function that calls such routines.
    pub fn name(self) -> &'static str {
        [".C", ".Call", ".Fortran", ".External"][self as usize]
    }
}

#[derive(Debug)]
pub struct Routine {
    pub name: String,
    /// None for a symbol that was found without being registered.
    pub interface: Option<Interface>,
    pub arity: Option<usize>,
    /// The `SEXPTYPE` of each argument, where a `.C` or `.Fortran` routine declares them.
    pub types: Option<Vec<u32>>,
    /// Zero once the library is unloaded.
    pub address: Cell<usize>,
    /// The name of its library.
    pub library: Rc<str>,
}

/// What a symbol of a package's static archive is called in the program.
pub fn linked_name(symbol: &str, package: &str) -> String {
    format!("{symbol}.in.{}", package.replace('.', "_"))
}

/// The path of a linked package.
const LINKED: &str = "(linked)";

/// What C knows as `DllInfo`.
pub struct Dll {
    pub name: Rc<str>,
    pub path: PathBuf,
    /// Whether symbols that were not registered can be found.
    pub dynamic_lookup: Cell<bool>,
    /// Whether routines can be reached only through their symbol objects, not by name.
    pub force_symbols: Cell<bool>,
    library: RefCell<Option<Rc<Library>>>,
    registered: RefCell<Vec<Rc<Routine>>>,
    /// Every other routine that was handed out. R objects point to them, so they last as long as this does.
    others: RefCell<Vec<Rc<Routine>>>,
}

impl Dll {
    /// An entry with no library holds the routines of an embedding program.
    pub fn new(name: &str, path: &Path, library: Option<Library>) -> Self {
        Self {
            name: name.into(),
            path: path.to_owned(),
            dynamic_lookup: Cell::new(library.is_some()),
            force_symbols: Cell::new(false),
            library: RefCell::new(library.map(Rc::new)),
            registered: RefCell::default(),
            others: RefCell::default(),
        }
    }

    /// One for a package whose code is part of the program.
    pub fn linked(name: &str) -> Self {
        Self { dynamic_lookup: Cell::new(true), ..Self::new(name, LINKED.as_ref(), None) }
    }

    pub fn is_linked(&self) -> bool {
        self.path == Path::new(LINKED)
    }

    /// Whether routines that are not registered could be looked up.
    pub fn has_symbols(&self) -> bool {
        self.is_linked() || self.library().is_some()
    }

    fn symbol(&self, name: &str) -> Option<usize> {
        if !self.is_linked() {
            return self.library()?.symbol(name);
        }
        // An archive of loose sources keeps its names.
        address_in(&Handle::this(), &linked_name(name, &self.name)).or_else(|| address_in(&Handle::this(), name))
    }

    pub fn library(&self) -> Option<Rc<Library>> {
        self.library.borrow().clone()
    }

    /// The library's function `R_<event>_<name>`, such as `R_init_stats`.
    pub fn hook(&self, event: &str) -> Option<usize> {
        self.library()?.symbol(&format!("R_{event}_{}", self.name.replace('.', "_")))
    }

    /// Replaces the table of one interface.
    pub fn register(&self, interface: Interface, routines: impl Iterator<Item = Routine>) {
        let mut registered = self.registered.borrow_mut();
        self.others.borrow_mut().extend(registered.extract_if(.., |old| old.interface == Some(interface)));
        registered.extend(routines.map(Rc::new));
        registered.sort_by_key(|routine| routine.interface.map(|interface| interface as u8));
    }

    /// The registered routines, by interface and then in the order of their tables.
    pub fn routines(&self) -> Vec<Rc<Routine>> {
        self.registered.borrow().clone()
    }

    /// Finds a routine of one interface or of any: among those registered, and then among the library's symbols.
    pub fn find(&self, name: &str, interface: Option<Interface>) -> Option<Rc<Routine>> {
        let is_wanted =
            |routine: &&Rc<Routine>| routine.name == name && (interface.is_none() || routine.interface == interface);
        if let Some(routine) = self.registered.borrow().iter().find(is_wanted) {
            return Some(routine.clone());
        }
        self.dynamic_lookup.get().then_some(())?;
        let as_fortran = || self.symbol(&format!("{name}_"));
        let address = match interface {
            Some(Interface::Fortran) => as_fortran(),
            Some(_) => self.symbol(name),
            None => self.symbol(name).or_else(as_fortran),
        }?;
        let mut others = self.others.borrow_mut();
        let is_same = |old: &&Rc<Routine>| old.address.get() == address && old.interface.is_none() && old.name == name;
        others.iter().find(is_same).cloned().or_else(|| {
            let (name, address, library) = (name.to_owned(), Cell::new(address), self.name.clone());
            others.push(Rc::new(Routine { name, interface: None, arity: None, types: None, address, library }));
            others.last().cloned()
        })
    }

    pub fn unload(&self) {
        let mut others = self.others.borrow_mut();
        others.append(&mut self.registered.borrow_mut());
        others.iter().for_each(|routine| routine.address.set(0));
        drop(others);
        // Static destructors run here, and may call the API.
        drop(self.library.take());
    }
}
