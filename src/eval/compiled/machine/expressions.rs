//! Planning expressions that give a number, from the typed cases of builtins.

use super::planning::Planner;
use super::program::{Expression, Instruction, Kind, Start, Text, tag, word};
use super::site::{Site, untagged};
use super::variables::{tagged, unboxed};
use crate::eval::compiled::ir::{Argument, Callee, Ir, Variable};
use crate::eval::compiled::lower::DistributionCall;
use crate::eval::{Builtin, Connective, Op, TaggedList, Test};
use crate::heap::{Known, Sexp, Type};
use crate::numeric::kernel::Comparison;

/// Inlining stops once a program has this many temporaries.
const MOST_TEMPORARIES: usize = 600;

/// A `switch` is compiled to a chain of tests, so it may have only this many arms.
const MOST_ARMS: usize = 16;

pub fn logical(truth: bool) -> Expression {
    Expression::Constant(u8::from(truth).into(), tag::LOGICAL)
}

pub fn choice(test: Expression, yes: Expression, no: Expression) -> Expression {
    Expression::If(Box::new([test, yes, no]))
}

impl Planner<'_> {
    pub fn expression(&mut self, site: &Site, ir: &Ir) -> Option<Expression> {
        let is_number = |value| tagged(value).is_some();
        let own = self.attempt(|planner| planner.own_expression(site, ir));
        own.or_else(|| self.speculation(site, ir, is_number).map(Expression::Speculated))
    }

    fn own_expression(&mut self, site: &Site, ir: &Ir) -> Option<Expression> {
        match ir {
            Ir::Constant(value) => Some(Expression::Constant(unboxed(*value)?, tag::of(value.ty()))),
            Ir::Variable(variable) if site.alias(*variable).is_some() => None,
            Ir::Variable(Variable { slot: Some(slot), .. }) if site.is_inlined() => {
                site.locals[usize::from(*slot)].map(Expression::Temporary).or_else(|| self.default(site, *slot))
            }
            Ir::Variable(variable) => self.number(variable.symbol, site.start_of(*variable)?).map(Expression::Number),
            Ir::Later(later) => self.expression(site, &site.lowering.resume(*later)),
            Ir::Parenthesis(inner) => self.expression(site, inner),
            Ir::If { test, yes, no: Some(no), .. } => {
                let test = self.expression(&site.without_names(), test)?;
                let (yes, no) = (self.branch(site, yes), self.branch(site, no));
                yes.as_ref().or(no.as_ref())?;
                Some(choice(test, yes.unwrap_or(Expression::Decline), no.unwrap_or(Expression::Decline)))
            }
            Ir::Switch { call, selector, arms } if !arms.is_empty() => self.switch(site, *call, selector, arms),
            Ir::Connective { op, operands, .. } => {
                let site = &site.without_names();
                let (x, y) = (self.expression(site, &operands[0])?, self.branch(site, &operands[1])?);
                let y = choice(y, logical(true), logical(false));
                Some(if *op == Connective::Or { choice(x, logical(true), y) } else { choice(x, y, logical(false)) })
            }
            Ir::Assign { variable, inherits, value, .. } if site.is_certain => {
                let value = self.expression(&site.with_names(), value)?;
                let number = self.number(variable.symbol, site.start_of_target(*inherits)?)?;
                self.variables[number].is_written = true;
                self.assigned.push(number);
                Some(Expression::Assign(number, value.into()))
            }
            &Ir::Missing { callee, slot, .. } => {
                self.guarded(site, callee, logical(*site.omitted.get(usize::from(slot))?))
            }
            Ir::Primitive { callee, arguments, .. } => {
                let value = self.primitive(site, ir, callee.builtin, arguments)?;
                self.guarded(site, *callee, value)
            }
            Ir::Call { call, head } => match **head {
                Ir::Variable(name) => self.call(site, *call, name),
                _ => None,
            },
            _ => None,
        }
    }

    pub fn branch(&mut self, site: &Site, ir: &Ir) -> Option<Expression> {
        let site = Site { is_certain: false, ..site.clone() };
        self.attempt(|planner| planner.expression(&site, ir))
    }

    pub fn new_temporary(&mut self) -> Option<usize> {
        self.temporary_count += 1;
        (self.temporary_count <= MOST_TEMPORARIES).then_some(self.temporary_count - 1)
    }

    /// A variable that holds a single number, or has no value yet.
    fn number(&mut self, symbol: Sexp, start: Start) -> Option<usize> {
        let value = self.finder().binding_from(start, symbol).and_then(|binding| binding.value_at_hand());
        let is_number = |x: Sexp| x.bare_scalar_type().is_some_and(|ty| tag::of(ty) != tag::NONE);
        // A local variable that is not yet assigned may have the name of a function outside.
        value.is_none_or(|x| is_number(x) || (x.ty().is_function() && start == Start::Frame)).then_some(())?;
        self.variable(symbol, None, Kind::Number, start)
    }

    pub fn guarded(&mut self, site: &Site, callee: Callee, value: Expression) -> Option<Expression> {
        let Some(name) = callee.guard else { return Some(value) };
        let guard = self.variable(name.symbol, None, Kind::Builtin(callee.function), site.start_of(name)?)?;
        Some(Expression::Guarded(guard, value.into()))
    }

    fn primitive(&mut self, site: &Site, ir: &Ir, builtin: &Builtin, arguments: &[Argument]) -> Option<Expression> {
        if builtin.name == ".Call" {
            return self.distribution(site, arguments);
        }
        let (op, (first, others)) = (builtin.op?, arguments.split_first()?);
        match op {
            Op::Length if others.is_empty() && first.tag.is_nil() => self.size(site, &first.value, word::LENGTH),
            Op::Member => {
                let (symbol, field, start) = site.place(ir)?;
                Some(Expression::Element(self.numbers(symbol, field, start, true)?, Vec::new()))
            }
            Op::Subset | Op::Element if first.tag.is_nil() => {
                if let Ir::Primitive { callee, arguments, .. } = &first.value
                    && callee.builtin.name == "dim"
                {
                    let extent = self.extent(site, arguments, others)?;
                    return self.guarded(site, *callee, extent);
                }
                let (symbol, field, start) = site.place(&first.value)?;
                let (vector, ty) = self.vector(symbol, field, start, false)?;
                if ty == Type::List && matches!(op, Op::Element) {
                    let has_numbers = self.value_now(vector)?.elts().iter().take(8).any(|&x| unboxed(x).is_some());
                    return has_numbers.then_some(Expression::Item(vector, self.subscripts(site, vector, others)?));
                }
                (tag::of(ty) != tag::NONE).then_some(())?;
                if matches!(op, Op::Subset) && site.needs_names {
                    self.require_no_names(vector)?;
                }
                Some(Expression::Element(vector, self.subscripts(site, vector, others)?))
            }
            _ => self.typed(site, builtin, &untagged(arguments)?),
        }
    }

    fn distribution(&mut self, site: &Site, arguments: &[Argument]) -> Option<Expression> {
        let DistributionCall { variable, routine, distribution, operands } =
            site.lowering.distribution_call(arguments)?;
        let guard = self.variable(variable.symbol, None, Kind::Routine(routine), site.start_of(variable)?)?;
        let operands = operands.into_iter().map(|ir| self.expression(site, ir)).collect::<Option<_>>()?;
        let draws = distribution.draws;
        let value = Expression::Guarded(guard, Expression::Distribution(distribution.into(), operands).into());
        if !draws {
            return Some(value);
        }
        // A recursion has no effects.
        self.own_layout.is_none().then_some(())?;
        let stream = self.variable(self.rt.heap.sym(Known::RandomSeed), None, Kind::Stream, Start::Frame)?;
        Some(Expression::Guarded(stream, value.into()))
    }

    pub fn typed(&mut self, site: &Site, builtin: &Builtin, operands: &[&Ir]) -> Option<Expression> {
        if let (Some(op @ Op::Extreme(_)), [earlier @ .., last], 3..) = (builtin.op, operands, operands.len()) {
            return Some(Expression::Typed(
                op,
                vec![self.typed(site, builtin, earlier)?, self.expression(site, last)?],
            ));
        }
        if let (Some(Op::Comparison(op @ (Comparison::Equal | Comparison::Unequal))), [x, y]) = (builtin.op, operands)
            && let Some(texts) = self.attempt(|planner| Some([planner.text(site, x)?, planner.text(site, y)?]))
        {
            let same = Expression::SameText(texts);
            return Some(if op == Comparison::Equal { same } else { Expression::Typed(Op::Not, vec![same]) });
        }
        let op = builtin.op.filter(|op| op.takes_numbers(operands.len()))?;
        let drops_names = matches!(op, Op::Convert(_) | Op::Test(Test::Is(_)));
        let site = &if drops_names { site.without_names() } else { site.clone() };
        let mut operands: Vec<_> = operands.iter().map(|ir| self.expression(site, ir)).collect::<Option<_>>()?;
        Some(match Instruction::named(builtin.name).filter(|_| operands.len() == 1) {
            Some(instruction) => Expression::Instruction(instruction, operands.pop()?.into()),
            None => Expression::Typed(op, operands),
        })
    }

    /// Where no arm is chosen it declines, since `NULL` is no number.
    fn switch(&mut self, site: &Site, call: Sexp, selector: &Ir, arms: &[Ir]) -> Option<Expression> {
        let written: TaggedList = call.cddr().tagged().collect();
        (arms.len() <= MOST_ARMS).then_some(())?;
        let bare = &Site { is_certain: false, ..site.without_names() };
        let by_name = self.attempt(|planner| planner.text(bare, selector)).is_some();
        let (position, mut chain) = (self.new_temporary()?, Expression::Decline);
        for (index, arm) in written.iter().enumerate().rev() {
            // An empty arm falls through, or is an error if it is chosen by its number.
            let chosen =
                if by_name { (index..arms.len()).find(|&at| written[at].value != Sexp::MISSING)? } else { index };
            let value = self.branch(site, &arms[chosen])?;
            let test = if !by_name {
                let number = Expression::Constant(index as f64 + 1.0, tag::INTEGER);
                Expression::Typed(Op::Comparison(Comparison::Equal), vec![Expression::Temporary(position), number])
            } else if arm.tag.is_nil() {
                (index + 1 == arms.len() && index > 0).then(|| logical(true))?
            } else {
                Expression::SameText([self.text(bare, selector)?, Text::Constant(arm.tag.printname())])
            };
            // A string is computed again for each test.
            chain = choice(Some(test).filter(|test| !test.draws())?, value, chain);
        }
        if by_name {
            return Some(chain);
        }
        let number = Expression::Typed(Op::Convert(Type::Integer), vec![self.expression(bare, selector)?]);
        Some(after(vec![(position, number)], chain))
    }
}

/// `last`, once each of some temporaries has its value.
pub fn after(values: Vec<(usize, Expression)>, last: Expression) -> Expression {
    values.into_iter().rfold(last, |later, (temporary, value)| Expression::Let(temporary, Box::new([value, later])))
}
