//! Duplicating objects, and moving elements between vectors of any type.

use super::PairlistBuilder;
use crate::guard::Result;
use crate::heap::{
    Closure, Complex, Element, Flag, Heap, Known, NA_COMPLEX, NA_INTEGER, NA_REAL, Number, Sexp, Type, altrep,
};

/// How deeply objects may nest for the functions that walk them by recursion.
pub const NESTING_LIMIT: usize = 2000;

/// The depth one level further in. Raises an error past the limit.
pub fn nested(depth: usize) -> usize {
    if depth >= NESTING_LIMIT {
        error!("objects are nested more than {NESTING_LIMIT} deep").raise();
    }
    depth + 1
}

/// As an index, stands for a missing element.
pub const NA_INDEX: usize = usize::MAX;

/// Runs `$body` with `$T` as the element type of the vector type `$ty`, and `$na` as its missing value.
macro_rules! with_element {
    ($heap:expr, $ty:expr, |$T:ident, $na:pat_param| $body:expr) => {
        match $ty {
            Type::Logical | Type::Integer => {
                type $T = i32;
                let $na = NA_INTEGER;
                $body
            }
            Type::Real => {
                type $T = f64;
                let $na = NA_REAL;
                $body
            }
            Type::Complex => {
                type $T = Complex;
                let $na = NA_COMPLEX;
                $body
            }
            Type::Raw => {
                type $T = u8;
                let $na = 0u8;
                $body
            }
            Type::String => {
                type $T = Sexp;
                let $na = $heap.na_string;
                $body
            }
            Type::List | Type::Expression => {
                type $T = Sexp;
                let $na = Sexp::NIL;
                $body
            }
            ty => error!("object of type '{ty}' is not a vector").raise(),
        }
    };
}

impl Heap {
    /// A copy that shares nothing changeable with `x`.
    pub fn duplicate(&self, x: Sexp) -> Sexp {
        self.copy(x, Some(0))
    }

    /// A copy that shares its elements and attribute values with `x`.
    pub fn shallow_duplicate(&self, x: Sexp) -> Sexp {
        self.copy(x, None)
    }

    /// `depth` is `None` for a shallow copy.
    #[inline(always)]
    fn copy(&self, x: Sexp, depth: Option<usize>) -> Sexp {
        let has_nothing_else = || !x.has_attributes() && !x.is_object() && !x.flag(Flag::S4);
        match x.ty() {
            Type::Symbol | Type::Nil | Type::Environment => x,
            ty if ty.is_cons() && has_nothing_else() => self.copy_cells(x, depth),
            _ => self.copy_with_attributes(x, depth),
        }
    }

    /// What a copy at `depth` has in place of one of its parts.
    #[inline(always)]
    fn copy_part(&self, part: Sexp, depth: Option<usize>) -> Sexp {
        depth.map_or(part, |depth| self.copy(part, Some(nested(depth))))
    }

    fn copy_with_attributes(&self, x: Sexp, depth: Option<usize>) -> Sexp {
        let part = |part: Sexp| self.copy_part(part, depth);
        let copy = match x.ty() {
            Type::String if x.as_numerals().is_some() => self.numerals(altrep::data1(x)),
            _ if x.flag(Flag::ALTREP) => {
                let made = |copy: Option<Sexp>| copy.filter(|copy| !copy.is_null_pointer()).map(|copy| self.hold(copy));
                if let Some(whole) = made(altrep::duplicate_ex(x, depth.is_some().into())) {
                    return whole;
                }
                made(altrep::duplicate(x, depth.is_some().into())).unwrap_or_else(|| self.bare_copy(x))
            }
            ty if ty.is_list() && depth.is_some() => self.collect_objects(ty, x.elts().iter().map(|&x| part(x))),
            ty if ty.is_vector() => self.bare_copy(x),
            ty if ty.is_cons() => self.copy_cells(x, depth),
            Type::Closure => {
                let closure = Closure::of(x);
                let copy = self.closure(closure.formals(), closure.held_body(), closure.env());
                copy.set_builtin_number(x.builtin_number());
                copy
            }
            Type::S4 => self.s4_object(),
            _ => return x,
        };
        self.copy_attributes(x, copy);
        if depth.is_some() {
            copy.attributes().cells().for_each(|cell| cell.set_car(part(cell.car())));
        }
        if x.ty().is_vector() && !x.flag(Flag::GROWABLE) && !copy.flag(Flag::ALTREP) {
            copy.set_true_len(x.true_len());
        }
        copy
    }

