//! Making, copying and converting objects.

use crate::base::print::first_as_printed;
use crate::capi::prelude::*;
use crate::check;
use crate::heap::{Allocator, Heap};
use crate::object;
use crate::object::Strictness;

pub type R_allocator_t = Allocator;

fn size(length: impl TryInto<usize>) -> Result<usize> {
    length.try_into().map_err(|_| error!("negative length vectors are not allowed"))
}

fn cells(h: &Heap, ty: Type, length: usize) -> Sexp {
    let list = h.pairlist(std::iter::repeat_n(Sexp::NIL, length));
    list.non_nil().inspect(|first| first.set_type(ty));
    list
}

#[inline]
pub(super) fn vector(h: &Heap, code: SEXPTYPE, length: R_xlen_t) -> Result<Sexp> {
    match (type_from_code(code)?, size(length)?) {
        (ty, length) if ty.is_vector() => Ok(check::unwritten(h, h.unfilled_vector(ty, length))),
        (Type::Nil, _) => Ok(Sexp::NIL),
        (ty @ (Type::Pairlist | Type::Language), length) => Ok(cells(h, ty, length)),
        (Type::Char, _) => bail!("use of allocVector(CHARSXP ...) is not allowed"),
        (ty, length) => bail!("invalid type/length ({ty}/{length}) in vector allocation"),
    }
}

fn array(h: &Heap, code: SEXPTYPE, dim: Sexp, what: &str) -> Result<Sexp> {
    if dim.ints().iter().any(|&extent| extent < 0) {
        bail!("negative extents to {what}");
    }
    let length = dim.ints().iter().fold(1, |length: R_xlen_t, &extent| length.saturating_mul(extent as R_xlen_t));
    let array = vector(h, code, length)?;
    h.set_attr(array, Known::Dim, dim).map(|()| array)
}

/// Fills `to` from `from`, recycled, with element `k` of the source going to `position(k)`.
fn fill(h: &Heap, to: Sexp, from: Sexp, position: impl Fn(usize) -> usize) -> Result<()> {
    if to.ty() != from.ty() {
        bail!("vector types do not match in copyVector");
    }
    h.scatter(to, &(0..to.len()).map(position).collect::<Vec<_>>(), from);
    Ok(())
}

fn matrix_position(matrix: Sexp, by_row: Rboolean) -> Result<impl Fn(usize) -> usize> {
    let (rows, columns) =
        (super::predicates::extent(matrix, 0)? as usize, super::predicates::extent(matrix, 1)? as usize);
    Ok(move |k: usize| if by_row != 0 { k / columns + k % columns * rows } else { k })
}

fn as_truth(h: &Heap, x: Sexp) -> Result<bool> {
    match h.as_logical(x) {
        _ if x.len() > 1 => bail!("'length = {}' in coercion to 'logical(1)'", x.len()),
        NA_INTEGER => bail!("NA in coercion to boolean"),
        truth => Ok(truth != 0),
    }
}

