//! What the package layer keeps for each runtime.

use crate::eval::Runtime;

#[derive(Default)]
pub struct PackageState {
    pub load_order: super::namespace::LoadOrder,
    pub defaults: super::search_path::Defaults,
    pub registrations: super::methods::Registrations,
    pub deferred: super::native::Deferred,
    pub catalogue: super::catalogue::Catalogue,
    pub open_files: super::lazy_load::OpenFiles,
    pub entry_reader: crate::serial::EntryReader,
    pub altrep_classes: super::hooks::AltrepClasses,
}

impl PackageState {
    #[inline]
    pub fn of(rt: &Runtime) -> &Self {
        rt.parts.package.get()
    }
}
