//! Lengths, data pointers and elements of vectors. None needs a runtime, so worker threads may call them.

use crate::capi::prelude::*;
use crate::check;
use crate::heap::altrep::{self, Method};
use crate::heap::{Element, Heap};

#[cold]
fn wrong_type(accessor: &str, wanted: Type, x: Sexp) -> crate::guard::Error {
    let wanted = if wanted == Type::Real { "numeric" } else { wanted.name() };
    let wanted = match wanted {
        "character" => "character vector",
        "char" => "CHARSXP",
        other => other,
    };
    check::wrong_type(error!("{accessor}() can only be applied to a '{wanted}', not a '{}'", x.ty()))
}

/// Whether an accessor for `wanted` takes `x`. Those for integers also take logicals, and those for lists expressions.
#[inline(always)]
fn checked(accessor: &str, wanted: Type, x: Sexp) -> Result<Sexp> {
    match (wanted, x.ty()) {
        (wanted, ty) if wanted == ty => Ok(x),
        (Type::Integer, Type::Logical) | (Type::List, Type::WeakRef) => Ok(x),
        (Type::List, Type::Expression) => {
            check::cxxr_forbids(format_args!("{accessor} on an expression vector")).map(|()| x)
        }
        _ => Err(wrong_type(accessor, wanted, x)),
    }
}

/// Runs an ALTREP method, whose temporaries would otherwise pile up in the foreign caller's scope.
#[cold]
fn in_scope<T>(body: impl FnOnce() -> T) -> T {
    Heap::with_current(|h| {
        let (scope, value) = (h.map(Heap::scope), body());
        h.zip(scope).inspect(|(h, scope)| h.end_scope(*scope));
        value
    })
}

#[inline(always)]
pub(in crate::capi) fn data<T>(x: Sexp, writable: bool) -> *mut T {
    if x.flag(Flag::ALTREP) { in_scope(|| altrep::data(x, writable).cast()) } else { plain_data(x) }
}

/// Packages store through pointers that they got to read with, so every pointer to objects counts as exposed.
#[inline(always)]
fn plain_data<T>(x: Sexp) -> *mut T {
    x.expose();
    x.plain_data()
}

fn data_if_ready<T>(x: Sexp) -> *const T {
    if x.flag(Flag::ALTREP) { altrep::data_if_ready(x).unwrap_or(std::ptr::null()).cast() } else { plain_data(x) }
}

fn any_data(accessor: &str, x: Sexp) -> Result<Sexp> {
    // Code that copies no elements out of `NULL` still asks for its data.
    if x.ty().has_data() || x.is_nil() {
        Ok(x)
    } else {
        Err(check::wrong_type(error!("{accessor}: cannot get data pointer of '{}' objects", x.ty())))
    }
}

/// Whether `x` is an ordinary vector of type `ty` with room for `index`.
#[inline(always)]
fn has_slot(x: Sexp, ty: Type, index: R_xlen_t) -> bool {
    x.is_plain(ty) && (index as usize) < x.capacity()
}

#[inline(always)]
fn is_plain_vector(x: Sexp) -> bool {
    !x.is_null_pointer() && x.ty().has_data() && !x.flag(Flag::ALTREP)
}

/// The index of an element of an ordinary vector. The spare room of a shrunk vector counts as inside it.
#[inline(always)]
fn within(accessor: &str, x: Sexp, index: R_xlen_t) -> Result<usize> {
    #[cold]
    fn outside(accessor: &str, x: Sexp, index: R_xlen_t) -> crate::guard::Error {
        let verb = if accessor.starts_with("SET") { "to set" } else { "access" };
        check::out_of_bounds(x, error!("attempt {verb} index {index}/{} in {accessor}", x.len()))
    }
    if (index as usize) < x.capacity() { Ok(index as usize) } else { Err(outside(accessor, x, index)) }
}

