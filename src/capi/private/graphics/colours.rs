//! Colours. The library of `grDevices` implements them, and hands its functions over when it is loaded.

use crate::capi::CapiState;
use crate::graphics::TRANSPARENT;
use crate::graphics::table::{SavePalette, Table};
use std::cell::Cell;

use crate::capi::prelude::*;

type FromElement = unsafe extern "C-unwind" fn(SEXP, c_int, c_uint) -> c_uint;
type ToName = unsafe extern "C-unwind" fn(c_uint) -> *const c_char;
type FromName = unsafe extern "C-unwind" fn(*const c_char) -> c_uint;

#[derive(Default)]
pub struct Colours {
    from_element: Cell<Option<FromElement>>,
    to_name: Cell<Option<ToName>>,
    from_name: Cell<Option<FromName>>,
}

/// A device of another package may be the first to need `grDevices`, which GNU R loads at start-up.
fn given<Function: Copy>(rt: &Runtime, function: &Cell<Option<Function>>) -> Result<Function> {
    if function.get().is_none() {
        crate::package::namespace(rt, "grDevices")?;
    }
    function.get().ok_or_else(|| error!("package grDevices must be loaded"))
}

fn colour_over(rt: &Runtime, colours: Sexp, index: c_int, background: c_uint) -> Result<c_uint> {
    let colours = rt.heap.hold(colours);
    let convert = given(rt, &CapiState::of(rt).colours.from_element)?;
    // SAFETY: the function has this signature.
    rt.heap.foreign(move || unsafe { convert(colours, index, background) })
}

pub(super) fn element_colour(rt: &Runtime, colours: Sexp, index: c_int) -> Result<c_uint> {
    colour_over(rt, colours, index, TRANSPARENT)
}

entry! {
    steady fn Rg_set_col_ptrs(
        rt,
        from_element: Option<FromElement>,
        to_name: Option<ToName>,
        from_name: Option<FromName>,
        save_palette: Option<SavePalette>,
    ) {
        let colours = &CapiState::of(rt).colours;
        colours.from_element.set(from_element);
        colours.to_name.set(to_name);
        colours.from_name.set(from_name);
        Table::of(rt).save_palette.set(save_palette);
        Ok(())
    }

    /// The colour in one element of a vector, with `background` for 0.
    steady fn Rf_RGBpar3(rt, colours: SEXP, index: c_int, background: c_uint) -> c_uint {
        colour_over(rt, colours, index, background)
    }
    steady fn Rf_RGBpar(rt, colours: SEXP, index: c_int) -> c_uint { element_colour(rt, colours, index) }

    steady fn Rf_col2name(rt, colour: c_uint) -> *const c_char {
        let convert = given(rt, &CapiState::of(rt).colours.to_name)?;
        // SAFETY: as above.
        rt.heap.foreign(move || unsafe { convert(colour) })
    }

    steady fn R_GE_str2col(rt, name: *const c_char) -> c_uint {
        let convert = given(rt, &CapiState::of(rt).colours.from_name)?;
        // SAFETY: as above.
        rt.heap.foreign(move || unsafe { convert(name.raw()) })
    }
}
