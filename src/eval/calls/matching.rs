//! R's three-pass argument matching: exact names, partial names, then position.

use crate::guard::{Error, Result};
use crate::heap::{Heap, Known, Sexp};
use crate::object::Tagged;
use smallvec::SmallVec;

const UNMATCHED: u32 = u32::MAX;

/// For each formal, which argument it got.
#[derive(Default)]
pub struct Matched {
    /// Each formal's name, and the index of its argument.
    formals: SmallVec<[(Sexp, u32); 24]>,
    /// The indices of the arguments that are left for `...`.
    left: SmallVec<[u32; 8]>,
    has_tagged_left: bool,
}

impl Matched {
    /// The index of the argument for formal number `formal`.
    #[inline]
    pub fn source(&self, formal: usize) -> Option<usize> {
        Some(self.formals[formal].1).filter(|&source| source != UNMATCHED).map(|source| source as usize)
    }

    /// The indices of the arguments that are left for `...`.
    #[inline]
    pub fn left(&self) -> impl DoubleEndedIterator<Item = usize> + ExactSizeIterator + Clone {
        self.left.iter().map(|&index| index as usize)
    }

    #[inline]
    pub fn has_tagged_left(&self) -> bool {
        self.has_tagged_left
    }

    /// Those among `args` themselves.
    #[inline]
    pub fn dots(&self, args: &[Tagged]) -> impl DoubleEndedIterator<Item = Tagged> + ExactSizeIterator + Clone {
        self.left().map(|index| args[index])
    }

    /// Which formal has the argument at `index`, if one does.
    #[inline]
    fn has_taken(&self, index: usize) -> bool {
        self.formals.iter().any(|formal| formal.1 == index as u32)
    }
}

/// The one matcher. Only the arguments' tags decide its answer, so callers may keep that.
pub fn match_arguments(h: &Heap, formals: Sexp, args: &[Tagged]) -> Result<Matched> {
    let mut matched = Matched::default();
    let mut dots_at = None;
    for formal in formals.cells() {
        dots_at = dots_at.or(formal.tag().is(Known::Dots).then_some(matched.formals.len()));
        matched.formals.push((formal.tag(), UNMATCHED));
    }
    let before_dots = dots_at.unwrap_or(matched.formals.len());

    let mut inexact = SmallVec::<[u32; 8]>::new();
    for (index, arg) in args.iter().enumerate().filter(|(_, arg)| !arg.tag.is_nil()) {
        match matched.formals.iter_mut().find(|formal| formal.0 == arg.tag).filter(|_| !arg.tag.is(Known::Dots)) {
            Some((_, source)) if *source == UNMATCHED => *source = index as u32,
            Some(_) => return Err(repeated(arg.tag)),
            None => inexact.push(index as u32),
        }
    }
    let mut has_partial = false;
    for formal in 0..if inexact.is_empty() { 0 } else { before_dots } {
        let (name, UNMATCHED) = matched.formals[formal] else { continue };
        for &index in
            inexact.iter().filter(|&&index| name.name_bytes().starts_with(args[index as usize].tag.name_bytes()))
        {
            if matched.has_taken(index as usize) {
                bail!("argument {} matches multiple formal arguments", index + 1);
            } else if matched.formals[formal].1 != UNMATCHED {
                return Err(repeated(name));
            }
            (matched.formals[formal].1, has_partial) = (index, true);
        }
    }

    let (mut open, mut inexact) = (0, inexact.iter().peekable());
    for (index, &arg) in args.iter().enumerate() {
        if arg.tag.is_nil() {
            open += matched.formals[open..before_dots].iter().take_while(|formal| formal.1 != UNMATCHED).count();
            if open < before_dots { matched.formals[open].1 = index as u32 } else { matched.left.push(index as u32) }
        } else if inexact.next_if_eq(&&(index as u32)).is_some() && !(has_partial && matched.has_taken(index)) {
            matched.left.push(index as u32);
        }
    }
    if dots_at.is_none() && !matched.left.is_empty() {
        return Err(unused(h, &matched.dots(args).collect::<Vec<_>>()));
    }
    matched.has_tagged_left = matched.left.iter().any(|&index| !args[index as usize].tag.is_nil());
    Ok(matched)
}

#[cold]
fn repeated(formal: Sexp) -> Error {
    error!("formal argument \"{}\" matched by multiple actual arguments", formal.name())
}

#[cold]
fn unused(h: &Heap, args: &[Tagged]) -> Error {
    let as_written = args.iter().map(|arg| Tagged::new(arg.tag, arg.value.expression()));
    let text = crate::syntax::deparse_line(h, h.language(h.symbol("f"), as_written));
    error!("unused argument{} {}", if args.len() == 1 { "" } else { "s" }, &text[1..])
}
