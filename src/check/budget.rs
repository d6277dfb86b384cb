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
pub const STEP_COST: u64 = 15_000;
pub const VISIT_COST: u64 = 15;
pub const PART_COST: u64 = 150;

/// What a program starts with, and what each of a suite's many processes does.
const FIRST_ALLOWANCE: u64 = 200_000_000;
pub const SUITE_ALLOWANCE: u64 = 20_000_000;
const ALLOWANCE_PER_ALLOCATION: u64 = 20;
const COUNTERS: usize = 1 << 16;

/// How often a place has been reached. The value is how many times its allowance an account may spend there.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Rarity {
    Common = 1,
    Rare = 3,
    New = 20,
}

pub struct Budget {
    pub first_allowance: Cell<u64>,
    pub is_unlimited: Cell<bool>,
    pub allocations: Cell<u64>,
    spent: [Cell<u64>; 5],
    /// How often each place has been reached, by its hash.
    visits: Vec<Cell<u32>>,
}

impl Default for Budget {
    fn default() -> Self {
        let (is_unlimited, allocations, spent) = Default::default();
        let first_allowance = Cell::new(FIRST_ALLOWANCE);
        Self { first_allowance, is_unlimited, allocations, spent, visits: vec![Cell::new(0); COUNTERS] }
    }
}

impl Budget {
    /// Counts a visit.
    #[inline]
    pub fn rarity(&self, place: impl Hash) -> Rarity {
        let visits = &self.visits[foldhash::fast::FixedState::default().hash_one(place) as usize % COUNTERS];
        visits.set(visits.get().wrapping_add(1));
        match visits.get() {
            1 => Rarity::New,
            count if count <= 4 || count.is_power_of_two() => Rarity::Rare,
            _ => Rarity::Common,
        }
    }

    #[inline]
    pub fn left(&self, account: Account, rarity: Rarity) -> u64 {
        let allowance = self.first_allowance.get() + ALLOWANCE_PER_ALLOCATION * self.allocations.get();
        let left = (allowance * rarity as u64).saturating_sub(self.spent[account as usize].get());
        if self.is_unlimited.get() { u64::MAX } else { left }
    }

    #[inline]
    pub fn allows(&self, account: Account, rarity: Rarity) -> bool {
        self.left(account, rarity) > 0
    }

    /// Forgets what has been spent, except on probes of the whole heap.
    pub fn renew(&self) {
        self.spent[..Account::FullProbes as usize].iter().for_each(|spent| spent.set(0));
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
        assert_eq!((0..1000).filter(|_| budget.rarity("loop") > Rarity::Common).count(), 11);
        assert_eq!(budget.rarity("after the loop"), Rarity::New);
        budget.charge(Account::Exports, FIRST_ALLOWANCE);
        assert!(!budget.allows(Account::Exports, Rarity::Common));
        assert!(budget.allows(Account::Exports, Rarity::Rare) && budget.allows(Account::Data, Rarity::Common));
        budget.allocations.set(1);
        assert!(budget.allows(Account::Exports, Rarity::Common));
    }
}
