//! `.Internal(inspect(x))`: how an object is stored.

use crate::base::prelude::*;
use crate::eval::Stream;
use crate::heap::{Flag, altrep};
use std::ffi::c_int;

pub const TABLE: &[Builtin] = &[function(".Internal.inspect", "x, depth = -1L, shown = 5L", |rt, args| {
    describe(rt, args.first()?, 0, args.int("depth")?, args.int("shown")?).and(args.first())
})
.invisible()];

/// The names of the types in C, by their codes.
const TYPES: &str = "NIL SYM LIST CLO ENV PROM LANG SPECIAL BUILTIN CHAR LGL ? ? INT REAL CPLX STR DOT ANY VEC EXPR \
                     BCODE EXTPTR WEAKREF RAW OBJ";

extern "C-unwind" fn describe_for_class(x: Sexp, indent: c_int, depth: c_int, shown: c_int) {
    // A failure to print is met again when the class's method has returned.
    Runtime::if_current(|rt| crate::guard::contain(|| describe(rt, x, indent + 2, depth - 1, shown)).ok());
}

/// Describes `x`, and `shown` of its elements to `depth` levels. A negative depth has no limit.
fn describe(rt: &Runtime, x: Sexp, indent: c_int, depth: c_int, shown: c_int) -> Result<()> {
    rt.check_stack(0)?;
    let (say, margin) = (|text: String| rt.write(Stream::Output, text), " ".repeat(indent.max(0) as usize));
    let (code, has_attributes) = (x.ty() as usize, x.ty() != Type::Char && !x.attributes().is_nil());
    let marks = [(x.flag(Flag::S4), ",S4"), (has_attributes, ",ATT")];
    let marks: String = marks.iter().filter(|mark| mark.0).map(|mark| mark.1).collect();
    let name = TYPES.split(' ').nth(code).unwrap_or("?");
    let class = if x.is_object() { "OBJ," } else { "" };
    say(format!("{margin}@{:x} {code:02} {name}SXP [{class}REF({}){marks}] ", x.address(), x.references()))?;
    let (count, mut parts) = (shown.max(0) as usize, Vec::new());
    if let Some(sequence) = x.as_sequence() {
        say(format!(" {} : {} (compact)\n", sequence.start, sequence.last()))?;
    } else if !x.flag(Flag::ALTREP) || altrep::inspect(x, indent, depth, shown, describe_for_class).unwrap_or(0) == 0 {
        let elements = || 0..x.len().min(count);
        let summary = match x.ty() {
            Type::Char => format!("\"{}\"", x.shown()),
            Type::Symbol => format!("\"{}\"", x.name()),
            ty if ty == Type::String || ty.is_list() => {
                parts.extend(elements().map(|index| rt.heap.hold(x.elt(index))));
                format!("(len={})", x.len())
            }
            ty if ty.is_vector() => {
                let text = |index| rt.heap.as_chars(rt.heap.element(x, index)).shown().into_owned();
                let more = (x.len() > count).then(|| "...".to_owned());
                format!("(len={}) {}", x.len(), elements().map(text).chain(more).collect::<Vec<_>>().join(","))
            }
            ty if ty.is_cons() => {
                parts
                    .extend(x.tagged().take(count).flat_map(|cell| cell.tag.non_nil().into_iter().chain([cell.value])));
                String::new()
            }
            _ => String::new(),
        };
        say(summary + "\n")?;
    }
    if depth == 0 {
        return Ok(());
    }
    parts.iter().try_for_each(|&part| describe(rt, part, indent + 2, depth - 1, shown))?;
    if has_attributes {
        say(format!("{margin}ATTRIB:\n"))?;
        describe(rt, x.attributes(), indent + 2, depth, shown)?;
    }
    Ok(())
}
