//! The graphics engine: the layer between drawing systems, such as `graphics` and `grid`, and devices, such as `pdf`.
//! Both are packages' binaries. Coordinates are the device's own unless a comment says otherwise.

mod clip;
pub mod contour;
mod device;
pub mod display_list;
pub mod layout;
pub mod math;
pub mod raster;
mod shapes;
pub mod styles;
pub mod symbol_font;
mod symbols;
pub mod table;
pub mod text;
pub mod xspline;

pub use device::{Axis, Device, Event, Metric, Paint, Unit};
pub use layout::Context;

pub type Point = [f64; 2];

pub const TRANSPARENT: u32 = 0x00ff_ffff;

/// The version of the engine in the release of R that the runtime follows.
pub fn version(rt: &crate::eval::Runtime) -> i32 {
    match rt.heap.release().packed() >> 8 {
        ..0x403 => 15,
        0x403..0x406 => 16,
        _ => 17,
    }
}
