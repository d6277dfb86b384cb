//! The API's variables. The primary runtime has the exported ones, and every other runtime has copies of its own.

use crate::embed::EmbedState;
use crate::eval::Runtime;
use crate::heap::Sexp;
use crate::native;
use std::cell::{Cell, OnceCell};
use std::ffi::c_int;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};

/// Gives `$use` each variable that holds one of a runtime's objects. Hosts know them by position: add only at the end.
macro_rules! object_variables {
    ($use:ident) => {
        $use! {
            R_GlobalEnv = |rt| rt.heap.global_env.sexp(),
            R_BaseEnv = |rt| rt.heap.base_env.sexp(),
            R_EmptyEnv = |rt| rt.heap.empty_env.sexp(),
            R_BaseNamespace = |rt| rt.heap.base_namespace.sexp(),
            R_NamespaceRegistry = |rt| rt.heap.namespace_registry.sexp(),
            R_NaString = |rt| rt.heap.na_string,
            R_BlankString = |rt| rt.heap.blank_string,
            R_TrueValue = |rt| rt.heap.shared_logical(1),
            R_FalseValue = |rt| rt.heap.shared_logical(0),
            R_LogicalNAValue = |rt| rt.heap.shared_logical(i32::MIN),
            R_BlankScalarString = |rt| rt.heap.blank_scalar,
            R_Srcref = |_| Sexp::NIL,
            R_CurrentExpression = |rt| rt.heap.symbol("<current-expression>"),
            R_InBCInterpreter = |rt| rt.heap.symbol("<in-bc-interp>"),
            R_AsCharacterSymbol = |rt| rt.heap.symbol("as.character"),
            R_AtsignSymbol = |rt| rt.heap.symbol("@"),
            R_BaseSymbol = |rt| rt.heap.symbol("base"),
            R_baseSymbol = |rt| rt.heap.symbol("base"),
            R_BraceSymbol = |rt| rt.heap.symbol("{"),
            R_Bracket2Symbol = |rt| rt.heap.symbol("[["),
            R_BracketSymbol = |rt| rt.heap.symbol("["),
            R_ClassSymbol = |rt| rt.heap.symbol("class"),
            R_DeviceSymbol = |rt| rt.heap.symbol(".Device"),
            R_DimNamesSymbol = |rt| rt.heap.symbol("dimnames"),
            R_DimSymbol = |rt| rt.heap.symbol("dim"),
            R_DollarSymbol = |rt| rt.heap.symbol("$"),
            R_DotsSymbol = |rt| rt.heap.symbol("..."),
            R_DoubleColonSymbol = |rt| rt.heap.symbol("::"),
            R_DropSymbol = |rt| rt.heap.symbol("drop"),
            R_EvalSymbol = |rt| rt.heap.symbol("eval"),
            R_FunctionSymbol = |rt| rt.heap.symbol("function"),
            R_LastvalueSymbol = |rt| rt.heap.symbol(".Last.value"),
            R_LevelsSymbol = |rt| rt.heap.symbol("levels"),
            R_ModeSymbol = |rt| rt.heap.symbol("mode"),
            R_NaRmSymbol = |rt| rt.heap.symbol("na.rm"),
            R_NameSymbol = |rt| rt.heap.symbol("name"),
            R_NamesSymbol = |rt| rt.heap.symbol("names"),
            R_NamespaceEnvSymbol = |rt| rt.heap.symbol(".__NAMESPACE__."),
            R_PackageSymbol = |rt| rt.heap.symbol("package"),
            R_PreviousSymbol = |rt| rt.heap.symbol("previous"),
            R_QuoteSymbol = |rt| rt.heap.symbol("quote"),
            R_RowNamesSymbol = |rt| rt.heap.symbol("row.names"),
            R_SeedsSymbol = |rt| rt.heap.symbol(".Random.seed"),
            R_SortListSymbol = |rt| rt.heap.symbol("sort.list"),
            R_SourceSymbol = |rt| rt.heap.symbol("source"),
            R_SrcfileSymbol = |rt| rt.heap.symbol("srcfile"),
            R_SrcrefSymbol = |rt| rt.heap.symbol("srcref"),
            R_SpecSymbol = |rt| rt.heap.symbol("spec"),
            R_TripleColonSymbol = |rt| rt.heap.symbol(":::"),
            R_TspSymbol = |rt| rt.heap.symbol("tsp"),
            R_dot_Generic = |rt| rt.heap.symbol(".Generic"),
            R_dot_Method = |rt| rt.heap.symbol(".Method"),
            R_dot_defined = |rt| rt.heap.symbol(".defined"),
            R_dot_packageName = |rt| rt.heap.symbol(".packageName"),
            R_dot_target = |rt| rt.heap.symbol(".target"),
        }
    };
}
pub(crate) use object_variables;

