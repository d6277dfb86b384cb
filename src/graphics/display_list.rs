//! Display lists. Each entry is a primitive and its evaluated arguments, and a replay calls them again with no call.

#![forbid(unsafe_code)]

use super::{Device, Event, table};
use crate::eval::Runtime;
use crate::guard::Result;
use crate::heap::{Env, Sexp, Type};
use crate::native::{self, Convention};
use crate::object::Tagged;

/// The primitive behind `recordGraphics`.
pub const RECORD_CODE: &str = ".Internal.recordGraphics";

/// Carries out the operation of the primitive `name` on the current device, and records it but nothing that it does.
pub fn run_and_record(rt: &Runtime, name: &str, args: &[Tagged], call: Sexp, env: Env) -> Result<Sexp> {
    let device = Device::current(rt)?;
    let value = device.unrecorded(|| run(rt, name, args, call, env))?;
    if device.records(call) && device.number() != 0 {
        if !device.is_valid()? {
            bail!("invalid graphics state");
        }
        device.record(rt.base_function(name)?, rt.heap.pairlist(args.iter().copied()));
    }
    Ok(value)
}

fn run(rt: &Runtime, name: &str, args: &[Tagged], call: Sexp, env: Env) -> Result<Sexp> {
    match (name, args) {
        (".Call.graphics" | ".Call", _) => native::call_native(rt, Convention::Call, args, call, env),
        (".External.graphics" | ".External", _) => native::call_native(rt, Convention::External, args, call, env),
        (".External2", _) => native::call_native(rt, Convention::External2, args, call, env),
        (RECORD_CODE, [code, variables, parent]) => evaluate(rt, code.value, variables.value, parent.value),
        _ => bail!("invalid display list"),
    }
}

fn evaluate(rt: &Runtime, code: Sexp, variables: Sexp, parent: Sexp) -> Result<Sexp> {
    if variables.ty() != Type::List {
        bail!("list expected");
    }
    let env = rt.heap.new_env(parent.as_environment().ok_or_else(|| error!("invalid 'env' argument"))?);
    for variable in rt.heap.tagged_elements(variables).iter().rev().filter(|variable| !variable.tag.is_nil()) {
        rt.heap.bind(env, variable.tag, variable.value)?;
    }
    rt.eval(code, env)
}

impl Device<'_> {
    pub fn records(&self, call: Sexp) -> bool {
        !call.is_nil() && self.is_recording()
    }

    fn unrecorded(&self, body: impl FnOnce() -> Result<Sexp>) -> Result<Sexp> {
        let (was_recording, was_appending) = (self.is_recording(), self.is_appending());
        self.set_recording(false);
        let result = self.while_busy(body);
        self.set_recording(was_recording);
        if result.is_err() {
            self.set_appending(was_appending);
        }
        result
    }

    /// Whether every drawing system finds its state fit to draw with.
    pub fn is_valid(&self) -> Result<bool> {
        let answers = self.tell_systems(Event::Check as i32, Sexp::NIL)?;
        Ok(answers.into_iter().all(|answer| self.rt.heap.as_logical(answer) != 0))
    }

    pub fn record(&self, primitive: Sexp, args: Sexp) {
        if !self.keeps_display_list() {
            return;
        }
        let h = &self.rt.heap;
        // A routine's own list of arguments does not count as holding them.
        let cell = h.cons(h.pairlist([primitive, h.pairlist(args.tagged())]), Sexp::NIL);
        match self.display_list() {
            (list, _) if list.is_nil() => self.set_display_list(cell, cell),
            (list, last) => {
                last.set_cdr(cell);
                self.set_display_list(list, cell);
            }
        }
    }

    pub fn start_display_list(&self) -> Result<()> {
        self.tell_systems(Event::Save as i32, Sexp::NIL)?;
        self.set_display_list(Sexp::NIL, Sexp::NIL);
        Ok(())
    }

    fn copy_of(&self, list: Sexp) -> Sexp {
        self.rt.heap.pairlist(list.tagged())
    }

    /// Draws `list`, and makes it the display list.
    fn adopt(&self, list: Sexp) -> Result<()> {
        let list = self.copy_of(list);
        self.set_display_list(list, list.cells().last().unwrap_or(Sexp::NIL));
        self.replay()?;
        if self.keeps_display_list() { Ok(()) } else { self.start_display_list() }
    }

    pub fn replay(&self) -> Result<()> {
        let (rt, list) = (self.rt, self.copy_of(self.display_list().0));
        if list.is_nil() || self.number() == 0 {
            return Ok(());
        }
        self.tell_systems(Event::Restore as i32, Sexp::NIL)?;
        let before = table::Table::of(rt).current_number();
        table::save_palette(rt, true)?;
        table::select(rt, self.number())?;
        let draw = || {
            for entry in list.cars() {
                let primitive = rt.builtin(entry.car()).ok_or_else(|| error!("invalid display list"))?;
                let args: Vec<_> = entry.cadr().tagged().collect();
                rt.heap.scoped(|| self.unrecorded(|| run(rt, primitive.name, &args, Sexp::NIL, rt.heap.base_env)))?;
                if !self.is_valid()? {
                    rt.heap.warn("display list redraw incomplete");
                    break;
                }
            }
            Ok(())
        };
        rt.finally(draw, || table::select(rt, before).and_then(|_| table::save_palette(rt, false)))
    }

    pub fn copy_from(&self, source: &Device) -> Result<()> {
        source.tell_systems(Event::Copy as i32, Sexp::NIL)?;
        self.adopt(source.display_list().0)
    }

    /// The display list, and then each system's state.
    pub fn snapshot(&self) -> Result<Sexp> {
        let (h, list) = (&self.rt.heap, self.copy_of(self.display_list().0));
        let states = self.tell_systems(Event::SaveSnapshot as i32, Sexp::NIL)?;
        let snapshot = h.list([list].into_iter().chain(states).collect::<Vec<_>>());
        self.rt.heap.set_attr(snapshot, "engineVersion", h.int(super::version(self.rt)))?;
        Ok(snapshot)
    }

    pub fn play_snapshot(&self, snapshot: Sexp) -> Result<()> {
        let (h, version) = (&self.rt.heap, super::version(self.rt));
        if snapshot.ty() != Type::List || snapshot.is_empty() || !snapshot.elt(0).ty().is_pairlist() {
            bail!("invalid snapshot of a plot");
        }
        let made_by = h.as_int(snapshot.attr("engineVersion"));
        if made_by != version {
            h.warn(format!("snapshot recorded with different graphics engine version ({made_by} - this is {version})"));
        }
        self.set_dirty(false);
        self.tell_systems(Event::RestoreSnapshot as i32, snapshot)?;
        self.set_recording(true);
        self.adopt(snapshot.elt(0))
    }
}
