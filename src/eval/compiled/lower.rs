//! From R code to the intermediate representation.

use super::ir::{Argument, Callee, Ir, Later, Level, Variable};
use super::layout::{DEEPEST, Layout, is_variable};
use super::units::expect_to_run;
use crate::eval::assign::setter_name;
use crate::eval::{Builtin, Connective, Distribution, Runtime};
use crate::heap::{Env, Flag, Known, Sexp, Type};
use smallvec::SmallVec;

#[derive(Clone)]
pub struct Lowering<'a> {
    pub rt: &'a Runtime,
    pub layout: &'a Layout,
    /// Where names are looked up, to see which builtins they are likely to mean.
    env: Env,
    depth: usize,
}

/// Whether an argument stands for itself alone, and is there.
pub fn is_plain(cell: Sexp) -> bool {
    cell.tag().is_nil() && cell.car() != Sexp::MISSING && !cell.car().is(Known::Dots)
}

/// Notes that compiled code depends on the cells of a call, and that its arguments may be compiled in their turn.
fn adopt(call: Sexp) {
    call.frozen().cells().for_each(|cell| cell.set_flag(Flag::COMPILED, true));
    if !call.car().is(Known::Function) && !call.car().is(Known::Quote) {
        call.cdr().cars().for_each(expect_to_run);
    }
}

/// `.Call(variable, operands...)`, where the variable holds a routine that compiled code can do without.
pub struct DistributionCall<'a> {
    pub variable: Variable,
    /// The variable's value, which is kept for good.
    pub routine: Sexp,
    pub distribution: Distribution,
    pub operands: Vec<&'a Ir>,
}

impl<'a> Lowering<'a> {
    pub fn new(rt: &'a Runtime, layout: &'a Layout, env: Env) -> Self {
        Self { rt, layout, env, depth: 0 }
    }

    pub fn expression(&mut self, code: Sexp) -> Ir {
        self.lower(code, false)
    }

    /// Code whose value the closure returns.
    pub fn tail(&mut self, code: Sexp) -> Ir {
        self.lower(code, true)
    }

    pub fn resume(&self, Later { source, is_rest, is_tail, depth }: Later) -> Ir {
        let mut lowering = Self { depth, ..*self };
        if is_rest { lowering.block(source, is_tail) } else { lowering.lower(source, is_tail) }
    }

    fn lower(&mut self, code: Sexp, is_tail: bool) -> Ir {
        match code.ty() {
            _ if is_variable(code) => Ir::Variable(self.variable(code)),
            Type::Language if self.depth < DEEPEST => {
                self.depth += 1;
                let lowered = self.call(code, is_tail);
                self.depth -= 1;
                lowered
            }
            Type::Symbol | Type::Language | Type::Promise => Ir::Walk(code),
            _ => Ir::Constant(code.frozen()),
        }
    }

    fn boxed(&mut self, code: Sexp) -> Box<Ir> {
        Box::new(self.expression(code))
    }

    fn later(&self, source: Sexp, is_tail: bool) -> Ir {
        Ir::Later(Later { source, is_rest: false, is_tail, depth: self.depth })
    }

    pub fn variable(&self, symbol: Sexp) -> Variable {
        Variable { symbol, slot: self.layout.slot(symbol) }
    }

