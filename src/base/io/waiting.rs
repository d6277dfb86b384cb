//! Waiting for another process, in a way that interrupts, deadlines and time limits can end.

use crate::eval::{Runtime, Stream};
use crate::guard::Result;
use crate::os::{Interest, ready};
use std::os::fd::{AsRawFd, RawFd};
use std::time::{Duration, Instant};

/// The longest wait between looks for an interrupt.
const PATIENCE: Duration = Duration::from_millis(20);

/// Whether each is ready, once one is or `limit` has passed.
pub fn wait_for_any(wanted: &[(RawFd, Interest)], limit: Duration) -> Result<Vec<bool>> {
    Stream::flush_process();
    let start = Instant::now();
    loop {
        let found = ready(wanted, limit.saturating_sub(start.elapsed()).min(PATIENCE));
        Runtime::if_current(Runtime::check_interrupt).transpose()?;
        if found.contains(&true) || start.elapsed() >= limit {
            return Ok(found);
        }
    }
}

/// Whether `source` became ready within `limit`.
pub fn wait_for(source: &impl AsRawFd, interest: Interest, limit: Duration) -> Result<bool> {
    Ok(wait_for_any(&[(source.as_raw_fd(), interest)], limit)?[0])
}
