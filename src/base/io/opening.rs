//! Making, opening, inspecting and closing connections.

use crate::base::front_end;
use std::io::{self, BufRead, IsTerminal, Write, stderr, stdin, stdout};

use super::connection::Connection;
use super::device::Device;
use super::disk::{Disk, stored_compression};
use super::fifo::Fifo;
use super::paths::{path_of, temporary_path};
use super::sockets::Socket;
use super::table::{self, lookup, number_of, register};
use super::url;
use crate::base::prelude::*;
use crate::base::text::choice;
use crate::eval::Stream;
use crate::heap::Encoding;
use crate::os::iconv::Converter;
use crate::serial::{Compression, Packer, decompressing, read_all};

const COMPRESSED: &str = "description, open = '', encoding = 'native.enc', compression = 6";
const TIGHTLY_COMPRESSED: &str = "description, open = '', encoding = 'native.enc', compression = 9";

pub const TABLE: &[Builtin] = &[
    function(
        "file",
        "description = '', open = '', blocking = TRUE, encoding = 'native.enc', raw = FALSE, method = 'default'",
        file,
    ),
    function("gzfile", COMPRESSED, |rt, args| on_disk(rt, args, "gzfile", Compression::Gzip)),
    function("bzfile", TIGHTLY_COMPRESSED, |rt, args| on_disk(rt, args, "bzfile", Compression::Bzip2)),
    function("xzfile", COMPRESSED, |rt, args| on_disk(rt, args, "xzfile", Compression::Xz)),
    function("zstdfile", TIGHTLY_COMPRESSED, |rt, args| on_disk(rt, args, "zstdfile", Compression::Zstd)),
    function("pipe", "description, open = '', encoding = 'native.enc'", |rt, args| {
        let line = description(args)?;
        establish(rt, args, Connection::new(&line.shown(), "pipe", "r", super::command::Pipe::new(rt, line)))
    }),
    function(".url", "description, open, encoding, headers", |rt, args| {
        let headers = url::headers(args.typed("headers", Type::String)?)?;
        establish(rt, args, url::connection(rt, &args.text("description")?, headers))
    }),
    function("fifo", "description, open = '', blocking = FALSE, encoding = 'native.enc'", fifo),
    function("gzcon", "con, level = 6, allowNonCompressed = TRUE, text = FALSE", gzcon),
    function("getConnection", "what", |rt, args| table::object(rt, args.size("what")?)),
    function("getAllConnections", "", |rt, _| {
        Ok(rt.heap.ints(table::numbers(rt).into_iter().map(|number| number as i32)))
    }),
    function("open.connection", "con, open = 'r', blocking = TRUE, ...", open).invisible(),
    function("close.connection", "con, type = 'rw', ...", close).invisible(),
    function("flush.connection", "con", |rt, args| {
        Stream::flush_process();
        front_end::front_end(rt).map(|front_end| front_end.flush(rt)).transpose()?;
        let handle = lookup(rt, args.first()?)?;
        let mut connection = handle.get()?;
        connection.flush()?;
        Ok(connection.device.flush().and(Ok(Sexp::NIL))?)
    })
    .invisible(),
    function("isSeekable", "con", |rt, args| Ok(rt.heap.logical(lookup(rt, args.first()?)?.get()?.abilities().seek))),
    function(".awaits_more", "con", |rt, args| {
        let handle = lookup(rt, args.first()?)?;
        let mut connection = handle.get()?;
        let is_silent = connection.device_as::<Socket>().is_some_and(|socket| socket.is_incomplete);
        Ok(rt.heap.logical(is_silent || connection.awaits_more()))
    }),
    function("truncate.connection", "con, ...", |rt, args| {
        let handle = lookup(rt, args.first()?)?;
        let mut connection = handle.get()?;
        connection.flush()?;
        Ok(connection.device.truncate().and(Ok(Sexp::NIL))?)
    })
    .invisible(),
    function("seek.connection", "con, where = NA, origin = 'start', rw = '', ...", seek),
    function("summary.connection", "object, ...", summary),
    function("isatty", "con", |rt, args| {
        let terminals = [stdin().is_terminal(), stdout().is_terminal(), stderr().is_terminal()];
        Ok(rt.heap.logical(terminals.get(rt.heap.as_int(args.first()?) as usize) == Some(&true)))
    }),
];

