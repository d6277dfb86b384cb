//! Compiling blocks, branches and loops.

use super::Role;
use super::code::{Loop, Op, Operand, Register};
use super::compile::{Compiler, Exits, Use, is_simple};
use super::steps::Steps;
use crate::eval::Connective;
use crate::heap::{Sexp, Type};
use crate::object::Tagged;

impl Compiler<'_> {
    /// Compiles a call of the special `name`, or emits nothing and says so. `is_plain` is for no tag and no gap.
    pub fn control(
        &mut self,
        name: &str,
        call: Sexp,
        parts: &[Sexp],
        is_plain: bool,
        to: Register,
        purpose: Use,
    ) -> bool {
        match (name, parts) {
            ("switch", &[selector, ..]) if selector != Sexp::MISSING => self.switch(call, selector, to, purpose),
            _ if !is_plain => return false,
            // The tree walker keeps track of source references.
            ("{", [statements @ .., last]) if !call.has_attributes() => self.block(statements, *last, to, purpose),
            ("(", &[inner]) => {
                let from = self.operand(inner, to);
                self.deliver(from, to, purpose, Some(true));
            }
            ("if", &[test, yes]) => self.branch(call, test, yes, None, to, purpose),
            ("if", &[test, yes, no]) => self.branch(call, test, yes, Some(no), to, purpose),
            ("&&", &[x, y]) => self.connective(Connective::And, call, [x, y], to, purpose),
            ("||", &[x, y]) => self.connective(Connective::Or, call, [x, y], to, purpose),
            ("for", &[variable, sequence, body]) if variable.ty() == Type::Symbol && is_simple(variable) => {
                self.for_loop(call, variable, sequence, body, to);
                self.nothing(to, purpose);
            }
            ("while", &[_, body]) | ("repeat", &[body]) => {
                self.while_loop(call, parts[..parts.len() - 1].first().copied(), body, to);
                self.nothing(to, purpose);
            }
            ("break" | "next", []) if !self.exits.is_empty() => {
                let (jump, last) = (self.emit(Op::Jump(0)), self.exits.len() - 1);
                if name == "next" { &mut self.exits[last].nexts } else { &mut self.exits[last].breaks }.push(jump);
            }
            ("return", [] | [_]) if self.unit.role == Role::Body => {
                self.expression(parts.first().copied().unwrap_or(Sexp::NIL), to, Use::Returned)
            }
            _ => return false,
        }
        true
    }

    /// An invisible `NULL`.
    fn nothing(&mut self, to: Register, purpose: Use) {
        let from = self.constant(Sexp::NIL);
        self.deliver(from, to, purpose, Some(false));
    }

    fn block(&mut self, statements: &[Sexp], last: Sexp, to: Register, purpose: Use) {
        let (mark, spare) = match purpose {
            Use::Dropped(mark) => (mark, to),
            // The first register has the unit's own mark.
            _ if to == 1 || statements.is_empty() => (0, to),
            _ => (self.mark(to), to + 1),
        };
        for &statement in statements {
            self.expression(statement, spare, Use::Dropped(mark));
            self.emit(Op::Settle(mark));
        }
        self.expression(last, to, purpose);
    }

    fn mark(&mut self, register: Register) -> Register {
        self.emit(Op::Mark(register));
        register
    }

    fn jump_unless(&mut self, call: Sexp, test: Sexp, spare: Register) -> usize {
        let (condition, site) = (self.operand(test, spare), self.site(call, None));
        self.emit(Op::JumpUnless { condition, target: 0, site })
    }

    /// A jump over the other branches, unless this one has returned.
    fn leave(&mut self, purpose: Use) -> Option<usize> {
        (purpose != Use::Returned).then(|| self.emit(Op::Jump(0)))
    }

    fn branch(&mut self, call: Sexp, test: Sexp, yes: Sexp, no: Option<Sexp>, to: Register, purpose: Use) {
        let otherwise = self.jump_unless(call, test, to);
        self.expression(yes, to, purpose);
        let done = if no.is_none() && matches!(purpose, Use::Dropped(_)) { None } else { self.leave(purpose) };
        self.land(otherwise);
        match no {
            Some(no) => self.expression(no, to, purpose),
            None => self.nothing(to, purpose),
        }
        done.inspect(|&done| self.land(done));
    }

    fn connective(&mut self, op: Connective, call: Sexp, [x, y]: [Sexp; 2], to: Register, purpose: Use) {
        let (from, site) = (self.operand(x, to), self.site(call, None));
        let decided = self.emit(Op::Decide { op, to, from, end: 0, site });
        let from = self.operand(y, to + 1);
        self.emit(Op::Combine { op, to, from, site });
        self.land(decided);
        self.deliver(Operand::Register(to), to, purpose, Some(true));
    }

    fn switch(&mut self, call: Sexp, selector: Sexp, to: Register, purpose: Use) {
        self.expression(selector, to, Use::Stored);
        let (site, arms) = (self.site(call, None), call.cddr().tagged().collect::<Box<[Tagged]>>());
        self.emit(Op::Switch { selector: to, site });
        let (mut starts, mut exits) = (Vec::new(), Vec::new());
        for arm in &arms {
            starts.push(self.here());
            if arm.value != Sexp::MISSING {
                self.expression(arm.value, to, purpose);
                exits.extend(self.leave(purpose));
            }
        }
        starts.push(self.here());
        self.nothing(to, purpose);
        exits.into_iter().for_each(|exit| self.land(exit));
        self.unit.sites[usize::from(site)].arms = (arms, starts.into());
    }

    fn for_loop(&mut self, call: Sexp, variable: Sexp, sequence: Sexp, body: Sexp, state: Register) {
        self.expression(sequence, state, Use::Stored);
        let (variable, site) = (self.assigned_variable(variable), self.site(call, None));
        self.emit(Op::StartFor { state, variable, site });
        let (mark, start) = (self.mark(state + 2), self.here());
        let finished = self.emit(Op::NextFor { state, variable, end: 0, site });
        self.turns(body, mark, start, Some(finished));
        self.emit(Op::EndFor(state));
    }

    fn while_loop(&mut self, call: Sexp, test: Option<Sexp>, body: Sexp, spare: Register) {
        let (mark, start) = (self.mark(spare), self.here());
        let finished = test.map(|test| self.jump_unless(call, test, mark + 1));
        self.turns(body, mark, start, finished);
    }

    /// A loop's body, and the way back to its `start`.
    fn turns(&mut self, body: Sexp, mark: Register, start: u16, finished: Option<usize>) {
        let first = self.unit.ops.len();
        self.exits.push(Exits::default());
        self.expression(body, mark + 1, Use::Dropped(mark));
        let Exits { nexts, breaks } = self.exits.pop().unwrap_or_default();
        nexts.into_iter().for_each(|jump| self.land(jump));
        let last = self.emit(Op::Repeat { mark, start, number: self.unit.loops.len() as u16 });
        breaks.into_iter().chain(finished).for_each(|jump| self.land(jump));
        let (end, steps) = (self.here(), Steps::of(&self.unit, start));
        self.unit.loops.push(Loop { body: first..last, next: last as u16, end, steps });
    }
}
