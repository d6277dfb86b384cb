//! Finding what a program's variables are now.

use super::program::{Kind, Start, Variable, tag};
use crate::eval::Runtime;
use crate::eval::builtin::typed::{Unboxed, Value};
use crate::eval::compiled::unit_of;
use crate::heap::{Env, Flag, Known, NA_INTEGER, Sexp, Type};
use crate::object::Binding;

/// A compact sequence longer than this is not written out to be read.
const LONGEST_SEQUENCE: usize = 1 << 24;

#[derive(Clone, Copy)]
pub struct Finder<'a> {
    pub rt: &'a Runtime,
    pub env: Env,
    pub variables: &'a [Variable],
}

/// A vector or a boxed number.
pub struct Found {
    pub value: Sexp,
    /// Whether nothing else could see a change to it.
    pub is_owned: bool,
}

impl Finder<'_> {
    fn environment(&self, start: Start) -> Option<Env> {
        match start {
            Start::Own | Start::Frame => Some(self.env),
            Start::Outside => self.env.parent(),
            Start::Closure(variable) => Some(self.function(&self.variables[variable])?.as_closure()?.env()),
        }
    }

    pub fn binding_from(&self, start: Start, symbol: Sexp) -> Option<Binding> {
        let (h, env) = (&self.rt.heap, self.environment(start)?);
        if start == Start::Own { h.binding(env, symbol) } else { h.find_binding(env, symbol) }
    }

    /// The one binding that all mentions of the variable mean.
    #[inline(always)]
    pub fn binding(&self, variable: &Variable) -> Option<Binding> {
        match variable.slot {
            Some(slot) if self.env.is_bound(slot) => Some(Binding::in_slot(self.env, slot)),
            _ => self.search(variable),
        }
    }

    #[inline(never)]
    fn search(&self, variable: &Variable) -> Option<Binding> {
        let mut bindings = variable.starts.iter().map(|&start| self.binding_from(start, variable.symbol));
        let first = bindings.next()??;
        bindings.all(|other| other == Some(first)).then_some(first)
    }

    /// The function that a name means, if that needs no code to be run.
    pub fn function_from(&self, start: Start, symbol: Sexp) -> Option<Sexp> {
        let mut env = self.environment(start)?;
        let nearest = self.rt.heap.find_binding(env, symbol)?.value_at_hand()?;
        if nearest.ty().is_function() {
            return Some(nearest);
        }
        loop {
            match self.rt.heap.binding(env, symbol).map(Binding::value_at_hand) {
                Some(Some(value)) if value.ty().is_function() => return Some(value),
                Some(None) => return None,
                Some(Some(value)) if value == Sexp::MISSING => return None,
                _ => env = env.parent()?,
            }
        }
    }

    /// A function variable's value, if it is the one that the code was made for.
    pub fn function(&self, variable: &Variable) -> Option<Sexp> {
        let function = self.function_from(*variable.starts.first()?, variable.symbol)?;
        let layout = || Some(unit_of(self.rt, function.as_closure()?)?.layout_number);
        let is_expected = match variable.kind {
            Kind::Builtin(expected) => function == expected,
            Kind::Closure(expected) => layout()? == expected,
            Kind::Itself(expected) => layout()? == expected && function.as_closure()?.env() == self.env,
            _ => false,
        };
        is_expected.then_some(function)
    }

    /// What a binding holds, or that value's `field`.
    pub fn object(&self, binding: Binding, field: Option<Sexp>) -> Option<Found> {
        let whole = binding.value_at_hand()?;
        let is_owned = binding.assigned_value().is_some() && whole.references() == 1;
        let Some(field) = field else { return Some(Found { value: whole, is_owned }) };
        (!whole.is_object() || self.lacks_member_methods(whole)).then_some(())?;
        if let Some(env) = whole.as_env() {
            let binding = self.rt.heap.binding(env, field)?;
            // A number that machine code has unboxed must not be reached in its box too.
            let is_same = |other: &Variable| other.kind == Kind::Number && self.binding(other) == Some(binding);
            (!self.variables.iter().any(|other| other.symbol == field && is_same(other))).then_some(())?;
            return self.object(binding, None);
        }
        let position = whole.is_plain(Type::List).then(|| whole.names().position_of(field.printname()))??;
        let value = (position < whole.len()).then(|| whole.elt(position))?;
        Some(Found { value, is_owned: is_owned && value.references() == 1 })
    }

    /// Methods are looked for from the loop's frame, so an inlined closure does not get this far with a class.
    fn lacks_member_methods(&self, x: Sexp) -> bool {
        let lacks = |name| {
            let function = self.rt.heap.base_binding(self.rt.heap.sym(name)).and_then(Binding::value_at_hand);
            let builtin = function.and_then(|function| self.rt.builtin(function));
            builtin.is_some_and(|builtin| crate::eval::dispatch::lacks_method(self.rt, builtin, x, self.env))
        };
        let is_written = self.variables.iter().any(|variable| variable.field.is_some() && variable.is_written);
        let is_in_closure = |variable: &Variable| {
            variable.is_passed || variable.starts.iter().any(|start| matches!(start, Start::Closure(_)))
        };
        !self.variables.iter().any(|variable| variable.field.is_some() && is_in_closure(variable))
            && lacks(Known::Dollar)
            && (!is_written || lacks(Known::SetMember))
    }
}

/// A value as machine code holds it, with its tag.
#[inline(always)]
pub fn tagged(value: Value) -> Option<(f64, u64)> {
    match value.unboxed() {
        Unboxed::Real(number) => Some((number, tag::REAL)),
        Unboxed::Integer(number) if number != NA_INTEGER => Some((number.into(), tag::INTEGER)),
        Unboxed::Logical(truth @ (0 | 1)) => Some((truth.into(), tag::LOGICAL)),
        _ => None,
    }
}

/// The number alone, of an object.
#[inline(always)]
pub fn unboxed(x: Sexp) -> Option<f64> {
    tagged(Value::Object(x)).map(|(number, _)| number)
}

/// The `CHARSXP` of a single string with no attributes.
pub fn string_in(value: Value) -> Option<Sexp> {
    value.object()?.bare(Type::String)
}

/// Whether a vector has no class, and elements that can simply be read from memory.
pub fn is_readable(x: Sexp) -> bool {
    let is_sequence = || x.written_sequence().is_some() || (x.as_sequence().is_some() && x.len() <= LONGEST_SEQUENCE);
    x.ty().is_vector() && !x.is_object() && (!x.flag(Flag::ALTREP) || is_sequence())
}

/// The address of a readable vector's elements. It holds until R code runs.
pub fn address_of(x: Sexp) -> usize {
    match x.ty() {
        _ if !x.flag(Flag::ALTREP) => x.plain_data::<u8>().expose_provenance(),
        Type::Real => x.reals().as_ptr().expose_provenance(),
        _ => x.ints().as_ptr().expose_provenance(),
    }
}
