//! The exported variables. Constants are shared; the rest belong to the primary runtime, and others get copies.

use crate::eval::Runtime;
use crate::heap::{NA_INTEGER, NA_REAL, PROTECT_LIMIT, Sexp};
use std::cell::{Cell, UnsafeCell};
use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, Ordering};

/// A variable that the ABI forces on us.
#[repr(transparent)]
pub struct Exported<T>(UnsafeCell<T>);

// SAFETY: only the thread that holds the primary runtime writes one.
unsafe impl<T> Sync for Exported<T> {}

impl<T> Exported<T> {
    pub const fn new(value: T) -> Self {
        Self(UnsafeCell::new(value))
    }

    /// Only for the thread that holds the primary runtime.
    pub fn set(&self, value: T) {
        // SAFETY: as above.
        unsafe { *self.0.get() = value }
    }
}

macro_rules! constants {
    ($($name:ident: $ty:ty = $value:expr;)*) => {$(
        #[unsafe(no_mangle)]
        static $name: Exported<$ty> = Exported::new($value);
    )*};
}

constants! {
    R_NilValue: Sexp = Sexp::NIL;
    R_UnboundValue: Sexp = Sexp::UNBOUND;
    R_MissingArg: Sexp = Sexp::MISSING;
    R_CurrentExpression: Sexp = Sexp::NULL_POINTER;
    R_NaInt: c_int = NA_INTEGER;
    R_NaReal: f64 = NA_REAL;
    R_NaN: f64 = f64::NAN;
    R_PosInf: f64 = f64::INFINITY;
    R_NegInf: f64 = f64::NEG_INFINITY;
    R_PPStackSize: c_int = PROTECT_LIMIT as c_int;
    R_PPStackTop: c_int = 0;
    R_num_math_threads: c_int = 1;
}

type Initial = fn(&Runtime) -> Sexp;

macro_rules! per_runtime {
    ($($name:ident = $value:expr;)* @symbols { $($symbol:ident $text:literal)* }) => {
        constants! { $($name: Sexp = Sexp::NULL_POINTER;)* $($symbol: Sexp = Sexp::NULL_POINTER;)* }
        static PER_RUNTIME: &[(&str, &Exported<Sexp>, Initial)] = &[
            $((stringify!($name), &$name, $value),)*
            $((stringify!($symbol), &$symbol, |rt| rt.symbol($text)),)*
        ];
    };
}

per_runtime! {
    R_GlobalEnv = |rt| rt.global_env;
    R_EmptyEnv = |rt| rt.empty_env;
    R_BaseEnv = |rt| rt.base_env;
    R_BaseNamespace = |rt| rt.base_namespace;
    R_NamespaceRegistry = |rt| rt.namespace_registry;
    R_NaString = |rt| rt.na_string;
    R_BlankString = |rt| rt.blank_string;
    R_BlankScalarString = |rt| rt.preserve(rt.string("")).frozen();
    R_Srcref = |_| Sexp::NIL;
    R_InBCInterpreter = |rt| rt.symbol("<in-bc-interp>");
    R_PPStack = |rt| Sexp::from_address(rt.protect_stack() as usize);
    @symbols {
        R_AsCharacterSymbol "as.character" R_AtsignSymbol "@" R_BaseSymbol "base" R_baseSymbol "base" R_BraceSymbol "{"
        R_Bracket2Symbol "[[" R_BracketSymbol "[" R_ClassSymbol "class" R_DeviceSymbol ".Device"
        R_DimNamesSymbol "dimnames" R_DimSymbol "dim" R_DollarSymbol "$" R_DotsSymbol "..." R_DoubleColonSymbol "::"
        R_DropSymbol "drop" R_EvalSymbol "eval" R_FunctionSymbol "function" R_LastvalueSymbol ".Last.value"
        R_LevelsSymbol "levels" R_ModeSymbol "mode" R_NaRmSymbol "na.rm" R_NameSymbol "name" R_NamesSymbol "names"
        R_NamespaceEnvSymbol ".__NAMESPACE__." R_PackageSymbol "package" R_PreviousSymbol "previous"
        R_QuoteSymbol "quote" R_RowNamesSymbol "row.names" R_SeedsSymbol ".Random.seed" R_SortListSymbol "sort.list"
        R_SourceSymbol "source" R_SpecSymbol "spec" R_SrcrefSymbol "srcref" R_TripleColonSymbol ":::" R_TspSymbol "tsp"
        R_dot_Generic ".Generic" R_dot_Method ".Method" R_dot_defined ".defined" R_dot_packageName ".packageName"
        R_dot_target ".target"
    }
}

static HAS_PRIMARY: AtomicBool = AtomicBool::new(false);

/// Gives a new runtime the exported variables if it `wants` them and no other has them, or else its own copies.
/// Says whether it is the primary runtime.
pub fn attach(rt: &Runtime, wants: bool) -> bool {
    let is_primary = wants && !HAS_PRIMARY.swap(true, Ordering::Acquire);
    if is_primary {
        PER_RUNTIME.iter().for_each(|(_, variable, initial)| variable.set(initial(rt)));
        // SAFETY: the variable is static, and no other runtime has it until this one is dropped.
        unsafe { rt.move_protect_depth(R_PPStackTop.0.get()) };
        rt.at_exit(|_| HAS_PRIMARY.store(false, Ordering::Release));
    } else {
        rt.private_variables
            .get_or_init(|| PER_RUNTIME.iter().map(|(name, _, initial)| (*name, Cell::new(initial(rt)))).collect());
    }
    is_primary
}
