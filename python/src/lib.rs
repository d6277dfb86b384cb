//! The native half of the Python package. It moves trees of plain vectors in and out of a runtime, and evaluates them.
//!
//! What those vectors mean in NumPy, pandas and Arrow is decided in Python: see `rsub/_nodes.py` for the trees.

mod arrow;
mod engine;
mod inward;
mod outward;
mod signals;
mod turn;

use pyo3::prelude::*;

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<engine::Engine>()?;
    module.add_class::<engine::Handle>()?;
    module.add_class::<outward::Memory>()?;
    module.add_function(wrap_pyfunction!(arrow::read_arrow_array, module)?)?;
    module.add_function(wrap_pyfunction!(arrow::read_arrow_stream, module)?)?;
    module.add_function(wrap_pyfunction!(arrow::arrow_stream, module)?)
}

/// Locks data that no panic can leave half changed.
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
