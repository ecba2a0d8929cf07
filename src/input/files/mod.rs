//! Files, folders and archives, opened layer by layer.

pub mod compression;
pub mod cut_zip;
pub mod encoding;
pub mod expansion;
pub mod gzip;
pub mod no_log;
pub mod paste;
pub mod refusal;
pub mod sources;
pub mod tarball;
pub mod unpack;
pub mod zip_archive;
