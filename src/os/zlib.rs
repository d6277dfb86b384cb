//! zlib's own compressor. Faster ones choose other matches, and so write other bytes for the same data.

use libz_sys::{Z_DEFAULT_STRATEGY, Z_DEFLATED, Z_FINISH, Z_OK, Z_STREAM_END, z_stream};
use std::io;
use std::mem::MaybeUninit;

/// A window of 32 kB, and gzip's header and checksum.
const GZIP_WINDOW: i32 = 15 + 16;
const MEMORY_LEVEL: i32 = 9;
/// Where the header has its hint of the level.
const LEVEL_HINT: usize = 8;

/// The contents of a gzip file, as GNU R writes it.
pub fn gzip(bytes: &[u8], level: i32) -> io::Result<Vec<u8>> {
    let count = u32::try_from(bytes.len()).map_err(io::Error::other)?;
    let mut storage = MaybeUninit::<z_stream>::zeroed();
    let (stream, size) = (storage.as_mut_ptr(), size_of::<z_stream>() as i32);
    let failure = |status| io::Error::other(format!("zlib failed with status {status}"));
    // SAFETY: zlib takes a zeroed stream, which does not move until it is ended. Each buffer comes with its length,
    // and the input is only read.
    unsafe {
        let (strategy, version) = (Z_DEFAULT_STRATEGY, libz_sys::zlibVersion());
        match libz_sys::deflateInit2_(stream, level, Z_DEFLATED, GZIP_WINDOW, MEMORY_LEVEL, strategy, version, size) {
            Z_OK => {}
            status => return Err(failure(status)),
        }
        let mut packed = vec![0; libz_sys::deflateBound(stream, count.into()) as usize];
        ((*stream).next_in, (*stream).avail_in) = (bytes.as_ptr().cast_mut(), count);
        ((*stream).next_out, (*stream).avail_out) = (packed.as_mut_ptr(), packed.len() as u32);
        let status = libz_sys::deflate(stream, Z_FINISH);
        packed[LEVEL_HINT] = 0;
        packed.truncate((*stream).total_out as usize);
        libz_sys::deflateEnd(stream);
        if status == Z_STREAM_END { Ok(packed) } else { Err(failure(status)) }
    }
}
