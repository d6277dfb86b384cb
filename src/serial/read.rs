//! Reading objects. Nothing in the stream is trusted: lengths are believed only once their data has arrived, and
//! whatever the runtime assumes about an object's shape is checked.

use super::codec::{Decoder, Source};
use super::{HAS_ATTRIBUTES, HAS_TAG, Hooks, IS_OBJECT, LEVELS_SHIFT, code, descend};
use crate::guard::{Error, Result};
use crate::heap::{Complex, Encoding, Env, Finalizer, Flag, Heap, Known, Pointer, Sexp, StringList, Type, packed_body};
use crate::os::iconv::Converter;

pub(super) struct Reader<'a> {
    pub h: &'a Heap,
    pub hooks: &'a dyn Hooks,
    pub input: Decoder<'a>,
    pub depth: usize,
    /// Whether items are being read only for the symbols and environments in them, so that they need not be made.
    pub is_discarding: bool,
    references: Vec<Sexp>,
    /// Converts unmarked strings, unless they were written in UTF-8.
    native: Option<Converter>,
}

#[cold]
pub(super) fn corrupt(what: &str) -> Error {
    error!("the serialized data is corrupt: invalid {what}")
}

/// The format's version with those of R's writer and oldest reader, and the writer's encoding.
fn header(input: &mut Decoder) -> Result<([i32; 3], Option<String>)> {
    let versions = [input.integer()?, input.integer()?, input.integer()?];
    match versions[0] {
        2 => Ok((versions, None)),
        3 => {
            let length = usize::try_from(input.integer()?).ok().filter(|&length| length < 64);
            let name = input.string(length.ok_or_else(|| corrupt("encoding name"))?)?;
            Ok((versions, Some(String::from_utf8_lossy(name).into_owned())))
        }
        other => bail!("cannot read version {other} of the serialization format; rsub reads versions 2 and 3"),
    }
}

/// What the header of a stream says, as a list.
pub fn describe(h: &Heap, source: Source) -> Result<Sexp> {
    let mut input = Decoder::new(source)?;
    let ([version, writer, reader], encoding) = header(&mut input)?;
    let [writer, reader] =
        [writer, reader].map(|packed| h.string(&format!("{}.{}.{}", packed >> 16, packed >> 8 & 255, packed & 255)));
    let format = h.string(["xdr", "binary", "ascii", "ascii"][input.format as usize]);
    let mut fields = vec![
        ("version", h.int(version)),
        ("writer_version", writer),
        ("min_reader_version", reader),
        ("format", format),
    ];
    fields.extend(encoding.map(|name| ("native_encoding", h.string(&name))));
    Ok(h.named_list(&fields))
}

/// Reads what a variable held, which may be a promise.
pub fn unserialize_binding<'a>(h: &'a Heap, source: Source<'a>, hooks: &'a dyn Hooks) -> Result<Sexp> {
    let mut input = Decoder::new(source)?;
    let foreign = header(&mut input)?.1.filter(|name| !matches!(&**name, "UTF-8" | "ANSI_X3.4-1968" | "US-ASCII"));
    // R takes Latin-1 for the code page that extends it.
    let native = foreign.and_then(|name| Converter::new(if name == "ISO-8859-1" { "CP1252" } else { &name }, "UTF-8"));
    Reader { h, hooks, input, depth: 0, is_discarding: false, references: Vec::new(), native }.item()
}

/// Reads one object. Byte code gives the expression that it was compiled from.
pub fn unserialize<'a>(h: &'a Heap, source: Source<'a>, hooks: &'a dyn Hooks) -> Result<Sexp> {
    let object = unserialize_binding(h, source, hooks)?;
    // A promise would run its code as soon as anything looked at the result.
    if object.ty() == Type::Promise || object == Sexp::UNBOUND {
        Err(corrupt("object at top level"))
    } else {
        Ok(object)
    }
}

/// Whether `list` is a whole pairlist with a name on every cell.
pub(super) fn is_tagged_list(list: Sexp) -> bool {
    let sound = |cell: Sexp| cell.tag().ty() == Type::Symbol && (cell.cdr().is_nil() || cell.cdr().ty().is_cons());
    list.is_nil() || list.ty().is_cons() && list.cells().all(sound)
}

