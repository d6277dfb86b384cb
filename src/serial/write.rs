//! Writing objects.

use crate::heap::{Env, Flag, Heap, Pointer, Primitive, Sexp, Type, altrep};
use std::io::Write;

use super::codec::{Encoder, Format};
use super::{HAS_ATTRIBUTES, HAS_TAG, Hooks, IS_OBJECT, LEVELS_SHIFT, code, descend};
use crate::guard::Result;

const R_3_5_0: i32 = 0x03_05_00;
const R_2_3_0: i32 = 0x02_03_00;
/// The level bit that says a string is cached or a vector can grow, which holds only in this process.
const TRANSIENT_LEVEL: u16 = 32;

struct Writer<'a> {
    h: &'a Heap,
    hooks: &'a dyn Hooks,
    output: Encoder<'a>,
    references: hashbrown::HashMap<Sexp, i32, foldhash::fast::FixedState>,
    version: i32,
    packs_bodies: bool,
    depth: usize,
}

/// Writes one object, in `version` 2 or 3 of the format.
pub fn serialize(
    h: &Heap,
    x: Sexp,
    sink: &mut dyn Write,
    format: Format,
    version: i32,
    hooks: &dyn Hooks,
) -> Result<()> {
    Writer::begin(h, sink, format, version, hooks)?.item(x)
}

/// Writes one object with the bodies of its closures packed, which only rsub can read.
pub fn serialize_packing(h: &Heap, x: Sexp, sink: &mut dyn Write, hooks: &dyn Hooks) -> Result<()> {
    Writer { packs_bodies: true, ..Writer::begin(h, sink, Format::Xdr, 3, hooks)? }.item(x)
}

/// The three pointers, in their stored order, of an object that is written like a cons cell.
fn cell_parts(h: &Heap, x: Sexp) -> Option<[Sexp; 3]> {
    if let Some(closure) = x.as_closure() {
        Some([closure.env().sexp(), closure.formals(), super::base_functions::written_body(h, closure)])
    } else if let Some(promise) = x.as_promise() {
        Some([promise.env().map_or(Sexp::NIL, Env::sexp), promise.value().unwrap_or(Sexp::UNBOUND), promise.code()])
    } else {
        x.ty().is_cons().then(|| [x.tag(), x.car(), x.cdr()])
    }
}

/// GNU R refuses a primitive of the wrong kind, and rsub evaluates some arguments earlier or later than it does.
fn written_type(x: Sexp) -> Type {
    if !matches!(x.ty(), Type::Builtin | Type::Special) {
        return x.ty();
    }
    match Primitive::of(x).symbol().name() {
        "[" | "[[" | "$" | "@" | "[<-" | "[[<-" | "$<-" | "@<-" | "::" | ":::" | "log" | "rep" | "round" | "signif" => {
            Type::Special
        }
        "(" => Type::Builtin,
        _ => x.ty(),
    }
}

impl<'a> Writer<'a> {
    /// Writes the header.
    fn begin(h: &'a Heap, sink: &'a mut dyn Write, format: Format, version: i32, hooks: &'a dyn Hooks) -> Result<Self> {
        let oldest_reader = match version {
            2 => R_2_3_0,
            3 => R_3_5_0,
            _ => bail!("version {version} not supported"),
        };
        let mut output = Encoder::new(sink, format)?;
        output.integers(&[version, h.release().packed(), oldest_reader])?;
        if version == 3 {
            output.string(b"UTF-8")?;
        }
        Ok(Self { h, hooks, output, references: Default::default(), version, packs_bodies: false, depth: 0 })
    }

    fn item(&mut self, x: Sexp) -> Result<()> {
        self.depth += 1;
        descend(self.depth, || {
            let mut next = Some(x);
            while let Some(x) = next {
                next = self.head(x)?;
            }
            Ok(())
        })?;
        self.depth -= 1;
        Ok(())
    }

    fn constant_code(&self, x: Sexp) -> Option<u8> {
        Some(match x {
            _ if x.is_nil() => code::NIL,
            _ if x == Sexp::MISSING => code::MISSING,
            _ if x == Sexp::UNBOUND => code::UNBOUND,
            _ if x == self.h.global_env => code::GLOBAL_ENV,
            _ if x == self.h.empty_env => code::EMPTY_ENV,
            _ if x == self.h.base_env => code::BASE_ENV,
            _ if x == self.h.base_namespace => code::BASE_NAMESPACE,
            _ => return None,
        })
    }

    /// Writes the first word of an item, and says whether attributes are to follow.
    fn flags(&mut self, x: Sexp, kind: u8, has_tag: bool) -> Result<bool> {
        let has_attributes = x.has_attributes() && kind != code::ALTREP && x.ty() != Type::Char;
        let bit = |on: bool, bit: i32| if on { bit } else { 0 };
        let levels = i32::from(x.level_bits() & !TRANSIENT_LEVEL) << LEVELS_SHIFT;
        let bits = bit(x.is_object(), IS_OBJECT) | bit(has_attributes, HAS_ATTRIBUTES) | bit(has_tag, HAS_TAG);
        self.output.integer(i32::from(kind) | bits | levels).map(|()| has_attributes)
    }