entry! {
    /// A vector whose numbers or bytes are not yet set. Strings start empty, and list elements `R_NilValue`.
    fn Rf_allocVector(rt, ty: SEXPTYPE, length: R_xlen_t) -> SEXP { vector(&rt.heap, ty, length) }
    /// A vector in memory from `allocator`, unless that is null.
    fn Rf_allocVector3(rt, ty: SEXPTYPE, length: R_xlen_t, allocator: *mut R_allocator_t) -> SEXP {
        match type_from_code(ty)? {
            ty if ty.is_vector() && !allocator.is_null() => {
                // SAFETY: the caller's allocator.
                Ok(unsafe { rt.heap.custom_vector(ty, size(length)?, allocator.load()) })
            }
            _ => vector(&rt.heap, ty, length),
        }
    }
    fn Rf_allocMatrix(rt, ty: SEXPTYPE, rows: c_int, columns: c_int) -> SEXP {
        array(&rt.heap, ty, rt.heap.ints([rows, columns]), "matrix")
    }
    fn Rf_alloc3DArray(rt, ty: SEXPTYPE, rows: c_int, columns: c_int, faces: c_int) -> SEXP {
        array(&rt.heap, ty, rt.heap.ints([rows, columns, faces]), "3D array")
    }
    fn Rf_allocArray(rt, ty: SEXPTYPE, dim: SEXP) -> SEXP {
        array(&rt.heap, ty, rt.heap.shallow_duplicate(dim), "array")
    }
    fn Rf_allocList(rt, length: c_int) -> SEXP { Ok(cells(&rt.heap, Type::Pairlist, length.max(0) as usize)) }
    fn Rf_allocLang(rt, length: c_int) -> SEXP { Ok(cells(&rt.heap, Type::Language, length.max(0) as usize)) }
    fn Rf_allocS4Object(rt) -> SEXP { Ok(rt.heap.s4_object()) }
    /// An object of three pointers, all `R_NilValue`.
    fn Rf_allocSExp(rt, ty: SEXPTYPE) -> SEXP {
        match type_from_code(ty)? {
            Type::Nil => Ok(Sexp::NIL),
            ty if ty.is_cons() => Ok(cells(&rt.heap, ty, 1)),
            ty @ (Type::Closure | Type::Environment | Type::Promise | Type::S4 | Type::ExternalPtr) => {
                check::cxxr_forbids(format_args!("allocSExp of a {ty}"))?;
                Ok(rt.heap.node(ty, Sexp::NIL, Sexp::NIL, Sexp::NIL))
            }
            ty => bail!("can't allocate type {ty} with allocSExp()"),
        }
    }
    /// A vector with these names. The array ends with an empty string.
    fn Rf_mkNamed(rt, ty: SEXPTYPE, names: *mut *const c_char) -> SEXP {
        let names = (0..).map(|index| names.text_at(index).c_text()).take_while(|name| !name.is_empty());
        let names = rt.heap.strings(names);
        let named = vector(&rt.heap, ty, names.len() as R_xlen_t)?;
        rt.heap.set_attr(named, Known::Names, names).map(|()| named)
    }

    /// A shared constant, which needs no protection and must not be changed.
    steady fn Rf_ScalarLogical(rt, value: c_int) -> SEXP {
        Ok(check::obtained(&rt.heap, rt.heap.shared_logical(value)))
    }
    fn Rf_ScalarInteger(rt, value: c_int) -> SEXP { Ok(rt.heap.int(value)) }
    fn Rf_ScalarReal(rt, value: f64) -> SEXP { Ok(rt.heap.real(value)) }
    fn Rf_ScalarComplex(rt, value: Rcomplex) -> SEXP { Ok(rt.heap.complex(value)) }
    fn Rf_ScalarRaw(rt, value: Rbyte) -> SEXP { Ok(rt.heap.raw(&[value])) }
    fn Rf_ScalarString(rt, value: SEXP) -> SEXP {
        if value.ty() != Type::Char {
            return Err(check::wrong_type(error!(
                "Value of SET_STRING_ELT() must be a 'CHARSXP' not a '{}'",
                value.ty()
            )));
        }
        Ok(rt.heap.string_of(value))
    }

    fn Rf_duplicate(rt, x: SEXP) -> SEXP { Ok(rt.heap.duplicate(x)) }
    /// A copy that shares its elements with `x`.
    fn Rf_shallow_duplicate(rt, x: SEXP) -> SEXP {
        Ok(check::shallow_copy(&rt.heap, x, rt.heap.shallow_duplicate(x)))
    }
    /// `x` itself, marked so that it is copied before any change.
    leaf fn Rf_lazy_duplicate(x: SEXP) -> SEXP { Ok(x.frozen()) }
    /// A copy whose attributes may be changed.
    fn R_duplicate_attr(rt, x: SEXP) -> SEXP { Ok(rt.heap.duplicate(x)) }
    fn R_shallow_duplicate_attr(rt, x: SEXP) -> SEXP { Ok(rt.heap.shallow_duplicate(x)) }
    /// GNU R may wrap `x` to avoid a later copy. rsub has no wrappers, and gives `x`.
    leaf fn R_tryWrap(x: SEXP) -> SEXP { Ok(x) }
    /// Fills `to` with the elements of `from`, recycled.
    steady fn Rf_copyVector(rt, to: SEXP, from: SEXP) { fill(&rt.heap, to, from, |k| k) }
    steady fn Rf_copyMatrix(rt, to: SEXP, from: SEXP, by_row: Rboolean) {
        fill(&rt.heap, to, from, matrix_position(to, by_row)?)
    }
    fn Rf_copyListMatrix(rt, to: SEXP, from: SEXP, by_row: Rboolean) {
        let values = rt.heap.coerce(to, Type::List)?;
        fill(&rt.heap, values, rt.heap.duplicate(rt.heap.coerce(from, Type::List)?), matrix_position(to, by_row)?)?;
        to.cells().zip(values.elts()).for_each(|(cell, value)| cell.set_car(value));
        Ok(())
    }

    /// `x` itself if it has type `ty`, or else a converted copy.
    fn Rf_coerceVector(rt, x: SEXP, ty: SEXPTYPE) -> SEXP {
        let ty = type_from_code(ty)?;
        match (x.as_sequence(), x.ty(), ty) {
            // As `as.expression(NULL)` has one element.
            (_, Type::Nil, Type::Expression) => return Ok(rt.heap.vector(ty, 1)),
            _ if x.has_attributes() => {}
            (Some(run), Type::Integer, Type::Real) => return Ok(rt.heap.sequence(ty, run.start, run.step, run.length)),
            (_, Type::Integer, Type::String) if !x.flag(Flag::ALTREP) || x.as_sequence().is_some() => {
                return Ok(rt.heap.converted_numerals(rt.heap.own_integers(check::all_were_written(x)?)));
            }
            _ => {}
        }
        // A list gets the elements as they are, and one that is unwritten shows when it is read from there.
        rt.heap.coerce(if x.ty() == ty || ty == Type::List { x } else { check::all_were_written(x)? }, ty)
    }
    fn Rf_PairToVectorList(rt, x: SEXP) -> SEXP { Ok(rt.heap.tagged_list(x.tagged())) }
    fn Rf_VectorToPairList(rt, x: SEXP) -> SEXP {
        Ok(rt.heap.copy_most_attributes(x, rt.heap.pairlist(rt.heap.tagged_elements(x))))
    }
    fn Rf_asCharacterFactor(rt, x: SEXP) -> SEXP { rt.heap.factor_labels(x) }
    /// The first element converted, or `NA`.
    steady fn Rf_asLogical(rt, x: SEXP) -> c_int { Ok(rt.heap.as_logical(check::first_was_written(x)?)) }
    steady fn Rf_asInteger(rt, x: SEXP) -> c_int { Ok(rt.heap.as_int(check::first_was_written(x)?)) }
    steady fn Rf_asReal(rt, x: SEXP) -> f64 { Ok(rt.heap.as_real(check::first_was_written(x)?)) }
    steady fn Rf_asComplex(rt, x: SEXP) -> Rcomplex { Ok(rt.heap.as_complex(check::first_was_written(x)?)) }
    /// A double or complex number reads as `print` shows it.
    steady fn Rf_asChar(rt, x: SEXP) -> SEXP {
        let text = first_as_printed(rt, check::first_was_written(x)?);
        if matches!(x.ty(), Type::Integer | Type::Real | Type::Complex) {
            check::could_collect(&rt.heap, &[x, text]);
        }
        Ok(text)
    }
    /// A single `TRUE` or `FALSE`; anything else is an error.
    steady fn Rf_asBool(rt, x: SEXP) -> rsub_bool { as_truth(&rt.heap, x) }
    steady fn Rf_asRboolean(rt, x: SEXP) -> Rboolean { as_truth(&rt.heap, x).map(Rboolean::from) }
    /// `identical`. `flags` is a sum of `IDENT_` constants: 16 for R's defaults.
    steady fn R_compute_identical(rt, x: SEXP, y: SEXP, flags: c_int) -> Rboolean {
        let (x, y) = (check::all_were_written(x)?, check::all_were_written(y)?);
        Ok(object::identical_with(&rt.heap, x, y, Strictness(flags)).into())
    }
}
