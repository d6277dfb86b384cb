//! Planning what code reads from vectors: their strings, their sizes, and subscripts.

use super::planning::Planner;
use super::program::{Expression, Kind, Start, Text, tag, word};
use super::site::{Site, untagged};
use super::variables::{is_readable, string_in, unboxed};
use crate::eval::compiled::ir::{Argument, Ir};
use crate::heap::{Sexp, Type};

impl Planner<'_> {
    pub fn text(&mut self, site: &Site, ir: &Ir) -> Option<Text> {
        let is_string = |value| string_in(value).is_some();
        let own = self.attempt(|planner| planner.own_text(site, ir));
        own.or_else(|| self.speculation(site, ir, is_string).map(Text::Speculated))
    }

    /// A constant string, a variable or a field that holds one, or an element of a character vector.
    fn own_text(&mut self, site: &Site, ir: &Ir) -> Option<Text> {
        if let Some((symbol, field, start)) = site.place(ir) {
            return Some(Text::Element(self.string(symbol, field, start)?, Vec::new()));
        }
        let (callee, arguments) = match ir {
            Ir::Constant(value) => return value.bare(Type::String).map(Text::Constant),
            Ir::Primitive { callee, arguments, .. } if callee.guard.is_none() => (callee, arguments),
            _ => return None,
        };
        let (first, others) = arguments.split_first().filter(|(first, _)| first.tag.is_nil())?;
        matches!(callee.builtin.name, "[" | "[[").then_some(())?;
        let (symbol, field, start) = site.place(&first.value)?;
        let (vector, _) = self.vector(symbol, field, start, false).filter(|found| found.1 == Type::String)?;
        if callee.builtin.name == "[" && site.needs_names {
            self.require_no_names(vector)?;
        }
        Some(Text::Element(vector, self.subscripts(site, vector, others)?))
    }

    /// A variable or a field that holds a vector.
    pub fn vector(
        &mut self,
        symbol: Sexp,
        field: Option<Sexp>,
        start: Start,
        is_single: bool,
    ) -> Option<(usize, Type)> {
        // `x[i] <- v` copies a variable from outside into the frame first.
        let binding = self.finder().binding_from(if start == Start::Own { Start::Frame } else { start }, symbol)?;
        let value = self.finder().object(binding, field).map(|found| found.value).filter(|&x| is_readable(x))?;
        (!is_single || value.bare_scalar_type().is_some()).then_some(())?;
        let kind = if is_single { Kind::Boxed(value.ty()) } else { Kind::Vector(value.ty()) };
        Some((self.variable(symbol, field, kind, start)?, value.ty()))
    }

    pub fn numbers(&mut self, symbol: Sexp, field: Option<Sexp>, start: Start, is_single: bool) -> Option<usize> {
        self.vector(symbol, field, start, is_single).filter(|found| tag::of(found.1) != tag::NONE).map(|found| found.0)
    }

    /// A variable or a field that holds a single string.
    pub fn string(&mut self, symbol: Sexp, field: Option<Sexp>, start: Start) -> Option<usize> {
        self.vector(symbol, field, start, true).filter(|found| found.1 == Type::String).map(|found| found.0)
    }

    pub fn value_now(&self, vector: usize) -> Option<Sexp> {
        let (finder, variable) = (self.finder(), &self.variables[vector]);
        Some(finder.object(finder.binding(variable)?, variable.field)?.value)
    }

    /// For `[`, which would keep them.
    pub fn require_no_names(&mut self, vector: usize) -> Option<()> {
        self.variables[vector].needs_no_names = true;
        self.value_now(vector).is_none_or(|x| x.names().is_nil()).then_some(())
    }

    /// `which` is one of a vector's words.
    pub fn size(&mut self, site: &Site, ir: &Ir, which: usize) -> Option<Expression> {
        let (symbol, field, start) = site.place(ir)?;
        let vector = self.vector(symbol, field, start, false)?.0;
        let has_it = which == word::LENGTH || self.value_now(vector).is_some_and(Sexp::is_matrix);
        has_it.then_some(Expression::Size(vector, which))
    }

    /// `dim(x)[1]` or `dim(x)[2]`, given the arguments of `dim` and the subscripts.
    pub fn extent(&mut self, site: &Site, arguments: &[Argument], subscripts: &[Argument]) -> Option<Expression> {
        let (&[matrix], &[&Ir::Constant(axis)]) = (&untagged(arguments)?[..], &untagged(subscripts)?[..]) else {
            return None;
        };
        match unboxed(axis).filter(|_| axis.ty() != Type::Logical)? {
            1.0 => self.size(site, matrix, word::ROWS),
            2.0 => self.size(site, matrix, word::COLUMNS),
            _ => None,
        }
    }

    pub fn subscripts(&mut self, site: &Site, vector: usize, arguments: &[Argument]) -> Option<Vec<Expression>> {
        let (site, subscripts) = (&site.without_names(), untagged(arguments)?);
        if let [only] = subscripts[..]
            && let Some(name) = self.attempt(|planner| planner.text(site, only))
        {
            return Some(vec![Expression::Position(vector, name)]);
        }
        (1..=3).contains(&subscripts.len()).then_some(())?;
        subscripts.into_iter().map(|ir| self.expression(site, ir)).collect()
    }
}
