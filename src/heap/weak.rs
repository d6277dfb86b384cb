//! Weak references and the finalizers that hang from them.

use super::collect::Marker;
use super::{Callback, Heap, Sexp, Type};
use crate::guard::Result;

const KEY: usize = 0;
const VALUE: usize = 1;
const FINALIZER: usize = 2;
/// In the level bits of a weak reference.
const ON_EXIT: u16 = 2;

#[derive(Clone, Copy)]
pub enum Finalizer {
    /// An R function, or `NULL` for none.
    Function(Sexp),
    Native(Callback),
}

#[derive(Default)]
pub(super) struct WeakRefs {
    waiting: Vec<Sexp>,
    /// Those whose keys are unreachable, kept whole until they are finalized.
    ready: Vec<Sexp>,
}

impl WeakRefs {
    /// Visits each with its fields, as if they were strong.
    pub fn visit(&self, mut visit: impl FnMut(Sexp)) {
        for &weak in self.waiting.iter().chain(&self.ready) {
            visit(weak);
            (0..weak.len()).for_each(|index| visit(weak.elt(index)));
        }
    }

    /// Marks the values of live keys, then finds the dead keys and revives them for their finalizers.
    pub fn settle(&mut self, marker: &mut Marker) {
        let reach_all = |marker: &mut Marker, weak: Sexp| {
            marker.reach(weak);
            (0..weak.len()).for_each(|index| marker.reach(weak.elt(index)));
        };
        self.ready.iter().for_each(|&weak| reach_all(marker, weak));
        marker.finish();
        let mut unsettled = self.waiting.clone();
        loop {
            let before = unsettled.len();
            for weak in unsettled.extract_if(.., |weak| weak.weak_key().is_marked()) {
                reach_all(marker, weak);
                marker.finish();
            }
            if unsettled.len() == before {
                break;
            }
        }
        self.waiting.retain(|weak| weak.weak_key().is_marked() && !weak.weak_key().is_nil());
        unsettled.iter().for_each(|&weak| reach_all(marker, weak));
        marker.finish();
        self.ready.append(&mut unsettled);
    }
}

impl Sexp {
    pub fn weak_key(self) -> Sexp {
        self.elt(KEY)
    }

    pub fn weak_value(self) -> Sexp {
        self.elt(VALUE)
    }
}

impl Heap {
    pub fn weak_ref(&self, key: Sexp, value: Sexp, finalizer: Finalizer, on_exit: bool) -> Result<Sexp> {
        if !matches!(key.ty(), Type::Nil | Type::Environment | Type::ExternalPtr | Type::Bytecode) {
            bail!("can only weakly reference/finalize reference objects");
        }
        let finalizer = match finalizer {
            Finalizer::Function(function) if function.is_nil() || function.ty().is_function() => function,
            Finalizer::Function(_) => bail!("finalizer must be a function or NULL"),
            Finalizer::Native(function) => self.copy_vector(Type::Raw, &function.address().to_ne_bytes()),
        };
        let weak = self.vector(Type::WeakRef, 4);
        if !key.is_nil() {
            [key, value, finalizer].into_iter().enumerate().for_each(|(index, field)| weak.set_elt(index, field));
            weak.set_level_bits(if on_exit { ON_EXIT } else { 0 });
            self.weak_refs.borrow_mut().waiting.push(weak);
        }
        Ok(weak)
    }

    /// The next weak reference whose key has died.
    pub fn next_to_finalize(&self) -> Option<Sexp> {
        self.weak_refs.borrow_mut().ready.pop().map(|weak| self.hold(weak))
    }

    /// Makes ready the finalizers that asked to run at exit, or all of them.
    pub fn ready_exit_finalizers(&self, all: bool) {
        let WeakRefs { waiting, ready } = &mut *self.weak_refs.borrow_mut();
        ready.extend(waiting.extract_if(.., |weak| all || weak.level_bits() & ON_EXIT != 0));
    }

    /// Empties a weak reference, giving its key and the finalizer to call on that.
    pub fn clear_weak_ref(&self, weak: Sexp) -> (Sexp, Finalizer) {
        let (key, finalizer) = (self.hold(weak.weak_key()), self.hold(weak.elt(FINALIZER)));
        [KEY, VALUE, FINALIZER].into_iter().for_each(|index| weak.set_elt(index, Sexp::NIL));
        if finalizer.ty() != Type::Raw {
            return (key, Finalizer::Function(finalizer));
        }
        // SAFETY: `weak_ref` stored a function pointer there.
        (key, Finalizer::Native(unsafe { Callback::finalizer(*finalizer.plain_data()) }))
    }
}
