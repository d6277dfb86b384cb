//! The back end that runs the intermediate representation as a tree of nodes. Each does one kind of call, and has what
//! it needs worked out.

mod assignments;
mod builtins;
mod calls;
mod control;
mod direct;
mod loops;

pub use control::holds;

use super::ir::{Ir, Later, Variable};
use super::layout::Layout;
use super::lower::Lowering;
use super::names::Name;
use super::speculation::{Patience, Scope, Speculation, Speculator};
use crate::eval::Runtime;
use crate::eval::builtin::typed::Value;
use crate::eval::variables::ready;
use crate::guard::Result;
use crate::heap::{Env, Sexp, Type};
use std::cell::OnceCell;
use std::rc::Rc;

/// As with `Runtime::value_of`, the value must be used or held before anything else is evaluated.
type Node = Box<dyn Fn(&Runtime, Env) -> Result<Sexp>>;

pub enum Code {
    Constant(Sexp),
    /// One that is optional gives the missing marker for an argument that has no value.
    Local {
        symbol: Sexp,
        slot: u8,
        is_optional: bool,
    },
    Node(Node),
}

fn node(run: impl Fn(&Runtime, Env) -> Result<Sexp> + 'static) -> Code {
    Code::Node(Box::new(run))
}

/// `env` is where the code first runs.
pub fn build(rt: &Runtime, layout: &Rc<Layout>, env: Env, ir: &Ir) -> Code {
    Builder { rt, layout, env, in_loop: false }.value(ir)
}

/// The same for part of a loop. Code whose value is not used may give any.
pub fn build_in_loop(rt: &Runtime, layout: &Rc<Layout>, env: Env, ir: &Ir, is_used: bool) -> Code {
    Builder { rt, layout, env, in_loop: true }.build(ir, is_used)
}

fn optional_variable(rt: &Runtime, symbol: Sexp, env: Env, slot: u8) -> Result<Sexp> {
    if env.is_bound(slot) && !rt.is_unsupplied(crate::object::Binding::in_slot(env, slot)) {
        return rt.slot_variable(symbol, env, slot);
    }
    Ok(rt.value_if_any(symbol, env)?.unwrap_or(Sexp::MISSING))
}

impl Code {
    /// Starts the cache misses of running it. A package's code is far larger than the cache, and seldom loops.
    #[inline(always)]
    pub fn expect_use(&self) {
        if let Self::Node(node) = self {
            let start = std::ptr::from_ref(&**node).cast::<[u8; crate::processor::CACHE_LINE]>();
            (0..3).for_each(|line| crate::processor::prefetch(start.wrapping_add(line)));
        }
    }

    /// The value, where nothing cares whether it is visible.
    #[inline(always)]
    pub fn value(&self, rt: &Runtime, env: Env) -> Result<Sexp> {
        match *self {
            Self::Node(ref node) => node(rt, env),
            Self::Local { slot, .. } => match ready(env.slot(slot)) {
                Some(value) => Ok(value),
                None => self.unready(rt, env),
            },
            Self::Constant(value) => Ok(value),
        }
    }

    /// The value of a variable whose slot does not simply hold it.
    #[inline(never)]
    fn unready(&self, rt: &Runtime, env: Env) -> Result<Sexp> {
        match *self {
            Self::Local { symbol, slot, is_optional: false } => rt.slot_variable(symbol, env, slot),
            Self::Local { symbol, slot, is_optional: true } => optional_variable(rt, symbol, env, slot),
            _ => self.result(rt, env),
        }
    }

    /// The value, as that of the code around it.
    #[inline(always)]
    pub fn result(&self, rt: &Runtime, env: Env) -> Result<Sexp> {
        match self {
            Self::Node(node) => node(rt, env),
            _ => self.simple_result(rt, env),
        }
    }

    #[inline(never)]
    fn simple_result(&self, rt: &Runtime, env: Env) -> Result<Sexp> {
        rt.visible.set(true);
        self.value(rt, env)
    }

    /// The value, while `earlier` is kept from being changed or freed.
    #[inline(always)]
    fn after(&self, earlier: Sexp, rt: &Runtime, env: Env) -> Result<Sexp> {
        match *self {
            Self::Constant(value) => return Ok(value),
            Self::Local { slot, .. } => {
                if let Some(value) = ready(env.slot(slot)) {
                    return Ok(value);
                }
            }
            _ => {}
        }
        rt.heap.hold(earlier).retain();
        let value = self.result(rt, env);
        earlier.release();
        value
    }
}

/// Code whose numbers need no boxes, where it is in a loop.
struct Operand {
    speculation: Option<Box<(Speculation, Patience)>>,
    code: Code,
}

impl Operand {
    #[inline(always)]
    fn speculate(&self, rt: &Runtime, env: Env) -> Option<Value> {
        let (speculation, patience) = self.speculation.as_deref()?;
        patience.attempt(|| speculation.run(&Scope::new(rt, env)))
    }

    #[inline(always)]
    fn value(&self, rt: &Runtime, env: Env) -> Result<Value> {
        self.speculate(rt, env).map_or_else(|| self.code.value(rt, env).map(Value::Object), Ok)
    }
}

/// A branch, which is built when it is first taken.
struct Branch {
    code: OnceCell<Code>,
    /// Apart, since a small node misses the cache less.
    later: Option<Box<Unbuilt>>,
}

struct Unbuilt {
    source: Later,
    layout: Rc<Layout>,
    in_loop: bool,
    is_used: bool,
}

