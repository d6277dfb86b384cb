//! Evaluating code with no effect at all, or declining.
//!
//! A speculation reads variables that have values, and runs pure builtins and the typed cases of others. It inlines a
//! closure whose body is such code. Since it forces, assigns and signals nothing, the nodes can start again wherever it
//! declines, and nobody can tell. The one exception is a random draw, which can only be the very last thing it does.

use super::inlining::{Callees, InlinedCall};
use super::ir::{Argument, Callee, Ir, Variable};
use super::lower::{DistributionCall, Lowering};
use super::names::Name;
use super::speculative_builtins::primitive_call;
use crate::eval::builtin::typed::Value;
use crate::eval::variables::ready;
use crate::eval::{Asker, Connective, Distribution, Runtime, TaggedList};
use crate::heap::{Env, Flag, HIDDEN_BIT, Known, Sexp, Type};
use crate::object::Tagged;
use std::cell::Cell;

/// The most variables of a closure that is inlined, and the most arguments of a call.
pub const MOST_LOCALS: usize = 8;
pub const DEEPEST_CALL: usize = 200;
/// The depth at which the calls in an argument start. Its value may never be needed, so it must not cost much.
pub const DEPTH_OF_ARGUMENTS: usize = DEEPEST_CALL - 5;
const MOST_NODES: usize = 200;
/// A speculation earns a point when it answers, up to this many. With none left it is tried only now and then.
const PATIENCE: i16 = 24;
const COST_OF_DECLINING: i16 = 3;
/// How often it is passed over between those tries. What it needs may have been compiled or cached by the next.
const REST: i16 = 300;
pub const UNSET: Value = Value::Object(Sexp::UNBOUND);

pub struct Scope<'a> {
    pub rt: &'a Runtime,
    /// The frame or, for an inlined closure, its environment.
    pub env: Env,
    /// An inlined closure's variables and then what its `...` holds, each retained.
    pub locals: &'a [Cell<Value>],
    /// How many of those are variables.
    pub named: usize,
    /// A bit for each of those that `missing` is true of.
    pub omitted: Cell<u8>,
    /// How many inlined calls it is inside.
    pub depth: usize,
    /// For `parent.frame` and its kin, if it is known.
    pub asker: Option<Asker>,
}

impl<'a> Scope<'a> {
    #[inline(always)]
    pub fn new(rt: &'a Runtime, env: Env) -> Self {
        Self { rt, env, locals: &[], named: 0, omitted: Cell::new(0), depth: 0, asker: None }
    }

    /// For a call that is written in code that runs in `env`.
    #[inline(always)]
    pub fn of_call(rt: &'a Runtime, env: Env) -> Self {
        Self { asker: Some(Asker { env, inlined: 0 }), ..Self::new(rt, env) }
    }

    fn for_argument(&self) -> Self {
        Self { depth: self.depth.max(DEPTH_OF_ARGUMENTS), omitted: self.omitted.clone(), ..*self }
    }

    #[inline(always)]
    fn dots(&self) -> &[Cell<Value>] {
        &self.locals[self.named..]
    }

    /// Where methods are looked for, unless an inlined closure's variable might be one.
    pub fn method_env(&self) -> Option<Env> {
        let is_function = |local: &Cell<Value>| local.get().object().is_some_and(|x| x.ty().is_function());
        (!self.locals.iter().any(is_function)).then_some(self.env)
    }
}

type Step = Box<dyn Fn(&Scope) -> Option<Value>>;

pub enum Speculation {
    Constant(Sexp),
    Slot(u8),
    Local(u8),
    Step(Step),
}

pub fn step(run: impl Fn(&Scope) -> Option<Value> + 'static) -> Speculation {
    Speculation::Step(Box::new(run))
}

impl Speculation {
    #[inline(always)]
    pub fn run(&self, scope: &Scope) -> Option<Value> {
        match self {
            Self::Step(step) => step(scope),
            Self::Slot(slot) => {
                let stored = scope.env.slot(*slot);
                ready(stored).or_else(|| promised_constant(stored)).map(Value::Object)
            }
            Self::Local(slot) => {
                Some(scope.locals.get(usize::from(*slot))?.get()).filter(|value| value.object() != Some(Sexp::UNBOUND))
            }
            Self::Constant(value) => Some(Value::Object(*value)),
        }
    }
}

/// The value of a promise whose code is that value, as in a call that C has made.
#[inline(never)]
pub fn promised_constant(stored: Sexp) -> Option<Sexp> {
    Some(stored.as_promise()?.code()).filter(|code| code.is_self_evaluating()).map(Sexp::frozen)
}

/// The points that a speculation has or, below zero, how long until its next try.
pub struct Patience(Cell<i16>);

