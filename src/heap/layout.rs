//! The object header, which is GNU R 4's because package binaries read it inline.

use super::{Mark, Type};
use std::cell::{Cell, UnsafeCell};

/// A bit of the info word. Bits 8 to 23 are `LEVELS`; bits 28 to 31, the collector's in GNU R, are our own.
///
/// The second word has a bit for each type on which code outside the heap may set it. It has none for the flags that
/// say how an object lies in memory.
#[derive(Clone, Copy)]
pub struct Flag(pub(super) u32, u32);

const ANY_TYPE: u32 = u32::MAX;
const NO_TYPE: u32 = 0;

const fn only(ty: Type) -> u32 {
    1 << ty as u32
}

impl Flag {
    const fn level(bit: u32) -> Self {
        Self(1 << (8 + bit), ANY_TYPE)
    }

    #[inline(always)]
    pub(super) fn may_be_set_on(self, ty: Type) -> bool {
        self.1 == ANY_TYPE || self.1 & only(ty) != 0
    }

    pub const SCALAR: Self = Self(1 << 5, NO_TYPE);
    pub const OBJECT: Self = Self(1 << 6, ANY_TYPE);
    pub const ALTREP: Self = Self(1 << 7, NO_TYPE);
    pub const DEBUG: Self = Self(1 << 25, ANY_TYPE);
    pub const TRACE: Self = Self(1 << 26, ANY_TYPE);
    pub const STEP: Self = Self(1 << 27, ANY_TYPE);
    pub const S4: Self = Self::level(4);
    pub const GROWABLE: Self = Self::level(5);
    /// On a frame or a binding.
    pub const LOCKED: Self = Self::level(14);
    /// On a binding.
    pub const ACTIVE: Self = Self::level(15);
    /// On the binding of an argument that the caller left out.
    pub const MISSING: Self = Self::level(0);
    /// On the symbols `..1`, `..2` and so on.
    pub const DOT_DOT: Self = Self::level(0);
    /// On a promise that is being forced.
    pub const SEEN: Self = Self::level(0);
    /// On the two environments whose bindings are held by the symbols themselves.
    pub const BASE_FRAME: Self = Self(1 << 28, NO_TYPE);
    /// On an environment that a remembered lookup has passed.
    pub const SEARCHED: Self = Self(1 << 29, only(Type::Environment));
    /// On the global and base environments, from which base is always reached.
    pub const OUTERMOST: Self = Self(1 << 30, NO_TYPE);
    /// On a cell of a call that has been compiled.
    pub const COMPILED: Self = Self(1 << 30, only(Type::Language) | only(Type::Pairlist) | only(Type::Nil));
    /// On a symbol that has ever been bound outside base. Looking up any other goes straight to base.
    pub const SHADOWED: Self = Self(1 << 28, only(Type::Symbol));
    /// On a symbol that the base library has been asked for.
    pub const BASE_LOADED: Self = Self(1 << 29, only(Type::Symbol));
    /// On a promise for a default argument. It does not count as a reference to its own frame.
    pub const DEFAULT: Self = Self(1 << 28, only(Type::Promise));
    /// On a vector whose true length has been set, which tells that from a stray write.
    pub(super) const HAS_TRUE_LENGTH: Self = Self(1 << 30, NO_TYPE);
    /// On `NA_STRING`.
    pub(super) const NA: Self = Self(1 << 28, NO_TYPE);
    /// On a string that is a symbol's name. Its spare word is then that symbol.
    pub(super) const NAMES_SYMBOL: Self = Self(1 << 29, NO_TYPE);
    /// On a cell that was freed under the verifier.
    pub(super) const FREED: Self = Self(1 << 31, NO_TYPE);
}

/// A `Cell` that needs no alignment, since the checking mode makes a vector end exactly where its page does.
#[repr(C, packed)]
pub(super) struct Word<T>(UnsafeCell<T>);

impl<T: Copy> Word<T> {
    #[inline(always)]
    pub const fn new(value: T) -> Self {
        Self(UnsafeCell::new(value))
    }

    #[inline(always)]
    pub fn get(&self) -> T {
        // SAFETY: as for a `Cell`, nothing refers to the inside.
        unsafe { UnsafeCell::raw_get(&raw const self.0).read_unaligned() }
    }

    #[inline(always)]
    pub fn set(&self, value: T) {
        // SAFETY: as above.
        unsafe { UnsafeCell::raw_get(&raw const self.0).write_unaligned(value) }
    }
}

