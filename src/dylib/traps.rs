//! Machine code that takes the place of functions that rsub lacks, and reports the one that was called.

use crate::guard::Result;
use std::ffi::{CString, c_char};

/// Raises an error about the function whose name it is given.
pub type Trap = unsafe extern "C-unwind" fn(*const c_char);

const STUB_SIZE: usize = 32;

pub struct Traps {
    code: memmap2::Mmap,
    _names: Vec<CString>,
}

impl Traps {
    /// One stub for each of `names`, which passes that name to `trap`.
    pub fn new(names: &[&str], trap: Trap) -> Result<Self> {
        let failed = |cause| error!("cannot map memory for code: {cause}");
        let names: Vec<_> = names.iter().map(|name| CString::new(*name).unwrap_or_default()).collect();
        let mut code = memmap2::MmapMut::map_anon(names.len() * STUB_SIZE).map_err(failed)?;
        for (slot, name) in code.chunks_mut(STUB_SIZE).zip(&names) {
            let stub = stub(name.as_ptr().addr(), trap as usize);
            slot[..stub.len()].copy_from_slice(&stub);
        }
        Ok(Self { code: code.make_exec().map_err(failed)?, _names: names })
    }

    pub fn address(&self, index: usize) -> usize {
        self.code[index * STUB_SIZE..].as_ptr().addr()
    }
}

/// `mov rdi, argument; mov rax, target; jmp rax`
#[cfg(target_arch = "x86_64")]
fn stub(argument: usize, target: usize) -> Vec<u8> {
    [&[0x48, 0xbf][..], &argument.to_le_bytes(), &[0x48, 0xb8], &target.to_le_bytes(), &[0xff, 0xe0]].concat()
}

/// `ldr x0, argument; ldr x16, target; br x16; nop`, then the two constants.
#[cfg(target_arch = "aarch64")]
fn stub(argument: usize, target: usize) -> Vec<u8> {
    let code = [0x5800_0080_u32, 0x5800_00b0, 0xd61f_0200, 0xd503_201f].map(u32::to_le_bytes).concat();
    [&code[..], &argument.to_le_bytes(), &target.to_le_bytes()].concat()
}
