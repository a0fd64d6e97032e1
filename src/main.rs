//! The `unolab` command.

fn main() -> std::process::ExitCode {
    unolab::__main()
}
