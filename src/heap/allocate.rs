//! Making objects. Allocation never collects, and raises an R error when memory runs out.

use super::blocks::{LARGEST_CELL, NODE_CLASS, class_of};
use super::large::{Allocator, LargeObjects, rounded};
use super::layout::{Header, Node, VectorHeader, Word};
use super::{Element, Flag, Heap, Mark, Place, Sexp, Type};
use crate::guard::Error;
use std::cell::Cell;

/// `R_XLEN_T_MAX`.
const LONGEST_VECTOR: usize = 1 << 52;

#[inline(always)]
fn header(info: u32, mark: *const Mark, extra: u64) -> Header {
    Header {
        info: Word::new(info),
        counts: Word::new(0),
        attributes: Word::new(Sexp::NIL),
        mark: Word::new(mark),
        extra: Word::new(extra),
    }
}

pub(super) fn size_text(bytes: usize) -> String {
    let megabytes = bytes as f64 / f64::from(1 << 20);
    if megabytes > 1024.0 { format!("{:.1} Gb", megabytes / 1024.0) } else { format!("{megabytes:.1} Mb") }
}

#[cold]
pub(super) fn out_of_memory(bytes: usize) -> Error {
    error!("cannot allocate vector of size {}", size_text(bytes))
}

/// The size of a vector with its header. A string has a final NUL.
#[inline(always)]
fn vector_bytes(ty: Type, length: usize) -> usize {
    if length > LONGEST_VECTOR {
        error!("vector size specified is too large").raise();
    }
    size_of::<VectorHeader>() + length * ty.element_size() + usize::from(ty == Type::Char)
}

impl Heap {
    #[inline(always)]
    fn place(&self, ty: Type, bytes: usize) -> Place {
        let cell = match bytes {
            ..=56 => self.blocks.take(NODE_CLASS),
            57..=LARGEST_CELL => self.blocks.take(class_of(bytes)),
            _ => None,
        };
        cell.unwrap_or_else(|| self.find_place(ty, bytes))
    }

    #[cold]
    fn find_place(&self, ty: Type, bytes: usize) -> Place {
        let place =
            self.placer().map_or_else(|| self.ordinary_place(bytes), |placer| self.place_with(placer, ty, bytes));
        place.unwrap_or_else(|| out_of_memory(bytes).raise())
    }

    pub(super) fn ordinary_place(&self, bytes: usize) -> Option<Place> {
        if bytes > LARGEST_CELL {
            self.admit(rounded(bytes)).then(|| self.large.borrow_mut().allocate(bytes, &self.supply)).flatten()
        } else {
            let used = self.blocks.refill(class_of(bytes), &self.supply);
            used.filter(|&used| self.admit(used)).and_then(|_| self.blocks.take(class_of(bytes)))
        }
    }

    /// An object of three pointers, whose references the caller has dealt with.
    #[inline(always)]
    pub fn uncounted_node(&self, ty: Type, fields: [Sexp; 3]) -> Sexp {
        self.hold(self.loose_node(ty, fields))
    }

    /// As `uncounted_node`, for a caller that links it to something reachable before the next safe point.
    #[inline(always)]
    pub fn loose_node(&self, ty: Type, fields: [Sexp; 3]) -> Sexp {
        self.sized_node(ty, size_of::<Node>(), 0, fields)
    }

    /// The same with its spare word, and with room for more after it.
    #[inline(always)]
    pub(super) fn sized_node(&self, ty: Type, bytes: usize, extra: u64, fields: [Sexp; 3]) -> Sexp {
        assert!(!ty.has_data() && bytes >= size_of::<Node>());
        let (memory, mark) = self.place(ty, bytes);
        // SAFETY: fresh, aligned memory of this size.
        unsafe {
            memory.cast::<Node>().write(Node { header: header(ty as u32, mark, extra), fields: fields.map(Cell::new) })
        };
        Sexp(memory.cast())
    }

    /// Any object of three pointers.
    #[inline(always)]
    pub fn node(&self, ty: Type, first: Sexp, second: Sexp, third: Sexp) -> Sexp {
        self.uncounted_node(ty, [first.retain(), second.retain(), third.retain()])
    }

    /// The cell of a variable, for a caller that links it into a frame before the next safe point.
    #[inline(always)]
    pub fn binding_cell(&self, symbol: Sexp, value: Sexp, is_omitted: bool) -> Sexp {
        symbol.set_flag(Flag::SHADOWED, true);
        let cell = self.loose_node(Type::Pairlist, [value.retain(), Sexp::NIL, symbol]);
        cell.header().info.set(Type::Pairlist as u32 | if is_omitted { Flag::MISSING.0 } else { 0 });
        cell
    }

    #[inline]
    pub fn cons(&self, car: Sexp, cdr: Sexp) -> Sexp {
        self.node(Type::Pairlist, car, cdr, Sexp::NIL)
    }

