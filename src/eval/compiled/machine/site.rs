//! Where a piece of code stands while it is planned, and so what its names mean.

use super::program::Start;
use crate::eval::compiled::ir::{Argument, Ir, Variable};
use crate::eval::compiled::lower::Lowering;
use crate::heap::{HIDDEN_BIT, Sexp, Type};

/// A name, the field of it that is meant, and where it is looked up from.
pub type Place = (Sexp, Option<Sexp>, Start);

/// Where some code stands: in the loop itself, or in a closure that is inlined.
#[derive(Clone)]
pub struct Site<'a> {
    pub lowering: Lowering<'a>,
    pub start: Start,
    /// The temporary that holds each variable of an inlined closure, by slot.
    pub locals: Vec<Option<usize>>,
    /// The caller's vector or list that each of its formals stands for.
    pub aliases: Vec<Option<Place>>,
    /// Whether `missing` is true of each of its formals, where that is known.
    pub omitted: Vec<bool>,
    /// Its formals, until it assigns to a variable, and otherwise `NULL`.
    pub defaults: Sexp,
    /// Whether the code runs whenever its step does. Only such code can assign.
    pub is_certain: bool,
    /// Whether anything could see the names of the code's value. A condition or a subscript has no use for them.
    pub needs_names: bool,
    pub depth: usize,
}

impl<'a> Site<'a> {
    pub fn of_loop(lowering: Lowering<'a>) -> Self {
        let (locals, aliases, omitted) = Default::default();
        let (start, defaults) = (Start::Frame, Sexp::NIL);
        Self { lowering, start, locals, aliases, omitted, defaults, is_certain: true, needs_names: true, depth: 0 }
    }

    pub fn without_names(&self) -> Self {
        Self { needs_names: false, ..self.clone() }
    }

    pub fn with_names(&self) -> Self {
        Self { needs_names: true, ..self.clone() }
    }

    /// The body of a recursion, which is like one that is inlined, but may assign to nothing outside.
    pub fn of_recursion(lowering: Lowering<'a>, formal_count: usize) -> Self {
        let locals = (0..lowering.layout.names.len()).map(|slot| (slot < formal_count).then_some(slot)).collect();
        Self { locals, is_certain: false, depth: 1, ..Self::of_loop(lowering) }
    }

    pub fn is_inlined(&self) -> bool {
        self.depth > 0
    }

    /// Where a name that is no variable of an inlined closure is looked up from.
    pub fn start_of(&self, variable: Variable) -> Option<Start> {
        let is_own = self.is_inlined() && (variable.slot.is_some() || variable.symbol.name_bit() == HIDDEN_BIT);
        (!is_own).then_some(self.start)
    }

    pub fn alias(&self, variable: Variable) -> Option<Place> {
        *self.aliases.get(usize::from(variable.slot?))?
    }

    fn place_of(&self, variable: Variable) -> Option<Place> {
        self.alias(variable).or_else(|| Some((variable.symbol, None, self.start_of(variable)?)))
    }

    pub fn start_of_target(&self, inherits: bool) -> Option<Start> {
        match (self.is_inlined(), inherits) {
            (false, false) => Some(Start::Own),
            (false, true) => Some(Start::Outside),
            (true, true) => Some(self.start),
            (true, false) => None,
        }
    }

    /// The name, the field and the start of `x` or `x$field`.
    pub fn place(&self, ir: &Ir) -> Option<Place> {
        match ir {
            Ir::Variable(variable) => self.place_of(*variable),
            Ir::Primitive { callee, arguments, .. } if callee.builtin.name == "$" && callee.guard.is_none() => {
                let (Argument { tag, value: Ir::Variable(whole) }, rest) = arguments.split_first()? else {
                    return None;
                };
                let (symbol, None, start) = self.place_of(*whole)? else { return None };
                Some((symbol, Some(field_name(rest).filter(|_| tag.is_nil())?), start))
            }
            _ => None,
        }
    }
}

/// The values of arguments that have no tags.
pub fn untagged(arguments: &[Argument]) -> Option<Vec<&Ir>> {
    arguments.iter().map(|argument| argument.tag.is_nil().then_some(&argument.value)).collect()
}

/// The symbol in `x$name`, if it is one that can be compared by its address.
pub fn field_name(arguments: &[Argument]) -> Option<Sexp> {
    match untagged(arguments)?[..] {
        [&Ir::Constant(name)] if name.ty() == Type::Symbol && name.printname().is_ascii() => Some(name),
        _ => None,
    }
}
