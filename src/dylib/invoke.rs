//! Calling a function pointer with any number of pointer-sized arguments.

use crate::guard::Result;
use crate::heap::Heap;

/// The most arguments that a routine can have.
pub const MAX_ARGUMENTS: usize = 65;

/// Calls `address` with the words at these indices.
macro_rules! call_with {
    ($address:expr, $word:expr; $($index:literal)*) => {
        std::mem::transmute::<usize, unsafe extern "C-unwind" fn($(call_with!(@word $index)),*) -> usize>($address)(
            $($word($index)),*
        )
    };
    (@word $index:literal) => { usize };
}

/// Calls a routine under a guard and gives its result, which means nothing if it returns `void`.
///
/// The caller pops the arguments in every ABI that rsub runs on, so a routine ignores any beyond its own.
///
/// # Safety
/// `address` must be a function that takes these arguments.
#[inline(always)]
pub unsafe fn invoke<T>(h: &Heap, address: usize, args: &[T], as_word: impl Fn(&T) -> usize + Copy) -> Result<usize> {
    let word = move |index: usize| args.get(index).map_or(0, as_word);
    if args.len() <= 6 {
        // SAFETY: the caller's promise.
        return h.foreign(move || unsafe { call_with!(address, word; 0 1 2 3 4 5) });
    }
    // SAFETY: the caller's promise.
    h.foreign(move || unsafe { call_unguarded(address, args.len(), word) })
}

/// # Safety
/// `address` must be a function that takes the first `count` words.
#[inline(always)]
pub(super) unsafe fn call_unguarded(address: usize, count: usize, word: impl Fn(usize) -> usize) -> usize {
    // SAFETY: the caller's promise.
    unsafe {
        match count {
            ..=16 => call_with!(address, word; 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15),
            _ => call_with!(address, word; 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25
                26 27 28 29 30 31 32 33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54
                55 56 57 58 59 60 61 62 63 64),
        }
    }
}
