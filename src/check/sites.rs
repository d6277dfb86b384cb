//! Places in foreign code: found by walking the stack, and named from debug information.

use crate::dylib::Loaded;
use std::cell::Cell;
use std::ffi::{CStr, c_void};
use std::ops::Range;
use std::sync::LazyLock;

/// The first frames may be in headers, and in C++ many are.
pub const DEPTH: usize = 12;

/// The innermost return addresses outside rsub and libc, then zeros.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Site(pub [usize; DEPTH]);

/// A call in a site, or one that was inlined there.
pub struct Frame {
    pub source: Option<(String, u32)>,
    /// With an offset, if there is no source.
    pub function: String,
    pub library: String,
}

static OWN_AND_LIBC: LazyLock<[Range<usize>; 2]> = LazyLock::new(|| {
    [is_own as *const (), libc::getpid as *const ()]
        .map(|code| Loaded::holding(code.addr()).map_or(0..0, |library| library.segment))
});

pub fn is_own(instruction: usize) -> bool {
    OWN_AND_LIBC[0].contains(&instruction)
}

pub fn is_in_libc(instruction: usize) -> bool {
    OWN_AND_LIBC[1].contains(&instruction)
}

/// While an export runs, where it was called from, once that has been needed.
#[derive(Default)]
pub struct ExportSite(pub Cell<Option<Option<Site>>>);

impl ExportSite {
    /// The foreign caller, found once for all that an export allocates and collects.
    pub fn get(&self) -> Site {
        if let Some(Some(known)) = self.0.get() {
            return known;
        }
        let site = Site::caller();
        self.0.set(self.0.get().and(Some(Some(site))));
        site
    }
}

/// The nearest exported function before `address`, with the offset from it.
fn by_symbol(address: usize, library: &str) -> String {
    // SAFETY: `dladdr` fills in the zeroed record with null or C strings.
    unsafe {
        let mut info: libc::Dl_info = std::mem::zeroed();
        libc::dladdr(address as *const c_void, &mut info);
        match info.dli_sname.is_null() {
            true => format!("{library}+{:#x}", address - info.dli_fbase as usize),
            false => {
                format!("{}+{:#x}", CStr::from_ptr(info.dli_sname).to_string_lossy(), address - info.dli_saddr as usize)
            }
        }
    }
}

impl Site {
    pub fn function(address: usize) -> Self {
        Self(std::array::from_fn(|index| if index == 0 { address + 1 } else { 0 }))
    }

    /// The foreign code that called into rsub.
    pub fn caller() -> Self {
        Self::beyond(None)
    }

    /// The first run of foreign frames, starting at the instruction `fault` if one is given.
    pub fn beyond(mut fault: Option<usize>) -> Self {
        let (mut site, mut count) = (Self::default(), 0);
        let visit = |frame: &backtrace::Frame| {
            // A return address is the instruction after the one meant, so a fault's address is moved on to match.
            let address = frame.ip() as usize + usize::from(fault.take_if(|at| *at == frame.ip() as usize).is_some());
            if fault.is_some() || is_own(address) || is_in_libc(address) {
                return count == 0 || !is_own(address);
            }
            site.0[count] = address;
            count += 1;
            count < DEPTH
        };
        // SAFETY: unwinding with libgcc needs no lock of ours.
        unsafe { backtrace::trace_unsynchronized(visit) };
        site
    }

    pub fn is_known(&self) -> bool {
        self.0[0] != 0
    }

    /// Innermost first, without those of the system's libraries.
    pub fn frames(&self) -> Vec<Frame> {
        const SYSTEM: [&str; 7] =
            ["libasan", "libubsan", "libstdc++", "libgfortran", "libblas", "liblapack", "ld-linux"];
        let mut frames = Vec::new();
        for &address in self.0.iter().filter(|&&address| address > 1) {
            let library = Loaded::holding(address - 1).map(|library| library.file_name());
            let Some(library) = library.filter(|file| !SYSTEM.iter().any(|name| file.starts_with(name))) else {
                continue;
            };
            let before = frames.len();
            backtrace::resolve(address as *mut c_void, |symbol| {
                if let (Some(file), Some(line), Some(name)) = (symbol.filename(), symbol.lineno(), symbol.name()) {
                    let source = Some((file.display().to_string(), line));
                    frames.push(Frame { source, function: format!("{name:#}"), library: library.clone() });
                }
            });
            if frames.len() == before {
                frames.push(Frame { source: None, function: by_symbol(address - 1, &library), library });
            }
        }
        frames
    }

    /// The innermost line of the package's own source, or else a function and an offset.
    pub fn describe(&self) -> Option<String> {
        let frames = self.frames();
        let rank = |frame: &&Frame| frame.source.as_ref().map_or(2, |(file, _)| u8::from(file.contains("/include/")));
        Some(match frames.iter().min_by_key(rank)? {
            Frame { source: Some((file, line)), function, .. } => format!("{file}:{line} ({function})"),
            Frame { function, library, .. } => format!("{function} in {library}"),
        })
    }
}
