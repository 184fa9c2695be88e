//! Choices that have a name on the command line and a number in a settings file.

/// The choice that `text` names, in any case and with any separators, or whose place in `choices` it gives.
pub(crate) fn choose<Choice: Copy>(text: &str, choices: &[(&str, Choice)]) -> Result<Choice, String> {
    let plain = |name: &str| name.replace([' ', '-', '_'], "").to_lowercase();
    let named = choices.iter().find(|(name, _)| plain(name) == plain(text));
    named.or_else(|| choices.get(text.trim().parse::<usize>().ok()?)).map(|&(_, choice)| choice).ok_or_else(|| {
        let names: Vec<&str> = choices.iter().map(|&(name, _)| name).collect();
        format!("the choices are {}", names.join(", "))
    })
}
