//! The frame of a compiled closure's call: one object, with its variables' values in slots.
//!
//! While the call runs, an argument needs no promise: its code is in the call's template, and its slot is empty until
//! it is forced. Promises and binding cells are made when something asks for them.

use super::frames::{HIDDEN_BIT, SLOT_COUNT};
use super::layout::Node;
use super::{Env, Flag, Heap, Sexp, Type};
use crate::guard::Result;
use smallvec::SmallVec;
use std::cell::Cell;

/// In the order of assignment, a variable that has been removed since.
const REMOVED: u8 = u8::MAX;
pub const MOST_SLOTS: usize = REMOVED as usize;
/// Each formal has a bit in a word.
pub const MOST_FORMALS: usize = 64;

/// Follows the environment's three pointers. The slots follow this, and then a byte for each: the slots of local
/// variables, in the order in which they were first assigned to.
#[repr(C)]
pub(super) struct Extension {
    /// As the summary, for the bindings that are in no slot.
    pub lacks_unslotted: Cell<u64>,
    layout: u64,
    /// A list of the slots' symbols.
    names: Sexp,
    /// Null once the call has ended.
    template: Cell<*const Template>,
    caller: Cell<Sexp>,
    /// The formals that stand for an argument or a default that has no promise.
    promised: Cell<u64>,
    omitted: Cell<u64>,
    forcing: Cell<u64>,
    /// Variables such as `.Generic` that have no cells yet, as a pairlist that frames share.
    hidden: Cell<Sexp>,
    assigned: Cell<u8>,
    /// Whether all variables have moved to cells.
    is_spilled: Cell<bool>,
}

/// The code of an argument or of a default.
#[derive(Clone, Copy)]
pub struct Promised {
    pub code: Sexp,
    /// If it is a variable, the slot that it has where it is evaluated.
    pub slot: Option<u8>,
}

/// How the frames of calls with one shape start.
pub struct Template {
    layout: u64,
    names: Sexp,
    summary: u64,
    /// Both are within it for most closures, which saves each call two cache misses.
    values: SmallVec<[Sexp; 6]>,
    codes: SmallVec<[Promised; 3]>,
    promised: u64,
    omitted: u64,
    /// The tag of each argument as supplied, and the slot that it goes to.
    supplied: Box<[(Sexp, u8)]>,
}

/// A variable of a frame.
pub enum Variable {
    Slot(u8),
    Cell(Sexp),
}

#[inline(always)]
fn bit(slot: u8) -> u64 {
    1_u64.checked_shl(slot.into()).unwrap_or(0)
}

fn with_heap<T>(action: impl FnOnce(&Heap) -> T) -> T {
    Heap::with_current(|heap| heap.map(action))
        .unwrap_or_else(|| error!("a function's frame cannot be read on a worker thread").raise())
}

impl Template {
    /// `names` is a list of symbols, and `codes` are for the first of them. The caller keeps them alive and unchanged.
    pub fn new(layout: u64, names: Sexp, codes: Box<[Promised]>, omitted: u64, supplied: Box<[(Sexp, u8)]>) -> Self {
        assert!(names.is_plain(Type::List) && (1..=MOST_SLOTS).contains(&names.len()));
        assert!(codes.len() <= names.len().min(MOST_FORMALS));
        let (mut values, mut promised) = (vec![Sexp::UNBOUND; names.len()], 0);
        for (slot, Promised { code, .. }) in codes.iter().enumerate() {
            if code.frozen() == Sexp::MISSING || code.is_self_evaluating() {
                values[slot] = *code;
            } else {
                promised |= 1 << slot;
            }
        }
        let bits = names.elts().iter().filter(|name| !name.is_nil()).fold(0, |bits, name| bits | name.name_bit());
        let summary = !(bits | SLOT_COUNT) | names.len() as u64;
        Self {
            layout,
            names,
            summary,
            values: values.into(),
            codes: codes.into_vec().into(),
            promised,
            omitted,
            supplied,
        }
    }