/// Registers a new connection, opened as its `open` and `encoding` arguments ask.
fn establish(rt: &Runtime, args: &Args, mut connection: Connection) -> Result<Sexp> {
    table::make_room(rt)?;
    connection.encoding =
        Some(args.text("encoding")?.into_owned()).filter(|name| !matches!(&**name, "" | "native.enc" | "UTF-8"));
    let unknown = connection.encoding.as_deref().filter(|name| Converter::new(name, "").is_none());
    match &*args.text("open")? {
        // Refused now, before opening has emptied the file.
        mode if unknown.is_some() && !mode.is_empty() && !mode.contains('b') => {
            bail!("unsupported conversion from '{}' to ''", unknown.unwrap_or_default())
        }
        "" => {}
        mode => table::open(&rt.heap, &mut connection, mode)?,
    }
    register(rt, connection)
}

fn description(args: &Args) -> Result<Sexp> {
    let first = args.strings("description")?.first().copied();
    first.filter(|name| !name.is_na_string()).ok_or_else(|| args.invalid("description"))
}

fn on_disk(rt: &Runtime, args: &Args, class: &str, compression: Compression) -> Result<Sexp> {
    let mut connection = table::to_file(rt, description(args)?, class, compression);
    if let Some(disk) = connection.device_as::<Disk>() {
        // Refused now, before opening has emptied the file.
        disk.level = Some(args.int("compression")?);
        compression.check_level(disk.level)?;
    }
    establish(rt, args, connection)
}

fn fifo(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let (name, blocking) = (description(args)?, args.flag("blocking")?);
    let path = if name.is_empty() { temporary_path(rt, "Rf", None, "")? } else { path_of(rt, name) };
    let mode = if name.is_empty() { "w+" } else { "r" };
    let mut connection = Connection::new(&name.shown(), "fifo", mode, Fifo { path, blocking, file: None });
    connection.blocking = blocking;
    establish(rt, args, connection)
}

fn file(rt: &Runtime, args: &Args) -> Result<Sexp> {
    crate::base::text::choice(args, "method", &["default", "internal", "libcurl"])?;
    let name = description(args)?;
    match &*name.shown() {
        "" => {
            if !["", "w+", "w+b"].contains(&&*args.text("open")?) {
                rt.heap.warn("file(\"\") only supports open = \"w+\" and open = \"w+b\": using the former");
            }
            let path = temporary_path(rt, "Rf", None, "")?;
            let mut connection = Connection::new("", "file", "w+", Disk::new(path.clone(), Compression::None));
            table::open(&rt.heap, &mut connection, if args.text("open")?.contains('b') { "w+b" } else { "w+" })?;
            std::fs::remove_file(path)?;
            register(rt, connection)
        }
        address if url::is_remote(address) => establish(rt, args, url::connection(rt, address, Vec::new())),
        _ => {
            let is_detected = !args.flag("raw")? && matches!(&*args.text("open")?, "" | "r" | "rt");
            let stored = is_detected.then(|| stored_compression(&path_of(rt, name))).flatten();
            let (class, compression) = match stored {
                Some(method @ Compression::Gzip) => ("gzfile", method),
                Some(method @ Compression::Bzip2) => ("bzfile", method),
                Some(method @ Compression::Xz) => ("xzfile", method),
                Some(method @ Compression::Zstd) => ("zstdfile", method),
                _ => ("file", Compression::None),
            };
            let mut connection = table::to_file(rt, name, class, compression);
            connection.mode = "r".into();
            if let Some(disk) = connection.device_as::<Disk>() {
                disk.raw = args.flag("raw")?;
            }
            let con = establish(rt, args, connection)?;
            lookup(rt, con)?.get()?.blocking = args.flag("blocking")?;
            Ok(rt.heap.with_class(con, &["file", "connection"]))
        }
    }
}

/// Compresses what is written, and sends it on when it is closed.
struct Deflating {
    packer: Option<Box<dyn Packer<Vec<u8>>>>,
    target: Connection,
}

