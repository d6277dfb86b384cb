//! Keeping objects alive, external pointers, weak references and finalizers.

use super::cells::write;
use super::functions::typed;
use crate::capi::prelude::*;
use crate::capi::rdynload::DL_FUNC;
use crate::check;
use crate::eval::Borrowed;
use crate::guard::Error;
use crate::heap::{Callback, Finalizer, Heap, Pointer};

pub type R_CFinalizer_t = Option<unsafe extern "C-unwind" fn(SEXP)>;

#[inline(always)]
fn with_heap<T>(action: impl FnOnce(&Heap) -> Result<T>) -> Result<T> {
    let _borrowed = Borrowed::if_needed();
    Heap::with_current(|h| action(h.ok_or_else(|| Error::new("objects cannot be protected here"))?))
}

#[cold]
pub(in crate::capi) fn overflow() -> Error {
    Error::classed(&["protectStackOverflowError", "stackOverflowError"], "protect(): protection stack overflow")
}

#[cold]
pub(in crate::capi) fn bad_index(h: &Heap, index: PROTECT_INDEX) -> Error {
    check::imbalance(error!("R_Reprotect: only {} protected items, cannot reprotect index {index}", h.protect_depth()))
}

#[inline(always)]
fn has_room() -> bool {
    Heap::with_current(|h| h.is_some_and(Heap::can_protect_quickly))
}

#[inline(always)]
fn protect(x: Sexp) -> Result<Sexp> {
    if Heap::with_current(|h| h.is_some_and(|h| h.protect_quickly(x))) { Ok(x) } else { protect_slowly(x) }
}

#[inline(always)]
fn can_unprotect(h: &Heap, count: c_int) -> bool {
    h.protect_floor() + count as u32 as usize <= h.protect_depth()
}

#[cold]
#[inline(never)]
fn protect_slowly(x: Sexp) -> Result<Sexp> {
    with_heap(|h| {
        check::protecting(h, x)?;
        if h.protect(x) { Ok(x) } else { Err(overflow()) }
    })
}

fn native(finalizer: R_CFinalizer_t) -> Finalizer {
    // SAFETY: the caller registers it for its key.
    finalizer.map_or(Finalizer::Function(Sexp::NIL), |code| Finalizer::Native(unsafe { Callback::finalizer(code) }))
}

fn on_collection(h: &Heap, x: Sexp, finalizer: Finalizer, on_exit: Rboolean) -> Result<()> {
    h.weak_ref(x, Sexp::NIL, finalizer, on_exit != 0).map(drop)
}

macro_rules! pointer_fields {
    ($($result:ty, $field:ident: $($name:ident)*;)*) => {$($(entry! {
        leaf fn $name(x: SEXP) -> $result {
            typed(stringify!($name), Type::ExternalPtr, x).map(|x| Pointer::of(x).$field())
        }
    })*)*};
}

pointer_fields! {
    *mut c_void, target: R_ExternalPtrAddr EXTPTR_PTR;
    SEXP, tag: R_ExternalPtrTag EXTPTR_TAG;
    SEXP, protected: R_ExternalPtrProtected EXTPTR_PROT;
}

