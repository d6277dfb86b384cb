//! R's three kinds of pattern: fixed text, Perl's syntax, and POSIX's extended syntax.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use super::extended::Extended;
use super::letter_class::LetterClass;
use crate::guard::Result;
use crate::os::minrx::Minrx;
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
    Posix(Box<Posix>),
}

pub struct Pattern {
    engine: Engine,
    pub syntax: Syntax,
    /// The class that it is, for much text, and the last match if that made it.
    class: Option<(LetterClass, Option<Range<usize>>)>,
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

fn speed_up(code: &mut Pcre) {
    // The machine code reads past its text, which valgrind would report.
    if !crate::check::is_under_valgrind() {
        code.accelerate();
    }
}

/// A pattern in the default syntax. PCRE2 is much the faster library, so it goes first, with a bound on its
/// backtracking. MinRX, which is linear, takes over past that bound and wherever POSIX may choose another match.
struct Posix {
    pattern: Extended,
    syntax: Syntax,
    accelerate: bool,
    /// For texts in ASCII, and for the rest, which need larger classes. Each is compiled on first use.
    quick: [Option<Pcre>; 2],
    linear: [Option<Minrx>; 2],
    /// The last character that the classes of the second linear pattern know. They are slow to compile whole.
    reach: u32,
    /// Which of those made the last match.
    was_wide: bool,
    was_linear: bool,
}

/// The steps that PCRE2 may take from one starting place.
const BACKTRACKING_BOUND: u32 = 5000;
/// Past this many bytes, a repeated group that is tried from each place would cost too much.
const LONG_TEXT: usize = 2000;

impl Posix {
    fn quick(&mut self, wide: bool) -> Result<&mut Pcre, String> {
        let flags = self.syntax.flags() | PCRE2_DOTALL | PCRE2_DOLLAR_ENDONLY | if wide { PCRE2_UCP } else { 0 };
        Ok(match &mut self.quick[usize::from(wide)] {
            Some(code) => code,
            slot => {
                let bound = self.pattern.is_regular().then(|| format!("(*LIMIT_MATCH={BACKTRACKING_BOUND})"));
                let code = slot.insert(Pcre::compile(
                    (bound.unwrap_or_default() + &self.pattern.as_perl(wide)).as_bytes(),
                    flags,
                )?);
                if self.accelerate {
                    speed_up(&mut *code);
                }
                code
            }
        })
    }

    /// Looks for a match. It is POSIX's own only if it must be `exact`.
    fn find(&mut self, subject: Subject, mut from: usize, exact: bool) -> Result<bool> {
        let (wide, is_regular) =
            (!self.syntax.bytewise && (self.pattern.is_wide || !subject.is_ascii()), self.pattern.is_regular());
        // A lazy repeat asks for the first match, not the longest.
        let may_differ = exact && is_regular && self.pattern.is_ambiguous && !self.pattern.is_lazy;
        (self.was_wide, self.was_linear) = (wide, false);
        if !(is_regular && !self.pattern.is_lazy && self.pattern.repeats_group && subject.bytes().len() > LONG_TEXT) {
            let code = self.quick(wide).map_err(|reason| error!("invalid regular expression, reason '{reason}'"))?;
            match code.find(subject, from) {
                Ok(true) if may_differ => from = code.group(0).map_or(from, |found| found.start),
                Err(_) if is_regular => {}
                answer => return answer,
            }
        }
        self.was_linear = true;
        if wide && self.reach < char::MAX.into() {
            // Another case of a letter may lie anywhere.
            let is_brief = !self.accelerate && !self.syntax.ignore_case;
            let last = str::from_utf8(subject.bytes()).ok().filter(|_| is_brief).and_then(|text| text.chars().max());
            let needed = u32::from(last.unwrap_or(char::MAX));
            if needed > self.reach {
                (self.reach, self.linear[1]) = (needed.next_power_of_two(), None);
            }
        }
        let reach = if wide { self.reach } else { 127 };
        let code = match &mut self.linear[usize::from(wide)] {
            Some(code) => code,
            slot => slot.insert(Minrx::compile(&self.pattern.as_posix(wide, reach), self.syntax.ignore_case, !wide)?),
        };
        code.find(subject.bytes(), from)
    }

