//! Mathematical annotation, as `?plotmath` lists it. The layout follows appendix G of the TeXbook, in the way that
//! Murrell and Ihaka (2000) describe: a formula becomes a box, in inches, which is then measured or drawn.

#![forbid(unsafe_code)]

mod boxes;
mod decorations;
mod names;
mod setter;
mod stacks;
mod syntax;

use super::text::{Label, turned};
use super::{Axis, Context, Device, Metric, Point, Unit};
use crate::guard::Result;
use crate::heap::Sexp;
use boxes::{Formula, Mark};
use setter::Setter;

impl Device<'_> {
    fn typeset(&self, expression: Sexp, gc: Context) -> Result<Formula> {
        if self.metric('M' as i32, gc)? == Metric::default() {
            bail!("metric information not available for this device");
        }
        Setter::new(self, &gc).element(expression)
    }

    pub fn formula_metric(&self, expression: Sexp, gc: Context) -> Result<Metric> {
        let formula = self.typeset(expression, gc)?;
        let length = |axis, inches| self.length_from(Unit::Inches, axis, inches);
        // Along an axis that runs backwards too, a formula's size is positive.
        let up = length(Axis::Y, 1.0).signum();
        Ok(Metric {
            ascent: up * length(Axis::Y, formula.height),
            descent: up * length(Axis::Y, formula.depth),
            width: length(Axis::X, formula.width).abs(),
        })
    }

    /// `anchor` says which fraction of the formula's width and height is at `at`.
    pub fn formula(&self, expression: Sexp, at: Point, anchor: Point, angle: f64, gc: Context) -> Result<()> {
        let formula = self.typeset(expression, gc)?;
        let [across, up] = anchor.map(|fraction| if fraction.is_finite() { fraction } else { 0.5 });
        let start = [-across * formula.width, formula.depth - up * (formula.depth + formula.height)];
        for ([x, y], mark) in formula.marks {
            let place = |[dx, dy]: Point| {
                self.at_inches(turned(self.to_inches(at), [start[0] + x + dx, start[1] + y + dy], angle))
            };
            match mark {
                Mark::Text { bytes, charset, face, cex } => {
                    self.text(Label(&bytes, charset), place([0.0; 2]), [0.0; 2], angle, Context { face, cex, ..gc })?;
                }
                Mark::Line(points) => {
                    let thin = Context { line_type: 0, line_width: gc.line_width.min(1.0), ..gc };
                    self.polyline(&points.into_iter().map(place).collect::<Vec<_>>(), thin)?;
                }
            }
        }
        Ok(())
    }
}
