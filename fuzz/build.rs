//! Libraries that a runtime loads find R's API, and the sanitizer's, in the executable.

fn main() {
    println!("cargo::rustc-link-arg=-rdynamic");
}
