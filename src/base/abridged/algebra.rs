//! Small linear algebra on doubles, where checking the arguments in R would cost more than LAPACK does.

use crate::base::prelude::*;
use crate::dylib::lapack::{self, Argument, Argument::*};
use crate::eval::{Abridgement, Given, abridged};
use crate::numeric::linpack::{Matrix, qr::Factors};
use crate::package::blas;

pub const TABLE: &[Abridgement] = &[
    abridged("solve", solve),
    abridged("chol", cholesky),
    abridged("chol2inv", inverse_from_cholesky),
    abridged("qr.qty", |given| {
        let (decomposition, y) = qr_arguments(given)?;
        Some(given.h.copy_attributes(y, decomposition.rotated(given, y)?))
    }),
    abridged("qr.coef", coefficients),
];

/// Finite doubles with no attributes but extents and labels.
fn is_ordinary(x: Sexp) -> bool {
    let is_shape = |own: Tagged| own.tag.is(Known::Dim) || own.tag.is(Known::Dimnames) || own.tag.is(Known::Names);
    let is_shaped = x.is_plain(Type::Real) && matches!(x.rank(), 0 | 2) && x.attributes().tagged().all(is_shape);
    is_shaped && !x.is_empty() && x.reals().iter().all(|x| x.is_finite())
}

/// The order of an ordinary square matrix.
fn order_of(x: Sexp) -> Option<i32> {
    let [rows, columns] = *x.dim() else { return None };
    (rows == columns && is_ordinary(x)).then_some(rows)
}

fn labels(x: Sexp, axis: usize) -> Sexp {
    x.dimnames().elts().get(axis).copied().unwrap_or(Sexp::NIL)
}

/// Calls a routine whose last argument is its status, and declines unless that is 0.
fn run<const N: usize>(given: &Given, routine: &str, arguments: [Argument; N]) -> Option<()> {
    let mut status = [0];
    lapack::call(
        blas(given.rt).ok()?,
        routine,
        &mut Vec::from_iter(arguments.into_iter().map(|own| own as Argument).chain([Integers(&mut status)])),
    )
    .ok()?;
    (status == [0]).then_some(())
}

fn solve(given: &Given) -> Option<Sexp> {
    let (h, [a, b]) = (given.h, given.matched()?);
    let a = given.value(a)?;
    let n = order_of(a).filter(|_| given.used_method("solve", a, given.caller).is_some_and(Sexp::is_nil))?;
    let (size, b) =
        (n as usize, if b == Sexp::MISSING { None } else { Some(given.value(b).filter(|&b| is_ordinary(b))?) });
    let solution =
        b.map_or_else(|| h.reals((0..size * size).map(|at| (at % (size + 1) == 0).into())), |b| h.bare_copy(b));
    let columns = b.map_or(n, |b| b.dim().get(1).copied().unwrap_or(1));
    (solution.len() == size * columns as usize).then_some(())?;
    let (mut lu, mut pivots) = (h.buffer(a.reals()), vec![0; size]);
    let norm = lu.chunks(size).map(|column| column.iter().map(|x| x.abs()).sum()).fold(0.0, f64::max);
    let (mut condition, mut work) = ([0.0], vec![0.0; 4 * size]);
    let system = [
        Integers(&mut [n]),
        Integers(&mut [columns]),
        Reals(&mut lu),
        Integers(&mut [n]),
        Integers(&mut pivots),
        Reals(&mut solution.reals_mut()),
        Integers(&mut [n]),
    ];
    run(given, "dgesv", system)?;
    run(
        given,
        "dgecon",
        [
            Letter(b'1'),
            Integers(&mut [n]),
            Reals(&mut lu),
            Integers(&mut [n]),
            Reals(&mut [norm]),
            Reals(&mut condition),
            Reals(&mut work),
            Integers(&mut pivots),
        ],
    )?;
    // The R code decides near the tolerance, where the norm's last bits might matter.
    (condition[0] > 2.0 * f64::EPSILON).then_some(())?;
    let both = [labels(a, 1), b.map_or(labels(a, 0), |b| labels(b, 1))];
    if b.is_some_and(|b| !b.is_matrix()) {
        return Some(h.store_attr(solution, Known::Names, both[0]));
    }
    h.store_attr(solution, Known::Dim, h.ints([n, columns]));
    Some(h.store_attr(solution, Known::Dimnames, if both == [Sexp::NIL; 2] { Sexp::NIL } else { h.list(both) }))
}

