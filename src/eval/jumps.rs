//! Non-local exits. A jump travels as `Error::Jump`; the runtime holds where it lands and what it carries.

use super::{Runtime, Stream};
use crate::eval::script;
use crate::guard::{Error, Result, contain};
use crate::heap::{Env, Sexp, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Landing {
    /// The call whose environment is the target.
    Return,
    /// The innermost loop in the target environment.
    Break,
    Next,
    /// The `tryCatch` or `withRestarts` that made the target.
    Catch,
    /// Top level, with an error's condition or an interrupt's, or `NULL` for the abort restart.
    TopLevel,
    /// Out of the runtime, with an exit status.
    Quit,
    /// The closure whose environment is the target, which gives way to a call: a cell of it and its environment.
    Replace,
}

pub(super) const NO_LOOP: &str = "no loop for break/next, jumping to top level";

impl Landing {
    pub const ALL: [Self; 7] =
        [Self::Return, Self::Break, Self::Next, Self::Catch, Self::TopLevel, Self::Quit, Self::Replace];
}

#[derive(Clone, Copy)]
pub struct Jump {
    pub landing: Landing,
    pub target: Sexp,
    pub value: Sexp,
}

/// Why evaluation came back to top level early. A condition is a temporary of the current scope.
#[derive(Clone, Copy, Debug)]
pub enum Uncaught {
    Error(Sexp),
    Interrupt,
    Abort,
    Quit(i32),
}

impl Runtime {
    /// Starts a jump: return the error.
    #[inline]
    pub fn jump(&self, jump: Jump) -> Error {
        self.stack.jump.set(jump);
        Error::Jump
    }

    /// The jump that leaves the call whose frame is `env`.
    #[inline]
    pub fn return_from(&self, env: Env, value: Sexp) -> Error {
        match self.stack.frame_of(env) {
            Some(_) => self.jump(Jump { landing: Landing::Return, target: env.sexp(), value }),
            None => error!("no function to return from, jumping to top level"),
        }
    }

    /// `break` or `next`.
    #[inline]
    pub fn leave_turn(&self, landing: Landing, env: Env) -> Error {
        if self.stack.loops.borrow().iter().rev().all(|&running| running != env) {
            return self.fail(Error::new(NO_LOOP));
        }
        self.jump(Jump { landing, target: env.sexp(), value: Sexp::NIL })
    }

    /// Ends a `next` or a `break` of the loop that runs in `env`, and says whether the loop goes on.
    #[inline(never)]
    pub fn land_in_loop(&self, error: Error, env: Env) -> Result<bool> {
        let next = self.land(error, Landing::Next, env).map(|_| true);
        next.or_else(|error| self.land(error, Landing::Break, env).map(|_| false))
    }

    /// The jump under way. Its objects become temporaries.
    #[inline]
    pub fn take_jump(&self) -> Jump {
        let jump = self.stack.jump.replace(Jump::NONE);
        Jump { target: self.heap.hold(jump.target), value: self.heap.hold(jump.value), ..jump }
    }

    /// Ends the jump that `error` stands for, if it lands here, and gives its value.
    #[inline]
    pub fn land(&self, error: Error, landing: Landing, target: impl Into<Sexp>) -> Result<Sexp> {
        let jump = self.stack.jump.get();
        match error {
            Error::Jump if jump.landing == landing && jump.target == target.into() => Ok(self.take_jump().value),
            _ => Err(error),
        }
    }

    /// Runs clean-up code without losing a jump that may be under way. Restores it unless `body` fails.
    pub fn keeping_jump<T, E>(&self, body: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
        let jump = self.take_jump();
        jump.value.retain();
        let result = body();
        jump.value.release();
        result.inspect(|_| _ = self.jump(jump))
    }

    /// Runs `body`, then `cleanup` however that ended. A failure of the clean-up wins.
    pub fn finally<T>(&self, body: impl FnOnce() -> Result<T>, cleanup: impl FnOnce() -> Result<()>) -> Result<T> {
        let result = self.signalling(body);
        let visible = self.visible.get();
        self.keeping_jump(cleanup)?;
        self.visible.set(visible);
        result
    }

    /// Runs `body` and signals its warnings and its error, so that what comes out is a value or a jump.
    #[inline]
    pub fn signalling<T>(&self, body: impl FnOnce() -> Result<T>) -> Result<T> {
        match contain(body) {
            Ok(value) if !self.heap.is_unsettled() => Ok(value),
            result => self.settle(result, self.stack.current_call()),
        }
    }

    /// The same, as coming from `call`.
    #[inline(always)]
    pub(super) fn within<T>(&self, call: Sexp, body: impl FnOnce() -> Result<T>) -> Result<T> {
        match contain(body) {
            Ok(value) if !self.heap.is_unsettled() => Ok(value),
            result => self.settle(result, call),
        }
    }

    /// Runs `body` with no handlers or restarts from outside, and lets no jump out.
    #[inline]
    pub fn top_level<T>(&self, body: impl FnOnce() -> Result<T>) -> Result<T, Uncaught> {
        let result = self.conditions.handlers.below(0, || self.conditions.restarts.below(0, || self.signalling(body)));
        result.map_err(|_| self.uncaught())
    }

    #[cold]
    fn uncaught(&self) -> Uncaught {
        let Jump { landing, value, .. } = self.take_jump();
        let error = |message| Uncaught::Error(self.error_condition(message, Sexp::NIL, &[]));
        match landing {
            Landing::Quit => Uncaught::Quit(self.heap.as_int(value)),
            Landing::TopLevel if value.is_nil() => Uncaught::Abort,
            Landing::TopLevel if value.inherits("interrupt") => Uncaught::Interrupt,
            Landing::TopLevel => Uncaught::Error(value),
            Landing::Break | Landing::Next => error(NO_LOOP),
            Landing::Return | Landing::Catch | Landing::Replace => {
                error("no function to return from, jumping to top level")
            }
        }
    }

    /// Gives up on everything up to top level, because of `condition`.
    pub fn abandon(&self, condition: Sexp) -> Error {
        if !condition.is_nil() {
            self.conditions.last_error.set(self.heap.chars(&self.describe_error(condition)));
            let calls = || self.heap.list(self.stack.frames().map(|frame| frame.call).collect::<Vec<_>>());
            self.conditions.last_calls.set(self.heap.beyond_memory_limit(calls));
            if script::recovers_from_errors(self) {
                return script::run_error_option(self, condition);
            } else if self.conditions.is_script.get() && !script::shows_errors(self) {
                return self.abandon(Sexp::NIL);
            }
        }
        self.jump(Jump { landing: Landing::TopLevel, target: Sexp::NIL, value: condition })
    }

    /// `quit`. It never ends the process: the host decides.
    pub fn quit(&self, status: i32) -> Error {
        self.jump(Jump { landing: Landing::Quit, target: Sexp::NIL, value: self.heap.int(status) })
    }

    /// A condition's message, read from the object with no dispatch.
    pub fn message_of(&self, condition: Sexp) -> String {
        let message = condition.member("message");
        if message.ty() == Type::String && !message.is_empty() {
            message.elt(0).shown().into_owned()
        } else {
            String::new()
        }
    }

    /// A condition's call as one line, if it has one.
    pub fn call_text(&self, call: Sexp) -> Option<String> {
        let text = crate::syntax::deparse_line(&self.heap, call.non_nil()?);
        text.lines().next().map(str::to_owned)
    }

    /// An error as R prints it, with its final newline.
    pub fn describe_error(&self, condition: Sexp) -> String {
        let message = self.message_of(condition);
        let Some(call) = self.call_text(condition.member("call")) else { return format!("Error: {message}\n") };
        let first_line = message.lines().next().unwrap_or_default();
        let gap = if call.chars().count() + first_line.chars().count() > 61 { "\n  " } else { "" };
        format!("Error in {call} : {gap}{message}\n")
    }

    /// Prints an uncaught error on the message stream.
    pub fn report(&self, uncaught: &Uncaught) {
        if let Uncaught::Error(condition) = *uncaught {
            // A failure to print has nowhere to be reported.
            let _ = self.write(Stream::Messages, self.describe_error(condition));
        }
    }
}
