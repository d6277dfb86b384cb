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
pub use quote::{backticked, char_width, display_width, escaped_chars, spelt_bytes};
pub use sources::source_lines;
pub use token::{continues_name, is_syntactic_name};

use crate::guard::Result;
use crate::heap::{Heap, Sexp};

/// Whether `text` stops in the middle of an expression.
pub fn is_incomplete(h: &Heap, text: &str) -> bool {
    Parser::new(h, text).any(|parsed| parsed.is_err_and(|fault| fault.incomplete))
}

/// The expressions in `text`.
pub fn parse(h: &Heap, text: &str) -> Result<Vec<Sexp>> {
    parse_file(h, text, "<text>")
}

/// The expressions in `text`, which errors say is from the file `name`.
pub fn parse_file(h: &Heap, text: &str, name: &str) -> Result<Vec<Sexp>> {
    Parser::new(h, text).collect::<Result<_, _>>().map_err(|error| error.describe(text, name))
}
