//! A runtime's compiled code. Each unit lasts as long as the expression that it was made from.

use super::inlining::Inlined;
use super::layout::{ExpectedSyntax, KnownSyntax, Layout};
use super::nodes::Code;
use super::plan::Plans;
use crate::eval::Runtime;
use crate::guard::Result;
use crate::heap::{Closure, Heap, Sexp, Type};
use std::cell::{Cell, OnceCell, RefCell};
use std::rc::{Rc, Weak};

/// A call's code number counts its runs, and at this one it is compiled. Packages make much code that runs only a few
/// times, which does not repay that.
pub(super) const HOT: u64 = 7;
/// From here on the number is the position of its unit.
const FIRST_UNIT: u64 = 1 << 32;

/// When to compile: `RSUB_COMPILE`.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Policy {
    Never,
    #[default]
    WhenHot,
    Always,
}

impl std::str::FromStr for Policy {
    type Err = crate::guard::Error;

    fn from_str(when: &str) -> Result<Self> {
        let known = [("never", Self::Never), ("hot", Self::WhenHot), ("always", Self::Always)]
            .into_iter()
            .find(|known| known.0 == when);
        known.map(|known| known.1).ok_or_else(|| error!("RSUB_COMPILE must be never, hot or always, not '{when}'"))
    }
}

/// The body of a closure, or a part of one that is evaluated on its own. The parts of `source` and of the formals keep
/// alive every object that is named here.
#[repr(C)]
pub struct Unit {
    pub(super) source: Sexp,
    /// `Sexp::UNBOUND` for a part.
    pub(super) formals: Sexp,
    /// What each run needs of the layout. It comes early, as all that a call reads does, for the sake of the cache.
    pub(super) layout_number: u64,
    pub(super) syntax: ExpectedSyntax,
    pub(super) keeps_arguments: bool,
    /// Set once the runtime has forgotten it. It may still be running.
    pub(super) is_retired: Cell<bool>,
    pub(super) code: Code,
    /// A closure's body as it runs with no frame, once a caller has asked for that.
    pub(super) inlined: OnceCell<Option<Inlined>>,
    pub(super) layout: Rc<Layout>,
    /// The list of a closure's slot names that its frames share.
    pub(super) names: Sexp,
    /// The default of each formal if it is a constant, or else `Sexp::UNBOUND`.
    pub(super) constant_defaults: Box<[Sexp]>,
    /// For callers that have no site of their own.
    pub(super) plans: Plans,
}

impl Unit {
    pub(super) fn new(h: &Heap, source: Sexp, formals: Sexp, layout: Rc<Layout>, code: Code) -> Self {
        let constant = |code: Sexp| if code.is_self_evaluating() { code.frozen() } else { Sexp::UNBOUND };
        // A frame has at least one slot.
        let names = layout.names.iter().copied().chain(layout.names.is_empty().then_some(Sexp::NIL));
        Self {
            source,
            formals,
            layout_number: layout.number,
            syntax: ExpectedSyntax::new(layout.redefined_outside),
            keeps_arguments: layout.keeps_arguments(),
            is_retired: Cell::new(false),
            names: if formals == Sexp::UNBOUND { Sexp::NIL } else { h.list(names) },
            layout,
            code,
            constant_defaults: formals.cars().map(constant).collect(),
            plans: Plans::default(),
            inlined: OnceCell::new(),
        }
    }

    #[inline(always)]
    pub(super) fn is_of(&self, rt: &Runtime, function: Closure) -> bool {
        self.formals == function.formals()
            && self.source == function.held_body()
            && self.syntax.holds_from(rt, function.env())
    }

    /// The same, for one that a call has remembered.
    #[inline(always)]
    pub(super) fn is_current_for(&self, rt: &Runtime, function: Closure) -> bool {
        !self.is_retired.get() && self.is_of(rt, function)
    }

    fn key(&self) -> Sexp {
        key_of(self.source, self.formals)
    }

    #[inline(always)]
    pub(super) fn is_part(&self) -> bool {
        self.formals == Sexp::UNBOUND
    }
}

/// The unit that one call used last. Finding it from the closure would take three cache misses in a row.
#[derive(Default)]
pub struct LastUnit(Cell<Weak<Unit>>);

impl LastUnit {
    #[inline(always)]
    pub fn of(&self, rt: &Runtime, function: Closure) -> Option<Rc<Unit>> {
        let last = self.0.take();
        let unit = last.upgrade();
        self.0.set(last);
        match unit {
            Some(unit) if unit.is_current_for(rt, function) => Some(unit),
            _ => self.replace(rt, function),
        }
    }

