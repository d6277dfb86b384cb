//! A loop or a recursion as machine code runs it, and the words of memory that it works on.

use crate::eval::compiled::ir::Ir;
use crate::eval::compiled::nodes::Code;
use crate::eval::compiled::speculation::Speculation;
use crate::eval::{Distribution, Op};
use crate::heap::{Sexp, Type};
use std::cell::OnceCell;

/// `Action::Copy` is for vectors up to this length. Sharing a longer one costs less, if nothing then changes it.
pub const LONGEST_COPY: usize = 64;

/// The type of a number, which is held as a double whatever its type. An integer or a logical is never `NA`.
pub mod tag {
    pub const NONE: u64 = 0;
    pub const LOGICAL: u64 = 1;
    pub const INTEGER: u64 = 2;
    pub const REAL: u64 = 3;
    pub const MASK: u64 = 3;
    /// Beside a variable's tag: machine code may assign to it.
    pub const WRITABLE: u64 = 4;
    /// Beside a variable's tag: its binding does not have its value yet.
    pub const CHANGED: u64 = 8;

    pub fn of(ty: super::Type) -> u64 {
        match ty {
            super::Type::Logical => LOGICAL,
            super::Type::Integer => INTEGER,
            super::Type::Real => REAL,
            _ => NONE,
        }
    }
}

/// Positions among a running loop's words. Those of a variable are all zero until it has been loaded.
pub mod word {
    /// How much more weight may run before a safe point.
    pub const FUEL: usize = 0;
    /// Set when the outermost loop is to hand its next turn back.
    pub const STOP: usize = 1;
    /// Where a helper leaves a number.
    pub const RESULT: usize = 2;
    /// Where the arguments of a distribution are passed.
    pub const FIRST_OPERAND: usize = 3;
    pub const FIRST_VARIABLE: usize = FIRST_OPERAND + super::Distribution::MOST_ARGUMENTS;

    /// A number's tag, a vector's address, or 1 for a function that is the expected one.
    pub const STATE: usize = 0;
    pub const NUMBER: usize = 1;
    pub const LENGTH: usize = 1;
    /// The length again, if the vector may be changed in place.
    pub const WRITABLE_LENGTH: usize = 2;
    pub const ROWS: usize = 3;
    pub const COLUMNS: usize = 4;
    /// Set once the variable has been looked up, whatever came of that.
    pub const WAS_LOADED: usize = 5;
    /// A vector itself, for helpers.
    pub const OBJECT: usize = 6;
    /// The first two extents of an array that has three.
    pub const ARRAY_ROWS: usize = 7;
    pub const ARRAY_COLUMNS: usize = 8;

    /// Of the random stream: its position after the last step that succeeded, and where the next draw belongs.
    pub const KEPT: usize = 1;
    pub const DRAWN: usize = 2;

    /// Of a `for`: the index of its next turn, how many it has, and where its values come from.
    pub const INDEX: usize = 0;
    pub const COUNT: usize = 1;
    pub const SOURCE: usize = 2;
    /// The first integer of a run, or the address of the elements.
    pub const START: usize = 3;
    pub const STEP: usize = 4;

    /// How many a variable or a `for` has.
    pub const EACH: usize = 9;

    /// Of a recursion: where its code starts, how much deeper it may go, and the lowest address of the stack.
    pub const OWN_ADDRESS: usize = 0;
    pub const CALLS_LEFT: usize = 1;
    pub const STACK_FLOOR: usize = 2;
    /// The arguments of its next call follow, each as a `STATE` and a `NUMBER`.
    pub const FIRST_ARGUMENT: usize = 3;
}

/// Where the values of a `for` come from.
pub mod source {
    pub const OTHER: u64 = 0;
    pub const RUN: u64 = 1;
    pub const REALS: u64 = 2;
    pub const INTEGERS: u64 = 3;
    pub const STRINGS: u64 = 4;
}

/// What the runtime answers when machine code hands it a step.
#[derive(Clone, Copy)]
#[repr(usize)]
pub enum Reply {
    /// Its variables have been loaded, so the machine code may now manage.
    Retry,
    /// It has been run. For a condition, this is `TRUE`.
    Done,
    False,
    Break,
    Next,
    Failed,
}

