//! Evaluating code with no effect at all, or declining.
//!
//! A speculation reads variables that have values, and runs pure builtins and the typed cases of others. It inlines a
//! closure whose body is such code. Since it forces, assigns and signals nothing, the nodes can start again wherever it
//! declines, and nobody can tell.

use super::inlining::InlinedCall;
use super::ir::{Argument, Callee, Ir, Variable};
use super::lower::Lowering;
use super::names::Name;
use crate::eval::builtin::primitive::PrimitiveCall;
use crate::eval::builtin::typed::{Op, Value};
use crate::eval::builtin::{Body, function};
use crate::eval::variables::ready;
use crate::eval::{Builtin, Connective, Matched, Runtime, TaggedList, dispatch, match_arguments};
use crate::heap::{Env, Flag, HIDDEN_BIT, Known, Primitive, Sexp};
use crate::numeric::kernel::Arithmetic;
use crate::object::Tagged;
use std::cell::Cell;

/// The most variables of a closure that is inlined, and the most arguments of a call.
pub const MOST_LOCALS: usize = 8;
const MOST_NODES: usize = 200;
/// After declining this many times in a row, a speculation is not tried again.
const PATIENCE: u8 = 12;
/// A pure builtin's body is run only on vectors up to this length, since its value may never be needed.
const LONGEST_VECTOR: usize = 128;
pub const UNSET: Value = Value::Object(Sexp::UNBOUND);

pub struct Scope<'a> {
    pub rt: &'a Runtime,
    /// The frame or, for an inlined closure, its environment.
    pub env: Env,
    /// An inlined closure's variables, each retained.
    pub locals: &'a [Cell<Value>],
    /// A bit for each of those that `missing` is true of.
    pub omitted: Cell<u8>,
    /// How many inlined calls it is inside.
    pub depth: usize,
}

impl<'a> Scope<'a> {
    #[inline(always)]
    pub fn new(rt: &'a Runtime, env: Env) -> Self {
        Self { rt, env, locals: &[], omitted: Cell::new(0), depth: 0 }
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

fn step(run: impl Fn(&Scope) -> Option<Value> + 'static) -> Speculation {
    Speculation::Step(Box::new(run))
}

impl Speculation {
    #[inline(always)]
    pub fn run(&self, scope: &Scope) -> Option<Value> {
        match self {
            Self::Step(step) => step(scope),
            Self::Slot(slot) => ready(scope.env.slot(*slot)).map(Value::Object),
            Self::Local(slot) => {
                Some(scope.locals.get(usize::from(*slot))?.get()).filter(|value| value.object() != Some(Sexp::UNBOUND))
            }
            Self::Constant(value) => Some(Value::Object(*value)),
        }
    }
}

/// How much longer a speculation that keeps declining is worth trying.
pub struct Patience(Cell<u8>);

impl Default for Patience {
    fn default() -> Self {
        Self(Cell::new(PATIENCE))
    }
}

impl Patience {
    #[inline(always)]
    pub fn attempt<T>(&self, speculate: impl FnOnce() -> Option<T>) -> Option<T> {
        let left = self.0.get().checked_sub(1)?;
        let answer = speculate();
        self.0.set(if answer.is_some() { PATIENCE } else { left });
        answer
    }
}

pub struct Speculator<'a> {
    lowering: Lowering<'a>,
    /// Whether the code is the body of an inlined closure.
    is_frameless: bool,
    nodes_left: usize,
}

impl<'a> Speculator<'a> {
    pub fn new(lowering: Lowering<'a>) -> Self {
        Self { lowering, is_frameless: false, nodes_left: MOST_NODES }
    }

    /// For the body of an inlined closure.
    pub fn frameless(lowering: Lowering<'a>) -> Self {
        Self { is_frameless: true, ..Self::new(lowering) }
    }

    /// A closure is inlined only where nothing is left for its `...`.
    fn has_empty_dots(&self) -> bool {
        self.is_frameless && self.lowering.layout.names.iter().any(|name| name.is(Known::Dots))
    }

    fn name(&self, variable: Variable) -> Name {
        Name::new(variable, !self.is_frameless && self.lowering.layout.number != 0)
    }

