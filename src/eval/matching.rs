//! R's three-pass argument matching: exact names, partial names, then position.

use super::TaggedList;
use crate::guard::{Error, Result};
use crate::heap::{Heap, Known, Sexp};
use crate::object::Tagged;
use smallvec::{SmallVec, smallvec};

const UNMATCHED: u32 = u32::MAX;

/// For each formal, which argument it got.
pub struct Matched {
    sources: SmallVec<[u32; 24]>,
    /// The arguments left for `...`.
    pub dots: TaggedList,
}

impl Matched {
    /// The index of the argument for formal number `formal`.
    #[inline]
    pub fn source(&self, formal: usize) -> Option<usize> {
        Some(self.sources[formal]).filter(|&source| source != UNMATCHED).map(|source| source as usize)
    }
}

pub fn match_arguments(h: &Heap, formals: Sexp, args: &[Tagged]) -> Result<Matched> {
    let tags: SmallVec<[Sexp; 24]> = formals.cells().map(Sexp::tag).collect();
    let dots_at = tags.iter().position(|tag| tag.is(Known::Dots));
    let before_dots = dots_at.unwrap_or(tags.len());
    let mut sources: SmallVec<[u32; 24]> = smallvec![UNMATCHED; tags.len()];
    let mut used: SmallVec<[bool; 24]> = smallvec![false; args.len()];
    let repeated = |formal: Sexp| error!("formal argument \"{}\" matched by multiple actual arguments", formal.name());

    let mut has_inexact = false;
    for (index, arg) in args.iter().enumerate().filter(|(_, arg)| !arg.tag.is_nil()) {
        match tags.iter().position(|&tag| tag == arg.tag).filter(|&formal| Some(formal) != dots_at) {
            Some(formal) if sources[formal] != UNMATCHED => return Err(repeated(arg.tag)),
            Some(formal) => (sources[formal], used[index]) = (index as u32, true),
            None => has_inexact = true,
        }
    }
    if has_inexact {
        let exact = used.clone();
        for formal in 0..before_dots {
            if sources[formal] != UNMATCHED {
                continue;
            }
            let name = tags[formal].printname().bytes();
            let is_prefix = |index: &usize| {
                !exact[*index] && !args[*index].tag.is_nil() && name.starts_with(&args[*index].tag.printname().bytes())
            };
            for index in (0..args.len()).filter(is_prefix) {
                if used[index] {
                    bail!("argument {} matches multiple formal arguments", index + 1);
                } else if sources[formal] != UNMATCHED {
                    return Err(repeated(tags[formal]));
                }
                (sources[formal], used[index]) = (index as u32, true);
            }
        }
    }

    let mut open = sources[..before_dots].iter_mut().filter(|source| **source == UNMATCHED);
    let mut dots = TaggedList::new();
    for (index, &arg) in args.iter().enumerate().filter(|&(index, _)| !used[index]) {
        match arg.tag.is_nil().then(|| open.next()).flatten() {
            Some(source) => *source = index as u32,
            None => dots.push(arg),
        }
    }
    if dots_at.is_none() && !dots.is_empty() {
        return Err(unused(h, &dots));
    }
    Ok(Matched { sources, dots })
}

#[cold]
fn unused(h: &Heap, args: &[Tagged]) -> Error {
    let as_written = args.iter().map(|arg| Tagged::new(arg.tag, arg.value.expression()));
    let text = crate::syntax::deparse_line(h, h.language(h.symbol("f"), as_written));
    error!("unused argument{} {}", if args.len() == 1 { "" } else { "s" }, &text[1..])
}
