//! The producer's side of Arrow's C stream interface. Python lays out the buffers, and this gives them owners that
//! any thread can release, with or without an interpreter.

use pyo3::prelude::*;
use pyo3::types::PyCapsule;
use std::ffi::{CString, c_char, c_int, c_void};
use std::ptr::{null, null_mut};

/// `rsub._arrow_export.Column`.
#[derive(FromPyObject)]
pub struct Column {
    format: CString,
    name: CString,
    flags: i64,
    length: i64,
    null_count: i64,
    #[pyo3(from_py_with = aligned_buffers)]
    buffers: Vec<Option<Vec<u64>>>,
    children: Vec<Column>,
    /// None or one.
    dictionary: Vec<Column>,
}

fn aligned_buffers(buffers: &Bound<PyAny>) -> PyResult<Vec<Option<Vec<u64>>>> {
    let word = |bytes: &[u8]| u64::from_ne_bytes(std::array::from_fn(|index| bytes.get(index).copied().unwrap_or(0)));
    let buffers: Vec<Option<pyo3::pybacked::PyBackedBytes>> = buffers.extract()?;
    Ok(buffers.iter().map(|bytes| Some(bytes.as_ref()?.chunks(8).map(word).chain([0]).collect())).collect())
}

type Release<T> = Option<unsafe extern "C" fn(*mut T)>;

#[repr(C)]
struct Schema {
    format: *const c_char,
    name: *const c_char,
    metadata: *const c_char,
    flags: i64,
    n_children: i64,
    children: *mut *mut Schema,
    dictionary: *mut Schema,
    release: Release<Schema>,
    private_data: *mut c_void,
}

#[repr(C)]
struct Array {
    length: i64,
    null_count: i64,
    offset: i64,
    n_buffers: i64,
    n_children: i64,
    buffers: *mut *const c_void,
    children: *mut *mut Array,
    dictionary: *mut Array,
    release: Release<Array>,
    private_data: *mut c_void,
}

#[repr(C)]
struct Stream {
    get_schema: unsafe extern "C" fn(*mut Stream, *mut Schema) -> c_int,
    get_next: unsafe extern "C" fn(*mut Stream, *mut Array) -> c_int,
    get_last_error: unsafe extern "C" fn(*mut Stream) -> *const c_char,
    release: Release<Stream>,
    private_data: *mut c_void,
}

// SAFETY: the stream owns all that it points to.
unsafe impl Send for Stream {}

/// Each structure owns a box behind `private_data`. A consumer that moves one out clears its `release`.
macro_rules! owners {
    ($($structure:ident: $release:ident;)*) => {$(
        unsafe extern "C" fn $release<Owned>(structure: *mut $structure) {
            // SAFETY: it is called once, on a structure that was made with a box of this type.
            unsafe {
                (*structure).release = None;
                drop(Box::from_raw((*structure).private_data.cast::<Owned>()));
            }
        }

        impl Drop for $structure {
            fn drop(&mut self) {
                // SAFETY: it has not been released or moved.
                self.release.inspect(|release| unsafe { release(self) });
            }
        }
    )*};
}

owners! {
    Schema: release_schema;
    Array: release_array;
    Stream: release_stream;
}

/// A structure's children and dictionary, and the data that it points to.
struct Parts<T, Data> {
    children: Vec<T>,
    addresses: Vec<*mut T>,
    dictionary: Vec<T>,
    data: Data,
}

impl<T, Data> Parts<T, Data> {
    fn leak(mut children: Vec<T>, dictionary: Vec<T>, data: Data) -> &'static mut Self {
        let addresses = children.iter_mut().map(std::ptr::from_mut).collect();
        Box::leak(Box::new(Self { children, addresses, dictionary, data }))
    }

    fn dictionary(&mut self) -> *mut T {
        self.dictionary.first_mut().map_or(null_mut(), std::ptr::from_mut)
    }
}

type Buffers = (Vec<*const c_void>, Vec<Option<Vec<u64>>>);

impl Column {
    fn schema(&self) -> Schema {
        let all = |columns: &[Self]| columns.iter().map(Self::schema).collect();
        let parts = Parts::leak(all(&self.children), all(&self.dictionary), [self.format.clone(), self.name.clone()]);
        Schema {
            format: parts.data[0].as_ptr(),
            name: parts.data[1].as_ptr(),
            metadata: null(),
            flags: self.flags,
            n_children: parts.children.len() as i64,
            children: parts.addresses.as_mut_ptr(),
            dictionary: parts.dictionary(),
            release: Some(release_schema::<Parts<Schema, [CString; 2]>>),
            private_data: std::ptr::from_mut(parts).cast(),
        }
    }

    /// Moves the buffers out.
    fn array(&mut self) -> Array {
        let all = |columns: &mut [Self]| columns.iter_mut().map(Self::array).collect();
        let buffers = std::mem::take(&mut self.buffers);
        let starts = buffers.iter().map(|words| words.as_ref().map_or(null(), |words| words.as_ptr().cast()));
        let data: Buffers = (starts.collect(), buffers);
        let parts = Parts::leak(all(&mut self.children), all(&mut self.dictionary), data);
        Array {
            length: self.length,
            null_count: self.null_count,
            offset: 0,
            n_buffers: parts.data.0.len() as i64,
            n_children: parts.children.len() as i64,
            buffers: parts.data.0.as_mut_ptr(),
            children: parts.addresses.as_mut_ptr(),
            dictionary: parts.dictionary(),
            release: Some(release_array::<Parts<Array, Buffers>>),
            private_data: std::ptr::from_mut(parts).cast(),
        }
    }
}

/// The one batch, and whether it has been given.
type Source = (Column, bool);

unsafe extern "C" fn get_schema(stream: *mut Stream, out: *mut Schema) -> c_int {
    // SAFETY: the consumer gives our stream, and a place for the answer.
    unsafe { out.write((*(*stream).private_data.cast::<Source>()).0.schema()) };
    0
}

unsafe extern "C" fn get_next(stream: *mut Stream, out: *mut Array) -> c_int {
    // SAFETY: as above. An array of all zeros is a released one, which marks the end.
    unsafe {
        let (column, is_given) = &mut *(*stream).private_data.cast::<Source>();
        if std::mem::replace(is_given, true) { out.write_bytes(0, 1) } else { out.write(column.array()) }
    }
    0
}

unsafe extern "C" fn get_last_error(_: *mut Stream) -> *const c_char {
    null()
}

/// A capsule with a stream of one batch.
#[pyfunction]
pub fn arrow_stream(py: Python<'_>, column: Column) -> PyResult<Bound<'_, PyCapsule>> {
    let private_data = Box::into_raw(Box::<Source>::new((column, false))).cast();
    let stream = Stream { get_schema, get_next, get_last_error, release: Some(release_stream::<Source>), private_data };
    PyCapsule::new_with_value(py, stream, c"arrow_array_stream")
}
