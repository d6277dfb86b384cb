//! `rsub call`: one routine or wrapper.

mod data;
mod request;

use crate::command::{Result, process, words};
use clap::{ArgMatches, Command, arg};
use data::{Input, Output, TableOptions};
use request::CallRequest;
use std::ffi::OsString;

pub fn command() -> Command {
    let interface = arg!(--interface <NAME> "For .External2, or a routine that is not registered (default: .Call)");
    Command::new("call")
        .about("Call a native routine, or a package's R function, and print the result")
        .override_usage(
            "rsub call [OPTIONS] PACKAGE ROUTINE [ARG]...\n       rsub call [OPTIONS] PACKAGE::FUNCTION [ARG]...",
        )
        .arg(crate::command::package_argument())
        .arg(arg!([ARG]... "The routine by either of its names, then R expressions or @FILE, each optionally name="))
        .arg(interface.value_parser([".C", ".Call", ".Fortran", ".External", ".External2"]))
        .arg(
            arg!(--format <FORM> "The result's form (default: by the output's extension, or text)")
                .value_parser(["text", "json", "rds"]),
        )
        .arg(arg!(-o --output <FILE> "Write the result to FILE"))
        .next_help_heading("Reading @FILE, @FILE:COLUMN and @FILE::matrix (@- is standard input)")
        .arg(
            arg!(--"input-format" <FORM> "The files' form (default: by extension; csv for @-)")
                .value_parser(["rds", "json", "csv", "tsv"]),
        )
        .arg(arg!(--encoding <NAME> "The encoding of text files (default: UTF-8)"))
        .arg(
            arg!(--separator <CHARACTER> "What separates a table's cells: one character, or tab")
                .value_parser(separator),
        )
        .arg(arg!(--"decimal-comma" "Numbers are written as 1,5"))
        .arg(arg!(--skip <LINES> "Pass over this many lines above the header").value_parser(clap::value_parser!(u32)))
        .arg(arg!(--rows <COUNT> "Read only this many rows of data").value_parser(clap::value_parser!(u32)))
        .arg(arg!(--"no-header" "The first row is data; columns are named V1, V2, ..."))
        .arg(arg!(--header "The first row names the columns, though it looks like data").conflicts_with("no-header"))
        .arg(arg!(--na <TEXT> ... "A cell that means a missing value, besides NA and an empty one"))
        .arg(arg!(--text <COLUMN> ... "Read a column as text"))
        .after_help(
            "Examples:\n  rsub call stats C_cov 'c(9.34, 8.50, 7.62, 6.93, 6.60)' NULL 4L FALSE\n  \
             rsub call stats::var 'x=c(9.34, 8.50, 7.62, 6.93, 6.60)'\n  \
             rsub call stats::var @rates.csv:rate --format json\n  \
             rsub call stats::dist @points.csv::matrix --output distances.rds",
        )
}

fn separator(text: &str) -> std::result::Result<u8, &'static str> {
    match text.as_bytes() {
        b"tab" | b"\\t" => Ok(b'\t'),
        &[byte] => Ok(byte),
        _ => Err("expected one ASCII character, or tab"),
    }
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
    let text = |name| arguments.get_one::<String>(name).cloned();
    let table = TableOptions {
        separator: arguments.get_one("separator").copied(),
        decimal_comma: arguments.get_flag("decimal-comma"),
        skip: arguments.get_one::<u32>("skip").map_or(0, |&lines| lines as usize),
        rows: arguments.get_one::<u32>("rows").map(|&count| count as usize),
        no_header: arguments.get_flag("no-header"),
        header: arguments.get_flag("header"),
        missing: words(arguments, "na").iter().map(|word| word.trim().to_owned()).collect(),
        text_columns: words(arguments, "text"),
    };
    let request = CallRequest {
        target: arguments.get_one("PACKAGE").cloned().expect("it is required"),
        words: words(arguments, "ARG"),
        interface: text("interface"),
        input: Input { format: text("input-format"), encoding: text("encoding"), table },
        output: Output { format: text("format"), file: text("output") },
    };
    process::in_session(|session| Ok(session.call(&request)))
}
