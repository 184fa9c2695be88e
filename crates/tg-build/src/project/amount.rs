//! A number in the project file that must not be negative.

use serde::Deserialize;

/// A finite number that is not negative.
#[derive(Deserialize)]
#[serde(try_from = "f64")]
pub(super) struct Amount(pub(super) f64);

impl TryFrom<f64> for Amount {
    type Error = AmountError;

    fn try_from(number: f64) -> Result<Self, AmountError> {
        if number.is_finite() && number >= 0.0 { Ok(Self(number)) } else { Err(AmountError(number)) }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{0} is not a number of 0 or more")]
pub(super) struct AmountError(f64);
