//! Plotting symbols, as `?points` lists them.

#![forbid(unsafe_code)]

use super::text::{Charset, Label, SYMBOL_FACE};
use super::{Axis, Context, Device, Point, TRANSPARENT, Unit};
use crate::guard::Result;
use crate::heap::NA_INTEGER;
use std::f64::consts::{PI, SQRT_2};

/// The radius of the circle, as a fraction of the symbol's size.
const RADIUS: f64 = 0.375;

/// A part of a symbol. Lengths are in radii.
#[derive(Clone, Copy)]
enum Part {
    Circle(f64),
    Square(f64),
    /// The plain square, drawn as a polygon.
    Block,
    Diamond(f64),
    /// A diamond that starts from its lowest corner.
    FilledDiamond(f64),
    /// The heights of the tip and of the base, and half the base's width.
    Triangle(f64, f64, f64),
    Plus(f64),
    Cross(f64),
}

fn parts(code: i32) -> Option<Vec<Part>> {
    use Part::*;
    // Triangles, and the shapes from 22 on, have the area of the circle.
    let tip = (4.0 * PI / 27f64.sqrt()).sqrt();
    let half_base = tip * 3f64.sqrt() / 2.0;
    let (up, down) = (Triangle(tip, -tip / 2.0, half_base), Triangle(-tip, tip / 2.0, half_base));
    Some(match code {
        0 => vec![Square(1.0)],
        1 | 16 | 19 | 21 => vec![Circle(1.0)],
        2 | 17 | 24 => vec![up],
        3 => vec![Plus(SQRT_2)],
        4 => vec![Cross(1.0)],
        5 => vec![Diamond(SQRT_2)],
        6 | 25 => vec![down],
        7 => vec![Square(1.0), Cross(1.0)],
        8 => vec![Cross(1.0), Plus(SQRT_2)],
        9 => vec![Plus(SQRT_2), Diamond(SQRT_2)],
        10 => vec![Circle(1.0), Plus(1.0)],
        11 => vec![Triangle(-tip, 0.75 * tip, half_base), Triangle(tip, -0.75 * tip, half_base)],
        12 => vec![Plus(1.0), Square(1.0)],
        13 => vec![Circle(1.0), Cross(1.0)],
        14 => vec![Triangle(1.0, -1.0, 1.0), Square(1.0)],
        15 => vec![Block],
        18 => vec![Diamond(1.0)],
        20 => vec![Circle(2.0 / 3.0)],
        22 => vec![Square((PI / 4.0).sqrt())],
        23 => vec![FilledDiamond((PI / 2.0).sqrt())],
        _ => return None,
    })
}

impl Device<'_> {
    /// A negative `code` is a Unicode code point.
    pub fn symbol(&self, code: i32, at: Point, size: f64, gc: Context) -> Result<()> {
        let centred = |label| self.text(label, at, [f64::NAN; 2], 0.0, gc);
        match code {
            _ if code == NA_INTEGER => {}
            ..0 => {
                let letter = char::from_u32(code.unsigned_abs()).ok_or_else(|| error!("invalid pch value '{code}'"))?;
                centred(Label(letter.encode_utf8(&mut [0; 4]).as_bytes(), Charset::Utf8))?;
            }
            _ if code == i32::from(b'.') => self.dot(at, size, gc)?,
            _ if gc.face == SYMBOL_FACE && (32..=255).contains(&code) => {
                centred(Label(&[code as u8], Charset::Symbol))?
            }
            32..=127 => centred(Label(&[code as u8], Charset::Utf8))?,
            128.. => self.rt.heap.warn(format!("pch value '{code}' is invalid in this locale")),
            _ => {
                let gc = match code {
                    ..=14 => Context { fill: TRANSPARENT, ..gc },
                    15..=18 => Context { fill: gc.colour, colour: TRANSPARENT, ..gc },
                    19 | 20 => Context { fill: gc.colour, ..gc },
                    _ => gc,
                };
                match parts(code) {
                    Some(parts) => parts.into_iter().try_for_each(|part| self.part(part, at, RADIUS * size, gc))?,
                    None => self.rt.heap.warn(format!("unimplemented pch value '{code}'")),
                }
            }
        }
        Ok(())
    }

    /// A hundredth of an inch for each unit of `size`, and at least a pixel.
    fn dot(&self, [x, y]: Point, size: f64, gc: Context) -> Result<()> {
        let [dx, dy] = [Axis::X, Axis::Y].map(|axis| {
            let half = size * self.length_from(Unit::Inches, axis, 0.005).abs();
            if size > 0.0 { half.max(0.5) } else { half }
        });
        self.rect([x - dx, y - dy], [x + dx, y + dy], Context { fill: gc.colour, colour: TRANSPARENT, ..gc })
    }

    fn part(&self, part: Part, centre: Point, radius: f64, gc: Context) -> Result<()> {
        let inches = self.length_in(Unit::Inches, Axis::X, radius);
        let at = |x: f64, y: f64| {
            let dx = self.length_from(Unit::Inches, Axis::X, x * inches);
            [centre[0] + dx, centre[1] + self.length_from(Unit::Inches, Axis::Y, y * inches)]
        };
        match part {
            Part::Circle(r) => self.circle(centre, r * radius, gc),
            Part::Square(r) => self.rect(at(-r, -r), at(r, r), gc),
            Part::Block => self.polygon(&[at(-1.0, -1.0), at(1.0, -1.0), at(1.0, 1.0), at(-1.0, 1.0)], gc),
            Part::Diamond(r) => self.polygon(&[at(-r, 0.0), at(0.0, r), at(r, 0.0), at(0.0, -r)], gc),
            Part::FilledDiamond(r) => self.polygon(&[at(0.0, -r), at(r, 0.0), at(0.0, r), at(-r, 0.0)], gc),
            Part::Triangle(tip, base, half) => self.polygon(&[at(0.0, tip), at(half, base), at(-half, base)], gc),
            Part::Plus(r) => {
                self.line(at(-r, 0.0), at(r, 0.0), gc)?;
                self.line(at(0.0, -r), at(0.0, r), gc)
            }
            Part::Cross(r) => {
                self.line(at(-r, -r), at(r, r), gc)?;
                self.line(at(-r, r), at(r, -r), gc)
            }
        }
    }
}
