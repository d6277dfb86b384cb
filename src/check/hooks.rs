//! What the C API calls when it sees something wrong, or something that a check needs to know of.

use super::Checker;
use super::budget::{Account, Rarity, STACK_WALK_COST};
use super::contents::{first_unwritten, is_suspect};
use super::placing::Purpose;
use super::settings::Kind;
use super::sites::Site;
use crate::guard::{Error, Result};
use crate::heap::{Element, Env, Flag, Heap, Sexp, Type};
use std::ops::Range;

/// How many of a routine's protections have their places recorded.
pub(super) const MOST_PROTECTIONS: usize = 5;

/// Reports a problem with `subject` at the foreign caller, if its kind is checked. GNU R stops one that `is_refused`.
#[cold]
#[inline(never)]
fn found_with(kind: Kind, problem: impl std::fmt::Display, subject: Sexp, is_refused: bool) -> Result<()> {
    Checker::with_current(|current| {
        let Some(checker) = current.filter(|checker| checker.wants(kind)) else { return Ok(()) };
        let (problem, places) = (problem.to_string(), [("at", Site::caller()), checker.born(subject)]);
        checker.judge_faults();
        if is_refused && checker.findings.is_logged() {
            checker.log(&checker.occasion(), kind, &problem, &places, true);
        } else {
            checker.report(kind, &problem, &places);
        }
        checker.verdict()
    })
}

fn found(kind: Kind, problem: impl std::fmt::Display) -> Result<()> {
    found_with(kind, problem, Sexp::NIL, false)
}

pub fn wrong_type(error: Error) -> Error {
    found_with(Kind::WrongType, &error, Sexp::NIL, true).err().unwrap_or(error)
}

/// Reports a use of the wrong type that GNU R lets pass.
#[cold]
pub fn doubtful_type(problem: std::fmt::Arguments) -> Result<()> {
    found(Kind::WrongType, problem)
}

pub fn out_of_bounds(x: Sexp, error: Error) -> Error {
    found_with(Kind::OutOfBounds, &error, x, false).err().unwrap_or(error)
}

pub fn imbalance(error: Error) -> Error {
    found(Kind::ProtectImbalance, &error).err().unwrap_or(error)
}

#[inline]
pub fn cxxr_forbids(what: std::fmt::Arguments) -> Result<()> {
    if Checker::with_current(|checker| checker.is_none()) {
        Ok(())
    } else {
        found(Kind::Cxxr, format_args!("the code uses {what}"))
    }
}

/// Under CXXR's rules, validates the attributes that were just stored on `x`, and keeps its object bit in step.
pub fn cxxr_attributes(x: Sexp) -> Result<()> {
    Heap::with_current(|current| {
        let Some(h) = current.filter(|h| Checker::of(h).is_some_and(|checker| checker.wants(Kind::Cxxr))) else {
            return Ok(());
        };
        if x.ty() == Type::Symbol && x.has_attributes() {
            return cxxr_forbids(format_args!("attributes on a symbol"));
        }
        let (scope, list) = (h.scope(), h.hold(x.attributes()));
        let trial = h.shallow_duplicate(x);
        let refusal = if trial == x {
            None
        } else {
            trial.clear_attributes();
            // As in `attributes<-`, the dimensions come first.
            let (dim, others): (Vec<_>, Vec<_>) = list.tagged().partition(|attribute| attribute.tag.name() == "dim");
            let store = |attribute: &crate::object::Tagged| match attribute.tag.ty() {
                Type::Symbol => h.set_attr(trial, attribute.tag, attribute.value),
                _ => bail!("an attribute has no name"),
            };
            dim.iter().chain(&others).try_for_each(store).err()
        };
        h.end_scope(scope);
        x.set_flag(Flag::OBJECT, !x.class().is_nil());
        refusal.map_or(Ok(()), |cause| cxxr_forbids(format_args!("SET_ATTRIB with an invalid attribute: {cause}")))
    })
}

