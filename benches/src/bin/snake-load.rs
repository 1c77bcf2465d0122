fn main() -> std::process::ExitCode {
    snake_benches::load::main()
}
