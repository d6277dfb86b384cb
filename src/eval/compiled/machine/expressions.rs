//! Planning one step's machine code, from the typed cases of builtins and the bodies of small closures.

use super::planning::Planner;
use super::program::{Action, Expression, Instruction, Kind, LONGEST_COPY, Range, Start, Text, tag, word};
use super::variables::{is_readable, unboxed};
use crate::eval::compiled::ir::{Argument, Callee, Ir, Level, Variable};
use crate::eval::compiled::lower::{DistributionCall, Lowering, is_plain};
use crate::eval::compiled::unit_of;
use crate::eval::{Builtin, Connective, Matched, Op, TaggedList, Test, match_arguments};
use crate::heap::{Closure, HIDDEN_BIT, Known, Sexp, Type};
use crate::numeric::kernel::Comparison;

const DEEPEST_INLINING: usize = 4;
/// Inlining stops once a program has this many temporaries.
const MOST_TEMPORARIES: usize = 600;

/// A `switch` is compiled to a chain of tests, so it may have only this many arms.
const MOST_ARMS: usize = 16;

/// A name, the field of it that is meant, and where it is looked up from.
type Place = (Sexp, Option<Sexp>, Start);

/// Where some code stands: in the loop itself, or in a closure that is inlined.
#[derive(Clone)]
pub struct Site<'a> {
    lowering: Lowering<'a>,
    start: Start,
    /// The temporary that holds each variable of an inlined closure, by slot.
    locals: Vec<Option<usize>>,
    /// The caller's vector or list that each of its formals stands for.
    aliases: Vec<Option<Place>>,
    /// Whether `missing` is true of each of its formals, where that is known.
    omitted: Vec<bool>,
    /// Its formals, until it assigns to a variable, and otherwise `NULL`.
    defaults: Sexp,
    /// Whether the code runs whenever its step does. Only such code can assign.
    is_certain: bool,
    /// Whether anything could see the names of the code's value. A condition or a subscript has no use for them.
    needs_names: bool,
    depth: usize,
}

impl<'a> Site<'a> {
    pub fn of_loop(lowering: Lowering<'a>) -> Self {
        let (locals, aliases, omitted) = Default::default();
        let (start, defaults) = (Start::Frame, Sexp::NIL);
        Self { lowering, start, locals, aliases, omitted, defaults, is_certain: true, needs_names: true, depth: 0 }
    }

    pub fn without_names(&self) -> Self {
        Self { needs_names: false, ..self.clone() }
    }

    fn with_names(&self) -> Self {
        Self { needs_names: true, ..self.clone() }
    }

    /// The body of a recursion, which is like one that is inlined, but may assign to nothing outside.
    pub fn of_recursion(lowering: Lowering<'a>, formal_count: usize) -> Self {
        let locals = (0..lowering.layout.names.len()).map(|slot| (slot < formal_count).then_some(slot)).collect();
        Self { locals, is_certain: false, depth: 1, ..Self::of_loop(lowering) }
    }

    fn is_inlined(&self) -> bool {
        self.depth > 0
    }

    /// Where a name that is no variable of an inlined closure is looked up from.
    fn start_of(&self, variable: Variable) -> Option<Start> {
        let is_own = self.is_inlined() && (variable.slot.is_some() || variable.symbol.name_bit() == HIDDEN_BIT);
        (!is_own).then_some(self.start)
    }

    fn alias(&self, variable: Variable) -> Option<Place> {
        *self.aliases.get(usize::from(variable.slot?))?
    }

    fn place_of(&self, variable: Variable) -> Option<Place> {
        self.alias(variable).or_else(|| Some((variable.symbol, None, self.start_of(variable)?)))
    }

    fn start_of_target(&self, inherits: bool) -> Option<Start> {
        match (self.is_inlined(), inherits) {
            (false, false) => Some(Start::Own),
            (false, true) => Some(Start::Outside),
            (true, true) => Some(self.start),
            (true, false) => None,
        }
    }
}

fn logical(truth: bool) -> Expression {
    Expression::Constant(u8::from(truth).into(), tag::LOGICAL)
}

fn choice(test: Expression, yes: Expression, no: Expression) -> Expression {
    Expression::If(Box::new([test, yes, no]))
}

