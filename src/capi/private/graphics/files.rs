//! What the library of `grDevices` needs to reach its files: font metrics, encodings, outputs and the cairo module.

use super::*;
use crate::native;
use std::ffi::{CStr, CString, OsStr};
use std::io::{BufRead, Cursor, Read};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::PathBuf;
use std::ptr::null_mut;

/// `R_Home` is empty, so this is how `grDevices` spells its own folder, wherever that is.
const OWN_FOLDER: &str = "/library/grDevices/";

type Unpacked = Cursor<Vec<u8>>;

fn own_file(rt: &Runtime, path: &str) -> Result<PathBuf> {
    Ok(rt.call_base(".grdevices_file", [rt.heap.string(path)], rt.heap.base_env)?.elt(0).path())
}

fn located(rt: &Runtime, path: In<c_char>) -> Result<PathBuf> {
    match path.c_text().strip_prefix(OWN_FOLDER) {
        Some(rest) => own_file(rt, rest),
        None => Ok(OsStr::from_bytes(path.c_bytes()).into()),
    }
}

fn unpack(path: PathBuf) -> std::io::Result<Unpacked> {
    let mut bytes = std::fs::read(path)?;
    if bytes.starts_with(b"\x1f\x8b") {
        let packed = std::mem::take(&mut bytes);
        flate2::read::MultiGzDecoder::new(&packed[..]).read_to_end(&mut bytes)?;
    }
    Ok(Cursor::new(bytes))
}

fn load_cairo(rt: &Runtime) -> Result<std::rc::Rc<crate::dylib::Dll>> {
    let path = std::path::absolute(own_file(rt, "libs/cairo.so")?).map_err(|cause| error!("{cause}"))?;
    if !path.is_file() {
        bail!("this copy of grDevices has no cairo devices. `rsub bundle` leaves them out without --pictures");
    }
    rt.libraries.latest(|dll| dll.path == path).map_or_else(|| native::load_library(rt, &path, false), Ok)
}

/// The version that one of the cairo module's functions gives, or none if the module was built without that library.
fn version(rt: &Runtime, cairo: &crate::dylib::Dll, function: &str) -> Result<String> {
    let Some(address) = cairo.library().and_then(|library| library.symbol(function)) else { return Ok(String::new()) };
    // SAFETY: these functions take nothing and give a C string.
    rt.heap
        .foreign(move || unsafe {
            CStr::from_ptr(std::mem::transmute::<usize, unsafe extern "C-unwind" fn() -> *const c_char>(address)())
        })
        .map(|text| text.to_string_lossy().into_owned())
}

entry! {
    steady fn R_fopen(rt, path: *const c_char, mode: *const c_char) -> *mut libc::FILE {
        let path = CString::new(located(rt, path)?.into_os_string().into_vec()).map_err(|_| error!("invalid path"))?;
        // SAFETY: both are C strings.
        Ok(unsafe { libc::fopen(path.as_ptr(), mode.raw()) })
    }
    leaf fn R_popen(command: *const c_char, mode: *const c_char) -> *mut libc::FILE {
        // SAFETY: as above.
        Ok(unsafe { libc::popen(command.raw(), mode.raw()) })
    }
    /// A file's name in the native encoding.
    steady fn Rf_translateCharFP(rt, chars: SEXP) -> *const c_char {
        Ok(rt.heap.transient_text(chars.path().as_os_str().as_bytes()).cast_const())
    }

    /// Opens a file, compressed or not, for reading lines. Null means that it cannot be read.
    steady fn R_gzopen(rt, path: *const c_char, mode: *const c_char) -> *mut Unpacked {
        if !mode.c_bytes().starts_with(b"r") {
            bail!("writing with R_gzopen is not supported by rsub");
        }
        Ok(unpack(located(rt, path)?).map_or(null_mut(), |file| Box::into_raw(Box::new(file))))
    }
    leaf fn R_gzgets(file: *mut Unpacked, buffer: *mut c_char, room: c_int) -> *mut c_char {
        let mut line = Vec::new();
        // SAFETY: it came from `R_gzopen`.
        let mut file = Read::take(&mut unsafe { InOut::new(file) }.elements_mut(1)[0], (room - 1).max(0) as u64);
        if file.read_until(b'\n', &mut line).map_err(|cause| error!("{cause}"))? == 0 {
            return Ok(null_mut());
        }
        line.push(0);
        buffer.unsigned().elements_mut(line.len()).copy_from_slice(&line);
        Ok(buffer.raw())
    }
    leaf fn R_gzclose(file: *mut Unpacked) -> c_int {
        // SAFETY: it came from `R_gzopen`.
        drop((!file.is_null()).then(|| unsafe { Box::from_raw(file) }));
        Ok(0)
    }

    steady fn R_cairoCdynload(rt, _is_local: c_int, _binds_now: c_int) -> c_int { load_cairo(rt).map(|_| 1) }
    /// The versions of the libraries that write bitmaps.
    fn do_bmVersion(rt) -> SEXP {
        let cairo = load_cairo(rt)?;
        let versions =
            ["in_R_pngVersion", "in_R_jpegVersion", "in_R_tiffVersion"].map(|name| version(rt, &cairo, name));
        let versions = rt.heap.strings(versions.into_iter().collect::<Result<Vec<_>>>()?);
        rt.heap.set_attr(versions, "names", rt.heap.strings(["libpng", "jpeg", "libtiff"]))?;
        Ok(versions)
    }
    leaf fn do_X11(_call: SEXP, _op: SEXP, _args: SEXP, _env: SEXP) -> SEXP {
        bail!("X11 devices are not supported by rsub. A bitmap needs type = \"cairo\", and in a bundle --pictures")
    }
}
