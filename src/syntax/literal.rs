//! String literals: quoted with escapes, and raw.

use std::borrow::Cow;

use super::error::{Parsed, SyntaxError};
use super::lexer::Lexer;
use super::token::Token;

fn unterminated(lexer: &Lexer) -> Box<SyntaxError> {
    SyntaxError::incomplete(lexer.start..lexer.source.len(), "unexpected INCOMPLETE_STRING")
}

/// A literal means the same in a file whose lines end in CRLF.
fn verbatim(text: &str) -> Token<'_> {
    let bytes =
        if text.contains("\r\n") { text.replace("\r\n", "\n").into_bytes().into() } else { text.as_bytes().into() };
    Token::Text { bytes, bytewise: false }
}

/// Reads `r"---(text)---"`.
pub fn raw<'a>(lexer: &mut Lexer<'a>) -> Parsed<Token<'a>> {
    let quote = &lexer.source[lexer.position + 1..lexer.position + 2];
    let rest = &lexer.source[lexer.position + 2..];
    let dashes = rest.bytes().take_while(|&byte| byte == b'-').count();
    let close = match rest.as_bytes().get(dashes) {
        Some(b'(') => ')',
        Some(b'[') => ']',
        Some(b'{') => '}',
        _ => return Err(SyntaxError::at(lexer.start..lexer.position + 2, "malformed raw string literal")),
    };
    let terminator = format!("{close}{}{quote}", &rest[..dashes]);
    let (text, _) = rest[dashes + 1..].split_once(&terminator).ok_or_else(|| unterminated(lexer))?;
    lexer.position += dashes + 3 + text.len() + terminator.len();
    Ok(verbatim(text))
}

/// Reads text between the quote at the lexer's position and its partner.
pub fn quoted<'a>(lexer: &mut Lexer<'a>) -> Parsed<Token<'a>> {
    let source = lexer.source.as_bytes();
    let (quote, start) = (source[lexer.position], lexer.position + 1);
    let plain = source[start..].iter().position(|&byte| byte == quote || byte == b'\\');
    lexer.position = start + plain.ok_or_else(|| unterminated(lexer))? + 1;
    if source[lexer.position - 1] == quote {
        return Ok(verbatim(&lexer.source[start..lexer.position - 1]));
    }
    lexer.position = start;
    let mut text = Escaped { lexer, bytes: Vec::new(), bytewise: false, unicode: false };
    loop {
        match text.byte()? {
            byte if byte == quote => break,
            b'\\' => text.escape()?,
            b'\r' if text.peek() == b'\n' => {}
            byte => text.bytes.push(byte),
        }
    }
    if text.bytewise && text.unicode {
        return Err(text.fail("mixing Unicode and octal/hex escapes in a string is not allowed"));
    }
    if text.bytes.contains(&0) {
        return Err(text.fail("nul character not allowed"));
    }
    Ok(Token::Text { bytes: Cow::Owned(text.bytes), bytewise: text.bytewise })
}

struct Escaped<'l, 'a> {
    lexer: &'l mut Lexer<'a>,
    bytes: Vec<u8>,
    bytewise: bool,
    unicode: bool,
}

impl Escaped<'_, '_> {
    fn peek(&self) -> u8 {
        self.lexer.source.as_bytes().get(self.lexer.position).copied().unwrap_or(0)
    }

    fn byte(&mut self) -> Parsed<u8> {
        let byte = *self.lexer.source.as_bytes().get(self.lexer.position).ok_or_else(|| unterminated(self.lexer))?;
        self.lexer.position += 1;
        Ok(byte)
    }

    fn fail(&self, problem: &str) -> Box<SyntaxError> {
        let line = self.lexer.line();
        SyntaxError::plain(format!("{problem} (line {line})"))
    }

    fn bad_escape(&self, letter: char, problem: &str) -> Box<SyntaxError> {
        let source = self.lexer.source;
        let so_far = &source[self.lexer.start..source.ceil_char_boundary(self.lexer.position)];
        SyntaxError::plain(format!("'\\{letter}' {problem} in character string starting \"{so_far}\""))
    }

    fn digits(&mut self, radix: u32, most: usize) -> Option<u32> {
        let mut value = None;
        for _ in 0..most {
            let Some(digit) = char::from(self.peek()).to_digit(radix) else { break };
            value = Some(value.unwrap_or(0) * radix + digit);
            self.lexer.position += 1;
        }
        value
    }

    fn hexadecimal(&mut self, letter: char, most: usize) -> Parsed<u32> {
        self.digits(16, most).ok_or_else(|| self.bad_escape(letter, "used without hex digits"))
    }

    fn code_point(&mut self, letter: char) -> Parsed<u32> {
        let braced = self.peek() == b'{';
        self.lexer.position += usize::from(braced);
        let value = self.hexadecimal(letter, if letter == 'u' { 4 } else { 8 })?;
        if braced && self.byte()? != b'}' {
            return Err(self.fail(&format!("invalid \\{letter}{{xxxx}} sequence")));
        }
        Ok(value)
    }

    fn unicode(&mut self, letter: char) -> Parsed<()> {
        let mut value = self.code_point(letter)?;
        if (0xd800..0xdc00).contains(&value) && self.lexer.source[self.lexer.position..].starts_with("\\u") {
            self.lexer.position += 2;
            value = 0x10000 + ((value - 0xd800) << 10) + (self.code_point('u')? & 0x3ff);
        }
        self.unicode = true;
        match char::from_u32(value) {
            Some(c) => self.bytes.extend(c.encode_utf8(&mut [0; 4]).as_bytes()),
            // R keeps a lone surrogate, as the three bytes that it would take.
            None if value < 0x10000 => {
                self.bytes.extend([0xed, 0x80 | (value >> 6) as u8 & 0x3f, 0x80 | value as u8 & 0x3f])
            }
            None => return Err(self.fail(&format!("invalid \\Uxxxxxxxx value {value:6x}"))),
        }
        Ok(())
    }

    fn escape(&mut self) -> Parsed<()> {
        if let Some(value) = self.digits(8, 3) {
            self.bytewise = true;
            let byte = u8::try_from(value).map_err(|_| self.fail("exceeded maximum allowed octal value '\\377'"))?;
            self.bytes.push(byte);
            return Ok(());
        }
        let byte = match self.byte()? {
            b'x' => {
                self.bytewise = true;
                self.hexadecimal('x', 2)? as u8
            }
            letter @ (b'u' | b'U') => return self.unicode(char::from(letter)),
            b'a' => 7,
            b'b' => 8,
            b'f' => 12,
            b'n' => b'\n',
            b'r' => b'\r',
            b't' => b'\t',
            b'v' => 11,
            b'\r' if self.peek() == b'\n' => return Ok(()),
            same @ (b'\\' | b'"' | b'\'' | b'`' | b' ' | b'\n') => same,
            other => return Err(self.bad_escape(char::from(other), "is an unrecognized escape")),
        };
        self.bytes.push(byte);
        Ok(())
    }
}