impl Device for Deflating {
    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.packer.as_mut().ok_or(io::ErrorKind::BrokenPipe)?.write_all(bytes)
    }

    fn close(&mut self) -> io::Result<Option<i32>> {
        self.packer.take().map_or(Ok(()), |packer| self.target.write_all(&packer.end()?))?;
        self.target.close()
    }
}

/// Turns a connection into one that compresses what is written, or decompresses what is left to read.
fn gzcon(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let (con, mut contents) = (args.first()?, Vec::new());
    let (handle, kind) = (lookup(rt, con)?, if args.flag("text")? { "" } else { "b" });
    let description = format!("gzcon({})", handle.get()?.description);
    if handle.get()?.class == "textConnection" && handle.get()?.access().write {
        bail!("cannot create a 'gzcon' connection from a writable textConnection; maybe use rawConnection");
    } else if handle.get()?.access().write {
        let packer = Some(Compression::Gzip.writer(Vec::new(), Some(args.int("level")?))?);
        let mut connection = handle.get()?;
        let target = std::mem::replace(&mut *connection, super::memory::in_memory("", "", "r", Vec::new()));
        *connection = Connection::new(&description, "gzcon", &format!("w{kind}"), Deflating { packer, target });
        connection.is_open = true;
    } else {
        table::with_open(rt, con, "rb", |source| {
            if Compression::of(source.fill_buf()?) == Compression::None && !args.flag("allowNonCompressed")? {
                bail!("file stream does not have gzip magic number");
            }
            read_all(&mut decompressing(source as &mut dyn BufRead)?, &mut contents, &|| rt.check_interrupt())
        })?;
        handle.get()?.close()?;
        *handle.get()? = super::memory::in_memory(&description, "gzcon", &format!("r{kind}"), contents);
    }
    table::object(rt, number_of(&rt.heap, con)?)
}

fn open(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let handle = lookup(rt, args.first()?)?;
    let (connection, mode) = (&mut *handle.get()?, args.text("open")?);
    if connection.is_open {
        rt.heap.warn("connection is already open");
    } else {
        connection.blocking = args.flag("blocking")?;
        table::open(&rt.heap, connection, &if mode.is_empty() { connection.mode.clone() } else { mode.into() })?;
    }
    Ok(Sexp::NIL)
}

fn close(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let number = number_of(&rt.heap, args.first()?)?;
    if number < 3 {
        bail!("cannot close standard connections");
    } else if super::sink::is_sink(rt, number) {
        bail!("cannot close 'output' sink connection");
    }
    let status = table::numbered(rt, number)?.get()?.close();
    table::unregister(rt, number);
    Ok(status?.map_or(Sexp::NIL, |status| rt.heap.int(status)))
}

fn seek(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let handle = lookup(rt, args.first()?)?;
    let (connection, offset) = (&mut *handle.get()?, args.real("where")?);
    if !connection.is_open {
        bail!("connection is not open");
    }
    let origin = 1 + choice(args, "origin", &["start", "current", "end"])?;
    Ok(rt.heap.real(connection.seek(offset, origin, choice(args, "rw", &["", "read", "write"])?)?))
}

fn summary(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let handle = table::numbered(rt, rt.heap.as_int(args.first()?) as usize)?;
    let connection = handle.get()?;
    let (access, either) = (connection.access(), |first: bool, yes, no| rt.heap.string(if first { yes } else { no }));
    let description = connection.exact_description.as_deref().unwrap_or(connection.description.as_bytes());
    Ok(rt.heap.named_list(&[
        ("description", rt.heap.string_of(rt.heap.encoded_chars(description, Encoding::Native))),
        ("class", rt.heap.string(&connection.class)),
        ("mode", rt.heap.string(&connection.mode)),
        (
            "text",
            either(access.binary && (connection.is_open || !connection.class.ends_with("file")), "binary", "text"),
        ),
        ("opened", either(connection.is_open, "opened", "closed")),
        ("can read", either(connection.abilities().read, "yes", "no")),
        ("can write", either(connection.abilities().write, "yes", "no")),
    ]))
}
