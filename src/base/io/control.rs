//! The fields of a file in Debian's control format, for `read.dcf`.

use crate::base::prelude::*;
use crate::heap::Encoding;
use crate::serial::control_fields;

pub const TABLE: &[Builtin] = &[function(".controlFields", "lines, keep.white", fields)];

fn fields(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let lines: Vec<_> = args.strings("lines")?.into_iter().map(Sexp::bytes).collect();
    let fields = control_fields(lines.iter().map(|line| &**line))?;
    let kept = args.strings("keep.white")?;
    let values = fields.iter().map(|field| field.value(kept.iter().any(|tag| tag.bytes() == field.tag)));
    Ok(rt.heap.named_list(&[
        ("record", rt.heap.ints(fields.iter().map(|field| field.record as i32 + 1))),
        ("tag", rt.heap.strings_of(fields.iter().map(|field| rt.heap.encoded_chars(field.tag, Encoding::Native)))),
        ("value", rt.heap.strings_of(values.map(|value| rt.heap.encoded_chars(&value, Encoding::Native)))),
    ]))
}
