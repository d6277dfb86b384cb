//! What a runtime keeps for conditions: handlers, restarts, and warnings that wait to be printed.

use crate::heap::{Callback, Heap, Sexp, Slot};
use std::cell::{Cell, RefCell};

#[derive(Clone, Copy)]
pub struct Handler {
    /// The class that it handles, as a `CHARSXP`.
    pub class: Sexp,
    pub reaction: Reaction,
}

#[derive(Clone, Copy)]
pub enum Reaction {
    /// Calls an R function where the condition arose.
    Call(Sexp),
    /// Calls a C function there.
    Native(Callback),
    /// Jumps to the `catching` that made this target.
    Exit(Sexp),
}

#[derive(Clone, Copy)]
pub struct Restart {
    /// The object that R code sees: a list of class `restart` with `name` and `exit`, which is the jump's target.
    pub object: Sexp,
}

/// A warning that no handler muffled.
#[derive(Clone, Debug)]
pub struct Warning {
    pub message: String,
    pub call: Option<String>,
}

/// Groups of items that were established together. The inner groups can be hidden while a handler runs.
pub(super) struct Nest<T> {
    entries: RefCell<Vec<Entry<T>>>,
    /// The end of the innermost group that is not hidden, or 0.
    top: Cell<usize>,
}

#[derive(Clone, Copy)]
pub(super) struct Entry<T> {
    pub item: T,
    /// Its position in its group.
    pub index: usize,
    /// What `top` was when its group was established. From `visible`, it is the end of all that follow it.
    pub outer: usize,
}

/// Puts a nest back as it was, even when a raised error passes.
struct Restore<'a, T>(&'a Nest<T>, usize, usize);

impl<T> Drop for Restore<'_, T> {
    #[inline]
    fn drop(&mut self) {
        self.0.top.set(self.1);
        self.0.entries.borrow_mut().truncate(self.2);
    }
}

impl<T: Copy> Nest<T> {
    fn new() -> Self {
        Self { entries: RefCell::default(), top: Cell::new(0) }
    }

    /// Runs `body` with `items` innermost, the first of them foremost.
    #[inline]
    pub fn with<R>(&self, items: &[T], body: impl FnOnce() -> R) -> R {
        let (outer, start) = (self.top.get(), self.entries.borrow().len());
        let _restore = Restore(self, outer, start);
        self.entries.borrow_mut().extend(items.iter().enumerate().rev().map(|(index, &item)| Entry {
            item,
            index,
            outer,
        }));
        self.top.set(if items.is_empty() { outer } else { start + items.len() });
        body()
    }

    /// Runs `body` with everything hidden that was established after an entry's `outer`, or all for 0.
    #[inline]
    pub fn below<R>(&self, top: usize, body: impl FnOnce() -> R) -> R {
        let _restore = Restore(self, self.top.replace(top), usize::MAX);
        body()
    }

    /// The entries that are not hidden, foremost first.
    pub fn visible(&self) -> impl Iterator<Item = Entry<T>> {
        let mut end = self.top.get();
        std::iter::from_fn(move || {
            let entries = self.entries.borrow();
            let entry = *entries.get(end.checked_sub(1)?)?;
            let is_group_done = end < 2 || entries[end - 2].index != entry.index + 1;
            end = if is_group_done { entry.outer } else { end - 1 };
            Some(Entry { outer: end, ..entry })
        })
    }
}

type InterruptHook = std::rc::Rc<dyn Fn() -> bool>;

pub struct Conditions {
    pub(super) handlers: Nest<Handler>,
    pub(super) restarts: Nest<Restart>,
    pub(super) collected_warnings: RefCell<Vec<Warning>>,
    /// The warnings that were last printed.
    pub(super) last_warnings: RefCell<Vec<Warning>>,
    /// What `geterrmessage` gives.
    pub last_error: Slot,
    /// A list of the calls that were running at the last error that nothing handled, the innermost first.
    pub last_calls: Slot,
    /// The last error that every handler declined.
    pub last_declined: Slot,
    /// Whether an error that nothing handles follows the options `error` and `show.error.messages`.
    pub is_script: Cell<bool>,
    /// Says whether a request to interrupt is to be heeded.
    pub interrupt_hook: RefCell<Option<InterruptHook>>,
}

impl Conditions {
    pub(super) fn new(h: &Heap) -> Self {
        let (collected_warnings, last_warnings, interrupt_hook) = Default::default();
        let last_error = h.slot(h.blank_string);
        Self {
            handlers: Nest::new(),
            restarts: Nest::new(),
            collected_warnings,
            last_warnings,
            last_error,
            last_calls: h.slot(Sexp::NIL),
            last_declined: h.slot(Sexp::NIL),
            is_script: Cell::new(false),
            interrupt_hook,
        }
    }

    #[inline]
    pub fn has_collected_warnings(&self) -> bool {
        !self.collected_warnings.borrow().is_empty()
    }

    /// The warnings that have reached top level since this was last called.
    pub fn take_collected_warnings(&self) -> Vec<Warning> {
        self.collected_warnings.take()
    }

    pub fn last_warnings(&self) -> Vec<Warning> {
        self.last_warnings.borrow().clone()
    }

    /// The objects of the available restarts, innermost first.
    pub fn available_restarts(&self) -> impl Iterator<Item = Sexp> {
        self.restarts.visible().map(|entry| entry.item.object)
    }

    pub(super) fn visit(&self, visit: &mut dyn FnMut(Sexp)) {
        self.restarts.entries.borrow().iter().for_each(|entry| visit(entry.item.object));
        for Entry { item: handler, .. } in self.handlers.entries.borrow().iter() {
            visit(handler.class);
            if let Reaction::Call(object) | Reaction::Exit(object) = handler.reaction {
                visit(object);
            }
        }
    }
}
