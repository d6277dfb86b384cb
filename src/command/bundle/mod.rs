//! `rsub bundle`: a folder with rsub, packages and all that they need, which works wherever it is copied.

mod libraries;
mod licences;
mod prefix;

use crate::command::install::files;
use crate::command::scratch::Scratch;
use crate::command::{Description, Need, OF_R, Result, Session, about, config, prefix_of, rmath_file, used_by, words};
use clap::{ArgMatches, Command, arg, value_parser};
use libraries::Libraries;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf, absolute};
use std::process::ExitCode;

/// The folders of a package that are for reading about it, testing it or compiling against it.
const LEFT_OUT: [&str; 8] = ["help", "html", "doc", "demo", "tests", "tinytest", "unitTests", "include"];

pub fn command() -> Command {
    let path = || value_parser!(PathBuf);
    Command::new("bundle")
        .about("Make a folder that runs some packages wherever it is copied")
        .arg(arg!(<PACKAGE>... "An installed package"))
        .arg(arg!(-l --library <DIR> "A folder to look for packages in first").value_parser(path()))
        .arg(arg!(-o --output <OUT> "The folder to make").required(true).value_parser(path()))
        .arg(arg!(--system "Add glibc and the loader, which makes it a whole root file system"))
        .arg(arg!(--pictures "Add cairo and its libraries, for png, svg and their kin"))
        .arg(arg!(--urls "Add the client that url, download.file and read.csv of a URL need"))
        .after_help("Example:\n  rsub bundle survival --output app\n  app/bin/rsub eval 'nrow(survival::lung)'")
}

pub fn run(arguments: &ArgMatches) -> Result {
    let output = absolute(arguments.get_one::<PathBuf>("output").expect("it is required"))?;
    if output.symlink_metadata().is_ok() && !output.read_dir().is_ok_and(|mut entries| entries.next().is_none()) {
        return Err(format!("{} is in the way", output.display()).into());
    }
    let first = arguments.get_one::<PathBuf>("library").map(|library| about(library, library.canonicalize()));
    let session = Session::open()?;
    first.transpose()?.map(|first| session.release_with(&first)).transpose()?;
    let packages = find_packages(words(arguments, "PACKAGE"), &session.library_folders()?)?;
    let parent = output.parent().ok_or("the root cannot be replaced")?;
    about(parent, fs::create_dir_all(parent))?;
    let scratch = Scratch::new(parent, ".rsub-")?;
    let location = parent.canonicalize()?.join(output.file_name().unwrap_or_default());
    fill(&scratch.path().join("bundle"), &location, &packages, arguments)?;
    about(&output, fs::rename(scratch.path().join("bundle"), &output))?;
    eprintln!("* {} has rsub and {}", output.display(), Vec::from_iter(packages.into_keys()).join(", "));
    Ok(ExitCode::SUCCESS)
}

/// The folders of the named packages and of those that they use. Code may count on R's own without saying so.
fn find_packages(mut pending: Vec<String>, folders: &[PathBuf]) -> Result<BTreeMap<String, PathBuf>> {
    let find = |name: &str| {
        folders
            .iter()
            .map(|folder| folder.join(name))
            .find(|at| !name.contains('/') && at.join("DESCRIPTION").is_file())
    };
    pending.retain(|name| name != "base");
    pending.extend(
        OF_R.into_iter().filter(|name| !["base", "tcltk"].contains(name) && find(name).is_some()).map(String::from),
    );
    let mut packages = BTreeMap::new();
    while let Some(name) = pending.pop() {
        let folder =
            find(&name).ok_or(format!("there is no package called {name}; `rsub get {name}` would fetch it"))?;
        let description = Description::read(&folder).map_err(|cause| cause.to_string())?;
        if packages.insert(name, folder.canonicalize()?).is_none() {
            pending.extend(used_by(&description).map(String::from));
        }
    }
    Ok(packages)
}

/// `location` is where `root` will be moved to.
fn fill(root: &Path, location: &Path, packages: &BTreeMap<String, PathBuf>, arguments: &ArgMatches) -> Result<()> {
    let mut prefixes: Vec<_> = packages.values().filter_map(|folder| prefix_of(folder.parent()?)).collect();
    prefixes.sort();
    prefixes.dedup();
    let mut libraries = Libraries::new(root, &prefixes, arguments.get_flag("system"))?;
    libraries.copy(&std::env::current_exe()?, "bin/rsub".as_ref())?;
    std::os::unix::fs::symlink("rsub", root.join("bin/Rscript"))?;
    match std::env::current_exe()?.with_file_name("rsub-get") {
        _ if !arguments.get_flag("urls") => {}
        client if client.exists() => libraries.copy(&client, "bin/rsub-get".as_ref())?,
        client => return Err(format!("{} is missing, and --urls needs it", client.display()).into()),
    }
    libraries.copy(&rmath_file()?, "lib/rsub/libRmath.so.1".as_ref())?;
    match config::library_folder() {
        Ok(folder) => libraries.copy(&folder.join("librsub.so"), "lib/librsub.so".as_ref())?,
        Err(cause) => eprintln!("warning: the bundle serves only the command: {cause}"),
    }
    for (name, folder) in packages {
        for file in files::walk(folder)? {
            let inner = file.strip_prefix(folder)?;
            let is_for_drawing =
                OF_R.contains(&&**name) && inner.starts_with("libs") && !file.ends_with(format!("{name}.so"));
            let is_wanted = !is_for_drawing || arguments.get_flag("pictures");
            if file.exists() && is_wanted && !LEFT_OUT.iter().any(|part| inner.starts_with(part)) {
                let place = Path::new("lib/R/library").join(name).join(inner);
                libraries.copy_or_link(&file, &place)?;
            }
        }
    }
    // rsub's own matrix functions use these, if there are any.
    for name in ["libblas.so.3", "liblapack.so.3"] {
        libraries.want(Need { is_implied: true, ..Need::named(name) });
    }
    // `tools` reads Rd macros and tables of encodings from these. Debian keeps them apart from the rest of R.
    let of_r = packages.get("tools").and_then(|tools| tools.ancestors().nth(2));
    let apart = of_r.filter(|home| *home == "/usr/lib/R").map(|_| "/usr/share/R/share".into());
    if let Some(shared) = of_r.map(|home| home.join("share")).into_iter().chain(apart).find(|at| at.is_dir()) {
        for file in files::walk(&shared)?.into_iter().filter(|file| file.is_file()) {
            libraries.copy(&file, &Path::new("lib/R/share").join(file.strip_prefix(&shared)?))?;
        }
    }
    let copied = libraries.complete(location)?;
    let mut zones = prefixes.iter().map(|prefix| prefix.join("share/zoneinfo")).chain(["/usr/share/zoneinfo".into()]);
    let zones = zones.find(|folder| folder.is_dir()).ok_or("there are no time zones to copy: install tzdata")?;
    // The first two hold every zone again, and the last is this machine's own setting.
    let is_zone = |file: &Path| !["posix", "right", "localtime"].iter().any(|name| file.ends_with(name));
    files::copy_some(&zones, &root.join("share/zoneinfo"), &is_zone)?;
    licences::write(&root.join("share/licenses"), packages, &prefixes, &[copied, vec![zones]].concat())
}
