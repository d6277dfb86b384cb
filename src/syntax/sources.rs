//! Source references: where in its file each statement and function is.

use super::Parser;
use super::parse_data::ParseData;
use crate::heap::{Env, Heap, Known, Sexp, Type};

pub(super) struct Sources {
    pub file: Env,
    /// Where each line begins.
    starts: Vec<usize>,
    /// The column of each byte. A tab reaches the next multiple of 8.
    columns: Vec<i32>,
    pub data: Option<ParseData>,
}

/// Each counts from 1.
pub(super) struct Position {
    pub line: i32,
    byte: i32,
    pub column: i32,
}

impl Sources {
    pub fn position(&self, offset: usize) -> Position {
        let line = self.starts.partition_point(|&start| start <= offset);
        match self.columns.get(offset) {
            Some(&column) => Position { line: line as i32, byte: (offset + 1 - self.starts[line - 1]) as i32, column },
            None => Position { line: line as i32, byte: 0, column: 0 },
        }
    }

    fn reference(&self, h: &Heap, from: Position, to: Position) -> Sexp {
        let numbers = h.ints([from.line, from.byte, to.line, to.byte, from.column, to.column, from.line, to.line]);
        h.with_class(h.store_attr(numbers, "srcfile", self.file.sexp()), &["srcref"])
    }
}

impl Parser<'_> {
    /// Makes references into the `srcfile` object `file`. With `parse_data`, that also gets the table of tokens.
    pub fn keep_sources(&mut self, file: Env, parse_data: bool) {
        let (text, mut column) = (self.lexer.source, 0);
        let starts = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        let columns = text.bytes().map(|byte| {
            column = match byte {
                b'\n' => 0,
                b'\t' => (column / 8 + 1) * 8,
                0x80..0xc0 => column,
                _ => column + 1,
            };
            column
        });
        let data = parse_data.then(ParseData::default);
        self.sources = Some(Box::new(Sources { file, starts, columns: columns.collect(), data }));
    }

    /// The `srcref` from the offset `start` to the last token that was used.
    #[inline]
    pub(super) fn reference_from(&self, start: usize) -> Option<Sexp> {
        let sources = self.sources.as_ref()?;
        Some(sources.reference(self.h, sources.position(start), sources.position(self.span.end - 1)))
    }

    /// A block or an expression vector that ends before the offset `end`, with the references to its parts.
    pub(super) fn with_references(&self, code: Sexp, references: Vec<Sexp>, end: usize) -> Sexp {
        let (h, Some(sources)) = (self.h, &self.sources) else { return code };
        let whole = sources.reference(h, Position { line: 1, byte: 0, column: 0 }, sources.position(end - 1));
        h.store_attr(code, Known::Srcref, h.list(references));
        h.store_attr(code, "srcfile", sources.file.sexp());
        h.store_attr(code, "wholeSrcref", whole)
    }
}

/// The text of a `srcref`, if its file holds a copy of the lines.
pub fn source_lines(h: &Heap, reference: Sexp) -> Option<Vec<String>> {
    let numbers = (reference.ty() == Type::Integer && reference.len() == 8).then(|| reference.ints())?;
    let file = reference.attr("srcfile").as_env()?;
    let file = h.stored(file, "original").and_then(Sexp::as_env).unwrap_or(file);
    let lines = h.stored(file, "lines").filter(|lines| lines.ty() == Type::String)?.elts();
    let [from, to, first, last] = [1, 3, 6, 7].map(|index| numbers[index].max(1) as usize);
    let lines = lines.get(first - 1..last)?.iter();
    let mut lines: Vec<String> = lines.map(|line| line.shown().into_owned()).collect();
    lines.last_mut().map(|line| line.truncate(line.floor_char_boundary(to)))?;
    lines.first_mut().map(|line| drop(line.drain(..line.floor_char_boundary(from - 1))))?;
    Some(lines)
}