    #[inline(never)]
    fn replace(&self, rt: &Runtime, function: Closure) -> Option<Rc<Unit>> {
        super::unit_of(rt, function).inspect(|unit| self.0.set(Rc::downgrade(unit)))
    }
}

/// The cell that holds the code number of a closure. A body that is a name or a constant has none of its own.
#[inline(always)]
pub(super) fn key_of(body: Sexp, formals: Sexp) -> Sexp {
    if body.ty() == Type::Language { body } else { formals }
}

/// Says that an argument's code belongs to code that will not be changed, so that it may be compiled.
pub(super) fn expect_to_run(code: Sexp) {
    if code.ty() == Type::Language && code.code_number() < HOT {
        code.frozen().set_code_number(HOT);
    }
}

#[derive(Default)]
pub struct Compiled {
    pub policy: Cell<Policy>,
    units: RefCell<Vec<Option<Rc<Unit>>>>,
    free: RefCell<Vec<usize>>,
    /// The positions of the units whose expressions may not be tenured.
    untenured: RefCell<Vec<usize>>,
    /// The layouts of the closures among the units, by numbers that are never used again.
    layouts: RefCell<hashbrown::HashMap<u64, Rc<Layout>, foldhash::fast::FixedState>>,
    last_layout: Cell<u64>,
    /// A list that keeps each unit's `names` alive, at its position.
    names: Cell<Option<Sexp>>,
    pub(super) known_syntax: KnownSyntax,
}

fn position_of(code: Sexp) -> usize {
    code.code_number().wrapping_sub(FIRST_UNIT) as usize
}

impl Compiled {
    #[inline(always)]
    pub(super) fn unit(&self, code: Sexp) -> Option<Rc<Unit>> {
        self.units.borrow().get(position_of(code))?.clone()
    }

    pub(super) fn layout(&self, number: u64) -> Option<Rc<Layout>> {
        self.layouts.borrow().get(&number).cloned()
    }

    pub(super) fn new_layout_number(&self) -> u64 {
        self.last_layout.update(|number| number + 1);
        self.last_layout.get()
    }

    /// Keeps a unit, in place of any other of its source.
    pub(super) fn add(&self, h: &Heap, unit: Unit) -> Rc<Unit> {
        self.remove(position_of(unit.key()));
        let (unit, units) = (Rc::new(unit), &mut *self.units.borrow_mut());
        let position = self.free.borrow_mut().pop().unwrap_or(units.len());
        units.resize(units.len().max(position + 1), None);
        if !unit.is_part() {
            let kept = self.names.get().unwrap_or_else(|| h.list([]));
            let kept = if position < kept.len() { kept } else { h.resized(kept, 2 * position + 64) };
            kept.set_elt(position, unit.names);
            self.names.set(Some(kept));
        }
        unit.key().set_code_number(FIRST_UNIT + position as u64);
        if !unit.is_part() {
            self.layouts.borrow_mut().insert(unit.layout.number, unit.layout.clone());
        }
        self.untenured.borrow_mut().push(position);
        units[position].insert(unit).clone()
    }

    fn remove(&self, position: usize) {
        let Some(unit) = self.units.borrow_mut().get_mut(position).and_then(Option::take) else { return };
        unit.is_retired.set(true);
        if !unit.is_part() {
            self.layouts.borrow_mut().remove(&unit.layout.number);
        }
        self.free.borrow_mut().push(position);
        // Foreign code may have made something else of it.
        if unit.key().ty().is_cons() {
            unit.key().set_code_number(HOT);
        }
    }

    /// Forgets the units whose expressions a collection did not reach. Nothing has been freed yet.
    pub(in crate::eval) fn forget_unmarked(&self, is_full: bool) {
        let untenured = self.untenured.take();
        let positions = if is_full { (0..self.units.borrow().len()).collect() } else { untenured };
        for position in positions {
            let parts = self.units.borrow()[position].as_ref().map(|unit| [unit.source, unit.formals]);
            let Some(parts) = parts.filter(|parts| !parts.iter().all(|part| part.is_tenured())) else { continue };
            if parts.iter().all(|part| part.is_marked()) {
                self.untenured.borrow_mut().push(position);
            } else {
                self.remove(position);
            }
        }
    }

    pub(in crate::eval) fn visit(&self, visit: &mut dyn FnMut(Sexp)) {
        self.names.get().map(visit);
    }

    pub(in crate::eval) fn visit_sources(&self, visit: &mut dyn FnMut(Sexp)) {
        self.units.borrow().iter().flatten().flat_map(|unit| [unit.source, unit.formals]).for_each(visit);
    }

    /// To be called when foreign code changes an expression that has been compiled.
    pub fn forget_all(&self) {
        let count = self.units.borrow().len();
        (0..count).for_each(|position| self.remove(position));
    }
}
