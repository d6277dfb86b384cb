//! R's default syntax of regular expressions: POSIX's extended one, with some of Perl's escapes.
//!
//! A pattern is read into pieces once, and spelled again for each of the two libraries that may run it.

use std::sync::OnceLock;

use crate::os::pcre::{PCRE2_UTF, Pcre, Subject};

/// The members of each class in Perl's syntax: those in ASCII, and the others as the C library's UTF-8 locale has them.
const CLASSES: [(&str, &str, &str); 13] = [
    ("alnum", "0-9A-Za-z", r"\p{Alphabetic}\p{Nd}"),
    ("alpha", "A-Za-z", r"\p{Alphabetic}"),
    ("blank", r"\t ", r"\x{1680}\x{2000}-\x{2006}\x{2008}-\x{200a}\x{205f}\x{3000}"),
    ("cntrl", r"\x00-\x1f\x7f", r"\x{80}-\x{9f}\x{2028}\x{2029}"),
    ("digit", "0-9", ""),
    ("graph", "!-~", r"\p{L}\p{M}\p{N}\p{P}\p{S}\p{Cf}\p{Co}\x{a0}\x{2007}\x{202f}"),
    ("lower", "a-z", r"\p{Lowercase}"),
    ("print", " -~", r"\p{L}\p{M}\p{N}\p{P}\p{S}\p{Cf}\p{Co}\p{Zs}"),
    ("punct", r"!-/:-@\[-`{-~", r"\p{P}\p{S}\p{No}\p{Me}\p{Cf}\p{Co}\x{a0}\x{2007}\x{202f}\x{300}-\x{344}"),
    ("space", r"\t-\r ", r"\x{1680}\x{2000}-\x{2006}\x{2008}-\x{200a}\x{2028}\x{2029}\x{205f}\x{3000}"),
    ("upper", "A-Z", r"\p{Uppercase}"),
    ("xdigit", "0-9A-Fa-f", ""),
    ("word", "0-9A-Z_a-z", r"\p{Alphabetic}\p{Nd}"),
];

/// A character's code, or a byte where the text is taken by bytes.
type Unit = u32;

enum Member {
    Range(Unit, Unit),
    /// A place in `CLASSES`.
    Class(usize),
}

enum Piece {
    Literal(Unit),
    Set {
        negated: bool,
        members: Vec<Member>,
    },
    Open {
        captures: bool,
    },
    /// Brackets, bars, anchors and repeats, in Perl's spelling and in POSIX's.
    Operator(String, String),
    /// A back-reference, or a change of flags in the middle, which only a backtracking library can run.
    PerlOnly(String),
}

#[derive(Default)]
pub struct Extended {
    pieces: Vec<Piece>,
    /// Whether it starts with `(?i)`.
    pub ignores_case: bool,
    /// Whether the first match that backtracking finds may not be POSIX's. With no choice between alternatives and
    /// no repeated group, greedy repeats all end as late as they can.
    pub is_ambiguous: bool,
    pub repeats_group: bool,
    pub is_lazy: bool,
    /// Whether it may name characters beyond ASCII.
    pub is_wide: bool,
}

fn class_named(name: &str) -> Option<Member> {
    CLASSES.iter().position(|class| class.0 == name).map(Member::Class)
}

/// Reads a bracket expression after its `[`. A backslash is an ordinary character there.
fn bracket(rest: &mut &[char]) -> Result<Piece, &'static str> {
    let negated = rest.first() == Some(&'^');
    let mut members = Vec::new();
    *rest = &rest[usize::from(negated)..];
    loop {
        let (member, length) = match **rest {
            [] => return Err("Missing ']'"),
            [']', ..] if !members.is_empty() => break,
            ['[', ':', ..] => {
                let name: String = rest[2..].iter().take_while(|&&c| c != ':').collect();
                let class = class_named(&name).filter(|_| rest.get(name.len() + 3) == Some(&']'));
                (class.ok_or("Unknown character class name")?, name.len() + 4)
            }
            [low, '-', high, ..] if high != ']' && high < low => return Err("Invalid character range"),
            [low, '-', high, ..] if high != ']' => (Member::Range(low.into(), high.into()), 3),
            [only, ..] => (Member::Range(only.into(), only.into()), 1),
        };
        members.push(member);
        *rest = &rest[length..];
    }
    *rest = &rest[1..];
    Ok(Piece::Set { negated, members })
}

/// Takes the characters before `end`, and that too.
fn take_until(rest: &mut &[char], end: &[char]) -> String {
    let length = rest.windows(end.len()).position(|window| window == end).unwrap_or(rest.len());
    let taken = rest[..length].iter().collect();
    *rest = rest.get(length + end.len()..).unwrap_or_default();
    taken
}

fn operator(text: &str) -> Piece {
    Piece::Operator(text.into(), text.into())
}

