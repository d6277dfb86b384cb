//! The little machine code that is written by hand, and the memory that generated code runs in.

use memmap2::{Mmap, MmapMut};

/// The assembly of a jump to the symbol that is its operand.
#[cfg(target_arch = "x86_64")]
macro_rules! jump {
    () => {
        "jmp {}"
    };
}

#[cfg(target_arch = "aarch64")]
macro_rules! jump {
    () => {
        "b {}"
    };
}

/// The assembly of a function that calls its second argument with its first, and gives 0. At `$landing` it gives
/// instead what an unwinder has put in its register 0.
#[cfg(target_arch = "x86_64")]
macro_rules! call_with_landing {
    ($landing:literal) => {
        concat!(
            "push rax\n.cfi_adjust_cfa_offset 8\n",
            "call rsi\nxor eax, eax\n",
            $landing,
            ":\npop rcx\n.cfi_adjust_cfa_offset -8\nret"
        )
    };
}

#[cfg(target_arch = "aarch64")]
macro_rules! call_with_landing {
    ($landing:literal) => {
        concat!(
            "stp x29, x30, [sp, #-16]!\n.cfi_adjust_cfa_offset 16\n.cfi_offset x29, -16\n.cfi_offset x30, -8\n",
            "mov x29, sp\nblr x1\nmov x0, #0\n",
            $landing,
            ":\nldp x29, x30, [sp], #16\n.cfi_adjust_cfa_offset -16\n.cfi_restore x29\n.cfi_restore x30\nret"
        )
    };
}

/// No [`stub`] is longer.
pub const STUB_SIZE: usize = 32;

/// Code that jumps to `target` with `datum` added to the first `arity` arguments, of which there are four at most.
#[cfg(target_arch = "x86_64")]
pub fn stub(target: usize, arity: usize, datum: usize) -> Vec<u8> {
    /// The moves to `rdi`, `rsi`, `rdx`, `rcx` and `r8`, which hold a call's arguments.
    const MOVES: [[u8; 2]; 5] = [[0x48, 0xbf], [0x48, 0xbe], [0x48, 0xba], [0x48, 0xb9], [0x49, 0xb8]];
    const MOVE_TO_RAX: [u8; 2] = [0x48, 0xb8];
    const JUMP_TO_RAX: [u8; 2] = [0xff, 0xe0];
    [&MOVES[arity][..], &datum.to_le_bytes(), &MOVE_TO_RAX, &target.to_le_bytes(), &JUMP_TO_RAX].concat()
}

#[cfg(target_arch = "aarch64")]
pub fn stub(target: usize, arity: usize, datum: usize) -> Vec<u8> {
    const JUMP_TO_X16: u32 = 0xd61f_0200;
    const NOTHING: u32 = 0xd503_201f;
    // `ldr`, of the word that starts so many instructions ahead.
    let load = |register: u32, ahead: u32| 0x5800_0000 | ahead << 5 | register;
    let instructions = [load(arity as u32, 4), load(16, 5), JUMP_TO_X16, NOTHING].map(u32::to_le_bytes);
    [instructions.as_flattened(), &datum.to_le_bytes(), &target.to_le_bytes()].concat()
}

/// A copy of `code` that can be run. It is never writable and executable at once.
pub fn executable(code: &[u8]) -> std::io::Result<Mmap> {
    let mut memory = MmapMut::map_anon(code.len())?;
    memory.copy_from_slice(code);
    // Here instructions have a cache of their own, which stores do not reach.
    #[cfg(target_arch = "aarch64")]
    {
        unsafe extern "C" {
            fn __clear_cache(start: *const u8, end: *const u8);
        }
        // SAFETY: the range is this mapping.
        unsafe { __clear_cache(memory.as_ptr_range().start, memory.as_ptr_range().end) };
    }
    memory.make_exec()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stub_adds_an_argument() {
        extern "C" fn digits(tens: usize, units: usize) -> usize {
            10 * tens + units
        }
        let code = executable(&stub((digits as *const ()).addr(), 1, 2)).unwrap();
        // SAFETY: the stub takes the first argument of `digits`.
        let function: extern "C" fn(usize) -> usize = unsafe { std::mem::transmute(code.as_ptr()) };
        assert_eq!(function(4), 42);
    }
}
