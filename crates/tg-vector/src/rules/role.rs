//! What the features of a rule say of land and sea.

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
}

impl From<RuleRole> for Role {
    fn from(role: RuleRole) -> Self {
        match role {
            RuleRole::Coastline => Self::Coastline,
            RuleRole::Sea => Self::Sea,
            RuleRole::SeaOrLake => Self::SeaOrLake,
            RuleRole::Cut => Self::Cut,
        }
    }
}
