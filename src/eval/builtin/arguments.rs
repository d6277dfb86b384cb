//! The evaluated arguments that a builtin's body gets.

use super::Builtin;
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
    heap: &'a Heap,
    signature: &'a Signature,
    /// One for each formal other than `...`: `Sexp::MISSING` where there is neither an argument nor a default.
    values: &'a [Sexp],
    /// A bit for each of those that the caller left out.
    omitted: u64,
    /// Whether the first argument is being assigned to, and is held only by what will receive the result.
    owns_first: bool,
    /// A bit for each argument that the body has looked at.
    #[cfg(test)]
    read: std::cell::Cell<u64>,
}

/// A builtin's arguments, as they are gathered.
#[derive(Default)]
pub struct Gathered {
    values: smallvec::SmallVec<[Sexp; 12]>,
    omitted: u64,
}

impl Gathered {
    /// Adds the value for the next formal other than `...`.
    #[inline(always)]
    pub fn push(&mut self, value: Sexp, is_omitted: bool) {
        self.omitted |= u64::from(is_omitted) << self.values.len();
        self.values.push(value);
    }

    #[inline(always)]
    pub fn values(&self) -> &[Sexp] {
        &self.values
    }

    #[inline(always)]
    pub fn args<'a>(&'a self, h: &'a Heap, builtin: &'a Builtin, dots: &'a [Tagged], call: Sexp, env: Env) -> Args<'a> {
        Args::new(h, builtin, &self.values, dots, call, env).omitting(self.omitted)
    }
}

#[cfg(test)]
thread_local! {
    /// For each builtin that has returned, the arguments that some call of it has looked at.
    static READS: std::cell::RefCell<std::collections::BTreeMap<&'static str, (u64, bool)>> = Default::default();
}

#[cfg(test)]
impl Args<'_> {
    pub(super) fn report_reads(&self, name: &'static str, has_returned: bool) {
        READS.with_borrow_mut(|reads| {
            let (read, returned) = reads.entry(name).or_default();
            (*read, *returned) = (*read | self.read.get(), *returned | has_returned);
        });
    }

    /// A bit for each argument of a builtin that it has looked at on this thread, if it has ever returned.
    pub fn reads_of(name: &str) -> Option<u64> {
        READS.with_borrow(|reads| reads.get(name).filter(|reads| reads.1).map(|reads| reads.0))
    }
}

impl<'a> Args<'a> {
    /// Arguments that were all supplied.
    #[inline(always)]
    pub(super) fn new(
        heap: &'a Heap,
        builtin: &'a Builtin,
        values: &'a [Sexp],
        dots: &'a [Tagged],
        call: Sexp,
        env: Env,
    ) -> Self {
        Self {
            call,
            env,
            dots,
            heap,
            signature: &builtin.signature,
            values,
            omitted: 0,
            owns_first: false,
            #[cfg(test)]
            read: Default::default(),
        }
    }

    #[inline(always)]
    pub(super) fn omitting(self, omitted: u64) -> Self {
        Self { omitted, ..self }
    }

    #[inline(always)]
    pub(super) fn owning_first(self, owns_first: bool) -> Self {
        Self { owns_first, ..self }
    }

    #[inline(always)]
    fn value(&self, index: usize) -> Sexp {
        #[cfg(test)]
        self.read.update(|read| read | 1 << index);
        self.values[index]
    }

    #[inline]
    fn at(&self, index: usize) -> Result<Sexp> {
        match self.value(index) {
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
        Some(self.value(self.signature.position(name))).filter(|&value| value != Sexp::MISSING)
    }

    /// The opposite of `missing(name)`.
    pub fn supplied(&self, name: &str) -> bool {
        let index = self.signature.position(name);
        self.value(index);
        self.omitted >> index & 1 == 0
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
