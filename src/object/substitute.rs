//! `substitute`.

use super::{PairlistBuilder, nested};
use crate::guard::Result;
use crate::heap::{Env, Heap, Known, Sexp, Type};

impl Heap {
    /// `code` with each variable of `env` replaced by its value, or by its promise's expression.
    pub fn substitute(&self, code: Sexp, env: Env) -> Result<Sexp> {
        if code.ty() == Type::Pairlist { self.substitute_cells(code, env, 0) } else { self.substitute_at(code, env, 0) }
    }

    fn substitute_at(&self, code: Sexp, env: Env, depth: usize) -> Result<Sexp> {
        match code.ty() {
            Type::Language => self.substitute_cells(code, env, nested(depth)),
            Type::Promise => Ok(code.expression()),
            Type::Symbol if code != Sexp::MISSING => match self.stored(env, code) {
                Some(dots) if dots.ty() == Type::Dots => bail!("'...' used in an incorrect context"),
                value => Ok(value.map_or(code, Sexp::expression)),
            },
            _ => Ok(code),
        }
    }

    fn substitute_cells(&self, code: Sexp, env: Env, depth: usize) -> Result<Sexp> {
        let mut cells = PairlistBuilder::new(self);
        for cell in code.cells() {
            match cell.car().is(Known::Dots).then(|| self.stored(env, Known::Dots)).flatten() {
                Some(dots) => dots.tagged().for_each(|dot| _ = cells.push(dot.tag, dot.value.expression())),
                None => _ = cells.push(cell.tag(), self.substitute_at(cell.car(), env, depth)?),
            }
        }
        let result = cells.finish();
        // `substitute(...())` gives the dots as a pairlist.
        if code.ty() == Type::Language && !result.is_nil() && !code.car().is(Known::Dots) {
            result.set_type(Type::Language);
            self.copy_attributes(code, result);
        }
        Ok(result)
    }
}
