//! What the stand-ins for the methods package are built on.

use crate::base::prelude::*;
use crate::package::{Directives, load_announced, newest_first};

pub const TABLE: &[Builtin] = &[
    primitive(".S4_class", "name", |rt, args| {
        Ok(rt.class_definition(args.typed("name", Type::String)?)?.unwrap_or(Sexp::NIL))
    }),
    primitive(".S4_lineage", "name", |rt, args| rt.s4_lineage(args.typed("name", Type::String)?)),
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
        let owners = || rt.heap.strings(["base", "methods"]);
        let choose =
            || rt.call_base(".S4_for_frame", [generic, owners(), arguments, args.env.sexp()], rt.heap.base_env);
        remembered_choice(rt, &[&generic.elt(0).bytes(), b"base", b"methods"], arguments, args.env.sexp(), choose)
    }),
    primitive(".S4_set_in_place", "object, name, value", |rt, args| {
        rt.set_slot(args.first()?, rt.heap.symbol(&args.text("name")?), args.get("value")?)
    }),
    primitive(".S4_set_slot", "object, name, value", |rt, args| {
        rt.set_slot(args.modifiable(args.first()?), rt.heap.symbol(&args.text("name")?), args.get("value")?)
    }),
    primitive(".S4_supplied", "frame", supplied),
    primitive(".S4_instance", "definition", |rt, args| rt.new_s4_object(args.first()?)),
    primitive("standardGeneric", "f, fdef", standard_generic).own_visibility(),
    function(".S4_invoke", ".methods, .generic, ...", |rt, args| {
        let [methods, generic] = args.take()?;
        rt.call_s4_method(rt.force(methods)?, rt.force(generic)?, args.call, args.dots, args.env)
    })
    .lazy()
    .accepts_missing()
    .own_visibility(),
];

/// The number of the call that runs in a frame, and the names of its formals that are not missing, with `...`.
fn supplied(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let env = args.environment("frame")?;
    let frame = rt.stack.outermost_number(env).and_then(|number| rt.stack.numbered(number));
    let (frame, mut names) = (frame.ok_or_else(|| error!("called from outside a method dispatch"))?, Vec::new());
    for name in frame.function.formals().cells().map(Sexp::tag) {
        if name.is(Known::Dots) || !super::calls::is_missing(rt, name, env)? {
            names.push(name.printname());
        }
    }
    Ok(rt.heap.list([rt.heap.count(frame.number), rt.heap.strings_of(names)]))
}

fn standard_generic(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let name = args.first()?;
    let Some(frame) = rt.stack.frame_of(args.env) else {
        bail!("'standardGeneric' was called from outside a generic function")
    };
    let choose = || rt.call_base(".S4_for_generic", [name, frame.function.sexp(), args.env.sexp()], rt.heap.base_env);
    let generic =
        [rt.heap.as_chars(name).bytes(), rt.heap.as_chars(frame.function.attr("generic").attr(Known::Package)).bytes()];
    let methods =
        remembered_choice(rt, &[&generic[0], &generic[1]], frame.function.attr("signature"), args.env.sexp(), choose)?;
    rt.call_s4_method(methods, name, frame.call, &rt.stack.arguments(&frame), frame.caller)
}

/// A name in the memory: words with a blank after each.
#[derive(Default)]
struct Key(smallvec::SmallVec<[u8; 128]>);

impl Key {
    fn with(mut self, words: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Self {
        words.into_iter().for_each(|word| self.0.extend(word.as_ref().iter().copied().chain([b' '])));
        self
    }

    fn symbol(&self, h: &Heap) -> Sexp {
        h.symbol_from_bytes(&self.0)
    }
}

/// The value of `make`, which is evaluated only if there is none for `key` yet.
fn remember(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let [key, make] = args.take()?;
    let key = Key::default().with(rt.force(key)?.elts().iter().map(|word| word.bytes())).symbol(&rt.heap);
    if let Some(value) = rt.heap.stored(rt.methods.s4_memory(&rt.heap), key) {
        return Ok(value);
    }
    let value = rt.force(make)?;
    rt.heap.bind(rt.methods.s4_memory(&rt.heap), key, value).and(Ok(value))
}

/// The methods that `choose` gives for the `arguments` in `frame`, asked once for each combination of their classes.
/// `generic` is its name and its owners, under which `.S4_for_frame` remembers how many arguments matter.
fn remembered_choice(
    rt: &Runtime,
    generic: &[&[u8]],
    arguments: Sexp,
    frame: Sexp,
    choose: impl Fn() -> Result<Sexp>,
) -> Result<Sexp> {
    let (memory, start) = (rt.methods.s4_memory(&rt.heap), |kind: &'static [u8]| {
        Key::default().with([kind]).with(generic.iter().copied())
    });
    let Some(width) = rt.heap.stored(memory, start(b"width").symbol(&rt.heap)) else { return choose() };
    let mut key = start(b"call");
    for &name in arguments.elts().iter().take(rt.heap.as_int(width) as usize) {
        let binding =
            rt.heap.binding(Env::of(frame), rt.heap.symbol_from_chars(name)).filter(|_| name.bytes() != b"...");
        let Some(binding) = binding else { return choose() };
        if !binding.was_omitted() && !rt.leads_to_missing(binding.stored()) {
            let value = rt.value(binding)?;
            key = key.with(rt.heap.class_of(value).elts().iter().map(|class| class.bytes()));
        }
        key = key.with([&b"#"[..]]);
    }
    // Evaluating the arguments may have loaded more methods.
    if rt.methods.s4_memory(&rt.heap) != memory {
        return choose();
    }
    let key = key.symbol(&rt.heap);
    rt.heap
        .stored(memory, key)
        .map_or_else(|| choose().and_then(|methods| rt.heap.bind(memory, key, methods).and(Ok(methods))), Ok)
}
