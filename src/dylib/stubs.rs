//! Machine code that takes the place of an imported function, and calls one of ours with an extra argument.

use crate::guard::Result;

const STUB_SIZE: usize = 32;

/// Calls `target` with the first `arity` of the caller's arguments, and then `datum`.
pub struct Stub {
    pub target: usize,
    pub arity: usize,
    pub datum: usize,
}

pub struct Stubs(memmap2::Mmap);

impl Stubs {
    pub fn new<'a>(stubs: impl ExactSizeIterator<Item = &'a Stub>) -> Result<Self> {
        let failed = |cause| error!("cannot map memory for code: {cause}");
        let mut code = memmap2::MmapMut::map_anon(stubs.len() * STUB_SIZE).map_err(failed)?;
        for (slot, stub) in code.chunks_mut(STUB_SIZE).zip(stubs) {
            let bytes = stub.code();
            slot[..bytes.len()].copy_from_slice(&bytes);
        }
        code.make_exec().map(Self).map_err(failed)
    }

    pub fn address(&self, index: usize) -> usize {
        self.0[index * STUB_SIZE..].as_ptr().addr()
    }
}

impl Stub {
    /// `mov REGISTER, datum; mov rax, target; jmp rax`
    fn code(&self) -> Vec<u8> {
        /// The moves to `rdi`, `rsi`, `rdx`, `rcx` and `r8`, which hold a call's arguments.
        const MOVES: [[u8; 2]; 5] = [[0x48, 0xbf], [0x48, 0xbe], [0x48, 0xba], [0x48, 0xb9], [0x49, 0xb8]];
        let (datum, target) = (self.datum.to_le_bytes(), self.target.to_le_bytes());
        [&MOVES[self.arity][..], &datum, &[0x48, 0xb8], &target, &[0xff, 0xe0]].concat()
    }
}
