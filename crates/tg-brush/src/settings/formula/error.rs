//! Syntax errors in formulas.

/// A mistake in the text of a formula.
#[derive(Debug, thiserror::Error)]
#[error("column {column}: {fault}")]
pub struct FormulaError {
    column: usize,
    fault: String,
}

impl FormulaError {
    pub(super) fn at(column: usize, fault: impl ToString) -> Self {
        Self { column, fault: fault.to_string() }
    }
}