    /// Runs `body` in a new frame. Gives how that ended, and the frame. Once R code has seen the frame, `body` should
    /// return its errors and not raise them, or arguments that were not evaluated are lost.
    #[inline(always)]
    pub fn run(
        &self,
        h: &Heap,
        parent: Env,
        caller: Env,
        body: impl FnOnce(Env) -> Result<Sexp>,
    ) -> (Result<Sexp>, Env) {
        let bytes = size_of::<Node>() + size_of::<Extension>() + self.values.len() * (size_of::<Sexp>() + 1);
        let env = h.sized_node(Type::Environment, bytes, self.summary, [Sexp::NIL, parent.retain(), Sexp::NIL]);
        let extension = env.0.wrapping_byte_add(size_of::<Node>()).cast::<Extension>();
        // SAFETY: the object was allocated with room for these.
        unsafe {
            extension.write(Extension {
                lacks_unslotted: Cell::new(!0),
                layout: self.layout,
                names: self.names,
                template: Cell::new(self),
                caller: Cell::new(caller.0),
                promised: Cell::new(self.promised),
                omitted: Cell::new(self.omitted),
                forcing: Cell::new(0),
                hidden: Cell::new(Sexp::NIL),
                assigned: Cell::new(0),
                is_spilled: Cell::new(false),
            });
            // One by one, since a call of `memcpy` costs more than so few words do.
            let slots = extension.add(1).cast::<Sexp>();
            self.values.iter().enumerate().for_each(|(slot, &value)| slots.add(slot).write_volatile(value));
        }
        let env = Env(env);
        // SAFETY: it was written above, and the frame is held.
        let extension = unsafe { &*extension };
        let running = RunningCall(extension);
        let result = body(h.hold(env));
        let (caller, promised) = (extension.caller.get(), extension.promised.get());
        drop(running);
        match result {
            Ok(value) if env.is_unreachable(value) => env.release_slots(&self.codes, promised, value),
            _ if promised != 0 => h.beyond_memory_limit(|| env.make_promises(h, self, Env(caller), promised)),
            _ => {}
        }
        (result, env)
    }
}

/// Clears what a frame may refer to only while its call runs, however that ends.
struct RunningCall<'a>(&'a Extension);

impl Drop for RunningCall<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        self.0.template.set(std::ptr::null());
        self.0.caller.set(Sexp::NIL);
        self.0.promised.set(0);
    }
}

impl Extension {
    #[inline(always)]
    fn template(&self) -> Option<&Template> {
        // SAFETY: `Template::run` borrows the template until it has cleared this, and no use outlasts an evaluation.
        unsafe { self.template.get().as_ref() }
    }
}

impl Env {
    #[inline(always)]
    pub(super) fn extension(&self) -> Option<&Extension> {
        // SAFETY: only `Template::run` gives an environment a count of slots.
        (self.summary() & SLOT_COUNT != 0).then(|| unsafe { &*self.0.0.byte_add(size_of::<Node>()).cast() })
    }

    #[inline(always)]
    pub(super) fn slots(&self) -> &[Cell<Sexp>] {
        let first = self.0.0.wrapping_byte_add(size_of::<Node>() + size_of::<Extension>());
        // SAFETY: as above.
        unsafe { std::slice::from_raw_parts(first.cast(), (self.summary() & SLOT_COUNT) as usize) }
    }

    /// The slots of local variables, oldest first.
    fn order(&self) -> &[Cell<u8>] {
        let count = self.extension().map_or(0, |extension| extension.assigned.get());
        // SAFETY: these bytes follow the slots, and `bind_slot` has written that many.
        unsafe { std::slice::from_raw_parts(self.slots().as_ptr_range().end.cast(), count.into()) }
    }

    #[inline(always)]
    pub(super) fn visit_slots(self, mut visit: impl FnMut(Sexp)) {
        if let Some(extension) = self.extension() {
            [extension.names, extension.caller.get(), extension.hidden.get()].into_iter().for_each(&mut visit);
            self.slots().iter().for_each(|slot| visit(slot.get()));
        }
    }

    /// What its slots hold.
    pub fn slot_values(self) -> Vec<Sexp> {
        self.slots().iter().map(Cell::get).collect()
    }

    /// The number of the layout that says which variable each slot is for, or 0.
    #[inline(always)]
    pub fn layout(self) -> u64 {
        self.extension().map_or(0, |extension| extension.layout)
    }

    /// A value, a promise or the missing marker. `Sexp::UNBOUND` means that the slot is not forced, or not in use.
    #[inline(always)]
    pub fn slot(self, slot: u8) -> Sexp {
        let (slots, slot) = (self.slots(), usize::from(slot));
        if slot < slots.len() { slots[slot].get() } else { Sexp::UNBOUND }
    }

    #[inline(always)]
    pub fn slot_name(self, slot: u8) -> Sexp {
        let names = self.extension().map(|extension| extension.names);
        names.filter(|names| usize::from(slot) < names.plain_len()).map_or(Sexp::NIL, |names| names.elt(slot.into()))
    }

    /// Whether its variables are in their slots.
    #[inline(always)]
    pub fn uses_slots(self) -> bool {
        self.extension().is_some_and(|extension| !extension.is_spilled.get())
    }

