//! Choosing the release of R to follow.

use super::Installed;
use crate::eval::Runtime;
use crate::guard::Result;
use crate::release::Release;

/// The release that `RSUB_R_VERSION` names, or else the one that built `stats`, or else the newest.
pub fn find_release(rt: &Runtime) -> Result<Release> {
    let unsupported = |source: String| error!("{source}, but rsub follows only R 4.2 to {}", Release::NEWEST);
    if let Some(asked) = std::env::var_os("RSUB_R_VERSION").filter(|asked| !asked.is_empty()) {
        let release = asked.to_str().and_then(Release::parse);
        return release.ok_or_else(|| unsupported(format!("RSUB_R_VERSION is '{}'", asked.display())));
    }
    let Some(stats) = Installed::find(rt, "stats", None)? else { return Ok(Release::NEWEST) };
    let version = stats.description.field("Version").unwrap_or_default();
    Release::parse(version).ok_or_else(|| unsupported(format!("{} is from R {version}", stats.folder.display())))
}
