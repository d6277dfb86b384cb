//! Places in foreign code: found by walking the stack, and named from debug information.

use std::cell::Cell;
use std::ffi::{CStr, c_int, c_void};
use std::ops::Range;
use std::path::PathBuf;

/// The innermost return addresses outside rsub and libc, then zeros. The first may be in a header, so there are
/// several.
#[derive(Clone, Copy, Default)]
pub struct Site([usize; 6]);

pub struct Sites {
    own_code: Range<usize>,
    libc_code: Range<usize>,
    /// While an export runs, where it was called from, once that has been needed.
    pub export: Cell<Option<Option<Site>>>,
}

/// Widens `range`, which starts as one address, to the loaded segment that holds it.
unsafe extern "C" fn find_segment(info: *mut libc::dl_phdr_info, _: usize, range: *mut c_void) -> c_int {
    // SAFETY: the loader passes a valid record with that many headers, and the data that `segment_of` gave it.
    let (base, headers, range) = unsafe {
        (
            (*info).dlpi_addr,
            std::slice::from_raw_parts((*info).dlpi_phdr, (*info).dlpi_phnum.into()),
            &mut *range.cast::<Range<usize>>(),
        )
    };
    let mut segments = headers
        .iter()
        .map(|header| (base + header.p_vaddr) as usize..(base + header.p_vaddr + header.p_memsz) as usize);
    segments.find(|segment| segment.contains(&range.start)).map(|segment| *range = segment).is_some().into()
}

fn segment_of(address: usize) -> Range<usize> {
    let mut segment = address..0;
    // SAFETY: the callback expects this data.
    unsafe { libc::dl_iterate_phdr(Some(find_segment), (&raw mut segment).cast()) };
    segment
}

impl Sites {
    pub fn new() -> Self {
        let [own_code, libc_code] =
            [Self::new as *const (), libc::getpid as *const ()].map(|code| segment_of(code.addr()));
        Self { own_code, libc_code, export: Cell::new(None) }
    }

    pub fn is_own(&self, instruction: usize) -> bool {
        self.own_code.contains(&instruction)
    }

    pub fn is_in_libc(&self, instruction: usize) -> bool {
        self.libc_code.contains(&instruction)
    }

    /// The foreign code that called into rsub.
    pub fn caller(&self) -> Site {
        self.beyond(None)
    }

    /// The same, found once for all that an export allocates and collects.
    pub fn export_caller(&self) -> Site {
        if let Some(Some(known)) = self.export.get() {
            return known;
        }
        let site = self.caller();
        self.export.set(self.export.get().and(Some(Some(site))));
        site
    }

    /// The first run of foreign frames, starting at the instruction `fault` if one is given.
    pub fn beyond(&self, mut fault: Option<usize>) -> Site {
        let (mut site, mut count) = (Site::default(), 0);
        let visit = |frame: &backtrace::Frame| {
            // A return address is the instruction after the one meant, so a fault's address is moved on to match.
            let address = frame.ip() as usize + usize::from(fault.take_if(|at| *at == frame.ip() as usize).is_some());
            if fault.is_some() || self.is_own(address) || self.is_in_libc(address) {
                return count == 0 || !self.is_own(address);
            }
            site.0[count] = address;
            count += 1;
            count < site.0.len()
        };
        // SAFETY: unwinding with libgcc needs no lock.
        unsafe { backtrace::trace_unsynchronized(visit) };
        site
    }
}

/// The library that holds `address`, with the nearest exported function and the offset from it.
fn by_symbol(address: usize) -> Option<(String, String)> {
    // SAFETY: `dladdr` fills in the zeroed record with null or C strings.
    unsafe {
        let mut info: libc::Dl_info = std::mem::zeroed();
        libc::dladdr(address as *const c_void, &mut info);
        let text = |name: *const libc::c_char| (!name.is_null()).then(|| CStr::from_ptr(name).to_string_lossy());
        let path = PathBuf::from(&*text(info.dli_fname)?);
        // A private copy is opened by its descriptor, which links to its name.
        let file = if path.starts_with("/proc") { path.read_link().ok()? } else { path };
        let library =
            file.file_name()?.to_str()?.trim_start_matches("memfd:").trim_end_matches(" (deleted)").to_owned();
        let start = if info.dli_sname.is_null() { info.dli_fbase } else { info.dli_saddr } as usize;
        Some((format!("{}+{:#x}", text(info.dli_sname).as_deref().unwrap_or(&library), address - start), library))
    }
}

impl Site {
    pub fn function(address: usize) -> Self {
        Self([address + 1, 0, 0, 0, 0, 0])
    }

    pub fn is_known(&self) -> bool {
        self.0[0] != 0
    }

    /// The innermost line of the package's own source, or else a function and an offset.
    pub fn describe(&self) -> Option<String> {
        let is_system = |library: &str| {
            ["libstdc++", "libgfortran", "libblas", "liblapack", "ld-linux"]
                .iter()
                .any(|name| library.starts_with(name))
        };
        let frames = self
            .0
            .iter()
            .filter(|&&address| address > 1)
            .filter_map(|&address| Some((address, by_symbol(address - 1)?)));
        let frames: Vec<_> = frames.filter(|(_, (_, library))| !is_system(library)).collect();
        let mut lines = Vec::new();
        for (address, _) in &frames {
            backtrace::resolve(*address as *mut c_void, |symbol| {
                if let (Some(file), Some(line), Some(name)) = (symbol.filename(), symbol.lineno(), symbol.name()) {
                    lines.push(format!("{}:{line} ({name:#})", file.display()));
                }
            });
        }
        let own_line = lines.iter().find(|line| !line.contains("/include/")).or(lines.first()).cloned();
        own_line.or_else(|| frames.first().map(|(_, (place, library))| format!("{place} in {library}")))
    }
}
