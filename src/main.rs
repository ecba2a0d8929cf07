/// It takes memory from the system in huge pages, whose faults are otherwise a tenth of the time for a large log.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    buildtriage::main()
}
