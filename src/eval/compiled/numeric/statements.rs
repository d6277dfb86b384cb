//! Compiling a loop's statements and conditions. One that cannot be compiled gives `None`, or leaves if it is a branch.

use super::NumericLoop;
use super::program::{Op, Program, REGISTERS, Register};
use super::program::{comparison, orderings};
use crate::eval::Runtime;
use crate::eval::compiled::layout::{DEEPEST, Layout, is_variable};
use crate::eval::compiled::lower::is_plain;
use crate::heap::{Env, Flag, Known, Sexp, Type};
use crate::numeric::kernel::Comparison;
use smallvec::SmallVec;

const MOST_OPS: usize = 4096;

pub(super) struct Assembler<'a> {
    pub rt: &'a Runtime,
    pub env: Env,
    layout: &'a Layout,
    pub program: Program,
    /// Variables and constants take the registers from the first up, and working values from the last down.
    pub lasting: usize,
    pub working: usize,
    /// The lowest register that a working value has had.
    pub lowest_working: usize,
    pub depth: usize,
}

pub(super) fn compile(rt: &Runtime, source: &NumericLoop, env: Env) -> Option<Program> {
    let (layout, program) = (&*source.layout, Program::default());
    let mut assembler =
        Assembler { rt, env, layout, program, lasting: 0, working: REGISTERS, lowest_working: REGISTERS, depth: 0 };
    source.variable.map_or(Some(0), |name| assembler.scalar(name, true).map(|scalar| scalar.0))?;
    let exits = source.test.map_or(Some(Vec::new()), |test| assembler.jumps_if(test, false))?;
    assembler.statement(source.body)?;
    assembler.emit(Op::Next);
    assembler.land(exits);
    assembler.emit(Op::Break);
    let mut program = assembler.program;
    for position in (0..program.ops.len()).rev() {
        if let Op::Jump(target) = program.ops[position]
            && let Some(&end @ Op::Next) = program.ops.get(usize::from(target))
        {
            program.ops[position] = end;
        }
    }
    // A vector of one element could otherwise be in a register and in memory at once.
    let is_also_vector = |name: Sexp| program.vectors.iter().any(|vector| vector.symbol == name);
    (program.ops.len() <= MOST_OPS && !program.scalars.iter().any(|scalar| is_also_vector(scalar.symbol)))
        .then_some(program)
}

impl Assembler<'_> {
    pub fn emit(&mut self, op: Op) -> usize {
        self.program.ops.push(op);
        self.program.ops.len() - 1
    }

    /// Makes the instructions at `jumps` lead to the next one to be emitted.
    pub fn land(&mut self, jumps: impl IntoIterator<Item = usize>) {
        let here = self.program.ops.len() as u16;
        for jump in jumps {
            if let Op::Jump(target) | Op::JumpIf(.., target) = &mut self.program.ops[jump] {
                *target = here;
            }
        }
    }

    /// The syntax that a call starts with if it does, and its arguments.
    pub fn parts(&self, call: Sexp) -> Option<(Option<Known>, SmallVec<[Sexp; 4]>)> {
        let is_small = self.depth < DEEPEST && self.program.ops.len() < MOST_OPS;
        (call.ty() == Type::Language && is_small && call.cdr().cells().all(is_plain)).then_some(())?;
        call.cells().for_each(|cell| cell.set_flag(Flag::COMPILED, true));
        Some((self.layout.syntax(call.car()), call.cdr().cars().collect()))
    }

    pub fn nested<T>(&mut self, compile: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.depth += 1;
        let result = compile(self);
        self.depth -= 1;
        result
    }

    /// Compiles a branch, or an instruction that leaves.
    pub fn or_leave<T>(&mut self, compile: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let (start, scalars, vectors) =
            (self.program.ops.len(), self.program.scalars.len(), self.program.vectors.len());
        let result = self.nested(compile);
        if result.is_none() {
            self.program.ops.truncate(start);
            self.program.scalars.truncate(scalars);
            self.program.vectors.truncate(vectors);
            self.emit(Op::Leave);
        }
        result
    }

    fn statement(&mut self, code: Sexp) -> Option<()> {
        self.working = REGISTERS;
        let (syntax, parts) = self.parts(code)?;
        match (syntax?, &parts[..]) {
            (Known::Brace, _) => parts.iter().try_for_each(|&part| self.nested(|this| this.statement(part)))?,
            (Known::If, &[test, yes, ref no @ ..]) if no.len() < 2 => {
                let otherwise = self.jumps_if(test, false)?;
                self.or_leave(|this| this.statement(yes));
                let done = no.first().map(|_| self.emit(Op::Jump(0)));
                self.land(otherwise);
                no.first().and_then(|&no| self.or_leave(|this| this.statement(no)));
                self.land(done);
            }
            (Known::Next, []) => _ = self.emit(Op::Next),
            (Known::Break, []) => _ = self.emit(Op::Break),
            (Known::Assign | Known::AssignEquals, &[name, value]) if is_variable(name) => {
                let (register, ty) = self.scalar(name, true)?;
                (self.value_into(value, register)? == ty).then_some(())?;
            }
            (Known::Assign | Known::AssignEquals, &[target, value]) => {
                let (syntax, parts) = self.parts(target)?;
                let setter = match syntax? {
                    Known::Bracket => Known::SetElements,
                    Known::Bracket2 => Known::SetElement,
                    _ => return None,
                };
                self.layout.syntax(self.rt.heap.sym(setter))?;
                let (value, ty) = self.value(value)?;
                let (vector, position) = self.element(&parts, true)?;
                (ty <= self.program.vectors[usize::from(vector)].ty).then_some(())?;
                self.emit(Op::Store(position, value, vector));
            }
            _ => return None,
        }
        Some(())
    }

    /// Compiles a condition, and gives the jumps that are taken if its truth is `wanted`. An `NA` leaves.
    pub fn jumps_if(&mut self, code: Sexp, wanted: bool) -> Option<Vec<usize>> {
        let (syntax, parts) = self.parts(code).unwrap_or_default();
        self.nested(|this| match (syntax, &parts[..]) {
            (Some(Known::Paren), &[inner]) => this.jumps_if(inner, wanted),
            (Some(Known::Not), &[inner]) => this.jumps_if(inner, !wanted),
            (Some(syntax @ (Known::And | Known::Or)), &[x, y]) => {
                let decisive = syntax == Known::Or;
                let (decided, mut jumps) = (this.jumps_if(x, decisive)?, this.jumps_if(y, wanted)?);
                if decisive == wanted {
                    jumps.extend(decided)
                } else {
                    this.land(decided)
                }
                Some(jumps)
            }
            (Some(syntax), &[x, y]) if let Some(op) = comparison(syntax) => {
                let (x, y) = (this.value(x)?.0, this.value(y)?.0);
                Some(this.jump(op, x, y, wanted))
            }
            _ => {
                let (x, zero) = (this.value(code)?.0, this.constant(0.0)?);
                Some(this.jump(Comparison::Unequal, x, zero, wanted))
            }
        })
    }

    fn jump(&mut self, op: Comparison, x: Register, y: Register, wanted: bool) -> Vec<usize> {
        vec![self.emit(Op::JumpIf(x, y, if wanted { orderings(op) } else { !orderings(op) }, 0))]
    }
}
