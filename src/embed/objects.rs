//! What the C and Rust APIs both do with objects.

use crate::eval::Runtime;
use crate::guard::Result;
use crate::heap::{Sexp, Type};
use crate::object::Tagged;

/// An R function of any arguments that passes their values to `callback`.
pub fn function(rt: &Runtime, callback: impl Fn(&Runtime, &[Sexp]) -> Result<Sexp> + 'static) -> Result<Sexp> {
    crate::base::host_function(rt, move |rt, args| {
        callback(rt, &args.iter().map(|arg| arg.value).collect::<smallvec::SmallVec<[Sexp; 8]>>())
    })
}

/// An argument or an element. An empty name is no name.
pub fn tagged(rt: &Runtime, name: &str, value: Sexp) -> Tagged {
    Tagged::new(if name.is_empty() { Sexp::NIL } else { rt.heap.symbol(name) }, value)
}

pub fn expect(x: Sexp, types: &[Type]) -> Result<Sexp> {
    if types.contains(&x.ty()) { Ok(x) } else { bail!("expected a value of type '{}', not '{}'", types[0], x.ty()) }
}

/// The element at `index`, from 0, of a list or a character vector.
pub fn element(x: Sexp, types: &[Type], index: usize) -> Result<Sexp> {
    if index < expect(x, types)?.len() { Ok(x.elt(index)) } else { bail!("no element {index} in {} elements", x.len()) }
}

pub fn member(list: Sexp, name: &str) -> Result<Sexp> {
    let found = expect(list, &[Type::List])?.names().elts().iter().position(|found| found.text() == name);
    found.map(|index| list.elt(index)).ok_or_else(|| error!("the list has no element named '{name}'"))
}

pub fn set_seed(rt: &Runtime, seed: i32) -> Result<()> {
    rt.call_base("set.seed", [rt.heap.int(seed)], rt.heap.global_env).map(drop)
}

/// See `Value::evaluate`.
pub fn evaluate(rt: &Runtime, code: Sexp, variables: &[Tagged]) -> Result<Sexp> {
    let (h, global) = (&rt.heap, rt.heap.global_env);
    let run = |env| match code.ty() {
        Type::Expression => code.elts().into_iter().try_fold(Sexp::NIL, |_, expression| rt.eval(expression, env)),
        _ => rt.eval(code, env),
    };
    if variables.is_empty() {
        return run(global);
    }
    let env = h.new_env(global);
    for variable in variables {
        rt.define(env, variable.tag.non_nil().ok_or_else(|| error!("a variable needs a name"))?, variable.value)?;
    }
    let value = h.hold(run(env)?);
    for binding in h.bindings(env) {
        let symbol = binding.symbol();
        if variables.iter().all(|variable| variable.tag != symbol) {
            match binding.is_active() {
                true => h.make_active_binding(global, symbol, h.active_function(env, symbol)?),
                false => rt.define(global, symbol, binding.stored()),
            }?;
            h.unbind(env, symbol)?;
        }
    }
    Ok(value)
}
