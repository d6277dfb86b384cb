//! This process and its user.

use super::variables::variable;
use crate::base::prelude::*;

pub const TABLE: &[Builtin] = &[
    function("Sys.getpid", "", |rt, _| Ok(rt.heap.int(std::process::id() as i32))),
    function("Sys.info", "", system_info),
];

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
