//! What makes a variable quick to find: each environment's summary of its names, and the slots of a call's frame.
//!
//! An environment's spare word has the number of its slots, and a bit for each group of names that it certainly lacks.
//! Zero is therefore always right. A hashed environment uses only the bit for syntax.

use super::layout::Node;
use super::{Env, Flag, Heap, Sexp, Type};
use std::cell::Cell;

const SLOT_COUNT: u64 = 0xFF;
pub const MOST_SLOTS: usize = SLOT_COUNT as usize;
pub(super) const ORDINARY_BITS: std::ops::Range<u64> = 8..62;
/// Shared by the variables that dispatch and assignment add to a frame, so that they hide no other name's absence.
pub(super) const HIDDEN_BIT: u64 = 1 << 62;
/// Shared by `Known::SYNTAX`.
pub const SYNTAX_BIT: u64 = 1 << 63;

/// What follows the three pointers of an environment that has slots. The slots follow this.
#[repr(C)]
struct Extension {
    /// As the summary, for the bindings that may be in no slot.
    lacks_unslotted: Cell<u64>,
    layout: Cell<u64>,
}

impl Heap {
    /// A frame with no bindings and at least one slot. Each slot starts as `Sexp::MISSING`.
    #[inline(always)]
    pub fn slotted_env(&self, parent: Env, layout: u64, slots: u8) -> Env {
        let slots = slots.max(1);
        let bytes = size_of::<Node>() + size_of::<Extension>() + usize::from(slots) * size_of::<Sexp>();
        let fields = [Sexp::NIL, parent.retain(), Sexp::NIL];
        let env = self.sized_node(Type::Environment, bytes, !SLOT_COUNT | u64::from(slots), fields);
        let extension = env.0.wrapping_byte_add(size_of::<Node>()).cast::<Extension>();
        // SAFETY: the object was allocated with room for these.
        unsafe {
            extension.write(Extension { lacks_unslotted: Cell::new(!0), layout: Cell::new(layout) });
            std::slice::from_raw_parts_mut(extension.add(1).cast(), slots.into()).fill(Sexp::MISSING);
        }
        Env(self.hold(env))
    }

    /// An environment with this many hash buckets, or a plain frame for none.
    #[inline(always)]
    pub fn sized_env(&self, parent: Env, buckets: usize) -> Env {
        let (table, lacks) =
            if buckets == 0 { (Sexp::NIL, !SLOT_COUNT) } else { (self.vector(Type::List, buckets), SYNTAX_BIT) };
        Env(self.hold(self.sized_node(
            Type::Environment,
            size_of::<Node>(),
            lacks,
            [Sexp::NIL, parent.retain(), table],
        )))
    }

    /// Binds a symbol that is flagged as shadowed, and that `env` lacks, in its slot.
    #[inline(always)]
    pub fn bind_slot(&self, env: Env, slot: u8, symbol: Sexp, value: Sexp) {
        let cell = self.binding_cell(symbol, value, env.frame(), false);
        env.link_frame(cell);
        env.note_names(symbol.name_bit());
        env.slots()[usize::from(slot)].set(cell);
    }

    /// Binds the formals of a new frame in its first slots. Each is a name and a default, and `names` has all their
    /// bits. One whose `argument` is missing gets what `default` makes of its default.
    #[inline(always)]
    pub fn bind_formals(
        &self,
        env: Env,
        formals: &[[Sexp; 2]],
        names: u64,
        argument: impl Fn(usize) -> Sexp,
        default: impl Fn(Sexp) -> Sexp,
    ) {
        let mut frame = Sexp::NIL;
        for (index, (slot, &[symbol, code])) in env.slots().iter().zip(formals).enumerate().rev() {
            frame = match argument(index) {
                omitted if omitted == Sexp::MISSING => self.binding_cell(symbol, default(code), frame, true),
                value => self.binding_cell(symbol, value, frame, false),
            };
            slot.set(frame);
        }
        env.link_frame(frame);
        env.note_names(names);
    }
}

