//! R's three kinds of pattern: fixed text, Perl's syntax, and POSIX's extended syntax, which is rewritten as Perl's.

use std::ops::Range;

use super::pcre::*;
use crate::guard::Result;

#[derive(Clone, Copy, Default)]
pub struct Syntax {
    pub fixed: bool,
    pub perl: bool,
    pub ignore_case: bool,
    pub bytewise: bool,
}

enum Engine {
    Fixed { text: Vec<u8>, found: usize },
    Regex { code: Pcre, longest: bool },
}

pub struct Pattern {
    engine: Engine,
    pub syntax: Syntax,
}

/// Copies a bracket expression, whose `[` has been read. A backslash is an ordinary character there.
fn copy_bracket<'a>(mut rest: &'a [u8], out: &mut Vec<u8>) -> Result<&'a [u8], String> {
    out.push(b'[');
    if let [b'^', after @ ..] = rest {
        out.push(b'^');
        rest = after;
    }
    let opened = out.len();
    loop {
        let length = match rest {
            [] => return Err("Missing ']'".into()),
            [b']', after @ ..] if out.len() > opened => {
                out.push(b']');
                return Ok(after);
            }
            [b'[', b':', ..] => {
                rest.windows(2).position(|pair| pair == b":]").ok_or("Unknown character class name")? + 2
            }
            [b'\\' | b'[' | b']' | b':' | b'.' | b'=', ..] => {
                out.push(b'\\');
                1
            }
            [b'-', ..] if out.ends_with(b":]") => {
                out.push(b'\\');
                1
            }
            _ => 1,
        };
        out.extend(&rest[..length]);
        rest = &rest[length..];
    }
}

/// An extended regular expression in Perl's syntax, and whether a later alternative could give a longer match.
fn translate(mut rest: &[u8]) -> Result<(Vec<u8>, bool), String> {
    let mut out = Vec::with_capacity(rest.len() + 8);
    let (mut alternatives, mut lazy, mut has_operand, mut depth) = (false, false, false, 0);
    while let [first, after @ ..] = rest {
        let (text, length): (&[u8], usize) = match rest {
            [b'[', ..] => {
                rest = copy_bracket(after, &mut out)?;
                has_operand = true;
                continue;
            }
            [b'\\'] => return Err("Trailing backslash".into()),
            [b'\\', b'<', ..] => (br"\b(?=\w)", 2),
            [b'\\', b'>', ..] => (br"\b(?<=\w)", 2),
            [b'\\', c, ..] if !c.is_ascii() || c.is_ascii_alphabetic() && !b"abBdDeEfnQrsStwWx".contains(c) => {
                (&rest[1..2], 2)
            }
            [b'\\', ..] => (&rest[..2], 2),
            [b'(', b'?', b'=' | b'!' | b'<', ..] => return Err("Invalid regexp".into()),
            [b'(', b'?', ..] => (b"(?", 2),
            [b')', ..] if depth == 0 => (br"\)", 1),
            [b'*' | b'+' | b'?', ..] if !has_operand => (b"", 1),
            [b'{', b',', ..] => (b"{0,", 2),
            _ => (&rest[..1], 1),
        };
        depth += i32::from(*first == b'(') - i32::from(text == b")");
        alternatives |= *first == b'|';
        lazy |= matches!(rest, [b'*' | b'+' | b'?' | b'}', b'?', ..]);
        has_operand = !matches!(text, b"" | b"(" | b"|" | b"^");
        out.extend(text);
        rest = &rest[length..];
    }
    if depth > 0 { Err("Missing ')'".into()) } else { Ok((out, alternatives && !lazy)) }
}

impl Pattern {
    /// `workload` is about how many bytes will be searched.
    pub fn new(text: &[u8], syntax: Syntax, workload: usize) -> Result<Self> {
        let plain = !syntax.ignore_case && !text.iter().any(|byte| br"\^$.|?*+()[]{}".contains(byte));
        if syntax.fixed || plain {
            return Ok(Self { engine: Engine::Fixed { text: text.to_vec(), found: 0 }, syntax });
        }
        let flag = |on: bool, flag: u32| if on { flag } else { 0 };
        let flags = flag(syntax.ignore_case, PCRE2_CASELESS) | flag(!syntax.bytewise, PCRE2_UTF);
        let compiled = if syntax.perl {
            Pcre::compile(text, flags).map(|code| (code, false))
        } else {
            let flags = flags | PCRE2_DOTALL | PCRE2_DOLLAR_ENDONLY | flag(!syntax.bytewise, PCRE2_UCP);
            translate(text).and_then(|(text, longest)| Ok((Pcre::compile(&text, flags)?, longest)))
        };
        let (mut code, longest) = compiled.map_err(|reason| {
            error!("invalid regular expression '{}', reason '{reason}'", String::from_utf8_lossy(text))
        })?;
        if workload > 4096 {
            code.accelerate();
        }
        Ok(Self { engine: Engine::Regex { code, longest }, syntax })
    }

    pub fn is_match(&mut self, subject: Subject) -> Result<bool> {
        match &mut self.engine {
            Engine::Regex { code, .. } => code.find(subject, 0),
            Engine::Fixed { .. } => Ok(self.find(subject, 0)?.is_some()),
        }
    }

    /// The first match at or after the byte `from`.
    pub fn find(&mut self, subject: Subject, from: usize) -> Result<Option<Range<usize>>> {
        match &mut self.engine {
            Engine::Fixed { text, found } => {
                let Some(offset) = memchr::memmem::find(&subject.bytes()[from..], text) else { return Ok(None) };
                *found = from + offset;
            }
            Engine::Regex { code, longest } => {
                if !code.find(subject, from)? {
                    return Ok(None);
                }
                if *longest {
                    code.lengthen(subject)?;
                }
            }
        }
        Ok(self.group(0))
    }

    /// Where the search goes on after `found`, which may be the text's end. An empty match moves on by a character.
    pub fn resume(&self, subject: Subject, found: &Range<usize>) -> Option<usize> {
        let text = subject.bytes();
        let mut next = found.end + usize::from(found.is_empty());
        while !self.syntax.bytewise && text.get(next).is_some_and(|byte| byte & 0xc0 == 0x80) {
            next += 1;
        }
        (next <= text.len()).then_some(next)
    }

    /// What a group took in the last match; group 0 is the whole.
    pub fn group(&self, index: usize) -> Option<Range<usize>> {
        match &self.engine {
            Engine::Fixed { text, found } => (index == 0).then(|| *found..found + text.len()),
            Engine::Regex { code, .. } => code.group(index),
        }
    }

    /// One name for each group, empty where it has none.
    pub fn group_names(&self) -> Vec<String> {
        match &self.engine {
            Engine::Fixed { .. } => Vec::new(),
            Engine::Regex { code, .. } => code.group_names(),
        }
    }
}
