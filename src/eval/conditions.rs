//! Signalling conditions to handlers, and restarts.

use super::chain::Lent;
use super::{Jump, Landing, Runtime, Stream};
use crate::guard::{Error, Result};
use crate::heap::{Sexp, Type};
use std::cell::RefCell;
use std::ffi::c_void;

/// How many warnings are kept for top level.
const COLLECTED_WARNINGS: usize = 50;

#[derive(Clone, Copy)]
pub struct Handler {
    /// The class that it handles, as a `CHARSXP`.
    pub class: Sexp,
    pub reaction: Reaction,
}

#[derive(Clone, Copy)]
pub enum Reaction {
    /// Calls an R function where the condition arose.
    Call(Sexp),
    /// Calls a C function, with its data, where the condition arose.
    Native(unsafe extern "C-unwind" fn(Sexp, *mut c_void) -> Sexp, *mut c_void),
    /// Jumps to the `catching` that made this target.
    Exit(Sexp),
}

#[derive(Clone, Copy)]
pub struct Restart {
    /// The object that R code sees: a list of class `restart` with `name` and `exit`, which is the jump's target.
    pub object: Sexp,
}

/// A warning that no handler muffled.
#[derive(Clone, Debug)]
pub struct Warning {
    pub message: String,
    pub call: Option<String>,
}

impl Runtime {
    pub fn condition(&self, message: &str, call: Sexp, classes: &[&str]) -> Sexp {
        self.with_class(self.named_list(&[("message", self.string(message)), ("call", call)]), classes)
    }

    /// An error with these classes before `error`, or a `simpleError`.
    pub fn error_condition(&self, message: &str, call: Sexp, classes: &[&str]) -> Sexp {
        let classes = if classes.is_empty() { &["simpleError"] } else { classes };
        self.condition(message, call, &[classes, &["error", "condition"]].concat())
    }

    /// Runs `body` with these handlers innermost, the first of them foremost.
    pub fn with_handlers<T>(&self, handlers: &[Handler], body: impl FnOnce() -> Result<T>) -> Result<T> {
        self.handlers.with(Lent::new(handlers), |_| self.signalling(body))
    }

    /// Runs `body`, or gives the first condition of one of `classes` (`CHARSXP`s) with the index of that class.
    pub fn catching<T>(&self, classes: &[Sexp], body: impl FnOnce() -> Result<T>) -> Result<Result<T, (usize, Sexp)>> {
        let target = self.int(0);
        let handler = |&class| Handler { class, reaction: Reaction::Exit(target) };
        let handlers: smallvec::SmallVec<[Handler; 4]> = classes.iter().map(handler).collect();
        match self.with_handlers(&handlers, body) {
            Ok(value) => Ok(Ok(value)),
            Err(error) => {
                self.land(error, Landing::Catch, target).map(|caught| Err((target.ints()[0] as usize, caught)))
            }
        }
    }

    /// Runs `body`, or gives the condition of its error.
    pub fn catching_errors<T>(&self, body: impl FnOnce() -> Result<T>) -> Result<Result<T, Sexp>> {
        Ok(self.catching(&[self.chars("error")], body)?.map_err(|(_, condition)| condition))
    }

    /// Offers a condition to each handler for one of its classes. Returns if they all decline.
    pub fn signal_condition(&self, condition: Sexp) -> Result<()> {
        let classes = condition.class();
        for link in self.handlers.links() {
            let matching = link.item.iter().enumerate().filter(|(_, handler)| classes.elts().contains(&handler.class));
            for (index, handler) in matching {
                self.handlers.starting_at(link.outer(), || match handler.reaction {
                    Reaction::Call(function) => self.call(function, [condition], self.global_env),
                    // SAFETY: the function gets the data that were registered with it.
                    Reaction::Native(function, data) => self.foreign(move || unsafe { function(condition, data) }),
                    Reaction::Exit(target) => {
                        target.ints_mut()[0] = index as i32;
                        Err(self.jump(Jump { landing: Landing::Catch, target, value: condition }))
                    }
                })?;
            }
        }
        match self.option(".global_handlers").non_nil() {
            Some(offer) => self.handlers.starting_at(None, || self.call(offer, [condition], self.global_env)).map(drop),
            None => Ok(()),
        }
    }

    /// `stop(condition)`.
    pub fn signal_error(&self, condition: Sexp) -> Error {
        self.signal_condition(condition.retain()).err().unwrap_or_else(|| self.abandon(condition))
    }

    /// Signals an error that no handler has seen, as coming from `call`. The result is always a jump.
    #[cold]
    pub fn signal(&self, error: Error, call: Sexp) -> Error {
        let Error::Fresh(failure) = error else { return error };
        // Handlers must be able to run even when the error is that memory has run out.
        self.beyond_memory_limit(|| {
            let signalled = self.signal_queued_warnings(call);
            signalled
                .err()
                .unwrap_or_else(|| self.signal_error(self.error_condition(&failure.message, call, failure.classes)))
        })
    }

