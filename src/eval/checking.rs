//! Turning the checking mode on, and running foreign code under it.

use super::{Runtime, Stream};
use crate::check::{Checker, Routine};
use crate::eval::sources;
use crate::guard::Result;
use crate::heap::{Env, Flag, Known, Sexp, Type};

struct CurrentRuntime;

impl crate::check::Host for CurrentRuntime {
    /// Findings pass any `sink`, so that they are never lost.
    fn print(&self, finding: &str) {
        Runtime::if_current(|rt| rt.write_to_console(Stream::Messages, finding.as_bytes()));
    }

    fn probe(&self, suspects: &mut Vec<Sexp>, is_full: bool) -> usize {
        Runtime::if_current(|rt| rt.heap.probe(suspects, is_full, rt)).expect("a checker's runtime is current")
    }

    fn collect(&self) {
        Runtime::if_current(|rt| rt.heap.collect_fully(rt));
    }

    fn collect_and_finalize(&self) {
        Runtime::if_current(Runtime::collect_and_finalize);
    }

    fn running_lines(&self) -> Vec<String> {
        const MOST: i32 = 8;
        let line = |rt: &Runtime, skip| {
            let source = Some(sources::running_source(rt, skip))
                .filter(|source| source.ty() == Type::Integer && !source.is_empty())?;
            let file = rt.heap.stored(source.attr(Known::Srcfile).as_env()?, rt.heap.existing_symbol(b"filename")?)?;
            (file.ty() == Type::String && !file.is_empty())
                .then(|| format!("{}:{}", file.elt(0).shown(), source.int(0)))
        };
        Runtime::if_current(|rt| (0..MOST).map_while(|skip| line(rt, skip)).collect()).unwrap_or_default()
    }

    fn runs_for(&self, is_checked: &dyn Fn(&str) -> bool) -> bool {
        // This is asked in the middle of an allocation, so it must make no object, and no symbol.
        let package_of = |rt: &Runtime, env: Env| {
            let mut outwards =
                env.ancestors().take_while(|&env| env != rt.heap.global_env && !env.flag(Flag::BASE_FRAME));
            let info = outwards.find_map(|env| rt.heap.stored(env, Known::Namespace)?.as_env())?;
            rt.heap.stored(info, Known::Spec).filter(|spec| spec.ty() == Type::String && !spec.is_empty())
        };
        let verdict = |rt: &Runtime, env: Env| match package_of(rt, env) {
            _ if env.parent() == Some(rt.heap.base_namespace) => None,
            Some(spec) if ["stats", "utils", "methods"].iter().any(|own| spec.elt(0).has_bytes(own.as_bytes())) => None,
            Some(spec) => Some(is_checked(&spec.elt(0).shown())),
            None => Some(true),
        };
        Runtime::if_current(|rt| rt.stack.frames().find_map(|frame| verdict(rt, frame.env))).flatten().unwrap_or(true)
    }
}

/// Turns on a list of checks such as `all,-shared-mutation:routine`. Do it before loading the code to check.
pub fn enable_checks(rt: &Runtime, list: &str) -> Result<()> {
    Checker::enable(&rt.heap, list, &CurrentRuntime)
}

/// Follows `RSUB_CHECK`, `RSUB_CHECK_LOG`, `RSUB_VALGRIND`, `RSUB_VERIFY_HEAP` and `RSUB_COMPILE`.
pub fn enable_checks_from_environment(rt: &Runtime) -> Result<()> {
    if let Some(when) = std::env::var("RSUB_COMPILE").ok().filter(|when| !when.is_empty()) {
        rt.compiled.policy.set(when.parse()?);
    }
    if std::env::var_os("RSUB_VERIFY_HEAP").is_some_and(|value| !value.is_empty()) {
        rt.heap.start_verifying();
    }
    match std::env::var("RSUB_VALGRIND").unwrap_or_default().as_bytes() {
        [] | b"0" => {}
        &[level @ b'1'..=b'3'] => Checker::enable_valgrind(&rt.heap, level - b'0', &CurrentRuntime),
        _ => bail!("RSUB_VALGRIND must be 0, 1, 2 or 3"),
    }
    let list = std::env::var("RSUB_CHECK").unwrap_or_default();
    if list.is_empty() {
        return Ok(());
    }
    enable_checks(rt, &list)?;
    if let (Some(path), Some(checker)) = (std::env::var_os("RSUB_CHECK_LOG"), Checker::of(&rt.heap)) {
        let log = std::fs::File::options().create(true).append(true).open(&path);
        checker.log_to(log.map_err(|cause| error!("RSUB_CHECK_LOG: {}: {cause}", path.display()))?);
    }
    Ok(())
}

/// Makes the checks that wait for a program's end. Gives how many findings there have been, including those whose
/// errors were caught.
pub fn conclude_checks(rt: &Runtime) -> usize {
    Checker::of(&rt.heap).map_or(0, Checker::conclude)
}

/// Runs `body`, which calls foreign code, under any checks that are on.
pub fn checked(rt: &Runtime, routine: &Routine, body: impl FnOnce() -> Result<Sexp>) -> Result<Sexp> {
    match Checker::of(&rt.heap) {
        Some(checker) => checker.around(&rt.heap, routine, body),
        None => body(),
    }
}

/// The same for an initialiser or a finalizer.
pub fn checked_hook(
    rt: &Runtime,
    name: std::fmt::Arguments,
    address: usize,
    body: impl FnOnce() -> Result<()>,
) -> Result<()> {
    let Some(checker) = Checker::of(&rt.heap) else { return body() };
    let routine = Routine { name: &name.to_string(), address, arguments: &[], wrapper: None };
    checker.around(&rt.heap, &routine, || body().map(|()| Sexp::NIL)).map(drop)
}
