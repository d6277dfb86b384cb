//! Evaluating the arguments of primitives.

use super::primitive::Pending;
use super::{Builtin, Runtime, TaggedList};
use crate::guard::Result;
use crate::heap::{Env, Known, Sexp, Type};
use crate::object::Tagged;

impl Runtime {
    #[inline(always)]
    pub(super) fn argument(&self, builtin: &Builtin, code: Sexp, env: Env) -> Result<Sexp> {
        if builtin.accepts_missing && code.ty() == Type::Symbol {
            self.value_or_missing(code, env)
        } else {
            self.run_promised(code, env)
        }
    }

    /// Evaluates argument cells, stopping after a first argument that may dispatch. Gives the cells that are left.
    #[inline(always)]
    pub(super) fn evaluate_arguments(&self, pending: &mut Pending, cells: Sexp) -> Result<Sexp> {
        let (builtin, env, args) = (self.primitive(pending.function), pending.env, &mut pending.args);
        let mut is_undecided = builtin.dispatches_early();
        for cell in cells.cells() {
            let code = cell.car();
            if let Some(first) = args.first().filter(|_| is_undecided) {
                if first.value.is_object() && self.may_dispatch(builtin, first.value, env) {
                    return Ok(cell);
                }
                is_undecided = false;
            }
            if code.is(Known::Dots) && !(builtin.quotes_second && args.len() == 1) {
                self.push_forced_dots(builtin, args, pending.call, env)?;
                continue;
            }
            let value = match code {
                _ if builtin.quotes_second && args.len() == 1 => self.name_as_string(code),
                _ if code == Sexp::MISSING => self.force_argument(builtin, code, args.len(), pending.call)?,
                _ => self.argument(builtin, code, env)?,
            };
            args.push(Tagged::new(cell.tag(), self.heap.hold(value).retain()));
        }
        Ok(Sexp::NIL)
    }

    /// Adds the values of what `...` holds, each retained.
    #[inline(never)]
    pub(super) fn push_forced_dots(
        &self,
        builtin: &Builtin,
        args: &mut TaggedList,
        call: Sexp,
        env: Env,
    ) -> Result<()> {
        for dot in self.heap.hold(self.dots(env).map_err(|error| self.fail(error))?).tagged() {
            let value = self.force_argument(builtin, dot.value, args.len(), call)?;
            args.push(Tagged::new(dot.tag, value.retain()));
        }
        Ok(())
    }

    fn name_as_string(&self, code: Sexp) -> Sexp {
        let code =
            if code.ty() == Type::Promise { self.force(code).unwrap_or_else(|error| error.raise()) } else { code };
        if code.ty() == Type::Symbol { self.heap.string_of(code.printname()) } else { code }
    }

    /// Adds promises for argument cells, keeping a quoted second argument a string.
    pub(super) fn push_lazy_arguments(
        &self,
        builtin: &Builtin,
        args: &mut TaggedList,
        mut cells: Sexp,
        env: Env,
    ) -> Result<()> {
        if builtin.quotes_second && args.len() == 1 && !cells.is_nil() {
            args.push(self.name_as_string(cells.car()).into());
            cells = cells.cdr();
        }
        self.push_promises(args, cells, env)
    }

    pub(super) fn force_argument(&self, builtin: &Builtin, stored: Sexp, index: usize, call: Sexp) -> Result<Sexp> {
        if builtin.accepts_missing && self.leads_to_missing(stored) {
            Ok(Sexp::MISSING)
        } else if stored == Sexp::MISSING {
            Err(self.signal(error!("argument {} is empty", index + 1), call))
        } else {
            self.force(stored)
        }
    }
}
