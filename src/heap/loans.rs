//! Numbers that the heap and a host share without a copy.
//!
//! A host's numbers are lent as an ALTREP vector. Its first data field is an external pointer to them, whose tag is
//! their count and which protects the vector. The second is a copy, made before anything can write.

use super::altrep::{self, Method};
use super::{Finalizer, Heap, Mapping, Number, Pointer, Sexp, Type};
use crate::guard::Result;
use std::any::Any;
use std::cell::{OnceCell, RefCell};
use std::ffi::{c_int, c_void};
use std::sync::Arc;

#[derive(Default)]
pub struct Loans {
    /// For integers and for doubles.
    classes: [OnceCell<Sexp>; 2],
    /// A weak reference to each external pointer, and what keeps its numbers alive. C code may hold their address for
    /// as long as the vector lives, so they are kept until then even if they have been copied.
    open: RefCell<Vec<(Sexp, Box<dyn Any>)>>,
}

impl Heap {
    /// A vector that reads `numbers` where they are. They must be `f64` or `i32`.
    pub fn borrow_numbers<T: Number>(&self, numbers: Arc<dyn AsRef<[T]>>) -> Result<Sexp> {
        assert!(matches!(T::TYPE, Type::Real | Type::Integer));
        let class = *self.loans.classes[usize::from(T::TYPE == Type::Real)].get_or_init(|| new_class(self, T::TYPE));
        let slice = (*numbers).as_ref();
        let count = self.scalar(Type::Real, slice.len() as f64);
        let pointer = self.node(Type::ExternalPtr, Sexp::NIL, Sexp::NIL, count);
        let vector = altrep::new_object(self, class, pointer, Sexp::NIL);
        Pointer::of(pointer).set_target(slice.as_ptr().cast_mut().cast());
        Pointer::of(pointer).set_protected(vector);
        let weak = self.preserve(self.weak_ref(pointer, Sexp::NIL, Finalizer::Function(Sexp::NIL), false)?);
        self.loans.open.borrow_mut().push((weak, Box::new(numbers)));
        Ok(vector)
    }

    /// The vectors that still read a host's numbers, as far as the last collection and its finalizers could tell.
    pub fn borrowers(&self) -> Vec<Sexp> {
        let ended: Vec<_> = self.loans.open.borrow_mut().extract_if(.., |loan| loan.0.weak_key().is_nil()).collect();
        ended.iter().for_each(|loan| self.unpreserve(loan.0));
        let open = self.loans.open.borrow();
        let vectors = open.iter().map(|loan| Pointer::of(loan.0.weak_key()).protected());
        vectors.filter(|&vector| altrep::data2(vector).is_nil()).collect()
    }

    /// Gives each of those a copy of its own.
    pub fn end_loans(&self) {
        self.borrowers().into_iter().for_each(|vector| _ = data(vector, 1));
    }

    /// The memory of a large ordinary vector, which then outlasts the vector and the heap.
    pub fn share(&self, x: Sexp) -> Option<Arc<Mapping>> {
        self.large.borrow().mapping_of(x)
    }
}

fn new_class(h: &Heap, ty: Type) -> Sexp {
    let class = altrep::new_class(h, "lent", "rsub", ty);
    let methods = [
        (Method::Length, length as *const ()),
        (Method::Dataptr, data as *const ()),
        (Method::DataptrOrNull, data_to_read as *const ()),
    ];
    // SAFETY: each function below has its method's signature.
    methods.into_iter().for_each(|(method, code)| unsafe { altrep::set_method(class, method, code as usize) });
    class
}

extern "C-unwind" fn length(x: Sexp) -> isize {
    Pointer::of(altrep::data1(x)).tag().real(0) as isize
}

extern "C-unwind" fn data_to_read(x: Sexp) -> *mut c_void {
    altrep::data2(x).non_nil().map_or_else(|| Pointer::of(altrep::data1(x)).target(), Sexp::plain_data)
}

extern "C-unwind" fn data(x: Sexp, writable: c_int) -> *mut c_void {
    if writable != 0 && altrep::data2(x).is_nil() {
        let copy = Heap::with_current(|heap| heap.map(|h| h.unfilled_vector(x.ty(), length(x) as usize)));
        let copy = copy.unwrap_or_else(|| error!("a host's array cannot be copied on a worker thread").raise());
        // SAFETY: both have that many elements of this type, and the loan keeps the source alive.
        unsafe { copy.plain_data::<u8>().copy_from(data_to_read(x).cast(), copy.len() * x.ty().element_size()) };
        x.store(1, copy);
    }
    data_to_read(x)
}