/// Reads an escape after its backslash.
fn escape(rest: &mut &[char]) -> Result<Piece, &'static str> {
    let &letter = rest.split_off_first().ok_or("Trailing backslash")?;
    let set = |name| Piece::Set { negated: letter.is_uppercase(), members: class_named(name).into_iter().collect() };
    Ok(match letter {
        'd' | 'D' => set("digit"),
        's' | 'S' => set("space"),
        'w' | 'W' => set("word"),
        'b' | 'B' => operator(&format!("\\{letter}")),
        '<' => Piece::Operator(r"\b(?=\w)".into(), r"\<".into()),
        '>' => Piece::Operator(r"\b(?<=\w)".into(), r"\>".into()),
        '1'..='9' => Piece::PerlOnly(format!("\\g{{{letter}}}")),
        'x' => {
            let digits = if rest.first() == Some(&'{') {
                take_until(rest, &['}']).split_off(1)
            } else {
                let count = rest.iter().take(2).take_while(|digit| digit.is_ascii_hexdigit()).count();
                rest.split_off(..count).unwrap_or_default().iter().collect()
            };
            Piece::Literal(Unit::from_str_radix(&format!("0{digits}"), 16).map_err(|_| "Invalid contents of {}")?)
        }
        _ => Piece::Literal("aefnrt".find(letter).map_or(letter.into(), |index| b"\x07\x1b\x0c\n\r\t"[index].into())),
    })
}

