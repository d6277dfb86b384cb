//! Running a pure builtin with no frame, where the caller can start again if it has anything to signal.

use super::typed::Value;
use super::{Args, Body, Builtin, PureBody};
use crate::eval::Matched;
use crate::guard::contain;
use crate::heap::{Heap, Known, Sexp, Type};
use crate::object::Tagged;

const MOST_VALUES: usize = 10;

/// Where the arguments of one call go.
pub struct PureCall {
    builtin: &'static Builtin,
    body: PureBody,
    /// The value of each formal other than `...` that gets no argument.
    defaults: [Sexp; MOST_VALUES],
    omitted: u64,
    /// For each argument, its position among those formals, or else its tag in `...`.
    places: Box<[Result<u8, Sexp>]>,
}

impl PureCall {
    /// `None` if the builtin is not pure, or has a default to compute.
    pub fn new(builtin: &'static Builtin, formals: Sexp, matched: &Matched, args: &[Tagged]) -> Option<Self> {
        let Body::Pure(body) = builtin.body else { return None };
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
        Some(Self { builtin, body, defaults, omitted, places })
    }

    #[inline(always)]
    pub fn run(&self, h: &Heap, arguments: &[Value], call: Sexp) -> Option<Sexp> {
        (!h.is_unsettled() && arguments.len() == self.places.len()).then_some(())?;
        let (mut values, mut dots, mut dots_count) = (self.defaults, [Tagged::from(Sexp::NIL); MOST_VALUES], 0);
        for (argument, place) in arguments.iter().zip(&self.places) {
            // A variable of an inlined closure may be all that holds it.
            let value = argument.boxed(h).retain();
            match *place {
                Ok(place) => values[usize::from(place)] = value,
                Err(tag) => (dots[dots_count], dots_count) = (Tagged::new(tag, value), dots_count + 1),
            }
        }
        let (values, dots) = (&values[..self.builtin.signature.count.into()], &dots[..dots_count]);
        let args = Args::new(h, self.builtin, values, dots, call, h.empty_env).omitting(self.omitted);
        let result = contain(|| (self.body)(h, &args));
        values.iter().copied().chain(dots.iter().map(|dot| dot.value)).for_each(Sexp::release);
        if h.is_unsettled() {
            // The ordinary call will give them again.
            h.take_warnings();
            return None;
        }
        result.ok()
    }
}
