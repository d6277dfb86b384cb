//! Memory that valgrind and AddressSanitizer can follow: one allocation of the exact size for each object.

use crate::heap::{Mark, Place, Sexp};
use std::cell::{Cell, RefCell};

const RUNNING_ON_VALGRIND: usize = 0x1001;
/// Memcheck's requests, which are numbered from its initials.
const MAKE_NO_ACCESS: usize = (b'M' as usize) << 24 | (b'C' as usize) << 16;
const MAKE_UNDEFINED: usize = MAKE_NO_ACCESS + 1;
/// The bytes on each side of an object at level 3.
const RED_ZONE: usize = 256;

/// Valgrind's client request: rotations that cancel out, which do nothing on a real processor.
fn request(code: usize, start: *mut u8, length: usize) -> usize {
    let (arguments, mut answer) = ([code, start as usize, length, 0, 0, 0], 0);
    // SAFETY: the sequence changes no register but the answer's, and valgrind only reads the arguments.
    unsafe {
        #[cfg(target_arch = "x86_64")]
        std::arch::asm!("rol rdi, 3", "rol rdi, 13", "rol rdi, 61", "rol rdi, 51", "xchg rbx, rbx",
            in("rax") &arguments, inout("rdx") answer);
        #[cfg(target_arch = "aarch64")]
        std::arch::asm!("ror x12, x12, #3", "ror x12, x12, #13", "ror x12, x12, #51", "ror x12, x12, #61",
            "orr x10, x10, x10",
            in("x4") &arguments, inout("x3") answer);
    }
    answer
}

pub fn is_present() -> bool {
    request(RUNNING_ON_VALGRIND, std::ptr::null_mut(), 0) != 0
}

pub fn undefine(start: *mut u8, length: usize) {
    request(MAKE_UNDEFINED, start, length);
}

pub fn forbid(start: *mut u8, length: usize) {
    request(MAKE_NO_ACCESS, start, length);
}

struct Block {
    memory: *mut u8,
    object: *mut u8,
    size: usize,
    mark: Box<Mark>,
}

impl Drop for Block {
    fn drop(&mut self) {
        // SAFETY: the memory came from `malloc`, and its object is dead.
        unsafe { libc::free(self.memory.cast()) };
    }
}

#[derive(Default)]
pub struct Blocks {
    pub level: Cell<u8>,
    live: RefCell<Vec<Block>>,
}

impl Blocks {
    pub fn place(&self, bytes: usize) -> Option<(Place, usize)> {
        let zone = if self.level.get() >= 3 { RED_ZONE } else { 0 };
        // SAFETY: any size may be asked for.
        let memory = std::ptr::NonNull::new(unsafe { libc::malloc(bytes + 2 * zone) })?.as_ptr().cast::<u8>();
        [0, zone + bytes].into_iter().for_each(|offset| forbid(memory.wrapping_add(offset), zone));
        let live = &mut *self.live.borrow_mut();
        live.push(Block { memory, object: memory.wrapping_add(zone), size: bytes + 2 * zone, mark: Box::default() });
        let block = live.last()?;
        Some(((block.object, &raw const *block.mark), block.size))
    }

    pub fn visit(&self, visit: &mut dyn FnMut(Sexp, &Mark)) {
        // SAFETY: each block holds an object from there on.
        self.live
            .borrow()
            .iter()
            .for_each(|block| visit(unsafe { Sexp::from_address(block.object.addr()) }, &block.mark));
    }

    pub fn sweep(&self) -> usize {
        self.live.borrow_mut().retain(|block| block.mark.is_live());
        self.live.borrow().iter().map(|block| block.size).sum()
    }
}
