//! The licences of what a bundle holds.

use crate::command::install::files;
use crate::command::{Description, Result, rmath_file};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Debian's notices and packages' `License` fields only refer to these.
const COMMON: &str = "/usr/share/common-licenses";

/// `originals` are the files that came from elsewhere than a package's folder, or were compiled.
pub fn write(
    folder: &Path,
    packages: &BTreeMap<String, PathBuf>,
    prefixes: &[PathBuf],
    originals: &[PathBuf],
) -> Result<()> {
    let own = folder.join("rsub");
    fs::create_dir_all(&own)?;
    fs::write(own.join("LICENSE-MIT"), include_str!("../../../LICENSE-MIT"))?;
    fs::write(own.join("LICENSE-APACHE"), include_str!("../../../LICENSE-APACHE"))?;
    let (program, rmath) = (std::env::current_exe()?, rmath_file()?);
    let mut texts = vec![(COMMON.into(), folder.join("common"))];
    texts.push((program.with_file_name("../share/doc/rsub/THIRD-PARTY.md"), own.join("THIRD-PARTY.md")));
    texts.extend(["libRmath.copyright", "libRmath.GPL-2"].map(|name| (rmath.with_file_name(name), own.join(name))));
    texts.extend(prefixes.iter().map(|prefix| (prefix.join("share/licenses"), folder.to_owned())));
    let of_debian =
        |name: String| (Path::new("/usr/share/doc").join(&name).join("copyright"), folder.join(name + ".copyright"));
    texts.extend(debian_owners(originals).into_iter().map(of_debian));
    texts.iter().filter(|text| text.0.exists()).try_for_each(|(from, to)| files::copy_tree(from, to))?;

    let mut summary = String::from("R packages and their licences. A package's own LICENSE file is in its folder.\n");
    for (name, home) in packages {
        let description = Description::read(home).map_err(|cause| cause.to_string())?;
        let field = |name| description.field(name).unwrap_or("not stated");
        summary += &format!("  {name} {}: {}\n", field("Version"), field("License"));
    }
    summary += "\nOther files, whose notices are beside this one if the system that they came from had any.\n";
    let others = originals.iter().filter(|file| !packages.values().any(|home| file.starts_with(home)));
    summary.extend(others.filter_map(|file| Some(format!("  {}\n", file.file_name()?.display()))));
    Ok(fs::write(folder.join("README"), summary)?)
}

/// The Debian packages that these files belong to. There are none on other systems.
fn debian_owners(files: &[PathBuf]) -> BTreeSet<String> {
    // dpkg may know a file of /usr/lib by its older path in /lib.
    let older = files.iter().filter_map(|file| Some(Path::new("/").join(file.strip_prefix("/usr").ok()?)));
    let found = Command::new("dpkg-query").arg("--search").args(files).args(older).output();
    let found = found.map(|output| String::from_utf8_lossy(&output.stdout).into_owned()).unwrap_or_default();
    found.lines().filter_map(|line| line.split([':', ',']).next()).map(String::from).collect()
}
