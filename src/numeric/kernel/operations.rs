//! The operators, and the kernel of each for each type.

use super::{InstructionSet, Kernel, Operation};
use crate::heap::Complex;
use crate::numeric::complex;
use crate::numeric::scalar::{self, either_is_na, logical};

/// An [`Operation`] within one type, and its kernel.
macro_rules! closed {
    ($type:ty, $apply:expr, $(suspect $suspect:expr,)? => $make:ident $arguments:tt) => {{
        struct This;
        impl Operation for This {
            type In = $type;
            type Out = $type;
            #[inline(always)]
            fn apply(x: $type, y: $type) -> $type {
                $apply(x, y)
            }
            $(#[inline(always)]
            fn is_suspect(x: $type, y: $type, result: $type) -> bool {
                $suspect(x, y, result)
            })?
            #[inline(always)]
            fn reread(x: $type) -> $type {
                x
            }
        }
        Kernel::$make::<This> $arguments
    }};
}

/// The kernel of a comparison, which is `NA` where `$missing` holds.
macro_rules! comparing {
    ($type:ty, $missing:expr, $operator:tt => $make:ident $arguments:tt) => {{
        struct This;
        impl Operation for This {
            type In = $type;
            type Out = i32;
            #[inline(always)]
            fn apply(x: $type, y: $type) -> i32 {
                logical($missing(x, y), x $operator y)
            }
        }
        Kernel::$make::<This> $arguments
    }};
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
    Modulo,
    FloorDivide,
}

impl Arithmetic {
    #[inline(always)]
    pub fn on_reals(self, x: f64, y: f64) -> f64 {
        match self {
            Self::Add => scalar::add(x, y),
            Self::Subtract => x - y,
            Self::Multiply => scalar::multiply(x, y),
            Self::Divide => x / y,
            Self::Power => scalar::power(x, y),
            Self::Modulo => scalar::modulo(x, y),
            Self::FloorDivide => scalar::floor_divide(x, y),
        }
    }

    /// `None` for the operators whose result is a double.
    #[inline(always)]
    pub fn on_integers(self, x: i32, y: i32) -> Option<i32> {
        match self {
            Self::Add => Some(scalar::add_integers(x, y)),
            Self::Subtract => Some(scalar::subtract_integers(x, y)),
            Self::Multiply => Some(scalar::multiply_integers(x, y)),
            Self::Modulo => Some(scalar::modulo_integers(x, y)),
            Self::FloorDivide => Some(scalar::floor_divide_integers(x, y)),
            Self::Divide | Self::Power => None,
        }
    }

    /// `None` for the operators that complex numbers lack.
    #[inline]
    pub fn on_complex(self, x: Complex, y: Complex) -> Option<Complex> {
        match self {
            Self::Add => Some(x + y),
            Self::Subtract => Some(x - y),
            Self::Multiply => Some(x * y),
            Self::Divide => Some(x / y),
            Self::Power => Some(x.power(y)),
            Self::Modulo | Self::FloorDivide => None,
        }
    }

    /// A suspect result is a modulus that has lost all accuracy.
    pub fn real_kernel(self, limit: InstructionSet) -> Kernel<f64, f64> {
        match self {
            Self::Add => closed!(f64, add_in_order, => wide("add doubles", limit)),
            Self::Subtract => closed!(f64, std::ops::Sub::sub, => wide("subtract doubles", limit)),
            Self::Multiply => closed!(f64, scalar::multiply, => wide("multiply doubles", limit)),
            Self::Divide => closed!(f64, std::ops::Div::div, => wide("divide doubles", limit)),
            Self::Power => closed!(f64, scalar::power, => plain("power of doubles")),
            Self::Modulo => closed!(f64, scalar::modulo, suspect is_meaningless, => plain("modulo of doubles")),
            Self::FloorDivide => closed!(f64, scalar::floor_divide, => plain("floor-divide doubles")),
        }
    }

    /// A suspect result is an overflow. `None` for the operators whose result is a double.
    pub fn integer_kernel(self, limit: InstructionSet) -> Option<Kernel<i32, i32>> {
        use scalar::{add_integers, multiply_integers, overflowed, subtract_integers};
        Some(match self {
            Self::Add => closed!(i32, add_integers, suspect overflowed, => wide("add integers", limit)),
            Self::Subtract => closed!(i32, subtract_integers, suspect overflowed, => wide("subtract integers", limit)),
            Self::Multiply => closed!(i32, multiply_integers, suspect overflowed, => wide("multiply integers", limit)),
            Self::Modulo => closed!(i32, scalar::modulo_integers, => plain("modulo of integers")),
            Self::FloorDivide => closed!(i32, scalar::floor_divide_integers, => plain("floor-divide integers")),
            Self::Divide | Self::Power => return None,
        })
    }

