//! Lengths, names, dimensions, classes and other attributes.

use crate::base::prelude::*;
use crate::heap::Flag;

pub const TABLE: &[Builtin] = &[
    pure_primitive("length", "x", |h, args| Ok(h.count(plain_length(h, args.first()?))))
        .generic()
        .fast_path(simple_length)
        .typed(Op::Length),
    primitive("length<-", "x, value", set_length).generic(),
    function("lengths", "x, use.names = TRUE", lengths).generic(),
    pure_primitive("names", "x", names)
        .generic()
        .fast_path(|_, x, y| (y == Sexp::MISSING && x.ty().is_vector()).then(|| x.names())),
    primitive("names<-", "x, value", set_names).generic(),
    pure_primitive("dim", "x", |_, args| Ok(args.first()?.attr(Known::Dim)))
        .generic()
        .fast_path(|_, x, y| (y == Sexp::MISSING).then(|| x.attr(Known::Dim))),
    primitive("dim<-", "x, value", set_dim).generic(),
    pure_primitive("dimnames", "x", |_, args| Ok(args.first()?.dimnames()))
        .generic()
        .fast_path(|_, x, y| (y == Sexp::MISSING).then(|| x.dimnames())),
    primitive("dimnames<-", "x, value", |rt, args| set(&rt.heap, args, Known::Dimnames)).generic(),
    primitive("levels<-", "x, value", set_levels).generic(),
    pure_primitive("class", "x", |h, args| Ok(h.class_of(args.first()?)))
        .fast_path(|_, x, y| x.class().non_nil().filter(|_| y == Sexp::MISSING)),
    primitive(".class2", "x", |rt, args| crate::eval::dispatch::classes(rt, args.first()?)),
    primitive("class<-", "x, value", set_class),
    pure_primitive("oldClass", "x", |_, args| Ok(args.first()?.class()))
        .fast_path(|_, x, y| (y == Sexp::MISSING && x != Sexp::MISSING).then(|| x.class())),
    primitive("oldClass<-", "x, value", |rt, args| set(&rt.heap, args, Known::Class)),
    primitive("unclass", "x", unclass),
    function("inherits", "x, what, which = FALSE", inherits).fast_path(simple_inherits),
    pure_primitive("attr", "x, which, exact = FALSE", attr).by_name().fast_path(simple_attr),
    primitive("attr<-", "x, which, value", set_attr).by_name(),
    pure_primitive("attributes", "x", |h, args| Ok(h.attribute_list(args.first()?))),
    primitive("attributes<-", "x, value", set_attributes),
    // It changes an environment in place.
    function("structure", ".Data, ...", |rt, args| structure(&rt.heap, args)),
    function("is.factor", "x", |rt, args| is_of_class(rt, args.first()?, "factor"))
        .fast_path(|h, x, y| is_of_s3_class(h, x, y, "factor")),
    function("is.data.frame", "x", |rt, args| is_of_class(rt, args.first()?, "data.frame"))
        .fast_path(|h, x, y| is_of_s3_class(h, x, y, "data.frame")),
    pure_function(".row_names_info", "x, type = 1L", row_names_info),
    function("asS4", "object, flag = TRUE, complete = TRUE", as_s4),
];

fn simple_length(h: &Heap, x: Sexp, second: Sexp) -> Option<Sexp> {
    let is_simple = !x.flag(Flag::ALTREP) || x.as_sequence().is_some();
    (second == Sexp::MISSING && x.ty().is_vector() && is_simple).then(|| h.count(x.len()))
}

fn simple_attr(h: &Heap, x: Sexp, which: Sexp) -> Option<Sexp> {
    let name = which.bare::<Sexp>(Type::String).filter(|name| !name.is_empty() && !name.is_na_string())?;
    (x.ty() != Type::Char && !x.ty().is_cons()).then_some(())?;
    h.get_attr(x, h.symbol_from_chars(name)).non_nil().or((!x.has_attributes()).then_some(Sexp::NIL))
}

fn simple_inherits(h: &Heap, x: Sexp, what: Sexp) -> Option<Sexp> {
    let name = what.bare::<Sexp>(Type::String).filter(|name| name.is_ascii())?;
    let classes = Some(h.class_of(x)).filter(|classes| classes.is_plain(Type::String) && !x.flag(Flag::S4))?;
    Some(h.shared_logical((0..classes.len()).any(|index| classes.elt(index) == name).into()))
}