impl Default for Patience {
    fn default() -> Self {
        Self(Cell::new(PATIENCE))
    }
}

impl Patience {
    #[inline(always)]
    pub fn attempt<T>(&self, speculate: impl FnOnce() -> Option<T>) -> Option<T> {
        let left = self.0.get();
        if left <= 0 {
            self.0.set(left + 1);
            return None;
        }
        let answer = speculate();
        self.0.set(match answer {
            Some(_) => PATIENCE.min(left + 1),
            None if left <= COST_OF_DECLINING => -REST,
            None => left - COST_OF_DECLINING,
        });
        answer
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Position {
    Inner,
    /// The code's value is that of the whole speculation.
    Tail,
}

pub struct Speculator<'a> {
    lowering: Lowering<'a>,
    /// Whether the code is the body of an inlined closure.
    is_frameless: bool,
    nodes_left: usize,
    /// The names of the closures that the code built so far calls.
    pub called: Vec<Sexp>,
    /// Whether that code may assign to a variable, and whether it may end in a draw.
    pub assigns: bool,
    pub draws: bool,
}

impl<'a> Speculator<'a> {
    pub fn new(lowering: Lowering<'a>) -> Self {
        Self { lowering, is_frameless: false, nodes_left: MOST_NODES, called: Vec::new(), assigns: false, draws: false }
    }

    /// For the body of an inlined closure.
    pub fn frameless(lowering: Lowering<'a>) -> Self {
        Self { is_frameless: true, ..Self::new(lowering) }
    }

    /// Only the `...` of an inlined closure has values at hand.
    fn has_dots(&self) -> bool {
        self.is_frameless && self.lowering.layout.names.iter().any(|name| name.is(Known::Dots))
    }

    fn name(&self, variable: Variable) -> Name {
        Name::new(variable, !self.is_frameless && self.lowering.layout.number != 0)
    }

    /// `None` if the code always has an effect. Its value is always visible.
    pub fn build(&mut self, ir: &Ir) -> Option<Speculation> {
        self.build_at(ir, Position::Inner)
    }

    pub fn build_at(&mut self, ir: &Ir, position: Position) -> Option<Speculation> {
        self.nodes_left = self.nodes_left.checked_sub(1)?;
        Some(match ir {
            // It is out of date while machine code draws.
            Ir::Constant(symbol) | Ir::Variable(Variable { symbol, .. }) if symbol.is(Known::RandomSeed) => {
                return None;
            }
            Ir::Constant(value) if *value != Sexp::MISSING => Speculation::Constant(*value),
            Ir::Variable(Variable { slot: Some(slot), .. }) if self.is_frameless => Speculation::Local(*slot),
            Ir::Variable(Variable { slot: Some(slot), .. }) => Speculation::Slot(*slot),
            // A method's frame would have `.Generic` and the like.
            Ir::Variable(variable) if self.is_frameless && variable.symbol.name_bit() == HIDDEN_BIT => return None,
            Ir::Variable(variable) => {
                let name = self.name(*variable);
                step(move |scope| ready(name.binding(scope.rt, scope.env)?.value_at_hand()?).map(Value::Object))
            }
            &Ir::Walk(name) if name.ty() == Type::Symbol && name.flag(Flag::DOT_DOT) && self.has_dots() => {
                let index = name.name().strip_prefix("..")?.parse::<usize>().ok()?.checked_sub(1)?;
                step(move |scope| scope.dots().get(index).map(Cell::get))
            }
            Ir::Later(later) => self.build_at(&self.lowering.resume(*later), position)?,
            Ir::Parenthesis(inner) => self.build(inner)?,
            Ir::Block(statements) if self.is_frameless => self.block(statements, position)?,
            Ir::If { test, yes, no: Some(no), .. } => {
                let (test, yes, no) = (self.build(test)?, self.build_at(yes, position), self.build_at(no, position));
                yes.as_ref().or(no.as_ref())?;
                step(move |scope| if test.run(scope)?.truth()? { &yes } else { &no }.as_ref()?.run(scope))
            }
            Ir::Connective { op, operands, .. } => {
                let (x, y, decisive) = (self.build(&operands[0])?, self.build(&operands[1])?, *op == Connective::Or);
                step(move |scope| {
                    let truth = if x.run(scope)?.truth()? == decisive { decisive } else { y.run(scope)?.truth()? };
                    Some(Value::logical(truth))
                })
            }
            Ir::Primitive { callee, arguments, .. } if callee.builtin.name == ".Call" => {
                self.distribution(*callee, arguments, position)?
            }
            Ir::Primitive { call, callee, arguments } => self.primitive(*call, *callee, arguments)?,
            &Ir::Missing { callee, slot, .. } if self.is_frameless => {
                let guard = self.guard(callee)?;
                step(move |scope| guard.check(scope).map(|()| Value::logical(scope.omitted.get() >> slot & 1)))
            }
            Ir::Call { call, head } => match **head {
                Ir::Variable(variable) if !(self.is_frameless && variable.slot.is_some()) => {
                    let (name, inlined) = (self.name(variable), self.inlined_call(*call)?);
                    self.called.push(variable.symbol);
                    step(move |scope| inlined.run(scope, name.function_at_hand(scope.rt, scope.env)?, Position::Inner))
                }
                _ => return None,
            },
            _ => return None,
        })
    }

