//! Opening, choosing and closing devices, and registering drawing systems.

use super::*;
use crate::graphics::layout::{MAX_SYSTEMS, SystemCallback};
use crate::graphics::table::{self, Table};
use crate::graphics::{self, Device};

/// Devices from the version that added `deviceVersion` say themselves which fields they have.
const VERSIONS: std::ops::RangeInclusive<c_int> = 13..=17;

fn index(number: c_int) -> usize {
    number.max(0) as usize
}

fn open_named(rt: &Runtime, device: pGEDevDesc, name: In<c_char>, file: Option<In<c_char>>) -> Result<()> {
    let (device, name) = (Device::at(rt, device)?, rt.heap.string(&name.c_text()));
    if let Some(file) = file.filter(|file| !file.is_null()) {
        rt.heap.set_attr(name, "filepath", rt.heap.string(&file.c_text()))?;
    }
    device.open(name)?;
    device.start_display_list()
}

entry! {
    steady fn R_GE_getVersion(rt) -> c_int { Ok(graphics::version(rt)) }
    leaf fn R_GE_checkVersionOrDie(version: c_int) {
        if VERSIONS.contains(&version) { Ok(()) } else { Err(error!("Graphics API version mismatch")) }
    }

    steady fn GEregisterSystem(rt, callback: Option<SystemCallback>, number: *mut c_int) {
        let callback = callback.ok_or_else(|| error!("a graphics system needs a callback"))?;
        table::register_system(rt, callback, |given| number.store(given as c_int))
    }
    steady fn GEunregisterSystem(rt, number: c_int) { table::unregister_system(rt, number as usize) }
    steady fn GEregisterWithDevice(rt, device: pGEDevDesc) { Device::at(rt, device)?.add_systems() }
    steady fn GEsystemState(rt, device: pGEDevDesc, number: c_int) -> *mut c_void {
        if number as usize >= MAX_SYSTEMS {
            bail!("invalid graphics system");
        }
        Ok(Device::at(rt, device)?.system_state(number as usize))
    }
    steady fn GEhandleEvent(rt, event: c_int, description: pDevDesc, data: SEXP) -> SEXP {
        Device::described_by(rt, description)?.tell_systems(event, data).map(|_| Sexp::NIL)
    }

    leaf fn GEcreateDD() -> pDevDesc {
        // SAFETY: any size may be asked for.
        Ok(unsafe { libc::calloc(1, size_of::<DevDesc>()) }.cast())
    }
    leaf fn GEfreeDD(description: pDevDesc) {
        // SAFETY: it came from `GEcreateDD`.
        unsafe { crate::check::free_block(description.cast()) };
        Ok(())
    }
    steady fn GEcreateDevDesc(rt, description: pDevDesc) -> pGEDevDesc {
        // SAFETY: the export's contract.
        Ok(unsafe { Device::create(rt, description) }?.address())
    }
    steady fn GEdestroyDevDesc(rt, device: pGEDevDesc) { Device::at(rt, device)?.destroy() }
    steady fn GEaddDevice(rt, device: pGEDevDesc) {
        Device::at(rt, device)?.open(rt.get_local(rt.heap.base_env, ".Device")?.unwrap_or(Sexp::NIL))
    }
    steady fn GEaddDevice2(rt, device: pGEDevDesc, name: *const c_char) { open_named(rt, device, name, None) }
    steady fn GEaddDevice2f(rt, device: pGEDevDesc, name: *const c_char, file: *const c_char) {
        open_named(rt, device, name, Some(file))
    }
    steady fn GEkillDevice(rt, device: pGEDevDesc) { Device::at(rt, device)?.kill() }
    steady fn Rf_killDevice(rt, number: c_int) {
        Device::numbered(rt, index(number)).map_or(Ok(()), |device| device.kill())
    }

    steady fn GEcurrentDevice(rt) -> pGEDevDesc { Ok(Device::current(rt)?.address()) }
    steady fn GEgetDevice(rt, number: c_int) -> pGEDevDesc {
        Ok(Device::numbered(rt, index(number)).map_or(std::ptr::null_mut(), |device| device.address()))
    }
    steady fn Rf_desc2GEDesc(rt, description: pDevDesc) -> pGEDevDesc {
        Ok(Device::described_by(rt, description)?.address())
    }
    steady fn GEdeviceNumber(rt, device: pGEDevDesc) -> c_int {
        Ok(Device::at(rt, device).map_or(0, |device| device.number() as c_int))
    }
    steady fn Rf_ndevNumber(rt, description: pDevDesc) -> c_int {
        Ok(Device::described_by(rt, description).map_or(0, |device| device.number() as c_int))
    }
    steady fn Rf_curDevice(rt) -> c_int { Ok(Table::of(rt).current_number() as c_int) }
    steady fn Rf_nextDevice(rt, from: c_int) -> c_int { Ok(Table::of(rt).next(index(from)) as c_int) }
    steady fn Rf_prevDevice(rt, from: c_int) -> c_int { Ok(Table::of(rt).previous(index(from)) as c_int) }
    steady fn Rf_selectDevice(rt, number: c_int) -> c_int {
        Ok(table::select(rt, number as c_uint as usize)? as c_int)
    }
    steady fn Rf_NoDevices(rt) -> c_int { Ok((Table::of(rt).current_number() == 0).into()) }
    /// The null device counts.
    steady fn Rf_NumDevices(rt) -> c_int { Ok(Table::of(rt).count() as c_int + 1) }
    steady fn R_CheckDeviceAvailable(rt) { Table::of(rt).check_room() }
    steady fn R_CheckDeviceAvailableBool(rt) -> Rboolean { Ok(Table::of(rt).check_room().is_ok().into()) }

    steady fn Rf_NewFrameConfirm(rt, _description: pDevDesc) {
        rt.call_base(".confirm_new_page", [Sexp::NIL; 0], rt.heap.base_env).map(drop)
    }
    /// Evaluates code that may not close the device, or the current one if that is null.
    fn Rf_eval_with_gd(rt, code: SEXP, env: SEXP, device: pGEDevDesc) -> SEXP {
        let device = if device.is_null() { Device::current(rt) } else { Device::at(rt, device) };
        device?.while_busy(|| rt.eval(code, Env::of(env)))
    }
}
