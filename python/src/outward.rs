//! From R to Python, in two steps: a value is read with the GIL released, and becomes a node once it is held again.

use crate::engine::{Core, Handle};
use crate::inward::Loan;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyList, PyTuple};
use rsub::{Error, SharedMemory, Value};
use std::sync::Arc;

/// A vector with any other class stays in R.
#[rustfmt::skip]
const DATA_CLASSES: &[&str] = &[
    "factor", "ordered", "Date", "IDate", "POSIXct", "POSIXt", "difftime", "integer64", "AsIs", "data.frame", "tbl",
    "tbl_df", "data.table",
];
/// So does what is nested deeper than this.
const DEEPEST: usize = 100;
/// Up to this many numbers come as a list, so that simple results need no NumPy.
const LONGEST_LIST: usize = 1;

/// Numbers that NumPy can take as they are.
#[pyclass(frozen, module = "rsub.lib._native")]
pub struct Memory {
    owner: Owner,
    address: usize,
    count: usize,
    type_code: &'static str,
}

enum Owner {
    Runtime(Arc<SharedMemory>),
    Copy { _numbers: Box<dyn Send + Sync> },
}

impl Memory {
    fn of<T: Send + Sync + 'static>(mut numbers: Vec<T>, type_code: &'static str) -> Self {
        let (address, count) = (numbers.as_mut_ptr().expose_provenance(), numbers.len());
        Self { owner: Owner::Copy { _numbers: Box::new(numbers) }, address, count, type_code }
    }
}

#[pymethods]
impl Memory {
    /// It is read-only while R still has the vector.
    #[getter]
    fn __array_interface__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let is_read_only = matches!(&self.owner, Owner::Runtime(memory) if !memory.is_exclusive());
        let interface = PyDict::new(py);
        interface.set_item("version", 3)?;
        interface.set_item("shape", (self.count,))?;
        interface.set_item("typestr", self.type_code)?;
        interface.set_item("data", (self.address, is_read_only))?;
        Ok(interface)
    }
}

enum Data {
    Null,
    Integers(Vec<i32>),
    Doubles(Vec<f64>),
    Memory(Memory),
    /// The array of the loan at this position, which R has not changed.
    Returned(usize),
    Raw(Vec<u8>),
    Strings(Vec<Option<String>>),
    List(Vec<Tree>),
    Object(Handle),
}

pub struct Tree {
    kind: &'static str,
    data: Data,
    attributes: Vec<(String, Tree)>,
}

pub struct Export<'a> {
    core: &'a Arc<Core>,
    loans: &'a [Loan],
    /// The large vectors that were not copied.
    pub shared: Vec<Arc<SharedMemory>>,
}

impl<'a> Export<'a> {
    pub fn new(core: &'a Arc<Core>, loans: &'a [Loan]) -> Self {
        Self { core, loans, shared: Vec::new() }
    }

    /// Data as data, and anything else as an object.
    pub fn tree(&mut self, value: &Value, depth: usize) -> Result<Tree, Error> {
        let attributes = value.attributes()?;
        let classes = attributes.iter().find(|(name, _)| name == "class").map(|(_, classes)| classes.strings());
        let is_data = |class: &String| DATA_CLASSES.contains(&class.as_str());
        match depth < DEEPEST && classes.transpose()?.iter().flatten().flatten().all(is_data) {
            true => self.contents(value, attributes, depth),
            false => self.object(value),
        }
    }

    /// A vector as data, whatever its class.
    pub fn contents(&mut self, value: &Value, attributes: Vec<(String, Value)>, depth: usize) -> Result<Tree, Error> {
        let kind = value.type_name();
        let data = match kind {
            "NULL" => Data::Null,
            "logical" | "integer" => self.numbers(value, value.integers()?, "<i4", Data::Integers, |number| number),
            "double" => self.numbers(value, value.doubles()?, "<f8", Data::Doubles, quiet),
            "complex" => Data::Memory(Memory::of(value.complex_parts()?, "<f8")),
            "raw" => Data::Raw(value.bytes()?.to_vec()),
            "character" => Data::Strings(value.strings()?),
            "list" => Data::List(value.elements()?.iter().map(|x| self.tree(x, depth + 1)).collect::<Result<_, _>>()?),
            _ => return self.object(value),
        };
        let attributes = attributes.into_iter().map(|(name, value)| Ok((name, self.tree(&value, depth + 1)?)));
        Ok(Tree { kind, data, attributes: attributes.collect::<Result<_, Error>>()? })
    }

    pub fn object(&self, value: &Value) -> Result<Tree, Error> {
        Ok(Tree { kind: "object", data: Data::Object(self.core.keep(value)?), attributes: Vec::new() })
    }

    fn numbers<T: Copy + Send + Sync + 'static>(
        &mut self,
        value: &Value,
        numbers: &[T],
        type_code: &'static str,
        listed: fn(Vec<T>) -> Data,
        prepare: impl Fn(T) -> T,
    ) -> Data {
        let (address, count) = (numbers.as_ptr().addr(), numbers.len());
        let is_same = |loan: &Loan| loan.address == address && loan.size == size_of_val(numbers);
        if let Some(position) = self.loans.iter().position(is_same) {
            return Data::Returned(position);
        } else if let Some(memory) = value.share().map(Arc::new) {
            self.shared.push(memory.clone());
            let address = memory.as_ptr().expose_provenance();
            return Data::Memory(Memory { owner: Owner::Runtime(memory), address, count, type_code });
        }
        let copy = numbers.iter().copied().map(prepare).collect();
        if count <= LONGEST_LIST { listed(copy) } else { Data::Memory(Memory::of(copy, type_code)) }
    }
}

/// R's `NA` may be a signalling NaN, at which NumPy warns. It is still `NA` with the quiet bit set.
fn quiet(number: f64) -> f64 {
    if number.is_nan() { f64::from_bits(number.to_bits() | 1 << 51) } else { number }
}

impl Tree {
    pub fn into_node<'py>(self, py: Python<'py>, loans: &[Loan]) -> PyResult<Bound<'py, PyTuple>> {
        let data = match self.data {
            Data::Null => py.None().into_bound(py),
            Data::Integers(numbers) => PyList::new(py, numbers)?.into_any(),
            Data::Doubles(numbers) => PyList::new(py, numbers)?.into_any(),
            Data::Memory(memory) => Bound::new(py, memory)?.into_any(),
            Data::Returned(position) => {
                pyo3::types::PyMemoryView::from(loans[position].array.bind(py))?.call_method0("toreadonly")?
            }
            Data::Raw(bytes) => PyBytes::new(py, &bytes).into_any(),
            Data::Strings(texts) => PyList::new(py, texts)?.into_any(),
            Data::List(trees) => {
                let nodes = trees.into_iter().map(|tree| tree.into_node(py, loans));
                PyList::new(py, nodes.collect::<PyResult<Vec<_>>>()?)?.into_any()
            }
            Data::Object(handle) => Bound::new(py, handle)?.into_any(),
        };
        let attributes = PyDict::new(py);
        for (name, tree) in self.attributes {
            attributes.set_item(name, tree.into_node(py, loans)?)?;
        }
        (self.kind, data, attributes).into_pyobject(py)
    }
}