#[inline(always)]
fn is_of_s3_class(h: &Heap, x: Sexp, second: Sexp, class: &str) -> Option<Sexp> {
    (second == Sexp::MISSING && !x.flag(Flag::S4)).then(|| h.shared_logical(x.inherits(class).into()))
}

fn plain_length(h: &Heap, x: Sexp) -> usize {
    match x.ty() {
        Type::Environment => h.bindings(Env::of(x)).len(),
        Type::WeakRef => 1,
        _ => x.len(),
    }
}

/// `length(x)`, with dispatch.
pub fn length_of(rt: &Runtime, x: Sexp, env: Env) -> Result<usize> {
    if x.is_object() {
        Ok(rt.heap.as_real(rt.call_base("length", [x], env)?) as usize)
    } else {
        Ok(plain_length(&rt.heap, x))
    }
}

fn set_length(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let (x, length) = (args.first()?, args.size("value").map_err(|_| error!("invalid value"))?);
    rt.heap.with_length(if x.is_nil() && length > 0 { rt.heap.list([]) } else { x }, length)
}

fn lengths(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let x = args.first()?;
    if !x.ty().is_vector() && !x.is_nil() {
        bail!("'x' must be a list or atomic vector");
    }
    let length = |index| {
        if x.ty().is_list() { length_of(rt, x.elt(index), args.env).map(|length| length as i32) } else { Ok(1) }
    };
    let result = rt.heap.ints((0..x.len()).map(length).collect::<Result<Vec<_>>>()?);
    Ok(if args.flag("use.names")? {
        rt.heap.copy_shape(x, result)
    } else {
        rt.heap.store_attr(result, Known::Dim, x.attr(Known::Dim))
    })
}

fn names(h: &Heap, args: &Args) -> Result<Sexp> {
    let x = args.first()?;
    Ok(if x.ty() == Type::Environment { h.binding_names(Env::of(x), true, false) } else { h.get_attr(x, Known::Names) })
}

fn set(h: &Heap, args: &Args, name: Known) -> Result<Sexp> {
    let [x, value] = args.take()?;
    if value.is_nil() && h.get_attr(x, name).is_nil() {
        // GNU R copies for all but these.
        let is_kept = name == Known::Names || (name == Known::Dim && x.names().is_nil());
        return Ok(if is_kept { x } else { args.modifiable(x) });
    }
    let x = args.modifiable(x);
    h.set_attr(x, name, value).map(|()| x)
}

fn set_names(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let [x, mut value] = args.take()?;
    if !value.is_nil() && (value.ty() != Type::String || value.has_attributes()) {
        value = rt.call_base("as.character", [value], args.env)?;
    }
    let x = args.modifiable(x);
    if value.is_nil() && x.rank() == 1 {
        x.remove_attr(Known::Dimnames);
    }
    rt.heap.set_attr(x, Known::Names, value).map(|()| x)
}

fn set_dim(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let original = args.first()?;
    let x = set(&rt.heap, args, Known::Dim)?;
    if x.attr(Known::Names).is_nil() {
        return Ok(x);
    }
    Ok(rt.heap.store_attr(if x == original { args.modifiable(x) } else { x }, Known::Names, Sexp::NIL))
}

fn set_levels(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let levels = args.get("value")?;
    let mut seen = hashbrown::HashSet::<Sexp, foldhash::fast::FixedState>::default();
    if levels.ty() == Type::String
        && let Some(index) = levels.elts().iter().position(|&level| !seen.insert(level))
    {
        bail!("factor level [{}] is duplicated", index + 1);
    }
    set(&rt.heap, args, Known::Levels)
}

