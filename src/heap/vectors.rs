//! Lengths and typed views of a vector's data. A view of the wrong type raises an R error.

use super::layout::{Flag, Sexp, Type, VectorHeader};
use super::{Complex, altrep};

/// What a vector's data are made of.
pub trait Element: Copy + 'static {
    /// The usual type of a vector of these.
    const TYPE: Type;

    #[inline(always)]
    fn is_stored_in(ty: Type) -> bool {
        ty == Self::TYPE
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
}

macro_rules! views {
    ($($(#[$doc:meta])* $element:ty: $read:ident, $write:ident;)*) => {$(
        $(#[$doc])*
        #[inline]
        pub fn $read<'a>(self) -> &'a [$element] {
            self.slice()
        }

        #[inline]
        pub fn $write<'a>(self) -> &'a mut [$element] {
            self.slice_mut()
        }
    )*};
}

impl Sexp {
    #[inline(always)]
    pub(super) fn vector_header<'a>(self) -> &'a VectorHeader {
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
        self.header().extra.get() as usize
    }

    /// Shrinks or regrows an ordinary vector within its capacity.
    pub fn set_len(self, length: usize) {
        assert!(self.ty().has_data() && !self.flag(Flag::ALTREP) && length <= self.capacity());
        self.vector_header().length.set(length);
        self.set_flag(Flag::SCALAR, length == 1 && self.ty().is_atomic());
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

    /// The data and length, if the elements are `T`s. `NULL` is an empty vector of any type.
    #[inline(always)]
    fn parts<T: Element>(self, writable: bool) -> (*mut T, usize) {
        if T::is_stored_in(self.ty()) && !self.flag(Flag::ALTREP) {
            (self.plain_data(), self.plain_len())
        } else {
            self.unusual_parts(writable)
        }
    }

    #[cold]
    fn unusual_parts<T: Element>(self, writable: bool) -> (*mut T, usize) {
        if self.is_nil() {
            (std::ptr::dangling_mut(), 0)
        } else if !T::is_stored_in(self.ty()) {
            error!("invalid type '{}' where a vector like '{}' is needed", self.ty(), T::TYPE).raise()
        } else {
            match altrep::length(self) {
                0 => (std::ptr::dangling_mut(), 0),
                length => (altrep::view(self, writable).cast(), length),
            }
        }
    }

    #[inline(always)]
    pub fn slice<'a, T: Element>(self) -> &'a [T] {
        let (data, length) = self.parts(false);
        // SAFETY: `parts` checked the element type.
        unsafe { std::slice::from_raw_parts(data, length) }
    }

    /// The data to write to. Elements of a list are stored with [`Sexp::set_elt`], which counts references.
    #[inline(always)]
    pub fn slice_mut<'a, T: Element>(self) -> &'a mut [T] {
        let (data, length) = self.parts(true);
        // SAFETY: `parts` checked the element type; callers write only to vectors that they own.
        unsafe { std::slice::from_raw_parts_mut(data, length) }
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
    #[inline]
    pub fn elts<'a>(self) -> &'a [Sexp] {
        self.slice()
    }

    /// One element, read without expanding an ALTREP object.
    #[inline(always)]
    pub fn get<T: Element>(self, index: usize) -> T {
        if self.flag(Flag::ALTREP) && T::is_stored_in(self.ty()) {
            altrep::element(self, index)
        } else {
            self.slice()[index]
        }
    }

    /// One element of a character vector, list or expression vector.
    #[inline]
    pub fn elt(self, index: usize) -> Sexp {
        self.get(index)
    }

    #[inline]
    pub fn set_elt(self, index: usize, value: Sexp) {
        if self.flag(Flag::ALTREP) {
            return altrep::set_element(self, index, value);
        }
        let slot = &mut self.slice_mut::<Sexp>()[index];
        if self.ty() == Type::String {
            debug_assert!(value.ty() == Type::Char, "a character vector cannot hold a {}", value.ty());
            *slot = value;
        } else {
            std::mem::replace(slot, value.retain()).release();
        }
    }
}
