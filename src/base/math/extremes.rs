//! The least and greatest elements, and where they are.

use super::missing::has_nan;
use super::operands::atoms_as;
use crate::base::prelude::*;
use crate::eval::Group;
use crate::heap::{Element, NA_REAL, altrep, is_na_real};
use crate::numeric::sort::{Sortable, Ties, max_columns};
use crate::object::{self, Tagged};
use std::cmp::Ordering::{self, Greater, Less};

pub const TABLE: &[Builtin] = &[
    pure_primitive("min", "..., na.rm = FALSE", |h, args| extreme(h, args, Less))
        .group(Group::Summary)
        .typed(Op::Extreme(Less))
        .fast_path(|h, x, y| (y == Sexp::MISSING).then(|| of_one(h, x, Less))?),
    pure_primitive("max", "..., na.rm = FALSE", |h, args| extreme(h, args, Greater))
        .group(Group::Summary)
        .typed(Op::Extreme(Greater))
        .fast_path(|h, x, y| (y == Sexp::MISSING).then(|| of_one(h, x, Greater))?),
    primitive("range", "..., na.rm = FALSE", range).group(Group::Summary),
    pure_function("pmin.int", "..., na.rm = FALSE", |h, args| parallel(h, args, Less)),
    pure_function("pmax.int", "..., na.rm = FALSE", |h, args| parallel(h, args, Greater)),
    pure_primitive(".are_bare", "...", |h, args| {
        Ok(h.shared_logical(args.dot_values().all(|x| !x.has_attributes()).into()))
    }),
    pure_function("which.min", "x", |h, args| position(h, args.first()?, Less)),
    pure_function("which.max", "x", |h, args| position(h, args.first()?, Greater)),
    primitive(".max_columns", "m, ties", max_column),
];

#[inline(always)]
fn of_one(h: &Heap, x: Sexp, wanted: Ordering) -> Option<Sexp> {
    #[inline(always)]
    fn best<T: Element + PartialOrd>(x: Sexp, wanted: Ordering, is_missing: fn(T) -> bool) -> Option<T> {
        let values = x.slice::<T>();
        let better =
            |best: T, other: T| if if wanted == Less { other < best } else { other > best } { other } else { best };
        (!values.iter().fold(false, |any, &value| any | is_missing(value)))
            .then(|| values.iter().copied().reduce(better))?
    }
    match (!x.flag(crate::heap::Flag::ALTREP)).then(|| x.ty())? {
        Type::Real => best(x, wanted, f64::is_nan).map(|value| h.real(value)),
        Type::Integer => best(x, wanted, |value| value == NA_INTEGER).map(|value| h.int(value)),
        _ => None,
    }
}

/// The type in which the arguments are compared.
fn common_type(args: &Args) -> Result<Type> {
    match args.dot_values().find(|x| !x.ty().is_number() && !matches!(x.ty(), Type::String | Type::Nil)) {
        Some(other) => bail!("invalid 'type' ({}) of argument", other.ty()),
        None => Ok(args.dot_values().map(Sexp::ty).fold(Type::Integer, Type::max)),
    }
}

/// A string, ordered as text.
#[derive(Clone, Copy)]
struct Text<'a>(Sexp, &'a Heap);

impl Sortable for Text<'_> {
    fn is_missing(self) -> bool {
        self.0.is_na_string()
    }

    fn order(self, other: Self) -> Ordering {
        object::collate(self.1, self.0, other.0)
    }
}

fn better<T: Sortable>(best: T, other: T, wanted: Ordering, skip_missing: bool) -> T {
    let replaces = match (best.is_missing(), other.is_missing()) {
        (false, false) => other.order(best) == wanted,
        (true, _) => skip_missing,
        (false, true) => !skip_missing,
    };
    if replaces { other } else { best }
}

fn elements<'a, T: Element>(h: &'a Heap, args: &'a Args, ty: Type) -> impl Iterator<Item = T> + 'a {
    // Among strings, `TRUE` counts as "1".
    let counted = move |x: Sexp| if ty == Type::String && x.ty() == Type::Logical { h.ints(x.ints()) } else { x };
    args.dot_values().flat_map(move |x| atoms_as(h, counted(x), ty).slice::<T>())
}

fn best_of<T: Sortable>(values: impl Iterator<Item = T>, wanted: Ordering, skip_missing: bool) -> Option<T> {
    values
        .reduce(|best, other| better(best, other, wanted, skip_missing))
        .filter(|best| !(skip_missing && best.is_missing()))
}

fn best_real(h: &Heap, args: &Args, wanted: Ordering, skip_missing: bool) -> Option<f64> {
    let vectors: smallvec::SmallVec<[Sexp; 4]> = args.dot_values().map(|x| atoms_as(h, x, Type::Real)).collect();
    if !skip_missing && vectors.iter().any(|x| has_nan(&x.reals())) {
        // `NA` outranks `NaN`, wherever it stands.
        let values = || vectors.iter().flat_map(|x| x.reals());
        return if values().any(is_na_real) { Some(NA_REAL) } else { values().find(|value| value.is_nan()) };
    }
    let bests = vectors.iter().filter_map(|x| best_position(&x.reals(), wanted).map(|at| x.reals()[at]));
    best_of(bests, wanted, true)
}

