//! Short ways to make the usual objects.

use crate::heap::{Complex, Env, Flag, Heap, Known, Pointer, Sexp, Type};
use std::ffi::c_void;

/// A value with an optional name: an argument of a call, or a cell of a pairlist.
#[derive(Clone, Copy)]
pub struct Tagged {
    /// A symbol, or `NULL`.
    pub tag: Sexp,
    pub value: Sexp,
}

impl Tagged {
    #[inline]
    pub fn new(tag: Sexp, value: Sexp) -> Self {
        Self { tag, value }
    }
}

impl<T: Into<Sexp>> From<T> for Tagged {
    #[inline]
    fn from(value: T) -> Self {
        Self { tag: Sexp::NIL, value: value.into() }
    }
}

impl Sexp {
    /// The tags and values of a pairlist, call or `...`.
    #[inline]
    pub fn tagged(self) -> impl Iterator<Item = Tagged> + Clone {
        self.entries().map(|(_, tag, value)| Tagged::new(tag, value))
    }
}

/// Grows a pairlist at its end.
pub struct PairlistBuilder<'h> {
    heap: &'h Heap,
    first: Sexp,
    last: Sexp,
}

impl<'h> PairlistBuilder<'h> {
    #[inline]
    pub fn new(heap: &'h Heap) -> Self {
        Self { heap, first: Sexp::NIL, last: Sexp::NIL }
    }

    /// Adds a cell and returns it.
    #[inline]
    pub fn push(&mut self, tag: Sexp, value: Sexp) -> Sexp {
        self.push_as(Type::Pairlist, tag, value)
    }

    /// The same for any type of cons cell.
    #[inline(always)]
    pub fn push_as(&mut self, ty: Type, tag: Sexp, value: Sexp) -> Sexp {
        assert!(ty.is_cons());
        let cell = self.heap.loose_node(ty, [value.retain(), Sexp::NIL, tag]);
        if self.last.is_nil() {
            self.first = self.heap.hold(cell)
        } else {
            self.last.link_cdr(cell.retain())
        }
        self.last = cell;
        cell
    }

    #[inline]
    pub fn finish(self) -> Sexp {
        self.first
    }
}

impl Heap {
    #[inline]
    pub fn int(&self, value: i32) -> Sexp {
        self.scalar(Type::Integer, value)
    }

    #[inline]
    pub fn real(&self, value: f64) -> Sexp {
        self.scalar(Type::Real, value)
    }

    pub fn complex(&self, value: Complex) -> Sexp {
        self.scalar(Type::Complex, value)
    }

    /// A new logical scalar, from a `bool` or from 0, 1 or `NA_INTEGER`.
    #[inline]
    pub fn logical(&self, value: impl Into<i32>) -> Sexp {
        self.scalar(Type::Logical, value.into())
    }

    /// A length or a position: an integer where it fits, else a double.
    #[inline]
    pub fn count(&self, value: usize) -> Sexp {
        i32::try_from(value).map_or_else(|_| self.real(value as f64), |value| self.int(value))
    }

    /// A character vector of one element.
    pub fn string(&self, text: &str) -> Sexp {
        self.string_of(self.chars(text))
    }

    /// The same for a name that is needed again and again.
    #[inline]
    pub fn word(&self, text: &'static str) -> Sexp {
        self.string_of(self.constant_symbol(text).printname())
    }

    /// A character vector of one `CHARSXP`.
    #[inline]
    pub fn string_of(&self, chars: Sexp) -> Sexp {
        self.scalar(Type::String, chars)
    }

    pub fn ints(&self, items: impl IntoIterator<Item = i32>) -> Sexp {
        self.collect_vector(Type::Integer, items)
    }

    pub fn reals(&self, items: impl IntoIterator<Item = f64>) -> Sexp {
        self.collect_vector(Type::Real, items)
    }

    pub fn logicals<T: Into<i32>>(&self, items: impl IntoIterator<Item = T>) -> Sexp {
        self.collect_vector(Type::Logical, items.into_iter().map(T::into))
    }

    pub fn raw(&self, bytes: &[u8]) -> Sexp {
        self.copy_vector(Type::Raw, bytes)
    }

    pub fn strings<T: AsRef<str>>(&self, items: impl IntoIterator<Item = T>) -> Sexp {
        self.strings_of(items.into_iter().map(|text| self.chars(text.as_ref())))
    }

