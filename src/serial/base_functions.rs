//! How a function of the base library is written: as one that passes its call on to the reader's function of that name.
//!
//! Its own body would mean nothing to GNU R, which lacks rsub's helpers, and a cluster sends `eval` and `lapply` to its
//! workers. rsub reads such a function back as its own.

use crate::heap::{Closure, Heap, Known, Sexp, Type};

/// `base::eval(base::"[[<-"(base::sys.call(), 1L, base::NAME), base::parent.frame())`, which no argument can hide.
fn forwarding_body(h: &Heap, name: Sexp) -> Sexp {
    let of_base = |name: Sexp| h.language(h.symbol("::"), [h.symbol("base"), name]);
    let call = |function: &str, arguments: &[Sexp]| h.language(of_base(h.symbol(function)), arguments.iter().copied());
    let redirected = call("[[<-", &[call("sys.call", &[]), h.int(1), of_base(name)]);
    call("eval", &[redirected, call("parent.frame", &[])])
}

/// The body to write for a closure.
pub fn written_body(h: &Heap, closure: Closure) -> Sexp {
    let name = (closure.env() == h.base_namespace).then(|| h.name_in_base(*closure)).flatten();
    name.map_or(closure.body(), |name| forwarding_body(h, name))
}

/// The function of the base library that a closure passes its call on to, or else the closure.
pub fn restored(h: &Heap, closure: Sexp) -> Sexp {
    let part = |call: Sexp, index: usize| (call.ty() == Type::Language).then(|| call.cars().nth(index)).flatten();
    let is_called = |call: Sexp, name: &str| part(call, 0).and_then(|callee| part(callee, 2)) == Some(h.symbol(name));
    let own = || {
        let body = closure.as_closure().filter(|closure| closure.env() == h.base_namespace)?.body();
        let name = if part(body, 0)?.is(Known::Internal) {
            // Earlier releases wrote a builtin's own body, `.Internal(NAME())`.
            part(part(body, 1).filter(|&call| part(call, 1).is_none())?, 0)?
        } else {
            let redirected = part(body, 1).filter(|&call| is_called(body, "eval") && is_called(call, "[[<-"))?;
            part(part(redirected, 3)?, 2)?
        };
        let own = h.base_binding(Some(name).filter(|name| name.ty() == Type::Symbol)?)?.stored();
        (own.ty() == Type::Closure && !closure.has_attributes()).then_some(own)
    };
    own().unwrap_or(closure)
}
