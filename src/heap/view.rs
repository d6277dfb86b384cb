//! Borrowing a vector's elements.
//!
//! A slice comes only from a view and cannot outlive it. While a view exists its vector is a root and counts as
//! shared, so a collection keeps it and R code copies it rather than change it. A write that would still reach viewed
//! elements is an R error.

use super::marks::VIEWED;
use super::{Complex, Element, Flag, Sexp, altrep};
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;

/// The upper half of an object's counts is the number of its views, or this for the one that writes.
const WRITING: u32 = 0x8000 * ONE_VIEW;
pub(super) const ONE_VIEW: u32 = 1 << 16;

/// An element that is not a pointer, so that storing it needs no barrier.
pub trait Number: Element {}

impl Number for f64 {}
impl Number for i32 {}
impl Number for u8 {}
impl Number for Complex {}

/// Keeps a vector alive. Null stands for data that no object owns.
struct Pin(Sexp);

impl Pin {
    const NONE: Self = Self(Sexp::NULL_POINTER);

    #[inline(always)]
    fn new(owner: Sexp, views: u32, is_free: impl FnOnce(u32) -> bool) -> Self {
        let counts = owner.header().counts.get();
        if !is_free(counts) {
            in_use();
        }
        owner.header().counts.set(counts + views);
        owner.mark().set(owner.mark().bits() | VIEWED);
        Self(owner)
    }

    #[inline(always)]
    fn reading(owner: Sexp) -> Self {
        Self::new(owner, ONE_VIEW, |counts| counts < WRITING - ONE_VIEW)
    }

    #[inline(always)]
    fn end(&self, views: u32) {
        if !self.0.is_null_pointer() {
            // Worker threads that read one vector at once may lose a count. Nothing is collected while they run.
            let counts = self.0.header().counts.get();
            let left = counts.checked_sub(views).unwrap_or(counts);
            self.0.header().counts.set(left);
            if left < ONE_VIEW {
                self.0.mark().set(self.0.mark().bits() & !VIEWED);
            }
        }
    }
}

#[cold]
pub(super) fn in_use() -> ! {
    error!("a vector cannot be changed in place while it is in use").raise()
}

/// The elements of a vector, to read.
///
/// A slice outlasts a collection or an evaluation only with its view, which roots the vector and from which it borrows.
pub struct View<T: Element> {
    data: NonNull<[T]>,
    pin: Pin,
}

/// The elements of a vector, to write. They are numbers, since pointers cannot be written past the barrier.
pub struct ViewMut<T: Number> {
    data: NonNull<[T]>,
    pin: Pin,
}

impl Sexp {
    /// The elements, if they are `T`s, and the object that holds them. `NULL` is an empty vector of any type.
    #[cold]
    fn unusual_elements<T: Element>(self, writable: bool) -> Option<(NonNull<[T]>, Sexp)> {
        if !self.is_nil() && !T::is_stored_in(self.ty()) {
            error!("invalid type '{}' where a vector like '{}' is needed", self.ty(), T::TYPE).raise()
        }
        let length = Some(self.len()).filter(|&length| length > 0)?;
        let (data, owner) = altrep::elements(self, writable);
        let data = NonNull::new(data.cast()).unwrap_or_else(|| error!("an ALTREP vector gave no data").raise());
        Some((NonNull::slice_from_raw_parts(data, length), owner))
    }

    #[inline(always)]
    fn elements<T: Element>(self, writable: bool) -> Option<(NonNull<[T]>, Sexp)> {
        if !T::is_stored_in(self.ty()) || self.flag(Flag::ALTREP) {
            return self.unusual_elements(writable);
        }
        // SAFETY: the data follow the header, whose address is not null.
        let data = unsafe { NonNull::new_unchecked(self.plain_data()) };
        Some((NonNull::slice_from_raw_parts(data, self.plain_len()), self))
    }

    /// Raises an R error if the elements are not `T`s.
    #[inline(always)]
    pub fn slice<T: Element>(self) -> View<T> {
        self.elements(false).map_or_else(View::default, |(data, owner)| View { data, pin: Pin::reading(owner) })
    }

