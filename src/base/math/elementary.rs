//! The elementary functions of the `Math` group, and the `Complex` group.

use super::operands::{Scalar, atoms_as, is_numeric_or_complex};
use super::special::{map_reals, map_recycled};
use crate::base::prelude::*;
use crate::eval::{Forms, Group};
use crate::heap::{Complex, NA_COMPLEX};
use crate::numeric::parts::{CHEAP_PART, COSTLY_PART};
use crate::numeric::{complex, rounding};
use crate::os::numbers::{acosh, asinh, atanh};

type OnComplex = Option<fn(Complex) -> Complex>;

/// A function of one argument, with the size of its parts and its forms for doubles and for complex numbers.
macro_rules! math {
    ($name:literal $($signature:literal)?, $part:ident, $real:expr $(, $complex:expr)?) => {
        primitive($name, concat!("x" $(, $signature)?), |rt, args| {
            let on_complex: OnComplex = None $(.or(Some(|z| $complex(z))))?;
            apply(rt, args.first()?, $part, |x| $real(x), on_complex)
        })
        .group(Group::Math)
        .typed(Op::Math(|x| $real(x)))
    };
}

pub const TABLE: &[Builtin] = &[
    math!("sqrt", CHEAP_PART, f64::sqrt, complex::csqrt),
    math!("exp", COSTLY_PART, f64::exp, complex::cexp),
    math!("expm1", COSTLY_PART, f64::exp_m1),
    math!("log1p", COSTLY_PART, f64::ln_1p),
    math!("floor", CHEAP_PART, f64::floor),
    math!("ceiling", CHEAP_PART, f64::ceil),
    math!("trunc" ", ...", CHEAP_PART, f64::trunc),
    math!("sign", CHEAP_PART, rounding::sign),
    math!("cos", COSTLY_PART, f64::cos, complex::ccos),
    math!("sin", COSTLY_PART, f64::sin, complex::csin),
    math!("tan", COSTLY_PART, f64::tan, complex::ctan),
    math!("acos", COSTLY_PART, f64::acos, Complex::acos),
    math!("asin", COSTLY_PART, f64::asin, Complex::asin),
    math!("atan", COSTLY_PART, f64::atan, Complex::atan),
    math!("cosh", COSTLY_PART, f64::cosh, complex::ccosh),
    math!("sinh", COSTLY_PART, f64::sinh, complex::csinh),
    math!("tanh", COSTLY_PART, f64::tanh, complex::ctanh),
    math!("acosh", COSTLY_PART, acosh, Complex::acosh),
    math!("asinh", COSTLY_PART, asinh, Complex::asinh),
    math!("atanh", COSTLY_PART, atanh, Complex::atanh),
    math!("cospi", COSTLY_PART, rounding::cos_pi),
    math!("sinpi", COSTLY_PART, rounding::sin_pi),
    math!("tanpi", COSTLY_PART, rounding::tan_pi),
    primitive("log", "x, base = exp(1)", |rt, args| {
        logarithm(rt, args.first()?, args.optional("base").filter(|_| args.supplied("base")))
    })
    .group(Group::Math)
    .accepts_missing()
    .by_name()
    .typed(Op::Math2(&Forms { of_one: Some(f64::ln), of_two: to_base })),
    primitive("log2", "x", |rt, args| logarithm(rt, args.first()?, Some(rt.heap.real(2.0))))
        .group(Group::Math)
        .typed(Op::Math(f64::log2)),
    primitive("log10", "x", |rt, args| logarithm(rt, args.first()?, Some(rt.heap.real(10.0))))
        .group(Group::Math)
        .typed(Op::Math(f64::log10)),
    primitive("abs", "x", absolute).group(Group::Math).typed(Op::Abs).fast_path(single_modulus),
    primitive("round", "x, digits = 0, ...", |rt, args| to_digits(rt, args, false))
        .typed(Op::Math2(&Forms { of_one: Some(f64::round_ties_even), of_two: rounding::round }))
        .by_name()
        .group(Group::Math)
        .accepts_missing(),
    primitive("signif", "x, digits = 6", |rt, args| to_digits(rt, args, true))
        .typed(Op::Math2(&Forms { of_one: None, of_two: rounding::signif }))
        .by_name()
        .group(Group::Math)
        .accepts_missing(),
    function("atan2", "y, x", angle).typed(Op::Math2(&Forms { of_one: None, of_two: f64::atan2 })),
    pure_primitive("Re", "z", |h, args| part(h, args, |z| z.r)).group(Group::Complex),
    pure_primitive("Im", "z", |h, args| part(h, args, |z| z.i)).group(Group::Complex),
    pure_primitive("Mod", "z", |h, args| part(h, args, Complex::modulus))
        .group(Group::Complex)
        .fast_path(single_modulus),
    pure_primitive("Arg", "z", |h, args| part(h, args, |z| z.i.atan2(z.r))).group(Group::Complex),
    pure_primitive(".complex", "length, real, imaginary", from_parts),
    pure_primitive("Conj", "z", conjugate).group(Group::Complex),
];

fn apply(
    rt: &Runtime,
    x: Sexp,
    part: usize,
    on_real: impl Fn(f64) -> f64 + Sync,
    on_complex: OnComplex,
) -> Result<Sexp> {
    match on_complex {
        _ if x.ty() != Type::Complex => map_reals(rt, x, part, on_real),
        Some(f) => Ok(map_complex(&rt.heap, x, &f)),
        None => bail!("unimplemented complex function"),
    }
}