/// Told of a `PROTECT` above the stack's ceiling, which is 0 while a routine is being checked.
pub fn protecting(h: &Heap, x: Sexp) -> Result<()> {
    let Some(checker) = Checker::of(h) else { return Ok(()) };
    if !x.is_null_pointer() {
        // Reading the object faults if it has been collected.
        std::hint::black_box(x.ty());
    }
    if checker.wants(Kind::ProtectImbalance)
        && let Some(running) = checker.running.borrow_mut().last_mut().filter(|running| running.is_sampled)
    {
        let position = h.protect_depth().saturating_sub(running.depth);
        running.protections.truncate(position);
        if position < MOST_PROTECTIONS && checker.budget.allows(Account::Calls, Rarity::Rare) {
            checker.budget.charge(Account::Calls, STACK_WALK_COST);
            running.protections.resize(position, Site::default());
            running.protections.push(Site::caller());
        }
    }
    checker.verdict()
}

/// Told of a new vector whose elements foreign code is to write.
#[inline(always)]
pub fn unwritten(h: &Heap, vector: Sexp) -> Sexp {
    if let Some(checker) = Checker::of(h).filter(|_| !vector.ty().holds_objects()) {
        // SAFETY: the vector's own data.
        unsafe { checker.mark_unwritten(vector.plain_data(), vector.len() * vector.ty().element_size()) };
    }
    vector
}

#[cold]
#[inline(never)]
fn check_written(x: Sexp, range: Range<usize>) -> Result<()> {
    Checker::with_current(|current| {
        let Some(checker) = current.filter(|checker| checker.wants(Kind::Uninitialised)) else { return Ok(()) };
        if let Some(index) = checker.watch.paused(|| first_unwritten(x, range)) {
            checker.report_unwritten(x, &format!("element {index} of a vector"), Site::caller());
        }
        checker.verdict()
    })
}

/// Passes on the element that was read from `x` at `index`.
#[inline(always)]
pub fn was_written<T: Element>(x: Sexp, index: usize, value: T) -> Result<T> {
    let is_suspect =
        if size_of::<T>() == 1 { Checker::with_current(|checker| checker.is_some()) } else { is_suspect(&value) };
    if is_suspect { check_written(x, index..index + 1).and(Ok(value)) } else { Ok(value) }
}

/// Passes on an object whose elements in `range` are about to be read.
#[inline]
pub fn were_written(x: Sexp, range: Range<usize>) -> Result<Sexp> {
    if Checker::with_current(|checker| checker.is_some()) { check_written(x, range).and(Ok(x)) } else { Ok(x) }
}

#[inline]
pub fn first_was_written(x: Sexp) -> Result<Sexp> {
    were_written(x, 0..1)
}

#[inline]
pub fn all_were_written(x: Sexp) -> Result<Sexp> {
    were_written(x, 0..usize::MAX)
}

/// Passes on a value that foreign code has looked up or evaluated.
#[inline(always)]
pub fn obtained(h: &Heap, x: Sexp) -> Sexp {
    if let Some(checker) = Checker::of(h).filter(|checker| !checker.protects(h, x)) {
        checker.note_obtained(x);
    }
    x
}

/// Passes on a value that foreign code has evaluated. A vector that nothing holds moves to pages, which show if it is
/// left unprotected.
#[inline(always)]
pub fn evaluated(h: &Heap, x: Sexp) -> Sexp {
    #[cold]
    fn attend(checker: &Checker, h: &Heap, x: Sexp) -> Sexp {
        let is_movable = x.ty().is_vector() && !x.flag(Flag::ALTREP) && x.references() == 0 && x.true_len() == 0;
        if !is_movable || checker.pages.contains(x.address()) || !checker.is_checking() || x.len() > 1 << 16 {
            return obtained(h, x);
        }
        let was_evaluating = checker.evaluating.replace(false);
        let copy = h.shallow_duplicate(x);
        checker.evaluating.set(was_evaluating);
        copy
    }
    Checker::of(h).map_or(x, |checker| attend(checker, h, x))
}

/// Told of arguments that GNU R's `function` reads after it has allocated, without having protected them.
#[inline(always)]
pub fn must_be_protected(h: &Heap, function: &str, arguments: &[Sexp]) -> Result<()> {
    let Some(checker) = Checker::of(h) else { return Ok(()) };
    arguments.iter().for_each(|&x| checker.check_argument(h, function, x));
    checker.verdict()
}

