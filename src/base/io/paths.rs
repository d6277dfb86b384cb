//! The names of files: expanding them, taking them apart, and inventing temporary ones.

use crate::native;
use std::cell::RefCell;
use std::ffi::OsStr;
use std::hash::{BuildHasher, RandomState};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use super::reason;
use super::variables::variable;
use crate::base::prelude::*;
use crate::heap::Encoding;

pub const TABLE: &[Builtin] = &[
    function("path.expand", "path", |rt, args| map_paths(rt, args, |_, path| Ok(path_chars(&rt.heap, path)))),
    function("basename", "path", |rt, args| {
        map_paths(rt, args, |_, path| Ok(rt.heap.encoded_chars(split(path).1, Encoding::Native)))
    }),
    function("dirname", "path", |rt, args| {
        map_paths(rt, args, |_, path| Ok(rt.heap.encoded_chars(split(path).0, Encoding::Native)))
    }),
    function("normalizePath", "path, winslash = '\\\\', mustWork = NA", normalize),
    function("getwd", "", |rt, _| Ok(working_directory(&rt.heap))),
    function("setwd", "dir", |rt, args| {
        let (before, _) = (working_directory(&rt.heap), args.text("dir")?);
        let changed = native::process(rt).change_folder(&path_of(rt, rt.heap.as_chars(args.get("dir")?)));
        changed.and(Ok(before)).map_err(|cause| match cause.kind() {
            std::io::ErrorKind::ResourceBusy => error!("cannot change working directory: {cause}"),
            _ => error!("cannot change working directory"),
        })
    })
    .invisible(),
    function(".change_umask", "mask", |rt, args| {
        let changed = native::process(rt).change_umask(args.int("mask")?.cast_unsigned());
        changed.and(Ok(Sexp::NIL)).map_err(|cause| error!("cannot change the umask: {cause}"))
    }),
    function("tempdir", "check = FALSE", |rt, args| {
        if args.flag("check")? {
            BaseState::of(rt).scratch.0.borrow_mut().take_if(|(folder, _)| !folder.is_dir());
        }
        Ok(rt.heap.string_of(path_chars(&rt.heap, &temporary_directory(rt)?)))
    }),
    function("tempfile", "pattern = 'file', tmpdir = tempdir(), fileext = ''", tempfile),
];

/// The file that a `CHARSXP` names, with `~` expanded.
pub fn path_of(rt: &Runtime, name: Sexp) -> PathBuf {
    let name = name.utf8_bytes();
    let home = matches!(*name, [b'~'] | [b'~', b'/', ..]).then(|| variable(rt, "HOME")).flatten();
    OsStr::from_bytes(&home.map_or(name.to_vec(), |home| [home.as_bytes(), &name[1..]].concat())).into()
}

pub fn path_chars(h: &Heap, path: &Path) -> Sexp {
    h.encoded_chars(path.as_os_str().as_bytes(), Encoding::Native)
}

fn map_paths(rt: &Runtime, args: &Args, change: impl Fn(usize, &Path) -> Result<Sexp>) -> Result<Sexp> {
    let names = args.strings("path").map_err(|_| error!("a character vector argument expected"))?;
    let changed =
        |(index, &name): (usize, &Sexp)| if name.is_na_string() { Ok(name) } else { change(index, &path_of(rt, name)) };
    Ok(rt.heap.strings_of(names.iter().enumerate().map(changed).collect::<Result<Vec<_>>>()?))
}

/// The folder and the last component, by their spelling alone.
fn split(path: &Path) -> (&[u8], &[u8]) {
    let whole = path.as_os_str().as_bytes();
    let trimmed = |end: usize| &whole[..whole[..end].iter().rposition(|&byte| byte != b'/').map_or(0, |last| last + 1)];
    let path = trimmed(whole.len());
    match memchr::memrchr(b'/', path) {
        Some(slash) => (&whole[..trimmed(slash).len().max(1)], &path[slash + 1..]),
        None if path.is_empty() => (&whole[..whole.len().min(1)], path),
        None => (b".", path),
    }
}