entry! {
    leaf fn Rf_protect(x: SEXP) -> SEXP where (has_room()) {
        protect(x)
    }
    leaf fn Rf_unprotect(count: c_int) where (Heap::with_current(|h| h.is_some_and(|h| can_unprotect(h, count)))) {
        with_heap(|h| {
            if !can_unprotect(h, count) {
                return Err(check::imbalance(error!(
                    "unprotect(): only {} protected items",
                    h.protect_depth() - h.protect_floor()
                )));
            }
            h.set_protect_depth(h.protect_depth() - count as usize);
            Ok(())
        })
    }
    /// Takes `x` off the protect stack, wherever it is.
    leaf fn Rf_unprotect_ptr(x: SEXP) {
        with_heap(|h| {
            let own = &h.protected()[h.protect_floor()..];
            let position = own.iter().rposition(|entry| entry.get() == x);
            let above = &own[position.ok_or_else(|| check::imbalance(error!("unprotect_ptr: pointer not found")))?..];
            above.windows(2).for_each(|pair| pair[0].set(pair[1].get()));
            h.set_protect_depth(h.protect_depth() - 1);
            Ok(())
        })
    }
    leaf fn R_ProtectWithIndex(x: SEXP, index: *mut PROTECT_INDEX) {
        index.store(with_heap(|h| Ok(h.protect_depth()))? as PROTECT_INDEX);
        protect(x).map(drop)
    }
    leaf fn R_Reprotect(x: SEXP, index: PROTECT_INDEX) {
        with_heap(|h| {
            let entry = h.protected().get(index as usize).filter(|_| index as usize >= h.protect_floor());
            entry.map(|entry| entry.set(x)).ok_or_else(|| bad_index(h, index))
        })
    }
    /// Keeps `x` until it has been released as many times.
    steady fn R_PreserveObject(rt, x: SEXP) {
        if !x.is_null_pointer() {
            rt.heap.preserve(x);
        }
        Ok(())
    }
    /// Static destructors call this late, so it does nothing when the runtime has gone.
    leaf fn R_ReleaseObject(x: SEXP) {
        Heap::with_current(|h| h.map(|h| h.unpreserve(x)));
        Ok(())
    }

    /// A set that keeps its members alive for as long as it is protected itself.
    fn R_NewPreciousMSet(rt, size: c_int) -> SEXP {
        if size < 0 { bail!("'initialSize' must be non-negative") } else { Ok(rt.heap.cons(Sexp::NIL, Sexp::NIL)) }
    }
    fn R_PreserveInMSet(rt, x: SEXP, set: SEXP) { write(set, 0, rt.heap.cons(x, set.car())).map(drop) }
    leaf fn R_ReleaseFromMSet(x: SEXP, set: SEXP) {
        match set.car().cells().find(|cell| cell.car() == x) {
            // The first member takes the place of the one that goes.
            Some(cell) => write(cell, 0, set.car().car()).and_then(|_| write(set, 0, set.car().cdr())).map(drop),
            None => Ok(()),
        }
    }
    leaf fn R_ReleaseMSet(set: SEXP, _keep_size: c_int) { write(set, 0, Sexp::NIL).map(drop) }

    fn R_MakeExternalPtr(rt, address: *mut c_void, tag: SEXP, kept: SEXP) -> SEXP {
        check::must_be_protected(&rt.heap, "R_MakeExternalPtr", &[tag, kept])?;
        check::pointed_to(address);
        let pointer = rt.heap.external_pointer(address, Sexp::NIL, Sexp::NIL);
        write(pointer, 1, kept).and_then(|_| write(pointer, 2, tag)).map(|_| pointer)
    }
    fn R_MakeExternalPtrFn(rt, function: DL_FUNC, tag: SEXP, kept: SEXP) -> SEXP {
        check::must_be_protected(&rt.heap, "R_MakeExternalPtrFn", &[tag, kept])?;
        Ok(rt.heap.external_pointer(
            function.map_or(std::ptr::null_mut(), |function| function as *mut c_void),
            tag,
            kept,
        ))
    }
    leaf fn R_ExternalPtrAddrFn(x: SEXP) -> DL_FUNC {
        // SAFETY: a function pointer or null, in the same word.
        typed("R_ExternalPtrAddrFn", Type::ExternalPtr, x)
            .map(|x| unsafe { std::mem::transmute::<*mut c_void, DL_FUNC>(Pointer::of(x).target()) })
    }
    leaf fn R_SetExternalPtrAddr(x: SEXP, address: *mut c_void) {
        check::pointed_to(address);
        typed("R_SetExternalPtrAddr", Type::ExternalPtr, x).map(|x| Pointer::of(x).set_target(address))
    }
    leaf fn R_ClearExternalPtr(x: SEXP) {
        typed("R_ClearExternalPtr", Type::ExternalPtr, x).map(|x| Pointer::of(x).set_target(std::ptr::null_mut()))
    }
    leaf fn R_SetExternalPtrProtected(x: SEXP, kept: SEXP) {
        write(typed("R_SetExternalPtrProtected", Type::ExternalPtr, x)?, 1, kept).map(drop)
    }
    leaf fn R_SetExternalPtrTag(x: SEXP, tag: SEXP) {
        write(typed("R_SetExternalPtrTag", Type::ExternalPtr, x)?, 2, tag).map(drop)
    }

    /// Keeps `value` for as long as `key`, an environment or external pointer, is reachable.
    fn R_MakeWeakRef(rt, key: SEXP, value: SEXP, finalizer: SEXP, on_exit: Rboolean) -> SEXP {
        rt.heap.weak_ref(key, value, Finalizer::Function(finalizer), on_exit != 0)
    }
    fn R_MakeWeakRefC(rt, key: SEXP, value: SEXP, finalizer: R_CFinalizer_t, on_exit: Rboolean) -> SEXP {
        rt.heap.weak_ref(key, value, native(finalizer), on_exit != 0)
    }
    leaf fn R_WeakRefKey(x: SEXP) -> SEXP { typed("R_WeakRefKey", Type::WeakRef, x).map(Sexp::weak_key) }
    leaf fn R_WeakRefValue(x: SEXP) -> SEXP {
        typed("R_WeakRefValue", Type::WeakRef, x).map(|x| x.weak_value().frozen())
    }
    fn R_RunWeakRefFinalizer(rt, x: SEXP) { rt.finalize(typed("R_RunWeakRefFinalizer", Type::WeakRef, x)?) }
    fn R_RegisterFinalizer(rt, x: SEXP, finalizer: SEXP) {
        on_collection(&rt.heap, x, Finalizer::Function(finalizer), 0)
    }
    fn R_RegisterFinalizerEx(rt, x: SEXP, finalizer: SEXP, on_exit: Rboolean) {
        on_collection(&rt.heap, x, Finalizer::Function(finalizer), on_exit)
    }
    fn R_RegisterCFinalizer(rt, x: SEXP, finalizer: R_CFinalizer_t) {
        on_collection(&rt.heap, x, native(finalizer), 0)
    }
    fn R_RegisterCFinalizerEx(rt, x: SEXP, finalizer: R_CFinalizer_t, on_exit: Rboolean) {
        on_collection(&rt.heap, x, native(finalizer), on_exit)
    }
    fn R_RunPendingFinalizers(rt) {
        rt.run_finalizers();
        Ok(())
    }
    fn R_RunExitFinalizers(rt) {
        rt.run_exit_finalizers();
        Ok(())
    }
}
