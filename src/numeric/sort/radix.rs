//! Stable orders that come from counting, and not from comparing.

use crate::processor::{CACHE_LINE, prefetch};

/// Fewer keys than this are sorted by comparing them.
const FEWEST: usize = 128;
/// The counts of this many bits stay in the fastest cache.
const WIDEST_DIGIT: u32 = 11;
const DIGITS: usize = 3;
/// How many elements ahead a cache miss is started.
const AHEAD: usize = 24;

/// Replaces each count by the sum of those before it, which is where its run starts.
#[inline(always)]
pub fn counts_to_starts<T: Copy + Default + std::ops::Add<Output = T>>(counts: &mut [T]) {
    let mut total = T::default();
    for count in counts {
        (*count, total) = (total, total + *count);
    }
}

/// Fills `order` with the positions from 1 that sort `values` by their places, keeping ties in order. `starts` has
/// zeros for each place and each of the parts into which the values are divided.
#[inline(always)]
pub fn by_counting<const PARTS: usize>(
    values: &[i32],
    place: impl Fn(i32) -> usize,
    starts: &mut [[u32; PARTS]],
    order: &mut [i32],
) {
    #[inline(always)]
    fn in_turns<const PARTS: usize>(length: usize, mut visit: impl FnMut(usize, usize)) {
        let size = length / PARTS;
        for offset in 0..size {
            (0..PARTS).for_each(|part| visit(part, part * size + offset));
        }
        (PARTS * size..length).for_each(|position| visit(PARTS - 1, position));
    }
    // With many places, each count is a cache miss, and so is each run of the order.
    let later = |position: usize, distance: usize| values.get(position + distance).map_or(0, |&value| place(value));
    let is_wide = size_of_val(starts) > 8 << 20;
    in_turns::<PARTS>(values.len(), |part, position| {
        if is_wide {
            prefetch(starts.as_ptr().wrapping_add(later(position, AHEAD)));
        }
        starts[place(values[position])][part] += 1;
    });
    counts_to_starts(starts.as_flattened_mut());
    in_turns::<PARTS>(values.len(), |part, position| {
        if is_wide {
            prefetch(starts.as_ptr().wrapping_add(later(position, 2 * AHEAD)));
            prefetch(order.as_ptr().wrapping_add(starts[later(position, AHEAD)][part] as usize));
        }
        let start = &mut starts[place(values[position])][part];
        let at = std::mem::replace(start, *start + 1) as usize;
        order[at] = position as i32 + 1;
        // The processor cannot follow so many runs of writes, so each asks for its own next cache line.
        if !is_wide {
            prefetch(order.as_ptr().wrapping_add(at + CACHE_LINE / size_of::<i32>()));
        }
    });
}

/// The positions that sort `keys`, with ties in their first order.
pub fn by_radix(keys: &[u64]) -> Vec<usize> {
    let (mut order, mut spare) =
        (Vec::with_capacity(keys.len()), vec![0; if keys.len() < FEWEST { 0 } else { keys.len() }]);
    [&order, &spare].into_iter().for_each(crate::os::expect_full_use);
    order.extend(0..keys.len());
    sort_by_top_bits(keys, &mut order, &mut spare);
    order
}

/// Sorts ascending positions by the highest bits in which their keys differ, and then each run that is still tied.
/// Meanwhile those bits are kept in the same word as the position, above it.
fn sort_by_top_bits(keys: &[u64], order: &mut [usize], spare: &mut [usize]) {
    if order.len() < FEWEST {
        return order.sort_by_key(|&position| keys[position]);
    }
    let (least, most) =
        order.iter().fold((u64::MAX, 0), |(least, most), &at| (keys[at].min(least), keys[at].max(most)));
    let Some(highest_bit) = (most - least).checked_ilog2() else { return };
    let (position_bits, width) = (keys.len().ilog2() + 1, order.len().ilog2().min(WIDEST_DIGIT));
    let dropped_bits = (highest_bit + 1).saturating_sub((DIGITS as u32 * width).min(usize::BITS - position_bits));
    let digit = move |word: usize, place: usize| word >> position_bits >> (place as u32 * width) & ((1 << width) - 1);

    let mut starts = [(); DIGITS].map(|()| vec![0; 1 << width]);
    for word in order.iter_mut() {
        *word |= (((keys[*word] - least) >> dropped_bits) as usize) << position_bits;
        starts.iter_mut().enumerate().for_each(|(place, counts)| counts[digit(*word, place)] += 1);
    }
    let [low, middle, high] = &mut starts;
    distribute(order, spare, low, move |word| digit(word, 0));
    distribute(spare, order, middle, move |word| digit(word, 1));
    distribute(order, spare, high, move |word| digit(word, 2));

    order.iter_mut().zip(&*spare).for_each(|(position, word)| *position = word & ((1 << position_bits) - 1));
    let mut start = 0;
    while dropped_bits > 0 && start < order.len() {
        let is_tie = |pair: &[usize]| (pair[0] ^ pair[1]) >> position_bits == 0;
        let Some(untied) = spare[start..].windows(2).position(is_tie) else { break };
        start += untied;
        let end = start + 1 + spare[start..].windows(2).take_while(|pair| is_tie(pair)).count();
        // The keys of the ties that come next lie anywhere.
        for &later in order[end..].iter().take(if keys.len() > 1 << 20 { AHEAD / 2 } else { 0 }) {
            prefetch(keys.as_ptr().wrapping_add(later));
        }
        sort_by_top_bits(keys, &mut order[start..end], &mut spare[start..end]);
        start = end;
    }
}

/// One pass, given how many words have each digit.
#[inline(never)]
fn distribute(from: &[usize], to: &mut [usize], counts: &mut [usize], digit: impl Fn(usize) -> usize) {
    counts_to_starts(counts);
    for &word in from {
        let next = &mut counts[digit(word)];
        let at = std::mem::replace(next, *next + 1);
        to[at] = word;
        prefetch(to.as_ptr().wrapping_add(at + CACHE_LINE / size_of::<usize>()));
    }
}

#[test]
fn the_order_by_radix_is_the_stable_one() {
    let mut random = crate::numeric::random::Generator::seeded(3);
    let mut bits = |count: u32| (random.uniform() * f64::from(1u32 << count)) as u64;
    for length in [0, 1, FEWEST - 1, FEWEST, 1000, 20_000] {
        // Clusters that only the middle or the lowest bits tell apart.
        for [high, middle, low] in [[0, 0, 0], [0, 0, 5], [2, 3, 8], [1, 0, 20], [20, 20, 20]] {
            let keys: Vec<u64> = (0..length).map(|_| bits(high) << 44 | bits(middle) << 22 | bits(low)).collect();
            let mut expected: Vec<usize> = (0..length).collect();
            expected.sort_by_key(|&position| keys[position]);
            assert!(by_radix(&keys) == expected, "{length} keys of {high}, {middle} and {low} bits");
        }
    }
}
