//! Vectors that shrink and regrow in place.

use super::vectors::short;
use crate::capi::prelude::*;

fn ordinary(accessor: &str, x: Sexp) -> Result<Sexp> {
    if x.flag(Flag::ALTREP) {
        bail!("{accessor}() cannot be applied to an ALTVEC object.");
    } else if !x.ty().has_data() {
        let error = error!("{accessor}() can only be applied to a standard vector, not a '{}'", x.ty());
        return Err(crate::check::wrong_type(error));
    }
    Ok(x)
}

fn set_length(accessor: &str, x: Sexp, length: R_xlen_t) -> Result<()> {
    if length as usize > ordinary(accessor, x)?.capacity() {
        // Finalizers lengthen a throwaway vector to correct GNU R's count of memory. Ours needs no correcting.
        if x.references() == 0 && Runtime::with_current(|rt| rt.is_some_and(Runtime::is_finalizing)) {
            return Ok(());
        }
        return Err(crate::check::out_of_bounds(
            x,
            error!("{accessor}() to {length}, but the vector has room for {}", x.capacity()),
        ));
    }
    x.set_len(length as usize);
    Ok(())
}

fn resizable(x: Sexp) -> Result<Sexp> {
    ordinary("R_allocResizableVector", x)?.set_true_len(x.len() as isize);
    x.set_flag(Flag::GROWABLE, true);
    Ok(x)
}

fn is_resizable(x: Sexp) -> bool {
    x.ty().is_vector() && x.flag(Flag::GROWABLE) && x.true_len() != 0 && x.len() as isize <= x.true_len()
}

entry! {
    /// Changes the length, within the room that the vector was allocated with.
    leaf fn SETLENGTH(x: SEXP, length: R_xlen_t) { set_length("SETLENGTH", x, length) }
    leaf fn TRUELENGTH(x: SEXP) -> R_xlen_t { Ok(x.true_len()) }
    leaf fn XTRUELENGTH(x: SEXP) -> R_xlen_t { Ok(x.true_len()) }
    leaf fn SET_TRUELENGTH(x: SEXP, value: R_xlen_t) { ordinary("SET_TRUELENGTH", x).map(|x| x.set_true_len(value)) }
    leaf fn SET_GROWABLE_BIT(x: SEXP) { ordinary("SET_GROWABLE_BIT", x).map(|x| x.set_flag(Flag::GROWABLE, true)) }
    leaf fn IS_GROWABLE(x: SEXP) -> c_int { Ok((x.flag(Flag::GROWABLE) && (x.len() as isize) < x.true_len()).into()) }

    fn R_allocResizableVector(rt, ty: SEXPTYPE, most: R_xlen_t) -> SEXP {
        resizable(super::allocation::vector(&rt.heap, ty, most)?)
    }
    fn R_duplicateAsResizable(rt, x: SEXP) -> SEXP {
        if x.flag(Flag::ALTREP) {
            bail!("ALTREP objects cannot be made resizable");
        } else if !x.ty().is_vector() {
            bail!("cannot make non-vector objects resizable");
        }
        resizable(rt.heap.duplicate(x))
    }
    leaf fn R_isResizable(x: SEXP) -> rsub_bool { Ok(is_resizable(x)) }
    leaf fn R_maxLength(x: SEXP) -> R_xlen_t { Ok(if is_resizable(x) { x.true_len() } else { x.len() as R_xlen_t }) }
    /// Changes the length of a resizable vector, and drops its names and dimensions.
    /// A list or a character vector forgets the elements that are cut off.
    leaf fn R_resizeVector(x: SEXP, length: R_xlen_t) {
        Runtime::with_current(|current| {
            if length < 0 {
                bail!("invalid negative 'newlen'");
            } else if length as usize == x.len() {
                return Ok(());
            } else if !is_resizable(x) {
                bail!("not a resizable vector");
            } else if length > x.true_len() {
                bail!("'newlen' is too large");
            }
            if let Some(rt) = current.filter(|_| x.ty().holds_objects()) {
                let blank = if x.ty() == Type::String { rt.heap.blank_string } else { Sexp::NIL };
                (length as usize..x.len()).for_each(|index| x.set_elt(index, blank));
            }
            [Known::Names, Known::Dim, Known::Dimnames].into_iter().for_each(|name| x.remove_attr(name));
            set_length("R_resizeVector", x, length)
        })
    }

    /// A copy cut or padded to `length`.
    fn Rf_xlengthgets(rt, x: SEXP, length: R_xlen_t) -> SEXP { with_length(rt, x, length) }
    fn Rf_lengthgets(rt, x: SEXP, length: R_len_t) -> SEXP { with_length(rt, x, length as R_xlen_t) }
    /// The length of anything, which must fit an `int`.
    leaf fn Rf_length(x: SEXP) -> R_len_t { short(any_length(x)) }
    leaf fn Rf_xlength(x: SEXP) -> R_xlen_t { Ok(any_length(x) as R_xlen_t) }
}

fn with_length(rt: &Runtime, x: Sexp, length: R_xlen_t) -> Result<Sexp> {
    crate::check::must_be_protected(&rt.heap, "lengthgets", &[x])?;
    if x.ty() == Type::Expression {
        bail!("unimplemented type 'expression' in 'length<-'");
    }
    if x.ty().is_vector() && length == x.len() as R_xlen_t {
        return Ok(rt.heap.shallow_duplicate(x));
    }
    rt.heap.with_length(x, usize::try_from(length).map_err(|_| error!("invalid value"))?)
}

#[inline]
fn any_length(x: Sexp) -> usize {
    Runtime::with_current(|current| match current.filter(|_| x.ty() == Type::Environment) {
        Some(rt) => rt.heap.bindings(Env::of(x)).len(),
        None => x.len(),
    })
}
