//! Text, formulas and glyphs, and the helpers for encodings that R's own devices import.

use super::*;
use crate::graphics::text::{Charset, Label};
use crate::graphics::{Device, Metric, symbol_font};

fn label(text: In<c_char>, encoding: cetype_t) -> Label {
    let charset = match encoding {
        2 => Charset::Latin1,
        5 => Charset::Symbol,
        _ => Charset::Utf8,
    };
    Label(if text.is_null() { b"" } else { text.c_bytes() }, charset)
}

fn store(metric: Metric, ascent: InOut<f64>, descent: InOut<f64>, width: InOut<f64>) {
    ascent.store(metric.ascent);
    descent.store(metric.descent);
    width.store(metric.width);
}

fn valid(text: In<'_, c_char>) -> Option<&str> {
    str::from_utf8(text.c_bytes()).ok()
}

/// Stores at most `room` characters and a zero, unless `target` is null. Gives their number, or -1 for bad text.
fn decode<T: Default>(text: In<c_char>, target: InOut<T>, room: usize, code: fn(char) -> Option<T>) -> usize {
    let Some(codes) = valid(text).and_then(|text| text.chars().map(code).collect::<Option<Vec<T>>>()) else {
        return usize::MAX;
    };
    let count = codes.len();
    if target.is_null() {
        return count;
    }
    for (index, code) in codes.into_iter().chain([T::default()]).take(room).enumerate() {
        target.skip(index).store(code);
    }
    count.min(room)
}

fn sequence_length(first: c_char) -> c_int {
    (first as u8).leading_ones().max(1) as c_int
}

