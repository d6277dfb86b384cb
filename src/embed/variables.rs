//! The API's variables. The primary runtime has the exported ones, and every other runtime has copies of its own.

use crate::eval::Runtime;
use crate::heap::Sexp;
use std::cell::{Cell, OnceCell};
use std::ffi::c_int;
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};

/// Gives `$use` each variable that holds one of a runtime's objects. Hosts know them by position: add only at the end.
macro_rules! object_variables {
    ($use:ident) => {
        $use! {
            R_GlobalEnv = |rt| rt.global_env,
            R_BaseEnv = |rt| rt.base_env,
            R_EmptyEnv = |rt| rt.empty_env,
            R_BaseNamespace = |rt| rt.base_namespace,
            R_NamespaceRegistry = |rt| rt.namespace_registry,
            R_NaString = |rt| rt.na_string,
            R_BlankString = |rt| rt.blank_string,
            R_TrueValue = |rt| rt.shared_logical(1),
            R_FalseValue = |rt| rt.shared_logical(0),
            R_LogicalNAValue = |rt| rt.shared_logical(i32::MIN),
            R_BlankScalarString = |rt| rt.blank_scalar,
            R_Srcref = |_| Sexp::NIL,
            R_CurrentExpression = |rt| rt.symbol("<current-expression>"),
            R_InBCInterpreter = |rt| rt.symbol("<in-bc-interp>"),
            R_AsCharacterSymbol = |rt| rt.symbol("as.character"),
            R_AtsignSymbol = |rt| rt.symbol("@"),
            R_BaseSymbol = |rt| rt.symbol("base"),
            R_baseSymbol = |rt| rt.symbol("base"),
            R_BraceSymbol = |rt| rt.symbol("{"),
            R_Bracket2Symbol = |rt| rt.symbol("[["),
            R_BracketSymbol = |rt| rt.symbol("["),
            R_ClassSymbol = |rt| rt.symbol("class"),
            R_DeviceSymbol = |rt| rt.symbol(".Device"),
            R_DimNamesSymbol = |rt| rt.symbol("dimnames"),
            R_DimSymbol = |rt| rt.symbol("dim"),
            R_DollarSymbol = |rt| rt.symbol("$"),
            R_DotsSymbol = |rt| rt.symbol("..."),
            R_DoubleColonSymbol = |rt| rt.symbol("::"),
            R_DropSymbol = |rt| rt.symbol("drop"),
            R_EvalSymbol = |rt| rt.symbol("eval"),
            R_FunctionSymbol = |rt| rt.symbol("function"),
            R_LastvalueSymbol = |rt| rt.symbol(".Last.value"),
            R_LevelsSymbol = |rt| rt.symbol("levels"),
            R_ModeSymbol = |rt| rt.symbol("mode"),
            R_NaRmSymbol = |rt| rt.symbol("na.rm"),
            R_NameSymbol = |rt| rt.symbol("name"),
            R_NamesSymbol = |rt| rt.symbol("names"),
            R_NamespaceEnvSymbol = |rt| rt.symbol(".__NAMESPACE__."),
            R_PackageSymbol = |rt| rt.symbol("package"),
            R_PreviousSymbol = |rt| rt.symbol("previous"),
            R_QuoteSymbol = |rt| rt.symbol("quote"),
            R_RowNamesSymbol = |rt| rt.symbol("row.names"),
            R_SeedsSymbol = |rt| rt.symbol(".Random.seed"),
            R_SortListSymbol = |rt| rt.symbol("sort.list"),
            R_SourceSymbol = |rt| rt.symbol("source"),
            R_SrcfileSymbol = |rt| rt.symbol("srcfile"),
            R_SrcrefSymbol = |rt| rt.symbol("srcref"),
            R_SpecSymbol = |rt| rt.symbol("spec"),
            R_TripleColonSymbol = |rt| rt.symbol(":::"),
            R_TspSymbol = |rt| rt.symbol("tsp"),
            R_dot_Generic = |rt| rt.symbol(".Generic"),
            R_dot_Method = |rt| rt.symbol(".Method"),
            R_dot_defined = |rt| rt.symbol(".defined"),
            R_dot_packageName = |rt| rt.symbol(".packageName"),
            R_dot_target = |rt| rt.symbol(".target"),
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
struct Copies(OnceCell<Box<[Cell<Sexp>]>>);

impl Variables {
    /// Makes `rt` the primary runtime if there is none.
    pub fn bind(rt: &Runtime) -> Self {
        let is_primary = !HAS_PRIMARY.swap(true, Ordering::Acquire);
        if is_primary {
            // SAFETY: only the primary runtime uses the exported variables.
            unsafe {
                TABLE.iter().for_each(|(_, variable, value)| variable().write(value(rt)));
                R_PPStack = rt.protect_stack();
                rt.move_protect_depth(&raw mut R_PPStackTop);
            }
        } else {
            let (copies, stack, depth) =
                (rt.state::<Copies>(), Box::new(rt.protect_stack()), rt.protect_depth_address());
            copies.0.get_or_init(|| TABLE.iter().map(|(_, _, value)| Cell::new(value(rt))).collect());
            let address = move |name: &str| match name.strip_prefix("R_")? {
                "PPStack" => Some((&raw const *stack).addr()),
                "PPStackTop" => Some(depth.addr()),
                _ => Some(copies.0.get()?[TABLE.iter().position(|row| row.0 == name)?].as_ptr().addr()),
            };
            rt.native.own_variables.replace(Some(Rc::new(address)));
        }
        Self { is_primary }
    }

    pub fn is_primary(&self) -> bool {
        self.is_primary
    }
}

/// The running runtime's variable at this position in the table.
pub fn current(index: usize) -> *mut Sexp {
    let copy = Runtime::current().and_then(|rt| Some(rt.state::<Copies>().0.get()?[index].as_ptr()));
    copy.unwrap_or_else(TABLE[index].1)
}

impl Drop for Variables {
    fn drop(&mut self) {
        if self.is_primary {
            HAS_PRIMARY.store(false, Ordering::Release);
        }
    }
}
