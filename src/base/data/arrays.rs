//! Making matrices, and moving the margins of arrays.

use crate::base::prelude::*;
use crate::heap::Number;

pub const TABLE: &[Builtin] = &[
    function("matrix", "data = NA, nrow = 1, ncol = 1, byrow = FALSE, dimnames = NULL", matrix),
    pure_function("t.default", "x", |h, args| transposed(h, args.first()?)),
    function("array", "data = NA, dim = length(data), dimnames = NULL", array),
    pure_function("aperm.default", "a, perm = NULL, resize = TRUE, ...", permute),
    pure_primitive(".triangle", "dim, diag, lower", triangle),
    pure_primitive(".diagonal_matrix", "x, nrow, ncol", diagonal_matrix),
    pure_primitive(".diagonal_of", "x, dim", diagonal_of),
    pure_function("drop", "x", drop_extents),
    pure_function(".row", "dim", |h, args| margin_index(h, args, |row, _| row)),
    pure_function(".col", "dim", |h, args| margin_index(h, args, |_, column| column)),
];

/// The positions in an array of `extents`, in the order that they have once margin `order[k]` becomes margin `k`.
pub fn permuted_positions(extents: &[usize], order: &[usize]) -> Vec<usize> {
    let mut positions = Vec::with_capacity(extents.iter().product());
    positions.extend(extents.iter().all(|&extent| extent > 0).then_some(0));
    for &margin in order {
        let (inner, stride) = (positions.len(), extents[..margin].iter().product::<usize>());
        for step in 1..if inner == 0 { 0 } else { extents[margin] } {
            match inner {
                1 => positions.push(step * stride),
                _ => {
                    positions.extend_from_within(..inner);
                    positions[step * inner..].iter_mut().for_each(|position| *position += step * stride);
                }
            }
        }
    }
    positions
}

fn extent(h: &Heap, args: &Args, name: &str) -> Result<Option<usize>> {
    let value = args.get(name)?;
    match h.as_int(value) {
        _ if !args.supplied(name) => Ok(None),
        _ if !value.ty().is_number() => bail!("non-numeric matrix extent"),
        NA_INTEGER => bail!("invalid '{name}' value (too large or NA)"),
        extent if extent < 0 => bail!("invalid '{name}' value (< 0)"),
        extent => Ok(Some(extent as usize)),
    }
}

fn warn_of_misfit(h: &Heap, length: usize, rows: usize, columns: usize) {
    let fits = |extent: usize| length.max(extent).is_multiple_of(length.min(extent));
    let complaint = |margin: &str, extent: usize| {
        format!("data length [{length}] is not a sub-multiple or multiple of the number of {margin} [{extent}]")
    };
    h.warn(match rows * columns {
        cells if length <= 1 || (cells > 0 && cells.is_multiple_of(length)) => return,
        0 => "non-empty data for zero-extent matrix".into(),
        _ if !fits(rows) => complaint("rows", rows),
        _ if !fits(columns) => complaint("columns", columns),
        _ => format!("data length differs from size of matrix: [{length} != {rows} x {columns}]"),
    });
}

/// The `data` of a matrix or an array.
fn vector_of(rt: &Runtime, data: Sexp, env: Env) -> Result<Sexp> {
    let data = if data.is_object() || !data.ty().is_vector() { rt.call_base("as.vector", [data], env)? } else { data };
    if !data.ty().is_vector() {
        bail!("'data' must be of a vector type, was '{}'", data.ty());
    }
    Ok(data)
}

fn matrix(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let data = vector_of(rt, args.first()?, args.env)?;
    let other = |given: usize| if given == 0 { 0 } else { data.len().div_ceil(given) };
    let (rows, columns) = match (extent(&rt.heap, args, "nrow")?, extent(&rt.heap, args, "ncol")?) {
        (Some(rows), columns) => (rows, columns.unwrap_or_else(|| other(rows))),
        (None, columns) => (other(columns.unwrap_or(1)), columns.unwrap_or(1)),
    };
    warn_of_misfit(&rt.heap, data.len(), rows, columns);
    let mut result = rt.heap.recycled(data, rows * columns);
    if args.flag("byrow")? {
        result = transposed_elements(&rt.heap, result, columns, rows);
    }
    rt.heap.store_attr(result, Known::Dim, rt.heap.ints([rows as i32, columns as i32]));
    if let Some(dimnames) = Some(args.get("dimnames")?).filter(|dimnames| !dimnames.is_empty()) {
        rt.heap.set_attr(result, Known::Dimnames, dimnames)?;
    }
    Ok(result)
}

