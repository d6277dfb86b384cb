//! Machine code in memory, and the functions that it calls.
#![allow(unsafe_code)]

use super::activation::{Activation, value_of};
use super::program::{LONGEST_COPY, Reply, tag};
use super::variables::{string_in, tagged};
use crate::eval::builtin::typed::named_position;
use crate::eval::{Distribution, Op, Value};
use crate::heap::Sexp;
use memmap2::Mmap;
use std::cell::Cell;
use std::io::Write;

pub struct Executable {
    memory: Mmap,
    word_count: usize,
    /// The typed cases whose addresses are in the code.
    #[expect(clippy::vec_box, reason = "each must stay where it is")]
    _ops: Vec<Box<Op>>,
}

/// What `emit` made for a program with this many words.
pub struct Emitted<'a> {
    pub bytes: &'a [u8],
    pub word_count: usize,
    #[expect(clippy::vec_box, reason = "each must stay where it is")]
    pub ops: Vec<Box<Op>>,
}

impl Executable {
    /// # Safety
    /// The bytes must be a function as `emit` describes it, with no relocations.
    pub unsafe fn new(Emitted { bytes, word_count, ops }: Emitted) -> std::io::Result<Self> {
        Ok(Self { memory: crate::processor::code::executable(bytes)?, word_count, _ops: ops })
    }

    /// Adds it to the file in which `perf` looks for the names of generated code.
    pub fn tell_perf(&self, name: &str) -> std::io::Result<()> {
        let mut map =
            std::fs::File::options().append(true).create(true).open(format!("/tmp/perf-{}.map", std::process::id()))?;
        map.write_all(format!("{:x} {:x} {name}\n", self.memory.as_ptr().addr(), self.memory.len()).as_bytes())
    }

    pub fn address(&self) -> usize {
        self.memory.as_ptr().expose_provenance()
    }

    /// Gives what `emit` describes.
    pub fn call(&self, words: &[Cell<u64>], activation: &Activation) -> u64 {
        assert_eq!(words.len(), self.word_count);
        // SAFETY: as `new` was promised. The code reaches only these words, and the vectors that the activation puts
        // in them, within the lengths beside those.
        unsafe {
            let function: extern "C" fn(*const Cell<u64>, &Activation) -> u64 =
                std::mem::transmute(self.memory.as_ptr());
            function(words.as_ptr(), activation)
        }
    }
}

pub extern "C" fn take_step(activation: &Activation, step: usize) -> Reply {
    activation.take_step(step)
}

/// Gives 1 if a recursion whose fuel has run out may go on.
pub extern "C" fn refuel(activation: &Activation) -> u64 {
    activation.refuel().into()
}

/// Leaves a helper's number in `result`, and gives its tag.
#[inline(always)]
fn hand_over(value: Option<Value>, result: &Cell<f64>) -> u64 {
    let (number, own_tag) = value.and_then(tagged).unwrap_or((0.0, tag::NONE));
    result.set(number);
    own_tag
}

/// Runs a typed case that has no instructions of its own. Gives the tag of its result, or none if it declines.
pub extern "C" fn typed_case(op: &Op, result: &Cell<f64>, x: f64, x_tag: u64, y: f64, y_tag: u64) -> u64 {
    let x = value_of(x, x_tag);
    let value = if y_tag == tag::NONE { op.on_one(x) } else { op.on_two(x, value_of(y, y_tag)) };
    hand_over(value, result)
}

/// As `typed_case`, for an object that may be a single number.
pub extern "C" fn number_in(x: Sexp, result: &Cell<f64>) -> u64 {
    hand_over(Some(Value::Object(x)), result)
}

/// As `typed_case`, for one of the program's speculations.
pub extern "C" fn speculate_number(activation: &Activation, number: usize, result: &Cell<f64>) -> u64 {
    hand_over(activation.speculate(number), result)
}

/// The address of the string that one gives, or 0.
pub extern "C" fn speculate_text(activation: &Activation, number: usize) -> usize {
    activation.speculate(number).and_then(string_in).map_or(0, Sexp::address)
}

/// As `typed_case`. `stream` is the number of the stream's variable, if the distribution draws.
pub extern "C" fn distribution(
    activation: &Activation,
    own: &Distribution,
    stream: usize,
    result: &Cell<f64>,
    numbers: &[f64; Distribution::MOST_ARGUMENTS],
) -> u64 {
    let value =
        if own.draws { activation.stream(stream).draw(own, numbers) } else { own.run(activation.runtime(), numbers) };
    hand_over(value, result)
}

/// The position is within an ordinary character vector that only its variable holds, so this cannot fail.
pub extern "C" fn store_text(vector: Sexp, position: usize, text: Sexp) -> u64 {
    vector.set_elt(position, text);
    0
}

/// 1 or 0, or -1 where the answer is `NA` or takes a translation.
pub extern "C" fn same_text(x: Sexp, y: Sexp) -> i64 {
    let is_plain = x == y || x.is_ascii() || y.is_ascii();
    if is_plain && !x.is_na_string() && !y.is_na_string() { (x == y).into() } else { -1 }
}

/// The subscript of the first element with this name, or 0, which is within no vector.
pub extern "C" fn position_of_name(vector: Sexp, name: Sexp) -> usize {
    named_position(vector, name).map_or(0, |position| position + 1)
}

/// Gives 1 if the vectors are alike but for their numbers, and those have been copied. Only its variable holds `to`.
pub extern "C" fn copy_short(from: Sexp, to: Sexp) -> u64 {
    let is_bare = |x: Sexp| x.is_plain(to.ty()) && !x.has_attributes() && x.plain_len() <= LONGEST_COPY;
    let are_alike = from != to && is_bare(from) && is_bare(to) && from.plain_len() == to.plain_len();
    (are_alike && to.copy_atoms(0, from, 0, from.plain_len())).into()
}
