//! The lines of an INI file.

use std::collections::HashMap;

use tg_core::text;

use super::error::IniError;

/// A key and its value.
pub(super) struct IniEntry<'a> {
    pub(super) line: usize,
    pub(super) section: &'a str,
    pub(super) key: &'a str,
    pub(super) value: &'a str,
}

/// The entries of `text`. Those before any heading belong to `section`.
pub(super) fn entries<'a>(text: &'a str, mut section: &'a str) -> Result<Vec<IniEntry<'a>>, IniError> {
    let mut entries = Vec::new();
    let mut seen = HashMap::new();
    for (line, content) in text::lines(text) {
        // DOS editors end a file with Ctrl-Z.
        let content = content.trim_matches(|letter: char| letter.is_whitespace() || letter.is_control());
        if content.is_empty() || content.starts_with([';', '#']) || content.starts_with("//") {
            continue;
        }
        if let Some((heading, _)) = content.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
            section = heading.trim();
            continue;
        }
        let Some((key, value)) = content.split_once('=') else {
            return Err(IniError::Syntax { line });
        };
        let (key, value) = (key.trim(), unquoted(value.trim()));
        if let Some((first, other)) = seen.insert((section.to_lowercase(), key.to_lowercase()), (line, value))
            && other != value
        {
            return Err(IniError::Duplicate { line, key: key.into(), first });
        }
        entries.push(IniEntry { line, section, key, value });
    }
    Ok(entries)
}

fn unquoted(value: &str) -> &str {
    let inner = value.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    inner.filter(|inner| !inner.contains('"')).unwrap_or(value)
}

/// Strips a trailing comment. Not for formulas and paths, which may contain `;` and `#`.
pub(super) fn uncommented(value: &str) -> &str {
    let start = value.match_indices([';', '#']).find(|&(at, _)| at == 0 || value[..at].ends_with(char::is_whitespace));
    value[..start.map_or(value.len(), |(at, _)| at)].trim()
}
