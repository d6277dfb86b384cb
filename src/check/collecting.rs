//! Standing in for the collections that GNU R could make: objects on pages that nothing reaches are buried at once.

use super::Checker;
use super::budget::{Account, PAGE_COST, Rarity, STACK_WALK_COST, VISIT_COST};
use super::settings::Kind;
use super::sites::Site;
use crate::heap::{Heap, Sexp};
use crate::os::stack_position;

/// One call of a routine gets no more than this many pages and probes, except at places that are rare.
const CALL_QUOTA: u32 = 2000;
/// How many pages and probes follow a rare place, since a bug needs an allocation and then a collection.
const AFTERMATH: u32 = 6;
/// Protections deeper than this are a loop's, and say nothing about the place.
const TELLING_DEPTH: usize = 48;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Attention {
    None,
    Usual,
    /// The place is rare.
    Close,
}

impl Checker {
    /// Counts a visit to the place that the routine has reached. A place is known by its call site, by the depths of
    /// the C stack and of the protect stack, and by `what` is done there.
    #[inline(always)]
    fn attention(&self, what: usize) -> Attention {
        let mut running = self.running.borrow_mut();
        let Some(running) = running.last_mut().filter(|running| running.kinds.is_any()) else { return Attention::None };
        let protections = Heap::with_current(|h| h.map_or(0, Heap::protect_depth)).wrapping_sub(running.depth);
        let stack = stack_position()..running.stack;
        let site = self.call_sites.of(running.address, what, stack.clone(), &running.code, &self.budget);
        let place = (running.address, site, stack.len(), protections.min(TELLING_DEPTH), what);
        let rarity = self.budget.rarity(place);
        if rarity > Rarity::Common && self.budget.allows(Account::Exports, rarity) {
            running.aftermath = AFTERMATH;
            return Attention::Close;
        }
        let has_quota = running.attended < CALL_QUOTA || self.budget.is_unlimited.get();
        if running.aftermath == 0 && !(has_quota && self.budget.allows(Account::Exports, Rarity::Common)) {
            return Attention::None;
        }
        (running.aftermath, running.attended) =
            (running.aftermath.saturating_sub(1), running.attended.saturating_add(1));
        Attention::Usual
    }

    /// Whether what the routine allocates here is to get pages.
    pub(super) fn attends(&self, what: usize) -> bool {
        self.attention(what) > Attention::None
    }

    pub(super) fn charge_for_pages(&self) {
        self.budget.charge(Account::Exports, PAGE_COST + STACK_WALK_COST);
    }

    /// A place where GNU R could have collected.
    pub fn collection_point(&self, h: &Heap) {
        let attention = self.attention(usize::MAX);
        if attention > Attention::None {
            let Some((kinds, start)) = self.running.borrow().last().map(|now| (now.kinds, now.first_page)) else {
                return;
            };
            self.watch.paused(|| {
                self.share_new_strings();
                self.check_late(start, Site::caller);
                if kinds.collect_always() {
                    self.bury_unreachable(h, start, attention == Attention::Close);
                }
            });
        }
    }

    /// Looks at the young objects from the address `start` on, and at a rare place at all objects, if there is time.
    pub(super) fn bury_unreachable(&self, h: &Heap, start: usize, is_rare: bool) {
        // Those tools see a use only of memory that is really freed.
        if self.valgrind.level.get() >= 2 {
            return self.host.collect();
        }
        let is_full =
            (is_rare || self.budget.is_unlimited.get()) && self.budget.allows(Account::FullProbes, Rarity::Common);
        let start = if is_full { 0 } else { start };
        let mut dead = self.pages.suspects(start, is_full);
        if dead.is_empty() {
            return;
        }
        let work = dead.len() + self.host.probe(&mut dead, is_full);
        self.budget.charge(if is_full { Account::FullProbes } else { Account::Exports }, work as u64 * VISIT_COST);
        if !dead.is_empty() {
            self.forget_shared(&dead);
            h.forget_strings(&dead);
            self.pages.bury_objects(&dead, &self.watch, self.death(h));
        }
    }

    /// Told of an argument that GNU R's `function` reads after it has allocated, and does not protect.
    #[cold]
    pub(super) fn check_argument(&self, h: &Heap, function: &str, x: Sexp) {
        if self.wants(Kind::UnprotectedUse) && !x.is_null_pointer() && !x.is_marked() && self.attends(function.len()) {
            let mut suspects = vec![x];
            let work = h.without_holding(x, || self.host.probe(&mut suspects, false));
            self.budget.charge(Account::Exports, work as u64 * VISIT_COST);
            if !suspects.is_empty() && !x.is_nil() {
                let problem =
                    format!("{function} does not protect its argument of type '{}' while it allocates", x.ty());
                self.report(Kind::UnprotectedUse, &problem, &[("used at", Site::caller()), self.born(x)]);
            }
        }
    }
}
