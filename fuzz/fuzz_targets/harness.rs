//! Gives the fuzzer's bytes to an R function. An R error is a quiet rejection, and a panic or a crash is a finding.

use rsub::Runtime;

thread_local! {
    static RUNTIME: Runtime = {
        let runtime = Runtime::new().expect("a runtime opens");
        runtime.set_memory_limit(Some(256 << 20));
        runtime.on_warning(|_| {});
        runtime
    };
}

pub fn try_with(function: &str, bytes: &[u8]) {
    RUNTIME.with(|runtime| {
        let (function, bytes) = (runtime.eval(function).expect("the function parses"), runtime.value(bytes).expect("the input fits"));
        let _ = function.call(&[("", &bytes)]);
    });
}