    /// `None` for the operators that complex numbers lack.
    pub fn complex_kernel(self, limit: InstructionSet) -> Option<Kernel<Complex, Complex>> {
        Some(match self {
            Self::Add => closed!(Complex, std::ops::Add::add, => wide("add complex", limit)),
            Self::Subtract => closed!(Complex, std::ops::Sub::sub, => wide("subtract complex", limit)),
            Self::Multiply => closed!(Complex, complex::multiply, => wide("multiply complex", limit)),
            Self::Divide => closed!(Complex, std::ops::Div::div, => plain("divide complex")),
            Self::Power => closed!(Complex, Complex::power, => plain("power of complex")),
            Self::Modulo | Self::FloorDivide => return None,
        })
    }
}

/// [`scalar::add`] with no test for NaN: the compiler may swap the operands of a sum, but not those of a difference.
#[inline(always)]
fn add_in_order(x: f64, y: f64) -> f64 {
    x - (crate::processor::opaque(-0.0) - y)
}

fn is_meaningless(x: f64, y: f64, _: f64) -> bool {
    scalar::modulo_is_meaningless(x, y)
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Comparison {
    Equal,
    Unequal,
    Less,
    Greater,
    AtMost,
    AtLeast,
}

#[inline(always)]
fn either_is_nan(x: f64, y: f64) -> bool {
    x.is_nan() | y.is_nan()
}

fn either_has_nan(x: Complex, y: Complex) -> bool {
    x.is_nan() || y.is_nan()
}

impl Comparison {
    #[inline(always)]
    pub fn holds<T: PartialOrd>(self, x: T, y: T) -> bool {
        match self {
            Self::Equal => x == y,
            Self::Unequal => x != y,
            Self::Less => x < y,
            Self::Greater => x > y,
            Self::AtMost => x <= y,
            Self::AtLeast => x >= y,
        }
    }

    #[inline(always)]
    pub fn on_reals(self, x: f64, y: f64) -> i32 {
        logical(either_is_nan(x, y), self.holds(x, y))
    }

    #[cfg(test)]
    pub fn on_integers(self, x: i32, y: i32) -> i32 {
        logical(either_is_na(x, y), self.holds(x, y))
    }

    pub fn real_kernel(self, limit: InstructionSet) -> Kernel<f64, i32> {
        match self {
            Self::Equal => comparing!(f64, either_is_nan, == => wide("doubles equal", limit)),
            Self::Unequal => comparing!(f64, either_is_nan, != => wide("doubles unequal", limit)),
            Self::Less => comparing!(f64, either_is_nan, < => wide("doubles less", limit)),
            Self::Greater => comparing!(f64, either_is_nan, > => wide("doubles greater", limit)),
            Self::AtMost => comparing!(f64, either_is_nan, <= => wide("doubles at most", limit)),
            Self::AtLeast => comparing!(f64, either_is_nan, >= => wide("doubles at least", limit)),
        }
    }

    pub fn integer_kernel(self, limit: InstructionSet) -> Kernel<i32, i32> {
        match self {
            Self::Equal => comparing!(i32, either_is_na, == => wide("integers equal", limit)),
            Self::Unequal => comparing!(i32, either_is_na, != => wide("integers unequal", limit)),
            Self::Less => comparing!(i32, either_is_na, < => wide("integers less", limit)),
            Self::Greater => comparing!(i32, either_is_na, > => wide("integers greater", limit)),
            Self::AtMost => comparing!(i32, either_is_na, <= => wide("integers at most", limit)),
            Self::AtLeast => comparing!(i32, either_is_na, >= => wide("integers at least", limit)),
        }
    }

    /// `None` for the orderings, which complex numbers lack.
    pub fn complex_kernel(self) -> Option<Kernel<Complex, i32>> {
        match self {
            Self::Equal => Some(comparing!(Complex, either_has_nan, == => plain("complex equal"))),
            Self::Unequal => Some(comparing!(Complex, either_has_nan, != => plain("complex unequal"))),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Logic {
    And,
    Or,
}

impl Logic {
    pub fn kernel(self, limit: InstructionSet) -> Kernel<i32, i32> {
        match self {
            Self::And => closed!(i32, scalar::and, => wide("logical and", limit)),
            Self::Or => closed!(i32, scalar::or, => wide("logical or", limit)),
        }
    }
}
