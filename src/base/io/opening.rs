//! Making, opening, inspecting and closing connections.

use std::io::{BufRead, IsTerminal, stderr, stdin, stdout};

use super::connection::Connection;
use super::device::{Console, Disk, Pipe};
use super::paths::{path_of, temporary_path};
use super::table::{self, lookup, number_of, register};
use crate::base::prelude::*;
use crate::base::text::choice;
use crate::eval::Stream;
use crate::serial::{Compression, decompressing};

const COMPRESSED: &str = "description, open = '', encoding = 'native.enc', compression = 6";

pub const TABLE: &[Builtin] = &[
    function(
        "file",
        "description = '', open = '', blocking = TRUE, encoding = 'native.enc', raw = FALSE, method = 'default'",
        file,
    ),
    function("gzfile", COMPRESSED, |rt, args| on_disk(rt, args, "gzfile", Compression::Gzip)),
    function("bzfile", COMPRESSED, |rt, args| on_disk(rt, args, "bzfile", Compression::Bzip2)),
    function("xzfile", COMPRESSED, |rt, args| on_disk(rt, args, "xzfile", Compression::Xz)),
    function("pipe", "description, open = '', encoding = 'native.enc'", |rt, args| {
        let line = args.text("description")?;
        establish(
            rt,
            args,
            Connection::new(&line, "pipe", "r", Pipe { command: super::process::shell(rt, &line), child: None }),
        )
    }),
    function("gzcon", "con, level = 6, allowNonCompressed = TRUE, text = FALSE", gzcon),
    function("getConnection", "what", |rt, args| table::object(rt, args.size("what")?)),
    function("getAllConnections", "", |rt, _| Ok(rt.ints(table::numbers(rt).into_iter().map(|number| number as i32)))),
    function("open.connection", "con, open = 'r', blocking = TRUE, ...", open).invisible(),
    function("close.connection", "con, type = 'rw', ...", close).invisible(),
    function("flush.connection", "con", |rt, args| {
        lookup(rt, args.first()?).map(|_| Stream::flush_process()).and(Ok(Sexp::NIL))
    })
    .invisible(),
    function("truncate.connection", "con, ...", |rt, args| {
        Ok(lookup(rt, args.first()?)?.get()?.device.truncate().and(Ok(Sexp::NIL))?)
    })
    .invisible(),
    function("seek.connection", "con, where = NA, origin = 'start', rw = '', ...", seek),
    function("summary.connection", "object, ...", summary),
    function("isatty", "con", |rt, args| {
        let terminals = [stdin().is_terminal(), stdout().is_terminal(), stderr().is_terminal()];
        Ok(rt.logical(terminals.get(rt.as_int(args.first()?) as usize) == Some(&true)))
    }),
];

/// Registers a new connection, opened as its `open` and `encoding` arguments ask.
fn establish(rt: &Runtime, args: &Args, mut connection: Connection) -> Result<Sexp> {
    connection.encoding = Some(args.text("encoding")?.into_owned())
        .filter(|name| !matches!(&**name, "" | "native.enc" | "UTF-8" | "unknown"));
    match &*args.text("open")? {
        "" => {}
        mode => table::open(rt, &mut connection, mode)?,
    }
    register(rt, connection)
}

fn on_disk(rt: &Runtime, args: &Args, class: &str, compression: Compression) -> Result<Sexp> {
    let name = args.text("description")?;
    let device = Disk::new(path_of(rt, rt.chars(name.strip_prefix("file://").unwrap_or(&name))), compression);
    establish(
        rt,
        args,
        Connection::new(&name, class, if compression == Compression::None { "r" } else { "rb" }, device),
    )
}

fn file(rt: &Runtime, args: &Args) -> Result<Sexp> {
    match &*args.text("description")? {
        "stdin" => establish(rt, args, Connection::new("stdin", "file", "r", Console(Stream::Output))),
        "" => {
            let path = temporary_path(rt, "Rf", None, "")?;
            let mut connection = Connection::new("", "file", "w+", Disk::new(path.clone(), Compression::None));
            table::open(rt, &mut connection, if args.text("open")?.contains('b') { "w+b" } else { "w+" })?;
            std::fs::remove_file(path)?;
            register(rt, connection)
        }
        url if url.starts_with("http://") || url.starts_with("https://") || url.starts_with("ftp://") => {
            bail!("rsub does not support connections to URLs such as '{url}'")
        }
        _ => {
            let con = on_disk(rt, args, "file", Compression::None)?;
            lookup(rt, con)?.get()?.blocking = args.flag("blocking")?;
            Ok(con)
        }
    }
}

/// Turns a connection into one that decompresses what is left of it.
fn gzcon(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let (con, mut contents) = (args.first()?, Vec::new());
    let handle = lookup(rt, con)?;
    if handle.get()?.access().write {
        bail!("rsub does not support writing through 'gzcon': use 'gzfile' or 'memCompress'");
    }
    table::with_open(rt, con, "rb", |source| {
        Ok(decompressing(source as &mut dyn BufRead)?.read_to_end(&mut contents)?)
    })?;
    let description = format!("gzcon({})", handle.get()?.description);
    *handle.get()? = super::memory::in_memory(&description, "gzcon", "rb", contents);
    table::object(rt, number_of(rt, con)?)
}

fn open(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let handle = lookup(rt, args.first()?)?;
    let (connection, mode) = (&mut *handle.get()?, args.text("open")?);
    if connection.is_open {
        rt.warn("connection is already open");
    } else {
        connection.blocking = args.flag("blocking")?;
        table::open(rt, connection, &if mode.is_empty() { connection.mode.clone() } else { mode.into() })?;
    }
    Ok(Sexp::NIL)
}

fn close(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let number = number_of(rt, args.first()?)?;
    if number < 3 {
        bail!("cannot close standard connections");
    } else if super::sink::is_sink(rt, number) {
        bail!("cannot close 'output' sink connection");
    }
    let status = table::numbered(rt, number)?.get()?.close();
    table::unregister(rt, number);
    Ok(status?.map_or(Sexp::NIL, |status| rt.int(status)))
}

fn seek(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let handle = lookup(rt, args.first()?)?;
    let (connection, offset) = (&mut *handle.get()?, args.real("where")?);
    if !connection.is_open {
        bail!("connection is not open");
    }
    let origin = 1 + choice(args, "origin", &["start", "current", "end"])?;
    Ok(rt.real(connection.seek(offset, origin, choice(args, "rw", &["", "read", "write"])?)?))
}

fn summary(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let handle = table::numbered(rt, rt.as_int(args.first()?) as usize)?;
    let connection = handle.get()?;
    let (access, either) = (connection.access(), |first: bool, yes, no| rt.string(if first { yes } else { no }));
    Ok(rt.named_list(&[
        ("description", rt.string(&connection.description)),
        ("class", rt.string(&connection.class)),
        ("mode", rt.string(&connection.mode)),
        (
            "text",
            either(access.binary && (connection.is_open || !connection.class.ends_with("file")), "binary", "text"),
        ),
        ("opened", either(connection.is_open, "opened", "closed")),
        ("can read", either(access.read || !connection.is_open, "yes", "no")),
        ("can write", either(access.write || !connection.is_open, "yes", "no")),
    ]))
}
