//! Objects with an allocation of their own, and the reuse of those allocations.

use super::mapping::{HUGE_PAGE, Mapping, Supply};
use super::{Mark, Place, Sexp};
use crate::processor::CACHE_LINE;
use std::alloc::Layout;
use std::ffi::c_void;
use std::sync::Arc;

/// Holds the mark byte, and puts the data that follow the 48-byte header on a cache line.
const PREFIX: usize = 16;
const SMALLEST_MAPPING: usize = 256 << 10;

/// A package's own allocator: `R_allocator_t`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Allocator {
    pub mem_alloc: Option<unsafe extern "C-unwind" fn(*mut Allocator, usize) -> *mut c_void>,
    pub mem_free: Option<unsafe extern "C-unwind" fn(*mut Allocator, *mut c_void)>,
    pub res: *mut c_void,
    pub data: *mut c_void,
}

enum Origin {
    /// What `malloc` gave. Asking it for the alignment would leave holes that the next such request does not fit.
    Malloc(*mut u8, Layout),
    /// A host may share the mapping, and keep it after its object has died.
    Mapped(Arc<Mapping>),
    Custom(Box<Allocator>),
}

struct Allocation {
    start: *mut u8,
    size: usize,
    origin: Origin,
}

impl Allocation {
    fn new(size: usize, supply: &Supply) -> Option<Self> {
        if size >= SMALLEST_MAPPING {
            let mapping = if size >= 2 * HUGE_PAGE { supply.mapping(size) } else { Mapping::new(size, false) }?;
            return Some(Self { start: mapping.start(), size, origin: Origin::Mapped(Arc::new(mapping)) });
        }
        let layout = Layout::from_size_align(size + CACHE_LINE, 1).ok()?;
        // SAFETY: the size is never zero.
        let base = unsafe { std::alloc::alloc(layout) };
        let start = base.map_addr(|address| address.next_multiple_of(CACHE_LINE));
        (!base.is_null()).then(|| Self { start, size, origin: Origin::Malloc(base, layout) })
    }

    fn mark(&self) -> &Mark {
        // SAFETY: the first byte of an allocation is its mark, set when it is adopted.
        unsafe { &*self.start.cast() }
    }
}

impl Drop for Allocation {
    fn drop(&mut self) {
        match &mut self.origin {
            // SAFETY: allocated in `new` with this layout.
            Origin::Malloc(base, layout) => unsafe { std::alloc::dealloc(*base, *layout) },
            Origin::Mapped(_) => {}
            Origin::Custom(allocator) => {
                let (free, allocator, start) = (allocator.mem_free, &raw mut **allocator, self.start.cast());
                // SAFETY: the allocator gets back what it gave. An error in it has nowhere to go.
                let _ = free.map(|free| crate::guard::call(move || unsafe { free(allocator, start) }));
            }
        }
    }
}

#[derive(Default)]
pub struct LargeObjects {
    live: Vec<Allocation>,
    /// What recent collections freed, by size. Filling reused memory is ten times as fast as touching new pages.
    spare: hashbrown::HashMap<usize, Vec<Allocation>, foldhash::fast::FixedState>,
}

/// The size of the allocation for an object: one of eight steps for each doubling.
pub fn rounded(bytes: usize) -> usize {
    let bytes = bytes + PREFIX;
    bytes.next_multiple_of(1 << bytes.ilog2().saturating_sub(3))
}

impl LargeObjects {
    /// Room for an object, and its mark byte.
    pub fn allocate(&mut self, bytes: usize, supply: &Supply) -> Option<Place> {
        let size = rounded(bytes);
        let allocation = self.spare.get_mut(&size).and_then(Vec::pop).or_else(|| Allocation::new(size, supply))?;
        Some(self.adopt(allocation))
    }

    /// Asks a package's allocator for room for an object, to be passed to [`LargeObjects::adopt_custom`].
    pub fn custom_size(bytes: usize) -> usize {
        bytes + PREFIX
    }

    pub fn adopt_custom(&mut self, start: *mut u8, size: usize, allocator: Box<Allocator>) -> Place {
        self.adopt(Allocation { start, size, origin: Origin::Custom(allocator) })
    }

    fn adopt(&mut self, allocation: Allocation) -> Place {
        let start = allocation.start;
        // SAFETY: the first byte of the prefix.
        unsafe { start.write(0) };
        self.live.push(allocation);
        (start.wrapping_add(PREFIX), start.cast_const().cast())
    }

    pub fn visit(&self, visit: &mut impl FnMut(Sexp, &Mark)) {
        self.live
            .iter()
            .for_each(|allocation| visit(Sexp(allocation.start.wrapping_add(PREFIX).cast()), allocation.mark()));
    }

    /// Frees unmarked objects, and gives the bytes in use.
    pub fn sweep(&mut self) -> usize {
        /// Past this, what earlier collections freed goes back to the system.
        const MOST_SPARE: usize = 32 << 20;
        let mut room = MOST_SPARE;
        self.spare.retain(|size, spare| {
            spare.truncate(room / size);
            room -= size * spare.len();
            !spare.is_empty()
        });
        for dead in self.live.extract_if(.., |allocation| !allocation.mark().is_live()) {
            let is_shared = matches!(&dead.origin, Origin::Mapped(mapping) if Arc::strong_count(mapping) > 1);
            if !is_shared && !matches!(dead.origin, Origin::Custom(_)) {
                self.spare.entry(dead.size).or_default().push(dead);
            }
        }
        self.bytes()
    }

    pub fn bytes(&self) -> usize {
        self.live.iter().map(|allocation| allocation.size).sum()
    }

    /// The mapping that holds `x` alone, if there is one.
    pub fn mapping_of(&self, x: Sexp) -> Option<Arc<Mapping>> {
        let own = self.live.iter().rfind(|allocation| allocation.start.wrapping_add(PREFIX).addr() == x.address())?;
        if let Origin::Mapped(mapping) = &own.origin { Some(mapping.clone()) } else { None }
    }

    pub fn drop_custom(&mut self) {
        self.live.retain(|allocation| !matches!(allocation.origin, Origin::Custom(_)));
    }

    pub fn drop_spare(&mut self) {
        self.spare.clear();
    }
}
