//! GNU R's private variables that the libraries of `graphics` and `grDevices` use, of which each runtime has its own.

use std::cell::Cell;
use std::ffi::{c_char, c_int};

// The primary runtime's libraries are bound to these exports.
unsafe extern "C" {
    static mut R_Visible: c_int;
    static mut OutDec: *const c_char;
    static mut max_contour_segments: c_int;
}

#[derive(Default)]
pub struct PrivateVariables {
    /// Whether libraries are bound to the fields here, and not to the exports.
    are_copies: Cell<bool>,
    visible: Cell<c_int>,
    base_system: Cell<c_int>,
    contour_limit: Cell<c_int>,
    decimal_mark: Cell<*const c_char>,
    decimal_mark_text: Cell<[u8; 16]>,
}

impl PrivateVariables {
    /// Starts to use copies, and gives their names and addresses.
    pub fn use_copies(&self) -> [(&'static str, usize); 4] {
        self.are_copies.set(true);
        self.set_decimal_mark(b".");
        [
            ("R_Visible", self.visible.as_ptr().addr()),
            ("baseRegisterIndex", self.base_system.as_ptr().addr()),
            ("max_contour_segments", self.contour_limit.as_ptr().addr()),
            ("OutDec", self.decimal_mark.as_ptr().addr()),
        ]
    }

    fn replace<T>(&self, copy: &Cell<T>, export: *mut T, value: T) -> T {
        // SAFETY: only the primary runtime uses the exports.
        if self.are_copies.get() { copy.replace(value) } else { unsafe { export.replace(value) } }
    }

    /// Whether a routine has left its value visible. The next one starts so again.
    pub fn take_visibility(&self) -> bool {
        self.replace(&self.visible, &raw mut R_Visible, 1) != 0
    }

    pub fn set_contour_limit(&self, limit: c_int) {
        self.replace(&self.contour_limit, &raw mut max_contour_segments, limit);
    }

    pub fn set_decimal_mark(&self, mark: &[u8]) {
        let (mut text, length) = ([0; 16], mark.len().min(15));
        text[..length].copy_from_slice(&mark[..length]);
        self.decimal_mark_text.set(text);
        self.replace(&self.decimal_mark, &raw mut OutDec, self.decimal_mark_text.as_ptr().cast());
    }
}
