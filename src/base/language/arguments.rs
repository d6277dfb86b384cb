//! What functions call to look at their own arguments: `match.call`, `match.arg` and `stopifnot`.

use crate::base::indexing::select_plainly;
use crate::base::prelude::*;
use crate::eval::{Frame, TaggedList, match_arguments};
use crate::object::identical;

pub const TABLE: &[Builtin] = &[
    function(
        "match.call",
        "definition = sys.function(sys.parent()), call = sys.call(sys.parent()), expand.dots = TRUE, \
         envir = parent.frame(2L)",
        match_call,
    )
    .computes_defaults(),
    function("match.arg", "arg, choices, several.ok = FALSE", match_arg),
    primitive(".next_doubtful", "after", next_doubtful),
];

/// The call that `sys.parent()` means to a function that was called from `env`.
fn parent(rt: &Runtime, env: Env) -> Option<Frame> {
    rt.stack.numbered(rt.stack.outermost_number(env).filter(|_| env != rt.heap.global_env)?)
}

fn match_call(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let own = || parent(rt, args.env).ok_or_else(|| error!("match.call() was called from outside a function"));
    let definition = match args.optional("definition").and_then(Sexp::non_nil) {
        Some(definition) => definition,
        None => *own()?.function,
    };
    let call = match args.optional("call") {
        Some(calls) if calls.ty() == Type::Expression && !calls.is_empty() => calls.elt(0),
        Some(call) => call,
        None => own()?.call,
    };
    if call.ty() != Type::Language {
        return Err(args.invalid("call"));
    }
    let definition = definition.as_closure().ok_or_else(|| args.invalid("definition"))?;
    let caller = || rt.stack.frame_of(args.env).map_or(rt.heap.global_env, |frame| frame.caller).sexp();
    matched_call(rt, definition, call, args.flag("expand.dots")?, args.optional("envir").unwrap_or_else(caller))
}

/// `call` with the full name of each argument. Its `...` is looked up from `env`.
fn matched_call(rt: &Runtime, definition: Closure, call: Sexp, expands_dots: bool, env: Sexp) -> Result<Sexp> {
    let mut supplied = TaggedList::new();
    for arg in call.cdr().tagged() {
        if !arg.value.is(Known::Dots) {
            supplied.push(arg);
            continue;
        }
        let numbered = |(index, dot): (usize, Tagged)| match dot.value.expression() {
            code if matches!(code.ty(), Type::Symbol | Type::Language) => {
                Tagged::new(dot.tag, rt.heap.symbol(&format!("..{}", index + 1)))
            }
            constant => Tagged::new(dot.tag, constant),
        };
        supplied.extend(
            env.as_env().and_then(|env| rt.dots(env).ok()).unwrap_or(Sexp::NIL).tagged().enumerate().map(numbered),
        );
    }
    let (matched, mut ordered) = (match_arguments(&rt.heap, definition.formals(), &supplied)?, TaggedList::new());
    for (index, tag) in definition.formals().cells().map(Sexp::tag).enumerate() {
        match matched.source(index).map(|source| supplied[source].value).filter(|&value| value != Sexp::MISSING) {
            Some(value) => ordered.push(Tagged::new(tag, value)),
            None if !tag.is(Known::Dots) || matched.left().len() == 0 => {}
            None if expands_dots => ordered.extend(matched.dots(&supplied)),
            None => ordered.push(Tagged::new(tag, rt.heap.pairlist(matched.dots(&supplied)))),
        }
    }
    Ok(rt.heap.language(call.car(), ordered))
}

/// The default of the calling function's argument that `match.arg` was given.
fn default_choices(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let own = rt.stack.frames().next().expect("match.arg has a frame");
    let name = matched_call(rt, own.function, args.call, true, args.env.sexp())?.cadr();
    if !matches!(name.ty(), Type::Symbol | Type::String) {
        bail!("'arg' must be the name of an argument when 'choices' is not given");
    }
    let (name, formals) = (rt.heap.as_chars(name), parent(rt, args.env).map_or(Sexp::NIL, |it| it.function.formals()));
    let formal = formals.tagged().find(|formal| formal.tag.printname() == name);
    formal.map_or(Ok(Sexp::NIL), |formal| rt.eval(formal.value, args.env))
}

fn match_arg(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let (h, given, several) = (&rt.heap, args.first()?, args.get("several.ok")?);
    let choices = args.optional("choices").map_or_else(|| default_choices(rt, args), Ok)?;
    let part = |x: Sexp, at: Sexp| select_plainly(h, x, at).map_or_else(|| rt.call_base("[", [x, at], args.env), Ok);
    let takes_one = several.ty() != Type::String && !args.flag("several.ok")?;
    if given.is_nil() {
        return choices.non_nil().map_or(Ok(choices), |choices| part(choices, h.int(1)));
    } else if given.ty() != Type::String {
        bail!("'arg' must be NULL or a character vector");
    } else if takes_one && identical(h, given, choices) {
        return part(given, h.int(1));
    } else if takes_one && given.len() != 1 {
        bail!("'arg' must be of length 1");
    } else if given.is_empty() {
        bail!("'arg' must be of length >= 1");
    }
    // Whole names are the rule, and need no partial matching.
    let exact = given.bare::<Sexp>(Type::String).filter(|name| !name.is_empty() && !choices.is_object());
    if let Some(position) = exact.and_then(|name| choices.position_of(name)) {
        return part(choices, h.count(position + 1));
    }
    let chosen = rt.call_base("pmatch", [given, choices, h.int(0), h.logical(true)], args.env)?;
    let found = chosen.ints().iter().filter(|&&position| position > 0).count();
    if found == 0 || (found < given.len() && h.as_chars(several).has_bytes(b"all")) {
        bail!("'arg' should be {}", rt.call_base(".offered_choices", [choices], args.env)?.elt(0).text());
    }
    part(choices, chosen)
}

/// Evaluates the caller's `...` from the one after position `after`, up to one that is not plainly all `TRUE`. Gives
/// its position, or 0.
fn next_doubtful(rt: &Runtime, args: &Args) -> Result<Sexp> {
    for (index, test) in rt.heap.hold(rt.dots(args.env)?).cars().enumerate().skip(args.size("after")?) {
        let value = if test == Sexp::MISSING { test } else { rt.force(test)? };
        if value.ty() != Type::Logical || value.is_object() || value.ints().iter().any(|&truth| truth <= 0) {
            return Ok(rt.heap.count(index + 1));
        }
    }
    Ok(rt.heap.int(0))
}
