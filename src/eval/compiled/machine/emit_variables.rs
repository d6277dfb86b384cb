//! Machine code for variables that hold numbers. Their words are always up to date, even where a register has a copy.

use super::emit::Emitter;
use super::emit_numbers::Number;
use super::program::{tag, word};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{F64, I64};
use cranelift_codegen::ir::{Block, InstBuilder};

/// A variable that keeps one type in the typed version of a loop.
#[derive(Clone, Copy)]
pub struct Register {
    variable: usize,
    tag: u64,
    /// A double, or an integer for the other types.
    copy: cranelift_frontend::Variable,
}

impl Emitter<'_> {
    /// Starts the typed version of a loop if its variables have these tags, and otherwise jumps to `general`.
    pub fn fill_registers(&mut self, steady: &[(usize, u64)], general: Block) {
        for &(variable, own_tag) in steady {
            let at = self.program.variable_at(variable);
            let writable = if self.program.variables[variable].is_written { tag::WRITABLE } else { 0 };
            let state = self.load(I64, at + word::STATE);
            let state = self.builder.ins().band_imm_u(state, (tag::MASK | writable) as i64);
            let fits = self.builder.ins().icmp_imm_u(IntCC::Equal, state, (own_tag | writable) as i64);
            self.unless_zero(fits, general);
            let copy = self.builder.declare_var(if own_tag == tag::REAL { F64 } else { I64 });
            let register = Register { variable, tag: own_tag, copy };
            let value = self.load(F64, at + word::NUMBER);
            let number = self.number(value, own_tag);
            self.set_register(register, number);
            self.registers.push(register);
        }
    }

    fn register(&self, variable: usize) -> Option<Register> {
        self.registers.iter().copied().find(|register| register.variable == variable)
    }

    pub fn register_tag(&self, variable: usize) -> Option<u64> {
        self.register(variable).map(|register| register.tag)
    }

    fn set_register(&mut self, register: Register, number: Number) {
        let value = if register.tag == tag::REAL { number.value } else { self.truncated(number) };
        self.builder.def_var(register.copy, value);
    }

    pub fn variable(&mut self, variable: usize) -> Number {
        if let Some(&(_, number)) = self.pending.iter().rfind(|pending| pending.0 == variable) {
            return number;
        } else if let Some(Register { tag: own_tag, copy, .. }) = self.register(variable) {
            let value = self.builder.use_var(copy);
            return if own_tag == tag::REAL { self.number(value, own_tag) } else { self.whole_number(value, own_tag) };
        }
        let at = self.program.variable_at(variable);
        let state = self.load(I64, at + word::STATE);
        let own_tag = self.builder.ins().band_imm_u(state, tag::MASK as i64);
        self.require(own_tag);
        Number::of_any_type(self.load(F64, at + word::NUMBER), own_tag, false)
    }

    /// Assigns to a variable once the whole step has succeeded.
    pub fn assign(&mut self, variable: usize, number: Number) {
        if let Some(register) = self.register(variable) {
            self.require_tag(number, IntCC::Equal, register.tag);
        } else {
            let state = self.load(I64, self.program.variable_at(variable) + word::STATE);
            let is_writable = self.builder.ins().band_imm_u(state, tag::WRITABLE as i64);
            self.require(is_writable);
        }
        self.pending.push((variable, number));
    }

    /// Starts a step where the last one that succeeded has left the random stream.
    pub fn forget_draws(&mut self) {
        self.copy_stream_word(word::KEPT, word::DRAWN);
    }

    fn copy_stream_word(&mut self, from: usize, to: usize) {
        if let Some(at) = self.stream.map(|stream| self.program.variable_at(stream)) {
            let position = self.load(I64, at + from);
            self.store(at + to, position);
        }
    }

    pub fn commit(&mut self) {
        const ASSIGNED: u64 = tag::WRITABLE | tag::CHANGED;
        self.copy_stream_word(word::DRAWN, word::KEPT);
        for (variable, number) in self.pending.clone() {
            let at = self.program.variable_at(variable);
            let state = match number.known_tag {
                Some(known) => self.integer(known | ASSIGNED),
                None => self.builder.ins().bor_imm_u(number.tag, ASSIGNED as i64),
            };
            self.store(at + word::STATE, state);
            self.store(at + word::NUMBER, number.value);
            if let Some(register) = self.register(variable) {
                self.set_register(register, number);
            }
        }
    }
}
