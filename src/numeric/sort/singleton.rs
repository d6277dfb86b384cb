//! Singleton's quicksort (CACM algorithm 347, 1969), with Peto's moving pivot (1970).

struct Sorter<'a, T> {
    values: &'a mut [T],
    companions: Option<&'a mut [i32]>,
}

/// Sorts values that include no NaN, moving any `companions` alongside.
pub fn quick_sort<T: Copy + PartialOrd>(values: &mut [T], companions: Option<&mut [i32]>) {
    let Some(last) = values.len().checked_sub(1) else { return };
    let mut sorter = Sorter { values, companions };
    let mut postponed = vec![(0, last)];
    let mut pivot_fraction = 0.375;
    while let Some((mut low, mut high)) = postponed.pop() {
        // Insertion relies on a smaller element to its left, so the leftmost segment is always split.
        while high - low > 10 || (low == 0 && high > 0) {
            if high - low <= 10 || high == last && low == 0 {
                pivot_fraction += if pivot_fraction < 0.589_843_7 { 0.039_062_5 } else { -0.218_75 };
            }
            let (left_end, right_start) =
                sorter.split(low, high, low + ((high - low) as f64 * pivot_fraction) as usize);
            if left_end - low + right_start <= high {
                postponed.push((right_start, high));
                high = left_end;
            } else {
                postponed.push((low, left_end));
                low = right_start.min(high);
            }
        }
        sorter.insert(low, high);
    }
}

impl<T: Copy + PartialOrd> Sorter<'_, T> {
    #[inline]
    fn swap(&mut self, i: usize, j: usize) {
        self.values.swap(i, j);
        if let Some(companions) = &mut self.companions {
            companions.swap(i, j);
        }
    }

    /// Partitions about the median of three. Returns the end of the left part and the start of the right.
    fn split(&mut self, low: usize, high: usize, middle: usize) -> (usize, usize) {
        if self.values[low] > self.values[middle] {
            self.swap(low, middle);
        }
        if self.values[high] < self.values[middle] {
            self.swap(high, middle);
            if self.values[low] > self.values[middle] {
                self.swap(low, middle);
            }
        }
        let pivot = self.values[middle];
        let (mut up, mut down) = (low, high);
        loop {
            down -= 1;
            while self.values[down] > pivot {
                down -= 1;
            }
            up += 1;
            while self.values[up] < pivot {
                up += 1;
            }
            if up > down {
                return (down, up);
            }
            self.swap(up, down);
        }
    }

    fn insert(&mut self, low: usize, high: usize) {
        for start in low + 1..=high {
            let mut at = start;
            while at > low && self.values[at] < self.values[at - 1] {
                self.swap(at, at - 1);
                at -= 1;
            }
        }
    }
}