    #[inline(never)]
    fn copy_cells(&self, x: Sexp, depth: Option<usize>) -> Sexp {
        let mut cells = PairlistBuilder::new(self);
        for (cell, tag, value) in x.entries() {
            cells.push_as(cell.ty(), tag, self.copy_part(value, depth));
        }
        cells.finish()
    }

    /// The elements of a vector, with no attributes.
    pub fn bare_copy(&self, x: Sexp) -> Sexp {
        if let Some(sequence) = x.as_sequence() {
            return sequence.written_out(self, x.ty());
        }
        with_element!(self, x.ty(), |T, _| self.copy_vector(x.ty(), &x.slice::<T>()))
    }

    /// The elements of a vector at zero-based `indices`, with no attributes. An index past the end gives `NA`.
    pub fn gather(&self, x: Sexp, indices: &[usize]) -> Sexp {
        fn gather<T: Element>(h: &Heap, x: Sexp, indices: &[usize], na: T) -> Sexp {
            if x.flag(Flag::ALTREP) {
                let length = x.len();
                return h.collect_vector(x.ty(), indices.iter().map(|&i| if i < length { x.get(i) } else { na }));
            }
            let data = x.slice::<T>();
            h.collect_vector(x.ty(), indices.iter().map(|&i| data.get(i).copied().unwrap_or(na)))
        }
        if let Some(integers) = x.as_numerals() {
            return self.numerals(self.gather(integers, indices));
        } else if let Some(sequence) = x.as_sequence().filter(|_| x.ty() == Type::Integer) {
            return self
                .ints(indices.iter().map(|&i| if i < sequence.length { sequence.at(i) as i32 } else { NA_INTEGER }));
        }
        with_element!(self, x.ty(), |T, na| gather::<T>(self, x, indices, na))
    }

    /// The elements of an ordinary vector at `offsets` from each of `starts`, as `gather` gives them.
    pub fn gather_runs(&self, x: Sexp, starts: &[usize], offsets: &[usize]) -> Sexp {
        const STEP: usize = 512;
        let result = self.unfilled_vector(x.ty(), starts.len().saturating_mul(offsets.len()));
        with_element!(self, x.ty(), |T, na| {
            let (data, mut block, mut done) = (x.slice::<T>(), Vec::with_capacity(STEP.min(offsets.len())), 0);
            for run in starts.iter().map(|&start| data.get(start..).unwrap_or_default()) {
                for offsets in offsets.chunks(STEP) {
                    block.clear();
                    block.extend(offsets.iter().map(|&offset| run.get(offset).copied().unwrap_or(na)));
                    result.set_many(done, &block);
                    done += block.len();
                }
            }
        });
        result
    }

    /// Fails unless there is room to spell out these elements of a vector, each as a text of its own.
    pub fn afford_texts(&self, x: Sexp, range: std::ops::Range<usize>) -> Result<()> {
        let letters = if x.ty() == Type::String { range.clone().map(|index| x.elt(index).len()).sum() } else { 0 };
        self.afford(letters + range.len() * 48)
    }

    /// Element `index` of a list, or of an atomic vector as a scalar.
    #[inline]
    pub fn element(&self, x: Sexp, index: usize) -> Sexp {
        match x.ty() {
            Type::List | Type::Expression => x.elt(index),
            Type::Real => self.real(x.get(index)),
            Type::Integer => self.int(x.get(index)),
            Type::String if !x.flag(Flag::ALTREP) => self.string_of(x.elt(index)),
            _ => self.gather(x, &[index]),
        }
    }

    /// The elements of a vector for which a logical vector of its length is true, with no attributes. None may be `NA`.
    pub fn filter(&self, x: Sexp, flags: &[i32]) -> Sexp {
        let count = widely!(flags.iter().map(|&flag| usize::from(flag != 0)).sum());
        if let Some(integers) = x.as_numerals() {
            return self.numerals(if count == flags.len() { integers } else { self.filter(integers, flags) });
        } else if count == flags.len() || x.as_sequence().is_some() {
            return if count == flags.len() { self.bare_copy(x) } else { self.filter(self.bare_copy(x), flags) };
        }
        with_element!(self, x.ty(), |T, na| {
            let (data, result, mut done) = (x.slice::<T>(), self.unfilled_vector(x.ty(), count), 0);
            let mut block: [T; 64] = [na; _];
            // Each element is written, and kept by moving past it. A branch here would be unpredictable.
            for (data, flags) in data.chunks(block.len()).zip(flags.chunks(64)) {
                let kept = data.iter().zip(flags).fold(0, |kept, (&element, &flag)| {
                    block[kept % 64] = element;
                    kept + usize::from(flag != 0)
                });
                result.set_many(done, &block[..kept]);
                done += kept;
            }
            result
        })
    }

