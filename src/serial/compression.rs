//! The compression formats of R's files.

use std::io::{self, BufRead, Read, Write};

use liblzma::stream::{Check, Filters, LzmaOptions, PRESET_EXTREME, Stream};

use crate::guard::Result;

/// The bytes between two checks for an interrupt.
const STEP: usize = 1 << 16;
/// Up to this size a saved object has GNU R's bytes, which tools such as targets hash. Past it, speed matters more.
const MOST_FOR_ZLIB: usize = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Compression {
    None,
    Gzip,
    /// The gzip algorithm with zlib's short header, as in lazy-load databases and `memCompress`.
    Zlib,
    Bzip2,
    Xz,
    Zstd,
}

impl Compression {
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "none" => Self::None,
            "gzip" => Self::Gzip,
            "bzip2" => Self::Bzip2,
            "xz" => Self::Xz,
            "zstd" => Self::Zstd,
            _ => return None,
        })
    }

    /// The format of a file that starts with `bytes`.
    pub fn of(bytes: &[u8]) -> Self {
        match bytes {
            [0x1f, 0x8b, ..] => Self::Gzip,
            [b'B', b'Z', b'h', b'1'..=b'9', ..] => Self::Bzip2,
            [0xfd, b'7', b'z', b'X', b'Z', ..] => Self::Xz,
            [0x28, 0xb5, 0x2f, 0xfd, ..] => Self::Zstd,
            _ => Self::None,
        }
    }

    pub fn reader<'a>(self, source: impl BufRead + 'a) -> io::Result<Box<dyn Read + 'a>> {
        Ok(match self {
            Self::None => Box::new(source),
            Self::Gzip => Box::new(flate2::bufread::MultiGzDecoder::new(source)),
            Self::Zlib => Box::new(flate2::bufread::ZlibDecoder::new(source)),
            Self::Bzip2 => Box::new(bzip2::bufread::MultiBzDecoder::new(source)),
            Self::Xz => Box::new(liblzma::bufread::XzDecoder::new_multi_decoder(source)),
            Self::Zstd => Box::new(zstd::Decoder::with_buffer(source)?),
        })
    }

    /// `level`, if the format has it, or R's usual one.
    pub fn check_level(self, level: Option<i32>) -> io::Result<i32> {
        let (usual, allowed) = match self {
            Self::Bzip2 => (9, 1..=9),
            Self::Xz => (6, -9..=9),
            Self::Zstd => (9, zstd::compression_level_range()),
            _ => (6, 0..=9),
        };
        let level = Some(level.unwrap_or(usual)).filter(|level| allowed.contains(level));
        level.ok_or_else(|| io::Error::other("invalid 'compression' argument"))
    }

    pub fn writer<W: Write + 'static>(self, sink: W, level: Option<i32>) -> io::Result<Box<dyn Packer<W>>> {
        let level = self.check_level(level)?;
        let effort = level.unsigned_abs();
        Ok(match self {
            Self::None => Box::new(io::BufWriter::new(sink)),
            Self::Gzip => Box::new(flate2::write::GzEncoder::new(sink, flate2::Compression::new(effort))),
            Self::Zlib => Box::new(flate2::write::ZlibEncoder::new(sink, flate2::Compression::new(effort))),
            Self::Bzip2 => Box::new(bzip2::write::BzEncoder::new(sink, bzip2::Compression::new(effort))),
            Self::Xz => {
                let stream =
                    Stream::new_easy_encoder(effort | if level < 0 { PRESET_EXTREME } else { 0 }, Check::Crc64)?;
                Box::new(liblzma::write::XzEncoder::new_stream(sink, stream))
            }
            Self::Zstd => {
                let mut encoder = zstd::Encoder::new(sink, level)?;
                encoder.include_checksum(true)?;
                Box::new(encoder)
            }
        })
    }

    pub fn compress(self, bytes: &[u8]) -> Result<Vec<u8>> {
        self.compress_polling(bytes, None, &|| Ok(()))
    }

    pub fn compress_polling(self, bytes: &[u8], level: Option<i32>, poll: &dyn Fn() -> Result<()>) -> Result<Vec<u8>> {
        if self == Self::Zstd {
            // GNU R's `memDecompress` needs the size in the header, which only a single pass writes.
            let mut compressor = zstd::bulk::Compressor::new(level.unwrap_or(0))?;
            compressor.include_checksum(true)?;
            return Ok(compressor.compress(bytes)?);
        } else if self == Self::Gzip && bytes.len() <= MOST_FOR_ZLIB {
            return Ok(crate::os::zlib::gzip(bytes, self.check_level(level)?)?);
        }
        let mut packer = self.writer(Vec::new(), level)?;
        write_all(&mut packer, bytes, poll)?;
        Ok(packer.end()?)
    }
}

/// The xz algorithm with no header, as in lazy-load databases. The dictionary need not exceed the `size` of the result.
pub(super) fn lzma2_reader<'a>(source: impl BufRead + 'a, size: usize) -> io::Result<Box<dyn Read + 'a>> {
    const LEAST_DICTIONARY: usize = 4 << 10;
    const USUAL_DICTIONARY: usize = 8 << 20;
    let mut options = LzmaOptions::new_preset(6)?;
    options.dict_size(size.clamp(LEAST_DICTIONARY, USUAL_DICTIONARY) as u32);
    let stream = Stream::new_raw_decoder(Filters::new().lzma2(&options))?;
    Ok(Box::new(liblzma::bufread::XzDecoder::new_stream(source, stream)))
}

/// The contents of `source`, whichever way they are compressed.
pub fn decompressing<'a>(mut source: impl BufRead + 'a) -> io::Result<Box<dyn Read + 'a>> {
    Compression::of(source.fill_buf()?).reader(source)
}

/// A compressor, which has more to write at the end.
pub trait Packer<W>: Write {
    fn end(self: Box<Self>) -> io::Result<W>;
}

impl<W: Write> Packer<W> for io::BufWriter<W> {
    fn end(self: Box<Self>) -> io::Result<W> {
        Ok(self.into_inner()?)
    }
}

macro_rules! packers {
    ($($encoder:ty),*) => {$(
        impl<W: Write> Packer<W> for $encoder {
            fn end(self: Box<Self>) -> io::Result<W> {
                self.finish()
            }
        }
    )*};
}

packers!(
    flate2::write::GzEncoder<W>,
    flate2::write::ZlibEncoder<W>,
    bzip2::write::BzEncoder<W>,
    liblzma::write::XzEncoder<W>,
    zstd::Encoder<'static, W>
);

/// Writes `bytes`, and calls `poll` between their parts.
pub fn write_all(sink: &mut dyn Write, bytes: &[u8], poll: &dyn Fn() -> Result<()>) -> Result<()> {
    bytes.chunks(STEP).try_for_each(|part| poll().and_then(|()| Ok(sink.write_all(part)?)))
}

/// Appends all that is left of `source`, which is where a checksum is verified, and calls `poll` between its parts.
pub fn read_all(source: &mut dyn Read, bytes: &mut Vec<u8>, poll: &dyn Fn() -> Result<()>) -> Result<()> {
    while source.take(16 * STEP as u64).read_to_end(bytes)? > 0 {
        if bytes.len() >= 16 * STEP {
            crate::heap::Heap::with_current(|heap| heap.map_or(Ok(()), |h| h.reserve(bytes, 16 * STEP)))?;
        }
        poll()?;
    }
    Ok(())
}
