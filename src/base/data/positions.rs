//! A hash table of positions in a vector. Unlike a library's, it can be told what will be looked for next, so that the
//! cache misses of a long vector overlap.

use crate::heap::Heap;
use foldhash::fast::FixedState;
use std::hash::BuildHasher;

const FREE: u64 = 0;

#[derive(Default)]
pub struct Positions {
    /// A power of two of them, at most half in use. Each has a hash in its top half, and then a position from 1.
    slots: Vec<u64>,
    count: usize,
}

#[inline(always)]
fn hash(key: u64) -> u64 {
    FixedState::default().hash_one(key) >> 32
}

impl Positions {
    pub fn with_room(h: &Heap, count: usize) -> Self {
        Self { slots: h.buffer(std::iter::repeat_n(FREE, (2 * count + 2).next_power_of_two())), count: 0 }
    }

    #[inline(always)]
    fn home(&self, hash: u64) -> usize {
        hash as usize & (self.slots.len() - 1)
    }

    #[inline(always)]
    pub fn expect(&self, key: u64) {
        crate::processor::prefetch(self.slots.as_ptr().wrapping_add(self.home(hash(key))));
    }

    /// A position that may have been added with this key, and that `is_same` accepts.
    #[inline(always)]
    pub fn find(&self, key: u64, is_same: impl Fn(usize) -> bool) -> Option<usize> {
        let (hash, mut at) = (hash(key), self.home(hash(key)));
        while self.slots[at] != FREE {
            let position = self.slots[at] as u32 as usize - 1;
            if self.slots[at] >> 32 == hash && is_same(position) {
                return Some(position);
            }
            at = self.home(at as u64 + 1);
        }
        None
    }

    #[inline(always)]
    pub fn add(&mut self, h: &Heap, key: u64, position: usize) {
        let Ok(number) = u32::try_from(position + 1) else { error!("the vector is too long to be hashed").raise() };
        self.count += 1;
        if 2 * self.count > self.slots.len() {
            self.grow(h);
        }
        self.place(hash(key) << 32 | u64::from(number));
    }

    #[inline(always)]
    fn place(&mut self, slot: u64) {
        let mut at = self.home(slot >> 32);
        while self.slots[at] != FREE {
            at = self.home(at as u64 + 1);
        }
        self.slots[at] = slot;
    }

    #[cold]
    fn grow(&mut self, h: &Heap) {
        let larger = Self::with_room(h, self.count).slots;
        for slot in std::mem::replace(&mut self.slots, larger).into_iter().filter(|&slot| slot != FREE) {
            self.place(slot);
        }
    }
}
