//! Integers as a character vector that is spelt out only when it is read. Most row names never are.
//!
//! The first data field is the integers, which nothing else holds. The second is the strings, once they are needed.

use super::altrep::{self, Method};
use super::{Encoding, Flag, Heap, NA_INTEGER, Sexp, StringList, Type};
use std::ffi::{c_int, c_void};

/// Marks the class.
const OWN_CLASS: isize = 2;

impl Sexp {
    /// The integers behind a character vector, unless it has been spelt out and so may have been changed.
    #[inline]
    pub fn as_numerals(self) -> Option<Sexp> {
        let is_own = self.flag(Flag::ALTREP) && altrep::class(self).true_len() == OWN_CLASS;
        (is_own && altrep::data2(self).is_nil()).then(|| altrep::data1(self))
    }
}

impl Heap {
    /// The text of integers that nothing will change. Even a few are put off, since it shows when they are serialized.
    pub fn numerals(&self, integers: Sexp) -> Sexp {
        // The checking mode watches only the data of ordinary vectors.
        if integers.is_empty() || self.placer().is_some() {
            return self.spelt_out(integers);
        }
        altrep::new_object(self, *self.numerals_class.get_or_init(|| new_class(self)), integers, Sexp::NIL)
    }

    /// The same for an explicit conversion, where a single number is mostly a key that is read at once.
    pub fn converted_numerals(&self, integers: Sexp) -> Sexp {
        if integers.len() == 1 { self.spelt_out(integers) } else { self.numerals(integers) }
    }

    fn spelt_out(&self, integers: Sexp) -> Sexp {
        let (mut strings, mut digits) = (StringList::new(self), itoa::Buffer::new());
        for number in integers.as_sequence().map_or(integers, |run| run.written_out(self, Type::Integer)).ints() {
            match number {
                NA_INTEGER => strings.push(self.na_string),
                _ => strings.push_text(digits.format(number).as_bytes(), Encoding::Native),
            };
        }
        strings.finish()
    }
}

fn new_class(h: &Heap) -> Sexp {
    let class = altrep::new_class(h, "deferred_string", "base", Type::String);
    let methods = [
        (Method::Length, length as *const ()),
        (Method::SerializedState, serialized_state as *const ()),
        (Method::Elt, element as *const ()),
        (Method::SetElt, set_element as *const ()),
        (Method::Dataptr, data as *const ()),
        (Method::DataptrOrNull, data_if_ready as *const ()),
    ];
    // SAFETY: each function below has its method's signature.
    methods.into_iter().for_each(|(method, code)| unsafe { altrep::set_method(class, method, code as usize) });
    class.set_true_len(OWN_CLASS);
    class
}

/// The ordinary vector that holds the strings from now on, if `x` is of this class.
#[inline]
pub(super) fn strings(x: Sexp) -> Option<Sexp> {
    (altrep::class(x).true_len() == OWN_CLASS).then(|| expanded(x))
}

/// The length, if `x` is of this class.
#[inline]
pub(super) fn count(x: Sexp) -> Option<usize> {
    (altrep::class(x).true_len() == OWN_CLASS).then(|| altrep::data1(x).len())
}

fn expanded(x: Sexp) -> Sexp {
    if altrep::data2(x).is_nil() {
        let strings = Heap::with_current(|heap| heap.map(|h| h.spelt_out(altrep::data1(x))));
        x.store(1, strings.unwrap_or_else(|| error!("numbers cannot be made strings on a worker thread").raise()));
    }
    altrep::data2(x)
}

extern "C-unwind" fn length(x: Sexp) -> isize {
    altrep::data1(x).len() as isize
}

/// GNU R's form, which is the integers and the option `scipen`, unless a string has been changed.
extern "C-unwind" fn serialized_state(x: Sexp) -> Sexp {
    let (integers, strings) = (altrep::data1(x), altrep::data2(x));
    let is_unchanged = |h: &&Heap| strings.is_nil() || *strings.elts() == *h.spelt_out(integers).elts();
    let state = |h: &Heap| h.cons(integers, h.scalar(Type::Integer, h.number_options.get().0));
    Heap::with_current(|heap| heap.filter(is_unchanged).map_or(Sexp::NULL_POINTER, state))
}

extern "C-unwind" fn element(x: Sexp, index: isize) -> Sexp {
    expanded(x).elt(index as usize)
}

extern "C-unwind" fn set_element(x: Sexp, index: isize, value: Sexp) {
    expanded(x).set_elt(index as usize, value);
}

extern "C-unwind" fn data_if_ready(x: Sexp) -> *const c_void {
    altrep::data2(x).non_nil().map_or(std::ptr::null(), |strings| strings.plain_data::<c_void>().cast_const())
}

extern "C-unwind" fn data(x: Sexp, _writable: c_int) -> *mut c_void {
    expanded(x).expose();
    expanded(x).plain_data()
}
