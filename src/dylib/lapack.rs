//! The routines of BLAS and LAPACK that the base library calls, with every argument's type and size checked.
//!
//! The routines themselves refuse negative sizes, short leading dimensions and too little workspace. What they cannot
//! know is how long each array really is.

use super::blas::{SystemBlas, call_subroutine};
use crate::guard::Result;
use crate::heap::Complex;

pub enum Argument<'a> {
    Letter(u8),
    Integers(&'a mut [i32]),
    Reals(&'a mut [f64]),
    Complexes(&'a mut [Complex]),
}

/// The type of an argument, and the least number of its elements.
#[derive(Clone, Copy)]
enum Need {
    Letter,
    Ints(u64),
    Reals(u64),
    /// Complex for a routine whose name starts with `z`, and otherwise real.
    Own(u64),
}

/// What a routine needs, where `v` gives the value of the size or letter at a position.
#[rustfmt::skip]
fn needs(name: &str, v: impl Fn(usize) -> u64) -> Option<Vec<Need>> {
    use Need::{Ints, Letter as L, Own, Reals};
    const I: Need = Ints(1);
    const R: Need = Reals(1);
    let is = |position, letter: u8| v(position) == u64::from(letter);
    let work = |position| Own(v(position).max(1));
    let vectors = |job, stride, n| Own(if is(job, b'N') { 0 } else { v(stride) * v(n) });
    Some(match name {
        "ilaver" => vec![I, I, I],
        "dgesv" | "zgesv" => vec![I, I, Own(v(3) * v(0)), I, Ints(v(0)), Own(v(6) * v(1)), I, I],
        "dgetrf" | "zgetrf" => vec![I, I, Own(v(3) * v(1)), I, Ints(v(0).min(v(1))), I],
        "dgecon" => vec![L, I, Own(v(3) * v(1)), I, R, R, Own(4 * v(1)), Ints(v(1)), I],
        "zgecon" => vec![L, I, Own(v(3) * v(1)), I, R, R, Own(2 * v(1)), Reals(2 * v(1)), I],
        "dtrcon" => vec![L, L, L, I, Own(v(5) * v(3)), I, R, Own(3 * v(3)), Ints(v(3)), I],
        "dpotrf" | "dpotri" => vec![L, I, Own(v(3) * v(1)), I, I],
        "dpstrf" => vec![L, I, Own(v(3) * v(1)), I, Ints(v(1)), I, R, Own(2 * v(1)), I],
        "dtrsm" if is(0, b'L') => vec![L, L, L, L, I, I, R, Own(v(8) * v(4)), I, Own(v(10) * v(5)), I],
        "dgeqp3" => vec![I, I, Own(v(3) * v(1)), I, Ints(v(1)), Own(v(0).min(v(1))), work(7), I, I],
        "zgeqp3" => vec![I, I, Own(v(3) * v(1)), I, Ints(v(1)), Own(v(0).min(v(1))), work(7), I, Reals(2 * v(1)), I],
        "dormqr" | "zunmqr" => vec![L, L, I, I, I, Own(v(6) * v(4)), I, Own(v(4)), Own(v(9) * v(3)), I, work(11), I, I],
        "dgesdd" | "zgesdd" if !is(0, b'O') => {
            let (m, n, k) = (v(1), v(2), v(1).min(v(2)));
            let u = Own(v(7) * if is(0, b'N') { 0 } else if is(0, b'A') { m } else { k });
            let mut all = vec![L, I, I, Own(v(4) * n), I, Reals(k), u, I, vectors(0, 9, 2), I, work(11), I];
            all.extend((name == "zgesdd").then_some(Reals(k.saturating_mul(5 * k + 2 * m.max(n) + 7))));
            [all, vec![Ints(8 * k), I]].concat()
        }
        "zheev" => vec![L, L, I, Own(v(4) * v(2)), I, Reals(v(2)), work(7), I, Reals(3 * v(2)), I],
        "dsyevr" => vec![
            L, L, L, I, Own(v(5) * v(3)), I, R, R, I, I, R, I, Own(v(3)), Own(v(14) * v(3)), I, Ints(2 * v(3)),
            work(17), I, Ints(v(19).max(1)), I, I,
        ],
        "dgeev" => vec![
            L, L, I, Own(v(4) * v(2)), I, Own(v(2)), Own(v(2)), vectors(0, 8, 2), I, vectors(1, 10, 2), I, work(12), I,
            I,
        ],
        "zgeev" => vec![
            L, L, I, Own(v(4) * v(2)), I, Own(v(2)), vectors(0, 7, 2), I, vectors(1, 9, 2), I, work(11), I,
            Reals(2 * v(2)), I,
        ],
        _ => return None,
    })
}

/// Calls the routine `name`, which may change any argument.
pub fn call(blas: &SystemBlas, name: &str, arguments: &mut [Argument]) -> Result<()> {
    let value = |position: usize| match arguments.get(position) {
        Some(Argument::Letter(letter)) => letter.to_ascii_uppercase().into(),
        Some(Argument::Integers([size, ..])) => u64::try_from(*size).unwrap_or(0),
        _ => 0,
    };
    let needs = needs(name, value).ok_or_else(|| error!("this use of the routine '{name}' is not supported"))?;
    if needs.len() != arguments.len() {
        bail!("the routine '{name}' takes {} arguments", needs.len());
    }
    let is_complex = name.starts_with('z');
    let mut words = Vec::new();
    for (index, (argument, &need)) in arguments.iter_mut().zip(&needs).enumerate() {
        fn start<T>(array: &mut [T], least: u64) -> Option<usize> {
            (array.len() as u64 >= least).then(|| array.as_mut_ptr().expose_provenance())
        }
        let address = match (argument, need) {
            (Argument::Letter(letter), Need::Letter) => start(std::slice::from_mut(letter), 1),
            (Argument::Integers(array), Need::Ints(least)) => start(array, least),
            (Argument::Reals(array), Need::Reals(least)) => start(array, least),
            (Argument::Reals(array), Need::Own(least)) if !is_complex => start(array, least),
            (Argument::Complexes(array), Need::Own(least)) if is_complex => start(array, least),
            _ => None,
        };
        words.push(address.ok_or_else(|| error!("argument {} of '{name}' has the wrong type or length", index + 1))?);
    }
    words.extend(needs.iter().filter(|need| matches!(need, Need::Letter)).map(|_| 1));
    // SAFETY: each argument has the type and at least the length that the routine's manual asks for.
    unsafe { call_subroutine(blas, name, &words) }
}

/// A matrix in a product, stored by columns that are `stride` apart.
#[derive(Clone, Copy)]
pub struct Operand<'a> {
    pub data: &'a [f64],
    pub stride: usize,
    pub transposed: bool,
}

impl Operand<'_> {
    /// Whether the data reach to these extents, which are those after any transposition.
    fn holds(self, [rows, columns]: [usize; 2]) -> bool {
        let [height, width] = if self.transposed { [columns, rows] } else { [rows, columns] };
        width == 0 || self.stride.saturating_mul(width - 1).saturating_add(height) <= self.data.len()
    }

    fn mode(self) -> &'static std::ffi::CStr {
        if self.transposed { c"T" } else { c"N" }
    }
}

