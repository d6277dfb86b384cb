//! Signalling conditions to handlers, and restarts.

use super::{Frame, Handler, Jump, Landing, Reaction, Restart, Runtime, Stream, Warning};
use crate::guard::{Error, Result};
use crate::heap::{Sexp, Type};

/// How many warnings are kept for top level.
const COLLECTED_WARNINGS: usize = 50;

impl Runtime {
    pub fn condition(&self, message: &str, call: Sexp, classes: &[&str]) -> Sexp {
        self.heap.with_class(self.heap.named_list(&[("message", self.heap.string(message)), ("call", call)]), classes)
    }

    /// An error with these classes before `error`, or a `simpleError`.
    pub fn error_condition(&self, message: &str, call: Sexp, classes: &[&str]) -> Sexp {
        let classes = if classes.is_empty() { &["simpleError"] } else { classes };
        self.condition(message, call, &[classes, &["error", "condition"]].concat())
    }

    /// Runs `body` with these handlers innermost, the first of them foremost.
    pub fn with_handlers<T>(&self, handlers: &[Handler], body: impl FnOnce() -> Result<T>) -> Result<T> {
        self.conditions.handlers.with(handlers, || self.signalling(body))
    }

    /// Runs `body`, or gives the first condition of one of `classes` (`CHARSXP`s) with the index of that class.
    pub fn catching<T>(&self, classes: &[Sexp], body: impl FnOnce() -> Result<T>) -> Result<Result<T, (usize, Sexp)>> {
        let target = self.heap.int(0);
        let handler = |&class| Handler { class, reaction: Reaction::Exit(target) };
        let handlers: smallvec::SmallVec<[Handler; 4]> = classes.iter().map(handler).collect();
        match self.with_handlers(&handlers, body) {
            Ok(value) => Ok(Ok(value)),
            Err(error) => self.land(error, Landing::Catch, target).map(|caught| Err((target.int(0) as usize, caught))),
        }
    }

    /// Runs `body`, or gives the condition of its error.
    pub fn catching_errors<T>(&self, body: impl FnOnce() -> Result<T>) -> Result<Result<T, Sexp>> {
        Ok(self.catching(&[self.heap.chars("error")], body)?.map_err(|(_, condition)| condition))
    }

    /// Offers a condition to each handler for one of its classes. Returns if they all decline.
    pub fn signal_condition(&self, condition: Sexp) -> Result<()> {
        self.offer(condition, |function| self.call(function, [condition], self.heap.global_env))?;
        if condition.inherits("error") {
            self.conditions.last_declined.set(condition);
        }
        Ok(())
    }

    /// `call` runs a calling handler.
    fn offer(&self, condition: Sexp, call: impl Fn(Sexp) -> Result<Sexp>) -> Result<()> {
        let (handlers, classes) = (&self.conditions.handlers, self.heap.hold(condition).class().elts());
        for entry in handlers.visible().filter(|entry| classes.contains(&entry.item.class)) {
            handlers.below(entry.outer, || match entry.item.reaction {
                Reaction::Call(function) => call(function).map(drop),
                Reaction::Native(callback) => callback.call(&self.heap, condition),
                Reaction::Exit(target) => {
                    target.set(0, entry.index as i32);
                    Err(self.jump(Jump { landing: Landing::Catch, target, value: condition }))
                }
            })?;
        }
        match self.options.get(".global_handlers").non_nil() {
            Some(offer) => handlers.below(0, || self.call(offer, [condition], self.heap.global_env)).map(drop),
            None => Ok(()),
        }
    }

    /// In place of a running call of one of the base library's helpers, that of the function which it serves.
    pub fn public_call(&self, call: Sexp) -> Sexp {
        let is_helper = |call: Sexp| {
            call.ty() == Type::Language && call.car().ty() == Type::Symbol && call.car().name_bytes().starts_with(b".")
        };
        let is_base = |frame: &Frame| frame.function.env() == self.heap.base_namespace;
        let served =
            |frame: &Frame| self.stack.frame_of(frame.caller).filter(|_| is_helper(frame.call)).filter(is_base);
        // A primitive has no frame of its own.
        const PUBLIC: [&str; 5] = [".C", ".External", ".Fortran", ".Primitive", ".subset"];
        let is_primitive = is_helper(call)
            && self.is_primitive_call(call)
            && !PUBLIC.iter().any(|start| call.car().name().starts_with(start));
        let running = self.stack.frames().take(2).find(|frame| is_primitive || frame.call == call).filter(is_base);
        std::iter::successors(running, served).take(self.stack.depth()).last().map_or(call, |frame| frame.call)
    }

    /// `stop(condition)`.
    pub fn signal_error(&self, condition: Sexp) -> Error {
        self.signal_condition(condition.retain()).err().unwrap_or_else(|| self.abandon(condition))
    }

