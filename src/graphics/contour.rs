//! Contour lines, by marching squares.

#![forbid(unsafe_code)]

use super::Point;
use crate::guard::Result;
use crate::heap::{Heap, Sexp};

/// Heights on a grid, with `x` varying fastest.
struct Surface<'a> {
    x: &'a [f64],
    y: &'a [f64],
    z: &'a [f64],
    /// Added to a height that is exactly on a level, so that no line passes through a corner.
    nudge: f64,
}

type Cell = [usize; 2];
type Segment = [Point; 2];

impl Surface<'_> {
    fn segments(&self, [i, j]: Cell, level: f64) -> Vec<Segment> {
        let corners = [[i, j], [i + 1, j], [i, j + 1], [i + 1, j + 1]].map(|[i, j]| {
            let height = self.z[i + j * self.x.len()];
            ([self.x[i], self.y[j]], if height == level { height + self.nudge } else { height })
        });
        // A cell that lacks one corner is a triangle.
        let edges: &[[usize; 2]] = match corners.map(|(_, height)| height.is_finite()) {
            [true, true, true, true] => &[[0, 1], [0, 2], [1, 3], [2, 3]],
            [false, true, true, true] => &[[1, 3], [2, 3], [2, 1]],
            [true, false, true, true] => &[[0, 2], [2, 3], [0, 3]],
            [true, true, false, true] => &[[1, 3], [0, 1], [0, 3]],
            [true, true, true, false] => &[[0, 2], [0, 1], [2, 1]],
            _ => &[],
        };
        let crossing = |edge: &[usize; 2]| {
            let [(from, low), (to, high)] = edge.map(|corner| corners[corner]);
            let fraction = (level - low) / (high - low);
            ((low < level) != (high < level))
                .then(|| [0, 1].map(|axis| from[axis] + fraction * (to[axis] - from[axis])))
        };
        let mut points: Vec<Point> = edges.iter().filter_map(crossing).collect();
        // At a saddle, pairing from left to right follows the bilinear surface.
        if points.len() == 4 {
            points.sort_by(|a, b| a[0].total_cmp(&b[0]));
        }
        points.chunks_exact(2).map(|pair| [pair[0], pair[1]]).collect()
    }

    /// The cell across the edge that `point` is on, and the axis that crosses that edge.
    fn neighbour(&self, [i, j]: Cell, [x, y]: Point) -> Option<(Cell, usize)> {
        if y == self.y[j] {
            Some(([i, j.checked_sub(1)?], 1))
        } else if x == self.x[i] {
            Some(([i.checked_sub(1)?, j], 0))
        } else if y == self.y[j + 1] {
            (j + 2 < self.y.len()).then_some(([i, j + 1], 1))
        } else {
            (x == self.x[i + 1] && i + 2 < self.x.len()).then_some(([i + 1, j], 0))
        }
    }

    /// Takes the segments that carry a line on from `end`, and gives their far ends.
    fn follow(&self, unused: &mut [Vec<Vec<Segment>>], mut cell: Cell, mut end: Point) -> Vec<Point> {
        let mut points = Vec::new();
        while let Some((next, axis)) = self.neighbour(cell, end) {
            let (segments, touches) = (&mut unused[next[0]][next[1]], |point: &Point| point[axis] == end[axis]);
            let Some(index) = segments.iter().rposition(|segment| segment.iter().any(touches)) else { break };
            let [a, b] = segments.remove(index);
            (cell, end) = (next, if touches(&a) { b } else { a });
            points.push(end);
        }
        points
    }

    fn lines(&self, level: f64) -> Vec<Vec<Point>> {
        let (columns, rows) = (self.x.len() - 1, self.y.len() - 1);
        let column = |i| (0..rows).map(|j| self.segments([i, j], level)).collect::<Vec<_>>();
        let mut unused: Vec<_> = (0..columns).map(column).collect();
        let mut lines = Vec::new();
        for cell in (0..columns).flat_map(|i| (0..rows).map(move |j| [i, j])) {
            while let Some([start, end]) = unused[cell[0]][cell[1]].pop() {
                let ahead = self.follow(&mut unused, cell, end);
                let behind = self.follow(&mut unused, cell, start);
                lines.push(behind.into_iter().rev().chain([start, end]).chain(ahead).collect());
            }
        }
        lines
    }
}

/// The value of `contourLines`: a list with the level and the coordinates of each line.
pub fn contour_lines(h: &Heap, x: &[f64], y: &[f64], z: &[f64], levels: &[f64]) -> Result<Sexp> {
    if z.len() != x.len() * y.len() {
        bail!("dimension mismatch");
    }
    let finite = || z.iter().copied().filter(|height| height.is_finite());
    let range = finite().fold(f64::MIN, f64::max) - finite().fold(f64::MAX, f64::min);
    if range <= 0.0 {
        h.warn(if range == 0.0 { "all z values are equal" } else { "all z values are NA" });
        return Ok(Sexp::NIL);
    }
    h.afford(z.len() * size_of::<Vec<Segment>>())?;
    let surface = Surface { x, y, z, nudge: 1e-3 * range };
    let mut lines = Vec::new();
    for &level in levels {
        for line in surface.lines(level) {
            let [x, y] = [0, 1].map(|axis| h.reals(line.iter().map(|point| point[axis])));
            lines.push(h.named_list(&[("level", h.real(level)), ("x", x), ("y", y)]));
        }
    }
    Ok(h.list(lines))
}
