//! `rsub run`: an R script, as Rscript runs it.

use crate::command::{Result, Script, StartUp, about, decode_source, process, words};
use clap::{Arg, ArgMatches, Command, arg};

pub fn command() -> Command {
    let script = arg!(<SCRIPT> ... "The script, or - for standard input, and then its arguments");
    Command::new("run")
        .about("Run an R script, as Rscript does")
        .args([encoding_option(), vanilla_option()])
        .arg(script.value_names(["SCRIPT", "ARG"]).num_args(1..).trailing_var_arg(true))
        .after_help("Example:\n  rsub run fit.R data.csv 10")
}

pub fn encoding_option() -> Arg {
    arg!(--encoding <NAME> "The encoding of scripts: UTF-8 unless this is latin1")
}

pub fn vanilla_option() -> Arg {
    arg!(--vanilla "Read no .Renviron or .Rprofile")
}

pub fn start_up(arguments: &ArgMatches) -> StartUp {
    StartUp::all_unless(arguments.get_flag("vanilla"))
}

pub fn run(arguments: &ArgMatches) -> Result {
    let words = words(arguments, "SCRIPT");
    let (script, rest) = words.split_first().expect("it is required");
    let text = read(script, arguments)?;
    process::in_session(|session| {
        session.set_command_line(command_line(&[&format!("--file={script}")], rest));
        Ok(session.run_script(start_up(arguments), Script::new(&text, script)))
    })
}

pub fn read(script: &str, arguments: &ArgMatches) -> Result<String> {
    let bytes = about(script, std::fs::read(if script == "-" { "/dev/stdin" } else { script }))?;
    let encoding = arguments.get_one::<String>("encoding").map(String::as_str);
    decode_source(&bytes, encoding).map_err(|cause| format!("{script}: {cause} (see --encoding)").into())
}

/// What `commandArgs()` gives under Rscript.
pub fn command_line(source: &[&str], rest: &[String]) -> Vec<String> {
    let marker = (!rest.is_empty()).then_some(&"--args");
    let own = ["rsub", "--no-echo", "--no-restore"].iter().chain(source).chain(marker);
    own.map(ToString::to_string).chain(rest.iter().cloned()).collect()
}
