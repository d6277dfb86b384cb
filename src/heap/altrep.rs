//! ALTREP objects: vectors whose length and elements come from a class's methods.
//!
//! The object's three pointers are its two data fields and its class, a raw vector that holds the method table.
//! A method that fails leaves through [`Error::raise`](crate::guard::Error::raise), so reading stays infallible.

use super::{Element, Flag, Heap, Sexp, Type, numerals, sequence};
use std::ffi::{c_int, c_void};

/// The methods that a class may set, each with the signature that `R_ext/Altrep.h` gives it.
#[derive(Clone, Copy)]
pub enum Method {
    Unserialize,
    UnserializeEx,
    SerializedState,
    Duplicate,
    DuplicateEx,
    Coerce,
    Inspect,
    Length,
    Dataptr,
    DataptrOrNull,
    ExtractSubset,
    Elt,
    SetElt,
    GetRegion,
    IsSorted,
    NoNa,
    Sum,
    Min,
    Max,
}

/// What a class's `Inspect` method calls for the objects that it holds.
pub type InspectSubtree = extern "C-unwind" fn(Sexp, c_int, c_int, c_int);

const METHODS: usize = Method::Max as usize + 1;

fn table(class: Sexp) -> *mut [usize; METHODS] {
    assert!(class.is_plain(Type::Raw) && class.len() == size_of::<[usize; METHODS]>(), "not an ALTREP class");
    class.plain_data()
}

/// A class with no methods yet. Its attributes are its name, its package and its type.
pub fn new_class(h: &Heap, name: &str, package: &str, ty: Type) -> Sexp {
    let class = h.vector(Type::Raw, size_of::<[usize; METHODS]>());
    let ty = h.cons(h.scalar(Type::Integer, ty as i32), Sexp::NIL);
    class.set_attributes(h.cons(h.symbol(name), h.cons(h.symbol(package), ty)));
    // SAFETY: it has the method's signature, and to decline is within its contract.
    unsafe { set_method(class, Method::ExtractSubset, no_subset as *const () as usize) };
    h.preserve(class);
    class
}

/// Some binaries call the eleventh entry of any class's table themselves, so that one is never null.
extern "C" fn no_subset(_vector: Sexp, _indices: Sexp, _call: Sexp) -> Sexp {
    Sexp::NULL_POINTER
}

/// # Safety
/// The address must be 0, or that of a function with the method's signature that keeps the method's contract.
pub unsafe fn set_method(class: Sexp, method: Method, address: usize) {
    // SAFETY: `table` checked the size, and vector data are aligned to a word.
    unsafe { (*table(class))[method as usize] = address };
}

#[inline(always)]
fn field(x: Sexp, index: usize) -> Sexp {
    assert!(x.flag(Flag::ALTREP), "not an ALTREP object");
    x.field(index)
}

#[inline(always)]
pub fn data1(x: Sexp) -> Sexp {
    field(x, 0)
}

#[inline(always)]
pub fn data2(x: Sexp) -> Sexp {
    field(x, 1)
}

#[inline(always)]
pub fn class(x: Sexp) -> Sexp {
    field(x, 2)
}

pub fn new_object(h: &Heap, class: Sexp, data1: Sexp, data2: Sexp) -> Sexp {
    let code = class.attributes().caddr().int(0);
    let object = h.node(Type::Pairlist, data1, data2, class);
    object
        .header()
        .info
        .set(Type::from_code(code as u32).expect("the type of an ALTREP class") as u32 | Flag::ALTREP.0);
    object
}

pub fn has_method(x: Sexp, method: Method) -> bool {
    ![0, no_subset as *const () as usize].contains(&address(x, method))
}

/// Declares a caller for a method, which gives `None` if the class has not set it.
macro_rules! callers {
    ($($name:ident = $method:ident($($arg:ident: $ty:ty),*) -> $result:ty;)*) => {$(
        pub fn $name(x: Sexp $(, $arg: $ty)*) -> Option<$result> {
            type Signature = unsafe extern "C-unwind" fn(Sexp $(, $ty)*) -> $result;
            let method: Signature =
                // SAFETY: the table holds 0 or a function with this method's signature.
                unsafe { std::mem::transmute::<usize, Option<Signature>>(address(x, Method::$method)) }?;
            // SAFETY: the arguments are the ones that the method expects.
            Some(guarded(move || unsafe { method(x $(, $arg)*) }))
        }
    )*};
}

/// The two methods that restore an object are called on the class itself.
fn address(x: Sexp, method: Method) -> usize {
    // SAFETY: as in `set_method`.
    unsafe { (*table(if x.flag(Flag::ALTREP) { class(x) } else { x }))[method as usize] }
}

