//! `coerceVector`: converting whole objects between types.

use super::Tagged;
use super::convert::{Atom, Losses, real_from_int};
use crate::guard::Result;
use crate::heap::{Complex, Encoding, Flag, Heap, Known, NA_INTEGER, NA_REAL, Sexp, StringList, Type, altrep};
use crate::release::Change;

impl Heap {
    /// `x` as type `to`: itself if it has that type. Between atomic types, attributes are kept.
    #[inline]
    pub fn coerce(&self, x: Sexp, to: Type) -> Result<Sexp> {
        if x.ty() == to { Ok(x) } else { self.convert(x, to) }
    }

    fn convert(&self, x: Sexp, to: Type) -> Result<Sexp> {
        if x.flag(Flag::ALTREP)
            && let Some(converted) = altrep::coerce(x, to as i32).filter(|converted| !converted.is_null_pointer())
        {
            return Ok(self.copy_attributes(x, self.hold(converted)));
        }
        let from = x.ty();
        Ok(match (from, to) {
            (Type::Nil, Type::Pairlist) => x,
            (Type::Nil, _) if to.is_vector() => self.vector(to, 0),
            (_, Type::Symbol) if from.is_vector() && !x.is_empty() => {
                self.symbol_from_chars(self.coerce(x, Type::String)?.elt(0))
            }
            (Type::Symbol, Type::String) => self.string_of(x.printname()),
            (Type::Symbol, Type::Char) => x.printname(),
            (Type::Symbol | Type::Language, Type::Expression) => self.collect_objects(to, [x]),
            (Type::Symbol, Type::List) => self.list([x]),
            (Type::Language, Type::Pairlist) | (Type::Pairlist, Type::Language) => {
                let copy = self.shallow_duplicate(x);
                copy.set_type(to);
                copy
            }
            (Type::Pairlist, Type::Expression) => self.collect_objects(to, [x]),
            (_, Type::List) if from.is_cons() => self.add_attributes(x, self.tagged_list(x.tagged())),
            (_, Type::String) if from.is_cons() => {
                let texts = self.strings_of(x.cars().map(|element| self.element_text(element)));
                // Only the function of a call is spelt without backticks.
                if x.ty() == Type::Language && x.car().ty() == Type::Symbol {
                    texts.set_elt(0, x.car().printname());
                }
                self.store_attr(
                    texts,
                    Known::Names,
                    if from == Type::Pairlist { self.get_attr(x, Known::Names) } else { Sexp::NIL },
                )
            }
            (Type::Language, _) if to.is_atomic() => bail!("'language' object cannot be coerced to type '{to}'"),
            _ if from.is_cons() && to.is_atomic() => self.convert(self.tagged_list(x.tagged()), to)?,
            (Type::Integer, Type::String) => self.copy_attributes(x, self.numerals(self.own_integers(x))),
            _ if from.is_atomic() && to.is_atomic() => self.copy_attributes(x, self.convert_atoms(x, to)),
            _ if from.is_atomic() && to.is_list() => {
                let list = self.collect_objects(to, (0..x.len()).map(|index| self.element(x, index)));
                self.store_attr(list, Known::Names, if to == Type::List { x.names() } else { Sexp::NIL })
            }
            _ if from.is_list() && to.is_list() => self.copy_attributes(x, self.copy_vector(to, &x.elts())),
            _ if from.is_list() && to.is_atomic() => self.store_attr(self.flatten(x, to)?, Known::Names, x.names()),
            (_, Type::Pairlist) if from.is_vector() => self.to_pairlist(x),
            (Type::Environment, _) => bail!("environments cannot be coerced to other types"),
            _ => bail!("cannot coerce type '{from}' to vector of type '{to}'"),
        })
    }

    /// The elements of an integer vector, in an object that nothing else can change.
    pub fn own_integers(&self, x: Sexp) -> Sexp {
        let run = x.as_sequence().map(|run| self.sequence(Type::Integer, run.start, run.step, run.length));
        run.unwrap_or_else(|| self.bare_copy(x))
    }

    /// The elements of an atomic vector as another atomic type, with no attributes.
    pub fn convert_atoms(&self, x: Sexp, to: Type) -> Sexp {
        match (x.ty(), to) {
            (Type::Logical | Type::Integer, Type::Real) => {
                let (result, values) = (self.unfilled_vector(to, x.len()), x.ints());
                widely!(result.reals_mut().iter_mut().zip(&values).for_each(|(to, &from)| *to = real_from_int(from)));
                result
            }
            (Type::Logical, Type::Integer) => self.copy_vector(to, &x.ints()),
            (Type::Real, Type::Integer) if x.is_plain(Type::Real) && x.reals().iter().all(|x| x.abs() < 2e9) => {
                self.ints(x.reals().iter().map(|&value| value as i32))
            }
            (Type::Real, _) if !x.flag(Flag::ALTREP) => {
                self.collect_atoms(to, x.reals().iter().map(|&value| Atom::Real(value)))
            }
            (Type::String, _) if !x.flag(Flag::ALTREP) => {
                let strings = x.elts();
                self.collect_atoms(to, (0..strings.len()).map(|index| Atom::String(Sexp::next_of(&strings, index))))
            }
            _ => self.collect_atoms(to, (0..x.len()).map(|index| Atom::at(x, index))),
        }
    }

