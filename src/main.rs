//! The `rsub` command, whose code is the library's module `command`.

fn main() -> std::process::ExitCode {
    rsub::internal::main()
}
