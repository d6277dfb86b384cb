//! `R_ext/RS.h`: the C allocator, with failures as R errors. Worker threads may call these.

use crate::capi::prelude::*;
use crate::check::{allocate_block, free_block, resize_block};

entry! {
    leaf fn R_chk_calloc(count: usize, size: usize) -> *mut c_void {
        let block = allocate_block(count, size);
        if block.is_null() {
            bail!("'R_Calloc' could not allocate memory ({count} of {size} bytes)")
        } else {
            Ok(block)
        }
    }
    leaf fn R_chk_realloc(block: *mut c_void, bytes: usize) -> *mut c_void {
        // SAFETY: the caller's block, or null. GNU R zeroes a new block.
        let block = if block.is_null() { allocate_block(bytes, 1) } else { unsafe { resize_block(block, bytes) } };
        if block.is_null() { bail!("'R_Realloc' could not re-allocate memory ({bytes} bytes)") } else { Ok(block) }
    }
    leaf fn R_chk_free(block: *mut c_void) {
        // SAFETY: the caller's block, or null.
        unsafe { free_block(block) };
        Ok(())
    }
    /// `memcpy`, allowing null pointers when there is nothing to copy.
    leaf fn R_chk_memcpy(to: *mut c_void, from: *const c_void, bytes: usize) -> *mut c_void {
        // SAFETY: the caller's two blocks have that many bytes.
        unsafe {
            Given::new(to.cast::<u8>())
                .elements_mut(bytes)
                .copy_from_slice(Given::new(from.cast::<u8>()).elements(bytes))
        };
        Ok(to)
    }
    leaf fn R_chk_memset(to: *mut c_void, byte: c_int, bytes: usize) -> *mut c_void {
        // SAFETY: the caller's block has that many bytes.
        unsafe { Given::new(to.cast::<u8>()) }.elements_mut(bytes).fill(byte as u8);
        Ok(to)
    }
}
