//! Runs each script under `tests/language/` and compares what it prints with the `.out` file beside it.
//!
//! The `.out` files are GNU R's: `tests/language/record` writes them.

use crate::eval::Stream;
use std::cell::RefCell;
use std::path::Path;
use std::rc::Rc;

/// What a script prints, followed by the error that stopped it, if any.
fn transcript(script: &Path, collect_always: bool) -> String {
    let session = crate::embed::session::Session::open().unwrap();
    let rt = &session.rt;
    let _entered = rt.enter();
    let printed = Rc::new(RefCell::new(Vec::new()));
    let sink = printed.clone();
    rt.set_writer(Some(Rc::new(move |stream, text| {
        if stream == Stream::Output {
            sink.borrow_mut().extend_from_slice(text);
        }
    })));
    // As when they were recorded. Each package would also slow every collection.
    rt.top_level(|| rt.evaluate_script("Sys.setenv(R_DEFAULT_PACKAGES = 'NULL')", "set-up")).unwrap();
    rt.set_torture(collect_always);
    let outcome = rt.top_level(|| rt.evaluate_script(&std::fs::read_to_string(script).unwrap(), "script"));
    let error = outcome.err().map(|_| rt.last_error.get().text()).unwrap_or_default();
    format!("{}{error}", String::from_utf8_lossy(&printed.borrow()))
}

fn first_difference(script: &Path, collect_always: bool) -> Option<String> {
    let (got, wanted) =
        (transcript(script, collect_always), std::fs::read_to_string(script.with_extension("out")).unwrap());
    let lines = |text| str::lines(text).chain(["<end>"]);
    let (number, (got, wanted)) =
        lines(&got).zip(lines(&wanted)).enumerate().find(|(_, (got, wanted))| got != wanted)?;
    Some(format!("{}, line {} of the output:\n  rsub:  {got}\n  GNU R: {wanted}", script.display(), number + 1))
}

fn check_all(collect_always: bool) {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/language")).unwrap();
    let scripts: Vec<_> =
        files.map(|file| file.unwrap().path()).filter(|path| path.extension() == Some("R".as_ref())).collect();
    assert!(!scripts.is_empty());
    let run = move || scripts.iter().filter_map(|script| first_difference(script, collect_always)).collect::<Vec<_>>();
    let differences = std::thread::Builder::new().stack_size(64 << 20).spawn(run).unwrap().join().unwrap();
    assert!(differences.is_empty(), "\n{}", differences.join("\n"));
}

#[test]
fn scripts_print_what_gnu_r_prints() {
    check_all(false);
}

#[test]
fn a_collection_at_every_safe_point_changes_nothing() {
    check_all(true);
}
