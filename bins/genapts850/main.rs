//! `genapts850`: TerraGear's name for `genapts`.

#[path = "../genapts/tool.rs"]
mod tool;

fn main() -> std::process::ExitCode {
    tg_cli::run(tool::run)
}
