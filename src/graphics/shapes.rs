//! Lines and filled shapes, cut down to what the device can cope with.

#![forbid(unsafe_code)]

use super::clip::Region;
use super::{Context, Device, Point, TRANSPARENT, styles};
use crate::guard::Result;
use std::f64::consts::TAU;

/// How many pages' worth a device that clips is given on each side. It keeps the engine's cuts out of sight.
const MARGIN: f64 = 4.0;

impl Context {
    fn has_line(&self) -> Result<bool> {
        if self.line_width == f64::INFINITY || self.line_width < 0.0 {
            bail!("'lwd' must be non-negative and finite");
        }
        Ok(!self.line_width.is_nan() && self.line_type != styles::BLANK)
    }

    /// Devices know a shape that has no border by its colour.
    fn for_shape(self) -> Result<Self> {
        Ok(if self.has_line()? { self } else { Self { colour: TRANSPARENT, ..self } })
    }
}

fn ordered([a, b]: [f64; 2]) -> [f64; 2] {
    [a.min(b), a.max(b)]
}

impl Device<'_> {
    /// Where the engine lets things be drawn.
    pub(super) fn region(&self) -> Region {
        if self.clips_everything() {
            return Region([[f64::NEG_INFINITY, f64::INFINITY]; 2]);
        }
        if !self.can_clip() {
            return Region(self.clip_extent().map(ordered));
        }
        Region(
            self.extent().map(ordered).map(|[low, high]| [low - MARGIN * (high - low), high + MARGIN * (high - low)]),
        )
    }

    pub fn set_clip(&self, from: Point, to: Point) -> Result<()> {
        let page = self.extent().map(ordered);
        self.put_clip([0, 1].map(|axis| [from, to].map(|corner| corner[axis].max(page[axis][0]).min(page[axis][1]))))
    }

    pub fn line(&self, from: Point, to: Point, gc: Context) -> Result<()> {
        match self.region().segment(from, to) {
            Some([from, to]) if gc.has_line()? => self.put_line(from, to, gc),
            _ => Ok(()),
        }
    }

    pub fn polyline(&self, points: &[Point], gc: Context) -> Result<()> {
        if !gc.has_line()? {
            return Ok(());
        }
        self.region().polyline(points).iter().try_for_each(|stretch| self.put_polyline(stretch, gc))
    }

    pub fn polygon(&self, points: &[Point], gc: Context) -> Result<()> {
        let (gc, region) = (gc.for_shape()?, self.region());
        if points.is_empty() {
            return Ok(());
        }
        if region.contains(Region::around(points)) {
            return self.put_polygon(points, gc);
        }
        let inside = region.polygon(points);
        if self.can_clip() {
            return if inside.len() > 1 { self.put_polygon(&inside, gc) } else { Ok(()) };
        }
        // Here the cut is in sight, so the fill and the border go apart, and no border runs along it.
        if (gc.fill >> 24 != 0 || !gc.pattern.is_nil()) && inside.len() > 1 {
            self.put_polygon(&inside, Context { colour: TRANSPARENT, ..gc })?;
        }
        // Starting outside leaves every visible corner with its join.
        let start = points.iter().position(|&point| !region.contains(Region::around(&[point]))).unwrap_or(0);
        self.polyline(&[&points[start..], &points[..=start]].concat(), gc)
    }

    pub fn rect(&self, from: Point, to: Point, gc: Context) -> Result<()> {
        let (gc, region, bounds) = (gc.for_shape()?, self.region(), Region::around(&[from, to]));
        if region.misses(bounds) {
            Ok(())
        } else if self.can_clip() || region.contains(bounds) {
            self.put_rect(from, to, gc)
        } else {
            self.polygon(&[from, [from[0], to[1]], to, [to[0], from[1]]], gc)
        }
    }

    pub fn circle(&self, [x, y]: Point, radius: f64, gc: Context) -> Result<()> {
        let (gc, region) = (gc.for_shape()?, self.region());
        let bounds = Region([[x - radius, x + radius], [y - radius, y + radius]]);
        if radius <= 0.0 || region.misses(bounds) {
            return Ok(());
        }
        if self.can_clip() || region.contains(bounds) {
            return self.put_circle([x, y], radius, gc);
        }
        // Enough sides that none strays from the circle by more than one unit.
        let sides = if radius <= 6.0 { 10 } else { (TAU / (1.0 - 1.0 / radius).acos()).min(1e6) as usize };
        let corner = |index: usize| {
            let (sin, cos) = (index as f64 * TAU / sides as f64).sin_cos();
            [x + radius * sin, y + radius * cos]
        };
        self.polygon(&(0..sides).map(corner).collect::<Vec<_>>(), gc)
    }

    pub fn path(&self, rings: &[&[Point]], winding: bool, gc: Context) -> Result<()> {
        if rings.iter().any(|ring| ring.len() < 2) {
            bail!("invalid graphics path");
        }
        if rings.is_empty() { Ok(()) } else { self.put_path(rings, winding, gc.for_shape()?) }
    }
}
