//! Where a thread's stack ends, and how far it has come.

/// This thread's lowest stack address and its size.
pub fn stack_bounds() -> (usize, usize) {
    let (mut start, mut size) = (std::ptr::null_mut(), 0);
    let mut attributes = std::mem::MaybeUninit::uninit();
    // SAFETY: the attributes are read and destroyed only once they have been filled.
    unsafe {
        if libc::pthread_getattr_np(libc::pthread_self(), attributes.as_mut_ptr()) == 0 {
            libc::pthread_attr_getstack(attributes.as_ptr(), &mut start, &mut size);
            libc::pthread_attr_destroy(attributes.as_mut_ptr());
        }
    }
    // glibc measures the first thread's stack to the next mapping. Under valgrind, that is the rest of the stack.
    let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: these only ask.
    let mut is_first =
        || unsafe { libc::gettid() == libc::getpid() && libc::getrlimit(libc::RLIMIT_STACK, &mut limit) == 0 };
    if size < 1 << 20 && is_first() {
        let allowed = size.max(limit.rlim_cur.min(8 << 20) as usize);
        return (start as usize + size - allowed, allowed);
    }
    (start as usize, size)
}

/// Where the caller's frame is.
#[inline(always)]
pub fn stack_position() -> usize {
    let marker = 0u8;
    (&raw const marker).addr()
}
