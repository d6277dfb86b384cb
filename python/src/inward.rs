//! From Python to R, in two steps: a tree is read while the GIL is held, and built in R once it is released.

use crate::engine::{Core, Handle};
use crate::outward::{Export, Tree};
use pyo3::buffer::{Element, PyBuffer};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use rsub::{Error, Runtime, Value, Vector};
use std::sync::Arc;

/// Arrays of at least this many bytes are lent to R. A copy of a smaller one costs less than ending its loan.
const SMALLEST_LOAN: usize = 1 << 19;

/// A contiguous array of Python's, which is held until this is dropped.
pub struct Buffer<T: Element>(PyBuffer<T>);

impl<T: Element> AsRef<[T]> for Buffer<T> {
    fn as_ref(&self) -> &[T] {
        match self.0.item_count() {
            0 => &[],
            // SAFETY: `PyBuffer` checked the type and alignment, and `Numbers::read` that the items are contiguous.
            // As with any extension that releases the GIL, the caller must not write the array during the call.
            count => unsafe { std::slice::from_raw_parts(self.0.buf_ptr().cast(), count) },
        }
    }
}

pub enum Numbers<T: Element> {
    Listed(Vec<T>),
    Held(Arc<Buffer<T>>),
}

/// An array that R was lent, to be recognised if it comes back.
pub struct Loan {
    pub address: usize,
    pub size: usize,
    pub array: Py<PyAny>,
}

impl<T: Element + for<'py> FromPyObjectOwned<'py>> Numbers<T> {
    fn read(data: &Bound<PyAny>, loans: &mut Vec<Loan>) -> PyResult<Self> {
        if data.is_instance_of::<pyo3::types::PyList>() {
            return Ok(Self::Listed(data.extract()?));
        }
        let buffer = PyBuffer::get(data)?;
        if !buffer.is_c_contiguous() {
            return Err(PyValueError::new_err("the array is not contiguous"));
        } else if buffer.len_bytes() >= SMALLEST_LOAN {
            loans.push(Loan {
                address: buffer.buf_ptr().addr(),
                size: buffer.len_bytes(),
                array: data.clone().unbind(),
            });
        }
        Ok(Self::Held(Arc::new(Buffer(buffer))))
    }

    fn slice(&self) -> &[T] {
        match self {
            Self::Listed(numbers) => numbers,
            Self::Held(buffer) => (**buffer).as_ref(),
        }
    }

    fn loan(&self) -> Option<Arc<Buffer<T>>> {
        let Self::Held(buffer) = self else { return None };
        (buffer.0.len_bytes() >= SMALLEST_LOAN).then(|| buffer.clone())
    }
}

enum Kind {
    Null,
    Logical(Numbers<i32>),
    Integer(Numbers<i32>),
    Double(Numbers<f64>),
    Complex(Numbers<f64>),
    Raw(Numbers<u8>),
    Character(Vec<Option<String>>),
    List(Vec<Node>),
    Call(Vec<Node>),
    Symbol(String),
    Code(String),
    /// One expression, which is evaluated globally unless it is to stand in a call.
    Formula(String, bool),
    Object(Py<Handle>),
    Callback(Arc<Py<PyAny>>),
    Namespace(String),
    RoutineNames(String),
    /// A package, a routine's name, and its arguments.
    Routine(String, String, Named),
}

pub struct Node {
    kind: Kind,
    attributes: Named,
}

pub struct Named(Vec<(String, Node)>);

impl Named {
    pub fn read<'py>(
        pairs: impl Iterator<Item = (Bound<'py, PyAny>, Bound<'py, PyAny>)>,
        loans: &mut Vec<Loan>,
    ) -> PyResult<Self> {
        pairs.map(|(name, node)| Ok((name.extract()?, Node::read(&node, loans)?))).collect::<PyResult<_>>().map(Self)
    }

    /// Builds the values, and lends them to `body` with their names.
    pub fn with<T>(
        &self,
        rt: &Runtime,
        core: &Arc<Core>,
        body: impl FnOnce(&[(&str, &Value)]) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let values = self.0.iter().map(|(_, node)| node.build(rt, core)).collect::<Result<Vec<_>, _>>()?;
        body(&self.0.iter().map(|(name, _)| name.as_str()).zip(&values).collect::<Vec<_>>())
    }
}

