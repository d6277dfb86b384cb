//! What the C and Rust APIs both do with objects.

use crate::eval::{Args, Builtin, Runtime, primitive};
use crate::guard::Result;
use crate::heap::{Finalizer, Known, Sexp, Type};
use crate::object::Tagged;

type Callback = Box<dyn Fn(&Runtime, &[Sexp]) -> Result<Sexp>>;

static CALL_HOST: Builtin = primitive("callback", "...", call_host);

/// An R function of any arguments that passes their values to `callback`.
pub fn function(rt: &Runtime, callback: impl Fn(&Runtime, &[Sexp]) -> Result<Sexp> + 'static) -> Result<Sexp> {
    unsafe extern "C-unwind" fn free(pointer: Sexp) {
        // SAFETY: the box was made below, and a finalizer runs once.
        drop(unsafe { Box::from_raw(pointer.pointer_address().cast::<Callback>()) });
        pointer.set_pointer_address(std::ptr::null_mut());
    }
    let boxed = Box::into_raw(Box::<Callback>::new(Box::new(callback)));
    let (pointer, dots) = (rt.external_pointer(boxed.cast(), Sexp::NIL, Sexp::NIL), rt.sym(Known::Dots));
    rt.weak_ref(pointer, Sexp::NIL, Finalizer::Native(free), false)?;
    let body = rt.language(CALL_HOST.instantiate(rt)?, [pointer, dots]);
    Ok(rt.closure(rt.pairlist([Tagged::new(dots, Sexp::MISSING)]), body, rt.base_env))
}

fn call_host(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let values: smallvec::SmallVec<[Sexp; 8]> = args.dot_values().map(Sexp::frozen).collect();
    // SAFETY: `function` made this call, with its pointer first. Serializing or finalizing leaves that null.
    match unsafe { values[0].pointer_address().cast::<Callback>().as_ref() } {
        Some(callback) => callback(rt, &values[1..]),
        None => bail!("the host's function is no longer available"),
    }
}

/// An argument or an element. An empty name is no name.
pub fn tagged(rt: &Runtime, name: &str, value: Sexp) -> Tagged {
    Tagged::new(if name.is_empty() { Sexp::NIL } else { rt.symbol(name) }, value)
}

pub fn expect(x: Sexp, types: &[Type]) -> Result<Sexp> {
    if types.contains(&x.ty()) { Ok(x) } else { bail!("expected a value of type '{}', not '{}'", types[0], x.ty()) }
}

/// The element at `index`, from 0, of a list or a character vector.
pub fn element(x: Sexp, types: &[Type], index: usize) -> Result<Sexp> {
    if index < expect(x, types)?.len() { Ok(x.elt(index)) } else { bail!("no element {index} in {} elements", x.len()) }
}

pub fn member(list: Sexp, name: &str) -> Result<Sexp> {
    let found = expect(list, &[Type::List])?.names().elts().iter().position(|found| found.text() == name);
    found.map(|index| list.elt(index)).ok_or_else(|| error!("the list has no element named '{name}'"))
}

pub fn set_seed(rt: &Runtime, seed: i32) -> Result<()> {
    rt.call_base("set.seed", [rt.int(seed)], rt.global_env).map(drop)
}