    fn group(&self, index: usize) -> Option<Range<usize>> {
        match self.was_linear {
            true => self.linear[usize::from(self.was_wide)].as_ref()?.group(self.pattern.posix_group(index)?),
            false => self.quick[usize::from(self.was_wide)].as_ref()?.group(index),
        }
    }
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
                class: None,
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
            let pattern = Extended::read(text, syntax.bytewise)?;
            let syntax = Syntax { ignore_case: syntax.ignore_case || pattern.ignores_case, ..syntax };
            let (quick, linear) = Default::default();
            let mut posix =
                Posix { pattern, syntax, accelerate, quick, linear, reach: 127, was_wide: false, was_linear: false };
            posix.quick(false)?;
            Ok(Engine::Posix(Box::new(posix)))
        };
        let engine = known.filter(|_| accelerate == was_accelerated).map_or_else(compile, Ok).map_err(|reason| {
            error!("invalid regular expression '{}', reason '{reason}'", String::from_utf8_lossy(text))
        })?;
        let mut pattern = Self { engine, syntax, class: None, home: Some((recent.clone(), usage)) };
        let class =
            (workload > MUCH_TEXT).then(|| LetterClass::of(text, |letter| pattern.is_match(Subject::new(letter)).ok()));
        pattern.class = class.flatten().map(|class| (class, None));
        Ok(pattern)
    }

    pub fn is_match(&mut self, subject: Subject) -> Result<bool> {
        match &mut self.engine {
            _ if self.class.is_some() => Ok(self.find(subject, 0)?.is_some()),
            Engine::Perl(code) => code.find(subject, 0),
            Engine::Posix(posix) => posix.find(subject, 0, false),
            Engine::Fixed { .. } => Ok(self.find(subject, 0)?.is_some()),
        }
    }

    /// The first match at or after the byte `from`.
    #[inline]
    pub fn find(&mut self, subject: Subject, from: usize) -> Result<Option<Range<usize>>> {
        if let Some((class, found)) = &mut self.class {
            *found = subject.is_ascii().then(|| class.find(subject.bytes(), from)).flatten();
            if subject.is_ascii() {
                return Ok(found.clone());
            }
        }
        self.search(subject, from)
    }

    fn search(&mut self, subject: Subject, from: usize) -> Result<Option<Range<usize>>> {
        match &mut self.engine {
            Engine::Fixed { text, found } => {
                let Some(offset) = memchr::memmem::find(&subject.bytes()[from..], text) else { return Ok(None) };
                *found = from + offset;
            }
            Engine::Perl(code) => return Ok(code.find(subject, from)?.then(|| code.group(0)).flatten()),
            Engine::Posix(posix) => return Ok(posix.find(subject, from, true)?.then(|| posix.group(0)).flatten()),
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
            _ if let Some((_, Some(found))) = &self.class => (index == 0).then(|| found.clone()),
            Engine::Fixed { text, found } => (index == 0).then(|| *found..found + text.len()),
            Engine::Perl(code) => code.group(index),
            Engine::Posix(posix) => posix.group(index),
        }
    }

    pub fn group_count(&self) -> usize {
        match &self.engine {
            Engine::Fixed { .. } => 0,
            Engine::Perl(code) => code.group_count(),
            Engine::Posix(posix) => posix.quick[0].as_ref().map_or(0, Pcre::group_count),
        }
    }

    /// One name for each group, empty where it has none.
    pub fn group_names(&self) -> Vec<String> {
        match &self.engine {
            Engine::Fixed { .. } => Vec::new(),
            Engine::Perl(code) => code.group_names(),
            Engine::Posix(posix) => posix.quick[0].as_ref().map(Pcre::group_names).unwrap_or_default(),
        }
    }
}
