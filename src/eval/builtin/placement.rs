//! Where the arguments of one call of a builtin go, worked out when the call is compiled.

use super::typed::Value;
use super::{Args, Body, Builtin};
use crate::eval::Matched;
use crate::guard::contain;
use crate::heap::{Env, Heap, Known, Sexp, Type};
use crate::object::Tagged;

pub const MOST_VALUES: usize = 9;

pub struct Placement {
    builtin: &'static Builtin,
    /// The value of each formal other than `...` that gets no argument.
    defaults: [Sexp; MOST_VALUES],
    omitted: u64,
    /// For each argument, its position among those formals, or else its tag in `...`.
    places: Box<[Result<u8, Sexp>]>,
}

impl Placement {
    /// `None` if the call is too long, or has a default to compute.
    pub fn new(builtin: &'static Builtin, formals: Sexp, matched: &Matched, args: &[Tagged]) -> Option<Self> {
        (usize::from(builtin.signature.count) <= MOST_VALUES && args.len() <= MOST_VALUES).then_some(())?;
        let (mut defaults, mut omitted) = ([Sexp::MISSING; MOST_VALUES], 0);
        let mut places: Box<[_]> = args.iter().map(|arg| Err(arg.tag)).collect();
        let named = formals.entries().enumerate().filter(|(_, formal)| !formal.1.is(Known::Dots));
        for (place, (index, (_, _, default))) in named.enumerate() {
            let is_constant = default == Sexp::MISSING || default.is_self_evaluating() || builtin.ty == Type::Builtin;
            match matched.source(index) {
                Some(source) => places[source] = Ok(place as u8),
                None if is_constant => (defaults[place], omitted) = (default.frozen(), omitted | 1 << place),
                None => return None,
            }
        }
        Some(Self { builtin, defaults, omitted, places })
    }

    /// Lends `arguments` as the builtin's body takes them.
    #[inline(always)]
    pub fn with_args<T>(&self, h: &Heap, arguments: &[Sexp], call: Sexp, env: Env, body: impl FnOnce(&Args) -> T) -> T {
        let (mut values, mut dots, mut dots_count) = (self.defaults, [Tagged::from(Sexp::NIL); MOST_VALUES], 0);
        for (&value, place) in arguments.iter().zip(&self.places) {
            match *place {
                Ok(place) => values[usize::from(place)] = value,
                Err(tag) => (dots[dots_count], dots_count) = (Tagged::new(tag, value), dots_count + 1),
            }
        }
        let (values, dots) = (&values[..self.builtin.signature.count.into()], &dots[..dots_count]);
        body(&Args::new(h, self.builtin, values, dots, call, env).omitting(self.omitted))
    }

    /// Runs a pure builtin with no frame, unless it has anything to signal.
    #[inline(always)]
    pub fn speculate(&self, h: &Heap, arguments: &[Value], call: Sexp) -> Option<Sexp> {
        let Body::Pure(body) = self.builtin.body else { return None };
        (!h.is_unsettled() && arguments.len() == self.places.len()).then_some(())?;
        let values = &mut [Sexp::NIL; MOST_VALUES][..arguments.len()];
        // A variable of an inlined closure may be all that holds one.
        values.iter_mut().zip(arguments).for_each(|(value, argument)| *value = argument.boxed(h).retain());
        let times_full = h.times_full();
        let result = self.with_args(h, values, call, h.empty_env, |args| contain(|| body(h, args)));
        values.iter().copied().for_each(Sexp::release);
        match result {
            Err(error) if h.times_full() != times_full => error.raise(),
            _ if h.is_unsettled() => {
                // The ordinary call will give them again.
                h.take_warnings();
                None
            }
            _ => result.ok(),
        }
    }
}
