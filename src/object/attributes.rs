//! Reading, storing and copying attributes. R's rules for setting them are in `attribute_rules`.

use super::{PairlistBuilder, Tagged};
use crate::heap::{Flag, Heap, Known, NA_INTEGER, Sexp, Type, View};
use crate::release::Change;

/// Anything that names a symbol: a [`Known`] one, a `&str`, or the symbol itself.
pub trait Name: Copy {
    fn symbol(self, h: &Heap) -> Sexp;
    fn is_tag(self, tag: Sexp) -> bool;
}

impl Name for Known {
    #[inline(always)]
    fn symbol(self, h: &Heap) -> Sexp {
        h.sym(self)
    }

    #[inline(always)]
    fn is_tag(self, tag: Sexp) -> bool {
        tag.is(self)
    }
}

impl Name for &str {
    #[inline]
    fn symbol(self, h: &Heap) -> Sexp {
        h.symbol(self)
    }

    #[inline]
    fn is_tag(self, tag: Sexp) -> bool {
        tag.ty() == Type::Symbol && tag.name_bytes() == self.as_bytes()
    }
}

impl Name for Sexp {
    #[inline(always)]
    fn symbol(self, _: &Heap) -> Sexp {
        self
    }

    #[inline(always)]
    fn is_tag(self, tag: Sexp) -> bool {
        self == tag
    }
}

impl Sexp {
    /// An attribute as it is stored, or `NULL`. See `Heap::get_attr` for names of pairlists and for row names.
    #[inline]
    pub fn attr(self, name: impl Name) -> Sexp {
        self.attributes().tagged().find(|attribute| name.is_tag(attribute.tag)).map_or(Sexp::NIL, |found| found.value)
    }

    #[inline(always)]
    pub fn has_attributes(self) -> bool {
        !self.attributes().is_nil()
    }

    /// The names of a vector, which a one-dimensional array keeps in its dimnames.
    #[inline]
    pub fn names(self) -> Sexp {
        let mut names = Sexp::NIL;
        for Tagged { tag, value } in self.attributes().tagged() {
            if tag.is(Known::Names) {
                names = value;
            } else if tag.is(Known::Dimnames) && value.ty() == Type::List && value.len() == 1 {
                return value.elt(0);
            }
        }
        names
    }

    /// The extents of an array; empty for anything else.
    #[inline]
    pub fn dim(self) -> View<i32> {
        let dim = self.attr(Known::Dim);
        if dim.ty() == Type::Integer { dim.ints() } else { View::default() }
    }

    /// How many dimensions it has.
    #[inline]
    pub fn rank(self) -> usize {
        Some(self.attr(Known::Dim)).filter(|dim| dim.ty() == Type::Integer).map_or(0, Sexp::len)
    }

    #[inline]
    pub fn dimnames(self) -> Sexp {
        self.attr(Known::Dimnames)
    }

    /// The class attribute, or `NULL`.
    #[inline]
    pub fn class(self) -> Sexp {
        self.attr(Known::Class)
    }

    /// Whether the class attribute has `class` in it.
    #[inline]
    pub fn inherits(self, class: &str) -> bool {
        let classes = if self.is_object() { self.class() } else { Sexp::NIL };
        classes.ty() == Type::String && (0..classes.len()).any(|index| classes.elt(index).has_bytes(class.as_bytes()))
    }

    pub fn is_factor(self) -> bool {
        self.ty() == Type::Integer && self.inherits("factor")
    }

    pub fn is_matrix(self) -> bool {
        self.rank() == 2
    }

    /// The element of a list that has exactly this name, or `NULL`.
    pub fn member(self, name: &str) -> Sexp {
        let position = self.names().elts().iter().position(|candidate| candidate.has_bytes(name.as_bytes()));
        position.filter(|_| self.ty().is_list()).map_or(Sexp::NIL, |index| self.elt(index))
    }

    /// The count in compact row names, `c(NA, n)`. It is negative when they are automatic.
    pub fn compact_row_count(self) -> Option<i32> {
        (self.ty() == Type::Integer && self.len() == 2 && self.int(0) == NA_INTEGER).then(|| self.int(1))
    }

    pub fn remove_attr(self, name: impl Name) {
        let mut previous = Sexp::NIL;
        for (cell, tag, _) in self.attributes().entries() {
            if !name.is_tag(tag) {
                previous = cell;
                continue;
            }
            if previous.is_nil() {
                self.set_attributes(cell.cdr())
            } else {
                previous.link_cdr(cell.cdr())
            }
            if cell.tag().is(Known::Class) {
                self.set_flag(Flag::OBJECT, false);
            }
        }
    }

    /// Removes all attributes, with the object and S4 bits.
    pub fn clear_attributes(self) -> Sexp {
        self.set_attributes(Sexp::NIL);
        self.set_flag(Flag::OBJECT, false);
        self.set_flag(Flag::S4, false);
        self
    }
}

impl Heap {
    /// `getAttrib`: gives the tags of a pairlist as its names, and expands compact row names.
    #[inline]
    pub fn get_attr(&self, x: Sexp, name: impl Name) -> Sexp {
        let name = name.symbol(self);
        if name.is(Known::Names) {
            return if x.ty().is_cons() { self.tag_names(x.tagged()) } else { x.names() };
        }
        let value = x.attr(name);
        match name.is(Known::RowNames).then(|| value.compact_row_count()).flatten() {
            Some(count) => self.sequence(Type::Integer, 1, 1, count.unsigned_abs() as usize),
            None => value,
        }
    }

