fn main() -> std::process::ExitCode {
    // By default glibc grows a thread's heap one page at a time, with a system call for each.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: both are settings of the allocator, and no other thread runs yet.
    unsafe {
        libc::mallopt(libc::M_TOP_PAD, 1 << 20);
        libc::mallopt(libc::M_MMAP_THRESHOLD, 4 << 20);
    }
    buildtriage::main()
}