    /// Also raises an R error if the vector has another view.
    #[inline(always)]
    pub fn slice_mut<T: Number>(self) -> ViewMut<T> {
        match self.elements(true) {
            Some((data, owner)) => ViewMut { data, pin: Pin::new(owner, WRITING, |counts| counts < ONE_VIEW) },
            None => ViewMut { data: NonNull::slice_from_raw_parts(NonNull::dangling(), 0), pin: Pin::NONE },
        }
    }

    #[inline(always)]
    pub fn is_viewed(self) -> bool {
        self.header().counts.get() >= ONE_VIEW
    }

    #[inline(always)]
    pub(super) fn is_being_written(self) -> bool {
        self.header().counts.get() >= WRITING
    }
}

impl<T: Element> View<T> {
    /// A view of data that last for ever.
    pub const fn of_static(data: &'static [T]) -> Self {
        Self { data: NonNull::from_ref(data), pin: Pin::NONE }
    }

    /// The elements after the first `count`, or none.
    #[inline]
    pub fn after(mut self, count: usize) -> Self {
        self.data = self.get(count..).unwrap_or_default().into();
        self
    }
}

impl<T: Element> Default for View<T> {
    #[inline]
    fn default() -> Self {
        Self::of_static(&[])
    }
}

impl<T: Element> Clone for View<T> {
    #[inline]
    fn clone(&self) -> Self {
        Self { data: self.data, pin: if self.pin.0.is_null_pointer() { Pin::NONE } else { Pin::reading(self.pin.0) } }
    }
}

impl<T: Element> Deref for View<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: the pin keeps the vector alive, and keeps writers out.
        unsafe { self.data.as_ref() }
    }
}

impl<T: Element> Drop for View<T> {
    #[inline(always)]
    fn drop(&mut self) {
        self.pin.end(ONE_VIEW);
    }
}

impl<T: Number> Deref for ViewMut<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: the pin keeps the vector alive, and keeps everyone else out.
        unsafe { self.data.as_ref() }
    }
}

impl<T: Number> DerefMut for ViewMut<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as above.
        unsafe { self.data.as_mut() }
    }
}

impl<T: Number> Drop for ViewMut<T> {
    #[inline(always)]
    fn drop(&mut self) {
        self.pin.end(WRITING);
    }
}

impl<T: Element> AsRef<[T]> for View<T> {
    fn as_ref(&self) -> &[T] {
        self
    }
}

impl<T: Element> std::borrow::Borrow<[T]> for View<T> {
    fn borrow(&self) -> &[T] {
        self
    }
}

impl<T: Element + PartialEq, Other: AsRef<[T]>> PartialEq<Other> for View<T> {
    #[inline]
    fn eq(&self, other: &Other) -> bool {
        **self == *other.as_ref()
    }
}

impl<T: Element + std::fmt::Debug> std::fmt::Debug for View<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        (**self).fmt(f)
    }
}

/// The elements by value, with the view that they come from.
#[derive(Clone)]
pub struct Elements<T: Element>(View<T>);

impl<T: Element> IntoIterator for View<T> {
    type Item = T;
    type IntoIter = Elements<T>;

    #[inline(always)]
    fn into_iter(self) -> Elements<T> {
        Elements(self)
    }
}

impl<'a, T: Element> IntoIterator for &'a View<T> {
    type Item = &'a T;
    type IntoIter = std::slice::Iter<'a, T>;

    #[inline(always)]
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<T: Element> Iterator for Elements<T> {
    type Item = T;

    #[inline(always)]
    fn next(&mut self) -> Option<T> {
        let (&first, rest) = self.0.split_first()?;
        self.0.data = rest.into();
        Some(first)
    }

    #[inline(always)]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.0.len(), Some(self.0.len()))
    }
}

impl<T: Element> DoubleEndedIterator for Elements<T> {
    #[inline(always)]
    fn next_back(&mut self) -> Option<T> {
        let (&last, rest) = self.0.split_last()?;
        self.0.data = rest.into();
        Some(last)
    }
}

impl<T: Element> ExactSizeIterator for Elements<T> {}
