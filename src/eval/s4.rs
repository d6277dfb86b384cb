//! S4 classes, read from the definitions that packages store as `.__C__name`.

use super::Runtime;
use crate::guard::Result;
use crate::heap::{Flag, Known, Sexp, Text, Type};
use crate::object::Name;

/// A slot's value as stored: `NULL` is stored as a symbol, since an attribute cannot be `NULL`.
fn null_slot(rt: &Runtime) -> Sexp {
    rt.heap.symbol("\u{1}NULL\u{1}")
}

pub fn slot_value(rt: &Runtime, object: Sexp, name: impl Name) -> Result<Sexp> {
    let name = name.symbol(&rt.heap);
    match rt.heap.get_attr(object, name) {
        _ if name.is(Known::Data) => data_part(rt, object),
        value if value.ty() == Type::Symbol && value == null_slot(rt) => Ok(Sexp::NIL),
        value if !value.is_nil() => Ok(value),
        _ if name.is(Known::S3Class) => Ok(rt.heap.class_of(object)),
        _ if name.is(Known::Names) && object.ty().is_vector() => Ok(rt.heap.vector(Type::String, object.len())),
        _ => match object.class().elts().first() {
            Some(class) => {
                bail!("no slot of name \"{}\" for this object of class \"{}\"", name.name(), class.shown())
            }
            None => bail!(
                "cannot get a slot (\"{}\") from an object of type \"{}\"",
                name.name(),
                rt.heap.class_of(object).elt(0).text()
            ),
        },
    }
}

fn data_part(rt: &Runtime, object: Sexp) -> Result<Sexp> {
    match object.ty() {
        ty if ty.is_vector() => {
            let data = rt.heap.copy_shape(object, rt.heap.bare_copy(object));
            Ok(if object.is_object() { rt.heap.store_attr(data, Known::Names, Sexp::NIL) } else { data })
        }
        Type::Closure => Ok(rt.heap.shallow_duplicate(object).clear_attributes()),
        _ => bail!("Data part is undefined for general S4 objects"),
    }
}

/// Refuses a value that the object's class does not allow in the slot that a `CHARSXP` names.
pub fn check_slot(rt: &Runtime, object: Sexp, name: Sexp, value: Sexp) -> Result<()> {
    let class = rt.heap.class_of(object);
    let Some(definition) = class_definition(rt, class)?.filter(|_| name.bytes() != b".Data") else {
        return Ok(());
    };
    let slots = definition.attr(Known::Slots);
    let Some(place) = slots.names().elts().iter().position(|&slot| slot == name) else {
        bail!("\u{2018}{}\u{2019} is not a slot in class \u{201c}{}\u{201d}", name.shown(), class.elt(0).shown());
    };
    let wanted = rt.heap.as_chars(slots.elt(place));
    if wanted.bytes() == b"ANY" || rt.heap.class_of(value).elts().contains(&wanted) {
        return Ok(());
    }
    rt.call_base(".S4_check_slot", [class, rt.heap.string_of(name), value, rt.heap.string_of(wanted)], rt.heap.base_env)
        .map(drop)
}

/// Sets a slot in place, with no check of its class, and gives the object. A new data part makes a new one.
pub fn set_slot(rt: &Runtime, object: Sexp, name: Sexp, value: Sexp) -> Result<Sexp> {
    if object.is_nil() {
        bail!("attempt to set slot on invalid NULL object");
    } else if name.is(Known::Data) {
        let replaced = rt.heap.copy_most_attributes(object, rt.heap.shallow_duplicate(value));
        return Ok(replaced);
    }
    Ok(rt.heap.store_attr(object, name, value.non_nil().unwrap_or_else(|| null_slot(rt))))
}

/// The definition of the class that a character vector names, which may say in `package` where it is defined.
pub fn class_definition(rt: &Runtime, class: Sexp) -> Result<Option<Sexp>> {
    let key = class_key(rt, Known::Class, class);
    Ok(rt.methods.remembered(&rt.heap, &key, || Ok(find_class(rt, class)?.unwrap_or(Sexp::NIL)))?.non_nil())
}

/// What an answer of some `kind` about a class is remembered under.
fn class_key(rt: &Runtime, kind: Known, class: Sexp) -> [Sexp; 3] {
    let package =
        Some(class.attr(Known::Package)).filter(|package| package.ty() == Type::String && !package.is_empty());
    [rt.heap.sym(kind), class.elt(0), package.map_or(Sexp::NIL, |package| package.elt(0))]
}

fn find_class(rt: &Runtime, class: Sexp) -> Result<Option<Sexp>> {
    let symbol = rt.heap.symbol(&format!(".__C__{}", class.elt(0).text()));
    let package = class.attr(Known::Package).elts().first().map(|package| package.text());
    let is_package = |package: &Text| !package.is_empty() && package != ".GlobalEnv";
    let home = package.filter(is_package).map(|package| rt.library.find_namespace(rt, &package)).transpose()?.flatten();
    let loaded =
        rt.heap.bindings(rt.heap.namespace_registry).into_iter().filter_map(|binding| binding.stored().as_env());
    let defined = rt.get_local(rt.heap.base_env, ".S4_defined")?.and_then(Sexp::as_env);
    for env in defined.into_iter().chain(home).chain([rt.heap.global_env]).chain(loaded) {
        if let Some(definition) = rt.get_local(env, symbol)? {
            return Ok(Some(definition));
        }
    }
    let import = rt.library.find_class_home(rt, &class.elt(0).text())?;
    let last = import.map_or_else(|| rt.library.find_namespace(rt, "methods"), |import| Ok(Some(import)))?;
    // An import that was installed from source has only now defined its classes.
    let fresh = defined.and_then(|defined| rt.heap.stored(defined, symbol));
    last.filter(|_| fresh.is_none()).map_or(Ok(fresh), |namespace| rt.get_local(namespace, symbol))
}

/// A class followed by all that it extends, nearest first.
pub fn s4_lineage(rt: &Runtime, class: Sexp) -> Result<Sexp> {
    let lineage = || {
        let Some(definition) = class_definition(rt, class)? else { return Ok(Sexp::NIL) };
        let ancestors = definition.attr("contains").names().elts();
        Ok(rt.heap.strings_of([class.elt(0)].into_iter().chain(ancestors.iter().copied())))
    };
    let known = match class.len() {
        1 => rt.methods.remembered(&rt.heap, &class_key(rt, Known::DotClass, class), lineage)?.non_nil(),
        _ => None,
    };
    Ok(known.unwrap_or_else(|| rt.heap.hold(class)))
}

/// A copy of a class's prototype: `R_do_new_object`.
pub fn new_s4_object(rt: &Runtime, definition: Sexp) -> Result<Sexp> {
    let class = slot_value(rt, definition, "className")?;
    if rt.heap.as_logical(slot_value(rt, definition, "virtual")?) != 0 {
        bail!("cannot allocate an object of a virtual class (\"{}\")", class.elt(0).shown());
    }
    let object = rt.heap.duplicate(slot_value(rt, definition, "prototype")?);
    let is_reference = matches!(object.ty(), Type::Nil | Type::Environment | Type::Symbol | Type::ExternalPtr);
    if (object.ty() == Type::S4 || !class.attr(Known::Package).is_nil()) && !is_reference {
        rt.heap.store_attr(object, Known::Class, class).set_flag(Flag::S4, true);
    }
    Ok(object)
}