    /// Assignments to an inlined closure's variables, and then its value.
    fn block(&mut self, statements: &[Ir], position: Position) -> Option<Speculation> {
        let (last, earlier) = statements.split_last()?;
        let steps: Box<[Speculation]> =
            earlier.iter().map(|statement| self.statement(statement)).collect::<Option<_>>()?;
        let last = self.build_at(last, position)?;
        Some(step(move |scope| {
            steps.iter().try_for_each(|step| step.run(scope).map(drop)).and_then(|()| last.run(scope))
        }))
    }

    /// A statement of an inlined closure whose value is not used.
    fn statement(&mut self, ir: &Ir) -> Option<Speculation> {
        Some(match ir {
            Ir::Later(later) => self.statement(&self.lowering.resume(*later))?,
            Ir::Assign { variable: Variable { slot: Some(slot), .. }, value, .. } => {
                let (slot, value) = (*slot, self.build(value)?);
                self.assigns = true;
                step(move |scope| {
                    set_local(&scope.locals[usize::from(slot)], value.run(scope)?);
                    scope.omitted.update(|omitted| omitted & !(1 << slot));
                    Some(UNSET)
                })
            }
            Ir::Block(statements) => {
                let steps: Box<[Speculation]> =
                    statements.iter().map(|statement| self.statement(statement)).collect::<Option<_>>()?;
                step(move |scope| steps.iter().try_for_each(|step| step.run(scope).map(drop)).and(Some(UNSET)))
            }
            Ir::If { test, yes, no, .. } => {
                let (test, yes) = (self.build(test)?, self.statement(yes));
                let no = no.as_ref().map_or(Some(Speculation::Constant(Sexp::NIL)), |no| self.statement(no));
                step(move |scope| if test.run(scope)?.truth()? { &yes } else { &no }.as_ref()?.run(scope))
            }
            _ => self.build(ir)?,
        })
    }

    /// `None` if an inlined closure has a variable of the builtin's name.
    pub fn guard(&self, Callee { function, guard, .. }: Callee) -> Option<Guard> {
        let is_local = self.is_frameless && guard.is_some_and(|variable| variable.slot.is_some());
        (!is_local).then(|| Guard(guard.map(|variable| (self.name(variable), function))))
    }

    /// Code for each argument, where `None` stands for `...`.
    fn operands(&mut self, arguments: &[(Sexp, Option<&Ir>)]) -> Option<(Operands, TaggedList)> {
        let dots_at = arguments.iter().position(|argument| argument.1.is_none());
        let written = arguments.iter().filter_map(|&(tag, ir)| Some((tag, ir?)));
        let tags: TaggedList = written.clone().map(|(tag, _)| Tagged::new(tag, Sexp::NIL)).collect();
        (tags.len() <= MOST_LOCALS && arguments.len() <= tags.len() + 1).then_some(())?;
        let written = written.map(|(_, ir)| self.build(ir)).collect::<Option<_>>()?;
        if dots_at.is_none() || self.has_dots() {
            return Some((Operands { written, dots_at, empty_dots: None }, tags));
        }
        let dots = self.name(self.lowering.variable(self.lowering.rt.heap.sym(Known::Dots)));
        Some((Operands { written, dots_at: None, empty_dots: Some(Box::new(dots)) }, tags))
    }

    fn primitive(&mut self, call: Sexp, callee: Callee, arguments: &[Argument]) -> Option<Speculation> {
        let (builtin, guard) = (callee.builtin, self.guard(callee)?);
        if builtin.name == "...length" && arguments.is_empty() && self.has_dots() {
            return Some(step(move |scope| guard.check(scope).map(|()| Value::integer(scope.dots().len() as i32))));
        }
        builtin.can_speculate().then_some(())?;
        let arguments: Vec<_> =
            arguments.iter().map(|own| (own.tag, Some(&own.value).filter(|ir| !matches!(ir, Ir::Dots)))).collect();
        let (operands, tags) = self.operands(&arguments)?;
        primitive_call(self.lowering.rt, callee, guard, Callees::new(call, tags, &operands), operands)
    }

