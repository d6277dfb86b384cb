//! One run of a program's machine code: its words, and the steps that it hands to the runtime.

use super::Progress;
use super::executable::Executable;
use super::program::{Job, Kind, Program, Reply, Root, Step, Variable, source, tag, word};
use super::stream::Stream;
use super::variables::{Finder, address_of, is_readable, tagged, unboxed};
use crate::eval::builtin::typed::Value;
use crate::eval::compiled::ir::{self, Ir};
use crate::eval::compiled::layout::Layout;
use crate::eval::compiled::{nodes, speculation};
use crate::eval::variables::ready;
use crate::eval::{Runtime, loop_sequence};
use crate::guard::{Error, Result, contain};
use crate::heap::{Env, Flag, Known, Scope, Sexp, Type};
use crate::object::Binding;
use smallvec::SmallVec;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

/// How much weight runs between safe points.
const FUEL: i64 = 1 << 17;
/// What these cost, in the units of `Body::weight`: entering and leaving, a step of the nodes, and loading a variable.
const COST_OF_ENTRY: i64 = 10;
const COST_OF_STEP: i64 = 12;
const COST_OF_LOAD: i64 = 3;

/// A variable that has been looked up since R code last ran.
struct Loaded {
    variable: usize,
    /// That of a number.
    binding: Option<Binding>,
}

pub struct Activation<'a> {
    rt: &'a Runtime,
    env: Env,
    program: &'a Program,
    layout: &'a Rc<Layout>,
    words: SmallVec<[Cell<u64>; 128]>,
    loaded: RefCell<SmallVec<[Loaded; 16]>>,
    /// The sequence of each `for`.
    sequences: Sexp,
    scope: Scope,
    /// The weight that machine code has run, less the cost of all else.
    credit: Cell<i64>,
    error: RefCell<Option<Error>>,
}

pub fn value_of(number: f64, own_tag: u64) -> Value {
    match own_tag & tag::MASK {
        tag::REAL => Value::real(number),
        tag::INTEGER => Value::integer(number as i32),
        _ => Value::logical(number as i32),
    }
}

impl<'a> Activation<'a> {
    pub fn new(rt: &'a Runtime, env: Env, program: &'a Program, layout: &'a Rc<Layout>, credit: i64) -> Self {
        let words = SmallVec::from_elem(Cell::new(0), program.word_count());
        let sequences = rt.heap.vector(Type::List, program.for_count);
        let (scope, credit) = (rt.heap.scope(), Cell::new(credit - COST_OF_ENTRY));
        Self {
            rt,
            env,
            program,
            layout,
            words,
            loaded: RefCell::default(),
            sequences,
            scope,
            credit,
            error: RefCell::new(None),
        }
    }

    pub fn credit(&self) -> i64 {
        self.credit.get()
    }

    /// Runs the loop from the turn with this index.
    pub fn run(&self, code: &Executable, sequence: Option<Sexp>, index: usize) -> Result<Progress> {
        self.words[word::FUEL].set(FUEL as u64);
        let counter = match (&self.program.root, sequence) {
            (Root::For(turns), Some(sequence)) => Some(&self.begin(turns.number, sequence)[word::INDEX]),
            _ => None,
        };
        counter.inspect(|counter| counter.set(index as u64));
        let has_stopped = code.call(&self.words, self) != 0;
        self.count_work();
        self.put_back();
        (0..self.program.for_count).for_each(|number| self.sequences.set_elt(number, Sexp::NIL));
        match self.error.take() {
            Some(error) => Err(error),
            None if has_stopped => Ok(Progress::At(counter.map_or(index, |counter| counter.get() as usize))),
            None => Ok(Progress::Finished),
        }
    }

    /// Runs a recursion on the first of `values`, at most `most_calls` deep.
    pub fn call(&self, code: &Executable, values: &[Cell<Value>], most_calls: usize) -> Option<Value> {
        let Root::Recursion { formal_count, .. } = self.program.root else { return None };
        for (formal, value) in values[..formal_count].iter().enumerate() {
            let ((number, own_tag), at) = (tagged(value.get())?, self.program.argument_at(formal));
            self.words[at + word::NUMBER].set(number.to_bits());
            self.words[at + word::STATE].set(own_tag);
        }
        (0..self.program.variables.len()).for_each(|variable| _ = self.load(variable));
        let own_words = &self.words[self.program.recursion_at()..];
        own_words[word::OWN_ADDRESS].set(code.address() as u64);
        own_words[word::CALLS_LEFT].set(most_calls as u64);
        own_words[word::STACK_FLOOR].set(self.rt.stack_floor.get() as u64);
        self.words[word::FUEL].set(FUEL as u64);
        let own_tag = code.call(&self.words, self);
        (own_tag != tag::NONE).then(|| value_of(f64::from_bits(self.words[word::RESULT].get()), own_tag))
    }

