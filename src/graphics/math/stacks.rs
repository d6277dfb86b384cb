//! Forms that put one thing above another: scripts, fractions and limits. Rules are numbered as in appendix G.

use super::boxes::Formula;
use super::setter::{PLAIN, Setter, Style};
use super::syntax::is_named;
use crate::guard::Result;
use crate::heap::{Sexp, Type};

/// The thickness of a rule, in inches.
const RULE: f64 = 0.015;

impl Setter<'_> {
    /// Rule 18a: the least that scripts are raised and lowered.
    fn script_shifts(self, body: &Formula) -> Result<(f64, f64)> {
        let capital = self.capital_height()?;
        Ok(if body.is_simple { (0.0, 0.0) } else { (body.height - 0.3861108 * capital, body.depth + 0.05 * capital) })
    }

    /// Rule 18b.
    pub fn with_subscript(self, body: Sexp, script: Sexp) -> Result<Formula> {
        let body = self.element(body)?.corrected();
        let script = self.subscript().element(script)?;
        let drop = self.script_shifts(&body)?.1.max(0.35 * self.x_height()?);
        // R has lowered tall subscripts further since 4.5.3.
        let lowers_tall = self.device.rt.heap.release().packed() >= 0x04_05_03;
        let least = if lowers_tall { script.height - 0.8 * self.subscript().x_height()? } else { 0.0 };
        Ok(body.then(script.raised(-drop.max(least))))
    }

    /// Rules 18c to 18f.
    pub fn with_superscript(self, body: Sexp, script: Sexp) -> Result<Formula> {
        let has_subscript = body.ty() == Type::Language && is_named(body.car(), "[");
        let nucleus = self.element(if has_subscript { body.cadr() } else { body })?;
        let (lean, nucleus) = (nucleus.lean, nucleus.corrected());
        let (capital, x_height, right) = (self.capital_height()?, self.x_height()?, nucleus.width);
        let least = match self.style {
            _ if self.is_cramped => 0.7,
            Style::Display => 0.95,
            _ => 0.825,
        };
        let upper = self.superscript().element(script)?;
        let (rise, drop) = self.script_shifts(&nucleus)?;
        let rise = rise.max(least * x_height).max(upper.depth + x_height / 4.0);
        if !has_subscript {
            return Ok(nucleus.then(upper.raised(rise)));
        }
        let (lower, drop) = (self.subscript().element(body.caddr())?, drop.max(0.45 * capital));
        let is_tight = (rise - upper.depth) - (lower.height - drop) < 4.0 * RULE;
        let lift = if is_tight { (0.8 * x_height - (rise - upper.depth)).max(0.0) } else { 0.0 };
        Ok(nucleus.with(lower, [right, lift - drop]).with(upper, [right + lean, rise + lift]))
    }

    /// Rule 15.
    pub fn fraction(self, top: Sexp, bottom: Sexp, has_rule: bool) -> Result<Formula> {
        let top = self.numerator().element(top)?.corrected();
        let bottom = self.numerator().cramped().element(bottom)?.corrected();
        let (axis, capital, digit) = (self.axis()?, self.capital_height()?, 0.7 * self.measure('0')?.height);
        let (rise, drop, clearance) = if self.style == Style::Display {
            let descender = 0.7 * self.measure('g')?.depth;
            (3.51 * RULE + 0.15 * capital + descender, 3.51 * RULE + digit + 0.344444 * capital, 3.0 * RULE)
        } else {
            (1.51 * RULE + capital / 12.0, 1.51 * RULE + digit + capital / 12.0, RULE)
        };
        let rise = axis + rise.max(top.depth + RULE / 2.0 + clearance);
        let drop = drop.max(bottom.height - RULE / 2.0 + clearance) - axis;
        let width = top.width.max(bottom.width);
        let (top_left, bottom_left) = ((width - top.width) / 2.0, (width - bottom.width) / 2.0);
        let stack = Formula::default().with(top, [top_left, rise]).with(bottom, [bottom_left, -drop]);
        Ok(if has_rule { stack.line([[0.0, axis], [width, axis]]) } else { stack })
    }

    /// Rules 13 and 13a. `args` has the operand, and then the lower and the upper limit.
    pub fn large_operator(self, name: &str, args: &[Sexp]) -> Result<Formula> {
        let symbols = [("sum", 229), ("prod", 213), ("union", 200), ("intersect", 199)];
        let sign = match symbols.iter().find(|(other, _)| *other == name) {
            Some(&(_, byte)) if self.style == Style::Display => {
                let sign = self.enlarged().symbol(byte)?;
                let rise = self.enlarged().axis()? - sign.middle();
                sign.raised(rise)
            }
            Some(&(_, byte)) => self.symbol(byte)?,
            None => self.in_face(PLAIN).string(name)?,
        };
        let (mut parts, gap) = (Vec::new(), 0.15 * self.capital_height()?);
        if let Some(&limit) = args.get(1) {
            let limit = self.subscript().element(limit)?;
            parts.push((-(sign.depth + limit.height + gap), limit));
        }
        if let Some(&limit) = args.get(2) {
            let limit = self.superscript().element(limit)?;
            parts.push((sign.height + limit.depth + gap, limit));
        }
        parts.insert(0, (0.0, sign));
        let width = parts.iter().map(|(_, part)| part.width).fold(0.0, f64::max);
        let mut stack = Formula::default();
        for (rise, part) in parts {
            let left = (width - part.width) / 2.0;
            stack = stack.with(part, [left, rise]);
        }
        (stack.height, stack.depth) = (stack.height + gap, stack.depth + gap);
        Ok(stack.gap(self.mu(3.0)?).then(self.element(args.first().copied().unwrap_or(Sexp::NIL))?))
    }

    /// The limits of an integral go beside its ends.
    pub fn integral(self, args: &[Sexp]) -> Result<Formula> {
        let mut formula = if self.style == Style::Display {
            // The halves overlap a little, so that no seam shows.
            let (top, bottom, axis) = (self.symbol(243)?, self.symbol(245)?, self.axis()?);
            let (rise, drop) = (axis + 0.99 * top.depth, axis - 0.99 * bottom.height);
            top.raised(rise).with(bottom, [0.0, drop])
        } else {
            self.symbol(242)?
        };
        let (height, depth, width, gap) = (formula.height, formula.depth, formula.width, self.mu(3.0)?);
        if let Some(&limit) = args.get(1) {
            let limit = self.subscript().element(limit)?;
            let place = [width / 2.0 + gap, -depth - limit.middle()];
            formula = formula.with(limit, place);
        }
        if let Some(&limit) = args.get(2) {
            let limit = self.superscript().element(limit)?;
            let place = [width + gap, height - limit.middle()];
            formula = formula.with(limit, place);
        }
        Ok(formula.then(self.element(args.first().copied().unwrap_or(Sexp::NIL))?))
    }
}
