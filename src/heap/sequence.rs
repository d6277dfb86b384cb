//! Runs of consecutive whole numbers, as ALTREP objects that hold only their ends.
//!
//! The first data field is the length, the start and the step. The second is the full vector, once one is needed.

use super::altrep::{self, Method};
use super::{Flag, Heap, Sexp, Type};
use std::ffi::{c_int, c_void};

/// The numbers of a sequence that has not been written out.
#[derive(Clone, Copy)]
pub struct Sequence {
    pub length: usize,
    pub start: i64,
    /// 1 or -1.
    pub step: i64,
}

impl Sequence {
    #[inline]
    pub fn at(self, index: usize) -> i64 {
        self.start + self.step * index as i64
    }

    pub fn last(self) -> i64 {
        self.at(self.length - 1)
    }

    /// An ordinary vector of the numbers.
    pub fn written_out(self, h: &Heap, ty: Type) -> Sexp {
        match ty {
            Type::Real => h.collect_vector(ty, (0..self.length).map(|index| self.at(index) as f64)),
            _ => h.collect_vector(ty, (0..self.length).map(|index| self.at(index) as i32)),
        }
    }
}

impl Sexp {
    /// The numbers of a compact sequence, unless it has been written out and so may have been changed.
    #[inline]
    pub fn as_sequence(self) -> Option<Sequence> {
        (self.flag(Flag::ALTREP) && is_sequence(self) && altrep::data2(self).is_nil()).then(|| ends(self))
    }

    /// The ordinary vector that has the numbers of a compact sequence, once it has been written out.
    #[inline]
    pub fn written_sequence(self) -> Option<Sexp> {
        (self.flag(Flag::ALTREP) && is_sequence(self)).then(|| altrep::data2(self))?.non_nil()
    }
}

/// Whether an ALTREP object is of one of these classes, whose methods may be called with no guard.
#[inline]
pub(super) fn is_sequence(x: Sexp) -> bool {
    altrep::class(x).true_len() == OWN_CLASS
}

/// Marks the two classes.
const OWN_CLASS: isize = 1;

#[inline(always)]
pub(super) fn ends(x: Sexp) -> Sequence {
    let state = x.field(0);
    Sequence {
        length: state.real(0) as i64 as usize,
        start: state.real(1) as i64,
        step: if state.real(2) < 0.0 { -1 } else { 1 },
    }
}

impl Heap {
    /// The whole numbers from `start`, in steps of 1 or -1, as a vector that is written out only when needed.
    pub fn sequence(&self, ty: Type, start: i64, step: i64, length: usize) -> Sexp {
        // The checking mode watches only the data of ordinary vectors.
        if length < 2 || self.placer().is_some() && length < 1 << 24 {
            return Sequence { length, start, step }.written_out(self, ty);
        }
        let (start, step) = (start as f64, step as f64);
        let class = *self.sequence_classes[usize::from(ty == Type::Real)].get_or_init(|| new_class(self, ty));
        altrep::new_object(self, class, self.collect_vector(Type::Real, [length as f64, start, step]), Sexp::NIL)
    }
}

fn new_class(h: &Heap, ty: Type) -> Sexp {
    let (class, element) = match ty {
        Type::Real => (altrep::new_class(h, "compact_realseq", "base", ty), real_element as *const ()),
        _ => (altrep::new_class(h, "compact_intseq", "base", Type::Integer), integer_element as *const ()),
    };
    let methods = [
        (Method::Length, length as *const ()),
        (Method::Elt, element),
        (Method::SerializedState, serialized_state as *const ()),
        (Method::Dataptr, data as *const ()),
        (Method::DataptrOrNull, data_if_ready as *const ()),
        (Method::IsSorted, sortedness as *const ()),
        (Method::NoNa, has_no_na as *const ()),
    ];
    // SAFETY: each function below has its method's signature.
    methods.into_iter().for_each(|(method, code)| unsafe { altrep::set_method(class, method, code as usize) });
    class.set_true_len(OWN_CLASS);
    class
}

/// A sequence that native code has changed is written as an ordinary vector.
extern "C-unwind" fn serialized_state(x: Sexp) -> Sexp {
    let (full, ends) = (altrep::data2(x), ends(x));
    let stored = |index| if x.ty() == Type::Real { full.real(index) } else { full.int(index).into() };
    let is_intact = full.is_nil() || (0..ends.length).all(|index| stored(index) == ends.at(index) as f64);
    if is_intact { altrep::data1(x) } else { Sexp::NULL_POINTER }
}

extern "C-unwind" fn length(x: Sexp) -> isize {
    altrep::data1(x).real(0) as isize
}

extern "C-unwind" fn real_element(x: Sexp, index: isize) -> f64 {
    altrep::data2(x).non_nil().map_or_else(|| ends(x).at(index as usize) as f64, |full| full.get(index as usize))
}

extern "C-unwind" fn integer_element(x: Sexp, index: isize) -> i32 {
    altrep::data2(x).non_nil().map_or_else(|| ends(x).at(index as usize) as i32, |full| full.get(index as usize))
}

/// Once it is written out, its holder may have changed it.
extern "C-unwind" fn sortedness(x: Sexp) -> c_int {
    if altrep::data2(x).is_nil() { altrep::data1(x).real(2) as c_int } else { super::NA_INTEGER }
}

extern "C-unwind" fn has_no_na(x: Sexp) -> c_int {
    altrep::data2(x).is_nil().into()
}

extern "C-unwind" fn data_if_ready(x: Sexp) -> *const c_void {
    altrep::data2(x).non_nil().map_or(std::ptr::null(), |full| full.plain_data::<c_void>().cast_const())
}

extern "C-unwind" fn data(x: Sexp, _writable: c_int) -> *mut c_void {
    expanded(x).plain_data()
}

/// The ordinary vector that holds a sequence's numbers from now on.
pub(super) fn expanded(x: Sexp) -> Sexp {
    if altrep::data2(x).is_nil() {
        let full = Heap::with_current(|heap| heap.map(|h| ends(x).written_out(h, x.ty())));
        x.store(1, full.unwrap_or_else(|| error!("a sequence cannot be expanded on a worker thread").raise()));
    }
    altrep::data2(x)
}

/// One element, which must be an integer or a double as the sequence is.
#[inline]
pub(super) fn element<T: super::Element>(x: Sexp, index: usize) -> T {
    assert!(T::is_stored_in(x.ty()));
    // SAFETY: `T` is the type that was just checked.
    unsafe {
        match x.ty() {
            Type::Real => std::mem::transmute_copy(&real_element(x, index as isize)),
            _ => std::mem::transmute_copy(&integer_element(x, index as isize)),
        }
    }
}
