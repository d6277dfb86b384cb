//! What the binary operators share: recycling, the result's shape, and running a kernel.

use super::{arithmetic, comparison};
use crate::base::prelude::*;
use crate::heap::{Element, Number};
use crate::numeric::kernel::{ANY_WIDTH, Description, Kernel, Logic};
use crate::numeric::parts::Caller;

/// The elements of `x` as `ty`: `x` itself if they already are, else a copy with no attributes.
pub fn atoms_as(h: &Heap, x: Sexp, ty: Type) -> Sexp {
    match (x.ty(), ty) {
        (Type::Nil, _) => h.vector(ty, 0),
        (Type::Logical, Type::Integer) => x,
        (from, to) if from == to => x,
        _ => h.convert_atoms(x, ty),
    }
}

pub fn is_numeric_or_complex(x: Sexp) -> bool {
    x.ty().is_number() || x.ty() == Type::Complex
}

/// The length of an operator's result, and the attributes that describe its shape.
pub struct Shape {
    pub length: usize,
    attributes: smallvec::SmallVec<[(Known, Sexp); 4]>,
}

impl Shape {
    pub fn of(h: &Heap, x: Sexp, y: Sexp) -> Result<Self> {
        let (shorter, longer) = (x.len().min(y.len()), x.len().max(y.len()));
        let mut shape = Self { length: if shorter == 0 { 0 } else { longer }, attributes: Default::default() };
        if x.has_attributes() || y.has_attributes() {
            shape.gather(x, y)?;
        }
        if shorter > 1 && shorter != longer && longer % shorter != 0 {
            h.warn("longer object length is not a multiple of shorter object length");
        }
        Ok(shape)
    }

    fn gather(&mut self, x: Sexp, y: Sexp) -> Result<()> {
        let length = self.length;
        let mut take = |name: Known, applies: &dyn Fn(Sexp) -> bool| {
            let found =
                [x, y].into_iter().filter(|&operand| applies(operand)).find_map(|operand| operand.attr(name).non_nil());
            self.attributes.extend(found.map(|value| (name, value)));
            found
        };
        if !x.dim().is_empty() && !y.dim().is_empty() && x.dim() != y.dim() {
            bail!("non-conformable arrays");
        }
        if let Some(dim) = take(Known::Dim, &|operand| length > 0 || operand.is_empty()) {
            let cells: usize = dim.ints().iter().map(|&extent| extent as usize).product();
            if cells != length {
                bail!("dims [product {cells}] do not match the length of object [{length}]");
            }
            take(Known::Dimnames, &|_| true);
        } else {
            take(Known::Names, &|operand| operand.len() == length);
        }
        if let Some(series) = [x, y].into_iter().find(|operand| !operand.attr(Known::Tsp).is_nil()) {
            if y.attr(Known::Tsp).non_nil().is_some_and(|other| other.reals() != series.attr(Known::Tsp).reals()) {
                bail!("non-conformable time-series");
            } else if series.len() < length {
                bail!("time-series/vector length mismatch");
            }
            take(Known::Tsp, &|operand| operand == series);
            take(Known::Class, &|operand| operand == series);
        }
        Ok(())
    }

    pub fn apply(&self, h: &Heap, result: Sexp) -> Sexp {
        self.attributes.iter().fold(result, |result, &(name, value)| h.store_attr(result, name, value))
    }
}

/// For short doubles with only names or only dimensions that fit together: the attribute of their result, or `NULL`.
#[inline(always)]
pub fn simple_shape(x: Sexp, y: Sexp) -> Option<Sexp> {
    const LONGEST: usize = 64;
    let is_short = |x: Sexp| x.is_plain(Type::Real) && (1..=LONGEST).contains(&x.plain_len());
    (is_short(x) && is_short(y)).then_some(())?;
    let length = x.plain_len().max(y.plain_len());
    let own = |x: Sexp| match x.attributes() {
        cell if cell.is_nil() => Some(cell),
        cell if !cell.cdr().is_nil() => None,
        cell if cell.tag().is(Known::Names) => Some(if x.plain_len() == length { cell } else { Sexp::NIL }),
        cell => (cell.tag().is(Known::Dim) && x.plain_len() == length).then_some(cell),
    };
    let (first, second) = (own(x)?, own(y)?);
    if first.is_nil() || second.is_nil() {
        return Some(first.non_nil().unwrap_or(second));
    }
    (first.tag() == second.tag() && (first.tag().is(Known::Names) || x.dim() == y.dim())).then_some(first)
}

