//! Deparsing calls: operators, control flow, and the parentheses that keep their grouping.

use super::{Control, Deparser};
use crate::heap::{Known, Sexp, Type};
use crate::syntax::quote::backticked;
use crate::syntax::token::{Precedence, is_syntactic_name};

/// How a call is written.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    Binary(Precedence),
    Unary(Precedence),
    /// A keyword whose body runs as far to the right as it can.
    Construct,
    Index,
    Block,
    Parenthesis,
    Keyword,
    Plain,
}

fn is_name(x: Sexp) -> bool {
    x.ty() == Type::Symbol || x.ty() == Type::String && x.len() == 1 && !x.elt(0).is_na_string()
}

fn form(call: Sexp) -> Form {
    let head = call.car();
    let (name, arguments) = (head.name(), call.cdr());
    let count = arguments.cells().take(4).count();
    match (name, count) {
        ("[" | "[[", 1..) if arguments.tag().is_nil() && arguments.car() != Sexp::MISSING => Form::Index,
        ("function", 2 | 3) if arguments.car().is_nil() || arguments.car().ty() == Type::Pairlist => Form::Construct,
        ("{", _) => Form::Block,
        _ if arguments.cells().take(4).any(|cell| cell.car() == Sexp::MISSING) => Form::Plain,
        ("(", 1) => Form::Parenthesis,
        ("if", 2 | 3) | ("while", 2) | ("repeat", 1) => Form::Construct,
        ("for", 3) if arguments.car().ty() == Type::Symbol => Form::Construct,
        ("break" | "next", 0) => Form::Keyword,
        ("?" | ":=" | "->" | "->>" | "|>", _) => Form::Plain,
        ("$" | "@" | "::" | ":::", 2) if !is_name(arguments.cadr()) => Form::Plain,
        ("::" | ":::", 2) if !is_name(arguments.car()) => Form::Plain,
        _ if name.starts_with('%') && arguments.cells().any(|cell| !cell.tag().is_nil()) => Form::Plain,
        (_, 2) => Precedence::of_binary(name).map_or(Form::Plain, Form::Binary),
        (_, 1) => Precedence::of_unary(name).map_or(Form::Plain, Form::Unary),
        _ => Form::Plain,
    }
}

/// Whether an operator at `level` that follows `x` would be taken into it.
fn captures(x: Sexp, level: Precedence) -> bool {
    match (x.ty() == Type::Language).then(|| form(x)) {
        Some(Form::Construct) => true,
        Some(Form::Unary(inner)) => inner < level,
        _ => x.ty() == Type::Closure,
    }
}

/// Whether `x` ends in an `if` that would claim a following `else`.
fn takes_else(mut x: Sexp) -> bool {
    while x.ty() == Type::Language {
        x = match (form(x), x.car().name()) {
            (Form::Construct, "if") if x.len() == 3 => return true,
            (Form::Construct, "function") => x.caddr(),
            (Form::Construct | Form::Unary(_) | Form::Binary(_), _) => x.cars().last().unwrap_or(Sexp::NIL),
            _ => break,
        };
    }
    false
}

fn is_block(x: Sexp) -> bool {
    x.ty() == Type::Language && x.car().is(Known::Brace)
}

