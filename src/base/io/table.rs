//! A runtime's connections, by number, and how base functions get one to work with.

use std::cell::{RefCell, RefMut};
use std::rc::Rc;

use super::connection::Connection;
use super::device::{Console, Disk, Mode};
use super::paths::path_of;
use super::reason;
use crate::base::prelude::*;
use crate::eval::Stream;
use crate::serial::Compression;

#[derive(Clone)]
pub struct Handle(Rc<RefCell<Connection>>);

impl Handle {
    pub fn get(&self) -> Result<RefMut<'_, Connection>> {
        let mut connection = self.0.try_borrow_mut().map_err(|_| error!("the connection is in use"))?;
        connection.refresh();
        Ok(connection)
    }
}

struct Table(RefCell<Vec<Option<Handle>>>);

impl Default for Table {
    fn default() -> Self {
        let standard =
            [("stdin", "r", Stream::Output), ("stdout", "w", Stream::Output), ("stderr", "w", Stream::Messages)];
        let open = |(name, mode, stream)| {
            let mut connection = Connection::new(name, "terminal", mode, Console(stream));
            connection.is_open = true;
            Some(Handle(Rc::new(RefCell::new(connection))))
        };
        Self(RefCell::new(standard.map(open).into()))
    }
}

/// The R object for connection `number`.
pub fn object(rt: &Runtime, number: usize) -> Result<Sexp> {
    let class = numbered(rt, number)?.get()?.class.clone();
    Ok(rt.with_class(rt.count(number), &[&class, "connection"]))
}

/// Gives `connection` a number, and answers with its R object.
pub fn register(rt: &Runtime, connection: Connection) -> Result<Sexp> {
    let table = rt.state::<Table>();
    let number = {
        let mut slots = table.0.borrow_mut();
        let number = slots.iter().position(Option::is_none).unwrap_or(slots.len());
        let count = slots.len().max(number + 1);
        slots.resize(count, None);
        slots[number] = Some(Handle(Rc::new(RefCell::new(connection))));
        number
    };
    object(rt, number)
}

pub fn unregister(rt: &Runtime, number: usize) {
    let _dropped_after_the_borrow = { rt.state::<Table>().0.borrow_mut()[number].take() };
}

pub fn numbers(rt: &Runtime) -> Vec<usize> {
    rt.state::<Table>()
        .0
        .borrow()
        .iter()
        .enumerate()
        .filter_map(|(number, slot)| slot.as_ref().and(Some(number)))
        .collect()
}

pub fn numbered(rt: &Runtime, number: usize) -> Result<Handle> {
    rt.state::<Table>().0.borrow().get(number).cloned().flatten().ok_or_else(|| error!("invalid connection"))
}

pub fn number_of(h: &Heap, con: Sexp) -> Result<usize> {
    if con.inherits("connection") { Ok(h.as_int(con) as usize) } else { bail!("'con' is not a connection") }
}

pub fn lookup(rt: &Runtime, con: Sexp) -> Result<Handle> {
    numbered(rt, number_of(rt, con)?)
}

/// Opens a connection. As in R, the cause of a failure is a warning that comes before the error.
pub fn open(h: &Heap, connection: &mut Connection, mode: &str) -> Result<()> {
    connection.open(mode).map_err(|error| {
        h.warn(format!("cannot open file '{}': {}", connection.description, reason(&error)));
        error!("cannot open the connection")
    })
}

/// Runs `body` on `con`, which is a connection or a file's name. If it is not open, it is opened in `mode` meanwhile.
pub fn with_open<T>(rt: &Runtime, con: Sexp, mode: &str, body: impl FnOnce(&mut Connection) -> Result<T>) -> Result<T> {
    let handle = match con.ty() {
        Type::String if con.len() == 1 => {
            let name = con.elt(0).text().strip_prefix("file://").map_or(con.elt(0), |path| rt.chars(path));
            let device = Disk::new(path_of(rt, name), Compression::None);
            Handle(Rc::new(RefCell::new(Connection::new(&con.elt(0).text(), "file", mode, device))))
        }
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
    open(rt, connection, mode)?;
    let (result, closed) = (body(connection), connection.close());
    connection.mode = usual;
    result.and_then(|value| Ok(closed.map(|_| value)?))
}
