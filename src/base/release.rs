//! What the base library's R code may ask about the release that the runtime follows.

use super::prelude::*;

pub const TABLE: &[Builtin] = &[
    primitive(".follows", "change", follows),
    primitive(".release", "", |rt, _| {
        let release = rt.release();
        Ok(rt.ints([release.major, release.minor, release.patch].map(i32::from)))
    }),
];

fn follows(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let change = Change::from_name(&args.text("change")?).ok_or_else(|| args.invalid("change"))?;
    Ok(rt.logical(rt.follows(change)))
}
