//! Where printed text goes.

use super::Runtime;
use crate::guard::Result;
use std::cell::RefCell;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    Output,
    Messages,
}

pub type Writer = Rc<dyn Fn(Stream, &[u8])>;

#[derive(Default)]
pub(super) struct Console {
    writer: RefCell<Option<Writer>>,
}

impl Stream {
    pub fn write_to_process(self, text: &[u8]) {
        crate::os::write_standard(self == Self::Messages, text);
    }

    pub fn flush_process() {
        crate::os::flush_standard();
    }
}

impl Runtime {
    pub fn write(&self, stream: Stream, text: impl AsRef<[u8]>) -> Result<()> {
        if !self.library.redirect(self, stream, text.as_ref())? {
            self.write_to_console(stream, text.as_ref());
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

    /// Sends console text to `writer` in place of the process's streams.
    pub fn set_writer(&self, writer: Option<Writer>) {
        self.console.writer.replace(writer);
    }
}
