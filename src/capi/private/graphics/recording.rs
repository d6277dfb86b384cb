//! Display lists and snapshots.

use super::*;
use crate::graphics::Device;

entry! {
    steady fn GEdeviceDirty(rt, device: pGEDevDesc) -> Rboolean { Ok(Device::at(rt, device)?.is_dirty().into()) }
    steady fn GEdirtyDevice(rt, device: pGEDevDesc) { Device::at(rt, device).map(|device| device.set_dirty(true)) }
    steady fn GEcheckState(rt, device: pGEDevDesc) -> Rboolean { Ok(Device::at(rt, device)?.is_valid()?.into()) }
    steady fn GErecording(rt, call: SEXP, device: pGEDevDesc) -> Rboolean {
        Ok(Device::at(rt, device)?.records(call).into())
    }
    steady fn GErecordGraphicOperation(rt, primitive: SEXP, args: SEXP, device: pGEDevDesc) {
        Device::at(rt, device).map(|device| device.record(primitive, args))
    }
    steady fn GEinitDisplayList(rt, device: pGEDevDesc) { Device::at(rt, device)?.start_display_list() }
    steady fn GEplayDisplayList(rt, device: pGEDevDesc) { Device::at(rt, device)?.replay() }
    steady fn GEcopyDisplayList(rt, from: c_int) {
        let source = Device::numbered(rt, from as usize).ok_or_else(|| error!("the graphics device is not open"))?;
        Device::current(rt)?.copy_from(&source)
    }
    steady fn GEcreateSnapshot(rt, device: pGEDevDesc) -> SEXP { Device::at(rt, device)?.snapshot() }
    fn GEplaySnapshot(rt, snapshot: SEXP, device: pGEDevDesc) { Device::at(rt, device)?.play_snapshot(snapshot) }

    /// The body of `recordPlot`.
    steady fn do_getSnapshot(rt, _call: SEXP, _op: SEXP, _args: SEXP, _env: SEXP) -> SEXP {
        Device::current(rt)?.snapshot()
    }
    /// The body of `replayPlot`.
    steady fn do_playSnapshot(rt, _call: SEXP, _op: SEXP, args: SEXP, _env: SEXP) -> SEXP {
        Device::current(rt)?.play_snapshot(args.car()).map(|()| Sexp::NIL)
    }
}
