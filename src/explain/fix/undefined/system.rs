//! The system's libraries that a link must ask for by name.

use super::failed_link::FailedLink;
use crate::explain::code::{Names, includes};
use crate::explain::signature::Wanted;
use crate::support::text::starts_with_any;

/// Each also with the suffix `f` or `l`.
const MATH: &str = "acos acosh asin asinh atan atan2 atanh cbrt ceil cos cosh erf erfc exp exp2 expm1 fdim floor fma fmax \
    fmin fmod hypot lgamma llrint llround log log10 log1p log2 logb lrint lround nearbyint nextafter pow remainder rint \
    round sin sincos sinh sqrt tan tanh tgamma trunc";

/// A header, its library, and how that library's names start.
const KNOWN_BY_HEADER: &[(&str, &str, &[&str])] = &[
    ("zlib.h", "z", &["crc32", "adler32", "deflate", "inflate", "compress", "uncompress", "gz", "zlib", "zError"]),
    ("bzlib.h", "bz2", &["BZ2_"]),
    ("lzma.h", "lzma", &["lzma_"]),
    ("zstd.h", "zstd", &["ZSTD_"]),
    ("lz4", "lz4", &["LZ4"]),
    ("archive", "archive", &["archive_"]),
    ("curl/", "curl", &["curl_"]),
    ("openssl/", "ssl", &["SSL_", "TLS_", "OPENSSL_init_ssl"]),
    ("openssl/", "crypto", &["EVP_", "BIO_", "BN_", "ERR_", "RAND_", "SHA", "MD5", "HMAC", "X509", "PEM_", "CRYPTO_"]),
    ("sodium.h", "sodium", &["sodium_", "crypto_", "randombytes_"]),
    ("sqlite3.h", "sqlite3", &["sqlite3_"]),
    ("png.h", "png", &["png_"]),
    ("jpeglib.h", "jpeg", &["jpeg_"]),
    ("expat.h", "expat", &["XML_"]),
    ("libxml/", "xml2", &["xml", "html"]),
    ("yaml.h", "yaml", &["yaml_"]),
    ("readline/", "readline", &["readline", "rl_", "add_history"]),
    ("uuid/", "uuid", &["uuid_"]),
    ("uv.h", "uv", &["uv_"]),
    ("gmp.h", "gmp", &["__gmp"]),
    ("ffi.h", "ffi", &["ffi_"]),
    ("crypt.h", "crypt", &["crypt"]),
    ("pty.h", "util", &["openpty", "forkpty"]),
    ("resolv.h", "resolv", &["res_", "ns_", "__res_"]),
];

/// For a symbol that the checkout does not define: the library whose header its users include.
pub fn by_header(link: &FailedLink, symbol: &Wanted) -> Option<&'static str> {
    let mut known = KNOWN_BY_HEADER.iter().filter(|(_, _, starts)| starts_with_any(&symbol.name, starts)).peekable();
    known.peek().filter(|_| !link.inquiry.finding.facts.is_from_msvc)?;
    let source = link.inquiry.source()?;
    let uses = Names::new(&[&symbol.identifier])?.in_tree(source, |_| true);
    let users: Vec<String> = uses.into_iter().map(|found| found.file).collect();
    let texts: Vec<String> =
        includes::reached_from(source, &users).iter().filter_map(|file| source.text(file)).collect();
    let is_included = |header: &str| {
        texts.iter().flat_map(|text| includes::in_text(text)).any(|own| own.spelling.starts_with(header))
    };
    known.find(|(header, ..)| is_included(header)).map(|(_, library, _)| *library)
}

/// A part of the C library, as it is named after `-l`.
pub fn library_of(symbol: &str) -> Option<&'static str> {
    let name = symbol.split('@').next().unwrap_or(symbol);
    let is_math = |known: &str| name.strip_prefix(known).is_some_and(|suffix| matches!(suffix, "" | "f" | "l"));
    match name {
        _ if MATH.split_whitespace().any(is_math) => Some("m"),
        _ if name.starts_with("pthread_") => Some("pthread"),
        "sem_init" | "sem_wait" | "sem_post" | "sem_destroy" | "sem_timedwait" | "sem_trywait" => Some("pthread"),
        "dlopen" | "dlsym" | "dlclose" | "dlerror" | "dladdr" => Some("dl"),
        "clock_gettime" | "shm_open" | "shm_unlink" | "timer_create" | "timer_settime" | "mq_open" => Some("rt"),
        _ if starts_with_any(name, &["__atomic_"]) => Some("atomic"),
        _ => None,
    }
}
