//! Images, as rows of colours.

#![forbid(unsafe_code)]

use crate::guard::Result;

#[derive(Clone, Copy)]
pub struct Image<'a> {
    pixels: &'a [u32],
    columns: usize,
}

impl<'a> Image<'a> {
    pub fn new(pixels: &'a [u32], columns: usize) -> Result<Self> {
        if pixels.is_empty() || !pixels.len().is_multiple_of(columns) {
            bail!("Empty raster");
        }
        Ok(Self { pixels, columns })
    }

    pub fn pixels(self) -> &'a [u32] {
        self.pixels
    }

    pub fn size(self) -> [usize; 2] {
        [self.columns, self.pixels.len() / self.columns]
    }

    fn at(self, column: usize, row: usize) -> u32 {
        self.pixels[row.min(self.size()[1] - 1) * self.columns + column.min(self.columns - 1)]
    }

    /// Fills an image of another size with the nearest pixels.
    pub fn scale(self, target: &mut [u32], [columns, rows]: [usize; 2]) {
        for (index, pixel) in target.iter_mut().enumerate() {
            *pixel = self.at(index % columns * self.columns / columns, index / columns * self.size()[1] / rows);
        }
    }

    /// Fills an image of another size by bilinear interpolation, in sixteenths of a pixel.
    pub fn interpolate(self, target: &mut [u32], size: [usize; 2]) {
        let locate = |axis: usize, place: usize| {
            let sixteenths = (16.0 * self.size()[axis] as f64 / size[axis] as f64 * place as f64 - 8.0) as usize;
            (sixteenths / 16, sixteenths as u32 % 16)
        };
        for (index, pixel) in target.iter_mut().enumerate() {
            let ((column, across), (row, down)) = (locate(0, index % size[0]), locate(1, index / size[0]));
            let neighbours = [
                (self.at(column, row), (16 - across) * (16 - down)),
                (self.at(column + 1, row), across * (16 - down)),
                (self.at(column, row + 1), (16 - across) * down),
                (self.at(column + 1, row + 1), across * down),
            ];
            let channel = |shift: u32| {
                let sum: u32 = neighbours.iter().map(|(colour, weight)| (colour >> shift & 255) * weight).sum();
                ((sum + 128) / 256) as u8
            };
            *pixel = u32::from_le_bytes([0, 8, 16, 24].map(channel));
        }
    }
}
