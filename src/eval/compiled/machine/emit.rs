//! From a program's statements to machine code, through Cranelift.
//!
//! The function takes the words and the activation. A loop gives 1 if it stopped before a turn. A recursion gives the
//! tag of its value, or none if it declines.
#![allow(unsafe_code)]

use super::emit_numbers::Number;
use super::emit_variables::Register;
use super::executable::{Emitted, Executable, take_step};
use super::program::{Action, Body, Kind, Program, Range, Reply, Root, Statement, Test, Turns, source, tag, word};
use crate::eval::{Op, Runtime};
use crate::heap::Sexp;
use cranelift_codegen::control::ControlPlane;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{AbiParam, Block, InstBuilder, JumpTableData, MemFlagsData, Signature, Type, Value};
use cranelift_codegen::isa::{CallConv, OwnedTargetIsa};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};

const STACK_TO_COMPILE: usize = 1 << 20;

/// Where `break` and `next` go.
#[derive(Clone, Copy)]
struct Exits {
    after: Block,
    next: Block,
}

pub struct Emitter<'a> {
    pub builder: FunctionBuilder<'a>,
    pub program: &'a Program,
    convention: CallConv,
    pub words: Value,
    pub activation: Value,
    /// In a recursion, how much deeper the calls that it makes may go.
    pub calls_left: Option<Value>,
    /// Leaves the function after an error, or the loop's end.
    end: Block,
    exits: Option<Exits>,
    /// Where the general code of each step begins.
    starts: Vec<Block>,
    /// Empty, except in the typed version of a loop.
    pub registers: Vec<Register>,
    /// Hands the step that is being emitted to the general version, or from there to the runtime.
    pub decline: Block,
    /// That step's temporaries, and the assignments that wait for its success.
    pub temporaries: Vec<(usize, Number)>,
    pub pending: Vec<(usize, Number)>,
    /// The variable that is the random stream, if that step draws.
    pub stream: Option<usize>,
    #[expect(clippy::vec_box, reason = "the code has the address of each")]
    pub ops: Vec<Box<Op>>,
}

fn this_processor() -> Option<OwnedTargetIsa> {
    let mut flags = settings::builder();
    flags.set("enable_verifier", if cfg!(test) { "true" } else { "false" }).ok()?;
    cranelift_native::builder().ok()?.finish(settings::Flags::new(flags)).ok()
}

/// Fails with the reason.
pub fn compile(rt: &Runtime, program: &Program, call: Sexp) -> Result<Executable, &'static str> {
    let isa = this_processor().ok_or("this processor is not supported")?;
    let (mut context, mut scratch) = (cranelift_codegen::Context::new(), FunctionBuilderContext::new());
    context.func.signature = signature(isa.default_call_conv(), &[I64, I64]);
    let mut builder = FunctionBuilder::new(&mut context.func, &mut scratch);
    let (entry, end) = (builder.create_block(), builder.create_block());
    builder.append_block_params_for_function_params(entry);
    builder.switch_to_block(entry);
    let (words, activation) = (builder.block_params(entry)[0], builder.block_params(entry)[1]);
    let (convention, (temporaries, pending, ops)) = (isa.default_call_conv(), Default::default());
    let starts = program.steps.iter().map(|_| builder.create_block()).collect();
    let mut emitter = Emitter {
        builder,
        program,
        convention,
        words,
        activation,
        calls_left: None,
        end,
        exits: None,
        starts,
        registers: Vec::new(),
        decline: end,
        temporaries,
        pending,
        stream: None,
        ops,
    };
    match &program.root {
        Root::While(test, body) => emitter.while_loop(test.as_ref(), body),
        Root::For(turns) => emitter.turns(turns),
        Root::Recursion { formal_count, body } => emitter.function(*formal_count, body),
    }
    emitter.go_to(end);
    emitter.give(0);
    let Emitter { mut builder, ops, .. } = emitter;
    builder.seal_all_blocks();
    builder.finalize(isa.frontend_config());

    // R code may have used nearly all of the stack.
    let generate = || context.compile(&*isa, &mut ControlPlane::default()).map(drop).map_err(|error| error.inner);
    let generated = stacker::maybe_grow(STACK_TO_COMPILE, 2 * STACK_TO_COMPILE, generate);
    debug_assert!(generated.is_ok(), "{generated:?}");
    let compiled = context.compiled_code().filter(|_| generated.is_ok()).ok_or("Cranelift refused it")?;
    if !compiled.buffer.relocs().is_empty() {
        return Err("this processor lacks an instruction that it needs");
    }
    let emitted = Emitted { bytes: compiled.code_buffer(), word_count: program.word_count(), ops };
    // SAFETY: it was made above, and has no relocations.
    let code = unsafe { Executable::new(emitted) }.map_err(|_| "the system forbids executable memory")?;
    if std::env::var_os("RSUB_PERF_MAP").is_some_and(|value| value == "1") {
        let heading = rt.heap.services.deparse(&rt.heap, call);
        let name = format!("R: {}", heading.lines().next().unwrap_or_default().chars().take(100).collect::<String>());
        code.tell_perf(&name).unwrap_or_else(|cause| rt.heap.warn(format!("cannot write perf's map: {cause}")));
    }
    Ok(code)
}

