//! A scratch folder to run the command in.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::{env, fs};

pub const RSUB: &str = env!("CARGO_BIN_EXE_rsub");
pub const RATES: &str = "c(9.34, 8.50, 7.62, 6.93, 6.60)";

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The folder of real packages.
pub fn packages() -> PathBuf {
    let library = project("target/packages/library");
    assert!(library.is_dir(), "run `make test`, or `tools/fetch-packages target/packages`");
    library
}

pub fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

/// The standard output of a program that must succeed.
#[track_caller]
pub fn succeed(command: &mut Command) -> String {
    let Output { status, stdout, stderr } = command.output().unwrap();
    assert!(status.success(), "{command:?}: {status}\n{}{}", text(&stdout), text(&stderr));
    text(&stdout)
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no '{part}' in:\n{text}");
}

/// Runs a script of `tests/language/packages`, which must print what GNU R does.
#[track_caller]
pub fn assert_transcript(name: &str) {
    let script = project(&format!("tests/language/packages/{name}.R"));
    let printed = succeed(Scratch::new().program(RSUB, &["run"]).arg(&script).current_dir(project("")));
    assert_eq!(printed, fs::read_to_string(script.with_extension("out")).unwrap());
}

/// Its path has a space and shell characters, and its `library` comes first in `R_LIBS`.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::Builder::new().prefix("rsub $it's #1 ").tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn program(&self, program: impl AsRef<std::ffi::OsStr>, arguments: &[&str]) -> Command {
        let mut command = Command::new(program);
        let search = env::var_os("PATH").unwrap();
        let search = Path::new(RSUB).parent().map(PathBuf::from).into_iter().chain(env::split_paths(&search));
        command.args(arguments).current_dir(self.0.path()).env("PATH", env::join_paths(search).unwrap());
        command.env("R_LIBS", env::join_paths([self.path("library"), packages()]).unwrap());
        command.env("XDG_CACHE_HOME", self.path("cache")).env("XDG_DATA_HOME", self.path("data"));
        command
    }

    #[track_caller]
    pub fn shell(&self, script: &str) -> String {
        succeed(&mut self.program("bash", &["-euc", script]))
    }

    /// The standard output of `rsub`, which must succeed.
    #[track_caller]
    pub fn ok(&self, arguments: &[&str]) -> String {
        succeed(&mut self.program(RSUB, arguments))
    }

    /// The standard error of `rsub`, which must fail.
    #[track_caller]
    pub fn fails(&self, arguments: &[&str]) -> String {
        let output = self.program(RSUB, arguments).output().unwrap();
        assert!(!output.status.success(), "{arguments:?} succeeded: {}", text(&output.stdout));
        text(&output.stderr)
    }

    /// Builds `source`, after R's two main headers, as the library with the file's stem for its name.
    #[track_caller]
    pub fn build(&self, file: &str, source: &str) -> &Self {
        self.write(file, format!("#include <R.h>\n#include <Rinternals.h>\n{source}\n"));
        self.ok(&["shlib", "-o", Path::new(file).with_extension("so").to_str().unwrap(), file]);
        self
    }

    /// Installs the package in `examples/legacy`.
    pub fn with_legacy() -> Self {
        let scratch = Self::new();
        scratch.ok(&["install", project("examples/legacy").to_str().unwrap(), "--library", "library"]);
        scratch
    }
}
