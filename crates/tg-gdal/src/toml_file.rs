//! Settings in TOML, as people save them. A fault is reported with its line, and a wrong key with the nearest right one.

use std::path::Path;

use serde::de::DeserializeOwned;
use tg_core::{FileError, gzip, text};

/// Thousands of rules fit in this.
const MAX_BYTES: usize = 1 << 20;

/// Each respelling parses the text again. This bounds the work.
const MAX_REPARSED_BYTES: usize = 64 * MAX_BYTES;

/// Reads a TOML file in any encoding and with any line ends.
///
/// `T` should deny unknown fields. Its keys, and `true` and `false`, may be in any letter case, and `_` may stand for `-`.
pub fn read<T: DeserializeOwned>(path: &Path) -> Result<T, FileError> {
    parse(path, &gzip::read(path)?)
}

/// As [`read`], for content that is already in hand. `name` is for messages.
pub fn parse<T: DeserializeOwned>(name: &Path, bytes: &[u8]) -> Result<T, FileError> {
    if bytes.len() > MAX_BYTES {
        return Err(FileError::invalid(name, format!("holds more than the limit of {} MiB", MAX_BYTES >> 20)));
    }
    let mut content: String = text::lines(&text::decode(bytes)).flat_map(|(_, line)| [line, "\n"]).collect();
    let mut parsed_bytes = 0;
    loop {
        let error = match toml::from_str(&content) {
            Ok(settings) => return Ok(settings),
            Err(error) => error,
        };
        let span = error.span().unwrap_or_default();
        let written = content.get(span.clone()).unwrap_or_default();
        parsed_bytes += content.len();
        match respelled(written, error.message()).filter(|_| parsed_bytes < MAX_REPARSED_BYTES) {
            Some(right) => content.replace_range(span, right),
            None => {
                let line = 1 + content.bytes().take(span.start).filter(|&byte| byte == b'\n').count();
                return Err(FileError::invalid(name, format!("line {line}: {}", explain(error.message()))));
            }
        }
    }
}

/// The unknown key and the known ones, from serde's message.
fn unknown_and_known(message: &str) -> Option<(&str, Vec<&str>)> {
    let (unknown, known) = message.strip_prefix("unknown field `")?.rsplit_once("`, expected ")?;
    Some((unknown, known.split('`').skip(1).step_by(2).collect()))
}

fn plain(key: &str) -> String {
    key.to_lowercase().replace('_', "-")
}

/// The word that differs from `written` only in its style.
fn respelled<'a>(written: &str, message: &'a str) -> Option<&'a str> {
    let words = unknown_and_known(message).map_or(vec!["true", "false"], |(_, known)| known);
    words.into_iter().find(|&word| word != written && plain(word) == plain(written))
}

fn explain(message: &str) -> String {
    let nearest = unknown_and_known(message).and_then(|(unknown, known)| {
        let likeness =
            |key: &&str| strsim::jaro_winkler(&plain(unknown), key) + f64::from(key.contains(&plain(unknown)));
        Some((unknown, known.into_iter().rev().max_by(|a, b| likeness(a).total_cmp(&likeness(b)))?))
    });
    match nearest {
        Some((unknown, nearest)) => format!("unknown key `{unknown}`; the nearest is `{nearest}`"),
        None => message.trim().replace('\n', "; "),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, Default, PartialEq, serde::Deserialize)]
    #[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
    struct Settings {
        area_type: String,
        line_width: f64,
        textured: bool,
        part: Vec<Settings>,
    }

    fn parsed(bytes: &[u8]) -> Result<Settings, String> {
        parse(Path::new("a.toml"), bytes).map_err(|error| error.to_string())
    }

    #[test]
    fn the_way_a_file_is_saved_or_typed_makes_no_difference() {
        let clean = parsed("[[part]]\narea-type = 'Forêt'\ntextured = true\n".as_bytes()).unwrap();
        assert_eq!(clean.part[0].area_type, "Forêt");
        for bytes in [
            &b"\xEF\xBB\xBF[[part]]\r\n\r\narea-type\t=\t'For\xC3\xAAt'\r\ntextured = true"[..],
            b"[[Part]]\rAREA_TYPE = 'For\xEAt'\rTextured = TRUE\r",
        ] {
            assert_eq!(parsed(bytes).as_ref(), Ok(&clean));
        }
    }

    #[test]
    fn a_wrong_key_is_reported_with_its_line_and_the_nearest_right_one() {
        for (wrong, right) in [("line-widht", "line-width"), ("width", "line-width"), ("aera", "area-type")] {
            let error = parsed(format!("[[part]]\r\r{wrong} = 3").as_bytes()).unwrap_err();
            assert_eq!(error, format!("a.toml: line 3: unknown key `{wrong}`; the nearest is `{right}`"));
        }
        assert!(parsed(b"\nline-width = 'wide'").unwrap_err().starts_with("a.toml: line 2: invalid type"));
    }
}
