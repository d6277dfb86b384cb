//! Tokens to expressions, by precedence climbing.

use super::error::{Parsed, SyntaxError};
use super::lexer::Lexer;
use super::sources::Sources;
use super::token::{Keyword, Precedence, Token};
use crate::heap::{Complex, Encoding, Heap, Known, NA_COMPLEX, Sexp, Type};
use crate::object::PairlistBuilder;

/// How deeply expressions may nest.
const NESTING_LIMIT: usize = 1000;

/// The innermost bracket, which decides what a line's end means.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Within {
    TopLevel,
    Braces,
    Parentheses,
}

/// Yields the top-level expressions one at a time, so that a script runs up to its first syntax error.
pub struct Parser<'a> {
    pub(super) h: &'a Heap,
    pub(super) lexer: Lexer<'a>,
    /// The next token, which has not been used yet.
    pub(super) token: Token<'a>,
    pub(super) within: Within,
    /// How many of the pipe's placeholders have yet to be replaced.
    pub(super) placeholders: usize,
    depth: usize,
    /// Where the last top-level expression began, and where the last token that was used ended.
    pub(super) span: std::ops::Range<usize>,
    /// Only when source references are kept.
    pub(super) sources: Option<Box<Sources>>,
}

impl Iterator for Parser<'_> {
    type Item = Parsed<Sexp>;

    fn next(&mut self) -> Option<Parsed<Sexp>> {
        self.top_level().inspect_err(|_| self.token = Token::End).transpose()
    }
}

impl<'a> Parser<'a> {
    pub fn new(h: &'a Heap, text: &'a str) -> Self {
        Self {
            h,
            lexer: Lexer::new(text),
            token: Token::Newline,
            within: Within::TopLevel,
            placeholders: 0,
            depth: 0,
            span: 0..0,
            sources: None,
        }
    }

    /// Up to `count` expressions, as an expression vector.
    pub fn expressions(mut self, count: usize) -> Parsed<Sexp> {
        let (mut expressions, mut references) = (Vec::new(), Vec::new());
        while let Some(expression) = if expressions.len() < count { self.top_level()? } else { None } {
            expressions.push(expression);
            references.extend(self.reference_from(self.span.start));
        }
        self.store_parse_data();
        let vector = self.h.collect_objects(Type::Expression, expressions);
        Ok(self.with_references(vector, references, self.lexer.source.len() + 1))
    }

    /// The formals of the `function` that the text starts with, and the text of its body.
    pub(super) fn function_parts(mut self) -> Parsed<Option<(Sexp, &'a str)>> {
        self.skip_newlines()?;
        if self.token != Token::Keyword(Keyword::Function) {
            return Ok(None);
        }
        self.advance()?;
        Ok(Some((self.header(Self::formals)?, &self.lexer.source[self.lexer.start..])))
    }

    fn top_level(&mut self) -> Parsed<Option<Sexp>> {
        if self.token == Token::Semicolon {
            self.advance()?;
        }
        self.skip_newlines()?;
        if self.token == Token::End {
            return Ok(None);
        }
        self.span.start = self.lexer.start;
        let expression = self.expression(Precedence::Help)?;
        if self.placeholders > 0 {
            return Err(SyntaxError::plain("invalid use of pipe placeholder"));
        }
        match self.token {
            Token::End | Token::Newline | Token::Semicolon => Ok(Some(expression)),
            _ => Err(self.unexpected()),
        }
    }

    pub(super) fn advance(&mut self) -> Parsed<()> {
        self.span.end = self.lexer.position;
        self.note_token();
        loop {
            self.token = self.lexer.next()?;
            if self.within != Within::Parentheses || !matches!(self.token, Token::Newline) {
                return Ok(());
            }
        }
    }

    fn skip_newlines(&mut self) -> Parsed<()> {
        while matches!(self.token, Token::Newline) {
            self.advance()?;
        }
        Ok(())
    }

    #[cold]
    pub(super) fn unexpected(&self) -> Box<SyntaxError> {
        let Lexer { source, start, position } = self.lexer;
        let problem = format!("unexpected {}", self.token.description(&source[start..position]));
        if self.token == Token::End {
            SyntaxError::incomplete(start..position, problem)
        } else {
            SyntaxError::at(start..position, problem)
        }
    }

