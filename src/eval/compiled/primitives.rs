//! Compiling operators, assignments and calls of other primitives.

use super::code::{Op, Operand, Register};
use super::compile::{Compiler, Use, is_formula, is_simple};
use crate::eval::Builtin;
use crate::heap::{Flag, Known, Sexp, Type};
use crate::numeric::kernel::{Arithmetic, Comparison};

/// A call with more arguments is left to the tree walker.
pub(super) const MOST_ARGUMENTS: usize = 8;

pub(super) fn arithmetic(name: &str) -> Option<Arithmetic> {
    use Arithmetic::*;
    let names = [
        ("+", Add),
        ("-", Subtract),
        ("*", Multiply),
        ("/", Divide),
        ("^", Power),
        ("%%", Modulo),
        ("%/%", FloorDivide),
    ];
    names.into_iter().find(|known| known.0 == name).map(|known| known.1)
}

fn comparison(name: &str) -> Option<Comparison> {
    use Comparison::*;
    let names = [("==", Equal), ("!=", Unequal), ("<", Less), (">", Greater), ("<=", AtMost), (">=", AtLeast)];
    names.into_iter().find(|known| known.0 == name).map(|known| known.1)
}

impl Compiler<'_> {
    pub fn operator(
        &mut self,
        call: Sexp,
        primitive: (Sexp, &'static Builtin),
        arguments: &[Sexp],
        to: Register,
    ) -> bool {
        let name = primitive.1.name;
        let op = match *arguments {
            [x] if name == "!" => Op::Not { to, x: self.operand(x, to), site: self.site(call, Some(primitive)) },
            [x, index] if matches!(name, "[" | "[[") => {
                let site = self.site(call, Some(primitive));
                if is_simple(index) {
                    Op::Element { to, x: self.operand(x, to), index: self.operand(index, to + 1), site }
                } else {
                    self.expression(x, to, Use::Stored);
                    self.emit(Op::Keep(to));
                    let (dispatch, index) = (self.emit(Op::Dispatch { to, site, end: 0 }), self.operand(index, to + 1));
                    self.emit(Op::Element { to, x: Operand::Register(to), index, site });
                    self.land(dispatch);
                    return true;
                }
            }
            [x, y] if arithmetic(name).is_some() || comparison(name).is_some() => {
                let x = match self.operand(x, to) {
                    from @ (Operand::Variable(_) | Operand::Register(_)) if !is_simple(y) => {
                        self.emit(if from == Operand::Register(to) {
                            Op::Keep(to)
                        } else {
                            Op::LoadNumber { to, from }
                        });
                        Operand::Register(to)
                    }
                    x => x,
                };
                let (y, site) = (self.operand(y, to + 1), self.site(call, Some(primitive)));
                let compare = || comparison(name).map(|op| Op::Compare { op, to, x, y, site });
                arithmetic(name).map(|op| Op::Arithmetic { op, to, x, y, site }).or_else(compare).expect("an operator")
            }
            _ => return false,
        };
        self.emit(op);
        true
    }

    pub fn primitive(
        &mut self,
        call: Sexp,
        primitive: (Sexp, &'static Builtin),
        arguments: &[Sexp],
        to: Register,
        purpose: Use,
    ) -> bool {
        let builtin = primitive.1;
        let is_member = |name: &Sexp| name.ty() == Type::Symbol && *name != Sexp::MISSING && call.cdr().tag().is_nil();
        let arguments = match arguments {
            [_, name] if builtin.quotes_second && is_member(name) => &arguments[..1],
            _ if builtin.quotes_second || arguments.len() > MOST_ARGUMENTS => return false,
            _ if !builtin.accepts_missing && arguments.contains(&Sexp::MISSING) => return false,
            _ => arguments,
        };
        // Arguments after the last one with code to run are read by the operation itself.
        let computed =
            arguments.iter().rposition(|&code| !is_simple(code) && code != Sexp::MISSING).map_or(0, |last| last + 1);
        if builtin.accepts_missing
            && arguments[..computed].iter().skip(1).any(|code| code.ty() == Type::Symbol && is_simple(*code))
        {
            return false;
        }
        let site = self.site(call, Some(primitive));
        let mut exits = Vec::from_iter((computed > 0).then(|| self.emit(Op::ExpectPrimitive { to, site, end: 0 })));
        for ((position, &code), cell) in arguments.iter().enumerate().zip(call.cdr().cells()) {
            let (register, dispatches) =
                (to + position as Register, position == 0 && arguments.len() > 1 && computed > 0);
            let operand = if dispatches && builtin.dispatches_early() {
                self.expression(code, to, Use::Stored);
                self.emit(Op::Keep(to));
                exits.push(self.emit(Op::Dispatch { to, site, end: 0 }));
                Operand::Register(to)
            } else if position < computed && position + 1 < arguments.len() {
                self.kept_operand(code, register)
            } else {
                self.operand(code, register)
            };
            self.unit.sites[usize::from(site)].operands.push((cell.tag(), operand));
        }
        self.unit.sites[usize::from(site)].is_unchecked = computed == 0;
        self.emit(Op::Primitive { to, site });
        exits.into_iter().for_each(|exit| self.land(exit));
        self.deliver(Operand::Register(to), to, purpose, None);
        true
    }

    pub fn assignment(&mut self, call: Sexp, target: Sexp, value: Sexp, to: Register, purpose: Use) -> bool {
        let inherits = call.car().name() == "<<-";
        if target.ty() == Type::Language {
            self.expression(value, to, Use::Stored);
            let done = if inherits { None } else { self.element_assignment(call, target, to) };
            let site = self.site(call, None);
            self.emit(Op::SetPart { from: to, inherits, site });
            done.inspect(|&done| self.land(done));
        } else if target.ty() == Type::Symbol && is_simple(target) {
            let is_dropped = matches!(purpose, Use::Dropped(_));
            let from = if is_dropped { self.operand(value, to) } else { Operand::Register(to) };
            (!is_dropped).then(|| self.expression(value, to, Use::Stored));
            let (variable, site) = (self.assigned_variable(target), self.site(call, None));
            self.emit(if inherits { Op::SetOuter { variable, from, site } } else { Op::Set { variable, from, site } });
        } else {
            return false;
        }
        self.deliver(Operand::Register(to), to, purpose, Some(false));
        true
    }

    /// The short path of `x[i] <- value`, if there is one. Gives its final jump, which skips the general path.
    fn element_assignment(&mut self, call: Sexp, target: Sexp, value: Register) -> Option<usize> {
        let setter =
            [(Known::Bracket, "[<-"), (Known::Bracket2, "[[<-")].into_iter().find(|kind| target.car().is(kind.0))?.1;
        let (setter, subscripts) = (self.rt.heap.symbol(setter), target.cddr());
        let is_short = target.cdr().cells().all(|cell| cell.tag().is_nil()) && (1..=2).contains(&subscripts.len());
        let is_local = target.cadr().ty() == Type::Symbol && is_simple(target.cadr());
        (is_short && is_local && subscripts.cars().all(|code| is_formula(code, 0))).then_some(())?;
        let primitive = self.base_primitive(setter)?;
        self.assume(setter, primitive.0);
        target.cells().for_each(|cell| cell.set_flag(Flag::COMPILED, true));
        let (variable, site) = (self.variable(target.cadr()), self.site(call, Some(primitive)));
        self.emit(Op::Keep(value));
        let expect = self.emit(Op::ExpectVector { variable, otherwise: 0 });
        for (code, register) in subscripts.cars().zip(value + 1..) {
            let operand =
                if is_simple(code) { self.operand(code, register) } else { self.kept_operand(code, register) };
            self.unit.sites[usize::from(site)].operands.push((Sexp::NIL, operand));
        }
        self.emit(Op::SetElement { variable, from: value, site });
        let done = self.emit(Op::Jump(0));
        self.land(expect);
        Some(done)
    }
}
