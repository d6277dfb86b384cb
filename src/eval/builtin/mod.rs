//! Base functions written in Rust, and how a table declares them.
//!
//! ```text
//! pub const TABLE: &[Builtin] = &[
//!     function("nchar", "x, type = 'chars', allowNA = FALSE", nchar),
//!     pure_primitive("length", "x", length).generic().typed(Op::Length),
//! ];
//! ```
//!
//! The general call, the compiled node and speculation all come from that one declaration.

mod arguments;
pub(super) mod function;
pub(super) mod placement;
pub(super) mod primitive;
mod signature;
pub(super) mod typed;

pub use arguments::Args;
pub(super) use arguments::Gathered;
pub use function::run_function;
pub use typed::Op;

use super::Runtime;
use crate::guard::{Error, Result, contain};
use crate::heap::{Env, Heap, Known, Sexp, Type};
use signature::Signature;

type GeneralBody = fn(&Runtime, &Args) -> Result<Sexp>;
/// It cannot collect, run R code or see the stack, so it may run with no frame, and may be run twice.
type PureBody = fn(&Heap, &Args) -> Result<Sexp>;
/// Gets its call unevaluated, and the environment.
type SpecialBody = fn(&Runtime, call: Sexp, env: Env) -> Result<Sexp>;
/// Answers the commonest calls with one or two untagged arguments, or declines. They select no method.
/// The second argument is `Sexp::MISSING` when there is only one. It must not warn or fail.
type FastPath = fn(&Heap, Sexp, Sexp) -> Option<Sexp>;
/// The same for one argument or none, where the answer depends on the frame that asks.
type FramePath = fn(&Runtime, Asker, Sexp) -> Option<Sexp>;

/// Where code that has no frame of its own is running.
#[derive(Clone, Copy)]
pub struct Asker {
    /// The nearest real environment.
    pub env: Env,
    /// How many inlined calls lead from there to the code.
    pub inlined: usize,
}

#[derive(Clone, Copy)]
pub(super) enum Body {
    General(GeneralBody),
    Pure(PureBody),
    Special(SpecialBody),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Group {
    Ops,
    Math,
    Summary,
    Complex,
    Matrix,
}

impl Group {
    pub fn name(self) -> Known {
        [Known::Ops, Known::Math, Known::Summary, Known::Complex, Known::MatrixOps][self as usize]
    }
}

#[derive(Clone, Copy)]
pub struct Builtin {
    pub name: &'static str,
    pub signature: Signature,
    /// That of its function object.
    pub(super) ty: Type,
    pub(super) body: Body,
    pub(super) op: Option<Op>,
    pub(super) replaces: Option<Op>,
    pub(super) fast_path: Option<FastPath>,
    pub(super) frame_path: Option<FramePath>,
    /// The name that it dispatches methods under, if it does.
    pub(super) generic: Option<&'static str>,
    pub group: Option<Group>,
    /// `None` leaves visibility as the body set it.
    pub(super) visible: Option<bool>,
    pub(super) lazy: bool,
    pub(super) computes_defaults: bool,
    pub(super) by_position: bool,
    pub(super) accepts_missing: bool,
    pub(super) quotes_second: bool,
}

const fn builtin(name: &'static str, signature: &'static str, ty: Type, body: Body) -> Builtin {
    Builtin {
        name,
        signature: Signature::of(signature),
        ty,
        body,
        op: None,
        replaces: None,
        fast_path: None,
        frame_path: None,
        generic: None,
        group: None,
        visible: Some(true),
        lazy: false,
        computes_defaults: false,
        by_position: matches!(ty, Type::Builtin),
        accepts_missing: false,
        quotes_second: false,
    }
}

/// What R has as a closure. It is one here too, with a frame, so defaults may be any expression.
/// Its arguments are evaluated in order before `body` runs.
pub const fn function(name: &'static str, signature: &'static str, body: GeneralBody) -> Builtin {
    builtin(name, signature, Type::Closure, Body::General(body))
}

/// A `function` whose only effect is its value, or an error or a warning.
pub const fn pure_function(name: &'static str, signature: &'static str, body: PureBody) -> Builtin {
    builtin(name, signature, Type::Closure, Body::Pure(body))
}

/// What R has as a primitive. It has no frame, so its defaults must be constants. It takes arguments by position, but
/// for those after `...`.
pub const fn primitive(name: &'static str, signature: &'static str, body: GeneralBody) -> Builtin {
    builtin(name, signature, Type::Builtin, Body::General(body))
}

/// A `primitive` whose only effect is its value, or an error or a warning.
pub const fn pure_primitive(name: &'static str, signature: &'static str, body: PureBody) -> Builtin {
    builtin(name, signature, Type::Builtin, Body::Pure(body))
}

/// A primitive that evaluates its own arguments. It leaves visibility as its last evaluation did.
pub const fn special(name: &'static str, body: SpecialBody) -> Builtin {
    builtin(name, "...", Type::Special, Body::Special(body)).own_visibility()
}

impl Builtin {
    /// Dispatches methods on its first argument before running.
    pub const fn generic(self) -> Self {
        self.generic_as(self.name)
    }

    /// Dispatches under another name, as `as.numeric` does under `as.double`.
    pub const fn generic_as(self, name: &'static str) -> Self {
        Self { generic: Some(name), ..self }
    }