impl Node {
    pub fn read(node: &Bound<PyAny>, loans: &mut Vec<Loan>) -> PyResult<Self> {
        let (name, data, attributes): (pyo3::pybacked::PyBackedStr, Bound<PyAny>, Bound<PyDict>) = node.extract()?;
        let mut children = || data.try_iter()?.map(|child| Self::read(&child?, loans)).collect::<PyResult<_>>();
        let kind = match &*name {
            "NULL" => Kind::Null,
            "list" => Kind::List(children()?),
            "call" => Kind::Call(children()?),
            "logical" => Kind::Logical(Numbers::read(&data, &mut Vec::new())?),
            "integer" => Kind::Integer(Numbers::read(&data, loans)?),
            "double" => Kind::Double(Numbers::read(&data, loans)?),
            "complex" => Kind::Complex(Numbers::read(&data, &mut Vec::new())?),
            "raw" => Kind::Raw(Numbers::read(&data, &mut Vec::new())?),
            "character" => Kind::Character(data.extract()?),
            "symbol" => Kind::Symbol(data.extract()?),
            "code" => Kind::Code(data.extract()?),
            "formula" | "formula code" => Kind::Formula(data.extract()?, &*name == "formula"),
            "object" => Kind::Object(data.extract()?),
            "callback" => Kind::Callback(Arc::new(data.unbind())),
            "namespace" => Kind::Namespace(data.extract()?),
            "routine names" => Kind::RoutineNames(data.extract()?),
            "routine" => {
                let (package, routine, arguments): (_, _, Vec<_>) = data.extract()?;
                Kind::Routine(package, routine, Named::read(arguments.into_iter(), loans)?)
            }
            other => return Err(PyTypeError::new_err(format!("'{other}' is not a kind of node"))),
        };
        Ok(Self { kind, attributes: Named::read(attributes.iter(), loans)? })
    }

    pub fn build<'rt>(&self, rt: &'rt Runtime, core: &Arc<Core>) -> Result<Value<'rt>, Error> {
        let vector = |elements| self.attributes.with(rt, core, |attributes| rt.vector(elements, attributes));
        let all = |nodes: &[Self]| nodes.iter().map(|node| node.build(rt, core)).collect::<Result<Vec<_>, _>>();
        match &self.kind {
            Kind::Null => rt.value(()),
            Kind::Logical(data) => vector(Vector::Logical(data.slice())),
            Kind::Integer(data) => {
                vector(data.loan().map_or(Vector::Integer(data.slice()), |all| Vector::LentIntegers(all)))
            }
            Kind::Double(data) => {
                vector(data.loan().map_or(Vector::Double(data.slice()), |all| Vector::LentDoubles(all)))
            }
            Kind::Complex(data) => vector(Vector::Complex(data.slice())),
            Kind::Raw(data) => vector(Vector::Raw(data.slice())),
            Kind::Character(texts) => vector(Vector::Character(texts)),
            Kind::List(nodes) | Kind::Call(nodes) => {
                let values = all(nodes)?;
                let elements =
                    if matches!(self.kind, Kind::List(_)) { Vector::List(&values) } else { Vector::Call(&values) };
                self.attributes.with(rt, core, |attributes| rt.vector(elements, attributes))
            }
            Kind::Symbol(name) => rt.symbol(name),
            Kind::Code(code) => rt.parse(code),
            Kind::Formula(code, is_evaluated) => match &rt.parse(code)?.elements()?[..] {
                [formula] if *is_evaluated => formula.evaluate(&[]),
                [formula] => Ok(formula.clone()),
                _ => Err(Error::new(format!("'{code}' is not one formula"))),
            },
            Kind::Object(handle) => core.value_of(handle.get(), rt),
            Kind::Callback(function) => callback(rt, core, function.clone()),
            Kind::Namespace(package) => Ok(rt.package(package)?.namespace()),
            Kind::RoutineNames(package) => {
                let routines = rt.package(package)?.routines();
                rt.value(routines.iter().map(|routine| routine.r_name().unwrap_or(routine.name())).collect::<Vec<_>>())
            }
            Kind::Routine(package, name, arguments) => {
                let routine = rt.package(package)?.routine(name)?;
                // SAFETY: as with `.Call` in R, whoever calls a routine directly answers for its arguments.
                arguments.with(rt, core, |arguments| unsafe { routine.call(arguments) })
            }
        }
    }
}

/// An R function that gives `function` the names and the nodes of its arguments, and takes a node back.
fn callback<'rt>(rt: &'rt Runtime, core: &Arc<Core>, function: Arc<Py<PyAny>>) -> Result<Value<'rt>, Error> {
    let core = Arc::downgrade(core);
    rt.function_with_names(move |rt, names, values| {
        let core = core.upgrade().ok_or_else(|| Error::new("the runtime is closing"))?;
        let mut export = Export::new(&core, &[]);
        let trees =
            values.iter().map(|value| export.tree(value, 0).map(Tree::settle)).collect::<Result<Vec<_>, _>>()?;
        let result = Python::attach(|py| {
            let call = || {
                let nodes = trees.into_iter().map(|tree| tree.into_node(py, &[])).collect::<PyResult<Vec<_>>>()?;
                Node::read(&function.bind(py).call1((names, nodes))?, &mut Vec::new())
            };
            call().map_err(|exception| core.carry(py, exception))
        })?;
        // Python may reuse the array that it returned, while R still has this one.
        let value = result.build(rt, &core)?;
        if result.lends() { rt.end_loans(&[]).and(Ok(value)) } else { Ok(value) }
    })
}

impl Node {
    fn lends(&self) -> bool {
        match &self.kind {
            Kind::Integer(data) => data.loan().is_some(),
            Kind::Double(data) => data.loan().is_some(),
            Kind::List(nodes) => nodes.iter().any(Self::lends),
            _ => false,
        }
    }
}
