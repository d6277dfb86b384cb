//! A deadline or a memory limit leaves the runtime whole, wherever it strikes.

use crate::support::{Scratch, assert_has, packages};
use rsub::{Error, ErrorKind, Runtime};
use serial_test::serial;
use std::time::{Duration, Instant};

/// Work that loads base functions, default packages, data sets, a package with imports, and S4 classes. Each gives 2.
const WORK: [&str; 4] = [
    "length(coef(lm(mpg ~ wt, mtcars)))",
    "sum(vapply(list(1:3, 4:6), sd, 0))",
    "length(MASS::fitdistr(c(1, 2, 4), 'normal')$estimate)",
    "setClass('Pair', representation(x = 'numeric')); length(new('Pair', x = c(1, 2))@x)",
];

fn runtime() -> Result<Runtime, Error> {
    let rt = Runtime::new()?;
    rt.eval(&format!(".libPaths({:?})", packages()))?;
    Ok(rt)
}

#[track_caller]
fn assert_works(rt: &Runtime, code: &str, after: impl std::fmt::Debug) {
    let answer = rt.eval(&format!("as.integer({{ {code} }})")).and_then(|value| Ok(value.integers()?.to_vec()));
    assert_eq!(answer.map_err(|error| error.to_string()), Ok(vec![2]), "{code}, after {after:?}");
}

#[test]
#[serial]
fn work_succeeds_after_a_deadline_at_any_point_of_it() -> Result<(), Error> {
    const STEPS: u32 = 24;
    for code in WORK {
        let (rt, start) = (runtime()?, Instant::now());
        assert_works(&rt, code, "no deadline");
        let whole = start.elapsed();
        for wait in (0..STEPS).map(|step| whole * step / STEPS) {
            let rt = runtime()?;
            rt.set_deadline(Some(Instant::now() + wait))?;
            let failure = rt.eval(code).err();
            assert!(failure.as_ref().is_none_or(|error| error.kind() == ErrorKind::TimedOut), "{code}: {failure:?}");
            rt.set_deadline(None)?;
            assert_works(&rt, code, wait);
        }
    }
    Ok(())
}

#[test]
#[serial]
fn work_succeeds_after_a_memory_limit_at_any_point_of_it() -> Result<(), Error> {
    let mut failures = 0;
    for (code, limit) in WORK.into_iter().flat_map(|code| (1..=16).map(move |step| (code, step * 200_000))) {
        let rt = runtime()?;
        rt.set_memory_limit(Some(limit));
        if let Err(error) = rt.eval(code) {
            assert_has(error.message(), "cannot allocate");
            failures += 1;
        }
        rt.set_memory_limit(None);
        assert_works(&rt, code, limit);
    }
    assert!(failures > 0);
    Ok(())
}

#[test]
#[serial]
fn a_full_heap_can_be_emptied_and_used_again() -> Result<(), Error> {
    let rt = Runtime::new()?;
    rt.set_memory_limit(Some(8 << 20));
    for emptying in ["l <- NULL", "rm(l)"] {
        rt.eval("l <- NULL")?;
        for _ in 0..3 {
            assert!(rt.eval("repeat l <- list(l, numeric(100))").is_err());
        }
        rt.eval(emptying)?;
        assert_eq!(rt.eval("length(numeric(5e5))")?.integers()?, [500_000]);
    }
    Ok(())
}

#[test]
#[serial]
fn garbage_does_not_count_against_the_limit_and_live_objects_do() -> Result<(), Error> {
    let rt = Runtime::new()?;
    rt.set_memory_limit(Some(50 << 20));
    rt.eval("for (i in 1:4) (function() { x <- numeric(4e6); gc(); 0 })()")?;
    rt.eval("kept <- numeric(4e6)")?;
    for _ in 0..3 {
        assert!(rt.eval("more <- numeric(3e6)").is_err());
    }
    assert_eq!(rt.eval("as.integer(exists('more'))")?.integers()?, [0]);
    Ok(())
}

#[test]
#[serial]
fn a_deadline_ends_a_command_and_what_that_started() -> Result<(), Error> {
    let scratch = Scratch::new();
    let rt = Runtime::new()?;
    rt.assign("folder", &rt.value(scratch.path("").to_str().unwrap())?)?;
    rt.eval("command <- paste('cd', shQuote(folder), '; (sleep 1; touch late) | cat')")?;
    for code in ["system(command)", "system(command, intern = TRUE)", "readLines(pipe(command))"] {
        rt.set_deadline(Some(Instant::now() + Duration::from_millis(100)))?;
        assert_eq!(rt.eval(code).err().map(|error| error.kind()), Some(ErrorKind::TimedOut), "{code}");
    }
    std::thread::sleep(Duration::from_millis(1200));
    assert!(!scratch.path("late").exists());
    Ok(())
}

#[test]
fn memory_that_the_system_refuses_is_an_error() {
    for code in ["x <- NULL; repeat x <- list(x, 1)", "x <- format(\"a\", width = 2e8)", "x <- paste(1:1e8)"] {
        // The verifier's own tables are not counted.
        let limits = "unset RSUB_VERIFY_HEAP; ulimit -v 400000";
        let script = format!("{limits}; rsub eval 'cat(tryCatch({{ {code} }}, error = conditionMessage))'");
        assert_has(&Scratch::new().shell(&script), "cannot allocate");
    }
}

#[test]
fn a_failed_write_table_frees_its_buffer() {
    let code = "size <- function() as.numeric(strsplit(readLines('/proc/self/statm'), ' ')[[1]][2]) * 4096
        d <- data.frame(a = 1); d$b <- list(1:2)
        fail <- function(n) for (i in 1:n) try(write.table(d, nullfile()), silent = TRUE)
        fail(1000); before <- size(); fail(3000); cat(size() - before < 6e6)";
    assert_eq!(Scratch::new().ok(&["eval", code]), "TRUE");
}
