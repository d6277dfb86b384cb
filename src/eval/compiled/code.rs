//! The instructions, and what they refer to.

use super::Role;
use super::values::Value;
use crate::eval::{Builtin, Connective};
use crate::heap::{Sexp, Symbol};
use crate::numeric::kernel::{Arithmetic, Comparison};
use crate::object::Tagged;
use smallvec::SmallVec;

pub type Register = u8;
/// A position in `Unit::sites`, `variables`, `constants` or `ops`.
pub type Index = u16;

pub const MOST_REGISTERS: usize = 32;
/// Variables beyond this many have no slot, and are looked up each time.
pub const MOST_SLOTS: usize = 64;

#[derive(Clone, Copy, PartialEq)]
pub enum Operand {
    Register(Register),
    Variable(Index),
    Constant(Index),
}

#[derive(Clone, Copy)]
#[repr(u8, align(16))]
pub enum Op {
    Load {
        to: Register,
        from: Operand,
    },
    /// Keeps a register's object from being changed in place, until an operation uses it.
    Keep(Register),
    /// As `Load` and `Keep`, but a number need not stay the same object.
    LoadNumber {
        to: Register,
        from: Operand,
    },
    Set {
        variable: Index,
        from: Operand,
        site: Index,
    },
    SetOuter {
        variable: Index,
        from: Operand,
        site: Index,
    },
    /// Assigns to a call, with the tree walker.
    SetPart {
        from: Register,
        inherits: bool,
        site: Index,
    },
    /// Goes on only if the variable is a local vector with no class.
    ExpectVector {
        variable: Index,
        otherwise: Index,
    },
    /// `variable[i] <- value` and its kin. The site has the subscripts.
    SetElement {
        variable: Index,
        from: Register,
        site: Index,
    },
    Arithmetic {
        op: Arithmetic,
        to: Register,
        x: Operand,
        y: Operand,
        site: Index,
    },
    Compare {
        op: Comparison,
        to: Register,
        x: Operand,
        y: Operand,
        site: Index,
    },
    /// `x[i]` or `x[[i]]`.
    Element {
        to: Register,
        x: Operand,
        index: Operand,
        site: Index,
    },
    Not {
        to: Register,
        x: Operand,
        site: Index,
    },
    /// Unless the site's name still means its primitive, walks the call and skips the code for it.
    ExpectPrimitive {
        to: Register,
        site: Index,
        end: Index,
    },
    /// If a generic's first argument has a class, finishes the call with the others unevaluated.
    Dispatch {
        to: Register,
        site: Index,
        end: Index,
    },
    Primitive {
        to: Register,
        site: Index,
    },
    /// Hands the site's call to the tree walker, whose arguments may be compiled in their turn.
    Call {
        to: Register,
        site: Index,
    },
    Jump(Index),
    JumpUnless {
        condition: Operand,
        target: Index,
        site: Index,
    },
    /// Makes the first operand of `&&` or `||` a logical, and jumps if that decides.
    Decide {
        op: Connective,
        to: Register,
        from: Operand,
        end: Index,
        site: Index,
    },
    Combine {
        op: Connective,
        to: Register,
        from: Operand,
        site: Index,
    },
    Switch {
        selector: Register,
        site: Index,
    },
    /// Puts the sequence in `state`, and the position in the next register.
    StartFor {
        state: Register,
        variable: Index,
        site: Index,
    },
    NextFor {
        state: Register,
        variable: Index,
        end: Index,
        site: Index,
    },
    EndFor(Register),
    /// Notes the top of the stack of temporaries.
    Mark(Register),
    /// Lets go of the temporaries since a mark. This is a safe point.
    Settle(Register),
    /// As `Settle`, and starts the next turn of a loop.
    Repeat {
        mark: Register,
        start: Index,
        /// Its position in `Unit::loops`.
        number: Index,
    },
    Show,
    Return {
        from: Operand,
        visible: Option<bool>,
    },
}

/// A call in the source.
pub struct Site {
    pub call: Sexp,
    /// The primitive that the compiler expects it to reach.
    pub primitive: Option<(Sexp, &'static Builtin)>,
    pub operands: SmallVec<[(Sexp, Operand); 3]>,
    /// Whether the operation itself must check that the name means the primitive.
    pub is_unchecked: bool,
    /// The arms of a `switch` and where each starts, with one more start for no arm.
    pub arms: (Box<[Tagged]>, Box<[Index]>),
}

/// Where `next` and `break` lead when they arrive as jumps, from code that was not compiled with the loop.
pub struct Loop {
    pub body: std::ops::Range<usize>,
    pub next: Index,
    pub end: Index,
    pub steps: Option<Box<super::steps::Steps>>,
}

/// The compiled form of one expression, whose parts keep alive every object that is named here.
pub struct Unit {
    pub source: Sexp,
    pub(super) role: Role,
    pub ops: Vec<Op>,
    pub sites: Vec<Site>,
    pub variables: Vec<Sexp>,
    /// Each as an object, and unboxed if it can be.
    pub constants: Vec<(Sexp, Value)>,
    /// Inner loops first.
    pub loops: Vec<Loop>,
    pub registers: usize,
    /// The syntax that is built in, with the base function that each name must reach.
    pub assumed: SmallVec<[(Symbol, Sexp); 4]>,
}

impl Unit {
    pub fn has_loop(&self) -> bool {
        !self.loops.is_empty()
    }
}
