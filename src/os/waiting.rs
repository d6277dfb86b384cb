//! Waiting for descriptors.

use std::os::fd::RawFd;
use std::time::Duration;

/// What a descriptor is awaited for.
#[derive(Clone, Copy)]
pub enum Interest {
    Reading,
    Writing,
}

/// Whether each is ready or has failed, after waiting at most `patience` for the first. A signal ends the wait.
pub fn ready(wanted: &[(RawFd, Interest)], patience: Duration) -> Vec<bool> {
    let events = |interest| match interest {
        Interest::Reading => libc::POLLIN,
        Interest::Writing => libc::POLLOUT,
    };
    let mut all: Vec<_> =
        wanted.iter().map(|&(fd, interest)| libc::pollfd { fd, events: events(interest), revents: 0 }).collect();
    let patience = libc::timespec { tv_sec: patience.as_secs() as i64, tv_nsec: patience.subsec_nanos().into() };
    // SAFETY: the pointer and the count are the vector's.
    unsafe { libc::ppoll(all.as_mut_ptr(), all.len() as libc::nfds_t, &patience, std::ptr::null()) };
    all.iter().map(|one| one.revents & (one.events | libc::POLLHUP | libc::POLLERR) != 0).collect()
}

/// Those of `descriptors` that can be read, after such a wait.
pub fn readable(descriptors: impl IntoIterator<Item = RawFd>, patience: Duration) -> Vec<RawFd> {
    let wanted: Vec<_> = descriptors.into_iter().map(|descriptor| (descriptor, Interest::Reading)).collect();
    wanted.iter().zip(ready(&wanted, patience)).filter_map(|(one, is_ready)| is_ready.then_some(one.0)).collect()
}

/// C's `fd_set`: a bit for each descriptor.
pub type DescriptorSet = [u64; 16];

/// C's `select`, on the sets for reading, writing and exceptions.
pub fn select(count: i32, sets: &mut [DescriptorSet; 3], patience: Duration) -> i32 {
    let mut patience = libc::timeval { tv_sec: patience.as_secs() as i64, tv_usec: patience.subsec_micros().into() };
    let [reading, writing, failing] = sets.each_mut().map(|set| std::ptr::from_mut(set).cast());
    // SAFETY: each set has as many bits as the greatest count that is passed.
    unsafe { libc::select(count.min(libc::FD_SETSIZE as i32), reading, writing, failing, &mut patience) }
}
