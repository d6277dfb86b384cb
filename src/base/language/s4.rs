//! What the stand-ins for the methods package are built on.

use crate::base::prelude::*;

pub const TABLE: &[Builtin] = &[
    primitive(".S4_class", "name", |rt, args| {
        Ok(rt.class_definition(args.typed("name", Type::String)?)?.unwrap_or(Sexp::NIL))
    }),
    primitive(".S4_lineage", "name", |rt, args| rt.s4_lineage(args.typed("name", Type::String)?)),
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

fn standard_generic(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let name = args.first()?;
    let Some(frame) = rt.frame_of(args.env) else {
        bail!("'standardGeneric' was called from outside a generic function")
    };
    let methods = rt.call_base(".S4_for_generic", [name, frame.function, args.env], rt.base_env)?;
    rt.call_s4_method(methods, name, frame.call, &frame.args, frame.caller)
}
