//! Reading ALTREP objects. Of R's own, sequences and numerals stay compact. A package's class restores its objects.

use super::read::{Reader, corrupt, finish};
use super::{IS_OBJECT, LEVELS_SHIFT};
use crate::guard::Result;
use crate::heap::{Heap, Sexp, Type, altrep};
use crate::object::number::{NumberStyle, RealFormat};

impl Reader<'_> {
    pub fn altrep(&mut self, flags: i32) -> Result<Sexp> {
        let info = self.checked("ALTREP class", |info| info.ty() == Type::Pairlist && info.cars().count() == 3)?;
        let (state, attributes) = (self.item()?, self.attributes()?);
        let symbols = (info.car(), info.cadr());
        let (class, package) = (symbols.0.name(), symbols.1.name());
        if package == "base" {
            return Ok(finish(
                expand(self.h, class, state).ok_or_else(|| corrupt("ALTREP object"))?,
                flags,
                attributes,
            ));
        }
        let methods = self.hooks.altrep_class(class, package)?;
        let is_object = i32::from(flags & IS_OBJECT != 0);
        let object = altrep::unserialize_ex(methods, state, attributes, is_object, flags >> LEVELS_SHIFT)
            .or_else(|| altrep::unserialize(methods, state).map(|object| finish(object, flags, attributes)));
        object.map(|object| self.h.hold(object)).ok_or_else(|| error!("cannot unserialize the ALTREP class '{class}'"))
    }
}

fn expand(h: &Heap, class: &str, state: Sexp) -> Option<Sexp> {
    let first = match state.ty() {
        Type::Pairlist => state.car(),
        Type::List => *state.elts().first()?,
        _ => Sexp::NIL,
    };
    match (class, state.ty(), first.ty()) {
        ("compact_intseq" | "compact_realseq", Type::Real, _) => {
            let &[length @ 0.0..4.6e15, start, step] = &*state.reals() else { return None };
            let (ty, limit) =
                if class == "compact_intseq" { (Type::Integer, i32::MAX.into()) } else { (Type::Real, 9e15) };
            let last = start + step * (length.trunc() - 1.0).max(0.0);
            let is_sound = step.abs() == 1.0 && start == start.trunc() && start.abs().max(last.abs()) <= limit;
            is_sound.then(|| h.sequence(ty, start as i64, step as i64, length as usize))
        }
        ("deferred_string", Type::Pairlist, Type::Integer) => Some(h.numerals(h.own_integers(first))),
        ("deferred_string", Type::Pairlist, Type::Real) => {
            let style = NumberStyle { scipen: h.as_int(state.cdr()), ..NumberStyle::with_digits(15) };
            let text = |&x: &f64| h.chars(&RealFormat::of([x], &style).text(x));
            Some(h.strings_of(
                first.reals().iter().map(|x| if crate::heap::is_na_real(*x) { h.na_string } else { text(x) }),
            ))
        }
        (_, _, ty) if class.starts_with("wrap_") && ty.is_vector() => Some(first.clear_attributes()),
        _ => None,
    }
}
