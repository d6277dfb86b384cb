//! Parsing lists of arguments: those of a call, those of a function's definition, and the one that a pipe adds.

use super::error::{Parsed, SyntaxError};
use super::parser::Parser;
use super::token::{DOUBLE_BRACKET, Precedence, Token};
use crate::heap::{Known, Sexp, Type};
use crate::object::PairlistBuilder;

impl Parser<'_> {
    pub(super) fn name(&mut self) -> Parsed<Sexp> {
        if matches!(self.token, Token::Name(_)) { self.atom() } else { Err(self.unexpected()) }
    }

    fn symbol_for_string(&self, string: Sexp) -> Parsed<Sexp> {
        let name = self.h.tag_from_chars(string.elt(0)).non_nil();
        name.ok_or_else(|| SyntaxError::plain("attempt to use zero-length variable name"))
    }

    pub(super) fn formals(&mut self) -> Parsed<Sexp> {
        let (mut formals, mut names) = (PairlistBuilder::new(self.h), hashbrown::HashTable::new());
        while self.token != Token::Close(b')') {
            if !names.is_empty() {
                self.expect(Token::Comma)?;
            } else if self.token == Token::Comma {
                return Err(SyntaxError::plain(format!("a formal argument has no name on line {}", self.lexer.line())));
            }
            let name = self.name()?;
            self.rename_token("SYMBOL", "SYMBOL_FORMALS");
            let hash = |name: &Sexp| u64::from(name.symbol_hash()).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            if names.find(hash(&name), |seen| *seen == name).is_some() {
                return Err(SyntaxError::plain(format!(
                    "repeated formal argument '{}' on line {}",
                    name.name(),
                    self.lexer.line()
                )));
            }
            names.insert_unique(hash(&name), name, hash);
            let has_default = self.token == Token::Operator("=");
            if has_default {
                self.advance()?;
                self.rename_token("EQ_ASSIGN", "EQ_FORMALS");
            }
            formals.push(name, if has_default { self.value()? } else { Sexp::MISSING });
        }
        Ok(formals.finish())
    }

    /// The name before an argument's `=`, or `NULL`.
    fn tag(&mut self) -> Parsed<Sexp> {
        if !matches!(self.token, Token::Name(_) | Token::Text { .. } | Token::Null) || self.lexer.is_before_separator()
        {
            return Ok(Sexp::NIL);
        }
        let mut ahead = self.lexer.clone();
        let mut next = ahead.next()?;
        while next == Token::Newline {
            next = ahead.next()?;
        }
        if next != Token::Operator("=") {
            return Ok(Sexp::NIL);
        }
        let name = self.atom()?;
        self.rename_token("SYMBOL", "SYMBOL_SUB");
        self.advance()?;
        self.rename_token("EQ_ASSIGN", "EQ_SUB");
        match name.ty() {
            Type::Symbol => Ok(name),
            Type::String => self.symbol_for_string(name),
            _ => Ok(self.h.symbol("NULL")),
        }
    }

    fn arguments(&mut self) -> Parsed<Sexp> {
        let mut arguments = PairlistBuilder::new(self.h);
        loop {
            let tag = self.tag()?;
            let is_empty = matches!(self.token, Token::Comma | Token::Close(_));
            arguments.push(tag, if is_empty { Sexp::MISSING } else { self.value()? });
            if !matches!(self.token, Token::Comma) {
                return Ok(arguments.finish());
            }
            self.advance()?;
        }
    }

    /// Calls or indexes `subject`, according to the bracket at hand.
    pub(super) fn application(&mut self, subject: Sexp, open: u8) -> Parsed<Sexp> {
        let h = self.h;
        if open == b'(' {
            self.rename_token("SYMBOL", "SYMBOL_FUNCTION_CALL");
            let function = if subject.ty() == Type::String { self.symbol_for_string(subject)? } else { subject };
            let inside =
                |parser: &mut Self| if parser.token == Token::Close(b')') { Ok(Sexp::NIL) } else { parser.arguments() };
            return Ok(h.lcons(function, self.bracketed(b')', inside)?));
        }
        let indices = self.bracketed(b']', |parser| {
            let indices = parser.arguments()?;
            if open == DOUBLE_BRACKET {
                parser.expect(Token::Close(b']'))?;
            }
            Ok(indices)
        })?;
        Ok(h.lcons(
            h.sym(if open == DOUBLE_BRACKET { Known::Bracket2 } else { Known::Bracket }),
            h.cons(subject, indices),
        ))
    }

    /// Puts `input` in the place of the placeholder in `call`, or else first among its arguments.
    pub(super) fn pipe(&mut self, input: Sexp, call: Sexp) -> Parsed<Sexp> {
        let fail = |problem: &str| Err(SyntaxError::plain(problem));
        if call.ty() != Type::Language {
            return fail("The pipe operator requires a function call as RHS");
        }
        if let Some(head) = extracted_placeholder(call) {
            head.set_car(input);
            self.placeholders -= 1;
            return Ok(call);
        }
        let function = call.car();
        let function = function.name();
        let mut places = call.cdr().cells().filter(|cell| cell.car() == Sexp::UNBOUND);
        match (places.next(), places.next()) {
            (Some(_), Some(_)) => return fail("pipe placeholder may only appear once"),
            (Some(place), _) if place.tag().is_nil() => {
                return fail("pipe placeholder can only be used as a named argument");
            }
            (Some(place), _) => {
                place.set_car(input);
                self.placeholders -= 1;
            }
            _ if matches!(function, "function" | "if" | "for" | "while" | "repeat" | "(" | "{" | "[" | "[[" | "!")
                || Precedence::of_binary(function).is_some() =>
            {
                return fail(&format!("function '{function}' not supported in RHS call of a pipe"));
            }
            _ => call.set_cdr(self.h.cons(input, call.cdr())),
        }
        Ok(call)
    }
}

/// The cell that holds the placeholder at the head of a chain of extractions, such as `_$a[[2]]`.
fn extracted_placeholder(mut call: Sexp) -> Option<Sexp> {
    while call.ty() == Type::Language && matches!(call.car().name(), "$" | "[" | "[[" | "@") {
        if call.cadr() == Sexp::UNBOUND {
            return Some(call.cdr());
        }
        call = call.cadr();
    }
    None
}
