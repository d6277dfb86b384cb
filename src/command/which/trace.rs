//! `rsub which`: the path that an expression takes through methods, primitives, kernels and native routines.

use crate::command::CommandState;
use crate::command::Session;
use crate::eval::{LoopOutcome, Runtime, Stream};
use crate::guard::Result;
use crate::heap::{Closure, Sexp, Type};
use crate::native;
use crate::native::NativeCall;
use crate::object::Tagged;
use crate::syntax::deparse_line;
use std::cell::RefCell;

/// The steps that were seen, in order. Each is listed once, with how often it was taken.
#[derive(Default)]
pub struct Trace {
    generic: RefCell<String>,
    steps: RefCell<Vec<(String, String, usize)>>,
}

impl Trace {
    fn note(rt: &Runtime, title: String, details: impl FnOnce() -> String) {
        let trace = &CommandState::of(rt).trace;
        let known = trace.steps.borrow().iter().position(|step| step.0 == title);
        match known {
            Some(index) => trace.steps.borrow_mut()[index].2 += 1,
            None => {
                let details = details();
                trace.steps.borrow_mut().push((title, details, 1));
            }
        }
    }
}

impl Session {
    /// Runs `code`, and prints the path that its last expression took. Gives the exit status.
    pub fn which(&self, code: &str) -> i32 {
        self.conclude("", |rt| {
            let expressions = crate::syntax::parse(&rt.heap, code)?;
            let Some((&last, earlier)) = expressions.split_last() else { bail!("there is no code to run") };
            earlier.iter().try_for_each(|&expression| rt.eval(expression, rt.heap.global_env).map(drop))?;
            native::Calls::of(rt).watcher.set(Some(note_routine));
            // A failing call has a path too, and it may be why the user is asking.
            rt.finally(|| follow(rt, last), || report(rt, last))
        })
    }
}

fn follow(rt: &Runtime, expression: Sexp) -> Result<()> {
    let (env, mut call) = (rt.heap.global_env, expression);
    if call.ty() == Type::Language {
        let head = call.car();
        let function = if head.ty() == Type::Symbol { rt.find_function(env, head)? } else { rt.eval(head, env)? };
        let name = deparse_line(&rt.heap, if head.ty() == Type::Language { head.caddr() } else { head });
        let name = name.trim_matches('`');
        let is_operator = function.ty() == Type::Builtin
            && !call.cdr().cars().any(|code| code == Sexp::MISSING)
            && !["$", "@"].contains(&name);
        let mut operands = Vec::new();
        if is_operator {
            for Tagged { tag, value } in call.cdr().tagged() {
                operands.push(Tagged::new(tag, rt.eval(value, env)?.frozen()));
            }
            call = rt
                .heap
                .language(head, operands.iter().map(|operand| Tagged::new(operand.tag, rt.heap.quoted(operand.value))));
        }
        Trace::note(rt, describe_function(rt, name, function), || describe_arguments(rt, "operand", &operands));
        CommandState::of(rt).trace.generic.replace(name.to_owned());
        rt.observer.set(Some(&MethodWatcher));
        let value = rt.eval(call, env)?;
        if let [x, y] = operands[..]
            && CommandState::of(rt).trace.steps.borrow().iter().all(|step| !step.0.starts_with("S3"))
        {
            note_kernel(rt, name, function, x.value, y.value);
        }
        call = rt.heap.quoted(value);
    }
    let value = rt.eval(call, env)?;
    Trace::note(rt, format!("result {}", describe(rt, value)), String::new);
    Ok(())
}

fn report(rt: &Runtime, expression: Sexp) -> Result<()> {
    let mut text = deparse_line(&rt.heap, expression) + "\n";
    for (title, details, count) in CommandState::of(rt).trace.steps.take() {
        let times = if count > 1 { format!(", {count} times") } else { String::new() };
        text += &format!("  {title}{times}\n{details}");
    }
    rt.write(Stream::Output, text)
}

fn describe(rt: &Runtime, x: Sexp) -> String {
    let extents: Vec<_> = x.dim().iter().map(i32::to_string).collect();
    let size = if extents.is_empty() { x.len().to_string() } else { extents.join(" x ") };
    let class =
        x.class().non_nil().map(|class| format!(" of class {}", rt.heap.as_chars(class).text())).unwrap_or_default();
    if x.ty().is_vector() { format!("{}[{size}]{class}", x.ty()) } else { format!("{}{class}", x.ty()) }
}