    /// The slot that is meant for `symbol`, whether or not it is bound.
    #[inline(always)]
    pub fn slot_of(self, symbol: Sexp) -> Option<u8> {
        self.extension()
            .filter(|extension| !extension.is_spilled.get())?
            .names
            .position_of(symbol)
            .map(|slot| slot as u8)
    }

    #[inline(always)]
    pub fn is_bound(self, slot: u8) -> bool {
        self.slot(slot) != Sexp::UNBOUND || self.is_promised(slot)
    }

    #[inline(always)]
    pub fn is_promised(self, slot: u8) -> bool {
        self.extension().is_some_and(|extension| extension.promised.get() & bit(slot) != 0)
    }

    #[inline(always)]
    pub fn is_omitted(self, slot: u8) -> bool {
        self.extension().is_some_and(|extension| extension.omitted.get() & bit(slot) != 0)
    }

    /// Says that the slot no longer stands for an argument, though it may hold the same object.
    #[inline(always)]
    pub fn note_assigned(self, slot: u8) {
        if let Some(extension) = self.extension() {
            extension.promised.update(|promised| promised & !bit(slot));
            extension.omitted.update(|omitted| omitted & !bit(slot));
        }
    }

    /// Assigns to a slot that is bound.
    #[inline(always)]
    pub fn set_slot(self, slot: u8, value: Sexp) {
        self.note_assigned(slot);
        self.note_store();
        self.slots()[usize::from(slot)].replace(value.retain()).release();
    }

    /// Assigns to a slot that is not bound, unless its place in the order cannot be recorded.
    #[inline(always)]
    pub fn bind_slot(self, slot: u8, value: Sexp) -> bool {
        let Some(extension) = self.extension().filter(|extension| !extension.is_spilled.get()) else { return false };
        let (count, slots) = (extension.assigned.get(), self.slots());
        if usize::from(count) == slots.len() {
            return false;
        }
        self.note_store();
        slots[usize::from(slot)].set(value.retain());
        // SAFETY: there is a byte for each slot.
        unsafe { slots.as_ptr_range().end.cast::<u8>().cast_mut().add(count.into()).write(slot) };
        extension.assigned.set(count + 1);
        true
    }

    /// Removes the variable in a slot, unless it is a formal.
    pub fn unbind_slot(self, slot: u8) -> bool {
        let Some(place) = self.order().iter().find(|place| place.get() == slot) else { return false };
        place.set(REMOVED);
        self.slots()[usize::from(slot)].replace(Sexp::UNBOUND).release();
        true
    }

    /// Links a new cell into the frame, noting its place among the slots.
    #[inline(always)]
    pub fn push_cell(self, cell: Sexp) {
        cell.link_cdr(self.unslotted());
        cell.header().extra.set(self.order().len() as u64);
        self.link_frame(cell);
    }

    /// Whether it has slots, and no variables but its formals and those of dispatch.
    #[inline]
    pub fn has_only_formals(self) -> bool {
        self.uses_slots() && self.order().is_empty() && self.unslotted().is_nil()
    }

    /// Its variables in the order of GNU R's frame: the newest first, and the formals last.
    pub fn variables(self) -> Vec<Variable> {
        self.reveal();
        let (mut all, mut cells) = (Vec::new(), self.unslotted().cells().peekable());
        let order = if self.uses_slots() { self.order() } else { &[] };
        for (place, slot) in order.iter().enumerate().rev() {
            while let Some(cell) = cells.next_if(|cell| cell.header().extra.get() > place as u64) {
                all.push(Variable::Cell(cell));
            }
            all.extend((slot.get() != REMOVED).then(|| Variable::Slot(slot.get())));
        }
        all.extend(cells.map(Variable::Cell));
        let is_formal = |&slot: &u8| self.is_bound(slot) && order.iter().all(|local| local.get() != slot);
        all.extend((0..self.slots().len() as u8).filter(is_formal).map(Variable::Slot));
        all
    }

    /// Moves every variable to a cell, for good.
    pub fn spill(self) {
        let Some(extension) = self.extension().filter(|extension| !extension.is_spilled.get()) else { return };
        let to_cell = |variable| match variable {
            Variable::Cell(cell) => cell,
            Variable::Slot(slot) => {
                let stored = self.promise_or_value(slot);
                with_heap(|h| h.binding_cell(self.slot_name(slot), stored, self.is_omitted(slot)))
            }
        };
        let cells: Vec<Sexp> = self.variables().into_iter().map(to_cell).collect();
        self.link_frame(cells.into_iter().rfold(Sexp::NIL, |later, cell| {
            cell.link_cdr(later);
            cell
        }));
        self.slots().iter().for_each(|slot| slot.replace(Sexp::UNBOUND).release());
        extension.omitted.set(0);
        extension.is_spilled.set(true);
        let names = extension.names.elts();
        self.note_unslotted(names.iter().filter(|name| !name.is_nil()).fold(0, |bits, name| bits | name.name_bit()));
    }

