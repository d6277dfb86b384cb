//! What the `rsub` command needs from the library. None of it is a stable interface.

mod audit;
mod call;
mod data;
mod routines;
mod sources;
mod which;

pub use super::session::Session;
pub use crate::package::Description;
pub use audit::{Audit, Writable, audit};
pub use call::CallRequest;
pub use data::{Input, Output, TableOptions};
pub use routines::{Listed, Usage};
pub use sources::decode_source;

use super::Error;
use super::api::Interrupter;
use super::packages::Source;
use crate::eval::{Runtime, Stream};
use std::path::PathBuf;
use std::rc::Rc;

impl Session {
    /// Sets what `commandArgs` gives.
    pub fn set_command_line(&self, words: Vec<String>) {
        self.rt.state::<crate::base::CommandLine>().0.replace(words);
    }

    /// The release of R that is followed, such as `4.5.3`.
    pub fn release(&self) -> Result<String, Error> {
        self.run(|rt| Ok(rt.release().to_string()))
    }

    /// Passes what is printed to `hook`, with whether it is a message.
    pub fn capture(&self, hook: impl Fn(&[u8], bool) + 'static) {
        self.rt.set_writer(Some(Rc::new(move |stream, text| hook(text, stream == Stream::Messages))));
    }

    pub fn interrupter(&self) -> Interrupter {
        Interrupter(self.rt.interrupter())
    }

    /// Whether an interrupt has been asked for and not yet noticed.
    pub fn is_pending(interrupter: &Interrupter) -> bool {
        interrupter.0.is_pending()
    }

    /// Ends the process. The runtime is left standing, which is quicker, and libraries' destructors may use it.
    pub fn exit(self, status: i32) -> ! {
        let _entered = self.rt.enter();
        self.rt.shut_down();
        std::process::exit(status)
    }

    /// The folders that are searched for packages.
    pub fn library_folders(&self) -> Result<Vec<PathBuf>, Error> {
        self.run(|rt| Ok(crate::package::library_folders(rt)))
    }

    /// A package's shared libraries. Nothing is loaded.
    pub fn library_files(&self, package: &str) -> Result<Vec<PathBuf>, Error> {
        self.run(|rt| match Source::of(rt, package)? {
            Source::Library(file) => Ok(vec![file]),
            Source::Folder(folder) => {
                let files =
                    std::fs::read_dir(folder.join("libs")).into_iter().flatten().flatten().map(|entry| entry.path());
                let mut files: Vec<_> = files.filter(|file| file.extension().is_some_and(|end| end == "so")).collect();
                files.sort();
                if files.is_empty() { bail!("{package} has no compiled code in libs/") } else { Ok(files) }
            }
        })
    }
}

/// Passes the name of the routine that this thread is running, and its library's, to `report`.
/// It allocates nothing, so that a signal handler can use it.
pub fn with_running_routine(report: impl FnOnce(&str, &str)) {
    if let Some(routine) = Runtime::current().and_then(|rt| rt.native.running()) {
        report(&routine.name, &routine.library);
    }
}
