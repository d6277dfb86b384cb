//! S4 classes, read from the definitions that packages store as `.__C__name`.

use super::Runtime;
use crate::guard::Result;
use crate::heap::{Closure, Env, Flag, Known, Sexp, Text, Type};
use crate::object::{Name, Tagged};

impl Runtime {
    /// A slot's value as stored: `NULL` is stored as a symbol, since an attribute cannot be `NULL`.
    fn null_slot(&self) -> Sexp {
        self.heap.symbol("\u{1}NULL\u{1}")
    }

    pub fn slot_value(&self, object: Sexp, name: impl Name) -> Result<Sexp> {
        let name = name.symbol(&self.heap);
        match self.heap.get_attr(object, name) {
            _ if name.is(Known::Data) => self.data_part(object),
            value if value.ty() == Type::Symbol && value == self.null_slot() => Ok(Sexp::NIL),
            value if !value.is_nil() => Ok(value),
            _ if name.is(Known::S3Class) => Ok(self.heap.class_of(object)),
            _ if name.is(Known::Names) && object.ty().is_vector() => Ok(self.heap.vector(Type::String, object.len())),
            _ => match object.class().elts().first() {
                Some(class) => {
                    bail!("no slot of name \"{}\" for this object of class \"{}\"", name.name(), class.shown())
                }
                None => bail!(
                    "cannot get a slot (\"{}\") from an object of type \"{}\"",
                    name.name(),
                    self.heap.class_of(object).elt(0).text()
                ),
            },
        }
    }

    fn data_part(&self, object: Sexp) -> Result<Sexp> {
        match object.ty() {
            ty if ty.is_vector() => {
                let data = self.heap.copy_shape(object, self.heap.bare_copy(object));
                Ok(if object.is_object() { self.heap.store_attr(data, Known::Names, Sexp::NIL) } else { data })
            }
            Type::Closure => Ok(self.heap.shallow_duplicate(object).clear_attributes()),
            _ => bail!("Data part is undefined for general S4 objects"),
        }
    }

    /// Refuses a value that the object's class does not allow in the slot that a `CHARSXP` names.
    pub fn check_slot(&self, object: Sexp, name: Sexp, value: Sexp) -> Result<()> {
        let class = self.heap.class_of(object);
        let Some(definition) = self.class_definition(class)?.filter(|_| name.bytes() != b".Data") else {
            return Ok(());
        };
        let slots = definition.attr("slots");
        let Some(place) = slots.names().elts().iter().position(|&slot| slot == name) else {
            bail!("\u{2018}{}\u{2019} is not a slot in class \u{201c}{}\u{201d}", name.shown(), class.elt(0).shown());
        };
        let wanted = self.heap.as_chars(slots.elt(place));
        if wanted.bytes() == b"ANY" || self.heap.class_of(value).elts().contains(&wanted) {
            return Ok(());
        }
        self.call_base(
            ".S4_check_slot",
            [class, self.heap.string_of(name), value, self.heap.string_of(wanted)],
            self.heap.base_env,
        )
        .map(drop)
    }

    /// Sets a slot in place, with no check of its class, and gives the object. A new data part makes a new one.
    pub fn set_slot(&self, object: Sexp, name: Sexp, value: Sexp) -> Result<Sexp> {
        if object.is_nil() {
            bail!("attempt to set slot on invalid NULL object");
        } else if name.is(Known::Data) {
            let replaced = self.heap.copy_most_attributes(object, self.heap.shallow_duplicate(value));
            return Ok(replaced);
        }
        Ok(self.heap.store_attr(object, name, value.non_nil().unwrap_or_else(|| self.null_slot())))
    }

    /// The definition of the class that a character vector names, which may say in `package` where it is defined.
    pub fn class_definition(&self, class: Sexp) -> Result<Option<Sexp>> {
        let package = class.attr(Known::Package).elts().first().map(|package| package.bytes()).unwrap_or_default();
        let key = self.heap.symbol_from_bytes(&[&b"class "[..], &class.elt(0).bytes(), b" ", &package].concat());
        if let Some(known) = self.heap.stored(self.methods.s4_memory(&self.heap), key) {
            return Ok(known.non_nil());
        }
        let found = self.find_class(class)?;
        self.heap.bind(self.methods.s4_memory(&self.heap), key, found.unwrap_or(Sexp::NIL)).and(Ok(found))
    }

