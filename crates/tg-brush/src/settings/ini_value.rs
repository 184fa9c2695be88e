//! Parsing and formatting each type of value in a settings file.

use std::path::PathBuf;

use super::choices::{ENCODINGS, LEVELS, choose};
use super::error::ValueError;
use super::game::SECTIONS;
use super::ini::uncommented;
use super::{Encoding, Formula, Game, Level, Plane, Waveform};

/// A setting that can be read from and written to a file.
pub(super) trait IniValue {
    fn read(&mut self, text: &str) -> Result<(), ValueError>;

    /// `None` if it is not set.
    fn text(&self) -> Option<String>;
}

/// A number, a name or a list of numbers. Left blank, it keeps its default.
trait Plain: Sized {
    fn parse(text: &str) -> Result<Self, ValueError>;
    fn format(&self) -> String;
}

impl<Value: Plain> IniValue for Value {
    fn read(&mut self, text: &str) -> Result<(), ValueError> {
        match uncommented(text) {
            "" => {}
            word => *self = Value::parse(word)?,
        }
        Ok(())
    }

    fn text(&self) -> Option<String> {
        Some(self.format())
    }
}

/// A number in decimal, or in hexadecimal as GenSurf writes some.
fn number(text: &str) -> Result<f64, ValueError> {
    let number = match text.strip_prefix("0x").or(text.strip_prefix("0X")) {
        Some(digits) => u32::from_str_radix(digits, 16).ok().map(f64::from),
        None => text.parse().ok().filter(|number: &f64| number.is_finite()),
    };
    number.ok_or_else(|| ValueError::NotANumber(text.into()))
}

/// Numbers with commas between them, or else spaces. A mix would hide a decimal comma.
pub(super) fn numbers(text: &str) -> Result<Vec<f64>, ValueError> {
    if text.contains(',') {
        text.split(',').map(|word| number(word.trim())).collect()
    } else {
        text.split_whitespace().map(number).collect()
    }
}

macro_rules! plain_values {
    ($($kind:ty: |$text:ident| $parse:expr, |$value:ident| $format:expr;)*) => {$(
        impl Plain for $kind {
            fn parse($text: &str) -> Result<Self, ValueError> {
                $parse
            }

            fn format(&self) -> String {
                let $value = *self;
                $format.to_string()
            }
        }
    )*};
}

plain_values! {
    f64: |text| number(text), |value| value;
    u32: |text| whole(text), |value| value;
    usize: |text| whole(text).map(|count| count as usize), |value| value;
    bool: |text| switch(text), |value| u8::from(value);
    Game: |text| Ok(Game::named(text)?), |game| SECTIONS[game as usize].0;
    Plane: |text| Ok(Plane::named(text)?), |plane| plane as u8;
    Level: |text| Ok(choose(text, &LEVELS)?), |level| LEVELS[level as usize].0;
    Encoding: |text| Ok(choose(text, &ENCODINGS)?), |encoding| ENCODINGS[encoding as usize].0;
    Waveform: |text| Ok(Waveform::named(text)?), |waveform| waveform as u8;
}

fn whole(text: &str) -> Result<u32, ValueError> {
    let number = number(text)?;
    let whole = number as u32;
    if f64::from(whole) == number { Ok(whole) } else { Err(ValueError::NotWhole(text.into())) }
}

fn switch(text: &str) -> Result<bool, ValueError> {
    match text.to_lowercase().as_str() {
        "true" | "yes" | "on" => Ok(true),
        "false" | "no" | "off" => Ok(false),
        _ => number(text).map(|number| number != 0.0).map_err(|_| ValueError::NotASwitch(text.into())),
    }
}

impl<const COUNT: usize> Plain for [f64; COUNT] {
    fn parse(text: &str) -> Result<Self, ValueError> {
        numbers(text)?.try_into().map_err(|found: Vec<f64>| ValueError::Count { expected: COUNT, found: found.len() })
    }

    fn format(&self) -> String {
        self.map(|number| number.to_string()).join(",")
    }
}

impl Plain for [usize; 2] {
    fn parse(text: &str) -> Result<Self, ValueError> {
        let (width, height) = text.split_once([',', 'x', 'X']).ok_or(ValueError::Expected("a size such as 512x256"))?;
        Ok([usize::parse(width.trim())?, usize::parse(height.trim())?])
    }

    fn format(&self) -> String {
        format!("{}x{}", self[0], self[1])
    }
}

impl<Value: Plain> IniValue for Option<Value> {
    fn read(&mut self, text: &str) -> Result<(), ValueError> {
        *self = Some(uncommented(text)).filter(|word| !word.is_empty()).map(Value::parse).transpose()?;
        Ok(())
    }

    fn text(&self) -> Option<String> {
        self.as_ref().map(Value::format)
    }
}

impl IniValue for Option<String> {
    fn read(&mut self, text: &str) -> Result<(), ValueError> {
        *self = Some(uncommented(text).into());
        Ok(())
    }

    fn text(&self) -> Option<String> {
        self.clone()
    }
}

impl IniValue for Option<PathBuf> {
    fn read(&mut self, text: &str) -> Result<(), ValueError> {
        *self = (!text.is_empty()).then(|| text.replace('\\', "/").into());
        Ok(())
    }

    fn text(&self) -> Option<String> {
        self.as_ref().map(|path| path.display().to_string())
    }
}

impl IniValue for Option<Formula> {
    fn read(&mut self, text: &str) -> Result<(), ValueError> {
        *self = (!text.is_empty()).then(|| text.parse::<Formula>()).transpose()?;
        Ok(())
    }

    fn text(&self) -> Option<String> {
        self.as_ref().map(Formula::to_string)
    }
}
