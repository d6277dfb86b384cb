//! Serialization through streams that C code supplies.

use std::io::{self, Read, Write};

use libc::FILE;

use crate::capi::entry::{alone, leave};
use crate::capi::pointers::Data;
use crate::capi::prelude::*;
use crate::package::RuntimeHooks;
use crate::serial::{self, Format, Persisting, Source};

type R_pstream_data_t = *mut c_void;
type R_pstream_format_t = c_int;
type R_outpstream_t = *mut R_outpstream_st;
type R_inpstream_t = *mut R_inpstream_st;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct R_outpstream_st {
    data: R_pstream_data_t,
    format: R_pstream_format_t,
    version: c_int,
    out_char: Option<unsafe extern "C-unwind" fn(R_outpstream_t, c_int)>,
    out_bytes: Option<unsafe extern "C-unwind" fn(R_outpstream_t, *mut c_void, c_int)>,
    hook: Option<unsafe extern "C-unwind" fn(SEXP, SEXP) -> SEXP>,
    hook_data: SEXP,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct R_inpstream_st {
    data: R_pstream_data_t,
    format: R_pstream_format_t,
    in_char: Option<unsafe extern "C-unwind" fn(R_inpstream_t) -> c_int>,
    in_bytes: Option<unsafe extern "C-unwind" fn(R_inpstream_t, *mut c_void, c_int)>,
    hook: Option<unsafe extern "C-unwind" fn(SEXP, SEXP) -> SEXP>,
    hook_data: SEXP,
    native_encoding: [c_char; 64],
    to_native: *mut c_void,
    to_utf8: *mut c_void,
}

const ANY_FORMAT: R_pstream_format_t = 0;
const NO_INPUT: R_inpstream_st = R_inpstream_st {
    data: std::ptr::null_mut(),
    format: ANY_FORMAT,
    in_char: None,
    in_bytes: None,
    hook: None,
    hook_data: Sexp::NIL,
    native_encoding: [0; 64],
    to_native: std::ptr::null_mut(),
    to_utf8: std::ptr::null_mut(),
};

fn version_or_latest(version: c_int) -> c_int {
    if version == 0 { 3 } else { version }
}

/// All of a stream's bytes. It takes the format that they name, unless it was made for another.
fn contents<'a>(rt: &'a Runtime, stream: InOut<'a, R_inpstream_st>) -> Result<impl Read> {
    let (mut input, mut name) = (Foreign(rt, stream), [0; 2]);
    input.read_exact(&mut name)?;
    let found = match name {
        [b'A', _] | [b'\n', b'A'] => 1,
        [b'B', _] => 2,
        [b'X', _] => 3,
        _ => bail!("unknown input format"),
    };
    let before = stream.load();
    // Hexadecimal text has the name of any other.
    if ![ANY_FORMAT, found].contains(&before.format) && (before.format, found) != (4, 1) {
        bail!("input format does not match specified format");
    }
    stream.store(R_inpstream_st { format: found, ..before });
    Ok(io::Cursor::new(name).chain(input))
}

struct Foreign<'a, Stream>(&'a Runtime, InOut<'a, Stream>);

impl Data for R_outpstream_st {}
impl Data for R_inpstream_st {}

impl<Stream> Foreign<'_, Stream> {
    /// Has the stream's callback read or write the first part of a buffer, and gives the length of that part.
    fn transfer(
        &self,
        callback: Option<unsafe extern "C-unwind" fn(*mut Stream, *mut c_void, c_int)>,
        buffer: *const u8,
        length: usize,
    ) -> io::Result<usize> {
        let (callback, stream, length) =
            (callback.ok_or_else(|| error!("the stream cannot move bytes"))?, self.1.raw(), length.min(1 << 30));
        // SAFETY: the callback is the stream's own, and the buffer has that length.
        Ok(self
            .0
            .heap
            .foreign(move || unsafe { callback(stream, buffer.cast_mut().cast(), length as c_int) })
            .and(Ok(length))?)
    }

    fn call_hook(
        &self,
        hook: Option<unsafe extern "C-unwind" fn(SEXP, SEXP) -> SEXP>,
        x: Sexp,
        data: Sexp,
    ) -> Option<Result<Sexp>> {
        // SAFETY: the hook is the stream's own.
        hook.map(|hook| self.0.heap.foreign(move || unsafe { hook(x, data) }).map(|answer| self.0.heap.hold(answer)))
    }
}

impl Write for Foreign<'_, R_outpstream_st> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.transfer(self.1.load().out_bytes, bytes.as_ptr(), bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Read for Foreign<'_, R_inpstream_st> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.transfer(self.1.load().in_bytes, buffer.as_mut_ptr(), buffer.len())
    }
}

/// Ends a callback of a file's stream, with an error unless it moved everything.
fn require(complete: bool, message: &'static str) {
    if alone(|| if complete { Ok(()) } else { bail!("{message}") }).is_none() {
        // SAFETY: neither this frame nor the callback's owns anything.
        unsafe { leave() }
    }
}

