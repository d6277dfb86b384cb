//! Taking arrays from a producer.
//!
//! The crate's own reader is not used, since it refuses polars' columns of nulls, which come with a spare buffer.

use super::invalid;
use arrow_array::ffi::{FFI_ArrowArray, FFI_ArrowSchema, from_ffi_and_data_type};
use arrow_array::ffi_stream::FFI_ArrowArrayStream;
use arrow_array::{ArrayRef, make_array};
use arrow_schema::Field;
use pyo3::exceptions::{PyOSError, PyValueError};
use pyo3::prelude::*;
use std::ffi::{CStr, c_int, c_void};

/// The stream's type, and all its batches.
pub fn read(mut stream: FFI_ArrowArrayStream) -> PyResult<(Field, Vec<ArrayRef>)> {
    let (Some(get_schema), Some(get_next), Some(_)) = (stream.get_schema(), stream.get_next(), stream.release()) else {
        return Err(PyValueError::new_err("the Arrow stream has been read already"));
    };
    let (mut schema, mut batches) = (FFI_ArrowSchema::empty(), Vec::new());
    // SAFETY: the stream is not released, so its functions may be called, and they give arrays of its type.
    unsafe {
        check(get_schema(&mut stream, &mut schema), &mut stream)?;
        let field = Field::try_from(&schema).map_err(invalid)?;
        loop {
            let mut batch = FFI_ArrowArray::empty();
            check(get_next(&mut stream, &mut batch), &mut stream)?;
            if batch.is_released() {
                return Ok((field, batches));
            }
            batches.push(validated(batch, &field)?);
        }
    }
}

/// # Safety
/// `status` must be that of the stream's last call.
unsafe fn check(status: c_int, stream: &mut FFI_ArrowArrayStream) -> PyResult<()> {
    if status == 0 {
        return Ok(());
    }
    // SAFETY: after a failure, the stream gives a C string or null.
    let message = unsafe {
        let text = stream.get_last_error().map(|last_error| last_error(stream)).filter(|text| !text.is_null());
        text.map_or(c"the Arrow stream failed", |text| CStr::from_ptr(text))
    };
    Err(PyOSError::new_err(message.to_string_lossy().into_owned()))
}

/// # Safety
/// The array must be of the field's type.
pub unsafe fn validated(mut array: FFI_ArrowArray, field: &Field) -> PyResult<ArrayRef> {
    let schema = FFI_ArrowSchema::try_from(field).map_err(invalid)?;
    // SAFETY: the caller's promise.
    let data = unsafe {
        forget_spare_buffers((&raw mut array).cast(), &schema);
        from_ffi_and_data_type(array, field.data_type().clone()).map_err(invalid)?
    };
    data.validate_full().map_err(invalid)?;
    Ok(make_array(data))
}

/// The start of the interface's `ArrowArray`, whose fields the crate keeps private.
#[repr(C)]
struct Outline {
    length: i64,
    null_count: i64,
    offset: i64,
    n_buffers: i64,
    n_children: i64,
    buffers: *mut *const c_void,
    children: *mut *mut Outline,
}

/// # Safety
/// The array must be of that schema, and ours.
unsafe fn forget_spare_buffers(array: *mut Outline, schema: &FFI_ArrowSchema) {
    // SAFETY: the caller's promise.
    unsafe {
        if schema.format() == "n" {
            (*array).n_buffers = 0;
        }
        for (index, child) in schema.children().enumerate().take((*array).n_children as usize) {
            forget_spare_buffers(*(*array).children.add(index), child);
        }
    }
}
