//! The `R_alloc` stack. Its blocks are raw vectors, which the collector frees once they are released.

use super::{Heap, Type};

impl Heap {
    /// Memory that lasts until the native routine returns or the stack is released past it.
    pub fn transient(&self, bytes: usize) -> *mut u8 {
        let scope = self.scope();
        let (block, start) = self.placer().and_then(|placer| placer.transient(self, bytes)).unwrap_or_else(|| {
            // GNU R adds a byte, and packages have come to rely on it.
            let block = self.unfilled_vector(Type::Raw, bytes.saturating_add(1));
            (block, block.plain_data())
        });
        self.transient.borrow_mut().push(block);
        self.end_scope(scope);
        start
    }

    /// A transient copy of `bytes` with a final NUL.
    pub fn transient_text(&self, bytes: &[u8]) -> *mut std::ffi::c_char {
        let start = self.transient(bytes.len() + 1);
        // SAFETY: the block is new, and has room for the bytes and one more.
        unsafe {
            start.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len());
            start.add(bytes.len()).write(0);
        }
        start.cast()
    }

    /// `vmaxget`.
    #[inline]
    pub fn transient_mark(&self) -> usize {
        self.transient.borrow().len()
    }

    /// `vmaxset`.
    #[inline]
    pub fn release_transient(&self, mark: usize) {
        if mark < self.transient_mark() {
            self.placer().inspect(|placer| placer.released(&self.transient.borrow()[mark..]));
            self.transient.borrow_mut().truncate(mark);
        }
    }
}
