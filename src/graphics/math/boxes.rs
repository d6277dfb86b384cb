//! Boxes, and the ways to put them together.

use crate::graphics::Point;
use crate::graphics::text::Charset;

#[derive(Clone)]
pub enum Mark {
    Text { bytes: Vec<u8>, charset: Charset, face: i32, cex: f64 },
    Line(Vec<Point>),
}

/// A box whose origin is the left end of its baseline.
#[derive(Clone, Default)]
pub struct Formula {
    pub height: f64,
    pub depth: f64,
    pub width: f64,
    /// How far slanted text leans out past the width.
    pub lean: f64,
    /// Whether the box ends in plain characters, whose scripts sit at fixed heights.
    pub is_simple: bool,
    pub marks: Vec<(Point, Mark)>,
}

impl Formula {
    /// Adds `other` with its origin at the given place.
    pub fn with(mut self, other: Self, [x, y]: Point) -> Self {
        self.height = self.height.max(other.height + y);
        self.depth = self.depth.max(other.depth - y);
        self.width = self.width.max(other.width + x);
        (self.lean, self.is_simple) = (0.0, false);
        self.marks.extend(other.marks.into_iter().map(|([dx, dy], mark)| ([x + dx, y + dy], mark)));
        self
    }

    /// Adds `next` at the right.
    pub fn then(self, next: Self) -> Self {
        let (x, lean, is_simple) = (self.width, next.lean, next.is_simple);
        Self { lean, is_simple, ..self.with(next, [x, 0.0]) }
    }

    pub fn gap(self, width: f64) -> Self {
        self.then(Self { width, ..Self::default() })
    }

    /// Widens the box to take in its lean: TeX's italic correction.
    pub fn corrected(self) -> Self {
        Self { width: self.width + self.lean, lean: 0.0, ..self }
    }

    pub fn raised(mut self, by: f64) -> Self {
        self.marks.iter_mut().for_each(|(place, _)| place[1] += by);
        Self { height: self.height + by, depth: self.depth - by, ..self }
    }

    /// Adds a line, which takes no room.
    pub fn line(mut self, points: impl Into<Vec<Point>>) -> Self {
        self.marks.push(([0.0; 2], Mark::Line(points.into())));
        self
    }

    /// The height of the box's middle.
    pub fn middle(&self) -> f64 {
        (self.height - self.depth) / 2.0
    }

    pub fn total_height(&self) -> f64 {
        self.height + self.depth
    }
}