impl Deparser<'_> {
    /// The precedence of the operator that a constant is written with, if any.
    fn constant_level(&self, x: Sexp) -> Option<Precedence> {
        match x.ty() {
            _ if x.has_attributes() => None,
            Type::Integer if self.as_range(x).is_some() => Some(Precedence::Range),
            Type::Integer if x.len() == 1 && (-i32::MAX..0).contains(&x.get::<i32>(0)) => Some(Precedence::Sign),
            Type::Real if x.len() == 1 && x.get::<f64>(0) < 0.0 => Some(Precedence::Sign),
            Type::Complex if x.len() == 1 && x.complexes()[0].i.is_finite() && !x.complexes()[0].r.is_nan() => {
                Some(Precedence::Sum)
            }
            _ => None,
        }
    }

    /// Writes an operand of an operator at `level`, in parentheses if it would otherwise group differently.
    /// `next` is the level of the operator that is written after it, if one is.
    fn operand(&mut self, x: Sexp, level: Precedence, on_left: bool, next: Option<Precedence>) {
        let inner = match (x.ty() == Type::Language).then(|| form(x)) {
            Some(Form::Binary(inner)) => Some(inner),
            _ => self.constant_level(x).filter(|&inner| on_left || inner != Precedence::Sign),
        };
        let regroups = level == Precedence::Compare || on_left == level.groups_right();
        let looser = inner.is_some_and(|inner| inner < level || inner == level && regroups);
        if looser || next.is_some_and(|next| captures(x, next)) {
            self.enclosed("(", |out| out.object(x), ")");
        } else {
            self.next_operator = next.filter(|_| x.ty() == Type::Language);
            self.object(x);
        }
    }

    /// Writes what a call's brackets follow.
    fn head(&mut self, x: Sexp) {
        self.operand(x, Precedence::Postfix, true, Some(Precedence::Postfix));
    }

    /// Writes `x` in a place where `=` would not assign.
    pub(super) fn value(&mut self, x: Sexp) {
        if x.ty() == Type::Language
            && form(x) == Form::Binary(Precedence::Equals)
            && !self.wants(Control::QUOTE_EXPRESSIONS)
        {
            self.enclosed("(", |out| out.object(x), ")");
        } else {
            self.object(x);
        }
    }

    pub(super) fn call(&mut self, call: Sexp) {
        let head = call.car();
        let (name, arguments) = (head.name(), call.cdr());
        let next = self.next_operator.take();
        match form(call) {
            Form::Binary(level) => self.binary(name, level, [arguments.car(), arguments.cadr()], next),
            Form::Unary(level) => {
                self.put(name);
                self.operand(arguments.car(), level, false, next);
            }
            Form::Index => {
                self.head(arguments.car());
                self.enclosed(name, |out| out.arguments(arguments.cdr(), false), &"]]"[..name.len()]);
            }
            Form::Block => self.block(arguments),
            Form::Parenthesis => self.enclosed("(", |out| out.object(arguments.car()), ")"),
            Form::Keyword => self.put(name),
            Form::Construct => self.construct(name, arguments),
            Form::Plain => {
                match call.car().ty() {
                    Type::Symbol => self.put(&backticked(name)),
                    Type::Language if call.car().car().ty() != Type::Symbol => {
                        self.enclosed("(", |out| out.object(call.car()), ")")
                    }
                    _ => self.head(call.car()),
                }
                self.enclosed("(", |out| out.arguments_of(call.car(), arguments), ")");
            }
        }
    }

    fn arguments_of(&mut self, function: Sexp, arguments: Sexp) {
        let outer = self.in_primitive;
        // Asking may load a base function, so it waits for an argument whose layout could depend on the answer.
        if !outer && function.ty() == Type::Symbol && arguments.cars().any(|x| x.ty() == Type::Language) {
            let found = self.h.stored(self.h.base_env, function);
            self.in_primitive = found.is_some_and(|found| matches!(found.ty(), Type::Builtin | Type::Special));
        }
        self.arguments(arguments, false);
        self.in_primitive = outer;
    }

    fn binary(&mut self, operator: &str, level: Precedence, [left, right]: [Sexp; 2], next: Option<Precedence>) {
        let base = self.indent;
        self.operand(left, level, true, Some(level));
        if level >= Precedence::Range || matches!(operator, "/" | "%%" | "%/%") {
            self.put(operator);
        } else {
            self.enclosed(" ", |out| out.put(operator), " ");
            if level > Precedence::Assign {
                self.wrap(base);
            }
        }
        if operator == "$" && right.ty() == Type::String && is_syntactic_name(&right.elt(0).text()) {
            self.put(&right.elt(0).text());
        } else {
            self.operand(right, level, false, next);
        }
        self.indent = base;
    }

    fn block(&mut self, statements: Sexp) {
        self.put("{");
        self.braces += 1;
        self.indent += 1;
        self.newline();
        for statement in statements.cars() {
            self.object(statement);
            self.newline();
        }
        self.indent -= 1;
        self.braces -= 1;
        self.put("}");
    }

    fn construct(&mut self, keyword: &str, parts: Sexp) {
        let (first, second, third) = (parts.car(), parts.cadr(), parts.caddr());
        let body = match keyword {
            "if" => return self.conditional(first, second, parts.cddr()),
            "for" => {
                self.enclosed("for (", |out| out.object(first), " in ");
                self.enclosed("", |out| out.value(second), ") ");
                third
            }
            "while" => {
                self.enclosed("while (", |out| out.value(first), ") ");
                second
            }
            "function" => {
                self.enclosed("function(", |out| out.arguments(first, true), ") ");
                second
            }
            _ => {
                self.put("repeat ");
                first
            }
        };
        self.object(body);
    }

    fn conditional(&mut self, test: Sexp, yes: Sexp, rest: Sexp) {
        self.enclosed("if (", |out| out.value(test), ") ");
        let spreads = self.braces > 0 && !self.in_primitive;
        let own_line = spreads && !is_block(yes);
        if own_line {
            self.newline();
        }
        self.indent += usize::from(own_line);
        if !rest.is_nil() && takes_else(yes) {
            self.enclosed("(", |out| out.object(yes), ")")
        } else {
            self.object(yes)
        }
        self.indent -= usize::from(own_line);
        if !rest.is_nil() {
            if spreads {
                self.newline()
            } else {
                self.put(" ")
            }
            self.put("else ");
            self.object(rest.car());
        }
    }
}