fn describe_arguments(rt: &Runtime, role: &str, args: &[Tagged]) -> String {
    let line = |(index, arg): (usize, &Tagged)| {
        let name = arg.tag.non_nil().map(|tag| format!(" ({})", tag.name())).unwrap_or_default();
        format!("    {role} {}{name}: {}\n", index + 1, describe(rt, arg.value))
    };
    args.iter().enumerate().map(line).collect()
}

fn describe_function(rt: &Runtime, name: &str, function: Sexp) -> String {
    if function.ty() != Type::Closure {
        return format!("primitive {name}");
    } else if rt.builtin(function).is_some() {
        return format!("function {name}, built into rsub");
    }
    match rt.heap.namespace_spec(rt.heap.top_env(Closure::of(function).env(), Sexp::NIL)) {
        Some(spec) => format!("R function {name} of the package {}", spec.elt(0).text()),
        None => format!("R function {name}"),
    }
}

struct MethodWatcher;

impl crate::eval::Observer for MethodWatcher {
    fn method(&self, rt: &Runtime, generic: &str, name: Sexp, method: Sexp) {
        if *CommandState::of(rt).trace.generic.borrow() == generic {
            Trace::note(rt, format!("S3 method: {}", describe_function(rt, name.name(), method)), String::new);
        }
    }

    fn hot_loop(&self, rt: &Runtime, call: Sexp, outcome: LoopOutcome) {
        let shown = |code: Sexp| {
            let text = rt.heap.services.deparse(&rt.heap, code);
            text.lines().next().unwrap_or_default().trim_end_matches([' ', '{']).chars().take(80).collect::<String>()
        };
        let (verdict, details) = match outcome {
            LoopOutcome::Compiled(left) => (
                "in machine code",
                left.iter().map(|&code| format!("    calls the runtime for {}\n", shown(code))).collect(),
            ),
            LoopOutcome::MostlyLeft(code) => {
                ("not compiled", format!("    most of it needs the runtime, starting with {}\n", shown(code)))
            }
            LoopOutcome::Refused(reason) => ("not compiled", format!("    {reason}\n")),
        };
        Trace::note(rt, format!("loop {}: {verdict}", shown(call)), || details);
    }
}

fn note_kernel(rt: &Runtime, name: &str, function: Sexp, x: Sexp, y: Sexp) {
    let Some(kernel) = crate::base::kernel_for(name, x, y) else { return };
    let (short, long) = (x.len().min(y.len()), x.len().max(y.len()));
    let recycling = match short {
        0 => "none, since an operand is empty".into(),
        _ if short == long => "none".into(),
        _ => {
            let warning = if long % short == 0 { "" } else { ", which is not a whole number of times" };
            format!("operand {} is recycled from {short} to {long}{warning}", if x.len() == short { 1 } else { 2 })
        }
    };
    Trace::note(rt, format!("recycling: {recycling}"), String::new);
    let kernel = format!(
        "kernel {}, {}, {}:{}",
        kernel.name,
        kernel.instructions.name(),
        kernel.location.file(),
        kernel.location.line()
    );
    let is_short = long <= crate::base::math::SHORT
        && rt.builtin(function).is_some_and(|builtin| builtin.takes_fast_path(&rt.heap, x, y));
    Trace::note(
        rt,
        if is_short { format!("short operands are computed inline; longer ones use the {kernel}") } else { kernel },
        String::new,
    );
}

fn note_routine(rt: &Runtime, call: &NativeCall) {
    let name = call.routine.map_or("(an address)", |routine| &routine.name);
    let library = call.routine.and_then(|routine| rt.libraries.named(&routine.library));
    let library =
        library.map(|dll| format!(" in {}", dll.path.file_name().unwrap_or_default().display())).unwrap_or_default();
    Trace::note(rt, format!("native routine {name}{library}, through {}", call.convention.name()), || {
        format!("    R name: {}\n{}", r_name(rt, call), describe_arguments(rt, "argument", call.args))
    });
}

/// The variable of the calling package that holds the routine, or else what the call says.
fn r_name(rt: &Runtime, call: &NativeCall) -> String {
    let bindings = rt.heap.bindings(rt.heap.top_env(call.env, Sexp::NIL));
    let held = bindings.iter().find(|binding| binding.stored() == call.symbol);
    deparse_line(&rt.heap, held.map_or(call.call.cadr(), |binding| binding.symbol()))
}