    fn collect_atoms(&self, to: Type, atoms: impl ExactSizeIterator<Item = Atom>) -> Sexp {
        let mut losses = Losses::default();
        let result = match to {
            Type::Logical => self.collect_vector(to, atoms.map(Atom::logical)),
            Type::Integer => self.collect_vector(to, atoms.map(|atom| atom.integer(&mut losses))),
            Type::Real => self.collect_vector(to, atoms.map(|atom| atom.real(&mut losses))),
            Type::Complex => self.collect_vector(
                to,
                atoms.map(|atom| match atom {
                    Atom::Logical(NA_INTEGER) | Atom::Integer(NA_INTEGER)
                        if self.follows(Change::MissingNumbersAreReal) =>
                    {
                        Complex::new(NA_REAL, 0.0)
                    }
                    _ => atom.complex(&mut losses),
                }),
            ),
            Type::Raw => self.collect_vector(to, atoms.map(|atom| atom.raw(&mut losses))),
            _ => self.atoms_as_strings(atoms),
        };
        losses.report(self);
        result
    }

    fn atoms_as_strings(&self, atoms: impl Iterator<Item = Atom>) -> Sexp {
        let (mut strings, mut text) = (StringList::new(self), String::new());
        for atom in atoms {
            match atom.chars_or_text(self, &mut text) {
                Some(known) => strings.push(known),
                None => strings.push_text(text.as_bytes(), Encoding::Utf8),
            };
        }
        strings.finish()
    }

    /// A list of single values as an atomic vector.
    fn flatten(&self, list: Sexp, to: Type) -> Result<Sexp> {
        let elements = list.elts();
        if to == Type::String {
            return Ok(self.strings_of(elements.iter().map(|&element| self.element_text(element))));
        } else if elements.iter().any(|element| !element.ty().is_vector() || element.len() > 1) {
            bail!("'{}' object cannot be coerced to type '{to}'", list.ty());
        }
        let missing = Atom::Logical(crate::heap::NA_INTEGER);
        Ok(self.collect_atoms(to, elements.iter().map(|&element| Atom::first(element).unwrap_or(missing))))
    }

    /// How an element of a list or call reads as one string.
    fn element_text(&self, element: Sexp) -> Sexp {
        match element.ty() {
            Type::String if element.len() == 1 => element.elt(0),
            Type::Symbol if element == Sexp::MISSING => element.printname(),
            _ if !element.names().is_nil() => self.chars(&self.services.deparse(self, element)),
            Type::Integer if element.len() == 1 && element.int(0) == crate::heap::NA_INTEGER => self.chars("NA"),
            Type::Real if element.len() == 1 && crate::heap::is_na_real(element.real(0)) => self.chars("NA"),
            Type::Integer | Type::Real if element.len() == 1 => self.as_chars(element),
            _ => self.chars(&self.services.deparse(self, element)),
        }
    }

    /// The elements of a vector, each with its name as a tag.
    pub fn tagged_elements(&self, x: Sexp) -> Vec<Tagged> {
        if x.ty().is_cons() {
            return x.tagged().collect();
        }
        let names = x.names().elts();
        let tag = |index: usize| names.get(index).map_or(Sexp::NIL, |&name| self.tag_from_chars(name));
        (0..x.len()).map(|index| Tagged::new(tag(index), self.element(x, index))).collect()
    }

    fn to_pairlist(&self, x: Sexp) -> Sexp {
        let pairlist = self.pairlist(self.tagged_elements(x));
        if x.ty().is_list() && !pairlist.is_nil() { self.add_attributes(x, pairlist) } else { pairlist }
    }

    /// Adds every attribute but the names, which lists and pairlists hold differently.
    fn add_attributes(&self, from: Sexp, to: Sexp) -> Sexp {
        for attribute in from.attributes().tagged().filter(|attribute| !attribute.tag.is(Known::Names)) {
            self.store_attr(to, attribute.tag, attribute.value);
        }
        to
    }
}

/// The type that holds the elements of both `a` and `b`, in the order that `c` and assignment promote them.
pub fn common_type(a: Type, b: Type) -> Type {
    let rank = |ty| match ty {
        Type::Nil => (0, ty),
        Type::Raw => (1, ty),
        _ if ty.is_vector() => (ty as u8, ty),
        _ => (Type::List as u8, Type::List),
    };
    rank(a).max(rank(b)).1
}