fn margin_index(h: &Heap, args: &Args, choose: impl Fn(i32, i32) -> i32) -> Result<Sexp> {
    let (rows, columns) = two_extents(h, args.first()?)?;
    let result = h.matrix(Type::Integer, rows, columns);
    for (cells, column) in result.ints_mut().chunks_mut(rows.max(1)).zip(1..) {
        cells.iter_mut().zip(1..).for_each(|(cell, row)| *cell = choose(row, column));
    }
    Ok(result)
}

/// The extents or the dimnames at `margins`, with their own names.
fn at_margins(h: &Heap, dimnames: Sexp, margins: &[usize]) -> Sexp {
    let names = dimnames.names().non_nil().map(|names| {
        h.strings_of(margins.iter().map(|&margin| names.elts().get(margin).copied().unwrap_or(h.blank_string)))
    });
    h.store_attr(h.gather(dimnames, margins), Known::Names, names.unwrap_or(Sexp::NIL))
}

/// The elements of a matrix, row by row.
fn transposed_elements(h: &Heap, x: Sexp, rows: usize, columns: usize) -> Sexp {
    /// A square of this side fits in the fastest cache, both where it is read and where it is written.
    const TILE: usize = 32;
    fn by_tiles<T: Number>(h: &Heap, x: Sexp, rows: usize, columns: usize) -> Sexp {
        let result = h.unfilled_vector(x.ty(), rows * columns);
        let (from, to) = (&*x.slice::<T>(), &mut *result.slice_mut::<T>());
        for top in (0..rows).step_by(TILE) {
            for left in (0..columns).step_by(TILE) {
                for row in top..rows.min(top + TILE) {
                    let cells = &mut to[row * columns..][left..columns.min(left + TILE)];
                    cells.iter_mut().zip(left..).for_each(|(cell, column)| *cell = from[row + column * rows]);
                }
            }
        }
        result
    }
    match x.ty() {
        Type::Real => by_tiles::<f64>(h, x, rows, columns),
        Type::Integer | Type::Logical => by_tiles::<i32>(h, x, rows, columns),
        _ => h.gather(x, &permuted_positions(&[rows, columns], &[1, 0])),
    }
}

fn transposed(h: &Heap, x: Sexp) -> Result<Sexp> {
    let (rows, columns) = match *x.dim() {
        [] | [_] if x.ty().is_vector() => (x.len(), 1),
        [rows, columns] => (rows as usize, columns as usize),
        _ => bail!("argument is not a matrix"),
    };
    let result = transposed_elements(h, x, rows, columns);
    h.store_attr(h.copy_most_attributes(x, result), Known::Dim, h.ints([columns as i32, rows as i32]));
    let dimnames =
        x.dimnames().non_nil().or_else(|| x.names().non_nil().filter(|_| !x.is_matrix()).map(|names| h.list([names])));
    Ok(dimnames.map_or(result, |dimnames| h.store_attr(result, Known::Dimnames, at_margins(h, dimnames, &[1, 0]))))
}

fn permute(h: &Heap, args: &Args) -> Result<Sexp> {
    let [x, given] = args.take()?;
    let extents: Vec<usize> = x.dim().iter().map(|&extent| extent as usize).collect();
    let margins = x.dimnames().names();
    let order: Vec<usize> = match given.ty() {
        _ if extents.is_empty() => bail!("invalid first argument, must be an array"),
        _ if given.is_empty() => (0..extents.len()).rev().collect(),
        Type::String => {
            let position = |name: &Sexp| margins.elts().iter().position(|margin| margin.text() == name.text());
            given.elts().iter().map(|name| position(name).unwrap_or(usize::MAX)).collect()
        }
        _ => h.coerce(given, Type::Integer)?.ints().iter().map(|&k| (k as usize).wrapping_sub(1)).collect(),
    };
    if order.len() != extents.len() {
        bail!("'perm' is of wrong length {} (!= {})", order.len(), extents.len());
    } else if !(0..extents.len()).all(|margin| order.contains(&margin)) {
        return Err(args.invalid("perm"));
    }
    let (moved, dim) = (h.gather(x, &permuted_positions(&extents, &order)), x.attr(Known::Dim));
    if !args.flag("resize")? {
        return Ok(h.store_attr(moved, Known::Dim, dim));
    }
    h.store_attr(moved, Known::Dim, at_margins(h, dim, &order));
    Ok(x.dimnames().non_nil().map_or(moved, |all| h.store_attr(moved, Known::Dimnames, at_margins(h, all, &order))))
}

