//! Named classes of characters, as the C library's UTF-8 locale has them, and the other case of letters.

use std::sync::OnceLock;

use super::reading::{Member, Unit};
use crate::base::text::letters::{lower, upper};
use crate::os::pcre::{PCRE2_UTF, Pcre, Subject};

#[derive(Clone, Copy, PartialEq)]
pub enum Class {
    Alnum,
    Alpha,
    Blank,
    Cntrl,
    Digit,
    Graph,
    Lower,
    Print,
    Punct,
    Space,
    Upper,
    Xdigit,
}

const CLASSES: [(Class, &str); 12] = [
    (Class::Alnum, "alnum"),
    (Class::Alpha, "alpha"),
    (Class::Blank, "blank"),
    (Class::Cntrl, "cntrl"),
    (Class::Digit, "digit"),
    (Class::Graph, "graph"),
    (Class::Lower, "lower"),
    (Class::Print, "print"),
    (Class::Punct, "punct"),
    (Class::Space, "space"),
    (Class::Upper, "upper"),
    (Class::Xdigit, "xdigit"),
];

/// No later character has a case.
const LAST_CASED: char = '\u{1e943}';

type Ranges = Vec<(Unit, Unit)>;

impl Class {
    pub fn named(name: &str) -> Option<Self> {
        CLASSES.iter().find(|class| class.1 == name).map(|class| class.0)
    }

    /// What Perl's spelling of the others takes in too. Such a class is written as its ranges.
    pub fn exceptions(self) -> Option<&'static str> {
        match self {
            Self::Alpha => Some("[0-9]"),
            Self::Punct => Some(r"[\p{Alphabetic}\p{Nd}]"),
            _ => None,
        }
    }

    /// The members in Perl's syntax: those in ASCII, and the others.
    pub fn as_perl(self) -> [&'static str; 2] {
        match self {
            Self::Alnum => ["0-9A-Za-z", r"\p{Alphabetic}\p{Nd}"],
            Self::Alpha => ["A-Za-z", r"\p{Alphabetic}\p{Nd}"],
            Self::Blank => [r"\t ", r"\x{1680}\x{2000}-\x{2006}\x{2008}-\x{200a}\x{205f}\x{3000}"],
            Self::Cntrl => [r"\x00-\x1f\x7f", r"\x{80}-\x{9f}\x{2028}\x{2029}"],
            Self::Digit => ["0-9", ""],
            Self::Graph => ["!-~", r"\p{L}\p{M}\p{N}\p{P}\p{S}\p{Cf}\p{Co}\x{a0}\x{2007}\x{202f}"],
            Self::Lower => ["a-z", r"\p{Lowercase}\x{1c5}\x{1c8}\x{1cb}\x{1f2}"],
            Self::Print => [" -~", r"\p{L}\p{M}\p{N}\p{P}\p{S}\p{Cf}\p{Co}\p{Zs}"],
            Self::Punct => [r"!-/:-@\[-`{-~", Self::Graph.as_perl()[1]],
            Self::Space => [r"\t-\r ", r"\x{1680}\x{2000}-\x{2006}\x{2008}-\x{200a}\x{2028}\x{2029}\x{205f}\x{3000}"],
            Self::Upper => ["A-Z", r"\p{Uppercase}\p{Lt}"],
            Self::Xdigit => ["0-9A-Fa-f", ""],
        }
    }

    /// The members, as PCRE2 finds them among all characters, so that both libraries agree.
    pub fn ranges(self, wide: bool) -> &'static [(Unit, Unit)] {
        static KNOWN: [[OnceLock<Ranges>; 2]; CLASSES.len()] = [const { [const { OnceLock::new() }; 2] }; _];
        KNOWN[self as usize][usize::from(wide)].get_or_init(|| {
            let all: String = ('\0'..=if wide { char::MAX } else { '\x7f' }).collect();
            let unless = self.exceptions().map(|exceptions| format!("(?!{exceptions})")).unwrap_or_default();
            let run = format!("(?:{unless}[{}]){{1,64}}+", self.as_perl().concat());
            let mut run = Pcre::compile(run.as_bytes(), PCRE2_UTF).expect("a class is valid");
            if wide {
                run.accelerate();
            }
            let (subject, mut members, mut from) = (Subject::new(all.as_bytes()), String::new(), 0);
            while let Some(found) = run.find(subject, from).unwrap_or(false).then(|| run.group(0)).flatten() {
                from = found.end;
                members += &all[found];
            }
            as_ranges(members.chars())
        })
    }

    /// The letters whose other case is in this class, which is `Lower` or `Upper`.
    pub fn other_case(self, wide: bool) -> &'static [(Unit, Unit)] {
        static KNOWN: [[OnceLock<Ranges>; 2]; 2] = [const { [const { OnceLock::new() }; 2] }; 2];
        let change = if self == Self::Upper { upper } else { lower };
        KNOWN[usize::from(self == Self::Upper)][usize::from(wide)].get_or_init(|| {
            as_ranges(('\0'..=if wide { LAST_CASED } else { '\x7f' }).filter(|&letter| change(letter) != letter))
        })
    }
}

fn as_ranges(letters: impl Iterator<Item = char>) -> Ranges {
    let mut ranges = Ranges::new();
    for unit in letters.map(Unit::from) {
        match ranges.last_mut() {
            Some(last) if last.1 + 1 == unit => last.1 = unit,
            _ => ranges.push((unit, unit)),
        }
    }
    ranges
}

/// What a member of a set also stands for when case is ignored.
pub fn other_cases(member: Member, bytewise: bool) -> Vec<Member> {
    match member {
        Member::Class(class @ (Class::Lower | Class::Upper)) => vec![Member::OtherCase(class)],
        Member::Range(low, high) => {
            let last = if bytewise { '\x7f' } else { LAST_CASED };
            let letters = (low..=high.min(last.into())).filter_map(char::from_u32);
            let others = letters.flat_map(|letter| [lower(letter), upper(letter)].into_iter().find(|&c| c != letter));
            as_ranges(others).into_iter().map(|(low, high)| Member::Range(low, high)).collect()
        }
        _ => Vec::new(),
    }
}
