//! The checked-in headers are current, compile everywhere, and mean what the Rust side means.

mod shapes;

use rsub_headers::exports::{self, Item, Kind};
use rsub_headers::project;
use shapes::Declarations;
use std::io::Write;
use std::process::{Command, Stdio};
use std::sync::LazyLock;

static ITEMS: LazyLock<Vec<Item>> = LazyLock::new(exports::read);

fn headers() -> Vec<String> {
    let files = rsub_headers::generate(&ITEMS).into_iter();
    files.filter_map(|(name, _)| name.strip_prefix("include/").map(|name| format!("#include <{name}>\n"))).collect()
}

fn assert_compiles(source: &str, flags: &[&str]) {
    let mut cc = Command::new("cc");
    cc.args(["-fsyntax-only", "-Wall", "-Wextra", "-pedantic", "-Werror", "-I"]).arg(project().join("include"));
    let mut compiler = cc.args(flags).arg("-").stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    compiler.stdin.take().unwrap().write_all(format!("{source}int not_empty;\n").as_bytes()).unwrap();
    let output = compiler.wait_with_output().unwrap();
    assert!(output.status.success(), "{flags:?}\n{source}{}", String::from_utf8_lossy(&output.stderr));
}

#[test]
fn generated_files_are_current() {
    for (name, text) in rsub_headers::generate(&ITEMS) {
        let on_disk = std::fs::read_to_string(project().join(&name)).unwrap_or_default();
        assert!(on_disk == text, "{name} is stale: run `make headers`");
    }
}

#[test]
fn each_header_stands_alone() {
    for header in headers() {
        assert_compiles(&header, &["-xc", "-std=c99"]);
        assert_compiles(&header, &["-xc++", "-std=c++11"]);
    }
}

#[test]
fn all_compile_together_in_every_dialect() {
    let all = headers().concat();
    for standard in ["c99", "c17", "c++11", "c++14", "c++17", "c++20"] {
        let (language, standard) = (if standard.contains('+') { "-xc++" } else { "-xc" }, format!("-std={standard}"));
        for remap in ["-DR_NO_REMAP", "-UR_NO_REMAP"] {
            for strict in ["-DSTRICT_R_HEADERS", "-USTRICT_R_HEADERS"] {
                assert_compiles(&all, &[language, &standard, remap, strict]);
            }
        }
    }
}

#[test]
fn bindgen_reads_back_the_rust_signatures_and_layouts() {
    let builtin = Command::new("cc").arg("-print-file-name=include").output().unwrap().stdout;
    let bindings = bindgen::builder()
        .header_contents("all.h", &headers().concat())
        .clang_args(["-DR_NO_REMAP", "-isystem", String::from_utf8_lossy(&builtin).trim()])
        .clang_arg(format!("-I{}", project().join("include").display()))
        .formatter(bindgen::Formatter::None)
        .layout_tests(false)
        .generate()
        .unwrap();
    let c = Declarations::parse(&bindings.to_string());
    let rust = Declarations::parse(&ITEMS.iter().map(|item| item.source.as_str()).collect::<String>());
    let (mut functions, mut structures, mut wrong) = (0, 0, Vec::new());
    // A naked function only jumps to C, and has no signature in Rust.
    for item in ITEMS.iter().filter(|item| !item.source.contains("naked")) {
        let Some((in_c, in_rust)) = c.shape(&item.name).zip(rust.shape(&item.name)) else { continue };
        *(if item.kind == Kind::Function { &mut functions } else { &mut structures }) += 1;
        // Rust may leave out the fields at the end of a structure that C allocates.
        if in_c != in_rust && !(item.kind == Kind::Type && in_c.starts_with(in_rust.trim_end_matches('}'))) {
            wrong.push(format!("{}: {in_c} in C, {in_rust} in Rust", item.name));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    assert!(functions > 700 && structures > 5, "compared only {functions} functions and {structures} structures");
}
