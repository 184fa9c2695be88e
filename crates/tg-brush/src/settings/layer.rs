//! The layers of a blended Quake 3 terrain.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use super::error::SettingError;
use crate::Error;

/// A texture of a blended ground, and where it lies. A later layer covers an earlier one.
///
/// ```
/// use tg_brush::BlendLayer;
///
/// let snow: BlendLayer = "base/snow,height=200..,slope=..30".parse()?;
/// assert_eq!(snow.to_string(), "base/snow,height=200..,slope=..30");
/// # Ok::<(), tg_brush::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct BlendLayer {
    pub(crate) texture: String,
    height: RangeInclusive<f64>,
    /// In degrees.
    slope: RangeInclusive<f64>,
}

const ANY: RangeInclusive<f64> = f64::NEG_INFINITY..=f64::INFINITY;

impl BlendLayer {
    pub(super) fn parse(text: &str) -> Result<Self, SettingError> {
        let mut parts = text.split(',').map(str::trim);
        let texture = parts.next().filter(|name| !name.is_empty() && !name.contains('='));
        let wrong = || SettingError::BlendLayer(text.into());
        let mut layer = Self { texture: texture.ok_or_else(wrong)?.into(), height: ANY, slope: ANY };
        for condition in parts {
            let (name, limits) = condition.split_once('=').ok_or_else(wrong)?;
            let slot = match name.trim().to_ascii_lowercase().as_str() {
                "height" if layer.height == ANY => &mut layer.height,
                "slope" if layer.slope == ANY => &mut layer.slope,
                _ => return Err(wrong()),
            };
            *slot = range(limits).ok_or_else(wrong)?;
        }
        Ok(layer)
    }

    pub(crate) fn covers(&self, height: f64, slope: f64) -> bool {
        self.height.contains(&height) && self.slope.contains(&slope)
    }

    pub(super) fn has_conditions(&self) -> bool {
        self.height != ANY || self.slope != ANY
    }

    pub(super) fn is_for_slopes(&self) -> bool {
        *self.slope.start() > 0.0
    }
}

/// `MIN..MAX`, where either may be left out.
fn range(text: &str) -> Option<RangeInclusive<f64>> {
    let end = |text: &str, open: f64| match text.trim() {
        "" => Some(open),
        digits => digits.parse().ok().filter(|number: &f64| number.is_finite()),
    };
    let (min, max) = text.split_once("..")?;
    Some(end(min, *ANY.start())?..=end(max, *ANY.end())?).filter(|range| !range.is_empty())
}

impl FromStr for BlendLayer {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Ok(Self::parse(text)?)
    }
}

impl fmt::Display for BlendLayer {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let end = |at: &f64| if at.is_finite() { at.to_string() } else { String::new() };
        formatter.write_str(&self.texture)?;
        for (name, range) in [("height", &self.height), ("slope", &self.slope)] {
            if *range != ANY {
                write!(formatter, ",{name}={}..{}", end(range.start()), end(range.end()))?;
            }
        }
        Ok(())
    }
}
