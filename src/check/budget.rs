//! Where the checker spends its time. Code that runs rarely is always checked, and hot code is sampled.
//!
//! Costs are estimates in nanoseconds, and the allowance grows with the program's own allocations. No clock is read.

use std::cell::Cell;
use std::hash::{BuildHasher, Hash};

/// Each has an allowance of its own, so that none starves another.
#[derive(Clone, Copy)]
pub enum Account {
    /// Pages and probes for what a routine allocates.
    Exports,
    /// Pages for what R code makes.
    Data,
    /// Checksums and searches around a call.
    Calls,
    /// Accesses that are seen one by one.
    Steps,
    /// Probes of the whole heap.
    FullProbes,
}

pub const PAGE_COST: u64 = 8_000;
pub const STACK_WALK_COST: u64 = 3_000;
pub const STEP_COST: u64 = 8_000;
pub const VISIT_COST: u64 = 15;
pub const PART_COST: u64 = 150;

const FIRST_ALLOWANCE: u64 = 100_000_000;
const ALLOWANCE_PER_ALLOCATION: u64 = 50;
/// How many times its allowance an account may spend on what is rare.
const OVERDRAFT: u64 = 4;
const ALWAYS_RARE: u32 = 4;
const COUNTERS: usize = 1 << 16;

pub struct Budget {
    pub is_unlimited: Cell<bool>,
    pub allocations: Cell<u64>,
    spent: [Cell<u64>; 5],
    /// How often each place has been reached, by its hash.
    visits: Vec<Cell<u32>>,
}

impl Default for Budget {
    fn default() -> Self {
        let (is_unlimited, allocations, spent) = Default::default();
        Self { is_unlimited, allocations, spent, visits: vec![Cell::new(0); COUNTERS] }
    }
}

impl Budget {
    /// Counts a visit, and says whether it is one of the place's first or a power of two.
    #[inline]
    pub fn is_rare(&self, place: impl Hash) -> bool {
        let visits = &self.visits[foldhash::fast::FixedState::default().hash_one(place) as usize % COUNTERS];
        visits.set(visits.get().wrapping_add(1));
        visits.get() <= ALWAYS_RARE || visits.get().is_power_of_two()
    }

    #[inline]
    pub fn allows(&self, account: Account, is_rare: bool) -> bool {
        let allowance = FIRST_ALLOWANCE + ALLOWANCE_PER_ALLOCATION * self.allocations.get();
        self.spent[account as usize].get() < allowance * if is_rare { OVERDRAFT } else { 1 } || self.is_unlimited.get()
    }

    pub fn charge(&self, account: Account, cost: u64) {
        self.spent[account as usize].update(|spent| spent + cost);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hot_places_run_out_first_and_the_programs_own_work_earns_more() {
        let budget = Budget::default();
        assert_eq!((0..1000).filter(|_| budget.is_rare("loop")).count(), 11);
        assert!(budget.is_rare("after the loop"));
        budget.charge(Account::Exports, FIRST_ALLOWANCE);
        assert!(!budget.allows(Account::Exports, false));
        assert!(budget.allows(Account::Exports, true) && budget.allows(Account::Data, false));
        budget.allocations.set(1);
        assert!(budget.allows(Account::Exports, false));
    }
}
