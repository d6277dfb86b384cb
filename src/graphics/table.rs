//! A runtime's open devices and drawing systems. Devices are numbered from 0, which is the null device.

use super::device::{Device, Memory};
use super::layout::{DevDesc, GEDevDesc, MAX_SYSTEMS, SystemCallback};
use crate::eval::Runtime;
use crate::guard::Result;
use crate::heap::{Sexp, Type};
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::ffi::c_int;
use std::rc::Rc;

const LAST_NUMBER: usize = 62;

/// Saves the palette, or restores it. `grDevices` hands this over.
pub type SavePalette = unsafe extern "C-unwind" fn(c_int);

#[derive(Default)]
pub struct Table {
    /// Open devices, and those that are about to be.
    pub(super) created: RefCell<Vec<Rc<Memory>>>,
    open: RefCell<BTreeMap<usize, Rc<Memory>>>,
    current: Cell<usize>,
    systems: Cell<[Option<SystemCallback>; MAX_SYSTEMS]>,
    /// The count of changes at which the options were last copied.
    shared_options: Cell<Option<u64>>,
    pub save_palette: Cell<Option<SavePalette>>,
}

impl Table {
    pub fn of(rt: &Runtime) -> &Self {
        rt.parts.graphics.get()
    }

    pub fn count(&self) -> usize {
        self.open.borrow().len()
    }

    pub fn current_number(&self) -> usize {
        self.current.get()
    }

    /// The open device after `from`, going round.
    pub fn next(&self, from: usize) -> usize {
        let open = self.open.borrow();
        open.range(from + 1..).chain(open.iter()).next().map_or(0, |(&number, _)| number)
    }

    pub fn previous(&self, from: usize) -> usize {
        let open = self.open.borrow();
        open.iter().chain(open.range(..from)).next_back().map_or(0, |(&number, _)| number)
    }

    pub fn check_room(&self) -> Result<()> {
        if self.count() < LAST_NUMBER { Ok(()) } else { Err(error!("too many open devices")) }
    }
}

impl<'r> Device<'r> {
    fn find(rt: &'r Runtime, is_wanted: impl Fn(&Self) -> bool) -> Result<Self> {
        let created = Table::of(rt).created.borrow();
        let mut devices = created.iter().map(|memory| Self { rt, memory: memory.clone() });
        devices.find(is_wanted).ok_or_else(|| error!("the graphics device is not open"))
    }

    pub fn at(rt: &'r Runtime, address: *mut GEDevDesc) -> Result<Self> {
        Self::find(rt, |device| device.address() == address)
    }

    pub fn described_by(rt: &'r Runtime, description: *mut DevDesc) -> Result<Self> {
        Self::find(rt, |device| device.description() == description)
    }

    pub fn numbered(rt: &'r Runtime, number: usize) -> Option<Self> {
        Table::of(rt).open.borrow().get(&number).map(|memory| Self { rt, memory: memory.clone() })
    }

    /// The current device. If none is open, this opens the default one.
    pub fn current(rt: &'r Runtime) -> Result<Self> {
        let table = Table::of(rt);
        if table.current.get() == 0 {
            rt.call_base(".open_default_device", [Sexp::NIL; 0], rt.heap.global_env)?;
        }
        share_options(rt);
        Self::numbered(rt, table.current.get())
            .ok_or_else(|| error!("no active device and default getOption(\"device\") is invalid"))
    }

    pub fn number(&self) -> usize {
        let open = Table::of(self.rt).open.borrow();
        open.iter().find(|(_, memory)| Rc::ptr_eq(memory, &self.memory)).map_or(0, |(&number, _)| number)
    }

    /// Adds the device to the table, and makes it current. `name` is its entry in `.Devices`.
    pub fn open(&self, name: Sexp) -> Result<()> {
        let (rt, table) = (self.rt, Table::of(self.rt));
        let Some(number) = (1..=LAST_NUMBER).find(|number| !table.open.borrow().contains_key(number)) else {
            self.close()?;
            self.destroy()?;
            bail!("too many open devices");
        };
        Self::numbered(rt, table.current.get()).map_or(Ok(()), |old| old.deactivate())?;
        table.open.borrow_mut().insert(number, self.memory.clone());
        set_name(rt, number, name)?;
        make_current(rt, number)?;
        self.add_systems()?;
        self.activate()
    }

    pub fn add_systems(&self) -> Result<()> {
        let systems = Table::of(self.rt).systems.get().into_iter().enumerate();
        systems.filter_map(|(number, callback)| Some((number, callback?))).try_for_each(|(n, f)| self.add_system(n, f))
    }

