//! Reading a pattern into pieces. Flags are applied here, so the libraries that run it need none.

use super::classes::{Class, other_cases};

/// A character's code, or a byte where the text is taken by bytes.
pub type Unit = u32;

#[derive(Clone, Copy)]
pub enum Member {
    Range(Unit, Unit),
    Class(Class),
    /// The letters whose other case is in a class.
    OtherCase(Class),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Assertion {
    Start,
    End,
    LineStart,
    LineEnd,
    WordStart,
    WordEnd,
    Boundary,
    NoBoundary,
}

#[derive(Clone)]
pub enum Piece {
    Literal(Unit),
    Any,
    Set {
        negated: bool,
        members: Vec<Member>,
    },
    Open {
        captures: bool,
    },
    Close,
    Bar,
    Assertion(Assertion),
    Repeat {
        least: u32,
        most: Option<u32>,
        lazy: bool,
    },
    BackReference(u32),
    /// Where `{+}` lets characters be inserted.
    Gap,
}

/// The largest count in a bound.
const REPEAT_LIMIT: u32 = 255;
const NEWLINE: Unit = b'\n' as Unit;
const BAD_BOUND: &str = "Invalid contents of {}";

#[derive(Clone, Copy, Default)]
struct Flags {
    ignore_case: bool,
    /// Whether `.`, `^`, `$` and negated sets stop at line ends.
    by_lines: bool,
    /// Whether repeats are lazy unless a `?` follows.
    lazy: bool,
}

/// A group that is not closed yet.
struct Group {
    start: usize,
    outer_flags: Flags,
    /// Whether it is what follows `(?i)`, and so ends with the group around it.
    is_implied: bool,
}

struct Reader<'a> {
    rest: &'a [char],
    bytewise: bool,
    flags: Flags,
    pieces: Vec<Piece>,
    groups: Vec<Group>,
    /// Where the pieces that a repeat would apply to start.
    operand: Option<usize>,
}

type Outcome<T = ()> = Result<T, &'static str>;

/// The pieces of a pattern, or the reason for refusing it.
pub fn read(text: &[u8], bytewise: bool, ignore_case: bool) -> Outcome<Vec<Piece>> {
    let units: Vec<char> = match bytewise {
        true => text.iter().map(|&byte| byte.into()).collect(),
        false => str::from_utf8(text).map_err(|_| "Invalid UTF-8")?.chars().collect(),
    };
    let flags = Flags { ignore_case, ..Flags::default() };
    let mut reader = Reader { rest: &units, bytewise, flags, pieces: Vec::new(), groups: Vec::new(), operand: None };
    while let Some(&first) = reader.rest.split_off_first() {
        reader.step(first)?;
    }
    reader.close_implied();
    if !reader.groups.is_empty() {
        return Err("Missing ')'");
    }
    let count = reader.pieces.iter().filter(|piece| matches!(piece, Piece::Open { captures: true })).count();
    if reader.pieces.iter().any(|piece| matches!(piece, &Piece::BackReference(group) if group as usize > count)) {
        return Err("Invalid back reference");
    }
    Ok(reader.pieces)
}

