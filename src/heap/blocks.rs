//! Small objects: blocks of equal cells, handed out by bumping a pointer through each run of unmarked cells.
//!
//! A block's mark bytes sit together at its end, so sweeping never touches a dead object.

use super::collect::Extent;
use super::layout::{Flag, Header};
use super::mapping::{HUGE_PAGE, Mapping, Supply};
use super::marks::MARKED;
use super::{Mark, Place, Sexp, Type};
use crate::processor::{CACHE_LINE, prefetch};
use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::ptr::null_mut;

const BLOCK: usize = 64 << 10;
pub const LARGEST_CELL: usize = 10 << 10;
const LARGEST_COMMON_CELL: usize = 192;
/// The class of cons cells and scalars.
pub const NODE_CLASS: usize = 0;
const CLASSES: usize = 31;

/// 56 bytes, then four sizes for each doubling.
const SIZES: [usize; CLASSES] = {
    let mut sizes = [56; CLASSES];
    let mut class = 1;
    while class < CLASSES {
        sizes[class] = (4 + (class - 1) % 4) << (4 + (class - 1) / 4);
        class += 1;
    }
    sizes
};

/// The class for each size in words.
static CLASS_OF: [u8; LARGEST_CELL / 8 + 1] = {
    let (mut classes, mut words, mut class) = ([0; LARGEST_CELL / 8 + 1], 0, 0);
    while words < classes.len() {
        if words * 8 > SIZES[class] {
            class += 1;
        }
        classes[words] = class as u8;
        words += 1;
    }
    classes
};

#[inline(always)]
pub fn class_of(bytes: usize) -> usize {
    CLASS_OF[bytes.div_ceil(8)].into()
}

/// The free cells that a class is handing out.
struct Run {
    next: Cell<*mut u8>,
    end: Cell<*mut u8>,
    /// The true end of a run that is kept closed.
    hidden_end: Cell<*mut u8>,
    next_mark: Cell<*mut u8>,
    cell_size: usize,
}

#[derive(Default)]
struct Class {
    blocks: Vec<*mut u8>,
    /// Blocks with too few free cells to be worth searching, which wait for a collection of older objects.
    crowded: Vec<*mut u8>,
    crowded_bytes: usize,
    /// Where the search for the next run starts: a block and a cell in it.
    searched: (usize, usize),
    run_bytes: usize,
}

/// Where new blocks come from.
#[derive(Default)]
struct Arenas {
    mappings: Vec<Mapping>,
    /// The blocks of the last one that have never been handed out.
    unused: Range<usize>,
}

#[derive(Default)]
struct Store {
    classes: [Class; CLASSES],
    empty: Vec<*mut u8>,
    /// Blocks that may never be filled, whose pages are taken one at a time.
    sparse: Arenas,
    dense: Arenas,
    /// The size of the free cells among the objects that the last full collection left.
    holes: usize,
}

pub struct Blocks {
    runs: [Run; CLASSES],
    store: RefCell<Store>,
}

fn marks<'a>(block: *mut u8, class: usize) -> &'a mut [u8] {
    let cells = BLOCK / (SIZES[class] + 1);
    // SAFETY: the last bytes of a block are its marks, and no two of these slices are in use at once.
    unsafe { std::slice::from_raw_parts_mut(block.add(BLOCK - cells), cells) }
}

/// The index of the first mark that has one of `bits`, or the length.
#[inline]
fn find_any(marks: &[u8], bits: u8) -> usize {
    let (words, _) = marks.as_chunks::<8>();
    let lacks = |words: &[[u8; 8]]| {
        words.iter().fold(0, |all, &word| all | u64::from_ne_bytes(word)) & u64::from_ne_bytes([bits; 8]) == 0
    };
    let first = 16 * words.as_chunks::<16>().0.iter().take_while(|words| lacks(*words)).count();
    let start = 8 * (first + words[first..].iter().take_while(|&&word| lacks(&[word])).count());
    start + marks[start..].iter().take_while(|&mark| mark & bits == 0).count()
}

