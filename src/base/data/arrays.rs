//! Making matrices, and moving the margins of arrays.

use crate::base::prelude::*;

pub const TABLE: &[Builtin] = &[
    function("matrix", "data = NA, nrow = 1, ncol = 1, byrow = FALSE, dimnames = NULL", matrix),
    pure_function("t.default", "x", |h, args| transposed(h, args.first()?)),
    pure_primitive(".permute", "a, perm", permute),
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

fn matrix(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let mut data = args.first()?;
    if data.is_object() || !data.ty().is_vector() {
        data = rt.call_base("as.vector", [data], args.env)?;
    }
    if !data.ty().is_vector() {
        bail!("'data' must be of a vector type, was '{}'", data.ty());
    }
    let other = |given: usize| if given == 0 { 0 } else { data.len().div_ceil(given) };
    let (rows, columns) = match (extent(&rt.heap, args, "nrow")?, extent(&rt.heap, args, "ncol")?) {
        (Some(rows), columns) => (rows, columns.unwrap_or_else(|| other(rows))),
        (None, columns) => (other(columns.unwrap_or(1)), columns.unwrap_or(1)),
    };
    warn_of_misfit(&rt.heap, data.len(), rows, columns);
    let mut result = rt.heap.recycled(data, rows * columns);
    if args.flag("byrow")? {
        result = rt.heap.gather(result, &permuted_positions(&[columns, rows], &[1, 0]));
    }
    rt.heap.store_attr(result, Known::Dim, rt.heap.ints([rows as i32, columns as i32]));
    if let Some(dimnames) = Some(args.get("dimnames")?).filter(|dimnames| !dimnames.is_empty()) {
        rt.heap.set_attr(result, Known::Dimnames, dimnames)?;
    }
    Ok(result)
}

fn margin_index(h: &Heap, args: &Args, choose: impl Fn(i32, i32) -> i32) -> Result<Sexp> {
    let &[rows @ 0..=i32::MAX, columns @ 0..=i32::MAX] = &*h.coerce(args.first()?, Type::Integer)?.ints() else {
        return Err(args.invalid("dim"));
    };
    let result = h.matrix(Type::Integer, rows as usize, columns as usize);
    for (cells, column) in result.ints_mut().chunks_mut(rows.max(1) as usize).zip(1..) {
        cells.iter_mut().zip(1..).for_each(|(cell, row)| *cell = choose(row, column));
    }
    Ok(result)
}

/// The dimnames at `margins`, with their own names.
fn chosen_dimnames(h: &Heap, dimnames: Sexp, margins: &[usize]) -> Sexp {
    let names = dimnames.names().non_nil().map(|names| {
        h.strings_of(margins.iter().map(|&margin| names.elts().get(margin).copied().unwrap_or(h.blank_string)))
    });
    h.store_attr(h.gather(dimnames, margins), Known::Names, names.unwrap_or(Sexp::NIL))
}

fn transposed(h: &Heap, x: Sexp) -> Result<Sexp> {
    let (rows, columns) = match *x.dim() {
        [] | [_] if x.ty().is_vector() => (x.len(), 1),
        [rows, columns] => (rows as usize, columns as usize),
        _ => bail!("argument is not a matrix"),
    };
    let result = h.gather(x, &permuted_positions(&[rows, columns], &[1, 0]));
    h.store_attr(h.copy_most_attributes(x, result), Known::Dim, h.ints([columns as i32, rows as i32]));
    let dimnames =
        x.dimnames().non_nil().or_else(|| x.names().non_nil().filter(|_| !x.is_matrix()).map(|names| h.list([names])));
    Ok(dimnames.map_or(result, |dimnames| h.store_attr(result, Known::Dimnames, chosen_dimnames(h, dimnames, &[1, 0]))))
}

/// The elements alone, with no attributes.
fn permute(h: &Heap, args: &Args) -> Result<Sexp> {
    let [x, order] = args.take()?;
    let extents: Vec<usize> = x.dim().iter().map(|&extent| extent as usize).collect();
    let order: Vec<usize> =
        h.coerce(order, Type::Integer)?.ints().iter().map(|&k| (k as usize).wrapping_sub(1)).collect();
    if order.len() != extents.len() {
        bail!("'perm' is of wrong length {} (!= {})", order.len(), extents.len());
    } else if !(0..extents.len()).all(|margin| order.contains(&margin)) {
        return Err(args.invalid("perm"));
    }
    Ok(h.gather(x, &permuted_positions(&extents, &order)))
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
            h.store_attr(result, Known::Dimnames, chosen_dimnames(h, dimnames, &kept));
        }
    } else if let [names] = labelled[..] {
        h.store_attr(result, Known::Names, names);
    }
    Ok(result)
}
