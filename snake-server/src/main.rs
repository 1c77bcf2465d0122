fn main() -> std::process::ExitCode {
    snake_server::cli::main()
}