    /// `None` if the code always has an effect. Its value is always visible.
    pub fn build(&mut self, ir: &Ir) -> Option<Speculation> {
        self.nodes_left = self.nodes_left.checked_sub(1)?;
        Some(match ir {
            Ir::Constant(value) if *value != Sexp::MISSING => Speculation::Constant(*value),
            Ir::Variable(Variable { slot: Some(slot), .. }) if self.is_frameless => Speculation::Local(*slot),
            Ir::Variable(Variable { slot: Some(slot), .. }) => Speculation::Slot(*slot),
            // A method's frame would have `.Generic` and the like.
            Ir::Variable(variable) if self.is_frameless && variable.symbol.name_bit() == HIDDEN_BIT => return None,
            Ir::Variable(variable) => {
                let name = self.name(*variable);
                step(move |scope| ready(name.binding(scope.rt, scope.env)?.value_at_hand()?).map(Value::Object))
            }
            Ir::Later(later) => self.build(&self.lowering.resume(*later))?,
            Ir::Parenthesis(inner) => self.build(inner)?,
            Ir::Block(statements) if self.is_frameless => self.block(statements)?,
            Ir::If { test, yes, no: Some(no), .. } => {
                let (test, yes, no) = (self.build(test)?, self.build(yes), self.build(no));
                yes.as_ref().or(no.as_ref())?;
                step(move |scope| if test.run(scope)?.truth()? { &yes } else { &no }.as_ref()?.run(scope))
            }
            Ir::Connective { op, operands, .. } => {
                let (x, y, decisive) = (self.build(&operands[0])?, self.build(&operands[1])?, *op == Connective::Or);
                step(move |scope| {
                    let truth = if x.run(scope)?.truth()? == decisive { decisive } else { y.run(scope)?.truth()? };
                    Some(Value::Logical(truth.into()))
                })
            }
            Ir::Primitive { call, callee, arguments } => self.primitive(*call, *callee, arguments)?,
            &Ir::Missing { callee, slot, .. } if self.is_frameless => {
                let guard = self.guard(callee)?;
                step(move |scope| guard.check(scope).map(|()| Value::Logical((scope.omitted.get() >> slot & 1).into())))
            }
            Ir::Call { call, head } => match **head {
                Ir::Variable(variable) if !(self.is_frameless && variable.slot.is_some()) => {
                    let (name, inlined) = (self.name(variable), self.inlined_call(*call)?);
                    step(move |scope| inlined.run(scope, name.function_at_hand(scope.rt, scope.env)?))
                }
                _ => return None,
            },
            _ => return None,
        })
    }

