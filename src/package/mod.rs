//! Installed packages: finding them, their namespaces, and the search path.
//!
//! Loading is lazy only where nobody can tell: a variable comes from its package's database on first use, and so do R's
//! own packages.

#![forbid(unsafe_code)]

mod catalogue;
mod contents;
mod description;
mod directives;
mod exports;
mod hooks;
mod imports;
mod lazy_load;
mod listing;
mod methods;
mod namespace;
mod native;
mod packing;
mod release;
mod requirements;
mod search_path;
mod state;
mod store;

pub use catalogue::{
    GOTTEN, Installed, OF_R, advice, blas, library_folders, linked_folder, own_library_folder, prefix_folders,
    set_library_folders, set_linked_folder,
};
pub use contents::stand_ins;
pub use description::Description;
pub use directives::Directives;
pub use exports::exported_value;
pub use hooks::{RuntimeHooks, register_altrep_class};
pub use imports::load_announced;
pub use lazy_load::{lazy_load, open_database, read_index};
pub use methods::{register_method, withdraw};
pub use namespace::{load, loaded, namespace, namespace_info, newest_first, registered, run_code};
pub use packing::pack_code;
pub use release::{find_release, find_stats};
pub use requirements::Requirement;
pub use search_path::{attach, attach_depends, attach_package, attached, has_attached_defaults};
pub use state::PackageState;
pub use store::{variables, write_database};

use crate::eval::{Builtin, Runtime, primitive};
use crate::guard::Result;
use crate::heap::{Env, Sexp};

/// What the promises of a namespace call, and the folders that go with packages.
pub const TABLE: &[Builtin] = &[
    primitive(".import", "name, package", imports::import_now),
    lazy_load::FETCH,
    lazy_load::FETCH_ELEMENT,
    lazy_load::RESTORE,
    primitive(".attach_routines", "package", |rt, args| native::attach_routines(rt, &args.text("package")?)),
    primitive(".in_prefixes", "name", |rt, args| {
        Ok(rt.heap.strings(prefix_folders(rt, &args.text("name")?).iter().map(|folder| folder.to_string_lossy())))
    }),
];

/// Called when a lookup from `env` finds no `symbol`. Says whether it attached something.
pub fn autoload(rt: &Runtime, symbol: Sexp, env: Env) -> Result<bool> {
    native::explain_missing_routine(rt, symbol, env)?;
    search_path::attach_defaults(rt, env)
}

/// Loads an import that exports the S4 class of this name, if there is one.
pub fn find_class_home(rt: &Runtime, class: &str) -> Result<Option<Env>> {
    let exports_it = |package: &Installed| package.exports_class(class, loaded(rt, &package.name).is_some());
    Installed::announced(rt, exports_it).map(|package| load(rt, &package)).transpose()
}

/// Loads the namespace that has this name, if it is installed.
pub fn find_namespace(rt: &Runtime, name: &str) -> Result<Option<Env>> {
    match loaded(rt, name) {
        None => Installed::find(rt, name, None)?.map(|package| load(rt, &package)).transpose(),
        found => Ok(found),
    }
}
