//! The end of a shell command: waiting for it, and bringing it about.

use std::os::fd::{AsRawFd, FromRawFd, OwnedFd, RawFd};
use std::process::Child;
use std::time::Duration;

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

/// Waits for `child` to end, but no longer than `patience`. It is left to be reaped.
pub fn await_exit(child: &Child, patience: Duration) {
    // SAFETY: the call takes two numbers.
    let opened = unsafe { libc::syscall(libc::SYS_pidfd_open, child.id(), 0) } as RawFd;
    // SAFETY: the descriptor is new, and nothing else has it.
    let process = (opened >= 0).then(|| unsafe { OwnedFd::from_raw_fd(opened) });
    super::readable(process.as_ref().map(AsRawFd::as_raw_fd), patience);
}