    #[inline(always)]
    fn vector_at(&self, (memory, mark): Place, ty: Type, length: usize) -> Sexp {
        let info = ty as u32 | if length == 1 && ty.is_atomic() { Flag::SCALAR.0 } else { 0 };
        let header = header(info, mark, length as u64);
        // SAFETY: fresh memory of the size that `vector_bytes` gave.
        unsafe {
            memory.cast::<VectorHeader>().write(VectorHeader {
                header,
                length: Word::new(length),
                true_length: Word::new(0),
            })
        };
        let vector = Sexp(memory.cast());
        if ty.holds_objects() {
            // SAFETY: the new vector's own data.
            let elements = unsafe { std::slice::from_raw_parts_mut(vector.plain_data(), length) };
            elements.fill(if ty == Type::String { self.blank_string } else { Sexp::NIL });
        }
        self.hold(vector)
    }

    /// A vector whose numbers or bytes the caller will write. Strings start empty, and list elements `NULL`.
    #[inline(always)]
    pub fn unfilled_vector(&self, ty: Type, length: usize) -> Sexp {
        assert!(ty.has_data(), "{ty} is not a vector type");
        self.vector_at(self.place(ty, vector_bytes(ty, length)), ty, length)
    }

    /// A vector of zeros, empty strings or `NULL`s.
    pub fn vector(&self, ty: Type, length: usize) -> Sexp {
        if !ty.has_data() {
            error!("cannot make a vector of type '{ty}'").raise();
        }
        let vector = self.unfilled_vector(ty, length);
        if !ty.holds_objects() {
            // SAFETY: the vector's own data.
            unsafe { vector.plain_data::<u8>().write_bytes(0, length * ty.element_size()) };
        }
        vector
    }

    /// An unfilled vector in memory from a package's allocator.
    ///
    /// # Safety
    /// The allocator must behave as `R_allocator_t` specifies.
    pub unsafe fn custom_vector(&self, ty: Type, length: usize, allocator: Allocator) -> Sexp {
        let size = LargeObjects::custom_size(vector_bytes(ty, length));
        let mut allocator = Box::new(allocator);
        let (allocate, handle) = (allocator.mem_alloc, &raw mut *allocator);
        // SAFETY: the allocator is called as `R_allocator_t` specifies.
        let memory = allocate.map(|allocate| self.foreign(move || unsafe { allocate(handle, size) }));
        let memory = memory.transpose().unwrap_or_else(|error| error.raise()).filter(|memory| !memory.is_null());
        let memory = memory.unwrap_or_else(|| error!("custom allocation has failed").raise());
        self.pace.count(size);
        let place = self.large.borrow_mut().adopt_custom(memory.cast(), size, allocator);
        self.vector_at(place, ty, length)
    }

    /// An atomic vector of one element.
    #[inline(always)]
    pub fn scalar<T: Element>(&self, ty: Type, value: T) -> Sexp {
        assert!(T::is_stored_in(ty) && ty.is_atomic());
        let vector = self.unfilled_vector(ty, 1);
        // SAFETY: the type was checked.
        unsafe { vector.plain_data::<T>().write(value) };
        vector
    }

    /// An atomic vector of `items`. Strings are given as `CHARSXP`s.
    pub fn collect_vector<T: Element>(&self, ty: Type, items: impl IntoIterator<Item = T>) -> Sexp {
        let items = items.into_iter();
        if let (length, Some(most)) = items.size_hint()
            && length == most
        {
            assert!(T::is_stored_in(ty), "a {ty} cannot hold these elements");
            let (vector, is_counted) = (self.unfilled_vector(ty, length), ty != Type::String);
            (0..length).zip(items).for_each(|(index, item)| {
                item.object().filter(|_| is_counted).map(Sexp::retain);
                // SAFETY: the type was checked, the index is in range, and nothing else has the vector yet.
                unsafe { vector.replace_element(index, item) };
            });
            return vector;
        }
        self.copy_vector(ty, &self.buffer(items))
    }

    /// What `op` gives for each pair from two ordinary vectors of doubles, if they are as long, or one has one element.
    #[inline(always)]
    pub fn zip_reals(&self, x: Sexp, y: Sexp, op: impl Fn(f64, f64) -> f64 + Copy) -> Option<Sexp> {
        [x, y].iter().all(|operand| operand.is_plain(Type::Real) && !operand.is_being_written()).then_some(())?;
        let (length, x_step, y_step) = match (x.plain_len(), y.plain_len()) {
            (length, 1) => (length, 1, 0),
            (1, length) => (length, 0, 1),
            (length, other) => (length == other).then_some((length, 1, 1))?,
        };
        let result = self.unfilled_vector(Type::Real, length);
        let [xs, ys, results] = [x, y, result].map(Sexp::plain_data::<f64>);
        // SAFETY: the types and the lengths were checked.
        (0..length).for_each(|at| unsafe { results.add(at).write(op(*xs.add(at * x_step), *ys.add(at * y_step))) });
        Some(result)
    }

    /// A vector of any type with a copy of `items`.
    pub fn copy_vector<T: Element>(&self, ty: Type, items: &[T]) -> Sexp {
        let vector = self.unfilled_vector(ty, items.len());
        vector.set_many(0, items);
        vector
    }

    /// A list, expression vector or character vector of `items`.
    pub fn collect_objects(&self, ty: Type, items: impl IntoIterator<Item = Sexp>) -> Sexp {
        self.collect_vector(ty, items)
    }
}
