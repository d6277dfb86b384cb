//! Pairlists and calls.

use crate::capi::prelude::*;
use crate::check;

/// One of the three pointers of `x`. As in CXXR, a null pointer gives a null pointer.
#[inline(always)]
pub(super) fn read(x: Sexp, index: usize) -> Result<Sexp> {
    // SAFETY: an ordinary vector is refused below, and the value goes straight back to C.
    let field = |x: Sexp| unsafe { x.raw_field(index) };
    if x.is_null_pointer() {
        Ok(x)
    } else if x.ty().has_data() || matches!(x.ty(), Type::Symbol | Type::Environment | Type::Closure) {
        check_unusual_cell(x).map(|()| field(x))
    } else {
        Ok(field(x))
    }
}

#[cold]
fn check_unusual_cell(x: Sexp) -> Result<()> {
    if let Some(closure) = x.as_closure() {
        // Asking for the body unpacks it.
        closure.body();
        return Ok(());
    }
    let problem = format_args!("CAR, CDR or TAG applied to a '{}' object", x.ty());
    match x.ty().has_data() {
        true if x.flag(Flag::ALTREP) => Ok(()),
        true => Err(check::wrong_type(error!("{problem}"))),
        false => check::doubtful_type(problem),
    }
}

/// Packages compare the tag of an unknown object to tell whether it is their external pointer. A vector has none.
#[inline(always)]
fn tag(x: Sexp) -> Result<Sexp> {
    if !x.is_null_pointer() && x.ty().has_data() && !x.flag(Flag::ALTREP) {
        return check::doubtful_type(format_args!("TAG applied to a '{}' object", x.ty())).map(|()| Sexp::NIL);
    }
    read(x, 2)
}

#[inline(always)]
fn tail(x: Sexp, steps: usize) -> Result<Sexp> {
    (0..steps).try_fold(x, |x, _| read(x, 1))
}

/// A value that is being stored, which may be a null pointer.
#[inline(always)]
fn counted(value: Sexp) -> Sexp {
    if value.is_null_pointer() { value } else { value.retain() }
}

/// Stores one of the three pointers. The old value keeps its count, since C may have moved it elsewhere.
#[inline(always)]
pub(super) fn write(x: Sexp, index: usize, value: Sexp) -> Result<Sexp> {
    if x.is_null_pointer() || x.is_constant() || (x.ty().has_data() && !x.flag(Flag::ALTREP)) {
        return Err(check::wrong_type(error!("bad value")));
    }
    if x.flag(Flag::COMPILED) && x.ty().is_cons() {
        forget_compiled(x);
    } else if let Some(env) = x.as_env() {
        env.note_rebuilt();
    } else if x.flag(Flag::LOCKED) || x.as_promise().and_then(|own| own.value()).is_some_and(|it| it.ty().is_function())
    {
        // Compiled code remembers the functions that locked bindings hold.
        Runtime::if_current(|rt| rt.heap.lookups.advance());
    }
    // SAFETY: it has three pointers, and what they may hold is the C API's contract.
    unsafe { x.set_raw_field(index, counted(value)) };
    Ok(value)
}

/// Compiled code that is running may still use what the cell held.
#[cold]
fn forget_compiled(cell: Sexp) {
    cell.set_flag(Flag::COMPILED, false);
    Runtime::if_current(|rt| {
        rt.heap.preserve(rt.heap.cons(cell.car(), cell.cdr()));
        rt.compiled.forget_all();
    });
}

fn checked_tail(tail: Sexp) -> Result<Sexp> {
    if !tail.is_null_pointer() && !matches!(tail.ty(), Type::Nil | Type::Pairlist) {
        check::cxxr_forbids(format_args!("a {} as the tail of a pairlist", tail.ty()))?;
    }
    Ok(tail)
}

