//! The growing buffers that the libraries of `utils` and `tools` build text in.

use crate::capi::CapiState;
use crate::capi::prelude::*;
use crate::os::{stack_bounds, stack_position};
use std::cell::RefCell;
use std::collections::BTreeMap;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct R_StringBuffer {
    data: *mut c_char,
    size: usize,
    step: usize,
}

impl crate::capi::pointers::Data for R_StringBuffer {}

/// Their bytes, by the address of the structure that describes each.
#[derive(Default)]
pub struct StringBuffers {
    bytes: RefCell<BTreeMap<usize, Vec<u8>>>,
}

impl StringBuffers {
    /// An error skips the code that frees a buffer. Those whose frames have left the stack are found here.
    fn free_abandoned(&self) {
        let mut all = self.bytes.borrow_mut();
        if !all.is_empty() {
            let unused_stack = stack_bounds().0..stack_position();
            all.retain(|address, _| !unused_stack.contains(address));
        }
    }
}

entry! {
    /// Makes room for `length` bytes and a NUL, keeping what the buffer holds.
    steady fn R_AllocStringBuffer(rt, length: usize, buffer: *mut R_StringBuffer) -> *mut c_void {
        let (old, buffers) = (buffer.load(), &CapiState::of(rt).string_buffers);
        if length < old.size {
            return Ok(old.data.cast());
        } else if old.data.is_null() {
            buffers.bytes.borrow_mut().remove(&buffer.raw().addr());
            buffers.free_abandoned();
        }
        let mut all = buffers.bytes.borrow_mut();
        let (bytes, size) =
            (all.entry(buffer.raw().addr()).or_default(), (length + 1).next_multiple_of(old.step.max(1)));
        rt.heap.reserve(bytes, size.saturating_sub(bytes.len()))?;
        bytes.resize(size, 0);
        buffer.store(R_StringBuffer { data: bytes.as_mut_ptr().cast(), size, ..old });
        Ok(bytes.as_mut_ptr().cast())
    }

    steady fn R_FreeStringBuffer(rt, buffer: *mut R_StringBuffer) {
        CapiState::of(rt).string_buffers.bytes.borrow_mut().remove(&buffer.raw().addr());
        buffer.store(R_StringBuffer { data: std::ptr::null_mut(), size: 0, ..buffer.load() });
        Ok(())
    }
}
