//! Machine code for a closure that calls itself. Its arguments and its value pass through the words.

use super::emit::Emitter;
use super::emit_numbers::Number;
use super::executable::refuel;
use super::program::{Expression, word};
use cranelift_codegen::ir::InstBuilder;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{F64, I64};

impl Emitter<'_> {
    /// The formals are the first temporaries.
    pub fn function(&mut self, formal_count: usize, body: &Expression) {
        self.require_room();
        self.use_fuel();
        for formal in 0..formal_count {
            let at = self.program.argument_at(formal);
            let (value, own_tag) = (self.load(F64, at + word::NUMBER), self.load(I64, at + word::STATE));
            self.temporaries.push((formal, Number::of_any_type(value, own_tag, false)));
        }
        let number = self.settled(body);
        self.store(word::RESULT, number.value);
        self.builder.ins().return_(&[number.tag]);
        let unreachable = self.builder.create_block();
        self.builder.switch_to_block(unreachable);
    }

    /// Past either limit on its depth it declines, and the nodes make the error.
    fn require_room(&mut self) {
        let at = self.program.recursion_at();
        let (calls_left, floor) = (self.load(I64, at + word::CALLS_LEFT), self.load(I64, at + word::STACK_FLOOR));
        self.require(calls_left);
        self.calls_left = Some(self.builder.ins().iadd_imm_s(calls_left, -1));
        let position = self.builder.ins().get_stack_pointer(I64);
        let has_stack = self.builder.ins().icmp(IntCC::UnsignedGreaterThan, position, floor);
        self.require(has_stack);
    }

    fn use_fuel(&mut self) {
        let fuel = self.load(I64, word::FUEL);
        let fuel = self.builder.ins().iadd_imm_s(fuel, -1);
        self.store(word::FUEL, fuel);
        let [run_out, after] = [(); 2].map(|()| self.builder.create_block());
        self.builder.set_cold_block(run_out);
        self.builder.ins().brif(fuel, after, &[], run_out, &[]);
        self.builder.switch_to_block(run_out);
        let goes_on = self.call(refuel as *const (), &[self.activation]);
        self.require(goes_on);
        self.go_to(after);
    }

    pub fn recursion(&mut self, arguments: &[Expression]) -> Number {
        // All are computed before any is stored, since one may be a call.
        let numbers: Vec<Number> = arguments.iter().map(|argument| self.settled(argument)).collect();
        for (formal, number) in numbers.into_iter().enumerate() {
            let at = self.program.argument_at(formal);
            self.store(at + word::NUMBER, number.value);
            self.store(at + word::STATE, number.tag);
        }
        let at = self.program.recursion_at();
        self.store(at + word::CALLS_LEFT, self.calls_left.expect("only a closure's body calls itself"));
        let address = self.load(I64, at + word::OWN_ADDRESS);
        let own_tag = self.call_at(address, &[self.words, self.activation]);
        self.require(own_tag);
        Number::of_any_type(self.load(F64, word::RESULT), own_tag, false)
    }
}
