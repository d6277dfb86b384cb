//! The `rsub` command, whose code is the library's module `command`.

use rsub::internal::DirectAllocator;
use std::ffi::c_int;

#[global_allocator]
static ALLOCATOR: DirectAllocator = DirectAllocator;

fn main() -> std::process::ExitCode {
    rsub::internal::main()
}

/// Takes the place of the C library's for every server that a package starts. A host's process is left as it is.
#[unsafe(no_mangle)]
extern "C" fn listen(socket: c_int, backlog: c_int) -> c_int {
    rsub::internal::listen_without_delay(socket, backlog)
}
