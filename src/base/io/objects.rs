//! R objects to and from raw vectors, connections and files.

use std::io::{BufRead, Read};

use super::paths::path_of;
use super::reason;
use super::table::with_open;
use crate::base::prelude::*;
use crate::package::PackageState;
use crate::package::RuntimeHooks;
use crate::serial::{self, Compression, Format, Hooks, Persisting, Source};

pub const TABLE: &[Builtin] = &[
    function("serialize", "object, connection, ascii = FALSE, xdr = TRUE, version = NULL, refhook = NULL", serialize),
    function("unserialize", "connection, refhook = NULL", unserialize),
    function(
        "saveRDS",
        "object, file = '', ascii = FALSE, version = NULL, compress = TRUE, refhook = NULL",
        |rt, args| {
            let bytes = serialized(rt, args, args.first()?, format(rt, args, true)?, Vec::new())?;
            store(rt, args, &bytes, None)
        },
    )
    .invisible(),
    function("readRDS", "file, refhook = NULL", read_rds),
    function(".saveObjects", "objects, file, ascii, version, compress, level, refhook = NULL", |rt, args| {
        let format = format(rt, args, true)?;
        let magic = format!("RD{}{}\n", if format == Format::Xdr { 'X' } else { 'A' }, version(args)?);
        store(
            rt,
            args,
            &serialized(
                rt,
                args,
                rt.heap.pairlist(rt.heap.tagged_elements(args.first()?)),
                format,
                magic.into_bytes(),
            )?,
            args.get("level")?.non_nil().map(|level| rt.heap.as_int(level)),
        )
    })
    .invisible(),
    function(".loadObjects", "con", |rt, args| {
        let objects = verified(rt, args.first()?, |source| serial::read_rda(&rt.heap, source, &RuntimeHooks(rt)))?;
        Ok(rt.heap.tagged_list(objects.tagged()))
    }),
    function("infoRDS", "file", |rt, args| {
        with_open(rt, args.first()?, "r", |stream| serial::describe(&rt.heap, Source::Stream(stream)))
    }),
    function("lazyLoadDBfetch", "key, file, compressed, refhook", |rt, args| {
        let path = path_of(rt, rt.heap.as_chars(args.get("file")?));
        let (file, reader) = (serial::open_entries(&path)?, &PackageState::of(rt).entry_reader);
        let entry = serial::read_entry(&file, args.first()?, args.int("compressed")?, reader)?;
        rt.force(serial::unserialize_binding(&rt.heap, Source::Bytes(&entry), &hooks(rt, args)?)?)
    }),
];

/// The runtime's hooks, with the `refhook` argument for persistent names.
fn hooks<'a>(rt: &'a Runtime, args: &Args) -> Result<impl Hooks + use<'a>> {
    let refhook = args.get("refhook")?.non_nil();
    Ok(Persisting(RuntimeHooks(rt), move |x| refhook.map(|function| rt.call(function, [x], rt.heap.global_env))))
}

fn format(rt: &Runtime, args: &Args, xdr: bool) -> Result<Format> {
    Ok(match rt.heap.as_logical(args.get("ascii")?) {
        NA_INTEGER => Format::AsciiHex,
        0 if xdr => Format::Xdr,
        0 => Format::Native,
        _ => Format::Ascii,
    })
}

fn version(args: &Args) -> Result<i32> {
    if args.get("version")?.is_nil() { Ok(3) } else { args.int("version") }
}

/// `bytes` followed by `x`.
fn serialized(rt: &Runtime, args: &Args, x: Sexp, format: Format, bytes: Vec<u8>) -> Result<Vec<u8>> {
    let mut sink = Counted(&rt.heap, bytes);
    serial::serialize(&rt.heap, x, &mut sink, format, version(args)?, &hooks(rt, args)?).and(Ok(sink.1))
}

/// A buffer that grows under the memory limit.
struct Counted<'a>(&'a Heap, Vec<u8>);

impl std::io::Write for Counted<'_> {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.0.make_room(&mut self.1, bytes.len());
        self.1.write(bytes)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

fn serialize(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let bytes = serialized(rt, args, args.first()?, format(rt, args, args.flag("xdr")?)?, Vec::new())?;
    match args.get("connection")?.non_nil() {
        Some(con) => with_open(rt, con, "wb", |sink| serial::write_all(sink, &bytes, &|| rt.check_interrupt()))
            .and(Ok(Sexp::NIL)),
        None => Ok(rt.heap.raw(&bytes)),
    }
}

/// What `read` takes from a connection, once any checksum has vouched for it.
fn verified(rt: &Runtime, con: Sexp, read: impl FnOnce(&mut dyn Read) -> Result<Sexp>) -> Result<Sexp> {
    with_open(rt, con, "rb", |source| {
        if source.class == super::url::CLASS {
            let mut contents = serial::decompressing(source)?;
            let object = read(&mut contents)?;
            return Ok(std::io::copy(&mut contents, &mut std::io::sink()).and(Ok(object))?);
        }
        // Packages tell a lost worker by this message.
        if source.class == "sockconn" && source.fill_buf()?.is_empty() {
            bail!("error reading from connection");
        }
        let object = read(source)?;
        Ok(source.device.verify().and(Ok(object))?)
    })
}

fn unserialize(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let (source, hooks) = (args.first()?, hooks(rt, args)?);
    match source.ty() {
        Type::Raw => serial::unserialize(&rt.heap, Source::Bytes(&source.bytes()), &hooks),
        Type::String => bail!("character vectors are no longer accepted by unserialize()"),
        _ => verified(rt, source, |stream| serial::unserialize(&rt.heap, Source::Stream(stream), &hooks)),
    }
}

/// Sends `bytes` to the `file` argument: a connection, or a file that is replaced in one step.
fn store(rt: &Runtime, args: &Args, bytes: &[u8], level: Option<i32>) -> Result<Sexp> {
    let file = args.get("file")?;
    if file.ty() != Type::String {
        return with_open(rt, file, "wb", |sink| serial::write_all(sink, bytes, &|| rt.check_interrupt()))
            .and(Ok(Sexp::NIL));
    } else if args.text("file")?.is_empty() {
        bail!("'file' must be non-empty string");
    }
    let compression = match args.text("compress") {
        Ok(name) => Compression::named(&name).ok_or_else(|| error!("invalid 'compress' argument: {name}"))?,
        Err(_) if args.flag("compress")? => Compression::Gzip,
        Err(_) => Compression::None,
    };
    let packed = compression.compress_polling(bytes, level, &|| rt.check_interrupt())?;
    serial::replace_file(&path_of(rt, file.elt(0)), &packed).and(Ok(Sexp::NIL)).map_err(|error| {
        rt.heap.warn(format!("cannot open file '{}': {}", file.elt(0).shown(), reason(&error)));
        error!("cannot open the connection")
    })
}

fn read_rds(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let Ok(&[name, ..]) = args.strings("file").as_deref() else { return unserialize(rt, args) };
    let path = path_of(rt, name);
    if let Err(error) = path.metadata() {
        rt.heap.warn(format!("cannot open compressed file '{}', probable reason '{}'", name.shown(), reason(&error)));
        bail!("cannot open the connection");
    }
    serial::read_rds(&rt.heap, &path, &hooks(rt, args)?)
}
