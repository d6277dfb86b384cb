//! Reading the lists that describe patterns, masks, clipping paths and glyphs.

use super::colours::element_colour;
use super::*;
use crate::heap::Heap;

fn member(list: Sexp, name: &str) -> Result<Sexp> {
    list.member(name).non_nil().ok_or_else(|| error!("invalid graphics definition: it has no '{name}'"))
}

fn text(h: &Heap, x: Sexp) -> *const c_char {
    h.transient_text(&h.as_chars(x).utf8_bytes())
}

fn stop(h: &Heap, gradient: Sexp, index: c_int) -> Result<f64> {
    Ok(h.coerce(member(gradient, "stops")?, Type::Real)?.real(index as usize))
}

/// Declares exports that each give one member of a list.
macro_rules! members {
    ($type:ty, $convert:path: $($export:ident $name:literal,)*) => {
        entry! {$(
            steady fn $export(rt, list: SEXP) -> $type { Ok($convert(&rt.heap, member(list, $name)?)) }
        )*}
    };
}

members! { f64, Heap::as_real:
    R_GE_linearGradientX1 "x1",
    R_GE_linearGradientY1 "y1",
    R_GE_linearGradientX2 "x2",
    R_GE_linearGradientY2 "y2",
    R_GE_radialGradientCX1 "cx1",
    R_GE_radialGradientCY1 "cy1",
    R_GE_radialGradientR1 "r1",
    R_GE_radialGradientCX2 "cx2",
    R_GE_radialGradientCY2 "cy2",
    R_GE_radialGradientR2 "r2",
    R_GE_tilingPatternX "x",
    R_GE_tilingPatternY "y",
    R_GE_tilingPatternWidth "width",
    R_GE_tilingPatternHeight "height",
    R_GE_glyphFontWeight "weight",
}

members! { c_int, Heap::as_int:
    R_GE_patternType "type",
    R_GE_linearGradientExtend "extend",
    R_GE_radialGradientExtend "extend",
    R_GE_tilingPatternExtend "extend",
    R_GE_glyphFontIndex "index",
    R_GE_glyphFontStyle "style",
}

members! { SEXP, Heap::hold:
    R_GE_tilingPatternFunction "f",
    R_GE_glyphInfoGlyphs "glyphs",
    R_GE_glyphInfoFonts "fonts",
    R_GE_glyphID "id",
    R_GE_glyphX "x",
    R_GE_glyphY "y",
    R_GE_glyphFont "font",
    R_GE_glyphSize "size",
    R_GE_glyphColour "colour",
    R_GE_glyphRotation "rot",
}

members! { *const c_char, text:
    R_GE_glyphFontFile "file",
    R_GE_glyphFontFamily "family",
    R_GE_glyphFontPSname "PSname",
}

entry! {
    leaf fn R_GE_isPattern(x: SEXP) -> Rboolean { Ok(x.inherits("Pattern").into()) }
    leaf fn R_GE_linearGradientNumStops(gradient: SEXP) -> c_int { Ok(member(gradient, "stops")?.len() as c_int) }
    steady fn R_GE_linearGradientStop(rt, gradient: SEXP, index: c_int) -> f64 { stop(&rt.heap, gradient, index) }
    steady fn R_GE_linearGradientColour(rt, gradient: SEXP, index: c_int) -> rcolor {
        element_colour(rt, member(gradient, "colours")?, index)
    }
    leaf fn R_GE_radialGradientNumStops(gradient: SEXP) -> c_int { Ok(member(gradient, "stops")?.len() as c_int) }
    steady fn R_GE_radialGradientStop(rt, gradient: SEXP, index: c_int) -> f64 { stop(&rt.heap, gradient, index) }
    steady fn R_GE_radialGradientColour(rt, gradient: SEXP, index: c_int) -> rcolor {
        element_colour(rt, member(gradient, "colours")?, index)
    }

    steady fn R_GE_clipPathFillRule(rt, path: SEXP) -> c_int {
        Ok(path.attr("rule").non_nil().map_or(1, |rule| rt.heap.as_int(rule)))
    }
    steady fn R_GE_maskType(rt, mask: SEXP) -> c_int {
        Ok(mask.attr("type").non_nil().map_or(1, |kind| rt.heap.as_int(kind)))
    }

    leaf fn R_GE_hasGlyphRotation(glyphs: SEXP) -> Rboolean { Ok((!glyphs.member("rot").is_nil()).into()) }
    leaf fn R_GE_glyphFontNumVar(font: SEXP) -> c_int {
        Ok(font.member("variations").non_nil().map_or(0, |variations| variations.len() as c_int))
    }
    leaf fn R_GE_glyphFontVarValue(font: SEXP, index: c_int) -> f64 {
        Ok(member(font, "variations")?.real(index as usize))
    }
    steady fn R_GE_glyphFontVarAxis(rt, font: SEXP, index: c_int) -> *const c_char {
        Ok(text(&rt.heap, member(font, "variations")?.names().elt(index as usize)))
    }
    steady fn R_GE_glyphFontVarFormatted(rt, font: SEXP, index: c_int) -> *const c_char {
        Ok(text(&rt.heap, member(font, "variations")?.attr("formatted").elt(index as usize)))
    }
}
