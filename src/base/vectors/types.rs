//! Asking about types, and converting between them.

use crate::base::prelude::*;
use crate::eval::Test;
use crate::heap::Flag;
use crate::object;
use crate::object::Strictness;

/// A primitive that answers a question about one object.
macro_rules! test {
    ($name:literal, |$x:ident| $answer:expr) => {
        pure_primitive($name, "x", |h, args| args.first().map(|$x| h.shared_logical($answer.into()))).fast_path(
            |h, $x, second| (second == Sexp::MISSING && $x != Sexp::MISSING).then(|| h.shared_logical($answer.into())),
        )
    };
}

macro_rules! conversion {
    ($name:literal, $ty:expr) => {
        pure_primitive($name, "x = NULL, ...", |h, args| as_atomic(h, args.first()?, $ty))
            .fast_path(|_, x, second| (second == Sexp::MISSING && x.ty() == $ty && !x.has_attributes()).then_some(x))
    };
}

pub const TABLE: &[Builtin] = &[
    pure_function("typeof", "x", |h, args| Ok(h.word(h.type_name(args.first()?)))),
    test!("is.null", |x| x.is_nil()),
    test!("is.logical", |x| x.ty() == Type::Logical),
    test!("is.integer", |x| x.ty() == Type::Integer && !x.is_factor()),
    test!("is.double", |x| x.ty() == Type::Real),
    test!("is.complex", |x| x.ty() == Type::Complex),
    test!("is.character", |x| x.ty() == Type::String),
    test!("is.raw", |x| x.ty() == Type::Raw),
    test!("is.symbol", |x| x.ty() == Type::Symbol),
    test!("is.environment", |x| x.as_environment().is_some()),
    test!("is.list", |x| matches!(x.ty(), Type::List | Type::Pairlist)),
    test!("is.pairlist", |x| matches!(x.ty(), Type::Nil | Type::Pairlist)),
    test!("is.expression", |x| x.ty() == Type::Expression),
    test!("is.call", |x| x.ty() == Type::Language),
    test!("is.language", |x| matches!(x.ty(), Type::Symbol | Type::Language | Type::Expression)),
    test!("is.function", |x| x.ty().is_function()),
    test!("is.primitive", |x| matches!(x.ty(), Type::Builtin | Type::Special)),
    pure_primitive("is.atomic", "x", |h, args| {
        let x = args.first()?;
        Ok(h.logical(x.ty().is_atomic() || (x.is_nil() && !h.follows(Change::NullIsNotAtomic))))
    }),
    test!("is.recursive", |x| x.ty().is_list()
        || x.ty().is_cons()
        || x.ty().is_function()
        || x.ty() == Type::Environment),
    test!("is.object", |x| x.is_object()),
    test!("isS4", |x| x.flag(Flag::S4)),
    test!("is.numeric", |x| matches!(x.ty(), Type::Integer | Type::Real) && !x.is_factor()).generic(),
    test!("is.matrix", |x| x.ty().is_vector() && x.is_matrix()).generic(),
    test!("is.array", |x| x.ty().is_vector() && !x.dim().is_empty()).generic(),
    pure_function("isTRUE", "x", |h, args| Ok(is_truth(h, args.first()?, true)))
        .typed(Op::Test(Test::Is(true)))
        .fast_path(|h, x, y| (y == Sexp::MISSING && !x.flag(Flag::ALTREP)).then(|| is_truth(h, x, true))),
    pure_function("isFALSE", "x", |h, args| Ok(is_truth(h, args.first()?, false)))
        .typed(Op::Test(Test::Is(false)))
        .fast_path(|h, x, y| (y == Sexp::MISSING && !x.flag(Flag::ALTREP)).then(|| is_truth(h, x, false))),
    pure_function("is.vector", "x, mode = 'any'", is_vector),
    conversion!("as.logical", Type::Logical).generic().typed(Op::Convert(Type::Logical)),
    conversion!("as.integer", Type::Integer).generic().typed(Op::Convert(Type::Integer)),
    conversion!("as.double", Type::Real).generic().typed(Op::Convert(Type::Real)),
    conversion!("as.complex", Type::Complex).generic(),
    conversion!("as.character", Type::String).generic(),
    conversion!("as.raw", Type::Raw).generic(),
    pure_function("as.vector", "x, mode = 'any'", as_vector).generic(),
    primitive("storage.mode<-", "x, value", set_storage_mode),
    pure_function(
        "identical",
        "x, y, num.eq = TRUE, single.NA = TRUE, attrib.as.set = TRUE, ignore.bytecode = TRUE, \
         ignore.environment = FALSE, ignore.srcref = TRUE, extptr.as.ref = FALSE",
        identical,
    ),
];

