//! Planning statements: what they store, and where.

use super::planning::Planner;
use super::program::{Action, Expression, LONGEST_COPY, Range, Text, tag, word};
use super::site::{Site, field_name, untagged};
use crate::eval::Op;
use crate::eval::compiled::ir::{Argument, Callee, Ir, Level};
use crate::heap::{Sexp, Type};

fn is_gap(argument: &Argument) -> bool {
    matches!(argument.value, Ir::Constant(value) if value == Sexp::MISSING)
}

impl Planner<'_> {
    pub fn action(&mut self, site: &Site, ir: &Ir) -> Option<Action> {
        if let Ir::Assign { variable, inherits, value, .. } = ir
            && let Some(action) = self.attempt(|planner| planner.overwrite(site, variable.symbol, *inherits, value))
        {
            return Some(action);
        }
        let Ir::Replace { variable, inherits, levels, value, .. } = ir else {
            return self.expression(site, ir).map(Action::Evaluate);
        };
        let op_of = |callee: Option<Callee>| {
            let builtin = callee.filter(|callee| callee.guard.is_none())?.builtin;
            builtin.op.or(builtin.replaces)
        };
        let is_field = |level: &Level| matches!(op_of(level.setter), Some(Op::Member));
        let (field, last) = match &levels[..] {
            [whole] if is_field(whole) => (Some(field_name(&whole.arguments)?), None),
            [last] => (None, Some(last)),
            [whole, last] if is_field(whole) && op_of(whole.getter).is_some() => {
                (Some(field_name(&whole.arguments)?), Some(last))
            }
            _ => return None,
        };
        if let Some(last) = last.filter(|last| last.arguments.iter().any(is_gap)) {
            matches!(op_of(last.setter)?, Op::Subset).then_some(())?;
            let matrix = self.numbers(variable.symbol, field, site.start_of_target(*inherits)?, false)?;
            return self.line(site, matrix, &last.arguments, value);
        }
        let site = &if last.is_some() { site.without_names() } else { site.clone() };
        let text = self.attempt(|planner| planner.text(site, value));
        let number = if text.is_none() { self.expression(site, value) } else { None };
        let (vector, ty) = self.vector(variable.symbol, field, site.start_of_target(*inherits)?, last.is_none())?;
        let subscripts = match last {
            Some(last) if matches!(op_of(last.setter)?, Op::Subset | Op::Element) => {
                self.subscripts(site, vector, &last.arguments)?
            }
            Some(_) => return None,
            None => Vec::new(),
        };
        self.variables[vector].is_written = true;
        if ty == Type::String && last.is_some() {
            return Some(Action::StoreText { vector, subscripts, value: text? });
        }
        (tag::of(ty) != tag::NONE).then_some(Action::Store { vector, subscripts, value: number? })
    }

    /// An assignment of a string or a short vector, which can reuse the variable's own.
    fn overwrite(&mut self, site: &Site, symbol: Sexp, inherits: bool, value: &Ir) -> Option<Action> {
        let start = site.start_of_target(inherits)?;
        let Ir::Variable(source) = value else {
            let value = self.text(site, value).filter(|text| !matches!(text, Text::Constant(_)))?;
            return Some(Action::StoreText {
                vector: self.string(symbol, None, start)?,
                subscripts: Vec::new(),
                value,
            });
        };
        let from = self.numbers(source.symbol, None, site.start_of(*source)?, false)?;
        let to = self.numbers(symbol, None, start, false)?;
        let is_short = |variable| self.value_now(variable).is_some_and(|x| (2..=LONGEST_COPY).contains(&x.len()));
        (is_short(from) && is_short(to)).then_some(Action::Copy { from, to })
    }

    /// `matrix[index, ] <- c(...)`, or the same for a column.
    fn line(&mut self, site: &Site, matrix: usize, subscripts: &[Argument], value: &Ir) -> Option<Action> {
        let Ir::Primitive { callee, arguments, .. } = value else { return None };
        (callee.builtin.name == "c" && !arguments.is_empty()).then_some(())?;
        let values = untagged(arguments)?.into_iter().map(|ir| self.expression(site, ir)).collect::<Option<_>>()?;
        let [row, column] = untagged(subscripts)?[..] else { return None };
        let is_row = is_gap(&subscripts[1]);
        let index = self.expression(site, if is_row { row } else { column })?;
        self.variables[matrix].is_written = true;
        Some(Action::StoreLine { matrix, is_row, index: self.guarded(site, *callee, index)?, values })
    }

    /// The sequence of a `for`, if it is one that needs no vector.
    pub fn range(&mut self, site: &Site, ir: &Ir) -> Option<Range> {
        let Ir::Primitive { callee, arguments, .. } = ir else { return None };
        let one = || Expression::Constant(1.0, tag::INTEGER);
        let (from, to) = match (callee.builtin.name, &untagged(arguments)?[..]) {
            (":", [from, to]) => (self.expression(site, from)?, self.expression(site, to)?),
            ("seq_len", [count]) => (one(), self.expression(site, count)?),
            ("seq_along", [vector]) => (one(), self.size(site, vector, word::LENGTH)?),
            _ => return None,
        };
        Some(Range { from, to: self.guarded(site, *callee, to)?, may_descend: callee.builtin.name == ":" })
    }
}
