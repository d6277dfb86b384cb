//! The call stack, `...` and `on.exit`.

use crate::base::prelude::*;
use crate::eval::sources;
use crate::eval::{Asker, Frame};

pub const TABLE: &[Builtin] = &[
    function("sys.call", "which = 0L", |rt, args| {
        Ok(numbered(rt, args.int("which")?, args.env)?.map_or(Sexp::NIL, |frame| sources::located_call(rt, &frame)))
    }),
    function("sys.function", "which = 0L", |rt, args| {
        Ok(numbered(rt, args.int("which")?, args.env)?.map_or(Sexp::NIL, |frame| frame.function.sexp()))
    }),
    function("sys.frame", "which = 0L", |rt, args| numbered_env(rt, args.int("which")?, args.env).map(Env::sexp)),
    function("sys.nframe", "", |rt, args| {
        Ok(rt.heap.count(rt.stack.frame_of(args.env).map_or(0, |frame| frame.number)))
    }),
    function("sys.calls", "", |rt, args| {
        Ok(rt.heap.pairlist(outermost_first(rt, args.env).map(|frame| sources::located_call(rt, &frame))))
    }),
    function("sys.frames", "", |rt, args| Ok(rt.heap.pairlist(outermost_first(rt, args.env).map(|frame| frame.env)))),
    function("sys.parents", "", |rt, args| {
        Ok(rt.heap.ints(outermost_first(rt, args.env).map(|frame| parent_number(rt, &frame) as i32)))
    }),
    function("sys.parent", "n = 1L", sys_parent),
    function("parent.frame", "n = 1", parent_frame).frame_path(parent_frame_of),
    function("sys.on.exit", "", sys_on_exit),
    function("returnValue", "default = NULL", |rt, args| {
        rt.stack.frames().find_map(|frame| frame.returning).map_or_else(|| rt.force(args.first()?), Ok)
    })
    .lazy(),
    primitive("nargs", "", |rt, args| {
        Ok(rt.heap.count(rt.stack.frame_of(args.env).map_or(0, |frame| rt.stack.argument_count(&frame))))
    }),
    function("Recall", "...", recall).lazy().own_visibility(),
    special("on.exit", on_exit).invisible(),
    primitive("...length", "", |rt, args| Ok(rt.heap.count(rt.dots(args.env)?.len()))),
    primitive("...names", "", |rt, args| Ok(rt.heap.tag_names(rt.dots(args.env)?.tagged()))),
    primitive("...elt", "n", |rt, args| rt.eval(rt.dot(args.env, args.size("n")?)?, args.env)).own_visibility(),
];

/// The frame that runs in `env` and those outside it, innermost first.
fn outwards(rt: &Runtime, env: Env) -> impl Iterator<Item = Frame> {
    rt.stack.frames().skip_while(move |frame| frame.env != env)
}

fn outermost_first(rt: &Runtime, env: Env) -> impl Iterator<Item = Frame> {
    outwards(rt, env).collect::<Vec<_>>().into_iter().rev()
}

/// A frame by its number, or counting back from that of `env` if `which` is not positive. `None` is top level.
fn numbered(rt: &Runtime, which: i32, env: Env) -> Result<Option<Frame>> {
    let own = rt.stack.frame_of(env).map_or(0, |frame| frame.number) as i32;
    match if which > 0 { which } else { own + which } {
        0 => Ok(None),
        number => Ok(Some(
            rt.stack
                .numbered(number as usize)
                .filter(|frame| frame.number < rt.stack.depth())
                .ok_or_else(|| error!("not that many frames on the stack"))?,
        )),
    }
}

pub fn numbered_env(rt: &Runtime, which: i32, env: Env) -> Result<Env> {
    Ok(if which == 0 { None } else { numbered(rt, which, env)? }.map_or(rt.heap.global_env, |frame| frame.env))
}

/// The number of the outermost frame that runs in this one's calling environment.
fn parent_number(rt: &Runtime, frame: &Frame) -> usize {
    let parent = rt.stack.outermost_number(frame.caller).filter(|&number| number <= frame.number);
    if frame.caller == rt.heap.global_env { 0 } else { parent.unwrap_or(frame.number) }
}

fn sys_parent(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let mut number = rt.stack.frame_of(args.env).map_or(0, |frame| frame.number);
    for _ in 0..args.size("n")? {
        number = rt.stack.numbered(number).map_or(0, |frame| parent_number(rt, &frame));
    }
    Ok(rt.heap.count(number))
}

fn parent_frame(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let generations = Some(args.size("n")?).filter(|&n| n > 0).ok_or_else(|| error!("invalid 'n' value"))?;
    Ok(ancestor(rt, args.env, generations))
}

fn parent_frame_of(rt: &Runtime, asker: Asker, n: Sexp) -> Option<Sexp> {
    let generations = match n.ty() {
        _ if n == Sexp::MISSING => 1,
        Type::Integer => n.bare::<i32>(Type::Integer)?,
        _ => n.bare::<f64>(Type::Real).filter(|n| *n < f64::from(i32::MAX))? as i32,
    };
    let generations = usize::try_from(generations).ok().filter(|&n| n > 0)?;
    Some(ancestor(rt, asker.env, generations.checked_sub(asker.inlined)?))
}

/// The environment from which the call that runs in `env` was made, and so on.
#[inline]
fn ancestor(rt: &Runtime, mut env: Env, generations: usize) -> Sexp {
    let mut frames = rt.stack.frames();
    for _ in 0..generations {
        env = frames.find(|frame| frame.env == env).map_or(rt.heap.global_env, |frame| frame.caller);
    }
    env.sexp()
}

fn recall(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let frame = rt.stack.frame_of(args.env).ok_or_else(|| error!("'Recall' called from outside a closure"))?;
    rt.apply(frame.function.sexp(), args.call, args.dots, args.env)
}

fn sys_on_exit(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let code = rt.stack.frame_of(args.env).map_or(Sexp::NIL, |frame| frame.on_exit);
    Ok(if code.cdr().is_nil() { code.car() } else { rt.heap.lcons(rt.heap.sym(Known::Brace), code) })
}

fn on_exit(rt: &Runtime, call: Sexp, env: Env) -> Result<Sexp> {
    let formals =
        rt.heap.pairlist(["expr", "add", "after"].map(|name| Tagged::new(rt.heap.symbol(name), Sexp::MISSING)));
    let supplied: crate::eval::TaggedList = call.cdr().tagged().collect();
    let matched = crate::eval::match_arguments(&rt.heap, formals, &supplied)?;
    let argument = |formal| matched.source(formal).map(|source| supplied[source].value);
    let flag = |formal, name, default| match argument(formal)
        .map(|code| rt.eval(code, env))
        .transpose()?
        .map(|x| rt.heap.as_logical(x))
    {
        Some(NA_INTEGER) => bail!("invalid '{name}' argument"),
        value => Ok(value.map_or(default, |value| value != 0)),
    };
    let (add, after) = (flag(1, "add", false)?, flag(2, "after", true)?);
    if let Some(frame) = rt.stack.frame_of(env) {
        let mut code: Vec<Sexp> = frame.on_exit.cars().filter(|_| add).collect();
        code.splice(if after { code.len()..code.len() } else { 0..0 }, argument(0).and_then(Sexp::non_nil));
        rt.stack.set_on_exit(&frame, rt.heap.pairlist(code));
    }
    Ok(Sexp::NIL)
}
