//! A package's directives as `parseNamespaceFile` gives them.

use super::Directives;
use super::directives::{Alias, DynLib, Import};
use crate::heap::{Heap, Known, Sexp};

fn texts(h: &Heap, symbols: impl IntoIterator<Item = Sexp>) -> Sexp {
    h.strings_of(symbols.into_iter().map(Sexp::printname))
}

/// The sources, named by their variables where those differ or `always_named` is set.
fn aliases(h: &Heap, aliases: &[Alias], always_named: bool) -> Sexp {
    let name = |alias: &Alias| if always_named || alias.variable != alias.source { alias.variable } else { Sexp::NIL };
    let is_named = aliases.iter().any(|alias| !name(alias).is_nil());
    let names = if is_named { texts(h, aliases.iter().map(name)) } else { Sexp::NIL };
    h.store_attr(texts(h, aliases.iter().map(|alias| alias.source)), Known::Names, names)
}

fn imports(h: &Heap, imports: &[Import]) -> Sexp {
    h.list(imports.iter().map(|import| match (texts(h, [import.package]), &import.names) {
        (package, Some(names)) => h.list([package, aliases(h, names, false)]),
        (package, None) if import.except.is_empty() => package,
        (package, None) => h.named_list(&[("", package), ("except", texts(h, import.except.iter().copied()))]),
    }))
}

fn routine_map(h: &Heap, library: &DynLib) -> Sexp {
    let mut fields = vec![
        ("useRegistration", h.logical(library.uses_registration)),
        ("symbolNames", aliases(h, &library.routines, true)),
    ];
    fields.extend(library.uses_registration.then(|| ("registrationFixes", h.strings(&library.fixes))));
    h.with_class(h.named_list(&fields), &["NativeRoutineMap"])
}

impl Directives {
    pub fn to_list(&self, h: &Heap) -> Sexp {
        let libraries = texts(h, self.libraries.iter().map(|library| library.name));
        if !self.libraries.is_empty() {
            h.store_attr(libraries, Known::Names, texts(h, self.libraries.iter().map(|library| library.variable)));
        }
        let with_routines =
            self.libraries.iter().filter(|library| library.uses_registration || !library.routines.is_empty());
        let maps: Vec<_> = with_routines.map(|library| (library.name.name(), routine_map(h, library))).collect();
        let methods = h.matrix(crate::heap::Type::String, self.s3_methods.len(), 4);
        for (row, method) in self.s3_methods.iter().enumerate() {
            for (column, name) in
                [Some(method.generic), Some(method.class), method.function, method.package].into_iter().enumerate()
            {
                methods.set_elt(row + column * self.s3_methods.len(), name.map_or(h.na_string, Sexp::printname));
            }
        }
        h.named_list(&[
            ("imports", imports(h, &self.imports)),
            ("exports", aliases(h, &self.exports, false)),
            ("exportPatterns", h.strings(&self.export_patterns)),
            ("importClasses", imports(h, &self.import_classes)),
            ("importMethods", imports(h, &self.import_methods)),
            ("exportClasses", texts(h, self.export_classes.iter().copied())),
            ("exportMethods", texts(h, self.export_methods.iter().copied())),
            ("exportClassPatterns", h.strings(&self.export_class_patterns)),
            ("dynlibs", libraries),
            ("nativeRoutines", if maps.is_empty() { h.list([]) } else { h.named_list(&maps) }),
            ("S3methods", methods),
        ])
    }
}
