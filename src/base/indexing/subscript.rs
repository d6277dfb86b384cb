//! Turning subscripts into zero-based positions.

use super::out_of_bounds;
use crate::base::prelude::*;
use crate::object::NA_INDEX;

/// What a subscript selects from a vector.
pub struct Selection {
    /// `NA_INDEX` for a missing one. A position may be past the end.
    pub positions: Vec<usize>,
    /// The length that assigning to them needs.
    pub extent: usize,
    /// The names that matched nothing, in the order of the positions past the end that they were given.
    pub new_names: Vec<Sexp>,
}

fn can_name(name: Sexp) -> bool {
    !name.is_empty() && !name.is_na_string()
}

/// The position of the first element with this name.
pub fn find_name(names: Sexp, name: Sexp) -> Option<usize> {
    // Text in ASCII has only one string.
    if name.is_ascii() && names.is_plain(Type::String) {
        return names.position_of(name).filter(|_| can_name(name));
    }
    names.elts().iter().position(|candidate| candidate.same_text(name)).filter(|_| can_name(name))
}

pub fn resolve(h: &Heap, subscript: Sexp, length: usize, names: Sexp) -> Result<Selection> {
    if let Some(run) = subscript.as_sequence().filter(|run| run.start.min(run.last()) > 0) {
        let positions = h.buffer((0..run.length).map(|index| run.at(index) as usize - 1));
        let extent = length.max(run.start.max(run.last()) as usize);
        return Ok(Selection { positions, extent, new_names: Vec::new() });
    } else if let Some(position) = super::simple_position(subscript, length) {
        return Ok(Selection { positions: vec![position], extent: length, new_names: Vec::new() });
    }
    let mut extent = length;
    let positions = match subscript.ty() {
        _ if subscript == Sexp::MISSING => h.buffer(0..length),
        Type::Nil => Vec::new(),
        Type::Logical if subscript.len() == length => {
            // Each position is written, and kept by moving past it. A branch here would be unpredictable.
            let (mut positions, mut count) = (h.scratch_of(0, length + 1)?, 0);
            for (position, &flag) in subscript.ints().iter().enumerate() {
                positions[count] = if flag == NA_INTEGER { NA_INDEX } else { position };
                count += usize::from(flag != 0);
            }
            positions.truncate(count);
            positions
        }
        Type::Integer if subscript.ints().iter().fold(true, |all, &n| all & (n > 0)) => {
            let numbers = subscript.ints();
            extent = length.max(numbers.iter().copied().max().unwrap_or(0) as usize);
            h.buffer(numbers.iter().map(|&n| n as usize - 1))
        }
        Type::Logical => {
            extent = length.max(subscript.len());
            let chosen = subscript.ints().into_iter().cycle().take(extent).enumerate().filter(|(_, flag)| *flag != 0);
            h.buffer(chosen.map(|(position, flag)| if flag == NA_INTEGER { NA_INDEX } else { position }))
        }
        Type::Integer => {
            by_number(h, subscript.ints().iter().map(|&n| (n != NA_INTEGER).then_some(n.into())), &mut extent)?
        }
        Type::Real if subscript.reals().iter().fold(true, |all, &n| all & (1.0..=length as f64).contains(&n)) => {
            h.buffer(subscript.reals().iter().map(|&n| n as i64 as usize - 1))
        }
        Type::Real => by_number(h, subscript.reals().iter().map(|&n| n.is_finite().then_some(n as i64)), &mut extent)?,
        Type::String => return Ok(by_name(h, &subscript.elts(), length, names)),
        ty => bail!("invalid subscript type '{ty}'"),
    };
    Ok(Selection { positions, extent, new_names: Vec::new() })
}

fn by_number(h: &Heap, numbers: impl Iterator<Item = Option<i64>> + Clone, extent: &mut usize) -> Result<Vec<usize>> {
    let (least, most) = numbers.clone().flatten().fold((0, 0), |(least, most), n| (n.min(least), n.max(most)));
    if least >= 0 {
        *extent = (*extent).max(most as usize);
        let mut positions = h.scratch(numbers.size_hint().0)?;
        positions.extend(numbers.filter(|&n| n != Some(0)).map(|n| n.map_or(NA_INDEX, |n| n as usize - 1)));
        return Ok(positions);
    } else if most > 0 || numbers.clone().any(|n| n.is_none()) {
        bail!("only 0's may be mixed with negative subscripts");
    }
    let mut kept = h.scratch_of(true, *extent)?;
    for n in numbers.flatten() {
        if let Some(flag) = kept.get_mut((n.unsigned_abs() as usize).wrapping_sub(1)) {
            *flag = false;
        }
    }
    let mut positions = h.scratch(*extent)?;
    positions.extend((0..*extent).filter(|&position| kept[position]));
    Ok(positions)
}

