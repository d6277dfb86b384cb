//! Static archives, for linking a package's code into a program.

use super::{Home, finish};
use crate::command::{Result, about};
use crate::dylib::linked_name;
use std::fs;
use std::path::Path;

/// The file in the stand-in home to which make writes the objects and flags of a link, one to a line.
const LINK_WORDS: &str = "link-words";

/// Makes an archive of what make would have linked in `folder`, and gives the flags that a program then needs.
///
/// The archive has one member, which holds the build's own libraries too, since those do not outlast it. The
/// names that a `package` defines get its suffix, so that they meet no others.
pub fn make_archive(home: &Home, folder: &Path, output: &Path, package: Option<&str>) -> Result<Vec<String>> {
    let words = fs::read_to_string(home.path().join(LINK_WORDS))?;
    let is_own = |place: &&str| Path::new(place).is_relative() || Path::new(place).starts_with(home.path());
    let own: Vec<_> = words.lines().filter_map(|word| word.strip_prefix("-L")).filter(is_own).collect();
    let (mut parts, mut flags) = (Vec::new(), Vec::new());
    for word in words.lines() {
        let archives = word.strip_prefix("-l").into_iter().flat_map(|name| {
            own.iter().map(move |place| folder.join(place).join(format!("lib{name}.a"))).filter(|file| file.exists())
        });
        match archives
            .chain([word].into_iter().filter(|word| !word.starts_with('-')).map(|file| folder.join(file)))
            .next()
        {
            Some(part) if part.extension().is_some_and(|end| end == "o" || end == "a") => parts.push(part),
            _ if word.strip_prefix("-L").is_some_and(|place| own.contains(&place)) => {}
            _ => flags.push(word.to_owned()),
        }
    }
    let (object, archive) = (home.path().join("whole.o"), home.path().join("whole.a"));
    // `-d` gives common symbols storage, so that two packages cannot share one unawares.
    let mut linker = home.command("cc", folder)?;
    // The final link would otherwise merge one package's copies of C++ templates with another's.
    linker.args(["-r", "-nostdlib", "-Wl,-d"]).args(package.map(|_| "-Wl,--force-group-allocation"));
    finish(linker.arg("-o").arg(&object).args(parts), "linking")?;
    if let Some(package) = package {
        rename_globals(home, &object, package)?;
    }
    finish(home.command("ar", folder)?.arg("rcs").args([&archive, &object]), "making the archive")?;
    about(output, fs::copy(archive, output))?;
    Ok(flags)
}

/// The host names only the package's hooks.
fn rename_globals(home: &Home, object: &Path, package: &str) -> Result<()> {
    let mut nm = home.command("nm", home.path())?;
    let listing = about("nm", nm.args(["--portability", "--extern-only", "--defined-only"]).arg(object).output())?;
    if !listing.status.success() {
        return Err(format!("nm failed: {}", String::from_utf8_lossy(&listing.stderr)).into());
    }
    let hooks = ["init", "unload"].map(|hook| format!("R_{hook}_{}", package.replace('.', "_")));
    let listing = String::from_utf8(listing.stdout)?;
    let names = listing.lines().filter_map(|line| line.split(' ').next());
    // The loader sets `rsub_layout_2` in a library by that name.
    let own = names.filter(|name| !hooks.iter().any(|hook| hook == name) && !name.starts_with("rsub_layout_"));
    let table = home.path().join("renamed");
    fs::write(&table, own.map(|name| format!("{name} {}\n", linked_name(name, package))).collect::<String>())?;
    finish(home.command("objcopy", home.path())?.arg("--redefine-syms").args([&table, object]), "renaming symbols")
}
