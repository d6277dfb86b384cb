//! `NextMethod`.

use super::lookup::{Method, Query, classes, dispatch_variables};
use super::s3::{first_argument, variable};
use crate::eval::{Frame, Runtime, TaggedList, match_arguments};
use crate::guard::Result;
use crate::heap::{Env, Known, Sexp, Type, release_promise};
use crate::object::Tagged;

/// Calls the method after the one whose frame is `env`. `extra` arguments replace those of the same name.
pub fn next_method(rt: &Runtime, generic: Option<&str>, extra: &[Tagged], env: Env) -> Result<Sexp> {
    let h = &rt.heap;
    let frame = &rt.stack.frame_of(env).ok_or_else(|| error!("NextMethod called from outside a method dispatch"))?;
    let (generic, classes, first) = match (variable(rt, env, Known::Generic), variable(rt, env, Known::DotClass)) {
        (Some(generic), Some(classes)) => (h.symbol_from_chars(generic.elt(0)), h.hold(classes), 1),
        _ => infer_dispatch(rt, frame, generic)?,
    };
    let own_code = h.base_binding(generic).map(|binding| binding.stored()).filter(|&own| rt.builtin(own).is_some());
    let group = own_code.and_then(|own| rt.builtin(own)?.group);
    let own_table = variable(rt, env, Known::GenericEnv).and_then(Sexp::as_environment);
    let method = Query { generic, group, classes, first, tries_default: true }.select(rt, own_table.unwrap_or(env))?;
    let own_method = || {
        let function = own_code?;
        let variables =
            if function.ty() == Type::Closure { dispatch_variables(h, generic, &[], None) } else { Sexp::NIL };
        Some(Method { function, symbol: generic, variables, is_default: true })
    };
    let method =
        method.or_else(own_method).ok_or_else(|| error!("no more methods for NextMethod of '{}'", generic.name()))?;

    let mut args = current_arguments(rt, frame)?;
    let mut call = h.lcons(method.symbol, frame.call.cdr());
    if !extra.is_empty() {
        let mut as_written: TaggedList = frame.call.cdr().tagged().collect();
        for &arg in extra {
            replace_or_add(&mut args, arg);
            replace_or_add(&mut as_written, Tagged::new(arg.tag, arg.value.expression()));
        }
        call = h.language(method.symbol, as_written);
    }
    let mut variables = TaggedList::new();
    if let Some(names) = variable(rt, env, Known::Method) {
        let rename = |&name: &Sexp| if name.is_empty() { name } else { method.symbol.printname() };
        variables.push(Tagged::new(h.sym(Known::Method), h.strings_of(names.elts().iter().map(rename))));
    }
    variables.extend(own_table.map(|table| Tagged::new(h.sym(Known::GenericEnv), table.sexp())));
    let result = method.call(rt, generic, &variables, call, &args, frame.caller)?;
    args.iter().for_each(|arg| release_promise(arg.value, result));
    Ok(result)
}

fn replace_or_add(args: &mut TaggedList, arg: Tagged) {
    match args.iter_mut().find(|old| old.tag == arg.tag && !arg.tag.is_nil()) {
        Some(old) => old.value = arg.value,
        None => args.push(arg),
    }
}

/// The generic, the classes and the first of them to try, for a method that was called by its full name.
fn infer_dispatch(rt: &Runtime, frame: &Frame, generic: Option<&str>) -> Result<(Sexp, Sexp, usize)> {
    let object = rt.force(first_argument(&rt.heap, frame.function.formals(), &rt.stack.arguments(frame))?)?;
    let all = classes(rt, object)?;
    let classes = all.elts();
    let head = frame.call.car();
    let head = if head.ty() == Type::Language { head.caddr() } else { head };
    let name = head.name();
    let stem = |class: &Sexp| name.strip_suffix(&*class.text())?.strip_suffix('.');
    let position = classes.iter().position(|class| stem(class).is_some());
    let generic = generic.or_else(|| stem(&classes[position?])).or_else(|| Some(name.rsplit_once('.')?.0));
    let generic = generic.ok_or_else(|| error!("generic function not specified"))?;
    Ok((rt.heap.symbol(generic), all, position.map_or(0, |position| position + 1)))
}

/// The frame's arguments in their order and with their tags, each as a promise for its formal's present value.
fn current_arguments(rt: &Runtime, frame: &Frame) -> Result<TaggedList> {
    let formals = frame.function.formals();
    let mut args = rt.stack.arguments(frame);
    let matched = match_arguments(&rt.heap, formals, &args)?;
    for (index, formal) in formals.cells().enumerate() {
        if let Some(arg) =
            matched.source(index).map(|source| &mut args[source]).filter(|arg| arg.value != Sexp::MISSING)
        {
            arg.value = rt.heap.promise(formal.tag(), frame.env);
            arg.value.as_promise().inspect(|promise| promise.expect_slot(index as u8));
        }
    }
    Ok(args)
}
