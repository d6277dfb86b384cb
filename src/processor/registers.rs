//! The thread pointer, and the registers that a signal handler is given.

use std::arch::asm;

/// A number that no other living thread has, and that is never 0. Thread-local variables lie around it.
#[inline(always)]
pub fn thread_pointer() -> usize {
    let pointer;
    // SAFETY: the processor's ELF ABI keeps it there.
    unsafe {
        #[cfg(target_arch = "x86_64")]
        asm!("mov {}, fs:0", out(reg) pointer, options(nostack, pure, nomem, preserves_flags));
        #[cfg(target_arch = "aarch64")]
        asm!("mrs {}, tpidr_el0", out(reg) pointer, options(nostack, pure, nomem, preserves_flags));
    }
    pointer
}

/// A return address as it is on the stack, less the signature that aarch64 may put in its top bits.
pub fn unsigned(return_address: usize) -> usize {
    return_address & ((1 << 48) - 1)
}

/// Whether a program can have itself trapped after each instruction. On aarch64 only a debugger can.
pub const CAN_STEP: bool = cfg!(target_arch = "x86_64");

/// The state of the code that a signal has interrupted.
pub struct Interrupted<'a>(pub &'a mut libc::mcontext_t);

#[cfg(target_arch = "x86_64")]
impl Interrupted<'_> {
    pub fn instruction(&self) -> usize {
        self.0.gregs[libc::REG_RIP as usize] as usize
    }

    /// Whether the access that faulted was a write.
    pub fn was_writing(&self) -> bool {
        self.0.gregs[libc::REG_ERR as usize] & 2 != 0
    }

    pub fn trap_after_next_instruction(&mut self, on: bool) {
        const TRAP_FLAG: i64 = 0x100;
        let flags = &mut self.0.gregs[libc::REG_EFL as usize];
        *flags = if on { *flags | TRAP_FLAG } else { *flags & !TRAP_FLAG };
    }
}

#[cfg(target_arch = "aarch64")]
impl Interrupted<'_> {
    pub fn instruction(&self) -> usize {
        self.0.pc as usize
    }

    /// Read from the instruction, since emulators do not pass on the kernel's record of the fault.
    pub fn was_writing(&self) -> bool {
        if self.0.pc == self.0.fault_address {
            return false;
        }
        // SAFETY: the processor has just fetched it, since the fault is at another address.
        is_store(unsafe { (self.0.pc as *const u32).read() })
    }

    pub fn trap_after_next_instruction(&mut self, _: bool) {
        unreachable!("nothing is watched unless `CAN_STEP`")
    }
}

/// Whether an A64 instruction that accesses memory writes it.
#[cfg(any(target_arch = "aarch64", test))]
fn is_store(instruction: u32) -> bool {
    let is = |mask: u32, pattern: u32| instruction & mask == pattern;
    let zeroes_a_line = is(0xffff_ffe0, 0xd50b_7420);
    let is_atomic_update = is(0x3f20_0c00, 0x3820_0000) || is(0x3fa0_7c00, 0x08a0_7c00);
    let is_scalable_store = is(0xfe00_0000, 0xe400_0000);
    // Bit 22 marks a load. Of one integer register, bit 23 marks a load that extends the sign.
    let load_bits = if is(0x3c00_0000, 0x3800_0000) { 0x00c0_0000 } else { 0x0040_0000 };
    let is_plain_store = is(0x0a00_0000, 0x0800_0000) && instruction & load_bits == 0;
    zeroes_a_line || is_atomic_update || is_scalable_store || is_plain_store
}

#[cfg(test)]
mod tests {
    use super::is_store;

    #[test]
    fn stores_are_told_from_loads() {
        // str w1; strb; str d0; str q0; stp; st1; stlr; ldadd; dc zva; st1b
        let stores = [
            0xb9000001, 0x39000001, 0xfd000000, 0x3d800000, 0xa9000801, 0x4c007000, 0xc89ffc01, 0xb8210002, 0xd50b7420,
            0xe400e000,
        ];
        // ldr w1; ldrsw; ldrsb; ldr d0; ldr q0; ldp; ld1; ldar; ld1b
        let loads = [
            0xb9400001, 0xb9800001, 0x39800001, 0xfd400000, 0x3dc00000, 0xa9400801, 0x4c407000, 0xc8dffc01, 0xa400a000,
        ];
        assert!(stores.into_iter().all(is_store));
        assert!(!loads.into_iter().any(is_store));
    }
}