/// A variable's name, the exported variable, and its value.
type Row = (&'static str, fn() -> *mut Sexp, fn(&Runtime) -> Sexp);

macro_rules! table {
    ($($name:ident = $value:expr,)*) => {
        // Reached through the linker, since a program that uses a variable may have moved it into itself.
        #[allow(improper_ctypes)]
        unsafe extern "C" {
            $(static mut $name: Sexp;)*
            static mut R_PPStack: *mut Sexp;
            static mut R_PPStackTop: c_int;
        }
        const TABLE: &[Row] = &[$((stringify!($name), || &raw mut $name, $value)),*];
    };
}
object_variables!(table);

static HAS_PRIMARY: AtomicBool = AtomicBool::new(false);

/// One runtime's hold on its variables. It must outlive the runtime.
pub struct Variables {
    is_primary: bool,
}

/// A runtime's copies of the variables in the table, unless it is the primary one.
#[derive(Default)]
pub struct Copies(OnceCell<Box<[Cell<Sexp>]>>);

impl Variables {
    /// Makes `rt` the primary runtime if there is none.
    pub fn bind(rt: &Runtime) -> Self {
        let is_primary = !HAS_PRIMARY.swap(true, Ordering::Acquire);
        if is_primary {
            // SAFETY: only the primary runtime uses the exported variables.
            unsafe {
                TABLE.iter().for_each(|(_, variable, value)| variable().write(value(rt)));
                R_PPStack = rt.heap.protect_stack();
                rt.heap.move_protect_depth(&raw mut R_PPStackTop);
            }
        } else {
            let (copies, stack, depth) =
                (&EmbedState::of(rt).copies, Box::new(rt.heap.protect_stack()), rt.heap.protect_depth_address());
            let first =
                copies.0.get_or_init(|| TABLE.iter().map(|(_, _, value)| Cell::new(value(rt))).collect()).as_ptr();
            let private = native::Calls::of(rt).private.use_copies();
            let address = move |name: &str| match name {
                "R_PPStack" => Some((&raw const *stack).addr()),
                "R_PPStackTop" => Some(depth.addr()),
                _ if private.iter().any(|own| own.0 == name) => {
                    private.iter().find(|own| own.0 == name).map(|own| own.1)
                }
                _ if !name.starts_with("R_") => None,
                _ => Some(first.wrapping_add(TABLE.iter().position(|row| row.0 == name)?).addr()),
            };
            native::Calls::of(rt).own_variables.replace(Some(Rc::new(address)));
        }
        Self { is_primary }
    }

    pub fn is_primary(&self) -> bool {
        self.is_primary
    }
}

/// The running runtime's variable at this position in the table.
pub fn current(index: usize) -> *mut Sexp {
    let copy = Runtime::with_current(|rt| rt.and_then(|rt| Some(EmbedState::of(rt).copies.0.get()?[index].as_ptr())));
    copy.unwrap_or_else(TABLE[index].1)
}

impl Drop for Variables {
    fn drop(&mut self) {
        if self.is_primary {
            HAS_PRIMARY.store(false, Ordering::Release);
        }
    }
}