/// The same for code that is to be evaluated. GNU R allocates as it walks a call's arguments, and protects only a call
/// of syntax such as `if`.
#[inline(always)]
pub fn call_must_be_protected(h: &Heap, function: &str, code: Sexp) -> Result<()> {
    #[cold]
    fn is_walked(h: &Heap, code: Sexp) -> bool {
        if code.is_null_pointer() || code.ty() != Type::Language || code.cdr().is_nil() {
            return false;
        }
        let in_base = (code.car().ty() == Type::Symbol).then(|| h.base_binding(code.car())).flatten();
        in_base.map_or(code.car(), |binding| binding.stored()).ty() != Type::Special
    }
    if Checker::of(h).is_some() && is_walked(h, code) { must_be_protected(h, function, &[code]) } else { Ok(()) }
}

/// Runs `make`, whose objects get pages as their `purpose` deserves.
pub fn making<T>(h: &Heap, purpose: Purpose, make: impl FnOnce() -> T) -> T {
    match Checker::of(h) {
        Some(checker) => checker.making(purpose, make),
        None => make(),
    }
}

/// Base functions that read every element of their arguments.
const READERS: &str = "+ - * / ^ %% %/% %*% == != < > <= >= ! & | abs all any as.character as.double as.integer \
    as.logical as.numeric cat cumprod cumsum duplicated exp format is.na log max mean min order paste paste0 \
    print prod range round sort sqrt sum unique which";

/// Told that foreign code evaluates `call`, for which GNU R allocates even where rsub does not.
#[inline(always)]
pub fn calling(h: &Heap, call: Sexp) -> Result<()> {
    #[cold]
    fn attend(checker: &Checker, call: Sexp) -> Result<()> {
        checker.note_evaluation();
        let is_reader = call.car().ty() == Type::Symbol && READERS.split(' ').any(|name| name == call.car().name());
        call.cdr().cars().filter(|_| is_reader).try_for_each(|argument| check_written(argument, 0..usize::MAX))
    }
    Checker::of(h).map_or(Ok(()), |checker| attend(checker, call))
}

/// Whether a symbol that is new here is one that GNU R starts with, so that no collection could come of it.
#[inline]
pub fn is_always_installed(h: &Heap, symbol: Sexp) -> bool {
    Checker::of(h).is_some_and(|checker| checker.is_running() && h.base_binding(symbol).is_some())
}

/// Passes on a copy that has its elements in common with `original`, which matters if something holds that.
#[inline]
pub fn shallow_copy(h: &Heap, original: Sexp, copy: Sexp) -> Sexp {
    if let Some(checker) = Checker::of(h).filter(|_| copy.ty().is_list() && original.references() > 0) {
        copy.elts().iter().for_each(|&element| checker.note_obtained(element));
    }
    copy
}

/// Told of a value that foreign code has stored in a variable.
#[inline]
pub fn bound(h: &Heap, env: Env, name: Sexp, x: Sexp) {
    Checker::of(h).inspect(|checker| checker.note_binding(h, env, name, x));
}

/// Told of an array of numbers that foreign code is given, other than as an export's value or an argument.
#[inline]
pub fn lent_array(h: &Heap, address: usize) {
    Checker::of(h).inspect(|checker| checker.watch_start(address));
}

/// Told that an export which never collects has allocated, so that GNU R's could have. The scope keeps `held`.
#[inline]
pub fn could_collect(h: &Heap, held: &[Sexp]) {
    if let Some(checker) = Checker::of(h) {
        held.iter().for_each(|&x| _ = h.hold(x));
        checker.collection_point(h);
    }
}

/// Runs a callback that GNU R would run in a frame of its own, where the caller's protections are not its to undo.
pub fn in_own_frame<T>(h: &Heap, body: impl FnOnce() -> Result<T>) -> Result<T> {
    if !Checker::of(h).is_some_and(|checker| checker.is_running() && checker.wants(Kind::ProtectImbalance)) {
        return body();
    }
    let floor = h.protect_floor();
    h.set_protect_bounds(h.protect_depth(), 0);
    let result = crate::guard::contain(body);
    h.set_protect_bounds(floor, 0);
    result
}
