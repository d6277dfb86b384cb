//! R's default syntax of regular expressions: POSIX's extended one, with the additions of the TRE library.
//!
//! A pattern is read into pieces once, and spelled again for each of the two libraries that may run it. MinRX is linear
//! and finds POSIX's match and groups. PCRE2 is much the faster, so it answers wherever its match must be the same one,
//! with a bound on its backtracking.

mod classes;
mod overrun;
mod reading;
mod simple;
mod spelling;

use std::ops::Range;

use super::pattern::speed_up;
use crate::guard::Result;
use crate::os::minrx::Minrx;
use crate::os::pcre::*;
use overrun::Overrun;
use reading::{Assertion, Member, Piece};
use simple::Simple;

/// The steps that PCRE2 may take from one starting place.
const BACKTRACKING_BOUND: u32 = 5000;
/// Past this many bytes, a repeated group that is tried from each place would cost too much.
const LONG_TEXT: usize = 2000;

/// What decides which library runs a pattern.
#[derive(Clone, Copy, Default)]
struct Traits {
    /// Whether only a backtracking library can run it.
    needs_backtracking: bool,
    has_alternatives: bool,
    repeats_group: bool,
    /// Whether it names characters beyond ASCII.
    is_wide: bool,
}

impl Traits {
    fn of(pieces: &[Piece]) -> Self {
        let mut traits = Self::default();
        for (index, piece) in pieces.iter().enumerate() {
            match piece {
                Piece::BackReference(_) | Piece::Assertion(Assertion::LineStart | Assertion::LineEnd) => {
                    traits.needs_backtracking = true;
                }
                Piece::Bar => traits.has_alternatives = true,
                Piece::Repeat { .. } => traits.repeats_group |= matches!(pieces[index - 1], Piece::Close),
                Piece::Literal(128..) => traits.is_wide = true,
                Piece::Set { members, .. } => {
                    traits.is_wide |= members.iter().any(|member| matches!(member, Member::Range(_, 128..)));
                }
                _ => {}
            }
        }
        traits
    }

    /// Whether the first match that backtracking finds may not be POSIX's. With no choice between alternatives and
    /// no repeated group, greedy repeats all end as late as they can.
    fn is_ambiguous(self) -> bool {
        (self.has_alternatives || self.repeats_group) && !self.needs_backtracking
    }
}

/// Whether the match is the shortest one. In GNU R a lazy repeat holds back all that follows it, up to the next place
/// where a group that captures opens or closes.
fn ends_early(pieces: &[Piece]) -> bool {
    let (mut open, mut is_holding, mut has_passed_group) = (Vec::new(), false, false);
    for piece in pieces {
        match *piece {
            Piece::Repeat { lazy: true, .. } => (is_holding, has_passed_group) = (true, false),
            Piece::Open { captures } => {
                open.push(captures);
                has_passed_group |= captures;
            }
            Piece::Close => has_passed_group |= open.pop() == Some(true),
            Piece::Literal(_) | Piece::Any | Piece::Set { .. } if has_passed_group => is_holding = false,
            _ => {}
        }
    }
    is_holding
}

fn with_repeats(mut pieces: Vec<Piece>, are_lazy: bool) -> Vec<Piece> {
    for piece in &mut pieces {
        if let Piece::Repeat { lazy, .. } = piece {
            *lazy = are_lazy;
        }
    }
    pieces
}

fn enclosed(pieces: &[Piece], last: Piece) -> Vec<Piece> {
    [&[Piece::Open { captures: false }], pieces, &[Piece::Close, last]].concat()
}

pub struct Extended {
    pieces: Vec<Piece>,
    traits: Traits,
    bytewise: bool,
    accelerate: bool,
    /// For texts in ASCII, and for the rest, which need larger classes. Each is compiled on first use.
    quick: [Option<Pcre>; 2],
    /// The same, made to try every way to match at one place.
    exhaustive: [Option<Pcre>; 2],
    linear: [Option<(Minrx, Vec<usize>)>; 2],
    /// The last character that the classes of the second linear pattern know. They are slow to compile whole.
    reach: u32,
    /// The same pattern with any text in its gaps, if it has `{+}`.
    relaxed: Option<Box<Self>>,
    /// If a match may end early or late, the pattern that divides such a match among its groups.
    divider: Option<Box<Self>>,
    overrun: Option<Box<Overrun>>,
    /// Only for much text. If it made the last match, that is here.
    simple: Option<Simple>,
    simple_match: Option<Range<usize>>,
    /// Which of those made the last match, and where the text that it saw started.
    was_wide: bool,
    was_linear: bool,
    was_divided: bool,
    offset: usize,
}

