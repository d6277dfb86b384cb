//! A runtime's own `rand`, `random` and `drand48`, which give the C library's numbers through its re-entrant forms.

use super::{Caller, Redirect};
use crate::os::lock;
use std::ffi::{c_int, c_long, c_uint, c_ushort};

pub const TABLE: &[Redirect] = &[
    ("rand", 0, draw as *const ()),
    ("random", 0, draw as *const ()),
    ("srand", 1, seed as *const ()),
    ("srandom", 1, seed as *const ()),
    ("initstate", 3, start_table as *const ()),
    ("setstate", 1, use_table as *const ()),
    ("drand48", 0, draw_fraction as *const ()),
    ("lrand48", 0, draw_natural as *const ()),
    ("mrand48", 0, draw_integer as *const ()),
    ("srand48", 1, seed_48 as *const ()),
    ("seed48", 1, set_48 as *const ()),
    ("lcong48", 1, configure_48 as *const ()),
];

/// Room for glibc's `struct random_data`.
type Additive = [usize; 6];

/// glibc's `struct drand48_data`.
#[repr(C)]
#[derive(Default)]
struct Congruential {
    state: [c_ushort; 3],
    previous: [c_ushort; 3],
    addend: c_ushort,
    is_set_up: c_ushort,
    multiplier: u64,
}

/// It points into itself, so it stays in its box.
#[derive(Default)]
pub struct Generators {
    additive: Additive,
    first_table: [i32; 32],
    /// The address of the table in use.
    table: usize,
    congruential: Congruential,
}

unsafe extern "C" {
    fn initstate_r(seed: c_uint, table: usize, size: usize, state: &mut Additive) -> c_int;
    fn setstate_r(table: usize, state: &mut Additive) -> c_int;
    fn srandom_r(seed: c_uint, state: &mut Additive) -> c_int;
    fn random_r(state: &mut Additive, result: &mut i32) -> c_int;
    safe fn drand48_r(state: &mut Congruential, result: &mut f64) -> c_int;
    safe fn lrand48_r(state: &mut Congruential, result: &mut c_long) -> c_int;
    safe fn mrand48_r(state: &mut Congruential, result: &mut c_long) -> c_int;
    safe fn srand48_r(seed: c_long, state: &mut Congruential) -> c_int;
    safe fn seed48_r(seed: &[c_ushort; 3], state: &mut Congruential) -> c_int;
    safe fn lcong48_r(parameters: &[c_ushort; 7], state: &mut Congruential) -> c_int;
}

fn with<T>(caller: &Caller, action: impl FnOnce(&mut Generators) -> T) -> T {
    action(lock(&caller.scope.c_state).random.get_or_insert_with(|| {
        let mut all = Box::<Generators>::default();
        all.table = all.first_table.as_mut_ptr().addr();
        // SAFETY: the table has that size, and lasts as long as the state. A process starts with the seed 1.
        unsafe { initstate_r(1, all.table, size_of_val(&all.first_table), &mut all.additive) };
        all
    }))
}

fn drawn<T: Default>(caller: &Caller, draw: impl FnOnce(&mut Generators, &mut T) -> c_int) -> T {
    let mut result = T::default();
    with(caller, |all| draw(all, &mut result));
    result
}

extern "C" fn draw(caller: &Caller) -> c_long {
    // SAFETY: `with` has set the state up.
    drawn(caller, |all, result| unsafe { random_r(&mut all.additive, result) }).into()
}

extern "C" fn seed(seed: c_uint, caller: &Caller) {
    // SAFETY: `with` has set the state up.
    with(caller, |all| unsafe { srandom_r(seed, &mut all.additive) });
}

/// Gives the table that was in use, or null if `change` fails.
fn switch(table: usize, caller: &Caller, change: impl FnOnce(&mut Additive) -> c_int) -> usize {
    with(caller, |all| if change(&mut all.additive) == 0 { std::mem::replace(&mut all.table, table) } else { 0 })
}

unsafe extern "C" fn start_table(seed: c_uint, table: usize, size: usize, caller: &Caller) -> usize {
    // SAFETY: the caller's own table.
    switch(table, caller, |state| unsafe { initstate_r(seed, table, size, state) })
}

unsafe extern "C" fn use_table(table: usize, caller: &Caller) -> usize {
    // SAFETY: the caller's own table.
    switch(table, caller, |state| unsafe { setstate_r(table, state) })
}

extern "C" fn draw_fraction(caller: &Caller) -> f64 {
    drawn(caller, |all, result| drand48_r(&mut all.congruential, result))
}

extern "C" fn draw_natural(caller: &Caller) -> c_long {
    drawn(caller, |all, result| lrand48_r(&mut all.congruential, result))
}

extern "C" fn draw_integer(caller: &Caller) -> c_long {
    drawn(caller, |all, result| mrand48_r(&mut all.congruential, result))
}

extern "C" fn seed_48(seed: c_long, caller: &Caller) {
    with(caller, |all| srand48_r(seed, &mut all.congruential));
}

extern "C" fn set_48(seed: &[c_ushort; 3], caller: &Caller) -> *mut c_ushort {
    // The seed may be the very array that the last call gave.
    let seed = *seed;
    with(caller, |all| {
        seed48_r(&seed, &mut all.congruential);
        all.congruential.previous.as_mut_ptr()
    })
}

extern "C" fn configure_48(parameters: &[c_ushort; 7], caller: &Caller) {
    with(caller, |all| lcong48_r(parameters, &mut all.congruential));
}
