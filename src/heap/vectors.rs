//! Lengths and single elements of vectors. An access of the wrong type raises an R error.

use super::layout::VectorHeader;
use super::view::in_use;
use super::{Complex, Flag, Sexp, Type, View, ViewMut, altrep};

/// What a vector's data are made of.
pub trait Element: Copy + 'static {
    /// The usual type of a vector of these.
    const TYPE: Type;

    #[inline(always)]
    fn is_stored_in(ty: Type) -> bool {
        ty == Self::TYPE
    }

    /// The element as an object, if it is one.
    #[inline(always)]
    fn object(self) -> Option<Sexp> {
        None
    }
}

impl Element for f64 {
    const TYPE: Type = Type::Real;
}

impl Element for Complex {
    const TYPE: Type = Type::Complex;
}

impl Element for i32 {
    const TYPE: Type = Type::Integer;

    #[inline(always)]
    fn is_stored_in(ty: Type) -> bool {
        matches!(ty, Type::Integer | Type::Logical)
    }
}

impl Element for u8 {
    const TYPE: Type = Type::Raw;

    #[inline(always)]
    fn is_stored_in(ty: Type) -> bool {
        matches!(ty, Type::Raw | Type::Char)
    }
}

impl Element for Sexp {
    const TYPE: Type = Type::List;

    #[inline(always)]
    fn is_stored_in(ty: Type) -> bool {
        ty.holds_objects()
    }

    #[inline(always)]
    fn object(self) -> Option<Sexp> {
        Some(self)
    }
}

