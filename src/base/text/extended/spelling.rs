//! Writing a pattern's pieces for each of the two libraries.

use super::reading::{Assertion, Member, Piece, Unit};

fn repeat(least: u32, most: Option<u32>, lazy: bool) -> String {
    let counts = match (least, most) {
        (0, None) => "*".into(),
        (1, None) => "+".into(),
        (0, Some(1)) => "?".into(),
        (_, None) => format!("{{{least},}}"),
        (_, Some(most)) => format!("{{{least},{most}}}"),
    };
    counts + if lazy { "?" } else { "" }
}

/// Perl's syntax. Classes have only their ASCII members, unless it is `wide`.
pub fn as_perl(pieces: &[Piece], wide: bool) -> String {
    let unit = |unit: Unit| match char::from_u32(unit).filter(char::is_ascii_alphanumeric) {
        Some(plain) => plain.to_string(),
        None => format!("\\x{{{unit:x}}}"),
    };
    let range = |&(low, high): &(Unit, Unit)| format!("{}-{}", unit(low), unit(high));
    let member = |member: &Member| match *member {
        Member::Range(low, high) => range(&(low, high)),
        Member::Class(class) if wide && class.exceptions().is_some() => class.ranges(true).iter().map(range).collect(),
        Member::Class(class) => class.as_perl()[..=usize::from(wide)].concat(),
        Member::OtherCase(class) => class.other_case(wide).iter().map(range).collect(),
    };
    let spell = |piece: &Piece| match *piece {
        Piece::Literal(literal) => unit(literal),
        Piece::Any => ".".into(),
        Piece::Set { negated, ref members } => {
            format!("[{}{}]", if negated { "^" } else { "" }, members.iter().map(member).collect::<String>())
        }
        Piece::Open { captures } => if captures { "(" } else { "(?:" }.into(),
        Piece::Close => ")".into(),
        Piece::Bar => "|".into(),
        Piece::Repeat { least, most, lazy } => repeat(least, most, lazy),
        Piece::BackReference(group) => format!("\\g{{{group}}}"),
        Piece::Gap => String::new(),
        Piece::Assertion(assertion) => match assertion {
            Assertion::Start => "^",
            Assertion::End => r"\z",
            Assertion::LineStart => r"(?:^|(?<=\n))",
            Assertion::LineEnd => r"(?=\n|\z)",
            Assertion::WordStart => r"\b(?=\w)",
            Assertion::WordEnd => r"\b(?<=\w)",
            Assertion::Boundary => r"(?:\b|\A|\z)",
            Assertion::NoBoundary => r"(?<=.)\B(?=.)",
        }
        .into(),
    };
    pieces.iter().map(spell).collect()
}

/// A pattern in POSIX's syntax, where every group captures.
pub struct Posix {
    pub text: Vec<u8>,
    /// The number there of each group that R numbers, from the whole match on.
    pub groups: Vec<usize>,
    opened: usize,
    wide: bool,
}

impl Posix {
    /// The pattern is in UTF-8 if it is `wide`. Its classes are ranges, of the members up to `reach`.
    pub fn new(pieces: &[Piece], wide: bool, reach: Unit) -> Self {
        let mut out = Self { text: Vec::new(), groups: vec![0], opened: 0, wide };
        pieces.iter().for_each(|piece| out.spell(piece, reach));
        out
    }

    fn put(&mut self, unit: Unit, special: &[u8]) {
        match u8::try_from(unit) {
            Ok(byte) if special.contains(&byte) => self.text.extend([b'\\', byte]),
            Ok(byte) if !self.wide => self.text.push(byte),
            _ => self.text.extend(char::from_u32(unit).unwrap_or_default().encode_utf8(&mut [0; 4]).bytes()),
        }
    }

    fn syntax(&mut self, text: &str) {
        self.opened += text.matches('(').count();
        self.text.extend(text.bytes());
    }

    fn spell(&mut self, piece: &Piece, reach: Unit) {
        match *piece {
            Piece::Literal(unit) => self.put(unit, br"\^$.|?*+()[]{}"),
            Piece::Any => self.syntax("."),
            Piece::Set { negated, ref members } => {
                self.syntax(if negated { "[^" } else { "[" });
                members.iter().for_each(|&member| self.member(member, reach));
                self.syntax("]");
            }
            Piece::Open { captures } => {
                self.syntax("(");
                self.groups.extend(captures.then_some(self.opened));
            }
            Piece::Close => self.syntax(")"),
            Piece::Bar => self.syntax("|"),
            Piece::Repeat { least, most, lazy } => self.syntax(&repeat(least, most, lazy)),
            Piece::Gap => {}
            Piece::Assertion(Assertion::Start) => self.syntax("^"),
            Piece::Assertion(Assertion::End) => self.syntax("$"),
            Piece::Assertion(Assertion::WordStart) => self.syntax(r"\<"),
            Piece::Assertion(Assertion::WordEnd) => self.syntax(r"\>"),
            Piece::Assertion(Assertion::Boundary) => self.syntax(r"(\b|\`|\')"),
            Piece::Assertion(Assertion::NoBoundary) => self.syntax(r"\B"),
            Piece::Assertion(Assertion::LineStart | Assertion::LineEnd) | Piece::BackReference(_) => {
                unreachable!("only backtracking runs these")
            }
        }
    }

    fn member(&mut self, member: Member, reach: Unit) {
        let known = match member {
            Member::Range(low, high) => return self.range(low, high),
            Member::Class(class) => class.ranges(reach > 127),
            Member::OtherCase(class) => class.other_case(reach > 127),
        };
        known.iter().take_while(|range| range.0 <= reach).for_each(|&(low, high)| self.range(low, high));
    }

    fn range(&mut self, low: Unit, high: Unit) {
        // Text that is not wide has no larger units.
        let last = if self.wide { Unit::MAX } else { 255 };
        self.put(low.min(last), br"\^-[]");
        self.text.push(b'-');
        self.put(high.min(last), br"\^-[]");
    }
}