    /// Signals the queued warnings and any fresh error in `result`, as coming from `call`.
    #[cold]
    pub fn settle<T>(&self, result: Result<T>, call: Sexp) -> Result<T> {
        let value = result.map_err(|error| self.signal(error, call))?;
        let visible = self.visible.get();
        self.signal_queued_warnings(call)?;
        self.visible.set(visible);
        Ok(value)
    }

    fn signal_queued_warnings(&self, call: Sexp) -> Result<()> {
        self.take_warnings().iter().try_for_each(|message| self.warning(message, call))
    }

    /// Signals a simple warning now. `Heap::warn` queues one instead.
    pub fn warning(&self, message: &str, call: Sexp) -> Result<()> {
        let condition = self.condition(message, call, &["simpleWarning", "warning", "condition"]);
        self.signal_warning(condition, message, false)
    }

    pub fn signal_warning(&self, condition: Sexp, message: &str, immediate: bool) -> Result<()> {
        if self.with_restart("muffleWarning", || self.signal_condition(condition.retain()))?.is_none() {
            return Ok(());
        }
        let (level, call) = (self.as_int(self.option("warn")), condition.member("call"));
        if level >= 2 {
            return Err(self.signal(error!("(converted from warning) {message}"), call));
        } else if level == 1 || immediate {
            let place = self.call_text(call).map_or(":".into(), |call| format!(" in {call} :"));
            self.write(Stream::Messages, format!("Warning{place} {message}\n"))?;
        } else if !(i32::MIN + 1..0).contains(&level) && self.collected_warnings.borrow().len() < COLLECTED_WARNINGS {
            let warning = Warning { message: message.to_owned(), call: self.call_text(call) };
            self.collected_warnings.borrow_mut().push(warning);
        }
        Ok(())
    }

    #[inline]
    pub fn has_collected_warnings(&self) -> bool {
        !self.collected_warnings.borrow().is_empty()
    }

    /// The warnings that have reached top level since this was last called.
    pub fn take_collected_warnings(&self) -> Vec<Warning> {
        self.collected_warnings.take()
    }

    /// Prints and forgets them, as R does after each top-level expression.
    pub fn print_collected_warnings(&self) -> Result<()> {
        let warnings = self.take_collected_warnings();
        let mut text = String::from(["", "Warning message:\n", "Warning messages:\n"][warnings.len().min(2)]);
        for (index, Warning { message, call }) in warnings.iter().enumerate() {
            let number = if warnings.len() > 1 { format!("{}: ", index + 1) } else { String::new() };
            let gap = |call: &str| if number.len() + call.len() + message.len() > 69 { "\n  " } else { " " };
            let place = call.as_ref().map(|call| format!("In {call} :{}", gap(call))).unwrap_or_default();
            text += &format!("{number}{place}{message}\n");
        }
        if warnings.is_empty() {
            return Ok(());
        }
        self.state::<RefCell<Vec<Warning>>>().replace(warnings);
        self.write(Stream::Messages, text)
    }

    /// The warnings that were last printed.
    pub fn last_warnings(&self) -> Vec<Warning> {
        self.state::<RefCell<Vec<Warning>>>().borrow().clone()
    }

    pub fn signal_interrupt(&self) -> Error {
        let condition = self.with_class(self.list([]), &["interrupt", "condition"]);
        let to_top_level = Jump { landing: Landing::TopLevel, target: Sexp::NIL, value: condition };
        self.signal_condition(condition).err().unwrap_or_else(|| self.jump(to_top_level))
    }

    pub fn new_restart(&self, name: Sexp) -> Restart {
        let exit = self.node(Type::Environment, Sexp::NIL, self.empty_env, Sexp::NIL);
        let object = self.named_list(&[("name", self.string_of(name)), ("exit", exit)]);
        Restart { object: self.with_class(object, &["restart"]) }
    }

    /// Runs `body`, or gives the index of the restart that was invoked and the list of its arguments.
    pub fn with_restarts<T>(
        &self,
        restarts: &[Restart],
        body: impl FnOnce() -> Result<T>,
    ) -> Result<Result<T, (usize, Sexp)>> {
        let mut error = match self.restarts.with(Lent::new(restarts), |_| self.signalling(body)) {
            Ok(value) => return Ok(Ok(value)),
            Err(error) => error,
        };
        for (index, restart) in restarts.iter().enumerate() {
            match self.land(error, Landing::Catch, restart.object.elt(1)) {
                Ok(arguments) => return Ok(Err((index, arguments))),
                Err(passing) => error = passing,
            }
        }
        Err(error)
    }

    /// Runs `body` under one restart, giving `None` if that was invoked.
    pub fn with_restart<T>(&self, name: &str, body: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
        Ok(self.with_restarts(&[self.new_restart(self.chars(name))], body)?.ok())
    }

    /// The objects of the available restarts, innermost first.
    pub fn available_restarts(&self) -> impl Iterator<Item = Sexp> {
        self.restarts.iter().flat_map(|restarts| restarts.iter()).map(|restart| restart.object)
    }
}