    /// The arguments of a `.Call`, if they are those of a distribution.
    pub fn distribution_call<'b>(&self, arguments: &'b [Argument]) -> Option<DistributionCall<'b>> {
        arguments.iter().all(|argument| argument.tag.is_nil()).then_some(())?;
        let (first, others) = arguments.split_first()?;
        let Ir::Variable(variable @ Variable { slot: None, .. }) = first.value else { return None };
        let routine = self.rt.heap.find_binding(self.env, variable.symbol)?.value_at_hand()?;
        let distribution = self.rt.library.distribution(self.rt, routine).filter(|own| own.arity == others.len())?;
        let operands = others.iter().map(|argument| &argument.value).collect();
        Some(DistributionCall { variable, routine: self.rt.heap.preserve(routine.frozen()), distribution, operands })
    }

    fn call(&mut self, call: Sexp, is_tail: bool) -> Ir {
        adopt(call);
        let known = self.layout.syntax(call.car()).and_then(|syntax| self.syntax(syntax, call, is_tail));
        known.or_else(|| self.builtin_call(call, is_tail)).unwrap_or_else(|| match call.car() {
            head if head.ty() == Type::Symbol && !is_variable(head) => Ir::Walk(call),
            head => Ir::Call { call, head: self.boxed(head) },
        })
    }

    fn syntax(&mut self, syntax: Known, call: Sexp, is_tail: bool) -> Option<Ir> {
        let parts: SmallVec<[Sexp; 4]> = call.cdr().cars().collect();
        Some(match (syntax, &parts[..]) {
            (Known::Switch, &[selector, ref arms @ ..])
                if selector != Sexp::MISSING && !parts.iter().any(|part| part.is(Known::Dots)) =>
            {
                let arms = arms.iter().map(|&arm| self.later(arm, is_tail)).collect();
                Ir::Switch { call, selector: self.boxed(selector), arms }
            }
            _ if !call.cdr().cells().all(is_plain) => return None,
            // The tree walker keeps track of source references.
            (Known::Brace, [_, ..]) if !call.has_attributes() => self.block(call.cdr(), is_tail),
            (Known::Paren, &[inner]) => Ir::Parenthesis(self.boxed(inner)),
            (Known::If, &[test, yes, ref no @ ..]) if no.len() < 2 => {
                let (yes, no) = (self.later(yes, is_tail), no.first().map(|&no| self.later(no, is_tail)));
                Ir::If { call, test: self.boxed(test), yes: yes.into(), no: no.map(Box::new) }
            }
            (Known::For, &[name, sequence, body]) if is_variable(name) => {
                Ir::For { call, variable: self.variable(name), sequence: self.boxed(sequence), body: self.boxed(body) }
            }
            (Known::While, &[test, body]) => Ir::While { call, test: Some(self.boxed(test)), body: self.boxed(body) },
            (Known::Repeat, &[body]) => Ir::While { call, test: None, body: self.boxed(body) },
            (Known::And | Known::Or, &[x, y]) => {
                let op = if syntax == Known::And { Connective::And } else { Connective::Or };
                Ir::Connective { call, op, operands: Box::new([self.expression(x), self.expression(y)]) }
            }
            (Known::Return, [] | [_]) if is_tail => self.tail(call.cadr()),
            (Known::Return, [] | [_]) => Ir::Return { call, value: self.boxed(call.cadr()) },
            (Known::Function, &[formals, body, ref source @ ..]) => {
                let is_sound = matches!(formals.ty(), Type::Nil | Type::Pairlist)
                    && formals.cells().all(|formal| formal.tag().ty() == Type::Symbol);
                (is_sound && source.iter().all(|source| source.is_nil())).then_some(Ir::Function { formals, body })?
            }
            (Known::Assign | Known::AssignEquals, &[target, value]) => self.assignment(call, target, value, false)?,
            (Known::AssignOuter, &[target, value]) => self.assignment(call, target, value, true)?,
            _ => return None,
        })
    }

    /// What follows `if (test) return(value)` becomes its other branch, so that the return needs no jump.
    fn block(&mut self, cells: Sexp, is_tail: bool) -> Ir {
        let mut statements = Vec::new();
        for cell in cells.cells() {
            let (statement, rest) = (cell.car(), cell.cdr());
            if is_tail && !rest.is_nil() && self.depth < DEEPEST && self.is_early_exit(statement) {
                adopt(statement);
                let no = Ir::Later(Later { source: rest, is_rest: true, is_tail, depth: self.depth + 1 });
                let (test, yes) = (self.boxed(statement.cadr()), self.later(statement.caddr(), true));
                statements.push(Ir::If { call: statement, test, yes: yes.into(), no: Some(no.into()) });
                break;
            }
            statements.push(self.lower(statement, is_tail && rest.is_nil()));
        }
        if statements.len() == 1 { statements.remove(0) } else { Ir::Block(statements) }
    }

    fn is_early_exit(&self, statement: Sexp) -> bool {
        let is = |syntax, code: Sexp| {
            code.ty() == Type::Language
                && self.layout.syntax(code.car()) == Some(syntax)
                && code.cdr().cells().all(is_plain)
        };
        let last = |code: Sexp| if is(Known::Brace, code) { code.cars().last().unwrap_or(code) } else { code };
        is(Known::If, statement) && statement.len() == 3 && is(Known::Return, last(statement.caddr()))
    }

    fn assignment(&mut self, call: Sexp, target: Sexp, value: Sexp, inherits: bool) -> Option<Ir> {
        const MOST_LEVELS: usize = 8;
        let inwards = std::iter::successors(Some(target), |step| (step.ty() == Type::Language).then(|| step.cadr()));
        let mut steps: SmallVec<[Sexp; 4]> = inwards.take(MOST_LEVELS + 1).collect();
        let symbol = steps.pop().filter(|&name| is_variable(name))?;
        let variable = if inherits { Variable { symbol, slot: None } } else { self.variable(symbol) };
        if steps.is_empty() {
            return Some(Ir::Assign { call, variable, inherits, value: self.boxed(value) });
        }
        let levels = steps.iter().rev().map(|&step| self.level(step, step != target)).collect();
        Some(Ir::Replace { call, variable, inherits, levels, value: self.boxed(value) })
    }

    fn level(&mut self, step: Sexp, is_read: bool) -> Level {
        adopt(step);
        let name = Some(step.car()).filter(|&name| is_variable(name));
        let primitive = |name| self.callee(name).filter(|callee| takes_values(callee.builtin, step.cdr()));
        let getter = name.filter(|_| is_read).and_then(primitive);
        let setter = name.and_then(|name| primitive(setter_name(&self.rt.heap, name)));
        let arguments =
            getter.or(setter).map(|callee| self.arguments(callee.builtin, step.cddr(), 1)).unwrap_or_default();
        Level { step, getter, setter, arguments }
    }

    /// The primitive or special that base binds a name to, if nothing hides that now.
    fn callee(&self, symbol: Sexp) -> Option<Callee> {
        let h = &self.rt.heap;
        let function = h.base_binding(is_variable(symbol).then_some(symbol)?)?.value_at_hand()?;
        let builtin = self.rt.builtin(function).filter(|builtin| builtin.ty != Type::Closure)?;
        let nearest = h.find_binding(self.env, symbol)?.value_at_hand();
        let guard = self.layout.syntax(symbol).is_none().then(|| self.variable(symbol));
        let is_hidden = nearest.is_some_and(|nearest| nearest != function && nearest.ty().is_function());
        (!is_hidden).then(|| Callee { function: h.preserve(function), builtin, guard })
    }

    fn builtin_call(&mut self, call: Sexp, is_tail: bool) -> Option<Ir> {
        let (callee, first) = (self.callee(call.car())?, call.cadr());
        let has_one = call.cdr().len() == 1 && is_plain(call.cdr());
        Some(match callee.builtin.name {
            _ if takes_values(callee.builtin, call.cdr()) => {
                Ir::Primitive { call, callee, arguments: self.arguments(callee.builtin, call.cdr(), 0) }
            }
            "missing" if has_one && self.layout.slot(first).is_some() => {
                Ir::Missing { call, callee, slot: self.layout.slot(first)? }
            }
            "UseMethod" if is_tail && has_one && first.is_bare_scalar(Type::String) && !first.elt(0).is_empty() => {
                Ir::UseMethod { call, callee, generic: self.rt.heap.symbol_from_chars(first.elt(0)) }
            }
            "::" | ":::" if call.cdr().len() == 2 && call.cdr().cars().all(is_variable) => {
                Ir::Qualified { call, callee }
            }
            _ => Ir::Builtin { call, callee },
        })
    }

    /// A primitive's argument `cells`, of which the first is at `position`.
    fn arguments(&mut self, builtin: &Builtin, cells: Sexp, position: usize) -> Vec<Argument> {
        let mut lower = |position, code: Sexp| match code {
            _ if code == Sexp::MISSING || (builtin.quotes_second && position == 1) => Ir::Constant(code.frozen()),
            _ if code.is(Known::Dots) => Ir::Dots,
            _ => self.expression(code),
        };
        (position..)
            .zip(cells.tagged())
            .map(|(at, arg)| Argument { tag: arg.tag, value: lower(at, arg.value) })
            .collect()
    }
}

/// Whether a builtin is a primitive whose argument `cells` can simply be evaluated in order.
fn takes_values(builtin: &Builtin, cells: Sexp) -> bool {
    let has_gap = !builtin.accepts_missing && cells.cars().any(|code| code == Sexp::MISSING);
    let is_dispatch_unclear = builtin.dispatches_early() && cells.car().is(Known::Dots) && !cells.cdr().is_nil();
    let is_name = |code: Sexp| is_variable(code) || code.ty() == Type::String;
    builtin.ty == Type::Builtin && !has_gap && !is_dispatch_unclear && (!builtin.quotes_second || is_name(cells.cadr()))
}
