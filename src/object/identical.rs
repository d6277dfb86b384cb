//! `identical`.

use super::copy::nested;
use crate::heap::{Closure, Flag, Heap, Known, Pointer, Sexp, Type, is_na_real};

/// The options of `identical`, as the flags of `R_compute_identical`.
#[derive(Clone, Copy)]
pub struct Strictness(pub i32);

impl Strictness {
    pub const NUMBERS_AS_BITS: i32 = 1;
    pub const NANS_AS_BITS: i32 = 2;
    pub const ATTRIBUTES_IN_ORDER: i32 = 4;
    pub const CLOSURE_ENVIRONMENTS: i32 = 16;
    pub const SOURCE_REFERENCES: i32 = 32;
    pub const POINTERS_AS_REFERENCES: i32 = 64;
    /// What `identical(x, y)` uses.
    pub const USUAL: Self = Self(Self::CLOSURE_ENVIRONMENTS);

    fn has(self, flag: i32) -> bool {
        self.0 & flag != 0
    }

    fn same_reals(self, x: f64, y: f64) -> bool {
        match (x.is_nan(), y.is_nan()) {
            (false, false) if !self.has(Self::NUMBERS_AS_BITS) => x == y,
            (true, true) if !self.has(Self::NANS_AS_BITS) => is_na_real(x) == is_na_real(y),
            _ => x.to_bits() == y.to_bits(),
        }
    }
}

fn pairwise<T: Copy>(x: &[T], y: &[T], same: impl Fn(T, T) -> bool) -> bool {
    x.len() == y.len() && x.iter().zip(y).all(|(&x, &y)| same(x, y))
}

pub fn identical(h: &Heap, x: Sexp, y: Sexp) -> bool {
    identical_with(h, x, y, Strictness::USUAL)
}

pub fn identical_with(h: &Heap, x: Sexp, y: Sexp, strictness: Strictness) -> bool {
    same(h, x, y, strictness, 0)
}

fn same(h: &Heap, x: Sexp, y: Sexp, strictness: Strictness, depth: usize) -> bool {
    if x == y {
        return true;
    } else if x.ty() != y.ty() || x.is_object() != y.is_object() {
        return false;
    } else if x.ty() == Type::Char {
        return x.same_text(y);
    }
    let same = |x, y| same(h, x, y, strictness, nested(depth));
    let same_content = match x.ty() {
        Type::Logical | Type::Integer => x.ints() == y.ints(),
        Type::Raw => x.bytes() == y.bytes(),
        Type::Real => pairwise(&x.reals(), &y.reals(), |x, y| strictness.same_reals(x, y)),
        Type::Complex => pairwise(&x.complexes(), &y.complexes(), |x, y| {
            strictness.same_reals(x.r, y.r) && strictness.same_reals(x.i, y.i)
        }),
        Type::String => pairwise(&x.elts(), &y.elts(), Sexp::same_text),
        Type::List | Type::Expression => pairwise(&x.elts(), &y.elts(), same),
        ty if ty.is_cons() => {
            x.len() == y.len() && x.cells().zip(y.cells()).all(|(x, y)| x.tag() == y.tag() && same(x.car(), y.car()))
        }
        Type::Closure => {
            (Closure::of(x).env() == Closure::of(y).env() || !strictness.has(Strictness::CLOSURE_ENVIRONMENTS))
                && same(Closure::of(x).formals(), Closure::of(y).formals())
                && same(Closure::of(x).body(), Closure::of(y).body())
        }
        Type::ExternalPtr => {
            !strictness.has(Strictness::POINTERS_AS_REFERENCES) && Pointer::of(x).target() == Pointer::of(y).target()
        }
        Type::Promise => same(x.expression(), y.expression()),
        Type::Builtin | Type::Special => x.builtin_number() == y.builtin_number(),
        Type::S4 => true,
        _ => false,
    };
    same_content && x.flag(Flag::S4) == y.flag(Flag::S4) && same_attributes(h, x, y, strictness, &same)
}

fn same_attributes(h: &Heap, x: Sexp, y: Sexp, strictness: Strictness, same: &dyn Fn(Sexp, Sexp) -> bool) -> bool {
    let skips_source = x.ty() == Type::Closure && !strictness.has(Strictness::SOURCE_REFERENCES);
    let tags = |x: Sexp| x.attributes().cells().map(Sexp::tag).filter(|tag| !(skips_source && tag.is(Known::Srcref)));
    let value = |x: Sexp, tag: Sexp| if tag.is(Known::RowNames) { h.get_attr(x, tag) } else { x.attr(tag) };
    let same_tags = match strictness.has(Strictness::ATTRIBUTES_IN_ORDER) {
        true => tags(x).eq(tags(y)),
        false => tags(x).count() == tags(y).count(),
    };
    same_tags && tags(x).all(|tag| same(value(x, tag), value(y, tag)))
}
