//! The parts of the C library that a link must ask for by name.

use crate::support::text::starts_with_any;

/// Each also with the suffix `f` or `l`.
const MATH: &str = "acos acosh asin asinh atan atan2 atanh cbrt ceil cos cosh erf erfc exp exp2 expm1 fdim floor fma fmax \
    fmin fmod hypot lgamma llrint llround log log10 log1p log2 logb lrint lround nearbyint nextafter pow remainder rint \
    round sin sincos sinh sqrt tan tanh tgamma trunc";

/// As it is named after `-l`.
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
