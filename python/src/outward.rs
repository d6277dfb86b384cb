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
    _owner: Box<dyn Send + Sync>,
    address: usize,
    count: usize,
    type_code: &'static str,
}

impl Memory {
    fn of<T: Send + Sync + 'static>(mut numbers: Vec<T>, type_code: &'static str) -> Self {
        let (address, count) = (numbers.as_mut_ptr().expose_provenance(), numbers.len());
        Self { _owner: Box::new(numbers), address, count, type_code }
    }

    /// A vector's own memory if R has let go of it. Otherwise a copy, since packages write to what a variable holds.
    /// It must be this thread's turn.
    fn settled<T: Number>(shared: Arc<SharedMemory>, prepare: impl Fn(T) -> T) -> Self {
        let (start, count) = (shared.as_ptr().cast::<T>(), shared.size() / size_of::<T>());
        if !shared.is_exclusive() {
            // SAFETY: the memory holds that many numbers, and R does not run during this thread's turn.
            let numbers = unsafe { std::slice::from_raw_parts(start, count) };
            return Self::of(numbers.iter().copied().map(prepare).collect(), T::TYPE_CODE);
        }
        // SAFETY: as above, and nothing else has the memory.
        for number in unsafe { std::slice::from_raw_parts_mut(start, count) } {
            *number = prepare(*number);
        }
        Self { _owner: Box::new(shared), address: start.expose_provenance(), count, type_code: T::TYPE_CODE }
    }
}

#[pymethods]
impl Memory {
    #[getter]
    fn __array_interface__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let interface = PyDict::new(py);
        interface.set_item("version", 3)?;
        interface.set_item("shape", (self.count,))?;
        interface.set_item("typestr", self.type_code)?;
        interface.set_item("data", (self.address, false))?;
        Ok(interface)
    }
}

trait Number: Copy + Send + Sync + 'static {
    const TYPE_CODE: &'static str;
    fn listed(numbers: Vec<Self>) -> Data;
}

impl Number for i32 {
    const TYPE_CODE: &'static str = "<i4";
    fn listed(numbers: Vec<Self>) -> Data {
        Data::Integers(numbers)
    }
}

impl Number for f64 {
    const TYPE_CODE: &'static str = "<f8";
    fn listed(numbers: Vec<Self>) -> Data {
        Data::Doubles(numbers)
    }
}

enum Data {
    Null,
    Integers(Vec<i32>),
    Doubles(Vec<f64>),
    Memory(Memory),
    /// A large vector that R may still hold, until [`Tree::settle`] has looked.
    Shared(Box<dyn FnOnce() -> Memory + Send>),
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
            "logical" | "integer" => self.numbers(value, value.integers()?, |number| number),
            "double" if holds_integer64(&attributes)? => self.numbers(value, value.doubles()?, |bits| bits),
            "double" => self.numbers(value, value.doubles()?, quiet),
            "complex" => Data::Memory(Memory::of(value.complex_parts()?.into_iter().map(quiet).collect(), "<f8")),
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

    fn numbers<T: Number>(&mut self, value: &Value, numbers: &[T], prepare: impl Fn(T) -> T + Send + 'static) -> Data {
        let is_same = |loan: &Loan| loan.address == numbers.as_ptr().addr() && loan.size == size_of_val(numbers);
        if let Some(position) = self.loans.iter().position(is_same) {
            return Data::Returned(position);
        } else if let Some(memory) = value.share().map(Arc::new) {
            self.shared.push(memory.clone());
            return Data::Shared(Box::new(|| Memory::settled(memory, prepare)));
        }
        let copy = numbers.iter().copied().map(prepare).collect();
        if numbers.len() <= LONGEST_LIST { T::listed(copy) } else { Data::Memory(Memory::of(copy, T::TYPE_CODE)) }
    }
}

/// Whether a double vector's bits are bit64's integers. An S4 class that extends those names them in `.S3Class`.
fn holds_integer64(attributes: &[(String, Value)]) -> Result<bool, Error> {
    for (_, classes) in attributes.iter().filter(|(name, _)| name == "class" || name == ".S3Class") {
        if classes.strings()?.iter().flatten().any(|class| class == "integer64") {
            return Ok(true);
        }
    }
    Ok(false)
}

/// R's `NA` may be a signalling NaN, which NumPy's `nanmax` misreads. It is still `NA` with the quiet bit set.
fn quiet(number: f64) -> f64 {
    if number.is_nan() { f64::from_bits(number.to_bits() | 1 << 51) } else { number }
}

impl Tree {
    /// Makes its large vectors independent of R. It must still be this thread's turn.
    pub fn settle(mut self) -> Self {
        self.data = match self.data {
            Data::Shared(settled) => Data::Memory(settled()),
            Data::List(trees) => Data::List(trees.into_iter().map(Self::settle).collect()),
            other => other,
        };
        self.attributes = self.attributes.into_iter().map(|(name, tree)| (name, tree.settle())).collect();
        self
    }

    pub fn into_node<'py>(self, py: Python<'py>, loans: &[Loan]) -> PyResult<Bound<'py, PyTuple>> {
        let data = match self.data {
            Data::Null => py.None().into_bound(py),
            Data::Integers(numbers) => PyList::new(py, numbers)?.into_any(),
            Data::Doubles(numbers) => PyList::new(py, numbers)?.into_any(),
            Data::Memory(memory) => Bound::new(py, memory)?.into_any(),
            Data::Shared(_) => unreachable!("a tree is settled before it leaves the runtime"),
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