    /// The elements of an ordinary vector at positions from 1 that are all within it, with no attributes.
    pub fn take(&self, x: Sexp, positions: &[i32]) -> Sexp {
        with_element!(self, x.ty(), |T, _| {
            let data = x.slice::<T>();
            self.collect_vector(x.ty(), positions.iter().map(|&position| data[position as usize - 1]))
        })
    }

    /// Stores the elements of `values`, recycled, at zero-based `indices` of `x`. The types must be the same.
    pub fn scatter(&self, x: Sexp, indices: &[usize], values: Sexp) {
        fn each<T: Copy>(indices: &[usize], values: &[T], mut store: impl FnMut(usize, T)) {
            let present = indices.iter().zip(values.iter().cycle()).filter(|(index, _)| **index != NA_INDEX);
            present.for_each(|(&index, &value)| store(index, value));
        }
        fn numbers<T: Number>(x: Sexp, indices: &[usize], values: Sexp) {
            let elements = &mut *x.slice_mut::<T>();
            each(indices, &values.slice(), |index, value| elements[index] = value);
        }
        match x.ty() {
            Type::Real if x.is_plain(Type::Real) && x != values => numbers::<f64>(x, indices, values),
            Type::Integer if x.is_plain(Type::Integer) && x != values => numbers::<i32>(x, indices, values),
            ty => with_element!(self, ty, |T, _| each(indices, &values.slice::<T>(), |at, value| x.set(at, value))),
        }
    }

    /// Copies `count` elements between two different vectors of the same type.
    pub fn copy_elements(&self, to: Sexp, to_start: usize, from: Sexp, from_start: usize, count: usize) {
        if !to.copy_atoms(to_start, from, from_start, count) {
            with_element!(self, to.ty(), |T, _| to.set_many(to_start, &from.slice::<T>()[from_start..][..count]))
        }
    }

    /// A vector of missing values.
    pub fn na_vector(&self, ty: Type, length: usize) -> Sexp {
        with_element!(self, ty, |T, na| self.collect_vector::<T>(ty, (0..length).map(|_| na)))
    }

    /// The elements of a vector cut or padded with `NA`, with no attributes.
    pub fn resized(&self, x: Sexp, length: usize) -> Sexp {
        let resized =
            if length <= x.len() { self.unfilled_vector(x.ty(), length) } else { self.na_vector(x.ty(), length) };
        self.copy_elements(resized, 0, x, 0, length.min(x.len()));
        resized
    }

    /// The elements of a vector repeated up to `length`, with no attributes. An empty vector gives `NA`s.
    pub fn recycled(&self, x: Sexp, length: usize) -> Sexp {
        if x.is_empty() {
            return self.na_vector(x.ty(), length);
        }
        with_element!(self, x.ty(), |T, _| {
            let elements = x.slice::<T>();
            if let [only] = *elements {
                return self.collect_vector(x.ty(), (0..length).map(|_| only));
            }
            if elements.len() >= 32 {
                let result = self.unfilled_vector(x.ty(), length);
                for start in (0..length).step_by(elements.len()) {
                    result.set_many(start, &elements[..elements.len().min(length - start)]);
                }
                return result;
            }
            let mut source = elements.iter().cycle();
            self.collect_vector(x.ty(), (0..length).map(|_| *source.next().expect("a cycle has no end")))
        })
    }

    /// `length(x) <- length`, which keeps only the names.
    pub fn with_length(&self, x: Sexp, length: usize) -> Result<Sexp> {
        match x.ty() {
            Type::Nil => Ok(x),
            Type::Pairlist => Ok(self.pairlist(x.tagged().chain(std::iter::repeat(Sexp::NIL.into())).take(length))),
            ty if ty.is_vector() => {
                let names = x.names().non_nil().map(|names| self.padded_names(names, length));
                Ok(self.store_attr(self.resized(x, length), Known::Names, names.unwrap_or(Sexp::NIL)))
            }
            ty => bail!("cannot set length of non-(vector or list) of type '{ty}'"),
        }
    }

    /// Names, or `NULL`, cut or padded with empty strings.
    pub fn padded_names(&self, names: Sexp, length: usize) -> Sexp {
        let padded = self.vector(Type::String, length);
        self.copy_elements(padded, 0, names, 0, length.min(names.len()));
        padded
    }
}
