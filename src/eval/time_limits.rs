//! The limits of `setTimeLimit` and `setSessionTimeLimit`. While there is one, an alarm has the clocks read often.

use super::Runtime;
use crate::guard::Result;
use crate::os::Alarm;
use crate::os::system::processor_times;
use std::cell::{Cell, RefCell};
use std::time::{Duration, Instant};

const CHECK_INTERVAL: Duration = Duration::from_millis(10);

/// Seconds that may be spent. Infinity is no limit.
#[derive(Clone, Copy)]
pub struct Allowance {
    pub cpu: f64,
    pub elapsed: f64,
}

/// An allowance that is running out.
#[derive(Clone, Copy)]
struct Countdown {
    allowance: Allowance,
    start: Instant,
    cpu_at_start: f64,
}

/// That of the process, and of its children that have ended.
fn cpu_time() -> f64 {
    processor_times().as_flattened().iter().sum()
}

impl Countdown {
    fn start(allowance: Allowance) -> Option<Self> {
        let is_limited = allowance.cpu.is_finite() || allowance.elapsed.is_finite();
        is_limited.then(|| Self { allowance, start: Instant::now(), cpu_at_start: cpu_time() })
    }

    /// The name of the clock that has run out.
    fn spent(&self) -> Option<&'static str> {
        if self.start.elapsed().as_secs_f64() > self.allowance.elapsed {
            Some("elapsed")
        } else {
            (cpu_time() - self.cpu_at_start > self.allowance.cpu).then_some("CPU")
        }
    }
}

#[derive(Default)]
pub struct TimeLimits {
    /// Whether any of the rest needs attention when a top-level computation starts.
    is_in_use: Cell<bool>,
    for_each_task: Cell<Option<Allowance>>,
    task: Cell<Option<Countdown>>,
    session: Cell<Option<Countdown>>,
    alarm: RefCell<Option<Alarm>>,
}

impl Runtime {
    /// Limits the rest of this top-level computation and, unless it is transient, each later one.
    pub fn limit_time(&self, allowance: Allowance, is_transient: bool) -> Result<()> {
        let countdown = Countdown::start(allowance);
        self.time_limits.task.set(countdown);
        self.time_limits.for_each_task.set(countdown.filter(|_| !is_transient).map(|_| allowance));
        self.watch_time_limits()
    }

    pub fn limit_session_time(&self, allowance: Allowance) -> Result<()> {
        self.time_limits.session.set(Countdown::start(allowance));
        self.watch_time_limits()
    }

    /// Marks the start of a top-level computation: an expression of a script, or a host's call.
    #[inline]
    pub fn renew_time_limits(&self) -> Result<()> {
        if !self.time_limits.is_in_use.get() || self.stack.depth() > 0 {
            return Ok(());
        }
        self.time_limits.task.set(self.time_limits.for_each_task.get().and_then(Countdown::start));
        self.watch_time_limits()
    }

    /// A forked child has none of its parent's threads, and its processor time starts again from nothing.
    pub fn restart_time_limits(&self) -> Result<()> {
        for countdown in [&self.time_limits.task, &self.time_limits.session] {
            countdown.set(countdown.get().map(|running| Countdown { cpu_at_start: 0.0, ..running }));
        }
        self.time_limits.alarm.take();
        self.watch_time_limits()
    }

    fn watch_time_limits(&self) -> Result<()> {
        let limits = &self.time_limits;
        let is_in_use =
            limits.for_each_task.get().is_some() || limits.task.get().is_some() || limits.session.get().is_some();
        limits.is_in_use.set(is_in_use);
        if !is_in_use {
            limits.alarm.take();
        } else if limits.alarm.borrow().is_none() {
            limits.alarm.replace(Some(self.request_time_checks_every(CHECK_INTERVAL)?));
        }
        Ok(())
    }

    /// A limit that has been reached is lifted, so that handlers and `on.exit` code can run.
    pub(super) fn check_time_limits(&self) -> Result<()> {
        for (countdown, kind) in [(&self.time_limits.task, ""), (&self.time_limits.session, "session ")] {
            if let Some(clock) = countdown.get().and_then(|running| running.spent()) {
                countdown.set(None);
                return Err(self.fail(error!("reached {kind}{clock} time limit")));
            }
        }
        Ok(())
    }
}