fn set_class(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let [x, value] = args.take()?;
    let value = if value.is_nil() { value } else { rt.heap.coerce(value, Type::String)? };
    let name = if value.len() == 1 && !value.has_attributes() { value.elt(0).text() } else { "".into() };
    let converted = match (&*name, Type::from_name(&name).filter(|ty| ty.is_vector())) {
        ("numeric", _) if matches!(x.ty(), Type::Integer | Type::Real) => args.modifiable(x),
        (_, Some(ty)) => args.modifiable(rt.heap.coerce(x, ty)?),
        ("matrix", _) if !x.is_matrix() => {
            bail!("invalid to set the class to matrix unless the dimension attribute is of length 2 (was {})", x.rank())
        }
        ("array", _) if x.dim().is_empty() => {
            bail!("cannot set class to \"array\" unless the dimension attribute has length > 0")
        }
        ("function", _) if !x.ty().is_function() => {
            bail!("can only set the class to \"function\" if object has mode function; found \"{}\"", x.ty())
        }
        ("matrix" | "array" | "function", _) => args.modifiable(x),
        _ if x.is_nil() && value.is_empty() => return Ok(x),
        _ => {
            let x = args.modifiable(x);
            let stays_s4 = x.ty() == Type::S4 && x.flag(Flag::S4) && value.len() == 1;
            x.set_flag(Flag::S4, stays_s4 || !value.attr(Known::Package).is_nil());
            return rt.heap.set_attr(x, Known::Class, value).map(|()| x);
        }
    };
    converted.remove_attr(Known::Class);
    Ok(converted)
}

fn unclass(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let x = args.first()?;
    match x.ty() {
        _ if !x.is_object() => Ok(x),
        Type::Environment => bail!("cannot unclass an environment"),
        Type::ExternalPtr => bail!("cannot unclass an external pointer"),
        _ => Ok(rt.heap.store_attr(args.modifiable(x), Known::Class, Sexp::NIL)),
    }
}

fn inherits(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let [x, what] = args.take()?;
    let is_class_object = what.is_object() && what.ty() != Type::String;
    let what = if is_class_object { rt.call_base("nameOfClass", [what], args.env)? } else { what };
    if what.ty() != Type::String {
        bail!("'what' must be a character vector or an object with a nameOfClass() method");
    }
    let classes = if x.is_object() { crate::eval::dispatch::classes(rt, x)? } else { rt.heap.class_of(x) }.elts();
    let mut positions = what.elts().into_iter().map(|name| classes.iter().position(|class| class.same_text(name)));
    Ok(match args.supplied("which") && args.flag("which")? {
        true => rt.heap.ints(positions.map(|position| position.map_or(0, |position| position as i32 + 1))),
        false => rt.heap.shared_logical(positions.any(|position| position.is_some()).into()),
    })
}

fn attr(h: &Heap, args: &Args) -> Result<Sexp> {
    let [x, which, exact] = args.take()?;
    if which.ty() != Type::String {
        bail!("'which' must be of mode character");
    } else if which.len() != 1 {
        bail!("exactly one attribute 'which' must be given");
    } else if which.elt(0).is_empty() || which.elt(0).is_na_string() || x.ty() == Type::Char {
        return Ok(Sexp::NIL);
    }
    let name = h.symbol_from_chars(which.elt(0));
    let value = h.get_attr(x, name);
    if !value.is_nil() || h.as_logical(exact) == 1 {
        return Ok(value);
    }
    let mut longer =
        x.attributes().cells().map(Sexp::tag).filter(|tag| tag.name_bytes().starts_with(name.name_bytes()));
    Ok(match (longer.next(), longer.next()) {
        (Some(tag), None) => h.get_attr(x, tag),
        // The names of a pairlist, or of an array with one dimension, are stored in another way.
        (None, _) if b"names".starts_with(name.name_bytes()) => h.get_attr(x, Known::Names),
        _ => Sexp::NIL,
    })
}

fn set_attr(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let [x, which, value] = args.take()?;
    if which.ty() != Type::String || which.is_empty() {
        bail!("'name' must be non-null character string");
    }
    let x = args.modifiable(x);
    rt.heap.set_attr(x, rt.heap.symbol_from_chars(which.elt(0)), value).map(|()| x)
}

fn set_attributes(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let [x, list] = args.take()?;
    if list.ty() != Type::List && !list.is_nil() {
        bail!("attributes must be a list or NULL");
    } else if x.is_nil() && list.is_nil() {
        return Ok(x);
    }
    let mut attributes = rt.heap.tagged_elements(list);
    if let Some(index) = attributes.iter().position(|attribute| attribute.tag.is_nil()) {
        if list.names().is_nil() {
            bail!("attributes must be named");
        }
        bail!("all attributes must have names [{} does not]", index + 1);
    }
    replace_attributes(&rt.heap, if x.is_nil() { rt.heap.list([]) } else { args.modifiable(x) }, &mut attributes)
}

