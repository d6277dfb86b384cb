//! Cutting lines and polygons to a rectangle, after Cohen and Sutherland, and Sutherland and Hodgman.

#![forbid(unsafe_code)]

use super::Point;

/// The least and the greatest value on each axis.
#[derive(Clone, Copy)]
pub struct Region(pub [[f64; 2]; 2]);

/// An axis, and which end of it.
const EDGES: [(usize, usize); 4] = [(0, 0), (0, 1), (1, 0), (1, 1)];

impl Region {
    pub fn around(points: &[Point]) -> Self {
        let span = |axis: usize| {
            let widen = |[low, high]: [f64; 2], point: &Point| [low.min(point[axis]), high.max(point[axis])];
            points.iter().fold([f64::INFINITY, f64::NEG_INFINITY], widen)
        };
        Self([span(0), span(1)])
    }

    pub fn contains(self, other: Self) -> bool {
        self.0.iter().zip(other.0).all(|(own, other)| own[0] <= other[0] && other[1] <= own[1])
    }

    pub fn misses(self, other: Self) -> bool {
        self.0.iter().zip(other.0).any(|(own, other)| other[1] < own[0] || own[1] < other[0])
    }

    fn is_beyond(self, (axis, end): (usize, usize), point: Point) -> bool {
        if end == 0 { point[axis] < self.0[axis][0] } else { point[axis] > self.0[axis][1] }
    }

    fn crossing(self, (axis, end): (usize, usize), from: Point, to: Point) -> Point {
        let (limit, other) = (self.0[axis][end], 1 - axis);
        let mut point = [limit; 2];
        point[other] = from[other] + (to[other] - from[other]) * (limit - from[axis]) / (to[axis] - from[axis]);
        point
    }

    pub fn segment(self, mut from: Point, mut to: Point) -> Option<[Point; 2]> {
        for edge in EDGES {
            match (self.is_beyond(edge, from), self.is_beyond(edge, to)) {
                (true, true) => return None,
                (true, false) => from = self.crossing(edge, from, to),
                (false, true) => to = self.crossing(edge, from, to),
                (false, false) => {}
            }
        }
        Some([from, to])
    }

    /// The stretches of a line that are inside.
    pub fn polyline(self, points: &[Point]) -> Vec<Vec<Point>> {
        let mut stretches: Vec<Vec<Point>> = Vec::new();
        let mut is_unbroken = false;
        for pair in points.windows(2) {
            let inside = self.segment(pair[0], pair[1]);
            match (inside, stretches.last_mut()) {
                (Some([_, to]), Some(stretch)) if is_unbroken => stretch.push(to),
                (Some(ends), _) => stretches.push(ends.to_vec()),
                (None, _) => {}
            }
            is_unbroken = inside.is_some_and(|[_, to]| to == pair[1]);
        }
        stretches
    }

    pub fn polygon(self, points: &[Point]) -> Vec<Point> {
        let mut corners = points.to_vec();
        for edge in EDGES {
            let mut kept = Vec::new();
            for (index, &corner) in corners.iter().enumerate() {
                let next = corners[(index + 1) % corners.len()];
                if !self.is_beyond(edge, corner) {
                    kept.push(corner);
                }
                if self.is_beyond(edge, corner) != self.is_beyond(edge, next) {
                    kept.push(self.crossing(edge, corner, next));
                }
            }
            corners = kept;
        }
        corners
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const UNIT: Region = Region([[0.0, 1.0]; 2]);

    #[test]
    fn a_line_that_leaves_and_returns_is_two_stretches() {
        let stretches = UNIT.polyline(&[[0.0, 0.0], [0.5, 2.0], [1.0, 0.0]]);
        assert_eq!(stretches, [[[0.0, 0.0], [0.25, 1.0]], [[0.75, 1.0], [1.0, 0.0]]]);
    }

    #[test]
    fn a_polygon_loses_what_is_outside() {
        let corners = UNIT.polygon(&[[0.0, 0.0], [0.5, 2.0], [1.0, 0.0]]);
        assert_eq!(corners, [[0.0, 0.0], [0.25, 1.0], [0.75, 1.0], [1.0, 0.0]]);
    }
}