    /// Closes the device. It leaves the table even if that fails.
    pub fn kill(&self) -> Result<()> {
        let (rt, table, number) = (self.rt, Table::of(self.rt), self.number());
        if self.is_busy() {
            bail!("cannot close a graphics device while it is drawing");
        }
        if table.open.borrow_mut().remove(&number).is_none() {
            return Ok(());
        }
        set_name(rt, number, rt.heap.string(""))?;
        let close = || {
            if number == table.current.get() {
                make_current(rt, table.next(number))?;
                Self::numbered(rt, table.current.get()).map_or(Ok(()), |next| next.activate())?;
            }
            self.close()
        };
        rt.finally(close, || self.destroy())
    }
}

fn names(rt: &Runtime) -> Result<Vec<Sexp>> {
    let names = rt.get_local(rt.heap.base_env, ".Devices")?.filter(|names| names.ty() == Type::Pairlist);
    Ok(names.ok_or_else(|| error!("'.Devices' is not a pairlist"))?.cars().collect())
}

fn set_name(rt: &Runtime, number: usize, name: Sexp) -> Result<()> {
    let mut names = names(rt)?;
    names.resize(names.len().max(number + 1), rt.heap.string(""));
    names[number] = name;
    rt.heap.update_base(".Devices", rt.heap.pairlist(names));
    Ok(())
}

fn make_current(rt: &Runtime, number: usize) -> Result<()> {
    Table::of(rt).current.set(number);
    rt.heap.update_base(".Device", names(rt)?.get(number).copied().unwrap_or(Sexp::NIL));
    Ok(())
}

/// Copies the options that the library of `graphics` reads from variables.
fn share_options(rt: &Runtime) {
    let changes = Some(rt.options.changes());
    if Table::of(rt).shared_options.replace(changes) == changes {
        return;
    }
    let mark = rt.options.get("OutDec");
    let limit = rt.heap.as_int(rt.options.get("max.contour.segments"));
    let variables = &crate::native::Calls::of(rt).private;
    if mark.ty() == Type::String && !mark.is_empty() {
        variables.set_decimal_mark(&mark.elt(0).utf8_bytes());
    }
    variables.set_contour_limit(if limit < 0 { 25000 } else { limit });
}

/// Makes a device current, or the next one if it is not open. Gives the number of that.
pub fn select(rt: &Runtime, number: usize) -> Result<usize> {
    let table = Table::of(rt);
    let number = if number == 0 || table.open.borrow().contains_key(&number) { number } else { table.next(number) };
    Device::numbered(rt, table.current.get()).map_or(Ok(()), |old| old.deactivate())?;
    make_current(rt, number)?;
    Device::current(rt)?.activate()?;
    Ok(number)
}

fn open_devices(rt: &Runtime) -> Vec<Device<'_>> {
    Table::of(rt).open.borrow().values().map(|memory| Device { rt, memory: memory.clone() }).collect()
}

/// Closes every device, so that its file is complete, and reports those that fail. A forked child leaves its
/// parent's alone.
pub fn close_all(rt: &Runtime) {
    for device in open_devices(rt).iter().rev().filter(|device| device.memory.process == std::process::id()) {
        if let Err(uncaught) = rt.top_level(|| device.kill()) {
            rt.report(&uncaught);
        }
    }
}

/// Adds a drawing system. It needs its number, which `announce` is given, before it hears of any device.
pub fn register_system(rt: &Runtime, callback: SystemCallback, announce: impl FnOnce(usize)) -> Result<()> {
    let mut systems = Table::of(rt).systems.get();
    let number =
        systems.iter().position(Option::is_none).ok_or_else(|| error!("too many graphics systems registered"))?;
    systems[number] = Some(callback);
    Table::of(rt).systems.set(systems);
    announce(number);
    open_devices(rt).iter().try_for_each(|device| device.add_system(number, callback))
}

pub fn unregister_system(rt: &Runtime, number: usize) -> Result<()> {
    let mut systems = Table::of(rt).systems.get();
    if systems.get_mut(number).and_then(Option::take).is_none() {
        return Ok(());
    }
    Table::of(rt).systems.set(systems);
    open_devices(rt).iter().try_for_each(|device| device.remove_system(number))
}

pub(super) fn save_palette(rt: &Runtime, saves: bool) -> Result<()> {
    // SAFETY: the function has this signature.
    Table::of(rt).save_palette.get().map_or(Ok(()), |save| rt.heap.foreign(move || unsafe { save(saves.into()) }))
}
