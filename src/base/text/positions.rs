//! Finding patterns: `grepl`, and the functions that report where matches are.

use std::ops::Range;

use super::pattern::{Pattern, Syntax};
use super::text_argument;
use crate::base::prelude::*;
use crate::heap::Encoding;
use crate::os::pcre::Subject;
use smallvec::{SmallVec, smallvec};

const SIGNATURE: &str = "pattern, text, ignore.case = FALSE, perl = FALSE, fixed = FALSE, useBytes = FALSE";

pub const TABLE: &[Builtin] = &[
    function("grepl", "pattern, x, ignore.case = FALSE, perl = FALSE, fixed = FALSE, useBytes = FALSE", grepl),
    function("regexpr", SIGNATURE, regexpr),
    function("gregexpr", SIGNATURE, |rt, args| {
        each_text(rt, args, true, |search, found| search.describe(&rt.heap, found))
    }),
    function("regexec", SIGNATURE, |rt, args| {
        each_text(rt, args, false, |search, found| search.groups(&rt.heap, &found[0]))
    }),
    function(".allGroups", SIGNATURE, |rt, args| {
        each_text(rt, args, true, |search, found| {
            rt.heap.list(found.iter().map(|spans| search.groups(&rt.heap, spans)))
        })
    }),
    function(".findBytes", "pattern, x, offset, ignore.case, fixed, all", find_bytes),
];

/// The first string of an argument that should have only one.
pub fn only_string(rt: &Runtime, args: &Args, name: &str) -> Result<Sexp> {
    let strings = text_argument(rt, args, name)?.elts();
    if strings.len() > 1 {
        rt.heap.warn(format!("argument '{name}' has length > 1 and only the first element will be used"));
    }
    strings.first().copied().ok_or_else(|| args.invalid(name))
}

/// A pattern, ready for some texts.
pub struct Search {
    pub pattern: Pattern,
    pub is_na: bool,
    all_ascii: bool,
}

/// A match and then its groups, each as a start from 1 and a length.
type Spans = SmallVec<[(i32, i32); 2]>;

impl Search {
    pub fn new(rt: &Runtime, pattern: Sexp, mut syntax: Syntax, texts: &[Sexp]) -> Result<Self> {
        let strings = || texts.iter().chain([&pattern]);
        syntax.bytewise |= strings().any(|chars| chars.encoding() == Encoding::Bytes);
        let all_ascii = strings().all(|chars| chars.is_ascii() || chars.is_na_string());
        let bytes = if syntax.bytewise { pattern.bytes().into() } else { pattern.utf8_bytes() };
        let compiled =
            Pattern::new(&BaseState::of(rt).patterns, &bytes, syntax, texts.iter().map(|chars| chars.len() + 8).sum())?;
        Ok(Self { pattern: compiled, is_na: pattern.is_na_string(), all_ascii })
    }

    pub fn from_arguments(rt: &Runtime, args: &Args, texts: &[Sexp]) -> Result<Self> {
        let on = |name| args.get(name).map(|value| rt.heap.as_logical(value) == 1);
        let syntax = Syntax {
            fixed: on("fixed")?,
            perl: on("perl")?,
            ignore_case: on("ignore.case")?,
            bytewise: on("useBytes")?,
        };
        for (given, name) in [(syntax.ignore_case, "ignore.case"), (syntax.perl, "perl")] {
            if given && syntax.fixed {
                rt.heap.warn(format!("argument '{name} = TRUE' will be ignored"));
            }
        }
        Self::new(rt, only_string(rt, args, "pattern")?, syntax, texts)
    }

    pub fn bytes_of(&self, chars: Sexp) -> Bytes {
        if self.pattern.syntax.bytewise { chars.bytes().into() } else { chars.utf8_bytes() }
    }

