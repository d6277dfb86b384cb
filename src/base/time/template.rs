//! Times to and from text, by the templates of `strftime` and `strptime`, in the C locale.

use std::fmt::Write;
use std::iter::Peekable;
use std::str::Chars;

use super::calendar::{Civil, days_before};

const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];
const WEEKDAYS: [&str; 7] = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];

const WIDEST_FIELD: usize = 1000;

/// The template that a letter abbreviates.
fn expansion(letter: char) -> Option<&'static str> {
    Some(match letter {
        'F' => "%Y-%m-%d",
        'T' | 'X' => "%H:%M:%S",
        'D' | 'x' => "%m/%d/%y",
        'R' => "%H:%M",
        'r' => "%I:%M:%S %p",
        'c' => "%a %b %e %H:%M:%S %Y",
        'n' => "\n",
        't' => "\t",
        _ => return None,
    })
}

/// The value and the least width of the commonest fields.
#[inline(always)]
fn usual_number(time: &Civil, letter: char) -> Option<(i64, usize)> {
    Some(match letter {
        'Y' => (time.year, 1),
        'm' => (time.month + 1, 2),
        'd' => (time.day, 2),
        'H' => (time.hour, 2),
        'M' => (time.minute, 2),
        'S' => (time.second as i64, 2),
        _ => return None,
    })
}

/// Appends `time`, which is in range. `%OS` without a digit shows `decimals` places.
pub fn write(time: &Civil, template: &str, decimals: usize, out: &mut String) {
    let mut letters = template.chars().peekable();
    while let Some(c) = letters.next() {
        if c != '%' {
            out.push(c);
        } else if let Some((value, width)) = letters.peek().and_then(|&letter| usual_number(time, letter)) {
            if let (Ok(small @ ..100), 2) = (u8::try_from(value), width) {
                out.push(char::from(b'0' + small / 10));
                out.push(char::from(b'0' + small % 10));
            } else {
                out.push_str(itoa::Buffer::new().format(value));
            }
            letters.next();
        } else {
            write_field(time, &mut letters, decimals, out);
        }
    }
}

/// Appends the field whose flags, width and letter come next.
#[inline(never)]
fn write_field(time: &Civil, letters: &mut Peekable<Chars>, decimals: usize, out: &mut String) {
    let flags: String = std::iter::from_fn(|| letters.next_if(|c| "-_0^#".contains(*c))).collect();
    let digits = std::iter::from_fn(|| letters.next_if(char::is_ascii_digit)?.to_digit(10));
    let least = digits.fold(0, |width, digit| (10 * width + digit as usize).min(WIDEST_FIELD));
    let modifier = letters.next_if(|c| "OE".contains(*c));
    let (letter, start) = (letters.next().unwrap_or('%'), out.len());
    let padding = flags.chars().rfind(|flag| "-_0".contains(*flag));
    let mut number = |value: i64, width: usize| match (padding, width.max(least)) {
        (Some('-'), _) => write!(out, "{value}"),
        (Some('_'), width) => write!(out, "{value:width$}"),
        (None, width) if "ekl".contains(letter) => write!(out, "{value:width$}"),
        (_, width) => write!(out, "{value:0width$}"),
    };
    let _ = match letter {
        'y' => number(time.year.rem_euclid(100), 2),
        'C' => number(time.year.div_euclid(100), 2),
        'G' => number(time.iso_week().0, 1),
        'g' => number(time.iso_week().0.rem_euclid(100), 2),
        'V' => number(time.iso_week().1, 2),
        'U' => number((time.day_of_year() + 7 - time.weekday()) / 7, 2),
        'W' => number((time.day_of_year() + 7 - (time.weekday() + 6) % 7) / 7, 2),
        'e' => number(time.day, 2),
        'j' => number(time.day_of_year() + 1, 3),
        'k' => number(time.hour, 2),
        'I' | 'l' => number((time.hour + 11) % 12 + 1, 2),
        'u' => number((time.weekday() + 6) % 7 + 1, 1),
        'w' => number(time.weekday(), 1),
        's' => number(time.seconds() as i64 - i64::from(time.offset.unwrap_or(0)), 1),
        'S' if modifier == Some('O') => {
            let given = letters.next_if(char::is_ascii_digit).map(|digit| digit as usize - '0' as usize);
            let decimals = given.unwrap_or(decimals).min(6);
            let (scale, width) = (10f64.powi(decimals as i32), decimals + 2 + usize::from(decimals > 0));
            write!(out, "{:0width$.decimals$}", (time.second * scale).floor() / scale)
        }
        'B' => out.write_str(MONTHS[time.month as usize]),
        'b' | 'h' => out.write_str(&MONTHS[time.month as usize][..3]),
        'A' => out.write_str(WEEKDAYS[time.weekday() as usize]),
        'a' => out.write_str(&WEEKDAYS[time.weekday() as usize][..3]),
        'p' => out.write_str(if time.hour < 12 { "AM" } else { "PM" }),
        'P' => out.write_str(if time.hour < 12 { "am" } else { "pm" }),
        'Z' => out.write_str(&time.zone.map(|name| name.text()).unwrap_or_default()),
        'z' => {
            let minutes = time.offset.unwrap_or(0) / 60;
            write!(out, "{:+05}", minutes / 60 * 100 + minutes % 60)
        }
        '%' => out.write_char('%'),
        _ => match (usual_number(time, letter), expansion(letter)) {
            (Some((value, width)), _) => number(value, width),
            (None, Some(template)) => {
                write(time, template, decimals, out);
                Ok(())
            }
            (None, None) => write!(out, "%{flags}{letter}"),
        },
    };
    if flags.contains('#') && "pZ".contains(letter) {
        out[start..].make_ascii_lowercase();
    } else if flags.contains('^') && letter != 'P' || flags.contains('#') && "aAbBh".contains(letter) {
        out[start..].make_ascii_uppercase();
    }
    let filler = if padding == Some('0') { "0" } else { " " };
    out.insert_str(start, &filler.repeat(least.saturating_sub(out.len() - start)));
}

