//! `rsub eval`: R code from the command line.

use crate::command::{Result, Script, process, run, words};
use clap::{ArgMatches, Command, arg};

pub fn command() -> Command {
    let code = arg!(<CODE> ... "R code, and then its arguments").value_names(["CODE", "ARG"]).num_args(1..);
    Command::new("eval")
        .about("Run R code and print its values")
        .arg(run::vanilla_option())
        .arg(code.trailing_var_arg(true).allow_hyphen_values(true))
        .after_help("Example:\n  rsub eval 'stats::var(c(9.34, 8.50, 7.62, 6.93, 6.60))'")
}

pub fn run(arguments: &ArgMatches) -> Result {
    let words = words(arguments, "CODE");
    let (code, rest) = words.split_first().expect("it is required");
    process::in_session(|session| {
        session.set_command_line(run::command_line(&["-e", code], rest));
        Ok(session.run_script(run::start_up(arguments), Script::new(code, "<text>")))
    })
}
