//! R code to and from text.

use super::text_argument;
use crate::base::prelude::*;
use crate::check::{self, Purpose};
use crate::syntax::{Control, Parser, deparse, mend_comments};

pub const TABLE: &[Builtin] = &[
    pure_primitive(".deparse_options", "", |h, _| Ok(h.strings(OPTIONS))),
    function(".parseLines", "lines, n = -1L, name = '<text>', srcfile = NULL", parse_lines),
    pure_function(
        "deparse",
        "expr, width.cutoff = 60L, backtick = NULL, control = c('keepNA', 'keepInteger', 'niceNames', \
         'showAttributes'), nlines = -1L",
        deparse_lines,
    ),
    pure_function(".deparseOpts", "control", |h, args| Ok(h.real(control(args)?.0.into()))),
];

const WARN_INCOMPLETE: u32 = 1 << 4;

/// The options in the order of their bits.
const OPTIONS: [&str; 11] = [
    "keepInteger",
    "quoteExpressions",
    "showAttributes",
    "useSource",
    "warnIncomplete",
    "delayPromises",
    "keepNA",
    "S_compatible",
    "hexNumeric",
    "digits17",
    "niceNames",
];

fn parse_lines(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let (mut source, name) = (Vec::new(), args.text("name")?);
    for line in text_argument(rt, args, "lines")?.elts() {
        source.extend(&*line.utf8_bytes());
        source.push(b'\n');
    }
    let text = mend_comments(&source).map_err(|line| error!("invalid multibyte character in parser at line {line}"))?;
    let count = usize::try_from(rt.heap.as_int(args.get("n")?)).unwrap_or(usize::MAX);
    let mut parser = Parser::new(&rt.heap, &text);
    if let Ok(file) = args.environment("srcfile") {
        parser.keep_sources(file, rt.heap.as_logical(rt.options.get("keep.parse.data")) != 0);
    }
    check::making(&rt.heap, Purpose::Constants, || parser.expressions(count))
        .map_err(|error| error.describe(&text, &name))
}

fn control(args: &Args) -> Result<Control> {
    let usual = Control::DEFAULT.0 | Control::QUOTE_EXPRESSIONS | Control::USE_SOURCE | WARN_INCOMPLETE;
    let bits = |name: &Sexp| match &*name.text() {
        "all" => Ok(usual | Control::DIGITS_17),
        "exact" => Ok(usual | Control::HEX_NUMERIC),
        name => match OPTIONS.iter().position(|option| option.starts_with(name)) {
            Some(bit) => Ok(1 << bit),
            None => bail!("deparse option '{name}' is not recognized"),
        },
    };
    let all = args.get("control")?.elts().iter().try_fold(0, |all, name| bits(name).map(|bits| all | bits))?;
    // Hexadecimal takes the place of the 17 digits that "all" asks for.
    Ok(Control(if all & Control::HEX_NUMERIC != 0 { all & !Control::DIGITS_17 } else { all }))
}

fn deparse_lines(h: &Heap, args: &Args) -> Result<Sexp> {
    let (x, given) = (args.first()?, args.get("width.cutoff")?);
    let mut cutoff = if given.is_nil() { 60 } else { h.as_int(given) };
    if !(20..=500).contains(&cutoff) {
        h.warn("invalid 'cutoff' value for 'deparse', using default");
        cutoff = 60;
    }
    let is_code = matches!(x.ty(), Type::Language | Type::Expression | Type::Closure);
    let backtick = if args.get("backtick")?.is_nil() { is_code } else { args.flag("backtick")? };
    let count = usize::try_from(args.int("nlines")?).ok().filter(|&count| count > 0).unwrap_or(usize::MAX);
    let control = match args.supplied("control") {
        // Packages save time by passing the bits, to a copy of `deparse` that has a `.deparseOpts` of their own.
        true if args.get("control")?.ty().is_number() => Control(args.int("control")? as u32),
        true => control(args)?,
        false => Control::DEFAULT,
    };
    if x.ty() == Type::Symbol && !backtick && control.0 == Control::DEFAULT.0 && x.printname().is_ascii() {
        return Ok(h.string_of(x.printname()));
    }
    Ok(h.strings(deparse(h, x, cutoff as usize, control, backtick).into_iter().take(count)))
}
