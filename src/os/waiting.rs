//! Waiting for descriptors.

use std::os::fd::RawFd;
use std::time::Duration;

/// Those of `descriptors` that can be read, after waiting at most `patience` for the first. A signal ends the wait.
pub fn readable(descriptors: impl IntoIterator<Item = RawFd>, patience: Duration) -> Vec<RawFd> {
    let mut all: Vec<_> =
        descriptors.into_iter().map(|fd| libc::pollfd { fd, events: libc::POLLIN, revents: 0 }).collect();
    let patience = libc::timespec { tv_sec: patience.as_secs() as i64, tv_nsec: patience.subsec_nanos().into() };
    // SAFETY: the pointer and the count are the vector's.
    unsafe { libc::ppoll(all.as_mut_ptr(), all.len() as libc::nfds_t, &patience, std::ptr::null()) };
    all.iter().filter(|one| one.revents & (libc::POLLIN | libc::POLLHUP) != 0).map(|one| one.fd).collect()
}
