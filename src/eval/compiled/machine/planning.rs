//! From a loop's intermediate representation to a program: which statements get machine code, and what that needs.

use super::program::{Body, Job, Kind, Program, Root, Start, Statement, Step, Test, Turns, Variable, tag};
use super::site::Site;
use super::variables::{Finder, unboxed};
use crate::eval::compiled::ir::Ir;
use crate::eval::compiled::layout::Layout;
use crate::eval::compiled::lower::Lowering;
use crate::eval::compiled::speculation::{Scope, Speculation, Speculator};
use crate::eval::{LoopOutcome, Policy, Runtime, Value};
use crate::heap::{Env, Known, Sexp};
use std::cell::OnceCell;

/// Longer programs take too long to compile.
const MOST_STEPS: usize = 400;
/// What a step that the nodes run is likely to cost, with loading the variables again, in the units of `Body::weight`.
const LIKELY_COST_OF_STEP: i64 = 10;
/// The same for a speculation, which needs the numbers written back.
const COST_OF_SPECULATION: i64 = 6;

pub struct Planner<'a> {
    pub rt: &'a Runtime,
    pub env: Env,
    layout: &'a Layout,
    /// For a recursion, the number of its closure's layout.
    pub own_layout: Option<u64>,
    pub variables: Vec<Variable>,
    steps: Vec<Step>,
    speculations: Vec<Speculation>,
    for_count: usize,
    pub temporary_count: usize,
    /// The variables of the step that is being planned, and the numbers that it assigns to.
    pub used: Vec<usize>,
    pub assigned: Vec<usize>,
    /// The names of the vectors and lists that inlined closures are given.
    pub passed: Vec<Sexp>,
    left_to_nodes: Vec<Sexp>,
    /// How many loops the step is in.
    depth: usize,
}

/// The weight of one loop's machine code, and how many statements that run in every turn have none.
#[derive(Default)]
struct Tally {
    compiled: i64,
    left: i64,
    has_loop: bool,
    /// The variables of the statements that run in every turn.
    certain: Vec<usize>,
}

pub fn plan(rt: &Runtime, layout: &Layout, env: Env, call: Sexp) -> Result<Program, LoopOutcome<'static>> {
    if rt.heap.placer().is_some() {
        return Err(LoopOutcome::Refused("the checking mode is on"));
    }
    let mut planner = Planner::new(rt, layout, env);
    let root = match planner.a_loop(call) {
        _ if planner.steps.len() > MOST_STEPS => return Err(LoopOutcome::Refused("it is too long")),
        Some(Statement::For { turns, .. }) => Root::For(turns),
        Some(Statement::While { test, body }) => Root::While(test, body),
        _ => return Err(LoopOutcome::MostlyLeft(planner.left_to_nodes.first().copied().unwrap_or(call))),
    };
    Ok(planner.finish(root))
}

/// The program of a closure of `env` that calls itself.
pub fn plan_recursion(rt: &Runtime, layout: &Layout, env: Env, formals: Sexp, source: Sexp) -> Option<Program> {
    let has_dots = layout.names.iter().any(|name| name.is(Known::Dots));
    (rt.heap.placer().is_none() && !has_dots).then_some(())?;
    let (mut planner, formal_count) = (Planner::new(rt, layout, env), formals.len());
    (planner.own_layout, planner.temporary_count) = (Some(layout.number), formal_count);
    let mut lowering = planner.lowering();
    let ir = lowering.tail(source);
    let body = planner.body_of(Site::of_recursion(lowering, formal_count), &ir)?;
    (body.recurses() && body.can_be_eager(formal_count)).then(|| planner.finish(Root::Recursion { formal_count, body }))
}

impl<'a> Planner<'a> {
    fn new(rt: &'a Runtime, layout: &'a Layout, env: Env) -> Self {
        let (variables, steps, speculations, used, assigned, passed, left_to_nodes) = Default::default();
        let (own_layout, for_count, temporary_count, depth) = (None, 0, 0, 0);
        Self {
            rt,
            env,
            layout,
            own_layout,
            variables,
            steps,
            speculations,
            for_count,
            temporary_count,
            used,
            assigned,
            passed,
            left_to_nodes,
            depth,
        }
    }

    fn finish(self, root: Root) -> Program {
        let Self { variables, steps, for_count, speculations, left_to_nodes, .. } = self;
        Program { root, variables, steps, for_count, speculations, left_to_nodes }
    }

