//! Compiling a loop's arithmetic. Nothing in an expression assigns, so a variable's register can be an operand.

use super::program::{Function, MOST_VECTORS, Op, Register, Scalar, Vector};
use super::program::{arithmetic, comparison};
use super::program::{is_plain_vector, means_base, unboxed, value_of};
use super::statements::Assembler;
use crate::eval::compiled::layout::is_variable;
use crate::heap::{Known, Sexp, Type};
use crate::numeric::kernel::Arithmetic;

impl Assembler<'_> {
    fn lasting_register(&mut self) -> Option<Register> {
        self.lasting += 1;
        (self.lasting <= self.lowest_working).then_some(self.lasting as Register - 1)
    }

    fn working_register(&mut self) -> Option<Register> {
        self.working = Some(self.working).filter(|&working| working > self.lasting)? - 1;
        self.lowest_working = self.lowest_working.min(self.working);
        Some(self.working as Register)
    }

    pub fn constant(&mut self, value: f64) -> Option<Register> {
        let known = self.program.constants.iter().find(|known| known.1.to_bits() == value.to_bits());
        known
            .map(|known| known.0)
            .or_else(|| self.lasting_register().inspect(|&register| self.program.constants.push((register, value))))
    }

    pub fn scalar(&mut self, symbol: Sexp, is_assigned: bool) -> Option<(Register, Type)> {
        let value = value_of(&self.rt.heap, self.env, symbol, is_assigned).filter(|&value| unboxed(value).is_some())?;
        if let Some(known) = self.program.scalars.iter_mut().find(|known| known.symbol == symbol) {
            known.is_assigned |= is_assigned;
            return Some((known.register, known.ty));
        }
        let (register, ty) = (self.lasting_register()?, value.ty());
        self.program.scalars.push(Scalar { symbol, ty, register, is_assigned });
        Some((register, ty))
    }

    fn vector(&mut self, symbol: Sexp, is_changed: bool) -> Option<u8> {
        let value = value_of(&self.rt.heap, self.env, is_variable(symbol).then_some(symbol)?, is_changed)?;
        let vectors = &mut self.program.vectors;
        let number = vectors.iter().position(|known| known.symbol == symbol).unwrap_or(vectors.len());
        (is_plain_vector(value, is_changed) && number < MOST_VECTORS).then_some(())?;
        vectors.extend((number == vectors.len()).then_some(Vector {
            symbol,
            ty: value.ty(),
            is_changed,
            length: None,
        }));
        vectors[number].is_changed |= is_changed;
        Some(number as u8)
    }

    /// The number of the vector that the first of `parts` names, and the position that the others give.
    pub fn element(&mut self, parts: &[Sexp], is_changed: bool) -> Option<(u8, Register)> {
        let vector = self.vector(*parts.first()?, is_changed)?;
        let mut subscript = |code| self.value(code).filter(|value| value.1 != Type::Logical).map(|value| value.0);
        match parts[1..] {
            [index] => Some((vector, subscript(index)?)),
            [row, column] => {
                let (row, column, position) = (subscript(row)?, subscript(column)?, self.working_register()?);
                self.emit(Op::Cell(position, row, column, vector));
                Some((vector, position))
            }
            _ => None,
        }
    }

    /// The register that will have the value of `code`, and its type.
    pub fn value(&mut self, code: Sexp) -> Option<(Register, Type)> {
        if is_variable(code) {
            self.scalar(code, false)
        } else if let Some(number) = unboxed(code) {
            Some((self.constant(number)?, code.ty()))
        } else {
            let to = self.working_register()?;
            let ty = self.value_into(code, to)?;
            self.working = to.into();
            Some((to, ty))
        }
    }

    /// Only the last instruction that is run writes to `to`.
    pub fn value_into(&mut self, code: Sexp, to: Register) -> Option<Type> {
        if is_variable(code) || unboxed(code).is_some() {
            let (from, ty) = self.value(code)?;
            self.emit(Op::Move(to, from));
            return Some(ty);
        }
        let (syntax, parts) = self.parts(code)?;
        let Some(syntax) = syntax else { return self.nested(|this| this.function(code.car(), &parts, to)) };
        self.nested(|this| match (syntax, &parts[..]) {
            (Known::Paren | Known::Brace, &[inner]) => this.value_into(inner, to),
            (Known::If, &[test, yes, no]) => this.choice(test, yes, no, to),
            (Known::Subtract, &[x]) => this.apply(Function::Negate, x, to),
            (Known::Bracket | Known::Bracket2, _) => {
                let (vector, position) = this.element(&parts, false)?;
                let ty = this.program.vectors[usize::from(vector)].ty;
                this.emit(if ty == Type::Real { Op::Real } else { Op::Integer }(to, position, vector));
                Some(ty)
            }
            (_, &[x, y]) if let Some(op) = arithmetic(syntax) => this.arithmetic(op, x, y, to),
            (Known::Not, [_]) | (Known::And | Known::Or, [_, _]) => this.truth(code, to),
            (_, [_, _]) if comparison(syntax).is_some() => this.truth(code, to),
            _ => None,
        })
    }

    fn truth(&mut self, test: Sexp, to: Register) -> Option<Type> {
        self.choice(test, self.rt.heap.shared_logical(1), self.rt.heap.shared_logical(0), to)
    }

    fn choice(&mut self, test: Sexp, yes: Sexp, no: Sexp, to: Register) -> Option<Type> {
        let otherwise = self.jumps_if(test, false)?;
        let first = self.or_leave(|this| this.value_into(yes, to));
        let done = self.emit(Op::Jump(0));
        self.land(otherwise);
        let second = self.or_leave(|this| this.value_into(no, to).filter(|&ty| first.is_none_or(|first| first == ty)));
        self.land([done]);
        first.or(second)
    }

    fn arithmetic(&mut self, op: Arithmetic, x: Sexp, y: Sexp, to: Register) -> Option<Type> {
        let is_square = op == Arithmetic::Power && unboxed(y) == Some(2.0);
        let ((x, x_type), (y, y_type)) = (self.value(x)?, self.value(y)?);
        self.emit(match op {
            Arithmetic::Add => Op::Add(to, x, y),
            Arithmetic::Subtract => Op::Subtract(to, x, y),
            Arithmetic::Multiply => Op::Multiply(to, x, y),
            Arithmetic::Divide => Op::Divide(to, x, y),
            _ if is_square => Op::Multiply(to, x, x),
            _ => Op::Other(to, x, y, op),
        });
        let is_whole = x_type.max(y_type) < Type::Real && op.on_integers(1, 1).is_some();
        is_whole.then(|| self.emit(Op::ExpectInteger(to)));
        Some(if is_whole { Type::Integer } else { Type::Real })
    }

    fn apply(&mut self, function: Function, x: Sexp, to: Register) -> Option<Type> {
        let (x, ty) = self.value(x)?;
        self.emit(Op::Apply(to, x, function));
        match function {
            _ if ty == Type::Real => Some(ty),
            Function::Negate | Function::Abs => {
                self.emit(Op::ExpectInteger(to));
                Some(Type::Integer)
            }
            // Their type depends on the release of R.
            Function::Floor | Function::Ceiling => None,
            _ => Some(Type::Real),
        }
    }

    fn function(&mut self, name: Sexp, parts: &[Sexp], to: Register) -> Option<Type> {
        use Function::*;
        let functions = [("abs", Abs), ("sqrt", Sqrt), ("exp", Exp), ("log", Log), ("sin", Sin), ("cos", Cos)];
        let mut functions = functions.into_iter().chain([("floor", Floor), ("ceiling", Ceiling)]);
        let ty = match (name.name(), parts) {
            ("length", &[x]) => {
                let number = usize::from(self.vector(x, false)?);
                let from = self.program.vectors[number].length.or_else(|| self.lasting_register())?;
                self.program.vectors[number].length = Some(from);
                self.emit(Op::Move(to, from));
                Type::Integer
            }
            (extreme @ ("min" | "max"), &[x, y]) => {
                let ((x, x_type), (y, y_type)) = (self.value(x)?, self.value(y)?);
                self.emit(if extreme == "min" { Op::Least } else { Op::Greatest }(to, x, y));
                x_type.max(y_type).max(Type::Integer)
            }
            (name, &[x]) => self.apply(functions.find(|known| known.0 == name)?.1, x, to)?,
            _ => return None,
        };
        means_base(&self.rt.heap, self.env, name).then(|| self.program.functions.push(name)).and(Some(ty))
    }
}
