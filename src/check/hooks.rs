//! What the C API calls when it sees something wrong, or something that a check needs to know of.

use super::Checker;
use super::contents::{first_unwritten, is_poison};
use super::settings::Kind;
use crate::guard::{Error, Result};
use crate::heap::{Element, Heap, Sexp, Type};

/// Reports a problem at the foreign caller, if its kind is checked.
#[cold]
#[inline(never)]
fn found(kind: Kind, problem: impl std::fmt::Display) -> Result<()> {
    let Some(checker) = Checker::current().filter(|checker| checker.wants(kind)) else { return Ok(()) };
    checker.report(kind, &problem.to_string(), &[("at", checker.sites.caller())]);
    checker.verdict()
}

pub fn wrong_type(error: Error) -> Error {
    found(Kind::WrongType, &error).err().unwrap_or(error)
}

pub fn out_of_bounds(error: Error) -> Error {
    found(Kind::OutOfBounds, &error).err().unwrap_or(error)
}

pub fn imbalance(error: Error) -> Error {
    found(Kind::ProtectImbalance, &error).err().unwrap_or(error)
}

#[inline]
pub fn cxxr_forbids(what: std::fmt::Arguments) -> Result<()> {
    if Checker::current().is_none() { Ok(()) } else { found(Kind::Cxxr, format_args!("the code uses {what}")) }
}

/// Under CXXR's rules, validates the attributes that were just stored on `x`, and keeps its object bit in step.
pub fn cxxr_attributes(x: Sexp) -> Result<()> {
    let Some(h) = Heap::current().filter(|h| Checker::of(h).is_some_and(|checker| checker.wants(Kind::Cxxr))) else {
        return Ok(());
    };
    if x.ty() == Type::Symbol && x.has_attributes() {
        return cxxr_forbids(format_args!("attributes on a symbol"));
    }
    let (scope, list) = (h.scope(), h.hold(x.attributes()));
    let trial = h.shallow_duplicate(x);
    let refusal = if trial == x {
        None
    } else {
        trial.clear_attributes();
        // As in `attributes<-`, the dimensions come first.
        let (dim, others): (Vec<_>, Vec<_>) = list.tagged().partition(|attribute| attribute.tag.name() == "dim");
        let store = |attribute: &crate::object::Tagged| match attribute.tag.ty() {
            Type::Symbol => h.set_attr(trial, attribute.tag, attribute.value),
            _ => bail!("an attribute has no name"),
        };
        dim.iter().chain(&others).try_for_each(store).err()
    };
    h.end_scope(scope);
    x.set_flag(crate::heap::Flag::OBJECT, !x.class().is_nil());
    refusal.map_or(Ok(()), |cause| cxxr_forbids(format_args!("SET_ATTRIB with an invalid attribute: {cause}")))
}

/// Told of a `PROTECT` above the stack's ceiling, which is 0 while a routine is being checked.
pub fn protecting(h: &Heap, x: Sexp) -> Result<()> {
    let Some(checker) = Checker::of(h) else { return Ok(()) };
    if !x.is_null_pointer() {
        // Reading the object faults if it has been collected.
        std::hint::black_box(x.ty());
    }
    if checker.wants(Kind::ProtectImbalance)
        && let Some(running) = checker.running.borrow_mut().last_mut()
    {
        running.protections.resize(h.protect_depth().saturating_sub(h.protect_floor()), Default::default());
        running.protections.push(checker.sites.caller());
    }
    checker.verdict()
}

/// Told of a new vector whose elements foreign code is to write.
#[inline(always)]
pub fn unwritten(h: &Heap, vector: Sexp) -> Sexp {
    if let Some(checker) = Checker::of(h).filter(|_| !vector.ty().holds_objects()) {
        // SAFETY: the vector's own data.
        unsafe { checker.mark_unwritten(vector.plain_data(), vector.len() * vector.ty().element_size()) };
    }
    vector
}

#[cold]
#[inline(never)]
fn read_unwritten(x: Sexp) -> Result<()> {
    let Some(checker) = Checker::current() else { return Ok(()) };
    checker.report_unwritten(x, "an element that was read from a vector", checker.sites.caller());
    checker.verdict()
}

/// Passes on an element that was read from `x`.
#[inline(always)]
pub fn was_written<T: Element>(x: Sexp, value: T) -> Result<T> {
    if is_poison(&value) { read_unwritten(x).and(Ok(value)) } else { Ok(value) }
}

/// Passes on a vector whose first element is about to be read.
#[inline]
pub fn first_was_written(x: Sexp) -> Result<Sexp> {
    if Checker::current().is_some() && first_unwritten(x, 1).is_some() { read_unwritten(x).and(Ok(x)) } else { Ok(x) }
}

/// Passes on a value that foreign code has looked up.
#[inline(always)]
pub fn obtained(h: &Heap, x: Sexp) -> Sexp {
    Checker::of(h).inspect(|checker| checker.note_obtained(h, x));
    x
}
