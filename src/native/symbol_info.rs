//! The R objects that stand for libraries and routines: `DLLInfo` and `NativeSymbolInfo`.

use crate::dylib::{Dll, Interface, Routine};
use crate::guard::Result;
use crate::heap::{Heap, Known, Pointer, Sexp, Type};
use std::ffi::c_void;

const LIBRARY_TAG: &str = "DLLInfo";
const REGISTERED_TAG: &str = Known::RegisteredRoutine.name();
const ADDRESS_TAG: &str = Known::RoutineAddress.name();

/// What the first argument of `.Call` and its kin stands for.
pub enum Target<'a> {
    Routine(&'a Routine),
    /// A function about which nothing more is known.
    Address(usize),
    Name(Sexp),
}

fn pointer<T>(h: &Heap, address: *const T, tag: &str, protected: Sexp, class: &str) -> Sexp {
    h.with_class(h.external_pointer(address as *mut c_void, h.symbol(tag), protected), &[class])
}

pub fn dll_info(h: &Heap, dll: &Dll) -> Sexp {
    let base = dll.library().map_or(0, |library| library.base());
    let fields = [
        ("name", h.string(&dll.name)),
        ("path", h.string(&dll.path.to_string_lossy())),
        ("dynamicLookup", h.logical(dll.dynamic_lookup.get())),
        ("handle", pointer(h, base as *const u8, "DLLHandle", Sexp::NIL, "DLLHandle")),
        ("info", pointer(h, dll, LIBRARY_TAG, Sexp::NIL, "DLLInfoReference")),
    ];
    h.with_class(h.named_list(&fields), &["DLLInfo"])
}

/// The address of the library that a `DLLInfo` or a `DLLInfoReference` stands for.
pub fn dll_address(x: Sexp) -> Option<*const Dll> {
    let reference = if x.inherits("DLLInfo") { x.member("info") } else { x };
    tag_of(reference)
        .is_some_and(|tag| tag.name() == LIBRARY_TAG)
        .then(|| Pointer::of(reference).target().cast_const().cast())
}

/// Makes the `NativeSymbolInfo` objects of one library. They share their `dll`, and all that else that they can.
pub struct SymbolInfos<'h> {
    heap: &'h Heap,
    dll: Sexp,
    registered_tag: Sexp,
    registered_class: Sexp,
    names: Sexp,
    classes: [Sexp; 4],
}

impl<'h> SymbolInfos<'h> {
    pub fn new(h: &'h Heap, dll: &Dll) -> Self {
        let classes = Interface::ALL
            .map(|interface| h.strings([&format!("{}Routine", &interface.name()[1..]), "NativeSymbolInfo"]).frozen());
        Self {
            heap: h,
            dll: dll_info(h, dll),
            registered_tag: h.symbol(REGISTERED_TAG),
            registered_class: h.string("RegisteredNativeSymbol").frozen(),
            names: h.strings(["name", "address", "dll", "numParameters"]).frozen(),
            classes,
        }
    }

    /// With `with_registration`, calls through the object have their arguments checked. Without, its `address` holds
    /// the function itself, for C code to use.
    pub fn make(&self, routine: &Routine, with_registration: bool) -> Sexp {
        let h = self.heap;
        let record = std::ptr::from_ref(routine).cast_mut().cast();
        let mut address = h.external_pointer(record, self.registered_tag, Sexp::NIL);
        if with_registration && routine.interface.is_some() {
            h.store_attr(address, "class", self.registered_class);
        } else {
            // It keeps the record too, which knows when the library has gone.
            address = pointer(h, routine.address.get() as *const u8, ADDRESS_TAG, address, "NativeSymbol");
        }
        let name = h.string(&routine.name);
        let Some(interface) = routine.interface else {
            let fields = [("name", name), ("address", address), ("dll", self.dll)];
            return h.with_class(h.named_list(&fields), &["NativeSymbolInfo"]);
        };
        let info = h.list([name, address, self.dll, h.int(routine.arity.map_or(-1, |arity| arity as i32))]);
        h.store_attr(info, "names", self.names);
        h.store_attr(info, "class", self.classes[interface as usize]);
        info
    }
}

#[inline]
fn tag_of(x: Sexp) -> Option<Sexp> {
    x.as_pointer().map(Pointer::tag).filter(|tag| tag.ty() == Type::Symbol)
}

impl Target<'_> {
    #[inline(always)]
    pub fn of(x: Sexp) -> Result<Self> {
        let x = if x.is_plain(Type::List) && x.is_object() && x.plain_len() > 1 { x.elt(1) } else { x };
        match x.as_pointer().filter(|pointer| pointer.tag().is(Known::RegisteredRoutine)).map(Pointer::target) {
            // SAFETY: only `make` uses this tag, and a runtime keeps the record of every routine that it gave out.
            Some(record) if !record.is_null() => Ok(Self::Routine(unsafe { &*record.cast() })),
            _ => Self::of_unregistered(x),
        }
    }

    #[inline(never)]
    fn of_unregistered(x: Sexp) -> Result<Self> {
        match tag_of(x).and_then(Sexp::known) {
            Some(Known::RegisteredRoutine | Known::RoutineAddress) if Pointer::of(x).target().is_null() => {
                bail!("NULL value passed as symbol address")
            }
            Some(Known::RoutineAddress) => {
                match tag_of(Pointer::of(x).protected()).map(|_| Self::of(Pointer::of(x).protected())) {
                    Some(Ok(Self::Routine(routine))) if routine.interface.is_none() || routine.address.get() == 0 => {
                        Ok(Self::Routine(routine))
                    }
                    _ => Ok(Self::Address(Pointer::of(x).target().addr())),
                }
            }
            _ if x.ty() == Type::String && x.len() == 1 => Ok(Self::Name(x.elt(0))),
            _ => bail!("first argument must be a string (of length 1) or native symbol reference"),
        }
    }
}
