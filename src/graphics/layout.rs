//! The structures of `R_ext/GraphicsEngine.h` and `R_ext/GraphicsDevice.h`, which binaries read inline.

use crate::heap::Sexp;
use std::ffi::{c_char, c_int, c_void};

pub const MAX_SYSTEMS: usize = 24;

/// `R_GE_gcontext`: how to draw.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Context {
    pub colour: u32,
    pub fill: u32,
    pub gamma: f64,
    pub line_width: f64,
    pub line_type: c_int,
    pub line_end: c_int,
    pub line_join: c_int,
    pub line_mitre: f64,
    pub cex: f64,
    pub point_size: f64,
    pub line_height: f64,
    pub face: c_int,
    pub family: [u8; 201],
    pub pattern: Sexp,
}

type Gc = *const Context;
type Dev = *mut DevDesc;
type Numbers = *const f64;
type Text = *const c_char;
type Unused = *const c_void;

macro_rules! method {
    ($($arg:ty),* $(=> $result:ty)?) => { Option<unsafe extern "C-unwind" fn($($arg,)* Dev) $(-> $result)?> };
}

/// What a device fills in. Fields are only ever added at the end, and `version` says which a device has.
#[repr(C)]
pub struct DevDesc {
    /// Left and right, then bottom and top.
    pub extent: [[f64; 2]; 2],
    pub clip_extent: [[f64; 2]; 2],
    pub character_offset: [f64; 2],
    line_bias: f64,
    pub inches_per_unit: [f64; 2],
    pub character_size: [f64; 2],
    gamma: f64,
    pub can_clip: c_int,
    can_change_gamma: c_int,
    pub can_adjust: c_int,
    pub start_point_size: f64,
    start_style: [c_int; 4],
    start_gamma: f64,
    own_data: Unused,
    pub display_list_on: c_int,
    events: [c_int; 6],
    pub activate: method!(),
    pub circle: method!(f64, f64, f64, Gc),
    pub clip: method!(f64, f64, f64, f64),
    pub close: method!(),
    pub deactivate: method!(),
    locator: Unused,
    pub line: method!(f64, f64, f64, f64, Gc),
    pub metric: method!(c_int, Gc, *mut f64, *mut f64, *mut f64),
    pub mode: method!(c_int),
    pub new_page: method!(Gc),
    pub polygon: method!(c_int, Numbers, Numbers, Gc),
    pub polyline: method!(c_int, Numbers, Numbers, Gc),
    pub rect: method!(f64, f64, f64, f64, Gc),
    pub path: method!(Numbers, Numbers, c_int, *const c_int, c_int, Gc),
    pub raster: method!(*const u32, c_int, c_int, f64, f64, f64, f64, f64, c_int, Gc),
    pub capture: method!(=> Sexp),
    size: Unused,
    pub width: method!(Text, Gc => f64),
    pub text: method!(f64, f64, Text, f64, f64, Gc),
    interaction: [Unused; 3],
    pub has_utf8: c_int,
    pub text_utf8: method!(f64, f64, Text, f64, f64, Gc),
    pub width_utf8: method!(Text, Gc => f64),
    pub wants_utf8_symbols: c_int,
    rotates_contour_labels: c_int,
    pub event_env: Sexp,
    event_methods: [Unused; 2],
    abilities: [c_int; 5],
    definition_methods: [Unused; 6],
    pub version: c_int,
    pub clips_everything: c_int,
    group_methods: [Unused; 3],
    pub stroke: method!(Sexp, Gc),
    pub fill: method!(Sexp, c_int, Gc),
    pub fill_stroke: method!(Sexp, c_int, Gc),
    capabilities: Unused,
    pub glyph: method!(c_int, *const c_int, Numbers, Numbers, Sexp, f64, c_int, f64),
    reserved: [u8; 64],
}

pub type SystemCallback = unsafe extern "C-unwind" fn(c_int, *mut GEDevDesc, Sexp) -> Sexp;

/// What one drawing system keeps for one device.
#[repr(C)]
pub struct SystemDesc {
    pub state: *mut c_void,
    pub callback: SystemCallback,
}

/// What the engine keeps for a device. A `Tail` follows, one word later from version 17, which put a lock before it.
#[repr(C)]
pub struct GEDevDesc {
    pub device: *mut DevDesc,
    pub display_list_on: c_int,
    pub display_list: Sexp,
    pub last_operation: Sexp,
    pub saved_snapshot: Sexp,
    pub is_dirty: c_int,
    pub is_recording: c_int,
}

#[repr(C)]
pub struct Tail {
    pub systems: [*mut SystemDesc; MAX_SYSTEMS],
    pub asks: c_int,
    /// Whether shapes are being added to a path.
    pub is_appending: c_int,
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::mem::offset_of;

    /// The numbers are what a C compiler gives for the headers of R 4.6.
    #[test]
    fn layouts_are_those_of_gnu_r() {
        assert_eq!([size_of::<DevDesc>(), size_of::<Context>(), offset_of!(GEDevDesc, is_recording)], [656, 288, 44]);
        assert_eq!([offset_of!(DevDesc, activate), offset_of!(DevDesc, has_utf8)], [216, 392]);
        assert_eq!([offset_of!(DevDesc, version), offset_of!(DevDesc, glyph)], [520, 584]);
    }
}
