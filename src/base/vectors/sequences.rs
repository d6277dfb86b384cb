//! Sequences and repetition.

use crate::base::prelude::*;

pub const TABLE: &[Builtin] = &[
    primitive(":", "from, to", colon).fast_path(|h, from, to| {
        let (from, to) = (i64::from(whole(from)?), i64::from(whole(to)?));
        Some(h.sequence(Type::Integer, from, if from <= to { 1 } else { -1 }, from.abs_diff(to) as usize + 1))
    }),
    pure_primitive("seq_len", "length.out", seq_len).fast_path(|h, length, second| {
        let length = usize::try_from(whole(length)?).ok().filter(|_| second == Sexp::MISSING)?;
        Some(h.sequence(Type::Integer, 1, 1, length))
    }),
    primitive("seq_along", "along.with", |rt, args| {
        counting(&rt.heap, super::attributes::length_of(rt, args.first()?, args.env)?)
    })
    .fast_path(|h, x, second| {
        let is_plain = second == Sexp::MISSING && x.ty().is_vector() && x.is_plain(x.ty()) && !x.is_object();
        is_plain.then(|| counting(h, x.len()).ok())?
    }),
    primitive("seq.int", "from, to, by, length.out, along.with, ...", |rt, args| seq(rt, args, true))
        .by_name()
        .generic_as("seq")
        .accepts_missing(),
    function("seq.default", "from, to, by, length.out = NULL, along.with = NULL, ...", |rt, args| seq(rt, args, false)),
    pure_primitive("rep", "x, times = 1L, length.out = NA, each = 1L, ...", rep).by_name().generic().accepts_missing(),
    function("rep.int", "x, times", rep_int).generic(),
    function("rep_len", "x, length.out", rep_len).generic(),
];

fn is_whole(number: f64) -> bool {
    number == number.trunc() && number.abs() <= f64::from(i32::MAX)
}

/// A single number that an integer can hold exactly.
#[inline(always)]
fn whole(x: Sexp) -> Option<i32> {
    let exact = |number: f64| Some(number as i32).filter(|&whole| f64::from(whole) == number);
    x.bare(Type::Integer).or_else(|| exact(x.bare(Type::Real)?)).filter(|&whole| whole != NA_INTEGER)
}

fn counting(h: &Heap, length: usize) -> Result<Sexp> {
    if i32::try_from(length).is_ok() {
        Ok(h.sequence(Type::Integer, 1, 1, length))
    } else {
        range(h, 1.0, length as f64)
    }
}

fn range(h: &Heap, from: f64, to: f64) -> Result<Sexp> {
    let span = (to - from).abs();
    if span >= (1u64 << 52) as f64 {
        bail!("result would be too long a vector");
    }
    let (length, step) = ((span + 1.0 + f64::from(f32::EPSILON)) as usize, if from <= to { 1.0 } else { -1.0 });
    let ty = if is_whole(from) && is_whole(from + step * (length - 1) as f64) { Type::Integer } else { Type::Real };
    Ok(match from == from.trunc() && from.abs().max(to.abs()) < (1u64 << 52) as f64 {
        true => h.sequence(ty, from as i64, step as i64, length),
        false => h.reals((0..length).map(|index| from + step * index as f64)),
    })
}

fn colon(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let ends = args.take()?;
    if ends.iter().all(|end: &Sexp| end.is_factor()) {
        let options = [("sep", rt.heap.string(":")), ("lex.order", rt.heap.logical(true))]
            .map(|(name, value)| Tagged::new(rt.heap.symbol(name), value));
        return rt.call_base("interaction", ends.map(Tagged::from).into_iter().chain(options), args.env);
    } else if ends.iter().any(|end| end.is_empty()) {
        bail!("argument of length 0");
    }
    for end in ends.iter().filter(|end| end.len() > 1) {
        rt.heap.warn(format!("numerical expression has {} elements: only the first used", end.len()));
    }
    let [from, to] = ends.map(|end| rt.heap.as_real(end));
    if from.is_nan() || to.is_nan() {
        bail!("NA/NaN argument");
    }
    range(&rt.heap, from, to)
}