    /// An error that is only a message. Packages that trim a backtrace count on the two frames of `.handleSimpleError`.
    pub fn signal_simple_error(&self, message: &str, call: Sexp) -> Error {
        let call = self.public_call(call);
        let condition = self.error_condition(message, call, &[]).retain();
        let handle =
            |handler| self.call_base(".handleSimpleError", [handler, condition.elt(0), call], self.heap.global_env);
        self.offer(condition, handle).err().unwrap_or_else(|| self.abandon(condition))
    }

    /// Signals an error that no handler has seen, as coming from `call`. The result is always a jump.
    #[cold]
    pub fn signal(&self, error: Error, call: Sexp) -> Error {
        let Error::Fresh(failure) = error else { return error };
        // Handlers must be able to run even when the error is that memory has run out.
        self.heap.beyond_memory_limit(|| {
            let signalled = self.signal_queued_warnings(call);
            signalled.err().unwrap_or_else(|| match failure.classes {
                [] => self.signal_simple_error(&failure.message, call),
                classes => self.signal_error(self.error_condition(&failure.message, self.public_call(call), classes)),
            })
        })
    }

    /// Signals the queued warnings and any fresh error in `result`, as coming from `call`.
    #[cold]
    pub fn settle<T>(&self, result: Result<T>, call: Sexp) -> Result<T> {
        let value = result.map_err(|error| self.signal(error, call))?;
        let visible = self.visible.get();
        self.signal_queued_warnings(call)?;
        self.sample(call);
        self.check_memory().map_err(|error| self.signal(error, call))?;
        self.visible.set(visible);
        Ok(value)
    }

    fn signal_queued_warnings(&self, call: Sexp) -> Result<()> {
        for warning in self.heap.take_warnings() {
            let blames_caller = warning.is_of_coercion && self.is_primitive_call(call);
            self.warning(&warning.message, if blames_caller { self.stack.current_call() } else { call })?;
        }
        Ok(())
    }

    fn is_primitive_call(&self, call: Sexp) -> bool {
        let name = (call.ty() == Type::Language).then(|| call.car()).filter(|head| head.ty() == Type::Symbol);
        let function = name.and_then(|name| self.heap.stored(self.heap.base_env, name));
        // An alias, such as `as.numeric`, is a promise.
        let function = function.map(|stored| stored.as_promise().and_then(|promise| promise.value()).unwrap_or(stored));
        function.is_some_and(|function| matches!(function.ty(), Type::Builtin | Type::Special))
    }

    /// Signals a simple warning now. `Heap::warn` queues one instead.
    pub fn warning(&self, message: &str, call: Sexp) -> Result<()> {
        let condition = self.condition(message, self.public_call(call), &["simpleWarning", "warning", "condition"]);
        self.signal_warning(condition, message, false)
    }

    pub fn signal_warning(&self, condition: Sexp, message: &str, immediate: bool) -> Result<()> {
        if self.with_restart("muffleWarning", || self.signal_condition(condition.retain()))?.is_none() {
            return Ok(());
        }
        let (level, call) = (self.heap.as_int(self.options.get("warn")), condition.member("call"));
        if level >= 2 {
            return Err(self.signal(error!("(converted from warning) {message}"), call));
        } else if level == 1 || immediate {
            let place = self.call_text(call).map_or(":".into(), |call| format!(" in {call} :"));
            self.write(Stream::Messages, format!("Warning{place} {message}\n"))?;
        } else if !(i32::MIN + 1..0).contains(&level)
            && self.conditions.collected_warnings.borrow().len() < COLLECTED_WARNINGS
        {
            let warning = Warning { message: message.to_owned(), call: self.call_text(call) };
            self.conditions.collected_warnings.borrow_mut().push(warning);
        }
        Ok(())
    }

    /// Prints and forgets them, as R does after each top-level expression.
    pub fn print_collected_warnings(&self) -> Result<()> {
        let warnings = self.conditions.take_collected_warnings();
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
        self.conditions.last_warnings.replace(warnings);
        self.write(Stream::Messages, text)
    }

    pub fn signal_interrupt(&self) -> Error {
        let condition = self.heap.with_class(self.heap.list([]), &["interrupt", "condition"]);
        let to_top_level = Jump { landing: Landing::TopLevel, target: Sexp::NIL, value: condition };
        let caught = if self.interrupter.is_overdue() { None } else { self.signal_condition(condition).err() };
        caught.unwrap_or_else(|| self.jump(to_top_level))
    }

    pub fn new_restart(&self, name: Sexp) -> Restart {
        let exit = self.heap.sized_env(self.heap.empty_env, 0).sexp();
        let object = self.heap.named_list(&[("name", self.heap.string_of(name)), ("exit", exit)]);
        Restart { object: self.heap.with_class(object, &["restart"]) }
    }

    /// Runs `body`, or gives the index of the restart that was invoked and the list of its arguments.
    pub fn with_restarts<T>(
        &self,
        restarts: &[Restart],
        body: impl FnOnce() -> Result<T>,
    ) -> Result<Result<T, (usize, Sexp)>> {
        let mut error = match self.conditions.restarts.with(restarts, || self.signalling(body)) {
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
        Ok(self.with_restarts(&[self.new_restart(self.heap.chars(name))], body)?.ok())
    }
}