macro_rules! views {
    ($($(#[$doc:meta])* $element:ty: $read:ident, $write:ident;)*) => {$(
        $(#[$doc])*
        #[inline(always)]
        pub fn $read(self) -> View<$element> {
            self.slice()
        }

        #[inline]
        pub fn $write(self) -> ViewMut<$element> {
            self.slice_mut()
        }
    )*};
}

impl Sexp {
    #[inline(always)]
    pub(super) fn vector_header(&self) -> &VectorHeader {
        // SAFETY: every object is at least this large, and callers use it only for ordinary vectors.
        unsafe { &*self.0.cast() }
    }

    /// Where the data of an ordinary vector start.
    #[inline(always)]
    pub fn plain_data<T>(self) -> *mut T {
        self.0.wrapping_byte_add(size_of::<VectorHeader>()).cast()
    }

    /// The length of an ordinary vector.
    #[inline(always)]
    pub fn plain_len(self) -> usize {
        self.vector_header().length.get()
    }

    /// The number of elements of a vector or a pairlist, 0 for `NULL`, and 1 for anything else.
    #[inline]
    pub fn len(self) -> usize {
        if self.ty().has_data() && !self.flag(Flag::ALTREP) { self.plain_len() } else { self.unusual_len() }
    }

    fn unusual_len(self) -> usize {
        match self.ty() {
            Type::Nil => 0,
            ty if ty.is_cons() => self.cells().count(),
            ty if ty.has_data() => altrep::length(self),
            _ => 1,
        }
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// How many elements an ordinary vector has room for.
    #[inline]
    pub fn capacity(self) -> usize {
        if self.named_symbol().is_some() { self.plain_len() } else { self.header().extra.get() as usize }
    }

    /// Shrinks or regrows an ordinary vector within its capacity.
    pub fn set_len(self, length: usize) {
        assert!(self.ty().has_data() && !self.flag(Flag::ALTREP) && length <= self.capacity());
        self.vector_header().length.set(length);
        self.set_layout_flag(Flag::SCALAR, length == 1 && self.ty().is_atomic());
    }

    /// `TRUELENGTH`, a word that packages use as they please.
    #[inline]
    pub fn true_len(self) -> isize {
        if self.ty().has_data() && !self.flag(Flag::ALTREP) { self.vector_header().true_length.get() } else { 0 }
    }

    #[inline]
    pub fn set_true_len(self, value: isize) {
        assert!(self.ty().has_data() && !self.flag(Flag::ALTREP));
        self.vector_header().true_length.set(value);
        self.header().info.set(self.header().info.get() | Flag::HAS_TRUE_LENGTH.0);
    }

    /// Whether the word before the data was written other than by `set_true_len`.
    pub fn has_stray_true_len(self) -> bool {
        self.true_len() != 0 && !self.flag(Flag::HAS_TRUE_LENGTH)
    }

    views! {
        /// The data of an integer or logical vector.
        i32: ints, ints_mut;
        f64: reals, reals_mut;
        Complex: complexes, complexes_mut;
        /// The data of a raw vector, or the bytes of a string as stored.
        u8: bytes, bytes_mut;
    }

    /// The elements of a character vector, list or expression vector.
    #[inline(always)]
    pub fn elts(self) -> View<Sexp> {
        self.slice()
    }

    /// One element of a character vector, list or expression vector.
    #[inline(always)]
    pub fn elt(self, index: usize) -> Sexp {
        self.get(index)
    }

    /// One element of an integer or logical vector.
    #[inline(always)]
    pub fn int(self, index: usize) -> i32 {
        self.get(index)
    }

    #[inline(always)]
    pub fn real(self, index: usize) -> f64 {
        self.get(index)
    }

    #[inline(always)]
    fn has_plain_element<T: Element>(self, index: usize) -> bool {
        T::is_stored_in(self.ty()) && !self.flag(Flag::ALTREP) && index < self.plain_len()
    }

    /// One element, read without expanding an ALTREP object.
    #[inline(always)]
    pub fn get<T: Element>(self, index: usize) -> T {
        if !self.has_plain_element::<T>(index) || self.is_being_written() {
            return self.get_unusual(index);
        }
        // SAFETY: the type and the index were checked.
        unsafe { self.plain_data::<T>().add(index).read() }
    }

    #[cold]
    fn get_unusual<T: Element>(self, index: usize) -> T {
        let element = match self.flag(Flag::ALTREP) && T::is_stored_in(self.ty()) {
            true => (index < self.len()).then(|| altrep::element(self, index)),
            false => self.slice().get(index).copied(),
        };
        element.unwrap_or_else(|| error!("subscript out of bounds").raise())
    }

    /// Stores one element. A list moves the reference count from the old one to the new.
    #[inline(always)]
    pub fn set<T: Element>(self, index: usize, value: T) {
        if !self.has_plain_element::<T>(index) || self.is_viewed() {
            return self.set_unusual(index, value);
        }
        // SAFETY: the type and the index were checked, and there is no view.
        let old = unsafe { self.replace_element(index, value) };
        if let (Some(old), Some(new), true) = (old.object(), value.object(), self.ty() != Type::String) {
            new.retain();
            old.release();
        }
    }

    #[cold]
    fn set_unusual<T: Element>(self, index: usize, value: T) {
        if self.is_viewed() {
            in_use();
        } else if !T::is_stored_in(self.ty()) || index >= self.len() {
            error!("cannot store element {} of this {}", index + 1, self.ty()).raise();
        }
        altrep::set_element(self, index, value);
    }

    #[inline(always)]
    pub fn set_elt(self, index: usize, value: Sexp) {
        self.set(index, value);
    }

    /// Stores a list's element with no counting, for a link that is not a value.
    #[inline]
    pub fn link_elt(self, index: usize, value: Sexp) {
        assert!(self.has_plain_element::<Sexp>(index) && !self.is_viewed());
        // SAFETY: as was just checked.
        unsafe { self.replace_element(index, value) };
    }

    /// The one way that an element which may be a pointer is stored. Gives the old one.
    ///
    /// # Safety
    /// This must be an ordinary vector of `T`s with room for `index`. Only foreign code may store while it is viewed.
    #[inline(always)]
    pub unsafe fn replace_element<T: Element>(self, index: usize, value: T) -> T {
        if value.object().is_some() {
            self.note_store();
        }
        // SAFETY: the caller's promise.
        unsafe { self.plain_data::<T>().add(index).replace(value) }
    }

    /// Copies elements from another ordinary atomic vector of its type, or says that they are not such vectors.
    #[inline]
    pub fn copy_atoms(self, start: usize, from: Sexp, from_start: usize, count: usize) -> bool {
        let (ty, size) = (self.ty(), self.ty().element_size());
        let has = |x: Sexp, start: usize| x.is_plain(ty) && count <= x.plain_len() && start <= x.plain_len() - count;
        let is_possible = ty.is_atomic() && has(self, start) && has(from, from_start);
        (is_possible && !self.is_viewed() && !from.is_being_written()) && {
            self.note_store();
            // SAFETY: the types and the ranges were checked, and nothing borrows what is written.
            unsafe {
                self.plain_data::<u8>()
                    .add(start * size)
                    .copy_from(from.plain_data::<u8>().add(from_start * size), count * size)
            };
            true
        }
    }

    /// Stores `items` from `start` on, as `set` would.
    #[inline]
    pub fn set_many<T: Element>(self, start: usize, items: &[T]) {
        let is_counted = self.ty().holds_objects() && self.ty() != Type::String;
        if items.len() < 3 || is_counted || self.is_viewed() || !self.has_plain_element::<T>(start + items.len() - 1) {
            return items.iter().zip(start..).for_each(|(&item, index)| self.set(index, item));
        }
        self.note_store();
        // SAFETY: the range was checked, and `items` cannot be part of a vector that has no view.
        unsafe { self.plain_data::<T>().add(start).copy_from_nonoverlapping(items.as_ptr(), items.len()) };
    }

    /// The position of the first element of an ordinary list or character vector that is this very object.
    #[inline(always)]
    pub fn position_of(self, wanted: Sexp) -> Option<usize> {
        (self.ty().holds_objects() && !self.flag(Flag::ALTREP)).then_some(())?;
        // SAFETY: the type was checked, and the slice lasts only for the search.
        let elements = unsafe { std::slice::from_raw_parts(self.plain_data::<Sexp>(), self.plain_len()) };
        elements.iter().position(|&element| element == wanted)
    }
}
