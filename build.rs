//! Builds the C parts of the runtime and sets the linker flags that export its API.

use std::collections::BTreeSet;

/// What `src/dylib/stand_in.c` defines, most of it from `R_ext/Inline.h`.
const STAND_IN_ACCESSORS: &str = "TYPEOF XLENGTH LENGTH Rf_xlength Rf_length LOGICAL INTEGER REAL RAW INTEGER_RO \
    REAL_RO R_CHAR LOGICAL_ELT INTEGER_ELT REAL_ELT STRING_ELT VECTOR_ELT CAR CDR TAG Rf_isNull Rf_isLogical \
    Rf_isReal Rf_isString Rf_asInteger Rf_asReal DATAPTR LEVELS R_finite R_isnancpp R_IsNA R_IsNaN \
    ALTREP OBJECT ATTRIB PRINTNAME CADR CDDR Rf_protect Rf_unprotect";

fn main() {
    cc::Build::new()
        .files(["src/guard/guard.c", "src/guard/variadic.c"])
        .flag("-fexceptions")
        .flag("-fvisibility=hidden")
        .opt_level(2)
        .warnings_into_errors(true)
        .compile("rsub_guard");
    println!("cargo::rerun-if-changed=src/guard/guard.c");
    println!("cargo::rerun-if-changed=src/guard/variadic.c");
    let long_doubles = ["src/os/decimal.c", "src/numeric/extended/quadruple.c"];
    let mut compiler = cc::Build::new();
    compiler
        .files(long_doubles)
        .flag("-fvisibility=hidden")
        .opt_level(2)
        .warnings_into_errors(true)
        .compile("rsub_long");
    long_doubles.iter().for_each(|file| println!("cargo::rerun-if-changed={file}"));
    println!("cargo::rustc-link-arg-cdylib=-Wl,-soname,librsub.so");
    // Packages resolve the API in whichever executable holds the runtime.
    println!("cargo::rustc-link-arg=-rdynamic");
    limit_command_exports();
    // Matching the lists against the many sections of a debug build would take the linker minutes.
    if std::env::var("PROFILE").is_ok_and(|profile| profile == "release") {
        order_command_code();
    }
    build_stand_in();
    list_headers();
    index_base_source();
}

fn limit_command_exports() {
    // The command's copies of other libraries must not displace the ones that packages link to.
    let mut hidden = String::from(
        "lzma_*; pcre2_*; _pcre2_*; BZ2_*; ZSTD*; ZDICT_*; FSE_*; HUF_*; HIST_*; POOL_*; \
            ERR_getErrorString; minrx_*; libdeflate_*; rust_psm_*; _ZN*; _RN*; _RI*;",
    );
    for name in STAND_IN_ACCESSORS.split_whitespace() {
        hidden += &format!(" {name};");
        // The quotes keep `LENGTH` from being read as the linker's keyword.
        println!("cargo::rustc-link-arg-bin=rsub=-Wl,--defsym=rsub_internal_{name}=\"{name}\"");
    }
    std::fs::write(output("exports.map"), format!("{{ local: {hidden} }};")).expect("cannot write to OUT_DIR");
    println!("cargo::rustc-link-arg-bin=rsub=-Wl,--version-script={}", output("exports.map").display());
}

/// Puts the functions of start-up side by side, then those of usual work, then the rest that the profile found hot.
/// Their jump tables get the same order.
fn order_command_code() {
    let read = |list| std::fs::read_to_string(format!("tools/profile/{list}")).expect("the list is checked in");
    let (start_up, usual) = (read("start-up.txt"), read("usual.txt"));
    // A symbol ends with a hash, which is another with another compiler.
    let stems = start_up.lines().filter_map(|name| name.rsplit_once("17h")).map(|(stem, _)| format!("{stem}17h*"));
    let stems: BTreeSet<String> = stems.collect();
    let gathered = |kind: &str| {
        let plain = |name: &str| match name.strip_suffix(".cold") {
            Some(function) => format!(" .{kind}.split.{function}\n"),
            None => format!(" .{kind}.{name} .{kind}.unlikely.{name}\n"),
        };
        let hot = |name: &str| format!(" .{kind}.hot.{name}\n");
        let once: String = start_up.lines().map(plain).collect();
        let often: String = start_up.lines().map(hot).collect();
        let by_use: String = usual.lines().map(|name| format!("*({}{})", hot(name), plain(name))).collect();
        let alike: String = stems.iter().map(|stem| plain(stem)).collect();
        // The checksum's variant depends on the processor, and so may not be the one in the list.
        let first = format!("*crt*.o(.{kind}) *(.{kind}.adler32_*{once}) *({often})");
        let sections = format!("{first} {by_use} *(.{kind}.hot.*) *({alike})");
        format!("SECTIONS {{ .{kind}.start_up : {{ {sections} }} }} INSERT BEFORE .{kind};\n")
    };
    // Every run uses these too, and LLD would put them at the far end.
    let stubs = ".init : { KEEP(*(.init)) } .fini : { KEEP(*(.fini)) } .plt : { *(.plt) }";
    let script = format!("SECTIONS {{ {stubs} }} INSERT BEFORE .text;\n{}{}", gathered("text"), gathered("rodata"));
    std::fs::write(output("order.ld"), script).expect("cannot write to OUT_DIR");
    println!("cargo::rustc-link-arg-bin=rsub=-T{}", output("order.ld").display());
    // The folder has the profile too, which may be a new file.
    println!("cargo::rerun-if-changed=tools/profile");
}

