//! Compiling expressions and calls. `control` and `primitives` have the calls that are built in.

use super::code::{Index, MOST_REGISTERS, Op, Operand, Register, Site, Unit};
use super::primitives::{MOST_ARGUMENTS, arithmetic};
use super::values::Value;
use super::{Policy, Role};
use crate::eval::{Builtin, Runtime};
use crate::heap::{Flag, Known, Sexp, Symbol, Type};

/// Code that nests more deeply, or comes after this many instructions, is left to the tree walker.
const DEEPEST: usize = 100;
const MOST_OPS: usize = 20_000;

/// What becomes of an expression's value.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Use {
    /// Nothing. No register is live, from the one that it is given on, since the mark in this one.
    Dropped(Register),
    Stored,
    Returned,
}

/// The `next` and `break` instructions of a loop that is being compiled.
#[derive(Default)]
pub(super) struct Exits {
    pub nexts: Vec<usize>,
    pub breaks: Vec<usize>,
}

pub(super) struct Compiler<'a> {
    pub rt: &'a Runtime,
    pub unit: Unit,
    pub exits: Vec<Exits>,
    depth: usize,
    /// Names that the code assigns to, and so may redefine while it runs.
    assigned: Vec<Sexp>,
    /// The syntax among those, from an earlier attempt.
    redefined: &'a [Sexp],
}

pub(super) fn compile(rt: &Runtime, source: Sexp, role: Role) -> Unit {
    let mut redefined = Vec::new();
    loop {
        let (ops, sites, variables, constants, loops, assumed) = Default::default();
        let unit = Unit { source, role, ops, sites, variables, constants, loops, registers: 2, assumed };
        let mut compiler =
            Compiler { rt, unit, exits: Vec::new(), depth: 0, assigned: Vec::new(), redefined: &redefined };
        compiler.expression(source, 1, Use::Returned);
        let Compiler { mut unit, assigned, .. } = compiler;
        if unit.ops.len() > Index::MAX.into() || unit.sites.len().max(unit.constants.len()) > Index::MAX.into() {
            redefined.push(source.car());
        } else if let Some(&(symbol, _)) = unit.assumed.iter().find(|(symbol, _)| assigned.contains(symbol)) {
            redefined.push(symbol.sexp());
        } else {
            unit.ops.shrink_to_fit();
            return unit;
        }
    }
}

/// Whether code is an operand as it stands: a variable or a constant.
pub(super) fn is_simple(code: Sexp) -> bool {
    match code.ty() {
        Type::Symbol => !code.flag(Flag::DOT_DOT) && !code.is(Known::Dots) && code != Sexp::MISSING,
        ty => !matches!(ty, Type::Language | Type::Promise),
    }
}

/// Whether code is arithmetic on variables and constants, which does not assign.
pub(super) fn is_formula(code: Sexp, depth: usize) -> bool {
    let is_operator =
        || code.ty() == Type::Language && (arithmetic(code.car().name()).is_some() || code.car().is(Known::Paren));
    is_simple(code) || (depth < 8 && is_operator() && code.cdr().cars().all(|part| is_formula(part, depth + 1)))
}

