//! Evaluates any language object, in the tree walker and as byte code.

#![no_main]

mod harness;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| harness::call(include_str!("evaluate.R"), bytes).expect("no finding"));
