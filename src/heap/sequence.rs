//! Runs of consecutive whole numbers, as ALTREP objects that hold only their ends.
//!
//! The first data field is the length, the start and the step. The second is the full vector, once one is needed.

use super::altrep::{self, Method};
use super::{Heap, Sexp, Type};
use std::ffi::{c_int, c_void};

impl Heap {
    /// A vector of integers or doubles that is not written out until something needs that.
    pub fn compact_sequence(&self, ty: Type, start: f64, step: f64, length: usize) -> Sexp {
        let class = *self.sequence_classes[usize::from(ty == Type::Real)].get_or_init(|| new_class(self, ty));
        altrep::new_object(self, class, self.copy_vector(Type::Real, &[length as f64, start, step]), Sexp::NIL)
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
        (Method::Dataptr, data as *const ()),
        (Method::DataptrOrNull, data_if_ready as *const ()),
        (Method::IsSorted, sortedness as *const ()),
        (Method::NoNa, has_no_na as *const ()),
    ];
    // SAFETY: each function below has its method's signature.
    methods.into_iter().for_each(|(method, code)| unsafe { altrep::set_method(class, method, code as usize) });
    class
}

fn number(x: Sexp, index: usize) -> f64 {
    altrep::data1(x).real(1) + altrep::data1(x).real(2) * index as f64
}

extern "C-unwind" fn length(x: Sexp) -> isize {
    altrep::data1(x).real(0) as isize
}

extern "C-unwind" fn real_element(x: Sexp, index: isize) -> f64 {
    altrep::data2(x).non_nil().map_or_else(|| number(x, index as usize), |full| full.get(index as usize))
}

extern "C-unwind" fn integer_element(x: Sexp, index: isize) -> i32 {
    altrep::data2(x).non_nil().map_or_else(|| number(x, index as usize) as i32, |full| full.get(index as usize))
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
    if altrep::data2(x).is_nil() {
        let (start, step, indices) = (number(x, 0), altrep::data1(x).real(2), 0..length(x) as usize);
        let expand = |h: &Heap| match x.ty() {
            Type::Real => h.collect_vector(Type::Real, indices.map(|index| start + step * index as f64)),
            ty => h.collect_vector(ty, indices.map(|index| (start as i64 + step as i64 * index as i64) as i32)),
        };
        let full = Heap::with_current(|heap| heap.map(expand));
        x.store(1, full.unwrap_or_else(|| error!("a sequence cannot be expanded on a worker thread").raise()));
    }
    altrep::data2(x).plain_data()
}
