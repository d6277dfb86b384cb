//! Sorting and searching. Packages can see where these unstable sorts leave ties, so each is the algorithm R names.

#![forbid(unsafe_code)]

mod radix;
mod search;
mod singleton;

pub use radix::{by_counting, by_radix, counts_to_starts};
pub use search::{Ends, Ties, find_interval, find_intervals, max_columns};
pub use singleton::quick_sort;

use crate::heap::{Complex, NA_INTEGER};
use std::cmp::Ordering;

/// An element with R's sorting order: missing values are equal, and come last.
pub trait Sortable: Copy {
    fn is_missing(self) -> bool;
    fn order(self, other: Self) -> Ordering;
}

impl Sortable for i32 {
    fn is_missing(self) -> bool {
        self == NA_INTEGER
    }

    #[inline]
    fn order(self, other: Self) -> Ordering {
        // `NA` is the least integer, which wraps round to the greatest.
        self.wrapping_sub(1).cmp(&other.wrapping_sub(1))
    }
}

impl Sortable for f64 {
    fn is_missing(self) -> bool {
        self.is_nan()
    }

    #[inline]
    fn order(self, other: Self) -> Ordering {
        self.partial_cmp(&other).unwrap_or_else(|| self.is_nan().cmp(&other.is_nan()))
    }
}

impl Sortable for Complex {
    fn is_missing(self) -> bool {
        self.is_nan()
    }

    fn order(self, other: Self) -> Ordering {
        self.r.order(other.r).then_with(|| self.i.order(other.i))
    }
}

/// Shell's sort with Knuth's gaps 1, 4, 13, ..., moving `companions` alongside.
pub fn shell_sort(values: &mut [f64], companions: &mut [i32]) {
    let mut gap = 1;
    while gap <= values.len() / 9 {
        gap = 3 * gap + 1;
    }
    while gap > 0 {
        for start in gap..values.len() {
            let mut at = start;
            while at >= gap && values[at - gap].order(values[at]).is_gt() {
                values.swap(at - gap, at);
                companions.swap(at - gap, at);
                at -= gap;
            }
        }
        gap /= 3;
    }
}

/// Williams's heapsort into descending order, moving `companions` alongside.
pub fn heap_sort_descending<C>(values: &mut [f64], companions: &mut [C]) {
    fn sift<C>(heap: &mut [f64], companions: &mut [C], mut parent: usize) {
        loop {
            let left = 2 * parent + 1;
            let child = left + usize::from(left + 1 < heap.len() && heap[left] > heap[left + 1]);
            if !heap.get(child).is_some_and(|&value| heap[parent] > value) {
                return;
            }
            heap.swap(parent, child);
            companions.swap(parent, child);
            parent = child;
        }
    }
    for parent in (0..values.len() / 2).rev() {
        sift(values, companions, parent);
    }
    for end in (1..values.len()).rev() {
        values.swap(0, end);
        companions.swap(0, end);
        sift(&mut values[..end], companions, 0);
    }
}

/// Hoare's FIND: puts the element of rank `target` in its place, with none greater before it and none less after.
pub fn partial_sort<T: Copy>(values: &mut [T], target: usize, order: impl Fn(T, T) -> Ordering) {
    let target = target as isize;
    let (mut low, mut high) = (0, values.len() as isize - 1);
    while low < high {
        let pivot = values[target as usize];
        let (mut up, mut down) = (low, high);
        while down - up > 2 * BLOCK as isize {
            (up, down) = exchange_blocks(values, up as usize, down as usize, |value| order(value, pivot));
        }
        while up <= down {
            while order(values[up as usize], pivot).is_lt() {
                up += 1;
            }
            while order(pivot, values[down as usize]).is_lt() {
                down -= 1;
            }
            if up <= down {
                values.swap(up as usize, down as usize);
                (up, down) = (up + 1, down - 1);
            }
        }
        if down < target {
            low = up;
        }
        if target < up {
            high = down;
        }
    }
}

const BLOCK: usize = u64::BITS as usize;

/// Makes the exchanges that Hoare's scans would, until one of them leaves its block, and says where they then are.
/// All the comparisons come first, since a branch on each would be unpredictable.
#[inline(always)]
fn exchange_blocks<T: Copy>(values: &mut [T], up: usize, down: usize, side: impl Fn(T) -> Ordering) -> (isize, isize) {
    let (low, high) = (&values[up..up + BLOCK], &values[down + 1 - BLOCK..=down]);
    let mut too_large = low.iter().rfold(0u64, |stops, &value| stops << 1 | u64::from(side(value).is_ge()));
    let mut too_small = high.iter().fold(0u64, |stops, &value| stops << 1 | u64::from(side(value).is_le()));
    loop {
        let (left, right) = (up + too_large.trailing_zeros() as usize, down - too_small.trailing_zeros() as usize);
        if too_large == 0 || too_small == 0 {
            return (left as isize, right as isize);
        }
        values.swap(left, right);
        too_large &= too_large - 1;
        too_small &= too_small - 1;
    }
}
