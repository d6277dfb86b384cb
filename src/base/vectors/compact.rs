//! Very long runs of consecutive whole numbers, as ALTREP objects that hold only their ends.

use crate::base::prelude::*;
use crate::heap::altrep::{self, Method};
use std::cell::OnceCell;
use std::ffi::{c_int, c_void};

/// Shorter runs are ordinary vectors, which everything reads faster.
pub const SHORTEST: usize = 1 << 24;

#[derive(Default)]
struct Classes([OnceCell<Sexp>; 2]);

/// The first data field is the start, the step and the length. The second is the full vector, once one is needed.
pub fn run(rt: &Runtime, ty: Type, start: f64, step: f64, length: usize) -> Sexp {
    let class = *rt.state::<Classes>().0[usize::from(ty == Type::Real)].get_or_init(|| {
        let class = altrep::new_class(rt, "whole_numbers", "base", ty);
        let element = if ty == Type::Real { real_element as *const () } else { integer_element as *const () };
        let methods =
            [(Method::Length, run_length as *const ()), (Method::Elt, element), (Method::Dataptr, data as *const ())];
        methods.into_iter().for_each(|(method, code)| altrep::set_method(class, method, code as usize));
        class
    });
    altrep::new_object(rt, class, rt.reals([start, step, length as f64]), Sexp::NIL)
}

fn number(x: Sexp, index: usize) -> f64 {
    x.car().reals()[0] + x.car().reals()[1] * index as f64
}

extern "C-unwind" fn run_length(x: Sexp) -> isize {
    x.car().reals()[2] as isize
}

extern "C-unwind" fn real_element(x: Sexp, index: isize) -> f64 {
    x.cdr().non_nil().map_or_else(|| number(x, index as usize), |full| full.get(index as usize))
}

extern "C-unwind" fn integer_element(x: Sexp, index: isize) -> i32 {
    x.cdr().non_nil().map_or_else(|| number(x, index as usize) as i32, |full| full.get(index as usize))
}

extern "C-unwind" fn data(x: Sexp, _writable: c_int) -> *mut c_void {
    if x.cdr().is_nil() {
        let h =
            Heap::current().unwrap_or_else(|| error!("a long sequence cannot be expanded on a worker thread").raise());
        let numbers = (0..run_length(x) as usize).map(|index| number(x, index));
        x.set_cdr(if x.ty() == Type::Real { h.reals(numbers) } else { h.ints(numbers.map(|number| number as i32)) });
    }
    x.cdr().plain_data()
}
