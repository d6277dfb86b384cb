//! The types of R objects.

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

/// Whether a type is one of several. A test of one bit is shorter than what `matches!` becomes.
macro_rules! among {
    ($ty:expr, $($variant:ident)|*) => { (0u32 $(| 1 << Type::$variant as u32)*) >> $ty as u32 & 1 != 0 };
}

impl Type {
    #[inline]
    pub const fn is_atomic(self) -> bool {
        among!(self, Logical | Integer | Real | Complex | String | Raw)
    }

    /// A list or an expression vector.
    #[inline]
    pub const fn is_list(self) -> bool {
        matches!(self, Self::List | Self::Expression)
    }

    #[inline]
    pub const fn is_vector(self) -> bool {
        among!(self, Logical | Integer | Real | Complex | String | Raw | List | Expression)
    }

    /// A cons cell: a pairlist, a call or `...`.
    #[inline]
    pub const fn is_cons(self) -> bool {
        among!(self, Pairlist | Language | Dots)
    }

    /// A cons cell or `NULL`.
    #[inline]
    pub const fn is_pairlist(self) -> bool {
        among!(self, Nil | Pairlist | Language | Dots)
    }

    #[inline]
    pub const fn is_function(self) -> bool {
        among!(self, Closure | Builtin | Special)
    }

    /// Logical, integer or double.
    #[inline]
    pub const fn is_number(self) -> bool {
        among!(self, Logical | Integer | Real)
    }

    /// Whether the header is followed by a length and data, rather than by three pointers.
    #[inline]
    pub const fn has_data(self) -> bool {
        among!(self, Logical | Integer | Real | Complex | String | Raw | List | Expression | Char | WeakRef)
    }

    /// Whether the data are pointers to objects.
    #[inline]
    pub const fn holds_objects(self) -> bool {
        among!(self, String | List | Expression | WeakRef)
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
