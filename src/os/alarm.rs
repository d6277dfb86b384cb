//! Doing something once a time has come.

use super::lock;
use std::sync::{Arc, Condvar, Mutex};
use std::time::{Duration, Instant};

/// A thread that waits for its time. Once this is dropped, its action is not running and never runs again.
pub struct Alarm {
    is_cancelled: Arc<(Mutex<bool>, Condvar)>,
    /// The process that has the thread.
    process: u32,
}

impl Alarm {
    /// Runs `action` at `time`, and again after each `interval`.
    pub fn set(time: Instant, interval: Duration, action: impl Fn() + Send + 'static) -> std::io::Result<Self> {
        let shared = Arc::new((Mutex::new(false), Condvar::new()));
        let alarm = Self { is_cancelled: shared.clone(), process: std::process::id() };
        let wait = move || {
            let (mut patience, mut is_cancelled) = (time.saturating_duration_since(Instant::now()), lock(&shared.0));
            while let Ok((guard, outcome)) = shared.1.wait_timeout_while(is_cancelled, patience, |is_over| !*is_over)
                && outcome.timed_out()
            {
                action();
                (patience, is_cancelled) = (interval, guard);
            }
        };
        std::thread::Builder::new().name("rsub-alarm".into()).stack_size(256 << 10).spawn(wait).and(Ok(alarm))
    }
}

impl Drop for Alarm {
    fn drop(&mut self) {
        // In a forked child, the lock may be held by a thread that is not there.
        if self.process == std::process::id() {
            *lock(&self.is_cancelled.0) = true;
            self.is_cancelled.1.notify_one();
        }
    }
}
