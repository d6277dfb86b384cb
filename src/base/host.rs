//! Functions of the host, as R functions.
//!
//! The R side holds only a token, so no change to such a function's body can reach the wrong code.

use super::prelude::*;
use crate::heap::Finalizer;
use std::cell::RefCell;
use std::rc::Rc;

type Callback = Rc<dyn Fn(&Runtime, &[Tagged]) -> Result<Sexp>>;

/// Each function, by its token. A finalizer removes it when the token dies.
#[derive(Default)]
pub struct HostFunctions(RefCell<hashbrown::HashMap<Sexp, Callback, foldhash::fast::FixedState>>);

pub const TABLE: &[Builtin] = &[
    primitive(".call_host", "...", call_host),
    primitive(".forget_host", "token", |rt, args| {
        let _dropped_after_the_borrow = { BaseState::of(rt).host_functions.0.borrow_mut().remove(&args.first()?) };
        Ok(Sexp::NIL)
    }),
];

/// An R function of any arguments that passes their names and values to `callback`.
pub fn host_function(rt: &Runtime, callback: impl Fn(&Runtime, &[Tagged]) -> Result<Sexp> + 'static) -> Result<Sexp> {
    let (token, dots) =
        (rt.heap.external_pointer(std::ptr::null_mut(), Sexp::NIL, Sexp::NIL), rt.heap.sym(Known::Dots));
    rt.heap.weak_ref(token, Sexp::NIL, Finalizer::Function(rt.base_function(".forget_host")?), false)?;
    BaseState::of(rt).host_functions.0.borrow_mut().insert(token, Rc::new(callback));
    let body = rt.heap.language(rt.heap.symbol(".call_host"), [token, dots]);
    Ok(rt.heap.closure(rt.heap.pairlist([Tagged::new(dots, Sexp::MISSING)]), body, rt.heap.base_env))
}

fn call_host(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let known = |token: &Tagged| BaseState::of(rt).host_functions.0.borrow().get(&token.value).cloned();
    let callback =
        args.dots.first().and_then(known).ok_or_else(|| error!("the host's function is no longer available"))?;
    args.dot_values().for_each(|value| _ = value.frozen());
    callback(rt, &args.dots[1..])
}
