//! Making the strings of a character vector in batches.
//!
//! Finding a string in a large table costs two cache misses. Those of a batch overlap.

use super::intern::hash_bytes;
use super::{Encoding, Heap, Sexp, Type};
use smallvec::SmallVec;

/// So many wait at a time. A list's first ones do not, so that a short list needs no buffers.
const BATCH: usize = 32;
/// A longer text costs more to copy than a miss does.
const LONGEST_WAITING: usize = 256;

/// A text whose string is yet to be found.
struct Waiting {
    position: usize,
    range: std::ops::Range<usize>,
    encoding: Encoding,
    hash: u64,
}

/// Its strings are temporaries of the scope that it was made in.
pub struct StringList<'h> {
    h: &'h Heap,
    /// `NULL` for those that are waiting.
    strings: SmallVec<[Sexp; 8]>,
    waiting: Vec<Waiting>,
    texts: Vec<u8>,
}

impl<'h> StringList<'h> {
    #[inline]
    pub fn new(h: &'h Heap) -> Self {
        Self { h, strings: SmallVec::new(), waiting: Vec::new(), texts: Vec::new() }
    }

    /// Adds a `CHARSXP`, and gives its position.
    #[inline]
    pub fn push(&mut self, chars: Sexp) -> usize {
        if self.strings.len() == self.strings.capacity() {
            self.grow();
        }
        self.strings.push(chars);
        self.strings.len() - 1
    }

    #[cold]
    fn grow(&mut self) {
        let mut strings = std::mem::take(&mut self.strings).into_vec();
        let more = strings.len().max(4 * BATCH);
        self.h.make_room(&mut strings, more);
        self.strings = strings.into();
    }

    /// Adds what `Heap::encoded_chars` would give, and gives its position.
    #[inline]
    pub fn push_text(&mut self, bytes: &[u8], encoding: Encoding) -> usize {
        let may_miss = self.strings.len() >= BATCH && self.h.strings.borrow().outgrows_cache();
        if !may_miss || !(2..=LONGEST_WAITING).contains(&bytes.len()) {
            return self.push(self.h.encoded_chars(bytes, encoding));
        }
        let (position, start) = (self.push(Sexp::NIL), self.texts.len());
        self.texts.extend_from_slice(bytes);
        self.waiting.push(Waiting { position, range: start..self.texts.len(), encoding, hash: 0 });
        if self.waiting.len() == BATCH {
            self.settle();
        }
        position
    }

    /// The string at a position.
    #[inline]
    pub fn get(&mut self, position: usize) -> Sexp {
        if self.strings[position].is_nil() {
            self.settle();
        }
        self.strings[position]
    }

    /// Finds the strings of all that are waiting.
    #[inline(never)]
    fn settle(&mut self) {
        let table = self.h.strings.borrow();
        for text in &mut self.waiting {
            text.hash = hash_bytes(&self.texts[text.range.clone()]);
            table.prefetch(text.hash);
        }
        self.waiting.iter().filter_map(|text| table.find(text.hash, |_| true)).for_each(Sexp::expect_use);
        drop(table);
        for Waiting { position, range, encoding, hash } in self.waiting.drain(..) {
            self.strings[position] = self.h.interned_by_hash(&self.texts[range], encoding, hash);
        }
        self.texts.clear();
    }

    /// The character vector.
    #[inline]
    pub fn finish(mut self) -> Sexp {
        if !self.waiting.is_empty() {
            self.settle();
        }
        self.h.copy_vector(Type::String, &self.strings)
    }
}
