//! `rsub audit`, on a package's library and on our own.

use crate::support::{RSUB, Scratch};
use serde_json::{Value, json};
use std::path::Path;

fn audit(scratch: &Scratch, library: &str) -> Value {
    scratch.ok(&["audit", library, "--json"]).parse::<Value>().unwrap()[0].take()
}

#[test]
fn reports_imports_and_shared_state() {
    let scratch = Scratch::new();
    scratch.write(
        "a.c",
        "void GEone(void), GEtwo(void), SET_TYPEOF(void); extern int R_Absent; static int \
        calls[3]; int f(int i) { GEone(); GEtwo(); SET_TYPEOF(); return calls[i]++ + R_Absent; }",
    );
    scratch.write("b.f90", "subroutine g\ninteger k(5)\ncommon /state/ k\nk(1) = 1\nend subroutine\n");
    scratch.ok(&["shlib", "-o", "ab.so", "a.c", "b.f90"]);
    let report = audit(&scratch, "ab.so");
    assert_eq!(report["missing_functions"], json!(["GEone", "GEtwo"]));
    assert_eq!(report["missing_variables"], json!(["R_Absent"]));
    assert_eq!(report["removed_by_cxxr"], json!(["SET_TYPEOF"]));
    let state = json!({"name": "state_", "size": 20, "kind": "Fortran COMMON block"});
    assert_eq!(report["writable"], json!([state, {"name": "calls", "size": 12, "kind": "static"}]));
}

/// Parts of the mangled names of the writable globals that rsub may have.
const ALLOWED: &[(&str, &str)] = &[
    ("HAS_PRIMARY", "says whether a runtime has the exported variables"),
    ("prepare_process", "the stand-in for libR.so is loaded once"),
    ("4heap6layout", "NULL and the two markers, which are never written"),
    ("SYSTEM_BLAS", "a system library, loaded once"),
    ("4blas4open6OPENED", "BLAS and LAPACK, each file loaded once"),
    ("6shared6OPENED", "the libraries that come with packages, each loaded once"),
    ("6shared4TURN", "keeps two threads from each loading one of those"),
    ("find_cxx6CHOSEN", "the C++ library that all packages share"),
    ("IS_PRESENT", "whether the process had a host's libraries at the start"),
    ("SHARED_RMATH", "the same, for libRmath's functions that keep no state"),
    ("FOLDER_USERS", "the process has one working folder, which its runtimes share"),
    ("PAGED_OBJECTS", "checkers share the process's limit on mappings"),
    ("signals6ARENAS", "tells a signal handler on a worker thread which checker a fault belongs to"),
    ("signals5QUEUE", "what such a handler found, until its checker reads it"),
    ("signals5CRASH", "the last fault that such a handler passed on"),
    ("ARENAS_USED", "how many of the checkers' arenas `free` must look at"),
    ("USUAL_NEW", "the C++ allocator that a checked library would have called"),
    ("ANY_PLACED", "whether `free` may be given a checker's block"),
    ("PREVIOUS_HANDLERS", "what handled faults before the checking mode was first turned on"),
    ("openblas7SETTERS", "a forked child must reset the threads of each OpenBLAS in the process"),
    ("FORK_HOLDS", "a fork must wait while another thread loads OpenBLAS"),
    ("OWN_LIBRARY", "the file that rsub was loaded from, found once"),
    ("OWN_AND_LIBC", "where two libraries are mapped, found once"),
    ("PROGRAM_ARGUMENTS", "where the program's arguments are, for initialisers that rsub runs"),
    ("7command7process", "for the command's signal handlers. The linker keeps that code, which a host never runs"),
    ("BUILTINS", "an index of constant tables, built once"),
    ("library5HOMES", "the same"),
    ("BY_SPELLING", "the same"),
    ("Class6ranges5KNOWN", "the same"),
    ("other_case5KNOWN", "the same"),
    ("collation4ROOT", "the same"),
];

#[test]
fn rsub_has_no_unexplained_globals() {
    let library = Path::new(RSUB).with_file_name("deps/librsub.so");
    let report = audit(&Scratch::new(), library.to_str().unwrap());
    let names = report["writable"].as_array().unwrap().iter().map(|variable| variable["name"].as_str().unwrap());
    // The exported variables, which the ABI forces, have plain names.
    let ours: Vec<_> =
        names.filter(|name| name.starts_with("_ZN4rsub") || name.starts_with("_R") && name.contains("4rsub")).collect();
    let unexplained: Vec<_> = ours.iter().filter(|name| !ALLOWED.iter().any(|(part, _)| name.contains(part))).collect();
    assert!(!ours.is_empty() && unexplained.is_empty(), "{unexplained:#?}");
}
