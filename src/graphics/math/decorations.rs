//! Accents, radicals and delimiters: what is drawn around a formula, to its size.

use super::boxes::Formula;
use super::names;
use super::setter::Setter;
use crate::graphics::Point;
use crate::guard::Result;
use crate::heap::{Sexp, Type};
use std::f64::consts::TAU;

fn delimiter(x: Sexp) -> Result<u8> {
    let byte = match x.ty() {
        Type::Symbol => names::delimiter(x.name()),
        Type::String if !x.is_empty() => names::delimiter(&x.elt(0).text()),
        _ => None,
    };
    byte.ok_or_else(|| error!("invalid group delimiter"))
}

impl Setter<'_> {
    pub fn slash(self) -> Result<Formula> {
        let (depth, width) = (self.axis()? / 2.0, self.x_height()?);
        let height = self.capital_height()? + depth;
        Ok(Formula { height, depth, width, ..Formula::default() }
            .line([[0.25 * width, -depth], [0.75 * width, height]]))
    }

    pub fn accented(self, name: &str, body: Sexp) -> Result<Formula> {
        let body = self.element(body)?;
        let accent = match name {
            "hat" => self.symbol(b'^')?,
            "tilde" => self.symbol(b'~')?,
            "ring" => self.symbol(176)?,
            _ => self.symbol(215)?,
        };
        let width = accent.width.max(body.width + body.lean);
        let left = (width - body.width) / 2.0;
        let above =
            [(width - accent.width) / 2.0 + 0.9 * body.lean, body.height + accent.depth + 0.1 * self.capital_height()?];
        Ok(Formula { width, ..Formula::default() }.with(body, [left, 0.0]).with(accent, above))
    }

    /// An accent as wide as its body.
    pub fn overlined(self, name: &str, body: Sexp) -> Result<Formula> {
        let body = self.element(body)?;
        let capital = self.capital_height()?;
        let (base, width) = (body.height + 0.2 * capital, body.width + body.lean);
        let (rise, points): (f64, Vec<Point>) = if name == "bar" {
            (0.0, vec![[body.lean, base], [width, base]])
        } else if name == "widehat" {
            let rise = 0.3 * capital;
            (rise, vec![[0.0, base], [width / 2.0, base + rise], [width, base]])
        } else {
            let rise = 0.15 * capital;
            let wave = (0..=8).map(|index| {
                let along = f64::from(index) / 8.0;
                [(0.05 + 0.9 * along) * width, base + rise / 2.0 * ((TAU * along).sin() + 1.0)]
            });
            (rise, [[0.0, base]].into_iter().chain(wave).chain([[width, base + rise]]).collect())
        };
        Ok(Formula { height: base + rise, ..body.line(points) })
    }

    pub fn underlined(self, body: Sexp) -> Result<Formula> {
        let body = self.element(body)?.corrected();
        let (depth, width) = (body.depth + 0.1 * self.capital_height()?, body.width);
        Ok(Formula { depth, ..body.line([[0.0, -depth], [width, -depth]]) })
    }

    pub fn absolute(self, body: Sexp) -> Result<Formula> {
        let (body, gap) = (self.element(body)?.corrected(), self.mu(1.0)?);
        let bar = Formula::default().gap(2.0 * gap).line([[gap, -body.depth], [gap, body.height]]);
        Ok(bar.clone().then(body).then(bar))
    }

    pub fn radical(self, body: Sexp, order: Option<Sexp>) -> Result<Formula> {
        let body = self.cramped().element(body)?.corrected();
        let (gap, space, trail) = (0.4 * self.x_height()?, 0.2 * self.x_height()?, self.mu(1.0)?);
        let (sign, top, hook) = (0.6 * self.capital_height()?, body.height + gap, body.middle());
        let mut formula = Formula { height: top, width: sign, ..Formula::default() };
        if let Some(order) = order {
            let order = self.subscript().subscript().element(order)?;
            formula.width = sign.max(order.width + 0.4 * sign);
            let place = [formula.width - order.width - 0.4 * sign, (top - order.height).max(hook + order.depth + gap)];
            formula = Formula { height: top + gap, ..formula.with(order, place) };
        }
        let (left, right) = (formula.width - sign, formula.width);
        let stroke = [
            [left, 0.8 * hook],
            [left + 0.3 * sign, hook],
            [left + 0.6 * sign, -body.depth],
            [right, top],
            [right + space + body.width + trail, top],
        ];
        Ok(formula.line(stroke).gap(space).then(body).gap(2.0 * trail))
    }

    pub fn group(self, left: Sexp, body: Sexp, right: Sexp, grows: bool) -> Result<Formula> {
        let (body, axis) = (self.element(body)?.corrected(), self.axis()?);
        let reach = (body.height - axis).max(body.depth + axis) + 0.2 * self.x_height()?;
        let side = |x| match delimiter(x)? {
            b'.' => Ok(Formula::default()),
            byte if grows => self.tall_delimiter(byte, reach),
            byte => self.enlarged().symbol(byte),
        };
        Ok(side(left)?.then(body).then(side(right)?))
    }

    /// A delimiter built from pieces, which goes `reach` above and below the axis.
    fn tall_delimiter(self, byte: u8, reach: f64) -> Result<Formula> {
        let (top, middle, bottom) = match byte {
            b'(' => (230, 231, 232),
            b'[' => (233, 234, 235),
            b'{' => (236, 237, 238),
            b'|' => (239, 239, 239),
            b')' => (246, 247, 248),
            b']' => (249, 250, 251),
            b'}' => (252, 253, 254),
            _ => bail!("group is incomplete"),
        };
        let (top, middle, bottom) = (self.symbol(top)?, self.symbol(middle)?, self.symbol(bottom)?);
        let (axis, is_brace) = (self.in_face(5).axis()?, matches!(byte, b'{' | b'}'));
        let reach = reach.max(if is_brace { 1.2 * 0.99 } else { 0.8 } * top.total_height());
        let (low, high) = (axis - reach + bottom.total_height(), axis + reach - top.total_height());
        let (top_rise, bottom_rise) = (axis + reach - top.height, axis - reach + bottom.depth);
        let mut formula = top.raised(top_rise);
        if is_brace {
            let rise = axis - middle.middle();
            return Ok(formula.with(middle, [0.0, rise]).with(bottom, [0.0, bottom_rise]));
        }
        formula = formula.with(bottom, [0.0, bottom_rise]);
        let count = ((high - low) / (0.99 * middle.total_height())).ceil().min(1000.0);
        for index in 0..count as usize {
            let rise = low + (index as f64 + 0.5) * (high - low) / count - middle.middle();
            formula = formula.with(middle.clone(), [0.0, rise]);
        }
        Ok(formula)
    }
}