fn signature(convention: CallConv, parameters: &[Type]) -> Signature {
    let params = parameters.iter().map(|&ty| AbiParam::new(ty)).collect();
    Signature { params, returns: vec![AbiParam::new(I64)], call_conv: convention }
}

impl Emitter<'_> {
    pub fn integer(&mut self, value: impl TryInto<i64>) -> Value {
        self.builder.ins().iconst(I64, value.try_into().unwrap_or_default())
    }

    pub fn load(&mut self, ty: Type, position: usize) -> Value {
        self.builder.ins().load(ty, MemFlagsData::trusted(), self.words, position as i32 * 8)
    }

    pub fn store(&mut self, position: usize, value: Value) {
        self.builder.ins().store(MemFlagsData::trusted(), value, self.words, position as i32 * 8);
    }

    /// Calls a function of Rust's that gives a word.
    pub fn call(&mut self, function: *const (), arguments: &[Value]) -> Value {
        let address = self.integer(function.expose_provenance());
        self.call_at(address, arguments)
    }

    pub fn call_at(&mut self, address: Value, arguments: &[Value]) -> Value {
        let types: Vec<Type> = arguments.iter().map(|&value| self.builder.func.dfg.value_type(value)).collect();
        let signature = self.builder.import_signature(signature(self.convention, &types));
        let call = self.builder.ins().call_indirect(signature, address, arguments);
        self.builder.inst_results(call)[0]
    }

    /// Ends the current block with a jump, and goes on in `block`.
    pub fn go_to(&mut self, block: Block) {
        self.builder.ins().jump(block, &[]);
        self.builder.switch_to_block(block);
    }

    /// Goes on in a new block if `condition` is not zero, and otherwise jumps.
    pub fn unless_zero(&mut self, condition: Value, otherwise: Block) {
        let next = self.builder.create_block();
        // What only a cold block leads to is cold too.
        if self.builder.current_block().is_some_and(|current| self.builder.func.layout.is_cold(current)) {
            self.builder.set_cold_block(next);
        }
        self.builder.ins().brif(condition, next, &[], otherwise, &[]);
        self.builder.switch_to_block(next);
    }

    pub fn require(&mut self, condition: Value) {
        self.unless_zero(condition, self.decline);
    }

    /// Jumps, and goes on in a block that nothing reaches.
    pub fn leave_for(&mut self, block: Block) {
        self.builder.ins().jump(block, &[]);
        let unreachable = self.builder.create_block();
        self.builder.switch_to_block(unreachable);
    }

    fn give(&mut self, result: i64) {
        let result = self.integer(result);
        self.builder.ins().return_(&[result]);
    }

    /// Emits a step's own `code`, which must end its block, and then what hands the step to the runtime.
    fn step(&mut self, step: usize, [done, is_false]: [Block; 2], code: impl FnOnce(&mut Self)) {
        let start = self.starts[step];
        self.temporaries.clear();
        self.pending.clear();
        let is_stream = |&variable: &usize| self.program.variables[variable].kind == Kind::Stream;
        self.stream = self.program.steps[step].variables.iter().copied().find(is_stream);
        if !self.registers.is_empty() {
            self.decline = start;
            self.builder.set_cold_block(start);
            self.forget_draws();
            return code(self);
        }
        self.decline = self.builder.create_block();
        self.builder.set_cold_block(self.decline);
        self.go_to(start);
        self.forget_draws();
        code(self);
        self.builder.switch_to_block(self.decline);
        let step = self.integer(step);
        let reply = self.call(take_step as *const (), &[self.activation, step]);
        let Exits { after, next } = self.exits.unwrap_or(Exits { after: self.end, next: self.end });
        let mut targets = [self.end; Reply::Failed as usize];
        let replies = [(Reply::Retry, start), (Reply::Done, done), (Reply::False, is_false)];
        replies
            .into_iter()
            .chain([(Reply::Break, after), (Reply::Next, next)])
            .for_each(|(own, to)| targets[own as usize] = to);
        let (dfg, failed) = (&mut self.builder.func.dfg, self.end);
        let (targets, failed) = (targets.map(|block| dfg.block_call(block, &[])), dfg.block_call(failed, &[]));
        let table = self.builder.create_jump_table(JumpTableData::new(failed, &targets));
        let reply = self.builder.ins().ireduce(I32, reply);
        self.builder.ins().br_table(reply, table);
    }

    /// A step that has one way on. With no `code`, the runtime always takes it.
    fn simple_step(&mut self, step: usize, code: Option<impl FnOnce(&mut Self)>) {
        let done = self.builder.create_block();
        self.step(step, [done; 2], |this| {
            let target = code.map_or(this.decline, |code| {
                code(this);
                this.commit();
                done
            });
            this.builder.ins().jump(target, &[]);
        });
        self.builder.switch_to_block(done);
    }

    fn test(&mut self, Test { step, condition }: &Test, [yes, no]: [Block; 2]) {
        self.step(*step, [yes, no], |this| {
            let Some(condition) = condition else {
                this.builder.ins().jump(this.decline, &[]);
                return;
            };
            let outcomes = [(); 2].map(|()| this.builder.create_block());
            this.branch_on(condition, outcomes);
            for (outcome, target) in outcomes.into_iter().zip([yes, no]) {
                this.builder.switch_to_block(outcome);
                this.commit();
                this.builder.ins().jump(target, &[]);
            }
        });
    }

    fn statements(&mut self, statements: &[Statement]) {
        for statement in statements {
            match statement {
                Statement::Simple { step, action } => {
                    self.simple_step(*step, action.as_ref().map(|action| |this: &mut Self| this.action(action)));
                }
                Statement::If { test, yes, no } => {
                    let [first, second, after] = [(); 3].map(|()| self.builder.create_block());
                    self.test(test, [first, second]);
                    for (block, statements) in [(first, yes), (second, no)] {
                        self.builder.switch_to_block(block);
                        self.statements(statements);
                        self.builder.ins().jump(after, &[]);
                    }
                    self.builder.switch_to_block(after);
                }
                Statement::While { test, body } => self.while_loop(test.as_ref(), body),
                Statement::For { step, range, turns } => {
                    self.simple_step(*step, range.as_ref().map(|range| |this: &mut Self| this.begin(range, turns)));
                    self.turns(turns);
                }
                Statement::Break => self.leave_for(self.exits.map_or(self.end, |exits| exits.after)),
                Statement::Next => self.leave_for(self.exits.map_or(self.end, |exits| exits.next)),
            }
        }
    }

    fn action(&mut self, action: &Action) {
        match action {
            Action::Evaluate(expression) => _ = self.settled(expression),
            Action::Store { vector, subscripts, value } => self.store_element(*vector, subscripts, value),
            Action::StoreLine { matrix, is_row, index, values } => self.store_line(*matrix, *is_row, index, values),
            Action::StoreText { vector, subscripts, value } => self.store_text(*vector, subscripts, value),
            Action::Copy { from, to } => self.copy(*from, *to),
        }
    }

    /// Emits a loop. `start` emits what comes before the body in each turn, and is given the way out.
    fn a_loop(&mut self, body: &Body, start: impl Fn(&mut Self, Block)) {
        let [head, after] = [(); 2].map(|()| self.builder.create_block());
        self.go_to(head);
        if !body.steady.is_empty() {
            let [typed, general] = [(); 2].map(|()| self.builder.create_block());
            self.fill_registers(&body.steady, general);
            self.go_to(typed);
            start(self, after);
            self.body(body, typed, after);
            self.registers.clear();
            self.builder.switch_to_block(general);
            self.builder.set_cold_block(general);
        }
        let first_general = self.builder.func.dfg.num_blocks();
        start(self, after);
        self.body(body, head, after);
        // Otherwise the two versions are interleaved, and the typed one keeps jumping over the other.
        for number in (first_general..self.builder.func.dfg.num_blocks()).filter(|_| !body.steady.is_empty()) {
            self.builder.set_cold_block(Block::from_u32(number as u32));
        }
        self.builder.switch_to_block(after);
    }

    /// Emits a loop's body and the way back to its `head`.
    fn body(&mut self, body: &Body, head: Block, after: Block) {
        let next = self.builder.create_block();
        let outer = self.exits.replace(Exits { after, next });
        self.statements(&body.statements);
        self.exits = outer;
        self.go_to(next);
        self.simple_step(
            body.pause,
            Some(|this: &mut Self| {
                let fuel = this.load(I64, word::FUEL);
                let fuel = this.builder.ins().iadd_imm_s(fuel, -body.weight);
                this.store(word::FUEL, fuel);
                let has_fuel = this.builder.ins().icmp_imm_s(IntCC::SignedGreaterThan, fuel, 0);
                this.require(has_fuel);
            }),
        );
        if outer.is_none() && self.registers.is_empty() {
            let must_stop = self.load(I64, word::STOP);
            self.unless_zero(must_stop, head);
            self.give(1);
        } else {
            self.builder.ins().jump(head, &[]);
        }
    }

    fn while_loop(&mut self, test: Option<&Test>, body: &Body) {
        self.a_loop(body, |this, after| {
            if let Some(test) = test {
                let first = this.builder.create_block();
                this.test(test, [first, after]);
                this.builder.switch_to_block(first);
            }
        });
    }

    fn begin(&mut self, range: &Range, turns: &Turns) {
        let (from, to) = (self.whole(&range.from), self.whole(&range.to));
        let distance = self.builder.ins().isub(to, from);
        if !range.may_descend {
            let ascends = self.builder.ins().icmp_imm_s(IntCC::SignedGreaterThanOrEqual, distance, 0);
            self.require(ascends);
        }
        let (span, sign) = (self.builder.ins().iabs(distance), self.builder.ins().sshr_imm_u(distance, 63));
        let (count, step) = (self.builder.ins().iadd_imm_s(span, 1), self.builder.ins().bor_imm_u(sign, 1));
        let (first, run, at) = (self.integer(0), self.integer(source::RUN), self.program.loop_at(turns.number));
        let values = [(word::INDEX, first), (word::COUNT, count), (word::SOURCE, run), (word::START, from)];
        values.into_iter().chain([(word::STEP, step)]).for_each(|(own, value)| self.store(at + own, value));
    }

    fn turns(&mut self, turns: &Turns) {
        let at = self.program.loop_at(turns.number);
        self.a_loop(&turns.body, |this, after| {
            let (index, count) = (this.load(I64, at + word::INDEX), this.load(I64, at + word::COUNT));
            let has_more = this.builder.ins().icmp(IntCC::UnsignedLessThan, index, count);
            this.unless_zero(has_more, after);
            this.simple_step(turns.step, Some(|this: &mut Self| this.advance(at, turns.variable)));
            let index = this.load(I64, at + word::INDEX);
            let index = this.builder.ins().iadd_imm_s(index, 1);
            this.store(at + word::INDEX, index);
        });
    }

    /// Gives `variable` its value for the next turn of the `for` whose words start at `at`.
    fn advance(&mut self, at: usize, variable: usize) {
        let [index, from, start] = [word::INDEX, word::SOURCE, word::START].map(|own| self.load(I64, at + own));
        if self.program.variables[variable].kind != Kind::Number {
            let has_strings = self.builder.ins().icmp_imm_u(IntCC::Equal, from, source::STRINGS as i64);
            self.require(has_strings);
            let text = self.object_at(start, index);
            return self.put_string(variable, &[], text);
        }
        let done = self.builder.create_block();
        let kinds: &[u64] = match self.register_tag(variable) {
            Some(tag::REAL) => &[source::REALS],
            Some(_) => &[source::RUN, source::INTEGERS],
            None => &[source::RUN, source::INTEGERS, source::REALS],
        };
        for &kind in kinds {
            let other = self.builder.create_block();
            self.builder.set_cold_block(other);
            let is_kind = self.builder.ins().icmp_imm_u(IntCC::Equal, from, kind as i64);
            self.unless_zero(is_kind, other);
            let number = match kind {
                source::RUN => {
                    let step = self.load(I64, at + word::STEP);
                    let offset = self.builder.ins().imul(index, step);
                    let whole = self.builder.ins().iadd(start, offset);
                    self.whole_number(whole, tag::INTEGER)
                }
                source::INTEGERS => self.element_at(start, index, tag::INTEGER),
                _ => self.element_at(start, index, tag::REAL),
            };
            self.assign(variable, number);
            self.commit();
            self.pending.clear();
            self.builder.ins().jump(done, &[]);
            self.builder.switch_to_block(other);
        }
        self.builder.ins().jump(self.decline, &[]);
        self.builder.switch_to_block(done);
    }
}
