//! Huge pages for the large buffers that `malloc` gives.

/// A smaller buffer may not hold one whole huge page.
const LARGE: usize = 4 << 20;

/// To be called before a buffer is filled. With small pages, an operation on millions of elements spends more time
/// on faults and on translating addresses than on its work.
#[inline]
pub fn expect_full_use<T>(buffer: &Vec<T>) {
    let bytes = buffer.capacity() * size_of::<T>();
    if bytes >= LARGE {
        let offset = buffer.as_ptr().addr() % crate::processor::page_size();
        let start = buffer.as_ptr().wrapping_byte_sub(offset).cast_mut().cast();
        // SAFETY: the advice changes no contents, and a refusal only costs speed.
        unsafe { libc::madvise(start, offset + bytes, libc::MADV_HUGEPAGE) };
    }
}
