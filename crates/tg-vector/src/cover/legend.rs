//! The values of the land cover products that have a shipped table.

use std::fmt;

use super::cells::CoverClass;

const WORLDCOVER: [CoverClass; 11] = [10, 20, 30, 40, 50, 60, 70, 80, 90, 95, 100];

const NLCD: [CoverClass; 20] = [11, 12, 21, 22, 23, 24, 31, 41, 42, 43, 51, 52, 71, 72, 73, 74, 81, 82, 90, 95];

/// CORINE's raster numbers these codes from 1.
const CORINE: [CoverClass; 44] = [
    111, 112, 121, 122, 123, 124, 131, 132, 133, 141, 142, 211, 212, 213, 221, 222, 223, 231, 241, 242, 243, 244, 311,
    312, 313, 321, 322, 323, 324, 331, 332, 333, 334, 335, 411, 412, 421, 422, 423, 511, 512, 521, 522, 523,
];

/// What the values of a raster mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Legend {
    /// ESA WorldCover.
    WorldCover,
    /// CORINE Land Cover, as 1 to 44 or as codes of three digits.
    Corine,
    /// The National Land Cover Database of the United States.
    Nlcd,
}

impl Legend {
    /// Every legend.
    pub const ALL: &[Self] = &[Self::WorldCover, Self::Corine, Self::Nlcd];

    /// The name of its shipped table.
    pub fn table(self) -> &'static str {
        match self {
            Self::WorldCover => "worldcover",
            Self::Corine => "corine",
            Self::Nlcd => "nlcd",
        }
    }

    /// Whether `class` is one of its classes, or one of its marks for no data.
    pub fn knows(self, class: CoverClass) -> bool {
        let marks: &[CoverClass] = match self {
            Self::WorldCover => &[0, 255],
            Self::Corine => &[0, 48, 49, 50, 128, 255, 990, 995, 999],
            Self::Nlcd => &[0, 250, 255],
        };
        self.classes().contains(&class) || marks.contains(&class) || (self == Self::Corine && class <= 44)
    }

    fn classes(self) -> &'static [CoverClass] {
        match self {
            Self::WorldCover => &WORLDCOVER,
            Self::Corine => &CORINE,
            Self::Nlcd => &NLCD,
        }
    }
}

impl fmt::Display for Legend {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::WorldCover => "ESA WorldCover",
            Self::Corine => "CORINE",
            Self::Nlcd => "NLCD",
        })
    }
}

/// The code of three digits that a value of a CORINE raster stands for.
pub(super) fn corine_code(class: CoverClass) -> Option<CoverClass> {
    CORINE.get(usize::from(class).wrapping_sub(1)).copied().or(CORINE.contains(&class).then_some(class))
}