#[inline(always)]
fn element<T: Element>(accessor: &str, x: Sexp, index: R_xlen_t) -> Result<T> {
    if x.flag(Flag::ALTREP) {
        return Ok(in_scope(|| altrep::element(x, index as usize)));
    }
    let index = within(accessor, x, index)?;
    // SAFETY: the accessor has checked the type, and the index is inside the allocation.
    Ok(unsafe { x.plain_data::<T>().add(index).read() })
}

#[inline(always)]
fn set_element<T: Element>(accessor: &str, x: Sexp, index: R_xlen_t, value: T) -> Result<()> {
    if x.flag(Flag::ALTREP) {
        // SAFETY: the accessor has checked the type, and as in GNU R the caller answers for an ALTREP vector's index.
        unsafe { Given::new(data::<T>(x, true)) }.skip(index as usize).store(value);
    } else {
        // SAFETY: the accessor has checked the type, and the index is inside the allocation.
        unsafe { x.replace_element(within(accessor, x, index)?, value) };
    }
    Ok(())
}

#[inline(always)]
fn set_object(accessor: &str, x: Sexp, index: R_xlen_t, value: Sexp) -> Result<()> {
    if x.flag(Flag::ALTREP) {
        let stored = in_scope(|| altrep::own_set_element(x, index, value));
        return stored.ok_or_else(|| error!("this ALTREP class has no Set_elt method"));
    }
    // The old element keeps its count, since C may have copied it elsewhere without one.
    set_element(accessor, x, index, if value.is_null_pointer() { value } else { value.retain() })
}

fn region<T: Element>(x: Sexp, start: R_xlen_t, count: R_xlen_t, buffer: InOut<T>) -> R_xlen_t {
    let ready = data_if_ready::<T>(x);
    if ready.is_null() && altrep::has_method(x, Method::GetRegion) {
        return altrep::get_region(x, start, count, buffer.raw().cast()).unwrap_or(0);
    }
    let count = count.min(x.len() as R_xlen_t - start).max(0);
    let buffer = buffer.elements_mut(count);
    if ready.is_null() {
        buffer.iter_mut().zip(start as usize..).for_each(|(slot, index)| *slot = x.get(index));
    } else if count > 0 {
        // SAFETY: these are the vector's own data.
        buffer.copy_from_slice(&unsafe { Given::new(ready) }.elements(x.len())[start as usize..][..count as usize]);
    }
    count
}

#[inline(always)]
pub(super) fn short(length: usize) -> Result<c_int> {
    c_int::try_from(length).map_err(|_| error!("long vectors not supported yet"))
}

#[inline(always)]
fn vector_length(x: Sexp) -> Result<usize> {
    if is_plain_vector(x) {
        Ok(x.plain_len())
    } else if !x.is_null_pointer() && x.ty().has_data() {
        Ok(x.len())
    } else if x.is_null_pointer() || x.is_nil() {
        Ok(0)
    } else {
        Err(check::wrong_type(error!("LENGTH or similar applied to {} object", x.ty())))
    }
}