#[derive(Default)]
struct Reader<'a> {
    rest: &'a str,
    time: Civil,
    year: Option<i64>,
    century: Option<i64>,
    month: Option<i64>,
    day: Option<i64>,
    day_of_year: Option<i64>,
    weekday: Option<i64>,
    /// A week's number, and the weekday on which weeks start.
    week: Option<(i64, i64)>,
    twelve_hours: bool,
    afternoon: bool,
}

impl Reader<'_> {
    #[inline(always)]
    fn number(&mut self, most: usize, range: std::ops::RangeInclusive<i64>) -> Option<i64> {
        let (text, mut length, mut value) = (self.rest.trim_start_matches(' '), 0, 0);
        while length < most
            && let Some(digit @ b'0'..=b'9') = text.as_bytes().get(length)
        {
            (length, value) = (length + 1, 10 * value + i64::from(digit - b'0'));
        }
        self.rest = &text[length..];
        (length > 0 && range.contains(&value)).then_some(value)
    }

    fn word(&mut self, words: &[&str]) -> Option<i64> {
        let starts = |word: &&str| self.rest.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word));
        let spelt = |(index, word): (usize, &&str)| {
            Some((index, [*word, &word[..word.len().min(3)]].into_iter().find(starts)?.len()))
        };
        let (index, length) = words.iter().enumerate().find_map(spelt)?;
        self.rest = &self.rest[length..];
        Some(index as i64)
    }

    fn offset(&mut self) -> Option<i32> {
        self.rest = self.rest.trim_start();
        let sign = [0, 1, -1][self.word(&["Z", "+", "-"])? as usize];
        if sign == 0 {
            return Some(0);
        }
        let hours = self.number(2, 0..=14)?;
        self.rest = self.rest.strip_prefix(':').unwrap_or(self.rest);
        let minutes = if self.rest.starts_with(|c: char| c.is_ascii_digit()) { self.number(2, 0..=59)? } else { 0 };
        Some(sign * (hours * 3600 + minutes * 60) as i32)
    }

    fn read(&mut self, template: &str) -> Option<()> {
        let mut letters = template.chars().peekable();
        while let Some(c) = letters.next() {
            if c != '%' {
                let mut rest = self.rest.chars();
                self.rest = if c.is_whitespace() {
                    self.rest.trim_start()
                } else {
                    (rest.next()? == c).then_some(rest.as_str())?
                };
                continue;
            }
            let fractional = letters.next_if(|c| matches!(c, 'O' | 'E')) == Some('O');
            match letters.next()? {
                'p' | 'Y' if fractional => return None,
                'Y' => self.year = Some(self.number(4, 0..=9999)?),
                'y' => {
                    self.year =
                        self.number(2, 0..=99).map(|year| year + if year < 69 { 2000 } else { 1900 }).map(Some)?
                }
                'C' => self.century = Some(self.number(2, 0..=99)?),
                'm' => self.month = Some(self.number(2, 1..=12)? - 1),
                'B' | 'b' | 'h' => self.month = Some(self.word(&MONTHS)?),
                'd' | 'e' => self.day = Some(self.number(2, 1..=31)?),
                'j' => self.day_of_year = Some(self.number(3, 1..=366)? - 1),
                'A' | 'a' => self.weekday = Some(self.word(&WEEKDAYS)?),
                'u' | 'w' => self.weekday = Some(self.number(1, 0..=7)? % 7),
                letter @ ('U' | 'W') => self.week = Some((self.number(2, 0..=53)?, i64::from(letter == 'W'))),
                'H' | 'k' => self.time.hour = self.number(2, 0..=24)?,
                'I' | 'l' => (self.time.hour, self.twelve_hours) = (self.number(2, 1..=12)? % 12, true),
                'p' => self.afternoon = self.word(&["AM", "PM"])? == 1,
                'M' => self.time.minute = self.number(2, 0..=59)?,
                'S' if fractional => {
                    letters.next_if(char::is_ascii_digit);
                    let length = self.rest.bytes().take_while(|byte| byte.is_ascii_digit() || *byte == b'.').count();
                    // Seconds that are out of range are left at 0.
                    self.time.second = self.rest[..length].parse().map(|s| if s > 61.0 { 0.0 } else { s }).ok()?;
                    self.rest = &self.rest[length..];
                }
                'S' => self.time.second = self.number(2, 0..=61)? as f64,
                's' => {
                    self.time = Civil { offset: Some(0), ..Civil::at(self.number(16, 0..=i64::MAX)? as f64)? };
                    (self.year, self.month, self.day) =
                        (Some(self.time.year), Some(self.time.month), Some(self.time.day));
                }
                'z' => self.time.offset = Some(self.offset()?),
                'x' => self.read("%y/%m/%d")?,
                '%' => self.rest = self.rest.strip_prefix('%')?,
                letter => self.read(expansion(letter)?)?,
            }
        }
        Some(())
    }
}

