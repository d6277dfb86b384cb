//! Ending a shell command.

use std::process::Child;

/// Kills a child and all that it has started, and waits for it. It shares our process group, so that it can use the
/// terminal, and its descendants have to be looked up.
pub fn kill_with_descendants(child: &mut Child) {
    let mut pending = vec![child.id() as libc::pid_t];
    while let Some(id) = pending.pop() {
        // SAFETY: a signal touches no memory. A stopped process starts no others, and its children keep their numbers.
        unsafe { libc::kill(id, libc::SIGSTOP) };
        for thread in std::fs::read_dir(format!("/proc/{id}/task")).into_iter().flatten().flatten() {
            let children = std::fs::read_to_string(thread.path().join("children")).unwrap_or_default();
            pending.extend(children.split_whitespace().filter_map(|id| id.parse::<libc::pid_t>().ok()));
        }
        // SAFETY: as above.
        unsafe { libc::kill(id, libc::SIGKILL) };
    }
    _ = child.wait();
}
