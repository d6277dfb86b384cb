//! The byte that each object has outside itself, through which the collector finds what it must look at.
//!
//! Anything can set these bits with no heap at hand, as an accessor on a worker thread must. The collector reads the
//! bytes in bulk, and never touches an object whose byte says nothing.

use super::Sexp;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

/// Reached by a collection. It stays set until one that takes in its generation, so it also means "old".
pub(super) const MARKED: u8 = 1;
/// Borrowed by a view, which makes it a root.
pub(super) const VIEWED: u8 = 2;
/// Old, and given a pointer since the last collection.
pub(super) const WRITTEN: u8 = 4;
/// Foreign code has the address of its elements, and may store through that at any time.
pub(super) const EXPOSED: u8 = 8;
/// Reached by the probe that is running.
pub(super) const PROBED: u8 = 16;
/// Old, but in the middle generation.
pub(super) const UNTENURED: u8 = 32;
/// Tenured, and given a pointer since, so that it may hold an object of the middle generation.
pub(super) const REMEMBERED: u8 = 64;

/// What a mark becomes as a collection of the middle generation starts.
#[inline(always)]
pub(super) fn unless_tenured(bits: u8) -> u8 {
    if bits & UNTENURED == 0 { bits } else { unmarked(bits) }
}

/// What a mark becomes as a full collection starts.
#[inline(always)]
pub(super) fn unmarked(bits: u8) -> u8 {
    bits & (VIEWED | EXPOSED)
}

/// What a mark becomes when all old objects are tenured.
#[inline(always)]
pub(super) fn tenured(bits: u8) -> u8 {
    bits & !(UNTENURED | REMEMBERED)
}

/// Zero for a cell that is free, and for a young object.
#[repr(transparent)]
#[derive(Default)]
pub struct Mark(AtomicU8);

impl Mark {
    pub(super) const fn of_constant() -> Self {
        Self(AtomicU8::new(MARKED))
    }

    #[inline(always)]
    pub(super) fn bits(&self) -> u8 {
        self.0.load(Relaxed)
    }

    #[inline(always)]
    pub(super) fn set(&self, bits: u8) {
        self.0.store(bits, Relaxed);
    }

    /// After marking: whether the object is to be kept.
    #[inline(always)]
    pub fn is_live(&self) -> bool {
        self.bits() & MARKED != 0
    }
}

impl Sexp {
    #[inline(always)]
    pub(super) fn mark(&self) -> &Mark {
        // SAFETY: an object's mark lives as long as its memory.
        unsafe { &*self.header().mark.get() }
    }

    #[inline(always)]
    pub fn is_marked(self) -> bool {
        self.mark().is_live()
    }

    /// Whether only a full collection can free it.
    #[inline(always)]
    pub fn is_tenured(self) -> bool {
        self.mark().bits() & (MARKED | UNTENURED) == MARKED
    }

    /// Tenures one old object. What it holds may be younger, so it counts as written.
    #[inline]
    pub(super) fn tenure(self) {
        let bits = self.mark().bits();
        if bits & UNTENURED != 0 {
            self.mark().set(bits & !UNTENURED | WRITTEN);
        }
    }

    /// Starts the cache miss of reading the object.
    #[inline(always)]
    pub fn expect_use(self) {
        // The mark's address is there, and a short object's other fields are mostly on the same line.
        crate::processor::prefetch(self.0.wrapping_byte_add(16));
    }

    /// The same for its header and all three of its pointers, which may lie on two lines.
    #[inline(always)]
    pub(super) fn expect_visit(self) {
        [0, 48].into_iter().for_each(|offset| crate::processor::prefetch(self.0.wrapping_byte_add(offset)));
    }

    /// One of some objects that are read in order. It starts the cache miss of a later one.
    #[inline(always)]
    pub fn next_of(objects: &[Self], index: usize) -> Self {
        objects.get(index + 16).inspect(|later| later.expect_use());
        objects[index]
    }

    /// The write barrier, which every store of a pointer into an object passes. Not for a constant.
    #[inline(always)]
    pub(super) fn note_store(self) {
        let bits = self.mark().bits();
        if bits & (MARKED | WRITTEN) == MARKED {
            self.mark().set(bits | WRITTEN);
        }
    }

    pub(super) fn is_exposed(self) -> bool {
        self.mark().bits() & EXPOSED != 0
    }

    /// Says that foreign code is getting the address of this vector's elements.
    #[inline]
    pub fn expose(self) {
        if self.ty().holds_objects() && self.mark().bits() & EXPOSED == 0 {
            self.mark().set(self.mark().bits() | EXPOSED);
        }
    }
}