/// The time at the start of `text`. A date that is left out is `today`.
#[inline]
pub fn read(text: &str, template: &str, today: &Civil) -> Option<Civil> {
    let mut reader = Reader { rest: text, ..Reader::default() };
    reader.read(template)?;
    let mut time = Civil { year: reader.year.unwrap_or(today.year), summer: -1, ..reader.time };
    if let Some(century) = reader.century {
        time.year = century * 100 + reader.year.unwrap_or(0) % 100;
    }
    time.hour += if reader.twelve_hours && reader.afternoon { 12 } else { 0 };
    let new_year = days_before(time.year, 0);
    let by_week = reader.week.zip(reader.weekday).map(|((week, first), weekday)| {
        (first - new_year - 4).rem_euclid(7) + (week - 1) * 7 + (weekday - first).rem_euclid(7)
    });
    (time.month, time.day) = match (reader.month, reader.day, reader.day_of_year.or(by_week)) {
        (Some(month), Some(day), _) => (month, day),
        (_, _, Some(day)) => {
            let date = Civil::at(((new_year + day) * 86_400) as f64).filter(|date| date.year == time.year)?;
            (date.month, date.day)
        }
        (Some(_), None, None) => return None,
        (None, day, None) => (today.month, day.unwrap_or(today.day)),
    };
    time.is_valid().then_some(time)
}
