//! Parses any text, and deparses what parsed. An R error is a quiet rejection.

#![no_main]

mod harness;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| _ = harness::call("function(x) deparse(.parseLines(rawToChar(x)))", bytes));
