//! Choices that have a name on the command line and a number in a settings file.

/// A name that is none of the choices. It holds their list.
#[derive(Debug, thiserror::Error)]
#[error("the choices are {0}")]
pub(super) struct UnknownChoice(pub(super) String);

/// Looks `text` up by name, ignoring case and separators, or else by its index in `choices`.
pub(super) fn choose<Choice: Copy>(text: &str, choices: &[(&str, Choice)]) -> Result<Choice, UnknownChoice> {
    let plain = |name: &str| name.replace([' ', '-', '_'], "").to_lowercase();
    let named = choices.iter().find(|(name, _)| plain(name) == plain(text));
    named.or_else(|| choices.get(text.trim().parse::<usize>().ok()?)).map(|&(_, choice)| choice).ok_or_else(|| {
        let names: Vec<&str> = choices.iter().map(|&(name, _)| name).collect();
        UnknownChoice(names.join(", "))
    })
}
