//! Arrow's C interface, both ways. Python decides what the columns mean in R.

mod export;
mod import;
mod stream;

pub use export::arrow_stream;
pub use import::{read_arrow_array, read_arrow_stream};

fn invalid(error: arrow_schema::ArrowError) -> pyo3::PyErr {
    pyo3::exceptions::PyValueError::new_err(error.to_string())
}