/// Indexing believes a vector's dimensions. An S4 object's slots may have their names and hold anything.
pub(super) fn check_shape(x: Sexp) -> Result<()> {
    if !x.ty().is_vector() || !x.has_attributes() || x.flag(Flag::S4) {
        return Ok(());
    }
    let (dim, labels) = (x.attr(Known::Dim), x.attr(Known::Dimnames));
    let extents = x.dim();
    let cells = extents.iter().try_fold(1usize, |cells, &extent| Some(cells.saturating_mul(extent.try_into().ok()?)));
    if !dim.is_nil() && (extents.is_empty() || cells != Some(x.len())) {
        return Err(corrupt("'dim' attribute"));
    }
    let fits = |(&names, &extent): (&Sexp, &i32)| {
        names.is_nil() || names.ty().is_vector() && (names.is_empty() || names.len() == extent as usize)
    };
    let all_fit = || labels.len() == extents.len() && labels.elts().iter().zip(&extents).all(fits);
    if labels.is_nil() || labels.ty() == Type::List && all_fit() {
        Ok(())
    } else {
        Err(corrupt("'dimnames' attribute"))
    }
}

impl Reader<'_> {
    pub fn item(&mut self) -> Result<Sexp> {
        let flags = self.input.integer()?;
        self.item_with(flags)
    }

    pub fn checked(&mut self, what: &str, valid: impl FnOnce(Sexp) -> bool) -> Result<Sexp> {
        self.item().and_then(|item| if valid(item) { Ok(item) } else { Err(corrupt(what)) })
    }

    pub fn attributes(&mut self) -> Result<Sexp> {
        self.checked("attributes", is_tagged_list)
    }

    pub fn tag(&mut self) -> Result<Sexp> {
        self.checked("tag", |tag| matches!(tag.ty(), Type::Symbol | Type::Nil))
    }

    fn remember(&mut self, object: Sexp) -> Sexp {
        self.references.push(object);
        object
    }

    #[inline]
    fn item_with(&mut self, flags: i32) -> Result<Sexp> {
        let h = self.h;
        Ok(match flags as u8 {
            code::REFERENCE => {
                let index = if flags >> 8 == 0 { self.input.integer()? } else { flags >> 8 };
                *self.references.get((index as usize).wrapping_sub(1)).ok_or_else(|| corrupt("reference"))?
            }
            code::NIL => Sexp::NIL,
            code::MISSING => Sexp::MISSING,
            code::UNBOUND => Sexp::UNBOUND,
            code::GLOBAL_ENV => h.global_env.sexp(),
            code::EMPTY_ENV => h.empty_env.sexp(),
            code::BASE_ENV => h.base_env.sexp(),
            code::BASE_NAMESPACE => h.base_namespace.sexp(),
            _ => self.nested_item(flags)?,
        })
    }

    #[inline(never)]
    fn nested_item(&mut self, flags: i32) -> Result<Sexp> {
        self.depth += 1;
        let object = descend(self.depth, || self.compound(flags))?;
        self.depth -= 1;
        check_shape(object).and(Ok(object))
    }

    fn compound(&mut self, flags: i32) -> Result<Sexp> {
        let h = self.h;
        let ty = match flags as u8 {
            kind @ (code::NAMESPACE | code::PACKAGE | code::PERSISTENT) => return self.named(kind),
            code::ALTREP => return self.keeping(|reader| reader.altrep(flags)),
            ty => Type::from_code(ty.into()).ok_or_else(|| corrupt("type"))?,
        };
        let object = match ty {
            Type::Symbol => return self.symbol().map(|symbol| self.remember(symbol)),
            Type::Char => return self.chars_with(flags),
            Type::Pairlist | Type::Language | Type::Dots => return self.cells(flags),
            Type::Closure | Type::Promise => return self.code_in_environment(ty, flags),
            Type::Environment => return self.keeping(Self::environment),
            Type::Builtin | Type::Special => self.primitive()?,
            Type::Integer if self.is_discarding => return self.skip_integers(flags),
            Type::Bytecode => self.bytecode()?,
            Type::S4 => h.s4_object(),
            Type::WeakRef => self.remember(h.weak_ref(Sexp::NIL, Sexp::NIL, Finalizer::Function(Sexp::NIL), false)?),
            Type::ExternalPtr => {
                let pointer = self.remember(h.external_pointer(std::ptr::null_mut(), Sexp::NIL, Sexp::NIL));
                Pointer::of(pointer).set_protected(self.keeping(Self::item)?);
                Pointer::of(pointer).set_tag(self.keeping(Self::item)?);
                pointer
            }
            _ => self.vector(ty)?,
        };
        let attributes = if flags & HAS_ATTRIBUTES != 0 { self.keeping(Self::attributes)? } else { Sexp::NIL };
        let is_shared = matches!(ty, Type::Builtin | Type::Special | Type::Bytecode);
        Ok(if is_shared { object } else { finish(object, flags, attributes) })
    }

    /// Reads part of an object that later items may refer to.
    fn keeping(&mut self, read: impl FnOnce(&mut Self) -> Result<Sexp>) -> Result<Sexp> {
        let was_discarding = std::mem::take(&mut self.is_discarding);
        read(self).inspect(|_| self.is_discarding = was_discarding)
    }

    fn named(&mut self, kind: u8) -> Result<Sexp> {
        let (0, count @ 1..) = (self.input.integer()?, self.input.integer()?) else { return Err(corrupt("name")) };
        let names = self.h.strings_of((0..count).map(|_| self.chars()).collect::<Result<Vec<_>>>()?);
        let object = match kind {
            code::NAMESPACE => self.hooks.namespace(names),
            code::PACKAGE => self.hooks.package(names),
            _ => self.hooks.restore(names),
        }?;
        Ok(self.remember(self.h.hold(object)))
    }

    fn count(&mut self) -> Result<usize> {
        usize::try_from(self.input.integer()?).map_err(|_| corrupt("length"))
    }

    fn primitive(&mut self) -> Result<Sexp> {
        let length = self.count()?;
        let name = self.h.symbol_from_bytes(self.input.string(length)?);
        let function = self.h.stored(self.h.base_env, name).filter(|function| function.ty().is_function());
        function.ok_or_else(|| error!("rsub lacks the primitive function '{}'", name.name()))
    }

    /// Nearly every name is in ASCII and has a symbol already, so it needs no string.
    fn symbol(&mut self) -> Result<Sexp> {
        const ASCII_CHARS: i32 = Type::Char as i32 | 64 << LEVELS_SHIFT;
        match self.input.integer()? {
            ASCII_CHARS => {
                let length = self.count()?;
                Ok(self.h.symbol_from_bytes(self.input.string(length)?))
            }
            flags => self.chars_with(flags).map(|name| self.h.symbol_from_chars(name)),
        }
    }

    fn chars(&mut self) -> Result<Sexp> {
        let flags = self.input.integer()?;
        self.chars_with(flags)
    }

    fn chars_with(&mut self, flags: i32) -> Result<Sexp> {
        let mut only = StringList::new(self.h);
        let position = self.add_chars(flags, &mut only)?;
        Ok(only.get(position))
    }

    /// Gives the string's position.
    #[inline]
    fn add_chars(&mut self, flags: i32, strings: &mut StringList) -> Result<usize> {
        if flags as u8 != Type::Char as u8 {
            return Err(corrupt("string"));
        }
        let encoding = match flags >> LEVELS_SHIFT & 14 {
            0 => Encoding::Native,
            2 => Encoding::Bytes,
            4 => Encoding::Latin1,
            _ => Encoding::Utf8,
        };
        let position = match self.input.integer()? {
            -1 => strings.push(self.h.na_string),
            length @ 0.. => match (self.input.string(length as usize)?, &mut self.native) {
                (bytes, Some(native)) if encoding == Encoding::Native && !bytes.is_ascii() => {
                    match native.convert(bytes, |_| None) {
                        Some(text) => strings.push_text(&text, Encoding::Utf8),
                        None => {
                            self.h.warn("a string is not valid in the encoding of its file, and keeps its bytes");
                            strings.push_text(bytes, encoding)
                        }
                    }
                }
                (bytes, _) => strings.push_text(bytes, encoding),
            },
            _ => return Err(corrupt("string length")),
        };
        if flags & HAS_ATTRIBUTES != 0 {
            self.item()?;
        }
        Ok(position)
    }

    fn vector_length(&mut self) -> Result<usize> {
        match self.input.integer()? {
            -1 => Ok(self.count()? << 32 | self.input.integer()? as u32 as usize),
            length => usize::try_from(length).map_err(|_| corrupt("length")),
        }
    }

    /// Most of byte code is integers: its instructions, and the tables that lead from those to its source.
    fn skip_integers(&mut self, flags: i32) -> Result<Sexp> {
        let length = self.vector_length()?;
        self.input.skip_integers(length)?;
        if flags & HAS_ATTRIBUTES != 0 {
            self.attributes()?;
        }
        Ok(Sexp::NIL)
    }

    fn vector(&mut self, ty: Type) -> Result<Sexp> {
        let (h, length, mut vector) = (self.h, self.vector_length()?, Sexp::NIL);
        let mut allocate = || {
            vector = h.unfilled_vector(ty, length);
            vector
        };
        match ty {
            Type::Logical | Type::Integer => self.input.elements(length, || allocate().ints_mut())?,
            Type::Real => self.input.elements(length, || allocate().reals_mut())?,
            Type::Raw => self.input.elements(length, || allocate().bytes_mut())?,
            Type::Complex => {
                let mut parts = Vec::new();
                self.input.elements(length.saturating_mul(2), || {
                    parts = vec![0.0; 2 * length];
                    &mut parts[..]
                })?;
                vector = h.collect_vector(ty, parts.chunks_exact(2).map(|pair| Complex::new(pair[0], pair[1])));
            }
            Type::String => {
                let mut strings = StringList::new(h);
                for _ in 0..length {
                    let flags = self.input.integer()?;
                    self.add_chars(flags, &mut strings)?;
                }
                vector = strings.finish();
            }
            Type::List | Type::Expression => {
                let mut elements = smallvec::SmallVec::<[Sexp; 8]>::with_capacity(length.min(4096));
                for _ in 0..length {
                    elements.push(self.item()?);
                }
                vector = h.collect_objects(ty, elements.iter().copied());
            }
            _ => return Err(corrupt("type")),
        }
        Ok(vector)
    }

    /// Reads along the list in a loop, so that its length costs no stack.
    fn cells(&mut self, mut flags: i32) -> Result<Sexp> {
        let (mut first, mut last) = (Sexp::NIL, Sexp::NIL);
        while let Some(ty) = Type::from_code((flags as u8).into()).filter(|ty| ty.is_cons()) {
            let attributes = if flags & HAS_ATTRIBUTES != 0 { self.attributes()? } else { Sexp::NIL };
            let tag = if flags & HAS_TAG != 0 { self.item()? } else { Sexp::NIL };
            let cell = finish(self.h.node(ty, self.item()?, Sexp::NIL, tag), flags, attributes);
            if last.is_nil() {
                first = cell
            } else {
                last.set_cdr(cell)
            }
            (last, flags) = (cell, self.input.integer()?);
        }
        last.set_cdr(self.item_with(flags)?);
        Ok(first)
    }

    fn code_in_environment(&mut self, ty: Type, flags: i32) -> Result<Sexp> {
        let attributes = if flags & HAS_ATTRIBUTES != 0 { self.attributes()? } else { Sexp::NIL };
        let env = if flags & HAS_TAG != 0 { self.enclosure()? } else { Sexp::NIL };
        let first = self.checked("formals", |x| ty == Type::Promise || is_tagged_list(x))?;
        let code = match self.input.integer()? {
            kind if kind == i32::from(code::PACKED) && ty == Type::Closure => {
                let length = self.count()?;
                packed_body(self.h, self.input.string(length)?)
            }
            flags => self.item_with(flags)?,
        };
        let needs_env = env.is_nil() && (ty == Type::Closure || first == Sexp::UNBOUND);
        let object = finish(
            self.h.node(ty, first, code, if needs_env { self.h.base_env.sexp() } else { env }),
            flags,
            attributes,
        );
        object.set_flag(Flag::SEEN, false);
        Ok(super::base_functions::restored(self.h, object))
    }

    fn enclosure(&mut self) -> Result<Sexp> {
        let env = self.checked("environment", |env| matches!(env.ty(), Type::Environment | Type::Nil))?;
        Ok(env.non_nil().unwrap_or(self.h.empty_env.sexp()))
    }

    fn environment(&mut self) -> Result<Sexp> {
        let locked = self.input.integer()? != 0;
        let env = self.remember(self.h.sized_env(self.h.empty_env, 0).sexp());
        let parent = self.enclosure()?;
        if Env::of(parent).ancestors().any(|ancestor| ancestor == env) {
            return Err(corrupt("enclosure"));
        }
        Env::of(env).set_parent(Env::of(parent));
        let frame = self.checked("frame", is_tagged_list)?;
        let is_table = |x: Sexp| x.is_plain(Type::List) && x.elts().iter().all(|&chain| is_tagged_list(chain));
        Env::of(env).set_bindings(frame, self.checked("hash table", |table| table.is_nil() || is_table(table))?);
        env.set_attributes(self.attributes()?);
        env.set_flag(Flag::OBJECT, !env.class().is_nil());
        env.set_flag(Flag::LOCKED, locked);
        Ok(env)
    }
}

pub(super) fn finish(object: Sexp, flags: i32, attributes: Sexp) -> Sexp {
    if flags >> 8 & !(HAS_TAG >> 8) != 0 || !attributes.is_nil() {
        object.set_level_bits((flags >> LEVELS_SHIFT) as u16);
        object.set_flag(Flag::GROWABLE, false);
        object.set_attributes(attributes);
        object.set_flag(Flag::OBJECT, flags & IS_OBJECT != 0);
    }
    object
}
