//! A stream of one batch, from buffers that Python has laid out. Any thread can release it, with no interpreter.

use super::invalid;
use arrow_array::ffi::{FFI_ArrowArray, FFI_ArrowSchema};
use arrow_array::ffi_stream::FFI_ArrowArrayStream;
use arrow_buffer::Buffer;
use arrow_data::ArrayData;
use arrow_schema::ffi::Flags;
use arrow_schema::{ArrowError, DataType};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyCapsule;
use std::ffi::{c_char, c_int};

/// `rsub._nodes.ArrowColumn`.
#[derive(FromPyObject)]
pub struct Column {
    format: String,
    name: String,
    length: usize,
    validity: Option<PyBackedBytes>,
    buffers: Vec<PyBackedBytes>,
    children: Vec<Column>,
    /// None or one.
    dictionary: Vec<Column>,
    is_ordered: bool,
}

impl Column {
    fn schema(&self) -> Result<FFI_ArrowSchema, ArrowError> {
        let children = self.children.iter().map(Self::schema).collect::<Result<_, _>>()?;
        let dictionary = self.dictionary.first().map(Self::schema).transpose()?;
        let flags = if self.is_ordered { Flags::NULLABLE | Flags::DICTIONARY_ORDERED } else { Flags::NULLABLE };
        FFI_ArrowSchema::try_new(&self.format, children, dictionary)?.with_name(&self.name)?.with_flags(flags)
    }

    fn data(&self) -> Result<ArrayData, ArrowError> {
        let copy = |bytes: &PyBackedBytes| Buffer::from_slice_ref(&**bytes);
        ArrayData::builder(DataType::try_from(&self.schema()?)?)
            .len(self.length)
            .null_bit_buffer(self.validity.as_ref().map(copy))
            .buffers(self.buffers.iter().map(copy).collect())
            .child_data(self.children.iter().chain(&self.dictionary).map(Self::data).collect::<Result<_, _>>()?)
            .build()
    }
}

/// The crate's own producer takes only tables, and this also gives a lone column.
struct Source {
    field: arrow_schema::Field,
    batch: Option<ArrayData>,
}

unsafe extern "C" fn get_schema(stream: *mut FFI_ArrowArrayStream, out: *mut FFI_ArrowSchema) -> c_int {
    // SAFETY: the consumer gives our stream, and a place for the answer.
    unsafe {
        let Ok(schema) = FFI_ArrowSchema::try_from(&(*(*stream).private_data().cast::<Source>()).field) else {
            return libc::EINVAL;
        };
        out.write(schema);
    }
    0
}

unsafe extern "C" fn get_next(stream: *mut FFI_ArrowArrayStream, out: *mut FFI_ArrowArray) -> c_int {
    // SAFETY: as above. An empty array is a released one, which marks the end.
    unsafe {
        let batch = (*(*stream).private_data().cast::<Source>()).batch.take();
        out.write(batch.as_ref().map_or_else(FFI_ArrowArray::empty, FFI_ArrowArray::new));
    }
    0
}

unsafe extern "C" fn get_last_error(_: *mut FFI_ArrowArrayStream) -> *const c_char {
    std::ptr::null()
}

unsafe extern "C" fn release(stream: *mut FFI_ArrowArrayStream) {
    // SAFETY: it is called once, on our stream, which an empty one then marks as released.
    unsafe {
        drop(Box::from_raw((*stream).private_data().cast::<Source>()));
        stream.write(FFI_ArrowArrayStream::empty());
    }
}

#[pyfunction]
pub fn arrow_stream(py: Python<'_>, column: Column) -> PyResult<Bound<'_, PyCapsule>> {
    let field = column.schema().and_then(|schema| (&schema).try_into()).map_err(invalid)?;
    let source = Box::into_raw(Box::new(Source { field, batch: Some(column.data().map_err(invalid)?) })).cast();
    // SAFETY: these functions keep the interface's rules, and `release` frees the source.
    let stream = unsafe {
        FFI_ArrowArrayStream::new_unchecked(
            Some(get_schema),
            Some(get_next),
            Some(get_last_error),
            Some(release),
            source,
        )
    };
    PyCapsule::new_with_value(py, stream, c"arrow_array_stream")
}