fn by_name(h: &Heap, wanted: &[Sexp], length: usize, names: Sexp) -> Selection {
    let canonical = |name: Sexp| {
        if name.is_ascii() { name } else { h.encoded_chars(&name.utf8_bytes(), crate::heap::Encoding::Utf8) }
    };
    let mut known = hashbrown::HashMap::<Sexp, usize, foldhash::fast::FixedState>::default();
    let uses_table = wanted.len() > 4 && (names.len() > 32 || wanted.len() > 32);
    if uses_table {
        known.reserve(names.len());
        known.extend(names.elts().iter().enumerate().rev().map(|(position, &name)| (canonical(name), position)));
    }
    let mut new_names = Vec::new();
    let position = |&name: &Sexp| {
        let found = if uses_table { None } else { find_name(names, name) };
        found.or_else(|| known.get(&canonical(name)).copied().filter(|_| can_name(name))).unwrap_or_else(|| {
            if can_name(name) {
                known.insert(canonical(name), length + new_names.len());
            }
            new_names.push(name);
            length + new_names.len() - 1
        })
    };
    let positions = h.buffer(wanted.iter().map(position));
    Selection { positions, extent: length + new_names.len(), new_names }
}

/// What one subscript selects from `x`. A matrix with a column for each dimension selects cells.
pub fn resolve_for(h: &Heap, x: Sexp, subscript: Sexp) -> Result<Selection> {
    let is_cells = matches!(subscript.ty(), Type::Integer | Type::Real | Type::String)
        && matches!(&*subscript.dim(), &[_, columns] if columns as usize == x.rank() && columns > 0);
    if !is_cells {
        return resolve(h, subscript, x.len(), x.names());
    }
    if subscript.ty() == Type::String && x.dimnames().is_nil() {
        bail!("no 'dimnames' attribute for array");
    }
    let rows = subscript.dim()[0] as usize;
    let subscript = if subscript.ty() == Type::Real { h.coerce(subscript, Type::Integer)? } else { subscript };
    let named = |axis: usize| by_name(h, &subscript.elts()[axis * rows..][..rows], usize::MAX / 2, axis_names(x, axis));
    let named: Vec<_> = (0..x.rank()).filter(|_| subscript.ty() == Type::String).map(named).collect();
    let mut positions = h.scratch(rows)?;
    'rows: for row in 0..rows {
        let (mut position, mut stride) = (0, 1);
        for (axis, &extent) in x.dim().iter().enumerate() {
            let number = match subscript.ty() {
                Type::String if subscript.elt(row + axis * rows).is_na_string() => NA_INTEGER,
                Type::String => i32::try_from(named[axis].positions[row] + 1).map_err(|_| out_of_bounds())?,
                _ => subscript.int(row + axis * rows),
            };
            match number {
                NA_INTEGER => {
                    position = NA_INDEX;
                    break;
                }
                0 => continue 'rows,
                _ if number < 0 => bail!("negative values are not allowed in a matrix subscript"),
                _ if number > extent => return Err(out_of_bounds()),
                _ => (position, stride) = (position + (number as usize - 1) * stride, stride * extent as usize),
            }
        }
        positions.push(position);
    }
    Ok(Selection { positions, extent: x.len(), new_names: Vec::new() })
}

pub fn axis_names(x: Sexp, axis: usize) -> Sexp {
    x.dimnames().elts().get(axis).copied().unwrap_or(Sexp::NIL)
}

