//! A hook through which the checking mode gives objects memory of their own.

use super::blocks::{LARGEST_CELL, class_of};
use super::{Heap, Mark, Sexp, Type};
use std::any::Any;

/// An object's memory and its mark byte.
pub type Place = (*mut u8, *const Mark);

pub trait Placer: Any {
    /// Memory for an object, with what it counts for in the heap's size, or `None` to leave it to the heap.
    fn place(&self, ty: Type, bytes: usize) -> Option<(Place, usize)>;
    /// Visits each object that it holds, with its mark.
    fn visit(&self, visit: &mut dyn FnMut(Sexp, &Mark));
    /// Told when marking is done and nothing has been freed.
    fn marked(&self);
    /// Retires the objects that are not marked, and gives the bytes in use.
    fn sweep(&self) -> usize;
    /// Makes a block for the `R_alloc` stack, with where its bytes start, or leaves that to the heap.
    fn transient(&self, h: &Heap, bytes: usize) -> Option<(Sexp, *mut u8)>;
    /// Told of blocks as they leave that stack.
    fn released(&self, blocks: &[Sexp]);
}

impl Heap {
    /// This heap's placer, which `make` supplies the first time.
    pub fn install_placer(&self, make: impl FnOnce() -> Box<dyn Placer>) {
        self.placer.get_or_init(make);
        self.blocks.end_runs();
    }

    #[inline(always)]
    pub fn placer(&self) -> Option<&dyn Placer> {
        self.placer.get().map(Box::as_ref)
    }

    /// Allocates while a placer is installed. No run of cells is left open, so every allocation comes here.
    pub(super) fn place_with(&self, placer: &dyn Placer, ty: Type, bytes: usize) -> Option<Place> {
        if let Some((place, size)) = placer.place(ty, bytes) {
            return self.admit(size).then_some(place);
        } else if bytes > LARGEST_CELL {
            return self.ordinary_place(bytes);
        }
        let class = class_of(bytes);
        self.blocks.briefly_open(class, || self.blocks.take(class).or_else(|| self.ordinary_place(bytes)))
    }
}
