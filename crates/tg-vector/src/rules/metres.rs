//! Widths and lengths, from rules and from the text of attributes.

use serde::Deserialize;

use super::error::ValueError;

/// Metres in each unit that OpenStreetMap's `width` uses.
const UNITS: [(&[&str], f64); 5] = [
    (&["", "m", "meter", "meters", "metre", "metres"], 1.0),
    (&["cm"], 0.01),
    (&["km"], 1000.0),
    (&["ft", "feet", "foot", "'"], 0.3048),
    (&["in", "\""], 0.0254),
];

/// A length on the ground: 0, or from a centimetre to 1,000 km.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(try_from = "f64")]
pub struct Metres(pub(crate) f64);

impl TryFrom<f64> for Metres {
    type Error = String;

    fn try_from(metres: f64) -> Result<Self, String> {
        Self::new(metres).map_err(|error| error.to_string())
    }
}

impl Metres {
    fn new(metres: f64) -> Result<Self, ValueError> {
        if metres == 0.0 || (0.01..=1e6).contains(&metres) {
            Ok(Self(metres))
        } else {
            Err(ValueError::OutOfRange(metres))
        }
    }

    /// Reads an attribute such as `7.5`, `7,5 m` or `12'6"`. Nothing reads as 0.
    pub(crate) fn of_text(text: &str) -> Result<Self, ValueError> {
        let text = text.trim();
        let metres = match text.split_once('\'') {
            _ if text.is_empty() => Some(0.0),
            Some((feet, inches)) if inches.ends_with('"') => {
                quantity(&text[..=feet.len()]).zip(quantity(inches.trim())).map(|(feet, inches)| feet + inches)
            }
            _ => quantity(text),
        };
        Self::new(metres.ok_or_else(|| ValueError::NoWidth(text.to_owned()))?)
    }
}

fn quantity(text: &str) -> Option<f64> {
    let (digits, unit) = text.split_at(text.rfind(|letter: char| letter.is_ascii_digit())? + 1);
    let (_, scale) = UNITS.iter().find(|(names, _)| names.iter().any(|name| unit.trim().eq_ignore_ascii_case(name)))?;
    // Three digits after a comma could be thousands.
    let has_decimal_comma = digits.split_once(',').is_some_and(|(_, fraction)| fraction.len() < 3);
    let number: f64 = if has_decimal_comma { digits.replace(',', ".").parse() } else { digits.parse() }.ok()?;
    Some(number * scale)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn widths_are_read_as_mappers_write_them() {
        for (text, right) in [
            ("7.5", 7.5),
            (" 7.5 M", 7.5),
            ("7,5m", 7.5),
            ("10 ft", 3.048),
            ("12' 6\"", 3.81),
            ("80cm", 0.8),
            ("", 0.0),
        ] {
            assert!((Metres::of_text(text).unwrap().0 - right).abs() < 1e-12, "{text}");
        }
        for text in ["narrow", "2;3", "1,200", "3 lanes", "-4", "1e9", "NaN", "'\""] {
            assert!(Metres::of_text(text).is_err(), "{text}");
        }
    }

    #[test]
    fn no_text_gives_a_width_outside_the_limits() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..20_000 {
            let text: String = (0..5)
                .filter_map(|_| random.choice(["1", "09", ",", ".", "'", "\"", "e", "-", " ", "½", "km"]))
                .collect();
            assert!(Metres::of_text(&text).ok().is_none_or(|width| (0.0..=1e6).contains(&width.0)), "{text}");
        }
    }
}
