//! Settings in TOML, as people save them. A fault is reported with its line, and a wrong key with the nearest right one.

mod deserializer;

use std::path::Path;

use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use self::deserializer::Value;
use crate::{FileError, gzip, text};

/// Thousands of rules fit in this.
const MAX_BYTES: usize = 1 << 20;

/// Reads a TOML file in any encoding and with any line ends.
///
/// `T` should deny unknown fields. Its keys, and `true` and `false`, may be in any letter case, and `_` may stand for `-`.
pub fn read<T: DeserializeOwned>(path: &Path) -> Result<T, FileError> {
    parse(path, &gzip::read(path)?)
}

/// As [`read`], for content that is already in memory. `name` is for messages.
///
/// ```
/// #[derive(Debug, serde::Deserialize)]
/// #[serde(deny_unknown_fields, rename_all = "kebab-case")]
/// struct Road {
///     line_width: f64,
/// }
///
/// let parse = |text: &str| tg_core::toml_file::parse::<Road>("road.toml".as_ref(), text.as_bytes());
/// assert_eq!(parse("LINE_WIDTH = 8").unwrap().line_width, 8.0);
/// let error = parse("width = 8").unwrap_err().to_string();
/// assert_eq!(error, "road.toml: line 1: unknown key `width`; the nearest is `line-width`");
/// ```
pub fn parse<T: DeserializeOwned>(name: &Path, bytes: &[u8]) -> Result<T, FileError> {
    if bytes.len() > MAX_BYTES {
        return Err(FileError::invalid(name, format!("holds more than the limit of {} MiB", MAX_BYTES >> 20)));
    }
    let written: String = text::lines(&text::decode(bytes)).flat_map(|(_, line)| [line, "\n"]).collect();
    let content = lower_booleans(&written);
    let at = |offset: usize, cause: &str| {
        let line = 1 + content.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        FileError::invalid(name, format!("line {line}: {}", cause.trim().replace('\n', "; ")))
    };
    let table =
        DeTable::parse(&content).map_err(|error| at(error.span().unwrap_or_default().start, error.message()))?;
    let root = Value(Spanned::new(table.span(), DeValue::Table(table.into_inner())));
    T::deserialize(root).map_err(|fault| at(fault.offset.unwrap_or(0), &fault.cause))
}

/// TOML knows `true` and `false` only in lower case. The parser's errors show where others stand.
fn lower_booleans(written: &str) -> String {
    let mut content = written.to_owned();
    for span in DeTable::parse_recoverable(written).1.iter().filter_map(toml::de::Error::span) {
        let is_boolean = |word: &&mut str| ["true", "false"].iter().any(|known| word.eq_ignore_ascii_case(known));
        if let Some(word) = content.get_mut(span).filter(is_boolean) {
            word.make_ascii_lowercase();
        }
    }
    content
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

    #[test]
    fn a_key_that_is_like_none_is_reported_with_all_right_ones() {
        let known = "the keys here are `area-type`, `line-width`, `textured`, `part`";
        for key in ["colour", "line-colour", "area-margin", "e"] {
            let error = parsed(format!("\n{key} = 3").as_bytes()).unwrap_err();
            assert_eq!(error, format!("a.toml: line 2: unknown key `{key}`; {known}"));
        }
    }

    #[test]
    fn two_spellings_of_one_key_are_refused() {
        assert!(parsed(b"line-width = 1\nLine_Width = 2").unwrap_err().contains("duplicate"));
    }
}
