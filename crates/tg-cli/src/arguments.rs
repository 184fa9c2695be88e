//! The command line, and the manual page and shell completions that follow from its definition.

use std::fmt::Display;

use anyhow::anyhow;
use clap::Command;
use clap::error::ErrorKind;
use clap_complete::Shell;

/// A fault in the arguments that clap cannot see by itself. [`run`](crate::run) prints it with the usage and exits 2.
pub fn usage_error(message: impl Display) -> anyhow::Error {
    clap::Error::raw(ErrorKind::ValueValidation, message).into()
}

/// As in TerraGear, a repeated option keeps its last value.
pub(crate) fn command<Arguments: clap::Parser>() -> Command {
    Arguments::command().args_override_self(true).max_term_width(110)
}

pub(crate) fn parse<Arguments: clap::Parser>(command: &mut Command) -> Result<Arguments, clap::Error> {
    Arguments::from_arg_matches(&command.try_get_matches_from_mut(std::env::args_os())?)
}

/// The text that `--generate man` or `--generate SHELL` asks for, if that is the whole command line.
pub(crate) fn manual_or_completions(command: &Command) -> Option<anyhow::Result<String>> {
    let words: Vec<_> = std::env::args_os().skip(1).take(3).collect();
    match &words[..] {
        [flag, kind] if flag == "--generate" => Some(generate(command.clone(), &kind.to_string_lossy())),
        _ => None,
    }
}

fn generate(mut command: Command, kind: &str) -> anyhow::Result<String> {
    let mut text = Vec::new();
    if kind == "man" {
        clap_mangen::Man::new(command).render(&mut text)?;
    } else {
        let shell: Shell = kind.parse().map_err(|_| anyhow!("--generate takes man, bash, zsh or fish, not {kind}"))?;
        let name = command.get_name().to_owned();
        clap_complete::generate(shell, &mut command, name, &mut text);
    }
    Ok(String::from_utf8(text)?)
}
