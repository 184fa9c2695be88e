//! How a polygon lies among those of other sources, and what it says of land and sea.

use std::fmt;

/// Starts the text of a [`Layering`], and gives the version of its form.
const PREFIX: &str = "layer1:";

const ROLE_NAMES: [(Option<Role>, &str); 7] = [
    (None, ""),
    (Some(Role::Coastline), "coastline"),
    (Some(Role::Offshore), "offshore"),
    (Some(Role::Inland), "inland"),
    (Some(Role::Sea), "sea"),
    (Some(Role::SeaOrLake), "sea-or-lake"),
    (Some(Role::Cut), "cut"),
];

/// What a polygon says of land and sea, beyond its area type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// The land side of a coastline. It shows only where nothing else does.
    Coastline,
    /// The sea side of a coastline.
    Offshore,
    /// Probably land: it is on that side of a coastline, but near or past a loose end.
    Inland,
    /// Sea, unless a coastline says otherwise.
    Sea,
    /// Water that the ground must tell as sea or lake.
    SeaOrLake,
    /// Takes away all polygons of its own and lower levels, but for airports.
    Cut,
}

/// Kept as text in [`Polygon::source`](super::Polygon::source). The default is the empty text.
///
/// ```
/// use tg_core::polygon::{Layering, Role};
///
/// let water = Layering::new(2, Some(Role::SeaOrLake));
/// assert_eq!(Layering::parse(&water.to_string()), Some(water));
/// assert_eq!((Layering::parse(""), Layering::parse("KSFO")), (Some(Layering::default()), None));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Layering {
    /// A higher level lies over a lower one, whatever their area types.
    pub level: u16,
    /// `None` for ordinary land cover, water and roads.
    pub role: Option<Role>,
}

impl Layering {
    /// A polygon at this level, with this role.
    pub const fn new(level: u16, role: Option<Role>) -> Self {
        Self { level, role }
    }

    /// `None` for any other source, such as an airport's id.
    pub fn parse(source: &str) -> Option<Self> {
        if source.is_empty() {
            return Some(Self::default());
        }
        let (level, name) = source.strip_prefix(PREFIX)?.split_once(':')?;
        Some(Self::new(level.parse().ok()?, ROLE_NAMES.iter().find(|(_, known)| *known == name)?.0))
    }
}

impl fmt::Display for Layering {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match ROLE_NAMES.iter().find(|(role, _)| *role == self.role) {
            Some((_, name)) if *self != Self::default() => write!(formatter, "{PREFIX}{}:{name}", self.level),
            _ => Ok(()),
        }
    }
}