fn normalize(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let must_work = rt.heap.as_logical(args.get("mustWork")?);
    for (index, _) in args.strings("path")?.iter().enumerate().filter(|path| path.1.is_na_string()) {
        match must_work {
            0 => {}
            NA_INTEGER => rt.heap.warn(format!("path[{}]=NA", index + 1)),
            _ => bail!("path[{}]=NA", index + 1),
        }
    }
    map_paths(rt, args, |index, path| match path.canonicalize() {
        Ok(real) => Ok(path_chars(&rt.heap, &real)),
        Err(error) => {
            let message = format!("path[{}]=\"{}\": {}", index + 1, path.display(), reason(&error));
            match must_work {
                0 => {}
                NA_INTEGER => rt.heap.warn(message),
                _ => bail!("{message}"),
            }
            Ok(path_chars(&rt.heap, path))
        }
    })
}

fn working_directory(h: &Heap) -> Sexp {
    std::env::current_dir().map_or(Sexp::NIL, |path| h.string_of(path_chars(h, &path)))
}

/// The runtime's own folder, which is made on first use and goes when the runtime ends, and the process that made it.
#[derive(Default)]
pub struct Scratch(RefCell<Option<(PathBuf, u32)>>);

impl Drop for Scratch {
    fn drop(&mut self) {
        self.remove();
    }
}

impl Scratch {
    /// A forked child leaves the folder to its parent.
    pub fn remove(&self) {
        self.0.take().filter(|(_, maker)| *maker == std::process::id()).map(|(path, _)| std::fs::remove_dir_all(path));
    }
}

pub fn temporary_directory(rt: &Runtime) -> Result<PathBuf> {
    let scratch = &BaseState::of(rt).scratch;
    if let Some((path, _)) = &*scratch.0.borrow() {
        return Ok(path.clone());
    }
    let chosen = ["TMPDIR", "TMP", "TEMP"].into_iter().filter_map(|name| native::process(rt).variable(name));
    let parent = chosen.map(PathBuf::from).find(|folder| folder.is_dir()).unwrap_or("/tmp".into());
    let mut builder = tempfile::Builder::new();
    let made = builder.prefix("rsub").permissions(std::fs::Permissions::from_mode(0o700)).tempdir_in(&parent);
    let path = made.map_err(|cause| error!("cannot create a temporary folder: {cause}"))?.keep();
    scratch.0.replace(Some((path.clone(), std::process::id())));
    Ok(path)
}

/// A name with 64 random bits in it, in `folder` or else in the runtime's own.
pub fn temporary_path(
    rt: &Runtime,
    prefix: impl AsRef<OsStr>,
    folder: Option<&Path>,
    extension: impl AsRef<OsStr>,
) -> Result<PathBuf> {
    let mut path = folder.map_or_else(|| temporary_directory(rt), |folder| Ok(folder.to_owned()))?.into_os_string();
    let bits = format!("{:x}", RandomState::new().hash_one(std::process::id()));
    path.extend(["/".as_ref(), prefix.as_ref(), bits.as_ref(), extension.as_ref()]);
    Ok(path.into())
}

fn tempfile(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let parts = [args.strings("pattern")?, args.strings("tmpdir")?, args.strings("fileext")?];
    if parts.iter().any(|part| part.is_empty()) {
        bail!("'pattern', 'tmpdir' and 'fileext' must not be empty");
    }
    let name = |index: usize| {
        let [prefix, folder, extension] = parts.each_ref().map(|part| part[index % part.len()]);
        let [prefix, extension] = [prefix, extension].map(|part| OsStr::from_bytes(&part.utf8_bytes()).to_owned());
        Ok(path_chars(&rt.heap, &temporary_path(rt, prefix, Some(&path_of(rt, folder)), extension)?))
    };
    Ok(rt
        .heap
        .strings_of((0..parts.iter().map(|part| part.len()).max().unwrap_or(0)).map(name).collect::<Result<Vec<_>>>()?))
}
