//! Syntax errors, and how they are shown.

use std::ops::Range;

use crate::guard::Error;

#[derive(Debug)]
pub struct SyntaxError {
    pub problem: String,
    /// The bytes of the offending text.
    pub span: Range<usize>,
    /// Whether more input could still complete the expression.
    pub incomplete: bool,
    /// Whether the message shows the place in the source.
    pub located: bool,
}

pub type Parsed<T> = Result<T, Box<SyntaxError>>;

impl SyntaxError {
    #[cold]
    pub fn at(span: Range<usize>, problem: impl Into<String>) -> Box<Self> {
        Box::new(Self { problem: problem.into(), span, incomplete: false, located: true })
    }

    #[cold]
    pub fn plain(problem: impl Into<String>) -> Box<Self> {
        Box::new(Self { located: false, ..*Self::at(0..0, problem) })
    }

    #[cold]
    pub fn incomplete(span: Range<usize>, problem: impl Into<String>) -> Box<Self> {
        Box::new(Self { incomplete: true, ..*Self::at(span, problem) })
    }

    /// Whether a token is out of place or the text ends early, as opposed to a token or a call that is wrong in itself.
    pub fn is_of_grammar(&self) -> bool {
        self.incomplete || self.problem.starts_with("unexpected")
    }

    /// The error with its position in `source`, which is called `name`, and the lines that lead up to it.
    pub fn describe(&self, source: &str, name: &str) -> Error {
        if !self.located {
            return Error::new(&*self.problem);
        }
        let before = &source[..source.floor_char_boundary(self.span.end)];
        let lines: Vec<&str> = before.strip_suffix('\n').unwrap_or(before).split('\n').collect();
        let lead = &source[..self.span.start];
        let (line, column) = match lead.rsplit('\n').next() {
            Some(text) if !self.span.is_empty() => (lead.matches('\n').count() + 1, text.chars().count() + 1),
            _ => (lines.len() + 1, 0),
        };
        let mut message = format!("{name}:{line}:{column}: {}", self.problem);
        for (index, text) in lines.iter().enumerate().skip(lines.len().saturating_sub(2)) {
            let tail = &text[text.ceil_char_boundary(text.len().saturating_sub(250))..];
            message.push_str(&format!("\n{}: {}", index + 1, tail.trim_end_matches('\r')));
        }
        let margin = lines.len().to_string().len() + 1 + usize::from(lines.len() == 1);
        Error::new(format!("{message}\n{}^", " ".repeat(margin + column.min(250))))
    }
}