impl Compiler<'_> {
    pub fn emit(&mut self, op: Op) -> usize {
        self.unit.ops.push(op);
        self.unit.ops.len() - 1
    }

    pub fn here(&self) -> Index {
        self.unit.ops.len() as Index
    }

    /// Makes the instruction at `position` lead to the next one to be emitted.
    pub fn land(&mut self, position: usize) {
        let here = self.here();
        match &mut self.unit.ops[position] {
            Op::Jump(target)
            | Op::JumpUnless { target, .. }
            | Op::ExpectVector { otherwise: target, .. }
            | Op::ExpectPrimitive { end: target, .. }
            | Op::Dispatch { end: target, .. }
            | Op::Decide { end: target, .. }
            | Op::NextFor { end: target, .. } => *target = here,
            _ => unreachable!("not a jump"),
        }
    }

    pub fn site(&mut self, call: Sexp, primitive: Option<(Sexp, &'static Builtin)>) -> Index {
        let (operands, arms) = Default::default();
        self.unit.sites.push(Site { call, primitive, operands, is_unchecked: false, arms });
        (self.unit.sites.len() - 1) as Index
    }

    pub fn variable(&mut self, symbol: Sexp) -> Index {
        let variables = &mut self.unit.variables;
        variables.iter().position(|&known| known == symbol).unwrap_or_else(|| {
            variables.push(symbol);
            variables.len() - 1
        }) as Index
    }

    pub fn assigned_variable(&mut self, symbol: Sexp) -> Index {
        self.assigned.push(symbol);
        self.variable(symbol)
    }

    pub fn constant(&mut self, value: Sexp) -> Operand {
        self.unit.constants.push((value.frozen(), Value::of(value)));
        Operand::Constant((self.unit.constants.len() - 1) as Index)
    }

    /// Compiles code whose value is used at once, with `spare` and the registers after it to work in.
    pub fn operand(&mut self, code: Sexp, spare: Register) -> Operand {
        match code.ty() {
            _ if code == Sexp::MISSING => self.constant(code),
            Type::Symbol if is_simple(code) => Operand::Variable(self.variable(code)),
            _ if is_simple(code) => self.constant(code),
            _ => {
                self.expression(code, spare, Use::Stored);
                Operand::Register(spare)
            }
        }
    }

    /// As `operand`, for a value that must outlast the evaluation of other code.
    pub fn kept_operand(&mut self, code: Sexp, to: Register) -> Operand {
        if code == Sexp::MISSING || (is_simple(code) && code.ty() != Type::Symbol) {
            return self.constant(code);
        }
        self.expression(code, to, Use::Stored);
        self.emit(Op::Keep(to));
        Operand::Register(to)
    }

    /// Deals with an expression's value, which is `from`.
    pub fn deliver(&mut self, from: Operand, to: Register, purpose: Use, visible: Option<bool>) {
        match purpose {
            Use::Returned => _ = self.emit(Op::Return { from, visible }),
            Use::Dropped(_) if !matches!(from, Operand::Variable(_)) => {}
            _ if from == Operand::Register(to) => {}
            _ => _ = self.emit(Op::Load { to, from }),
        }
    }

    pub fn expression(&mut self, code: Sexp, to: Register, purpose: Use) {
        self.unit.registers = self.unit.registers.max(usize::from(to) + 3).min(MOST_REGISTERS);
        if is_simple(code) {
            let from = self.operand(code, to);
            // Forcing a promise leaves visibility as its code does.
            let is_variable = matches!(from, Operand::Variable(_));
            (is_variable && purpose == Use::Returned).then(|| self.emit(Op::Show));
            return self.deliver(from, to, purpose, (!is_variable).then_some(true));
        }
        self.depth += 1;
        let has_room = self.depth < DEEPEST
            && usize::from(to) + MOST_ARGUMENTS + 4 < MOST_REGISTERS
            && self.unit.ops.len() < MOST_OPS;
        code.cells().for_each(|cell| cell.set_flag(Flag::COMPILED, true));
        if !(has_room && code.ty() == Type::Language && self.known_call(code, to, purpose)) {
            self.unknown_call(code, to, purpose);
        }
        self.depth -= 1;
    }

    fn unknown_call(&mut self, code: Sexp, to: Register, purpose: Use) {
        let is_uncounted = |part: &Sexp| part.ty() == Type::Language && part.code_number() == 0;
        if !code.cars().next().is_some_and(|head| head.is(Known::Function)) {
            code.cars().skip(1).filter(is_uncounted).for_each(|argument| argument.set_code_number(1));
        }
        let site = self.site(code, None);
        self.emit(Op::Call { to, site });
        self.deliver(Operand::Register(to), to, purpose, None);
    }

    /// The primitive that base binds a name to. What has not been needed yet is not made just to be compiled.
    pub fn base_primitive(&self, name: Sexp) -> Option<(Sexp, &'static Builtin)> {
        let is_syntax = !name.name().starts_with(|first: char| first.is_alphabetic() || first == '.');
        let is_wanted = name.flag(Flag::BASE_LOADED) || is_syntax || self.rt.compiled.policy.get() == Policy::Always;
        let is_known = name.ty() == Type::Symbol && !name.is_constant() && is_wanted && !self.redefined.contains(&name);
        let function = self.rt.heap.base_binding(is_known.then_some(name)?)?.stored();
        let builtin = self.rt.builtin(function.as_primitive()?.sexp()).filter(|builtin| builtin.name == name.name())?;
        Some((self.rt.heap.preserve(function), builtin))
    }

    pub fn assume(&mut self, name: Sexp, function: Sexp) {
        if self.unit.assumed.iter().all(|known| known.0 != name) {
            self.unit.assumed.push((Symbol::of(name), function));
        }
    }

    /// Compiles a call of a primitive, or emits nothing and says so.
    fn known_call(&mut self, call: Sexp, to: Register, purpose: Use) -> bool {
        let Some(primitive @ (function, builtin)) = self.base_primitive(call.car()) else { return false };
        let arguments: Vec<Sexp> = call.cdr().cars().collect();
        let is_expanded = |code: &Sexp| code.ty() == Type::Symbol && !is_simple(*code) && *code != Sexp::MISSING;
        if arguments.iter().any(is_expanded) {
            return false;
        }
        let is_plain = call.cdr().cells().all(|cell| cell.tag().is_nil() && cell.car() != Sexp::MISSING);
        let is_built_in = match (builtin.name, &arguments[..]) {
            ("<-" | "=" | "<<-", &[target, value]) if is_plain => self.assignment(call, target, value, to, purpose),
            (name, _) if function.ty() == Type::Special => self.control(name, call, &arguments, is_plain, to, purpose),
            _ if is_plain && self.operator(call, primitive, &arguments, to) => {
                self.deliver(Operand::Register(to), to, purpose, Some(true));
                true
            }
            _ => return self.primitive(call, primitive, &arguments, to, purpose),
        };
        is_built_in.then(|| self.assume(call.car(), function)).is_some()
    }
}
