//! `.C`, `.Fortran`, `.Call`, `.External` and `.External2`.

use super::Calls;
use super::marshal::{self, Argument, Rules};
use super::symbol_info::Target;
use crate::dylib::invoke::{MAX_ARGUMENTS, invoke};
use crate::dylib::{Interface, Routine};
use crate::eval::checking;
use crate::eval::{Runtime, TaggedList};
use crate::guard::Result;
use crate::heap::{Env, Sexp, Text, Type};
use crate::object::Tagged;
use smallvec::SmallVec;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Convention {
    C,
    Call,
    Fortran,
    External,
    External2,
}

impl Convention {
    pub const ALL: [Self; 5] = [Self::C, Self::Call, Self::Fortran, Self::External, Self::External2];

    pub fn name(self) -> &'static str {
        if self == Self::External2 { ".External2" } else { self.interface().name() }
    }

    pub fn interface(self) -> Interface {
        Interface::ALL[(self as usize).min(Interface::External as usize)]
    }
}

/// A call whose routine has been found.
pub struct NativeCall<'a> {
    pub convention: Convention,
    /// `None` when it was given as a bare address.
    pub routine: Option<&'a Routine>,
    pub address: usize,
    /// The object that named the routine, which `.External` passes on.
    pub symbol: Sexp,
    pub args: &'a [Tagged],
    pub allows_na: bool,
    pub call: Sexp,
    pub env: Env,
}

pub type Watcher = fn(&Runtime, &NativeCall);

/// Carries out a call to one of the five R functions, whose arguments start with the routine.
#[inline]
pub fn call_native(rt: &Runtime, convention: Convention, args: &[Tagged], call: Sexp, env: Env) -> Result<Sexp> {
    let Some((&Tagged { tag, value: symbol }, mut args)) = args.split_first() else { bail!("'.NAME' is missing") };
    if !tag.is_nil() {
        bail!("the first argument should not be named");
    }
    let (mut controls, rest, found) = (Controls::default(), &mut TaggedList::new(), &mut None);
    if args.iter().any(|arg| !arg.tag.is_nil()) {
        *rest = controls.take_from(rt, convention, args)?;
        args = rest;
    }
    let (routine, address) = match Target::of(symbol)? {
        Target::Address(address) => (None, address),
        Target::Routine(routine) => (Some(routine), routine.address.get()),
        Target::Name(name) => {
            let routine = &**found.insert(find_routine(
                rt,
                &name.text(),
                controls.package.as_deref().map(|name| name.trim_start_matches("package:")),
                convention,
                env,
            )?);
            (Some(routine), routine.address.get())
        }
    };
    run_native(rt, &NativeCall { convention, routine, address, symbol, args, allows_na: controls.allows_na, call, env })
}

/// Checks a call against its routine's registration, and makes it.
#[inline(always)]
pub fn run_native(rt: &Runtime, call: &NativeCall) -> Result<Sexp> {
    call.check()?;
    let calls = Calls::of(rt);
    if let Some(watcher) = calls.watcher.get() {
        watcher(rt, call);
    }
    let (depth, transient) = (rt.heap.protect_depth(), rt.heap.transient_mark());
    let outer = calls.running.replace(call.routine.map(Into::into));
    let result = if rt.heap.placer().is_none() { call_by_convention(rt, call) } else { call_checked(rt, call) };
    calls.running.set(outer);
    rt.heap.set_protect_depth(depth);
    rt.heap.release_transient(transient);
    result
}

#[inline(always)]
fn call_by_convention(rt: &Runtime, call: &NativeCall) -> Result<Sexp> {
    match call.convention {
        Convention::Call => call_for_object(rt, call, call.args),
        Convention::C | Convention::Fortran => call_with_copies(rt, call),
        Convention::External | Convention::External2 => call_with_list(rt, call),
    }
}

#[cold]
#[inline(never)]
fn call_checked(rt: &Runtime, call: &NativeCall) -> Result<Sexp> {
    let is_copied = matches!(call.convention, Convention::C | Convention::Fortran);
    let arguments: Vec<Sexp> = call.args.iter().map(|arg| arg.value).filter(|_| !is_copied).collect();
    let name = call.routine.map_or("<unnamed>", |routine| &routine.name);
    let wrapper = rt.stack.frame_of(call.env).map(|frame| frame.env);
    let routine = crate::check::Routine { name, address: call.address, arguments: &arguments, wrapper };
    checking::checked(rt, &routine, || call_by_convention(rt, call))
}

#[inline(always)]
fn call_for_object(rt: &Runtime, call: &NativeCall, args: &[Tagged]) -> Result<Sexp> {
    // SAFETY: that the routine suits the interface is the caller's word, checked where it was registered.
    let value = unsafe { Sexp::from_address(invoke(&rt.heap, call.address, args, |arg| arg.value.address())?) };
    if value.is_null_pointer() {
        rt.heap.warn("converting NULL pointer to R NULL");
        return Ok(Sexp::NIL);
    }
    Ok(rt.heap.hold(value))
}

#[inline(never)]
fn call_with_list(rt: &Runtime, call: &NativeCall) -> Result<Sexp> {
    let list = rt.heap.cons(call.symbol, rt.heap.pairlist(call.args.iter().copied()));
    // The list lasts only for the call, so it must not make its values look shared.
    list.cars().for_each(Sexp::release);
    if call.convention == Convention::External {
        return call_for_object(rt, call, &[list.into()]);
    }
    let args =
        [call.call, rt.find_function(rt.heap.base_env, rt.heap.constant_symbol(".External2"))?, list, call.env.sexp()]
            .map(Tagged::from);
    Calls::of(rt).private.take_visibility();
    rt.visible.set(true);
    let value = call_for_object(rt, call, &args)?;
    // The routine may clear `R_Visible` itself, or end by evaluating something invisible.
    rt.visible.set(Calls::of(rt).private.take_visibility() && rt.visible.get());
    Ok(value)
}