/// Builds the `libR.so` that the loader embeds. Packages count on the real one to bring in libm.
fn build_stand_in() {
    let source = "src/dylib/stand_in.c";
    let mut compiler = cc::Build::new().debug(false).opt_level(2).include("include").get_compiler().to_command();
    compiler.args([
        source,
        "-shared",
        "-nostdlib",
        "-fno-plt",
        "-falign-functions=64",
        "-s",
        "-Wl,-soname,libR.so,--no-as-needed",
        "-lm",
        "-o",
    ]);
    compiler.arg(output("libR.so"));
    assert!(compiler.status().is_ok_and(|status| status.success()), "cannot build {source}");
    println!("cargo::rerun-if-changed={source}");
}

/// Lists the headers, for the command to embed.
fn list_headers() {
    let mut entries = Vec::new();
    for folder in ["", "R_ext/"] {
        for file in std::fs::read_dir(format!("include/{folder}")).expect("include/ is checked in").flatten() {
            let name = format!("{folder}{}", file.file_name().display());
            if file.path().is_file() {
                entries.push(format!(
                    "({name:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/include/{name}\")))"
                ));
            }
        }
    }
    entries.sort();
    std::fs::write(output("headers.rs"), format!("&[{}]", entries.join(",\n"))).expect("cannot write to OUT_DIR");
    println!("cargo::rerun-if-changed=include");
}

/// Splits the base library's R files into definitions, sorted by name, so that each is parsed only when it is used.
fn index_base_source() {
    let mut definitions: Vec<(String, String)> = Vec::new();
    for file in ["src/base", "src/library"].into_iter().flat_map(r_files_in_folders_of) {
        let text = std::fs::read_to_string(file).expect("base source is UTF-8");
        for line in text.lines().filter(|line| !line.trim_start().starts_with('#') && !line.is_empty()) {
            match line.split_once(" <- ").filter(|_| !line.starts_with([' ', '}', ')'])) {
                Some((name, value)) => definitions.push((name.trim_matches('`').to_owned(), value.to_owned())),
                None => definitions.last_mut().expect("a file starts with a definition").1 += &format!("\n{line}"),
            }
        }
    }
    definitions.sort();
    let (names, code) = definitions.into_iter().unzip();
    write_texts("base_names.rs", names);
    write_texts("base_code.rs", code);
}

fn write_texts(file: &str, texts: Vec<String>) {
    let (mut all, mut spans) = (String::new(), Vec::new());
    for text in texts {
        spans.push((all.len(), all.len() + text.len()));
        all += &text;
    }
    let source = format!("Texts {{ all: {all:?}, spans: &{spans:?} }}");
    std::fs::write(output(file), source).expect("cannot write to OUT_DIR");
}

fn r_files_in_folders_of(top: &str) -> Vec<std::path::PathBuf> {
    let entries = |folder: &std::path::Path| {
        std::fs::read_dir(folder).expect("the folder is checked in").flatten().map(|entry| entry.path())
    };
    // Cargo watches all that is in a folder, and so sees a new file too.
    println!("cargo::rerun-if-changed={top}");
    let files = entries(top.as_ref()).filter(|path| path.is_dir()).flat_map(|folder| entries(&folder));
    files.filter(|file| file.extension() == Some("R".as_ref())).collect()
}

fn output(name: &str) -> std::path::PathBuf {
    std::path::Path::new(&std::env::var_os("OUT_DIR").expect("cargo sets OUT_DIR")).join(name)
}
