//! R objects that a Rust host holds.

use super::{Result, Runtime};
use crate::embed::objects::{self, expect};
use crate::heap::{Element, Heap, Sexp, Type, View};
use std::cell::OnceCell;
use std::rc::Rc;

/// An R object. It is safe from the collector until it is dropped, and cannot outlive its runtime.
///
/// ```compile_fail
/// let value = {
///     let rt = rsub::Runtime::new().unwrap();
///     rt.eval("1").unwrap()
/// };
/// ```
///
/// Giving it to another runtime is an error.
///
/// ```
/// let (one, other) = (rsub::Runtime::new()?, rsub::Runtime::new()?);
/// assert!(other.assign("x", &one.value(1)?).is_err());
/// # Ok::<(), rsub::Error>(())
/// ```
pub struct Value<'rt> {
    pub(super) runtime: &'rt Runtime,
    pub(super) object: Sexp,
    /// What the slices that it has given out borrow from. They are dropped with it, while the runtime is alive.
    views: Views,
}

type Views = (OnceCell<View<f64>>, OnceCell<View<i32>>, OnceCell<View<u8>>);

impl<'rt> Value<'rt> {
    pub(super) fn new(runtime: &'rt Runtime, object: Sexp) -> Self {
        Self { runtime, object: runtime.0.rt.heap.preserve(object.frozen()), views: Default::default() }
    }

    pub(super) fn object_of(&self, runtime: &Runtime) -> Option<Sexp> {
        Rc::ptr_eq(&self.runtime.0, &runtime.0).then_some(self.object)
    }

    /// What `typeof` says.
    pub fn type_name(&self) -> &'static str {
        self.object.ty().name()
    }

    fn data<'a, T: Element>(&self, view: &'a OnceCell<View<T>>, types: &[Type]) -> Result<&'a [T]> {
        let fresh = self.runtime.0.run(|_| Ok(expect(self.object, types)?.slice()))?;
        Ok(view.get_or_init(|| fresh))
    }

    pub fn doubles(&self) -> Result<&[f64]> {
        self.data(&self.views.0, &[Type::Real])
    }

    /// The data of an integer or logical vector. `NA` is `i32::MIN`.
    pub fn integers(&self) -> Result<&[i32]> {
        self.data(&self.views.1, &[Type::Integer, Type::Logical])
    }

    /// The data of a raw vector.
    pub fn bytes(&self) -> Result<&[u8]> {
        self.data(&self.views.2, &[Type::Raw])
    }

    /// A character vector's strings, with `None` for `NA`.
    pub fn strings(&self) -> Result<Vec<Option<String>>> {
        let copy = |string: &Sexp| (!string.is_na_string()).then(|| string.text().into_owned());
        self.runtime.0.run(|_| Ok(expect(self.object, &[Type::String])?.elts().iter().map(copy).collect()))
    }

    /// The elements of a list or an expression vector.
    pub fn elements(&self) -> Result<Vec<Self>> {
        let wrap = |&element: &Sexp| Self::new(self.runtime, element);
        self.runtime
            .0
            .run(|_| Ok(expect(self.object, &[Type::List, Type::Expression])?.elts().iter().map(wrap).collect()))
    }

    /// A list's element of this name.
    pub fn member(&self, name: &str) -> Result<Self> {
        self.runtime.make(|_| objects::member(self.object, name))
    }

    /// An attribute, or `NULL`.
    pub fn attribute(&self, name: &str) -> Result<Self> {
        self.runtime.make(|rt| Ok(rt.heap.get_attr(self.object, name)))
    }

    /// A copy with one attribute set, such as `dim`.
    pub fn with_attribute(&self, name: &str, value: &Value) -> Result<Self> {
        let value = self.runtime.own(value)?;
        self.runtime.make(|rt| {
            let copy = rt.heap.shallow_duplicate(self.object);
            rt.heap.set_attr(copy, name, value).map(|()| copy)
        })
    }

    /// Calls this function. An argument with an empty name is matched by position.
    pub fn call(&self, arguments: &[(&str, &Value)]) -> Result<Self> {
        self.runtime
            .with_arguments(arguments, |rt, args| rt.call(self.object, args.iter().copied(), rt.heap.global_env))
    }
}

impl Clone for Value<'_> {
    fn clone(&self) -> Self {
        Self::new(self.runtime, self.object)
    }
}

impl Drop for Value<'_> {
    fn drop(&mut self) {
        self.runtime.0.rt.heap.unpreserve(self.object);
    }
}

/// Shows the object as R code.
impl std::fmt::Debug for Value<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let code = self.runtime.0.run(|rt| Ok(crate::syntax::deparse_line(&rt.heap, self.object)));
        f.write_str(code.as_deref().unwrap_or(self.type_name()))
    }
}

/// Data that [`Runtime::value`] takes: `f64`, `i32`, `bool`, `u8` and strings, alone or in a slice, array or `Vec`.
pub trait IntoValue {
    #[doc(hidden)]
    fn build(self, builder: Builder) -> Built;
}

// Nothing outside can name these two, which seals the trait.
pub struct Builder<'a>(pub(super) &'a Heap);
pub struct Built(pub(super) Sexp);

impl IntoValue for () {
    fn build(self, _: Builder) -> Built {
        Built(Sexp::NIL)
    }
}

macro_rules! into_value {
    ($($element:ty => $make:expr;)*) => {$(
        impl IntoValue for &[$element] {
            fn build(self, builder: Builder) -> Built {
                let make: fn(&Heap, &[$element]) -> Sexp = $make;
                Built(make(builder.0, self))
            }
        }
        into_value!(@like_a_slice [] $element, |one| [one]);
        into_value!(@like_a_slice [] Vec<$element>, |all| all);
        into_value!(@like_a_slice [const N: usize] [$element; N], |all| all);
    )*};
    (@like_a_slice [$($generics:tt)*] $type:ty, |$data:ident| $elements:expr) => {
        impl<$($generics)*> IntoValue for $type {
            fn build(self, builder: Builder) -> Built {
                let $data = self;
                $elements.as_slice().build(builder)
            }
        }
    };
}

into_value! {
    f64 => |h, data| h.copy_vector(Type::Real, data);
    i32 => |h, data| h.copy_vector(Type::Integer, data);
    bool => |h, data| h.logicals(data.iter().copied());
    u8 => |h, data| h.raw(data);
    &str => |h, data| h.strings(data);
    String => |h, data| h.strings(data);
}