    pub(super) fn expect(&mut self, token: Token) -> Parsed<()> {
        if self.token == token { self.advance() } else { Err(self.unexpected()) }
    }

    /// Parses what lies between the opening bracket at hand and its partner `close`.
    pub(super) fn bracketed<T>(&mut self, close: u8, inside: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let outer =
            std::mem::replace(&mut self.within, if close == b'}' { Within::Braces } else { Within::Parentheses });
        self.advance()?;
        let value = inside(self)?;
        self.within = outer;
        self.expect(Token::Close(close)).map(|()| value)
    }

    /// Parses the parentheses that follow a keyword.
    fn header<T>(&mut self, inside: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.skip_newlines()?;
        if self.token == Token::Open(b'(') { self.bracketed(b')', inside) } else { Err(self.unexpected()) }
    }

    fn call<const N: usize>(&self, function: &str, arguments: [Sexp; N]) -> Sexp {
        self.h.language(self.h.symbol(function), arguments)
    }

    /// An expression whose operators bind at least as tightly as `loosest`.
    pub(super) fn expression(&mut self, loosest: Precedence) -> Parsed<Sexp> {
        self.climb(loosest, true)
    }

    fn climb(&mut self, floor: Precedence, inclusive: bool) -> Parsed<Sexp> {
        self.depth += 1;
        if self.depth > NESTING_LIMIT {
            let problem = format!("contextstack overflow: expressions are nested more than {NESTING_LIMIT} deep");
            return Err(SyntaxError::plain(problem));
        }
        self.skip_newlines()?;
        let start = self.lexer.start;
        let mut left = self.operand()?;
        let (mut compared, mut kind) = (false, "expr");
        loop {
            self.note_node(start, kind);
            left = match self.token {
                Token::Open(open) if open != b'{' => self.application(left, open)?,
                Token::Operator(operator @ ("$" | "@")) => self.member(operator, left)?,
                Token::Operator(operator) => {
                    let binds = |level: &Precedence| *level > floor || inclusive && *level == floor;
                    let Some(level) = Precedence::of_binary(operator).filter(binds) else { break };
                    if level == Precedence::Namespace || level == Precedence::Compare && compared {
                        return Err(self.unexpected());
                    }
                    compared = level == Precedence::Compare;
                    kind = if level <= Precedence::Equals { "expr_or_assign_or_help" } else { "expr" };
                    self.advance()?;
                    let right = self.climb(level, level.groups_right())?;
                    self.binary(operator, left, right)?
                }
                _ => break,
            };
        }
        self.depth -= 1;
        Ok(left)
    }

    fn binary(&mut self, operator: &str, left: Sexp, right: Sexp) -> Parsed<Sexp> {
        Ok(match operator {
            "->" => self.call("<-", [right, left]),
            "->>" => self.call("<<-", [right, left]),
            "|>" => self.pipe(left, right)?,
            _ => self.call(operator, [left, right]),
        })
    }

    /// The name or string after `$`, `@` or `::`.
    fn member(&mut self, operator: &str, owner: Sexp) -> Parsed<Sexp> {
        self.advance()?;
        self.skip_newlines()?;
        if !matches!(self.token, Token::Name(_) | Token::Text { .. }) {
            return Err(self.unexpected());
        }
        let name = self.atom()?;
        if operator == "@" {
            self.rename_token("SYMBOL", "SLOT");
        }
        Ok(self.call(operator, [owner, name]))
    }

    fn operand(&mut self) -> Parsed<Sexp> {
        match self.token {
            Token::Name(_) | Token::Text { .. } => match (self.atom()?, &self.token) {
                (package, &Token::Operator(operator @ ("::" | ":::"))) => {
                    self.rename_token("SYMBOL", "SYMBOL_PACKAGE");
                    self.member(operator, package)
                }
                (atom, _) => Ok(atom),
            },
            Token::Operator(operator) => {
                let level = Precedence::of_unary(operator).ok_or_else(|| self.unexpected())?;
                self.advance()?;
                self.climb(level, false).map(|operand| self.call(operator, [operand]))
            }
            Token::Open(b'(') => {
                self.bracketed(b')', |parser| parser.expression(Precedence::Help)).map(|inner| self.call("(", [inner]))
            }
            Token::Open(b'{') => self.bracketed(b'}', Self::block),
            Token::Keyword(keyword) if !matches!(keyword, Keyword::Else | Keyword::In) => self.construct(keyword),
            _ => self.atom(),
        }
    }

