//! Cons cells: pairlists, calls and `...`. Reading a field of anything else but `NULL` raises an R error.

use super::kinds::wrong_kind;
use super::layout::Node;
use super::{Flag, Sexp, Type};

macro_rules! fields {
    ($($index:literal $get:ident $set:ident $link:ident;)*) => {$(
        /// `NULL` gives `NULL`.
        #[inline(always)]
        pub fn $get(self) -> Sexp {
            if !self.ty().is_pairlist() {
                not_a_cell(self);
            }
            self.field($index)
        }

        /// Moves the reference count from the old value to the new.
        #[inline(always)]
        pub fn $set(self, value: Sexp) {
            self.cell().store($index, value)
        }

        /// Stores with no counting, for a link that is not a value, or a value that the caller has counted.
        #[inline(always)]
        pub fn $link(self, value: Sexp) {
            self.cell().store_uncounted($index, value)
        }
    )*};
}

#[cold]
fn not_a_cell(x: Sexp) -> ! {
    wrong_kind(x, "a pairlist or a call").raise()
}

impl Sexp {
    /// One of the three pointers of an object that the caller knows to have them.
    #[inline(always)]
    pub(super) fn field(self, index: usize) -> Sexp {
        debug_assert!(!self.ty().has_data() || self.flag(Flag::ALTREP), "a {} has no pointer fields", self.ty());
        // SAFETY: the typed accessors that call this have checked that the object is a `Node`.
        unsafe { (*self.0.cast::<Node>()).fields[index].get() }
    }

    /// The one way that such a pointer is stored.
    #[inline(always)]
    pub(super) fn store_uncounted(self, index: usize, value: Sexp) {
        debug_assert!(!self.is_constant(), "a shared constant cannot be changed");
        self.note_store();
        // SAFETY: as above.
        unsafe { (*self.0.cast::<Node>()).fields[index].set(value) }
    }

    #[inline(always)]
    pub(super) fn store(self, index: usize, value: Sexp) {
        let old = self.field(index);
        self.store_uncounted(index, value.retain());
        old.release();
    }

    /// A pointer of any object that has three, as C sees it: it may be null, or an external pointer's address.
    ///
    /// # Safety
    /// The object must not be an ordinary vector, and the result is an object only if its kind says so.
    #[inline(always)]
    pub unsafe fn raw_field(self, index: usize) -> Sexp {
        self.field(index)
    }

    /// # Safety
    /// As for `raw_field`. The value must suit the object's kind, or be null until foreign code replaces it.
    #[inline(always)]
    pub unsafe fn set_raw_field(self, index: usize, value: Sexp) {
        self.store_uncounted(index, value);
    }

    #[inline(always)]
    fn cell(self) -> Sexp {
        if self.ty().is_cons() { self } else { not_a_cell(self) }
    }

    fields! {
        0 car set_car link_car;
        1 cdr set_cdr link_cdr;
        2 tag set_tag link_tag;
    }

    /// Gives the cell of a binding a new value, which the caller did not leave out.
    #[inline(always)]
    pub fn rebind(self, value: Sexp) {
        self.set_car(value);
        self.header().info.set(self.header().info.get() & !Flag::MISSING.0);
    }

    #[inline(always)]
    pub fn cadr(self) -> Sexp {
        self.cdr().car()
    }

    #[inline(always)]
    pub fn cddr(self) -> Sexp {
        self.cdr().cdr()
    }

    #[inline(always)]
    pub fn caddr(self) -> Sexp {
        self.cddr().car()
    }

    /// The cells of a pairlist, call or `...`. Any other object has none.
    #[inline]
    pub fn cells(self) -> Cells {
        Cells(self)
    }

    /// The values of a pairlist, call or `...`.
    #[inline]
    pub fn cars(self) -> impl Iterator<Item = Sexp> + Clone {
        self.cells().map(|cell| cell.field(0))
    }

    /// The cells, each with its tag and its value.
    #[inline(always)]
    pub fn entries(self) -> impl Iterator<Item = (Sexp, Sexp, Sexp)> + Clone {
        self.cells().map(|cell| (cell, cell.field(2), cell.field(0)))
    }

    /// The number under which the evaluator keeps what it knows of this call or list of formals, or 0.
    #[inline(always)]
    pub fn code_number(self) -> u64 {
        if matches!(self.ty(), Type::Language | Type::Pairlist) { self.header().extra.get() } else { 0 }
    }

    #[inline]
    pub fn set_code_number(self, number: u64) {
        self.cell().header().extra.set(number);
    }
}

#[derive(Clone)]
pub struct Cells(Sexp);

impl Iterator for Cells {
    type Item = Sexp;

    #[inline(always)]
    fn next(&mut self) -> Option<Sexp> {
        let cell = self.0;
        cell.ty().is_cons().then(|| {
            self.0 = cell.field(1);
            cell
        })
    }
}
