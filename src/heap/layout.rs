//! The object header, which is GNU R 4's because package binaries read it inline.

use std::cell::{Cell, UnsafeCell};

macro_rules! types {
    ($($variant:ident = $code:literal, $name:literal;)*) => {
        /// What `TYPEOF` reports.
        #[repr(u8)]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Type { $($variant = $code),* }

        impl Type {
            pub fn from_code(code: u32) -> Option<Self> {
                match code { $($code => Some(Self::$variant),)* _ => None }
            }

            /// The type that `typeof` calls `name`.
            pub fn from_name(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$variant),)*
                    "numeric" => Some(Self::Real),
                    "name" => Some(Self::Symbol),
                    _ => None,
                }
            }

            /// What `typeof` calls it.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name),* }
            }
        }
    };
}

types! {
    Nil = 0, "NULL"; Symbol = 1, "symbol"; Pairlist = 2, "pairlist"; Closure = 3, "closure";
    Environment = 4, "environment"; Promise = 5, "promise"; Language = 6, "language"; Special = 7, "special";
    Builtin = 8, "builtin"; Char = 9, "char"; Logical = 10, "logical"; Integer = 13, "integer"; Real = 14, "double";
    Complex = 15, "complex"; String = 16, "character"; Dots = 17, "..."; Any = 18, "any"; List = 19, "list";
    Expression = 20, "expression"; Bytecode = 21, "bytecode"; ExternalPtr = 22, "externalptr";
    WeakRef = 23, "weakref"; Raw = 24, "raw"; S4 = 25, "S4";
}

impl Type {
    #[inline]
    pub const fn is_atomic(self) -> bool {
        matches!(self, Self::Logical | Self::Integer | Self::Real | Self::Complex | Self::String | Self::Raw)
    }

    /// A list or an expression vector.
    #[inline]
    pub const fn is_list(self) -> bool {
        matches!(self, Self::List | Self::Expression)
    }

    #[inline]
    pub const fn is_vector(self) -> bool {
        self.is_atomic() || self.is_list()
    }

    /// A cons cell: a pairlist, a call or `...`.
    #[inline]
    pub const fn is_cons(self) -> bool {
        matches!(self, Self::Pairlist | Self::Language | Self::Dots)
    }

    #[inline]
    pub const fn is_function(self) -> bool {
        matches!(self, Self::Closure | Self::Builtin | Self::Special)
    }

    /// Logical, integer or double.
    #[inline]
    pub const fn is_number(self) -> bool {
        matches!(self, Self::Logical | Self::Integer | Self::Real)
    }

    /// Whether the header is followed by a length and data, rather than by three pointers.
    #[inline]
    pub const fn has_data(self) -> bool {
        self.is_vector() || matches!(self, Self::Char | Self::WeakRef)
    }

    /// Whether the data are pointers to objects.
    #[inline]
    pub const fn holds_objects(self) -> bool {
        matches!(self, Self::String | Self::List | Self::Expression | Self::WeakRef)
    }

    #[inline]
    pub const fn element_size(self) -> usize {
        match self {
            Self::Raw | Self::Char => 1,
            Self::Logical | Self::Integer => 4,
            Self::Complex => 16,
            _ => 8,
        }
    }
}

impl std::fmt::Display for Type {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name())
    }
}

/// A bit of the info word. Bits 8 to 23 are `LEVELS`; bits 28 to 31, the collector's in GNU R, are our own.
#[derive(Clone, Copy)]
pub struct Flag(pub(super) u32);

