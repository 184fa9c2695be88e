//! Tables of rules: the user's files, and those that are built in.

use std::path::Path;

use serde::Deserialize;
use tg_core::{FileError, toml_file};

use super::Rule;

const SHIPPED: [(&str, &str); 4] = [
    ("osm", include_str!("../../../../data/rules/osm.toml")),
    ("corine", include_str!("../../../../data/rules/corine.toml")),
    ("worldcover", include_str!("../../../../data/rules/worldcover.toml")),
    ("nlcd", include_str!("../../../../data/rules/nlcd.toml")),
];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    #[serde(default)]
    rule: Vec<Rule>,
}

impl Table {
    fn rules(self, name: &Path) -> Result<Vec<Rule>, FileError> {
        if self.rule.is_empty() { Err(FileError::invalid(name, "there is no [[rule]]")) } else { Ok(self.rule) }
    }
}

/// The rules of a TOML file, or of a shipped table such as `osm` if `name` is just that word.
///
/// ```
/// let rules = tg_vector::read_rules("corine".as_ref())?;
/// assert!(rules.iter().any(|rule| rule.destination().ends_with("Vineyard")));
/// # Ok::<(), tg_core::FileError>(())
/// ```
pub fn read_rules(name: &Path) -> Result<Vec<Rule>, FileError> {
    let table: Table = match name.to_str().and_then(shipped_rules) {
        Some(text) => toml_file::parse(name, text.as_bytes())?,
        None => toml_file::read(name)?,
    };
    table.rules(name)
}

/// The text of the shipped table with this name.
pub fn shipped_rules(name: &str) -> Option<&'static str> {
    SHIPPED.iter().find(|(known, _)| name.eq_ignore_ascii_case(known)).map(|&(_, text)| text)
}

#[cfg(test)]
mod tests {
    use std::path::Component;

    use super::*;

    /// `FUZZ_ROUNDS` sets a longer run.
    #[test]
    fn a_mutated_table_is_refused_with_a_line_or_stays_inside_the_work_folder() {
        let table = "[[rule]]\nmatch = { a = ['b*', '!c', 1] }\narea-type = 'Lake'\nfolder = 'a/b'\n\
                     line-width = 2.5\ntexture-lines = true\n[[rule]]\narea-type = 'x'\nwhere = 'a = 1'\n";
        let mut random = fastrand::Rng::with_seed(3);
        let mut accepted = 0;
        for _ in 0..std::env::var("FUZZ_ROUNDS").map_or(5000, |rounds| rounds.parse().unwrap()) {
            let mut bytes = table.as_bytes().to_vec();
            for _ in 0..random.u8(1..4) {
                let at = random.usize(..bytes.len() - 1);
                let parts: [&[u8]; 12] = [b"", b"../", b"/", b"\r", b"`", b"'", b"[", b"_", b"A", b"\xE9", b"\0", b"-"];
                bytes.splice(at..at + random.usize(..2), random.choice(parts).unwrap().iter().copied());
            }
            match toml_file::parse::<Table>(Path::new("t"), &bytes) {
                Err(error) => assert!(error.to_string().starts_with("t: line "), "{error}"),
                Ok(table) => {
                    accepted += 1;
                    let mut parts = table.rule.iter().flat_map(|rule| rule.destination().components());
                    assert!(parts.all(|part| matches!(part, Component::Normal(_))));
                }
            }
        }
        assert!(accepted > 100);
    }
}
