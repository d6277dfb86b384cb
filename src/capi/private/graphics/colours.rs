//! Colours. The library of `grDevices` implements them, and hands its functions over when it is loaded.

use crate::capi::CapiState;
use crate::graphics::TRANSPARENT;
use crate::graphics::table::{SavePalette, Table};
use std::cell::Cell;

use crate::capi::prelude::*;

type FromElement = unsafe extern "C-unwind" fn(SEXP, c_int, c_uint) -> c_uint;
type ToName = unsafe extern "C-unwind" fn(c_uint) -> *const c_char;
type FromName = unsafe extern "C-unwind" fn(*const c_char) -> c_uint;

#[derive(Clone, Copy)]
struct Functions {
    from_element: FromElement,
    to_name: ToName,
    from_name: FromName,
}

#[derive(Default)]
pub struct Colours(Cell<Option<Functions>>);

/// A device of another package may be the first to need `grDevices`, which GNU R loads at start-up.
fn functions(rt: &Runtime) -> Result<Functions> {
    let given = &CapiState::of(rt).colours.0;
    if given.get().is_none() {
        crate::package::namespace(rt, "grDevices")?;
    }
    given.get().ok_or_else(|| error!("package grDevices must be loaded"))
}

fn colour_over(rt: &Runtime, colours: Sexp, index: c_int, background: c_uint) -> Result<c_uint> {
    let (colours, convert) = (rt.heap.hold(colours), functions(rt)?.from_element);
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
        let functions = || Some(Functions { from_element: from_element?, to_name: to_name?, from_name: from_name? });
        CapiState::of(rt).colours.0.set(functions());
        Table::of(rt).save_palette.set(save_palette);
        Ok(())
    }

    /// The colour in one element of a vector, with `background` for 0.
    steady fn Rf_RGBpar3(rt, colours: SEXP, index: c_int, background: c_uint) -> c_uint {
        colour_over(rt, colours, index, background)
    }
    steady fn Rf_RGBpar(rt, colours: SEXP, index: c_int) -> c_uint { element_colour(rt, colours, index) }

    steady fn Rf_col2name(rt, colour: c_uint) -> *const c_char {
        let convert = functions(rt)?.to_name;
        // SAFETY: as above.
        rt.heap.foreign(move || unsafe { convert(colour) })
    }

    steady fn R_GE_str2col(rt, name: *const c_char) -> c_uint {
        let convert = functions(rt)?.from_name;
        // SAFETY: as above.
        rt.heap.foreign(move || unsafe { convert(name.raw()) })
    }
}
