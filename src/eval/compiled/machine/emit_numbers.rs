//! Machine code for expressions. Wherever R would give `NA`, a warning or an error, it declines.

use super::emit::Emitter;
use super::executable::{distribution, speculate_number, typed_case};
use super::program::{Expression, Instruction, tag, word};
use crate::eval::{Distribution, Op, Test};
use crate::heap::Type;
use crate::numeric::kernel::{Arithmetic, Comparison, Logic};
use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F64, I8, I64};
use cranelift_codegen::ir::{Block, InstBuilder, Value};
use std::cmp::Ordering;

/// Whole doubles below this divide exactly as integers do.
const LARGEST_EXACT: i64 = 1 << 52;

#[derive(Clone, Copy)]
pub struct Number {
    pub value: Value,
    pub tag: Value,
    /// The tag, if it is the same each time.
    pub known_tag: Option<u64>,
    /// The value as an integer, if it is always whole. Cranelift drops whichever of the two is not used.
    whole: Option<Value>,
    /// Whether it may be a `NaN` that arithmetic made. Only the nodes know which of `NA` and `NaN` that must be.
    is_doubtful: bool,
}

impl Number {
    pub fn of_any_type(value: Value, tag: Value, is_doubtful: bool) -> Self {
        Self { value, tag, known_tag: None, whole: None, is_doubtful }
    }
}

