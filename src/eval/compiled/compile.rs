//! Choosing the node for an expression.

use super::code::{Code, node};
use super::expect_to_run;
use super::layout::{DEEPEST, Layout, is_variable};
use crate::eval::Runtime;
use crate::heap::{Env, Flag, Known, Sexp, Type};
use std::rc::Rc;

pub struct Compiler<'a> {
    pub rt: &'a Runtime,
    pub layout: Rc<Layout>,
    /// Where names are looked up, to see which builtins they are likely to mean.
    pub env: Env,
    pub depth: usize,
}

/// Whether an argument stands for itself alone, and is there.
pub(super) fn is_plain(cell: Sexp) -> bool {
    cell.tag().is_nil() && cell.car() != Sexp::MISSING && !cell.car().is(Known::Dots)
}

impl<'a> Compiler<'a> {
    pub fn new(rt: &'a Runtime, layout: Rc<Layout>, env: Env) -> Self {
        Self { rt, layout, env, depth: 0 }
    }

    pub fn expression(&mut self, code: Sexp) -> Code {
        self.compile(code, false)
    }

    /// Code whose value the closure returns.
    pub fn tail(&mut self, code: Sexp) -> Code {
        self.compile(code, true)
    }

    pub fn compile(&mut self, code: Sexp, is_tail: bool) -> Code {
        match code.ty() {
            _ if is_variable(code) => self.variable(code),
            Type::Language if self.depth < DEEPEST => {
                self.depth += 1;
                let compiled = self.call(code, is_tail);
                self.depth -= 1;
                compiled
            }
            Type::Symbol | Type::Language | Type::Promise => node(move |rt, env| rt.value_of(code, env)),
            _ => Code::Constant(code.frozen()),
        }
    }

    /// Notes that compiled code depends on the cells of a call, and that its arguments may be compiled in their turn.
    pub fn adopt(&self, call: Sexp) {
        call.frozen().cells().for_each(|cell| cell.set_flag(Flag::COMPILED, true));
        if !call.car().is(Known::Function) && !call.car().is(Known::Quote) {
            call.cdr().cars().for_each(expect_to_run);
        }
    }

    fn call(&mut self, call: Sexp, is_tail: bool) -> Code {
        self.adopt(call);
        let known = self.layout.syntax(call.car()).and_then(|syntax| self.syntax(syntax, call, is_tail));
        known.or_else(|| self.builtin_call(call, is_tail)).unwrap_or_else(|| self.general_call(call))
    }

    fn syntax(&mut self, syntax: Known, call: Sexp, is_tail: bool) -> Option<Code> {
        let parts: smallvec::SmallVec<[Sexp; 4]> = call.cdr().cars().collect();
        Some(match (syntax, &parts[..]) {
            (Known::Switch, _) => self.switch(call, is_tail)?,
            _ if !call.cdr().cells().all(is_plain) => return None,
            // The tree walker keeps track of source references.
            (Known::Brace, [statements @ .., last]) if !call.has_attributes() => self.block(statements, *last, is_tail),
            (Known::Paren, &[inner]) => self.parenthesis(inner),
            (Known::If, &[test, yes]) => self.condition(call, test, yes, None, is_tail),
            (Known::If, &[test, yes, no]) => self.condition(call, test, yes, Some(no), is_tail),
            (Known::For | Known::While | Known::Repeat, _) => self.any_loop(call)?,
            (Known::And | Known::Or, &[x, y]) => self.connective(syntax, call, x, y),
            (Known::Return, [] | [_]) if is_tail => self.tail(call.cadr()),
            (Known::Return, [] | [_]) => self.early_return(call),
            (Known::Function, _) => self.function(call)?,
            (Known::Assign | Known::AssignEquals, &[target, value]) => self.assignment(call, target, value, false)?,
            (Known::AssignOuter, &[target, value]) => self.assignment(call, target, value, true)?,
            _ => self.operator(syntax, call, &parts)?,
        })
    }
}
