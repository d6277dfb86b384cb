//! Parses any text, and deparses what parsed.

#![no_main]

mod harness;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| harness::try_with("function(x) deparse(.parseLines(rawToChar(x)))", bytes));
