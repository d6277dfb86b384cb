//! Which statement of the source is running, for code that was parsed with source references.

use super::{Frame, Runtime};
use crate::guard::{Result, contain};
use crate::heap::{Env, Known, Sexp, Type};

impl Runtime {
    /// Evaluates statements in turn. `sources` is the list of their `srcref`s from position `first` on, or `NULL`.
    #[inline(never)]
    pub fn eval_with_sources(
        &self,
        statements: impl Iterator<Item = Sexp>,
        sources: Sexp,
        first: usize,
        env: Env,
    ) -> Result<Sexp> {
        let known = if sources.ty() == Type::List { self.heap.hold(sources).len() } else { 0 };
        let (scope, mut value) = (self.heap.scope(), Sexp::NIL);
        for (index, statement) in (first..).zip(statements) {
            self.heap.end_scope(scope);
            self.safe_point()?;
            let source = if index < known { sources.elt(index) } else { Sexp::NIL };
            self.stack.statements.borrow_mut().push((self.stack.depth(), source));
            let result = contain(|| self.run_promised(statement, env).map(|value| self.heap.hold(value)));
            self.stack.statements.borrow_mut().pop();
            value = result?;
        }
        Ok(value)
    }

    /// The `srcref` of what the frame with this number is running, or `NULL`.
    fn source_in_frame(&self, number: usize) -> Sexp {
        let statements = self.stack.statements.borrow();
        match statements[..statements.partition_point(|statement| statement.0 <= number)].last() {
            Some(&(depth, source)) if depth == number => source,
            _ => self.stack.numbered(number).map_or(Sexp::NIL, |frame| frame.function.attr(Known::Srcref)),
        }
    }

    /// A frame's call, with the `srcref` of the statement that made it.
    pub fn located_call(&self, frame: &Frame) -> Sexp {
        match self.source_in_frame(frame.number - 1).non_nil().filter(|_| frame.call.ty() == Type::Language) {
            Some(source) => self.heap.store_attr(self.heap.shallow_duplicate(frame.call), Known::Srcref, source),
            None => frame.call,
        }
    }

    /// `R_GetCurrentSrcref`
    pub fn running_source(&self, skip: i32) -> Sexp {
        let mut sources = (0..=self.stack.depth()).filter_map(|number| self.source_in_frame(number).non_nil());
        let found = if skip < 0 { sources.nth(!skip as usize) } else { sources.nth_back(skip as usize) };
        found.unwrap_or(Sexp::NIL)
    }
}