impl Flag {
    const fn level(bit: u32) -> Self {
        Self(1 << (8 + bit))
    }
    pub const SCALAR: Self = Self(1 << 5);
    pub const OBJECT: Self = Self(1 << 6);
    pub const ALTREP: Self = Self(1 << 7);
    pub const DEBUG: Self = Self(1 << 25);
    pub const TRACE: Self = Self(1 << 26);
    pub const STEP: Self = Self(1 << 27);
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
    pub const BASE_FRAME: Self = Self(1 << 28);
    /// On a symbol that has ever been bound outside base. Looking up any other goes straight to base.
    pub const SHADOWED: Self = Self(1 << 28);
    /// On a symbol that the base library has been asked for.
    pub const BASE_LOADED: Self = Self(1 << 29);
    /// On a promise for a default argument. It does not count as a reference to its own frame.
    pub const DEFAULT: Self = Self(1 << 28);
    /// On a vector whose true length has been set, which tells that from a stray write.
    pub(super) const HAS_TRUE_LENGTH: Self = Self(1 << 30);
    /// On `NA_STRING`.
    pub(super) const NA: Self = Self(1 << 28);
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
    pub(super) references: Word<u16>,
    pub(super) unused: Word<u16>,
    pub(super) attributes: Word<Sexp>,
    /// The byte that the collector sets while the object is reachable.
    pub(super) mark: Word<*mut u8>,
    /// A vector's capacity in elements, a symbol's hash and identity, or a function's native code.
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

static ALWAYS_MARKED: u8 = 1;
static NIL: Constant = Constant::new(Type::Nil, Sexp::NIL);
static UNBOUND: Constant = Constant::new(Type::Symbol, Sexp::UNBOUND);
static MISSING: Constant = Constant::new(Type::Symbol, Sexp::MISSING);

const FROZEN: u16 = u16::MAX;
const TYPE_BITS: u32 = 31;

impl Constant {
    const fn new(ty: Type, value: Sexp) -> Self {
        let header = Header {
            info: Word::new(ty as u32 | Flag::SHADOWED.0 | Flag::BASE_LOADED.0),
            references: Word::new(FROZEN),
            unused: Word::new(0),
            attributes: Word::new(Sexp::NIL),
            mark: Word::new((&raw const ALWAYS_MARKED).cast_mut()),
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
    pub const NULL_POINTER: Self = Self(std::ptr::null_mut());

    #[inline(always)]
    pub(super) fn header<'a>(self) -> &'a Header {
        // SAFETY: a `Sexp` points to a reachable object; see the module's rule.
        unsafe { &*self.0 }
    }

    #[inline(always)]
    pub fn address(self) -> usize {
        self.0 as usize
    }

    pub fn from_address(address: usize) -> Self {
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

    /// Retypes an object in place. The two types must have the same layout.
    pub fn set_type(self, ty: Type) {
        assert!(self.ty().has_data() == ty.has_data(), "cannot change an object from {} to {ty}", self.ty());
        let (old, header) = (self.ty(), self.header());
        if ty.has_data() && !self.flag(Flag::ALTREP) {
            header.extra.set(header.extra.get() * old.element_size() as u64 / ty.element_size() as u64);
        }
        header.info.set(header.info.get() & !TYPE_BITS | ty as u32);
    }

    #[inline(always)]
    pub fn flag(self, flag: Flag) -> bool {
        self.header().info.get() & flag.0 != 0
    }

    #[inline(always)]
    pub fn set_flag(self, flag: Flag, on: bool) {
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
            self.header().attributes.set(list);
        }
    }

    /// How many variables and containers hold this. The count may be too high, never too low.
    #[inline(always)]
    pub fn references(self) -> u16 {
        self.header().references.get()
    }

    /// Counts one more holder, which keeps others from changing the object in place.
    #[inline(always)]
    pub fn retain(self) -> Self {
        let count = self.references();
        if count != FROZEN {
            self.header().references.set(count + 1);
        }
        self
    }

    /// Undoes one [`Sexp::retain`].
    #[inline(always)]
    pub fn release(self) {
        let count = self.references().wrapping_sub(1);
        if count < FROZEN - 1 {
            self.header().references.set(count);
        }
    }

    /// Marks the object as never to be changed in place.
    #[inline]
    pub fn frozen(self) -> Self {
        if self.references() != FROZEN {
            self.header().references.set(FROZEN);
        }
        self
    }
}