fn seq_len(h: &Heap, args: &Args) -> Result<Sexp> {
    if args.first()?.len() != 1 {
        h.warn("first element used of 'length.out' argument");
    }
    let length = h.as_real(args.first()?);
    if !(length >= 0.0 && length.is_finite()) {
        bail!("argument must be coercible to non-negative integer");
    }
    counting(h, length as usize)
}

/// A sequence of complex numbers, or of a class that is not a number, such as a month.
fn by_own_arithmetic(rt: &Runtime, terms: [Option<Sexp>; 3], length: usize, env: Env) -> Result<Option<Sexp>> {
    let apply = |operator, x, y| rt.call_base(operator, [x, y], env);
    let is_complex = terms.iter().flatten().any(|term| term.ty() == Type::Complex);
    let (anchor, by, first) = match terms {
        [Some(from), None, Some(by)] => (from, by, 0.0),
        [None, Some(to), Some(by)] => (to, by, 1.0 - length as f64),
        [Some(from), Some(to), None] if is_complex => {
            (from, apply("/", apply("-", to, from)?, rt.heap.real(length.max(2) as f64 - 1.0))?, 0.0)
        }
        _ => return Ok(None),
    };
    if !(is_complex || anchor.is_object() && rt.heap.as_logical(rt.call_base("is.numeric", [anchor], env)?) == 0) {
        return Ok(None);
    }
    apply("+", anchor, apply("*", rt.heap.reals((0..length).map(|index| first + index as f64)), by)?).map(Some)
}

/// `(to - from) / divisor`, even where the difference overflows.
fn part_of_span(from: f64, to: f64, divisor: f64) -> f64 {
    if (to - from).is_finite() { (to - from) / divisor } else { to / divisor - from / divisor }
}

/// With `prefers_integers`, a sequence of a given length is integer whenever its values are whole.
fn seq(rt: &Runtime, args: &Args, prefers_integers: bool) -> Result<Sexp> {
    let given = |name| args.optional(name).filter(|_| args.supplied(name));
    let length = match (given("along.with"), given("length.out").and_then(Sexp::non_nil)) {
        (Some(along), _) => Some(super::attributes::length_of(rt, along, args.env)?),
        (None, Some(length)) => match rt.heap.as_real(length).ceil() {
            length if length >= 0.0 && length.is_finite() => Some(length as usize),
            _ => bail!("'length.out' must be a non-negative number"),
        },
        (None, None) => None,
    };
    let alone = given("from").filter(|_| given("to").is_none() && given("by").is_none() && length.is_none());
    if let Some(vector) = alone.filter(|from| from.len() != 1 || !matches!(from.ty(), Type::Integer | Type::Real)) {
        return counting(&rt.heap, super::attributes::length_of(rt, vector, args.env)?);
    }
    let number = |name| match given(name).map(|value| (value.len(), rt.heap.as_real(value))) {
        Some((length, _)) if length != 1 => bail!("'{name}' must be of length 1"),
        Some((_, number)) if !number.is_finite() && name != "by" => bail!("'{name}' must be a finite number"),
        number => Ok(number.map(|number| number.1)),
    };
    if let Some(length) = length.filter(|_| !prefers_integers)
        && let Some(steps) = by_own_arithmetic(rt, ["from", "to", "by"].map(given), length, args.env)?
    {
        return Ok(steps);
    } else if !prefers_integers && given("by").is_some() && given("to").is_some_and(|to| to.ty() == Type::Complex) {
        bail!("invalid comparison with complex values");
    }
    let (from, to, by) = (number("from")?, number("to")?, number("by")?);
    let is_integer = |name| given(name).is_none_or(|value| value.ty() == Type::Integer);
    let all_integer = is_integer("from") && is_integer("to") && is_integer("by");
    let stepped = |from: f64, by: f64, length: usize, whole: bool| {
        // Quarters do not overflow on the way from one end of the doubles to the other.
        let scale = if (length as f64 * by).is_finite() { 1.0 } else { 4.0 };
        let numbers = (0..length).map(|index| scale * (from / scale + index as f64 * (by / scale)));
        let whole = whole && is_whole(from) && is_whole(by) && is_whole(from + length.saturating_sub(1) as f64 * by);
        if whole { rt.heap.ints(numbers.map(|number| number as i32)) } else { rt.heap.reals(numbers) }
    };
    match (from, to, by, length) {
        (Some(from), None, None, None) => range(&rt.heap, 1.0, from),
        (_, _, None, None) => range(&rt.heap, from.unwrap_or(1.0), to.unwrap_or(1.0)),
        (_, _, Some(by), None) => {
            let (from, to) = (from.unwrap_or(1.0), to.unwrap_or(1.0));
            let steps = part_of_span(from, to, by);
            match steps {
                _ if from == to || (to - from).abs() < 100.0 * f64::EPSILON * from.abs().max(to.abs()) => {
                    return Ok(given("from").unwrap_or_else(|| rt.heap.real(from)));
                }
                _ if !steps.is_finite() => bail!("invalid '(to - from)/by' in seq(.)"),
                _ if steps < 0.0 => bail!("wrong sign in 'by' argument"),
                _ if steps > f64::from(i32::MAX) => bail!("'by' argument is much too small"),
                _ if prefers_integers && by.abs() == 1.0 && rt.heap.follows(Change::UnitStepsAreIntegers) => {
                    return range(&rt.heap, from, to);
                }
                _ => {}
            }
            let numbers = stepped(
                from,
                by,
                (steps + 1e-10) as usize + 1,
                all_integer && (prefers_integers || given("from").is_some()),
            );
            if numbers.ty() == Type::Real {
                numbers
                    .reals_mut()
                    .iter_mut()
                    .for_each(|number| *number = if by > 0.0 { number.min(to) } else { number.max(to) });
            }
            Ok(numbers)
        }
        (_, _, _, Some(0)) => Ok(rt.heap.ints([])),
        (None, None, None, Some(length)) => counting(&rt.heap, length),
        (Some(_), Some(_), Some(_), Some(_)) => bail!("too many arguments"),
        (Some(from), Some(to), None, Some(length)) => {
            let numbers = stepped(
                from,
                if length > 1 { part_of_span(from, to, (length - 1) as f64).clamp(f64::MIN, f64::MAX) } else { 0.0 },
                length,
                prefers_integers || all_integer && (length <= 2 || from == to || is_integer("length.out")),
            );
            if numbers.ty() == Type::Real && length > 1 {
                numbers.set(length - 1, to);
            }
            Ok(numbers)
        }
        (_, _, by, Some(length)) => {
            let step = by.unwrap_or(1.0);
            let is_anchored = from.or(to).is_some();
            let stays_integer = if by.is_some() { is_anchored } else { !is_anchored || is_integer("length.out") };
            let from = to.map_or(from.unwrap_or(1.0), |to| to - (length - 1) as f64 * step);
            Ok(stepped(from, step, length, prefers_integers || all_integer && stays_integer))
        }
    }
}

