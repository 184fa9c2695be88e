//! What the features of a rule say of land and sea, or of the ground.

use serde::Deserialize;
use tg_core::polygon::Role;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum RuleRole {
    /// Lines with the land on their left.
    Coastline,
    Sea,
    SeaOrLake,
    Cut,
    /// Lines along which the ground drops. They stay lines.
    Cliff,
}

impl RuleRole {
    /// The role of the polygons that the rule makes, if it makes any.
    pub(super) fn of_polygons(self) -> Option<Role> {
        match self {
            Self::Coastline => Some(Role::Coastline),
            Self::Sea => Some(Role::Sea),
            Self::SeaOrLake => Some(Role::SeaOrLake),
            Self::Cut => Some(Role::Cut),
            Self::Cliff => None,
        }
    }
}
