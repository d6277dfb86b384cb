//! S4 objects, with classes read from packages' stored definitions.

use crate::capi::prelude::*;
use crate::eval::s4;

fn slot_name(rt: &Runtime, name: Sexp) -> Result<Sexp> {
    match name.ty() {
        Type::Symbol => Ok(name),
        Type::Char => Ok(rt.heap.symbol_from_chars(name)),
        Type::String if name.len() == 1 => Ok(rt.heap.symbol_from_chars(name.elt(0))),
        _ => bail!("invalid type or length for slot name"),
    }
}

/// A class is given by its name or by its definition.
fn definition(rt: &Runtime, class: Sexp) -> Result<Option<Sexp>> {
    if class.ty() == Type::String && !class.is_empty() { s4::class_definition(rt, class) } else { Ok(class.non_nil()) }
}

fn class_name(class: Sexp) -> Sexp {
    if class.ty() == Type::String { class } else { class.attr("className") }
}

/// The position in `valid`, which ends with an empty string, of the nearest class of `x` that is there.
fn position_of_class(rt: &Runtime, x: Sexp, valid: InOut<*const c_char>) -> Result<c_int> {
    let valid = (0..).map(|index| valid.text_at(index).c_bytes()).take_while(|name| !name.is_empty());
    let position = |class: &Sexp| valid.clone().position(|name| class.has_bytes(name));
    let own = x.class().elts().first().and_then(position);
    let inherited =
        if own.is_none() && x.flag(Flag::S4) { crate::eval::dispatch::classes(rt, x)? } else { Sexp::NIL }.elts();
    let candidates = inherited.iter().filter_map(|class| Some((class, position(class)?)));
    for (&class, position) in candidates {
        if !is_virtual(rt, rt.heap.string_of(class))? {
            return Ok(position as c_int);
        }
    }
    Ok(own.map_or(-1, |position| position as c_int))
}

fn is_virtual(rt: &Runtime, class: Sexp) -> Result<bool> {
    Ok(definition(rt, class)?.is_some_and(|definition| rt.heap.as_logical(definition.attr("virtual")) == 1))
}

entry! {
    steady fn R_do_slot(rt, object: SEXP, name: SEXP) -> SEXP { s4::slot_value(rt, object, slot_name(rt, name)?) }
    fn R_do_slot_assign(rt, object: SEXP, name: SEXP, value: SEXP) -> SEXP {
        s4::set_slot(rt, object, slot_name(rt, name)?, value)
    }
    steady fn R_has_slot(rt, object: SEXP, name: SEXP) -> c_int {
        let name = slot_name(rt, name)?;
        Ok(((name.is(Known::Data) && object.ty() != Type::S4) || !rt.heap.get_attr(object, name).is_nil()).into())
    }
    /// The definition of a class, which must exist.
    fn R_do_MAKE_CLASS(rt, name: *const c_char) -> SEXP {
        definition(rt, rt.heap.string(&name.c_text()))?
            .ok_or_else(|| error!("\u{201c}{}\u{201d} is not a defined class", name.c_text()))
    }
    /// The definition of a class, or `R_NilValue`.
    fn R_getClassDef(rt, name: *const c_char) -> SEXP {
        Ok(definition(rt, rt.heap.string(&name.c_text()))?.unwrap_or(Sexp::NIL))
    }
    fn R_getClassDef_R(rt, name: SEXP) -> SEXP { Ok(definition(rt, name)?.unwrap_or(Sexp::NIL)) }
    /// A copy of a class's prototype.
    fn R_do_new_object(rt, definition: SEXP) -> SEXP { s4::new_s4_object(rt, definition) }
    fn R_isVirtualClass(rt, class: SEXP, _env: SEXP) -> Rboolean { is_virtual(rt, class).map(Into::into) }
    fn R_extends(rt, class: SEXP, ancestor: SEXP, _env: SEXP) -> Rboolean {
        Ok(s4::s4_lineage(rt, class_name(class))?.elts().contains(&class_name(ancestor).elt(0)).into())
    }
    /// A class followed by all that it extends.
    fn R_S4_extends(rt, class: SEXP, _use_table: SEXP) -> SEXP { s4::s4_lineage(rt, class) }
    /// The position in `valid`, which ends with "", of the class of `x` or the nearest that it extends and that is
    /// not virtual; else -1.
    steady fn R_check_class_etc(rt, x: SEXP, valid: *mut *const c_char) -> c_int {
        position_of_class(rt, rt.heap.hold(x), valid)
    }
    steady fn R_check_class_and_super(rt, x: SEXP, valid: *mut *const c_char, _env: SEXP) -> c_int {
        position_of_class(rt, rt.heap.hold(x), valid)
    }
    /// Whether S4 dispatch is on.
    fn R_has_methods_attached(rt) -> Rboolean {
        Ok(rt.heap.as_logical(rt.call_base::<Sexp>(".isMethodsDispatchOn", [], rt.heap.base_env)?))
    }
    leaf fn Rf_S3Class(x: SEXP) -> SEXP { Ok(x.attr(Known::S3Class)) }
    /// Whether `name` is an S3 class that the methods package registers.
    fn Rf_isBasicClass(rt, name: *const c_char) -> Rboolean {
        let classes = rt
            .get_local(crate::package::namespace(rt, "methods")?, ".S3MethodsClasses")?
            .and_then(Sexp::as_environment);
        Ok(classes.is_some_and(|classes| rt.heap.binding(classes, &*name.c_text()).is_some()).into())
    }
    /// `x` with its S4 bit set to `flag`, copied if it is shared. To clear it with `complete` 1 or 2 gives the S3
    /// object that it extends. If there is none, 1 makes that an error and 2 gives `x`.
    fn Rf_asS4(rt, x: SEXP, flag: Rboolean, complete: c_int) -> SEXP {
        if flag == 0 && complete != 0 && x.flag(Flag::S4) {
            return rt.call_base("asS4", [x, rt.heap.logical(false), rt.heap.int(complete)], rt.heap.base_env);
        }
        let x = if x.flag(Flag::S4) != (flag != 0) && x.references() > 1 { rt.heap.shallow_duplicate(x) } else { x };
        x.set_flag(Flag::S4, flag != 0);
        Ok(x)
    }
}
