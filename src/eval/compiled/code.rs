//! Compiled code is a tree of nodes, each of which does one kind of call and has what it needs worked out.

use super::compile::Compiler;
use super::layout::Layout;
use super::variables::Local;
use crate::eval::Runtime;
use crate::guard::Result;
use crate::heap::{Env, Sexp};
use std::cell::OnceCell;
use std::rc::Rc;

pub trait Node {
    /// As `Runtime::value_of`: the value must be used or held before anything else is evaluated.
    fn run(&self, rt: &Runtime, env: Env) -> Result<Sexp>;
}

impl<F: Fn(&Runtime, Env) -> Result<Sexp>> Node for F {
    #[inline(always)]
    fn run(&self, rt: &Runtime, env: Env) -> Result<Sexp> {
        self(rt, env)
    }
}

pub enum Code {
    Constant(Sexp),
    Local(Local),
    Node(Box<dyn Node>),
}

pub fn node(run: impl Fn(&Runtime, Env) -> Result<Sexp> + 'static) -> Code {
    Code::Node(Box::new(run))
}

impl Code {
    /// The value, where nothing cares whether it is visible.
    #[inline(always)]
    pub fn value(&self, rt: &Runtime, env: Env) -> Result<Sexp> {
        match self {
            Self::Node(node) => node.run(rt, env),
            Self::Local(local) => local.ready(env).map_or_else(|| local.evaluate(rt, env), Ok),
            Self::Constant(value) => Ok(*value),
        }
    }

    /// The value, as that of the code around it.
    #[inline(always)]
    pub fn result(&self, rt: &Runtime, env: Env) -> Result<Sexp> {
        match self {
            Self::Node(node) => node.run(rt, env),
            _ => self.simple_result(rt, env),
        }
    }

    #[inline(never)]
    fn simple_result(&self, rt: &Runtime, env: Env) -> Result<Sexp> {
        rt.visible.set(true);
        self.value(rt, env)
    }

    /// The value, if that needs no code to be run.
    #[inline(always)]
    pub fn ready(&self, env: Env) -> Option<Sexp> {
        match self {
            Self::Node(_) => None,
            Self::Local(local) => local.ready(env),
            Self::Constant(value) => Some(*value),
        }
    }

    /// The value, while `earlier` is kept from being changed or freed.
    #[inline(always)]
    pub fn after(&self, earlier: Sexp, rt: &Runtime, env: Env) -> Result<Sexp> {
        if let Some(value) = self.ready(env) {
            return Ok(value);
        }
        rt.heap.hold(earlier).retain();
        let value = match self {
            Self::Node(node) => node.run(rt, env),
            _ => self.simple_result(rt, env),
        };
        earlier.release();
        value
    }
}

/// A branch, which is compiled when it is first taken.
pub struct Branch {
    code: OnceCell<Code>,
    source: Sexp,
    layout: Rc<Layout>,
    depth: usize,
    is_tail: bool,
}

impl Compiler<'_> {
    pub fn branch(&self, source: Sexp, is_tail: bool) -> Branch {
        Branch { code: OnceCell::new(), source, layout: self.layout.clone(), depth: self.depth, is_tail }
    }
}

impl Branch {
    #[inline(always)]
    pub fn result(&self, rt: &Runtime, env: Env) -> Result<Sexp> {
        match self.code.get() {
            Some(code) => code.result(rt, env),
            None => self.first_result(rt, env),
        }
    }

    #[cold]
    fn first_result(&self, rt: &Runtime, env: Env) -> Result<Sexp> {
        let compiler = &mut Compiler { rt, layout: self.layout.clone(), env, depth: self.depth };
        self.code.get_or_init(|| compiler.compile(self.source, self.is_tail)).result(rt, env)
    }
}