entry! {
    steady fn GEText(
        rt,
        x: f64,
        y: f64,
        text: *const c_char,
        encoding: cetype_t,
        across: f64,
        up: f64,
        angle: f64,
        gc: pGEcontext,
        device: pGEDevDesc,
    ) {
        Device::at(rt, device)?.text(label(text, encoding), [x, y], [across, up], angle, gc.load())
    }
    steady fn GEStrWidth(rt, text: *const c_char, encoding: cetype_t, gc: pGEcontext, device: pGEDevDesc) -> f64 {
        Device::at(rt, device)?.text_width(label(text, encoding), gc.load())
    }
    steady fn GEStrHeight(rt, text: *const c_char, encoding: cetype_t, gc: pGEcontext, device: pGEDevDesc) -> f64 {
        Device::at(rt, device)?.text_height(label(text, encoding).0, gc.load())
    }
    steady fn GEStrMetric(
        rt,
        text: *const c_char,
        encoding: cetype_t,
        gc: pGEcontext,
        ascent: *mut f64,
        descent: *mut f64,
        width: *mut f64,
        device: pGEDevDesc,
    ) {
        let metric = Device::at(rt, device)?.text_metric(label(text, encoding), gc.load());
        metric.map(|metric| store(metric, ascent, descent, width))
    }
    steady fn GEMetricInfo(
        rt,
        code: c_int,
        gc: pGEcontext,
        ascent: *mut f64,
        descent: *mut f64,
        width: *mut f64,
        device: pGEDevDesc,
    ) {
        Device::at(rt, device)?.metric(code, gc.load()).map(|metric| store(metric, ascent, descent, width))
    }
    steady fn GEstring_to_pch(rt, chars: SEXP) -> c_int {
        Ok(match chars.checked_text()?.chars().next().filter(|_| chars != rt.heap.na_string) {
            None => NA_INTEGER,
            Some(letter) if letter.is_ascii() => letter as c_int,
            Some(letter) => -(letter as c_int),
        })
    }

    steady fn GEMathText(
        rt,
        x: f64,
        y: f64,
        formula: SEXP,
        across: f64,
        up: f64,
        angle: f64,
        gc: pGEcontext,
        device: pGEDevDesc,
    ) {
        Device::at(rt, device)?.formula(rt.heap.hold(formula), [x, y], [across, up], angle, gc.load())
    }
    steady fn GEExpressionWidth(rt, formula: SEXP, gc: pGEcontext, device: pGEDevDesc) -> f64 {
        Ok(Device::at(rt, device)?.formula_metric(rt.heap.hold(formula), gc.load())?.width)
    }
    steady fn GEExpressionHeight(rt, formula: SEXP, gc: pGEcontext, device: pGEDevDesc) -> f64 {
        let metric = Device::at(rt, device)?.formula_metric(rt.heap.hold(formula), gc.load())?;
        Ok(metric.ascent + metric.descent)
    }
    steady fn GEExpressionMetric(
        rt,
        formula: SEXP,
        gc: pGEcontext,
        ascent: *mut f64,
        descent: *mut f64,
        width: *mut f64,
        device: pGEDevDesc,
    ) {
        let metric = Device::at(rt, device)?.formula_metric(rt.heap.hold(formula), gc.load());
        metric.map(|metric| store(metric, ascent, descent, width))
    }
    steady fn GEGlyph(
        rt,
        count: c_int,
        ids: *mut c_int,
        x: *mut f64,
        y: *mut f64,
        font: SEXP,
        size: f64,
        colour: c_int,
        angle: f64,
        device: pGEDevDesc,
    ) {
        let glyphs: Vec<_> = ids.elements(count).iter().copied().zip(points(count, x, y)).collect();
        Device::at(rt, device)?.glyphs(&glyphs, font, size, colour, angle)
    }

    /// Replaces the Symbol font's private characters by standard ones, in memory from `R_alloc`.
    steady fn Rf_utf8Toutf8NoPUA(rt, text: *const c_char) -> *const c_char {
        let text: String = text.c_text().chars().map(symbol_font::standard).collect();
        Ok(rt.heap.transient_text(text.as_bytes()).cast_const())
    }

    leaf fn Rf_strIsASCII(text: *const c_char) -> Rboolean { Ok(text.c_bytes().is_ascii().into()) }
    leaf fn utf8Valid(text: *const c_char) -> Rboolean { Ok(valid(text).is_some().into()) }
    leaf fn Rf_utf8Valid(text: *const c_char) -> Rboolean { Ok(valid(text).is_some().into()) }
    leaf fn mbcsValid(text: *const c_char) -> Rboolean { Ok(valid(text).is_some().into()) }
    leaf fn Rf_mbcsValid(text: *const c_char) -> Rboolean { Ok(valid(text).is_some().into()) }
    leaf fn utf8clen(first: c_char) -> c_int { Ok(sequence_length(first)) }
    leaf fn Rf_utf8clen(first: c_char) -> c_int { Ok(sequence_length(first)) }
    leaf fn locale2charset(_locale: *const c_char) -> *const c_char { Ok(c"UTF-8".as_ptr()) }
    leaf fn Rf_mbcsToUcs2(text: *const c_char, target: *mut u16, room: c_int, _encoding: cetype_t) -> usize {
        Ok(decode(text, target, room.max(0) as usize, |letter| letter.try_into().ok()))
    }
    leaf fn Rf_utf8towcs(target: *mut u32, text: *const c_char, room: usize) -> usize {
        match decode(text, target, room, |letter| Some(letter.into())) {
            usize::MAX => bail!("invalid input '{}' in 'utf8towcs'", text.c_bytes().escape_ascii()),
            count => Ok(count),
        }
    }
    /// Decodes one character, and gives the number of its bytes, or -1.
    leaf fn Rf_utf8toucs(target: *mut u32, text: *const c_char) -> usize {
        let bytes = text.c_bytes();
        let first = bytes.utf8_chunks().next().map_or(Some('\0'), |chunk| chunk.valid().chars().next());
        Ok(first.inspect(|&letter| target.store(letter.into())).map_or(usize::MAX, char::len_utf8))
    }
    /// The number of columns that a character takes.
    steady fn Ri18n_wcwidth(rt, code: c_uint) -> c_int {
        let text = rt
            .heap
            .string(char::from_u32(code).filter(|&letter| letter != '\0').unwrap_or(' ').encode_utf8(&mut [0; 4]));
        Ok(rt.heap.as_int(rt.call_base("nchar", [text, rt.heap.string("width")], rt.heap.base_env)?))
    }
}
