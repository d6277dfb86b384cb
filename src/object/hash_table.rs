//! Hash tables with any objects as keys: R's `hashtab`.
//!
//! A table is an external pointer, which holds the buckets and, as its tag, the count and the kind.

use crate::guard::Result;
use crate::heap::{Heap, Pointer, Sexp, Type};
use crate::object;
use std::hash::{BuildHasher, Hash, Hasher};

#[derive(Clone, Copy)]
pub struct HashTable(Sexp);

/// Feeds in enough of `x` to tell most objects apart, and nothing that `identical` ignores.
fn summarise(x: Sexp, depth: usize, hasher: &mut impl Hasher) {
    (x.ty() as u8, x.len()).hash(hasher);
    match x.ty() {
        Type::Logical | Type::Integer => x.ints().hash(hasher),
        Type::Raw => x.bytes().hash(hasher),
        Type::Real => x.reals().iter().filter(|x| !x.is_nan()).for_each(|x| (x + 0.0).to_bits().hash(hasher)),
        Type::String => x.elts().iter().for_each(|string| string.utf8_bytes().hash(hasher)),
        Type::Symbol | Type::Environment => x.address().hash(hasher),
        ty if ty.is_list() && depth > 0 => x.elts().iter().for_each(|&element| summarise(element, depth - 1, hasher)),
        _ if depth > 0 => x.cars().for_each(|element| summarise(element, depth - 1, hasher)),
        _ => {}
    }
}

impl HashTable {
    pub fn new(h: &Heap, by_address: bool) -> Self {
        let pointer = h.external_pointer(std::ptr::null_mut(), h.ints([0, by_address.into()]), h.vector(Type::List, 8));
        Self(pointer)
    }

    /// The table behind the pointer that `object` gave.
    pub fn from_pointer(x: Sexp) -> Result<Self> {
        let is_table = x.ty() == Type::ExternalPtr
            && Pointer::of(x).protected().ty() == Type::List
            && Pointer::of(x).tag().ty() == Type::Integer;
        if is_table { Ok(Self(x)) } else { bail!("not a proper hash table object") }
    }

    /// The table in an R object of class `hashtab`, which is a list of its pointer.
    pub fn from_object(x: Sexp) -> Result<Self> {
        let is_table = x.ty() == Type::List && x.len() == 1 && x.inherits("hashtab");
        if is_table { Self::from_pointer(x.elt(0)) } else { bail!("not a proper hash table object") }
    }

    pub fn object(self) -> Sexp {
        self.0
    }

    fn buckets(self) -> Sexp {
        Pointer::of(self.0).protected()
    }

    fn set_size(self, size: usize) {
        Pointer::of(self.0).tag().set(0, size as i32);
    }

    pub fn size(self) -> usize {
        Pointer::of(self.0).tag().int(0) as usize
    }

    pub fn is_by_address(self) -> bool {
        Pointer::of(self.0).tag().int(1) != 0
    }

    fn bucket(self, key: Sexp) -> usize {
        let mut hasher = foldhash::fast::FixedState::default().build_hasher();
        if self.is_by_address() {
            key.address().hash(&mut hasher)
        } else {
            summarise(key, 4, &mut hasher)
        }
        hasher.finish() as usize % self.buckets().len()
    }

    fn cell(self, h: &Heap, key: Sexp) -> Option<Sexp> {
        let is_key =
            |cell: &Sexp| cell.tag() == key || (!self.is_by_address() && object::identical(h, cell.tag(), key));
        self.buckets().elt(self.bucket(key)).cells().find(is_key)
    }

    pub fn get(self, h: &Heap, key: Sexp) -> Option<Sexp> {
        self.cell(h, key).map(Sexp::car)
    }

    pub fn set(self, h: &Heap, key: Sexp, value: Sexp) {
        if let Some(cell) = self.cell(h, key) {
            return cell.set_car(value);
        } else if self.size() >= self.buckets().len() {
            let entries = self.entries();
            self.reset(h, 2 * entries.len());
            entries.into_iter().for_each(|(key, value)| self.set(h, key, value));
        }
        let bucket = self.bucket(key);
        self.buckets().set_elt(bucket, h.node(Type::Pairlist, value, self.buckets().elt(bucket), key.frozen()));
        self.set_size(self.size() + 1);
    }

    /// Says whether the key was there.
    pub fn remove(self, h: &Heap, key: Sexp) -> bool {
        let (Some(cell), bucket) = (self.cell(h, key), self.bucket(key)) else { return false };
        let others = self.buckets().elt(bucket).tagged().filter(|entry| entry.tag != cell.tag());
        self.buckets().set_elt(bucket, h.pairlist(others));
        self.set_size(self.size() - 1);
        true
    }

    /// Empties the table, leaving room for `room` entries.
    pub fn reset(self, h: &Heap, room: usize) {
        Pointer::of(self.0).set_protected(h.vector(Type::List, room.max(8)));
        self.set_size(0);
    }

    pub fn entries(self) -> Vec<(Sexp, Sexp)> {
        self.buckets().elts().iter().flat_map(|chain| chain.tagged()).map(|entry| (entry.tag, entry.value)).collect()
    }
}
