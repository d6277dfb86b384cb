//! Fills one header's template.

use crate::exports::{Item, Kind};
use std::collections::BTreeSet;
use std::fs;

pub struct Template {
    pub name: String,
    pub module: String,
    guard: String,
    body: String,
}

impl Template {
    pub fn new(name: &str, text: &str) -> Self {
        let (first, body) = text.split_once('\n').unwrap_or_default();
        let mut words = first.strip_prefix("@GUARD ").expect("a template starts with @GUARD").split(' ');
        let mut word = || words.next().unwrap_or_default().to_owned();
        Self { name: name.to_owned(), guard: word(), module: word(), body: body.to_owned() }
    }

    pub fn fill(&self, items: &[Item], all: &[Self]) -> String {
        let variables = items.iter().filter(|item| item.kind == Kind::Variable && item.source.contains("NOT_YET_SET"));
        let variables: Vec<_> = variables.map(|item| item.name.as_str()).collect();
        let items: Vec<_> = items.iter().filter(|item| item.module == self.module).collect();
        let mut text = format!("/* Generated from tools/headers/templates/{} by `make headers`. */\n", self.name);
        text += &format!("#ifndef {0}\n#define {0}\n\n", self.guard);
        let mut end = "";
        for line in self.body.lines() {
            match line.split_once(' ').unwrap_or((line, "")) {
                ("@C", _) => {
                    text += "#ifdef __cplusplus\nextern \"C\" {\n#endif\n";
                    end = "\n#ifdef __cplusplus\n}\n#endif\n";
                }
                ("@END", _) => text += std::mem::take(&mut end),
                ("@EXPORTS", _) => {
                    text += &prototypes(items.iter().filter(|item| !all.iter().any(|t| t.declares(item))))
                }
                ("@VARIABLES", "mapped") => text.extend(
                    variables
                        .iter()
                        .enumerate()
                        .map(|(index, name)| format!("#define {name} (*rsub_variable({index}))\n")),
                ),
                ("@VARIABLES", _) => text.extend(variables.iter().map(|name| format!("extern SEXP {name};\n"))),
                ("@REMAP", changes) => text += &self.remap(&items, changes),
                ("@FORTRAN", table) => text += &crate::fortran::prototypes(&crate::read(table)),
                _ => text += &format!("{line}\n"),
            }
        }
        text + end + "\n#endif\n"
    }

    /// Whether the template has its own declaration of `item`, as it must for a variadic function.
    pub fn declares(&self, item: &Item) -> bool {
        let code = self.body.lines().take_while(|line| !line.contains("RSUB_INLINE") && !line.contains("RSUB_TEST"));
        let code = code.filter(|line| !line.starts_with(['#', '@', '/']));
        let mut code = code.filter(|line| item.kind == Kind::Type || !line.starts_with([' ', '}']));
        code.any(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == item.name))
    }

    fn remap(&self, items: &[&Item], changes: &str) -> String {
        let mut names: BTreeSet<_> = items.iter().filter_map(|item| item.name.strip_prefix("Rf_")).collect();
        for change in changes.split_whitespace() {
            match change.strip_prefix('-') {
                Some(name) => names.remove(name),
                None => names.insert(change),
            };
        }
        let is_free = |name: &&str| !self.body.contains(&format!("#define {name}("));
        names.into_iter().filter(is_free).map(|name| gated(format!("#define {name} Rf_{name}\n"))).collect()
    }
}

/// One run of cbindgen.
fn prototypes<'a>(items: impl Iterator<Item = &'a &'a Item>) -> String {
    let file = tempfile::NamedTempFile::with_suffix(".rs").expect("cannot make a temporary file");
    fs::write(&file, items.map(|item| item.source.as_str()).collect::<String>()).expect("cannot write to it");
    let config =
        cbindgen::Config::from_file(concat!(env!("CARGO_MANIFEST_DIR"), "/cbindgen.toml")).expect("it is valid");
    let bindings = cbindgen::Builder::new().with_config(config).with_src(&file).generate().expect("cbindgen failed");
    let mut text = Vec::new();
    bindings.write(&mut text);
    String::from_utf8_lossy(&text).trim().split("\n\n").map(compact).map(gated).collect()
}

/// Puts a comment of one line on one line.
fn compact(declaration: &str) -> String {
    match declaration.lines().collect::<Vec<_>>()[..] {
        [] => String::new(),
        ["/*", comment, " */", ref code @ ..] => format!("/* {} */\n{}\n", comment.trim(), code.join("\n")),
        _ => format!("{declaration}\n"),
    }
}

/// Lets a build hide a declaration that `since.txt` says came with a later release of R.
fn gated(declaration: String) -> String {
    let code = declaration.rsplit("*/").next().unwrap_or_default();
    let is_declared = |name: &str| code.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == name);
    let table = crate::read("since.txt");
    match table.lines().filter_map(|line| line.split_once(' ')).find(|(_, names)| names.split(' ').any(is_declared)) {
        Some((release, _)) => format!("#if RSUB_API >= {release}\n{declaration}#endif\n"),
        None => declaration,
    }
}
