//! The words of one row, read as numbers, places and codes.

use std::str::SplitAsciiWhitespace;

use tg_core::geodesy::LonLat;

use super::fault::Fault;

/// Anything narrower or shorter, in metres, is left out.
const MIN_SIZE: f64 = 0.5;

/// No width, length, displacement or overrun may be greater, in metres.
pub(super) const MAX_DIMENSION: f64 = 20_000.0;

/// The first word of a line that is neither blank nor a comment.
pub(super) fn row_code(line: &str) -> Option<&str> {
    // DOS editors end a file with Ctrl-Z.
    line.split_ascii_whitespace().next().filter(|word| !word.starts_with(['#', '\x1A']))
}

/// The fields of a row that are still to be read. Each method takes the field's name, for its messages.
pub(super) struct Fields<'a> {
    line: usize,
    words: SplitAsciiWhitespace<'a>,
    warnings: &'a mut Vec<Fault>,
    early_end: EarlyEnd,
}

/// What it means if a row ends before a field.
#[derive(Clone, Copy, PartialEq, Eq)]
enum EarlyEnd {
    Fails,
    Warns,
    Reported,
}

impl<'a> Fields<'a> {
    /// The fields that follow the row code.
    pub(super) fn new(line: usize, text: &'a str, warnings: &'a mut Vec<Fault>) -> Self {
        let mut words = text.split_ascii_whitespace();
        words.next();
        Self { line, words, warnings, early_end: EarlyEnd::Fails }
    }

    pub(super) fn line(&self) -> usize {
        self.line
    }

    pub(super) fn fault(&self, cause: String) -> Fault {
        Fault { line: self.line, cause }
    }

    pub(super) fn warn(&mut self, cause: String) {
        self.warnings.push(self.fault(cause));
    }

    /// Passes on a warning about an earlier row.
    pub(super) fn warn_of(&mut self, fault: Option<Fault>) {
        self.warnings.extend(fault);
    }

    /// The next word, unless the row ends or a comment starts.
    pub(super) fn optional(&mut self) -> Option<&'a str> {
        self.words.next().filter(|word| !word.starts_with('#'))
    }

    /// Says that the shape is known by now. Fields that the row lacks from here on are read as 0, with a warning.
    pub(super) fn allow_early_end(&mut self) {
        self.early_end = EarlyEnd::Warns;
    }

    pub(super) fn word(&mut self, name: &str) -> Result<&'a str, Fault> {
        match (self.words.next(), self.early_end) {
            (Some(word), _) => return Ok(word),
            (None, EarlyEnd::Fails) => return Err(self.fault(format!("the row ends before the {name}"))),
            (None, EarlyEnd::Warns) => self.warn(format!("the row ends before the {name}; the rest is taken as 0")),
            (None, EarlyEnd::Reported) => {}
        }
        self.early_end = EarlyEnd::Reported;
        Ok("0")
    }

    /// The last number before a name. If the row lacks it, it is `usual`, with a warning.
    pub(super) fn number_or(&mut self, name: &str, usual: f64) -> f64 {
        self.number(name).unwrap_or_else(|fault| {
            self.warn(format!("{}; it is taken as {usual}", fault.cause));
            usual
        })
    }

    pub(super) fn number(&mut self, name: &str) -> Result<f64, Fault> {
        let word = self.word(name)?;
        let number = word.parse().ok().filter(|number: &f64| number.is_finite());
        number.ok_or_else(|| self.fault(format!("the {name} is {}, not a number", quoted(word))))
    }

    fn bounded(&mut self, name: &str, [least, most]: [f64; 2]) -> Result<f64, Fault> {
        match self.number(name)? {
            number if (least..=most).contains(&number) => Ok(number),
            number => Err(self.fault(format!("the {name} is {number:?}, not from {least:.0} to {most:.0}"))),
        }
    }

    /// A length in metres, which the row gives in units of `unit` metres.
    pub(super) fn length(&mut self, name: &str, unit: f64) -> Result<f64, Fault> {
        Ok(self.bounded(name, [0.0, MAX_DIMENSION / unit])? * unit)
    }

    /// A displacement or overrun, in metres. Published data has negative ones, which are read as 0.
    pub(super) fn extension(&mut self, name: &str) -> Result<f64, Fault> {
        let metres = self.bounded(name, [-MAX_DIMENSION, MAX_DIMENSION])?;
        if metres < 0.0 {
            self.warn(format!("the {name} of {metres} m is taken as 0"));
        }
        Ok(metres.max(0.0))
    }

    pub(super) fn heading(&mut self) -> Result<f64, Fault> {
        Ok(self.number("heading")?.rem_euclid(360.0))
    }

    pub(super) fn place(&mut self) -> Result<LonLat, Fault> {
        let lat = self.bounded("latitude", [-90.0, 90.0])?;
        // Curves and runways that cross 180 are sometimes written with longitudes just past it.
        Ok(LonLat::new(self.bounded("longitude", [-181.0, 181.0])?, lat))
    }

    pub(super) fn flag(&mut self, name: &str) -> Result<bool, Fault> {
        Ok(self.number(name)? != 0.0)
    }

    /// Whether a shape is large enough to build. Warns if not.
    pub(super) fn has_size(&mut self, length: f64, width: f64) -> bool {
        let is_enough = length.min(width) >= MIN_SIZE;
        if !is_enough {
            self.warn(format!("left out, since it measures {length:.2} by {width:.2} m"));
        }
        is_enough
    }

    /// What a code means. An unknown one gives a warning and is read as `fallback`.
    pub(super) fn code<T>(&mut self, name: &str, meaning: fn(u32) -> Option<T>, fallback: T) -> Result<T, Fault> {
        let number = self.number(name)?;
        let known = (number >= 0.0 && number.fract() == 0.0).then(|| meaning(number as u32)).flatten();
        Ok(known.unwrap_or_else(|| {
            self.warn(format!("unknown {name} code {number}"));
            fallback
        }))
    }

    /// A code in which 0 means none, and 1, 2, ... select from `meanings`.
    pub(super) fn choice<T: Copy>(&mut self, name: &str, meanings: &[T]) -> Result<Option<T>, Fault> {
        let number = self.number(name)?;
        let chosen = (1..).zip(meanings).find(|&(code, _)| f64::from(code) == number).map(|(_, &meaning)| meaning);
        if chosen.is_none() && number != 0.0 {
            self.warn(format!("unknown {name} code {number}"));
        }
        Ok(chosen)
    }
}

/// A word of the input, short enough for a message.
pub(super) fn quoted(word: &str) -> String {
    format!("{:?}", word.chars().take(40).collect::<String>())
}
