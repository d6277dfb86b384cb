//! Objects as R code, with R's line breaks.

mod calls;
mod vectors;

use super::quote::{backticked, display_width, escaped, escaped_chars};
use super::token::{Precedence, is_syntactic_name};
use crate::heap::{Closure, Flag, Heap, Known, Pointer, Primitive, Sexp, Type};
use crate::object::{Tagged, nested};

/// The options of `deparse`, as the bits that `.deparseOpts` gives them.
#[derive(Clone, Copy)]
pub struct Control(pub u32);

impl Control {
    pub const KEEP_INTEGER: u32 = 1;
    pub const QUOTE_EXPRESSIONS: u32 = 2;
    pub const SHOW_ATTRIBUTES: u32 = 4;
    pub const USE_SOURCE: u32 = 8;
    pub const DELAY_PROMISES: u32 = 32;
    pub const KEEP_NA: u32 = 64;
    pub const S_COMPATIBLE: u32 = 128;
    pub const HEX_NUMERIC: u32 = 256;
    pub const DIGITS_17: u32 = 512;
    pub const NICE_NAMES: u32 = 1024;

    /// What `as.character` uses for the elements of a list.
    pub const SIMPLE: Self = Self(Self::NICE_NAMES);
    pub const DEFAULT: Self = Self(Self::KEEP_INTEGER | Self::SHOW_ATTRIBUTES | Self::KEEP_NA | Self::NICE_NAMES);
}

/// `x` as lines that are broken once they pass `cutoff` columns. `backtick` quotes names that are not syntactic.
pub fn deparse(h: &Heap, x: Sexp, cutoff: usize, control: Control, backtick: bool) -> Vec<String> {
    let mut out = Deparser {
        h,
        control,
        cutoff,
        backtick,
        lines: vec![],
        line: String::new(),
        indent: 0,
        braces: 0,
        in_primitive: false,
        next_operator: None,
        depth: 0,
        size: 0,
    };
    out.object(x);
    out.newline();
    out.lines
}

/// `x` as R code with no line broken for its width. Only braces give it more than one line.
pub fn deparse_line(h: &Heap, x: Sexp) -> String {
    deparse(h, x, usize::MAX, Control::DEFAULT, true).join("\n")
}

struct Deparser<'h> {
    h: &'h Heap,
    control: Control,
    cutoff: usize,
    backtick: bool,
    lines: Vec<String>,
    line: String,
    indent: usize,
    /// How many braces are open. Within any, `if` takes several lines.
    braces: usize,
    /// Among the arguments of a primitive, it takes one line again.
    in_primitive: bool,
    /// The level of the operator that follows the call which is about to be written.
    next_operator: Option<Precedence>,
    depth: usize,
    /// The bytes written so far.
    size: usize,
}

