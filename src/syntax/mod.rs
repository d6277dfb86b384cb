//! R's syntax: text to expressions, and objects back to text.

#![forbid(unsafe_code)]

mod arguments;
mod deparse;
mod error;
mod lexer;
mod literal;
mod parse_data;
mod parser;
mod quote;
mod sources;
#[cfg(test)]
mod tests;
mod token;

pub use deparse::{Control, deparse, deparse_line};
pub use parser::Parser;
pub use quote::{
    backticked, char_width, display_width, escaped, escaped_chars, reads_ascii, spelt_bytes, spelt_in_ascii,
};
pub use sources::source_lines;
pub use token::{continues_name, is_syntactic_name};

use crate::guard::Result;
use crate::heap::{Heap, Sexp};
use std::borrow::Cow;

/// Whether `text` stops in the middle of an expression.
pub fn is_incomplete(h: &Heap, text: &str) -> bool {
    Parser::new(h, text).any(|parsed| parsed.is_err_and(|fault| fault.incomplete))
}

/// Source as text, with a `?` for each byte in a comment that is not UTF-8. One anywhere else gives its line.
pub fn mend_comments(source: &[u8]) -> Result<Cow<'_, str>, usize> {
    if let Ok(text) = str::from_utf8(source) {
        return Ok(text.into());
    }
    let (mut text, mut strays) = (String::new(), Vec::new());
    for part in source.utf8_chunks() {
        text += part.valid();
        strays.extend((!part.invalid().is_empty()).then_some(text.len()));
        text += &"?".repeat(part.invalid().len());
    }
    let mut lexer = lexer::Lexer::new(&text);
    for at in strays {
        while lexer.position <= at && lexer.next().is_ok() {}
        // What lies between two tokens is blank or a comment.
        if lexer.start <= at {
            return Err(1 + text[..at].matches('\n').count());
        }
    }
    Ok(text.into())
}

/// The expressions in `text`.
pub fn parse(h: &Heap, text: &str) -> Result<Vec<Sexp>> {
    parse_file(h, text, "<text>")
}

/// The expressions in `text`, which errors say is from the file `name`.
pub fn parse_file(h: &Heap, text: &str, name: &str) -> Result<Vec<Sexp>> {
    Parser::new(h, text).collect::<Result<_, _>>().map_err(|error| error.describe(text, name))
}

/// If `text` defines a function: its formals, and the text of its body, which is not read.
pub fn parse_formals<'a>(h: &'a Heap, text: &'a str) -> Result<Option<(Sexp, &'a str)>> {
    Parser::new(h, text).function_parts().map_err(|error| error.describe(text, "<text>"))
}