fn replace_attributes(h: &Heap, x: Sexp, attributes: &mut [Tagged]) -> Result<Sexp> {
    if x.ty() == Type::Pairlist {
        h.set_attr(x, Known::Names, Sexp::NIL)?;
    }
    x.set_attributes(Sexp::NIL);
    x.set_flag(Flag::OBJECT, false);
    if attributes.is_empty() {
        x.set_flag(Flag::S4, false);
    }
    // Dimnames are checked against the dimensions, so those go first.
    attributes.sort_by_key(|attribute| !attribute.tag.is(Known::Dim));
    attributes.iter().try_for_each(|attribute| h.set_attr(x, attribute.tag, attribute.value)).map(|()| x)
}

fn structure(h: &Heap, args: &Args) -> Result<Sexp> {
    const OLD_NAMES: [(&str, Known); 5] = [
        (".Dim", Known::Dim),
        (".Dimnames", Known::Dimnames),
        (".Names", Known::Names),
        (".Tsp", Known::Tsp),
        (".Label", Known::Levels),
    ];
    let x = args.first()?;
    if args.dots.is_empty()
        || (x.is_nil() && args.dot_values().all(Sexp::is_nil) && h.follows(Change::NullTakesNoAttributes))
    {
        return Ok(x);
    } else if x.is_nil() && h.follows(Change::NullTakesNoAttributes) {
        bail!("attempt to set an attribute on NULL");
    }
    let names = if x.ty() == Type::Pairlist { h.get_attr(x, Known::Names) } else { x.attr(Known::Names) };
    let mut attributes =
        crate::eval::TaggedList::from_iter(names.non_nil().map(|names| Tagged::new(h.sym(Known::Names), names)));
    attributes.extend(x.attributes().tagged().filter(|attribute| !attribute.tag.is(Known::Names)));
    // As when they are read and set again, row names stop being automatic.
    if let Some(rows) = attributes.iter_mut().find(|attribute| attribute.tag.is(Known::RowNames)) {
        rows.value = h.get_attr(x, Known::RowNames);
    }
    let mut makes_factor = false;
    for &Tagged { tag, value } in args.dots {
        if tag.is_nil() && attributes.is_empty() && args.dots.iter().all(|dot| dot.tag.is_nil()) {
            bail!("attributes must be named");
        } else if tag.is_nil() {
            bail!("all attributes must have names [{} does not]", attributes.len() + 1);
        }
        makes_factor |= tag.is(Known::Class)
            && value.ty() == Type::String
            && value.elts().iter().any(|class| class.has_bytes(b"factor"));
        attributes
            .push(Tagged::new(OLD_NAMES.iter().find(|old| old.0 == tag.name()).map_or(tag, |old| h.sym(old.1)), value));
    }
    let copy = match x.ty() {
        Type::Nil => h.list([]),
        Type::Real if makes_factor => h.coerce(x, Type::Integer)?,
        _ => h.shallow_duplicate(x),
    };
    replace_attributes(h, copy, &mut attributes)
}

fn is_of_class(rt: &Runtime, x: Sexp, class: &str) -> Result<Sexp> {
    let is_among = |classes: Sexp| classes.elts().iter().any(|name| name.has_bytes(class.as_bytes()));
    Ok(rt.heap.shared_logical((x.is_object() && is_among(crate::eval::dispatch::classes(rt, x)?)).into()))
}

fn row_names_info(h: &Heap, args: &Args) -> Result<Sexp> {
    let stored = args.first()?.attr(Known::RowNames);
    let count = || stored.compact_row_count().unwrap_or_else(|| stored.len() as i32);
    match args.int("type")? {
        0 => Ok(stored),
        1 => Ok(h.int(count())),
        2 => Ok(h.int(count().abs())),
        _ => Err(args.invalid("type")),
    }
}

fn as_s4(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let (object, flag, complete) = (args.first()?, args.flag("flag")?, args.int("complete")?);
    if !flag && complete != 0 && object.flag(Flag::S4) {
        return rt.call_base(".S4_as_S3", [object, rt.heap.logical(complete == 1)], rt.heap.base_env);
    }
    let object = rt.heap.shallow_duplicate(object);
    object.set_flag(Flag::S4, flag);
    Ok(object)
}
