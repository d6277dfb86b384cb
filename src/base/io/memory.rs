//! Connections to raw vectors and character vectors.

use std::io::{self, Cursor};

use super::connection::Connection;
use super::device::{Device, Memory, Mode, reserve};
use super::table::{lookup, register};
use crate::base::indexing::grown;
use crate::base::prelude::*;
use crate::heap::Encoding;

pub const TABLE: &[Builtin] = &[
    function(".rawConnection", "name, object, open", |rt, args| {
        let bytes = args.typed("object", Type::Raw).map_err(|_| args.invalid("raw"))?.bytes();
        let mode = args.text("open")?.replace('b', "") + "b";
        register(rt, in_memory(&args.text("name")?, "rawConnection", &mode, bytes.to_vec()))
    }),
    function("rawConnectionValue", "con", |rt, args| {
        let handle = lookup(rt, args.first()?)?;
        let mut connection = handle.get()?;
        Ok(rt
            .heap
            .raw(connection.device_as::<Memory>().ok_or_else(|| error!("'con' is not a rawConnection"))?.0.get_ref()))
    }),
    function(".hasPartialLine", "con", |rt, args| {
        let handle = lookup(rt, args.first()?)?;
        Ok(rt.heap.logical(handle.get()?.device_as::<Lines>().is_some_and(|lines| !lines.partial.is_empty())))
    }),
    function(".textConnection", "name, object, open, env", text_connection),
    function("textConnectionValue", "con", |rt, args| {
        let handle = lookup(rt, args.first()?)?;
        let mut connection = handle.get()?;
        Ok(connection
            .device_as::<Lines>()
            .ok_or_else(|| error!("'con' is not an output textConnection"))?
            .value(&rt.heap))
    }),
];

/// An open connection to `bytes`.
pub fn in_memory(description: &str, class: &str, mode: &str, bytes: Vec<u8>) -> Connection {
    let mut cursor = Cursor::new(bytes);
    cursor.set_position(if Mode::parse(mode).append { cursor.get_ref().len() as u64 } else { 0 });
    let mut connection = Connection::new(description, class, mode, Memory(cursor));
    connection.is_open = true;
    connection
}

/// Collects text as lines, and keeps a variable up to date with the complete ones.
struct Lines {
    /// A preserved cell: the complete lines, the variable's environment, and its name or `NULL`.
    state: Sexp,
    partial: Vec<u8>,
}

impl Lines {
    /// The complete lines with those of `text` added, in place if nothing else has them.
    fn grown(&self, h: &Heap, text: &[u8]) -> Sexp {
        let (old, name) = (self.state.car(), self.state.tag());
        let is_bound = name.non_nil().and_then(|name| h.stored(Env::of(self.state.cdr()), name)) == Some(old);
        let is_owned = old.references() as usize == 1 + usize::from(is_bound) && !old.has_attributes();
        let (count, added) = (old.len(), text.split(|&byte| byte == b'\n'));
        let lines = grown(h, if is_owned { old } else { h.bare_copy(old) }, count + added.clone().count(), &[]);
        added.zip(count..).for_each(|(line, index)| lines.set_elt(index, h.encoded_chars(line, Encoding::Utf8)));
        lines
    }

    fn value(&self, h: &Heap) -> Sexp {
        let last = (!self.partial.is_empty()).then(|| h.encoded_chars(&self.partial, Encoding::Utf8));
        h.strings_of(self.state.car().elts().into_iter().chain(last))
    }

    fn publish(&self, h: &Heap, lines: Sexp) -> io::Result<()> {
        self.state.set_car(lines);
        if let Some(name) = self.state.tag().non_nil() {
            h.bind(Env::of(self.state.cdr()), name, lines)?;
        }
        Ok(())
    }
}

impl Device for Lines {
    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        reserve(&mut self.partial, bytes.len())?;
        Heap::with_current(|current| {
            let (Some(h), Some(end)) = (current, memchr::memrchr(b'\n', bytes)) else {
                self.partial.extend(bytes);
                return Ok(());
            };
            let complete = [&std::mem::replace(&mut self.partial, bytes[end + 1..].to_vec()), &bytes[..end]].concat();
            self.publish(h, self.grown(h, &complete))
        })
    }

    fn close(&mut self) -> io::Result<Option<i32>> {
        Heap::with_current(|current| {
            if let Some(h) = current {
                h.unpreserve(h.hold(self.state));
                self.publish(h, self.value(h))?;
            }
            Ok(None)
        })
    }
}

fn text_connection(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let (description, mode, env) = (args.text("name")?, args.text("open")?, args.environment("env")?);
    if mode.is_empty() || mode.starts_with('r') {
        let lines = args.strings("object").map_err(|_| args.invalid("text"))?;
        let mut text = Vec::new();
        for line in lines {
            rt.heap.reserve(&mut text, line.len() + 1)?;
            line.append_to(&mut text);
            text.push(b'\n');
        }
        return register(rt, in_memory(&description, "textConnection", "r", text));
    }
    let name =
        args.get("object")?.non_nil().map(|_| args.text("object").map(|name| rt.heap.symbol(&name))).transpose()?;
    let earlier = name.filter(|_| mode.starts_with('a')).map(|name| rt.get_local(env, name)).transpose()?.flatten();
    let lines = Lines {
        state: rt.heap.preserve(rt.heap.node(Type::Pairlist, Sexp::NIL, env.sexp(), name.unwrap_or(Sexp::NIL))),
        partial: Vec::new(),
    };
    lines.publish(&rt.heap, rt.heap.coerce(earlier.unwrap_or(Sexp::NIL), Type::String)?)?;
    let mut connection = Connection::new(name.as_ref().map_or("NULL", Sexp::name), "textConnection", &mode, lines);
    connection.is_open = true;
    register(rt, connection)
}