fn extreme(h: &Heap, args: &Args, wanted: Ordering) -> Result<Sexp> {
    let (ty, skip_missing) = (common_type(args)?, h.as_logical(args.first()?) == 1);
    if let [x] = args.dots
        && let Some(run) = x.value.as_sequence()
    {
        return Ok(h.element(x.value, if run.start.cmp(&run.last()) == wanted { 0 } else { run.length - 1 }));
    }
    let ask = if wanted == Less { altrep::min } else { altrep::max };
    if let Some(answer) = super::summary::own_summary(h, args, ask, skip_missing) {
        return Ok(answer);
    }
    let found = match ty {
        Type::String => best_of(elements(h, args, ty).map(|string| Text(string, h)), wanted, skip_missing)
            .map(|best| h.string_of(best.0)),
        Type::Real => best_real(h, args, wanted, skip_missing).map(|best| h.real(best)),
        _ => best_of(elements(h, args, ty), wanted, skip_missing).map(|best| h.int(best)),
    };
    let (name, limit, shown) =
        if wanted == Less { ("min", f64::INFINITY, "Inf") } else { ("max", f64::NEG_INFINITY, "-Inf") };
    Ok(found.unwrap_or_else(|| {
        if ty == Type::String {
            h.warn("no non-missing arguments, returning NA");
            return h.string_of(h.na_string);
        }
        h.warn(format!("no non-missing arguments to {name}; returning {shown}"));
        h.real(limit)
    }))
}

fn range(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let skip_missing = Tagged::new(rt.heap.symbol("na.rm"), args.first()?);
    rt.call_base("range.default", args.dots.iter().copied().chain([skip_missing]), args.env)
}

fn parallel(h: &Heap, args: &Args, wanted: Ordering) -> Result<Sexp> {
    let (ty, skip_missing) = (common_type(args).map_err(|_| error!("invalid input type"))?, args.flag("na.rm")?);
    let lengths = || args.dot_values().map(Sexp::len);
    let Some(length) = lengths().max() else { bail!("no arguments") };
    if lengths().any(|length| length == 0) {
        return Ok(h.vector(ty, 0));
    } else if lengths().any(|own| length % own != 0) {
        h.warn("an argument will be fractionally recycled");
    }
    let vectors: smallvec::SmallVec<[Sexp; 4]> = args.dot_values().collect();
    Ok(parallel_extremes(h, &vectors, ty, wanted, skip_missing))
}

/// The best at each position of some vectors, none of which is empty.
fn parallel_extremes(h: &Heap, vectors: &[Sexp], ty: Type, wanted: Ordering, skip_missing: bool) -> Sexp {
    fn merge<T: Element>(h: &Heap, best: Sexp, other: Sexp, choose: impl Fn(T, T) -> T) -> Sexp {
        let (bests, others) = (best.slice::<T>(), other.slice::<T>());
        match *others {
            [only] => h.collect_vector(best.ty(), bests.iter().map(|&best| choose(best, only))),
            _ => h.collect_vector(best.ty(), (0..bests.len()).map(|at| choose(bests[at], *recycled(&others, at)))),
        }
    }
    let length = vectors.iter().map(|x| x.len()).max().unwrap_or(0);
    let first = h.recycled(if vectors[0].ty() == ty { vectors[0] } else { h.convert_atoms(vectors[0], ty) }, length);
    vectors[1..].iter().map(|&x| atoms_as(h, x, ty)).fold(first, |best, other| match ty {
        Type::String => merge(h, best, other, |a, b| better(Text(a, h), Text(b, h), wanted, skip_missing).0),
        Type::Real => merge(h, best, other, |a: f64, b| better(a, b, wanted, skip_missing)),
        _ => merge(h, best, other, |a: i32, b| better(a, b, wanted, skip_missing)),
    })
}

/// Where the best of the values that are not missing first stands.
fn best_position(values: &[f64], wanted: Ordering) -> Option<usize> {
    const BLOCK: usize = 64;
    let sign = if wanted == Less { -1.0 } else { 1.0 };
    let mut found = values.iter().position(|value| !value.is_nan())?;
    let mut best = sign * values[found];
    for (index, block) in values.chunks(BLOCK).enumerate() {
        // Few blocks have a better value, and vector instructions can tell which.
        if !block.iter().fold(false, |any, value| any | (sign * value > best)) {
            continue;
        }
        for (at, value) in block.iter().enumerate() {
            if sign * value > best {
                (found, best) = (index * BLOCK + at, sign * value);
            }
        }
    }
    Some(found)
}

fn position(h: &Heap, x: Sexp, wanted: Ordering) -> Result<Sexp> {
    let values = if x.ty().is_atomic() || x.is_nil() { atoms_as(h, x, Type::Real) } else { h.coerce(x, Type::Real)? };
    let Some(best) = best_position(&values.reals(), wanted) else { return Ok(h.vector(Type::Integer, 0)) };
    let name = x.names().non_nil().map_or(Sexp::NIL, |names| h.gather(names, &[best]));
    Ok(h.store_attr(h.count(best + 1), Known::Names, name))
}

fn max_column(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let matrix = args.first()?;
    let (values, rows) = (rt.heap.coerce(matrix, Type::Real)?.reals(), matrix.dim()[0] as usize);
    let found = match &*args.text("ties")? {
        "first" => max_columns(&values, rows, Ties::First),
        "last" => max_columns(&values, rows, Ties::Last),
        _ => super::random::max_columns_at_random(rt, &values, rows)?,
    };
    Ok(rt.heap.ints(found.into_iter().map(|column| column.map_or(NA_INTEGER, |column| column as i32 + 1))))
}