#[inline(never)]
fn call_with_copies(rt: &Runtime, call: &NativeCall) -> Result<Sexp> {
    let rules = Rules { is_fortran: call.convention == Convention::Fortran, allows_na: call.allows_na };
    if let Some(Routine { name, types: Some(types), .. }) = call.routine
        && let Some(index) =
            call.args.iter().zip(types).position(|(arg, &ty)| !marshal::has_type(&rt.heap, arg.value, ty))
    {
        bail!("wrong type for argument {} in call to {name}", index + 1);
    }
    let lend = |(index, arg): (usize, &Tagged)| {
        let is_repeated = call.args.iter().filter(|other| other.value == arg.value).count() > 1;
        Argument::new(&rt.heap, arg.value, index + 1, is_repeated, rules)
    };
    let lent = call.args.iter().enumerate().map(lend).collect::<Result<SmallVec<[_; 16]>>>()?;
    if rt.heap.placer().is_some() {
        lent.iter().for_each(|argument| crate::check::lent_array(&rt.heap, argument.word));
    }
    // SAFETY: as in `call_for_object`.
    unsafe { invoke(&rt.heap, call.address, &lent, |argument| argument.word) }?;
    let results = call.args.iter().zip(&lent).map(|(arg, lent)| Tagged::new(arg.tag, lent.finish(&rt.heap, rules)));
    Ok(rt.heap.tagged_list(results.collect::<TaggedList>().iter().copied()))
}

/// Looks in `package`, or else in the calling namespace's library and then in all.
fn find_routine(
    rt: &Runtime,
    name: &str,
    package: Option<&str>,
    convention: Convention,
    env: Env,
) -> Result<Rc<Routine>> {
    let is_fortran = convention == Convention::Fortran;
    let name = &if is_fortran { name.to_lowercase() } else { name.to_owned() };
    let find = |package| rt.libraries.find(name, package, Some(convention.interface())).map(|(_, routine)| routine);
    let Some(package) = package else {
        let own = rt.heap.namespace_spec(rt.heap.top_env(env, Sexp::NIL)).map(|spec| spec.elt(0).text());
        let language = if is_fortran { "Fortran" } else { "C" };
        // `R_forceSymbols` does not bind a package's own code.
        let own = own.and_then(|own| rt.libraries.named(&own).or_else(|| rt.libraries.named(&own.replace('.', "_"))));
        let found = own.and_then(|own| own.find(name, Some(convention.interface()))).or_else(|| find(None));
        return found.ok_or_else(|| error!("{language} symbol name \"{name}\" not in load table"));
    };
    if rt.libraries.named(package).is_none() {
        // GNU R would have loaded it with the package that imports it.
        rt.library.find_namespace(rt, package)?;
    }
    find(Some(package))
        .ok_or_else(|| error!("\"{name}\" not available for {}() for package \"{package}\"", convention.name()))
}

impl NativeCall<'_> {
    #[inline(always)]
    fn check(&self) -> Result<()> {
        let (given, interface) = (self.args.len(), self.convention.interface());
        let suits = |routine: &Routine| {
            routine.interface.is_none_or(|own| own == interface) && routine.arity.is_none_or(|arity| arity == given)
        };
        let fits = given <= MAX_ARGUMENTS || interface == Interface::External;
        if fits && self.address != 0 && self.routine.is_none_or(suits) { Ok(()) } else { Err(self.fault(fits)) }
    }

    #[cold]
    fn fault(&self, fits: bool) -> crate::guard::Error {
        match self.routine.filter(|_| self.address != 0) {
            _ if !fits => error!("too many arguments in foreign function call"),
            Some(Routine { name, interface: Some(own), .. }) if *own != self.convention.interface() => {
                error!("'{name}' is registered for {}(), not for {}()", own.name(), self.convention.name())
            }
            Some(Routine { name, arity: Some(arity), .. }) => {
                error!("Incorrect number of arguments ({}), expecting {arity} for '{name}'", self.args.len())
            }
            _ => error!("NULL value passed as symbol address"),
        }
    }
}

/// The named arguments that are meant for the interface and not for the routine.
#[derive(Default)]
struct Controls {
    package: Option<Text>,
    allows_na: bool,
}

impl Controls {
    /// Gives the other arguments.
    fn take_from(&mut self, rt: &Runtime, convention: Convention, args: &[Tagged]) -> Result<TaggedList> {
        let copies = matches!(convention, Convention::C | Convention::Fortran);
        let mut rest = TaggedList::new();
        for &arg in args {
            match arg.tag.non_nil().as_ref().map(Sexp::name) {
                Some("PACKAGE") => self.package = Some(package_name(arg.value)?),
                Some("NAOK") if copies => self.allows_na = rt.heap.as_logical(arg.value) == 1,
                Some("DUP") if copies => {}
                Some("ENCODING") if copies => rt.heap.warn("ENCODING is defunct and will be ignored"),
                _ => rest.push(arg),
            }
        }
        Ok(rest)
    }
}

fn package_name(x: Sexp) -> Result<Text> {
    let x = if x.inherits("DLLInfo") { x.member("name") } else { x };
    match x.ty() {
        Type::String if x.len() != 1 => bail!("PACKAGE argument must be a single character string"),
        Type::String if x.elt(0).is_empty() => bail!("PACKAGE = \"\" is invalid"),
        Type::String => x.elt(0).checked_text(),
        ty => bail!("incorrect type ({ty}) of PACKAGE argument\n"),
    }
}
