//! `print.default`: any object, with its elements and attributes.

use crate::eval::s4;
use crate::heap::{Flag, Primitive};
use std::fmt::Write;

use super::Settings;
use crate::base::prelude::*;
use crate::eval::Stream;
use crate::object::nested;
use crate::syntax::{Control, backticked, deparse, deparse_line, escaped};

pub const TABLE: &[Builtin] = &[
    pure_primitive(".describeEnvironment", "x", |h, args| {
        Ok(h.string(&describe_environment(h, Env::of(args.first()?))))
    }),
    primitive(".S4_show_slots", "x", |rt, args| {
        let (settings, out) = (Settings::current(rt), String::new());
        let mut printer = Printer { rt, env: args.env, settings, passed: Vec::new(), out, depth: 0 };
        printer.slots(args.first()?)?;
        printer.flush().and(Ok(Sexp::NIL))
    })
    .invisible(),
    function(
        "print.default",
        "x, digits = NULL, quote = TRUE, na.print = NULL, print.gap = NULL, right = FALSE, max = NULL, width = NULL, \
     useSource = TRUE, ...",
        print_default,
    )
    .invisible(),
];

/// Past this many bytes, the path to an element of a list gets no more names.
const LONGEST_PATH: usize = 256;
/// A string in a matrix of lists is cut to this many characters.
const LONGEST_CELL: usize = 99;

struct Printer<'a> {
    rt: &'a Runtime,
    env: Env,
    settings: Settings<'a>,
    /// The arguments that the methods for elements are given.
    passed: Vec<Tagged>,
    out: String,
    depth: usize,
}

/// Prints `x` as the top level does, by its method if it has a class.
pub fn print_value(rt: &Runtime, x: Sexp, env: Env) -> Result<()> {
    let mut printer =
        Printer { rt, env, settings: Settings::current(rt), passed: Vec::new(), out: String::new(), depth: 0 };
    printer.element(x, "")?;
    printer.flush()
}

fn print_default(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let mut settings = Settings { quote: args.flag("quote")?, right: args.flag("right")?, ..Settings::current(rt) };
    settings.take_digits(args)?;
    for (name, setting) in
        [("print.gap", &mut settings.gap), ("max", &mut settings.max), ("width", &mut settings.width)]
    {
        if !args.get(name)?.is_nil() {
            *setting = args.size(name)?;
        }
    }
    if args.get("na.print")?.non_nil().is_some_and(|text| text.ty() != Type::String || text.len() != 1) {
        bail!("invalid 'na.print' specification");
    }
    settings.missing = args.get("na.print")?.non_nil().map(|_| args.text("na.print").map(String::from)).transpose()?;
    let given = ["digits", "quote", "na.print", "print.gap", "right", "max", "width", "useSource"]
        .into_iter()
        .filter(|name| args.supplied(name));
    let passed = given
        .filter_map(|name| Some(Tagged::new(rt.heap.symbol(name), args.optional(name)?)))
        .chain(args.dots.iter().copied());
    let mut printer = Printer { rt, env: args.env, settings, passed: passed.collect(), out: String::new(), depth: 0 };
    printer.plain(args.first()?, "")?;
    printer.flush().and(args.first())
}

fn describe_environment(h: &Heap, env: Env) -> String {
    let name = match (h.package_env_name(env), h.namespace_spec(env)) {
        _ if env == h.global_env => "R_GlobalEnv".into(),
        _ if env == h.base_env => "base".into(),
        _ if env == h.empty_env => "R_EmptyEnv".into(),
        (Some(name), _) => name.elt(0).shown().into_owned(),
        (_, Some(spec)) => format!("namespace:{}", spec.elt(0).shown()),
        _ => format!("{:#x}", env.address()),
    };
    format!("<environment: {name}>")
}