    fn distribution(&mut self, callee: Callee, arguments: &[Argument], position: Position) -> Option<Speculation> {
        let DistributionCall { variable, routine, distribution, operands } =
            self.lowering.distribution_call(arguments)?;
        (position == Position::Tail || !distribution.draws).then_some(())?;
        let (guard, named) = (self.guard(callee)?, self.build(&Ir::Variable(variable))?);
        let operands: Box<[Speculation]> = operands.into_iter().map(|ir| self.build(ir)).collect::<Option<_>>()?;
        self.draws |= distribution.draws;
        Some(step(move |scope| {
            guard.check(scope)?;
            (named.run(scope)?.object()? == routine).then_some(())?;
            let mut numbers = [0.0; Distribution::MOST_ARGUMENTS];
            for (number, operand) in numbers.iter_mut().zip(&operands) {
                *number = operand.run(scope)?.unboxed().real()?;
            }
            if !distribution.draws {
                return distribution.run(scope.rt, &numbers);
            }
            scope.rt.library.load_stream(scope.rt)?;
            distribution.run(scope.rt, &numbers).inspect(|_| scope.rt.library.save_stream(scope.rt))
        }))
    }

    /// Gives the omitted formals of an inlined closure those defaults that can be computed, and then runs its body.
    /// That is the time to do so only if the body changes no variable.
    pub fn with_defaults(&mut self, formals: Sexp, body: Speculation) -> Speculation {
        let is_computed = |&(_, code): &(usize, Sexp)| code != Sexp::MISSING && !code.is_self_evaluating();
        let computed = formals.cars().enumerate().filter(is_computed);
        let mut build = |code| self.build(&self.lowering.clone().expression(code));
        let defaults: Box<[_]> = computed.filter_map(|(slot, code)| Some((slot, build(code)?))).collect();
        if defaults.is_empty() {
            return body;
        }
        step(move |scope| {
            for (slot, default) in defaults.iter().filter(|(slot, _)| scope.omitted.get() >> slot & 1 != 0) {
                // One that declines stays unset, which matters only if the body reads it.
                default.run(&scope.for_argument()).inspect(|&value| set_local(&scope.locals[*slot], value));
            }
            body.run(scope)
        })
    }

    /// The arguments of a call of a closure, if they can all be evaluated at once.
    pub fn inlined_call(&mut self, call: Sexp) -> Option<InlinedCall> {
        let lower = |code: Sexp| (!code.is(Known::Dots)).then(|| self.lowering.expression(code));
        let lowered: Vec<Option<Ir>> = call.cdr().cars().map(lower).collect();
        let arguments: Vec<_> = call.cdr().cells().map(Sexp::tag).zip(lowered.iter().map(Option::as_ref)).collect();
        let calls_before = self.called.len();
        let (mut operands, tags) = self.operands(&arguments)?;
        if self.called.len() > calls_before {
            let bounded = |operand: Speculation| step(move |scope| operand.run(&scope.for_argument()));
            operands.written = operands.written.into_iter().map(bounded).collect();
        }
        Some(InlinedCall { last_unit: Default::default(), callees: Callees::new(call, tags, &operands), operands })
    }
}

pub type Values = smallvec::SmallVec<[Value; MOST_LOCALS]>;

/// The arguments of a call.
pub struct Operands {
    pub written: Box<[Speculation]>,
    /// Where among them the inlined closure's `...` goes.
    pub dots_at: Option<usize>,
    /// The `...` of a real frame, which must be empty, as it usually is in `function(x) f(x, ...)`.
    pub empty_dots: Option<Box<Name>>,
}

impl Operands {
    #[inline(always)]
    pub fn run(&self, scope: &Scope, values: &mut Values) -> Option<()> {
        if let Some(dots) = &self.empty_dots {
            dots.dots(scope.rt, scope.env)?.is_nil().then_some(())?;
        }
        for operand in &self.written {
            values.push(operand.run(scope)?);
        }
        if let Some(at) = self.dots_at {
            (at..).zip(scope.dots()).for_each(|(at, dot)| values.insert(at, dot.get()));
        }
        Some(())
    }
}

/// Counting the variable keeps arithmetic from taking its value for a temporary.
#[inline(always)]
pub fn set_local(local: &Cell<Value>, value: Value) {
    value.object().map(Sexp::retain);
    local.replace(value).object().inspect(|old| old.release());
}

/// A name, and the builtin that it must still mean.
pub struct Guard(Option<(Name, Sexp)>);

impl Guard {
    #[inline(always)]
    pub fn check(&self, Scope { rt, env, .. }: &Scope) -> Option<()> {
        let Some((name, function)) = &self.0 else { return Some(()) };
        (name.fixed_function(rt, *env).or_else(|| name.function_at_hand(rt, *env))? == *function).then_some(())
    }
}
