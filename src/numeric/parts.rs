//! Filling a long vector part by part, on several threads where that pays.
//!
//! Each element is computed as it would be alone, so the bits do not depend on the threads. None outlives the call or
//! runs while the caller polls, so R code and `fork` never meet one.

#![forbid(unsafe_code)]

use crate::guard::Result;
use crate::os::lock;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

/// The elements in a part: of work that only memory limits, and of work that takes nanoseconds for each.
pub const CHEAP_PART: usize = 1 << 16;
pub const COSTLY_PART: usize = 1 << 13;
/// Starting a thread costs about as much as two parts.
const FEWEST_PARTS_PER_THREAD: usize = 8;
const PARTS_PER_THREAD_BETWEEN_POLLS: usize = 256;

/// Whoever a long operation works for.
pub trait Caller {
    /// An error stops the operation.
    fn poll(&self) -> Result<()>;
    /// How many threads may work now, with the caller's own. It is asked only about very long vectors.
    fn threads(&self) -> usize;
}

/// Works on its own thread, to the end.
pub struct Patient;

impl Caller for Patient {
    fn poll(&self) -> Result<()> {
        Ok(())
    }

    fn threads(&self) -> usize {
        1
    }
}

/// Takes the position of a part and its elements.
type Work<'a, T> = &'a (dyn Fn(usize, &mut [T]) -> bool + Sync);

/// Does `work` on each part of `out`, and says whether it gave `true` for any.
pub fn fill<T: Send>(out: &mut [T], part: usize, caller: &dyn Caller, work: Work<T>) -> Result<bool> {
    let worthwhile = out.len() / (part * FEWEST_PARTS_PER_THREAD);
    let threads = if worthwhile > 1 { worthwhile.min(caller.threads()) } else { 1 };
    let round = if threads > 1 { part * threads * PARTS_PER_THREAD_BETWEEN_POLLS } else { part };
    let mut any = false;
    for (start, elements) in (0..).step_by(round).zip(out.chunks_mut(round)) {
        if start > 0 {
            caller.poll()?;
        }
        any |= if threads > 1 { share(start, elements, part, threads, work) } else { work(start, elements) };
    }
    Ok(any)
}

/// Each thread takes the next part that is left, so one that the system holds up delays little.
fn share<T: Send>(start: usize, elements: &mut [T], part: usize, threads: usize, work: Work<T>) -> bool {
    let (parts, any) = (Mutex::new((start..).step_by(part).zip(elements.chunks_mut(part))), AtomicBool::new(false));
    let take_parts = || {
        for (start, elements) in std::iter::from_fn(|| lock(&parts).next()) {
            any.fetch_or(work(start, elements), Ordering::Relaxed);
        }
    };
    std::thread::scope(|scope| {
        // The parts of a thread that the system refuses are left to the others.
        let helpers: Vec<_> =
            (1..threads).map_while(|_| std::thread::Builder::new().spawn_scoped(scope, take_parts).ok()).collect();
        take_parts();
        // The scope alone would wait for their work, but not for their end.
        for helper in helpers {
            helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        }
    });
    any.into_inner()
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::sync::Barrier;

    struct Threads(usize);

    impl Caller for Threads {
        fn poll(&self) -> Result<()> {
            Ok(())
        }

        fn threads(&self) -> usize {
            self.0
        }
    }

    #[test]
    fn every_element_is_filled_once_on_any_number_of_threads() {
        for (threads, length) in [(1, 100), (2, 0), (2, 47), (2, 48), (3, 10_001)] {
            let mut out = vec![0; length];
            let work = |start, part: &mut [usize]| {
                part.iter_mut().zip(start..).for_each(|(slot, position)| *slot += position + 1);
                part.contains(&48)
            };
            assert_eq!(fill(&mut out, 3, &Threads(threads), &work).unwrap(), length >= 48);
            assert!(out.into_iter().eq(1..=length));
        }
    }

    #[test]
    fn two_threads_work_at_once() {
        let meeting = Barrier::new(2);
        let work = |start, _: &mut [u8]| start < 2 && meeting.wait().is_leader();
        assert!(fill(&mut [0; 16], 1, &Threads(2), &work).unwrap());
    }

    #[test]
    fn an_interrupt_stops_all_threads() {
        struct Interrupted;
        impl Caller for Interrupted {
            fn poll(&self) -> Result<()> {
                bail!("interrupt")
            }

            fn threads(&self) -> usize {
                2
            }
        }
        let mut out = [false; 1000];
        assert!(fill(&mut out, 1, &Interrupted, &|_, part| std::mem::replace(&mut part[0], true)).is_err());
        assert_eq!((out[0], out[999]), (true, false));
    }
}
