//! `substitute`.

use super::{Binding, PairlistBuilder, nested};
use crate::guard::Result;
use crate::heap::{Env, Heap, Known, Sexp, Type};

/// `code` with each variable of `env` replaced by its value, or by its promise's expression.
pub fn substitute(h: &Heap, code: Sexp, env: Env) -> Result<Sexp> {
    if code.ty() == Type::Pairlist { substitute_cells(h, code, env, 0) } else { substitute_at(h, code, env, 0) }
}

fn substitute_at(h: &Heap, code: Sexp, env: Env, depth: usize) -> Result<Sexp> {
    match code.ty() {
        Type::Language => substitute_cells(h, code, env, nested(depth)),
        Type::Promise => Ok(code.expression()),
        Type::Symbol if code != Sexp::MISSING => match h.binding(env, code).map(Binding::expression) {
            Some(dots) if dots.ty() == Type::Dots => bail!("'...' used in an incorrect context"),
            value => Ok(value.unwrap_or(code)),
        },
        _ => Ok(code),
    }
}

fn substitute_cells(h: &Heap, code: Sexp, env: Env, depth: usize) -> Result<Sexp> {
    let mut cells = PairlistBuilder::new(h);
    for cell in code.cells() {
        match cell.car().is(Known::Dots).then(|| h.stored(env, Known::Dots)).flatten() {
            Some(dots) => dots.tagged().for_each(|dot| _ = cells.push(dot.tag, dot.value.expression())),
            None => _ = cells.push(cell.tag(), substitute_at(h, cell.car(), env, depth)?),
        }
    }
    let result = cells.finish();
    // `substitute(...())` gives the dots as a pairlist.
    if code.ty() == Type::Language && !result.is_nil() && !code.car().is(Known::Dots) {
        result.set_type(Type::Language);
        h.copy_attributes(code, result);
    }
    Ok(result)
}
