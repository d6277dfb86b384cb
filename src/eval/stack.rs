//! The running calls, and the jump that may be leaving them.

use super::calls::Callee;
use super::{Jump, Landing, TaggedList};
use crate::heap::{Closure, Env, Known, Sexp};
use crate::object::{Binding, Tagged};
use std::cell::{Cell, RefCell};

/// A call that is running: a closure's, or the one that `eval` makes. This is a copy of the stack's own record.
#[derive(Clone, Copy)]
pub struct Frame {
    pub call: Sexp,
    pub function: Closure,
    pub env: Env,
    /// The environment that the call was made from.
    pub caller: Env,
    /// A pairlist of expressions.
    pub on_exit: Sexp,
    /// While those run after a normal return, the value.
    pub returning: Option<Sexp>,
    /// What `sys.nframe` gives.
    pub number: usize,
    supplied: Supplied,
}

/// Where a call's arguments are, as they were supplied.
#[derive(Clone, Copy)]
pub(super) enum Supplied {
    /// From the first of these positions to the second, among all that the stack keeps.
    Kept(u32, u32),
    /// In the frame's own slots, which its closure never assigns to before it asks for them.
    InSlots,
    /// They are those of the frame below.
    AsBelow,
}

#[derive(Default)]
struct Frames {
    frames: Vec<Frame>,
    arguments: Vec<Tagged>,
}

impl Frames {
    #[inline(always)]
    fn forget(&mut self, supplied: Supplied) {
        if let Supplied::Kept(start, _) = supplied {
            self.arguments.truncate(start as usize);
        }
    }
}

/// The arguments of the call that runs in `frame`, from its slots.
fn arguments_in(frame: Env) -> TaggedList {
    let (mut args, mut dots) = (TaggedList::new(), None);
    while let Some((tag, slot)) = frame.supplied(args.len()) {
        let binding = Binding::in_slot(frame, slot);
        let value = if frame.slot_name(slot).is(Known::Dots) {
            dots.get_or_insert_with(|| binding.stored().cars()).next().unwrap_or(Sexp::MISSING)
        } else if binding.was_omitted() {
            Sexp::MISSING
        } else {
            binding.stored()
        };
        args.push(Tagged::new(tag, value));
    }
    args
}

/// Everything here is a root.
pub struct CallStack {
    running: RefCell<Frames>,
    /// How deeply closures may nest: the `expressions` option.
    pub depth_limit: Cell<usize>,
    pub(super) jump: Cell<Jump>,
    /// The `srcref` of each running statement that has one, with the number of frames below it.
    pub(super) statements: RefCell<Vec<(usize, Sexp)>>,
    /// The environment of each running loop. They are only compared.
    pub(super) loops: RefCell<Vec<Env>>,
}

/// Keeps a loop among the running ones.
pub struct RunningLoop<'a>(&'a CallStack);

impl Drop for RunningLoop<'_> {
    #[inline]
    fn drop(&mut self) {
        self.0.loops.borrow_mut().pop();
    }
}

impl Default for CallStack {
    fn default() -> Self {
        let (running, statements, loops) = Default::default();
        Self { running, depth_limit: Cell::new(5000), jump: Cell::new(Jump::NONE), statements, loops }
    }
}

impl Jump {
    pub(super) const NONE: Self = Self { landing: Landing::TopLevel, target: Sexp::NIL, value: Sexp::NIL };
}

