//! The loops behind `lapply`, `vapply` and `mapply`. Each runs in the frame of the R function that it serves.

use crate::base::prelude::*;
use crate::object::common_type;

pub const TABLE: &[Builtin] = &[
    primitive(".lapply", "X", lapply),
    primitive(".vapply", "X, FUN.VALUE", vapply),
    primitive(".common_length", "x", common_length),
    primitive(".mapply_in_frame", "dots, MoreArgs", mapply),
];

/// `X` as something to loop over. Anything but a plain vector goes through `as.list`, and replaces the variable.
fn elements(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let x = args.first()?;
    if x.ty().is_vector() && x.attributes().cells().all(|cell| cell.tag().is(Known::Names)) {
        return Ok(x);
    }
    let name = rt.heap.sym(Known::X);
    let list = rt.eval(rt.heap.language(rt.heap.symbol("as.list"), [name]), args.env)?;
    rt.define(args.env, name, list).and(Ok(list))
}

/// Evaluates `FUN(X[[i]], ...)` for each element.
fn for_each(rt: &Runtime, x: Sexp, env: Env, mut receive: impl FnMut(usize, Sexp) -> Result<()>) -> Result<()> {
    let (counter, name, dots) = (rt.heap.sym(Known::I), rt.heap.sym(Known::Fun), rt.heap.sym(Known::Dots));
    let code = rt.heap.language(rt.heap.sym(Known::Bracket2), [rt.heap.sym(Known::X), counter]);
    let (call, function) = (rt.heap.language(name, [code, dots]), rt.find_function(env, name)?);
    let mut args: crate::eval::TaggedList = std::iter::once(Sexp::NIL.into()).chain(rt.dots(env)?.tagged()).collect();
    let scope = rt.heap.scope();
    for index in 0..x.len() {
        rt.safe_point()?;
        rt.define(env, counter, rt.heap.count(index + 1))?;
        let element =
            if x.is_object() || !x.ty().is_vector() { rt.eval(code, env)? } else { rt.heap.element(x, index) };
        args[0].value = rt.heap.forced_promise(code, element);
        let value = match function.as_closure() {
            Some(closure) => rt.heap.hold(crate::eval::apply_closure(rt, closure, call, &args, env, Sexp::NIL)?),
            None => rt.apply(function, call, &args, env)?,
        };
        receive(index, value)?;
        rt.heap.end_scope(scope);
    }
    Ok(())
}

fn lapply(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let x = elements(rt, args)?;
    let results = rt.heap.vector(Type::List, x.len());
    for_each(rt, x, args.env, |index, value| {
        results.set_elt(index, value);
        Ok(())
    })?;
    Ok(rt.heap.store_attr(results, Known::Names, x.names()))
}

/// Gives the values end to end, and the names of the first.
fn vapply(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let (x, template) = (elements(rt, args)?, args.take::<2>()?[1]);
    if !template.ty().is_vector() {
        bail!("'FUN.VALUE' must be a vector");
    }
    let (ty, width) = (template.ty(), template.len());
    let results = rt.heap.list([rt.heap.vector(ty, width * x.len()), Sexp::NIL]);
    for_each(rt, x, args.env, |index, value| {
        let number = index + 1;
        if value.len() != width {
            bail!("values must be length {width},\n but FUN(X[[{number}]]) result is length {}", value.len());
        } else if value.ty() != ty
            && !(value.ty().is_number() && ty != Type::String && ty.is_atomic() && common_type(value.ty(), ty) == ty)
        {
            bail!("values must be type '{ty}',\n but FUN(X[[{number}]]) result is type '{}'", value.ty());
        } else if index == 0 {
            results.set_elt(1, if template.dim().is_empty() { value.names() } else { value.dimnames() });
        }
        rt.heap.copy_elements(results.elt(0), index * width, rt.heap.coerce(value, ty)?, 0, width);
        Ok(())
    })?;
    Ok(results)
}

/// Evaluates `FUN(dots[[1]][[i]], dots[[2]][[i]], ...)` with recycling.
fn mapply(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let [dots, constants] = args.take()?;
    let varying = rt.heap.tagged_elements(dots);
    let length = |vector: &Tagged| Ok(rt.heap.as_real(rt.call_base("length", [vector.value], args.env)?) as usize);
    let lengths = varying.iter().map(length).collect::<Result<Vec<_>>>()?;
    let longest = if lengths.contains(&0) { 0 } else { lengths.iter().copied().max().unwrap_or(0) };
    if lengths.iter().any(|&length| length > 0 && !longest.is_multiple_of(length)) {
        rt.warning("longer argument not a multiple of length of shorter", rt.stack.current_call())?;
    }
    let (results, constants) = (rt.heap.vector(Type::List, longest), rt.heap.tagged_elements(constants));
    let element = |x: Sexp, index: usize| rt.heap.language(rt.heap.sym(Known::Bracket2), [x, rt.heap.count(index + 1)]);
    let scope = rt.heap.scope();
    for index in 0..longest {
        let argument =
            |at: usize| Tagged::new(varying[at].tag, element(element(rt.heap.symbol("dots"), at), index % lengths[at]));
        let call = rt
            .heap
            .language(rt.heap.sym(Known::Fun), (0..varying.len()).map(argument).chain(constants.iter().copied()));
        results.set_elt(index, rt.force_and_call(call, varying.len(), args.env)?);
        rt.heap.end_scope(scope);
        rt.safe_point()?;
    }
    Ok(results)
}

/// The length that all the elements have, or else 0.
fn common_length(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let (x, mut common) = (args.first()?, None);
    if !x.ty().is_list() || x.is_object() {
        let lengths = rt.heap.coerce(rt.call_base("lengths", [x], args.env)?, Type::Real)?.reals();
        let first = lengths.first().filter(|first| lengths.iter().all(|length| length == *first));
        return Ok(rt.heap.count(first.map_or(0, |&length| length as usize)));
    }
    for element in x.elts() {
        let length = crate::base::vectors::length_of(rt, element, args.env)?;
        if *common.get_or_insert(length) != length {
            return Ok(rt.heap.int(0));
        }
    }
    Ok(rt.heap.count(common.unwrap_or(0)))
}