fn repeatable(h: &Heap, x: Sexp) -> Result<Sexp> {
    match x.ty() {
        Type::Pairlist => h.coerce(x, Type::List),
        ty if ty.is_vector() || ty == Type::Nil => Ok(x),
        ty => bail!("attempt to replicate an object of type '{ty}'"),
    }
}

/// Repeats the elements of `x` as a whole, or each by its own count.
fn repeated(h: &Heap, x: Sexp, times: Sexp, complaint: &str) -> Result<Sexp> {
    let counts = h.coerce(times, Type::Real)?.reals();
    if counts.iter().any(|count| !(*count > -1.0 && count.is_finite()))
        || (counts.len() != 1 && counts.len() != x.len())
    {
        bail!("invalid 'times' {complaint}");
    } else if let [count] = &*counts {
        return Ok(h.recycled(x, x.len().saturating_mul(*count as usize)));
    }
    let positions =
        counts.iter().enumerate().flat_map(|(position, &count)| std::iter::repeat_n(position, count as usize));
    let mut buffer = h.scratch(counts.iter().map(|&count| count as usize).fold(0, usize::saturating_add))?;
    buffer.extend(positions);
    Ok(h.gather(x, &buffer))
}

fn like_factor(h: &Heap, x: Sexp, result: Sexp) -> Sexp {
    if x.is_factor() {
        h.store_attr(result, Known::Class, x.class());
        h.store_attr(result, Known::Levels, x.attr(Known::Levels));
    }
    result
}