impl Printer<'_> {
    fn flush(&mut self) -> Result<()> {
        self.rt.write(Stream::Output, std::mem::take(&mut self.out))
    }

    fn line(&mut self, text: &str) {
        self.out.extend([text, "\n"]);
    }

    /// `path` is what leads to `x` from the outermost object, such as `$a[[2]]`.
    fn element(&mut self, x: Sexp, path: &str) -> Result<()> {
        if !x.is_object() || x.flag(Flag::S4) && !path.is_empty() && self.passed.is_empty() {
            return self.plain(x, path);
        }
        self.flush()?;
        // The method sees the object as the variable `x`, not as a constant in its call.
        let (rt, name) = (self.rt, self.rt.heap.symbol("x"));
        let env = rt.heap.sized_env(self.env, 0);
        rt.heap.bind(env, name, x)?;
        let passed = self.passed.iter().map(|argument| Tagged::new(argument.tag, rt.heap.quoted(argument.value)));
        rt.eval(rt.heap.language(rt.base_function("print")?, [name.into()].into_iter().chain(passed)), env).map(drop)
    }

    fn plain(&mut self, x: Sexp, path: &str) -> Result<()> {
        self.depth = nested(self.depth);
        self.rt.check_stack(0)?;
        match x.ty() {
            _ if x.flag(Flag::S4) && x.is_object() => {
                self.instance(x)?;
                self.depth -= 1;
                return Ok(());
            }
            ty if ty.is_atomic() => self.settings.atomic(x, &mut self.out),
            Type::List | Type::Pairlist if x.rank() > 1 => self.list_array(self.rt.heap.coerce(x, Type::List)?)?,
            Type::List => self.list(x, path)?,
            Type::Pairlist => self.list(self.rt.heap.tagged_list(x.tagged()), path)?,
            Type::Environment => self.line(&describe_environment(&self.rt.heap, Env::of(x))),
            Type::Char => self.line(&format!("<CHARSXP: {}>", crate::syntax::escaped_chars(x, Some('"')))),
            Type::S4 if self.rt.heap.type_name(x) == "object" => self.line("<object>"),
            Type::S4 => self.line("<S4 Type Object>"),
            Type::Builtin | Type::Special => {
                let header = deparse_line(
                    &self.rt.heap,
                    self.rt.heap.closure(Primitive::of(x).formals(), Sexp::MISSING, self.env),
                );
                let header =
                    if Primitive::of(x).formals().is_nil() { String::new() } else { header.replace('\n', " ") };
                self.line(&(header + &deparse_line(&self.rt.heap, x)));
            }
            ty => {
                let declines = |given: &Tagged| {
                    given.tag == self.rt.heap.symbol("useSource") && self.rt.heap.as_logical(given.value) == 0
                };
                let source = if self.passed.iter().any(declines) { 0 } else { Control::USE_SOURCE };
                let control = Control(Control::DEFAULT.0 & !Control::SHOW_ATTRIBUTES | source);
                let cutoff =
                    Some(self.rt.heap.as_int(self.rt.options.get("deparse.cutoff"))).filter(|&cutoff| cutoff > 0);
                self.line(&deparse(&self.rt.heap, x, cutoff.unwrap_or(60) as usize, control, true).join("\n"));
                if ty == Type::Closure && Closure::of(x).env() != self.rt.heap.global_env {
                    self.line(&describe_environment(&self.rt.heap, Closure::of(x).env()));
                }
            }
        }
        if x.ty() != Type::Char {
            self.attributes(x, path)?;
        }
        self.depth -= 1;
        Ok(())
    }

    /// An S4 object, by its `show` method if it has one.
    fn instance(&mut self, x: Sexp) -> Result<()> {
        let rt = self.rt;
        self.flush()?;
        if rt.heap.as_logical(rt.call_base(".S4_show", [x], rt.heap.base_env)?) == 1 { Ok(()) } else { self.slots(x) }
    }

    fn slots(&mut self, x: Sexp) -> Result<()> {
        let rt = self.rt;
        self.line(&format!("An object of class \"{}\"", x.class().elt(0).shown()));
        let slots = rt.call_base(".S4_slot_names", [x], rt.heap.base_env)?.elts();
        if x.ty().is_vector() || x.ty() == Type::Closure {
            self.plain(s4::slot_value(rt, x, Known::Data)?, "")?;
        } else if x.ty() != Type::S4 && x.ty() != Type::Environment {
            self.plain(rt.heap.shallow_duplicate(x).clear_attributes(), "")?;
        }
        let place = |slot: &Tagged| slots.iter().position(|&name| name == slot.tag.printname());
        let is_shown = |slot: &Tagged| match slot.tag.name() {
            "names" | "dim" | "dimnames" => place(slot).is_some(),
            name => name != "class",
        };
        let mut shown: Vec<Tagged> = x.attributes().tagged().filter(is_shown).collect();
        shown.sort_by_key(|slot| place(slot).unwrap_or(usize::MAX));
        for slot in shown {
            self.line(&format!("Slot {}:", escaped(slot.tag.name_bytes(), Some('"'))));
            self.element(s4::slot_value(rt, x, slot.tag)?, "")?;
            self.line("");
        }
        Ok(())
    }

    fn list(&mut self, x: Sexp, path: &str) -> Result<()> {
        let (names, max) = (x.names().elts(), self.settings.max);
        if x.is_empty() {
            self.line(if x.names().is_nil() { "list()" } else { "named list()" });
        }
        let shown = if x.len() <= max + 1 { x.len() } else { max };
        for (index, &element) in x.elts()[..shown].iter().enumerate() {
            let path = match names.get(index).filter(|name| !name.is_empty()) {
                Some(name) if name.is_na_string() => format!("{path}$<NA>"),
                Some(name) if path.len() + name.len() > LONGEST_PATH => {
                    format!("{path}{}", if path.len() <= LONGEST_PATH { "$..." } else { "" })
                }
                Some(name) => format!("{path}${}", backticked(&name.shown())),
                None if path.len() > LONGEST_PATH => path.to_owned(),
                None => format!("{path}[[{}]]", index + 1),
            };
            self.line(&path);
            self.element(element, &path)?;
            self.line("");
        }
        if shown < x.len() {
            let _ = writeln!(self.out, "{} {} entries ]", self.settings.limit_note(), x.len() - shown);
        }
        Ok(())
    }

    /// An element of a matrix of lists: its value if that is short, or else its kind and length.
    fn summary(&self, x: Sexp) -> Result<String> {
        let kind = match x.ty() {
            _ if x.is_object() => match self.rt.call_base("format", [x], self.env)? {
                text if text.ty() == Type::String && text.len() == 1 => return Ok(text.elt(0).shown().into_owned()),
                _ => x.class().elt(0).shown(),
            },
            Type::String if x.len() == 1 && self.settings.quote && !x.elt(0).is_na_string() => {
                let text = x.elt(0).shown();
                return Ok(match text.char_indices().nth(LONGEST_CELL) {
                    Some((end, _)) => format!("\"{}\" [truncated]", &text[..end]),
                    None => format!("\"{text}\""),
                });
            }
            ty if ty.is_atomic() && ty != Type::Raw && x.len() == 1 => {
                return Ok(self.settings.cells(x, 0..1).texts.concat());
            }
            Type::Nil => return Ok("NULL".into()),
            Type::Language => return Ok("expression".into()),
            Type::Real => "numeric".into(),
            Type::Pairlist => "list".into(),
            ty if ty.is_vector() => ty.name().into(),
            _ => return Ok("?".into()),
        };
        Ok(format!("{kind},{}", x.len()))
    }

    fn list_array(&mut self, x: Sexp) -> Result<()> {
        let summaries = x.elts().iter().map(|&element| self.summary(element)).collect::<Result<Vec<_>>>()?;
        let settings = Settings { quote: false, ..self.settings.clone() };
        settings.atomic(self.rt.heap.copy_shape(x, self.rt.heap.strings(summaries)), &mut self.out);
        Ok(())
    }

    fn attributes(&mut self, x: Sexp, path: &str) -> Result<()> {
        // A path is repeated only where it already leads through an attribute.
        let path = if path.ends_with(')') { path } else { "" };
        for Tagged { tag, .. } in x.attributes().tagged() {
            let is_shown = match tag.name() {
                "comment" | "srcref" | "srcfile" | "wholeSrcref" => false,
                "names" => x.dim().len() > 1,
                "dim" | "dimnames" => x.dim().is_empty(),
                "levels" => !x.is_factor(),
                "row.names" => !x.inherits("data.frame"),
                _ => true,
            };
            if is_shown {
                let path = format!("{path}attr(,\"{}\")", tag.name());
                self.line(&path);
                self.element(self.rt.heap.get_attr(x, tag), &path)?;
            }
        }
        Ok(())
    }
}
