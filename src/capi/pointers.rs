//! The pointers that C passes to an export.
//!
//! An export is `unsafe` to call, and its caller promises that each pointer is null or valid as the header describes.
//! `entry!` turns a pointer to data into a [`Given`], which carries that promise and cannot outlive the call. A raw
//! pointer has none of these methods. How many elements there are is part of the promise, so a count must come from the
//! same call's arguments.

use crate::heap::{Complex, Sexp};
use std::borrow::Cow;
use std::ffi::{CStr, c_char};
use std::marker::PhantomData;

#[derive(Clone, Copy, PartialEq)]
pub struct Given<'call, Pointer>(Pointer, PhantomData<&'call ()>);

pub type In<'call, T> = Given<'call, *const T>;
pub type InOut<'call, T> = Given<'call, *mut T>;

/// What exports read or write through pointers. A pointer to anything else stays raw, to be handed on.
pub trait Data {}

macro_rules! data {
    ($($type:ty),*) => {$(impl Data for $type {})*};
}

data!(crate::graphics::Context, u16, [i64; 2]);
data!(i8, u8, i32, u32, f32, f64, Complex, Sexp, *const c_char, *mut c_char, crate::heap::Allocator, [u64; 16]);

/// An argument on its way into an export's body. Method lookup prefers [`Typed`], and falls back on [`Untyped`].
pub struct Argument<T>(pub T);

pub trait Typed<Pointer> {
    /// # Safety
    /// The pointer must be an export's own argument, and `call` a variable of that export.
    unsafe fn for_call<'call>(self, call: &'call ()) -> Given<'call, Pointer>;
}

impl<T: Data> Typed<*const T> for Argument<*const T> {
    #[inline(always)]
    unsafe fn for_call<'call>(self, _: &'call ()) -> In<'call, T> {
        Given(self.0, PhantomData)
    }
}

impl<T: Data> Typed<*mut T> for Argument<*mut T> {
    #[inline(always)]
    unsafe fn for_call<'call>(self, _: &'call ()) -> InOut<'call, T> {
        Given(self.0, PhantomData)
    }
}

pub trait Untyped<T> {
    /// # Safety
    /// None is needed, but `entry!` calls it as it does the other.
    unsafe fn for_call(self, call: &()) -> T;
}

impl<T: Copy> Untyped<T> for &Argument<T> {
    #[inline(always)]
    unsafe fn for_call(self, _: &()) -> T {
        self.0
    }
}

/// Gives each of these arguments the type that it has for the rest of the block.
macro_rules! typed_arguments {
    ($($arg:ident)*) => {
        #[allow(unused_imports)]
        use $crate::capi::pointers::{Typed as _, Untyped as _};
        let _call = ();
        // SAFETY: these are an export's own arguments, and `_call` ends with it.
        $(let $arg = unsafe { $crate::capi::pointers::Argument($arg).for_call(&_call) };)*
    };
}

#[inline]
fn checked<T>(pointer: *const T) -> *const T {
    if pointer.is_null() {
        error!("a null pointer was passed to R's C API").raise();
    }
    pointer
}

impl<Pointer> Given<'_, Pointer> {
    /// For a pointer that `entry!` does not type, such as a `void *` or one in a structure.
    ///
    /// # Safety
    /// It must be null, or valid for all that is done with the result for as long as that is kept.
    #[inline]
    pub unsafe fn new(pointer: Pointer) -> Self {
        Self(pointer, PhantomData)
    }

    #[inline]
    pub fn raw(self) -> Pointer {
        self.0
    }
}

macro_rules! readers {
    ($($pointer:ty),*) => {$(
        impl<'call, T> Given<'call, $pointer> {
            #[inline]
            pub fn is_null(self) -> bool {
                self.0.is_null()
            }

            /// The elements from `index` on.
            #[inline]
            pub fn skip(self, index: usize) -> Self {
                Self(self.0.wrapping_add(index), PhantomData)
            }

            /// `count` elements; none if that is not positive.
            #[inline]
            pub fn elements(self, count: impl TryInto<usize>) -> &'call [T] {
                match count.try_into().unwrap_or(0) {
                    0 => &[],
                    // SAFETY: the caller's promise.
                    count => unsafe { std::slice::from_raw_parts(checked(self.0), count) },
                }
            }

            #[inline]
            pub fn load(self) -> T
            where
                T: Copy,
            {
                self.elements(1)[0]
            }
        }
    )*};
}

readers!(*const T, *mut T);

impl<'call, T> InOut<'call, T> {
    /// A result that nobody wants.
    pub const UNWANTED: Self = Self(std::ptr::null_mut(), PhantomData);

    #[inline]
    pub fn elements_mut(self, count: impl TryInto<usize>) -> &'call mut [T] {
        match count.try_into().unwrap_or(0) {
            0 => &mut [],
            // SAFETY: the caller's promise.
            count => unsafe { std::slice::from_raw_parts_mut(checked(self.0).cast_mut(), count) },
        }
    }

    /// Stores a result, unless the caller passed null because it does not want it.
    #[inline]
    pub fn store(self, value: T) {
        if !self.is_null() {
            // SAFETY: the caller's promise.
            unsafe { self.0.write(value) }
        }
    }
}

impl<'call> In<'call, c_char> {
    /// The bytes of a C string, without the final NUL.
    #[inline]
    pub fn c_bytes(self) -> &'call [u8] {
        // SAFETY: the caller's promise.
        unsafe { CStr::from_ptr(checked(self.0)) }.to_bytes()
    }

    pub fn c_text(self) -> Cow<'call, str> {
        String::from_utf8_lossy(self.c_bytes())
    }

    #[inline]
    pub fn unsigned(self) -> In<'call, u8> {
        Given(self.0.cast(), PhantomData)
    }
}

impl<'call> InOut<'call, c_char> {
    #[inline]
    pub fn read_only(self) -> In<'call, c_char> {
        Given(self.0, PhantomData)
    }

    #[inline]
    pub fn unsigned(self) -> InOut<'call, u8> {
        Given(self.0.cast(), PhantomData)
    }
}

/// Arrays of C strings.
impl<'call> InOut<'call, *const c_char> {
    pub fn text_at(self, index: usize) -> In<'call, c_char> {
        Given(self.skip(index).load(), PhantomData)
    }
}

impl<'call> InOut<'call, *mut c_char> {
    pub fn text_at(self, index: usize) -> In<'call, c_char> {
        Given(self.skip(index).load(), PhantomData)
    }
}
