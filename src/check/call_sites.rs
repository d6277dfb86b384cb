//! Telling one line of a routine from another, for less than a walk of the stack.
//!
//! Calls that reach the checker at the same depth nearly always have their return addresses in the same slots of the
//! stack. So one walk finds the slots, and later visits only read them.

use super::budget::{Account, Budget, Rarity, STACK_WALK_COST};
use crate::processor::registers::unsigned;
use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Range;

/// The line itself, and those that called it if it is in a helper.
const CALLERS: usize = 3;
/// A greater depth means that the code has moved to another stack.
const DEEPEST: usize = 1 << 27;

/// How far each slot is above the innermost position of the stack, or 0.
type Slots = [usize; CALLERS];

#[derive(Default)]
pub struct CallSites(RefCell<HashMap<(usize, usize, usize), Slots, foldhash::fast::FixedState>>);

/// # Safety
/// The address must be in a live part of the stack.
unsafe fn word_at(address: usize) -> usize {
    // SAFETY: the caller's promise. The word may be padding, so the compiler is kept from reasoning about it.
    unsigned(unsafe { (address as *const usize).read_volatile() })
}

#[cold]
fn find_slots(stack: &Range<usize>, code: &Range<usize>) -> Slots {
    let (mut slots, mut count) = (Slots::default(), 0);
    let visit = |frame: &backtrace::Frame| {
        if code.contains(&frame.ip().addr()) {
            // On x86-64 it is the first word below the caller's frame. On aarch64 the callee saves it where it likes.
            let mut below = (stack.start.next_multiple_of(size_of::<usize>())..frame.sp().addr().min(stack.end))
                .step_by(size_of::<usize>())
                .rev();
            // SAFETY: these words are in `stack`.
            if let Some(slot) = below.find(|&slot| unsafe { word_at(slot) } == frame.ip().addr()) {
                slots[count] = slot - stack.start;
                count += 1;
            }
        }
        count < CALLERS && frame.sp().addr() < stack.end
    };
    // SAFETY: unwinding with libgcc needs no lock of ours.
    unsafe { backtrace::trace_unsynchronized(visit) };
    slots
}

impl CallSites {
    /// The innermost return addresses in `code`, or zeros. `stack` runs from the caller's position to where `routine`
    /// was called, and `what` is being done there.
    pub fn of(&self, routine: usize, what: usize, stack: Range<usize>, code: &Range<usize>, budget: &Budget) -> Slots {
        if stack.is_empty() || stack.len() > DEEPEST {
            return Slots::default();
        }
        let read = |slots: Slots| {
            // SAFETY: each slot was found within a stack of this depth.
            let words = slots.map(|slot| if slot == 0 { 0 } else { unsafe { word_at(stack.start + slot) } });
            words.map(|word| if code.contains(&word) { word } else { 0 })
        };
        let (known, key) = (&mut *self.0.borrow_mut(), (routine, stack.len(), what));
        let (addresses, rarity) = match known.get(&key) {
            Some(&[0, ..]) => return Slots::default(),
            Some(&slots) => (read(slots), Rarity::Common),
            None => (Slots::default(), Rarity::New),
        };
        if addresses[0] != 0 || !budget.allows(Account::Exports, rarity) {
            return addresses;
        }
        budget.charge(Account::Exports, STACK_WALK_COST);
        let slots = find_slots(&stack, code);
        known.insert(key, slots);
        read(slots)
    }
}