/// Where one mention of a name is looked up from.
#[derive(Clone, Copy, PartialEq)]
pub enum Start {
    /// The loop's frame alone, as for `<-`.
    Own,
    Frame,
    /// The frame's enclosure, as for `<<-`.
    Outside,
    /// The environment of the inlined closure that is the variable with this number.
    Closure(usize),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Number,
    /// A single string, or a single number that is a field. Each stays in its box.
    Boxed(Type),
    Vector(Type),
    Builtin(Sexp),
    /// The object that stands for a native routine.
    Routine(Sexp),
    /// With the number of its layout.
    Closure(u64),
    /// The same for the closure that the program is, in the same environment.
    Itself(u64),
    /// `.Random.seed`, which stays in the runtime's generator while machine code runs.
    Stream,
}

impl Kind {
    pub fn is_data(self) -> bool {
        matches!(self, Self::Number | Self::Boxed(_) | Self::Vector(_))
    }
}

#[derive(Clone)]
pub struct Variable {
    pub symbol: Sexp,
    /// The symbol after `$`.
    pub field: Option<Sexp>,
    pub kind: Kind,
    /// All must lead to one binding.
    pub starts: Vec<Start>,
    /// Its place in the loop's frame, if all mentions start there. It is filled in once planning is over.
    pub slot: Option<u8>,
    pub is_written: bool,
    /// Whether `[` reads it, which would keep names.
    pub needs_no_names: bool,
    /// Whether an inlined closure gets it as an argument.
    pub is_passed: bool,
}

/// The mathematical functions that the processor has.
#[derive(Clone, Copy)]
pub enum Instruction {
    SquareRoot,
    Floor,
    Ceiling,
    Truncate,
    Round,
}

impl Instruction {
    pub fn named(name: &str) -> Option<Self> {
        match name {
            "sqrt" => Some(Self::SquareRoot),
            "floor" => Some(Self::Floor),
            "ceiling" => Some(Self::Ceiling),
            "trunc" => Some(Self::Truncate),
            "round" => Some(Self::Round),
            _ => None,
        }
    }
}

/// Something that gives a number. The indices are those of variables.
pub enum Expression {
    Constant(f64, u64),
    Number(usize),
    /// With no subscript, a boxed number.
    Element(usize, Vec<Expression>),
    /// An element of a list.
    Item(usize, Vec<Expression>),
    /// One of a vector's words: its length, or an extent if it is a matrix.
    Size(usize, usize),
    /// The subscript of the first element of a vector that has this name.
    Position(usize, Text),
    /// The typed case of a builtin, on one or two operands.
    Typed(Op, Vec<Expression>),
    Instruction(Instruction, Box<Expression>),
    /// The code has its address. A draw counts once its whole step has succeeded.
    Distribution(Box<Distribution>, Vec<Expression>),
    SameText([Text; 2]),
    If(Box<[Expression; 3]>),
    /// It is right while a function's name means what it did.
    Guarded(usize, Box<Expression>),
    /// Computes a temporary with this number, and then the second expression.
    Let(usize, Box<[Expression; 2]>),
    Temporary(usize),
    /// It takes effect when its whole step has succeeded.
    Assign(usize, Box<Expression>),
    /// A call of the closure that the program is, with a value for each formal.
    Recursion(Vec<Expression>),
    /// What the program's speculation with this number gives.
    Speculated(usize),
    /// Only the nodes can do this.
    Decline,
}

impl Expression {
    pub fn parts(&self) -> Vec<&Self> {
        match self {
            Self::Constant(..)
            | Self::Number(_)
            | Self::Size(..)
            | Self::Temporary(_)
            | Self::Speculated(_)
            | Self::Decline => Vec::new(),
            Self::Element(_, parts)
            | Self::Item(_, parts)
            | Self::Typed(_, parts)
            | Self::Distribution(_, parts)
            | Self::Recursion(parts) => parts.iter().collect(),
            Self::Instruction(_, part) | Self::Guarded(_, part) | Self::Assign(_, part) => vec![part],
            Self::SameText(texts) => texts.iter().flat_map(Text::subscripts).collect(),
            Self::Position(_, name) => name.subscripts().iter().collect(),
            Self::If(parts) => parts.iter().collect(),
            Self::Let(_, parts) => parts.iter().collect(),
        }
    }

    pub fn draws(&self) -> bool {
        matches!(self, Self::Distribution(own, _) if own.draws) || self.parts().into_iter().any(Self::draws)
    }
}

