//! Two common kinds of pattern that need no engine: a class of characters, and a choice among words.

use std::ops::Range;

use aho_corasick::{AhoCorasick, MatchKind, packed};

use super::reading::{Member, Piece, Unit};
use crate::os::pcre::Subject;

/// The most words that the classes within a choice are multiplied out to.
const MOST_SPELLINGS: usize = 16;
/// Vector instructions repay their start on a text of this many bytes.
const LONG_TEXT: usize = 64;

pub enum Simple {
    /// One member of a class, or as many as follow each other. It is only for texts in ASCII.
    Class {
        members: [bool; 128],
        repeats: bool,
    },
    Words {
        automaton: AhoCorasick,
        vectorised: Option<Box<packed::Searcher>>,
    },
}

fn contains(member: Member, unit: Unit) -> bool {
    let within = |&(low, high): &(Unit, Unit)| (low..=high).contains(&unit);
    match member {
        Member::Range(low, high) => within(&(low, high)),
        Member::Class(class) => class.ranges(false).iter().any(within),
        Member::OtherCase(class) => class.other_case(false).iter().any(within),
    }
}

/// The bytes that a piece stands for, if it is one character and all of those are in ASCII.
fn choices(piece: &Piece) -> Option<Vec<u8>> {
    let range = |member: &Member| match *member {
        Member::Range(low, high @ ..128) => Some(low as u8..=high as u8),
        _ => None,
    };
    match piece {
        &Piece::Literal(unit @ ..128) => Some(vec![unit as u8]),
        Piece::Set { negated: false, members } => {
            Some(members.iter().map(range).collect::<Option<Vec<_>>>()?.into_iter().flatten().collect())
        }
        _ => None,
    }
}

/// Each text that one alternative matches.
fn spellings(pieces: &[Piece]) -> Option<Vec<Vec<u8>>> {
    (!pieces.is_empty()).then_some(())?;
    let mut words = vec![Vec::new()];
    for piece in pieces {
        let bytes = choices(piece).filter(|bytes| bytes.len() * words.len() <= MOST_SPELLINGS)?;
        words = words.iter().flat_map(|word| bytes.iter().map(|&byte| [word, &[byte][..]].concat())).collect();
    }
    Some(words)
}

impl Simple {
    /// A pattern has at most one group here, which is the whole match.
    pub fn of(pieces: &[Piece]) -> Option<Self> {
        let pieces = match pieces {
            [Piece::Open { .. }, inside @ .., Piece::Close] => inside,
            _ => pieces,
        };
        match pieces {
            [set] => Self::class(set, false),
            [set, Piece::Repeat { least: 1, most: None, lazy: false }] => Self::class(set, true),
            _ => Self::words(pieces),
        }
    }

    fn class(set: &Piece, repeats: bool) -> Option<Self> {
        let Piece::Set { negated, members } = set else { return None };
        let is_member = |unit: usize| members.iter().any(|&member| contains(member, unit as Unit)) != *negated;
        Some(Self::Class { members: std::array::from_fn(is_member), repeats })
    }

    fn words(pieces: &[Piece]) -> Option<Self> {
        let alternatives = pieces.split(|piece| matches!(piece, Piece::Bar)).map(spellings);
        let alternatives = alternatives.collect::<Option<Vec<_>>>().filter(|all| all.len() > 1)?;
        let words = alternatives.concat();
        let automaton = AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(&words).ok()?;
        let mut vectorised = packed::Config::new().match_kind(packed::MatchKind::LeftmostLongest).builder();
        Some(Self::Words { automaton, vectorised: vectorised.extend(&words).build().map(Box::new) })
    }

    pub fn serves(&self, subject: Subject) -> bool {
        subject.is_ascii() || matches!(self, Self::Words { .. })
    }

    /// POSIX's match in a text that it serves.
    #[inline]
    pub fn find(&self, text: &[u8]) -> Option<Range<usize>> {
        match self {
            Self::Class { members, repeats } => {
                let is_member = |byte: &u8| members[usize::from(byte & 0x7f)];
                let start = text.iter().position(is_member)?;
                let length = if *repeats { text[start..].iter().take_while(|byte| is_member(byte)).count() } else { 1 };
                Some(start..start + length)
            }
            Self::Words { vectorised: Some(searcher), .. } if text.len() >= LONG_TEXT => {
                Some(searcher.find(text)?.range())
            }
            Self::Words { automaton, .. } => Some(automaton.find(text)?.range()),
        }
    }
}