impl Deparser<'_> {
    fn wants(&self, option: u32) -> bool {
        self.control.0 & option != 0
    }

    fn put(&mut self, text: &str) {
        if self.line.is_empty() {
            self.line.extend(std::iter::repeat_n(' ', 2 * (self.indent + self.indent.min(4))));
        }
        let before = self.size;
        self.size += text.len();
        if self.size.leading_zeros() != before.leading_zeros() {
            self.h.afford(2 * self.size).unwrap_or_else(|error| error.raise());
        }
        self.line.push_str(text);
    }

    fn newline(&mut self) {
        self.lines.push(std::mem::take(&mut self.line));
    }

    fn is_full(&self) -> bool {
        self.line.len() > self.cutoff && display_width(&self.line) > self.cutoff
    }

    /// Starts a new line if this one is full, indented one level more than `base`.
    fn wrap(&mut self, base: usize) {
        if self.is_full() {
            self.indent = base + 1;
            self.newline();
        }
    }

    fn without<T>(&mut self, options: u32, body: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.control;
        self.control.0 &= !options;
        let value = body(self);
        self.control = outer;
        value
    }

    fn label(&mut self, name: &str) {
        let quote = (!is_syntactic_name(name)).then_some(if self.backtick { '`' } else { '"' });
        self.put(&escaped(name.as_bytes(), quote));
        self.put(" = ");
    }

    /// The cells of a pairlist between commas. Formal arguments without a default show only their name.
    fn arguments(&mut self, list: Sexp, formals: bool) {
        let base = self.indent;
        for (index, cell) in list.cells().enumerate() {
            if index > 0 {
                self.put(", ");
                self.wrap(base);
            }
            match cell.tag().name() {
                "" => {}
                name if formals && cell.car() == Sexp::MISSING => self.put(&backticked(name)),
                name => self.label(name),
            }
            self.value(cell.car());
        }
        self.indent = base;
    }

    fn unbroken_arguments(&mut self, list: Sexp) {
        for (index, cell) in list.cells().enumerate() {
            self.put(if index > 0 { ", " } else { "" });
            if !cell.tag().name().is_empty() {
                self.label(cell.tag().name());
            }
            self.value(cell.car());
        }
    }

    fn enclosed(&mut self, open: &str, inside: impl FnOnce(&mut Self), close: &str) {
        self.put(open);
        inside(self);
        self.put(close);
    }

    fn object(&mut self, x: Sexp) {
        const RESERVE: usize = 1 << 20;
        match self.depth % 64 {
            63 => stacker::maybe_grow(RESERVE, 8 * RESERVE, || self.nested_object(x)),
            _ => self.nested_object(x),
        }
    }

    fn nested_object(&mut self, x: Sexp) {
        let outer = self.depth;
        self.depth = nested(outer);
        let inline_names = x.ty().is_vector() && self.shows_names_inline(x);
        let attributes = self.shown_attributes(x, inline_names);
        let is_formula = x.ty() == Type::Language && self.wants(Control::SHOW_ATTRIBUTES);
        if x.flag(Flag::S4)
            && x.class().ty() == Type::String
            && (x.ty() == Type::S4 || is_formula || !attributes.is_empty())
        {
            self.instance(x);
        } else if attributes.is_empty() {
            self.contents(x, inline_names);
        } else {
            self.put("structure(");
            self.contents(x, inline_names);
            for cell in attributes {
                self.put(", ");
                self.label(cell.tag().name());
                self.object(cell.car());
            }
            self.put(")");
        }
        self.depth = outer;
    }

    /// The cells of the attributes that go in a call to `structure`.
    fn shown_attributes(&self, x: Sexp, inline_names: bool) -> Vec<Sexp> {
        let shows = |cell: &Sexp| match cell.tag().name() {
            "names" => !inline_names && self.wants(Control::SHOW_ATTRIBUTES | Control::NICE_NAMES),
            "srcref" | "srcfile" | "wholeSrcref" => false,
            _ => self.wants(Control::SHOW_ATTRIBUTES),
        };
        match x.ty() {
            Type::Language if x.car().name() == "~" || !self.wants(Control::QUOTE_EXPRESSIONS) => Vec::new(),
            Type::Environment | Type::Symbol | Type::Promise | Type::Char => Vec::new(),
            _ => x.attributes().cells().filter(shows).collect(),
        }
    }

    /// Writes the text that `reference` points to, if that is wanted and at hand.
    fn put_source(&mut self, reference: Sexp) -> bool {
        let lines = self.wants(Control::USE_SOURCE).then(|| super::source_lines(self.h, reference)).flatten();
        for (index, line) in lines.iter().flatten().enumerate() {
            if index == 0 {
                self.put(line);
            } else {
                self.newline();
                self.line.push_str(line);
            }
        }
        lines.is_some()
    }

    fn instance(&mut self, x: Sexp) {
        let h = self.h;
        let is_shape = |slot: &Tagged| x.ty().is_vector() && matches!(slot.tag.name(), "dim" | "dimnames");
        // No text stands for a formula's environment.
        let is_implied = |slot: &Tagged| matches!(slot.tag.name(), "class" | ".Environment") || is_shape(slot);
        let slots = x.attributes().tagged().filter(|slot| !is_implied(slot)).map(|mut slot| {
            slot.value = if slot.value.name() == "\u{1}NULL\u{1}" { Sexp::NIL } else { slot.value };
            slot
        });
        let bare = || h.shallow_duplicate(x).clear_attributes();
        let data = (x.ty().is_vector() || x.ty() == Type::Closure).then(|| {
            let shapes = x.attributes().tagged().filter(is_shape);
            Tagged::new(
                h.sym(Known::Data),
                shapes.fold(bare(), |data, shape| h.store_attr(data, shape.tag, shape.value)),
            )
        });
        let code = (x.ty() == Type::Language).then(|| bare().into());
        let class = h.bare_copy(x.class()).into();
        let arguments = h.pairlist([class].into_iter().chain(data).chain(slots).chain(code));
        self.enclosed("new(", |out| out.arguments(arguments, false), ")");
    }

    fn contents(&mut self, x: Sexp, inline_names: bool) {
        let code = Control::QUOTE_EXPRESSIONS;
        match x.ty() {
            Type::Closure if self.put_source(x.attr(Known::Srcref)) => {}
            Type::Nil => self.put("NULL"),
            Type::Symbol | Type::Language if self.wants(code) && x != Sexp::MISSING => {
                let (open, close) =
                    if x.ty() == Type::Language && x.car().name() == "~" { ("", "") } else { ("quote(", ")") };
                self.enclosed(open, |out| out.without(code, |out| out.contents(x, false)), close);
            }
            Type::Symbol if self.backtick => self.put(&backticked(x.name())),
            Type::Symbol => self.put(x.name()),
            Type::Char => self.put(&escaped_chars(x, None)),
            Type::Language if x.car().is(Known::Function) && self.put_source(x.cddr().cadr()) => {}
            Type::Language => self.call(x),
            Type::Pairlist if x.cars().any(|value| value == Sexp::MISSING) => {
                self.enclosed("as.pairlist(alist(", |out| out.unbroken_arguments(x), "))");
            }
            Type::Pairlist => self.enclosed("pairlist(", |out| out.arguments(x, false), ")"),
            Type::Closure => self.without(code, |out| {
                out.enclosed("function (", |out| out.arguments(Closure::of(x).formals(), true), ") ");
                out.newline();
                out.object(Closure::of(x).body());
            }),
            Type::Builtin | Type::Special => self.put(&format!(".Primitive(\"{}\")", Primitive::of(x).symbol().name())),
            Type::List => self.enclosed("list(", |out| out.elements(x, inline_names), ")"),
            Type::Expression => {
                self.enclosed("expression(", |out| out.without(code, |out| out.elements(x, inline_names)), ")")
            }
            Type::Promise if self.wants(Control::DELAY_PROMISES) => {
                self.enclosed("<promise: ", |out| out.object(x.expression()), ">")
            }
            Type::Promise => self.object(x.expression()),
            Type::ExternalPtr if Pointer::of(x).target().is_null() => self.put("<pointer: (nil)>"),
            Type::ExternalPtr => self.put(&format!("<pointer: {:p}>", Pointer::of(x).target())),
            Type::WeakRef => self.put("<weak reference>"),
            ty if ty.is_atomic() => self.atoms(x, inline_names),
            ty => self.put(&format!("<{ty}>")),
        }
    }
}