/// Gives a new vector the attribute from `simple_shape`.
#[inline(always)]
pub fn with_simple_shape(h: &Heap, result: Sexp, shape: Sexp) -> Sexp {
    if !shape.is_nil() {
        result.set_attributes(h.node(Type::Pairlist, shape.car(), Sexp::NIL, shape.tag()));
    }
    result
}

/// A runtime as the caller of a long operation.
pub struct Waiting<'a>(pub &'a Runtime);

impl Caller for Waiting<'_> {
    fn poll(&self) -> Result<()> {
        self.0.check_interrupt()
    }

    fn threads(&self) -> usize {
        // The first number of a list is the outermost level's. What is no number allows no more threads.
        let limit = |name| {
            let text = crate::native::process(self.0).variable(name)?;
            Some(text.to_string_lossy().split(',').next()?.trim().parse().unwrap_or(1))
        };
        let most = ["OMP_NUM_THREADS", "OMP_THREAD_LIMIT"].into_iter().filter_map(limit).min().unwrap_or(usize::MAX);
        let is_checking = self.0.heap.placer().is_some();
        if most <= 1 || is_checking { 1 } else { most.min(crate::os::system::free_cores()) }
    }
}

/// Whether the result of an operation may be written over this operand.
pub fn is_spare(operand: Sexp, ty: Type, length: usize) -> bool {
    operand.is_plain(ty) && operand.len() == length && operand.references() == 0 && !operand.has_attributes()
}

/// Runs a kernel into a vector of type `ty`, which is an operand if nothing else holds that.
/// Also says whether a result deserves the kernel's warning.
pub fn run<In: Element + Sync, Out: Number + Send>(
    rt: &Runtime,
    kernel: &Kernel<In, Out>,
    operands: [Sexp; 2],
    ty: Type,
    length: usize,
) -> Result<(Sexp, bool)> {
    run_for(&rt.heap, kernel, operands, ty, length, &Waiting(rt))
}

/// As `run`, for any caller.
#[inline(always)]
pub fn run_for<In: Element + Sync, Out: Number + Send>(
    h: &Heap,
    kernel: &Kernel<In, Out>,
    [x, y]: [Sexp; 2],
    ty: Type,
    length: usize,
    caller: &dyn Caller,
) -> Result<(Sexp, bool)> {
    let spare = [x, y].into_iter().find(|&operand| In::TYPE == Out::TYPE && is_spare(operand, ty, length) && x != y);
    let result = spare.unwrap_or_else(|| h.unfilled_vector(ty, length));
    let input = |operand: Sexp| (operand != result).then(|| operand.slice());
    Ok((result, kernel.run(&mut result.slice_mut(), input(x).as_deref(), input(y).as_deref(), caller)?))
}

/// The kernel that the operator `name` runs on these operands, if it runs one.
pub fn kernel_for(name: &str, x: Sexp, y: Sexp) -> Option<Description> {
    let ty = x.ty().max(y.ty());
    if !is_numeric_or_complex(x) || !is_numeric_or_complex(y) {
        None
    } else if let Some(op) = arithmetic::named(name) {
        match op.integer_kernel(ANY_WIDTH) {
            _ if ty == Type::Complex => op.complex_kernel(ANY_WIDTH).map(|kernel| kernel.description),
            Some(kernel) if ty < Type::Real => Some(kernel.description),
            _ => Some(op.real_kernel(ANY_WIDTH).description),
        }
    } else if let Some(op) = comparison::named(name) {
        match ty {
            Type::Complex => op.complex_kernel().map(|kernel| kernel.description),
            Type::Real => Some(op.real_kernel(ANY_WIDTH).description),
            _ => Some(op.integer_kernel(ANY_WIDTH).description),
        }
    } else {
        let found = [("&", Logic::And), ("|", Logic::Or)].into_iter().find(|logic| logic.0 == name);
        found.map(|(_, op)| op.kernel(ANY_WIDTH).description)
    }
}

/// A number with no attributes.
#[derive(Clone, Copy)]
pub enum Scalar {
    Integer(i32),
    Real(f64),
}

impl Scalar {
    #[inline(always)]
    pub fn of(x: Sexp) -> Option<Self> {
        match x.bare_scalar_type()? {
            Type::Real => x.bare(Type::Real).map(Self::Real),
            ty @ (Type::Integer | Type::Logical) => x.bare(ty).map(Self::Integer),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn real(self) -> f64 {
        match self {
            Self::Integer(value) => crate::numeric::scalar::integer_to_real(value),
            Self::Real(value) => value,
        }
    }
}