callers! {
    unserialize = Unserialize(state: Sexp) -> Sexp;
    unserialize_ex = UnserializeEx(state: Sexp, attributes: Sexp, is_object: c_int, levels: c_int) -> Sexp;
    serialized_state = SerializedState() -> Sexp;
    duplicate = Duplicate(deep: c_int) -> Sexp;
    duplicate_ex = DuplicateEx(deep: c_int) -> Sexp;
    coerce = Coerce(ty: c_int) -> Sexp;
    inspect = Inspect(indent: c_int, depth: c_int, shown: c_int, subtree: InspectSubtree) -> c_int;
    own_length = Length() -> isize;
    own_data = Dataptr(writable: c_int) -> *mut c_void;
    data_if_ready = DataptrOrNull() -> *const c_void;
    extract_subset = ExtractSubset(indices: Sexp, call: Sexp) -> Sexp;
    own_set_element = SetElt(index: isize, value: Sexp) -> ();
    get_region = GetRegion(start: isize, count: isize, buffer: *mut c_void) -> isize;
    sortedness = IsSorted() -> c_int;
    has_no_na = NoNa() -> c_int;
    sum = Sum(skip_missing: c_int) -> Sexp;
    min = Min(skip_missing: c_int) -> Sexp;
    max = Max(skip_missing: c_int) -> Sexp;
}

fn guarded<T: Copy>(body: impl FnOnce() -> T + Copy) -> T {
    Heap::with_current(|heap| heap.map_or_else(|| crate::guard::call(body), |heap| heap.foreign(body)))
        .unwrap_or_else(|error| error.raise())
}

fn lacks(x: Sexp, method: &str) -> ! {
    error!("the ALTREP class '{}' has no {method} method", class(x).attributes().car().name()).raise()
}

pub fn length(x: Sexp) -> usize {
    if sequence::is_sequence(x) {
        return data1(x).real(0) as i64 as usize;
    }
    numerals::count(x).unwrap_or_else(|| own_length(x).unwrap_or_else(|| lacks(x, "Length")) as usize)
}

/// `DATAPTR`, which may expand the object.
pub fn data(x: Sexp, writable: bool) -> *mut c_void {
    if sequence::is_sequence(x) {
        return sequence::expanded(x).plain_data();
    } else if let Some(strings) = numerals::strings(x) {
        strings.expose();
        return strings.plain_data();
    }
    own_data(x, writable.into()).unwrap_or_else(|| lacks(x, "Dataptr"))
}

/// The data for a view, and the object that holds them. A class that only gives single elements is read into a copy.
pub(super) fn elements(x: Sexp, writable: bool) -> (*mut c_void, Sexp) {
    if sequence::is_sequence(x) {
        return (sequence::expanded(x).plain_data(), x);
    } else if let Some(strings) = numerals::strings(x) {
        return (strings.plain_data(), x);
    }
    let copy = |h: &Heap| {
        let indices = 0..length(x);
        match x.ty() {
            ty @ (Type::Integer | Type::Logical) => h.collect_vector(ty, indices.map(|i| element::<i32>(x, i))),
            Type::Real => h.collect_vector(Type::Real, indices.map(|i| element::<f64>(x, i))),
            Type::Complex => h.collect_vector(Type::Complex, indices.map(|i| element::<super::Complex>(x, i))),
            Type::Raw => h.collect_vector(Type::Raw, indices.map(|i| element::<u8>(x, i))),
            ty => h.collect_objects(ty, indices.map(|i| element(x, i))),
        }
    };
    let copy = Heap::with_current(|heap| heap.filter(|_| !writable && !has_method(x, Method::Dataptr)).map(copy));
    copy.map_or_else(|| (data(x, writable), x), |copy| (copy.plain_data(), copy))
}

/// Asks the class for one element. The class checks the index, or does not.
pub fn element<T: Element>(x: Sexp, index: usize) -> T {
    if sequence::is_sequence(x) {
        return sequence::element(x, index);
    } else if let Some(strings) = numerals::strings(x) {
        return strings.get(index);
    }
    assert!(T::is_stored_in(x.ty()));
    type Elt<T> = unsafe extern "C-unwind" fn(Sexp, isize) -> T;
    // SAFETY: the table holds 0 or an `Elt` method, and the caller matched `T` with the object's type.
    let value = match unsafe { std::mem::transmute::<usize, Option<Elt<T>>>(address(x, Method::Elt)) } {
        // SAFETY: the arguments are the ones that the method expects.
        Some(method) => guarded(move || unsafe { method(x, index as isize) }),
        None => {
            assert!(index < length(x), "index out of bounds");
            // SAFETY: the index was checked against the length.
            unsafe { *data(x, false).cast::<T>().add(index) }
        }
    };
    value.object().map(|object| Heap::with_current(|heap| heap.map(|heap| heap.hold(object))));
    value
}

/// The caller has matched `T` with the object's type, and checked the index.
pub(super) fn set_element<T: Element>(x: Sexp, index: usize, value: T) {
    match value.object() {
        Some(object) => own_set_element(x, index as isize, object).unwrap_or_else(|| lacks(x, "Set_elt")),
        // SAFETY: as the caller checked.
        None => unsafe { data(x, true).cast::<T>().add(index).write(value) },
    }
}
