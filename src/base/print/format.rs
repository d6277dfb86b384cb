//! The work behind `format`, `formatC`, `prettyNum` and `encodeString`.

use super::cells::widest;
use super::{Align, Settings, pad};
use crate::base::prelude::*;
use crate::base::text::conversion::Conversion;
use crate::base::text::{choice, text_argument};
use crate::heap::Encoding;
use crate::object::number::RealFormat;
use crate::syntax::{display_width, escaped_chars};

pub const TABLE: &[Builtin] = &[
    primitive(
        ".formatAtoms",
        "x, trim, digits, nsmall, justify, width, na.encode, scientific, decimal.mark",
        format_atoms,
    ),
    pure_primitive(".formatNumbers", "x, width, digits, format, flag", format_numbers),
    pure_primitive(
        ".markNumbers",
        "x, big.mark, big.interval, small.mark, small.interval, input.d.mark, decimal.mark, drop0trailing",
        mark_numbers,
    ),
    function("format.info", "x, digits = NULL, nsmall = 0L", format_info),
    function("encodeString", "x, width = 0L, quote = '', na.encode = TRUE, justify = 'left'", encode_string),
];

/// Penalties for scientific notation that outweigh the width of any double.
const NEVER_SCIENTIFIC: i32 = 310;
const ALWAYS_SCIENTIFIC: i32 = -100;

fn justification(args: &Args) -> Result<Option<Align>> {
    Ok([Some(Align::Left), Some(Align::Right), Some(Align::Centre), None]
        [choice(args, "justify", &["left", "right", "centre", "none"])?])
}

/// `texts` padded to `width`, in the shape of `x`. `None` stands for `NA`.
fn padded(
    h: &Heap,
    x: Sexp,
    texts: impl IntoIterator<Item = Option<String>>,
    width: usize,
    align: Option<Align>,
) -> Sexp {
    let mut buffer = String::new();
    let result = h.strings_of(texts.into_iter().map(|text| {
        let Some(text) = text else { return h.na_string };
        buffer.clear();
        pad(&text, align.map_or(0, |_| width), align.unwrap_or(Align::Left), &mut buffer);
        h.chars(&buffer)
    }));
    h.copy_shape(x, result)
}

fn number_settings<'h>(rt: &'h Runtime, args: &Args) -> Result<Settings<'h>> {
    let mut settings = Settings::current(rt);
    settings.take_digits(args)?;
    settings.number.nsmall =
        args.size("nsmall").ok().filter(|&nsmall| nsmall <= 20).ok_or_else(|| args.invalid("nsmall"))?;
    Ok(settings)
}

fn format_atoms(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let (x, least) = (args.first()?, rt.heap.as_int(args.get("width")?).max(0) as usize);
    rt.heap.afford_texts(x, 0..x.len())?;
    if x.ty() == Type::String {
        let encode_na = args.flag("na.encode")?;

        // A string counts as wide as it prints, with its escapes.
        let shown = |chars: Sexp| if chars.is_na_string() { 2 } else { display_width(&escaped_chars(chars, None)) };
        let present = x.elts().into_iter().filter(|chars| encode_na || !chars.is_na_string());
        let (width, align) = (present.map(shown).fold(least, usize::max), justification(args)?);
        rt.heap.afford(width)?;
        let texts = x.elts().into_iter().map(|chars| {
            if chars.is_na_string() && !encode_na {
                return chars;
            }
            let blanks = align.map_or(0, |_| width - shown(chars));
            let before = match align {
                Some(Align::Right) => blanks,
                Some(Align::Centre) => blanks / 2,
                _ => 0,
            };
            // Bytes that are no valid text are kept as they are.
            let bytes = [&b" ".repeat(before)[..], &chars.utf8_bytes(), &b" ".repeat(blanks - before)].concat();
            let is_text = chars.encoding() != Encoding::Bytes && str::from_utf8(&bytes).is_ok();
            rt.heap.encoded_chars(&bytes, if is_text { Encoding::Utf8 } else { chars.encoding() })
        });
        return Ok(rt.heap.copy_shape(x, rt.heap.strings_of(texts)));
    } else if !x.ty().is_atomic() {
        return Ok(rt.heap.string(&crate::syntax::deparse_line(&rt.heap, x)));
    }
    let mut settings = Settings { decimal_mark: args.text("decimal.mark")?.into(), ..number_settings(rt, args)? };
    let scientific = args.get("scientific")?;
    settings.number.scipen = match (scientific.ty(), rt.heap.as_int(scientific)) {
        (_, NA_INTEGER) => settings.number.scipen,
        (Type::Logical, 0) => NEVER_SCIENTIFIC,
        (Type::Logical, _) => ALWAYS_SCIENTIFIC,
        (_, penalty) => penalty,
    };
    let cells = settings.cells(x, 0..x.len());
    let width = if args.flag("trim")? { least } else { least.max(cells.width) };
    Ok(padded(&rt.heap, x, cells.texts.into_iter().map(Some), width, Some(Align::Right)))
}

fn format_info(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let (x, settings) = (args.first()?, Settings { quote: false, ..number_settings(rt, args)? });
    let parts = |format: RealFormat| [format.width as i32, format.decimals as i32, format.exponent as i32];
    Ok(match x.ty() {
        Type::Real => rt.heap.ints(parts(RealFormat::of(x.reals(), &settings.number))),
        Type::Complex => {
            let format = settings.complex_format(&x.complexes(), &settings.number);
            rt.heap.ints([format.real, format.imaginary].into_iter().flat_map(parts))
        }
        ty if ty.is_atomic() => rt.heap.count(settings.cells(x, 0..x.len()).width),
        _ => bail!("atomic vector arguments only"),
    })
}

