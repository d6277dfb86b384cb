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
            Some("c") => rewrite(file, |text| with_allocators_declared(with_standard_declarations(text)))?,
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
    let (mut new, mut after_last_function) = (Vec::new(), 0);
    for line in text.split_inclusive(|&byte| byte == b'\n') {
        if line[0].is_ascii_whitespace() && declares_static_functions(line.trim_ascii()) {
            let place = after_last_function..after_last_function;
            new.splice(
                place,
                [line.trim_ascii(), if after_last_function == 0 { b"\n#line 1\n" } else { b"" }].concat(),
            );
            new.push(b'\n');
        } else {
            if line.starts_with(b"}") && !line.contains(&b';') {
                after_last_function = new.len() + 1;
            }
            new.extend(line);
        }
    }
    new
}

/// An undeclared function gives an `int`, which held a pointer on the machines of the time.
fn with_allocators_declared(text: Vec<u8>) -> Vec<u8> {
    let has = |part: &str| memchr::memmem::find(&text, part.as_bytes()).is_some();
    let names = ["R_alloc", "S_alloc", "S_realloc"];
    let is_declared = names.iter().any(|name| has(&format!("*{name}")) || has(&format!("* {name}")));
    if is_declared || !names.into_iter().any(has) {
        return text;
    }
    [b"#include <R_ext/Memory.h>\n#line 1\n", &text[..]].concat()
}

/// Whether it is like `static int f(), g();`.
fn declares_static_functions(statement: &[u8]) -> bool {
    let names = statement.strip_prefix(b"static ").and_then(|rest| rest.strip_suffix(b";"));
    let is_function =
        |part: &[u8]| part.strip_suffix(b"()").is_some_and(|name| !name.iter().any(|c| b"(=;".contains(c)));
    names.is_some_and(|names| names.split(|&byte| byte == b',').all(is_function))
}
