//! Writes the files that are generated from rsub's exports. With `--check`, only says which are stale.

use std::process::ExitCode;
use std::{env, fs};

fn main() -> std::io::Result<ExitCode> {
    let is_check = env::args().any(|argument| argument == "--check");
    let mut status = ExitCode::SUCCESS;
    for (name, text) in rsub_headers::generate(&rsub_headers::exports::read()) {
        let path = rsub_headers::project().join(&name);
        if fs::read_to_string(&path).is_ok_and(|old| old == text) {
            continue;
        }
        if is_check {
            eprintln!("{name} is stale: run `make headers`");
            status = ExitCode::FAILURE;
        } else {
            fs::create_dir_all(path.parent().expect("a file is in a folder"))?;
            fs::write(path, text)?;
        }
    }
    Ok(status)
}
