//! The `rsub` command. Each subcommand is a file or a folder here, beside what several of them share.

/// As `println!`, but gives an error where that would panic.
macro_rules! print_line {
    ($($argument:tt)*) => {{
        use std::io::Write;
        writeln!(std::io::stdout(), $($argument)*).map_err(|cause| format!("cannot write the output: {cause}"))
    }};
}

mod as_r;
mod audit;
mod batch;
mod bundle;
mod call;
mod check;
mod config;
mod dispatch;
mod eval;
mod examples;
mod get;
mod init_tests;
mod install;
mod manuals;
mod process;
mod r_front;
mod routines;
mod run;
mod scratch;
mod script;
mod shipping;
mod shlib;
mod sources;
mod start_up;
mod state;
mod test;
mod toolchain;
mod which;

use crate::base::BaseState;
use crate::dylib::placeholders::{Kind, Marked, Placeholders};
use crate::dylib::{Need, prefix_of, without_debugging};
use crate::embed::session::Session;
use crate::native;
use crate::os::{Tenure, lock, replace_umask, separate_working_folder, with_output_as_messages};
pub use crate::package::OF_R;
use crate::package::{Description, GOTTEN};
pub use dispatch::main;
use dispatch::{Result, about, command, package_argument, words};
use script::Script;
use shipping::{needs, rmath_file, used_by};
use sources::decode_source;
use start_up::StartUp;
pub use state::CommandState;

use crate::embed::Error;
use crate::embed::api::Interrupter;
use crate::embed::packages::Source;
use crate::eval::{Runtime, Stream};
use std::path::PathBuf;
use std::rc::Rc;

impl Session {
    /// Says how much of the process the runtime may change, before it runs anything.
    pub fn hold(&self, tenure: Tenure) {
        native::process(&self.rt).hold(tenure);
    }

    /// Sets what `commandArgs` gives.
    pub fn set_command_line(&self, words: Vec<String>) {
        BaseState::of(&self.rt).command_line.0.replace(words);
        BaseState::of(&self.rt).is_command.set(true);
    }

    /// The release of R that is followed, such as `4.5.3`.
    pub fn release(&self) -> Result<String, Error> {
        self.run(|rt| Ok(rt.heap.release().to_string()))
    }

    /// The same, once `library` has been put first among the folders that are searched.
    pub fn release_with(&self, library: &std::path::Path) -> Result<String, Error> {
        self.run(|rt| {
            let folders = [library.to_owned()].into_iter().chain(crate::package::library_folders(rt));
            crate::package::set_library_folders(rt, folders);
            Ok(rt.heap.release().to_string())
        })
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
        self.rt.entered(|| {
            self.rt.shut_down();
            BaseState::of(&self.rt).scratch.remove();
            match crate::os::finish_output() {
                Ok(()) => std::process::exit(status),
                Err(cause) => {
                    eprintln!("rsub: cannot write the output: {cause}");
                    std::process::exit(status.max(1))
                }
            }
        })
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

    /// The folder of a package's compiled code.
    pub fn code_folder(&self, package: &str) -> Result<PathBuf, Error> {
        self.run(|rt| match Source::of(rt, package)? {
            Source::Library(file) => Ok(file.with_file_name("")),
            Source::Folder(folder) => Ok(folder.join("libs")),
        })
    }
}

/// Passes the name of the routine that this thread is running, and its library's, to `report`.
/// It allocates nothing, so that a signal handler can use it.
pub fn with_running_routine(report: impl FnOnce(&str, &str)) {
    Runtime::if_current(|rt| native::Calls::of(rt).running().map(|routine| report(&routine.name, &routine.library)));
}

/// Whether this thread's runtime is being checked, in which case `report_crash` may have something to say.
pub fn is_checking() -> bool {
    Runtime::if_current(|rt| crate::check::Checker::of(&rt.heap).is_some()) == Some(true)
}

/// Reports the faults that led up to a crash. It allocates, so only a process that is ending anyway may try it.
pub fn report_crash(cause: &str) {
    Runtime::if_current(|rt| crate::check::Checker::of(&rt.heap).map(|checker| checker.report_crash(cause)));
}
