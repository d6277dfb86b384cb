//! What the compiler adds to a package for `rsub check`: the sanitizers, Fortran's bounds checks and counts of lines.

use crate::command::Result;
use crate::command::toolchain::Home;
use std::env;
use std::path::Path;
use std::process::Stdio;

/// What CRAN's builds with GCC and clang look for, between them.
const SANITIZERS: &str =
    "-fsanitize=address,undefined,bounds-strict,float-cast-overflow -fsanitize-recover=address -fno-omit-frame-pointer";
/// rsub's own handlers take the faults. R reuses names across libraries, and never frees all at the end.
const ASAN_OPTIONS: &str = "halt_on_error=0:handle_segv=0:handle_sigbus=0:handle_sigfpe=0:use_sigaltstack=0:\
    detect_leaks=0:detect_odr_violation=0:alloc_dealloc_mismatch=0:allocator_may_return_null=1:\
    verify_asan_link_order=0:quarantine_size_mb=32:malloc_context_size=8:print_legend=0";

#[derive(Clone, Default)]
pub struct Instruments {
    /// The libraries that a process must start with, if the sanitizers are on.
    preloaded: Option<String>,
    pub checks_fortran_bounds: bool,
    pub counts_lines: bool,
}

/// What the C compiler prints when it is given `arguments`, if it succeeds.
fn ask_compiler(home: &Home, compiler: &str, arguments: &str) -> Result<Option<String>> {
    let mut shell = home.command("sh", home.path())?;
    let output = shell.args(["-c", &format!("{compiler} {arguments}")]).stdin(Stdio::null()).output()?;
    Ok(output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned()))
}

/// The runtime of the sanitizers, if a program can be started with it.
fn sanitizer_libraries(home: &Home, compiler: &str) -> Result<Option<String>> {
    let mut found = Vec::new();
    // AddressSanitizer finds the function that throws C++ exceptions only as it starts.
    for name in ["libasan.so", "libubsan.so", "libstdc++.so.6"] {
        let path = ask_compiler(home, compiler, &format!("-print-file-name={name}"))?;
        let Some(path) = path.filter(|path| Path::new(path).is_absolute()) else { return Ok(None) };
        found.push(path);
    }
    let mut trial = home.command(env::current_exe()?, home.path())?;
    trial.arg("--version").env("LD_PRELOAD", found.join(":")).env("ASAN_OPTIONS", ASAN_OPTIONS);
    let output = trial.output()?;
    Ok((output.status.success() && output.stderr.is_empty()).then(|| found.join(":")))
}

impl Instruments {
    /// As much of what is wanted as the compiler has. It says what it must do without.
    pub fn available(home: &Home, wants_sanitizers: bool, wants_counts: bool) -> Result<Self> {
        if !wants_sanitizers && !wants_counts {
            return Ok(Self::default());
        }
        let compiler = home.variables(&["CC"], &[])?.concat();
        let macros = ask_compiler(home, &compiler, "-dM -E -x c /dev/null")?;
        let is_gcc = macros.is_some_and(|macros| !macros.contains("__clang__"));
        let preloaded = if wants_sanitizers && is_gcc { sanitizer_libraries(home, &compiler)? } else { None };
        if wants_sanitizers && preloaded.is_none() {
            eprintln!("warning: GCC's sanitizers do not run here, so the stack and undefined behaviour go unchecked");
        }
        if wants_counts && !is_gcc {
            eprintln!("warning: the compiler is not GCC, so the lines that nothing reaches are not known");
        }
        Ok(Self { checks_fortran_bounds: preloaded.is_some(), preloaded, counts_lines: wants_counts && is_gcc })
    }

    /// Arguments for make.
    pub fn settings(&self) -> Vec<String> {
        let mut flags = Vec::from_iter(self.preloaded.is_some().then_some(SANITIZERS));
        flags.extend(self.counts_lines.then_some("--coverage"));
        let mut settings = crate::command::test::settings_for_checking(&flags.join(" "));
        settings.extend(self.checks_fortran_bounds.then(|| "RSUB_MORE_FFLAGS=-fcheck=bounds".into()));
        settings
    }

    /// The variables that shape the sanitizers' reports, even where the package's own flags turn those on.
    pub fn options(&self) -> Vec<(&'static str, String)> {
        let with_users = |name, ours: &str| {
            let (users, format) = (env::var(name).unwrap_or_default(), super::sanitizers::FRAME_FORMAT);
            (name, format!("{ours}:{users}:stack_trace_format='{format}':color=never:log_path=stderr"))
        };
        vec![with_users("ASAN_OPTIONS", ASAN_OPTIONS), with_users("UBSAN_OPTIONS", "print_stacktrace=1")]
    }

    /// `LD_PRELOAD`, for a process that loads the package.
    pub fn preload(&self) -> Option<String> {
        let users = env::var("LD_PRELOAD").map(|libraries| format!(":{libraries}")).unwrap_or_default();
        self.preloaded.as_ref().map(|libraries| format!("{libraries}{users}"))
    }
}
