//! Machine code that takes the place of an imported function, and calls one of ours with an extra argument.

use crate::guard::Result;
use crate::processor::code::{self, STUB_SIZE};

/// Calls `target` with the first `arity` of the caller's arguments, and then `datum`.
pub struct Stub {
    pub target: usize,
    pub arity: usize,
    pub datum: usize,
}

pub struct Stubs(memmap2::Mmap);

impl Stubs {
    pub fn new<'a>(stubs: impl Iterator<Item = &'a Stub>) -> Result<Self> {
        let mut code = Vec::new();
        for stub in stubs {
            code.extend(code::stub(stub.target, stub.arity, stub.datum));
            code.resize(code.len().next_multiple_of(STUB_SIZE), 0);
        }
        code::executable(&code).map(Self).map_err(|cause| error!("cannot map memory for code: {cause}"))
    }

    pub fn address(&self, index: usize) -> usize {
        self.0[index * STUB_SIZE..].as_ptr().addr()
    }
}
