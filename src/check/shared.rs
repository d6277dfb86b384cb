//! Values that others can see, which a routine must leave as it found them.

use super::Checker;
use super::budget::{Account, Rarity, STACK_WALK_COST};
use super::contents::{checksum, parts_of};
use super::settings::Kind;
use super::sites::Site;
use crate::heap::{Env, Heap, Sexp, Type};
use std::collections::HashMap;

#[derive(Clone, Copy)]
pub enum Role {
    Argument(usize),
    Constant,
    String,
    Value,
}

/// A vector or a cell of such a value, as it was when the routine got it.
pub struct Part {
    role: Role,
    is_whole: bool,
    order: usize,
    obtained: Site,
    checksum: u64,
}

/// It keeps nothing alive, since that would hide a missing `PROTECT`.
#[derive(Default)]
pub struct Shared {
    pub parts: HashMap<Sexp, Part, foldhash::fast::FixedState>,
    /// The values that were given one more reference, so that R code leaves them alone.
    retained: Vec<Sexp>,
    /// The environment and the name under which the routine last stored each value.
    bindings: HashMap<Sexp, (Sexp, Sexp)>,
}

impl Shared {
    pub fn release(self) {
        self.retained.into_iter().for_each(Sexp::release);
    }
}

impl Checker {
    fn with_shared<T>(&self, action: impl FnOnce(&mut Shared) -> T) -> Option<T> {
        let is_wanted = self.wants(Kind::SharedMutation) && self.is_sampled();
        self.running.borrow_mut().last_mut().filter(|_| is_wanted).map(|running| action(&mut running.shared))
    }

    /// Notes that `x` must be the same when the routine returns.
    pub(super) fn share(&self, x: Sexp, role: Role) {
        let site = || if matches!(role, Role::Value) { Site::caller() } else { Site::default() };
        self.with_shared(|shared| {
            if let Some(known) = shared.parts.get_mut(&x) {
                known.obtained = if known.obtained.is_known() { known.obtained } else { site() };
                return;
            }
            let obtained = site();
            shared.retained.extend(matches!(role, Role::Value).then(|| x.retain()));
            self.watch.paused(|| {
                // In reverse, so that the whole is the last to lose its place among the watched.
                let (parts, count) = (parts_of(x, |_| false), shared.parts.len());
                self.charge_for_parts(&parts);
                for (index, &part) in parts.iter().enumerate().rev() {
                    let (is_whole, order) = (part == x, count + index);
                    shared.parts.entry(part).or_insert_with(|| Part {
                        role,
                        is_whole,
                        order,
                        obtained,
                        checksum: checksum(part),
                    });
                    if index < 32 && self.watch.is_active() {
                        let records =
                            part.attributes().cells().chain([part]).filter_map(|x| self.pages.find(x.address()));
                        records.for_each(|record| self.watch.add(&record, false));
                    }
                }
            });
        });
    }

    /// Whether the routine had `x` before it was handed back, as a buffer of its own that it gave to a callback.
    pub(super) fn protects(&self, h: &Heap, x: Sexp) -> bool {
        const SEARCHED: usize = 64;
        let depth = self.running.borrow().last().map_or(usize::MAX, |running| running.depth);
        h.protected().iter().skip(depth).take(SEARCHED).any(|held| held.get() == x)
    }

    /// Told of a value that the routine has been given.
    pub(super) fn note_obtained(&self, x: Sexp) {
        let is_shared = !x.is_null_pointer() && (x.ty().is_vector() || x.ty() == Type::Language) && x.references() > 1;
        if is_shared && self.is_sampled() && self.budget.allows(Account::Calls, Rarity::Rare) {
            self.budget.charge(Account::Calls, STACK_WALK_COST);
            self.share(x, Role::Value);
        }
    }

    pub(super) fn note_binding(&self, h: &Heap, env: Env, name: Sexp, x: Sexp) {
        let earlier = self.with_shared(|shared| shared.bindings.insert(x, (env.sexp(), name))).flatten();
        let still_holds =
            |(env, name): (Sexp, Sexp)| h.binding(Env::of(env), name).is_some_and(|binding| binding.stored() == x);
        if earlier.is_some_and(|earlier| earlier != (env.sexp(), name) && still_holds(earlier)) {
            self.note_obtained(x);
        }
    }

    /// Every string is shared, through the table that keeps each text once.
    pub(super) fn share_new_strings(&self) {
        self.new_strings.take().into_iter().for_each(|string| self.share(string, Role::String));
    }

    /// Takes a last look at the values that a collection is about to free.
    pub(super) fn forget_unmarked(&self) {
        self.judge_faults();
        self.share_new_strings();
        let running = self.running.borrow();
        let parts = running.last().into_iter().flat_map(|running| running.shared.parts.keys().copied());
        self.check_shared(parts.filter(|part| !part.is_marked()));
        drop(running);
        for shared in self.running.borrow_mut().iter_mut().map(|running| &mut running.shared) {
            shared.parts.retain(|part, _| part.is_marked());
            shared.retained.retain(|value| value.is_marked());
            shared.bindings.retain(|value, (env, _)| value.is_marked() && env.is_marked());
        }
    }

    /// The same for those that a probe has found dead, which are in the order of their addresses.
    pub(super) fn forget_shared(&self, dead: &[Sexp]) {
        self.check_shared(dead.iter().copied());
        let lives = |x: &Sexp| dead.binary_search_by_key(&x.address(), |x| x.address()).is_err();
        for shared in self.running.borrow_mut().iter_mut().map(|running| &mut running.shared) {
            dead.iter().for_each(|x| _ = shared.parts.remove(x));
            shared.retained.retain(lives);
            shared.bindings.retain(|value, (env, _)| lives(value) && lives(env));
        }
    }

    pub(super) fn check_shared(&self, among: impl Iterator<Item = Sexp>) {
        let running = self.running.borrow();
        let parts = among.filter_map(|x| running.last()?.shared.parts.get_key_value(&x));
        let changed = parts.filter(|(x, part)| checksum(**x) != part.checksum);
        let Some((&x, part)) = changed.min_by_key(|(_, part)| part.order) else { return };
        let role = match part.role {
            Role::Argument(position) => format!("argument {position}"),
            Role::Constant => "a constant".into(),
            Role::String => "a string, which all its users share".into(),
            Role::Value => "a shared value".into(),
        };
        let written =
            [x].into_iter().chain(x.attributes().cells()).find_map(|x| self.writes.borrow().get(&x.address()).copied());
        let within = if part.is_whole { "" } else { "a part of " };
        let places = [("written at", written.unwrap_or_default()), ("obtained at", part.obtained), self.born(x)];
        self.report(
            Kind::SharedMutation,
            &format!("{within}{role}, of type '{}', was changed in place", x.ty()),
            &places,
        );
    }
}
