//! The release of R that a runtime follows, and everything that differs between releases.
//!
//! Only changed answers are listed. What a release merely added exists at every level.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Release {
    pub major: u8,
    pub minor: u8,
    pub patch: u8,
}

/// Lists each change with the minor version of R 4 that made it. Rust asks `Heap::follows`, and R asks `.follows`.
macro_rules! changes {
    ($($(#[$doc:meta])* $name:ident = $minor:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Change { $($(#[$doc])* $name),* }

        impl Change {
            pub fn from_name(name: &str) -> Option<Self> {
                match name { $(stringify!($name) => Some(Self::$name),)* _ => None }
            }

            const fn minor(self) -> u8 {
                match self { $(Self::$name => $minor),* }
            }
        }
    };
}

changes! {
    /// The error for a missing S4 method names the arguments beside their classes.
    SignaturesNameArguments = 3,
    /// `memDecompress` tells data in zlib's format by its first bytes.
    ZlibIsRecognised = 4,
    /// An operand of `&&` or `||` with several elements is an error.
    LongConditionIsError = 3,
    /// `@` on an object with neither slots nor a method says that it has no method.
    SlotAccessIsGeneric = 3,
    /// `UseMethod` no longer copies the generic's local variables into the method's frame.
    MethodsGetNoLocals = 4,
    /// An object of type `S4SXP` without the S4 bit has the type `object`.
    ObjectType = 4,
    /// Evaluating a missing argument signals a `missingArgError`.
    MissingArgumentIsClassed = 5,
    /// `is.atomic(NULL)` is false.
    NullIsNotAtomic = 4,
}

impl Release {
    /// The last patch of each release that rsub can follow.
    const SUPPORTED: [Self; 5] = [Self::new(2, 3), Self::new(3, 3), Self::new(4, 3), Self::new(5, 3), Self::NEWEST];
    pub const NEWEST: Self = Self::new(6, 1);

    const fn new(minor: u8, patch: u8) -> Self {
        Self { major: 4, minor, patch }
    }

    /// Reads `4.5.1`, or `4.5` for its last patch. `None` if rsub cannot follow it.
    pub fn parse(text: &str) -> Option<Self> {
        let numbers: Vec<u8> = text.trim().split('.').map(|part| part.parse().ok()).collect::<Option<_>>()?;
        let last = Self::SUPPORTED.into_iter().find(|release| numbers.starts_with(&[release.major, release.minor]))?;
        match numbers[2..] {
            [] => Some(last),
            [patch] => Some(Self { patch, ..last }),
            _ => None,
        }
    }

    pub fn has(self, change: Change) -> bool {
        self.minor >= change.minor()
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}.{}", self.major, self.minor, self.patch)
    }
}