    /// The code that a slot stands for and where it is evaluated, if the slot is promised.
    #[inline(always)]
    pub fn promised(self, slot: u8) -> Option<(Promised, Env)> {
        let extension = self.extension().filter(|_| self.is_promised(slot))?;
        let env = if self.is_omitted(slot) { self } else { Env(extension.caller.get()) };
        Some((*extension.template()?.codes.get(usize::from(slot))?, env))
    }

    #[inline(always)]
    pub fn is_being_forced(self, slot: u8) -> bool {
        self.extension().is_some_and(|extension| extension.forcing.get() & bit(slot) != 0)
    }

    #[inline(always)]
    pub fn set_being_forced(self, slot: u8, on: bool) {
        if let Some(extension) = self.extension() {
            extension.forcing.update(|forcing| if on { forcing | bit(slot) } else { forcing & !bit(slot) });
        }
    }

    /// Gives a promised slot its value, unless it is no longer promised, or the value would read as something else.
    #[inline(always)]
    pub fn fulfil(self, slot: u8, value: Sexp) -> bool {
        let fits = self.is_promised(slot) && value != Sexp::MISSING && value.ty() != Type::Promise;
        if fits {
            self.note_store();
            self.slots()[usize::from(slot)].set(value.retain());
        }
        fits
    }

    /// What a slot would hold in GNU R, where an argument is a promise.
    pub fn promise_or_value(self, slot: u8) -> Sexp {
        if let Some((extension, template)) = self.extension().and_then(|own| Some((own, own.template()?)))
            && self.is_promised(slot)
        {
            with_heap(|h| self.make_promises(h, template, Env(extension.caller.get()), bit(slot)));
            extension.promised.update(|promised| promised & !bit(slot));
        }
        self.slot(slot)
    }

    #[inline(never)]
    fn make_promises(self, h: &Heap, template: &Template, caller: Env, promised: u64) {
        self.note_store();
        for (slot, place) in (0..).zip(self.slots()).take(MOST_FORMALS).filter(|(slot, _)| promised & bit(*slot) != 0) {
            let Promised { code, slot: hint } = template.codes[usize::from(slot)];
            let (is_forced, is_default) = (place.get() != Sexp::UNBOUND, self.is_omitted(slot));
            let env = match (is_forced, is_default) {
                (true, _) => Sexp::NIL,
                (false, true) => self.0,
                (false, false) => caller.retain(),
            };
            // The promise takes over the slot's count of the value.
            let promise =
                h.sized_node(Type::Promise, size_of::<Node>(), hint.unwrap_or(0).into(), [place.get(), code, env]);
            promise.set_flag(Flag::DEFAULT, is_default && !is_forced);
            place.set(promise.retain());
        }
    }

    /// How many arguments its running call was given.
    pub fn supplied_count(self) -> usize {
        self.extension().and_then(Extension::template).map_or(0, |template| template.supplied.len())
    }

    /// The tag of one of those, and the slot that it went to.
    pub fn supplied(self, index: usize) -> Option<(Sexp, u8)> {
        self.extension()?.template()?.supplied.get(index).copied()
    }

    /// Takes the tagged `variables` as they are, if all are those of dispatch and none of them has a slot.
    #[inline(always)]
    pub fn hide(self, variables: Sexp) -> bool {
        let are_hidden = || variables.entries().all(|(_, name, _)| name.name_bit() == HIDDEN_BIT);
        let Some(extension) = self.extension().filter(|_| self.lacks(HIDDEN_BIT) && are_hidden()) else { return false };
        self.note_store();
        extension.hidden.set(variables);
        self.note_unslotted(HIDDEN_BIT);
        true
    }

    /// The value of a variable that `hide` took, if it has no cell yet.
    #[inline]
    pub fn hidden(self, symbol: Sexp) -> Option<Sexp> {
        self.extension()?.hidden.get().entries().find(|entry| entry.1 == symbol).map(|entry| entry.2)
    }

    /// Gives those variables cells, as the oldest ones.
    pub fn reveal(self) {
        let Some(extension) = self.extension().filter(|extension| !extension.hidden.get().is_nil()) else { return };
        let cells = extension.hidden.get().entries().fold(Sexp::NIL, |later, (_, name, value)| {
            let cell = with_heap(|h| h.binding_cell(name, value, false));
            cell.link_cdr(later);
            cell
        });
        match self.unslotted().cells().last() {
            Some(oldest) => oldest.link_cdr(cells),
            None => self.link_frame(cells),
        }
        extension.hidden.set(Sexp::NIL);
    }
}
