//! Unserializes any bytes, and serializes what was read. An R error is a quiet rejection.

#![no_main]

mod harness;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| _ = harness::call("function(x) serialize(unserialize(x), NULL)", bytes));
