//! Finding out what this machine lacks for compiling some packages, before any is compiled.
//!
//! Only what is certain is an error. A package with a `configure` script looks for its libraries in its own way.

use super::source::Source;
use crate::command::install::files;
use crate::command::toolchain::{Home, Language, headers};
use crate::command::{Need, Result};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// `builds` is the folder of the packages that are there already.
pub fn check(sources: &[Source], builds: &Path) -> Result<()> {
    let mut lacking = BTreeMap::<String, Vec<String>>::new();
    let mut tools = None;
    for source in sources {
        let Some(tree) = source.tree.as_ref().filter(|tree| tree.join("src").is_dir()) else { continue };
        let linked = source.description.packages("LinkingTo").map(|name| {
            let tree = sources.iter().find(|other| other.locked.name == name).and_then(|other| other.tree.as_ref());
            tree.map_or(builds.join(name).join("include"), |tree| tree.join("inst/include"))
        });
        let missing = if succeeds("make --version", &[]) {
            let tools = match &tools {
                Some(tools) => tools,
                None => tools.insert(Home::new()?.variables(&["CC", "CXX", "FC"], &[])?),
            };
            lacks(tree, tools, &linked.collect::<Vec<_>>())?
        } else {
            vec!["make".into()]
        };
        missing.into_iter().for_each(|thing| lacking.entry(thing).or_default().push(source.locked.name.clone()));
        warn_of_debian_packages(source);
    }
    let lines: String = lacking.iter().map(|(thing, names)| format!("\n  {thing}, for {}", names.join(", "))).collect();
    if lines.is_empty() { Ok(()) } else { Err(format!("nothing was compiled, since this machine lacks{lines}").into()) }
}

/// `script` comes from rsub and the user's `Makevars`. A package's words go in `arguments`.
fn succeeds(script: &str, arguments: &[&str]) -> bool {
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", script, "sh"]).args(arguments).stdin(Stdio::null());
    shell.output().is_ok_and(|output| output.status.success())
}

/// `tools` are the compilers of C, C++ and Fortran, and `linked` the folders of other packages' headers.
fn lacks(tree: &Path, tools: &[String], linked: &[PathBuf]) -> Result<Vec<String>> {
    let compiler = |language| match language {
        Language::C => (&tools[0], "C"),
        Language::Cxx => (&tools[1], "C++"),
        _ => (&tools[2], "Fortran"),
    };
    let code: Vec<_> =
        files::list(&tree.join("src"))?.into_iter().filter_map(|it| Some((Language::of(&it)?, it))).collect();
    let mut needed: BTreeSet<_> = code.iter().map(|(language, _)| compiler(*language)).collect();
    needed.insert(compiler(Language::C));
    needed.retain(|(command, _)| !succeeds(&format!("{command} --version"), &[]));
    let program = |command: &str| command.split(' ').next().unwrap_or_default().to_owned();
    let mut missing: Vec<_> = needed.iter().map(|(it, name)| format!("a {name} compiler ({})", program(it))).collect();
    let read = |file: &Path| String::from_utf8_lossy(&fs::read(file).unwrap_or_default()).into_owned();
    let makevars = read(&tree.join("src/Makevars"));
    let lines = makevars.lines().map(|line| line.split('#').next().unwrap_or_default());
    let words: Vec<_> = lines.flat_map(str::split_whitespace).collect();
    // With any of these, the package may find or make what it needs in a way that cannot be foreseen.
    let is_its_own_way = |word: &&str| word.contains(['`', ':']) || word.contains("shell") || word.starts_with("if");
    let has_own_rules = ["configure", "src/Makefile"].iter().any(|name| tree.join(name).exists());
    if !missing.is_empty() || has_own_rules || words.iter().filter(|word| **word != ":=").any(is_its_own_way) {
        return Ok(missing);
    }
    for (variable, file, package) in
        [("BLAS_LIBS", "libblas.so.3", "libblas3"), ("LAPACK_LIBS", "liblapack.so.3", "liblapack3")]
    {
        if words.iter().any(|word| word.contains(variable)) && Need::named(file).locate(&[]).is_none() {
            missing.push(format!("the library {file} (on Debian, {package})"));
        }
    }
    if !words.iter().any(|word| word.starts_with("-L")) {
        let link = format!(r#"{} -shared -o "$2" "$1" && rm "$2""#, tools[0]);
        let output = tree.join("rsub-trial.so");
        let is_absent = |flag: &&&str| !flag.contains('$') && !succeeds(&link, &[flag, &output.to_string_lossy()]);
        let flags = words.iter().filter(|word| word.starts_with("-l")).filter(is_absent);
        missing.extend(flags.map(|flag| format!("the library lib{}", flag[2..].trim_start_matches(":lib"))));
    }
    if !words.iter().any(|word| {
        word.starts_with("-isystem") || word.starts_with("-I") && word[2..].contains('$') || word.starts_with("-I/")
    }) {
        let mut own = files::walk(tree)?;
        own.extend(headers::FILES.iter().map(|(name, _)| name.into()));
        for (language, file) in code.iter().filter(|_| !words.iter().any(|word| word.starts_with("OBJECTS"))) {
            let (command, name) = compiler(*language);
            let trial = format!(r#"{command} -x {} -E -include "$1" /dev/null"#, name.to_lowercase());
            for header in sure_includes(&read(file)).into_iter().filter(|_| !language.is_fortran()) {
                let is_own =
                    own.iter().any(|it| it.ends_with(header)) || linked.iter().any(|it| it.join(header).exists());
                if !is_own && !succeeds(&trial, &[header]) {
                    missing.push(format!("the header {header}"));
                }
                own.push(header.into());
            }
        }
    }
    Ok(missing)
}

/// The headers in angle brackets that a file includes whatever is defined.
fn sure_includes(code: &str) -> Vec<&str> {
    let (mut depth, mut is_in_comment, mut headers) = (0, false, Vec::new());
    for line in code.lines() {
        let directive = line.trim_start().strip_prefix('#').filter(|_| !is_in_comment).unwrap_or_default().trim_start();
        if directive.starts_with("if") {
            depth += 1;
        } else if directive.starts_with("endif") {
            depth -= 1;
        } else if let Some(rest) = directive.strip_prefix("include").filter(|_| depth == 0) {
            headers.extend(rest.trim_start().strip_prefix('<').and_then(|rest| rest.split('>').next()));
        }
        if line.contains("/*") || line.contains("*/") {
            is_in_comment = line.rfind("/*") > line.rfind("*/");
        }
    }
    headers
}

/// `SystemRequirements` is free text, and may list choices, so this is only a warning.
fn warn_of_debian_packages(source: &Source) {
    let text = source.description.field("SystemRequirements").unwrap_or_default();
    let words = text.split(|c: char| !c.is_alphanumeric() && !"-+.".contains(c)).map(|word| word.trim_end_matches('.'));
    let named: Vec<_> = words.filter(|word| word.starts_with("lib") && word.ends_with("-dev")).collect();
    let is_installed = r#"dpkg-query --show --showformat='${db:Status-Status}\n' "$@" | grep -qx installed"#;
    if !named.is_empty() && succeeds("command -v dpkg-query", &[]) && !succeeds(is_installed, &named) {
        eprintln!("warning: {} asks for {}, which this machine lacks", source.locked.name, named.join(" or "));
    }
}
