//! A stack whose entries live in the Rust frames that pushed them.

use std::cell::Cell;

pub struct Link<T> {
    pub item: T,
    outer: *const Link<T>,
}

impl<T> Link<T> {
    pub fn outer(&self) -> Option<&Self> {
        // SAFETY: an outer link's frame outlives this one's.
        unsafe { self.outer.as_ref() }
    }
}

pub struct Chain<T>(Cell<*const Link<T>>);

struct Restore<'a, T>(&'a Chain<T>, *const Link<T>);

impl<T> Drop for Restore<'_, T> {
    #[inline(always)]
    fn drop(&mut self) {
        self.0.0.set(self.1);
    }
}

impl<T> Chain<T> {
    pub const fn new() -> Self {
        Self(Cell::new(std::ptr::null()))
    }

    /// Runs `body` with `item` on top.
    #[inline(always)]
    pub fn with<R>(&self, item: T, body: impl FnOnce(&T) -> R) -> R {
        let link = Link { item, outer: self.0.get() };
        self.starting_at(Some(&link), || body(&link.item))
    }

    /// Runs `body` with `top` as the innermost entry, hiding those above it.
    #[inline(always)]
    pub fn starting_at<R>(&self, top: Option<&Link<T>>, body: impl FnOnce() -> R) -> R {
        let _restore = Restore(self, self.0.replace(top.map_or(std::ptr::null(), std::ptr::from_ref)));
        body()
    }

    /// The links, innermost first. They are valid until the caller returns, and must not be stored.
    #[inline]
    pub fn links(&self) -> impl Iterator<Item = &Link<T>> + Clone {
        // SAFETY: a link is on the chain only while the frame that owns it is running.
        std::iter::successors(unsafe { self.0.get().as_ref() }, |link| link.outer())
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = &T> + Clone {
        self.links().map(|link| &link.item)
    }
}

/// A slice lent to an entry of a [`Chain`] by the frame that pushes it.
#[derive(Clone, Copy)]
pub struct Lent<T>(*const [T]);

impl<T> Lent<T> {
    pub(super) fn new(slice: &[T]) -> Self {
        Self(slice)
    }
}

impl<T> std::ops::Deref for Lent<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        // SAFETY: the lender outlives the entry, and entries are only read through their chain.
        unsafe { &*self.0 }
    }
}
