//! Files and folders.

use std::fs::{self, File, Metadata};
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::paths::{path_chars, path_of};
use super::process::{group_name, user_name};
use super::reason;
use crate::base::prelude::*;
use crate::base::time::seconds_at;
use crate::heap::NA_REAL;
use crate::os::system;

pub const TABLE: &[Builtin] = &[
    function(".fileExists", "file", |rt, args| {
        Ok(rt.heap.logicals(paths(rt, args, "file")?.iter().map(|path| path.exists())))
    }),
    function("dir.exists", "paths", |rt, args| {
        Ok(rt.heap.logicals(paths(rt, args, "paths")?.iter().map(|path| path.is_dir())))
    }),
    function(".createFiles", "file, showWarnings", |rt, args| {
        each(rt, args, args.flag("showWarnings")?.then_some("create"), |path| File::create(path).map(drop))
    }),
    function(".removeFiles", "file", |rt, args| {
        each(rt, args, Some("remove"), |path| {
            if path.is_dir() && !path.is_symlink() { fs::remove_dir(path) } else { fs::remove_file(path) }
        })
    }),
    function(".deleteTrees", "file, recursive", |rt, args| {
        let recursive = args.flag("recursive")?;
        each(rt, args, None, |path| match path.symlink_metadata() {
            Ok(found) if found.is_dir() && recursive => fs::remove_dir_all(path),
            Ok(_) => fs::remove_file(path),
            Err(_) => Ok(()),
        })
    }),
    function(".setModes", "file, mode", |rt, args| {
        let mode = args.int("mode")? as u32;
        each(rt, args, None, |path| fs::set_permissions(path, fs::Permissions::from_mode(mode)))
    }),
    function(".setFileTime", "file, time", |rt, args| {
        let since = Duration::try_from_secs_f64(args.real("time")?).map_err(|_| args.invalid("time"))?;
        each(rt, args, None, |path| File::open(path)?.set_modified(SystemTime::UNIX_EPOCH + since))
    })
    .invisible(),
    function("file.rename", "from, to", |rt, args| pairwise(rt, args, "rename", |from, to| fs::rename(from, to))),
    function("file.link", "from, to", |rt, args| pairwise(rt, args, "link", |from, to| fs::hard_link(from, to))),
    function("file.symlink", "from, to", |rt, args| {
        let inside = |from: &Path, to: &Path| {
            if to.is_dir() { to.join(from.file_name().unwrap_or_default()) } else { to.to_owned() }
        };
        pairwise(rt, args, "symlink", |from, to| std::os::unix::fs::symlink(from, inside(from, to)))
    }),
    function(".copyFiles", "from, to", |rt, args| pairwise(rt, args, "copy", |from, to| fs::copy(from, to).map(drop))),
    function(".appendFiles", "from, to", |rt, args| {
        pairwise(rt, args, "append", |from, to| {
            if from.is_dir() {
                return Err(io::ErrorKind::IsADirectory.into());
            }
            io::copy(&mut File::open(from)?, &mut File::options().append(true).create(true).open(to)?).map(drop)
        })
    }),
    function("dir.create", "path, showWarnings = TRUE, recursive = FALSE, mode = '0777'", create_directory).invisible(),
    function("file.access", "names, mode = 0", access),
    function("Sys.readlink", "paths", |rt, args| {
        let target = |path: &PathBuf| {
            path.symlink_metadata()
                .map_or(rt.heap.na_string, |_| path_chars(&rt.heap, &path.read_link().unwrap_or_default()))
        };
        Ok(rt.heap.strings_of(paths(rt, args, "paths")?.iter().map(target)))
    }),
    function("Sys.glob", "paths, dirmark = FALSE", glob),
    function(".fileDetails", "file, extra_cols", details),
    function(".directoryEntries", "path", |rt, args| {
        let entries = paths(rt, args, "path")?.into_iter().flat_map(fs::read_dir).flatten().flatten();
        Ok(rt.heap.strings_of(entries.map(|entry| path_chars(&rt.heap, entry.file_name().as_ref()))))
    }),
];

/// `NA` gives the empty path, which names no file.
fn paths(rt: &Runtime, args: &Args, name: &str) -> Result<Vec<PathBuf>> {
    Ok(args
        .strings(name)?
        .iter()
        .map(|&name| if name.is_na_string() { PathBuf::new() } else { path_of(rt, name) })
        .collect())
}

fn succeeded(h: &Heap, verb: Option<&str>, path: &Path, outcome: io::Result<()>) -> bool {
    if let (Some(verb), Err(error)) = (verb, &outcome) {
        h.warn(format!("cannot {verb} file '{}', reason '{}'", path.display(), reason(error)));
    }
    outcome.is_ok()
}

