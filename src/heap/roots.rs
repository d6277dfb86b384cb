//! What keeps objects alive: Rust's temporaries, C's protect stack, and preserved objects.

use super::mapping::Mapping;
use super::{Heap, Sexp};
use crate::guard::{self, Result};
use std::cell::{Cell, RefCell, UnsafeCell};
use std::ffi::c_int;

/// The depth of the protect stack.
pub const PROTECT_LIMIT: usize = 50_000;
/// How many of the objects last given to foreign code survive a collection unprotected.
const RECENT: usize = 32;
/// Past this many bytes, older ones among them do not.
const RECENT_BYTES: usize = 256 << 10;

/// What a higher layer keeps alive.
pub trait Roots {
    fn visit(&self, visit: &mut dyn FnMut(Sexp));
    /// Told when marking is done and nothing has been freed, so that it can forget the objects that are not marked.
    fn marked(&self, _is_full: bool) {}
    /// Visits the objects that `marked` looks at. A probe keeps them, since it tells nobody what has died.
    fn visit_remembered(&self, _visit: &mut dyn FnMut(Sexp)) {}
}

impl Roots for () {
    fn visit(&self, _: &mut dyn FnMut(Sexp)) {}
}

/// C's protect stack. The stand-in for `libR.so` finds this at the start of the current heap.
#[repr(C)]
struct Protection {
    stack: *mut Sexp,
    /// Points to `own_depth`, or to the exported `R_PPStackTop`, which some binaries move inline.
    depth: Cell<*mut c_int>,
    /// The depths between which C may work with no further test. The checking mode narrows them.
    floor: Cell<usize>,
    ceiling: Cell<usize>,
    own_depth: Box<Cell<c_int>>,
    _memory: Mapping,
}

#[repr(C)]
pub(super) struct OwnRoots {
    protection: Protection,
    temporaries: UnsafeCell<Vec<Sexp>>,
    recent: [Cell<Sexp>; RECENT],
    recent_count: Cell<usize>,
    preserved: RefCell<hashbrown::HashMap<Sexp, usize, foldhash::fast::FixedState>>,
}

/// A point on the stack of temporaries.
#[derive(Clone, Copy)]
pub struct Scope(usize);

/// A root that lives as long as its heap and holds one object at a time.
#[derive(Clone, Copy)]
pub struct Slot(Sexp);

impl Slot {
    #[inline]
    pub fn get(self) -> Sexp {
        self.0.car()
    }

    #[inline]
    pub fn set(self, value: Sexp) {
        self.0.set_car(value);
    }
}

impl OwnRoots {
    pub fn new() -> Self {
        let own_depth = Box::new(Cell::new(0));
        let memory = Mapping::new(PROTECT_LIMIT * size_of::<Sexp>(), false).expect("memory for the protect stack");
        let (depth, floor, ceiling) = (Cell::new(own_depth.as_ptr()), Cell::new(0), Cell::new(PROTECT_LIMIT));
        Self {
            protection: Protection { stack: memory.start().cast(), depth, floor, ceiling, own_depth, _memory: memory },
            temporaries: Vec::with_capacity(1024).into(),
            recent: [const { Cell::new(Sexp::NIL) }; RECENT],
            recent_count: Cell::new(0),
            preserved: RefCell::default(),
        }
    }
}

impl Heap {
    #[inline(always)]
    fn with_temporaries<T>(&self, action: impl FnOnce(&mut Vec<Sexp>) -> T) -> T {
        // SAFETY: the actions in this file never re-enter the heap.
        action(unsafe { &mut *self.roots.temporaries.get() })
    }

    /// Keeps `x` alive until the current scope ends.
    #[inline(always)]
    pub fn hold<T: Into<Sexp> + Copy>(&self, x: T) -> T {
        if self.with_temporaries(|temporaries| temporaries.len() == temporaries.capacity()) {
            self.grow_temporaries();
        }
        self.with_temporaries(|temporaries| temporaries.push(x.into()));
        x
    }

    /// A builtin may hold one string many times over, which allocates nothing but this.
    #[cold]
    fn grow_temporaries(&self) {
        let bytes = self.with_temporaries(|temporaries| size_of_val(&temporaries[..]));
        if bytes >= 8 << 20 {
            self.afford(2 * bytes).unwrap_or_else(|error| error.raise());
        }
    }

    #[inline(always)]
    pub fn scope(&self) -> Scope {
        Scope(self.with_temporaries(|temporaries| temporaries.len()))
    }

    /// Lets go of every temporary made since `scope`.
    #[inline(always)]
    pub fn end_scope(&self, scope: Scope) {
        self.with_temporaries(|temporaries| temporaries.truncate(scope.0));
    }

    /// Runs `body`, and lets go of every temporary that it made except its result.
    #[inline(always)]
    pub fn scoped(&self, body: impl FnOnce() -> Result<Sexp>) -> Result<Sexp> {
        let scope = self.scope();
        let result = body();
        self.end_scope(scope);
        result.map(|value| self.hold(value))
    }

    /// The last few that were held: an export's arguments and its result.
    pub(super) fn newest_temporaries(&self) -> Vec<Sexp> {
        self.with_temporaries(|temporaries| temporaries[temporaries.len().saturating_sub(8)..].to_vec())
    }

    /// Runs `body`, which ends no scope, as if the last `hold` of `x` had not been.
    pub fn without_holding<T>(&self, x: Sexp, body: impl FnOnce() -> T) -> T {
        let position = self.with_temporaries(|temporaries| temporaries.iter().rposition(|&held| held == x));
        let put = |value| position.map(|position| self.with_temporaries(|temporaries| temporaries[position] = value));
        put(Sexp::NIL);
        let value = body();
        put(x);
        value
    }

