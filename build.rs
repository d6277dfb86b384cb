//! Builds the C parts of the runtime and sets the linker flags that export its API.

fn main() {
    cc::Build::new()
        .file("src/guard/guard.c")
        .flag("-fexceptions")
        .flag("-fvisibility=hidden")
        .opt_level(2)
        .warnings_into_errors(true)
        .compile("rsub_guard");
    println!("cargo::rerun-if-changed=src/guard/guard.c");
    cc::Build::new()
        .file("src/object/number/decimal.c")
        .opt_level(2)
        .warnings_into_errors(true)
        .compile("rsub_decimal");
    println!("cargo::rerun-if-changed=src/object/number/decimal.c");
    println!("cargo::rustc-link-arg-cdylib=-Wl,-soname,librsub.so");
    // Packages resolve the API in whichever executable holds the runtime.
    println!("cargo::rustc-link-arg=-rdynamic");
}
