//! Unserializes any bytes, and serializes what was read.

#![no_main]

mod harness;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| harness::try_with("function(x) serialize(unserialize(x), NULL)", bytes));