impl Extended {
    /// The pattern, or the reason for refusing it.
    pub fn compile(text: &[u8], bytewise: bool, ignore_case: bool, accelerate: bool) -> Result<Self, String> {
        let mut pieces = reading::read(text, bytewise, ignore_case)?;
        let (mut relaxed, mut divider, mut overrun, traits) = (None, None, None, Traits::of(&pieces));
        let helper = |pieces| Box::new(Self::of_pieces(pieces, bytewise, accelerate));
        if pieces.iter().any(|piece| matches!(piece, Piece::Gap)) {
            // An approximate match knows no lazy repeats.
            pieces = with_repeats(pieces, false);
            let filled = pieces.iter().flat_map(|piece| match piece {
                Piece::Gap => vec![Piece::Any, Piece::Repeat { least: 0, most: None, lazy: false }],
                other => vec![other.clone()],
            });
            relaxed = Some(helper(filled.collect()));
        } else if ends_early(&pieces) && !traits.needs_backtracking {
            let has_groups = pieces.iter().any(|piece| matches!(piece, Piece::Open { captures: true }));
            let is_greedy = pieces.iter().any(|piece| matches!(piece, Piece::Repeat { lazy: false, .. }));
            divider = (has_groups && (is_greedy || traits.is_ambiguous()))
                .then(|| helper(enclosed(&pieces, Piece::Assertion(Assertion::End))));
            pieces = with_repeats(pieces, true);
            if traits.is_ambiguous() {
                // POSIX gives what is repeated lazily its shortest match.
                pieces = enclosed(&pieces, Piece::Repeat { least: 1, most: Some(1), lazy: true });
            }
        } else if !traits.needs_backtracking {
            overrun = Overrun::of(&pieces, bytewise, accelerate).map(Box::new);
            divider = overrun.is_some().then(|| helper(enclosed(&pieces, Piece::Assertion(Assertion::End))));
        }
        let simple = accelerate.then(|| Simple::of(&pieces)).flatten();
        let mut pattern = Self { relaxed, divider, overrun, simple, ..Self::of_pieces(pieces, bytewise, accelerate) };
        pattern.quick(false)?;
        Ok(pattern)
    }

    fn of_pieces(pieces: Vec<Piece>, bytewise: bool, accelerate: bool) -> Self {
        Self {
            traits: Traits::of(&pieces),
            pieces,
            bytewise,
            accelerate,
            quick: Default::default(),
            exhaustive: Default::default(),
            linear: Default::default(),
            reach: 127,
            relaxed: None,
            divider: None,
            overrun: None,
            simple: None,
            simple_match: None,
            was_divided: false,
            was_wide: false,
            was_linear: false,
            offset: 0,
        }
    }

    fn flags(&self, wide: bool) -> u32 {
        PCRE2_DOTALL | if self.bytewise { 0 } else { PCRE2_UTF } | if wide { PCRE2_UCP } else { 0 }
    }

    /// Whether no other way to match from the same start gets as far as `found`, which must then be POSIX's match.
    fn is_unrivalled(&mut self, subject: Subject, is_continued: bool, found: &Range<usize>) -> bool {
        let (wide, is_lazy) = (self.was_wide, |piece: &Piece| matches!(piece, Piece::Repeat { lazy: true, .. }));
        // POSIX has rules of its own for what is inside a repeated group.
        if self.traits.repeats_group || self.pieces.iter().any(is_lazy) {
            return false;
        }
        if self.exhaustive[usize::from(wide)].is_none() {
            let text = format!("(*LIMIT_MATCH={BACKTRACKING_BOUND})(?:{})(?C1)", spelling::as_perl(&self.pieces, wide));
            let mut code = Pcre::compile(text.as_bytes(), self.flags(wide) | PCRE2_ANCHORED | PCRE2_NO_AUTO_POSSESS);
            code.iter_mut().filter(|_| self.accelerate).for_each(speed_up);
            self.exhaustive[usize::from(wide)] = code.ok();
        }
        let Some(code) = &mut self.exhaustive[usize::from(wide)] else { return false };
        matches!(code.count_ways(subject, found.start, is_continued, found.end), Ok(1))
    }

