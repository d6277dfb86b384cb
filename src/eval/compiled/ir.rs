//! The intermediate representation: an expression with its variables, its syntax and its builtins resolved.
//!
//! It is a tree. Each `call` is the source that errors and frames show.

use crate::eval::{Builtin, Connective};
use crate::heap::Sexp;

#[derive(Clone, Copy)]
pub struct Variable {
    pub symbol: Sexp,
    /// Its slot in the frame. Until it is bound there, the name means what it does outside.
    pub slot: Option<u8>,
}

/// A builtin that a name is expected to mean.
#[derive(Clone, Copy)]
pub struct Callee {
    pub function: Sexp,
    pub builtin: &'static Builtin,
    /// The name to check at each call. Syntax needs none, since it is checked when the closure is entered.
    pub guard: Option<Variable>,
}

pub struct Argument {
    pub tag: Sexp,
    pub value: Ir,
}

/// Code that is lowered when it is first reached.
#[derive(Clone, Copy)]
pub struct Later {
    /// An expression or, for the rest of a block, the cells of its statements.
    pub source: Sexp,
    pub is_rest: bool,
    /// Whether the closure returns its value.
    pub is_tail: bool,
    pub depth: usize,
}

/// One call in the target of an assignment, such as `[2]` in `names(x)[2]`.
pub struct Level {
    pub step: Sexp,
    /// Set where they are primitives.
    pub getter: Option<Callee>,
    pub setter: Option<Callee>,
    /// Those after the object, if either is set.
    pub arguments: Vec<Argument>,
}

pub enum Ir {
    Constant(Sexp),
    Variable(Variable),
    /// Among a primitive's arguments, `...`.
    Dots,
    /// Code that is left to the tree walker.
    Walk(Sexp),
    Later(Later),
    Block(Vec<Ir>),
    Parenthesis(Box<Ir>),
    If {
        call: Sexp,
        test: Box<Ir>,
        yes: Box<Ir>,
        no: Option<Box<Ir>>,
    },
    Switch {
        call: Sexp,
        selector: Box<Ir>,
        arms: Vec<Ir>,
    },
    Connective {
        call: Sexp,
        op: Connective,
        operands: Box<[Ir; 2]>,
    },
    For {
        call: Sexp,
        variable: Variable,
        sequence: Box<Ir>,
        body: Box<Ir>,
    },
    /// With no test, `repeat`.
    While {
        call: Sexp,
        test: Option<Box<Ir>>,
        body: Box<Ir>,
    },
    /// A `return` that is not the last thing that its closure does.
    Return {
        call: Sexp,
        value: Box<Ir>,
    },
    Function {
        formals: Sexp,
        body: Sexp,
    },
    Assign {
        call: Sexp,
        variable: Variable,
        inherits: bool,
        value: Box<Ir>,
    },
    /// The levels go from the variable outwards.
    Replace {
        call: Sexp,
        variable: Variable,
        inherits: bool,
        levels: Vec<Level>,
        value: Box<Ir>,
    },
    Primitive {
        call: Sexp,
        callee: Callee,
        arguments: Vec<Argument>,
    },
    /// A builtin that is left to evaluate its own arguments.
    Builtin {
        call: Sexp,
        callee: Callee,
    },
    Missing {
        call: Sexp,
        callee: Callee,
        slot: u8,
    },
    /// As the last thing that its closure does.
    UseMethod {
        call: Sexp,
        callee: Callee,
        generic: Sexp,
    },
    /// `package::name` or `package:::name`.
    Qualified {
        call: Sexp,
        callee: Callee,
    },
    /// A call of whatever the head turns out to be. Its arguments are promised, so they stay as source.
    Call {
        call: Sexp,
        head: Box<Ir>,
    },
}

impl Ir {
    /// The R code that it stands for, or `NULL` where that is not kept.
    pub fn source(&self) -> Sexp {
        match *self {
            Self::Constant(code) | Self::Walk(code) => code,
            Self::Variable(variable) => variable.symbol,
            Self::Later(later) => later.source,
            Self::Parenthesis(ref inner) => inner.source(),
            Self::Dots | Self::Block(_) | Self::Function { .. } => Sexp::NIL,
            Self::If { call, .. }
            | Self::Switch { call, .. }
            | Self::Connective { call, .. }
            | Self::For { call, .. }
            | Self::While { call, .. }
            | Self::Return { call, .. }
            | Self::Assign { call, .. }
            | Self::Replace { call, .. }
            | Self::Primitive { call, .. }
            | Self::Builtin { call, .. }
            | Self::Missing { call, .. }
            | Self::UseMethod { call, .. }
            | Self::Qualified { call, .. }
            | Self::Call { call, .. } => call,
        }
    }
}
