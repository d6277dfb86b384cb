//! Giving counts back when a call returns, so that its arguments can be changed in place again.

use super::{Env, Flag, Known, Promised, Sexp, Type};

/// A closure that was made as an argument dies with its promise, and so lets go of the caller's frame.
#[inline(always)]
fn release_literal(code: Sexp, value: Sexp, result: Sexp) {
    if let Some(closure) = value.as_closure().filter(|closure| closure.references() == 0 && *closure != result)
        && code.ty() == Type::Language
        && code.car().is(Known::Function)
    {
        closure.frozen();
        closure.env().release();
    }
}

/// Once nothing holds a promise, its value and environment have one holder fewer. `result` is what the call gave.
#[inline]
pub fn release_promise(x: Sexp, result: Sexp) {
    let Some(promise) = x.as_promise().filter(|promise| promise.references() == 0) else { return };
    promise.frozen();
    if let Some(value) = promise.value() {
        value.release();
        release_literal(promise.code(), value, result);
    } else if let Some(env) = promise.env().filter(|_| !promise.flag(Flag::DEFAULT)) {
        env.release();
    }
}

/// The cells of `...` may be shared with the frames that passed it on.
#[inline(never)]
fn release_dots(dots: Sexp, result: Sexp) {
    for cell in dots.cells().take_while(|cell| cell.references() == 0) {
        cell.frozen();
        cell.cdr().release();
        cell.car().release();
        release_promise(cell.car(), result);
    }
}

#[inline(always)]
fn release_variable(value: Sexp, result: Sexp) {
    value.release();
    match value.ty() {
        Type::Promise => release_promise(value, result),
        Type::Dots if value != result => release_dots(value, result),
        _ => {}
    }
}

impl Env {
    /// Whether nothing can reach this frame, now that its call has given `result`.
    #[inline(always)]
    pub fn is_unreachable(self, result: Sexp) -> bool {
        result != self && (self.references() == 0 || self.is_held_only_by_itself(result))
    }

    /// A helper that the function defined for itself holds the frame that holds it.
    #[inline(never)]
    fn is_held_only_by_itself(self, result: Sexp) -> bool {
        let is_own_helper = |value: &Sexp| {
            value
                .as_closure()
                .is_some_and(|helper| helper.references() == 1 && helper.env() == self && helper != result)
        };
        let values = self.slots().iter().map(|slot| slot.get()).chain(self.unslotted().cars());
        values.filter(is_own_helper).count() == self.references() as usize
    }

    /// To be called for an unreachable frame: what it holds has one holder fewer.
    #[inline(always)]
    pub fn release_cells(self, result: Sexp) {
        self.unslotted().cars().for_each(|value| release_variable(value, result));
        self.frozen();
        self.parent().inspect(|parent| parent.release());
    }

    /// The same for a frame with slots, of which the `promised` ones came from `codes`.
    #[inline(always)]
    pub(super) fn release_slots(self, codes: &[Promised], promised: u64, result: Sexp) {
        for (slot, value) in self.slots().iter().map(|slot| slot.get()).enumerate() {
            release_variable(value, result);
            if value.ty() == Type::Closure
                && let Some(argument) = codes.get(slot).filter(|_| promised >> slot & 1 != 0)
            {
                release_literal(argument.code, value, result);
            }
        }
        self.release_cells(result);
    }
}
