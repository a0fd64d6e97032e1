//! The `unolab` command.

fn main() -> std::process::ExitCode {
    unolab::run_command(std::env::args_os().collect()).into()
}