    /// A character vector of `CHARSXP`s.
    pub fn strings_of(&self, items: impl IntoIterator<Item = Sexp>) -> Sexp {
        self.collect_objects(Type::String, items)
    }

    pub fn list(&self, items: impl IntoIterator<Item = Sexp>) -> Sexp {
        self.collect_objects(Type::List, items)
    }

    pub fn named_list(&self, items: &[(&str, Sexp)]) -> Sexp {
        let list = self.list(items.iter().map(|item| item.1));
        self.store_attr(list, Known::Names, self.strings(items.iter().map(|item| item.0)))
    }

    /// A list of tagged values, with names if any has a tag.
    pub fn tagged_list(&self, items: impl Iterator<Item = Tagged> + Clone) -> Sexp {
        self.store_attr(self.list(items.clone().map(|item| item.value)), Known::Names, self.tag_names(items))
    }

    /// The tags as a character vector, or `NULL` if there are none.
    pub fn tag_names(&self, items: impl Iterator<Item = Tagged> + Clone) -> Sexp {
        if items.clone().all(|item| item.tag.is_nil()) {
            return Sexp::NIL;
        }
        self.strings_of(
            items.map(|item| if item.tag.ty() == Type::Symbol { item.tag.printname() } else { self.blank_string }),
        )
    }

    /// The tag for an element's name: `NULL` for an empty one.
    pub fn tag_from_chars(&self, name: Sexp) -> Sexp {
        if name.is_empty() { Sexp::NIL } else { self.symbol_from_chars(name) }
    }

    /// A matrix of zeros, empty strings or `NULL`s.
    pub fn matrix(&self, ty: Type, rows: usize, columns: usize) -> Sexp {
        self.store_attr(self.vector(ty, rows * columns), Known::Dim, self.ints([rows as i32, columns as i32]))
    }

    /// A pairlist of values or of [`Tagged`] values.
    pub fn pairlist<T: Into<Tagged>>(&self, items: impl IntoIterator<Item = T>) -> Sexp {
        let mut builder = PairlistBuilder::new(self);
        items.into_iter().map(T::into).for_each(|item| _ = builder.push(item.tag, item.value));
        builder.finish()
    }

    /// A call whose arguments are already a pairlist.
    #[inline]
    pub fn lcons(&self, function: Sexp, arguments: Sexp) -> Sexp {
        self.node(Type::Language, function, arguments, Sexp::NIL)
    }

    /// An unevaluated call.
    pub fn language<T: Into<Tagged>>(&self, function: Sexp, arguments: impl IntoIterator<Item = T>) -> Sexp {
        self.lcons(function, self.pairlist(arguments))
    }

    /// An expression that evaluates to `value`.
    pub fn quoted(&self, value: Sexp) -> Sexp {
        match value.ty() {
            Type::Symbol | Type::Language | Type::Promise => self.language(self.sym(Known::Quote), [value]),
            _ => value,
        }
    }

    /// `base::quote(value)`, which means the same in any environment.
    pub fn enquoted(&self, value: Sexp) -> Sexp {
        let quote = self.language(self.sym(Known::DoubleColon), [self.symbol("base"), self.sym(Known::Quote)]);
        self.language(quote, [value])
    }

    #[inline]
    pub fn closure(&self, formals: Sexp, body: Sexp, env: Env) -> Sexp {
        self.node(Type::Closure, formals, body, env.sexp())
    }

    #[inline]
    pub fn promise(&self, code: Sexp, env: Env) -> Sexp {
        self.uncounted_node(Type::Promise, [Sexp::UNBOUND, code.retain(), env.retain()])
    }

    /// A promise that already has its value.
    #[inline]
    pub fn forced_promise(&self, code: Sexp, value: Sexp) -> Sexp {
        self.uncounted_node(Type::Promise, [value.retain(), code.retain(), Sexp::NIL])
    }

    pub fn external_pointer(&self, address: *mut c_void, tag: Sexp, protected: Sexp) -> Sexp {
        let pointer = self.node(Type::ExternalPtr, Sexp::NIL, protected, tag);
        Pointer::of(pointer).set_target(address);
        pointer
    }

    pub fn s4_object(&self) -> Sexp {
        let object = self.node(Type::S4, Sexp::NIL, Sexp::NIL, Sexp::NIL);
        object.set_flag(Flag::S4, true);
        object
    }
}