fn map_complex(h: &Heap, x: Sexp, f: &dyn Fn(Complex) -> Complex) -> Sexp {
    let values =
        atoms_as(h, x, Type::Complex).complexes().into_iter().map(|z| if z.is_na() { NA_COMPLEX } else { f(z) });
    h.copy_attributes(x, h.collect_vector(Type::Complex, values))
}

fn logarithm(rt: &Runtime, x: Sexp, base: Option<Sexp>) -> Result<Sexp> {
    let Some(base) = base else { return apply(rt, x, COSTLY_PART, f64::ln, Some(|z| complex::clog(z))) };
    if [x, base].iter().all(|&x| is_numeric_or_complex(x)) && x.ty().max(base.ty()) == Type::Complex {
        let divisor = complex::clog(rt.heap.as_complex(base));
        return Ok(map_complex(&rt.heap, x, &|z| complex::clog(z) / divisor));
    }
    map_recycled(rt, &[x, base], &|v| Ok(to_base(v[0], v[1])))
}

fn to_base(x: f64, base: f64) -> f64 {
    match base {
        10.0 => x.log10(),
        2.0 => x.log2(),
        _ => x.ln() / base.ln(),
    }
}

fn single_modulus(h: &Heap, z: Sexp, second: Sexp) -> Option<Sexp> {
    z.bare::<Complex>(Type::Complex).filter(|_| second == Sexp::MISSING).map(|z| h.real(z.modulus()))
}

fn absolute(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let x = args.first()?;
    match x.ty() {
        Type::Logical | Type::Integer => {
            Ok(rt.heap.copy_attributes(x, rt.heap.ints(x.ints().iter().map(|x| x.wrapping_abs()))))
        }
        Type::Complex => part(&rt.heap, args, Complex::modulus),
        _ => map_reals(rt, x, CHEAP_PART, f64::abs),
    }
}

fn to_digits(rt: &Runtime, args: &Args, significant: bool) -> Result<Sexp> {
    let [x, digits] = args.take()?;
    if let Some(extra) = args.dots.first() {
        let label = extra.tag.non_nil().map(|tag| format!("{} = ", tag.name())).unwrap_or_default();
        bail!("unused argument ({label}{})", crate::syntax::deparse_line(&rt.heap, extra.value));
    } else if x.ty() == Type::Complex {
        let digits = rt.heap.as_real(digits);
        return Ok(map_complex(&rt.heap, x, &|z| {
            // Both parts are rounded at the place that the larger one decides.
            let size = z.r.abs().max(z.i.abs()).log10().floor();
            let places = if significant && size.is_finite() { digits.max(1.0) - 1.0 - size } else { digits };
            Complex::new(rounding::round(z.r, places), rounding::round(z.i, places))
        }));
    }
    let f = if significant { rounding::signif } else { rounding::round };
    match Scalar::of(digits).map(Scalar::real).filter(|_| !significant && x.ty() == Type::Real && !x.is_empty()) {
        Some(0.0) => map_reals(rt, x, CHEAP_PART, f64::round_ties_even),
        Some(digits) if !digits.is_nan() => map_reals(rt, x, COSTLY_PART, |x| rounding::round(x, digits)),
        _ => map_recycled(rt, &[x, digits], &|v| Ok(f(v[0], v[1]))),
    }
}

fn angle(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let sides = args.take::<2>()?;
    if sides.iter().all(|side| side.ty() != Type::Complex) {
        return map_recycled(rt, &sides, &|v| Ok(v[0].atan2(v[1])));
    }
    let (y, x) = (rt.heap.coerce(sides[0], Type::Complex)?, rt.heap.coerce(sides[1], Type::Complex)?);
    let (rises, runs) = (y.complexes(), x.complexes());
    let length = if y.is_empty() || x.is_empty() { 0 } else { y.len().max(x.len()) };
    let angles = (0..length).map(|index| recycled(&rises, index).atan2(*recycled(&runs, index)));
    Ok(rt.heap.copy_attributes(if y.len() == length { y } else { x }, rt.heap.collect_vector(Type::Complex, angles)))
}

fn complex_argument(args: &Args) -> Result<Sexp> {
    Some(args.first()?).filter(|&z| is_numeric_or_complex(z)).ok_or_else(|| error!("non-numeric argument to function"))
}

fn part(h: &Heap, args: &Args, f: fn(Complex) -> f64) -> Result<Sexp> {
    let z = complex_argument(args)?;
    let parts = match z.ty() {
        Type::Complex => h.reals(z.complexes().iter().map(|&z| f(z))),
        _ => h.reals(atoms_as(h, z, Type::Real).reals().iter().map(|&x| f(Complex::new(x, 0.0)))),
    };
    Ok(h.copy_attributes(z, parts))
}

fn conjugate(h: &Heap, args: &Args) -> Result<Sexp> {
    let z = complex_argument(args)?;
    if z.ty() == Type::Complex { Ok(map_complex(h, z, &Complex::conjugate)) } else { part(h, args, |z| z.r) }
}

fn from_parts(h: &Heap, args: &Args) -> Result<Sexp> {
    let (real, imaginary) = (args.get("real")?.reals(), args.get("imaginary")?.reals());
    let result = h.vector(Type::Complex, args.size("length")?.max(real.len()).max(imaginary.len()));
    result.complexes_mut().iter_mut().zip(real.iter().cycle()).for_each(|(z, &part)| z.r = part);
    result.complexes_mut().iter_mut().zip(imaginary.iter().cycle()).for_each(|(z, &part)| z.i = part);
    Ok(result)
}