/// The accessors of one atomic type.
macro_rules! accessors {
    (
        $ty:ident, $element:ty:
        $all:ident $read_only:ident $plain:ident $if_ready:ident $get:ident $set:ident $region:ident
    ) => {
        entry! {
            /// The data, to read and write. An ALTREP vector is expanded.
            leaf fn $all(x: SEXP) -> *mut $element where (x.is_plain(Type::$ty)) {
                Ok(data(checked(stringify!($all), Type::$ty, x)?, true))
            }
            /// The data, to read.
            leaf fn $read_only(x: SEXP) -> *const $element where (x.is_plain(Type::$ty)) {
                Ok(data::<$element>(checked(stringify!($all), Type::$ty, x)?, false).cast_const())
            }
            /// The data of a vector that is not an ALTREP one.
            leaf fn $plain(x: SEXP) -> *mut $element { Ok(data(checked(stringify!($plain), Type::$ty, x)?, true)) }
            /// The data, or null if getting them would expand the vector.
            leaf fn $if_ready(x: SEXP) -> *const $element {
                Ok(data_if_ready(checked(stringify!($all), Type::$ty, x)?))
            }
            leaf fn $get(x: SEXP, i: R_xlen_t) -> $element where (has_slot(x, Type::$ty, i)) {
                element(stringify!($get), checked(stringify!($get), Type::$ty, x)?, i)
                    .and_then(|value| check::was_written(x, i as usize, value))
            }
            leaf fn $set(x: SEXP, i: R_xlen_t, value: $element) where (has_slot(x, Type::$ty, i)) {
                set_element(stringify!($set), checked(stringify!($set), Type::$ty, x)?, i, value)
            }
            /// Copies up to `n` elements from position `i` on, and gives how many there were.
            leaf fn $region(x: SEXP, i: R_xlen_t, n: R_xlen_t, buffer: *mut $element) -> R_xlen_t {
                let range = i as usize..i.saturating_add(n.max(0)) as usize;
                let x = check::were_written(checked(stringify!($region), Type::$ty, x)?, range)?;
                Ok(region(x, i, n, buffer))
            }
        }
    };
}

accessors!(Logical, c_int: LOGICAL LOGICAL_RO LOGICAL0 LOGICAL_OR_NULL LOGICAL_ELT SET_LOGICAL_ELT LOGICAL_GET_REGION);
accessors!(Integer, c_int: INTEGER INTEGER_RO INTEGER0 INTEGER_OR_NULL INTEGER_ELT SET_INTEGER_ELT INTEGER_GET_REGION);
accessors!(Real, f64: REAL REAL_RO REAL0 REAL_OR_NULL REAL_ELT SET_REAL_ELT REAL_GET_REGION);
accessors!(Complex, Rcomplex: COMPLEX COMPLEX_RO COMPLEX0 COMPLEX_OR_NULL COMPLEX_ELT SET_COMPLEX_ELT
    COMPLEX_GET_REGION);
accessors!(Raw, Rbyte: RAW RAW_RO RAW0 RAW_OR_NULL RAW_ELT SET_RAW_ELT RAW_GET_REGION);

macro_rules! hints {
    ($($sorted:ident $no_na:ident)*) => {$(entry! {
        /// What an ALTREP class knows of the order, or `UNKNOWN_SORTEDNESS`.
        leaf fn $sorted(x: SEXP) -> c_int {
            Ok(x.flag(Flag::ALTREP).then(|| altrep::sortedness(x)).flatten().unwrap_or(NA_INTEGER))
        }
        /// Whether an ALTREP class knows that there is no `NA`.
        leaf fn $no_na(x: SEXP) -> c_int {
            Ok(x.flag(Flag::ALTREP).then(|| altrep::has_no_na(x)).flatten().unwrap_or(0))
        }
    })*};
}

hints!(LOGICAL_IS_SORTED LOGICAL_NO_NA INTEGER_IS_SORTED INTEGER_NO_NA REAL_IS_SORTED REAL_NO_NA STRING_IS_SORTED
    STRING_NO_NA);

