//! Syntax errors, and how they are shown.

use crate::guard::Error;

#[derive(Debug)]
pub struct SyntaxError {
    pub problem: String,
    /// The byte just after the offending text.
    pub offset: usize,
    /// Whether more input could still complete the expression.
    pub incomplete: bool,
    /// Whether the message shows the place in the source.
    pub located: bool,
}

pub type Parsed<T> = Result<T, Box<SyntaxError>>;

impl SyntaxError {
    #[cold]
    pub fn at(offset: usize, problem: impl Into<String>) -> Box<Self> {
        Box::new(Self { problem: problem.into(), offset, incomplete: false, located: true })
    }

    #[cold]
    pub fn plain(offset: usize, problem: impl Into<String>) -> Box<Self> {
        Box::new(Self { problem: problem.into(), offset, incomplete: false, located: false })
    }

    #[cold]
    pub fn incomplete(offset: usize, problem: impl Into<String>) -> Box<Self> {
        Box::new(Self { problem: problem.into(), offset, incomplete: true, located: true })
    }

    /// The line of the error, from 1.
    pub fn line(&self, source: &str) -> usize {
        1 + source.as_bytes()[..self.offset.min(source.len())].iter().filter(|&&byte| byte == b'\n').count()
    }

    /// The error with its position in `source`, which is called `name`, and the lines that lead up to it.
    pub fn describe(&self, source: &str, name: &str) -> Error {
        if !self.located {
            return Error::new(&*self.problem);
        }
        let before = &source[..source.floor_char_boundary(self.offset)];
        let lines: Vec<&str> = before.strip_suffix('\n').unwrap_or(before).split('\n').collect();
        let at_end = self.incomplete && self.problem.ends_with("end of input");
        let last = lines[lines.len() - 1];
        let (line, column) = if at_end { (lines.len() + 1, 0) } else { (lines.len(), last.chars().count()) };
        let mut message = format!("{name}:{line}:{column}: {}", self.problem);
        let mut caret = 0;
        for (index, text) in lines.iter().enumerate().skip(lines.len().saturating_sub(2)) {
            let tail = &text[text.ceil_char_boundary(text.len().saturating_sub(250))..];
            let shown = format!("{}: {}", index + 1, tail.trim_end_matches('\r'));
            caret = shown.chars().count() - if at_end { tail.chars().count() } else { 0 };
            message.push('\n');
            message.push_str(&shown);
        }
        Error::new(format!("{message}\n{:>caret$}", "^"))
    }
}
