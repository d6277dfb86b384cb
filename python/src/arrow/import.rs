//! Arrow's arrays as the plain columns that `rsub/_arrow_import.py` describes. A column's batches are joined.

use super::invalid;
use arrow_array::cast::AsArray;
use arrow_array::ffi::{FFI_ArrowArray, FFI_ArrowSchema};
use arrow_array::ffi_stream::FFI_ArrowArrayStream;
use arrow_array::types::{Decimal32Type, Decimal64Type, Decimal128Type, Decimal256Type};
use arrow_array::{Array, ArrayRef, downcast_run_array};
use arrow_schema::{DataType, Field, TimeUnit};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyCapsule};

type Column<'py> = Bound<'py, PyAny>;

/// What `__arrow_c_stream__` gave.
#[pyfunction]
pub fn read_arrow_stream<'py>(py: Python<'py>, stream: &Bound<PyCapsule>) -> PyResult<Column<'py>> {
    let stream = stream.pointer_checked(Some(c"arrow_array_stream"))?;
    // SAFETY: a capsule of this name holds a stream, which its consumer may move out.
    let stream = unsafe { FFI_ArrowArrayStream::from_raw(stream.as_ptr().cast()) };
    // The producer's own threads may need the GIL.
    let (field, batches) = py.detach(|| super::stream::read(stream))?;
    column(py, &field, &batches)
}

/// What `__arrow_c_array__` gave.
#[pyfunction]
pub fn read_arrow_array<'py>(
    py: Python<'py>,
    schema: &Bound<PyCapsule>,
    array: &Bound<PyCapsule>,
) -> PyResult<Column<'py>> {
    let schema = schema.pointer_checked(Some(c"arrow_schema"))?;
    let array = array.pointer_checked(Some(c"arrow_array"))?;
    // SAFETY: capsules of these names hold a schema and an array of its type, which their consumer may move out.
    let (field, array) = unsafe {
        let field = Field::try_from(&FFI_ArrowSchema::from_raw(schema.as_ptr().cast())).map_err(invalid)?;
        let array = super::stream::validated(FFI_ArrowArray::from_raw(array.as_ptr().cast()), &field)?;
        (field, array)
    };
    column(py, &field, &[array])
}

fn column<'py>(py: Python<'py>, field: &Field, parts: &[ArrayRef]) -> PyResult<Column<'py>> {
    use DataType::*;
    let extension = field.extension_type_name().unwrap_or_default();
    let (kind, data) = match field.data_type() {
        Null => ("null", py.None().into_bound(py)),
        Utf8 | LargeUtf8 | Utf8View => ("text", each(parts, text).into_bound_py_any(py)?),
        Binary | LargeBinary | BinaryView | FixedSizeBinary(_) => ("bytes", each(parts, bytes).into_bound_py_any(py)?),
        // The numbers or parts that store an extension type are not its values.
        _ if !extension.is_empty() => return Err(no_counterpart(extension, field)),
        Decimal32(..) | Decimal64(..) | Decimal128(..) | Decimal256(..) => {
            ("decimal", each(parts, decimal).into_bound_py_any(py)?)
        }
        Boolean => {
            let flags: Vec<u8> = parts.iter().flat_map(|part| part.as_boolean().values()).map(u8::from).collect();
            ("numbers", (flags, "?", "?", "").into_bound_py_any(py)?)
        }
        Struct(fields) => ("struct", members(py, fields, parts)?),
        List(item) | LargeList(item) | ListView(item) | LargeListView(item) | FixedSizeList(item, _) => {
            ("list", lists(py, item, parts)?)
        }
        Dictionary(_, values) => {
            let values = Field::new(field.name(), (**values).clone(), true);
            let kind = if field.dict_is_ordered() == Some(true) { "ordered" } else { "dictionary" };
            (kind, looked_up(py, &values, parts.iter().map(dictionary))?)
        }
        RunEndEncoded(_, values) => ("runs", looked_up(py, values, parts.iter().map(runs))?),
        _ => ("numbers", numbers(py, field, parts)?),
    };
    let mut missing = Vec::new();
    for part in parts {
        match part.logical_nulls() {
            Some(nulls) => missing.extend(nulls.iter().map(|is_valid| u8::from(!is_valid))),
            None => missing.resize(missing.len() + part.len(), 0),
        }
    }
    (kind, field.name(), missing, data).into_bound_py_any(py)
}

fn no_counterpart(type_name: impl std::fmt::Display, field: &Field) -> PyErr {
    PyTypeError::new_err(format!("the Arrow type {type_name}, of '{}', has no counterpart in R", field.name()))
}

fn each<'a, T>(parts: &'a [ArrayRef], element: fn(&'a ArrayRef, usize) -> T) -> Vec<Option<T>> {
    let elements = |part: &'a ArrayRef| (0..part.len()).map(move |i| part.is_valid(i).then(|| element(part, i)));
    parts.iter().flat_map(elements).collect()
}

fn text(array: &ArrayRef, index: usize) -> &str {
    match array.data_type() {
        DataType::Utf8 => array.as_string::<i32>().value(index),
        DataType::LargeUtf8 => array.as_string::<i64>().value(index),
        _ => array.as_string_view().value(index),
    }
}

fn bytes(array: &ArrayRef, index: usize) -> &[u8] {
    match array.data_type() {
        DataType::Binary => array.as_binary::<i32>().value(index),
        DataType::LargeBinary => array.as_binary::<i64>().value(index),
        DataType::BinaryView => array.as_binary_view().value(index),
        _ => array.as_fixed_size_binary().value(index),
    }
}