    /// Assignments to an inlined closure's variables, and then its value.
    fn block(&mut self, statements: &[Ir]) -> Option<Speculation> {
        let (last, earlier) = statements.split_last()?;
        let steps: Box<[Speculation]> =
            earlier.iter().map(|statement| self.statement(statement)).collect::<Option<_>>()?;
        let last = self.build(last)?;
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

    fn primitive(&mut self, call: Sexp, callee: Callee, arguments: &[Argument]) -> Option<Speculation> {
        let Callee { function, builtin, .. } = callee;
        let is_empty = |argument: &Argument| matches!(argument.value, Ir::Dots) && self.has_empty_dots();
        let arguments: Vec<&Argument> = arguments.iter().filter(|argument| !is_empty(argument)).collect();
        let is_pure = matches!(builtin.body, Body::Pure(_));
        let is_short = arguments.iter().all(|argument| argument.tag.is_nil()) && (1..=3).contains(&arguments.len());
        let has_cases = is_short && (builtin.op.is_some() || builtin.fast_path.is_some());
        (builtin.visible == Some(true) && (has_cases || is_pure) && arguments.len() <= MOST_LOCALS).then_some(())?;
        let guard = self.guard(callee)?;
        let operands: Vec<_> = arguments.iter().map(|argument| self.build(&argument.value)).collect::<Option<_>>()?;
        let tags: TaggedList = arguments.iter().map(|argument| Tagged::new(argument.tag, Sexp::NIL)).collect();
        let (rt, formals) = (self.lowering.rt, Primitive::of(function).formals());
        let matched = match (PrimitiveCall { function, builtin, call }).matching(rt, &tags).ok()? {
            _ if !is_pure => None,
            None if builtin.signature.count > 0 && !is_short => return None,
            matched => matched.or_else(|| match_arguments(&rt.heap, formals, &tags).ok()),
        };
        let cases = Cases { call, builtin, formals, tags, matched, guard, is_cheap: Cell::new(true) };
        Some(match (builtin.op, <[Speculation; 2]>::try_from(operands)) {
            (Some(op), Ok(operands)) if is_short => match op {
                Op::Arithmetic(Arithmetic::Add) => binary(cases, operands, || Op::Arithmetic(Arithmetic::Add)),
                Op::Arithmetic(Arithmetic::Subtract) => {
                    binary(cases, operands, || Op::Arithmetic(Arithmetic::Subtract))
                }
                Op::Arithmetic(Arithmetic::Multiply) => {
                    binary(cases, operands, || Op::Arithmetic(Arithmetic::Multiply))
                }
                Op::Comparison(op) => binary(cases, operands, move || Op::Comparison(op)),
                _ => binary(cases, operands, move || op),
            },
            (_, operands) => {
                let operands: Box<[Speculation]> = operands.map_or_else(Into::into, Into::into);
                step(move |scope| {
                    cases.guard.check(scope)?;
                    cases.run(scope, &run_all(&operands, scope)?[..operands.len()])
                })
            }
        })
    }

    /// The arguments of a call of a closure, if they can all be evaluated at once.
    pub fn inlined_call(&mut self, call: Sexp) -> Option<InlinedCall> {
        let is_empty = |arg: &Tagged| arg.value.is(Known::Dots) && self.has_empty_dots();
        let args: TaggedList = call.cdr().tagged().filter(|arg| !is_empty(arg)).collect();
        (args.len() <= MOST_LOCALS).then_some(())?;
        let mut operand = |arg: &Tagged| {
            let ir = self.lowering.expression(arg.value);
            self.build(&ir)
        };
        let operands = args.iter().map(&mut operand).collect::<Option<_>>()?;
        Some(InlinedCall::new(call, &args, operands))
    }
}

#[inline(always)]
pub fn run_all(operands: &[Speculation], scope: &Scope) -> Option<[Value; MOST_LOCALS]> {
    let mut values = [UNSET; MOST_LOCALS];
    for (value, operand) in values.iter_mut().zip(operands) {
        *value = operand.run(scope)?;
    }
    Some(values)
}

/// Counting the variable keeps arithmetic from taking its value for a temporary.
#[inline(always)]
pub fn set_local(local: &Cell<Value>, value: Value) {
    value.object().map(Sexp::retain);
    local.replace(value).object().inspect(|old| old.release());
}

/// `op` gives a constant for the commonest operators, so that each has its own code.
#[inline(always)]
fn binary(cases: Cases, [x, y]: [Speculation; 2], op: impl Fn() -> Op + 'static) -> Speculation {
    step(move |scope| {
        cases.guard.check(scope)?;
        let (x, y) = (x.run(scope)?, y.run(scope)?);
        let has_class = matches!(op(), Op::Element) && x.object().is_some_and(Sexp::is_object);
        if has_class { None } else { op().on_two(x, y) }.or_else(|| cases.run(scope, &[x, y]))
    })
}

/// What a primitive can answer at one call with no effect.
struct Cases {
    call: Sexp,
    builtin: &'static Builtin,
    formals: Sexp,
    tags: TaggedList,
    /// Set if it is pure.
    matched: Option<Matched>,
    guard: Guard,
    is_cheap: Cell<bool>,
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

impl Cases {
    #[inline(never)]
    fn run(&self, scope: &Scope, values: &[Value]) -> Option<Value> {
        let purely =
            self.matched.as_ref().map(|matched| Purely { formals: self.formals, matched, is_cheap: &self.is_cheap });
        run_builtin(scope, self.builtin, self.call, &self.tags, values, purely)
    }
}

/// What it takes to run the body of a pure builtin at one call.
pub struct Purely<'a> {
    pub formals: Sexp,
    pub matched: &'a Matched,
    /// Cleared for good once the call has given a long vector.
    pub is_cheap: &'a Cell<bool>,
}

/// Tries a builtin's typed case, its fast path, and then its body if that is pure.
#[inline(always)]
pub fn run_builtin(
    scope: &Scope,
    builtin: &Builtin,
    call: Sexp,
    tags: &[Tagged],
    values: &[Value],
    purely: Option<Purely>,
) -> Option<Value> {
    let (rt, h) = (scope.rt, &scope.rt.heap);
    let mut objects = values.iter().filter_map(|value| value.object()).filter(|x| x.is_object());
    let lacks_method = |x| scope.method_env().is_some_and(|env| dispatch::lacks_method(rt, builtin, x, env));
    (builtin.generic.is_none() || objects.all(lacks_method)).then_some(())?;
    if tags.iter().all(|tag| tag.tag.is_nil()) {
        let typed = builtin.op.and_then(|op| match *values {
            [x] => op.on_one(x),
            [x, y] => op.on_two(x, y),
            [x, i, j] => op.on_three(x, i, j),
            _ => None,
        });
        let has_classed_operand =
            builtin.group.is_some() && values.iter().any(|x| x.object().is_some_and(Sexp::is_object));
        let fast = || match (builtin.fast_path.filter(|_| !has_classed_operand)?, values) {
            (fast_path, [x]) => fast_path(h, x.boxed(h), Sexp::MISSING),
            (fast_path, [x, y]) => fast_path(h, x.boxed(h), y.boxed(h)),
            _ => None,
        };
        if let Some(value) = typed.or_else(|| fast().map(Value::Object)) {
            return value.object().is_none_or(|x| x != Sexp::MISSING).then_some(value);
        }
    }
    let Purely { formals, matched, is_cheap } = purely.filter(|purely| purely.is_cheap.get())?;
    // The methods of a package's ALTREP class can do anything.
    let is_own = |x: Sexp| !x.flag(Flag::ALTREP) || x.as_sequence().is_some() || x.as_numerals().is_some();
    let is_short = |x: Sexp| !x.ty().is_vector() || (is_own(x) && x.len() <= LONGEST_VECTOR);
    values.iter().filter_map(|value| value.object()).all(is_short).then_some(())?;
    let args: TaggedList = tags.iter().zip(values).map(|(tag, value)| Tagged::new(tag.tag, value.boxed(h))).collect();
    let value = function::speculate(rt, builtin, formals, matched, &args, call).filter(|&x| x != Sexp::MISSING)?;
    is_cheap.set(is_short(value));
    Some(Value::Object(value))
}
