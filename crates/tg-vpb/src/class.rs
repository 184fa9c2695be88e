//! Land classes: CORINE's raster codes, as FlightGear 2024.1 draws them.

use std::fmt;

use serde::Serialize;

/// The material of each class from 1.
const MATERIALS: &str = "Urban SubUrban Industrial Transport Port Airport Gravel Gravel Construction Greenspace \
    Greenspace MixedCrop IrrCrop Rice Vineyard Orchard Olives MixedCropPastureCover MixedCrop ComplexCrop NaturalCrop \
    AgroForest DeciduousBroadCover EvergreenForest MixedForest Grassland Heath Sclerophyllous ShrubCover Sand \
    BareTundraCover HerbTundra Burnt Glacier Marsh Bog SaltMarsh Saline Littoral Watercourse Lake Lagoon Estuary Ocean";

/// The number by which FlightGear chooses the look of ground. It prints with its material.
///
/// ```
/// assert_eq!(tg_vpb::LandClass(41).to_string(), "41 Lake");
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct LandClass(pub u8);

impl LandClass {
    /// Marks ground whose class is yet to be found. No table may give it.
    pub(crate) const UNKNOWN: Self = Self(0);
    pub(crate) const OCEAN: Self = Self(44);

    /// The material that FlightGear draws it with, if it has one.
    pub fn material(self) -> Option<&'static str> {
        let class = if self.0 == 48 { Self::OCEAN } else { self };
        MATERIALS.split_whitespace().nth(usize::from(class.0).checked_sub(1)?)
    }

    /// Whether FlightGear draws it as water.
    pub fn is_water(self) -> bool {
        matches!(self.0, 38..=44 | 48)
    }

    /// Whether FlightGear puts it at 0 m, whatever its height.
    pub fn is_at_sea_level(self) -> bool {
        matches!(self.0, 37..=39 | 42..=44 | 48)
    }

    /// The most alike class that keeps its height.
    pub(crate) fn inland(self) -> Self {
        match self.0 {
            37 => Self(35),
            38 | 39 => Self(30),
            42..=44 | 48 => Self(41),
            _ => self,
        }
    }
}

impl fmt::Display for LandClass {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} {}", self.0, self.material().unwrap_or("unknown"))
    }
}

/// The commonest of four. The earlier wins a tie.
#[inline]
pub(crate) fn commonest([a, b, c, d]: [LandClass; 4]) -> LandClass {
    // No short cuts, so that it compiles to vector code.
    let of_last = if (c == d) & (b != c) { c } else { b };
    if (a == b) | (a == c) | (a == d) | ((b != c) & (b != d) & (c != d)) { a } else { of_last }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_commonest_is_the_first_with_the_highest_count() {
        for code in 0..=255_u8 {
            let four = [0, 2, 4, 6].map(|shift| LandClass(code >> shift & 3));
            let count = |class: &LandClass| four.iter().filter(|&other| other == class).count();
            assert_eq!(Some(commonest(four)), four.into_iter().rev().max_by_key(count), "{four:?}");
        }
    }
}
