//! `rsub call`: one routine or wrapper.

use crate::{Result, process, words};
use clap::{ArgMatches, Command, arg};
use rsub::internal::CallRequest;
use std::ffi::OsString;

pub fn command() -> Command {
    let interface = arg!(--interface <NAME> "For .External2, or a routine that is not registered (default: .Call)");
    Command::new("call")
        .about("Call a native routine, or a package's R function, and print the result")
        .override_usage(
            "rsub call [OPTIONS] PACKAGE ROUTINE [ARG]...\n       rsub call [OPTIONS] PACKAGE::FUNCTION [ARG]...",
        )
        .arg(crate::package_argument())
        .arg(arg!([ARG]... "The routine by either of its names, then R expressions, each optionally name="))
        .arg(interface.value_parser([".C", ".Call", ".Fortran", ".External", ".External2"]))
        .after_help(
            "Examples:\n  rsub call stats C_cov 'c(9.34, 8.50, 7.62, 6.93, 6.60)' NULL 4L FALSE\n  \
             rsub call stats::var 'x=c(9.34, 8.50, 7.62, 6.93, 6.60)'",
        )
}

/// Keeps an expression such as `-1L` from being taken for an option.
pub fn shield(word: OsString) -> OsString {
    match word.to_str() {
        Some(text)
            if text.len() > 1 && text.starts_with('-') && !text.starts_with("--") && !["-h", "-o"].contains(&text) =>
        {
            format!(" {text}").into()
        }
        _ => word,
    }
}

pub fn run(arguments: &ArgMatches) -> Result {
    let request = CallRequest {
        target: arguments.get_one("PACKAGE").cloned().expect("it is required"),
        words: words(arguments, "ARG"),
        interface: arguments.get_one("interface").cloned(),
    };
    process::in_session(|session| Ok(session.call(&request)))
}
