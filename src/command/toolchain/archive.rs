//! Static archives, for linking a package's code into a program.

use super::{Home, finish};
use crate::command::{Result, about};
use std::fs;
use std::path::Path;

/// The file in the stand-in home to which make writes the objects and flags of a link, one to a line.
const LINK_WORDS: &str = "link-words";

/// Makes an archive of what make would have linked in `folder`, and gives the flags that a program then needs.
///
/// The archive has one member, which holds the build's own libraries too, since those do not outlast it.
pub fn make_archive(home: &Home, folder: &Path, output: &Path) -> Result<Vec<String>> {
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
    finish(home.command("cc", folder)?.args(["-r", "-nostdlib", "-Wl,-d", "-o"]).arg(&object).args(parts), "linking")?;
    finish(home.command("ar", folder)?.arg("rcs").args([&archive, &object]), "making the archive")?;
    about(output, fs::copy(archive, output))?;
    Ok(flags)
}