    /// Says whether a recursion may go on. Only the nodes can attend to an interrupt.
    pub fn refuel(&self) -> bool {
        self.count_work();
        !self.rt.needs_safe_point()
    }

    pub fn runtime(&self) -> &Runtime {
        self.rt
    }

    pub fn stream(&self, variable: usize) -> Stream<'_> {
        Stream { rt: self.rt, words: self.variable_words(variable) }
    }

    /// What a loop's machine code calls. Nothing unwinds out of it.
    pub fn take_step(&self, number: usize) -> Reply {
        if self.error.borrow().is_some() {
            return Reply::Failed;
        }
        let step = &self.program.steps[number];
        let landed = |error| match step.is_in_loop {
            true => {
                self.rt.land_in_loop(error, self.env).map(|goes_on| if goes_on { Reply::Next } else { Reply::Break })
            }
            false => Err(error),
        };
        contain(|| self.attend(step).or_else(landed)).unwrap_or_else(|error| {
            self.error.replace(Some(error));
            Reply::Failed
        })
    }

    /// Runs one of the program's speculations. Its value lasts until the step ends, since nothing collects till then.
    #[inline(always)]
    pub fn speculate(&self, number: usize) -> Option<Value> {
        (!self.rt.needs_safe_point()).then_some(())?;
        let value = contain(|| {
            self.loaded.borrow().iter().for_each(|loaded| self.write_number(loaded));
            Ok(self.program.speculations[number].run(&speculation::Scope::new(self.rt, self.env)))
        });
        self.rt.heap.end_scope(self.scope);
        // Memory has run out. The step that is handed over next reports it.
        value.map_err(|error| self.error.replace(Some(error))).ok()?
    }

    fn attend(&self, step: &Step) -> Result<Reply> {
        let mut has_loaded = false;
        // New variables join the frame in the order in which they are loaded, so only assigning may make one.
        for (index, &variable) in step.assigned.iter().chain(&step.variables).enumerate() {
            if self.variable_words(variable)[word::WAS_LOADED].replace(1) == 0 {
                let is_assigned = index < step.assigned.len();
                let binding = is_assigned.then(|| self.load_new(variable)).flatten().or_else(|| self.load(variable));
                self.loaded.borrow_mut().push(Loaded { variable, binding });
                self.credit.update(|credit| credit - COST_OF_LOAD);
                has_loaded = true;
            }
        }
        if has_loaded {
            return Ok(Reply::Retry);
        } else if let Some(reply) = self.use_vector(step) {
            self.credit.update(|credit| credit - COST_OF_LOAD);
            self.rt.heap.end_scope(self.scope);
            return Ok(reply);
        }
        self.count_work();
        self.credit.update(|credit| credit - COST_OF_STEP);
        self.words[word::STOP].set((self.credit.get() < 0).into());
        self.put_back();
        self.rt.heap.end_scope(self.scope);
        self.rt.safe_point()?;
        self.do_job(step)
    }

    /// Starts `for (i in x)`, does `x <- y`, or makes the copy that the first `x[i] <- v` after it needs. None runs R
    /// code, so all other variables stay loaded.
    fn use_vector(&self, step: &Step) -> Option<Reply> {
        (!self.rt.needs_safe_point()).then_some(())?;
        let ir = match step.job {
            Job::Begin { sequence: Ir::Variable(sequence), number, .. } => return self.begin_over(sequence, number),
            Job::Run(ref ir) => ir,
            _ => return None,
        };
        match *ir {
            Ir::Assign { variable, ref value, .. } => match **value {
                Ir::Variable(source) => self.share(source, variable).and(Some(Reply::Done)),
                _ => None,
            },
            Ir::Replace { variable, .. } => {
                let is_target = |&number: &usize| {
                    let own = &self.program.variables[number];
                    own.symbol == variable.symbol && own.field.is_none() && matches!(own.kind, Kind::Vector(_))
                };
                self.unshare(step.variables.iter().copied().find(is_target)?).and(Some(Reply::Retry))
            }
            _ => None,
        }
    }

    fn begin_over(&self, variable: ir::Variable, number: usize) -> Option<Reply> {
        let slot = variable.slot.filter(|&slot| self.env.is_bound(slot))?;
        self.put_back_names([variable.symbol; 2]);
        let sequence = ready(self.env.slot(slot)).filter(|&x| is_readable(x) && !x.is_empty())?;
        self.begin(number, sequence);
        Some(Reply::Done)
    }

    fn share(&self, from: ir::Variable, to: ir::Variable) -> Option<()> {
        let is_atomic = |slot: &u8| self.env.slot(*slot).ty().is_atomic();
        let (source, target) = (from.slot.filter(is_atomic)?, to.slot.filter(is_atomic)?);
        self.put_back_names([from.symbol, to.symbol]);
        self.env.set_slot(target, self.env.slot(source));
        Some(())
    }

    fn unshare(&self, number: usize) -> Option<()> {
        let (h, variable, words) = (&self.rt.heap, &self.program.variables[number], self.variable_words(number));
        (words[word::WRITABLE_LENGTH].get() < words[word::LENGTH].get()).then_some(())?;
        let binding = self.finder().binding(variable)?;
        let x = binding.assigned_value()?;
        if x.references() != 1 || x.flag(Flag::ALTREP) {
            binding.store(h.copy_attributes(x, h.bare_copy(x)));
        }
        self.put_back_names([variable.symbol; 2]);
        Some(())
    }

    fn do_job(&self, step: &Step) -> Result<Reply> {
        let (rt, env) = (self.rt, self.env);
        let code = |ir: &Ir, is_used| step.code.get_or_init(|| nodes::build_in_loop(rt, self.layout, env, ir, is_used));
        match step.job {
            Job::Run(ref ir) => _ = code(ir, false).result(rt, env)?,
            Job::Test(ref ir, call) if !nodes::holds(rt, code(ir, true).value(rt, env)?, call)? => {
                return Ok(Reply::False);
            }
            Job::Test(..) | Job::Pause => {}
            Job::Begin { ref sequence, call, number, symbol } => {
                let sequence = rt.heap.hold(code(sequence, true).value(rt, env)?);
                let sequence = rt.within(call, || loop_sequence(&rt.heap, sequence))?;
                self.begin(number, sequence);
                if sequence.is_empty() {
                    rt.within(call, || rt.define(env, symbol, Sexp::NIL))?;
                }
            }
            Job::Advance { number, symbol } => {
                let words = self.loop_words(number);
                let index = words[word::INDEX].get();
                let element = match words[word::SOURCE].get() {
                    source::RUN => rt
                        .heap
                        .int((words[word::START].get() as i64 + words[word::STEP].get() as i64 * index as i64) as i32),
                    _ => rt.heap.element(self.sequences.elt(number), index as usize),
                };
                rt.define(env, symbol, element)?;
            }
        }
        Ok(Reply::Done)
    }

    fn count_work(&self) {
        let left = self.words[word::FUEL].replace(FUEL as u64) as i64;
        self.credit.update(|credit| credit + FUEL - left);
    }

    fn loop_words(&self, number: usize) -> &[Cell<u64>] {
        &self.words[self.program.loop_at(number)..][..word::EACH]
    }

    fn variable_words(&self, variable: usize) -> &[Cell<u64>; word::EACH] {
        self.words[self.program.variable_at(variable)..].first_chunk().expect("each variable has its words")
    }

    /// Starts a `for`. The list keeps its sequence alive and unchanged.
    fn begin(&self, number: usize, sequence: Sexp) -> &[Cell<u64>] {
        self.sequences.set_elt(number, sequence);
        let (from, start, step) = match (sequence.ty(), sequence.as_sequence()) {
            (Type::Integer, Some(run)) => (source::RUN, run.start as u64, run.step as u64),
            (Type::Integer, None) if is_readable(sequence) => (source::INTEGERS, address_of(sequence) as u64, 0),
            (Type::Real, _) if is_readable(sequence) => (source::REALS, address_of(sequence) as u64, 0),
            (Type::String, _) if is_readable(sequence) => (source::STRINGS, address_of(sequence) as u64, 0),
            _ => (source::OTHER, 0, 0),
        };
        let words = self.loop_words(number);
        let values = [(word::INDEX, 0), (word::COUNT, sequence.len() as u64), (word::SOURCE, from)];
        values
            .into_iter()
            .chain([(word::START, start), (word::STEP, step)])
            .for_each(|(at, value)| words[at].set(value));
        words
    }

    fn finder(&self) -> Finder<'_> {
        Finder { rt: self.rt, env: self.env, variables: &self.program.variables }
    }

    /// Fills a variable's words, if it is as the machine code needs. Gives the binding of a number.
    fn load(&self, number: usize) -> Option<Binding> {
        let finder = self.finder();
        let (variable, words) = (&self.program.variables[number], self.variable_words(number));
        match variable.kind {
            Kind::Builtin(_) | Kind::Closure(_) | Kind::Itself(_) => {
                words[word::STATE].set(finder.function(variable).is_some().into())
            }
            Kind::Routine(expected) => {
                words[word::STATE].set((finder.binding(variable)?.value_at_hand() == Some(expected)).into());
            }
            Kind::Stream => _ = self.stream(number).load(),
            Kind::Boxed(_) | Kind::Vector(_) => _ = load_vector(&finder, variable, words),
            Kind::Number => {
                let binding = finder.binding(variable)?;
                let value = binding.value_at_hand().filter(|value| !value.ty().is_function())?;
                let (number, is_writable) = (unboxed(value), variable.is_written && !binding.is_locked());
                let own_tag = if number.is_some() { tag::of(value.ty()) } else { tag::NONE };
                words[word::STATE].set(own_tag | if is_writable { tag::WRITABLE } else { 0 });
                words[word::NUMBER].set(number.unwrap_or(0.0).to_bits());
                return Some(binding);
            }
        }
        None
    }

    /// Lets machine code assign to a number that the frame does not have yet.
    fn load_new(&self, number: usize) -> Option<Binding> {
        let variable = &self.program.variables[number];
        let slot = self.free_slot(variable).filter(|_| variable.kind == Kind::Number)?;
        self.variable_words(number)[word::STATE].set(tag::NONE | tag::WRITABLE);
        Some(Binding::in_slot(self.env, slot))
    }

    /// The slot of a variable that the frame does not have, and can simply be given.
    #[inline(always)]
    fn free_slot(&self, variable: &Variable) -> Option<u8> {
        let (env, slot) = (self.env, variable.slot?);
        (!env.is_bound(slot) && env.lacks_unslotted(variable.symbol.name_bit()) && !env.is_watched()).then_some(slot)
    }

    /// Gives the bindings their new values, and forgets every variable, since R code may change any.
    fn put_back(&self) {
        self.loaded.borrow_mut().drain(..).for_each(|loaded| self.unload(&loaded));
    }

    /// The same for the variables and the fields that have one of two names.
    fn put_back_names(&self, names: [Sexp; 2]) {
        self.loaded.borrow_mut().retain(|loaded| {
            let variable = &self.program.variables[loaded.variable];
            let is_named = names.contains(&variable.symbol) || variable.field.is_some_and(|own| names.contains(&own));
            if is_named {
                self.unload(loaded);
            }
            !is_named
        });
    }

    #[inline(always)]
    fn unload(&self, loaded: &Loaded) {
        let words = self.variable_words(loaded.variable);
        if loaded.binding.is_some() {
            self.write_number(loaded);
        } else if words[word::STATE].get() != 0 && self.program.variables[loaded.variable].kind == Kind::Stream {
            self.stream(loaded.variable).save();
        }
        words.iter().for_each(|word| word.set(0));
    }

    /// Gives the binding of a number its new value, if it has one.
    #[inline(always)]
    fn write_number(&self, &Loaded { variable, binding }: &Loaded) {
        let (Some(binding), words) = (binding, self.variable_words(variable)) else { return };
        let state = words[word::STATE].get();
        if state & tag::CHANGED != 0 {
            let value = value_of(f64::from_bits(words[word::NUMBER].get()), state);
            if !binding.assigned_value().is_some_and(|old| value.overwrite(old)) {
                self.rt.heap.beyond_memory_limit(|| self.assign(&self.program.variables[variable], binding, value));
            }
            words[word::STATE].set(state & !tag::CHANGED);
        }
    }

    #[inline(always)]
    fn assign(&self, variable: &Variable, binding: Binding, value: Value) {
        let (h, env) = (&self.rt.heap, self.env);
        if let Some(slot) = self.free_slot(variable) {
            let value = value.boxed(h);
            if !env.bind_slot(slot, value) {
                h.add_binding(env, variable.symbol, value).expect("the frame is not locked");
            }
        } else {
            binding.store(value.boxed(h));
        }
    }
}