    /// Stores a value that is known to be valid, or removes the attribute for `NULL`. Returns `x`.
    #[inline]
    pub fn store_attr(&self, x: Sexp, name: impl Name, value: Sexp) -> Sexp {
        self.store_attribute(x, name.symbol(self), value);
        x
    }

    fn store_attribute(&self, x: Sexp, name: Sexp, value: Sexp) {
        if value.is_nil() {
            return x.remove_attr(name);
        }
        if name.is(Known::Class) {
            x.set_flag(Flag::OBJECT, true);
        }
        let mut last = Sexp::NIL;
        for (cell, tag, _) in x.attributes().entries() {
            if tag == name {
                // The old value keeps its count: packages share attribute lists between objects.
                return cell.link_car(value.retain());
            }
            last = cell;
        }
        let cell = self.loose_node(Type::Pairlist, [value.retain(), Sexp::NIL, name]);
        if last.is_nil() { x.set_attributes(cell) } else { last.link_cdr(cell) }
    }

    /// What `attributes(x)` gives.
    pub fn attribute_list(&self, x: Sexp) -> Sexp {
        let names = if x.ty() == Type::Pairlist { self.get_attr(x, Known::Names) } else { Sexp::NIL };
        let mut all = smallvec::SmallVec::<[Tagged; 16]>::from_iter(
            names.non_nil().map(|names| Tagged::new(self.sym(Known::Names), names)),
        );
        for Tagged { tag, value } in x.attributes().tagged().filter(|own| names.is_nil() || !own.tag.is(Known::Names)) {
            let is_derived = tag.is(Known::Names) || tag.is(Known::RowNames);
            all.push(Tagged::new(tag, if is_derived { self.get_attr(x, tag) } else { value }));
        }
        if all.is_empty() { Sexp::NIL } else { self.tagged_list(all.iter().copied()) }
    }

    /// Sets the class attribute and returns `x`.
    pub fn with_class(&self, x: Sexp, classes: &[&str]) -> Sexp {
        self.store_attr(x, Known::Class, self.strings(classes))
    }

    /// Replaces the attributes of `to`, and its object and S4 bits, with those of `from`. Returns `to`.
    #[inline]
    pub fn copy_attributes(&self, from: Sexp, to: Sexp) -> Sexp {
        if from != to && (from.has_attributes() || to.has_attributes()) {
            let mut copy = PairlistBuilder::new(self);
            from.attributes().tagged().for_each(|Tagged { tag, value }| _ = copy.push(tag, value));
            to.set_attributes(copy.finish());
        }
        to.set_flag(Flag::OBJECT, from.is_object());
        to.set_flag(Flag::S4, from.flag(Flag::S4));
        to
    }

    /// Adds the attributes of `from` other than names, dim and dimnames. Returns `to`.
    pub fn copy_most_attributes(&self, from: Sexp, to: Sexp) -> Sexp {
        let is_shape = |tag: Sexp| tag.is(Known::Names) || tag.is(Known::Dim) || tag.is(Known::Dimnames);
        for Tagged { tag, value } in from.attributes().tagged().filter(|attribute| !is_shape(attribute.tag)) {
            self.store_attribute(to, tag, value);
        }
        to.set_flag(Flag::S4, from.flag(Flag::S4));
        to
    }

    /// Adds the names, dim and dimnames of `from`. Returns `to`.
    pub fn copy_shape(&self, from: Sexp, to: Sexp) -> Sexp {
        if from.has_attributes() {
            for name in [Known::Names, Known::Dim, Known::Dimnames] {
                from.attr(name).non_nil().map(|value| self.store_attr(to, name, value));
            }
        }
        to
    }

    /// What `typeof(x)` gives.
    pub fn type_name(&self, x: Sexp) -> &'static str {
        if x.ty() == Type::S4 && !x.flag(Flag::S4) && self.follows(Change::ObjectType) {
            "object"
        } else {
            x.ty().name()
        }
    }

    /// What `class(x)` gives.
    pub fn class_of(&self, x: Sexp) -> Sexp {
        x.class().non_nil().unwrap_or_else(|| match (x.rank(), x.ty()) {
            (2, _) => self.strings_of(["matrix", "array"].map(|name| self.constant_symbol(name).printname())),
            (1.., _) => self.word("array"),
            (_, Type::Real) => self.word("numeric"),
            (_, Type::S4) => self.word(self.type_name(x)),
            _ => self.word(mode_class(x)),
        })
    }

    /// The classes that S3 dispatch tries for an object with no class attribute.
    pub fn implicit_class(&self, x: Sexp) -> Sexp {
        let shape: &[&str] = match x.rank() {
            0 => &[],
            2 => &["matrix", "array"],
            _ => &["array"],
        };
        let numeric = matches!(x.ty(), Type::Integer | Type::Real).then_some("numeric");
        self.strings(shape.iter().copied().chain([mode_class(x)]).chain(numeric))
    }
}

fn mode_class(x: Sexp) -> &'static str {
    match x.ty() {
        Type::Symbol => "name",
        Type::Language => ["if", "while", "for", "=", "<-", "(", "{"]
            .into_iter()
            .find(|&name| x.car().name() == name)
            .unwrap_or("call"),
        ty if ty.is_function() => "function",
        ty => ty.name(),
    }
}
