//! The table of tokens and expressions that `getParseData` reads.

use super::Parser;
use super::token::{DOUBLE_BRACKET, Token};
use crate::heap::Known;
use std::ops::Range;

struct Item {
    span: Range<usize>,
    kind: &'static str,
    is_token: bool,
    /// Items are numbered from 1, children before their parents. 0 is the top level.
    parent: i32,
}

#[derive(Default)]
pub(super) struct ParseData {
    items: Vec<Item>,
    /// The indices of the items that have no parent so far.
    loose: Vec<usize>,
    /// Where the text that no token has covered begins.
    covered: usize,
}

impl ParseData {
    fn push(&mut self, span: Range<usize>, kind: &'static str, is_token: bool) {
        self.loose.push(self.items.len());
        self.items.push(Item { span, kind, is_token, parent: 0 });
    }

    /// Only blanks and comments lie between tokens.
    fn add_comments(&mut self, source: &str, end: usize) {
        while let Some(start) = source.get(self.covered..end).and_then(|gap| gap.find('#')) {
            let start = self.covered + start;
            self.covered = source[start..].find(['\r', '\n']).map_or(source.len(), |length| start + length);
            self.push(start..self.covered, "COMMENT", true);
        }
    }

    /// A comment at top level has the next expression as its parent, negated.
    fn adopt_comments(&mut self) {
        let mut next = 0;
        for &index in self.loose.iter().rev() {
            match &mut self.items[index] {
                item if item.kind == "COMMENT" => item.parent = -next,
                item if !item.is_token => next = index as i32 + 1,
                _ => {}
            }
        }
    }
}

/// The names that `getParseData` has for operators and keywords, with their spellings.
const NAMES: &str = "LEFT_ASSIGN <- <<- :=,RIGHT_ASSIGN -> ->>,EQ_ASSIGN =,EQ ==,NE !=,LT <,LE <=,GT >,GE >=,AND &,\
    AND2 &&,OR |,OR2 ||,PIPE |>,NS_GET ::,NS_GET_INT :::,'^' ^ **,'+' +,'-' -,'*' *,'/' /,'!' !,'~' ~,'?' ?,':' :,\
    '$' $,'@' @,'(' (,')' ),'{' {,'}' },'[' [,']' ],';' ;,'\\\\' \\,IF if,ELSE else,FOR for,IN in,WHILE while,\
    REPEAT repeat,FUNCTION function,BREAK break,NEXT next";

fn token_name(token: &Token, spelling: &str) -> Option<&'static str> {
    Some(match token {
        Token::End | Token::Newline | Token::Invalid => return None,
        Token::Comma => "','",
        Token::Name(_) => "SYMBOL",
        Token::Text { .. } => "STR_CONST",
        Token::Null => "NULL_CONST",
        Token::Placeholder => "PLACEHOLDER",
        Token::Open(DOUBLE_BRACKET) => "LBB",
        Token::Operator(operator) if operator.starts_with('%') => "SPECIAL",
        Token::Operator(_) | Token::Keyword(_) | Token::Open(_) | Token::Close(_) | Token::Semicolon => {
            static BY_SPELLING: std::sync::LazyLock<std::collections::HashMap<&str, &str>> =
                std::sync::LazyLock::new(|| {
                    let groups = NAMES.split(',').filter_map(|group| group.split_once(' '));
                    groups.flat_map(|(name, words)| words.split(' ').map(move |word| (word, name))).collect()
                });
            BY_SPELLING.get(spelling)?
        }
        _ => "NUM_CONST",
    })
}

impl Parser<'_> {
    #[inline]
    fn data(&mut self) -> Option<&mut ParseData> {
        self.sources.as_mut()?.data.as_mut()
    }

    /// Records the token at hand.
    #[inline]
    pub(super) fn note_token(&mut self) {
        let Some(data) = self.sources.as_mut().and_then(|sources| sources.data.as_mut()) else { return };
        let span = self.lexer.start..self.lexer.position;
        data.add_comments(self.lexer.source, span.start);
        data.covered = span.end;
        if let Some(kind) = token_name(&self.token, &self.lexer.source[span.clone()]) {
            data.push(span, kind, true);
        }
    }

    /// Records that the text from the offset `start` to the last token is one construct.
    #[inline]
    pub(super) fn note_node(&mut self, start: usize, kind: &'static str) {
        let end = self.span.end;
        let Some(data) = self.data() else { return };
        let number = data.items.len() as i32 + 1;
        while let Some(child) = data.loose.pop_if(|child| data.items[*child].span.start >= start) {
            data.items[child].parent = number;
        }
        data.push(start..end, kind, false);
    }

    /// Gives the last token the name of its role, if it is a `usual` one.
    #[inline]
    pub(super) fn rename_token(&mut self, usual: &str, role: &'static str) {
        let last = self.data().and_then(|data| data.items.iter_mut().rfind(|item| item.is_token));
        if let Some(item) = last.filter(|item| item.kind == usual) {
            item.kind = role;
        }
    }

    /// Binds `parseData` in the source file.
    pub(super) fn store_parse_data(&mut self) {
        let (h, source, end) = (self.h, self.lexer.source, self.lexer.start);
        let Some(sources) = &mut self.sources else { return };
        let Some(mut data) = sources.data.take() else { return };
        data.add_comments(source, end);
        data.adopt_comments();
        let rows = data.items.iter().zip(1..).flat_map(|(item, number)| {
            let (from, to) = (sources.position(item.span.start), sources.position(item.span.end - 1));
            // The sixth is the parser's own code for the token, which `getParseData` drops.
            [from.line, from.column, to.line, to.column, item.is_token.into(), 0, number, item.parent]
        });
        let table = h.ints(rows.collect::<Vec<_>>());
        let text = |item: &Item| if item.is_token { &source[item.span.clone()] } else { "" };
        h.store_attr(table, Known::Dim, h.ints([8, data.items.len() as i32]));
        h.store_attr(table, "tokens", h.strings(data.items.iter().map(|item| item.kind)));
        h.store_attr(table, "text", h.strings(data.items.iter().map(text)));
        h.bind(sources.file, "parseData", h.with_class(table, &["parseData"])).unwrap_or_else(|error| error.raise());
    }
}
