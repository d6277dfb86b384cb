//! What the linear algebra in `algebra.R` and `qr.R` stands on.

use crate::base::prelude::*;
use crate::dylib::lapack::{self, Argument};
use crate::heap::{Complex, ViewMut};
use crate::numeric::linpack::triangular::{Triangle, reciprocal_condition};
use crate::numeric::linpack::{Matrix, qr};
use crate::package::blas;

pub const TABLE: &[Builtin] = &[
    function(".lapack", ".routine, ...", lapack),
    primitive(".qr_decompose", "x, tol", decompose),
    primitive(".qr_reflect", "qr, rank, qraux, y, transposed", reflect),
    primitive(".qr_solve", "qr, rank, rotated", back_substitute),
    primitive(".triangle_condition", "x", triangle_condition),
];

/// The data of one argument, while a routine may write them.
pub enum Lent {
    Letter(u8),
    Integers(ViewMut<i32>),
    Reals(ViewMut<f64>),
    Complexes(ViewMut<Complex>),
}

impl Lent {
    pub fn of(x: Sexp) -> Result<Self> {
        Ok(match x.ty() {
            Type::String => Self::Letter(x.elt(0).bytes().first().copied().unwrap_or(b' ')),
            Type::Integer => Self::Integers(x.ints_mut()),
            Type::Real => Self::Reals(x.reals_mut()),
            Type::Complex => Self::Complexes(x.complexes_mut()),
            other => bail!("invalid type '{other}' for a LAPACK routine"),
        })
    }

    pub fn argument(&mut self) -> Argument<'_> {
        match self {
            Self::Letter(letter) => Argument::Letter(*letter),
            Self::Integers(view) => Argument::Integers(view),
            Self::Reals(view) => Argument::Reals(view),
            Self::Complexes(view) => Argument::Complexes(view),
        }
    }
}

fn lapack(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let own = |x: Sexp| rt.heap.copy_attributes(x, rt.heap.bare_copy(x));
    let copies = rt
        .heap
        .tagged_list(args.dots.iter().map(|dot| Tagged::new(dot.tag, own(dot.value))).collect::<Vec<_>>().into_iter());
    let mut views = copies.elts().into_iter().map(Lent::of).collect::<Result<Vec<_>>>()?;
    lapack::call(blas(rt)?, &args.text(".routine")?, &mut views.iter_mut().map(Lent::argument).collect::<Vec<_>>())?;
    Ok(copies)
}

/// Lends a copy of `x` in doubles, as an object and as a matrix.
fn with_copy(h: &Heap, x: Sexp, body: impl FnOnce(Sexp, Matrix) -> Result<Sexp>) -> Result<Sexp> {
    let [rows, columns] = *x.dim() else { bail!("invalid 'qr' argument") };
    let copy = h.copy_attributes(x, h.bare_copy(h.coerce(x, Type::Real)?));
    body(copy, Matrix::dense(&mut copy.reals_mut(), rows as usize, columns as usize))
}

fn decompose(rt: &Runtime, args: &Args) -> Result<Sexp> {
    with_copy(&rt.heap, args.first()?, |factors, mut x| {
        let (extra, pivots) = (rt.heap.vector(Type::Real, x.columns), rt.heap.ints(1..x.columns as i32 + 1));
        let (blas, tolerance, mut norms) = (blas(rt)?, args.real("tol")?, vec![0.0; 2 * x.columns]);
        let rank =
            qr::decompose_in_order(blas, &mut x, tolerance, &mut extra.reals_mut(), &mut pivots.ints_mut(), &mut norms);
        Ok(rt.heap.named_list(&[("qr", factors), ("rank", rt.heap.count(rank)), ("qraux", extra), ("pivot", pivots)]))
    })
}

fn reflect(rt: &Runtime, args: &Args) -> Result<Sexp> {
    with_copy(&rt.heap, args.first()?, |_, x| {
        let x = Matrix { columns: args.size("rank")?.min(x.columns), ..x };
        let factors = qr::Factors { blas: blas(rt)?, x, extra: &args.get("qraux")?.reals() };
        let (result, transposed) =
            (rt.heap.bare_copy(rt.heap.coerce(args.get("y")?, Type::Real)?), args.flag("transposed")?);
        for column in result.reals_mut().chunks_mut(factors.x.rows.max(1)) {
            if transposed { factors.multiply_by_q_transposed(column) } else { factors.multiply_by_q(column) }
        }
        Ok(result)
    })
}

/// Solves with the leading `rank` rows and columns of R, for as many rows of the columns in `rotated`.
fn back_substitute(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let (h, factors, rank) = (&rt.heap, args.typed("qr", Type::Real)?, args.size("rank")?);
    let [rows, _] = *factors.dim() else { return Err(args.invalid("qr")) };
    let (height, rotated) = (rows.max(1) as usize, args.typed("rotated", Type::Real)?.reals());
    let mut triangle = h.buffer(factors.reals().iter().copied().take(height * rank));
    if rank > height || triangle.len() < height * rank {
        return Err(args.invalid("rank"));
    } else if (0..rank).any(|at| triangle[at * (height + 1)] == 0.0) {
        bail!("exact singularity in 'qr.coef'");
    }
    let mut solution = h.buffer(rotated.chunks_exact(height).flat_map(|column| &column[..rank]).copied());
    let [left, upper, plain, full] = (*b"LUNN").map(Argument::Letter);
    let arguments = &mut [
        left,
        upper,
        plain,
        full,
        Argument::Integers(&mut [rank as i32]),
        Argument::Integers(&mut [(rotated.len() / height) as i32]),
        Argument::Reals(&mut [1.0]),
        Argument::Reals(&mut triangle),
        Argument::Integers(&mut [rows]),
        Argument::Reals(&mut solution),
        Argument::Integers(&mut [rank as i32]),
    ];
    lapack::call(blas(rt)?, "dtrsm", arguments)?;
    Ok(h.reals(solution))
}

fn triangle_condition(rt: &Runtime, args: &Args) -> Result<Sexp> {
    with_copy(&rt.heap, args.first()?, |_, x| {
        Ok(rt.heap.real(reciprocal_condition(blas(rt)?, &x, Triangle::Upper, &mut vec![0.0; x.columns])))
    })
}
