//! This process, and the ones that R code starts.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::process::{Command, Stdio};

use super::variables::{pass_on, variable};
use crate::base::prelude::*;
use crate::eval::Stream;
use crate::heap::Encoding;

pub const TABLE: &[Builtin] = &[
    function(".runShell", "command, capture", run_shell),
    function("Sys.getpid", "", |rt, _| Ok(rt.heap.int(std::process::id() as i32))),
    function("Sys.info", "", system_info),
];

pub fn shell(rt: &Runtime, line: Sexp) -> Command {
    let mut command = Command::new("/bin/sh");
    pass_on(rt, command.arg("-c").arg(OsStr::from_bytes(&line.utf8_bytes())));
    Stream::flush_process();
    command
}

/// The exit status of a command, and the lines of its output if they were captured.
fn run_shell(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let output = if args.flag("capture")? { Stdio::piped() } else { Stdio::inherit() };
    let ended =
        shell(rt, rt.heap.as_chars(args.typed("command", Type::String)?)).stdout(output).spawn()?.wait_with_output()?;
    let lines =
        ended.stdout.split_inclusive(|&byte| byte == b'\n').map(|line| line.strip_suffix(b"\n").unwrap_or(line));
    let status = ended.status.code().or(std::os::unix::process::ExitStatusExt::signal(&ended.status)).unwrap_or(1);
    Ok(rt.heap.named_list(&[
        ("status", rt.heap.int(status)),
        ("lines", rt.heap.strings_of(lines.map(|line| rt.heap.encoded_chars(line, Encoding::Native)))),
    ]))
}

pub fn user_name(id: u32) -> Option<String> {
    uzers::get_user_by_uid(id).map(|user| user.name().to_string_lossy().into_owned())
}

pub fn group_name(id: u32) -> Option<String> {
    uzers::get_group_by_gid(id).map(|group| group.name().to_string_lossy().into_owned())
}

fn system_info(rt: &Runtime, _: &Args) -> Result<Sexp> {
    let (machine, ids) = (crate::os::system::identity(), [uzers::get_current_uid(), uzers::get_effective_uid()]);
    let users = [variable(rt, "LOGNAME")].into_iter().chain(ids.map(user_name));
    let values = rt.heap.strings(machine.into_iter().chain(users.map(|user| user.unwrap_or("unknown".into()))));
    let names = ["sysname", "release", "version", "nodename", "machine", "login", "user", "effective_user"];
    Ok(rt.heap.store_attr(values, Known::Names, rt.heap.strings(names)))
}
