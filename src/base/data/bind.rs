//! `cbind` and `rbind`.

use crate::base::prelude::*;
use crate::object::common_type;

pub const TABLE: &[Builtin] = &[
    function("cbind", "..., deparse.level = 1", |rt, args| bind(rt, args, "cbind", 1)).lazy(),
    function("rbind", "..., deparse.level = 1", |rt, args| bind(rt, args, "rbind", 0)).lazy(),
];

/// An argument, which adds `count` slices along the growing margin.
struct Part {
    value: Sexp,
    count: usize,
    /// The label of a vector.
    label: Option<Sexp>,
}

fn label(h: &Heap, dot: Tagged, level: i32) -> Option<Sexp> {
    let code = dot.value.expression();
    match code.ty() {
        _ if !dot.tag.is_nil() => Some(dot.tag.printname()),
        Type::Symbol if matches!(level, 1 | 2) => Some(code.printname()),
        _ if level == 2 => {
            let text = h.services.deparse(h, code);
            Some(h.chars(&text.char_indices().nth(10).map_or(text.clone(), |(end, _)| format!("{}...", &text[..end]))))
        }
        _ => None,
    }
}

/// `growing` is the margin along which the arguments are laid: 0 for rows, 1 for columns.
fn bind(rt: &Runtime, args: &Args, name: &str, growing: usize) -> Result<Sexp> {
    let values: Vec<Sexp> = args.dot_values().map(|promise| rt.force(promise)).collect::<Result<_>>()?;
    let level = rt.force(args.first()?)?;
    for &value in values.iter().filter(|value| value.is_object()) {
        for class in crate::eval::dispatch::classes(rt, value)?.elts() {
            if let Some(method) = crate::eval::dispatch::find_method(rt, name, &class.bytes(), args.env)? {
                let level = args.supplied("deparse.level").then(|| Tagged::new(rt.heap.symbol("deparse.level"), level));
                return rt.apply(method, args.call, &Vec::from_iter(args.dots.iter().copied().chain(level)), args.env);
            }
        }
    }
    let labels = || {
        rt.heap.strings_of(
            args.dots.iter().map(|&dot| label(&rt.heap, dot, rt.heap.as_int(level)).unwrap_or(rt.heap.blank_string)),
        )
    };
    // A negative level marks the call that an S4 default method makes.
    if rt.heap.as_int(level) >= 0
        && values.iter().any(|value| value.flag(crate::heap::Flag::S4))
        && let Some(bound) = rt
            .call_base(".S4_bind", [rt.heap.string(name), rt.heap.list(values.iter().copied()), labels()], args.env)?
            .non_nil()
    {
        return Ok(bound);
    }
    if values.iter().all(|value| value.is_nil()) {
        return Ok(Sexp::NIL);
    }
    let across = common_extent(&values, growing)?;
    let mut parts = Vec::new();
    let mut has_warned = false;
    for (index, (&value, &dot)) in values.iter().zip(args.dots).enumerate() {
        let value = match value.ty() {
            ty if ty.is_vector() || value.is_nil() => value,
            Type::Pairlist | Type::Language => rt.heap.coerce(value, Type::List)?,
            _ => rt.heap.list([value]),
        };
        if value.is_matrix() {
            parts.push(Part { value, count: value.dim()[growing] as usize, label: None });
        } else if !value.is_empty() || across == 0 {
            if !has_warned && !value.is_empty() && (value.len() > across || across % value.len() != 0) {
                has_warned = true;
                let margin = ["columns", "rows"][growing];
                rt.heap.warn(format!(
                    "number of {margin} of result is not a multiple of vector length (arg {})",
                    index + 1
                ));
            }
            parts.push(Part { value, count: 1, label: label(&rt.heap, dot, rt.heap.as_int(level)) });
        }
    }
    let element_type = |value: &Sexp| if value.ty().is_vector() { value.ty() } else { Type::List };
    let ty =
        values.iter().filter(|value| !value.is_nil()).map(element_type).reduce(common_type).unwrap_or(Type::Logical);
    let result = fill(&rt.heap, &parts, ty, across, growing)?;
    let mut labels = [labels_across(&parts, across, growing), labels_along(&rt.heap, &parts, growing)];
    labels.swap(growing, 1);
    let is_labelled = across == 0 || labels.iter().any(|labels| !labels.is_nil());
    Ok(if is_labelled { rt.heap.store_attr(result, Known::Dimnames, rt.heap.list(labels)) } else { result })
}

/// The extent that all arguments share: that of the matrices, or else the length of the longest vector.
fn common_extent(values: &[Sexp], growing: usize) -> Result<usize> {
    let mut matrices = values.iter().enumerate().filter(|(_, value)| value.is_matrix());
    let Some((_, first)) = matrices.next() else {
        return Ok(values.iter().map(|value| value.len()).max().unwrap_or(0));
    };
    let extent = first.dim()[1 - growing];
    match matrices.find(|(_, other)| other.dim()[1 - growing] != extent) {
        Some((index, _)) => {
            bail!("number of {} of matrices must match (see arg {})", ["columns", "rows"][growing], index + 1)
        }
        None => Ok(extent as usize),
    }
}

fn fill(h: &Heap, parts: &[Part], ty: Type, across: usize, growing: usize) -> Result<Sexp> {
    let along = parts.iter().map(|part| part.count).sum();
    let result = if growing == 1 { h.matrix(ty, across, along) } else { h.matrix(ty, along, across) };
    let mut start = 0;
    for &Part { value, count, .. } in parts.iter().filter(|_| across > 0) {
        let values = if value.ty() == ty { value } else { h.coerce(h.bare_copy(value), ty)? };
        if growing == 1 && values.len() == across * count {
            h.copy_elements(result, start * across, values, 0, values.len());
        } else if count == 1 && growing == 1 {
            h.copy_elements(result, start * across, h.recycled(values, across), 0, across);
        } else if count > 4 && values.len() == across * count {
            (0..across)
                .for_each(|column| h.copy_elements(result, start + column * along, values, column * count, count));
        } else if count == 1 {
            h.scatter(result, &h.buffer((0..across).map(|column| start + column * along)), values);
        } else {
            let position =
                |k: usize| if growing == 1 { start * across + k } else { start + k % count + k / count * along };
            h.scatter(result, &h.buffer((0..across * count).map(position)), values);
        }
        start += count;
    }
    Ok(result)
}

fn margin_labels(matrix: Sexp, margin: usize) -> Option<Sexp> {
    matrix.dimnames().elts().get(margin).filter(|_| matrix.is_matrix())?.non_nil()
}

fn labels_across(parts: &[Part], across: usize, growing: usize) -> Sexp {
    let of_vector =
        |part: &Part| part.value.names().non_nil().filter(|names| !part.value.is_matrix() && names.len() == across);
    let first = parts.iter().find_map(|part| margin_labels(part.value, 1 - growing).or_else(|| of_vector(part)));
    first.filter(|_| across > 0).unwrap_or(Sexp::NIL)
}

fn labels_along(h: &Heap, parts: &[Part], growing: usize) -> Sexp {
    if parts.iter().all(|part| part.label.is_none() && margin_labels(part.value, growing).is_none()) {
        return Sexp::NIL;
    }
    let of_part = |part: &Part| match margin_labels(part.value, growing) {
        Some(labels) => labels.elts().to_vec(),
        None => h.buffer(std::iter::repeat_n(part.label.unwrap_or(h.blank_string), part.count)),
    };
    h.strings_of(parts.iter().flat_map(of_part))
}