fn each_repeated(h: &Heap, x: Sexp, each: usize) -> Result<Sexp> {
    fn numbers<T: crate::heap::Number>(h: &Heap, x: Sexp, each: usize) -> Sexp {
        let result = h.unfilled_vector(x.ty(), x.len().saturating_mul(each));
        result.slice_mut::<T>().chunks_mut(each.max(1)).zip(x.slice::<T>()).for_each(|(run, value)| run.fill(value));
        result
    }
    match x.ty() {
        Type::Real => Ok(numbers::<f64>(h, x, each)),
        Type::Integer | Type::Logical => Ok(numbers::<i32>(h, x, each)),
        _ => repeated(h, x, h.reals(std::iter::repeat_n(each as f64, x.len())), "argument"),
    }
}

fn rep(h: &Heap, args: &Args) -> Result<Sexp> {
    let [x, times, length, each] = args.take()?;
    let count =
        |value: Sexp, name| Some(h.as_real(value)).filter(|count| !count.is_nan()).map(|_| args.size(name)).transpose();
    let (x, length, each) = (repeatable(h, x)?, count(length, "length.out")?, count(each, "each")?.unwrap_or(1));
    if x.is_nil() || (x.is_empty() && length.unwrap_or(0) == 0) {
        return Ok(x);
    }
    let expand = |x: Sexp| {
        let x = if each == 1 { x } else { each_repeated(h, x, each)? };
        if each != 1 && length.is_none() && !args.supplied("times") {
            return Ok(x);
        }
        length.map_or_else(|| repeated(h, x, times, "argument"), |length| Ok(h.recycled(x, length)))
    };
    let names = x.names().non_nil().map(expand).transpose()?;
    let result = like_factor(h, x, h.store_attr(expand(x)?, Known::Names, names.unwrap_or(Sexp::NIL)));
    if x.flag(crate::heap::Flag::S4) {
        h.store_attr(result, Known::Class, x.class()).set_flag(crate::heap::Flag::S4, true);
    }
    Ok(result)
}

/// Attributes are dropped, except from a factor.
fn repeat_bare(h: &Heap, x: Sexp, expand: impl Fn(Sexp) -> Result<Sexp>) -> Result<Sexp> {
    let names = x.names().non_nil().filter(|_| x.is_factor() && !h.follows(Change::RepeatedFactorsLoseNames));
    let names = names.map(&expand).transpose()?.unwrap_or(Sexp::NIL);
    Ok(like_factor(h, x, h.store_attr(expand(x)?, Known::Names, names)))
}

/// An object with no method for `rep.int` or `rep_len` may have one for `rep`, which takes the count as `name`.
fn by_rep_method(rt: &Runtime, args: &Args, name: &str) -> Result<Option<Sexp>> {
    let [x, count] = args.take()?;
    if !x.is_object() || x.is_factor() {
        return Ok(None);
    }
    let mut has_method =
        x.flag(crate::heap::Flag::S4) && !rt.call_base(".S4_rep_methods", [x], rt.heap.base_env)?.is_empty();
    for class in crate::eval::dispatch::classes(rt, x)?.elts() {
        has_method |= crate::eval::dispatch::find_method(rt, "rep", &class.bytes(), args.env)?.is_some();
    }
    let count = if name.is_empty() { count.into() } else { Tagged::new(rt.heap.symbol(name), count) };
    has_method.then(|| rt.call_base("rep", [x.into(), count], args.env)).transpose()
}

fn rep_int(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let [x, times] = args.take()?;
    if let Some(value) = by_rep_method(rt, args, "")? {
        return Ok(value);
    }
    repeatable(&rt.heap, x)?
        .non_nil()
        .map_or(Ok(x), |x| repeat_bare(&rt.heap, x, |x| repeated(&rt.heap, x, times, "value")))
}

fn rep_len(rt: &Runtime, args: &Args) -> Result<Sexp> {
    if let Some(value) = by_rep_method(rt, args, "length.out")? {
        return Ok(value);
    }
    let x = repeatable(&rt.heap, args.first()?)?;
    match args.size("length.out").ok().filter(|_| args.get("length.out").is_ok_and(|length| length.len() == 1)) {
        None => bail!("invalid 'length.out' value"),
        Some(0) if x.is_nil() => Ok(x),
        Some(_) if x.is_nil() => bail!("cannot replicate NULL to a non-zero length"),
        Some(length) => repeat_bare(&rt.heap, x, |x| Ok(rt.heap.recycled(x, length))),
    }
}