    /// Notes an object that foreign code was just given, to forgive a late `PROTECT`.
    #[inline(always)]
    pub fn lend(&self, x: Sexp) {
        let count = self.roots.recent_count.get();
        self.roots.recent[count % RECENT].set(x);
        self.roots.recent_count.set(count.wrapping_add(1));
    }

    pub fn forget_lent(&self) {
        self.roots.recent.iter().for_each(|slot| slot.set(Sexp::NIL));
    }

    pub fn preserve<T: Into<Sexp> + Copy>(&self, x: T) -> T {
        *self.roots.preserved.borrow_mut().entry(x.into().retain()).or_insert(0) += 1;
        x
    }

    /// Undoes one `preserve`, if there was one.
    pub fn unpreserve(&self, x: Sexp) {
        if let hashbrown::hash_map::Entry::Occupied(mut entry) = self.roots.preserved.borrow_mut().entry(x) {
            *entry.get_mut() -= 1;
            if *entry.get() == 0 {
                entry.remove();
            }
        }
    }

    pub fn slot(&self, value: Sexp) -> Slot {
        Slot(self.preserve(self.cons(value, Sexp::NIL)))
    }

    /// The address of the protect stack: `R_PPStack`.
    #[inline(always)]
    pub fn protect_stack(&self) -> *mut Sexp {
        self.roots.protection.stack
    }

    /// The address of its depth: `R_PPStackTop`.
    #[inline(always)]
    pub fn protect_depth_address(&self) -> *mut c_int {
        self.roots.protection.depth.get()
    }

    /// Keeps the depth in `variable` from now on.
    ///
    /// # Safety
    /// The variable must outlive the heap, and nothing else may use it meanwhile.
    pub unsafe fn move_protect_depth(&self, variable: *mut c_int) {
        self.roots.protection.depth.set(variable);
        self.set_protect_depth(self.roots.protection.own_depth.get() as usize);
    }

    #[inline(always)]
    pub fn protect_depth(&self) -> usize {
        // SAFETY: the pointer is valid for the life of the heap.
        unsafe { *self.roots.protection.depth.get() as usize }
    }

    #[inline(always)]
    pub fn set_protect_depth(&self, depth: usize) {
        // SAFETY: as above.
        unsafe { *self.roots.protection.depth.get() = depth as c_int }
    }

    /// The depth below which the stack is not the running routine's to change.
    #[inline(always)]
    pub fn protect_floor(&self) -> usize {
        self.roots.protection.floor.get()
    }

    /// Sets the floor, and the depth from which each `PROTECT` is looked at.
    pub fn set_protect_bounds(&self, floor: usize, ceiling: usize) {
        self.roots.protection.floor.set(floor);
        self.roots.protection.ceiling.set(ceiling);
    }

    /// The objects on the protect stack, oldest first.
    #[inline(always)]
    pub fn protected(&self) -> &[Cell<Sexp>] {
        // SAFETY: the mapping has room for the limit, and entries below the depth have been written.
        unsafe { std::slice::from_raw_parts(self.protect_stack().cast(), self.protect_depth().min(PROTECT_LIMIT)) }
    }

    /// Pushes `x` on the protect stack, unless that is full.
    pub fn protect(&self, x: Sexp) -> bool {
        self.protect_below(PROTECT_LIMIT, x)
    }

    #[inline(always)]
    pub fn can_protect_quickly(&self) -> bool {
        self.protect_depth() < self.roots.protection.ceiling.get()
    }

    /// Pushes `x` if the depth is under the ceiling.
    #[inline(always)]
    pub fn protect_quickly(&self, x: Sexp) -> bool {
        self.protect_below(self.roots.protection.ceiling.get(), x)
    }

    #[inline(always)]
    fn protect_below(&self, ceiling: usize, x: Sexp) -> bool {
        let (stack, variable) = (self.protect_stack(), self.roots.protection.depth.get());
        // SAFETY: the variable outlives the heap, and no ceiling is above the limit.
        unsafe {
            let depth = *variable;
            let fits = (depth as usize) < ceiling;
            if fits {
                *variable = depth + 1;
                stack.add(depth as usize).write(x);
            }
            fits
        }
    }

    /// Calls foreign code under a guard. If it jumps, what it protected and took from `R_alloc` is let go.
    #[inline(always)]
    pub fn foreign<T: Copy>(&self, body: impl FnOnce() -> T + Copy) -> Result<T> {
        let (depth, transient) = (self.protect_depth(), self.transient_mark());
        guard::call(body).inspect_err(|_| {
            self.set_protect_depth(depth);
            self.release_transient(transient);
        })
    }

    pub(super) fn visit_roots(&self, mut visit: impl FnMut(Sexp)) {
        self.with_temporaries(|temporaries| temporaries.iter().for_each(|&x| visit(x)));
        self.protected().iter().for_each(|x| visit(x.get()));
        self.roots.preserved.borrow().keys().for_each(|&x| visit(x));
        self.transient.borrow().iter().for_each(|&block| visit(block));
        let mut bytes = 0;
        for age in 1..=RECENT {
            let slot = &self.roots.recent[self.roots.recent_count.get().wrapping_sub(age) % RECENT];
            if bytes > RECENT_BYTES {
                slot.set(Sexp::NIL);
            }
            let x = slot.get();
            if !x.is_null_pointer() && x.ty().has_data() {
                bytes += x.capacity() * x.ty().element_size();
            }
            visit(x);
        }
    }
}