impl Emitter<'_> {
    pub fn number(&mut self, value: Value, own_tag: u64) -> Number {
        Number { known_tag: Some(own_tag), ..Number::of_any_type(value, self.integer(own_tag), false) }
    }

    pub fn whole_number(&mut self, whole: Value, own_tag: u64) -> Number {
        let value = self.builder.ins().fcvt_from_sint(F64, whole);
        Number { whole: Some(whole), ..self.number(value, own_tag) }
    }

    pub fn truncated(&mut self, number: Number) -> Value {
        number.whole.unwrap_or_else(|| self.builder.ins().fcvt_to_sint_sat(I64, number.value))
    }

    /// A number as an integer. If it is not whole, the code jumps.
    fn exactly(&mut self, number: Number, otherwise: Block) -> Value {
        let whole = self.truncated(number);
        if number.whole.is_none() {
            let back = self.builder.ins().fcvt_from_sint(F64, whole);
            let is_whole = self.builder.ins().fcmp(FloatCC::Equal, back, number.value);
            self.unless_zero(is_whole, otherwise);
        }
        whole
    }

    /// A block where branches that each give a number meet.
    fn number_block(&mut self) -> Block {
        let block = self.builder.create_block();
        self.builder.append_block_param(block, F64);
        self.builder.append_block_param(block, I64);
        block
    }

    fn pass(&mut self, number: Number, block: Block) {
        self.builder.ins().jump(block, &[number.value.into(), number.tag.into()]);
    }

    fn receive(&mut self, block: Block, is_doubtful: bool) -> Number {
        self.builder.switch_to_block(block);
        let parameters = self.builder.block_params(block);
        Number::of_any_type(parameters[0], parameters[1], is_doubtful)
    }

    fn require_ordered(&mut self, x: Value, y: Value) {
        let is_ordered = self.builder.ins().fcmp(FloatCC::Ordered, x, y);
        self.require(is_ordered);
    }

    pub fn require_tag(&mut self, number: Number, relation: IntCC, wanted: u64) {
        if number.known_tag != Some(wanted) || relation == IntCC::NotEqual {
            let fits = self.builder.ins().icmp_imm_u(relation, number.tag, wanted as i64);
            self.require(fits);
        }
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
        if number.known_tag.is_none_or(|known| known == tag::REAL) {
            self.require_integer_size(number.value);
        }
        self.exactly(number, self.decline)
    }

    fn require_integer_size(&mut self, value: Value) {
        let (size, largest) = (self.builder.ins().fabs(value), self.builder.ins().f64const(f64::from(i32::MAX)));
        let fits = self.builder.ins().fcmp(FloatCC::LessThanOrEqual, size, largest);
        self.require(fits);
    }

    fn require_loaded(&mut self, variable: usize) {
        let state = self.load(I64, self.program.variable_at(variable) + word::STATE);
        self.require(state);
    }

    pub fn expression(&mut self, expression: &Expression) -> Number {
        match expression {
            &Expression::Constant(value, own_tag) => {
                let whole = (f64::from(value as i32) == value).then(|| self.integer(value as i32));
                let value = self.builder.ins().f64const(value);
                Number { whole, ..self.number(value, own_tag) }
            }
            &Expression::Number(variable) => self.variable(variable),
            Expression::Element(vector, subscripts) => self.element(*vector, subscripts),
            Expression::SameText(texts) => self.same_text(texts),
            Expression::Position(vector, name) => self.position_of(*vector, name),
            Expression::Item(list, subscripts) => self.item(*list, subscripts),
            &Expression::Size(vector, which) => {
                self.require_loaded(vector);
                let size = self.load(I64, self.program.variable_at(vector) + which);
                // A vector that is no matrix has 0 for its extents.
                if which != word::LENGTH {
                    self.require(size);
                }
                self.whole_number(size, tag::INTEGER)
            }
            Expression::Typed(
                Op::Comparison(_) | Op::Not | Op::Logic(_) | Op::Test(_) | Op::Convert(Type::Logical),
                _,
            ) => {
                let truth = self.truth(expression);
                let whole = self.builder.ins().uextend(I64, truth);
                self.whole_number(whole, tag::LOGICAL)
            }
            Expression::Recursion(arguments) => self.recursion(arguments),
            Expression::Typed(op, operands) => self.typed(*op, operands),
            Expression::Distribution(own, operands) => self.distribution(own, operands),
            Expression::Instruction(instruction, operand) => {
                let (x, ins) = (self.expression(operand).value, self.builder.ins());
                let value = match instruction {
                    Instruction::SquareRoot => ins.sqrt(x),
                    Instruction::Floor => ins.floor(x),
                    Instruction::Ceiling => ins.ceil(x),
                    Instruction::Truncate => ins.trunc(x),
                    Instruction::Round => ins.nearest(x),
                };
                self.require_ordered(value, value);
                self.number(value, tag::REAL)
            }
            Expression::If(parts) => {
                let ([yes, no], join) = ([(); 2].map(|()| self.builder.create_block()), self.number_block());
                self.branch_on(&parts[0], [yes, no]);
                let [x, y] = [(yes, &parts[1]), (no, &parts[2])].map(|(block, part)| {
                    self.builder.switch_to_block(block);
                    let number = self.expression(part);
                    self.pass(number, join);
                    number
                });
                let known_tag = x.known_tag.filter(|_| x.known_tag == y.known_tag);
                Number { known_tag, ..self.receive(join, x.is_doubtful || y.is_doubtful) }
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
            &Expression::Speculated(number) => {
                let arguments = [self.activation, self.integer(number), self.word_address(word::RESULT)];
                self.call_for_number(speculate_number as *const (), &arguments)
            }
            Expression::Decline => {
                self.leave_for(self.decline);
                self.expression(&Expression::Constant(0.0, tag::REAL))
            }
        }
    }

    /// Ends the block with a jump that depends on the truth of `expression`.
    pub fn branch_on(&mut self, expression: &Expression, [yes, no]: [Block; 2]) {
        match expression {
            &Expression::Constant(value, _) if !value.is_nan() => {
                self.builder.ins().jump(if value != 0.0 { yes } else { no }, &[]);
            }
            Expression::Typed(Op::Not, operands) => self.branch_on(&operands[0], [no, yes]),
            Expression::If(parts) => {
                let blocks = [(); 2].map(|()| self.builder.create_block());
                self.branch_on(&parts[0], blocks);
                for (block, part) in blocks.into_iter().zip(&parts[1..]) {
                    self.builder.switch_to_block(block);
                    self.branch_on(part, [yes, no]);
                }
            }
            _ => {
                let holds = self.truth(expression);
                self.builder.ins().brif(holds, yes, &[], no, &[]);
            }
        }
    }

    /// A byte that is 1 if `expression` is true, and otherwise 0.
    fn truth(&mut self, expression: &Expression) -> Value {
        let zero = &Expression::Constant(0.0, tag::REAL);
        let (op, operands) = match expression {
            Expression::Typed(Op::Comparison(op), operands) => (*op, [&operands[0], &operands[1]]),
            Expression::Typed(Op::Not, operands) => (Comparison::Equal, [&operands[0], zero]),
            Expression::Typed(Op::Convert(Type::Logical), operands) => return self.truth(&operands[0]),
            Expression::Typed(Op::Test(test), operands) => return self.passes(*test, &operands[0]),
            Expression::Typed(Op::Logic(op), operands) => {
                let (x, y, ins) = (self.truth(&operands[0]), self.truth(&operands[1]), self.builder.ins());
                return if *op == Logic::And { ins.band(x, y) } else { ins.bor(x, y) };
            }
            _ => (Comparison::Unequal, [expression, zero]),
        };
        let [x, y] = operands.map(|operand| self.expression(operand));
        let (of_doubles, of_integers) = match op {
            Comparison::Equal => (FloatCC::Equal, IntCC::Equal),
            Comparison::Unequal => (FloatCC::NotEqual, IntCC::NotEqual),
            Comparison::Less => (FloatCC::LessThan, IntCC::SignedLessThan),
            Comparison::Greater => (FloatCC::GreaterThan, IntCC::SignedGreaterThan),
            Comparison::AtMost => (FloatCC::LessThanOrEqual, IntCC::SignedLessThanOrEqual),
            Comparison::AtLeast => (FloatCC::GreaterThanOrEqual, IntCC::SignedGreaterThanOrEqual),
        };
        if let (Some(x), Some(y)) = (x.whole, y.whole) {
            return self.builder.ins().icmp(of_integers, x, y);
        }
        self.require_ordered(x.value, y.value);
        self.builder.ins().fcmp(of_doubles, x.value, y.value)
    }

    /// A byte, as for `truth`.
    fn passes(&mut self, test: Test, operand: &Expression) -> Value {
        let x = self.expression(operand);
        let (size, infinity) = (self.builder.ins().fabs(x.value), self.builder.ins().f64const(f64::INFINITY));
        match test {
            Test::Finite => self.builder.ins().fcmp(FloatCC::LessThan, size, infinity),
            Test::Infinite => self.builder.ins().fcmp(FloatCC::Equal, size, infinity),
            Test::Missing => self.builder.ins().fcmp(FloatCC::Unordered, size, size),
            Test::NotANumber => {
                self.require_ordered(size, size);
                self.builder.ins().iconst(I8, 0)
            }
            Test::Is(truth) => {
                let (whole, ins) = (self.truncated(x), self.builder.ins());
                let is_same = ins.icmp_imm_u(IntCC::Equal, whole, i64::from(truth));
                let is_logical = self.builder.ins().icmp_imm_u(IntCC::Equal, x.tag, tag::LOGICAL as i64);
                self.builder.ins().band(is_logical, is_same)
            }
        }
    }

    fn converted(&mut self, x: Number, ty: Type) -> Number {
        if ty == Type::Real {
            return Number { whole: x.whole, is_doubtful: x.is_doubtful, ..self.number(x.value, tag::REAL) };
        } else if x.known_tag.is_none_or(|known| known == tag::REAL) {
            self.require_integer_size(x.value);
        }
        let whole = self.truncated(x);
        self.whole_number(whole, tag::INTEGER)
    }

    /// `min` or `max`: the second if it has this order to the first.
    fn extreme(&mut self, wanted: Ordering, x: Number, y: Number) -> Number {
        let integer = |number: Number| number.whole.filter(|_| number.known_tag != Some(tag::REAL));
        if let (Some(x), Some(y)) = (integer(x), integer(y)) {
            let ins = self.builder.ins();
            let whole = if wanted.is_lt() { ins.smin(x, y) } else { ins.smax(x, y) };
            return self.whole_number(whole, tag::INTEGER);
        }
        self.require_ordered(x.value, y.value);
        let (low, high) = if wanted.is_lt() { (y, x) } else { (x, y) };
        let takes_second = self.builder.ins().fcmp(FloatCC::LessThan, low.value, high.value);
        let value = self.builder.ins().select(takes_second, y.value, x.value);
        self.of_wider_type(value, x, y)
    }

    /// A number that is an integer unless `x` or `y` is a double.
    fn of_wider_type(&mut self, value: Value, x: Number, y: Number) -> Number {
        let (widest, least) = (self.builder.ins().umax(x.tag, y.tag), self.integer(tag::INTEGER));
        let own_tag = self.builder.ins().umax(widest, least);
        let known_tag = x.known_tag.zip(y.known_tag).map(|(x, y)| x.max(y).max(tag::INTEGER));
        Number { known_tag, ..Number::of_any_type(value, own_tag, false) }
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
            (Op::Extreme(wanted), Some(y)) => return self.extreme(wanted, x, y),
            (Op::Convert(ty), None) => return self.converted(x, ty),
            (Op::Math(_) | Op::Math2(_), _) => {
                let value = self.by_helper(op, x, y).value;
                return self.number(value, tag::REAL);
            }
            (Op::Bitwise(_), _) => {
                let value = self.by_helper(op, x, y).value;
                let whole = self.builder.ins().fcvt_to_sint_sat(I64, value);
                return self.whole_number(whole, tag::INTEGER);
            }
            _ => return self.by_helper(op, x, y),
        };
        let is_real = is_real || [Some(x), y].iter().flatten().any(|operand| operand.known_tag == Some(tag::REAL));
        // A double stays exact while each operation moves it by no more than an integer.
        let is_step = |y: &Number| y.known_tag != Some(tag::REAL) || matches!(operands[1], Expression::Constant(..));
        let ins = self.builder.ins();
        let whole = match (op, x.whole, y.filter(is_step).and_then(|y| y.whole)) {
            (Op::Arithmetic(Arithmetic::Add), Some(x), Some(y)) => Some(ins.iadd(x, y)),
            (Op::Arithmetic(Arithmetic::Subtract), Some(x), Some(y)) => Some(ins.isub(x, y)),
            (Op::Arithmetic(Arithmetic::Multiply), Some(x), Some(y)) if !is_real => Some(ins.imul(x, y)),
            _ => None,
        };
        match whole {
            _ if is_real => Number { whole, is_doubtful: whole.is_none(), ..self.number(value, tag::REAL) },
            Some(whole) => self.checked_integer(whole),
            None => Number { is_doubtful: true, ..self.real_or_integer(value, x, y.unwrap_or(x)) },
        }
    }

    fn checked_integer(&mut self, whole: Value) -> Number {
        const LARGEST: i64 = i32::MAX as i64;
        let shifted = self.builder.ins().iadd_imm_s(whole, LARGEST);
        let fits = self.builder.ins().icmp_imm_u(IntCC::UnsignedLessThanOrEqual, shifted, 2 * LARGEST);
        self.require(fits);
        self.whole_number(whole, tag::INTEGER)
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
            let whole = self.exactly(operand, other);
            let below = self.builder.ins().iadd_imm_s(whole, -1);
            let is_positive = self.builder.ins().icmp_imm_u(IntCC::UnsignedLessThan, below, LARGEST_EXACT);
            self.unless_zero(is_positive, other);
            whole
        });
        let ins = self.builder.ins();
        let whole = if op == Arithmetic::Modulo { ins.urem(dividend, divisor) } else { ins.udiv(dividend, divisor) };
        let value = self.builder.ins().fcvt_from_sint(F64, whole);
        let usual = self.of_wider_type(value, x, y);
        self.pass(usual, join);
        self.builder.switch_to_block(other);
        let number = self.by_helper(Op::Arithmetic(op), x, Some(y));
        self.pass(number, join);
        Number { known_tag: usual.known_tag, ..self.receive(join, true) }
    }

    fn distribution(&mut self, own: &Distribution, operands: &[Expression]) -> Number {
        // All are computed before any is stored, since one may be a distribution too.
        let numbers: Vec<Number> = operands.iter().map(|operand| self.expression(operand)).collect();
        (word::FIRST_OPERAND..).zip(numbers).for_each(|(at, number)| self.store(at, number.value));
        let (address, stream) = (std::ptr::from_ref(own).expose_provenance(), self.stream.unwrap_or(0));
        let [address, stream] = [address, stream].map(|constant| self.integer(constant));
        let [result, numbers] = [word::RESULT, word::FIRST_OPERAND].map(|at| self.word_address(at));
        let number =
            self.call_for_number(distribution as *const (), &[self.activation, address, stream, result, numbers]);
        if own.draws { number } else { self.number(number.value, tag::REAL) }
    }

    /// Calls a helper that leaves a number in `word::RESULT` and gives its tag, or gives none to decline.
    pub fn call_for_number(&mut self, helper: *const (), arguments: &[Value]) -> Number {
        let own_tag = self.call(helper, arguments);
        self.require(own_tag);
        Number::of_any_type(self.load(F64, word::RESULT), own_tag, false)
    }

    pub fn word_address(&mut self, position: usize) -> Value {
        self.builder.ins().iadd_imm_u(self.words, position as i64 * 8)
    }

    fn by_helper(&mut self, op: Op, x: Number, y: Option<Number>) -> Number {
        self.ops.push(Box::new(op));
        let address = self.ops.last().map_or(0, |op| std::ptr::from_ref(&**op).expose_provenance());
        let y = y.unwrap_or_else(|| self.number(x.value, tag::NONE));
        let (op, result) = (self.integer(address), self.word_address(word::RESULT));
        let number = self.call_for_number(typed_case as *const (), &[op, result, x.value, x.tag, y.value, y.tag]);
        Number { is_doubtful: true, ..number }
    }
}
