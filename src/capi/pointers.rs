//! Reading and writing through the pointers that C passes to an export.
//!
//! The exports are `unsafe` to call, and their contract is that each pointer is valid as its header describes.
//! These traits are where that contract is used, so they are for an export's own arguments only.

use std::borrow::Cow;
use std::ffi::{CStr, c_char};

fn checked<T>(pointer: *const T) -> *const T {
    if pointer.is_null() {
        error!("a null pointer was passed to R's C API").raise();
    }
    pointer
}

pub trait InPointer<T>: Sized {
    /// `count` elements; none if that is not positive.
    fn elements<'a>(self, count: impl TryInto<usize>) -> &'a [T];

    fn load(self) -> T
    where
        T: Copy,
    {
        self.elements(1)[0]
    }
}

pub trait OutPointer<T>: Sized {
    fn elements_mut<'a>(self, count: impl TryInto<usize>) -> &'a mut [T];

    /// Stores a result, unless the caller passed null because it does not want it.
    fn store(self, value: T);
}

pub trait TextPointer: Sized {
    /// The bytes of a C string, without the final NUL.
    fn c_bytes<'a>(self) -> &'a [u8];

    fn c_text<'a>(self) -> Cow<'a, str> {
        String::from_utf8_lossy(self.c_bytes())
    }
}

impl<T> InPointer<T> for *const T {
    #[inline]
    fn elements<'a>(self, count: impl TryInto<usize>) -> &'a [T] {
        match count.try_into().unwrap_or(0) {
            0 => &[],
            // SAFETY: the export's contract.
            count => unsafe { std::slice::from_raw_parts(checked(self), count) },
        }
    }
}

impl<T> InPointer<T> for *mut T {
    #[inline]
    fn elements<'a>(self, count: impl TryInto<usize>) -> &'a [T] {
        self.cast_const().elements(count)
    }
}

impl<T> OutPointer<T> for *mut T {
    #[inline]
    fn elements_mut<'a>(self, count: impl TryInto<usize>) -> &'a mut [T] {
        match count.try_into().unwrap_or(0) {
            0 => &mut [],
            // SAFETY: the export's contract.
            count => unsafe { std::slice::from_raw_parts_mut(checked(self).cast_mut(), count) },
        }
    }

    #[inline]
    fn store(self, value: T) {
        if !self.is_null() {
            // SAFETY: the export's contract.
            unsafe { self.write(value) }
        }
    }
}

impl TextPointer for *const c_char {
    #[inline]
    fn c_bytes<'a>(self) -> &'a [u8] {
        // SAFETY: the export's contract.
        unsafe { CStr::from_ptr(checked(self)) }.to_bytes()
    }
}

impl TextPointer for *mut c_char {
    fn c_bytes<'a>(self) -> &'a [u8] {
        self.cast_const().c_bytes()
    }
}
