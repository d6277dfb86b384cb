//! The `R_alloc` stack. Its blocks are raw vectors, which the collector frees once they are released.

use super::{Heap, Type};

impl Heap {
    /// Memory that lasts until the native routine returns or the stack is released past it.
    pub fn transient(&self, bytes: usize) -> *mut u8 {
        // GNU R adds a byte, and packages have come to rely on it.
        let block = self.unfilled_vector(Type::Raw, bytes.saturating_add(1));
        self.transient.borrow_mut().push(block);
        block.plain_data()
    }

    /// A transient copy of `bytes` with a final NUL.
    pub fn transient_text(&self, bytes: &[u8]) -> *mut std::ffi::c_char {
        let block = self.vector(Type::Raw, bytes.len() + 1);
        block.bytes_mut()[..bytes.len()].copy_from_slice(bytes);
        self.transient.borrow_mut().push(block);
        block.plain_data()
    }

    /// `vmaxget`.
    #[inline]
    pub fn transient_mark(&self) -> usize {
        self.transient.borrow().len()
    }

    /// `vmaxset`.
    #[inline]
    pub fn release_transient(&self, mark: usize) {
        self.transient.borrow_mut().truncate(mark);
    }
}
