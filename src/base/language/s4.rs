//! What the stand-ins for the methods package are built on.

use crate::base::prelude::*;

pub const TABLE: &[Builtin] = &[
    primitive(".S4_class", "name", |rt, args| {
        Ok(rt.class_definition(args.typed("name", Type::String)?)?.unwrap_or(Sexp::NIL))
    }),
    primitive(".S4_lineage", "name", |rt, args| rt.s4_lineage(args.typed("name", Type::String)?)),
    primitive(".S4_instance", "definition", |rt, args| rt.new_s4_object(args.first()?)),
];
