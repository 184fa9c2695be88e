//! Heights from a formula, read as a spreadsheet reads it.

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

use rayon::prelude::*;
use tg_core::surface::Layout;

use crate::Error;
use evaluate::Scope;
use parser::Expression;

/// A function of `H`, `V` and `radius`. It prints as it was typed.
#[derive(Clone, Debug)]
pub struct Formula {
    text: String,
    expression: Expression,
}

/// A mistake in the text of a formula.
#[derive(Debug, thiserror::Error)]
#[error("column {column}: {fault}")]
pub struct FormulaError {
    column: usize,
    fault: String,
}

impl FormulaError {
    fn at(column: usize, fault: impl ToString) -> Self {
        Self { column, fault: fault.to_string() }
    }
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
    /// The value at each vertex, or the fault at the first that has none. `seed` starts `RAND()`.
    pub(crate) fn heights(&self, layout: Layout, seed: u32) -> Result<Vec<f64>, Error> {
        let columns: Vec<_> = (0..layout.h.cells + 1).into_par_iter().map(|i| self.column(layout, i, seed)).collect();
        Ok(columns.into_iter().collect::<Result<Vec<_>, _>>()?.concat())
    }

    fn column(&self, layout: Layout, i: usize, seed: u32) -> Result<Vec<f64>, Error> {
        // A sequence for each column makes the draws independent of the threads.
        let mut random = fastrand::Rng::with_seed(u64::from(seed) << 32 | i as u64);
        let (h, across) = (layout.h.at(i), layout.h.offset(i) - layout.h.length() / 2.0);
        let height = |j| {
            let (v, up) = (layout.v.at(j), layout.v.offset(j) - layout.v.length() / 2.0);
            let mut scope = Scope { h, v, radius: (across * across + up * up).sqrt(), random: &mut random };
            scope.number(&self.expression).map_err(|fault| Error::NotANumber { h, v, cause: fault.to_string() })
        };
        (0..=layout.v.cells).map(height).collect()
    }
}