impl CallStack {
    #[inline]
    pub fn enter_loop(&self, env: Env) -> RunningLoop<'_> {
        self.loops.borrow_mut().push(env);
        RunningLoop(self)
    }

    #[inline(always)]
    pub fn depth(&self) -> usize {
        self.running.borrow().frames.len()
    }

    /// The frame with this number, counting from 1.
    #[inline(always)]
    pub fn numbered(&self, number: usize) -> Option<Frame> {
        self.running.borrow().frames.get(number.wrapping_sub(1)).copied()
    }

    /// The running calls, innermost first.
    #[inline]
    pub fn frames(&self) -> impl Iterator<Item = Frame> + Clone {
        (1..self.depth() + 1).rev().filter_map(|number| self.numbered(number))
    }

    /// The innermost call that runs in `env`.
    #[inline]
    pub fn frame_of(&self, env: Env) -> Option<Frame> {
        self.running.borrow().frames.iter().rfind(|frame| frame.env == env).copied()
    }

    /// The number of the outermost call that runs in `env`.
    pub fn outermost_number(&self, env: Env) -> Option<usize> {
        self.running.borrow().frames.iter().find(|frame| frame.env == env).map(|frame| frame.number)
    }

    /// The innermost closure's call, or `NULL`.
    pub fn current_call(&self) -> Sexp {
        self.running.borrow().frames.last().map_or(Sexp::NIL, |frame| frame.call)
    }

    /// A running call's arguments, as they were supplied.
    #[inline]
    pub fn arguments(&self, frame: &Frame) -> TaggedList {
        match frame.supplied {
            Supplied::Kept(start, end) => self.running.borrow().arguments[start as usize..end as usize].into(),
            Supplied::InSlots => arguments_in(frame.env),
            Supplied::AsBelow => {
                self.numbered(frame.number - 1).map(|below| self.arguments(&below)).unwrap_or_default()
            }
        }
    }

    pub fn argument_count(&self, frame: &Frame) -> usize {
        match frame.supplied {
            Supplied::Kept(start, end) => (end - start) as usize,
            Supplied::InSlots => frame.env.supplied_count(),
            Supplied::AsBelow => self.numbered(frame.number - 1).map_or(0, |below| self.argument_count(&below)),
        }
    }

    /// Keeps the arguments of the call that is pushed next.
    #[inline]
    pub(super) fn keep(&self, args: &[Tagged]) -> Supplied {
        let all = &mut self.running.borrow_mut().arguments;
        let start = all.len() as u32;
        args.iter().for_each(|&arg| all.push(arg));
        Supplied::Kept(start, all.len() as u32)
    }

    pub fn set_on_exit(&self, frame: &Frame, expressions: Sexp) {
        self.running.borrow_mut().frames[frame.number - 1].on_exit = expressions;
    }

    pub(super) fn set_returning(&self, frame: &Frame, value: Option<Sexp>) {
        self.running.borrow_mut().frames[frame.number - 1].returning = value;
    }

    /// Adds a frame, unless that would pass the limit.
    #[inline(always)]
    pub(super) fn push(&self, Callee { function, call, caller }: Callee, supplied: Supplied, env: Env) -> bool {
        let running = &mut *self.running.borrow_mut();
        let number = running.frames.len() + 1;
        if number > self.depth_limit.get() {
            running.forget(supplied);
            return false;
        }
        running.frames.push(Frame {
            call,
            function,
            env,
            caller,
            on_exit: Sexp::NIL,
            returning: None,
            number,
            supplied,
        });
        true
    }

    /// Removes the innermost frame, unless it has `on.exit` code to run.
    #[inline(always)]
    pub(super) fn pop_if_done(&self) -> bool {
        let running = &mut *self.running.borrow_mut();
        let done = running.frames.pop_if(|frame| frame.on_exit.is_nil());
        done.map(|frame| running.forget(frame.supplied)).is_some()
    }

    pub(super) fn visit(&self, visit: &mut dyn FnMut(Sexp)) {
        let (running, jump) = (self.running.borrow(), self.jump.get());
        for frame in &running.frames {
            let parts = [frame.call, *frame.function, *frame.env, *frame.caller, frame.on_exit];
            parts.into_iter().chain(frame.returning).for_each(&mut *visit);
        }
        self.statements.borrow().iter().for_each(|statement| visit(statement.1));
        running.arguments.iter().map(|arg| arg.value).chain([jump.target, jump.value]).for_each(visit);
    }
}