impl Env {
    #[inline(always)]
    fn summary(self) -> u64 {
        self.header().extra.get()
    }

    #[inline(always)]
    fn extension(&self) -> Option<&Extension> {
        // SAFETY: only `slotted_env` gives an environment a count of slots.
        (self.summary() & SLOT_COUNT != 0).then(|| unsafe { &*self.0.0.byte_add(size_of::<Node>()).cast() })
    }

    #[inline(always)]
    pub(super) fn slots(&self) -> &[Cell<Sexp>] {
        let first = self.0.0.wrapping_byte_add(size_of::<Node>() + size_of::<Extension>());
        // SAFETY: as above.
        unsafe { std::slice::from_raw_parts(first.cast(), (self.summary() & SLOT_COUNT) as usize) }
    }

    /// The cell of a variable, or `Sexp::MISSING` if that is not known.
    #[inline(always)]
    pub fn slot(self, slot: u8) -> Sexp {
        self.slots().get(usize::from(slot)).map_or(Sexp::MISSING, Cell::get)
    }

    /// The cell of a variable that is in a slot. The formals come first here, and last in the frame.
    #[inline(always)]
    pub fn slotted(self, symbol: Sexp) -> Option<Sexp> {
        self.slots().iter().map(Cell::get).find(|cell| cell.ty() == Type::Pairlist && cell.field(2) == symbol)
    }

    #[inline(always)]
    pub fn set_slot(self, slot: u8, cell: Sexp) {
        if let Some(slot) = self.slots().get(usize::from(slot)) {
            self.note_store();
            slot.set(cell);
        }
    }

    /// The number of the layout that says which variable each slot is for, or 0.
    #[inline(always)]
    pub fn layout(self) -> u64 {
        self.extension().map_or(0, |extension| extension.layout.get())
    }

    /// Whether it certainly has no name with this bit.
    #[inline(always)]
    pub fn lacks(self, bit: u64) -> bool {
        self.summary() & bit != 0
    }

    /// The same, leaving aside the variables that are in slots.
    #[inline(always)]
    pub fn lacks_unslotted(self, bit: u64) -> bool {
        self.extension().map_or(self.summary(), |extension| extension.lacks_unslotted.get()) & bit != 0
    }

    #[inline(always)]
    fn note_names(self, bits: u64) {
        self.header().extra.set(self.summary() & (!bits | SLOT_COUNT));
    }

    /// To be called with the bits of names that are bound other than through their slots.
    #[inline(always)]
    pub fn note_unslotted(self, bits: u64) {
        self.note_names(bits);
        self.extension().inspect(|extension| extension.lacks_unslotted.update(|lacks| lacks & !bits));
    }

    /// The caller notes the names that are new.
    #[inline(always)]
    pub fn link_frame(self, cells: Sexp) {
        self.0.store_uncounted(0, cells);
    }

    /// To be called when the binding `cell` is removed.
    pub fn empty_slot_of(self, cell: Sexp) {
        let slots = if cell.flag(Flag::IN_SLOT) { self.slots() } else { &[] };
        slots.iter().filter(|slot| slot.get() == cell).for_each(|slot| slot.set(Sexp::MISSING));
    }

    /// To be called when anything about it may have been replaced.
    pub fn note_rebuilt(self) {
        self.slots().iter().for_each(|slot| slot.set(Sexp::MISSING));
        self.note_unslotted(!0);
        self.forget_lookups();
    }

    /// As `note_rebuilt`, when `names` has the bits of all that it binds now.
    pub fn summarise(self, names: u64) {
        self.note_rebuilt();
        let usable = if self.hash_table().is_nil() { !SLOT_COUNT } else { SYNTAX_BIT };
        if self.parent().is_some() && !self.flag(Flag::BASE_FRAME) {
            self.header().extra.set(self.summary() | (usable & !names));
        }
    }
}
