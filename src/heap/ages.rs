//! Generations in the lists of strings and of symbols.

use super::collect::Extent;

/// Where the generations start in a list of objects that has the oldest first.
#[derive(Clone, Copy, Default)]
pub(super) struct Ages {
    middle: usize,
    young: usize,
}

impl Ages {
    /// Where the objects start that a collection must look at.
    pub fn first_of(self, extent: Extent) -> usize {
        match extent {
            Extent::Young => self.young,
            Extent::Middle => self.middle,
            Extent::Full => 0,
        }
    }

    /// To be called when the objects at these positions leave the list.
    pub fn remove(&mut self, positions: &[usize]) {
        for start in [&mut self.middle, &mut self.young] {
            *start -= positions.iter().filter(|&position| position < start).count();
        }
    }

    /// To be called after a collection that has left `count` of them.
    pub fn advance(&mut self, count: usize, tenures: bool) {
        *self = Self { middle: if tenures { count } else { self.middle }, young: count };
    }
}
