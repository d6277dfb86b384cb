//! What compilers of the time took, and no flag makes today's take.

use super::{replaced, rewrite};
use crate::command::install::files;
use crate::command::{Result, about};
use std::fs;
use std::path::Path;

/// The headers of C++ that had `.h` in their names, and their contents outside `std`.
const OLD_HEADERS: [&str; 9] = ["fstream", "iomanip", "iostream", "list", "map", "new", "set", "streambuf", "vector"];
/// The columns of fixed-form Fortran that hold a statement.
const STATEMENT_WIDTH: usize = 66;

pub fn update(src: &Path) -> Result<()> {
    for file in files::walk(src)?.iter().filter(|file| file.is_file()) {
        match file.extension().and_then(|end| end.to_str()) {
            Some("f") => rewrite(file, with_standard_continuations)?,
            Some("c") => rewrite(file, with_standard_declarations)?,
            _ => {}
        }
    }
    Ok(())
}

pub fn write_headers(folder: &Path) -> Result<()> {
    about(folder, fs::create_dir_all(folder))?;
    for name in OLD_HEADERS {
        about(
            folder,
            fs::write(folder.join(format!("{name}.h")), format!("#include <{name}>\nusing namespace std;\n")),
        )?;
    }
    Ok(())
}

/// Whether the code has macros named like C++'s `and`, `or` and `not`.
pub fn defines_operator_names(src: &Path) -> Result<bool> {
    for file in files::walk(src)?.iter().filter(|file| file.extension().is_some_and(|end| end != "o" && end != "so")) {
        let text = about(file, fs::read(file))?;
        let text = String::from_utf8_lossy(&text);
        let mut macros = text.lines().filter_map(|line| line.trim().strip_prefix("#define")?.split_whitespace().next());
        if macros.any(|name| ["and", "or", "not", "xor"].contains(&name)) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// f2c and g77 took `&` in the first column for a continuation, of any length.
fn with_standard_continuations(text: &[u8]) -> Vec<u8> {
    let mut new = Vec::new();
    for line in text.split_inclusive(|&byte| byte == b'\n') {
        match line.strip_prefix(b"&") {
            Some(rest) => {
                let parts = rest.trim_ascii_end().chunks(STATEMENT_WIDTH);
                new.extend(parts.flat_map(|part| [b"     &", part, b"\n"].concat()));
            }
            None => new.extend(line),
        }
    }
    new
}

/// GCC 3 took `double[][]` for a parameter, and `static int f();` inside a function. Lines keep their numbers.
fn with_standard_declarations(text: &[u8]) -> Vec<u8> {
    let text = replaced(&replaced(text, b"double[][]", b"void *"), b"int[][]", b"void *");
    let (mut hoisted, mut rest) = (Vec::new(), Vec::new());
    for line in text.split_inclusive(|&byte| byte == b'\n') {
        if line[0].is_ascii_whitespace() && declares_static_functions(line.trim_ascii()) {
            hoisted.extend(line.trim_ascii());
            rest.push(b'\n');
        } else {
            rest.extend(line);
        }
    }
    if hoisted.is_empty() { rest } else { [&hoisted[..], b"\n#line 1\n", &rest].concat() }
}

/// Whether it is like `static int f(), g();`.
fn declares_static_functions(statement: &[u8]) -> bool {
    let statement = String::from_utf8_lossy(statement);
    let names =
        ["static int ", "static void ", "static double "].iter().find_map(|start| statement.strip_prefix(start));
    let is_name = |name: &str| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    let names = names.and_then(|names| names.strip_suffix(';'));
    names.is_some_and(|names| names.split(',').all(|name| name.trim().strip_suffix("()").is_some_and(is_name)))
}
