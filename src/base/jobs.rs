//! Running R functions in forked copies of the process, as `parallel::mclapply` does.

use super::prelude::*;
use crate::eval::Stream;
use crate::os::{Child, readable};
use std::cell::{Cell, RefCell};
use std::io::{Read, Write};
use std::os::fd::AsRawFd;
use std::rc::Rc;
use std::time::Duration;

pub const TABLE: &[Builtin] = &[
    primitive(".when_forks_are_safe", "body", |rt, args| {
        crate::os::when_forks_are_safe(|| rt.call::<Sexp>(args.first()?, [], args.env))
    }),
    function(".fork_each", "count, job, cores, silent", fork_each),
    function(".enter_fork", "estranged", enter_fork),
    function(".is_forked", "", |rt, _| Ok(rt.heap.logical(BaseState::of(rt).forked.0.get()))),
];

/// How long to wait for output before looking for an interrupt.
const PATIENCE: Duration = Duration::from_millis(20);

/// A child writes frames: one of these kinds, a length, and that many bytes.
const OUTPUT: u8 = 0;
const MESSAGE: u8 = 1;
const RESULT: u8 = 2;
const HEADER: usize = 1 + size_of::<usize>();

#[derive(Default)]
pub struct Forked(Cell<bool>);

struct Running {
    index: usize,
    child: Child,
    unread: Vec<u8>,
}

/// Calls `job(i)` for each `i` up to `count`, in at most `cores` children at once. Gives the raw vector that each
/// returned, or `NULL` where a child ended without one.
fn fork_each(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let (count, cores, job, is_silent) =
        (args.size("count")?, args.size("cores")?, args.get("job")?, args.flag("silent")?);
    let (mut waiting, mut running) = (0..count, Vec::<Running>::new());
    let mut results = rt.heap.scratch_of(Sexp::NIL, count)?;
    loop {
        for index in waiting.by_ref().take(cores.max(1) - running.len()) {
            let child = Child::fork(|output| work(rt, job, index, output, is_silent));
            running.push(Running {
                index,
                child: child.map_err(|cause| error!("unable to fork: {cause}"))?,
                unread: Vec::new(),
            });
        }
        if running.is_empty() {
            return Ok(rt.heap.list(results));
        }
        for ready in readable(running.iter().map(|one| one.child.output.as_raw_fd()), PATIENCE) {
            let Some(at) = running.iter().position(|one| one.child.output.as_raw_fd() == ready) else { continue };
            if let Some(result) = running[at].receive(rt)? {
                results[running.remove(at).index] = result;
            }
        }
        rt.check_interrupt()?;
    }
}

impl Running {
    /// Reads what has come, and prints what the child printed. Gives the result once the child is done.
    fn receive(&mut self, rt: &Runtime) -> Result<Option<Sexp>> {
        let mut chunk = [0; 1 << 16];
        let count = self.child.output.read(&mut chunk)?;
        self.unread.extend(&chunk[..count]);
        while let Some(([kind, length @ ..], rest)) = self.unread.split_first_chunk::<HEADER>()
            && let Some(contents) = rest.get(..usize::from_ne_bytes(*length))
        {
            match *kind {
                RESULT => return Ok(Some(rt.heap.copy_vector(Type::Raw, contents))),
                kind => rt.write_to_console(if kind == OUTPUT { Stream::Output } else { Stream::Messages }, contents),
            }
            self.unread.drain(..HEADER + contents.len());
        }
        Ok((count == 0).then_some(Sexp::NIL))
    }
}

/// A child's whole life. A host's output hook could not be heard from here, so text goes through the parent.
fn work(rt: &Runtime, job: Sexp, index: usize, output: impl Write + 'static, is_silent: bool) {
    let output = RefCell::new(output);
    // If the parent is no longer listening, there is nobody to tell.
    let send = Rc::new(move |kind: u8, contents: &[u8]| {
        _ = output.borrow_mut().write_all(&[&[kind][..], &contents.len().to_ne_bytes(), contents].concat());
    });
    let print = send.clone();
    rt.set_writer(Some(Rc::new(move |stream, text| match stream {
        Stream::Output if is_silent => {}
        Stream::Output => print(OUTPUT, text),
        Stream::Messages => print(MESSAGE, text),
    })));
    let result = rt.top_level(|| {
        become_child(rt)?;
        rt.call(job, [rt.heap.real(index as f64 + 1.0)], rt.heap.global_env)
    });
    Stream::flush_process();
    if let Some(result) = result.ok().filter(|result| result.ty() == Type::Raw) {
        send(RESULT, &result.slice::<u8>());
    }
}

fn become_child(rt: &Runtime) -> Result<()> {
    BaseState::of(rt).forked.0.set(true);
    // The profile is the parent's, and so is any failure to write it.
    _ = rt.stop_profile();
    rt.restart_time_limits()
}

/// Starts the life of a child that `parallel` has forked by itself. That ends without flushing its output.
fn enter_fork(rt: &Runtime, args: &Args) -> Result<Sexp> {
    rt.set_writer(None);
    crate::os::unbuffer_standard();
    if !args.flag("estranged")? {
        crate::os::end_with_parent();
    }
    become_child(rt).and(Ok(Sexp::NIL))
}
