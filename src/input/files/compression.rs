//! Recognises gzip, zstd, xz and bzip2 by their first bytes, and gives the decoder of each.

use super::unpack::ByteStream;
use super::{gzip, tarball};
use infer::archive::{is_bz2, is_gz, is_xz, is_zst};
use std::io;

#[derive(Clone, Copy)]
pub enum Compression {
    Gzip,
    Zstd,
    Xz,
    Bzip2,
}

impl Compression {
    pub fn of(head: &[u8]) -> Option<Self> {
        match head {
            // A tar starts with a file's name, which may be any bytes.
            _ if tarball::is_tar(head) => None,
            _ if is_gz(head) => Some(Self::Gzip),
            _ if is_zst(head) => Some(Self::Zstd),
            _ if is_xz(head) => Some(Self::Xz),
            _ if is_bz2(head) => Some(Self::Bzip2),
            _ => None,
        }
    }

    /// Each decoder reads on through streams that were joined, as `cat` and the parallel compressors join them.
    pub fn decoder(self, input: ByteStream) -> io::Result<ByteStream> {
        Ok(match self {
            Self::Gzip => Box::new(gzip::Decoder::new(input)),
            Self::Zstd => Box::new(zstd::Decoder::new(input)?),
            Self::Xz => Box::new(liblzma::read::XzDecoder::new_multi_decoder(input)),
            Self::Bzip2 => Box::new(bzip2::read::MultiBzDecoder::new(input)),
        })
    }
}