    fn find_class(&self, class: Sexp) -> Result<Option<Sexp>> {
        let symbol = self.heap.symbol(&format!(".__C__{}", class.elt(0).text()));
        let package = class.attr(Known::Package).elts().first().map(|package| package.text());
        let is_package = |package: &Text| !package.is_empty() && package != ".GlobalEnv";
        let home = package
            .filter(is_package)
            .map(|package| self.library.find_namespace(self, &package))
            .transpose()?
            .flatten();
        let loaded = self
            .heap
            .bindings(self.heap.namespace_registry)
            .into_iter()
            .filter_map(|binding| binding.stored().as_env());
        let defined = self.get_local(self.heap.base_env, ".S4_defined")?.and_then(Sexp::as_env);
        for env in defined.into_iter().chain(home).chain([self.heap.global_env]).chain(loaded) {
            if let Some(definition) = self.get_local(env, symbol)? {
                return Ok(Some(definition));
            }
        }
        let import = self.library.find_class_home(self, &class.elt(0).text())?;
        let last = import.map_or_else(|| self.library.find_namespace(self, "methods"), |import| Ok(Some(import)))?;
        // An import that was installed from source has only now defined its classes.
        let fresh = defined.and_then(|defined| self.heap.stored(defined, symbol));
        last.filter(|_| fresh.is_none()).map_or(Ok(fresh), |namespace| self.get_local(namespace, symbol))
    }

    /// A class followed by all that it extends, nearest first.
    pub fn s4_lineage(&self, class: Sexp) -> Result<Sexp> {
        let Some(definition) = self.class_definition(class)?.filter(|_| class.len() == 1) else {
            return Ok(self.heap.hold(class));
        };
        let ancestors = definition.attr("contains").names().elts();
        Ok(self.heap.strings_of([class.elt(0)].into_iter().chain(ancestors.iter().copied())))
    }

    /// Calls the first of a list of methods, leaving the rest in its frame for `callNextMethod`.
    pub fn call_s4_method(&self, methods: Sexp, generic: Sexp, call: Sexp, args: &[Tagged], env: Env) -> Result<Sexp> {
        let method = methods.elt(0);
        if method.ty() != Type::Closure {
            return self.apply(method, call, args, env);
        }
        let later =
            Tagged::new(self.heap.sym(Known::LaterMethods), self.heap.list(methods.elts()[1..].iter().copied()));
        self.heap.scoped(|| {
            self.apply_closure(
                Closure::of(method),
                call,
                args,
                env,
                &[Tagged::new(self.heap.sym(Known::Generic), generic), later],
            )
        })
    }

    /// Runs a primitive's S4 method for these arguments, if a loaded package has one.
    pub fn dispatch_s4(&self, generic: &str, call: Sexp, args: &[Tagged], env: Env) -> Result<Option<Sexp>> {
        let generic = self.heap.string(generic);
        let Some(chooser) = self.call_base(".S4_chooser", [generic], self.heap.base_env)?.non_nil() else {
            return Ok(None);
        };
        let methods = self.apply(chooser, call, args, env)?;
        let applies = methods.elts().first().is_some_and(|method| method.ty() == Type::Closure);
        applies.then(|| self.call_s4_method(methods, generic, call, args, env)).transpose()
    }

    /// A copy of a class's prototype: `R_do_new_object`.
    pub fn new_s4_object(&self, definition: Sexp) -> Result<Sexp> {
        let class = self.slot_value(definition, "className")?;
        if self.heap.as_logical(self.slot_value(definition, "virtual")?) != 0 {
            bail!("cannot allocate an object of a virtual class (\"{}\")", class.elt(0).shown());
        }
        let object = self.heap.duplicate(self.slot_value(definition, "prototype")?);
        let is_reference = matches!(object.ty(), Type::Nil | Type::Environment | Type::Symbol | Type::ExternalPtr);
        if (object.ty() == Type::S4 || !class.attr(Known::Package).is_nil()) && !is_reference {
            self.heap.store_attr(object, Known::Class, class).set_flag(Flag::S4, true);
        }
        Ok(object)
    }
}
