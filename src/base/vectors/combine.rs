//! `c`, `unlist`, `list` and `vector`.

use crate::base::prelude::*;
use crate::heap::{Encoding, StringList};
use crate::object::{common_type, nested};

pub const TABLE: &[Builtin] = &[
    pure_primitive("c", "...", combine).generic(),
    pure_function("unlist", "x, recursive = TRUE, use.names = TRUE", unlist).generic(),
    pure_primitive("list", "...", |h, args| Ok(h.tagged_list(args.dots.iter().copied()))),
    pure_function("pairlist", "...", |h, args| Ok(h.pairlist(args.dots.iter().copied()))).accepts_missing(),
    special("expression", |rt, call, _| rt.heap.coerce(rt.heap.tagged_list(call.cdr().tagged()), Type::Expression)),
    pure_function("vector", "mode = 'logical', length = 0L", vector),
    pure_function("logical", "length = 0L", |h, args| zeros(h, args, Type::Logical)),
    pure_function("integer", "length = 0L", |h, args| zeros(h, args, Type::Integer)),
    pure_function("double", "length = 0L", |h, args| zeros(h, args, Type::Real)),
    pure_function("numeric", "length = 0L", |h, args| zeros(h, args, Type::Real)),
    pure_function("character", "length = 0L", |h, args| zeros(h, args, Type::String)),
    pure_function("raw", "length = 0L", |h, args| zeros(h, args, Type::Raw)),
];

fn zeros(h: &Heap, args: &Args, ty: Type) -> Result<Sexp> {
    if args.get("length")?.len() != 1 || args.get("length")?.ty() == Type::Logical {
        return Err(args.invalid("length"));
    }
    Ok(h.vector(ty, args.size("length")?))
}

fn vector(h: &Heap, args: &Args) -> Result<Sexp> {
    let mode = args.text("mode")?;
    match Type::from_name(&mode) {
        Some(Type::Pairlist) => h.coerce(zeros(h, args, Type::List)?, Type::Pairlist),
        Some(ty) if ty.is_vector() => zeros(h, args, ty),
        _ => bail!("vector: cannot make a vector of mode '{mode}'."),
    }
}

/// A value to be joined, and its name as a `CHARSXP` or `NULL`.
type Part = (Sexp, Sexp);

fn parts(h: &Heap, list: Sexp) -> impl Iterator<Item = Part> + Clone {
    let list = if list.ty() == Type::Pairlist { h.tagged_list(list.tagged()) } else { list };
    let names = list.names().elts();
    list.elts()
        .into_iter()
        .enumerate()
        .map(move |(index, value)| (value, names.get(index).copied().unwrap_or(Sexp::NIL)))
}

fn is_recursive(x: Sexp) -> bool {
    x.ty().is_list() || x.ty() == Type::Pairlist
}

struct Joiner<'h> {
    h: &'h Heap,
    recursive: bool,
    /// The vectors to join, and the other objects, in order.
    leaves: smallvec::SmallVec<[Sexp; 8]>,
    has_names: bool,
}

