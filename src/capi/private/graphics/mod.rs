//! The graphics engine's exports. The templates of `R_ext/GraphicsEngine.h` and `R_ext/GraphicsDevice.h` declare them.

pub mod colours;
mod definitions;
mod devices;
mod drawing;
mod files;
mod recording;
mod scales;
mod text;

use crate::capi::prelude::*;
use crate::graphics::layout::{DevDesc, GEDevDesc};
use crate::graphics::{Context, Point};

type pDevDesc = *mut DevDesc;
type pGEDevDesc = *mut GEDevDesc;
type pGEcontext = *mut Context;
type rcolor = c_uint;

fn points(count: c_int, x: InOut<f64>, y: InOut<f64>) -> Vec<Point> {
    x.elements(count).iter().zip(y.elements(count)).map(|(&x, &y)| [x, y]).collect()
}
