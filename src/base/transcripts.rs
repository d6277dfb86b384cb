//! Runs each script under `tests/language/` and compares what it prints with the `.out` files beside it.
//!
//! Those are GNU R's: `tests/language/record` writes them. `NAME.4.5.out` is from R 4.5, and `NAME.out` from R 4.2.

use crate::eval::script;
use crate::eval::{Policy, Stream};
use std::cell::RefCell;
use std::path::Path;
use std::rc::Rc;

/// What a script prints, followed by the error that stopped it, if any.
fn transcript(script: &Path, release: &str, compile: Policy) -> String {
    let session = crate::embed::session::Session::open().unwrap();
    let rt = &session.rt;
    rt.entered(|| {
        let printed = Rc::new(RefCell::new(Vec::new()));
        let sink = printed.clone();
        rt.set_writer(Some(Rc::new(move |stream, text| {
            if stream == Stream::Output {
                sink.borrow_mut().extend_from_slice(text);
            }
        })));
        // As when they were recorded.
        let set_up = format!("Sys.setenv(R_DEFAULT_PACKAGES = 'NULL', TZ = 'UTC', RSUB_R_VERSION = '{release}')");
        rt.top_level(|| script::evaluate_script(rt, &set_up, "set-up")).unwrap();
        rt.compiled.policy.set(compile);
        let outcome = rt.top_level(|| script::evaluate_script(rt, &std::fs::read_to_string(script).unwrap(), "script"));
        let error = outcome.err().map(|_| rt.conditions.last_error.get().shown()).unwrap_or_default();
        format!("{}{error}", String::from_utf8_lossy(&printed.borrow()))
    })
}

fn first_difference(record: &Path, compile: Policy) -> Option<String> {
    let stem = record.file_stem().unwrap().to_str().unwrap();
    let (name, release) = stem.split_once('.').unwrap_or((stem, "4.2"));
    let got = transcript(&record.with_file_name(format!("{name}.R")), release, compile);
    let wanted = std::fs::read_to_string(record).unwrap();
    let lines = |text| str::lines(text).chain(["<end>"]);
    let (number, (got, wanted)) =
        lines(&got).zip(lines(&wanted)).enumerate().find(|(_, (got, wanted))| got != wanted)?;
    Some(format!("{}, line {} of the output:\n  rsub:  {got}\n  GNU R: {wanted}", record.display(), number + 1))
}

/// Runs every script on this thread, and says where each one differs.
pub fn differences(compile: Policy) -> Vec<String> {
    let folder = Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/language"));
    let files =
        [folder, &folder.join("releases")].map(|folder| std::fs::read_dir(folder).unwrap()).into_iter().flatten();
    let records: Vec<_> =
        files.map(|file| file.unwrap().path()).filter(|path| path.extension() == Some("out".as_ref())).collect();
    assert!(!records.is_empty());
    records.iter().filter_map(|record| first_difference(record, compile)).collect()
}

/// Some scripts recurse deeply.
pub fn with_large_stack<T: Send + 'static>(body: impl FnOnce() -> T + Send + 'static) -> T {
    std::thread::Builder::new().stack_size(64 << 20).spawn(body).unwrap().join().unwrap()
}

fn check_all(compile: Policy) {
    let differences = with_large_stack(move || differences(compile));
    assert!(differences.is_empty(), "\n{}", differences.join("\n"));
}

#[test]
fn scripts_print_what_gnu_r_prints_in_the_tree_walker() {
    check_all(Policy::Never);
}

#[test]
fn scripts_print_what_gnu_r_prints_when_compiled() {
    check_all(Policy::Always);
}