fn is_truth(h: &Heap, x: Sexp, truth: bool) -> Sexp {
    let value = (x.ty() == Type::Logical && x.len() == 1).then(|| x.int(0)).filter(|&value| value != NA_INTEGER);
    h.shared_logical(value.is_some_and(|value| (value != 0) == truth).into())
}

fn is_vector(h: &Heap, args: &Args) -> Result<Sexp> {
    let x = args.first()?;
    let has_mode = match &*args.text("mode")? {
        "any" => x.ty().is_vector(),
        "numeric" => matches!(x.ty(), Type::Integer | Type::Real),
        "list" => x.ty().is_list(),
        mode => Type::from_name(mode) == Some(x.ty()),
    };
    Ok(h.logical(has_mode && x.attributes().cells().all(|cell| cell.tag().is(Known::Names))))
}

/// `x` as an atomic vector with no attributes.
fn as_atomic(h: &Heap, x: Sexp, ty: Type) -> Result<Sexp> {
    Ok(match x.ty() {
        from if from == ty && !x.has_attributes() => x,
        from if from == ty => h.bare_copy(x),
        Type::Integer if ty == Type::String => h.converted_numerals(h.own_integers(x)),
        from if from.is_atomic() => h.convert_atoms(x, ty),
        Type::S4 => bail!("no method for coercing this S4 class to a vector"),
        Type::Environment => bail!("cannot coerce type 'environment' to vector of type '{ty}'"),
        _ => h.coerce(x, ty)?.clear_attributes(),
    })
}

fn as_vector(h: &Heap, args: &Args) -> Result<Sexp> {
    let (x, mode) = (args.first()?, args.text("mode")?);
    match Type::from_name(&mode).or((mode == "function").then_some(Type::Closure)) {
        Some(Type::Any) if x.ty().is_atomic() || x.ty() == Type::S4 => as_atomic(h, x, x.ty()),
        Some(Type::Any) if x.ty().is_function() || x.ty() == Type::Environment => {
            bail!("cannot coerce type '{}' to vector of type 'any'", x.ty())
        }
        Some(Type::Any) => Ok(x),
        Some(ty) if ty.is_atomic() => as_atomic(h, x, ty),
        Some(Type::List) if x.ty().is_atomic() => {
            Ok(h.store_attr(h.coerce(x, Type::List)?.clear_attributes(), Known::Names, x.names()))
        }
        Some(Type::Expression) if !x.ty().is_vector() => Ok(h.collect_objects(Type::Expression, [x])),
        Some(Type::Symbol) if x.ty().is_vector() && x.is_empty() => {
            bail!("invalid type/length (symbol/0) in vector allocation")
        }
        Some(ty @ (Type::List | Type::Expression | Type::Symbol | Type::Pairlist | Type::Closure)) => h.coerce(x, ty),
        _ => bail!("vector: cannot make a vector of mode '{mode}'."),
    }
}

fn set_storage_mode(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let x = args.first()?;
    match Type::from_name(&args.text("value")?) {
        Some(ty) if ty == x.ty() => Ok(x),
        Some(_) if x.is_factor() => bail!("invalid to change the storage mode of a factor"),
        Some(ty) => Ok(rt.heap.copy_attributes(x, rt.heap.coerce(x, ty)?)),
        None => bail!("invalid value"),
    }
}

fn identical(h: &Heap, args: &Args) -> Result<Sexp> {
    let [x, y, options @ ..] = args.take::<9>()?;
    // Each of the first six options turns a flag off, and the last turns one on.
    let flags =
        options.iter().enumerate().map(|(bit, &option)| i32::from((h.as_logical(option) == 0) == (bit < 6)) << bit);
    Ok(h.logical(object::identical_with(h, x, y, Strictness(flags.sum()))))
}