entry! {
    /// The length of a vector, which must fit an `int`.
    leaf fn LENGTH(x: SEXP) -> c_int where (is_plain_vector(x) && x.plain_len() <= c_int::MAX as usize) {
        short(vector_length(x)?)
    }
    leaf fn XLENGTH(x: SEXP) -> R_xlen_t where (is_plain_vector(x)) {
        Ok(vector_length(x)? as R_xlen_t)
    }
    leaf fn LENGTH_EX(x: SEXP, _file: *const c_char, _line: c_int) -> c_int { short(vector_length(x)?) }
    leaf fn XLENGTH_EX(x: SEXP) -> R_xlen_t { Ok(vector_length(x)? as R_xlen_t) }
    leaf fn IS_LONG_VEC(x: SEXP) -> c_int { Ok(short(vector_length(x)?).is_err().into()) }
    leaf fn IS_SCALAR(x: SEXP, ty: c_int) -> c_int { Ok((x.ty() as c_int == ty && x.flag(Flag::SCALAR)).into()) }

    /// The bytes of a string, with a final NUL.
    leaf fn R_CHAR(x: SEXP) -> *const c_char where (x.ty() == Type::Char) {
        Ok(checked("CHAR", Type::Char, x)?.plain_data::<c_char>().cast_const())
    }
    leaf fn STRING_ELT(x: SEXP, i: R_xlen_t) -> SEXP where (has_slot(x, Type::String, i)) {
        element("STRING_ELT", checked("STRING_ELT", Type::String, x)?, i)
    }
    leaf fn SET_STRING_ELT(x: SEXP, i: R_xlen_t, value: SEXP)
        where (has_slot(x, Type::String, i) && value.ty() == Type::Char)
    {
        if value.ty() != Type::Char {
            return Err(check::wrong_type(error!(
                "Value of SET_STRING_ELT() must be a 'CHARSXP' not a '{}'",
                value.ty()
            )));
        }
        set_object("SET_STRING_ELT", checked("SET_STRING_ELT", Type::String, x)?, i, value)
    }
    leaf fn VECTOR_ELT(x: SEXP, i: R_xlen_t) -> SEXP where (has_slot(x, Type::List, i)) {
        element("VECTOR_ELT", checked("VECTOR_ELT", Type::List, x)?, i)
    }
    /// Gives `value`.
    leaf fn SET_VECTOR_ELT(x: SEXP, i: R_xlen_t, value: SEXP) -> SEXP where (has_slot(x, Type::List, i)) {
        set_object("SET_VECTOR_ELT", checked("SET_VECTOR_ELT", Type::List, x)?, i, value).map(|()| value)
    }
    /// An element of an expression vector.
    leaf fn XVECTOR_ELT(x: SEXP, i: R_xlen_t) -> SEXP {
        element("XVECTOR_ELT", checked("XVECTOR_ELT", Type::Expression, x)?, i)
    }
    leaf fn SET_XVECTOR_ELT(x: SEXP, i: R_xlen_t, value: SEXP) -> SEXP {
        set_object("SET_XVECTOR_ELT", checked("SET_XVECTOR_ELT", Type::Expression, x)?, i, value).map(|()| value)
    }

    leaf fn STRING_PTR(x: SEXP) -> *mut SEXP { Ok(data(checked("STRING_PTR", Type::String, x)?, true)) }
    leaf fn STRING_PTR_RO(x: SEXP) -> *const SEXP {
        Ok(data::<Sexp>(checked("STRING_PTR_RO", Type::String, x)?, false).cast_const())
    }
    leaf fn VECTOR_PTR(x: SEXP) -> *mut SEXP { Ok(data(checked("VECTOR_PTR", Type::List, x)?, true)) }
    leaf fn VECTOR_PTR_RO(x: SEXP) -> *const SEXP {
        Ok(data::<Sexp>(checked("VECTOR_PTR_RO", Type::List, x)?, false).cast_const())
    }
    /// The data of a vector of any type.
    leaf fn DATAPTR(x: SEXP) -> *mut c_void where (is_plain_vector(x)) {
        Ok(data(any_data("DATAPTR", x)?, true))
    }
    leaf fn DATAPTR_RO(x: SEXP) -> *const c_void { Ok(data::<c_void>(any_data("DATAPTR_RO", x)?, false).cast_const()) }
    leaf fn DATAPTR_OR_NULL(x: SEXP) -> *const c_void { Ok(data_if_ready(any_data("DATAPTR_OR_NULL", x)?)) }
    leaf fn STDVEC_DATAPTR(x: SEXP) -> *mut c_void { Ok(plain_data(x)) }
}