    /// Dispatches under its own name and its group's; `Ops` on either operand.
    pub const fn group(self, group: Group) -> Self {
        Self { group: Some(group), ..self.generic() }
    }

    pub const fn invisible(self) -> Self {
        Self { visible: Some(false), ..self }
    }

    /// Leaves `Runtime::visible` as the body, or what it evaluated last, set it.
    pub const fn own_visibility(self) -> Self {
        Self { visible: None, ..self }
    }

    /// For a `function`: its arguments arrive as promises, to be given to `Runtime::force` or read for their code.
    pub const fn lazy(self) -> Self {
        Self { lazy: true, ..self }
    }

    /// For a `function`: a default that is no constant is only shown. The body gets no value, and works it out itself.
    pub const fn computes_defaults(self) -> Self {
        Self { computes_defaults: true, ..self }
    }

    /// For a primitive such as `rep`: it matches arguments by name, as a closure does.
    pub const fn by_name(self) -> Self {
        Self { by_position: false, ..self }
    }

    /// An argument that is empty, or missing in the caller, arrives as `Sexp::MISSING` even in `...`.
    pub const fn accepts_missing(self) -> Self {
        Self { accepts_missing: true, ..self }
    }

    /// For a primitive such as `$`: its second argument is not evaluated, and may arrive as a symbol.
    pub const fn quotes_second(self) -> Self {
        Self { quotes_second: true, ..self }
    }

    /// What it does to single numbers and elements, which compiled code does without boxing them.
    pub const fn typed(self, op: Op) -> Self {
        Self { op: Some(op), ..self }
    }

    /// For a setter: the typed case of its getter, which says what an assignment may change in place.
    pub const fn replaces(self, op: Op) -> Self {
        Self { replaces: Some(op), ..self }
    }

    pub const fn fast_path(self, fast_path: FastPath) -> Self {
        Self { fast_path: Some(fast_path), ..self }
    }

    pub const fn frame_path(self, frame_path: FramePath) -> Self {
        Self { frame_path: Some(frame_path), ..self }
    }

    /// Whether it has any answer that a speculation can give.
    pub(super) fn can_speculate(&self) -> bool {
        let has_cases = self.op.is_some() || self.fast_path.is_some() || self.frame_path.is_some() || self.is_pure();
        has_cases && self.visible == Some(true)
    }

    pub(super) fn is_pure(&self) -> bool {
        matches!(self.body, Body::Pure(_))
    }

    /// How many of its leading arguments may select a method.
    #[inline]
    pub(super) fn dispatching_arguments(&self) -> usize {
        if matches!(self.group, Some(Group::Ops | Group::Matrix)) { 2 } else { usize::from(self.generic.is_some()) }
    }

    /// Whether a method for its first argument gets the others unevaluated.
    #[inline(always)]
    pub(super) fn dispatches_early(&self) -> bool {
        self.generic.is_some() && self.group.is_none()
    }

    pub fn takes_fast_path(&self, h: &Heap, x: Sexp, y: Sexp) -> bool {
        !x.is_object() && !y.is_object() && self.fast_path.is_some_and(|fast_path| fast_path(h, x, y).is_some())
    }

    /// The one place where a body that takes values is run.
    #[inline(always)]
    pub(super) fn run(&self, rt: &Runtime, args: &Args) -> Result<Sexp> {
        let result = contain(
            #[inline(always)]
            || match self.body {
                Body::General(body) => body(rt, args),
                Body::Pure(body) => body(&rt.heap, args),
                Body::Special(_) => bail!("'{}' takes its arguments unevaluated", self.name),
            },
        );
        #[cfg(test)]
        args.report_reads(self.name, result.is_ok());
        self.finish(rt, args.call, result)
    }

    #[inline(always)]
    pub(super) fn run_special(&self, rt: &Runtime, call: Sexp, env: Env) -> Result<Sexp> {
        let Body::Special(body) = self.body else { bail!("'{}' takes the values of its arguments", self.name) };
        rt.visible.set(true);
        self.finish(rt, call, contain(|| body(rt, call, env)))
    }

    /// Sets visibility, and signals what the body left unsignalled.
    #[inline(always)]
    fn finish(&self, rt: &Runtime, call: Sexp, result: Result<Sexp>) -> Result<Sexp> {
        if let (Some(visible), Ok(_)) = (self.visible, &result) {
            rt.visible.set(visible);
        }
        match result {
            Ok(value) if !rt.heap.is_unsettled() => Ok(value),
            Err(Error::Jump) => result,
            _ => rt.settle(result.map(|value| rt.heap.hold(value)), call),
        }
    }

    /// Makes the function object for the builtin at position `number`. A primitive holds its name and its formals.
    pub fn instantiate(&self, h: &Heap, number: usize) -> Result<Sexp> {
        let formals = match self.ty {
            Type::Special => Sexp::NIL,
            _ => crate::syntax::parse(h, &format!("function({}) NULL", self.signature.text))?[0].cadr(),
        };
        let function = if self.ty == Type::Closure {
            let body = h.language(h.sym(Known::Internal), [h.lcons(h.symbol(self.name), Sexp::NIL)]);
            h.closure(formals, body, h.base_namespace)
        } else {
            h.node(self.ty, h.symbol(self.name), formals, Sexp::NIL)
        };
        function.set_builtin_number(Some(number));
        Ok(function)
    }
}