/// The values of arguments that have no tags.
fn untagged(arguments: &[Argument]) -> Option<Vec<&Ir>> {
    arguments.iter().map(|argument| argument.tag.is_nil().then_some(&argument.value)).collect()
}

fn is_gap(argument: &Argument) -> bool {
    matches!(argument.value, Ir::Constant(value) if value == Sexp::MISSING)
}

/// The symbol in `x$name`, if it is one that can be compared by its address.
fn field_name(arguments: &[Argument]) -> Option<Sexp> {
    match untagged(arguments)?[..] {
        [&Ir::Constant(name)] if name.ty() == Type::Symbol && name.printname().is_ascii() => Some(name),
        _ => None,
    }
}

impl Planner<'_> {
    pub fn action(&mut self, site: &Site, ir: &Ir) -> Option<Action> {
        if let Ir::Assign { variable, inherits, value, .. } = ir
            && let Some(action) = self.attempt(|planner| planner.overwrite(site, variable.symbol, *inherits, value))
        {
            return Some(action);
        }
        let Ir::Replace { variable, inherits, levels, value, .. } = ir else {
            return self.expression(site, ir).map(Action::Evaluate);
        };
        let op_of = |callee: Option<Callee>| {
            let builtin = callee.filter(|callee| callee.guard.is_none())?.builtin;
            builtin.op.or(builtin.replaces)
        };
        let is_field = |level: &Level| matches!(op_of(level.setter), Some(Op::Member));
        let (field, last) = match &levels[..] {
            [whole] if is_field(whole) => (Some(field_name(&whole.arguments)?), None),
            [last] => (None, Some(last)),
            [whole, last] if is_field(whole) && op_of(whole.getter).is_some() => {
                (Some(field_name(&whole.arguments)?), Some(last))
            }
            _ => return None,
        };
        if let Some(last) = last.filter(|last| last.arguments.iter().any(is_gap)) {
            matches!(op_of(last.setter)?, Op::Subset).then_some(())?;
            let matrix = self.numbers(variable.symbol, field, site.start_of_target(*inherits)?, false)?;
            return self.line(site, matrix, &last.arguments, value);
        }
        let site = &if last.is_some() { site.without_names() } else { site.clone() };
        let text = self.attempt(|planner| planner.text(site, value));
        let number = if text.is_none() { self.expression(site, value) } else { None };
        let (vector, ty) = self.vector(variable.symbol, field, site.start_of_target(*inherits)?, last.is_none())?;
        let subscripts = match last {
            Some(last) if matches!(op_of(last.setter)?, Op::Subset | Op::Element) => {
                self.subscripts(site, vector, &last.arguments)?
            }
            Some(_) => return None,
            None => Vec::new(),
        };
        self.variables[vector].is_written = true;
        if ty == Type::String && last.is_some() {
            return Some(Action::StoreText { vector, subscripts, value: text? });
        }
        (tag::of(ty) != tag::NONE).then_some(Action::Store { vector, subscripts, value: number? })
    }

    /// An assignment of a string or a short vector, which can reuse the variable's own.
    fn overwrite(&mut self, site: &Site, symbol: Sexp, inherits: bool, value: &Ir) -> Option<Action> {
        let start = site.start_of_target(inherits)?;
        let Ir::Variable(source) = value else {
            let value = self.text(site, value).filter(|text| matches!(text, Text::Element(..)))?;
            return Some(Action::StoreText {
                vector: self.string(symbol, None, start)?,
                subscripts: Vec::new(),
                value,
            });
        };
        let from = self.numbers(source.symbol, None, site.start_of(*source)?, false)?;
        let to = self.numbers(symbol, None, start, false)?;
        let is_short = |variable| self.value_now(variable).is_some_and(|x| (2..=LONGEST_COPY).contains(&x.len()));
        (is_short(from) && is_short(to)).then_some(Action::Copy { from, to })
    }

    /// `matrix[index, ] <- c(...)`, or the same for a column.
    fn line(&mut self, site: &Site, matrix: usize, subscripts: &[Argument], value: &Ir) -> Option<Action> {
        let Ir::Primitive { callee, arguments, .. } = value else { return None };
        (callee.builtin.name == "c" && !arguments.is_empty()).then_some(())?;
        let values = untagged(arguments)?.into_iter().map(|ir| self.expression(site, ir)).collect::<Option<_>>()?;
        let [row, column] = untagged(subscripts)?[..] else { return None };
        let is_row = is_gap(&subscripts[1]);
        let index = self.expression(site, if is_row { row } else { column })?;
        self.variables[matrix].is_written = true;
        Some(Action::StoreLine { matrix, is_row, index: self.guarded(site, *callee, index)?, values })
    }

    /// A constant string, a variable or a field that holds one, or an element of a character vector.
    fn text(&mut self, site: &Site, ir: &Ir) -> Option<Text> {
        if let Some((symbol, field, start)) = Self::place(site, ir) {
            return Some(Text::Element(self.string(symbol, field, start)?, Vec::new()));
        }
        let (callee, arguments) = match ir {
            Ir::Constant(value) => return value.bare(Type::String).map(Text::Constant),
            Ir::Primitive { callee, arguments, .. } if callee.guard.is_none() => (callee, arguments),
            _ => return None,
        };
        let (first, others) = arguments.split_first().filter(|(first, _)| first.tag.is_nil())?;
        matches!(callee.builtin.name, "[" | "[[").then_some(())?;
        let (symbol, field, start) = Self::place(site, &first.value)?;
        let (vector, _) = self.vector(symbol, field, start, false).filter(|found| found.1 == Type::String)?;
        if callee.builtin.name == "[" && site.needs_names {
            self.require_no_names(vector)?;
        }
        Some(Text::Element(vector, self.subscripts(site, vector, others)?))
    }

    /// The sequence of a `for`, if it is one that needs no vector.
    pub fn range(&mut self, site: &Site, ir: &Ir) -> Option<Range> {
        let Ir::Primitive { callee, arguments, .. } = ir else { return None };
        let one = || Expression::Constant(1.0, tag::INTEGER);
        let (from, to) = match (callee.builtin.name, &untagged(arguments)?[..]) {
            (":", [from, to]) => (self.expression(site, from)?, self.expression(site, to)?),
            ("seq_len", [count]) => (one(), self.expression(site, count)?),
            ("seq_along", [vector]) => (one(), self.size(site, vector, word::LENGTH)?),
            _ => return None,
        };
        Some(Range { from, to: self.guarded(site, *callee, to)?, may_descend: callee.builtin.name == ":" })
    }

    pub fn expression(&mut self, site: &Site, ir: &Ir) -> Option<Expression> {
        match ir {
            Ir::Constant(value) => Some(Expression::Constant(unboxed(*value)?, tag::of(value.ty()))),
            Ir::Variable(variable) if site.alias(*variable).is_some() => None,
            Ir::Variable(Variable { slot: Some(slot), .. }) if site.is_inlined() => {
                site.locals[usize::from(*slot)].map(Expression::Temporary).or_else(|| self.default(site, *slot))
            }
            Ir::Variable(variable) => self.number(variable.symbol, site.start_of(*variable)?).map(Expression::Number),
            Ir::Later(later) => self.expression(site, &site.lowering.resume(*later)),
            Ir::Parenthesis(inner) => self.expression(site, inner),
            Ir::If { test, yes, no: Some(no), .. } => {
                let test = self.expression(&site.without_names(), test)?;
                let (yes, no) = (self.branch(site, yes), self.branch(site, no));
                yes.as_ref().or(no.as_ref())?;
                Some(choice(test, yes.unwrap_or(Expression::Decline), no.unwrap_or(Expression::Decline)))
            }
            Ir::Switch { call, selector, arms } if !arms.is_empty() => self.switch(site, *call, selector, arms),
            Ir::Connective { op, operands, .. } => {
                let site = &site.without_names();
                let (x, y) = (self.expression(site, &operands[0])?, self.branch(site, &operands[1])?);
                let y = choice(y, logical(true), logical(false));
                Some(if *op == Connective::Or { choice(x, logical(true), y) } else { choice(x, y, logical(false)) })
            }
            Ir::Assign { variable, inherits, value, .. } if site.is_certain => {
                let value = self.expression(&site.with_names(), value)?;
                let number = self.number(variable.symbol, site.start_of_target(*inherits)?)?;
                self.variables[number].is_written = true;
                self.assigned.push(number);
                Some(Expression::Assign(number, value.into()))
            }
            &Ir::Missing { callee, slot, .. } => {
                self.guarded(site, callee, logical(*site.omitted.get(usize::from(slot))?))
            }
            Ir::Primitive { callee, arguments, .. } => {
                let value = self.primitive(site, ir, callee.builtin, arguments)?;
                self.guarded(site, *callee, value)
            }
            Ir::Call { call, head } => match **head {
                Ir::Variable(name) => self.call(site, *call, name),
                _ => None,
            },
            _ => None,
        }
    }

    /// A default is computed at each use, so it may depend only on the other formals, and those as they were given.
    fn default(&mut self, site: &Site, slot: u8) -> Option<Expression> {
        let (code, first_used) = (site.defaults.cars().nth(slot.into())?, self.used.len());
        let inner = Site { defaults: Sexp::NIL, ..site.clone() };
        let value = self.branch(&inner, &site.lowering.clone().expression(code))?;
        let reads_data = self.used[first_used..].iter().any(|&used| self.variables[used].kind.is_data());
        (!reads_data && !value.draws()).then_some(value)
    }

    fn branch(&mut self, site: &Site, ir: &Ir) -> Option<Expression> {
        let site = Site { is_certain: false, ..site.clone() };
        self.attempt(|planner| planner.expression(&site, ir))
    }

    fn new_temporary(&mut self) -> Option<usize> {
        self.temporary_count += 1;
        (self.temporary_count <= MOST_TEMPORARIES).then_some(self.temporary_count - 1)
    }

    /// A variable that holds a single number, or has no value yet.
    fn number(&mut self, symbol: Sexp, start: Start) -> Option<usize> {
        let value = self.finder().binding_from(start, symbol).and_then(|binding| binding.value_at_hand());
        let is_number = |x: Sexp| x.bare_scalar_type().is_some_and(|ty| tag::of(ty) != tag::NONE);
        // A local variable that is not yet assigned may have the name of a function outside.
        value.is_none_or(|x| is_number(x) || (x.ty().is_function() && start == Start::Frame)).then_some(())?;
        self.variable(symbol, None, Kind::Number, start)
    }

    /// A variable or a field that holds a vector.
    fn vector(&mut self, symbol: Sexp, field: Option<Sexp>, start: Start, is_single: bool) -> Option<(usize, Type)> {
        // `x[i] <- v` copies a variable from outside into the frame first.
        let binding = self.finder().binding_from(if start == Start::Own { Start::Frame } else { start }, symbol)?;
        let value = self.finder().object(binding, field).map(|found| found.value).filter(|&x| is_readable(x))?;
        (!is_single || value.bare_scalar_type().is_some()).then_some(())?;
        let kind = if is_single { Kind::Boxed(value.ty()) } else { Kind::Vector(value.ty()) };
        Some((self.variable(symbol, field, kind, start)?, value.ty()))
    }

    fn numbers(&mut self, symbol: Sexp, field: Option<Sexp>, start: Start, is_single: bool) -> Option<usize> {
        self.vector(symbol, field, start, is_single).filter(|found| tag::of(found.1) != tag::NONE).map(|found| found.0)
    }

    /// A variable or a field that holds a single string.
    pub fn string(&mut self, symbol: Sexp, field: Option<Sexp>, start: Start) -> Option<usize> {
        self.vector(symbol, field, start, true).filter(|found| found.1 == Type::String).map(|found| found.0)
    }

    fn value_now(&self, vector: usize) -> Option<Sexp> {
        let (finder, variable) = (self.finder(), &self.variables[vector]);
        Some(finder.object(finder.binding(variable)?, variable.field)?.value)
    }

    /// For `[`, which would keep them.
    fn require_no_names(&mut self, vector: usize) -> Option<()> {
        self.variables[vector].needs_no_names = true;
        self.value_now(vector).is_none_or(|x| x.names().is_nil()).then_some(())
    }

    /// The name, the field and the start of `x` or `x$field`.
    fn place(site: &Site, ir: &Ir) -> Option<Place> {
        match ir {
            Ir::Variable(variable) => site.place_of(*variable),
            Ir::Primitive { callee, arguments, .. } if callee.builtin.name == "$" && callee.guard.is_none() => {
                let (Argument { tag, value: Ir::Variable(whole) }, rest) = arguments.split_first()? else {
                    return None;
                };
                let (symbol, None, start) = site.place_of(*whole)? else { return None };
                Some((symbol, Some(field_name(rest).filter(|_| tag.is_nil())?), start))
            }
            _ => None,
        }
    }

    /// `which` is one of a vector's words.
    fn size(&mut self, site: &Site, ir: &Ir, which: usize) -> Option<Expression> {
        let (symbol, field, start) = Self::place(site, ir)?;
        let vector = self.vector(symbol, field, start, false)?.0;
        let has_it = which == word::LENGTH || self.value_now(vector).is_some_and(Sexp::is_matrix);
        has_it.then_some(Expression::Size(vector, which))
    }

    /// `dim(x)[1]` or `dim(x)[2]`, given the arguments of `dim` and the subscripts.
    fn extent(&mut self, site: &Site, arguments: &[Argument], subscripts: &[Argument]) -> Option<Expression> {
        let (&[matrix], &[&Ir::Constant(axis)]) = (&untagged(arguments)?[..], &untagged(subscripts)?[..]) else {
            return None;
        };
        match unboxed(axis).filter(|_| axis.ty() != Type::Logical)? {
            1.0 => self.size(site, matrix, word::ROWS),
            2.0 => self.size(site, matrix, word::COLUMNS),
            _ => None,
        }
    }

    fn subscripts(&mut self, site: &Site, vector: usize, arguments: &[Argument]) -> Option<Vec<Expression>> {
        let (site, subscripts) = (&site.without_names(), untagged(arguments)?);
        if let [only] = subscripts[..]
            && let Some(name) = self.attempt(|planner| planner.text(site, only))
        {
            return Some(vec![Expression::Position(vector, name)]);
        }
        (1..=2).contains(&subscripts.len()).then_some(())?;
        subscripts.into_iter().map(|ir| self.expression(site, ir)).collect()
    }

    fn guarded(&mut self, site: &Site, callee: Callee, value: Expression) -> Option<Expression> {
        let Some(name) = callee.guard else { return Some(value) };
        let guard = self.variable(name.symbol, None, Kind::Builtin(callee.function), site.start_of(name)?)?;
        Some(Expression::Guarded(guard, value.into()))
    }

    fn primitive(&mut self, site: &Site, ir: &Ir, builtin: &Builtin, arguments: &[Argument]) -> Option<Expression> {
        if builtin.name == ".Call" {
            return self.distribution(site, arguments);
        }
        let (op, (first, others)) = (builtin.op?, arguments.split_first()?);
        match op {
            Op::Length if others.is_empty() && first.tag.is_nil() => self.size(site, &first.value, word::LENGTH),
            Op::Member => {
                let (symbol, field, start) = Self::place(site, ir)?;
                Some(Expression::Element(self.numbers(symbol, field, start, true)?, Vec::new()))
            }
            Op::Subset | Op::Element if first.tag.is_nil() => {
                if let Ir::Primitive { callee, arguments, .. } = &first.value
                    && callee.builtin.name == "dim"
                {
                    let extent = self.extent(site, arguments, others)?;
                    return self.guarded(site, *callee, extent);
                }
                let (symbol, field, start) = Self::place(site, &first.value)?;
                let (vector, ty) = self.vector(symbol, field, start, false)?;
                if ty == Type::List && matches!(op, Op::Element) {
                    let has_numbers = self.value_now(vector)?.elts().iter().take(8).any(|&x| unboxed(x).is_some());
                    return has_numbers.then_some(Expression::Item(vector, self.subscripts(site, vector, others)?));
                }
                (tag::of(ty) != tag::NONE).then_some(())?;
                if matches!(op, Op::Subset) && site.needs_names {
                    self.require_no_names(vector)?;
                }
                Some(Expression::Element(vector, self.subscripts(site, vector, others)?))
            }
            _ => self.typed(site, builtin, &untagged(arguments)?),
        }
    }

    fn distribution(&mut self, site: &Site, arguments: &[Argument]) -> Option<Expression> {
        let DistributionCall { variable, routine, distribution, operands } =
            site.lowering.distribution_call(arguments)?;
        let guard = self.variable(variable.symbol, None, Kind::Routine(routine), site.start_of(variable)?)?;
        let operands = operands.into_iter().map(|ir| self.expression(site, ir)).collect::<Option<_>>()?;
        let draws = distribution.draws;
        let value = Expression::Guarded(guard, Expression::Distribution(distribution.into(), operands).into());
        if !draws {
            return Some(value);
        }
        // A recursion has no effects.
        self.own_layout.is_none().then_some(())?;
        let stream = self.variable(self.rt.heap.sym(Known::RandomSeed), None, Kind::Stream, Start::Frame)?;
        Some(Expression::Guarded(stream, value.into()))
    }

    fn typed(&mut self, site: &Site, builtin: &Builtin, operands: &[&Ir]) -> Option<Expression> {
        if let (Some(op @ Op::Extreme(_)), [earlier @ .., last], 3..) = (builtin.op, operands, operands.len()) {
            return Some(Expression::Typed(
                op,
                vec![self.typed(site, builtin, earlier)?, self.expression(site, last)?],
            ));
        }
        if let (Some(Op::Comparison(op @ (Comparison::Equal | Comparison::Unequal))), [x, y]) = (builtin.op, operands)
            && let Some(texts) = self.attempt(|planner| Some([planner.text(site, x)?, planner.text(site, y)?]))
        {
            let same = Expression::SameText(texts);
            return Some(if op == Comparison::Equal { same } else { Expression::Typed(Op::Not, vec![same]) });
        }
        let op = builtin.op.filter(|op| op.takes_numbers(operands.len()))?;
        let drops_names = matches!(op, Op::Convert(_) | Op::Test(Test::Is(_)));
        let site = &if drops_names { site.without_names() } else { site.clone() };
        let mut operands: Vec<_> = operands.iter().map(|ir| self.expression(site, ir)).collect::<Option<_>>()?;
        Some(match Instruction::named(builtin.name).filter(|_| operands.len() == 1) {
            Some(instruction) => Expression::Instruction(instruction, operands.pop()?.into()),
            None => Expression::Typed(op, operands),
        })
    }

    /// Where no arm is chosen it declines, since `NULL` is no number.
    fn switch(&mut self, site: &Site, call: Sexp, selector: &Ir, arms: &[Ir]) -> Option<Expression> {
        let written: TaggedList = call.cddr().tagged().collect();
        (arms.len() <= MOST_ARMS).then_some(())?;
        let bare = &Site { is_certain: false, ..site.without_names() };
        let by_name = self.attempt(|planner| planner.text(bare, selector)).is_some();
        let (position, mut chain) = (self.new_temporary()?, Expression::Decline);
        for (index, arm) in written.iter().enumerate().rev() {
            // An empty arm falls through, or is an error if it is chosen by its number.
            let chosen =
                if by_name { (index..arms.len()).find(|&at| written[at].value != Sexp::MISSING)? } else { index };
            let value = self.branch(site, &arms[chosen])?;
            let test = if !by_name {
                let number = Expression::Constant(index as f64 + 1.0, tag::INTEGER);
                Expression::Typed(Op::Comparison(Comparison::Equal), vec![Expression::Temporary(position), number])
            } else if arm.tag.is_nil() {
                (index + 1 == arms.len() && index > 0).then(|| logical(true))?
            } else {
                Expression::SameText([self.text(bare, selector)?, Text::Constant(arm.tag.printname())])
            };
            // A string is computed again for each test.
            chain = choice(Some(test).filter(|test| !test.draws())?, value, chain);
        }
        if by_name {
            return Some(chain);
        }
        let number = Expression::Typed(Op::Convert(Type::Integer), vec![self.expression(bare, selector)?]);
        Some(after(vec![(position, number)], chain))
    }

    fn call(&mut self, site: &Site, call: Sexp, name: Variable) -> Option<Expression> {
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
        let (place @ (symbol, field, start), finder) = (Self::place(site, argument)?, self.finder());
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

/// `last`, once each of some temporaries has its value.
fn after(values: Vec<(usize, Expression)>, last: Expression) -> Expression {
    values.into_iter().rfold(last, |later, (temporary, value)| Expression::Let(temporary, Box::new([value, later])))
}
