//! Source text to tokens.

use std::borrow::Cow;

use super::error::{Parsed, SyntaxError};
use super::literal;
use super::token::{DOUBLE_BRACKET, Keyword, Token, continues_name};
use crate::object::number::parse_real;

/// Longest first, so that a prefix never wins.
const OPERATORS: [&str; 31] = [
    "<<-", "->>", ":::", "<-", "->", "<=", ">=", "==", "!=", "&&", "||", "|>", "::", ":=", "**", "=", "$", "+", "-",
    "*", "/", "^", "<", ">", "!", "&", "|", "~", "?", ":", "@",
];

/// The ASCII characters that a name may have.
static IS_IN_NAMES: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0u8);
    while byte.is_ascii() {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'.' || byte == b'_';
        byte += 1;
    }
    table
};

#[derive(Clone)]
pub struct Lexer<'a> {
    pub source: &'a str,
    /// Where the last token began.
    pub start: usize,
    pub position: usize,
}

impl<'a> Lexer<'a> {
    pub fn new(source: &'a str) -> Self {
        let position = if source.starts_with('\u{feff}') { 3 } else { 0 };
        Self { source, start: position, position }
    }

    /// The line of the last token, from 1.
    pub fn line(&self) -> usize {
        1 + self.source[..self.start].matches('\n').count()
    }

    fn byte(&self, ahead: usize) -> u8 {
        self.source.as_bytes().get(self.position + ahead).copied().unwrap_or(0)
    }

    /// Whether the next token is plainly not `=`, which saves reading it.
    pub fn is_before_separator(&self) -> bool {
        matches!(self.byte(0), b',' | b')' | b'(')
    }

    fn rest(&self) -> &'a str {
        &self.source[self.position..]
    }

    fn skip_while(&mut self, accept: impl Fn(u8) -> bool) {
        self.position += self.source.as_bytes()[self.position..].iter().take_while(|&&byte| accept(byte)).count();
    }

    fn skip_blanks(&mut self) {
        loop {
            match self.byte(0) {
                b' ' | b'\t' | b'\r' | 0x0c => self.position += 1,
                b'#' => self.skip_while(|byte| byte != b'\n'),
                0x80.. if self.rest().starts_with(|c: char| c.is_whitespace() && c != '\u{a0}') => {
                    self.position = self.source.ceil_char_boundary(self.position + 1);
                }
                _ => return,
            }
        }
    }

    fn take(&mut self, length: usize, token: Token<'a>) -> Parsed<Token<'a>> {
        self.position += length;
        Ok(token)
    }

    pub fn next(&mut self) -> Parsed<Token<'a>> {
        self.skip_blanks();
        self.start = self.position;
        match (self.byte(0), self.byte(1)) {
            _ if self.position == self.source.len() => Ok(Token::End),
            (b'\n', _) => self.take(1, Token::Newline),
            (b',', _) => self.take(1, Token::Comma),
            (b';', _) => self.take(1, Token::Semicolon),
            (b'[', b'[') => self.take(2, Token::Open(DOUBLE_BRACKET)),
            (open @ (b'(' | b'{' | b'['), _) => self.take(1, Token::Open(open)),
            (close @ (b')' | b'}' | b']'), _) => self.take(1, Token::Close(close)),
            (b'\\', _) => self.take(1, Token::Keyword(Keyword::Function)),
            (b'_', _) => self.take(1, Token::Placeholder),
            (b'0'..=b'9', _) | (b'.', b'0'..=b'9') => Ok(self.number()),
            (b'r' | b'R', b'"' | b'\'') => literal::raw(self),
            (b'"' | b'\'', _) => literal::quoted(self),
            (b'`', _) => self.backticked(),
            (b'%', _) => Ok(self.special()),
            (b'a'..=b'z' | b'A'..=b'Z' | b'.', _) => Ok(self.word()),
            (0x80.., _) if self.rest().starts_with(char::is_alphabetic) => Ok(self.word()),
            (first, _) => match OPERATORS.iter().find(|op| op.as_bytes()[0] == first && self.rest().starts_with(*op)) {
                Some(&"**") => self.take(2, Token::Operator("^")),
                Some(operator) => self.take(operator.len(), Token::Operator(operator)),
                None => self.take(self.source.ceil_char_boundary(self.position + 1) - self.position, Token::Invalid),
            },
        }
    }

    fn word(&mut self) -> Token<'a> {
        self.skip_while(|byte| IS_IN_NAMES[usize::from(byte)]);
        if !self.byte(0).is_ascii() {
            self.position += self.rest().find(|c| !continues_name(c)).unwrap_or(self.rest().len());
        }
        let word = &self.source[self.start..self.position];
        Token::reserved(word).unwrap_or(Token::Name(Cow::Borrowed(word)))
    }

    fn backticked(&mut self) -> Parsed<Token<'a>> {
        let Token::Text { bytes, .. } = literal::quoted(self)? else { return Ok(Token::Invalid) };
        if bytes.is_empty() {
            return Err(SyntaxError::plain("attempt to use zero-length variable name"));
        }
        Ok(Token::Name(Cow::Owned(String::from_utf8_lossy(&bytes).into_owned())))
    }

    fn special(&mut self) -> Token<'a> {
        self.position += 1;
        self.skip_while(|byte| byte != b'%' && byte != b'\n');
        if self.byte(0) != b'%' {
            return Token::Invalid;
        }
        self.position += 1;
        Token::Operator(&self.source[self.start..self.position])
    }

    fn number(&mut self) -> Token<'a> {
        let hexadecimal = self.byte(0) == b'0' && matches!(self.byte(1), b'x' | b'X');
        self.position += if hexadecimal { 2 } else { 0 };
        let digit = |byte: u8| byte.is_ascii_digit() || hexadecimal && byte.is_ascii_hexdigit();
        self.skip_while(digit);
        if self.byte(0) == b'.' {
            self.position += 1;
            self.skip_while(digit);
        }
        if self.byte(0).to_ascii_lowercase() == if hexadecimal { b'p' } else { b'e' } {
            self.position += 1 + usize::from(matches!(self.byte(1), b'+' | b'-'));
            if !self.byte(0).is_ascii_digit() {
                return Token::Invalid;
            }
            self.skip_while(|byte| byte.is_ascii_digit());
        }
        let Some(value) = parse_real(&self.source.as_bytes()[self.start..self.position]) else { return Token::Invalid };
        let suffix = self.byte(0);
        self.position += usize::from(matches!(suffix, b'L' | b'i'));
        match suffix {
            b'L' if f64::from(value as i32) == value => Token::Integer(value as i32),
            b'i' => Token::Imaginary(value),
            _ => Token::Real(value),
        }
    }
}