    fn quick(&mut self, wide: bool) -> Result<&mut Pcre, String> {
        let flags = self.flags(wide);
        Ok(match &mut self.quick[usize::from(wide)] {
            Some(code) => code,
            slot => {
                let bound = (!self.traits.needs_backtracking).then(|| format!("(*LIMIT_MATCH={BACKTRACKING_BOUND})"));
                let text = bound.unwrap_or_default() + &spelling::as_perl(&self.pieces, wide);
                let code = slot.insert(Pcre::compile(text.as_bytes(), flags)?);
                if self.accelerate {
                    speed_up(&mut *code);
                }
                code
            }
        })
    }

    fn linear(&mut self, wide: bool, text: &[u8]) -> Result<&mut Minrx> {
        if wide && self.reach < char::MAX.into() {
            let last = str::from_utf8(text).ok().filter(|_| !self.accelerate).and_then(|text| text.chars().max());
            let needed = u32::from(last.unwrap_or(char::MAX));
            if needed > self.reach {
                (self.reach, self.linear[1]) = (needed.next_power_of_two(), None);
            }
        }
        let (code, _) = match &mut self.linear[usize::from(wide)] {
            Some(known) => known,
            slot => {
                let spelt = spelling::Posix::new(&self.pieces, wide, if wide { self.reach } else { 127 });
                slot.insert((Minrx::compile(&spelt.text, !wide)?, spelt.groups))
            }
        };
        Ok(code)
    }

    /// Looks for a match from the byte `from`. It is POSIX's own only if it must be `exact`.
    #[inline]
    pub fn find(&mut self, subject: Subject, from: usize, exact: bool) -> Result<bool> {
        self.simple_match = None;
        let Some(simple) = self.simple.as_ref().filter(|simple| simple.serves(subject)) else {
            return self.find_by_engine(subject, from, exact);
        };
        self.simple_match = simple.find(&subject.bytes()[from..]).map(|found| from + found.start..from + found.end);
        Ok(self.simple_match.is_some())
    }

    fn find_by_engine(&mut self, subject: Subject, from: usize, exact: bool) -> Result<bool> {
        // As in GNU R, a search that goes on sees nothing of the text before it, but knows that there was some.
        (self.offset, self.was_divided) = (from, false);
        let found = self.search(subject.slice(from..subject.bytes().len()), from > 0, exact)?;
        // A match with nothing inserted is the best, so only a text that has no other needs the gaps.
        if let Some(relaxed) = self.relaxed.as_mut().filter(|_| !found)
            && relaxed.find(subject, from, false)?
        {
            bail!("rsub does not support a match that needs the insertions of {{+}}");
        }
        if found && exact && self.divider.is_some() {
            self.was_divided = self.divide(subject, from)?;
        }
        Ok(found)
    }

