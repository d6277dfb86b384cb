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
    /// `R_NewHashedEnv` takes its size as a C integer, and not as an object.
    TableSizeIsInt = 3,
    /// The error for a missing S4 method names the arguments beside their classes.
    SignaturesNameArguments = 3,
    /// `memDecompress` tells data in zlib's format by its first bytes.
    ZlibIsRecognised = 4,
    /// An operand of `&&` or `||` with several elements is an error.
    LongConditionIsError = 3,
    /// `@` on an object with neither slots nor a method says that it has no method.
    SlotAccessIsGeneric = 3,
    /// A `POSIXlt` object always has `zone` and `gmtoff`, and says whether it is `balanced`.
    FullClockReadings = 3,
    /// `as.POSIXct` and `as.POSIXlt` obey `tz` for dates, and for what already has their class.
    ConversionsSetZones = 3,
    /// `as.character` writes each date or time by itself, in full, and takes no format.
    TimesAsExactText = 3,
    /// `as.character` of hexadecimal and octal numbers keeps no names or dimensions.
    ModesAsPlainText = 3,
    /// `match` compares objects as `mtfrm` gives them, and dates with text as dates.
    ObjectsMatchByMethod = 3,
    /// `x[[]]` is an error, of class `MissingSubscriptError`.
    EmptySubscriptFails = 3,
    /// A factor of no length prints as `factor()`.
    EmptyFactorsPrintAsCalls = 3,
    /// `solve` tests complex matrices for near singularity too.
    ComplexSolveHasTolerance = 3,
    /// `chol` says "not positive".
    CholeskySaysNotPositive = 3,
    /// `subset` warns of arguments that it does not use, and `as.data.frame` refuses row names of the wrong length.
    FramesCheckArguments = 3,
    /// `as.data.frame` makes a column of any atomic vector whose class has no method.
    AtomicObjectsAreColumns = 3,
    /// `UseMethod` no longer copies the generic's local variables into the method's frame.
    MethodsGetNoLocals = 4,
    /// An object of type `S4SXP` without the S4 bit has the type `object`.
    ObjectType = 4,
    /// `is.atomic(NULL)` is false.
    NullIsNotAtomic = 4,
    /// `NCOL(NULL)` is 0.
    NullHasNoColumns = 4,
    /// A logical or integer `NA` becomes a complex number with an imaginary part of 0.
    MissingNumbersAreReal = 4,
    /// Text such as "12E", whose exponent has no digit, is not a number.
    ExponentsNeedDigits = 4,
    /// The two parts of a complex number are formatted each by itself.
    ComplexPartsApart = 4,
    /// `warnings()` has its class even when there are none.
    WarningsAreNeverNull = 4,
    /// A version must be given as text.
    VersionsAreText = 4,
    /// Symbols and calls have no order.
    LanguageHasNoOrder = 4,
    /// `transform` leaves the names of columns as they are.
    TransformKeepsNames = 4,
    /// `range(finite = TRUE)` and `diff(units = )` work on dates and times.
    TimesTakeNumberOptions = 4,
    /// An exact condition number is infinite for a singular matrix.
    SingularConditionIsInfinite = 4,
    /// Evaluating a missing argument signals a `missingArgError`.
    MissingArgumentIsClassed = 5,
    /// `seq.int` with a step of 1 is `from:to`, and `seq` of dates may be integer.
    UnitStepsAreIntegers = 5,
    /// A generic's printed hint quotes a name that is not syntactic.
    GenericNamesAreQuoted = 5,
    /// Output that is too long loses columns too, and its note names `max`.
    LimitCutsColumns = 5,
    /// The set operations keep a class that both operands have, and drop a list's names.
    SetsKeepClasses = 5,
    /// Summaries keep more small digits, have a method for durations, and of times are not tables.
    RevisedSummaries = 5,
    /// Seconds are shown to the places that they need once cut off, with `%OS` too.
    SecondsAreTruncated = 5,
    /// `merge` gives row names as plain text, and `as.data.frame`, not `format`, spells a name that is `NA`.
    PlainFrameLabels = 5,
    /// `rep_len` and `rep.int` drop a factor's names, which they kept from R 4.0.
    RepeatedFactorsLoseNames = 6,
    /// `summary` counts "NAs", and describes text and complex numbers.
    FullerSummaries = 6,
    /// `format` of a list uses the methods of its elements.
    ListsFormatByMethod = 6,
    /// `structure(NULL, ...)` is an error.
    NullTakesNoAttributes = 6,
    /// Setting an attribute of a primitive function is an error. It used to change the one copy that there is.
    PrimitivesTakeNoAttributes = 6,
    /// `diff` of a matrix is a matrix even when no row is left.
    EmptyDifferencesKeepShape = 6,
    /// Column numbers follow the alignment of a matrix's strings.
    ColumnNumbersAlign = 6,
    /// `strptime` reads "Inf" and "-Inf".
    InfiniteTimesParse = 6,
    /// An `NA` that is assigned into a complex vector gets an imaginary part of 0.
    AssignedMissingNumbersAreReal = 6,
    /// `x["a"] <- value` leaves an array its dimensions.
    NamedAssignmentKeepsShape = 6,
    /// The function that `R_maphashC` calls has a result, which can stop it.
    HashVisitsCanStop = 6,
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

    /// The form that a serialized stream has in its header.
    pub fn packed(self) -> i32 {
        i32::from_be_bytes([0, self.major, self.minor, self.patch])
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
