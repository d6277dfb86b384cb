//! What is known of an object that has pages of its own, and of an access to them.

use super::sites::Site;
use crate::heap::Type;
use crate::processor::page_size;
use std::ops::Range;

/// The bytes before a vector's data.
pub const HEADER: usize = 48;

#[derive(Clone, Copy)]
pub enum Content {
    /// An object of this size, with its header.
    Object(usize, Type),
    /// An `R_alloc` block of this size, at the end of a raw vector.
    Transient(usize),
    /// A block of this size, which its owner must free.
    Block(usize, Allocator),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Allocator {
    R,
    Malloc,
    New,
}

#[derive(Clone, Copy, Default)]
pub struct Death {
    pub site: Site,
    /// How many collections the heap had made. Until the next, all that the object points to is still there.
    pub collections: usize,
}

/// No word of it is left unset, as that of a `None` would be. It would get whatever was on the stack, and the search
/// for leaks would take that for a pointer.
#[derive(Clone)]
pub struct Record {
    /// If it ends where its pages do, its header is only as aligned as its elements.
    pub object: Range<usize>,
    pub pages: Range<usize>,
    /// The pages with their guards.
    pub extent: Range<usize>,
    pub content: Content,
    pub born: Site,
    pub is_dead: bool,
    pub death: Death,
    /// It was used after its death, and has been reported.
    pub is_revived: bool,
}

impl Record {
    pub fn died(&self) -> Option<Death> {
        self.is_dead.then_some(self.death)
    }
}

#[derive(Clone, Copy)]
#[repr(i32)]
pub enum Access {
    Closed = libc::PROT_NONE,
    Read = libc::PROT_READ,
    Open = libc::PROT_READ | libc::PROT_WRITE,
}

#[derive(Clone, Copy)]
pub struct Fault {
    pub address: usize,
    pub instruction: usize,
    pub is_write: bool,
}

pub fn set_access(pages: &Range<usize>, access: Access) -> bool {
    // SAFETY: the pages are within the arena.
    unsafe { libc::mprotect(pages.start as *mut _, pages.len(), access as i32) == 0 }
}

/// Lets the access at `address` through, so that the code can go on to where it can be stopped.
pub fn reopen(address: usize) -> bool {
    let start = address - address % page_size();
    set_access(&(start..start + page_size()), Access::Open)
}