impl Branch {
    #[inline(always)]
    fn expect_use(&self) {
        self.code.get().inspect(|code| code.expect_use());
    }

    #[inline(always)]
    fn result(&self, rt: &Runtime, env: Env) -> Result<Sexp> {
        match self.code.get() {
            Some(code) => code.result(rt, env),
            None => self.first_result(rt, env),
        }
    }

    #[cold]
    fn first_result(&self, rt: &Runtime, env: Env) -> Result<Sexp> {
        let later = self.later.as_ref().expect("any other branch is built at once");
        let builder = Builder { rt, layout: &later.layout, env, in_loop: later.in_loop };
        self.code.get_or_init(|| builder.build(&builder.lowering().resume(later.source), later.is_used)).result(rt, env)
    }
}

#[derive(Clone, Copy)]
struct Builder<'a> {
    rt: &'a Runtime,
    layout: &'a Rc<Layout>,
    env: Env,
    in_loop: bool,
}

impl<'a> Builder<'a> {
    fn lowering(&self) -> Lowering<'a> {
        Lowering::new(self.rt, self.layout, self.env)
    }

    fn speculation(&self, ir: &Ir) -> Option<Speculation> {
        Speculator::new(self.lowering()).build(ir)
    }

    fn name(&self, variable: Variable) -> Name {
        Name::new(variable, self.layout.number != 0)
    }

    fn value(&self, ir: &Ir) -> Code {
        self.build(ir, true)
    }

    fn operand(&self, ir: &Ir) -> Operand {
        let is_computed = self.in_loop && !matches!(ir, Ir::Constant(_) | Ir::Variable(_));
        let speculation = is_computed.then(|| self.speculation(ir)).flatten();
        Operand {
            speculation: speculation.map(|speculation| Box::new((speculation, Patience::default()))),
            code: self.value(ir),
        }
    }

    fn branch(&self, ir: &Ir, is_used: bool) -> Branch {
        let &Ir::Later(source) = ir else { return Branch { code: self.build(ir, is_used).into(), later: None } };
        let later = Unbuilt { source, layout: self.layout.clone(), in_loop: self.in_loop, is_used };
        Branch { code: OnceCell::new(), later: Some(later.into()) }
    }

    /// Code whose value is not used may give any.
    fn build(&self, ir: &Ir, is_used: bool) -> Code {
        match *ir {
            Ir::Constant(value) => Code::Constant(value),
            Ir::Variable(Variable { symbol, slot: Some(slot) }) => Code::Local { symbol, slot, is_optional: false },
            Ir::Variable(variable) => {
                let name = self.name(variable);
                node(move |rt, env| {
                    rt.visible.set(true);
                    name.value(rt, env)
                })
            }
            Ir::Dots => unreachable!("only a primitive's arguments have it"),
            Ir::Walk(code) => node(move |rt, env| rt.value_of(code, env)),
            Ir::Later(later) => self.build(&self.lowering().resume(later), is_used),
            Ir::Block(ref statements) => self.block(statements, is_used),
            Ir::Parenthesis(ref inner) => self.parenthesis(inner),
            Ir::If { call, ref test, ref yes, ref no } => self.condition(call, test, yes, no.as_deref(), is_used),
            Ir::Switch { call, ref selector, ref arms } => self.switch(call, selector, arms, is_used),
            Ir::Connective { call, op, ref operands } => self.connective(call, op, operands),
            Ir::For { call, variable, ref sequence, ref body } => self.for_loop(call, variable, sequence, body),
            Ir::While { call, ref test, ref body } => self.while_loop(call, test.as_deref(), body),
            Ir::Return { call, ref value } => self.early_return(call, value),
            Ir::Function { formals, body } => node(move |rt, env| {
                rt.visible.set(true);
                Ok(rt.heap.closure(formals, body, env))
            }),
            Ir::Assign { call, variable, inherits, ref value } => self.assignment(call, variable, inherits, value),
            Ir::Replace { call, variable, inherits, ref levels, ref value } => {
                self.replacement(call, self.target(variable, inherits), levels, value, is_used)
            }
            Ir::Primitive { call, callee, ref arguments } => self.primitive(call, callee, arguments),
            Ir::Builtin { call, callee } => self.builtin(call, callee),
            Ir::Missing { call, callee, slot } => self.missing(call, callee, slot),
            Ir::UseMethod { call, callee, generic } => self.use_method(call, callee, generic),
            Ir::Qualified { call, callee } => self.qualified(call, callee),
            Ir::Call { call, ref head } => self.call(call, head),
        }
    }

    /// Code that gives the missing marker if it names an argument that has no value.
    fn optional(&self, ir: &Ir) -> Code {
        let if_any = |rt: &Runtime, code, env| Ok(rt.value_if_any(code, env)?.unwrap_or(Sexp::MISSING));
        match *ir {
            Ir::Variable(Variable { symbol, slot: Some(slot) }) => Code::Local { symbol, slot, is_optional: true },
            Ir::Variable(variable) => {
                let name = self.name(variable);
                node(move |rt, env| match name.is_not_in(env) || !rt.lacks_value(name.symbol, env) {
                    true => name.value(rt, env),
                    false => Ok(Sexp::MISSING),
                })
            }
            Ir::Walk(code) if code.ty() != Type::Language => node(move |rt, env| if_any(rt, code, env)),
            _ => self.value(ir),
        }
    }
}