fn encode_string(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let x = rt.heap.copy_shape(args.first()?, rt.heap.shallow_duplicate(text_argument(rt, args, "x")?));
    rt.heap.afford_texts(x, 0..x.len())?;
    let (quote, encode_na) = (args.text("quote")?.chars().next(), args.flag("na.encode")?);
    let encode = |&chars: &Sexp| match chars.is_na_string() {
        true => encode_na.then(|| if quote.is_some() { "NA" } else { "<NA>" }.to_owned()),
        false => Some(escaped_chars(chars, quote)),
    };
    let width = match rt.heap.as_int(args.get("width")?) {
        NA_INTEGER => widest(&x.elts().iter().filter_map(encode).collect::<Vec<_>>()),
        width => width.max(0) as usize,
    };
    let encoded =
        rt.heap.copy_attributes(x, padded(&rt.heap, x, x.elts().iter().map(encode), width, justification(args)?));
    Ok(rt.heap.store_attr(encoded, Known::Class, Sexp::NIL))
}

/// Fixed notation with `digits` significant digits: the "fg" format.
fn significant_fixed(x: f64, digits: usize, mut spec: Conversion, out: &mut Vec<u8>) {
    let rounded = format!("{x:.*e}", digits.max(1) - 1);
    let (mantissa, exponent) = rounded.split_once('e').unwrap_or_default();
    let count =
        if spec.alternate { digits } else { mantissa.trim_end_matches('0').bytes().filter(u8::is_ascii_digit).count() };
    let decimals = if x == 0.0 { 0 } else { count as i32 - 1 - exponent.parse().unwrap_or(0) };
    (spec.letter, spec.precision) = (b'f', Some(decimals.max(0) as usize));
    spec.alternate &= x != 0.0;
    spec.real(x, out);
}

fn format_numbers(h: &Heap, args: &Args) -> Result<Sexp> {
    let (format, width, digits) = (args.text("format")?, args.int("width")?, usize::try_from(args.int("digits")?).ok());
    let mut spec = Conversion {
        left: width < 0,
        width: width.unsigned_abs() as usize,
        precision: digits,
        ..Conversion::default()
    };
    spec.letter = format.as_bytes()[0];
    if !args.text("flag")?.bytes().all(|flag| spec.add_flag(flag) || b"'I".contains(&flag)) {
        bail!("'flag' should contain only characters [0+ -#'I]");
    }
    let mut out = h.scratch(spec.width + digits.unwrap_or(0))?;
    Ok(h.strings(args.first()?.reals().iter().map(|&x| {
        out.clear();
        match &*format {
            _ if !x.is_finite() => Conversion { letter: b'f', plus: false, space: false, ..spec }.real(x, &mut out),
            "d" if x.abs() > i32::MAX.into() => {
                Conversion { letter: b'f', precision: Some(0), ..spec }.real(x, &mut out)
            }
            "d" | "o" | "x" | "X" => spec.integer(x as i32, &mut out),
            "fg" => significant_fixed(x, digits.unwrap_or(6), spec, &mut out),
            _ => spec.real(x, &mut out),
        }
        String::from_utf8_lossy(&out).into_owned()
    })))
}

/// `digits` with `mark` between groups of `size`, of which the first is `first` long.
fn grouped(digits: &str, first: usize, size: usize, mark: &str) -> String {
    let marked = |(index, digit): (usize, char)| {
        format!("{}{digit}", if index >= first && (index - first).is_multiple_of(size) { mark } else { "" })
    };
    digits.chars().enumerate().map(marked).collect()
}

fn mark_numbers(h: &Heap, args: &Args) -> Result<Sexp> {
    let [big, small, point, new_point] =
        ["big.mark", "small.mark", "input.d.mark", "decimal.mark"].map(|name| args.text(name));
    let (big, small, point, new_point, drop_zeros) = (big?, small?, point?, new_point?, args.flag("drop0trailing")?);
    let (big_size, small_size) = (args.size("big.interval")?.max(1), args.size("small.interval")?.max(1));
    let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    // Marks the first number in `text`, and gives what follows it.
    let mark_first = |text: &str, out: &mut String| {
        let start = text.find(|c: char| c.is_ascii_digit())?;
        let (whole, rest) = text[start..].split_at(digits(&text[start..]));
        let after_point = rest.strip_prefix(&*point);
        let (mut fraction, mut tail) = after_point.map_or(("", rest), |rest| rest.split_at(digits(rest)));
        // The zeros of a mantissa stay, and an exponent of zero goes.
        if drop_zeros && after_point.is_some() {
            match tail {
                "e+00" | "e-00" | "e+0" | "e-0" => tail = "",
                _ if tail.starts_with('e') => {}
                _ => fraction = fraction.trim_end_matches('0'),
            }
        }
        let point = if after_point.is_none() || drop_zeros && fraction.is_empty() { "" } else { &new_point };
        let whole = grouped(whole, (whole.len() - 1) % big_size + 1, big_size, &big);
        out.extend([&text[..start], &whole, point, &grouped(fraction, small_size, small_size, &small)]);
        Some(text.len() - tail.len())
    };
    Ok(h.strings_of(args.strings("x")?.iter().map(|&chars| {
        let (text, mut out, mut done) = (chars.text(), String::new(), 0);
        // A complex number has two parts to mark.
        while let Some(length) = mark_first(&text[done..], &mut out) {
            done += length;
        }
        if done == 0 { chars } else { h.chars(&(out + &text[done..])) }
    })))
}