fn blas_sizes<const N: usize>(sizes: [usize; N]) -> Result<[i32; N]> {
    if sizes.iter().any(|&size| size > i32::MAX as usize) {
        bail!("the matrices are too large for BLAS");
    }
    Ok(sizes.map(|size| size as i32))
}

/// Stores in the upper triangle of `result`, which has `order` rows and columns, the product of a matrix of `order`
/// rows and `inner` columns with its own transpose.
pub fn square(blas: &SystemBlas, factor: Operand, order: usize, inner: usize, result: &mut [f64]) -> Result<()> {
    assert!(factor.holds([order, inner]) && Some(result.len()) == order.checked_mul(order));
    let sizes = blas_sizes([order, inner, factor.stride])?;
    let [n, k, stride] = sizes.each_ref().map(|size| std::ptr::from_ref(size).expose_provenance());
    let [one, zero] = [&1f64, &0f64].map(|number| std::ptr::from_ref(number).expose_provenance());
    let [upper, mode] = [c"U", factor.mode()].map(|letter| letter.as_ptr().expose_provenance());
    let (a, c) = (factor.data.as_ptr().expose_provenance(), result.as_mut_ptr().expose_provenance());
    // SAFETY: these are the arguments of `dsyrk`, and both matrices have the sizes given.
    unsafe { call_subroutine(blas, "dsyrk", &[upper, mode, n, k, one, a, stride, zero, c, n, 1, 1]) }
}

/// Stores in `result`, which has `rows` rows, the product of two matrices that share the extent `inner`.
pub fn multiply(
    blas: &SystemBlas,
    [left, right]: [Operand; 2],
    rows: usize,
    inner: usize,
    result: &mut [f64],
) -> Result<()> {
    let columns = result.len() / rows;
    assert!(left.holds([rows, inner]) && right.holds([inner, columns]));
    let dots = match (rows, columns) {
        (1, _) if !right.transposed && (left.transposed || left.stride == 1) => Some((right, left)),
        (_, 1) if left.transposed && (!right.transposed || right.stride == 1) => Some((left, right)),
        _ => None,
    };
    if let Some((matrix, vector)) = dots.filter(|_| blas.adds_in_order && result.len() >= 4) {
        crate::numeric::products::dots(matrix.data, matrix.stride, &vector.data[..inner], result);
        return Ok(());
    }
    let sizes = blas_sizes([rows, columns, inner, left.stride, right.stride])?;
    let [m, n, k, left_stride, right_stride] =
        sizes.each_ref().map(|size| std::ptr::from_ref(size).expose_provenance());
    let [one, zero] = [&1f64, &0f64].map(|number| std::ptr::from_ref(number).expose_provenance());
    let modes = [left, right].map(|operand| operand.mode().as_ptr().expose_provenance());
    let [a, b] = [left, right].map(|operand| operand.data.as_ptr().expose_provenance());
    let c = result.as_mut_ptr().expose_provenance();
    if columns == 1 || rows == 1 {
        // With one row, the result is the right operand's transpose times that row.
        let (matrix, is_transposed, extents, vector, is_contiguous) = match columns {
            1 => ([a, left_stride], left.transposed, [m, k], [b, right_stride], !right.transposed),
            _ => ([b, right_stride], !right.transposed, [n, k], [a, left_stride], left.transposed),
        };
        let [height, width] = if is_transposed { [extents[1], extents[0]] } else { extents };
        let mode = if is_transposed { c"T" } else { c"N" }.as_ptr().expose_provenance();
        let unit = std::ptr::from_ref(&1i32).expose_provenance();
        let step = if is_contiguous { unit } else { vector[1] };
        let words = [mode, height, width, one, matrix[0], matrix[1], vector[0], step, zero, c, unit, 1];
        // SAFETY: these are the arguments of `dgemv`, for the same three arrays.
        return unsafe { call_subroutine(blas, "dgemv", &words) };
    }
    let words = [modes[0], modes[1], m, n, k, one, a, left_stride, b, right_stride, zero, c, m, 1, 1];
    // SAFETY: these are the arguments of `dgemm`, and the three matrices have the sizes given.
    unsafe { call_subroutine(blas, "dgemm", &words) }
}
