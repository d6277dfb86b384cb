//! The fields of a file in Debian's control format, for `read.dcf`.

use crate::base::prelude::*;
use crate::heap::Encoding;
use crate::serial::control_fields;

pub const TABLE: &[Builtin] = &[function(".controlFields", "lines, keep.white", fields)];

fn fields(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let fields = control_fields(args.strings("lines")?.iter().map(|line| line.bytes()))?;
    let kept = args.strings("keep.white")?;
    let values = fields.iter().map(|field| field.value(kept.iter().any(|tag| tag.bytes() == field.tag)));
    Ok(rt.named_list(&[
        ("record", rt.ints(fields.iter().map(|field| field.record as i32 + 1))),
        ("tag", rt.strings_of(fields.iter().map(|field| rt.encoded_chars(field.tag, Encoding::Native)))),
        ("value", rt.strings_of(values.map(|value| rt.encoded_chars(&value, Encoding::Native)))),
    ]))
}
