//! How a match in GNU R can run past the place where a lazy repeat would stop.
//!
//! The repeat gives up only once a whole match has been seen. Every way that has left its group by then goes on, and
//! the longest wins. So `<(.+?)>` takes all of `<a>>`, and templates rely on that for `{{{name}}}`.

use super::reading::{Assertion, Piece};
use super::{Extended, enclosed, with_repeats};
use crate::guard::Result;
use crate::os::pcre::Subject;
use std::ops::Range;

pub struct Overrun {
    /// The first group that opens or closes after the last lazy repeat.
    pub group: usize,
    is_at_opening: bool,
    /// The pattern from there on, as it is and at its shortest. Both match only at the start of a text.
    rest: Extended,
    shortest_rest: Extended,
}

/// The position of the first piece after the last lazy repeat that opens or closes a group, and that group's number.
fn boundary(pieces: &[Piece]) -> Option<(usize, usize)> {
    let last_lazy = pieces.iter().rposition(|piece| matches!(piece, Piece::Repeat { lazy: true, .. }))?;
    let (mut open, mut count) = (Vec::new(), 0);
    for (position, piece) in pieces.iter().enumerate() {
        let group = match *piece {
            Piece::Open { captures } => {
                count += usize::from(captures);
                open.push(captures.then_some(count));
                captures.then_some(count)
            }
            Piece::Close => open.pop().flatten(),
            _ => None,
        };
        if let Some(group) = group.filter(|_| position > last_lazy) {
            return Some((position, group));
        }
    }
    None
}

/// The end of a pattern as a pattern of its own, unless it is part of a choice or of a repeated group.
fn detached(end: &[Piece]) -> Option<Vec<Piece>> {
    let (mut pieces, mut depth) = (vec![Piece::Assertion(Assertion::Start)], 0);
    for (position, piece) in end.iter().enumerate() {
        match piece {
            Piece::Bar if depth == 0 => return None,
            Piece::Close if depth == 0 && matches!(end.get(position + 1), Some(Piece::Repeat { .. })) => return None,
            Piece::Close if depth == 0 => continue,
            Piece::Close => depth -= 1,
            Piece::Open { .. } => depth += 1,
            _ => {}
        }
        pieces.push(piece.clone());
    }
    Some(pieces)
}

impl Overrun {
    pub fn of(pieces: &[Piece], bytewise: bool, accelerate: bool) -> Option<Self> {
        let (position, group) = boundary(pieces)?;
        let rest = detached(&pieces[position..])?;
        let once = Piece::Repeat { least: 1, most: Some(1), lazy: true };
        let shortest = enclosed(&with_repeats(rest.clone(), true), once);
        Some(Self {
            group,
            is_at_opening: matches!(pieces[position], Piece::Open { .. }),
            rest: Extended::of_pieces(rest, bytewise, accelerate),
            shortest_rest: Extended::of_pieces(shortest, bytewise, accelerate),
        })
    }

    /// The ends past `end` that the rest of the pattern can reach, the farthest first. `span` is what the group took.
    pub fn later_ends(&mut self, subject: Subject, span: Range<usize>, end: usize) -> Result<Vec<usize>> {
        let (bytes, left_at) = (subject.bytes(), if self.is_at_opening { span.start } else { span.end });
        let seen_at = reach(&mut self.shortest_rest, subject, left_at)?.unwrap_or(left_at);
        let mut ends = Vec::new();
        for start in left_at + 1..=seen_at {
            let is_inside_character = !self.rest.bytewise && bytes.get(start).is_some_and(|byte| byte & 0xc0 == 0x80);
            if !is_inside_character {
                ends.extend(reach(&mut self.rest, subject, start)?.filter(|&later| later > end));
            }
        }
        ends.sort_unstable_by(|a, b| b.cmp(a));
        Ok(ends)
    }
}

/// Where the match that begins at `start` ends.
fn reach(pattern: &mut Extended, subject: Subject, start: usize) -> Result<Option<usize>> {
    let is_found = pattern.find(subject.slice(start..subject.bytes().len()), 0, true)?;
    Ok(is_found.then(|| pattern.group(0)).flatten().map(|found| start + found.end))
}