fn array(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let (h, [data, dim, dimnames]) = (&rt.heap, args.take()?);
    let data = vector_of(rt, data, args.env)?;
    if dim.is_empty() {
        bail!("'dims' cannot be of length 0");
    }
    let extents = h.coerce(dim, Type::Real)?.reals();
    if !extents.iter().all(|&extent| extent >= 0.0) {
        bail!("negative length vectors are not allowed");
    }
    let count = extents.iter().map(|extent| extent.trunc()).product::<f64>() as usize;
    let result = h.recycled(data, count);
    h.set_attr(result, Known::Dim, dim)?;
    h.set_attr(result, Known::Dimnames, if dimnames.is_empty() { Sexp::NIL } else { dimnames })?;
    Ok(result)
}

/// The rows and columns that a vector of two extents gives.
fn two_extents(h: &Heap, dim: Sexp) -> Result<(usize, usize)> {
    match *h.coerce(dim, Type::Integer)?.ints() {
        [rows @ 0..=i32::MAX, columns @ 0..=i32::MAX] => Ok((rows as usize, columns as usize)),
        _ => bail!("invalid 'dim' argument"),
    }
}

fn triangle(h: &Heap, args: &Args) -> Result<Sexp> {
    let ((rows, columns), has_diagonal, is_lower) =
        (two_extents(h, args.first()?)?, args.flag("diag")?, args.flag("lower")?);
    let result = h.matrix(Type::Logical, rows, columns);
    for (column, cells) in result.ints_mut().chunks_mut(rows.max(1)).enumerate() {
        let is_inside = |row: usize| if row == column { has_diagonal } else { (row > column) == is_lower };
        cells.iter_mut().enumerate().for_each(|(row, cell)| *cell = is_inside(row).into());
    }
    Ok(result)
}

fn diagonal_of(h: &Heap, args: &Args) -> Result<Sexp> {
    let [x, dim] = args.take()?;
    let (rows, columns) = two_extents(h, dim)?;
    Ok(h.gather(x, &h.buffer((0..rows.min(columns)).map(|at| at * (rows + 1)))))
}

fn diagonal_matrix(h: &Heap, args: &Args) -> Result<Sexp> {
    let x = args.first()?;
    let x = if x.ty().is_atomic() && x.ty() != Type::String { x } else { h.coerce(x, Type::Real)? };
    let (rows, columns) = (extent(h, args, "nrow")?.unwrap_or(0), extent(h, args, "ncol")?.unwrap_or(0));
    if x.is_empty() && rows.min(columns) > 0 {
        bail!("'x' must have positive length");
    }
    let result = h.matrix(x.ty(), rows, columns);
    (0..rows.min(columns)).for_each(|at| h.copy_elements(result, at * (rows + 1), x, at % x.len(), 1));
    Ok(result)
}

fn drop_extents(h: &Heap, args: &Args) -> Result<Sexp> {
    let x = args.first()?;
    let kept: Vec<usize> = (0..x.rank()).filter(|&margin| x.dim()[margin] != 1).collect();
    if kept.len() == x.rank() {
        return Ok(x);
    }
    let (result, dimnames) = (h.copy_most_attributes(x, h.bare_copy(x)), x.dimnames());
    // A single element keeps a name only if just one margin offers it.
    let candidates = if kept.is_empty() { (0..x.rank()).collect() } else { kept.clone() };
    let labelled: Vec<Sexp> = candidates.iter().filter_map(|&margin| dimnames.elts().get(margin)?.non_nil()).collect();
    if kept.len() > 1 {
        h.store_attr(result, Known::Dim, h.gather(x.attr(Known::Dim), &kept));
        if !labelled.is_empty() {
            h.store_attr(result, Known::Dimnames, at_margins(h, dimnames, &kept));
        }
    } else if let [names] = labelled[..] {
        h.store_attr(result, Known::Names, names);
    }
    Ok(result)
}
