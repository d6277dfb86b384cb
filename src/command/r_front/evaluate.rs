//! `R` and `Rscript` when they run code: `-e` expressions, a script, or standard input.

use crate::command::{Result, Script, StartUp, about, decode_source, process};
use std::fmt::Display;

/// These stop `R` from showing its input.
const QUIET: [&str; 3] = ["--slave", "--no-echo", "-s"];
/// These ask for what rsub does anyway.
const IDLE: [&str; 8] = [
    "--quiet",
    "--silent",
    "-q",
    "--no-save",
    "--no-restore",
    "--no-restore-data",
    "--no-restore-history",
    "--no-readline",
];

/// These leave start-up files out.
const PLAIN: [&str; 4] = ["--vanilla", "--no-environ", "--no-site-file", "--no-init-file"];

#[derive(Default)]
struct Request<'a> {
    code: Vec<&'a str>,
    script: Option<&'a str>,
    encoding: Option<&'a str>,
    default_packages: Option<&'a str>,
    switches: Vec<&'a str>,
    arguments: &'a [&'a str],
}

impl<'a> Request<'a> {
    fn new(program: &str, mut words: &'a [&'a str]) -> Result<Self> {
        let mut request = Self::default();
        while let Some((&word, rest)) = words.split_first() {
            if program == "Rscript" && !word.starts_with('-') && !request.code.is_empty() {
                break;
            }
            words = rest;
            match (word, word.split_once('=')) {
                ("-e", _) => request.code.push(words.split_off_first().ok_or("-e needs an expression")?),
                ("-f", _) => request.script = Some(words.split_off_first().ok_or("-f needs a file")?),
                ("--args", _) => break,
                (_, Some(("--file", file))) => request.script = Some(file),
                (_, Some(("--encoding", name))) => request.encoding = Some(name),
                (_, Some(("--default-packages", names))) => request.default_packages = Some(names),
                _ if IDLE.contains(&word) || QUIET.contains(&word) || PLAIN.contains(&word) => {
                    request.switches.push(word)
                }
                _ if word.starts_with('-') && word != "-" => {
                    return Err(format!("rsub does not support the option {word}").into());
                }
                _ if program == "R" => print_line!("ARGUMENT '{word}' __ignored__\n")?,
                _ => {
                    request.script = Some(word);
                    break;
                }
            }
        }
        Ok(Self { arguments: words, ..request })
    }

    fn start_up(&self) -> StartUp {
        let unless = |option| !self.switches.contains(&option) && !self.switches.contains(&"--vanilla");
        StartUp {
            environ: unless("--no-environ"),
            site_profile: unless("--no-site-file"),
            user_profile: unless("--no-init-file"),
        }
    }
}

/// The code runs in this process, since its parent may signal it, or have left it files open.
pub fn run(program: &str, words: &[&str], note_failure: &dyn Fn(&dyn Display)) -> Result {
    let request = Request::new(program, words)?;
    let (script, source) = match request.script.filter(|script| *script != "-") {
        _ if !request.code.is_empty() => {
            let source = request.code.iter().flat_map(|code| ["-e".to_owned(), code.to_string()]).collect();
            (Some((request.code.join("\n"), "<text>")), source)
        }
        Some(file) => {
            let text = decode_source(&about(file, std::fs::read(file))?, request.encoding);
            (Some((text.map_err(|cause| format!("{file}: {cause}"))?, file)), vec![format!("--file={file}")])
        }
        None => (None, Vec::new()),
    };
    // R has its library's folder there, and front ends make their run paths from it.
    let folder =
        crate::command::config::library_folder().ok().filter(|_| std::env::var_os("LD_LIBRARY_PATH").is_none());
    // SAFETY: no other thread has started.
    unsafe {
        folder.inspect(|folder| std::env::set_var("LD_LIBRARY_PATH", folder));
        request.default_packages.inspect(|names| std::env::set_var("R_DEFAULT_PACKAGES", names));
    }
    process::in_session(|session| {
        let source: Vec<_> = source.iter().map(String::as_str).collect();
        let arguments: Vec<_> = request.arguments.iter().map(ToString::to_string).collect();
        session.set_command_line(crate::command::run::command_line(&source, &arguments));
        let echoes = program == "R" && !QUIET.iter().any(|switch| request.switches.contains(switch));
        let script = Script { text: script.as_ref().map(|(text, name)| (&**text, *name)), echoes };
        let status = session.run_script(request.start_up(), script);
        if status != 0 {
            note_failure(&"the R code failed");
        }
        Ok(status)
    })
}
