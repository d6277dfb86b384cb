//! One cell of an array, or all the cells along one of its axes, such as `m[i, ]`. Loops ask for these most.

use super::simple_position;
use super::subscript::axis_names;
use crate::base::prelude::*;
use crate::heap::Flag;
use smallvec::SmallVec;

pub struct Line {
    start: usize,
    step: usize,
    count: usize,
    /// `None` for one cell.
    axis: Option<usize>,
}

impl Line {
    /// What the subscripts select from an ordinary array, if at most one is empty and the others are single numbers.
    #[inline]
    pub fn of(x: Sexp, subscripts: &[Tagged]) -> Option<Self> {
        let dim = x.attr(Known::Dim);
        let is_array = x.ty().is_vector() && !x.flag(Flag::ALTREP) && dim.is_plain(Type::Integer);
        (is_array && subscripts.len() > 1 && dim.plain_len() == subscripts.len()).then_some(())?;
        let (mut line, mut stride) = (Self { start: 0, step: 1, count: 1, axis: None }, 1);
        for (axis, subscript) in subscripts.iter().enumerate() {
            let extent = dim.int(axis) as usize;
            if subscript.value == Sexp::MISSING && line.axis.is_none() && extent > 1 {
                line = Self { step: stride, count: extent, axis: Some(axis), ..line };
            } else {
                line.start += simple_position(subscript.value, extent)? * stride;
            }
            stride *= extent;
        }
        (stride == x.plain_len()).then_some(line)
    }

    fn positions(&self) -> SmallVec<[usize; 32]> {
        (0..self.count).map(|index| self.start + index * self.step).collect()
    }

    /// The cells as a vector. It declines one cell of an array with names, which has rules of its own.
    pub fn select(&self, h: &Heap, x: Sexp) -> Option<Sexp> {
        let Some(axis) = self.axis else { return x.dimnames().is_nil().then(|| h.gather(x, &[self.start])) };
        let cells = if self.step == 1 {
            let cells = h.unfilled_vector(x.ty(), self.count);
            h.copy_elements(cells, 0, x, self.start, self.count);
            cells
        } else {
            h.gather(x, &self.positions())
        };
        let names = x.dimnames().non_nil().and_then(|_| axis_names(x, axis).non_nil());
        Some(names.map_or(cells, |names| h.store_attr(cells, Known::Names, h.bare_copy(names))))
    }

    /// Whether storing `value` needs no conversion, and no recycling but that of a single element.
    pub fn takes(&self, x: Sexp, value: Sexp) -> bool {
        x.ty().is_atomic() && value.is_plain(x.ty()) && value != x && [1, self.count].contains(&value.plain_len())
    }

    pub fn store(&self, h: &Heap, x: Sexp, value: Sexp) {
        if self.step == 1 && value.plain_len() == self.count {
            h.copy_elements(x, self.start, value, 0, self.count);
        } else {
            h.scatter(x, &self.positions(), value);
        }
    }
}