#[repr(C)]
pub struct Header {
    pub(super) info: Word<u32>,
    /// The reference count, and above it the number of views.
    pub(super) counts: Word<u32>,
    pub(super) attributes: Word<Sexp>,
    pub(super) mark: Word<*const Mark>,
    /// A vector's capacity in elements, the number of a builtin or of compiled code, or what `symbols` and `frames`
    /// keep there.
    pub(super) extra: Word<u64>,
}

/// A cons cell, or any other object of three pointers.
#[repr(C)]
pub(super) struct Node {
    pub header: Header,
    pub fields: [Cell<Sexp>; 3],
}

/// What comes before a vector's data.
#[repr(C)]
pub(super) struct VectorHeader {
    pub header: Header,
    pub length: Word<usize>,
    pub true_length: Word<isize>,
}

/// A pointer to an R object: C's `SEXP`.
#[repr(transparent)]
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Sexp(pub(super) *mut Header);

/// An object that all runtimes share. It is marked and frozen from the start, so nothing ever writes to it.
#[repr(transparent)]
struct Constant(UnsafeCell<Node>);

// SAFETY: never written, as above.
unsafe impl Sync for Constant {}

static ALWAYS_MARKED: Mark = Mark::of_constant();
static NIL: Constant = Constant::new(Type::Nil, Sexp::NIL);
static UNBOUND: Constant = Constant::new(Type::Symbol, Sexp::UNBOUND);
static MISSING: Constant = Constant::new(Type::Symbol, Sexp::MISSING);

const FROZEN: u16 = u16::MAX;
const TYPE_BITS: u32 = 31;

impl Constant {
    const fn new(ty: Type, value: Sexp) -> Self {
        let header = Header {
            info: Word::new(ty as u32 | Flag::SHADOWED.0 | Flag::BASE_LOADED.0),
            counts: Word::new(FROZEN as u32),
            attributes: Word::new(Sexp::NIL),
            mark: Word::new(&raw const ALWAYS_MARKED),
            extra: Word::new(0),
        };
        Self(UnsafeCell::new(Node { header, fields: [Cell::new(Sexp::NIL), Cell::new(value), Cell::new(Sexp::NIL)] }))
    }
}

impl Sexp {
    pub const NIL: Self = Self(&raw const NIL as *mut Header);
    /// `R_UnboundValue`.
    pub const UNBOUND: Self = Self(&raw const UNBOUND as *mut Header);
    /// `R_MissingArg`, the empty symbol.
    pub const MISSING: Self = Self(&raw const MISSING as *mut Header);
    /// C's null pointer, which is not an object.
    pub(super) const NULL_POINTER: Self = Self(std::ptr::null_mut());

    /// # Safety
    /// It is not an object. It may only be compared, or handed to C.
    pub const unsafe fn null_pointer() -> Self {
        Self::NULL_POINTER
    }

    #[inline(always)]
    pub(super) fn header(&self) -> &Header {
        // SAFETY: a `Sexp` points to a reachable object; see the module's rule.
        unsafe { &*self.0 }
    }

    #[inline(always)]
    pub fn address(self) -> usize {
        self.0 as usize
    }

    /// # Safety
    /// The address must be null, or that of an object for as long as the result is used as one.
    pub unsafe fn from_address(address: usize) -> Self {
        Self(address as *mut Header)
    }

    #[inline(always)]
    pub fn is_null_pointer(self) -> bool {
        self.0.is_null()
    }

    #[inline(always)]
    pub fn is_nil(self) -> bool {
        self == Self::NIL
    }

    /// `None` for `NULL`.
    #[inline(always)]
    pub fn non_nil(self) -> Option<Self> {
        (!self.is_nil()).then_some(self)
    }

    /// Whether all runtimes share this object, so that nothing may write to it.
    #[inline]
    pub fn is_constant(self) -> bool {
        std::ptr::eq(self.header().mark.get(), &ALWAYS_MARKED)
    }

    #[inline(always)]
    pub fn ty(self) -> Type {
        // SAFETY: the type bits are only ever written from a `Type`.
        unsafe { std::mem::transmute((self.header().info.get() & TYPE_BITS) as u8) }
    }

    /// Whether this has type `ty` and is not an ALTREP object, in one test.
    #[inline(always)]
    pub fn is_plain(self, ty: Type) -> bool {
        self.header().info.get() & (TYPE_BITS | Flag::ALTREP.0) == ty as u32
    }

    /// Whether this is an ordinary vector of type `ty` with one element and no attributes.
    #[inline(always)]
    pub fn is_bare_scalar(self, ty: Type) -> bool {
        self.header().info.get() & 0xFF == ty as u32 | Flag::SCALAR.0 && self.attributes().is_nil()
    }

