//! The intermediate representation as text, one node to a line.

use super::ir::{Argument, Callee, Ir, Variable};
use super::lower::Lowering;
use crate::eval::Connective;
use crate::heap::Sexp;
use crate::syntax::deparse_line;

pub struct Printer<'a> {
    pub lowering: &'a Lowering<'a>,
    pub lines: Vec<String>,
}

fn variable(Variable { symbol, slot }: Variable) -> String {
    slot.map_or_else(|| symbol.name().to_owned(), |slot| format!("{} (slot {slot})", symbol.name()))
}

fn callee(Callee { builtin, guard, .. }: &Callee) -> String {
    let notes = [(guard.is_some(), " guarded"), (builtin.op.is_some(), " typed")];
    notes.iter().filter(|note| note.0).fold(builtin.name.to_owned(), |text, note| text + note.1)
}

fn values(arguments: &[Argument]) -> impl Iterator<Item = &Ir> {
    arguments.iter().map(|argument| &argument.value)
}

impl Printer<'_> {
    pub fn print(&mut self, ir: &Ir, depth: usize) {
        let source = |code: &Sexp| deparse_line(&self.lowering.rt.heap, *code).lines().next().unwrap_or("").to_owned();
        let arrow = |inherits: &bool| if *inherits { "outer " } else { "" };
        let (line, parts): (String, Vec<&Ir>) = match ir {
            Ir::Later(later) => return self.print(&self.lowering.resume(*later), depth),
            Ir::Constant(value) => (format!("constant {}", source(value)), vec![]),
            Ir::Variable(own) => (format!("variable {}", variable(*own)), vec![]),
            Ir::Dots => ("dots".into(), vec![]),
            Ir::Walk(code) => (format!("walk {}", source(code)), vec![]),
            Ir::Block(statements) => ("block".into(), statements.iter().collect()),
            Ir::Parenthesis(inner) => ("parenthesis".into(), vec![inner]),
            Ir::If { test, yes, no, .. } => ("if".into(), [&**test, yes].into_iter().chain(no.as_deref()).collect()),
            Ir::Switch { selector, arms, .. } => ("switch".into(), [&**selector].into_iter().chain(arms).collect()),
            Ir::Connective { op, operands, .. } => {
                (if *op == Connective::And { "and" } else { "or" }.into(), operands.iter().collect())
            }
            Ir::For { variable: own, sequence, body, .. } => (format!("for {}", variable(*own)), vec![sequence, body]),
            Ir::While { test, body, .. } => ("while".into(), test.as_deref().into_iter().chain([&**body]).collect()),
            Ir::Return { value, .. } => ("return".into(), vec![value]),
            Ir::Function { .. } => ("function".into(), vec![]),
            Ir::Assign { variable: own, inherits, value, .. } => {
                (format!("assign {}{}", arrow(inherits), variable(*own)), vec![value])
            }
            Ir::Replace { variable: own, inherits, levels, value, .. } => {
                let steps: Vec<_> = levels.iter().map(|level| source(&level.step.car())).collect();
                let parts = [&**value].into_iter().chain(levels.iter().flat_map(|level| values(&level.arguments)));
                (format!("replace {} of {}{}", steps.join(" "), arrow(inherits), variable(*own)), parts.collect())
            }
            Ir::Primitive { callee: own, arguments, .. } => {
                (format!("primitive {}", callee(own)), values(arguments).collect())
            }
            Ir::Builtin { call, .. } => (format!("builtin {}", source(call)), vec![]),
            Ir::Missing { slot, .. } => (format!("missing slot {slot}"), vec![]),
            Ir::UseMethod { generic, .. } => (format!("dispatch {}", generic.name()), vec![]),
            Ir::Qualified { call, .. } => (format!("qualified {}", source(call)), vec![]),
            Ir::Call { call, head } => (format!("call {}", source(call)), vec![head]),
        };
        self.lines.push("  ".repeat(depth) + &line);
        parts.into_iter().for_each(|part| self.print(part, depth + 1));
    }
}
