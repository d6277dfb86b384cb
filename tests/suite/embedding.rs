//! The Rust API.

use crate::support::packages;
use rsub::{Error, ErrorKind, Package, Runtime};
use serial_test::serial;
use std::cell::RefCell;
use std::rc::Rc;

fn package<'rt>(rt: &'rt Runtime, name: &str) -> Result<Package<'rt>, Error> {
    rt.package(packages().join(name).to_str().unwrap())
}

#[test]
#[serial]
fn values_survive_collections_and_calls() -> Result<(), Error> {
    let rt = Runtime::new()?;
    let signal = rt.value([1.0, 2.0, 3.0, 4.0])?;
    let stats = package(&rt, "stats")?;
    let (null, four, no) = (rt.value(())?, rt.value(4)?, rt.value(false)?);
    // SAFETY: these are the arguments that `var` passes.
    let variance = unsafe { stats.routine("C_cov")?.call(&[("", &signal), ("", &null), ("", &four), ("", &no)]) }?;
    rt.eval("function(x) { x[1] <- 0; gc(); x }")?.call(&[("x", &signal)])?;
    assert_eq!((variance.doubles()?, signal.doubles()?), (&[5.0 / 3.0][..], &[1.0, 2.0, 3.0, 4.0][..]));
    assert_eq!(rt.eval("list(a = c('x', NA))")?.member("a")?.strings()?, [Some("x".into()), None]);
    Ok(())
}

#[test]
#[serial]
fn a_panic_crosses_c_frames_as_an_error_and_destructors_run() -> Result<(), Error> {
    let (rt, token) = (Runtime::new()?, Rc::new(()));
    let held = token.clone();
    let objective = rt.function(move |_, _| {
        let _on_the_stack = held.clone();
        panic!("no value today")
    })?;
    let failure = package(&rt, "stats")?.function("optimize")?.call(&[("f", &objective), ("", &rt.value([0, 1])?)]);
    assert!(failure.unwrap_err().message().contains("no value today"));
    assert_eq!((Rc::strong_count(&token), rt.eval("1 + 1")?.doubles()?[0]), (2, 2.0));
    drop(objective);
    drop(rt);
    assert_eq!(Rc::strong_count(&token), 1);
    Ok(())
}

#[test]
#[serial]
fn an_error_that_reports_itself_keeps_its_message_and_class() -> Result<(), Error> {
    let rt = Runtime::new()?;
    rt.eval("conditionMessage.lazy <- function(c) 'made late'")?;
    rt.eval("blank <- function(...) structure(list(message = ''), class = c(..., 'condition'))")?;
    let error = rt.eval("signalCondition(blank('lazy', 'own', 'error')); stop(blank('own'))").unwrap_err();
    assert_eq!((error.message(), error.class()), ("made late", "lazy"));
    let other = rt.eval("signalCondition(blank('lazy', 'error')); stop(blank('unrelated'))").unwrap_err();
    assert_eq!(other.class(), "simpleError");
    Ok(())
}

#[test]
#[serial]
fn runtimes_share_nothing() -> Result<(), Error> {
    let (one, other) = (Runtime::new()?, Runtime::new()?);
    let draw = |rt: &Runtime| Ok(package(rt, "stats")?.function("runif")?.call(&[("n", &rt.value(1)?)])?.doubles()?[0]);
    one.set_seed(1)?;
    other.set_seed(1)?;
    one.eval("x <- 1")?;
    assert_eq!([draw(&one)?, draw(&other)?].map(|x: f64| format!("{x:.7}")), ["0.2655087"; 2]);
    assert_eq!(other.eval("x").unwrap_err().message(), "object 'x' not found");
    Ok(())
}

#[test]
#[serial]
fn hooks_and_early_ends() -> Result<(), Error> {
    let (rt, seen) = (Runtime::new()?, Rc::new(RefCell::new(String::new())));
    let (output, warnings) = (seen.clone(), seen.clone());
    rt.on_output(move |text, _| output.borrow_mut().push_str(&String::from_utf8_lossy(text)));
    rt.on_warning(move |message| warnings.borrow_mut().push_str(message));
    rt.eval("cat('out '); warning('careful')")?;
    assert_eq!(*seen.borrow(), "out careful");
    assert_eq!(rt.eval("quit(status = 2)").unwrap_err().kind(), ErrorKind::Quit(2));
    let interrupter = rt.interrupter();
    std::thread::spawn(move || interrupter.interrupt());
    assert_eq!(rt.eval("repeat {}").unwrap_err().kind(), ErrorKind::Interrupted);
    Ok(())
}