/// Runs `routine` on the upper triangle of a copy of `x`, and sets each element below from the one opposite.
fn from_upper(given: &Given, routine: &str, x: Sexp, below: fn(f64) -> f64) -> Option<Sexp> {
    let (n, result) = (order_of(x)?, given.h.bare_copy(x));
    let (mut cells, size) = (result.reals_mut(), n as usize);
    run(given, routine, [Letter(b'U'), Integers(&mut [n]), Reals(&mut cells), Integers(&mut [n])])?;
    for (row, column) in (0..size).flat_map(|column| (column + 1..size).map(move |row| (row, column))) {
        cells[row + column * size] = below(cells[column + row * size]);
    }
    Some(result)
}

fn cholesky(given: &Given) -> Option<Sexp> {
    let x = given.only_by_default("chol")?;
    Some(given.h.copy_attributes(x, from_upper(given, "dpotrf", x, |_| 0.0)?))
}

fn inverse_from_cholesky(given: &Given) -> Option<Sexp> {
    let x = given.only().filter(|x| !x.attr(Known::Dim).has_attributes())?;
    Some(given.h.store_attr(from_upper(given, "dpotri", x, |above| above)?, Known::Dim, x.attr(Known::Dim)))
}

/// What LINPACK's `qr` gives for a matrix of full rank, whose columns stayed in order.
struct Decomposition {
    factors: Sexp,
    extra: Sexp,
    rows: usize,
    columns: usize,
}

fn qr_arguments(given: &Given) -> Option<(Decomposition, Sexp)> {
    let [qr, y] = given.positional()?;
    let qr = given.value(qr).filter(|qr| qr.ty() == Type::List && qr.inherits("qr") && qr.attributes().len() == 2)?;
    let (factors, extra, pivot) = (qr.member("qr"), qr.member("qraux"), qr.member("pivot"));
    let [rows, columns] = *factors.dim() else { return None };
    let is_in_order = pivot.ty() == Type::Integer && pivot.ints().into_iter().eq(1..=columns);
    let is_full = qr.member("rank").bare(Type::Integer) == Some(columns) && columns <= rows && is_in_order;
    let (rows, columns) = (rows as usize, columns as usize);
    (is_full && is_ordinary(factors) && extra.is_plain(Type::Real) && extra.len() == columns).then_some(())?;
    let y = given.without_method("$", qr).and_then(|()| given.value(y)).filter(|&y| is_ordinary(y))?;
    (y.dim().first().map_or(y.len(), |&height| height as usize) == rows)
        .then_some((Decomposition { factors, extra, rows, columns }, y))
}

impl Decomposition {
    /// The elements of the product of Q's transpose and `y`.
    fn rotated(&self, given: &Given, y: Sexp) -> Option<Sexp> {
        let (mut cells, result) = (given.h.buffer(self.factors.reals()), given.h.bare_copy(y));
        let x = Matrix::dense(&mut cells, self.rows, self.columns);
        let factors = Factors { blas: blas(given.rt).ok()?, x, extra: &self.extra.reals() };
        result.reals_mut().chunks_mut(self.rows).for_each(|column| factors.multiply_by_q_transposed(column));
        Some(result)
    }
}

fn coefficients(given: &Given) -> Option<Sexp> {
    let (h, (qr, y)) = (given.h, qr_arguments(given)?);
    let (mut triangle, rows, columns) = (h.buffer(qr.factors.reals()), qr.rows as i32, qr.columns as i32);
    (!y.is_matrix() && (0..qr.columns).all(|at| triangle[at * (qr.rows + 1)] != 0.0)).then_some(())?;
    let solution = h.resized(qr.rotated(given, y)?, qr.columns);
    let [left, upper, plain, full] = (*b"LUNN").map(Letter);
    let arguments = &mut [
        left,
        upper,
        plain,
        full,
        Integers(&mut [columns]),
        Integers(&mut [1]),
        Reals(&mut [1.0]),
        Reals(&mut triangle),
        Integers(&mut [rows]),
        Reals(&mut solution.reals_mut()),
        Integers(&mut [columns]),
    ];
    lapack::call(blas(given.rt).ok()?, "dtrsm", arguments).ok()?;
    Some(h.store_attr(solution, Known::Names, labels(qr.factors, 1)))
}
