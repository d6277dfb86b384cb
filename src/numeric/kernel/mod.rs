//! Element-wise operations on two vectors.
//!
//! An [`Operation`] says what happens to one pair of elements. One generic loop per shape (two inputs, or the output
//! standing for either input) is compiled for each instruction set, and [`Kernel::run`] feeds it in parts.

mod operations;
#[cfg(test)]
mod tests;

pub use operations::{Arithmetic, Comparison, Logic};

use super::parts::{self, CHEAP_PART, COSTLY_PART, Caller};
use crate::guard::Result;
use crate::processor::InstructionSet;
use std::panic::Location;

/// A short recycled operand is repeated to about this length, so that the loop still sees whole registers.
const PATTERN: usize = 256;

/// No limit on a kernel's instructions.
pub const ANY_WIDTH: InstructionSet = InstructionSet::ALL[InstructionSet::ALL.len() - 1];

/// What a kernel does to one pair of elements.
trait Operation {
    type In: Copy;
    type Out: Copy;
    fn apply(x: Self::In, y: Self::In) -> Self::Out;

    /// Whether this result deserves the operation's warning.
    #[inline(always)]
    fn is_suspect(_: Self::In, _: Self::In, _: Self::Out) -> bool {
        false
    }

    /// Reads an input from the output's storage. Only operations within one type can.
    #[inline(always)]
    fn reread(_: Self::Out) -> Self::In {
        unreachable!("the output of this operation cannot hold an operand")
    }
}

/// An input, or `None` when the output holds it on entry.
pub type Operand<'a, T> = Option<&'a [T]>;
type Loop<In, Out> = unsafe fn(&mut [Out], Operand<In>, Operand<In>) -> bool;

#[inline(always)]
fn each<K: Operation>(out: &mut [K::Out], x: Operand<K::In>, y: Operand<K::In>) -> bool {
    // A word, so that it stays in lanes of the elements' own width.
    let mut suspect = 0u32;
    let mut store = |slot: &mut K::Out, x, y| {
        *slot = K::apply(x, y);
        suspect |= u32::from(K::is_suspect(x, y, *slot));
    };
    match (x, y) {
        (Some(x), Some(y)) => {
            for ((slot, &x), &y) in out.iter_mut().zip(x).zip(y) {
                store(slot, x, y);
            }
        }
        (None, Some(y)) => {
            for (slot, &y) in out.iter_mut().zip(y) {
                store(slot, K::reread(*slot), y);
            }
        }
        (Some(x), None) => {
            for (slot, &x) in out.iter_mut().zip(x) {
                store(slot, x, K::reread(*slot));
            }
        }
        (None, None) => unreachable!("the output holds at most one operand"),
    }
    suspect != 0
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
fn each_avx2<K: Operation>(out: &mut [K::Out], x: Operand<K::In>, y: Operand<K::In>) -> bool {
    each::<K>(out, x, y)
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512vl,avx512dq")]
fn each_avx512<K: Operation>(out: &mut [K::Out], x: Operand<K::In>, y: Operand<K::In>) -> bool {
    each::<K>(out, x, y)
}

/// What `rsub which` says about a kernel.
#[derive(Clone, Copy, Debug)]
pub struct Description {
    pub name: &'static str,
    pub instructions: InstructionSet,
    pub location: &'static Location<'static>,
}

/// A loop chosen for this processor.
pub struct Kernel<In, Out> {
    body: Loop<In, Out>,
    /// How many elements are worth handing to a thread at a time.
    part: usize,
    pub description: Description,
}

impl<In: Copy + Sync, Out: Copy + Send> Kernel<In, Out> {
    /// For operations that vector instructions do not help.
    #[track_caller]
    fn plain<K: Operation<In = In, Out = Out>>(name: &'static str) -> Self {
        let description = Description { name, instructions: InstructionSet::Baseline, location: Location::caller() };
        Self { body: each::<K>, part: COSTLY_PART, description }
    }

    /// Uses the processor's widest instructions, up to `limit`.
    #[track_caller]
    fn wide<K: Operation<In = In, Out = Out>>(name: &'static str, limit: InstructionSet) -> Self {
        let widest = InstructionSet::widest();
        let instructions = if limit < widest { limit } else { widest };
        let body = match instructions {
            InstructionSet::Baseline => each::<K> as Loop<In, Out>,
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2 => each_avx2::<K>,
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512 => each_avx512::<K>,
        };
        Self { body, part: CHEAP_PART, description: Description { name, instructions, location: Location::caller() } }
    }

    /// Fills `out`, recycling the operands, which are empty only if `out` is.
    /// Returns whether any result deserves the operation's warning.
    pub fn run(&self, out: &mut [Out], x: Operand<In>, y: Operand<In>, caller: &dyn Caller) -> Result<bool> {
        let length = out.len();
        if length <= self.part && [x, y].iter().flatten().all(|operand| operand.len() == length) {
            // SAFETY: the constructors choose only instructions that the processor has.
            return Ok(unsafe { (self.body)(out, x, y) });
        }
        let (x_pattern, y_pattern) = (pattern(x, length), pattern(y, length));
        let (x, y) = (x_pattern.as_deref().or(x), y_pattern.as_deref().or(y));
        if length <= self.part {
            return Ok(self.run_part(0, out, x, y));
        }
        parts::fill(out, self.part, caller, &|start, part| self.run_part(start, part, x, y))
    }

    /// Fills the part of a result that begins at `start`.
    #[inline(always)]
    fn run_part(&self, start: usize, out: &mut [Out], x: Operand<In>, y: Operand<In>) -> bool {
        let (mut done, mut suspect) = (0, false);
        while done < out.len() {
            let [x, y] = [x, y].map(|operand| operand.map(|all| &all[(start + done) % all.len()..]));
            let step = [x, y].iter().flatten().fold(out.len() - done, |step, rest| step.min(rest.len()));
            // SAFETY: as above.
            suspect |= unsafe { (self.body)(&mut out[done..done + step], x, y) };
            done += step;
        }
        suspect
    }
}

type Pattern<T> = smallvec::SmallVec<[T; 16]>;

/// Whole repeats of an operand that is too short to loop over as it is.
#[inline]
fn pattern<T: Copy>(operand: Operand<T>, length: usize) -> Option<Pattern<T>> {
    let wanted = length.min(PATTERN);
    match operand? {
        short if short.len() * 2 > wanted || short.is_empty() => None,
        &[only] => Some(Pattern::from_elem(only, wanted)),
        short => Some(Pattern::from_vec(short.repeat(wanted / short.len()))),
    }
}
