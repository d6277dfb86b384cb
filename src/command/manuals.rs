//! Writes the manual pages and shell completions, for `make install`.

use crate::command::{Result, about};
use clap::{ArgMatches, Command, arg, value_parser};
use clap_complete::Shell;
use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;

const COMPLETIONS: [(Shell, &str, &str); 3] = [
    (Shell::Bash, "bash-completion/completions", "rsub"),
    (Shell::Fish, "fish/vendor_completions.d", "rsub.fish"),
    (Shell::Zsh, "zsh/site-functions", "_rsub"),
];

pub fn command() -> Command {
    Command::new("manuals")
        .hide(true)
        .arg(arg!(<SHARE> "The share folder of a prefix").value_parser(value_parser!(PathBuf)))
}

pub fn run(arguments: &ArgMatches) -> Result {
    let share: &PathBuf = arguments.get_one("SHARE").expect("it is required");
    let folder = |name| about(share.join(name), fs::create_dir_all(share.join(name))).map(|()| share.join(name));
    clap_mangen::generate_to(crate::command::command(), folder("man/man1")?)?;
    for (shell, place, file) in COMPLETIONS {
        clap_complete::generate(
            shell,
            &mut crate::command::command(),
            "rsub",
            &mut fs::File::create(folder(place)?.join(file))?,
        );
    }
    Ok(ExitCode::SUCCESS)
}