/// Says for each `file` whether `action` worked, with a warning that it could not `verb` the others.
fn each(rt: &Runtime, args: &Args, verb: Option<&str>, action: impl Fn(&Path) -> io::Result<()>) -> Result<Sexp> {
    Ok(rt.heap.logicals(paths(rt, args, "file")?.iter().map(|path| succeeded(&rt.heap, verb, path, action(path)))))
}

fn pairwise(rt: &Runtime, args: &Args, verb: &str, action: impl Fn(&Path, &Path) -> io::Result<()>) -> Result<Sexp> {
    let (from, to) = (paths(rt, args, "from")?, paths(rt, args, "to")?);
    let pairs = from.iter().cycle().zip(to.iter().cycle()).take(from.len().max(to.len()));
    Ok(rt.heap.logicals(pairs.map(|(from, to)| succeeded(&rt.heap, Some(verb), from, action(from, to)))))
}

fn create_directory(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let [path] = &paths(rt, args, "path")?[..] else { return Err(args.invalid("path")) };
    let mode = rt.heap.as_int(rt.call_base("as.octmode", [args.get("mode")?], args.env)?) as u32;
    let problem = match path.exists() {
        true => Some(format!("'{}' already exists", path.display())),
        false => fs::DirBuilder::new()
            .recursive(args.flag("recursive")?)
            .mode(mode)
            // Without a final `.`, which would have to exist first.
            .create(PathBuf::from_iter(path.components()))
            .err()
            .map(|error| format!("cannot create dir '{}', reason '{}'", path.display(), reason(&error))),
    };
    if let (Some(problem), true) = (&problem, args.flag("showWarnings")?) {
        rt.heap.warn(problem);
    }
    Ok(rt.heap.logical(problem.is_none()))
}

fn access(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let mode = args.int("mode")?;
    let answers =
        rt.heap.ints(paths(rt, args, "names")?.iter().map(|path| if system::may_access(path, mode) { 0 } else { -1 }));
    Ok(rt.heap.store_attr(answers, Known::Names, rt.heap.bare_copy(args.first()?)))
}

fn glob(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let mark_folders = args.flag("dirmark")?;
    let found: Vec<_> =
        paths(rt, args, "paths")?.iter().flat_map(|pattern| system::glob(pattern, mark_folders)).collect();
    Ok(rt.heap.strings_of(found.iter().map(|path| path_chars(&rt.heap, path))))
}

/// The columns of `file.info`.
fn details(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let files: Vec<Option<Metadata>> = paths(rt, args, "file")?.iter().map(|path| path.metadata().ok()).collect();
    let reals = |get: fn(&Metadata) -> f64| rt.heap.reals(files.iter().map(|file| file.as_ref().map_or(NA_REAL, get)));
    let ints = |ty, get: fn(&Metadata) -> u32| {
        rt.heap.collect_vector(ty, files.iter().map(|file| file.as_ref().map_or(NA_INTEGER, |file| get(file) as i32)))
    };
    let times = |get| rt.heap.with_class(reals(get), &["POSIXct", "POSIXt"]);
    let names = |name_of: fn(u32) -> Option<String>, id: fn(&Metadata) -> u32| {
        let mut known = std::collections::HashMap::new();
        let mut name =
            |id| *known.entry(id).or_insert_with(|| name_of(id).map_or(rt.heap.na_string, |name| rt.heap.chars(&name)));
        rt.heap.strings_of(files.iter().map(|file| file.as_ref().map_or(rt.heap.na_string, |file| name(id(file)))))
    };
    let mut columns = vec![
        ("size", reals(|file| file.len() as f64)),
        ("isdir", ints(Type::Logical, |file| file.is_dir().into())),
        ("mode", rt.heap.with_class(ints(Type::Integer, |file| file.mode() & 0o7777), &["octmode"])),
        ("mtime", times(|file| file.modified().map_or(NA_REAL, seconds_at))),
        ("ctime", times(|file| file.ctime() as f64 + file.ctime_nsec() as f64 / 1e9)),
        ("atime", times(|file| file.accessed().map_or(NA_REAL, seconds_at))),
    ];
    if args.flag("extra_cols")? {
        columns.extend([("uid", ints(Type::Integer, Metadata::uid)), ("gid", ints(Type::Integer, Metadata::gid))]);
        columns.extend([("uname", names(user_name, Metadata::uid)), ("grname", names(group_name, Metadata::gid))]);
    }
    Ok(rt.heap.named_list(&columns))
}