/// The positions that each subscript selects along its dimension of `x`.
pub fn resolve_axes(h: &Heap, x: Sexp, subscripts: &[Tagged]) -> Result<Vec<Vec<usize>>> {
    let along = |(axis, (subscript, &extent)): (usize, (&Tagged, &i32))| {
        let selection = resolve(h, subscript.value, extent as usize, axis_names(x, axis))?;
        match subscript.value.ty() {
            _ if selection.extent == extent as usize => Ok(selection.positions),
            Type::Logical => bail!("(subscript) logical subscript too long"),
            Type::String if x.dimnames().is_nil() => bail!("no 'dimnames' attribute for array"),
            _ => Err(out_of_bounds()),
        }
    };
    subscripts.iter().zip(x.dim().iter()).enumerate().map(along).collect()
}

/// The position of each selected cell of an array, the first dimension varying fastest.
pub fn cell_positions(h: &Heap, first: &[usize], others: &[Vec<usize>], dim: &[i32]) -> Result<Vec<usize>> {
    if let ([columns], &[rows, _]) = (others, dim) {
        let mut cells = h.scratch(first.len().saturating_mul(columns.len()))?;
        let starts = columns.iter().map(|column| column.saturating_mul(rows as usize));
        starts.for_each(|start| cells.extend(first.iter().map(|row| row.saturating_add(start))));
        return Ok(cells);
    }
    let (mut cells, mut stride) = (h.buffer(first.iter().copied()), 1);
    for (positions, &extent) in others.iter().zip(dim) {
        stride *= extent as usize;
        let mut wider = h.scratch(cells.len().saturating_mul(positions.len()))?;
        for &position in positions {
            wider.extend(cells.iter().map(|&cell| cell.saturating_add(position.saturating_mul(stride))));
        }
        cells = wider;
    }
    Ok(cells)
}

/// What a subscript of `[[` picks.
pub enum Pick {
    /// A position, possibly past the end.
    At(usize),
    /// A name that matches nothing.
    Unknown(Sexp),
    Missing,
}

/// What element `level` of `subscript` picks among `length` elements.
pub fn pick(subscript: Sexp, level: usize, length: usize, names: Sexp, partial: bool) -> Result<Pick> {
    let number = match subscript.ty() {
        Type::Logical | Type::Integer => Some(subscript.int(level)).filter(|&n| n != NA_INTEGER).map(i64::from),
        Type::Real => Some(subscript.real(level)).filter(|n| !n.is_nan()).map(|n| n as i64),
        Type::String | Type::Symbol if subscript != Sexp::MISSING => {
            let name = if subscript.ty() == Type::Symbol { subscript.printname() } else { subscript.elt(level) };
            let found =
                find_name(names, name).or_else(|| partial.then(|| find_prefix(names.elts().into_iter(), name))?);
            return Ok(found.map_or(Pick::Unknown(name), Pick::At));
        }
        ty => bail!("invalid subscript type '{ty}'"),
    };
    let kind = if subscript.ty() == Type::Real { "real" } else { "integer" };
    match number {
        None => Ok(Pick::Missing),
        Some(n @ 1..) => Ok(Pick::At(n as usize - 1)),
        Some(n @ -2..0) if length == 2 => Ok(Pick::At((2 + n) as usize)),
        Some(0) => bail!("attempt to select less than one element in get1index <{kind}>"),
        Some(_) => bail!("invalid negative subscript in get1index <{kind}>"),
    }
}

/// The position of the only name that starts with `prefix`.
pub fn find_prefix(names: impl Iterator<Item = Sexp>, prefix: Sexp) -> Option<usize> {
    let prefix = prefix.utf8_bytes();
    let mut matches =
        names.enumerate().filter(|(_, name)| !name.is_na_string() && name.utf8_bytes().starts_with(&prefix));
    matches.next().filter(|_| matches.next().is_none()).map(|found| found.0)
}

/// The cell of an array that `x[[i, j, ...]]` picks.
pub fn pick_cell(x: Sexp, subscripts: &[Tagged]) -> Result<usize> {
    let mut cell = 0;
    for (axis, (subscript, extent)) in subscripts.iter().zip(x.dim()).enumerate().rev() {
        if subscript.value.len() != 1 {
            bail!(
                "attempt to select {} than one element in get1index",
                if subscript.value.is_empty() { "less" } else { "more" }
            );
        }
        match pick(subscript.value, 0, extent as usize, axis_names(x, axis), false)? {
            Pick::At(position) if position < extent as usize => cell = cell * extent as usize + position,
            _ => return Err(out_of_bounds()),
        }
    }
    Ok(cell)
}