impl Joiner<'_> {
    fn gather(&mut self, (value, name): Part, depth: usize) {
        self.has_names |= !name.is_nil() || (value.ty().is_vector() && !value.names().is_nil());
        if self.recursive && is_recursive(value) {
            parts(self.h, value).for_each(|part| self.gather(part, nested(depth)));
        } else if value.ty() == Type::Pairlist {
            self.has_names |= value.cells().any(|cell| !cell.tag().is_nil());
            self.leaves.push(self.h.list(value.cars()));
        } else if !value.is_nil() {
            self.leaves.push(if value.ty().is_vector() { value } else { self.h.list([value]) });
        }
    }

    /// How many elements of the result `value` gives, or only those that no inner name claims.
    fn count(&self, value: Sexp, only_unnamed: bool) -> usize {
        if self.recursive && is_recursive(value) {
            let counts = |&(_, name): &Part| !only_unnamed || name.is_empty();
            parts(self.h, value).filter(counts).map(|part| self.count(part.0, only_unnamed)).sum()
        } else if value.ty().is_vector() || value.is_nil() || value.ty() == Type::Pairlist {
            value.len()
        } else {
            1
        }
    }

    /// Adds the names for one part. `stem` has the names that enclose it, how many elements they cover,
    /// and how many of those have been named.
    fn name(&self, (value, name): Part, stem: &mut (Sexp, usize, usize), names: &mut Names) {
        let mut own_stem;
        let stem = if name.is_empty() {
            stem
        } else {
            stem.2 += self.count(value, false);
            let outer =
                if stem.0.is_empty() { name } else { self.h.encoded_chars(names.joined(stem.0, name), Encoding::Utf8) };
            own_stem = (outer, self.count(value, true), 0);
            &mut own_stem
        };
        if self.recursive && is_recursive(value) {
            return parts(self.h, value).for_each(|part| self.name(part, stem, names));
        }
        let inner = if value.ty() == Type::Language { Sexp::NIL } else { self.h.get_attr(value, Known::Names) }.elts();
        for index in 0..self.count(value, false) {
            stem.2 += 1;
            match inner.get(index).filter(|inner| !inner.is_empty()) {
                Some(&inner) if stem.0.is_empty() => _ = names.all.push(inner),
                Some(&inner) => names.push_joined(stem.0, inner),
                None if stem.0.is_empty() || stem.1 == 1 => _ = names.all.push(stem.0),
                None => names.push_numbered(stem.0, stem.2),
            }
        }
    }
}

/// The names of a result so far, and room for the text of one.
struct Names<'h> {
    all: StringList<'h>,
    text: Vec<u8>,
}

impl Names<'_> {
    fn joined(&mut self, outer: Sexp, inner: Sexp) -> &[u8] {
        self.text.clear();
        outer.append_to(&mut self.text);
        self.text.push(b'.');
        inner.append_to(&mut self.text);
        &self.text
    }

    fn push_joined(&mut self, outer: Sexp, inner: Sexp) {
        self.joined(outer, inner);
        self.all.push_text(&self.text, Encoding::Utf8);
    }

    fn push_numbered(&mut self, stem: Sexp, number: usize) {
        self.text.clear();
        stem.append_to(&mut self.text);
        self.text.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
        self.all.push_text(&self.text, Encoding::Utf8);
    }
}

fn join(h: &Heap, parts: impl Iterator<Item = Part> + Clone, recursive: bool, use_names: bool) -> Result<Sexp> {
    let mut joiner = Joiner { h, recursive, leaves: smallvec::SmallVec::new(), has_names: false };
    parts.clone().for_each(|part| joiner.gather(part, 0));
    let ty = joiner.leaves.iter().fold(Type::Nil, |ty, leaf| common_type(ty, leaf.ty()));
    if ty == Type::Nil {
        return Ok(Sexp::NIL);
    }
    let (result, mut filled) = (h.unfilled_vector(ty, joiner.leaves.iter().map(|leaf| leaf.len()).sum()), 0);
    for &leaf in &joiner.leaves {
        let converted = if leaf.ty() != ty && ty.is_atomic() { h.convert_atoms(leaf, ty) } else { h.coerce(leaf, ty)? };
        h.copy_elements(result, filled, converted, 0, leaf.len());
        filled += leaf.len();
    }
    if use_names && joiner.has_names && filled > 0 {
        let mut names = Names { all: StringList::new(h), text: Vec::new() };
        parts.for_each(|part| joiner.name(part, &mut (h.blank_string, 0, 0), &mut names));
        h.store_attr(result, Known::Names, names.all.finish());
    }
    Ok(result)
}

