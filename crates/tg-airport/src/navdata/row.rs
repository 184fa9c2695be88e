//! A row of apt.dat as words. The airport has been read already, so a row that makes no sense is just passed over.

use tg_core::geodesy::{LonLat, wrap_lon};

pub(super) struct NavRow<'a> {
    pub(super) code: u32,
    /// The code is the first.
    pub(super) words: Vec<&'a str>,
}

impl<'a> NavRow<'a> {
    /// `None` for a comment or a blank line.
    pub(super) fn new(line: &'a str) -> Option<Self> {
        let words: Vec<&str> = line.split_ascii_whitespace().collect();
        Some(Self { code: words.first()?.parse().ok()?, words })
    }

    /// Empty if the row is too short.
    pub(super) fn word(&self, index: usize) -> &'a str {
        self.words.get(index).copied().unwrap_or_default()
    }

    pub(super) fn number(&self, index: usize) -> Option<f64> {
        self.word(index).parse().ok().filter(|number: &f64| number.is_finite())
    }

    /// The latitude at `index`, and the longitude after it.
    pub(super) fn place(&self, index: usize) -> Option<LonLat> {
        let (lat, lon) = (self.number(index)?, self.number(index + 1)?);
        (lat.abs() <= 90.0 && lon.abs() <= 181.0)
            .then(|| LonLat::new(if lon.abs() > 180.0 { wrap_lon(lon, 0.0) } else { lon }, lat))
    }

    /// The words from `index` on.
    pub(super) fn rest(&self, index: usize) -> String {
        self.words.get(index..).unwrap_or_default().join(" ")
    }

    /// Whether it gives a radio frequency.
    pub(super) fn is_radio(&self) -> bool {
        matches!(self.code, 50..=56 | 1050..=1056) && self.number(1).is_some()
    }
}

/// Text as XML can hold it, in an element or an attribute.
pub(super) fn escaped(text: &str) -> String {
    let is_forbidden = |letter: char| letter.is_control() || matches!(letter, '\u{FFFE}' | '\u{FFFF}');
    quick_xml::escape::escape(text.replace(is_forbidden, " ")).into_owned()
}
