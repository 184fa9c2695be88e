//! How each kind of value is spelled in a settings file.

use std::path::PathBuf;

use super::Waveform;
use super::ini::uncommented;
use crate::game::SECTIONS;
use crate::{Formula, Game, Plane};

/// A setting that has a form in a file.
pub(super) trait Spelled {
    fn read(&mut self, text: &str) -> Result<(), String>;

    /// `None` if it is not set.
    fn text(&self) -> Option<String>;
}

/// A value of one word, or a list of them. Left blank, it keeps its default.
trait Word: Sized {
    fn parse(text: &str) -> Result<Self, String>;
    fn spell(&self) -> String;
}

impl<Value: Word> Spelled for Value {
    fn read(&mut self, text: &str) -> Result<(), String> {
        match uncommented(text) {
            "" => {}
            word => *self = Value::parse(word)?,
        }
        Ok(())
    }

    fn text(&self) -> Option<String> {
        Some(self.spell())
    }
}

/// A number in decimal, or in hexadecimal as GenSurf writes some.
fn number(text: &str) -> Result<f64, String> {
    let number = match text.strip_prefix("0x").or(text.strip_prefix("0X")) {
        Some(digits) => u32::from_str_radix(digits, 16).ok().map(f64::from),
        None => text.parse().ok().filter(|number: &f64| number.is_finite()),
    };
    let advice = if text.contains(',') { "; write it without a comma, as in 1000 or 2.5" } else { "" };
    number.ok_or_else(|| format!("{text:?} is not a number{advice}"))
}

/// Numbers with commas between them, or else spaces. A mix would hide a decimal comma.
pub(super) fn numbers(text: &str) -> Result<Vec<f64>, String> {
    if text.contains(',') {
        text.split(',').map(|word| number(word.trim())).collect()
    } else {
        text.split_whitespace().map(number).collect()
    }
}

macro_rules! words {
    ($($kind:ty: |$text:ident| $parse:expr, |$value:ident| $spelling:expr;)*) => {$(
        impl Word for $kind {
            fn parse($text: &str) -> Result<Self, String> {
                $parse
            }

            fn spell(&self) -> String {
                let $value = *self;
                $spelling.to_string()
            }
        }
    )*};
}

words! {
    f64: |text| number(text), |value| value;
    u32: |text| whole(text), |value| value;
    usize: |text| whole(text).map(|count| count as usize), |value| value;
    bool: |text| switch(text), |value| u8::from(value);
    Game: |text| text.parse(), |game| SECTIONS[game as usize].0;
    Plane: |text| text.parse(), |plane| plane as u8;
    Waveform: |text| text.parse(), |waveform| waveform as u8;
}

fn whole(text: &str) -> Result<u32, String> {
    let number = number(text)?;
    let whole = number as u32;
    if f64::from(whole) == number { Ok(whole) } else { Err(format!("{text} is not a whole number from 0 up")) }
}

fn switch(text: &str) -> Result<bool, String> {
    match text.to_lowercase().as_str() {
        "true" | "yes" | "on" => Ok(true),
        "false" | "no" | "off" => Ok(false),
        _ => number(text).map(|number| number != 0.0).map_err(|_| format!("{text:?} is neither 0 nor 1")),
    }
}

impl<const COUNT: usize> Word for [f64; COUNT] {
    fn parse(text: &str) -> Result<Self, String> {
        numbers(text)?.try_into().map_err(|found: Vec<f64>| format!("expected {COUNT} numbers, found {}", found.len()))
    }

    fn spell(&self) -> String {
        self.map(|number| number.to_string()).join(",")
    }
}

impl Spelled for Option<String> {
    fn read(&mut self, text: &str) -> Result<(), String> {
        *self = Some(uncommented(text).into());
        Ok(())
    }

    fn text(&self) -> Option<String> {
        self.clone()
    }
}

impl Spelled for Option<PathBuf> {
    fn read(&mut self, text: &str) -> Result<(), String> {
        *self = (!text.is_empty()).then(|| text.replace('\\', "/").into());
        Ok(())
    }

    fn text(&self) -> Option<String> {
        self.as_ref().map(|path| path.display().to_string())
    }
}

impl Spelled for Option<Formula> {
    fn read(&mut self, text: &str) -> Result<(), String> {
        *self = (!text.is_empty()).then(|| text.parse::<Formula>()).transpose().map_err(|fault| fault.to_string())?;
        Ok(())
    }

    fn text(&self) -> Option<String> {
        self.as_ref().map(Formula::to_string)
    }
}
