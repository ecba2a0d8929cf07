fn main() -> std::process::ExitCode {
    buildtriage::main()
}