    /// Settles where a match with lazy repeats ends. Says whether the divider now has its groups.
    fn divide(&mut self, subject: Subject, from: usize) -> Result<bool> {
        let Some(whole) = self.group(0) else { return Ok(false) };
        let span = self.overrun.as_ref().and_then(|overrun| self.group(overrun.group));
        let ends = match (&mut self.overrun, span) {
            (None, _) => vec![whole.end],
            (Some(overrun), Some(span)) if whole.end < subject.bytes().len() => {
                overrun.later_ends(subject, span, whole.end)?
            }
            (Some(_), _) => return Ok(false),
        };
        let Some(divider) = &mut self.divider else { return Ok(false) };
        for end in ends {
            if divider.find(subject.slice(0..end), from, true)? && divider.group(0) == Some(whole.start..end) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn search(&mut self, subject: Subject, is_continued: bool, exact: bool) -> Result<bool> {
        let (traits, mut from) = (self.traits, 0);
        let wide = !self.bytewise && (traits.is_wide || !subject.is_ascii());
        (self.was_wide, self.was_linear) = (wide, false);
        if traits.needs_backtracking || !traits.repeats_group || subject.bytes().len() <= LONG_TEXT {
            let code = self.quick(wide).map_err(|reason| error!("invalid regular expression, reason '{reason}'"))?;
            match code.find_in_rest(subject, is_continued) {
                Ok(true) if exact && traits.is_ambiguous() => {
                    let found = code.group(0).unwrap_or_default();
                    if self.is_unrivalled(subject, is_continued, &found) {
                        return Ok(true);
                    }
                    from = found.start;
                }
                Err(_) if !traits.needs_backtracking => {}
                answer => return answer,
            }
        }
        self.was_linear = true;
        self.linear(wide, subject.bytes())?.find(subject.bytes(), from, is_continued)
    }

    /// What a group took in the last match; group 0 is the whole.
    #[inline]
    pub fn group(&self, index: usize) -> Option<Range<usize>> {
        if let Some(whole) = &self.simple_match {
            return (index == 0 || index <= self.group_count()).then(|| whole.clone());
        } else if self.was_divided {
            return self.divider.as_ref()?.group(index);
        }
        let span = match &self.linear[usize::from(self.was_wide)] {
            Some((code, numbers)) if self.was_linear => code.group(*numbers.get(index)?),
            _ => self.quick[usize::from(self.was_wide)].as_ref()?.group(index),
        }?;
        Some(span.start + self.offset..span.end + self.offset)
    }

    pub fn group_count(&self) -> usize {
        self.quick[0].as_ref().map_or(0, Pcre::group_count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn picker() -> impl FnMut(&[&'static str]) -> &'static str {
        let mut state = 1u64;
        move |choices| {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            choices[(state >> 33) as usize % choices.len()]
        }
    }

    #[test]
    fn simple_patterns_match_as_the_engines_do() {
        let mut pick = picker();
        for round in 0..600 {
            let mut word = || [pick(&["a", "b", "[ab]"]), pick(&["", "a", "[b-c]"]), pick(&["", "", "cc"])].concat();
            let choice = [word(), word(), word()].join("|");
            let class = [pick(&["[ab]", "[^a]", r"\s", r"\W", "[[:upper:]]"]), pick(&["", "+"])].concat();
            let inside = if round % 2 == 0 { choice } else { class };
            let text = if round % 3 == 0 { format!("({inside})") } else { inside };
            let letters = ["a", "b", "c", "C", " ", "x", "x", "x", if round % 5 == 0 { "é" } else { "x" }];
            let subject: String = (0..round % 150).map(|_| pick(&letters)).collect();
            let compile = |accelerate| Extended::compile(text.as_bytes(), false, false, accelerate).unwrap();
            let (mut simple, mut general) = (compile(true), compile(false));
            assert!(simple.simple.is_some(), "{text}");
            for (from, _) in subject.char_indices() {
                let groups = |pattern: &mut Extended| {
                    let is_found = pattern.find(Subject::new(subject.as_bytes()), from, true).unwrap();
                    is_found.then(|| [0, 1, 2].map(|index| pattern.group(index)))
                };
                assert_eq!(groups(&mut simple), groups(&mut general), "{text} in '{subject}' from {from}");
            }
        }
    }

    /// Wherever PCRE2 answers alone, MinRX would have given the same match and groups.
    #[test]
    fn the_libraries_agree_wherever_pcre_answers() {
        let mut pick = picker();
        for _ in 0..2000 {
            let mut piece = || [pick(&["a", "b", ".", "[ab]", "[^a]", r"\w"]), pick(&["", "", "*", "+", "?", "{1,2}"])];
            let [first, second, third, fourth] = [piece(), piece(), piece(), piece()].map(|piece| piece.concat());
            let (start, bar, end) = (pick(&["", "^", r"\<"]), pick(&["", "", "|"]), pick(&["", "$", "|b+c"]));
            let text = format!("{start}{first}({second}{bar}b?)({third}){fourth}{end}");
            let subject: String = (0..8).map(|_| pick(&["a", "a", "b", "c", " "])).collect();
            let mut pattern = Extended::compile(text.as_bytes(), false, false, false).unwrap();
            let found = pattern.find(Subject::new(subject.as_bytes()), 0, true).unwrap();
            let groups = [0, 1, 2].map(|index| pattern.group(index));
            assert!(!pattern.was_linear || text.contains('|'));
            let linear = pattern.linear(false, &[]).unwrap();
            assert_eq!(linear.find(subject.as_bytes(), 0, false).unwrap(), found, "{text} in '{subject}'");
            assert!(!found || groups == [0, 1, 2].map(|index| linear.group(index)), "{text} in '{subject}'");
        }
    }
}
