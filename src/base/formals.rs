//! Finds formal arguments that a base function accepts and never reads.
//!
//! A builtin is watched while the language's test scripts run. Its source speaks for an argument only by naming it, or
//! if no script has called the builtin.

use super::prelude::*;
use std::path::Path;

/// Functions that pass their caller's whole call on.
const FORWARDING: [&str; 4] = ["UseMethod", "NextMethod", "standardGeneric", "match.call"];

fn mentions(code: Sexp, name: &str) -> bool {
    match code.ty() {
        Type::Symbol => code != Sexp::MISSING && code.name() == name,
        ty => ty.is_cons() && code.cars().any(|part| mentions(part, name)),
    }
}

fn rust_sources(folder: &Path, texts: &mut Vec<String>) {
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            rust_sources(&path, texts);
        } else if path.extension() == Some("rs".as_ref()) {
            texts.push(std::fs::read_to_string(path).unwrap());
        }
    }
}

/// How many leading arguments some function of this file reads by position.
fn most_taken(source: &str) -> usize {
    let taken = |line: &str| match line.split_once("args.take::<") {
        Some((_, rest)) => rest.split('>').next()?.parse().ok(),
        None => line.split_once("args.take()").map(|(pattern, _)| pattern.matches(',').count() + 1).map(|n| n.max(2)),
    };
    source.lines().filter_map(taken).max().unwrap_or(1)
}

fn is_excused(function: &str, argument: &str) -> bool {
    include_str!("inert_arguments.txt").lines().any(|line| {
        let mut words = line.split_whitespace();
        words.next().is_some_and(|word| word == argument || word == "*")
            && words.any(|word| word == function || word == "*")
    })
}

#[test]
fn every_argument_is_read_or_refused() {
    super::transcripts::with_large_stack(|| {
        super::transcripts::differences(crate::eval::Policy::Never);
        check_arguments();
    });
}

fn check_arguments() {
    let mut sources = Vec::new();
    for layer in ["/src/base", "/src/package"] {
        rust_sources(Path::new(&format!("{}{layer}", env!("CARGO_MANIFEST_DIR"))), &mut sources);
    }
    let rt = super::new_runtime();
    rt.entered(|| {
        let mut unread = Vec::new();
        for name in super::library::names() {
            let value = rt.top_level(|| rt.get_local(rt.heap.base_env, name)).ok().flatten().unwrap();
            let builtin = rt.library.builtins().iter().find(|builtin| builtin.name == name);
            let formals = match (value.as_closure(), builtin) {
                (Some(closure), _) => closure.formals(),
                (None, Some(builtin)) => {
                    crate::syntax::parse(&rt.heap, &format!("function({}) 0", builtin.signature.text)).unwrap()[0]
                        .cadr()
                }
                (None, None) => continue,
            };
            let homes = || sources.iter().filter(|source| source.contains(&format!("\"{name}\"")));
            let arguments =
                formals.cells().map(|cell| cell.tag().name().to_owned()).filter(|argument| argument != "...");
            for (position, argument) in arguments.enumerate() {
                let is_read = match value.as_closure().filter(|_| builtin.is_none()) {
                    // Another name for a builtin.
                    Some(_) if value.builtin_number().is_some() => true,
                    Some(closure) => {
                        FORWARDING.into_iter().chain([&*argument]).any(|name| mentions(closure.body(), name))
                    }
                    None => {
                        let is_taken = match Args::reads_of(name) {
                            Some(reads) => reads >> position & 1 != 0,
                            None => homes().any(|source| position < most_taken(source)),
                        };
                        is_taken || homes().any(|source| source.contains(&format!("\"{argument}\"")))
                    }
                };
                if !is_read && !mentions(formals, &argument) && !is_excused(name, &argument) {
                    unread.push(format!("{name}({argument})"));
                }
            }
        }
        assert!(unread.is_empty(), "use or refuse these, or explain them in inert_arguments.txt: {unread:?}");
    })
}