    /// The bytes of element `index`, if they can be searched.
    pub fn subject<'a>(&self, bytes: &'a [u8], index: usize) -> Result<Subject<'a>> {
        let subject = Some(Subject::new(bytes)).filter(|subject| subject.is_valid() || self.pattern.syntax.bytewise);
        subject.ok_or_else(|| error!("input string {} is invalid in this locale", index + 1))
    }

    /// The first match or all of them. No match is one span of -1, and a missing string one of `NA`.
    fn matches(&mut self, h: &Heap, chars: Sexp, index: usize, all: bool) -> Result<Vec<Spans>> {
        let groups = self.pattern.group_count();
        if chars.is_na_string() || self.is_na {
            return Ok(vec![smallvec![(NA_INTEGER, NA_INTEGER); groups + 1]]);
        }
        let bytes = self.bytes_of(chars);
        let (subject, single) = (self.subject(&bytes, index)?, self.pattern.syntax.bytewise || chars.is_ascii());
        let count = |range: Range<usize>| {
            (if single { range.len() } else { bytes[range].iter().filter(|&b| b & 0xc0 != 0x80).count() }) as i32
        };
        let (mut found, mut from, mut known) = (Vec::new(), Some(0), (0, 1));
        while let Some(whole) = from.map(|from| self.pattern.find(subject, from)).transpose()?.flatten() {
            // Counting goes on from the last match, which keeps a long text linear.
            let place =
                |at: usize, (byte, place): (usize, i32)| place + count(byte.min(at)..at) - count(byte.min(at)..byte);
            known = (whole.start, place(whole.start, known));
            // A group that takes no part in a match is empty, at 0. Only a text with no match gives -1.
            let span =
                |group| self.pattern.group(group).map_or((0, 0), |range| (place(range.start, known), count(range)));
            found.push((0..=groups).map(span).collect());
            from = self.pattern.resume(subject, &whole).filter(|&next| all && next < subject.bytes().len());
        }
        self.pattern.report(h, index);
        Ok(if found.is_empty() { vec![smallvec![(-1, -1); groups + 1]] } else { found })
    }

    fn positions(&self, h: &Heap, spans: impl Iterator<Item = (i32, i32)> + Clone) -> Sexp {
        let starts = h.ints(spans.clone().map(|span| span.0));
        h.store_attr(starts, "match.length", h.ints(spans.map(|span| span.1)));
        h.store_attr(starts, "index.type", h.string("chars"));
        h.store_attr(starts, "useBytes", h.logical(self.pattern.syntax.bytewise || self.all_ascii))
    }

    /// Whole matches, with a row of captures for each under Perl's syntax.
    fn describe(&self, h: &Heap, found: &[Spans]) -> Sexp {
        let (starts, names) = (self.positions(h, found.iter().map(|spans| spans[0])), self.pattern.group_names());
        if self.pattern.syntax.perl && !names.is_empty() {
            for (attribute, is_start) in [("capture.start", true), ("capture.length", false)] {
                let spans = (1..=names.len()).flat_map(|group| found.iter().map(move |spans| spans[group]));
                let table = h.ints(spans.map(|span| if is_start { span.0 } else { span.1 }));
                h.store_attr(table, Known::Dim, h.ints([found.len() as i32, names.len() as i32]));
                h.store_attr(
                    starts,
                    attribute,
                    h.store_attr(table, Known::Dimnames, h.list([Sexp::NIL, h.strings(&names)])),
                );
            }
            h.store_attr(starts, "capture.names", h.strings(names));
        }
        starts
    }

    /// One match followed by its groups.
    fn groups(&self, h: &Heap, spans: &Spans) -> Sexp {
        let (names, shown) = (self.pattern.group_names(), if spans[0].0 > 0 { spans.len() } else { 1 });
        let starts = self.positions(h, spans[..shown].iter().copied());
        if shown > 1 && names.iter().any(|name| !name.is_empty()) {
            h.store_attr(starts, Known::Names, h.strings([String::new()].into_iter().chain(names)));
        }
        starts
    }
}

fn grepl(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let texts = text_argument(rt, args, "x")?.elts();
    let (mut search, result) = (Search::from_arguments(rt, args, &texts)?, rt.heap.vector(Type::Logical, texts.len()));
    for (index, (answer, chars)) in result.ints_mut().iter_mut().zip(texts).enumerate() {
        match search.subject(&search.bytes_of(chars), index) {
            _ if search.is_na => *answer = NA_INTEGER,
            Ok(subject) => *answer = i32::from(!chars.is_na_string() && search.pattern.is_match(subject)?),
            Err(invalid) => rt.heap.warn(invalid.to_string()),
        }
        search.pattern.report(&rt.heap, index);
    }
    Ok(result)
}

fn regexpr(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let texts = text_argument(rt, args, "text")?.elts();
    let mut search = Search::from_arguments(rt, args, &texts)?;
    let first = |(index, &chars)| Ok(search.matches(&rt.heap, chars, index, false)?.swap_remove(0));
    let found = texts.iter().enumerate().map(first).collect::<Result<Vec<_>>>()?;
    Ok(search.describe(&rt.heap, &found))
}

fn each_text(rt: &Runtime, args: &Args, all: bool, report: impl Fn(&Search, &[Spans]) -> Sexp) -> Result<Sexp> {
    let texts = text_argument(rt, args, "text")?.elts();
    let (mut search, result) = (Search::from_arguments(rt, args, &texts)?, rt.heap.vector(Type::List, texts.len()));
    for (index, &chars) in texts.iter().enumerate() {
        let found = search.matches(&rt.heap, chars, index, all)?;
        let answer = report(&search, &found);
        if found[0][0].0 == NA_INTEGER {
            ["index.type", "useBytes"].into_iter().for_each(|name| answer.remove_attr(name));
        }
        result.set_elt(index, answer);
    }
    Ok(result)
}

fn find_bytes(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let syntax =
        Syntax { fixed: args.flag("fixed")?, perl: false, ignore_case: args.flag("ignore.case")?, bytewise: true };
    let bytes = args.get("x")?.bytes();
    let (subject, all) = (Subject::new(&bytes), args.flag("all")?);
    let mut pattern = Pattern::new(&BaseState::of(rt).patterns, &args.first()?.bytes(), syntax, subject.bytes().len())?;
    let (mut found, mut from) =
        (Vec::new(), args.size("offset")?.checked_sub(1).filter(|&at| at < subject.bytes().len()));
    while let Some(whole) = from.map(|from| pattern.find(subject, from)).transpose()?.flatten() {
        from = pattern.resume(subject, &whole).filter(|&next| all && next < subject.bytes().len());
        found.push(whole);
    }
    let (starts, lengths) =
        (found.iter().map(|range| range.start as i32 + 1), found.iter().map(|range| range.len() as i32));
    Ok(rt.heap.named_list(&[("start", rt.heap.ints(starts)), ("length", rt.heap.ints(lengths))]))
}
