//! Diverting the console's output to connections.

use std::cell::{Cell, RefCell};

use super::table::{self, number_of, numbered};
use crate::base::prelude::*;
use crate::base::text::choice;
use crate::eval::Stream;

pub const TABLE: &[Builtin] = &[
    function("sink", "file = NULL, append = FALSE, type = c('output', 'message'), split = FALSE", sink).invisible(),
    // What a pager shows is for the reader, and passes the sinks by.
    function(".page", "text", |rt, args| {
        rt.write_to_console(Stream::Output, &rt.heap.as_chars(args.first()?).utf8_bytes());
        Ok(Sexp::NIL)
    }),
    function("sink.number", "type = c('output', 'message')", |rt, args| {
        let sinks = &BaseState::of(rt).sinks;
        Ok(rt.heap.count(if is_for_messages(args)? {
            sinks.messages.get().unwrap_or(2)
        } else {
            sinks.output.borrow().len()
        }))
    }),
];

#[derive(Clone, Copy)]
struct Sink {
    number: usize,
    /// Whether the text also goes where it went before.
    split: bool,
    /// What the sink did to its connection, and so must undo.
    opened: bool,
    created: bool,
}

#[derive(Default)]
pub struct Sinks {
    output: RefCell<Vec<Sink>>,
    messages: Cell<Option<usize>>,
}

pub fn is_sink(rt: &Runtime, number: usize) -> bool {
    let sinks = &BaseState::of(rt).sinks;
    sinks.messages.get() == Some(number) || sinks.output.borrow().iter().any(|sink| sink.number == number)
}

fn is_for_messages(args: &Args) -> Result<bool> {
    choice(args, "type", &["output", "message"]).map(|choice| choice == 1)
}

pub fn redirect(rt: &Runtime, stream: Stream, text: &[u8]) -> Result<bool> {
    let sinks = &BaseState::of(rt).sinks;
    let deliver = |number| match number {
        1 | 2 => {
            rt.write_to_console([Stream::Output, Stream::Messages][number - 1], text);
            Ok(())
        }
        _ => numbered(rt, number)?.get()?.write_text(text),
    };
    if stream == Stream::Messages {
        return sinks.messages.get().map(deliver).transpose().map(|delivered| delivered.is_some());
    }
    for sink in sinks.output.borrow().iter().rev() {
        deliver(sink.number)?;
        if !sink.split {
            return Ok(true);
        }
    }
    Ok(false)
}

fn sink(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let (sinks, mut target) = (&BaseState::of(rt).sinks, args.first()?);
    if is_for_messages(args)? {
        sinks
            .messages
            .set(target.non_nil().map(|con| number_of(&rt.heap, con)).transpose()?.filter(|&number| number != 2));
    } else if target.is_nil() {
        let removed = sinks.output.borrow_mut().pop();
        match removed {
            None => rt.heap.warn("no sink to remove"),
            Some(Sink { number, opened: true, created, .. }) => {
                numbered(rt, number)?.get()?.close()?;
                if created {
                    table::unregister(rt, number);
                }
            }
            Some(_) => {}
        }
    } else {
        let created = target.ty() == Type::String;
        if created {
            target = rt.call_base("file", [target], args.env)?;
        }
        let (number, handle) = (number_of(&rt.heap, target)?, table::lookup(rt, target)?);
        let opened = !handle.get()?.is_open;
        if opened {
            table::open(&rt.heap, &mut *handle.get()?, if args.flag("append")? { "a" } else { "w" })?;
        }
        sinks.output.borrow_mut().push(Sink { number, split: args.flag("split")?, opened, created });
    }
    Ok(Sexp::NIL)
}
