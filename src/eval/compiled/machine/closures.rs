//! Planning calls of closures, whose bodies are inlined.

use super::expressions::{after, choice, logical};
use super::planning::Planner;
use super::program::{Expression, Kind, Start, tag};
use super::site::{Place, Site};
use super::variables::unboxed;
use crate::eval::compiled::ir::{Ir, Variable};
use crate::eval::compiled::lower::{Lowering, is_plain};
use crate::eval::compiled::unit_of;
use crate::eval::{Matched, TaggedList, match_arguments};
use crate::heap::{Closure, Known, Sexp};

const DEEPEST_INLINING: usize = 4;

impl Planner<'_> {
    /// A default is computed at each use, so it may depend only on the other formals, and those as they were given.
    pub fn default(&mut self, site: &Site, slot: u8) -> Option<Expression> {
        let (code, first_used) = (site.defaults.cars().nth(slot.into())?, self.used.len());
        let inner = Site { defaults: Sexp::NIL, ..site.clone() };
        let value = self.branch(&inner, &site.lowering.clone().expression(code))?;
        let reads_data = self.used[first_used..].iter().any(|&used| self.variables[used].kind.is_data());
        (!reads_data && !value.draws()).then_some(value)
    }

    pub fn call(&mut self, site: &Site, call: Sexp, name: Variable) -> Option<Expression> {
        let start = site.start_of(name)?;
        let function = self.finder().function_from(start, name.symbol)?.as_closure()?;
        let arguments: Vec<Ir> = call.cdr().cars().map(|code| site.lowering.clone().expression(code)).collect();
        let Some(builtin) = self.rt.builtin(function) else {
            let layout = unit_of(self.rt, function)?.layout_number;
            let tags: TaggedList = call.cdr().tagged().collect();
            let matched = match_arguments(&self.rt.heap, function.formals(), &tags).ok()?;
            if self.own_layout == Some(layout) && function.env() == self.env {
                let guard = self.variable(name.symbol, None, Kind::Itself(layout), start)?;
                let values = self
                    .formal_values(site, &matched, &arguments, function, &[])?
                    .into_iter()
                    .collect::<Option<_>>()?;
                return Some(Expression::Guarded(guard, Expression::Recursion(values).into()));
            }
            let guard = self.variable(name.symbol, None, Kind::Closure(layout), start)?;
            return Some(Expression::Guarded(guard, self.inlined(site, &matched, &arguments, function, guard)?.into()));
        };
        let expected = Kind::Builtin(self.rt.heap.preserve(function.sexp()));
        let guard = self.variable(name.symbol, None, expected, start).filter(|_| call.cdr().cells().all(is_plain))?;
        Some(Expression::Guarded(guard, self.typed(site, builtin, &arguments.iter().collect::<Vec<_>>())?.into()))
    }

    /// What a call gives each of a closure's formals, where that is an argument or a number.
    fn formal_values(
        &mut self,
        site: &Site,
        matched: &Matched,
        arguments: &[Ir],
        function: Closure,
        aliases: &[Option<Place>],
    ) -> Option<Vec<Option<Expression>>> {
        let value = |(formal, default): (usize, Sexp)| match matched.source(formal) {
            Some(_) if aliases.get(formal).is_some_and(Option::is_some) => Some(None),
            Some(source) => self.branch(&site.with_names(), &arguments[source]).map(Some),
            None => Some(unboxed(default).map(|number| Expression::Constant(number, tag::of(default.ty())))),
        };
        function.formals().cars().enumerate().map(value).collect()
    }

    /// The place that an argument names, if that holds anything but a single number. No step can change it midway.
    fn alias(&mut self, site: &Site, argument: &Ir) -> Option<Place> {
        let (place @ (symbol, field, start), finder) = (site.place(argument)?, self.finder());
        let value = finder.object(finder.binding_from(start, symbol)?, field)?.value;
        let is_number = value.bare_scalar_type().is_some_and(|ty| tag::of(ty) != tag::NONE);
        (!is_number && !value.ty().is_function()).then(|| self.passed.push(symbol)).and(Some(place))
    }

    /// A closure's body, after its arguments. They are computed at once, which is right if nothing comes between.
    fn inlined(
        &mut self,
        site: &Site,
        matched: &Matched,
        arguments: &[Ir],
        function: Closure,
        guard: usize,
    ) -> Option<Expression> {
        let unit = unit_of(self.rt, function)?;
        let has_dots = unit.layout.names.iter().any(|name| name.is(Known::Dots));
        (site.depth < DEEPEST_INLINING && !has_dots).then_some(())?;
        let (first_read, mut values, mut locals) = (self.used.len(), Vec::new(), vec![None; unit.layout.names.len()]);
        let mut alias = |formal| self.alias(site, &arguments[matched.source(formal)?]);
        let aliases: Vec<_> = (0..function.formals().len()).map(&mut alias).collect();
        for (slot, value) in self.formal_values(site, matched, arguments, function, &aliases)?.into_iter().enumerate() {
            let Some(value) = value else { continue };
            // The closure may never need it, and it may take for ever or move the random stream.
            (!value.recurses() && !value.draws()).then_some(())?;
            values.push((*locals[slot].insert(self.new_temporary()?), value));
        }
        let (reads, first_assigned) = (self.used[first_read..].to_vec(), self.assigned.len());
        let mut lowering = Lowering::new(self.rt, &unit.layout, function.env());
        let ir = lowering.tail(unit.source);
        let omitted = (0..function.formals().len()).map(|formal| matched.source(formal).is_none()).collect();
        let (start, defaults, depth) = (Start::Closure(guard), function.formals(), site.depth + 1);
        let (is_certain, needs_names) = (site.is_certain, true);
        let inner = Site { lowering, start, locals, aliases, omitted, defaults, is_certain, needs_names, depth };
        let body = self.body_of(inner, &ir)?;
        (!self.assigned[first_assigned..].iter().any(|variable| reads.contains(variable))).then_some(())?;
        Some(after(values, body))
    }

    /// Code whose value an inlined closure gives. Only here may it set its own variables, since nothing reads them
    /// after.
    pub fn body_of(&mut self, mut site: Site, ir: &Ir) -> Option<Expression> {
        match ir {
            Ir::Later(later) => {
                let ir = site.lowering.resume(*later);
                self.body_of(site, &ir)
            }
            Ir::If { test, yes, no: Some(no), .. } => {
                let test = self.expression(&site.without_names(), test)?;
                site.is_certain = false;
                let [yes, no] = [yes, no].map(|ir| self.attempt(|planner| planner.body_of(site.clone(), ir)));
                yes.as_ref().or(no.as_ref())?;
                Some(choice(test, yes.unwrap_or(Expression::Decline), no.unwrap_or(Expression::Decline)))
            }
            Ir::Block(statements) => {
                let (last, earlier) = statements.split_last()?;
                let mut values = Vec::new();
                for statement in earlier {
                    let temporary = self.new_temporary()?;
                    if let Some((slot, value)) = self.attempt(|planner| planner.new_local(&site, statement)) {
                        values.push((temporary, value));
                        (site.locals[slot], site.defaults) = (Some(temporary), Sexp::NIL);
                        site.omitted.get_mut(slot).map(std::mem::take);
                        site.aliases.get_mut(slot).map(Option::take);
                        continue;
                    }
                    let value = match statement {
                        // Most often it checks the arguments.
                        Ir::If { test, yes, no: None, .. } => {
                            let test = self.expression(&site.without_names(), test)?;
                            choice(test, self.branch(&site, yes).unwrap_or(Expression::Decline), logical(false))
                        }
                        _ => self.expression(&site, statement)?,
                    };
                    values.push((temporary, value));
                }
                Some(after(values, self.body_of(site, last)?))
            }
            _ => self.expression(&site, ir),
        }
    }

    /// The slot and the value that a statement of an inlined closure assigns, perhaps under a condition.
    fn new_local(&mut self, site: &Site, ir: &Ir) -> Option<(usize, Expression)> {
        match ir {
            Ir::Later(later) => self.new_local(site, &site.lowering.resume(*later)),
            Ir::Assign { variable, inherits: false, value, .. } => {
                Some((variable.slot?.into(), self.expression(site, value)?))
            }
            Ir::If { test, yes, no, .. } => {
                let test = self.expression(&site.without_names(), test)?;
                let site = &Site { is_certain: false, ..site.clone() };
                let (slot, yes) = self.new_local(site, yes)?;
                let no = match no {
                    Some(no) => self.new_local(site, no).filter(|other| other.0 == slot)?.1,
                    // Whether it was still missing would not be known.
                    None if site.omitted.get(slot) == Some(&true) => return None,
                    None => Expression::Temporary(site.locals[slot]?),
                };
                Some((slot, choice(test, yes, no)))
            }
            _ => None,
        }
    }
}
