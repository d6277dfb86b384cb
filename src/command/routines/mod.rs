//! `rsub routines`: what a package registers.

mod listing;

use crate::command::{Result, process};
use clap::{ArgMatches, Command, arg};
use listing::{Listed, Usage};
use serde_json::{Value, json};

pub fn command() -> Command {
    Command::new("routines")
        .about("List a package's registered routines")
        .arg(crate::command::package_argument())
        .arg(arg!(--json "Print JSON"))
        .arg(arg!(--explain <ROUTINE> "Show the R functions that call one routine, with each call as it is written"))
        .after_help("Examples:\n  rsub routines quadprog\n  rsub routines stats --explain C_cov")
}

pub fn run(arguments: &ArgMatches) -> Result {
    let package: &String = arguments.get_one("PACKAGE").expect("it is required");
    let is_json = arguments.get_flag("json");
    process::in_session(|session| {
        match arguments.get_one::<String>("explain") {
            None if is_json => print_line!("{:#}", session.routines(package)?.iter().map(as_json).collect::<Value>())?,
            None => print_table(package, &session.routines(package)?)?,
            Some(name) => {
                let (routine, usages) = session.explain(package, name)?;
                if is_json {
                    print_usages_as_json(&routine, &usages)?
                } else {
                    print_usages(package, routine, &usages)?
                }
            }
        }
        Ok(0)
    })
}

fn as_json(routine: &Listed) -> Value {
    let Listed { interface, name, r_name, arity, types } = routine;
    json!({"interface": interface, "name": name, "r_name": r_name, "arguments": arity, "types": types})
}

fn print_table(package: &str, routines: &[Listed]) -> Result<()> {
    if routines.is_empty() {
        eprintln!("{package} registers no routines; `rsub call` can still call a symbol that it exports");
        return Ok(());
    }
    let row = |routine: &Listed| {
        let arity = routine.arity.map_or("any".into(), |arity| arity.to_string());
        let types = routine.types.as_deref().unwrap_or_default().join(", ");
        [routine.interface.into(), routine.name.clone(), routine.r_name.clone().unwrap_or("-".into()), arity, types]
    };
    let heading = ["INTERFACE", "NAME", "R NAME", "ARGS", "TYPES"].map(String::from);
    let rows: Vec<[String; 5]> = [heading].into_iter().chain(routines.iter().map(row)).collect();
    let widths = [0, 1, 2, 3, 4].map(|column| rows.iter().map(|row| row[column].len()).max().unwrap_or(0));
    for row in &rows {
        let cells: Vec<_> = row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}")).collect();
        print_line!("{}", cells.join("  ").trim_end())?;
    }
    Ok(())
}

fn print_usages(package: &str, routine: Listed, usages: &[Usage]) -> Result<()> {
    print_table(package, &[routine])?;
    for Usage { function, call } in usages {
        print_line!("\n{function}:\n    {}", call.replace('\n', "\n    "))?;
    }
    if usages.is_empty() {
        print_line!("\nNo R function of {package} names this routine.")?;
    }
    Ok(())
}

fn print_usages_as_json(routine: &Listed, usages: &[Usage]) -> Result<()> {
    let mut described = as_json(routine);
    described["calls"] =
        usages.iter().map(|Usage { function, call }| json!({"function": function, "call": call})).collect();
    Ok(print_line!("{described:#}")?)
}
