//! `NextMethod`.

use super::dispatch::Method;
use super::{Frame, Runtime, TaggedList, match_arguments};
use crate::guard::Result;
use crate::heap::{Env, Known, Sexp, Type};
use crate::object::Tagged;

impl Runtime {
    /// Calls the method after the one whose frame is `env`. `extra` arguments replace those of the same name.
    pub fn next_method(&self, generic: Option<&str>, extra: &[Tagged], env: Env) -> Result<Sexp> {
        let frame =
            &self.stack.frame_of(env).ok_or_else(|| error!("NextMethod called from outside a method dispatch"))?;
        let recorded = self.heap.stored(env, Known::Generic).map(|generic| self.heap.symbol_from_chars(generic.elt(0)));
        let (generic, classes) = match (recorded, self.heap.stored(env, Known::DotClass)) {
            (Some(generic), Some(classes)) => (generic, (self.heap.hold(classes), 1)),
            _ => self.infer_dispatch(frame, generic)?,
        };
        let own_code = self.heap.base_binding(generic).map(|binding| binding.stored()).filter(|f| f.ty().is_function());
        let builtin = own_code.and_then(|function| self.builtin(function));
        let own_table = self.heap.stored(env, Known::GenericEnv).and_then(Sexp::as_environment);
        let from = own_table.unwrap_or(env);
        let mut method = self.select_method(generic, builtin.and_then(|builtin| builtin.group), classes, from)?;
        if method.is_none() {
            method = self.default_method(generic, from)?;
        }
        let own_code = own_code.filter(|_| builtin.is_some());
        let own_method =
            own_code.map(|function| Method { function, symbol: generic, classes: Sexp::NIL, position: 0, group: None });
        let method =
            method.or(own_method).ok_or_else(|| error!("no more methods for NextMethod of '{}'", generic.name()))?;

        let mut args = self.current_arguments(frame)?;
        let mut as_written: TaggedList = frame.call.cdr().tagged().collect();
        for &arg in extra {
            for (list, value) in [(&mut args, arg.value), (&mut as_written, arg.value.expression())] {
                match list.iter_mut().find(|old| old.tag == arg.tag && !arg.tag.is_nil()) {
                    Some(old) => old.value = value,
                    None => list.push(Tagged::new(arg.tag, value)),
                }
            }
        }
        let call = self.heap.language(method.symbol, as_written);
        let rename = |&name: &Sexp| if name.is_empty() { name } else { method.symbol.printname() };
        let dot_method =
            self.heap.stored(env, Known::Method).map(|names| self.heap.strings_of(names.elts().iter().map(rename)));
        let dot_method = dot_method.map(|names| Tagged::new(self.heap.sym(Known::Method), names));
        let own_table = own_table.map(|table| Tagged::new(self.heap.sym(Known::GenericEnv), table.sexp()));
        let variables: TaggedList = dot_method.into_iter().chain(own_table).collect();
        self.call_method(generic, method, &variables, call, &args, frame.caller)
    }

    /// The generic and the remaining classes for a method that was called by its full name.
    fn infer_dispatch(&self, frame: &Frame, generic: Option<&str>) -> Result<(Sexp, (Sexp, usize))> {
        let object = self.force(self.first_argument(frame.function.formals(), &self.stack.arguments(frame))?)?;
        let all = self.dispatch_classes(object)?;
        let classes = all.elts();
        let head = frame.call.car();
        let head = if head.ty() == Type::Language { head.caddr() } else { head };
        let name = head.name();
        let stem = |class: &Sexp| name.strip_suffix(&*class.text())?.strip_suffix('.');
        let position = classes.iter().position(|class| stem(class).is_some());
        let generic = generic.or_else(|| stem(&classes[position?])).or_else(|| Some(name.rsplit_once('.')?.0));
        let generic = generic.ok_or_else(|| error!("generic function not specified"))?;
        Ok((self.heap.symbol(generic), (all, position.map_or(0, |position| position + 1))))
    }

    /// The frame's arguments in their order and with their tags, each as a promise for its formal's present value.
    fn current_arguments(&self, frame: &Frame) -> Result<TaggedList> {
        let formals = frame.function.formals();
        let mut args = self.stack.arguments(frame);
        let matched = match_arguments(&self.heap, formals, &args)?;
        for (index, formal) in formals.cells().enumerate() {
            if let Some(arg) =
                matched.source(index).map(|source| &mut args[source]).filter(|arg| arg.value != Sexp::MISSING)
            {
                arg.value = self.heap.promise(formal.tag(), frame.env);
            }
        }
        Ok(args)
    }
}