/// Joins ordinary vectors of one type that have no attributes, as most are.
#[inline(always)]
fn join_alike(h: &Heap, vectors: impl ExactSizeIterator<Item = Sexp> + Clone) -> Option<Sexp> {
    let (ty, mut length, mut are_single) = (vectors.clone().next()?.ty(), 0, true);
    for x in vectors.clone() {
        (ty.is_vector() && x.is_plain(ty) && !x.has_attributes()).then_some(())?;
        (length, are_single) = (length + x.plain_len(), are_single && x.plain_len() == 1);
    }
    match ty {
        Type::Real if are_single => return Some(h.reals(vectors.map(|x| x.real(0)))),
        Type::Integer | Type::Logical if are_single => return Some(h.collect_vector(ty, vectors.map(|x| x.int(0)))),
        Type::String if are_single => return Some(h.strings_of(vectors.map(|x| x.elt(0)))),
        _ => {}
    }
    let (result, mut filled) = (h.unfilled_vector(ty, length), 0);
    for x in vectors {
        h.copy_elements(result, filled, x, 0, x.plain_len());
        filled += x.plain_len();
    }
    Some(result)
}

fn combine(h: &Heap, args: &Args) -> Result<Sexp> {
    if args.dots.iter().all(|arg| arg.tag.is_nil())
        && let Some(result) = join_alike(h, args.dot_values())
    {
        return Ok(result);
    }
    let option = |name: &str| {
        args.dots.iter().find(|arg| arg.tag.name_bytes() == name.as_bytes()).map(|arg| h.as_logical(arg.value) == 1)
    };
    let values = args.dots.iter().filter(|arg| !matches!(arg.tag.name_bytes(), b"recursive" | b"use.names"));
    let parts = values.map(|arg| (arg.value, arg.tag.non_nil().map_or(Sexp::NIL, Sexp::printname)));
    join(h, parts, option("recursive").unwrap_or(false), option("use.names").unwrap_or(true))
}

fn unlist(h: &Heap, args: &Args) -> Result<Sexp> {
    let (x, recursive) = (args.first()?, args.flag("recursive")?);
    if !is_recursive(x) || x.ty() == Type::Expression {
        return Ok(x);
    }
    let use_names = args.flag("use.names")?;
    let starts_plainly = x.is_plain(Type::List) && !x.is_empty() && x.elt(0).ty().is_atomic();
    if starts_plainly
        && (!use_names || x.names().is_nil())
        && let Some(result) = join_alike(h, x.elts().iter().copied())
    {
        return Ok(result);
    }
    let result = join(h, parts(h, x), recursive, use_names)?;

    let mut factors = Vec::new();
    if result.ty() != Type::Integer || !gather_factors(x, recursive, &mut factors) || factors.is_empty() {
        return Ok(result);
    }
    // Factors are joined by their labels.
    let (mut levels, mut codes, mut filled) =
        (Vec::new(), hashbrown::HashMap::<_, _, foldhash::fast::FixedState>::default(), 0);
    for factor in factors {
        let code_of =
            |&level: &Sexp| *codes.entry(level).or_insert_with(|| (levels.push(level), levels.len() as i32).1);
        let recoded: Vec<i32> =
            h.coerce(factor.attr(Known::Levels), Type::String)?.elts().iter().map(code_of).collect();
        for code in &mut result.ints_mut()[filled..][..factor.len()] {
            *code = recoded.get((*code as usize).wrapping_sub(1)).copied().unwrap_or(NA_INTEGER);
        }
        filled += factor.len();
    }
    Ok(h.with_class(h.store_attr(result, Known::Levels, h.strings_of(levels)), &["factor"]))
}

/// Says whether a list holds nothing but factors.
fn gather_factors(list: Sexp, recursive: bool, factors: &mut Vec<Sexp>) -> bool {
    list.ty().is_list()
        && list.elts().iter().all(|&x| match x.is_factor() {
            true => (factors.push(x), true).1,
            false => recursive && gather_factors(x, recursive, factors),
        })
}
