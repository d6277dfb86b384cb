//! What the stand-ins for the methods package are built on.

use crate::base::prelude::*;
use crate::eval::dispatch;
use crate::eval::s4;
use crate::package::{Directives, load_announced, newest_first};

pub const TABLE: &[Builtin] = &[
    primitive(".S4_class", "name", |rt, args| {
        Ok(s4::class_definition(rt, args.typed("name", Type::String)?)?.unwrap_or(Sexp::NIL))
    }),
    primitive(".S4_lineage", "name", |rt, args| s4::s4_lineage(rt, args.typed("name", Type::String)?)),
    primitive(".S4_homes", "generic", |rt, args| {
        let generic = rt.heap.symbol(&args.text("generic")?);
        let has_methods = |name: &str, all: &Directives| name != "methods" && all.export_methods.contains(&generic);
        load_announced(rt, has_methods).map(|()| rt.heap.list(newest_first(rt)))
    }),
    primitive(".S4_empty", "", |rt, _| Ok(rt.heap.node(Type::S4, Sexp::NIL, Sexp::NIL, Sexp::NIL))),
    primitive(".S4_forget", "", |rt, _| {
        rt.methods.forget_s4();
        Ok(Sexp::NIL)
    })
    .invisible(),
    function(".S4_remember", "key, make", remember).lazy(),
    primitive(".S4_for_primitive", "generic, arguments", |rt, args| {
        let [generic, arguments] = args.take()?;
        let owners = rt.heap.strings(["base", "methods"]);
        rt.call_base(".S4_for_frame", [generic, owners, arguments, args.env.sexp()], rt.heap.base_env)
    }),
    primitive(".S4_set_in_place", "object, name, value", |rt, args| {
        s4::set_slot(rt, args.first()?, rt.heap.symbol(&args.text("name")?), args.get("value")?)
    }),
    primitive(".S4_set_slot", "object, name, value", |rt, args| {
        s4::set_slot(rt, args.modifiable(args.first()?), rt.heap.symbol(&args.text("name")?), args.get("value")?)
    }),
    function(".S4_slot", "object, name", |rt, args| {
        s4::slot_value(rt, args.first()?, rt.heap.symbol(&args.text("name")?)).map(Sexp::frozen)
    }),
    primitive(".S4_supplied", "frame", supplied),
    primitive(".S4_instance", "definition", |rt, args| s4::new_s4_object(rt, args.first()?)),
    primitive("standardGeneric", "f, fdef", |rt, args| dispatch::standard_generic(rt, args.first()?, args.env))
        .own_visibility(),
    function(".S4_invoke", ".methods, .generic, ...", |rt, args| {
        let [methods, generic] = args.take()?;
        let generic = rt.force(generic)?;
        let call = rt.heap.lcons(rt.heap.symbol_from_chars(rt.heap.as_chars(generic)), args.call.cddr().cdr());
        dispatch::call_s4_method(rt, rt.force(methods)?, generic, call, args.dots, args.env)
    })
    .lazy()
    .accepts_missing()
    .own_visibility(),
];

/// The formals that were not missing when a frame's call began, with `...`, and how many of its arguments had no name.
fn supplied(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let (h, env) = (&rt.heap, args.environment("frame")?);
    let frame = rt.stack.outermost_number(env).and_then(|number| rt.stack.numbered(number));
    let (frame, mut names) = (frame.ok_or_else(|| error!("called from outside a method dispatch"))?, Vec::new());
    // The method may have assigned to a missing argument since, so the arguments are matched afresh.
    let (formals, given) = (frame.function.formals(), rt.stack.arguments(&frame));
    let twin = h.closure(formals, h.language(h.symbol("environment"), [] as [Sexp; 0]), h.base_env);
    let fresh = Env::of(rt.apply(twin, frame.call, &given, env)?);
    for name in formals.cells().map(Sexp::tag) {
        if name.is(Known::Dots) || !super::calls::is_missing(rt, name, fresh)? {
            names.push(name.printname());
        }
    }
    Ok(h.list([h.count(given.iter().filter(|argument| argument.tag.is_nil()).count()), h.strings_of(names)]))
}

/// The value of `make`, which is evaluated only if there is none for `key` yet.
fn remember(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let [key, make] = args.take()?;
    let mut words = Vec::new();
    for word in rt.force(key)?.elts() {
        word.append_to(&mut words);
        words.push(b' ');
    }
    let key = rt.heap.symbol_from_bytes(&words);
    if let Some(value) = rt.heap.stored(rt.methods.s4_memory(&rt.heap), key) {
        return Ok(value);
    }
    let value = rt.force(make)?;
    rt.heap.bind(rt.methods.s4_memory(&rt.heap), key, value).and(Ok(value))
}
