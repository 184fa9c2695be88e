//! Formulas in Excel's syntax: lexer, parser and evaluator.

mod error;
mod evaluate;
mod functions;
mod lexer;
mod maths;
mod parser;
#[cfg(test)]
mod tests;
mod value;

use std::fmt;
use std::str::FromStr;

use crate::Error;
pub use error::FormulaError;
use evaluate::Scope;
use parser::Expression;

/// A function of `H`, `V` and `radius`. It prints as it was typed.
///
/// ```
/// use tg_brush::Formula;
///
/// assert!("IF(radius < 256, 64, 0)".parse::<Formula>().is_ok());
/// assert_eq!("2*sine(H)".parse::<Formula>().unwrap_err().to_string(), "column 3: unknown function SINE");
/// ```
#[derive(Clone, Debug)]
pub struct Formula {
    text: String,
    expression: Expression,
}

impl FromStr for Formula {
    type Err = FormulaError;

    fn from_str(text: &str) -> Result<Self, FormulaError> {
        let expression = parser::parse(lexer::split(text)?)?;
        // A formula typed over several lines must still fit on one line of a settings file.
        Ok(Self { text: text.replace(char::is_control, " "), expression })
    }
}

impl fmt::Display for Formula {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.text)
    }
}

impl Formula {
    /// The value at one vertex. `RAND()` draws from `random`.
    pub(crate) fn value(&self, [h, v, radius]: [f64; 3], random: &mut fastrand::Rng) -> Result<f64, Error> {
        let value = Scope { h, v, radius, random }.number(&self.expression);
        value.map_err(|fault| Error::NotANumber { h, v, cause: fault.to_string() })
    }
}
