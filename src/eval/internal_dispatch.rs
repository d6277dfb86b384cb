//! Dispatch from builtins and group generics.

use super::dispatch::Method;
use super::{Builtin, Group, Runtime, TaggedList};
use crate::guard::Result;
use crate::heap::{Env, Flag, Known, Sexp, Type};
use crate::object::Tagged;

impl Runtime {
    #[inline(never)]
    fn method_for(&self, builtin: &Builtin, x: Sexp, env: Env) -> Result<Option<Method>> {
        match builtin.generic.filter(|_| x.is_object()) {
            Some(generic) => self.select_method(
                self.methods.generic_name(&self.heap, generic),
                builtin.group,
                (self.dispatch_classes(x)?, 0),
                env,
            ),
            None => Ok(None),
        }
    }

    /// Whether `builtin` might not run its own code for the object `x`.
    #[inline(always)]
    pub(super) fn may_dispatch(&self, builtin: &Builtin, x: Sexp, env: Env) -> bool {
        builtin.generic.is_some_and(|generic| self.may_have_method(builtin, generic, x, env))
    }

    #[inline(never)]
    fn may_have_method(&self, builtin: &Builtin, generic: &'static str, x: Sexp, env: Env) -> bool {
        let (h, classes) = (&self.heap, x.class());
        let generic = self.methods.generic_name(h, generic);
        let is_unbound = |index| {
            let name = self.methods.method_name(h, generic, classes.elt(index));
            !name.flag(Flag::SHADOWED) && h.base_binding(name).is_none()
        };
        let is_plain =
            || builtin.group.is_none() && classes.is_plain(Type::String) && (0..classes.plain_len()).all(is_unbound);
        x.flag(Flag::S4) || !(is_plain() || matches!(self.method_for(builtin, x, env), Ok(None)))
    }

    /// Asks `chooseOpsMethod` whether the first of two operands, given with their two methods, keeps its own.
    fn prefers_own_method(&self, values: [Sexp; 4], call: Sexp, reverse: bool, env: Env) -> Result<bool> {
        let args = values.into_iter().chain([call, self.heap.logical(reverse)]);
        Ok(self.heap.as_logical(self.call_base("chooseOpsMethod", args, env)?) == 1)
    }

    /// Calls the S3 method that `object` has for `generic`, with `values` as its arguments, if there is one.
    pub fn dispatch_values(&self, generic: &str, values: &[Sexp], call: Sexp, env: Env) -> Result<Option<Sexp>> {
        let generic = self.heap.symbol(generic);
        let Some(method) = self.select_method(generic, None, (self.dispatch_classes(values[0])?, 0), env)? else {
            return Ok(None);
        };
        let promise = |(&value, code)| self.heap.forced_promise(code, value).into();
        let args: TaggedList = values.iter().zip(call.cdr().cars()).map(promise).collect();
        self.call_method(generic, method, &[], call, &args, env).map(Some)
    }

    /// Calls the method that a builtin's operands select, if there is one.
    pub(super) fn dispatch_builtin(
        &self,
        builtin: &Builtin,
        [x, y]: [Sexp; 2],
        call: Sexp,
        args: &[Tagged],
        env: Env,
    ) -> Result<Option<Sexp>> {
        let generic = builtin.generic.unwrap_or(builtin.name);
        if (x.flag(Flag::S4) || y.flag(Flag::S4))
            && let Some(value) = self.dispatch_s4(generic, call, args, env)?
        {
            self.visible.set(builtin.visible.unwrap_or(self.visible.get()));
            return Ok(Some(self.method_result(generic, value)));
        }
        let method_for =
            |operand: Sexp| if operand.is_object() { self.method_for(builtin, operand, env) } else { Ok(None) };
        let (mut left, mut right) = (method_for(x)?, method_for(y)?);
        if let (Some(a), Some(b)) = (left, right)
            && a.function != b.function
            && !self.heap.identical(a.function, b.function)
        {
            // R lets dates and times win over their differences.
            let is_time =
                |method: &Method| [".POSIXt", ".Date"].iter().any(|class| method.symbol.name().ends_with(class));
            if b.symbol.name() == "Ops.difftime" && is_time(&a) {
                right = None;
            } else if a.symbol.name() == "Ops.difftime" && is_time(&b) {
                left = None;
            } else if self.prefers_own_method([x, y, a.function, b.function], call, false, env)? {
                right = None;
            } else if self.prefers_own_method([y, x, b.function, a.function], call, true, env)? {
                left = None;
            } else {
                let (a, b) = (a.symbol.name(), b.symbol.name());
                self.warning(&format!("Incompatible methods (\"{a}\", \"{b}\") for \"{generic}\""), call)?;
                return Ok(None);
            }
        }
        let Some(method) = left.or(right) else { return Ok(None) };
        let name = |method: Option<Method>| method.map_or(self.heap.blank_string, |method| method.symbol.printname());
        let dot_method =
            builtin.group.map(|_| self.heap.strings_of([left, right].into_iter().take(args.len()).map(name)));
        let mut args = TaggedList::from_slice(args);
        // A data frame's method would return an S4 object whose other slots no longer fit it.
        if x.flag(Flag::S4) && method.symbol.name() == "[.data.frame" && !x.attr(Known::S3Class).is_nil() {
            let part = self.call_base(".S4_S3_part", [x, self.heap.logical(true)], self.heap.base_env)?;
            args[0].value = self.heap.forced_promise(args[0].value.expression(), part);
        }
        match builtin.group {
            Some(Group::Ops) => args.iter_mut().for_each(|arg| arg.tag = Sexp::NIL),
            Some(Group::Summary) if args.iter().all(|arg| arg.tag.name() != "na.rm") => {
                args.push(Tagged::new(self.heap.symbol("na.rm"), self.heap.shared_logical(0)));
            }
            _ => {}
        }
        let dot_method = dot_method.map(|names| Tagged::new(self.heap.sym(Known::Method), names));
        let generic = self.methods.generic_name(&self.heap, generic);
        let run = || self.call_method(generic, method, dot_method.as_slice(), call, &args, env);
        let is_framed = builtin.group.is_none() && matches!(builtin.code, super::builtin::Code::Primitive(_));
        let value = if is_framed { self.in_primitive_frame(call, env, run) } else { run() }?;
        self.visible.set(builtin.visible.unwrap_or(self.visible.get()));
        Ok(Some(self.method_result(builtin.name, value)))
    }

    /// A method's value as its primitive gives it: a length that fits is an integer.
    fn method_result(&self, generic: &str, value: Sexp) -> Sexp {
        let is_count = |count: f64| count >= 0.0 && f64::from(count as i32) == count;
        if value.ty() == Type::Real && generic == "length" && value.len() == 1 && is_count(value.real(0)) {
            return self.heap.copy_attributes(value, self.heap.ints([value.real(0) as i32]));
        }
        value
    }
}
