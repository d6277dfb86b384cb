//! `[`, `[[`, `$`, `@` and their replacement forms.

mod element;
mod line;
mod replace;
mod replace_element;
mod select;
mod subscript;

pub use replace::grown;

use crate::base::prelude::*;
use crate::eval::TaggedList;
use crate::heap::Flag;

pub use select::select_plainly;

pub const TABLES: &[&[Builtin]] = &[select::TABLE, element::TABLE, replace::TABLE, replace_element::TABLE];

/// The object, its subscripts, and the argument named `option`, which may stand anywhere among them.
fn operands(args: &[Tagged], options: &[Known]) -> Result<(Sexp, TaggedList, Option<Sexp>)> {
    let Some((x, rest)) = args.split_first() else { bail!("argument \"x\" is missing, with no default") };
    let option = rest.iter().find(|arg| arg.tag.is(options[0]) && arg.value != Sexp::MISSING).map(|arg| arg.value);
    let subscripts = rest.iter().copied().filter(|arg| !options.iter().any(|&option| arg.tag.is(option)));
    Ok((x.value, subscripts.collect(), option))
}

fn not_subsettable(h: &Heap, x: Sexp) -> crate::guard::Error {
    match h.type_name(x) {
        "S4" => error!("this S4 class is not subsettable"),
        name => crate::guard::Error::classed(
            &["notSubsettableError"],
            format!("object of type '{name}' is not subsettable"),
        ),
    }
}

fn out_of_bounds() -> crate::guard::Error {
    crate::guard::Error::classed(&["subscriptOutOfBoundsError"], "subscript out of bounds")
}

/// A list made by indexing the cells `original`, turned back into the same kind of cells.
fn as_cells_like(h: &Heap, list: Sexp, original: Type) -> Result<Sexp> {
    let cells = h.coerce(list, Type::Pairlist)?;
    cells.non_nil().inspect(|first| first.set_type(original));
    Ok(cells)
}

/// A number as a zero-based position below `length`, if it is a plain scalar in that range.
#[inline(always)]
pub fn simple_position(index: Sexp, length: usize) -> Option<usize> {
    let position = index.bare(Type::Integer).map(|number: i32| number as i64);
    let position = position.or_else(|| index.bare(Type::Real).map(|number: f64| number as i64))? as usize;
    Some(position.wrapping_sub(1)).filter(|&position| position < length)
}

/// What a short subscript with no attributes selects, if each of its numbers or names finds an element of `x`.
#[inline]
fn few_positions(x: Sexp, index: Sexp, room: &mut [usize; 16]) -> Option<&[usize]> {
    (index.ty().is_atomic() && !index.has_attributes()).then_some(())?;
    let sequence = index.as_sequence();
    (sequence.is_some() || !index.flag(Flag::ALTREP)).then_some(())?;
    let positions = room.get_mut(..sequence.map_or_else(|| index.plain_len(), |sequence| sequence.length))?;
    let length = x.len();
    let from_one = |number: i64| (number as usize).wrapping_sub(1);
    for (at, position) in positions.iter_mut().enumerate() {
        *position = match (index.ty(), sequence) {
            (_, Some(sequence)) => from_one(sequence.at(at)),
            (Type::Integer, _) => from_one(index.int(at).into()),
            (Type::Real, _) => from_one(index.real(at) as i64),
            (Type::String, _) if at < 4 => subscript::find_name(x.names(), index.elt(at))?,
            _ => return None,
        };
        (*position < length).then_some(())?;
    }
    Some(positions)
}

/// The position of `x[i, j]` when both subscripts are plain scalars within a matrix.
#[inline]
fn simple_cell(x: Sexp, i: Sexp, j: Sexp) -> Option<usize> {
    let &[rows, columns] = &*x.dim() else { return None };
    Some(simple_position(i, rows as usize)? + simple_position(j, columns as usize)? * rows as usize)
}

/// The error for `x[[]]`, in the releases that have one of its own.
fn missing_subscript(h: &Heap) -> Option<crate::guard::Error> {
    h.follows(Change::EmptySubscriptFails)
        .then(|| crate::guard::Error::classed(&["MissingSubscriptError"], "missing subscript"))
}