/// Something that gives a string.
pub enum Text {
    Constant(Sexp),
    /// With no subscript, a boxed string.
    Element(usize, Vec<Expression>),
    Speculated(usize),
}

impl Text {
    fn subscripts(&self) -> &[Expression] {
        if let Self::Element(_, subscripts) = self { subscripts } else { &[] }
    }
}

pub enum Action {
    Evaluate(Expression),
    Store {
        vector: usize,
        subscripts: Vec<Expression>,
        value: Expression,
    },
    /// A whole row of a matrix, or a whole column.
    StoreLine {
        matrix: usize,
        is_row: bool,
        index: Expression,
        values: Vec<Expression>,
    },
    StoreText {
        vector: usize,
        subscripts: Vec<Expression>,
        value: Text,
    },
    /// `to <- from` for short vectors, as a copy into the one that `to` has.
    Copy {
        from: usize,
        to: usize,
    },
}

/// A sequence of whole numbers.
pub struct Range {
    pub from: Expression,
    pub to: Expression,
    pub may_descend: bool,
}

/// Each `step` is the number of the one that stands in for the machine code beside it.
pub enum Statement {
    Simple { step: usize, action: Option<Action> },
    If { test: Test, yes: Vec<Statement>, no: Vec<Statement> },
    While { test: Option<Test>, body: Body },
    For { step: usize, range: Option<Range>, turns: Turns },
    Break,
    Next,
}

pub struct Test {
    pub step: usize,
    pub condition: Option<Expression>,
}

pub struct Body {
    pub statements: Vec<Statement>,
    /// About how much time its own machine code saves in a turn: one for each statement, and each variable in that.
    pub weight: i64,
    /// The step that is a safe point.
    pub pause: usize,
    /// Of an innermost loop: the numbers that every turn uses, each with the tag that it had when it was planned.
    pub steady: Vec<(usize, u64)>,
}

/// What a `for` does once it has its sequence.
pub struct Turns {
    pub number: usize,
    pub variable: usize,
    pub step: usize,
    pub body: Body,
}

pub enum Root {
    While(Option<Test>, Body),
    For(Turns),
    Recursion { formal_count: usize, body: Expression },
}

pub enum Job {
    Run(Ir),
    /// The condition of a call of `if` or `while`.
    Test(Ir, Sexp),
    /// The sequence of the `for` with this number and this variable.
    Begin {
        sequence: Ir,
        call: Sexp,
        number: usize,
        symbol: Sexp,
    },
    /// Gives that variable its next value.
    Advance {
        number: usize,
        symbol: Sexp,
    },
    Pause,
}

/// Something that the runtime does when machine code cannot.
pub struct Step {
    pub job: Job,
    /// Built when it is first needed.
    pub code: OnceCell<Code>,
    /// Those that its machine code needs.
    pub variables: Vec<usize>,
    /// Those of them that it assigns to, in order.
    pub assigned: Vec<usize>,
    /// Whether `break` and `next` in it mean one of the program's loops.
    pub is_in_loop: bool,
}

pub struct Program {
    pub root: Root,
    pub variables: Vec<Variable>,
    pub steps: Vec<Step>,
    pub for_count: usize,
    /// For the calls that have no instructions, and no effects either, so that the variables can stay loaded.
    pub speculations: Vec<Speculation>,
    /// The calls that have no machine code.
    pub left_to_nodes: Vec<Sexp>,
}

impl Program {
    /// The position of a variable's first word.
    pub fn variable_at(&self, variable: usize) -> usize {
        word::FIRST_VARIABLE + variable * word::EACH
    }

    /// The position of the first word of a `for`.
    pub fn loop_at(&self, number: usize) -> usize {
        self.variable_at(self.variables.len() + number)
    }

    /// The position of the first word of a recursion.
    pub fn recursion_at(&self) -> usize {
        self.loop_at(self.for_count)
    }

    pub fn argument_at(&self, formal: usize) -> usize {
        self.recursion_at() + word::FIRST_ARGUMENT + 2 * formal
    }

    pub fn word_count(&self) -> usize {
        match self.root {
            Root::Recursion { formal_count, .. } => self.argument_at(formal_count),
            _ => self.loop_at(self.for_count),
        }
    }
}
