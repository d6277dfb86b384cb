//! Questions about an object's type and shape.

use crate::capi::prelude::*;

macro_rules! predicates {
    ($($(#[$doc:meta])* $name:ident |$x:ident| $answer:expr;)*) => {$(entry! {
        $(#[$doc])*
        leaf fn $name($x: SEXP) -> Rboolean { Ok($answer.into()) }
    })*};
}

fn is_short_vector(x: Sexp) -> bool {
    x.ty().is_vector() && x.len() <= 1
}

predicates! {
    Rf_isNull |x| x.is_nil();
    Rf_isSymbol |x| x.ty() == Type::Symbol;
    Rf_isLogical |x| x.ty() == Type::Logical;
    /// False for a factor.
    Rf_isInteger |x| x.ty() == Type::Integer && !x.is_factor();
    Rf_isReal |x| x.ty() == Type::Real;
    Rf_isComplex |x| x.ty() == Type::Complex;
    Rf_isString |x| x.ty() == Type::String;
    Rf_isExpression |x| x.ty() == Type::Expression;
    Rf_isEnvironment |x| x.ty() == Type::Environment;
    Rf_isObject |x| x.is_object();
    Rf_isS4 |x| x.flag(Flag::S4);
    /// Logical, integer or double, and not a factor.
    Rf_isNumeric |x| x.ty().is_number() && !x.is_factor();
    /// Numeric or complex.
    Rf_isNumber |x| (x.ty().is_number() && !x.is_factor()) || x.ty() == Type::Complex;
    Rf_isVector |x| x.ty().is_vector();
    Rf_isVectorAtomic |x| x.ty().is_atomic();
    Rf_isVectorList |x| x.ty().is_list();
    /// A list or `R_NilValue`.
    Rf_isNewList |x| matches!(x.ty(), Type::Nil | Type::List);
    /// A pairlist or `R_NilValue`.
    Rf_isList |x| matches!(x.ty(), Type::Nil | Type::Pairlist);
    Rf_isPairList |x| x.is_nil() || x.ty().is_cons();
    Rf_isLanguage |x| matches!(x.ty(), Type::Nil | Type::Language);
    Rf_isFunction |x| x.ty().is_function();
    Rf_isPrimitive |x| matches!(x.ty(), Type::Builtin | Type::Special);
    Rf_isArray |x| x.ty().is_vector() && !x.dim().is_empty();
    Rf_isMatrix |x| x.ty().is_vector() && x.is_matrix();
    Rf_isTs |x| x.ty().is_vector() && !x.attr(Known::Tsp).is_nil();
    Rf_isFactor |x| x.is_factor();
    Rf_isOrdered |x| x.ty() == Type::Integer && x.inherits("ordered");
    Rf_isUnordered |x| x.is_factor() && !x.inherits("ordered");
    Rf_isFrame |x| x.inherits("data.frame");
    Rf_isDataFrame |x| x.inherits("data.frame");
    Rf_isScalarString |x| x.ty() == Type::String && x.len() == 1;
    Rf_isValidString |x| x.ty() == Type::String && !x.is_empty();
    /// A character vector whose first string is not empty.
    Rf_isValidStringF |x| x.ty() == Type::String && !x.is_empty() && !x.elt(0).is_empty();
    /// A symbol of the form `%name%`.
    Rf_isUserBinop |x| x.name().len() >= 2 && x.name().starts_with('%') && x.name().ends_with('%');
    /// A list whose elements are all vectors of at most one element.
    Rf_isVectorizable |x| match x.ty() {
        Type::List => x.elts().into_iter().all(is_short_vector),
        ty => matches!(ty, Type::Nil | Type::Pairlist) && x.cars().all(is_short_vector),
    };
    /// Whether a string is empty, or is `R_NilValue`.
    Rf_StringBlank |x| x.is_empty();
    Rf_charIsASCII |x| x.is_ascii();
    Rf_charIsUTF8 |x| x.is_ascii()
        || matches!(x.encoding(), crate::heap::Encoding::Native | crate::heap::Encoding::Utf8);
    Rf_charIsLatin1 |x| x.is_ascii() || x.encoding() == crate::heap::Encoding::Latin1;
    R_isTRUE |x| x.ty() == Type::Logical && x.len() == 1 && !matches!(x.int(0), 0 | NA_INTEGER);
}

/// The number of rows, for `axis` 0, or of columns, taking a vector for one column.
pub(super) fn extent(x: Sexp, axis: usize) -> Result<c_int> {
    match &*x.dim() {
        _ if !x.ty().is_vector() && !matches!(x.ty(), Type::Nil | Type::Pairlist | Type::Language) => {
            Err(crate::check::wrong_type(error!("object is not a matrix")))
        }
        [] if axis == 0 => super::vectors::short(x.len()),
        dim => Ok(dim.get(axis).copied().unwrap_or(1)),
    }
}

fn dispatched_extent(rt: &Runtime, x: Sexp, function: &str) -> Result<R_xlen_t> {
    Ok(rt.heap.as_real(rt.call_base(function, [x], rt.heap.global_env)?) as R_xlen_t)
}

entry! {
    leaf fn Rf_nrows(x: SEXP) -> c_int { extent(x, 0) }
    leaf fn Rf_ncols(x: SEXP) -> c_int { extent(x, 1) }
    /// `NROW(x)`, which also understands data frames.
    fn R_nrow(rt, x: SEXP) -> R_xlen_t { dispatched_extent(rt, x, "NROW") }
    fn R_ncol(rt, x: SEXP) -> R_xlen_t { dispatched_extent(rt, x, "NCOL") }
    leaf fn Rf_nlevels(x: SEXP) -> c_int { Ok(if x.is_factor() { x.attr(Known::Levels).len() as c_int } else { 0 }) }
    /// Whether two arrays have the same dimensions.
    leaf fn Rf_conformable(x: SEXP, y: SEXP) -> Rboolean { Ok((x.dim() == y.dim()).into()) }
    /// Whether `name` is in the class attribute of `x`. An S4 object's superclasses are not.
    leaf fn Rf_inherits(x: SEXP, name: *const c_char) -> Rboolean {
        Ok((x.is_object() && x.class().elts().iter().any(|class| class.has_bytes(name.c_bytes()))).into())
    }
}
