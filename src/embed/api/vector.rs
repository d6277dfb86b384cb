//! Whole vectors with their attributes, for hosts that convert data in bulk.

use super::{Result, Runtime, Value};
use crate::embed::{Error, objects};
use crate::heap::{Complex, Encoding, Heap, Mapping, Sexp, Type};
use std::sync::Arc;

/// The elements of a vector that is to be made. An integer or logical `NA` is `i32::MIN`.
#[non_exhaustive]
pub enum Vector<'a> {
    Logical(&'a [i32]),
    Integer(&'a [i32]),
    Double(&'a [f64]),
    /// Real and imaginary parts in turn.
    Complex(&'a [f64]),
    Raw(&'a [u8]),
    Character(&'a [Option<String>]),
    List(&'a [Value<'a>]),
    /// A function or its symbol, then the arguments. Names come from the attribute.
    Call(&'a [Value<'a>]),
    /// Numbers that R reads where they are, and copies before it writes. See [`Runtime::end_loans`].
    LentIntegers(Arc<dyn AsRef<[i32]>>),
    LentDoubles(Arc<dyn AsRef<[f64]>>),
}

/// The data of a large vector, which stay where they are for as long as this lives, even if their runtime closes.
pub struct SharedMemory {
    mapping: Arc<Mapping>,
    address: usize,
    size: usize,
}

impl SharedMemory {
    pub fn as_ptr(&self) -> *mut u8 {
        self.mapping.start().with_addr(self.address)
    }

    /// In bytes.
    pub fn size(&self) -> usize {
        self.size
    }

    /// Whether the runtime has let go of the vector, and nothing else shares it. Only then may it be written.
    pub fn is_exclusive(&self) -> bool {
        Arc::strong_count(&self.mapping) == 1
    }
}

fn strings(h: &Heap, texts: &[Option<String>]) -> crate::guard::Result<Sexp> {
    if texts.iter().flatten().any(|text| text.contains('\0')) {
        bail!("an R string cannot hold a NUL character");
    }
    let chars = |text: &String| h.encoded_chars(text.as_bytes(), Encoding::Utf8);
    Ok(h.strings_of(texts.iter().map(|text| text.as_ref().map_or(h.na_string, chars))))
}

impl Runtime {
    /// A vector with these attributes, which are set in order.
    ///
    /// ```
    /// let rt = rsub::Runtime::new()?;
    /// let matrix = rt.vector(rsub::Vector::Integer(&[1, 2, 3, i32::MIN]), &[("dim", &rt.value([2, 2])?)])?;
    /// let total = rt.parse("sum(m[, 1])")?.evaluate(&[("m", &matrix)])?;
    /// assert_eq!(total.integers()?, [3]);
    /// # Ok::<(), rsub::Error>(())
    /// ```
    pub fn vector(&self, elements: Vector, attributes: &[(&str, &Value)]) -> Result<Value<'_>> {
        let parts = match elements {
            Vector::List(values) | Vector::Call(values) => values.iter().map(|value| self.own(value)).collect(),
            Vector::Complex(parts) if parts.len() % 2 != 0 => Err(Error::new("a complex number has two parts")),
            _ => Ok(Vec::new()),
        }?;
        self.with_arguments(attributes, |rt, attributes| {
            let (h, is_call) = (&rt.heap, matches!(elements, Vector::Call(_)));
            let vector = match elements {
                Vector::Logical(values) => h.copy_vector(Type::Logical, values),
                Vector::Integer(values) => h.copy_vector(Type::Integer, values),
                Vector::Double(values) => h.copy_vector(Type::Real, values),
                Vector::Complex(parts) => {
                    h.collect_vector(Type::Complex, parts.chunks_exact(2).map(|z| Complex::new(z[0], z[1])))
                }
                Vector::Raw(bytes) => h.raw(bytes),
                Vector::Character(texts) => strings(h, texts)?,
                Vector::List(_) | Vector::Call(_) => h.list(parts),
                Vector::LentIntegers(numbers) => h.borrow_numbers(numbers)?,
                Vector::LentDoubles(numbers) => h.borrow_numbers(numbers)?,
            };
            attributes.iter().try_for_each(|attribute| h.set_attr(vector, attribute.tag, attribute.value))?;
            if is_call { rt.call_base("as.call", [vector], h.base_env) } else { Ok(vector) }
        })
    }

    /// Makes R independent of the numbers that it was lent, by copying those that it still holds. It collects first,
    /// and so also lets go of those of the `shared` vectors that it no longer needs.
    pub fn end_loans(&self, shared: &[&SharedMemory]) -> Result<()> {
        self.0.run(|rt| {
            let at_stake = || {
                let lent: usize = rt.heap.borrowers().iter().map(|x| x.len() * x.ty().element_size()).sum();
                lent + shared.iter().filter(|memory| !memory.is_exclusive()).map(|memory| memory.size).sum::<usize>()
            };
            if at_stake() > 0 {
                rt.heap.forget_lent();
                rt.heap.collect(rt);
                rt.run_finalizers();
            }
            // A full collection costs about as much for each object as copying this many bytes does.
            if at_stake() > 64 * rt.heap.usage().objects {
                rt.collect_and_finalize();
            }
            rt.heap.end_loans();
            Ok(())
        })
    }

    pub fn symbol(&self, name: &str) -> Result<Value<'_>> {
        self.make(|rt| Ok(objects::tagged(rt, name, Sexp::NIL).tag))
    }

    /// R code as an expression vector, for [`Value::evaluate`].
    pub fn parse(&self, code: &str) -> Result<Value<'_>> {
        self.make(|rt| Ok(rt.heap.collect_objects(Type::Expression, crate::syntax::parse(&rt.heap, code)?)))
    }
}

impl<'rt> Value<'rt> {
    /// Each attribute with its name. Automatic row names are as R stores them: `NA`, then their count.
    pub fn attributes(&self) -> Result<Vec<(String, Self)>> {
        let pair = |cell: Sexp| (cell.tag().name().to_owned(), Self::new(self.runtime, cell.car()));
        self.runtime.0.run(|_| Ok(self.object.attributes().cells().map(pair).collect()))
    }

    /// The real and imaginary parts of a complex vector's elements, in turn.
    pub fn complex_parts(&self) -> Result<Vec<f64>> {
        let parts = |x: Sexp| x.complexes().iter().flat_map(|z| [z.r, z.i]).collect();
        self.runtime.0.run(|_| objects::expect(self.object, &[Type::Complex]).map(parts))
    }

    /// The data of an integer or double vector with no copy, if it is large enough to have memory of its own.
    pub fn share(&self) -> Option<SharedMemory> {
        let x = Some(self.object).filter(|x| x.is_plain(Type::Real) || x.is_plain(Type::Integer))?;
        let size = Some(x.len() * x.ty().element_size()).filter(|&size| size >= 1 << 18)?;
        Some(SharedMemory { mapping: self.runtime.0.rt.heap.share(x)?, address: x.plain_data::<u8>().addr(), size })
    }

    /// Evaluates this code, or each element of this expression vector, and gives the last value.
    ///
    /// The code sees `variables` before the global ones, and so do the functions and formulas that it makes. Any other
    /// variable that it assigns is global afterwards.
    pub fn evaluate(&self, variables: &[(&str, &Value)]) -> Result<Self> {
        self.runtime.with_arguments(variables, |rt, variables| objects::evaluate(rt, self.object, variables))
    }
}
