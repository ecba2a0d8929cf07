//! Any bytes may be refused, but none may panic or hang.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = buildtriage::diagnose("fuzz", bytes);
});