    /// Writes all of `x` but the last object in it, which it returns, so that long lists need no recursion.
    fn head(&mut self, x: Sexp) -> Result<Option<Sexp>> {
        if let Some(code) = self.constant_code(x) {
            return self.output.integer(code.into()).map(|()| None);
        }
        let ty = x.ty();
        if matches!(ty, Type::Symbol | Type::Environment | Type::ExternalPtr | Type::WeakRef) {
            return self.referable(x);
        }
        if let Some([tag, first, last]) = cell_parts(self.h, x) {
            if self.flags(x, ty as u8, !tag.is_nil())? {
                self.item(x.attributes())?;
            }
            tag.non_nil().map_or(Ok(()), |tag| self.item(tag))?;
            self.item(first)?;
            if self.packs_bodies
                && ty == Type::Closure
                && let Some(packed) = super::packed::pack(self.h, last)
            {
                self.output.integer(code::PACKED.into())?;
                return self.output.string(&packed).map(|()| None);
            }
            return Ok(Some(last));
        }
        let state = (x.flag(Flag::ALTREP) && self.version >= 3).then(|| altrep::serialized_state(x)).flatten();
        if let Some(state) = state.filter(|state| !state.is_null_pointer()) {
            self.flags(x, code::ALTREP, false)?;
            [altrep::class(x).attributes(), self.h.hold(state)].into_iter().try_for_each(|part| self.item(part))?;
            return Ok(Some(x.attributes()));
        }
        let has_attributes = self.flags(x, written_type(x) as u8, false)?;
        match ty {
            Type::Char if x.is_na_string() => self.output.integer(-1),
            Type::Char => self.output.string(&x.bytes()),
            Type::Builtin | Type::Special => self.output.string(Primitive::of(x).symbol().name_bytes()),
            Type::S4 => Ok(()),
            _ if ty.is_vector() => self.vector(x),
            _ => bail!("cannot serialize an object of type '{ty}'"),
        }?;
        Ok(has_attributes.then(|| x.attributes()))
    }

    fn vector(&mut self, x: Sexp) -> Result<()> {
        match i32::try_from(x.len()) {
            Ok(length) => self.output.integer(length),
            Err(_) => self.output.integers(&[-1, (x.len() >> 32) as i32, x.len() as i32]),
        }?;
        match x.ty() {
            Type::Logical | Type::Integer => self.output.elements(&x.ints()),
            Type::Real => self.output.elements(&x.reals()),
            Type::Complex => self.output.elements(&x.complexes().iter().flat_map(|z| [z.r, z.i]).collect::<Vec<_>>()),
            Type::Raw => self.output.elements(&x.bytes()),
            _ => x.elts().iter().try_for_each(|&element| self.item(element)),
        }
    }

    /// How `x` is written if the reader is to look it up by name.
    fn name_of(&self, x: Sexp) -> Result<Option<(u8, Sexp)>> {
        let known = self.h.package_env_name(x).map(|name| (code::PACKAGE, name));
        if let Some(known) = known.or_else(|| self.h.namespace_spec(x).map(|spec| (code::NAMESPACE, spec))) {
            return Ok(Some(known));
        }
        match self.hooks.persistent_name(x)?.non_nil() {
            Some(names) if names.ty() != Type::String => {
                bail!("persistent hook must return a character vector or NULL")
            }
            names => Ok(names.map(|names| (code::PERSISTENT, names))),
        }
    }

    /// Writes an object that keeps its identity: whole the first time, and by number after that.
    fn referable(&mut self, x: Sexp) -> Result<Option<Sexp>> {
        let reference = i32::from(code::REFERENCE);
        match self.references.get(&x) {
            Some(&index @ ..0x80_0000) => return self.output.integer(index << 8 | reference).map(|()| None),
            Some(&index) => return self.output.integers(&[reference, index]).map(|()| None),
            None => self.references.insert(x, self.references.len() as i32 + 1),
        };
        if x.ty() == Type::Symbol {
            return self.output.integer(Type::Symbol as i32).map(|()| Some(x.printname()));
        }
        if let Some((kind, names)) = self.name_of(x)? {
            return self.output.integers(&[kind.into(), 0]).and_then(|()| self.vector(names)).map(|()| None);
        }
        if x.ty() == Type::Environment {
            self.output.integers(&[Type::Environment as i32, x.flag(Flag::LOCKED).into()])?;
            let env = Env::of(x);
            [env.parent().map_or(Sexp::NIL, Env::sexp), env.frame(), env.hash_table()]
                .into_iter()
                .try_for_each(|part| self.item(part))?;
            return Ok(Some(x.attributes()));
        }
        let has_attributes = self.flags(x, x.ty() as u8, false)?;
        if x.ty() == Type::ExternalPtr {
            [Pointer::of(x).protected(), Pointer::of(x).tag()].into_iter().try_for_each(|part| self.item(part))?;
        }
        Ok(has_attributes.then(|| x.attributes()))
    }
}