macro_rules! elements {
    ($($steps:literal $get:ident $($set:ident)?;)*) => {$(
        entry! { leaf fn $get(x: SEXP) -> SEXP { read(tail(x, $steps)?, 0) } }
        $(entry! { leaf fn $set(x: SEXP, value: SEXP) -> SEXP { write(tail(x, $steps)?, 0, value) } })?
    )*};
}

elements! { 0 CAR SETCAR; 1 CADR SETCADR; 2 CADDR SETCADDR; 3 CADDDR SETCADDDR; 4 CAD4R SETCAD4R; 5 CAD5R; }

macro_rules! builders {
    ($($list:ident $call:ident($first:ident $(, $rest:ident)*);)*) => {$(entry! {
        fn $list(rt, $first: SEXP $(, $rest: SEXP)*) -> SEXP { Ok(rt.heap.pairlist([$first $(, $rest)*])) }
        fn $call(rt, $first: SEXP $(, $rest: SEXP)*) -> SEXP { Ok(rt.heap.language::<Sexp>($first, [$($rest),*])) }
    })*};
}

builders! {
    Rf_list1 Rf_lang1(a);
    Rf_list2 Rf_lang2(a, b);
    Rf_list3 Rf_lang3(a, b, c);
    Rf_list4 Rf_lang4(a, b, c, d);
    Rf_list5 Rf_lang5(a, b, c, d, e);
    Rf_list6 Rf_lang6(a, b, c, d, e, f);
}

fn cell(rt: &Runtime, ty: Type, head: Sexp, tail: Sexp) -> Result<Sexp> {
    Ok(rt.heap.uncounted_node(ty, [counted(head), counted(checked_tail(tail)?), Sexp::NIL]))
}

entry! {
    leaf fn CDR(x: SEXP) -> SEXP { tail(x, 1) }
    leaf fn CDDR(x: SEXP) -> SEXP { tail(x, 2) }
    leaf fn CDDDR(x: SEXP) -> SEXP { tail(x, 3) }
    leaf fn CAAR(x: SEXP) -> SEXP { read(read(x, 0)?, 0) }
    leaf fn CDAR(x: SEXP) -> SEXP { tail(read(x, 0)?, 1) }
    leaf fn TAG(x: SEXP) -> SEXP { tag(x) }
    leaf fn SETCDR(x: SEXP, value: SEXP) -> SEXP { write(x, 1, checked_tail(value)?) }
    leaf fn SET_TAG(x: SEXP, tag: SEXP) {
        write(x, 2, tag)?;
        if x.ty() == Type::S4 {
            check::cxxr_forbids(format_args!("a tag on an S4 object"))?;
        }
        Ok(())
    }
    fn Rf_cons(rt, head: SEXP, tail: SEXP) -> SEXP { cell(rt, Type::Pairlist, head, tail) }
    fn Rf_lcons(rt, function: SEXP, arguments: SEXP) -> SEXP { cell(rt, Type::Language, function, arguments) }

    leaf fn Rf_nthcdr(x: SEXP, n: c_int) -> SEXP {
        if !x.ty().is_cons() && !x.is_nil() {
            bail!("'nthcdr' needs a list to CDR down");
        }
        (0..n).try_fold(x, |x, _| x.non_nil().map(Sexp::cdr).ok_or_else(|| error!("'nthcdr' list shorter than {n}")))
    }
    /// Element `i` of a pairlist, or `R_NilValue`.
    leaf fn Rf_elt(list: SEXP, i: c_int) -> SEXP { Ok(list.cars().nth(i as usize).unwrap_or(Sexp::NIL)) }
    /// The last cell.
    leaf fn Rf_lastElt(list: SEXP) -> SEXP { Ok(list.cells().last().unwrap_or(Sexp::NIL)) }
    /// Joins two pairlists by changing the first.
    leaf fn Rf_listAppend(first: SEXP, second: SEXP) -> SEXP {
        first.cells().last().map_or(Ok(second), |last| write(last, 1, second).map(|_| first))
    }
}