fn load_vector(finder: &Finder, variable: &Variable, words: &[Cell<u64>]) -> Option<()> {
    let found = finder.object(finder.binding(variable)?, variable.field)?;
    let (x, attributes) = (found.value, found.value.attributes());
    let has_no_names = attributes.is_nil() || (attributes.cdr().is_nil() && attributes.tag().is(Known::Dim));
    let fits = match variable.kind {
        Kind::Boxed(ty) => x.is_bare_scalar(ty),
        kind => kind == Kind::Vector(x.ty()) && is_readable(x) && (has_no_names || !variable.needs_no_names),
    };
    (fits && i32::try_from(x.len()).is_ok()).then_some(())?;
    let (length, address) = (x.len() as u64, address_of(x) as u64);
    words[word::STATE].set(address);
    words[word::OBJECT].set(x.address() as u64);
    words[word::LENGTH].set(length);
    words[word::WRITABLE_LENGTH].set(if found.is_owned && !x.flag(Flag::ALTREP) { length } else { 0 });
    if !attributes.is_nil() {
        let extents = match *x.dim() {
            [rows, columns] => [(word::ROWS, rows), (word::COLUMNS, columns)],
            [rows, columns, _] => [(word::ARRAY_ROWS, rows), (word::ARRAY_COLUMNS, columns)],
            _ => return Some(()),
        };
        extents.into_iter().for_each(|(at, extent)| words[at].set(extent as u64));
    }
    Some(())
}
