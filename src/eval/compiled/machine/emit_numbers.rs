//! Machine code for expressions. Wherever R would give `NA`, a warning or an error, it declines.

use super::emit::Emitter;
use super::executable::typed_case;
use super::program::{Expression, Kind, tag, word};
use crate::eval::Op;
use crate::heap::NA_INTEGER;
use crate::numeric::kernel::{Arithmetic, Comparison};
use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F64, I32, I64};
use cranelift_codegen::ir::{Block, InstBuilder, MemFlagsData, Value};

/// Whole doubles below this divide exactly as integers do.
const LARGEST_EXACT: i64 = 1 << 52;

#[derive(Clone, Copy)]
pub struct Number {
    value: Value,
    tag: Value,
    /// The tag, if it is the same each time.
    known_tag: Option<u64>,
    /// Whether it may be a `NaN` that arithmetic made. Only the nodes know which of `NA` and `NaN` that must be.
    is_doubtful: bool,
}

impl Emitter<'_> {
    pub fn number(&mut self, value: Value, own_tag: u64) -> Number {
        Number { value, tag: self.integer(own_tag), known_tag: Some(own_tag), is_doubtful: false }
    }

    /// A block where branches that each give a number meet.
    pub fn number_block(&mut self) -> Block {
        let block = self.builder.create_block();
        self.builder.append_block_param(block, F64);
        self.builder.append_block_param(block, I64);
        block
    }

    pub fn pass(&mut self, number: Number, block: Block) {
        self.builder.ins().jump(block, &[number.value.into(), number.tag.into()]);
    }

    pub fn receive(&mut self, block: Block, is_doubtful: bool) -> Number {
        self.builder.switch_to_block(block);
        let parameters = self.builder.block_params(block);
        Number { value: parameters[0], tag: parameters[1], known_tag: None, is_doubtful }
    }

    fn require_ordered(&mut self, x: Value, y: Value) {
        let is_ordered = self.builder.ins().fcmp(FloatCC::Ordered, x, y);
        self.require(is_ordered);
    }

    fn require_tag(&mut self, number: Number, relation: IntCC, wanted: u64) {
        let fits = self.builder.ins().icmp_imm_u(relation, number.tag, wanted as i64);
        self.require(fits);
    }

    /// A number that may be stored.
    pub fn settled(&mut self, expression: &Expression) -> Number {
        let number = self.expression(expression);
        if number.is_doubtful {
            self.require_ordered(number.value, number.value);
        }
        Number { is_doubtful: false, ..number }
    }

    /// A whole number that an R integer can hold, as an integer.
    pub fn whole(&mut self, expression: &Expression) -> Value {
        let number = self.expression(expression);
        let whole = self.builder.ins().fcvt_to_sint_sat(I64, number.value);
        let back = self.builder.ins().fcvt_from_sint(F64, whole);
        let is_whole = self.builder.ins().fcmp(FloatCC::Equal, back, number.value);
        self.require(is_whole);
        self.require_integer_size(back);
        whole
    }

    fn require_integer_size(&mut self, value: Value) {
        let (size, largest) = (self.builder.ins().fabs(value), self.builder.ins().f64const(f64::from(i32::MAX)));
        let fits = self.builder.ins().fcmp(FloatCC::LessThanOrEqual, size, largest);
        self.require(fits);
    }

    /// Assigns to a variable once the whole step has succeeded.
    pub fn assign(&mut self, variable: usize, number: Number) {
        let state = self.load(I64, self.program.variable_at(variable) + word::STATE);
        let is_writable = self.builder.ins().band_imm_u(state, tag::WRITABLE as i64);
        self.require(is_writable);
        self.pending.push((variable, number));
    }

    pub fn commit(&mut self) {
        for (variable, number) in self.pending.clone() {
            let at = self.program.variable_at(variable);
            let state = self.builder.ins().bor_imm_u(number.tag, (tag::WRITABLE | tag::CHANGED) as i64);
            self.store(at + word::STATE, state);
            self.store(at + word::NUMBER, number.value);
        }
    }

    fn variable(&mut self, variable: usize) -> Number {
        if let Some(&(_, number)) = self.pending.iter().rfind(|pending| pending.0 == variable) {
            return number;
        }
        let at = self.program.variable_at(variable);
        let state = self.load(I64, at + word::STATE);
        let own_tag = self.builder.ins().band_imm_u(state, tag::MASK as i64);
        self.require(own_tag);
        Number { value: self.load(F64, at + word::NUMBER), tag: own_tag, known_tag: None, is_doubtful: false }
    }

    fn require_loaded(&mut self, variable: usize) {
        let state = self.load(I64, self.program.variable_at(variable) + word::STATE);
        self.require(state);
    }

    fn expression(&mut self, expression: &Expression) -> Number {
        match expression {
            &Expression::Constant(value, own_tag) => {
                let value = self.builder.ins().f64const(value);
                self.number(value, own_tag)
            }
            &Expression::Number(variable) => self.variable(variable),
            Expression::Element(vector, subscripts) => {
                let (address, position) = self.position(*vector, subscripts, word::LENGTH);
                self.element_at(address, position, self.element_tag(*vector))
            }
            &Expression::Length(vector) => {
                self.require_loaded(vector);
                let length = self.load(I64, self.program.variable_at(vector) + word::LENGTH);
                let length = self.builder.ins().fcvt_from_sint(F64, length);
                self.number(length, tag::INTEGER)
            }
            Expression::Typed(Op::Comparison(_) | Op::Not, _) => self.truth_as_number(expression),
            Expression::Typed(op, operands) => self.typed(*op, operands),
            Expression::SquareRoot(operand) => {
                let operand = self.expression(operand);
                let root = self.builder.ins().sqrt(operand.value);
                self.require_ordered(root, root);
                self.number(root, tag::REAL)
            }
            Expression::If(parts) => {
                let ([yes, no], join) = ([(); 2].map(|()| self.builder.create_block()), self.number_block());
                self.branch_on(&parts[0], [yes, no]);
                let mut is_doubtful = false;
                for (block, part) in [(yes, &parts[1]), (no, &parts[2])] {
                    self.builder.switch_to_block(block);
                    let number = self.expression(part);
                    is_doubtful |= number.is_doubtful;
                    self.pass(number, join);
                }
                self.receive(join, is_doubtful)
            }
            Expression::Guarded(function, inner) => {
                self.require_loaded(*function);
                self.expression(inner)
            }
            Expression::Let(temporary, parts) => {
                let number = self.expression(&parts[0]);
                self.temporaries.push((*temporary, number));
                self.expression(&parts[1])
            }
            Expression::Temporary(temporary) => {
                self.temporaries.iter().rfind(|known| known.0 == *temporary).expect("its `Let` is around it").1
            }
            Expression::Assign(variable, value) => {
                let number = self.settled(value);
                self.assign(*variable, number);
                number
            }
            Expression::Decline => {
                self.leave_for(self.decline);
                self.expression(&Expression::Constant(0.0, tag::REAL))
            }
        }
    }

    /// Ends the block with a jump that depends on the truth of `expression`.
    pub fn branch_on(&mut self, expression: &Expression, [yes, no]: [Block; 2]) {
        let (op, x, y) = match expression {
            &Expression::Constant(value, _) if !value.is_nan() => {
                self.builder.ins().jump(if value != 0.0 { yes } else { no }, &[]);
                return;
            }
            Expression::Typed(Op::Not, operands) => return self.branch_on(&operands[0], [no, yes]),
            Expression::If(parts) => {
                let blocks = [(); 2].map(|()| self.builder.create_block());
                self.branch_on(&parts[0], blocks);
                for (block, part) in blocks.into_iter().zip(&parts[1..]) {
                    self.builder.switch_to_block(block);
                    self.branch_on(part, [yes, no]);
                }
                return;
            }
            Expression::Typed(Op::Comparison(op), operands) => {
                (*op, self.expression(&operands[0]).value, self.expression(&operands[1]).value)
            }
            _ => (Comparison::Unequal, self.expression(expression).value, self.builder.ins().f64const(0.0)),
        };
        self.require_ordered(x, y);
        let relation = match op {
            Comparison::Equal => FloatCC::Equal,
            Comparison::Unequal => FloatCC::NotEqual,
            Comparison::Less => FloatCC::LessThan,
            Comparison::Greater => FloatCC::GreaterThan,
            Comparison::AtMost => FloatCC::LessThanOrEqual,
            Comparison::AtLeast => FloatCC::GreaterThanOrEqual,
        };
        let holds = self.builder.ins().fcmp(relation, x, y);
        self.builder.ins().brif(holds, yes, &[], no, &[]);
    }

    fn truth_as_number(&mut self, test: &Expression) -> Number {
        let (blocks, join) = ([(); 2].map(|()| self.builder.create_block()), self.number_block());
        self.branch_on(test, blocks);
        for (block, truth) in blocks.into_iter().zip([1.0, 0.0]) {
            self.builder.switch_to_block(block);
            let number = self.expression(&Expression::Constant(truth, tag::LOGICAL));
            self.pass(number, join);
        }
        Number { known_tag: Some(tag::LOGICAL), ..self.receive(join, false) }
    }

    fn typed(&mut self, op: Op, operands: &[Expression]) -> Number {
        let (x, y) = (self.expression(&operands[0]), operands.get(1).map(|second| self.expression(second)));
        let is_square = matches!(operands.get(1), Some(Expression::Constant(2.0, _)));
        let ins = self.builder.ins();
        let (value, is_real) = match (op, y) {
            (Op::Abs, None) => (ins.fabs(x.value), false),
            (Op::Arithmetic(Arithmetic::Subtract), None) => (ins.fneg(x.value), false),
            (Op::Arithmetic(Arithmetic::Add), Some(y)) => (ins.fadd(x.value, y.value), false),
            (Op::Arithmetic(Arithmetic::Subtract), Some(y)) => (ins.fsub(x.value, y.value), false),
            (Op::Arithmetic(Arithmetic::Multiply), Some(y)) => (ins.fmul(x.value, y.value), false),
            (Op::Arithmetic(Arithmetic::Divide), Some(y)) => (ins.fdiv(x.value, y.value), true),
            (Op::Arithmetic(Arithmetic::Power), _) if is_square => (ins.fmul(x.value, x.value), true),
            (Op::Arithmetic(op @ (Arithmetic::Modulo | Arithmetic::FloorDivide)), Some(y)) => {
                return self.divided(op, x, y);
            }
            _ => return self.by_helper(op, x, y),
        };
        let is_real = is_real || [Some(x), y].iter().flatten().any(|operand| operand.known_tag == Some(tag::REAL));
        let number =
            if is_real { self.number(value, tag::REAL) } else { self.real_or_integer(value, x, y.unwrap_or(x)) };
        Number { is_doubtful: true, ..number }
    }

    /// The result of arithmetic, which is an integer unless an operand is a double.
    fn real_or_integer(&mut self, value: Value, x: Number, y: Number) -> Number {
        let (join, whole) = (self.number_block(), self.builder.create_block());
        let widest = self.builder.ins().umax(x.tag, y.tag);
        let is_real = self.builder.ins().icmp_imm_u(IntCC::Equal, widest, tag::REAL as i64);
        self.builder.ins().brif(is_real, join, &[value.into(), widest.into()], whole, &[]);
        self.builder.switch_to_block(whole);
        self.require_integer_size(value);
        // An integer has no negative zero.
        let zero = self.builder.ins().f64const(0.0);
        let value = self.builder.ins().fadd(value, zero);
        let number = self.number(value, tag::INTEGER);
        self.pass(number, join);
        self.receive(join, false)
    }

    /// `%%` or `%/%`. Positive whole numbers are divided as integers.
    fn divided(&mut self, op: Arithmetic, x: Number, y: Number) -> Number {
        let (join, other) = (self.number_block(), self.builder.create_block());
        let [dividend, divisor] = [x, y].map(|operand| {
            let whole = self.builder.ins().fcvt_to_sint_sat(I64, operand.value);
            let back = self.builder.ins().fcvt_from_sint(F64, whole);
            let is_whole = self.builder.ins().fcmp(FloatCC::Equal, back, operand.value);
            self.unless_zero(is_whole, other);
            let below = self.builder.ins().iadd_imm_s(whole, -1);
            let is_positive = self.builder.ins().icmp_imm_u(IntCC::UnsignedLessThan, below, LARGEST_EXACT);
            self.unless_zero(is_positive, other);
            whole
        });
        let ins = self.builder.ins();
        let whole = if op == Arithmetic::Modulo { ins.urem(dividend, divisor) } else { ins.udiv(dividend, divisor) };
        let value = self.builder.ins().fcvt_from_sint(F64, whole);
        let (widest, least) = (self.builder.ins().umax(x.tag, y.tag), self.integer(tag::INTEGER));
        let own_tag = self.builder.ins().umax(widest, least);
        self.pass(Number { value, tag: own_tag, known_tag: None, is_doubtful: false }, join);
        self.builder.switch_to_block(other);
        let number = self.by_helper(Op::Arithmetic(op), x, Some(y));
        self.pass(number, join);
        self.receive(join, true)
    }

    fn by_helper(&mut self, op: Op, x: Number, y: Option<Number>) -> Number {
        self.ops.push(Box::new(op));
        let address = self.ops.last().map_or(0, |op| std::ptr::from_ref(&**op).expose_provenance());
        let y = y.unwrap_or_else(|| self.number(x.value, tag::NONE));
        let (op, result) = (self.integer(address), self.builder.ins().iadd_imm_u(self.words, word::RESULT as i64 * 8));
        let own_tag = self.call(typed_case as *const (), &[op, result, x.value, x.tag, y.value, y.tag]);
        self.require(own_tag);
        Number { value: self.load(F64, word::RESULT), tag: own_tag, known_tag: None, is_doubtful: true }
    }

    fn element_tag(&self, vector: usize) -> u64 {
        match self.program.variables[vector].kind {
            Kind::Boxed(ty) | Kind::Vector(ty) => tag::of(ty),
            _ => tag::NONE,
        }
    }

    fn require_below(&mut self, position: Value, limit_at: usize) {
        let limit = self.load(I64, limit_at);
        let is_within = self.builder.ins().icmp(IntCC::UnsignedLessThan, position, limit);
        self.require(is_within);
    }

    /// A subscript as a position from 0. One below 1 comes out huge.
    fn subscript(&mut self, expression: &Expression) -> Value {
        let number = self.expression(expression);
        if number.known_tag.is_none_or(|known| known == tag::LOGICAL) {
            self.require_tag(number, IntCC::NotEqual, tag::LOGICAL);
        }
        let whole = self.builder.ins().fcvt_to_sint_sat(I64, number.value);
        self.builder.ins().iadd_imm_s(whole, -1)
    }

    /// The address of a vector's elements, and the position that the subscripts pick, which is below its word `limit`.
    fn position(&mut self, vector: usize, subscripts: &[Expression], limit: usize) -> (Value, Value) {
        let at = self.program.variable_at(vector);
        let position = match subscripts {
            [] => self.integer(0),
            [index] => self.subscript(index),
            [row, column, ..] => {
                let (row, column) = (self.subscript(row), self.subscript(column));
                self.require_below(row, at + word::ROWS);
                self.require_below(column, at + word::COLUMNS);
                let rows = self.load(I64, at + word::ROWS);
                let before = self.builder.ins().imul(column, rows);
                self.builder.ins().iadd(before, row)
            }
        };
        self.require_below(position, at + limit);
        (self.load(I64, at + word::STATE), position)
    }

    fn element_address(&mut self, start: Value, position: Value, own_tag: u64) -> Value {
        let offset = self.builder.ins().ishl_imm_u(position, if own_tag == tag::REAL { 3 } else { 2 });
        self.builder.ins().iadd(start, offset)
    }

    pub fn element_at(&mut self, start: Value, position: Value, own_tag: u64) -> Number {
        let address = self.element_address(start, position, own_tag);
        if own_tag == tag::REAL {
            let value = self.builder.ins().load(F64, MemFlagsData::trusted(), address, 0);
            return self.number(value, own_tag);
        }
        let whole = self.builder.ins().load(I32, MemFlagsData::trusted(), address, 0);
        let is_present = match own_tag {
            tag::LOGICAL => self.builder.ins().icmp_imm_u(IntCC::UnsignedLessThan, whole, 2),
            _ => self.builder.ins().icmp_imm_u(IntCC::NotEqual, whole, i64::from(NA_INTEGER as u32)),
        };
        self.require(is_present);
        let value = self.builder.ins().fcvt_from_sint(F64, whole);
        self.number(value, own_tag)
    }

    pub fn store_element(&mut self, vector: usize, subscripts: &[Expression], value: &Expression) {
        let (number, own_tag) = (self.settled(value), self.element_tag(vector));
        // An element takes its vector's type, but a whole field keeps its own.
        if subscripts.is_empty() {
            self.require_tag(number, IntCC::Equal, own_tag);
        } else if own_tag != tag::REAL {
            self.require_tag(number, IntCC::UnsignedLessThanOrEqual, own_tag);
        }
        let (start, position) = self.position(vector, subscripts, word::WRITABLE_LENGTH);
        let address = self.element_address(start, position, own_tag);
        let stored =
            if own_tag == tag::REAL { number.value } else { self.builder.ins().fcvt_to_sint_sat(I32, number.value) };
        self.builder.ins().store(MemFlagsData::trusted(), stored, address, 0);
    }
}
