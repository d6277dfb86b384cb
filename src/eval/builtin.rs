//! Base functions written in Rust, and how a table declares them.
//!
//! ```text
//! pub const TABLE: &[Builtin] = &[
//!     function("nchar", "x, type = 'chars', allowNA = FALSE", nchar),
//!     primitive("length", "x", length).generic(),
//! ];
//! ```

use super::signature::Signature;
use super::{Args, Runtime};
use crate::guard::Result;
use crate::heap::{Env, Heap, Known, Sexp, Type};

pub type Body = fn(&Runtime, &Args) -> Result<Sexp>;
/// Gets its call unevaluated, and the environment.
pub type SpecialBody = fn(&Runtime, call: Sexp, env: Env) -> Result<Sexp>;
/// Answers the commonest calls with one or two untagged arguments, or declines. A generic's have no class.
/// The second argument is `Sexp::MISSING` when there is only one. It must not warn or fail.
pub type Shortcut = fn(&Heap, Sexp, Sexp) -> Option<Sexp>;

#[derive(Clone, Copy)]
pub(super) enum Code {
    Function(Body),
    Primitive(Body),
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
    pub(super) code: Code,
    pub(super) shortcut: Option<Shortcut>,
    /// The name that it dispatches S3 methods under, if it does.
    pub(super) generic: Option<&'static str>,
    pub(super) group: Option<Group>,
    /// `None` leaves visibility as the body set it.
    pub(super) visible: Option<bool>,
    pub(super) lazy: bool,
    keeps_variables: bool,
    pub(super) accepts_missing: bool,
    pub(super) quotes_second: bool,
}

const fn builtin(name: &'static str, signature: &'static str, code: Code, visible: Option<bool>) -> Builtin {
    let (lazy, accepts_missing, quotes_second) = (false, false, false);
    Builtin {
        name,
        signature: Signature::of(signature),
        code,
        shortcut: None,
        generic: None,
        group: None,
        visible,
        lazy,
        keeps_variables: false,
        accepts_missing,
        quotes_second,
    }
}

/// What R has as a closure. It is one here too, with a frame, so defaults may be any expression.
/// Its arguments are evaluated in order before `body` runs.
pub const fn function(name: &'static str, signature: &'static str, body: Body) -> Builtin {
    builtin(name, signature, Code::Function(body), Some(true))
}

/// What R has as a primitive. It has no frame, so its defaults must be constants.
pub const fn primitive(name: &'static str, signature: &'static str, body: Body) -> Builtin {
    builtin(name, signature, Code::Primitive(body), Some(true))
}

/// A primitive that evaluates its own arguments. It leaves visibility as its last evaluation did.
pub const fn special(name: &'static str, body: SpecialBody) -> Builtin {
    builtin(name, "...", Code::Special(body), None)
}

impl Builtin {
    /// Dispatches S3 methods on its first argument before running.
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

    /// For a `function`: its frame binds its arguments, for other code to read.
    pub const fn keeps_variables(self) -> Self {
        Self { keeps_variables: true, ..self }
    }

    /// An argument that is empty, or missing in the caller, arrives as `Sexp::MISSING` even in `...`.
    pub const fn accepts_missing(self) -> Self {
        Self { accepts_missing: true, ..self }
    }

    /// For a primitive such as `$`: a symbol as second argument arrives as a string.
    pub const fn quotes_second(self) -> Self {
        Self { quotes_second: true, ..self }
    }

    pub const fn shortcut(self, shortcut: Shortcut) -> Self {
        Self { shortcut: Some(shortcut), ..self }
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

    /// Whether two untagged arguments need no matching.
    pub(super) fn has_short_path(&self) -> bool {
        self.shortcut.is_some() || self.signature.is_filled_by(2) || self.dispatching_arguments() == 2
    }

    pub fn takes_shortcut(&self, h: &Heap, x: Sexp, y: Sexp) -> bool {
        !x.is_object() && !y.is_object() && self.shortcut.is_some_and(|shortcut| shortcut(h, x, y).is_some())
    }

    /// Makes the function object for the builtin at position `number`. A primitive holds its name and its formals.
    pub fn instantiate(&self, h: &Heap, number: usize) -> Result<Sexp> {
        let formals = match self.code {
            Code::Special(_) => Sexp::NIL,
            _ => crate::syntax::parse(h, &format!("function({}) NULL", self.signature.text))?[0].cadr(),
        };
        let function = match self.code {
            Code::Function(_) => {
                let body = h.language(h.sym(Known::Internal), [h.lcons(h.symbol(self.name), Sexp::NIL)]);
                h.closure(formals, body, h.base_namespace)
            }
            Code::Primitive(_) => h.node(Type::Builtin, h.symbol(self.name), formals, Sexp::NIL),
            Code::Special(_) => h.node(Type::Special, h.symbol(self.name), formals, Sexp::NIL),
        };
        let needs_no_frame = function.ty() == Type::Closure
            && !self.lazy
            && !self.keeps_variables
            && super::function::has_plain_defaults(formals);
        function.set_flag(crate::heap::Flag::NEEDS_NO_FRAME, needs_no_frame);
        formals.cars().for_each(super::compiled::expect_to_run);
        function.set_builtin_number(Some(number));
        Ok(function)
    }
}
