//! What the base library's R code may ask about the release that the runtime follows.

use crate::base::io::variables::variable;
use crate::base::prelude::*;
use crate::package::{find_release, find_stats};
use crate::release::Release;

pub const TABLE: &[Builtin] = &[
    primitive(".follows", "change", follows),
    primitive(".release", "", |rt, _| {
        let release = rt.heap.release();
        Ok(rt.heap.ints([release.major, release.minor, release.patch].map(i32::from)))
    }),
    primitive(".stats_folder", "", |rt, _| {
        Ok(find_stats(rt)?.map_or(Sexp::NIL, |stats| rt.heap.string(&stats.folder.to_string_lossy())))
    }),
];

/// The variables that depend on the release, each with the code that gives its value.
const VERSION_VARIABLES: [(&str, &str); 4] = [
    (".Library", ".home_library"),
    ("R.version", ".describe_release"),
    ("version", ".describe_release"),
    ("R.version.string", ".release_title"),
];

pub fn find(rt: &Runtime) -> Result<Release> {
    find_release(rt, variable(rt, "RSUB_R_VERSION").as_deref())
}

/// For when the library folders have changed, and so perhaps the `stats` package that will be loaded.
pub fn reconsider(rt: &Runtime) {
    rt.heap.forget_release();
    for (name, maker) in VERSION_VARIABLES {
        rt.heap.update_base(
            name,
            rt.heap.promise(rt.heap.lcons(rt.heap.symbol(maker), Sexp::NIL), rt.heap.base_namespace),
        );
    }
}

fn follows(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let change = Change::from_name(&args.text("change")?).ok_or_else(|| args.invalid("change"))?;
    Ok(rt.heap.logical(rt.heap.follows(change)))
}