unsafe extern "C-unwind" fn write_file(stream: R_outpstream_t, bytes: *mut c_void, length: c_int) {
    // SAFETY: the stream's data is an open file, and the buffer has that length.
    require(
        unsafe { libc::fwrite(bytes, 1, length as usize, (*stream).data.cast()) } == length as usize,
        "write failed",
    );
}

unsafe extern "C-unwind" fn read_file(stream: R_inpstream_t, buffer: *mut c_void, length: c_int) {
    // SAFETY: as above.
    require(
        unsafe { libc::fread(buffer, 1, length as usize, (*stream).data.cast()) } == length as usize,
        "read failed",
    );
}

unsafe extern "C-unwind" fn write_file_byte(stream: R_outpstream_t, byte: c_int) {
    // SAFETY: the stream's data is an open file.
    require(unsafe { libc::fputc(byte, (*stream).data.cast()) } != libc::EOF, "write failed");
}

unsafe extern "C-unwind" fn read_file_byte(stream: R_inpstream_t) -> c_int {
    // SAFETY: as above.
    unsafe { libc::fgetc((*stream).data.cast()) }
}

entry! {
    /// Sets up a stream that `R_Serialize` writes with `out_bytes`. Version 0 means 3.
    leaf fn R_InitOutPStream(
        stream: R_outpstream_t,
        data: R_pstream_data_t,
        format: R_pstream_format_t,
        version: c_int,
        out_char: Option<unsafe extern "C-unwind" fn(R_outpstream_t, c_int)>,
        out_bytes: Option<unsafe extern "C-unwind" fn(R_outpstream_t, *mut c_void, c_int)>,
        hook: Option<unsafe extern "C-unwind" fn(SEXP, SEXP) -> SEXP>,
        hook_data: SEXP,
    ) {
        stream.store(R_outpstream_st {
            data,
            format,
            version: version_or_latest(version),
            out_char,
            out_bytes,
            hook,
            hook_data,
        });
        Ok(())
    }

    /// Sets up a stream that `R_Unserialize` reads with `in_bytes`.
    leaf fn R_InitInPStream(
        stream: R_inpstream_t,
        data: R_pstream_data_t,
        format: R_pstream_format_t,
        in_char: Option<unsafe extern "C-unwind" fn(R_inpstream_t) -> c_int>,
        in_bytes: Option<unsafe extern "C-unwind" fn(R_inpstream_t, *mut c_void, c_int)>,
        hook: Option<unsafe extern "C-unwind" fn(SEXP, SEXP) -> SEXP>,
        hook_data: SEXP,
    ) {
        stream.store(R_inpstream_st { data, format, in_char, in_bytes, hook, hook_data, ..NO_INPUT });
        Ok(())
    }

    /// Sets up a stream that writes to a file.
    leaf fn R_InitFileOutPStream(
        stream: R_outpstream_t,
        file: *mut FILE,
        format: R_pstream_format_t,
        version: c_int,
        hook: Option<unsafe extern "C-unwind" fn(SEXP, SEXP) -> SEXP>,
        hook_data: SEXP,
    ) {
        stream.store(R_outpstream_st {
            data: file.cast(),
            format,
            version: version_or_latest(version),
            out_char: Some(write_file_byte),
            out_bytes: Some(write_file),
            hook,
            hook_data,
        });
        Ok(())
    }

    /// Sets up a stream that reads from a file.
    leaf fn R_InitFileInPStream(
        stream: R_inpstream_t,
        file: *mut FILE,
        format: R_pstream_format_t,
        hook: Option<unsafe extern "C-unwind" fn(SEXP, SEXP) -> SEXP>,
        hook_data: SEXP,
    ) {
        stream.store(R_inpstream_st {
            data: file.cast(),
            format,
            in_char: Some(read_file_byte),
            in_bytes: Some(read_file),
            hook,
            hook_data,
            ..NO_INPUT
        });
        Ok(())
    }

    /// Writes `x` to a stream. May allocate.
    fn R_Serialize(rt, x: SEXP, stream: R_outpstream_t) {
        let R_outpstream_st { format, version, hook, hook_data, .. } = stream.load();
        let formats = [Format::Ascii, Format::Native, Format::Xdr, Format::AsciiHex];
        let format = formats
            .get((format as usize).wrapping_sub(1))
            .ok_or_else(|| error!("must specify ascii, binary, or xdr format"))?;
        let hooks = Persisting(RuntimeHooks(rt), |x| Foreign(rt, stream).call_hook(hook, x, hook_data));
        serial::serialize(&rt.heap, x, &mut Foreign(rt, stream), *format, version_or_latest(version), &hooks)
    }

    /// Reads one object from a stream. May allocate.
    fn R_Unserialize(rt, stream: R_inpstream_t) -> SEXP {
        let R_inpstream_st { hook, hook_data, .. } = stream.load();
        let hooks = Persisting(RuntimeHooks(rt), |names| Foreign(rt, stream).call_hook(hook, names, hook_data));
        serial::unserialize(&rt.heap, Source::Stream(&mut contents(rt, stream)?), &hooks)
    }

    /// A list of what the header of a stream says. May allocate.
    fn R_SerializeInfo(rt, stream: R_inpstream_t) -> SEXP {
        serial::describe(&rt.heap, Source::Stream(&mut contents(rt, stream)?))
    }
}