impl Extended {
    /// The pieces of a pattern, or the reason for refusing it.
    pub fn read(text: &[u8], bytewise: bool) -> Result<Self, &'static str> {
        let units: Vec<char> = match bytewise {
            true => text.iter().map(|&byte| byte.into()).collect(),
            false => str::from_utf8(text).map_err(|_| "Invalid UTF-8")?.chars().collect(),
        };
        let after_flag = units.strip_prefix(&['(', '?', 'i', ')']);
        let is_wide = !text.is_ascii() || text.windows(2).any(|pair| pair == br"\x");
        let mut pattern = Self { ignores_case: after_flag.is_some(), is_wide, ..Self::default() };
        let (mut rest, mut depth) = (after_flag.unwrap_or(&units), 0);
        while let Some(&first) = rest.split_off_first() {
            let piece = match (first, rest) {
                ('[', _) => bracket(&mut rest)?,
                ('\\', ['Q', after @ ..]) => {
                    rest = after;
                    pattern
                        .pieces
                        .extend(take_until(&mut rest, &['\\', 'E']).chars().map(|c| Piece::Literal(c.into())));
                    continue;
                }
                ('\\', _) => escape(&mut rest)?,
                ('(', ['?', '=' | '!' | '<', ..]) => return Err("Invalid regexp"),
                ('(', ['?', ':', after @ ..]) => {
                    rest = after;
                    Piece::Open { captures: false }
                }
                ('(', ['?', ..]) => {
                    let length = rest.iter().position(|c| matches!(c, ':' | ')')).ok_or("Missing ')'")? + 1;
                    let flags: String = rest.split_off(..length).unwrap_or_default().iter().collect();
                    depth += i32::from(flags.ends_with(':'));
                    Piece::PerlOnly(format!("({flags}"))
                }
                ('(', _) => Piece::Open { captures: true },
                (')', _) if depth > 0 => {
                    depth -= 1;
                    operator(")")
                }
                ('|' | '^' | '$' | '.', _) => operator(&first.to_string()),
                ('*' | '+' | '?', _) => {
                    pattern.repeat(first.to_string(), &mut rest);
                    continue;
                }
                ('{', [next, ..]) if (next.is_ascii_digit() || *next == ',') && rest.contains(&'}') => {
                    let bounds = take_until(&mut rest, &['}']);
                    if !bounds.chars().all(|c| c.is_ascii_digit() || c == ',') {
                        return Err("Invalid contents of {}");
                    }
                    pattern.repeat(format!("{{{}{bounds}}}", if *next == ',' { "0" } else { "" }), &mut rest);
                    continue;
                }
                _ => Piece::Literal(first.into()),
            };
            depth += i32::from(matches!(piece, Piece::Open { .. }));
            pattern.is_ambiguous |= first == '|';
            pattern.pieces.push(piece);
        }
        pattern.is_ambiguous |= pattern.repeats_group;
        if depth > 0 { Err("Missing ')'") } else { Ok(pattern) }
    }

    /// Adds a repeat, unless there is nothing for it to repeat.
    fn repeat(&mut self, mut text: String, rest: &mut &[char]) {
        let last = match self.pieces.last() {
            None | Some(Piece::Open { .. }) => return,
            Some(Piece::Operator(last, _)) => last.as_str(),
            Some(_) => "",
        };
        if !matches!(last, "|" | "^") {
            self.repeats_group |= last == ")";
            if let ['?', after @ ..] = *rest {
                text.push('?');
                (*rest, self.is_lazy) = (after, true);
            }
            self.pieces.push(operator(&text));
        }
    }

    /// The pattern in Perl's syntax. Its classes have only their ASCII members, unless it is `wide`.
    pub fn as_perl(&self, wide: bool) -> String {
        let unit = |unit: Unit| match char::from_u32(unit).filter(char::is_ascii_alphanumeric) {
            Some(plain) => plain.to_string(),
            None => format!("\\x{{{unit:x}}}"),
        };
        let member = |member: &Member| match *member {
            Member::Range(low, high) => format!("{}-{}", unit(low), unit(high)),
            Member::Class(class) => [CLASSES[class].1, if wide { CLASSES[class].2 } else { "" }].concat(),
        };
        let spell = |piece: &Piece| match piece {
            &Piece::Literal(literal) => unit(literal),
            Piece::Set { negated, members } => {
                format!("[{}{}]", if *negated { "^" } else { "" }, members.iter().map(member).collect::<String>())
            }
            Piece::Open { captures } => if *captures { "(" } else { "(?:" }.into(),
            Piece::Operator(text, _) | Piece::PerlOnly(text) => text.clone(),
        };
        self.pieces.iter().map(spell).collect()
    }

    pub fn is_regular(&self) -> bool {
        !self.pieces.iter().any(|piece| matches!(piece, Piece::PerlOnly(_)))
    }

    /// A regular pattern in POSIX's syntax, in UTF-8 if it is `wide`. Its classes are ranges, of the members up to
    /// `reach`.
    pub fn as_posix(&self, wide: bool, reach: Unit) -> Vec<u8> {
        let put = |out: &mut Vec<u8>, unit: Unit, special: &[u8]| match u8::try_from(unit) {
            Ok(byte) if special.contains(&byte) => out.extend([b'\\', byte]),
            Ok(byte) if !wide => out.push(byte),
            _ => out.extend(char::from_u32(unit).unwrap_or_default().encode_utf8(&mut [0; 4]).bytes()),
        };
        let mut out = Vec::new();
        for piece in &self.pieces {
            match piece {
                &Piece::Literal(unit) => put(&mut out, unit, br"\^$.|?*+()[]{}"),
                Piece::Set { negated, members } => {
                    out.extend(if *negated { "[^" } else { "[" }.bytes());
                    let ranges = members.iter().flat_map(|member| match *member {
                        Member::Range(low, high) => vec![(low, high)],
                        Member::Class(class) => {
                            ranges_of(class, reach > 127).iter().copied().take_while(|range| range.0 <= reach).collect()
                        }
                    });
                    for (low, high) in ranges {
                        put(&mut out, low, br"\^-[]");
                        out.push(b'-');
                        put(&mut out, high, br"\^-[]");
                    }
                    out.push(b']');
                }
                Piece::Open { .. } => out.push(b'('),
                Piece::Operator(_, text) | Piece::PerlOnly(text) => out.extend(text.bytes()),
            }
        }
        out
    }

    /// The number in POSIX's spelling, where every group captures, of the group that R numbers `index`.
    pub fn posix_group(&self, index: usize) -> Option<usize> {
        let opens = self
            .pieces
            .iter()
            .filter_map(|piece| if let Piece::Open { captures } = piece { Some(*captures) } else { None });
        [true].into_iter().chain(opens).enumerate().filter(|open| open.1).nth(index).map(|open| open.0)
    }
}

/// The members of a class, as PCRE2 finds them among all characters, so that both libraries agree.
fn ranges_of(class: usize, wide: bool) -> &'static [(Unit, Unit)] {
    type Ranges = OnceLock<Vec<(Unit, Unit)>>;
    static KNOWN: [[Ranges; 2]; CLASSES.len()] = [const { [const { OnceLock::new() }; 2] }; CLASSES.len()];
    KNOWN[class][usize::from(wide)].get_or_init(|| {
        let all: String = ('\0'..=if wide { char::MAX } else { '\x7f' }).collect();
        let (_, ascii, others) = CLASSES[class];
        let mut run = Pcre::compile(format!("[{ascii}{others}]++").as_bytes(), PCRE2_UTF).expect("a class is valid");
        if wide {
            run.accelerate();
        }
        let (subject, mut ranges, mut from) = (Subject::new(all.as_bytes()), Vec::new(), 0);
        while let Some(found) = run.find(subject, from).unwrap_or(false).then(|| run.group(0)).flatten() {
            from = found.end;
            let members = all[found].chars().map(Unit::from);
            ranges.extend(members.clone().next().zip(members.clone().next_back()));
        }
        ranges
    })
}