    pub(super) fn atom(&mut self) -> Parsed<Sexp> {
        let h = self.h;
        let value = match &self.token {
            Token::Name(name) => h.symbol(name),
            Token::Real(value) => h.real(*value),
            Token::Integer(value) => h.int(*value),
            Token::Logical(value) => h.logical(*value),
            Token::Imaginary(value) => h.complex(Complex::new(0.0, *value)),
            Token::MissingComplex => h.complex(NA_COMPLEX),
            Token::MissingString => h.string_of(h.na_string),
            Token::Null => Sexp::NIL,
            Token::Text { bytes, bytewise } => {
                h.string_of(h.encoded_chars(bytes, if *bytewise { Encoding::Native } else { Encoding::Utf8 }))
            }
            Token::Placeholder => {
                self.placeholders += 1;
                Sexp::UNBOUND
            }
            _ => return Err(self.unexpected()),
        };
        self.advance().map(|()| value.frozen())
    }

    fn block(&mut self) -> Parsed<Sexp> {
        let mut statements = PairlistBuilder::new(self.h);
        let mut references = Vec::from_iter(self.reference_from(self.span.end - 1));
        loop {
            match self.token {
                Token::Close(b'}') => {
                    let block = self.h.lcons(self.h.sym(Known::Brace), statements.finish());
                    return Ok(self.with_references(block, references, self.lexer.position));
                }
                Token::Newline | Token::Semicolon => self.advance()?,
                _ => {
                    let start = self.lexer.start;
                    statements.push(Sexp::NIL, self.expression(Precedence::Help)?);
                    references.extend(self.reference_from(start));
                    if !matches!(self.token, Token::Newline | Token::Semicolon | Token::Close(b'}')) {
                        return Err(self.unexpected());
                    }
                }
            }
        }
    }

    /// Moves past an `else`, which inside braces may be on a later line.
    fn take_else(&mut self) -> Parsed<bool> {
        if self.within == Within::Braces {
            let mut ahead = self.lexer.clone();
            let mut next = self.token.clone();
            while next == Token::Newline {
                next = ahead.next()?;
            }
            if next == Token::Keyword(Keyword::Else) {
                (self.lexer, self.token) = (ahead, next);
            }
        }
        if self.token == Token::Keyword(Keyword::Else) { self.advance().map(|()| true) } else { Ok(false) }
    }

    fn construct(&mut self, keyword: Keyword) -> Parsed<Sexp> {
        let start = self.lexer.start;
        self.advance()?;
        let body = |parser: &mut Self| parser.expression(Precedence::Equals);
        Ok(match keyword {
            Keyword::If => {
                let (test, yes) = (self.header(Self::value)?, body(self)?);
                if self.take_else()? {
                    body(self).map(|no| self.call("if", [test, yes, no]))?
                } else {
                    self.call("if", [test, yes])
                }
            }
            Keyword::For => {
                let header = self.lexer.start;
                let (variable, sequence) = self.header(|parser| {
                    let variable = parser.name()?;
                    parser.expect(Token::Keyword(Keyword::In))?;
                    Ok((variable, parser.value()?))
                })?;
                self.note_node(header, "forcond");
                body(self).map(|body| self.call("for", [variable, sequence, body]))?
            }
            Keyword::While => {
                let parts = [self.header(Self::value)?, body(self)?];
                self.call("while", parts)
            }
            Keyword::Repeat => body(self).map(|body| self.call("repeat", [body]))?,
            Keyword::Function => {
                let parts = [self.header(Self::formals)?, body(self)?, self.reference_from(start).unwrap_or(Sexp::NIL)];
                self.call("function", parts)
            }
            Keyword::Break => self.call("break", []),
            _ => self.call("next", []),
        })
    }

    /// An expression in a place where `=` cannot assign.
    pub(super) fn value(&mut self) -> Parsed<Sexp> {
        let start = self.lexer.start;
        let mut value = self.expression(Precedence::Assign)?;
        while matches!(self.token, Token::Operator("?")) {
            self.advance()?;
            value = self.expression(Precedence::Assign).map(|topic| self.call("?", [value, topic]))?;
            self.note_node(start, "expr");
        }
        Ok(value)
    }
}
