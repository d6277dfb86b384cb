//! What the C library knows of files, users and this process.

use std::ffi::{CStr, CString, OsStr};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

fn c_path(path: &Path) -> CString {
    CString::new(path.as_os_str().as_bytes()).unwrap_or_default()
}

/// Whether the real user has every permission in `mode`.
pub fn may_access(path: &Path, mode: i32) -> bool {
    // SAFETY: the path is a C string.
    unsafe { libc::access(c_path(path).as_ptr(), mode) == 0 }
}

/// The paths that match a shell's pattern, in order. With `mark_folders`, those of folders end in a slash.
pub fn glob(pattern: &Path, mark_folders: bool) -> Vec<PathBuf> {
    // SAFETY: `glob` fills in a zeroed `glob_t` with that many C strings, which are copied before it is freed.
    unsafe {
        let mut matches: libc::glob_t = std::mem::zeroed();
        libc::glob(c_path(pattern).as_ptr(), if mark_folders { libc::GLOB_MARK } else { 0 }, None, &mut matches);
        let path = |index| OsStr::from_bytes(CStr::from_ptr(*matches.gl_pathv.add(index)).to_bytes()).into();
        let found = (0..matches.gl_pathc).map(path).collect();
        libc::globfree(&mut matches);
        found
    }
}

/// The seconds spent in user and in system code, by this process and then by its children that have ended.
pub fn processor_times() -> [[f64; 2]; 2] {
    [libc::RUSAGE_SELF, libc::RUSAGE_CHILDREN].map(|who| {
        // SAFETY: all zeros is a valid `rusage`, which the call then fills in.
        let usage = unsafe {
            let mut usage: libc::rusage = std::mem::zeroed();
            libc::getrusage(who, &mut usage);
            usage
        };
        [usage.ru_utime, usage.ru_stime].map(|time| time.tv_sec as f64 + time.tv_usec as f64 / 1e6)
    })
}

/// The system's name, release and version, the machine's name, and its architecture.
pub fn identity() -> [String; 5] {
    // SAFETY: all zeros is a valid `utsname`, which `uname` fills in.
    let system = unsafe {
        let mut system: libc::utsname = std::mem::zeroed();
        libc::uname(&mut system);
        system
    };
    [system.sysname, system.release, system.version, system.nodename, system.machine].map(|field| {
        CStr::from_bytes_until_nul(&field.map(|byte| byte as u8)).unwrap_or_default().to_string_lossy().into_owned()
    })
}

/// How many threads could run now without waiting, counting the caller's.
pub fn free_cores() -> usize {
    // The fourth field is "running/all", and counts this thread. Like the cores online, it is the whole machine's.
    let running = |load: String| load.split([' ', '/']).nth(3)?.parse::<usize>().ok();
    let Some(running) = std::fs::read_to_string("/proc/loadavg").ok().and_then(running) else { return 1 };
    // SAFETY: it takes only a constant.
    let online = usize::try_from(unsafe { libc::sysconf(libc::_SC_NPROCESSORS_ONLN) }).unwrap_or(1);
    let allowed = std::thread::available_parallelism().map_or(1, usize::from);
    allowed.min(online.saturating_sub(running) + 1)
}