impl Reader<'_> {
    fn step(&mut self, first: char) -> Outcome {
        let by_lines = self.flags.by_lines;
        match first {
            '[' => self.bracket()?,
            '\\' => self.escape()?,
            '(' if self.takes('?') => self.options()?,
            '(' => self.open(true, false),
            ')' if self.groups.iter().any(|group| !group.is_implied) => {
                self.close_implied();
                self.close();
            }
            '|' => {
                self.pieces.push(Piece::Bar);
                self.operand = None;
            }
            '^' => self.assertion(if by_lines { Assertion::LineStart } else { Assertion::Start }),
            '$' => self.assertion(if by_lines { Assertion::LineEnd } else { Assertion::End }),
            '.' if by_lines => self.set(true, Vec::new()),
            '.' => self.atom(Piece::Any),
            '*' | '+' | '?' if matches!(self.rest, ['*' | '+', ..]) => {
                return Err("Invalid use of repetition operators");
            }
            '*' => self.repeat(0, None),
            '+' => self.repeat(1, None),
            '?' => self.repeat(0, Some(1)),
            '{' => self.bound()?,
            _ => self.letter(first),
        }
        Ok(())
    }

    fn takes(&mut self, wanted: char) -> bool {
        self.rest.strip_prefix(&[wanted]).map(|after| self.rest = after).is_some()
    }

    fn take_while(&mut self, most: usize, accepts: impl Fn(char) -> bool) -> String {
        let length = self.rest.iter().take(most).take_while(|&&next| accepts(next)).count();
        self.rest.split_off(..length).unwrap_or_default().iter().collect()
    }

    fn atom(&mut self, piece: Piece) {
        self.operand = Some(self.pieces.len());
        self.pieces.push(piece);
    }

    /// A repeat of an assertion leaves it as it is.
    fn assertion(&mut self, assertion: Assertion) {
        self.operand = None;
        self.pieces.push(Piece::Assertion(assertion));
    }

    fn letter(&mut self, letter: char) {
        match self.flags.ignore_case && letter.is_alphabetic() {
            true => self.set(false, vec![Member::Range(letter.into(), letter.into())]),
            false => self.atom(Piece::Literal(letter.into())),
        }
    }

    fn set(&mut self, negated: bool, mut members: Vec<Member>) {
        if self.flags.ignore_case {
            let others: Vec<_> = members.iter().flat_map(|&member| other_cases(member, self.bytewise)).collect();
            members.extend(others);
        }
        if negated && self.flags.by_lines {
            members.push(Member::Range(NEWLINE, NEWLINE));
        }
        self.atom(Piece::Set { negated, members });
    }

    fn open(&mut self, captures: bool, is_implied: bool) {
        self.groups.push(Group { start: self.pieces.len(), outer_flags: self.flags, is_implied });
        self.pieces.push(Piece::Open { captures });
        self.operand = None;
    }

    fn close(&mut self) {
        if let Some(group) = self.groups.pop() {
            self.pieces.push(Piece::Close);
            (self.operand, self.flags) = (Some(group.start), group.outer_flags);
        }
    }

    fn close_implied(&mut self) {
        while self.groups.last().is_some_and(|group| group.is_implied) {
            self.close();
        }
    }

    /// Reads what follows `(?`: a comment, or flags for a group or for the rest of this one.
    fn options(&mut self) -> Outcome {
        let (mut flags, mut on) = (self.flags, true);
        loop {
            match self.rest.split_off_first() {
                Some('i') => flags.ignore_case = on,
                Some('n') => flags.by_lines = on,
                Some('U') => flags.lazy = on,
                Some('r') => return Err("rsub does not support the flag (?r)"),
                Some('-') => on = false,
                Some('#') => {
                    self.take_while(usize::MAX, |next| next != ')');
                    return if self.takes(')') { Ok(()) } else { Err("Invalid regexp") };
                }
                Some(&end @ (':' | ')')) => {
                    self.open(false, end == ')');
                    self.flags = flags;
                    return Ok(());
                }
                _ => return Err("Invalid regexp"),
            }
        }
    }

    fn repeat(&mut self, least: u32, most: Option<u32>) {
        let lazy = self.takes('?') != self.flags.lazy;
        let Some(start) = self.operand else { return };
        if let Some(Piece::Repeat { .. }) = self.pieces.last() {
            self.pieces.insert(start, Piece::Open { captures: false });
            self.pieces.push(Piece::Close);
        }
        self.pieces.push(Piece::Repeat { least, most, lazy });
    }

    fn count(&mut self) -> Outcome<Option<u32>> {
        match &*self.take_while(usize::MAX, |next| next.is_ascii_digit()) {
            "" => Ok(None),
            digits => digits.parse().ok().filter(|&count| count <= REPEAT_LIMIT).map(Some).ok_or(BAD_BOUND),
        }
    }

    /// Reads what follows `{`: counts, or the edits of an approximate match.
    fn bound(&mut self) -> Outcome {
        if self.takes('}') {
            return Err(BAD_BOUND);
        }
        let least = self.count()?;
        let most = if self.takes(',') { self.count()? } else { least };
        let edits = self.take_while(usize::MAX, |next| " ,+-#~<ids".contains(next) || next.is_ascii_digit());
        if !self.takes('}') {
            return Err(if self.rest.is_empty() { "Missing '}'" } else { BAD_BOUND });
        }
        match (least, most, edits.trim_matches(' ')) {
            (Some(least), Some(most), _) if least > most => return Err(BAD_BOUND),
            (Some(least), most, "") => self.repeat(least, most),
            // GNU R allows one more than is written.
            (None, Some(most), "") => self.repeat(0, Some(most + 1)),
            (None, None, "") => self.repeat(1, Some(1)),
            (None, None, "+") if self.operand.is_some_and(|start| start + 1 == self.pieces.len()) => {
                self.pieces.insert(self.pieces.len() - 1, Piece::Gap);
                self.operand = None;
            }
            (.., edits) if edits.contains(['+', '-', '#', '~', '<']) => {
                return Err("rsub supports no approximate settings but {+} after one character");
            }
            _ => return Err(BAD_BOUND),
        }
        Ok(())
    }

    /// Reads a bracket expression after its `[`. A backslash is an ordinary character there.
    fn bracket(&mut self) -> Outcome {
        let (negated, mut members) = (self.takes('^'), Vec::new());
        while members.is_empty() || !self.takes(']') {
            let (member, length) = match *self.rest {
                [] => return Err("Missing ']'"),
                [low, '-', high, ..] if high != ']' && high < low => return Err("Invalid character range"),
                [low, '-', high, ..] if high != ']' => (Member::Range(low.into(), high.into()), 3),
                ['[', '.' | '=', ..] => return Err("Unknown collating element"),
                ['[', ':', ..] => {
                    let name: String = self.rest[2..].iter().take_while(|&&c| c != ':').collect();
                    let class = Class::named(&name).filter(|_| self.rest.get(name.len() + 3) == Some(&']'));
                    (Member::Class(class.ok_or("Unknown character class name")?), name.len() + 4)
                }
                ['-', next, ..] if next != ']' && !members.is_empty() => return Err("Invalid character range"),
                [only, ..] => (Member::Range(only.into(), only.into()), 1),
            };
            members.push(member);
            self.rest = &self.rest[length..];
        }
        self.set(negated, members);
        Ok(())
    }

    /// Reads an escape after its backslash.
    fn escape(&mut self) -> Outcome {
        let &letter = self.rest.split_off_first().ok_or("Trailing backslash")?;
        match letter {
            'd' | 'D' => self.set(letter == 'D', vec![Member::Class(Class::Digit)]),
            's' | 'S' => self.set(letter == 'S', vec![Member::Class(Class::Space)]),
            'w' | 'W' => {
                self.set(letter == 'W', vec![Member::Class(Class::Alnum), Member::Range('_'.into(), '_'.into())]);
            }
            'b' => self.assertion(Assertion::Boundary),
            'B' => self.assertion(Assertion::NoBoundary),
            '<' => self.assertion(Assertion::WordStart),
            '>' => self.assertion(Assertion::WordEnd),
            '0' => self.operand = None,
            '1'..='9' => self.atom(Piece::BackReference(Unit::from(letter) - Unit::from('0'))),
            'Q' => {
                while let Some(&next) = self.rest.split_off_first() {
                    if next == '\\' && self.takes('E') {
                        break;
                    }
                    self.letter(next);
                }
            }
            'x' => {
                let is_long = self.takes('{');
                let digits = self.take_while(if is_long { usize::MAX } else { 2 }, |next| next.is_ascii_hexdigit());
                if is_long && !self.takes('}') {
                    return Err("Missing '}'");
                }
                self.atom(Piece::Literal(Unit::from_str_radix(&format!("0{digits}"), 16).map_err(|_| BAD_BOUND)?));
            }
            _ => {
                let control = "aefnrt".find(letter).map(|index| b"\x07\x1b\x0c\n\r\t"[index].into());
                self.atom(Piece::Literal(control.unwrap_or(letter.into())));
            }
        }
        Ok(())
    }
}