    /// The type of an ordinary vector with one element and no attributes.
    #[inline(always)]
    pub fn bare_scalar_type(self) -> Option<Type> {
        (self.header().info.get() & 0xE0 == Flag::SCALAR.0 && self.attributes().is_nil()).then(|| self.ty())
    }

    /// The element of an ordinary vector of type `ty` with one element and no attributes.
    #[inline(always)]
    pub fn bare<T: super::Element>(self, ty: Type) -> Option<T> {
        // SAFETY: it has an element of this type, which nothing is writing.
        (T::is_stored_in(ty) && self.is_bare_scalar(ty) && !self.is_being_written())
            .then(|| unsafe { self.plain_data::<T>().read() })
    }

    /// Whether evaluating it gives itself.
    #[inline(always)]
    pub fn is_self_evaluating(self) -> bool {
        !matches!(self.ty(), Type::Symbol | Type::Language | Type::Promise | Type::Dots)
    }

    /// Makes a cons cell a pairlist, a call or `...`.
    #[inline]
    pub fn set_type(self, ty: Type) {
        assert!(self.ty().is_cons() && ty.is_cons(), "cannot change an object from {} to {ty}", self.ty());
        self.header().info.set(self.header().info.get() & !TYPE_BITS | ty as u32);
    }

    /// Retypes an object in place: `SET_TYPEOF`.
    ///
    /// # Safety
    /// What the object holds must make sense as the new type by the time that anything reads it.
    pub unsafe fn reinterpret(self, ty: Type) {
        assert!(self.ty().has_data() == ty.has_data(), "cannot change an object from {} to {ty}", self.ty());
        let (old, header) = (self.ty(), self.header());
        assert!(!self.is_constant(), "cannot change the type of a shared constant");
        if ty.has_data() && !self.flag(Flag::ALTREP) {
            header.extra.set(header.extra.get() * old.element_size() as u64 / ty.element_size() as u64);
        } else if !ty.has_data() && ty != old {
            header.extra.set(0);
        }
        header.info.set(header.info.get() & !TYPE_BITS | ty as u32);
    }

    #[inline(always)]
    pub fn flag(self, flag: Flag) -> bool {
        self.header().info.get() & flag.0 != 0
    }

    #[inline(always)]
    pub fn set_flag(self, flag: Flag, on: bool) {
        assert!(flag.may_be_set_on(self.ty()), "this flag means something else on this type");
        self.set_layout_flag(flag, on);
    }

    /// Also sets those that say how the object lies in memory.
    #[inline(always)]
    pub(super) fn set_layout_flag(self, flag: Flag, on: bool) {
        let info = &self.header().info;
        if self.flag(flag) != on && !self.is_constant() {
            info.set(info.get() ^ flag.0);
        }
    }

    /// Whether it has a class attribute.
    #[inline(always)]
    pub fn is_object(self) -> bool {
        self.flag(Flag::OBJECT)
    }

    /// The general-purpose bits: `LEVELS`.
    #[inline]
    pub fn level_bits(self) -> u16 {
        (self.header().info.get() >> 8) as u16
    }

    pub fn set_level_bits(self, bits: u16) {
        let info = &self.header().info;
        if !self.is_constant() {
            info.set(info.get() & !0x00FF_FF00 | u32::from(bits) << 8);
        }
    }

    /// The attributes as stored: a tagged pairlist.
    #[inline(always)]
    pub fn attributes(self) -> Sexp {
        self.header().attributes.get()
    }

    /// Stores the attribute list as it is, leaving the object bit alone.
    #[inline]
    pub fn set_attributes(self, list: Sexp) {
        if !self.is_constant() {
            self.note_store();
            self.header().attributes.set(list);
        }
    }

    /// How many variables and containers hold this. The count may be too high, never too low. A view counts as many.
    #[inline(always)]
    pub fn references(self) -> u32 {
        self.header().counts.get()
    }

    /// Counts one more holder, which keeps others from changing the object in place.
    #[inline(always)]
    pub fn retain(self) -> Self {
        let counts = self.references();
        if counts as u16 != FROZEN {
            self.header().counts.set(counts + 1);
        }
        self
    }

    /// Undoes one [`Sexp::retain`].
    #[inline(always)]
    pub fn release(self) {
        let counts = self.references().wrapping_sub(1);
        if (counts as u16) < FROZEN - 1 {
            self.header().counts.set(counts);
        }
    }

    #[inline]
    pub fn is_frozen(self) -> bool {
        self.references() as u16 == FROZEN
    }

    /// Marks the object as never to be changed in place.
    #[inline]
    pub fn frozen(self) -> Self {
        if !self.is_frozen() {
            self.header().counts.set(self.references() | u32::from(FROZEN));
        }
        self
    }
}