/// The first free cells in a row, from one on.
#[inline]
fn next_run(marks: &[u8], from: usize) -> Range<usize> {
    let start = from + memchr::memchr(0, &marks[from..]).unwrap_or(marks.len() - from);
    start..start + find_any(&marks[start..], MARKED)
}

/// Makes each free cell of a block something that no code mistakes for its old self.
fn spoil_free_cells(block: *mut u8, class: usize) {
    for (index, _) in marks(block, class).iter().enumerate().filter(|(_, mark)| **mark == 0) {
        let cell = block.wrapping_add(index * SIZES[class]).cast::<Header>();
        // SAFETY: the cell is in the block, and nothing may be using it.
        unsafe { (*cell).info.set(Type::Any as u32 | Flag::FREED.0) };
    }
}

impl Blocks {
    pub fn new() -> Self {
        /// Every run needs this much. A short one would not fill a huge page, which may also be slow to come.
        const SURELY_USED: usize = 896 << 10;
        let first = Mapping::new(HUGE_PAGE, false).expect("memory for a heap").populated(SURELY_USED);
        let none = || Cell::new(null_mut());
        let runs =
            SIZES.map(|cell_size| Run { next: none(), end: none(), hidden_end: none(), next_mark: none(), cell_size });
        let dense = Arenas { unused: 0..first.size() / BLOCK, mappings: vec![first] };
        Self { runs, store: RefCell::new(Store { dense, ..Store::default() }) }
    }

    /// A cell and its mark byte, unless the class needs a refill.
    #[inline(always)]
    pub fn take(&self, class: usize) -> Option<Place> {
        let run = &self.runs[class];
        let (cell, mark) = (run.next.get(), run.next_mark.get());
        (cell != run.end.get()).then(|| {
            run.next.set(cell.wrapping_add(if class == NODE_CLASS { SIZES[NODE_CLASS] } else { run.cell_size }));
            run.next_mark.set(mark.wrapping_add(1));
            (cell, mark.cast_const().cast())
        })
    }

    /// Finds the class's next run. Gives the size of the one used up, or `None` if memory has run out.
    pub fn refill(&self, class: usize, supply: &Supply) -> Option<usize> {
        let store = &mut *self.store.borrow_mut();
        loop {
            let (index, from) = store.classes[class].searched;
            let is_added = index == store.classes[class].blocks.len();
            if is_added {
                let block = store.empty_block(class, index, supply)?;
                store.classes[class].blocks.push(block);
            }
            let state = &mut store.classes[class];
            let (block, marks) = (state.blocks[index], marks(state.blocks[index], class));
            let Range { start, end } = if is_added { 0..marks.len() } else { next_run(marks, from) };
            state.searched = if end == marks.len() { (index + 1, 0) } else { (index, end) };
            if start < end {
                let run = &self.runs[class];
                run.next.set(block.wrapping_add(start * run.cell_size));
                run.end.set(block.wrapping_add(end * run.cell_size));
                run.next_mark.set(marks.as_mut_ptr().wrapping_add(start));
                return Some(std::mem::replace(&mut state.run_bytes, (end - start) * run.cell_size));
            }
        }
    }

    /// Abandons the current runs, so that the next allocation of each class asks for a refill.
    pub fn end_runs(&self) {
        self.runs
            .iter()
            .for_each(|run| [&run.end, &run.hidden_end].into_iter().for_each(|end| end.set(run.next.get())));
    }

    /// Opens a class's run only for `allocate`, so that the next allocation misses the fast path again.
    pub fn briefly_open<T>(&self, class: usize, allocate: impl FnOnce() -> T) -> T {
        let run = &self.runs[class];
        run.end.set(run.hidden_end.get());
        let result = allocate();
        run.hidden_end.set(run.end.replace(run.next.get()));
        result
    }

    /// Gives each mark what `change` makes of it.
    #[inline(always)]
    pub fn change_marks(&self, change: impl Fn(u8) -> u8) {
        self.visit_blocks(|block, class| marks(block, class).iter_mut().for_each(|mark| *mark = change(*mark)));
    }

