//! Local time in the zone that a runtime's own `TZ` names.

use super::{Caller, Redirect};
use crate::os::{find_zone, lock};
use libc::{time_t, tm};
use std::cell::UnsafeCell;
use std::ffi::OsString;
use std::mem::MaybeUninit;
use std::sync::Arc;
use tz::TimeZone;

pub const TABLE: &[Redirect] = &[
    ("localtime", 1, local_time as *const ()),
    ("localtime_r", 2, local_time_into as *const ()),
    ("mktime", 1, instant as *const ()),
    ("timelocal", 1, instant as *const ()),
];

const DAY: time_t = 86_400;

/// The last value of `TZ`, with its rules.
pub type LastZone = Option<(Option<OsString>, Arc<TimeZone>)>;

/// `None` while the runtime has the process's zone. As in the C library, an unknown zone is UTC.
fn own_zone(caller: &Caller) -> Option<Arc<TimeZone>> {
    let process = &caller.scope.process;
    let (name, last) = (process.changed_variable("TZ")?, &mut lock(&caller.scope.c_state).zone);
    last.take_if(|last| last.0 != name);
    let rules = name.clone().unwrap_or("/etc/localtime".into());
    let find = || rules.to_str().and_then(|rules| find_zone(process, rules, &[])).unwrap_or_else(TimeZone::utc);
    Some(last.get_or_insert_with(|| (name, find().into())).1.clone())
}

unsafe extern "C" fn local_time(time: &time_t, caller: &Caller) -> *mut tm {
    thread_local! {
        static FIELDS: UnsafeCell<MaybeUninit<tm>> = const { UnsafeCell::new(MaybeUninit::uninit()) };
    }
    unsafe extern "C" {
        fn tzset();
    }
    // SAFETY: the fields last as long as the thread. Unlike its re-entrant form, `localtime` looks at `TZ` again.
    unsafe {
        tzset();
        local_time_into(time, FIELDS.with(UnsafeCell::get).cast(), caller)
    }
}

unsafe extern "C" fn local_time_into(time: &time_t, fields: *mut tm, caller: &Caller) -> *mut tm {
    // SAFETY: the caller gives room for the fields.
    let Some(zone) = own_zone(caller) else { return unsafe { libc::localtime_r(time, fields) } };
    let Ok(kind) = zone.find_local_time_type(*time) else { return std::ptr::null_mut() };
    // SAFETY: as above.
    let filled = unsafe { libc::gmtime_r(&time.saturating_add(kind.ut_offset().into()), fields).as_mut() };
    filled.map_or(std::ptr::null_mut(), |fields| {
        (fields.tm_isdst, fields.tm_gmtoff) = (kind.is_dst().into(), kind.ut_offset().into());
        fields.tm_zone = caller.scope.process.lend(kind.time_zone_designation().as_bytes());
        fields
    })
}

unsafe extern "C" fn instant(fields: &mut tm, caller: &Caller) -> time_t {
    // SAFETY: the caller's own request.
    let Some(zone) = own_zone(caller) else { return unsafe { libc::mktime(fields) } };
    let summer = fields.tm_isdst;
    // SAFETY: the fields are valid.
    let reading = unsafe { libc::timegm(fields) };
    let kind_at = |time: time_t| zone.find_local_time_type(time).ok();
    // The kinds of time on either side of a change, and those of the other season.
    let kinds = || [-1, 1, -91, 91, -182, 182].into_iter().filter_map(|days| kind_at(reading + days * DAY));
    let stated = kinds().find(|kind| summer >= 0 && kind.is_dst() == (summer > 0));
    let fitting = || kinds().find(|&kind| kind_at(reading - time_t::from(kind.ut_offset())) == Some(kind));
    let Some(kind) = stated.or_else(fitting).or_else(|| kinds().next()) else { return -1 };
    let time = reading - time_t::from(kind.ut_offset());
    // SAFETY: the fields are valid.
    if unsafe { local_time_into(&time, fields, caller) }.is_null() { -1 } else { time }
}
