//! Shell commands that R code starts. Waiting for one heeds interrupts and deadlines, which end it.

use std::ffi::OsStr;
use std::io::{self, Read, Write};
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::Duration;

use super::device::{Device, Mode, unsupported};
use super::variables::pass_on;
use crate::base::prelude::*;
use crate::eval::Stream;
use crate::heap::Encoding;
use crate::os::{await_exit, kill_with_descendants, readable};

pub const TABLE: &[Builtin] = &[function(".runShell", "command, capture, apart", run_shell)];

/// The longest wait between looks for an interrupt.
const PATIENCE: Duration = Duration::from_millis(10);

/// A command that is read from or written to.
pub struct Pipe {
    command: Command,
    child: Option<Child>,
}

impl Pipe {
    pub fn new(rt: &Runtime, line: Sexp) -> Self {
        let mut command = Command::new("/bin/sh");
        pass_on(rt, command.arg("-c").arg(OsStr::from_bytes(&line.utf8_bytes())));
        Self { command, child: None }
    }

    fn start(&mut self, input: Stdio, output: Stdio) -> io::Result<()> {
        Stream::flush_process();
        self.child = Some(self.command.stdin(input).stdout(output).spawn()?);
        Ok(())
    }

    fn check_interrupt(&mut self) -> io::Result<()> {
        let checked = Runtime::if_current(Runtime::check_interrupt).unwrap_or(Ok(()));
        if checked.is_err()
            && let Some(mut child) = self.child.take()
        {
            kill_with_descendants(&mut child);
        }
        Ok(checked?)
    }

    /// Closes our ends, and waits for the command if it is running.
    fn finish(&mut self) -> io::Result<Option<ExitStatus>> {
        while let Some(child) = &mut self.child {
            drop((child.stdin.take(), child.stdout.take()));
            if let Some(status) = child.try_wait()? {
                self.child = None;
                return Ok(Some(status));
            }
            await_exit(child, PATIENCE);
            self.check_interrupt()?;
        }
        Ok(None)
    }
}

impl Device for Pipe {
    fn open(&mut self, mode: &str) -> io::Result<()> {
        if Mode::parse(mode).write {
            self.start(Stdio::piped(), Stdio::inherit())
        } else {
            self.start(Stdio::inherit(), Stdio::piped())
        }
    }

    fn close(&mut self) -> io::Result<Option<i32>> {
        Ok(self.finish()?.map(ExitStatus::into_raw))
    }

    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            self.check_interrupt()?;
            let Some(output) = self.child.as_mut().and_then(|child| child.stdout.as_mut()) else {
                return unsupported("read");
            };
            if !readable([output.as_raw_fd()], PATIENCE).is_empty() {
                return output.read(buffer);
            }
        }
    }

    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        match self.child.as_mut().and_then(|child| child.stdin.as_mut()) {
            Some(input) => input.write_all(bytes),
            None => unsupported("write"),
        }
    }
}

/// The exit status of a command, and the lines of its output if they were captured.
fn run_shell(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let mut pipe = Pipe::new(rt, rt.heap.as_chars(args.typed("command", Type::String)?));
    let is_captured = args.flag("capture")?;
    if args.flag("apart")? {
        // The terminal's signals go to our own group.
        pipe.command.process_group(0);
    }
    pipe.start(Stdio::inherit(), if is_captured { Stdio::piped() } else { Stdio::inherit() })?;
    let output = if is_captured { read_all(&rt.heap, &mut pipe) } else { Ok(Vec::new()) };
    if output.is_err()
        && let Some(child) = &mut pipe.child
    {
        kill_with_descendants(child);
    }
    let output = output?;
    let status = pipe.finish()?.and_then(|status| status.code().or(status.signal())).unwrap_or(1);
    let lines = output.split_inclusive(|&byte| byte == b'\n').map(|line| line.strip_suffix(b"\n").unwrap_or(line));
    Ok(rt.heap.named_list(&[
        ("status", rt.heap.int(status)),
        ("lines", rt.heap.strings_of(lines.map(|line| rt.heap.encoded_chars(line, Encoding::Native)))),
    ]))
}

fn read_all(h: &Heap, pipe: &mut Pipe) -> Result<Vec<u8>> {
    let (mut output, mut chunk) = (Vec::new(), [0; 1 << 14]);
    while let count @ 1.. = pipe.read(&mut chunk)? {
        h.reserve(&mut output, count)?;
        output.extend_from_slice(&chunk[..count]);
    }
    Ok(output)
}
