//! Where printed text goes.

use super::Runtime;
use crate::guard::Result;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    Output,
    Messages,
}

/// Offered all text first, as `sink` needs. Says whether it took it.
pub type Redirect = fn(&Runtime, Stream, &[u8]) -> Result<bool>;
pub type Writer = Rc<dyn Fn(Stream, &[u8])>;

#[derive(Default)]
pub(super) struct Console {
    redirect: Cell<Option<Redirect>>,
    writer: RefCell<Option<Writer>>,
}

unsafe extern "C" {
    static stdout: *mut libc::FILE;
    static stderr: *mut libc::FILE;
}

impl Stream {
    /// Writes through C's streams, which keeps our text in order with what packages `printf`.
    pub fn write_to_process(self, text: &[u8]) {
        // SAFETY: the standard streams are open, and lock themselves.
        unsafe {
            if self == Self::Messages {
                libc::fflush(stdout);
            }
            libc::fwrite(text.as_ptr().cast(), 1, text.len(), if self == Self::Output { stdout } else { stderr });
        }
    }

    pub fn flush_process() {
        // SAFETY: as above.
        unsafe { libc::fflush(stdout) };
    }
}

impl Runtime {
    pub fn write(&self, stream: Stream, text: impl AsRef<[u8]>) -> Result<()> {
        match self.console.redirect.get() {
            Some(redirect) if redirect(self, stream, text.as_ref())? => {}
            _ => self.write_to_console(stream, text.as_ref()),
        }
        Ok(())
    }

    /// Writes past any redirection.
    pub fn write_to_console(&self, stream: Stream, text: &[u8]) {
        let writer = self.console.writer.borrow().clone();
        match writer {
            Some(writer) => writer(stream, text),
            None => stream.write_to_process(text),
        }
    }

    pub fn set_redirect(&self, redirect: Option<Redirect>) {
        self.console.redirect.set(redirect);
    }

    /// Sends console text to `writer` in place of the process's streams.
    pub fn set_writer(&self, writer: Option<Writer>) {
        self.console.writer.replace(writer);
    }
}
