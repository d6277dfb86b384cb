//! A runtime's connections, by number, and how base functions get one to work with.

use std::cell::{Cell, RefCell, RefMut};
use std::rc::Rc;

use super::connection::Connection;
use super::device::{Console, Mode};
use super::disk::Disk;
use super::paths::path_of;
use super::{reason, url};
use crate::base::prelude::*;
use crate::eval::Stream;
use crate::heap::{Encoding, Finalizer};
use crate::serial::Compression;

pub const TABLE: &[Builtin] = &[function(".closeUnused", "id", close_unused)];

/// Unused connections are looked for when there are this many, and each time that their number has doubled.
const FIRST_COLLECTION: usize = 64;
/// Packages for clusters count the free connections by opening them until that fails.
const MOST_CONNECTIONS: usize = 1024;

#[derive(Clone)]
pub struct Handle(Rc<Shared>);

struct Shared {
    connection: RefCell<Connection>,
    /// The external pointer that every R object for the connection holds. Its finalizer clears this.
    id: Cell<Option<Sexp>>,
}

impl Handle {
    fn new(connection: Connection) -> Self {
        Self(Rc::new(Shared { connection: RefCell::new(connection), id: Cell::new(None) }))
    }

    pub fn get(&self) -> Result<RefMut<'_, Connection>> {
        let mut connection = self.0.connection.try_borrow_mut().map_err(|_| error!("the connection is in use"))?;
        connection.refresh();
        Ok(connection)
    }
}

pub struct Table {
    slots: RefCell<Vec<Option<Handle>>>,
    ids_given: Cell<usize>,
}

impl Default for Table {
    fn default() -> Self {
        let standard =
            [("stdin", "r", Stream::Output), ("stdout", "w", Stream::Output), ("stderr", "w", Stream::Messages)];
        let open = |(name, mode, stream)| {
            let mut connection = Connection::new(name, "terminal", mode, Console(stream));
            connection.is_open = true;
            Some(Handle::new(connection))
        };
        Self { slots: RefCell::new(standard.map(open).into()), ids_given: Cell::new(0) }
    }
}

/// The R object for connection `number`.
pub fn object(rt: &Runtime, number: usize) -> Result<Sexp> {
    let handle = numbered(rt, number)?;
    let class = handle.get()?.class.clone();
    let object =
        rt.heap.with_class(rt.heap.count(number), &[if class == url::CLASS { "url" } else { &class }, "connection"]);
    if number > 2 && handle.0.id.get().is_none() {
        // Packages read its address as a serial number, and take a null one for a connection that was serialized.
        let ids_given = &BaseState::of(rt).table.ids_given;
        ids_given.set(ids_given.get() + 1);
        let address = std::ptr::without_provenance_mut(ids_given.get());
        let id = rt.heap.external_pointer(address, rt.heap.symbol("connection"), Sexp::NIL);
        let finalizer = rt.get_local(rt.heap.base_env, ".closeUnused")?.unwrap_or(Sexp::NIL);
        rt.heap.weak_ref(id, Sexp::NIL, Finalizer::Function(finalizer), false)?;
        handle.0.id.set(Some(id));
    }
    Ok(rt.heap.store_attr(object, "conn_id", handle.0.id.get().unwrap_or(Sexp::NIL)))
}

/// Closes the connection that nothing refers to any more, unless output is diverted to it.
fn close_unused(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let id = args.first()?;
    let owns = |&number: &usize| numbered(rt, number).is_ok_and(|handle| handle.0.id.get() == Some(id));
    let Some(number) = numbers(rt).into_iter().find(owns) else { return Ok(Sexp::NIL) };
    let handle = numbered(rt, number)?;
    handle.0.id.set(None);
    if !super::sink::is_sink(rt, number) {
        let mut connection = handle.get()?;
        unregister(rt, number);
        if connection.class != "textConnection" {
            rt.heap.warn(format!("closing unused connection {number} ({})", connection.description));
        }
        connection.close()?;
    }
    Ok(Sexp::NIL)
}

/// Closes unused connections if the table is full, so that a loop which forgets them does not run out of descriptors.
pub fn make_room(rt: &Runtime) -> Result<()> {
    let size = BaseState::of(rt).table.slots.borrow().len();
    if size >= FIRST_COLLECTION && size.is_power_of_two() && count_used(rt) == size {
        rt.collect_and_finalize();
    }
    if size >= MOST_CONNECTIONS && count_used(rt) >= MOST_CONNECTIONS {
        bail!("all {MOST_CONNECTIONS} connections are in use");
    }
    Ok(())
}

