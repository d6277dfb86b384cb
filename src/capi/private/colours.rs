//! Colours. The library of `grDevices` implements them, and hands its functions over when it is loaded.

use crate::capi::CapiState;
use std::cell::Cell;

use crate::capi::prelude::*;

type FromElement = unsafe extern "C-unwind" fn(SEXP, c_int, c_uint) -> c_uint;
type ToName = unsafe extern "C-unwind" fn(c_uint) -> *const c_char;
type FromName = unsafe extern "C-unwind" fn(*const c_char) -> c_uint;

#[derive(Default)]
pub struct Colours(Cell<Option<(FromElement, ToName, FromName)>>);

fn functions(rt: &Runtime) -> Result<(FromElement, ToName, FromName)> {
    CapiState::of(rt).colours.0.get().ok_or_else(|| error!("package grDevices must be loaded"))
}

entry! {
    steady fn Rg_set_col_ptrs(
        rt,
        from_element: FromElement,
        to_name: ToName,
        from_name: FromName,
        _save_palette: *mut c_void,
    ) {
        CapiState::of(rt).colours.0.set(Some((from_element, to_name, from_name)));
        Ok(())
    }

    /// The colour in one element of a vector, with `background` for 0.
    steady fn Rf_RGBpar3(rt, colours: SEXP, index: c_int, background: c_uint) -> c_uint {
        let (convert, ..) = functions(rt)?;
        // SAFETY: the function has this signature.
        rt.heap.foreign(move || unsafe { convert(colours, index, background) })
    }

    steady fn Rf_col2name(rt, colour: c_uint) -> *const c_char {
        let (_, convert, _) = functions(rt)?;
        // SAFETY: as above.
        rt.heap.foreign(move || unsafe { convert(colour) })
    }

    steady fn R_GE_str2col(rt, name: *const c_char) -> c_uint {
        let (.., convert) = functions(rt)?;
        // SAFETY: as above.
        rt.heap.foreign(move || unsafe { convert(name) })
    }
}