    pub fn finder(&self) -> Finder<'_> {
        Finder { rt: self.rt, env: self.env, variables: &self.variables }
    }

    fn lowering(&self) -> Lowering<'a> {
        Lowering::new(self.rt, self.layout, self.env)
    }

    fn site(&self) -> Site<'a> {
        Site::of_loop(self.lowering())
    }

    /// Runs `plan`, and forgets the variables that it added if it fails.
    pub fn attempt<T>(&mut self, plan: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let (before, used, assigned) = (self.variables.clone(), self.used.len(), self.assigned.len());
        let speculations = self.speculations.len();
        let planned = plan(self);
        if planned.is_none() {
            self.speculations.truncate(speculations);
            self.variables = before;
            self.used.truncate(used);
            self.assigned.truncate(assigned);
        }
        planned
    }

    /// The number of the variable for one mention of a name, unless that clashes with another mention.
    pub fn variable(&mut self, symbol: Sexp, field: Option<Sexp>, kind: Kind, start: Start) -> Option<usize> {
        let is_same = |known: &Variable| match kind.is_data() {
            true => known.symbol == symbol && known.field == field && known.kind.is_data(),
            false => (known.symbol, known.kind, &known.starts[..]) == (symbol, kind, &[start][..]),
        };
        // An unboxed number has no fields.
        let is_rival = |known: &Variable| {
            known.symbol == symbol && known.kind.is_data() && (known.kind == Kind::Number) != (kind == Kind::Number)
        };
        let is_seed = field.unwrap_or(symbol).is(Known::RandomSeed);
        (!kind.is_data() || !(is_seed || self.variables.iter().any(is_rival))).then_some(())?;
        let number = self.variables.iter().position(is_same).unwrap_or(self.variables.len());
        if let Some(known) = self.variables.get(number) {
            let (finder, first) = (self.finder(), known.starts[0]);
            let is_local = |start| matches!(start, Start::Own | Start::Frame);
            let agree = (is_local(first) && is_local(start))
                || finder.binding_from(first, symbol) == finder.binding_from(start, symbol);
            (known.kind == kind && agree).then_some(())?;
        } else {
            self.variables.push(Variable {
                symbol,
                field,
                kind,
                starts: Vec::new(),
                slot: None,
                is_written: false,
                needs_no_names: false,
                is_passed: false,
            });
        }
        self.variables[number].is_passed |= self.passed.contains(&symbol);
        let starts = &mut self.variables[number].starts;
        if !starts.contains(&start) {
            starts.push(start);
        }
        self.used.push(number);
        Some(number)
    }

    /// The number of a speculation for a call, if that now gives the kind of value that is `wanted`.
    pub fn speculation(&mut self, site: &Site, ir: &Ir, wanted: fn(Value) -> bool) -> Option<usize> {
        // It reads the frame, which has no variables of inlined closures, and no assignments of an unfinished step.
        let is_call = matches!(ir, Ir::Primitive { .. } | Ir::Call { .. });
        (is_call && !site.is_inlined() && self.assigned.is_empty()).then_some(())?;
        let speculation = Speculator::new(self.lowering()).build(ir)?;
        speculation.run(&Scope::new(self.rt, self.env)).filter(|&value| wanted(value))?;
        self.speculations.push(speculation);
        Some(self.speculations.len() - 1)
    }

    /// Ends the step that was being planned.
    fn step(&mut self, job: Job) -> usize {
        let (variables, assigned) = (std::mem::take(&mut self.used), std::mem::take(&mut self.assigned));
        self.steps.push(Step { job, code: OnceCell::new(), variables, assigned, is_in_loop: self.depth > 0 });
        self.steps.len() - 1
    }

    fn count(&mut self, is_compiled: bool, source: Sexp, tally: &mut Tally, is_certain: bool) {
        tally.compiled += if is_compiled { 1 + self.used.len() as i64 } else { 0 };
        tally.left += i64::from(!is_compiled && is_certain);
        tally.certain.extend(self.used.iter().filter(|_| is_certain));
        self.left_to_nodes.extend((!is_compiled).then_some(source));
    }

    fn test(&mut self, ir: Ir, call: Sexp, tally: &mut Tally, is_certain: bool) -> Test {
        let site = self.site().without_names();
        let condition = self.attempt(|planner| planner.expression(&site, &ir));
        self.count(condition.is_some(), call.cadr(), tally, is_certain);
        Test { step: self.step(Job::Test(ir, call)), condition }
    }

    /// `is_certain` says whether it runs in every turn.
    fn statements(&mut self, ir: Ir, tally: &mut Tally, is_certain: bool) -> Vec<Statement> {
        vec![match ir {
            _ if self.steps.len() > MOST_STEPS => return Vec::new(),
            Ir::Constant(_) => return Vec::new(),
            Ir::Later(later) => return self.statements(self.lowering().resume(later), tally, is_certain),
            Ir::Block(all) => return all.into_iter().flat_map(|ir| self.statements(ir, tally, is_certain)).collect(),
            Ir::If { call, test, yes, no } => Statement::If {
                test: self.test(*test, call, tally, is_certain),
                yes: self.statements(*yes, tally, false),
                no: no.map_or(Vec::new(), |no| self.statements(*no, tally, false)),
            },
            Ir::Builtin { callee, .. } if callee.guard.is_none() && callee.builtin.name == "break" => Statement::Break,
            Ir::Builtin { callee, .. } if callee.guard.is_none() && callee.builtin.name == "next" => Statement::Next,
            _ => {
                if let Ir::For { call, .. } | Ir::While { call, .. } = ir
                    && let Some(inner) = self.inner_loop(call)
                {
                    tally.has_loop = true;
                    return vec![inner];
                }
                let site = self.site();
                let action = self.attempt(|planner| planner.action(&site, &ir));
                self.count(action.is_some(), ir.source(), tally, is_certain);
                Statement::Simple { step: self.step(Job::Run(ir)), action }
            }
        }]
    }

    fn inner_loop(&mut self, call: Sexp) -> Option<Statement> {
        let (steps, left) = (self.steps.len(), self.left_to_nodes.len());
        let planned = self.attempt(|planner| planner.a_loop(call));
        if planned.is_none() && self.steps.len() <= MOST_STEPS {
            self.steps.truncate(steps);
            self.left_to_nodes.truncate(left);
        }
        planned
    }

    /// `None` if the nodes would run most of it.
    fn a_loop(&mut self, call: Sexp) -> Option<Statement> {
        let mut tally = Tally::default();
        match self.lowering().expression(call) {
            Ir::While { test, body, .. } => {
                let test = test.map(|test| self.test(*test, call, &mut tally, true));
                Some(Statement::While { test, body: self.body(*body, tally)? })
            }
            Ir::For { variable, sequence, body, .. } => {
                let (site, number, symbol) = (self.site(), self.for_count, variable.symbol);
                self.for_count += 1;
                let is_root = self.depth == 0;
                let range = self.attempt(|planner| planner.range(&site, &sequence).filter(|_| !is_root));
                let step = self.step(Job::Begin { sequence: *sequence, call, number, symbol });
                let string = self.attempt(|planner| planner.string(symbol, None, Start::Own));
                let variable = string.or_else(|| self.variable(symbol, None, Kind::Number, Start::Own))?;
                self.variables[variable].is_written = true;
                self.assigned.push(variable);
                let advance = self.step(Job::Advance { number, symbol });
                tally.compiled += 1;
                tally.certain.push(variable);
                let turns = Turns { number, variable, step: advance, body: self.body(*body, tally)? };
                Some(Statement::For { step, range, turns })
            }
            _ => None,
        }
    }

    fn body(&mut self, ir: Ir, mut tally: Tally) -> Option<Body> {
        self.depth += 1;
        let speculations_before = self.speculations.len();
        let statements = self.statements(ir, &mut tally, true);
        let speculated = (self.speculations.len() - speculations_before) as i64;
        self.depth -= 1;
        let is_forced = self.rt.compiled.policy.get() == Policy::Always && tally.compiled > 0;
        let cost = LIKELY_COST_OF_STEP * tally.left + COST_OF_SPECULATION * speculated;
        let is_worthwhile = is_forced || tally.has_loop || tally.compiled > cost;
        let steady = if tally.has_loop || tally.left > 0 { Vec::new() } else { self.with_tags(&tally.certain) };
        is_worthwhile.then(|| Body { statements, weight: tally.compiled.max(1), pause: self.step(Job::Pause), steady })
    }

    /// Those of some variables that now hold a number, and its tag.
    fn with_tags(&self, wanted: &[usize]) -> Vec<(usize, u64)> {
        let with_tag = |(number, variable): (usize, &Variable)| {
            (variable.kind == Kind::Number && wanted.contains(&number)).then_some(())?;
            let value = self.finder().binding(variable)?.value_at_hand()?;
            unboxed(value).map(|_| (number, tag::of(value.ty())))
        };
        self.variables.iter().enumerate().filter_map(with_tag).collect()
    }
}