    /// Visits each object whose mark has one of `bits`.
    pub fn visit_notable(&self, bits: u8, visit: &mut impl FnMut(Sexp, &Mark)) {
        self.visit_blocks(|block, class| {
            let mut index = find_any(marks(block, class), bits);
            while index < marks(block, class).len() {
                let x = Sexp(block.wrapping_add(index * SIZES[class]).cast());
                visit(x, x.mark());
                index += 1 + find_any(&marks(block, class)[index + 1..], bits);
            }
        });
    }

    /// Visits each block that is in use, with its class, in order to read its marks.
    #[inline(always)]
    fn visit_blocks(&self, mut visit: impl FnMut(*mut u8, usize)) {
        for (class, state) in self.store.borrow().classes.iter().enumerate() {
            let mut ahead = state.blocks.iter().chain(&state.crowded).skip(2);
            for &block in state.blocks.iter().chain(&state.crowded) {
                // Each block's marks lie on a page of their own, where the processor does not foresee the reads.
                if let Some(&later) = ahead.next() {
                    marks(later, class).chunks(CACHE_LINE).for_each(|line| prefetch(line.as_ptr()));
                }
                visit(block, class);
            }
        }
    }

    /// Makes unmarked cells available again, and gives the bytes in use. A block that only the survivors of young
    /// collections keep counts whole, however few they are.
    pub fn sweep(&self, extent: Extent, spoils: bool) -> usize {
        self.end_runs();
        let Store { classes, empty, holes, .. } = &mut *self.store.borrow_mut();
        let (mut live_bytes, mut footprint) = (0, 0);
        for (class, state) in classes.iter_mut().enumerate() {
            // Survivors break a block into short runs, so one that the young objects have used is soon set aside.
            // A large cell is worth a search of its own.
            let is_choosy = extent != Extent::Full && SIZES[class] <= LARGEST_COMMON_CELL;
            let mut used = if is_choosy { state.searched.0 } else { 0 };
            (state.searched, state.run_bytes) = ((0, 0), 0);
            if extent != Extent::Young {
                used += if is_choosy { state.crowded.len() } else { 0 };
                state.blocks.splice(0..0, state.crowded.drain(..));
                state.crowded_bytes = 0;
            }
            state.blocks.retain(|&block| {
                let live: u16 = marks(block, class).iter().map(|&mark| u16::from(mark & MARKED)).sum();
                let (bytes, is_used) = (usize::from(live) * SIZES[class], used > 0);
                used = used.saturating_sub(1);
                if spoils {
                    spoil_free_cells(block, class);
                }
                match usize::from(live) {
                    0 => empty.push(block),
                    live if 4 * live > 3 * marks(block, class).len()
                        || (is_used && 12 * live > marks(block, class).len()) =>
                    {
                        state.crowded.push(block);
                        state.crowded_bytes += bytes;
                    }
                    _ => {
                        live_bytes += bytes;
                        return true;
                    }
                }
                false
            });
            live_bytes += state.crowded_bytes;
            footprint += (state.blocks.len() + state.crowded.len()) * BLOCK;
        }
        if extent == Extent::Full {
            *holes = footprint - live_bytes;
        }
        live_bytes.max(footprint.saturating_sub(*holes))
    }
}

impl Store {
    /// A block with no marks, for a class that has `count` already.
    fn empty_block(&mut self, class: usize, count: usize, supply: &Supply) -> Option<*mut u8> {
        if let Some(block) = self.empty.pop() {
            marks(block, class).fill(0);
            return Some(block);
        }
        // A short run uses only a few large cells of each class, and then should not pay for whole blocks.
        let is_sparse = count == 0 && SIZES[class] > LARGEST_COMMON_CELL;
        if is_sparse {
            self.sparse.block(|| Mapping::new(HUGE_PAGE, false))
        } else {
            self.dense.block(|| supply.mapping(HUGE_PAGE))
        }
    }
}

impl Arenas {
    fn block(&mut self, new_arena: impl FnOnce() -> Option<Mapping>) -> Option<*mut u8> {
        if self.unused.is_empty() {
            self.mappings.push(new_arena()?);
            self.unused = 0..HUGE_PAGE / BLOCK;
        }
        Some(self.mappings.last()?.start().wrapping_add(self.unused.next()? * BLOCK))
    }
}
