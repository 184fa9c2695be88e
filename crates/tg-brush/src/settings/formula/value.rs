//! The values of a formula, and the operators between them.

use std::cmp::Ordering;
use std::sync::Arc;

use super::maths;

#[derive(Clone, Debug)]
pub(super) enum CellValue {
    Number(f64),
    Text(Arc<str>),
    Boolean(bool),
}

/// Why an expression has no value.
#[derive(Debug, thiserror::Error)]
pub(super) enum NoValue {
    #[error("division by zero")]
    DivisionByZero,
    #[error("{0} is undefined or too large")]
    Undefined(String),
    #[error("it is the text {0:?}")]
    Text(Arc<str>),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Operator {
    Equal,
    Unequal,
    Less,
    Greater,
    AtMost,
    AtLeast,
    Join,
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
}

impl CellValue {
    pub(super) fn number(&self) -> Result<f64, NoValue> {
        match self {
            Self::Number(number) => Ok(*number),
            Self::Boolean(truth) => Ok(f64::from(*truth)),
            Self::Text(text) => {
                text.trim().parse().ok().filter(|number: &f64| number.is_finite()).ok_or(NoValue::Text(text.clone()))
            }
        }
    }

    fn text(&self) -> String {
        match self {
            Self::Number(number) => (number + 0.0).to_string(),
            Self::Text(text) => text.to_string(),
            Self::Boolean(truth) => truth.to_string().to_uppercase(),
        }
    }

    /// As in a spreadsheet, numbers agree to 15 digits, case does not count, and number < text < boolean.
    fn compare(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Number(a), Self::Number(b)) if maths::agree(*a, *b) => Ordering::Equal,
            (Self::Number(a), Self::Number(b)) => a.total_cmp(b),
            (Self::Text(a), Self::Text(b)) => a.to_lowercase().cmp(&b.to_lowercase()),
            (Self::Boolean(a), Self::Boolean(b)) => a.cmp(b),
            (Self::Number(_), _) | (_, Self::Boolean(_)) => Ordering::Less,
            (Self::Boolean(_), _) | (_, Self::Number(_)) => Ordering::Greater,
        }
    }
}

impl Operator {
    pub(super) fn apply(self, left: &CellValue, right: &CellValue) -> Result<CellValue, NoValue> {
        let comparison = |holds: fn(Ordering) -> bool| Ok(CellValue::Boolean(holds(left.compare(right))));
        match self {
            Self::Equal => comparison(Ordering::is_eq),
            Self::Unequal => comparison(Ordering::is_ne),
            Self::Less => comparison(Ordering::is_lt),
            Self::Greater => comparison(Ordering::is_gt),
            Self::AtMost => comparison(Ordering::is_le),
            Self::AtLeast => comparison(Ordering::is_ge),
            Self::Join => Ok(CellValue::Text((left.text() + &right.text()).into())),
            Self::Add => arithmetic(left, '+', right, |a, b| a + b),
            Self::Subtract => arithmetic(left, '-', right, |a, b| a - b),
            Self::Multiply => arithmetic(left, '*', right, |a, b| a * b),
            Self::Divide if right.number()? == 0.0 => Err(NoValue::DivisionByZero),
            Self::Divide => arithmetic(left, '/', right, |a, b| a / b),
            Self::Power => arithmetic(left, '^', right, maths::power),
        }
    }
}

fn arithmetic(
    left: &CellValue,
    symbol: char,
    right: &CellValue,
    operation: impl Fn(f64, f64) -> f64,
) -> Result<CellValue, NoValue> {
    let (a, b) = (left.number()?, right.number()?);
    finite(operation(a, b), || format!("{a:?} {symbol} {b:?}"))
}

/// `number` as a value, or else a fault that quotes how it came about.
pub(super) fn finite(number: f64, origin: impl FnOnce() -> String) -> Result<CellValue, NoValue> {
    if number.is_finite() { Ok(CellValue::Number(number)) } else { Err(NoValue::Undefined(origin())) }
}
