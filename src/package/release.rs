//! Choosing the release of R to follow.

use super::{Installed, loaded, namespace_info};
use crate::eval::Runtime;
use crate::guard::Result;
use crate::heap::Sexp;
use crate::release::Release;
use std::path::Path;
use std::rc::Rc;

/// The `stats` package that is loaded, or else the one that would be.
pub fn find_stats(rt: &Runtime) -> Result<Option<Rc<Installed>>> {
    let path = loaded(rt, "stats").map(|namespace| namespace_info(rt, namespace, "path")).and_then(Sexp::non_nil);
    let library = path.and_then(|path| Some(vec![Path::new(&*rt.heap.as_chars(path).text()).parent()?.to_owned()]));
    Installed::find(rt, "stats", library)
}

/// The release that is `asked` for, or else the one that built `stats`, or else the newest.
pub fn find_release(rt: &Runtime, asked: Option<&str>) -> Result<Release> {
    let unsupported = |source: String| error!("{source}, but rsub follows only R 4.2 to {}", Release::NEWEST);
    if let Some(asked) = asked.filter(|asked| !asked.is_empty()) {
        return Release::parse(asked).ok_or_else(|| unsupported(format!("RSUB_R_VERSION is '{asked}'")));
    }
    let Some(stats) = find_stats(rt)? else { return Ok(Release::NEWEST) };
    let version = stats.description.field("Version").unwrap_or_default();
    Release::parse(version).ok_or_else(|| unsupported(format!("{} is from R {version}", stats.folder.display())))
}