fn decimal(array: &ArrayRef, index: usize) -> String {
    match array.data_type() {
        DataType::Decimal32(..) => array.as_primitive::<Decimal32Type>().value_as_string(index),
        DataType::Decimal64(..) => array.as_primitive::<Decimal64Type>().value_as_string(index),
        DataType::Decimal128(..) => array.as_primitive::<Decimal128Type>().value_as_string(index),
        _ => array.as_primitive::<Decimal256Type>().value_as_string(index),
    }
}

/// The bytes, NumPy's names for the type that they are stored in and the type that they mean, and a time's zone.
fn numbers<'py>(py: Python<'py>, field: &Field, parts: &[ArrayRef]) -> PyResult<Column<'py>> {
    use DataType::*;
    let ty = field.data_type();
    let width = ty.primitive_width().ok_or_else(|| no_counterpart(ty, field))?;
    let time = |letter: char, unit: &TimeUnit| match unit {
        TimeUnit::Second => format!("{letter}8[s]"),
        TimeUnit::Millisecond => format!("{letter}8[ms]"),
        TimeUnit::Microsecond => format!("{letter}8[us]"),
        TimeUnit::Nanosecond => format!("{letter}8[ns]"),
    };
    let (stored, meant) = match ty {
        Date32 => ("i4".into(), "M8[D]".into()),
        Date64 => ("M8[ms]".into(), "M8[D]".into()),
        Timestamp(unit, _) => (time('M', unit), time('M', unit)),
        Time32(unit) | Time64(unit) | Duration(unit) => (format!("i{width}"), time('m', unit)),
        _ if ty.is_floating() => (format!("f{width}"), format!("f{width}")),
        _ if ty.is_signed_integer() => (format!("i{width}"), format!("i{width}")),
        _ if ty.is_unsigned_integer() => (format!("u{width}"), format!("u{width}")),
        _ => return Err(no_counterpart(ty, field)),
    };
    let joined = PyBytes::new_with(py, parts.iter().map(|part| part.len() * width).sum(), |mut room| {
        for data in parts.iter().map(|part| part.to_data()) {
            std::io::Write::write_all(&mut room, &data.buffers()[0][data.offset() * width..][..data.len() * width])?;
        }
        Ok(())
    })?;
    let zone = if let Timestamp(_, Some(zone)) = ty { &**zone } else { "" };
    (joined, stored, meant, zone).into_bound_py_any(py)
}

fn members<'py>(py: Python<'py>, fields: &arrow_schema::Fields, parts: &[ArrayRef]) -> PyResult<Column<'py>> {
    let member = |index: usize| parts.iter().map(|part| part.as_struct().column(index).clone()).collect::<Vec<_>>();
    let columns = fields.iter().enumerate().map(|(index, field)| column(py, field, &member(index)));
    columns.collect::<PyResult<Vec<_>>>()?.into_bound_py_any(py)
}

/// A column of all the items, and where each list starts and ends in it.
fn lists<'py>(py: Python<'py>, item: &Field, parts: &[ArrayRef]) -> PyResult<Column<'py>> {
    let (mut items, mut bounds, mut total) = (Vec::new(), Vec::new(), 0);
    for part in parts {
        for index in 0..part.len() {
            let start = total;
            if part.is_valid(index) {
                let list = list_at(part, index);
                total += list.len();
                items.push(list);
            }
            bounds.push((start, total));
        }
    }
    (column(py, item, &items)?, bounds).into_bound_py_any(py)
}

fn list_at(array: &ArrayRef, index: usize) -> ArrayRef {
    match array.data_type() {
        DataType::List(_) => array.as_list::<i32>().value(index),
        DataType::LargeList(_) => array.as_list::<i64>().value(index),
        DataType::ListView(_) => array.as_list_view::<i32>().value(index),
        DataType::LargeListView(_) => array.as_list_view::<i64>().value(index),
        _ => array.as_fixed_size_list().value(index),
    }
}

/// Values, and the position among them of each element.
type Lookup = (ArrayRef, Vec<usize>);

fn dictionary(array: &ArrayRef) -> Lookup {
    let dictionary = array.as_any_dictionary();
    let keys = if dictionary.values().is_empty() { vec![0; array.len()] } else { dictionary.normalized_keys() };
    (dictionary.values().clone(), keys)
}

fn runs(array: &ArrayRef) -> Lookup {
    downcast_run_array! {
        array => {
            let first = array.get_start_physical_index();
            (array.values_slice(), (0..array.len()).map(|index| array.get_physical_index(index) - first).collect())
        }
        other => unreachable!("{other} has no runs"),
    }
}

/// A column of the values, and the positions as the bytes of 64-bit integers.
fn looked_up<'py>(py: Python<'py>, field: &Field, lookups: impl Iterator<Item = Lookup>) -> PyResult<Column<'py>> {
    let (mut parts, mut positions, mut start) = (Vec::<ArrayRef>::new(), Vec::new(), 0);
    for (values, own) in lookups {
        // Batches often share one dictionary.
        if !parts.last().is_some_and(|last| last.to_data().ptr_eq(&values.to_data())) {
            start += parts.last().map_or(0, |last| last.len());
            parts.push(values);
        }
        positions.extend(own.into_iter().flat_map(|position| ((start + position) as i64).to_ne_bytes()));
    }
    (column(py, field, &parts)?, positions).into_bound_py_any(py)
}
