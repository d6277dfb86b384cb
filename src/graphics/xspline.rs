//! X-splines, from Blanc and Schlick (1995), "X-splines: a spline model designed for the end-user".

#![forbid(unsafe_code)]

use super::{Context, Device, Point};
use crate::guard::Result;

/// Curves are sampled in these units, so that they get the same points on every device.
const UNITS_PER_INCH: f64 = 1200.0;

/// A positive `shape` passes near the point, a negative one smoothly through it, and zero makes a corner.
#[derive(Clone, Copy)]
pub struct Control {
    pub point: Point,
    pub shape: f64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Ends {
    Closed,
    /// The curve reaches the first and last control points.
    Repeated,
    Loose,
}

/// The paper's blending function f, for a curve that approximates.
fn approximating(distance: f64, reach: f64) -> f64 {
    let (p, u) = (2.0 * reach * reach, distance / reach);
    u * u * u * (10.0 - p + (2.0 * p - 15.0) * u + (6.0 - p) * u * u)
}

/// The weights that a knot's `shape` gives its two neighbours, at `t` of the way towards the second.
fn weights(shape: f64, t: f64) -> (f64, f64) {
    if shape >= 0.0 {
        let behind = if t < shape { approximating(shape - t, 1.0 + shape) } else { 0.0 };
        return (behind, approximating(t + shape, 1.0 + shape));
    }
    // The paper's h and g, for a curve that interpolates.
    let (q, u) = (-shape, -t);
    let behind = u * (q + u * (2.0 * q + u * u * (-2.0 * q - u * q)));
    (behind, t * (q + t * (2.0 * q + t * (8.0 - 12.0 * q + t * (14.0 * q - 11.0 + t * (4.0 - 5.0 * q))))))
}

/// The point at `t` of the way between the middle two of four controls.
fn point_at(controls: &[Control], t: f64) -> Point {
    let ((w0, w2), (w3, w1)) = (weights(controls[1].shape, t), weights(controls[2].shape, 1.0 - t));
    let sum =
        |axis: usize| controls.iter().zip([w0, w1, w2, w3]).map(|(c, weight)| c.point[axis] * weight).sum::<f64>();
    [0, 1].map(|axis| sum(axis) / (w0 + w1 + w2 + w3))
}

/// Longer and more sharply bent pieces get shorter steps.
fn step(controls: &[Control], longest: f64) -> f64 {
    if controls[1].shape == 0.0 && controls[2].shape == 0.0 {
        return 1.0;
    }
    let end = |index: usize, t| if controls[index].shape > 0.0 { point_at(controls, t) } else { controls[index].point };
    let (start, middle, end) = (end(1, 0.0), point_at(controls, 0.5), end(2, 1.0));
    let [a, b] = [start, end].map(|[x, y]| [x - middle[0], y - middle[1]]);
    let lengths = ((a[0] * a[0] + a[1] * a[1]) * (b[0] * b[0] + b[1] * b[1])).sqrt();
    let cosine = if lengths == 0.0 { 0.0 } else { (a[0] * b[0] + a[1] * b[1]) / lengths };
    let chord = (end[0] - start[0]).hypot(end[1] - start[1]).min(longest);
    (1.0 / (chord.sqrt() / 2.0 + ((1.0 + cosine) * 10.0).trunc())).min(0.2)
}

fn sample(controls: &[Control], ends: Ends, longest: f64) -> Result<Vec<Point>> {
    let controls = match (ends, controls) {
        (Ends::Closed, &[first, second, .., last]) => [&[last], controls, &[first, second]].concat(),
        (Ends::Closed, _) => bail!("There must be at least three control points"),
        (Ends::Repeated, &[first, .., last]) => [&[first], controls, &[last]].concat(),
        (Ends::Repeated, _) => bail!("there must be at least two control points"),
        (Ends::Loose, [_, _, _, _, ..]) => controls.to_vec(),
        (Ends::Loose, _) => bail!("there must be at least four control points"),
    };
    let mut points = Vec::new();
    for piece in controls.windows(4) {
        let step = step(piece, longest);
        let places = std::iter::successors(Some(0.0), |t| Some(t + step)).take_while(|&t| t < 1.0);
        points.extend(places.map(|t| point_at(piece, t)));
    }
    match ends {
        Ends::Closed => {}
        Ends::Repeated => points.push(controls[controls.len() - 1].point),
        Ends::Loose => points.push(point_at(&controls[controls.len() - 4..], 1.0)),
    }
    Ok(points)
}

impl Device<'_> {
    /// Gives the points of the curve, and draws it if there is a context.
    pub fn xspline(&self, controls: &[Control], ends: Ends, gc: Option<Context>) -> Result<Vec<Point>> {
        let scaled = |point| self.to_inches(point).map(|inches| inches * UNITS_PER_INCH);
        let controls: Vec<_> = controls.iter().map(|c| Control { point: scaled(c.point), shape: c.shape }).collect();
        let [width, height] = scaled(self.extent().map(|[_, end]| end));
        let mut points = sample(&controls, ends, width.hypot(height))?;
        points.iter_mut().for_each(|point| *point = self.at_inches(point.map(|units| units / UNITS_PER_INCH)));
        match gc {
            Some(gc) if ends == Ends::Closed => self.polygon(&points, gc)?,
            Some(gc) => self.polyline(&points, gc)?,
            None => {}
        }
        Ok(points)
    }
}
