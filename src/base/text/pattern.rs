//! R's three kinds of pattern: fixed text, Perl's syntax, and POSIX's extended syntax.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use super::extended::Extended;
use crate::guard::Result;
use crate::heap::Heap;
use crate::os::pcre::*;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Syntax {
    pub fixed: bool,
    pub perl: bool,
    pub ignore_case: bool,
    pub bytewise: bool,
}

enum Engine {
    Fixed { text: Vec<u8>, found: usize },
    Perl(Pcre),
    Posix(Box<Extended>),
}

pub struct Pattern {
    engine: Engine,
    pub syntax: Syntax,
    /// Why PCRE2 gave up on a text, until that has been reported.
    failure: Option<String>,
    /// Where a compiled engine goes when its work is done.
    home: Option<(Recent, Usage)>,
}

/// A pattern's text, and about how many bytes it has searched.
struct Usage {
    text: Vec<u8>,
    workload: usize,
}

/// A runtime's compiled patterns that are not in use, the latest last.
#[derive(Clone, Default)]
pub struct Recent(Rc<RefCell<Vec<(Usage, Syntax, Engine)>>>);

const RECENT_COUNT: usize = 32;
/// Machine code repays its making over this many bytes.
const MUCH_TEXT: usize = 4096;

impl Recent {
    fn take(&self, text: &[u8], syntax: Syntax) -> Option<(Usage, Syntax, Engine)> {
        let mut patterns = self.0.borrow_mut();
        let position = patterns.iter().rposition(|known| known.0.text == text && known.1 == syntax)?;
        Some(patterns.remove(position))
    }
}

impl Drop for Pattern {
    fn drop(&mut self) {
        if let Some((recent, usage)) = self.home.take() {
            let engine = std::mem::replace(&mut self.engine, Engine::Fixed { text: Vec::new(), found: 0 });
            let mut patterns = recent.0.borrow_mut();
            if patterns.len() == RECENT_COUNT {
                patterns.remove(0);
            }
            patterns.push((usage, self.syntax, engine));
        }
    }
}

pub(super) fn speed_up(code: &mut Pcre) {
    // The machine code reads past its text, which valgrind would report.
    if !crate::check::is_under_valgrind() {
        code.accelerate();
    }
}

/// A search that reaches one of PCRE2's limits has found nothing.
fn found_or_noted(outcome: Result<bool>, failure: &mut Option<String>) -> bool {
    outcome.map_err(|reason| *failure = Some(reason.to_string())).unwrap_or(false)
}

impl Syntax {
    fn flags(self) -> u32 {
        (if self.ignore_case { PCRE2_CASELESS } else { 0 }) | if self.bytewise { 0 } else { PCRE2_UTF }
    }
}

impl Pattern {
    /// `workload` is about how many bytes will be searched.
    pub fn new(recent: &Recent, text: &[u8], syntax: Syntax, workload: usize) -> Result<Self> {
        let plain = !syntax.ignore_case && !text.iter().any(|byte| br"\^$.|?*+()[]{}".contains(byte));
        if syntax.fixed || plain {
            return Ok(Self {
                engine: Engine::Fixed { text: text.to_vec(), found: 0 },
                syntax,
                failure: None,
                home: None,
            });
        }
        let (mut usage, known) = match recent.take(text, syntax) {
            Some((usage, _, engine)) => (usage, Some(engine)),
            None => (Usage { text: text.to_vec(), workload: 0 }, None),
        };
        let was_accelerated = usage.workload > MUCH_TEXT;
        usage.workload = usage.workload.saturating_add(workload);
        let accelerate = usage.workload > MUCH_TEXT;
        let compile = || -> Result<Engine, String> {
            if syntax.perl {
                let mut code = Pcre::compile(text, syntax.flags())?;
                if accelerate {
                    speed_up(&mut code);
                }
                return Ok(Engine::Perl(code));
            }
            Ok(Engine::Posix(Box::new(Extended::compile(text, syntax.bytewise, syntax.ignore_case, accelerate)?)))
        };
        let engine = known.filter(|_| accelerate == was_accelerated).map_or_else(compile, Ok).map_err(|reason| {
            error!("invalid regular expression '{}', reason '{reason}'", String::from_utf8_lossy(text))
        })?;
        Ok(Self { engine, syntax, failure: None, home: Some((recent.clone(), usage)) })
    }

    pub fn is_empty(&self) -> bool {
        matches!(&self.engine, Engine::Fixed { text, .. } if text.is_empty())
    }

    pub fn is_match(&mut self, subject: Subject) -> Result<bool> {
        match &mut self.engine {
            Engine::Perl(code) => Ok(found_or_noted(code.find(subject, 0), &mut self.failure)),
            Engine::Posix(posix) => posix.find(subject, 0, false),
            Engine::Fixed { .. } => Ok(self.find(subject, 0)?.is_some()),
        }
    }

    /// The first match at or after the byte `from`.
    pub fn find(&mut self, subject: Subject, from: usize) -> Result<Option<Range<usize>>> {
        match &mut self.engine {
            Engine::Fixed { text, found } => {
                let offset = match text[..] {
                    [] => Some(0),
                    [byte] => memchr::memchr(byte, &subject.bytes()[from..]),
                    _ => memchr::memmem::find(&subject.bytes()[from..], text),
                };
                let Some(offset) = offset else { return Ok(None) };
                *found = from + offset;
            }
            Engine::Perl(code) => {
                return Ok(found_or_noted(code.find(subject, from), &mut self.failure)
                    .then(|| code.group(0))
                    .flatten());
            }
            Engine::Posix(posix) => return Ok(posix.find(subject, from, true)?.then(|| posix.group(0)).flatten()),
        }
        Ok(self.group(0))
    }

    /// Warns if the searches of element `index` were cut short.
    #[inline]
    pub fn report(&mut self, h: &Heap, index: usize) {
        if let Some(reason) = self.failure.take() {
            h.warn(format!("PCRE error\n\t'{reason}'\n\tfor element {}", index + 1));
        }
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
            Engine::Perl(code) => code.group(index),
            Engine::Posix(posix) => posix.group(index),
        }
    }

    pub fn group_count(&self) -> usize {
        match &self.engine {
            Engine::Fixed { .. } => 0,
            Engine::Perl(code) => code.group_count(),
            Engine::Posix(posix) => posix.group_count(),
        }
    }

    /// One name for each group, empty where it has none.
    pub fn group_names(&self) -> Vec<String> {
        match &self.engine {
            Engine::Fixed { .. } => Vec::new(),
            Engine::Perl(code) => code.group_names(),
            Engine::Posix(posix) => vec![String::new(); posix.group_count()],
        }
    }
}
