//! The graphics engine while no device is open, which in rsub is always. Packages that draw need this much to load.

use crate::capi::CapiState;
use crate::capi::prelude::*;
use std::cell::Cell;

/// A bit for each graphics system that is registered.
#[derive(Default)]
pub struct Systems(Cell<u32>);

entry! {
    /// Gives a graphics system its number. Its callback is for the events of devices.
    steady fn GEregisterSystem(rt, _callback: *mut c_void, number: *mut c_int) {
        let taken = &CapiState::of(rt).systems.0;
        let free = taken.get().trailing_ones();
        taken.set(taken.get() | 1u32.checked_shl(free).ok_or_else(|| error!("too many graphics systems registered"))?);
        number.store(free as c_int);
        Ok(())
    }

    steady fn GEunregisterSystem(rt, number: c_int) {
        CapiState::of(rt).systems.0.update(|taken| taken & !1u32.checked_shl(number as u32).unwrap_or(0));
        Ok(())
    }

    leaf fn Rf_NoDevices() -> c_int { Ok(1) }
    /// The null device counts.
    leaf fn Rf_NumDevices() -> c_int { Ok(1) }
}
