//! The checking mode, which finds memory bugs in package code.

use crate::guard::{Error, Result};
use crate::heap::{Element, Heap, Sexp};

pub fn wrong_type(error: Error) -> Error {
    error
}

pub fn out_of_bounds(error: Error) -> Error {
    error
}

pub fn imbalance(error: Error) -> Error {
    error
}

pub fn cxxr_forbids(_: std::fmt::Arguments) -> Result<()> {
    Ok(())
}

pub fn cxxr_attributes(_: Sexp) -> Result<()> {
    Ok(())
}

pub fn protecting(_: &Heap, _: Sexp) -> Result<()> {
    Ok(())
}

pub fn unwritten(_: &Heap, vector: Sexp) -> Sexp {
    vector
}

pub fn was_written<T: Element>(_: Sexp, value: T) -> Result<T> {
    Ok(value)
}

pub fn first_was_written(x: Sexp) -> Result<Sexp> {
    Ok(x)
}
