//! Whose turn it is to use a runtime. A thread that has it may take it again, as a callback does.

use crate::lock;
use std::sync::{Condvar, Mutex};
use std::thread::{self, ThreadId};
use std::time::Duration;

#[derive(Default)]
pub struct Turns {
    state: Mutex<State>,
    freed: Condvar,
}

#[derive(Default)]
struct State {
    /// The thread whose turn it is, and the process in which it took it.
    holder: Option<(ThreadId, u32)>,
    waiting: usize,
}

pub struct Turn<'a> {
    turns: &'a Turns,
    pub is_outermost: bool,
}

pub enum Refusal {
    Busy,
    /// The holder was left behind by a `fork`, in the middle of its work.
    Orphaned,
}

impl Turns {
    pub fn take(&self, patience: Duration) -> Result<Turn<'_>, Refusal> {
        let (thread, process, mut state) = (thread::current().id(), std::process::id(), lock(&self.state));
        match state.holder {
            Some(holder) if holder.0 == thread => return Ok(Turn { turns: self, is_outermost: false }),
            Some(holder) if holder.1 != process => return Err(Refusal::Orphaned),
            Some(_) => {
                state.waiting += 1;
                let woken = self.freed.wait_timeout_while(state, patience, |state| state.holder.is_some());
                state = woken.unwrap_or_else(std::sync::PoisonError::into_inner).0;
                state.waiting -= 1;
            }
            None => {}
        }
        if state.holder.is_some() {
            return Err(Refusal::Busy);
        }
        state.holder = Some((thread, process));
        Ok(Turn { turns: self, is_outermost: true })
    }

    pub fn is_taken(&self) -> bool {
        lock(&self.state).holder.is_some()
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        if self.is_outermost {
            let mut state = lock(&self.turns.state);
            state.holder = None;
            if state.waiting > 0 {
                self.turns.freed.notify_one();
            }
        }
    }
}
