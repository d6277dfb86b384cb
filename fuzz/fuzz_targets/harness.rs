//! Gives the fuzzer's bytes to an R function. A panic or a crash is a finding.

use rsub::{Error, Runtime};

thread_local! {
    static RUNTIME: Runtime = {
        let runtime = Runtime::new().expect("a runtime opens");
        runtime.set_memory_limit(Some(256 << 20));
        runtime.on_warning(|_| {});
        runtime
    };
}

pub fn call(function: &str, bytes: &[u8]) -> Result<(), Error> {
    RUNTIME.with(|runtime| {
        let function = runtime.eval(function).expect("the function parses");
        let bytes = runtime.value(bytes).expect("the input fits");
        function.call(&[("", &bytes)]).map(drop)
    })
}
