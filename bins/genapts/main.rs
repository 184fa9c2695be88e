//! `genapts`: airports from apt.dat.

mod tool;

fn main() -> std::process::ExitCode {
    tg_cli::run(tool::run)
}
