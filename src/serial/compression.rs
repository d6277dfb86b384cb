//! The compression formats of R's files.

use std::io::{self, BufRead, Read, Write};

use liblzma::stream::{Filters, LzmaOptions, Stream};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Compression {
    None,
    Gzip,
    /// The gzip algorithm with zlib's short header, as in lazy-load databases and `memCompress`.
    Zlib,
    Bzip2,
    Xz,
    /// The xz algorithm with no header, as in lazy-load databases.
    Lzma2,
}

impl Compression {
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "none" => Self::None,
            "gzip" => Self::Gzip,
            "bzip2" => Self::Bzip2,
            "xz" => Self::Xz,
            _ => return None,
        })
    }

    /// The format of a file that starts with `bytes`.
    pub fn of(bytes: &[u8]) -> Self {
        match bytes {
            [0x1f, 0x8b, ..] => Self::Gzip,
            [b'B', b'Z', b'h', ..] => Self::Bzip2,
            [0xfd, b'7', b'z', b'X', b'Z', ..] => Self::Xz,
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
            Self::Lzma2 => {
                let stream = Stream::new_raw_decoder(Filters::new().lzma2(&LzmaOptions::new_preset(6)?))?;
                Box::new(liblzma::bufread::XzDecoder::new_stream(source, stream))
            }
        })
    }

    pub fn compress(self, bytes: &[u8]) -> io::Result<Vec<u8>> {
        let (mut out, level) = (Vec::new(), flate2::Compression::default());
        match self {
            Self::None => out.write(bytes),
            Self::Gzip => flate2::bufread::GzEncoder::new(bytes, level).read_to_end(&mut out),
            Self::Zlib => flate2::bufread::ZlibEncoder::new(bytes, level).read_to_end(&mut out),
            Self::Bzip2 => bzip2::bufread::BzEncoder::new(bytes, bzip2::Compression::best()).read_to_end(&mut out),
            Self::Xz => liblzma::bufread::XzEncoder::new(bytes, 6).read_to_end(&mut out),
            Self::Lzma2 => {
                let stream = Stream::new_raw_encoder(Filters::new().lzma2(&LzmaOptions::new_preset(6)?))?;
                liblzma::bufread::XzEncoder::new_stream(bytes, stream).read_to_end(&mut out)
            }
        }?;
        Ok(out)
    }
}

/// The contents of `source`, whichever way they are compressed.
pub fn decompressing<'a>(mut source: impl BufRead + 'a) -> io::Result<Box<dyn Read + 'a>> {
    Compression::of(source.fill_buf()?).reader(source)
}
