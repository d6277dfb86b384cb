//! The `rsub` command, whose code is the library's module `command`.

use rsub::internal::DirectAllocator;

#[global_allocator]
static ALLOCATOR: DirectAllocator = DirectAllocator;

fn main() -> std::process::ExitCode {
    rsub::internal::main()
}
