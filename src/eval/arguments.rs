//! The evaluated arguments that a builtin's body gets.

use super::signature::Signature;
use crate::guard::{Error, Result};
use crate::heap::{Env, Heap, Known, NA_INTEGER, Sexp, Text, Type, View};
use crate::object::Tagged;

pub struct Args<'a> {
    pub call: Sexp,
    /// The environment that the builtin was called from.
    pub env: Env,
    /// What `...` matched.
    pub dots: &'a [Tagged],
    pub(super) heap: &'a Heap,
    pub(super) signature: &'a Signature,
    /// One for each formal other than `...`: `Sexp::MISSING` where there is neither an argument nor a default.
    pub(super) values: &'a [Sexp],
    /// A bit for each of those that the caller left out.
    pub(super) omitted: u64,
    /// Whether the first argument is being assigned to, and is held only by what will receive the result.
    pub(super) owns_first: bool,
}

impl Args<'_> {
    #[inline]
    fn at(&self, index: usize) -> Result<Sexp> {
        match self.values[index] {
            value if value == Sexp::MISSING && self.omitted >> index & 1 != 0 => Err(self.missing(index)),
            value => Ok(value),
        }
    }

    #[cold]
    fn missing(&self, index: usize) -> Error {
        error!("argument \"{}\" is missing, with no default", self.signature.name(index))
    }

    /// The first `N` arguments other than `...`, all required: `let [x, y] = args.take()?`.
    #[inline]
    pub fn take<const N: usize>(&self) -> Result<[Sexp; N]> {
        let mut values = [Sexp::NIL; N];
        for (index, value) in values.iter_mut().enumerate() {
            *value = self.at(index)?;
        }
        Ok(values)
    }

    #[inline]
    pub fn first(&self) -> Result<Sexp> {
        self.at(0)
    }

    /// A required argument, or its default.
    #[inline(never)]
    pub fn get(&self, name: &str) -> Result<Sexp> {
        self.at(self.signature.position(name))
    }

    /// `None` when there is neither an argument nor a default.
    pub fn optional(&self, name: &str) -> Option<Sexp> {
        Some(self.values[self.signature.position(name)]).filter(|&value| value != Sexp::MISSING)
    }

    /// The opposite of `missing(name)`.
    pub fn supplied(&self, name: &str) -> bool {
        self.omitted >> self.signature.position(name) & 1 == 0
    }

    #[cold]
    pub fn invalid(&self, name: &str) -> Error {
        error!("invalid '{name}' argument")
    }

    /// `TRUE` or `FALSE`.
    pub fn flag(&self, name: &str) -> Result<bool> {
        match self.heap.as_logical(self.get(name)?) {
            NA_INTEGER => Err(self.invalid(name)),
            value => Ok(value != 0),
        }
    }

    /// An integer that is not `NA`.
    pub fn int(&self, name: &str) -> Result<i32> {
        Some(self.heap.as_int(self.get(name)?)).filter(|&value| value != NA_INTEGER).ok_or_else(|| self.invalid(name))
    }

    /// A length or a count.
    pub fn size(&self, name: &str) -> Result<usize> {
        let value = self.heap.as_real(self.get(name)?);
        if value > -1.0 && value.is_finite() { Ok(value as usize) } else { Err(self.invalid(name)) }
    }

    /// A number, possibly `NA`.
    pub fn real(&self, name: &str) -> Result<f64> {
        Ok(self.heap.as_real(self.get(name)?))
    }

    /// The first element of a character vector.
    pub fn text(&self, name: &str) -> Result<Text> {
        self.strings(name)?.first().ok_or_else(|| self.invalid(name))?.checked_text()
    }

    /// The `CHARSXP`s of a character vector.
    pub fn strings(&self, name: &str) -> Result<View<Sexp>> {
        self.typed(name, Type::String).map(Sexp::elts)
    }

    pub fn environment(&self, name: &str) -> Result<Env> {
        self.get(name)?.as_environment().ok_or_else(|| self.invalid(name))
    }

    pub fn typed(&self, name: &str, ty: Type) -> Result<Sexp> {
        Some(self.get(name)?).filter(|value| value.ty() == ty).ok_or_else(|| self.invalid(name))
    }

    /// Fails, naming the argument, if the caller supplied one of these.
    pub fn unsupported(&self, names: &[&str]) -> Result<()> {
        match names.iter().find(|name| self.supplied(name)) {
            Some(name) => bail!("the argument '{name}' is not supported by rsub"),
            None => Ok(()),
        }
    }

    pub fn dot_values(&self) -> impl ExactSizeIterator<Item = Sexp> + Clone {
        self.dots.iter().map(|dot| dot.value)
    }

    /// The first argument of a replacement function, copied if anything else could see a change to it.
    #[inline]
    pub fn modifiable(&self, x: Sexp) -> Sexp {
        if x.references() > u32::from(self.owns_first) { self.heap.shallow_duplicate(x) } else { x }
    }
}

impl Sexp {
    /// An environment itself, or the one inside an S4 object that extends `environment`.
    pub fn as_environment(self) -> Option<Env> {
        if self.ty() == Type::S4 { self.attr(Known::XData) } else { self }.as_env()
    }
}
