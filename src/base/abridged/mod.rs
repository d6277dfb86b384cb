//! Short ways through the base functions in `r/` that wrappers call most. See `eval::abridged` for their rules.

mod algebra;
mod arrays;
mod factors;
mod frames;
mod language;
mod vectors;

use super::prelude::*;
use crate::eval::{Abridgement, Given};

pub const TABLES: &[&[Abridgement]] = &[
    super::time::dates::TABLE,
    algebra::TABLE,
    arrays::TABLE,
    factors::TABLE,
    frames::TABLE,
    language::TABLE,
    vectors::TABLE,
];

/// An atomic vector with no attribute but perhaps names.
fn is_simple(x: Sexp) -> bool {
    x.ty().is_atomic() && x.attributes().tagged().all(|attribute| attribute.tag.is(Known::Names))
}

/// An argument that is `TRUE` or `FALSE`, or is left out and so has this default.
fn flag(given: &Given, argument: Sexp, default: bool) -> Option<bool> {
    if argument == Sexp::MISSING {
        return Some(default);
    }
    given.value(argument)?.bare::<i32>(Type::Logical).filter(|&value| value != NA_INTEGER).map(|value| value != 0)
}

/// A copy with one attribute set by R's rules, unless they refuse it.
fn with_attribute(h: &Heap, x: Sexp, name: Known, value: Sexp) -> Option<Sexp> {
    let copy = h.shallow_duplicate(x);
    h.set_attr(copy, name, value).ok().and(Some(copy))
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_agrees_with_the_code_that_it_abridges() {
        let rt = crate::base::new_runtime();
        let _entered = rt.enter();
        let differences = rt.top_level(|| rt.eval_text(include_str!("grid.R"), rt.heap.global_env)).unwrap();
        let differences: Vec<String> = differences.elts().iter().map(|text| text.shown().into_owned()).collect();
        assert!(differences.is_empty(), "{differences:#?}");
    }

    #[test]
    fn each_abridges_a_base_closure() {
        let rt = crate::base::new_runtime();
        let _entered = rt.enter();
        for abridgement in super::TABLES.iter().copied().flatten() {
            let function = rt.base_function(abridgement.name).unwrap().as_closure();
            assert!(function.is_some_and(|function| function.abridgement().is_some()), "{}", abridgement.name);
        }
    }
}
