//! The instructions, and what a loop's variables must be for them to be right.

use crate::heap::{Env, Flag, Heap, Known, NA_INTEGER, Sexp, Type};
use crate::numeric::kernel::{Arithmetic, Comparison};

/// Each holds a double. An integer or a logical is held as its double, and is never `NA`.
pub type Register = u8;
pub const REGISTERS: usize = 64;
pub const MOST_VECTORS: usize = 16;

#[derive(Clone, Copy)]
pub enum Function {
    Negate,
    Abs,
    Sqrt,
    Exp,
    Log,
    Sin,
    Cos,
    Floor,
    Ceiling,
}

/// The first register is the one that is written.
#[derive(Clone, Copy)]
#[repr(u8, align(8))]
pub enum Op {
    Move(Register, Register),
    Add(Register, Register, Register),
    Subtract(Register, Register, Register),
    Multiply(Register, Register, Register),
    Divide(Register, Register, Register),
    Other(Register, Register, Register, Arithmetic),
    Least(Register, Register, Register),
    Greatest(Register, Register, Register),
    Apply(Register, Register, Function),
    /// Leaves unless the register holds what an integer can.
    ExpectInteger(Register),
    /// The position from 1 of a row and a column of the matrix with this number.
    Cell(Register, Register, Register, u8),
    /// An element, by position from 1, of the vector with this number.
    Real(Register, Register, u8),
    Integer(Register, Register, u8),
    /// Stores the second register at the position in the first.
    Store(Register, Register, u8),
    /// Jumps if the two registers' ordering is one of those in the set, which `orderings` makes.
    JumpIf(Register, Register, u8, u16),
    Jump(u16),
    Next,
    Break,
    /// Only the loop's nodes can take this turn.
    Leave,
}

pub struct Scalar {
    pub symbol: Sexp,
    pub ty: Type,
    pub register: Register,
    pub is_assigned: bool,
}

pub struct Vector {
    pub symbol: Sexp,
    pub ty: Type,
    pub is_changed: bool,
    /// The register that has its length, if the code asks for that.
    pub length: Option<Register>,
}

#[derive(Default)]
pub struct Program {
    pub ops: Vec<Op>,
    /// A `for` loop's variable is the first.
    pub scalars: Vec<Scalar>,
    pub vectors: Vec<Vector>,
    pub constants: Vec<(Register, f64)>,
    /// The names of functions that must mean base's own.
    pub functions: Vec<Sexp>,
}

/// A variable's value, if that needs no code to be run. One that is to be written must be an ordinary local one.
pub fn value_of(h: &Heap, env: Env, symbol: Sexp, is_written: bool) -> Option<Sexp> {
    if is_written { h.binding(env, symbol)?.assigned_value() } else { h.find_binding(env, symbol)?.value_at_hand() }
}

pub fn unboxed(x: Sexp) -> Option<f64> {
    match x.bare_scalar_type()? {
        Type::Real => Some(x.real(0)),
        Type::Integer if x.int(0) != NA_INTEGER => Some(x.int(0).into()),
        Type::Logical if matches!(x.int(0), 0 | 1) => Some(x.int(0).into()),
        _ => None,
    }
}

/// Whether it is an ordinary vector or matrix of numbers, whose elements have no names.
pub fn is_plain_vector(x: Sexp, is_changed: bool) -> bool {
    let is_bare = !x.has_attributes() || (x.is_matrix() && x.attributes().cdr().is_nil());
    x.ty().is_number() && !x.flag(Flag::ALTREP) && is_bare && (!is_changed || x.references() == 1)
}

/// Whether a function's name leads to a locked binding of base.
pub fn means_base(h: &Heap, env: Env, symbol: Sexp) -> bool {
    h.find_binding(env, symbol).is_some_and(|binding| binding.is_in_base() && binding.is_locked())
}

pub fn arithmetic(syntax: Known) -> Option<Arithmetic> {
    use Arithmetic::*;
    let all = [Add, Subtract, Multiply, Divide, Power, Modulo, FloorDivide];
    all.get((syntax as usize).wrapping_sub(Known::Add as usize)).copied()
}

pub fn comparison(syntax: Known) -> Option<Comparison> {
    use Comparison::*;
    [Equal, Unequal, Less, Greater, AtMost, AtLeast].get((syntax as usize).wrapping_sub(Known::Equal as usize)).copied()
}

/// A bit for each of the results of `order` for which a comparison holds.
pub fn orderings(op: Comparison) -> u8 {
    (0..3).fold(0, |set, x| set | u8::from(op.holds(x, 1)) << x)
}

/// 0, 1 or 2 for less, equal or greater.
#[inline(always)]
pub fn order(x: f64, y: f64) -> Option<u8> {
    (!x.is_nan() && !y.is_nan()).then(|| u8::from(x >= y) + u8::from(x > y))
}