fn count_used(rt: &Runtime) -> usize {
    BaseState::of(rt).table.slots.borrow().iter().flatten().count()
}

/// A connection, not yet open, to the file that a `CHARSXP` names.
pub fn to_file(rt: &Runtime, name: Sexp, class: &str, compression: Compression) -> Connection {
    let (bytes, mode) = (name.utf8_bytes(), if compression == Compression::None { "r" } else { "rb" });
    if class == "file" && *bytes == *b"stdin" {
        return Connection::new("stdin", class, mode, Console(Stream::Output));
    } else if class == "file" && url::is_remote(&name.shown()) {
        return url::connection(rt, &name.shown(), Vec::new());
    }
    let path = bytes.strip_prefix(b"file://").map_or(name, |path| rt.heap.encoded_chars(path, Encoding::Native));
    let mut connection = Connection::new(&name.shown(), class, mode, Disk::new(path_of(rt, path), compression));
    connection.exact_description = str::from_utf8(&bytes).is_err().then(|| bytes.to_vec());
    connection
}

/// Gives `connection` a number, and answers with its R object.
pub fn register(rt: &Runtime, connection: Connection) -> Result<Sexp> {
    let table = &BaseState::of(rt).table;
    // One in memory takes no descriptor, and so needs only a number.
    let is_in_memory = matches!(&*connection.class, "rawConnection" | "textConnection");
    if !is_in_memory || table.slots.borrow().len() >= MOST_CONNECTIONS {
        make_room(rt)?;
    }
    let number = {
        let mut slots = table.slots.borrow_mut();
        let number = slots.iter().position(Option::is_none).unwrap_or(slots.len());
        let count = slots.len().max(number + 1);
        slots.resize(count, None);
        slots[number] = Some(Handle::new(connection));
        number
    };
    object(rt, number)
}

pub fn unregister(rt: &Runtime, number: usize) {
    let _dropped_after_the_borrow = { BaseState::of(rt).table.slots.borrow_mut()[number].take() };
}

pub fn numbers(rt: &Runtime) -> Vec<usize> {
    BaseState::of(rt)
        .table
        .slots
        .borrow()
        .iter()
        .enumerate()
        .filter_map(|(number, slot)| slot.as_ref().and(Some(number)))
        .collect()
}

pub fn numbered(rt: &Runtime, number: usize) -> Result<Handle> {
    BaseState::of(rt).table.slots.borrow().get(number).cloned().flatten().ok_or_else(|| error!("invalid connection"))
}

pub fn number_of(h: &Heap, con: Sexp) -> Result<usize> {
    if con.inherits("connection") { Ok(h.as_int(con) as usize) } else { bail!("'con' is not a connection") }
}

pub fn lookup(rt: &Runtime, con: Sexp) -> Result<Handle> {
    numbered(rt, number_of(&rt.heap, con)?)
}

/// Opens a connection. As in R, the cause of a failure is a warning that comes before the error.
pub fn open(h: &Heap, connection: &mut Connection, mode: &str) -> Result<()> {
    connection.open(mode).map_err(|error| {
        // A package's connection says for itself what went wrong, and so does a URL.
        if connection.device.state().is_some() || connection.class == url::CLASS {
            return error.into();
        }
        h.warn(format!("cannot open file '{}': {}", connection.description, reason(&error)));
        error!("cannot open the connection")
    })
}

/// Runs `body` on `con`, which is a connection or a file's name. If it is not open, it is opened in `mode` meanwhile.
pub fn with_open<T>(rt: &Runtime, con: Sexp, mode: &str, body: impl FnOnce(&mut Connection) -> Result<T>) -> Result<T> {
    let handle = match con.ty() {
        Type::String if con.len() == 1 => Handle::new(to_file(rt, con.elt(0), "file", Compression::None)),
        _ => lookup(rt, con)?,
    };
    let (connection, wanted) = (&mut *handle.get()?, Mode::parse(mode));
    if connection.is_open {
        return match connection.access() {
            access if wanted.write && !access.write => bail!("cannot write to this connection"),
            access if wanted.read && !access.read => bail!("cannot read from this connection"),
            _ => body(connection),
        };
    }
    let usual = connection.mode.clone();
    open(&rt.heap, connection, mode)?;
    let (result, closed) = (body(connection), connection.close());
    connection.mode = usual;
    result.and_then(|value| Ok(closed.map(|_| value)?))
}
