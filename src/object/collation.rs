//! The order of strings. GNU R uses ICU's root order in the C.UTF-8 locale.

use crate::heap::{Heap, Sexp};
use icu_collator::CollatorBorrowed;
use std::cmp::Ordering;
use std::sync::LazyLock;

static ROOT: LazyLock<CollatorBorrowed> = LazyLock::new(|| {
    CollatorBorrowed::try_new(Default::default(), Default::default()).expect("the root order is compiled in")
});

/// Bytes that order `CHARSXP`s as they collate.
pub fn collation_key(h: &Heap, string: Sexp) -> Vec<u8> {
    let text = string.utf8_bytes();
    if h.collates_by_bytes.get() {
        return text.into_owned();
    }
    let mut key = Vec::with_capacity(text.len() + 8);
    let Ok(()) = ROOT.write_sort_key_utf8_to(&text, &mut key);
    // The collator takes all invalid bytes for one character.
    if str::from_utf8(&text).is_err() {
        key.extend([0].iter().chain(&*text));
    }
    key
}

/// The order of two `CHARSXP`s that are not `NA`.
pub fn collate(h: &Heap, x: Sexp, y: Sexp) -> Ordering {
    let (first, second) = (x.utf8_bytes(), y.utf8_bytes());
    if h.collates_by_bytes.get() {
        return first.cmp(&second);
    } else if let Some(order) = by_first_difference(&first, &second) {
        return order;
    }
    match (str::from_utf8(&first), str::from_utf8(&second)) {
        (Ok(first), Ok(second)) => ROOT.compare(first, second),
        _ => collation_key(h, x).cmp(&collation_key(h, y)),
    }
}

/// Most strings first differ in a letter or a digit of ASCII, and those are in the order of the alphabet.
fn by_first_difference(first: &[u8], second: &[u8]) -> Option<Ordering> {
    let (x, y) = first.iter().zip(second).find(|(x, y)| x != y || !x.is_ascii())?;
    let order = x.to_ascii_lowercase().cmp(&y.to_ascii_lowercase());
    (x.is_ascii_alphanumeric() && y.is_ascii_alphanumeric() && order.is_ne()).then_some(order)
}
