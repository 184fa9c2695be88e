//! The polygons that cover one face: which of them shows, and whether it is on land.

use tg_core::polygon::{Layering, Role};

use crate::area::{Area, Shore};
use crate::input::Class;

/// A polygon, as far as the choice depends on it.
#[derive(Clone, Copy)]
pub(super) struct Claim {
    pub(super) area: Area,
    pub(super) layering: Layering,
    /// An airport is land, whatever a coastline or a cut says.
    pub(super) is_airport: bool,
}

/// What holds for all faces of a tile.
#[derive(Clone, Copy)]
pub(super) struct Backdrop {
    /// What shows on sea, and on land, where no polygon does.
    pub(super) sea: Area,
    pub(super) land: Area,
    pub(super) ignores_landmass: bool,
    pub(super) is_all_land: bool,
    /// Whether the elevation decides what no polygon does.
    pub(super) infers_land: bool,
}

impl Backdrop {
    /// The area of a face. `claims` are in the order in which they win; `is_dry` is whether the ground is above 0,
    /// if there is elevation data.
    pub(super) fn owner(&self, claims: impl Iterator<Item = Claim> + Clone, is_dry: Option<bool>) -> Area {
        let level_of = |claims: &mut dyn Iterator<Item = Claim>, role| {
            claims.filter(|claim| claim.layering.role == Some(role)).map(|claim| claim.layering.level).max()
        };
        let cut = level_of(&mut claims.clone(), Role::Cut);
        let claims = claims.filter(|claim| claim.is_airport || Some(claim.layering.level) > cut);
        let has = |role| claims.clone().any(|claim| claim.layering.role == Some(role));
        let (is_ashore, offshore) = (has(Role::Coastline), level_of(&mut claims.clone(), Role::Offshore));
        let is_certain = is_ashore || (self.is_all_land && cut.is_none());

        let is_island = claims.clone().any(|claim| claim.area.class == Class::Island);
        let showing = claims.clone().filter(|claim| match claim.layering.role {
            Some(Role::Offshore | Role::Inland | Role::Cut) => false,
            Some(Role::Sea) if is_certain => false,
            _ => !(is_island && matches!(claim.area.class, Class::Lake | Class::Sea)),
        });
        // A lake or a river continues under a bridge.
        let mut strips = showing.clone().take_while(|claim| claim.area.class.is_levelled());
        let is_on_river = strips.any(|claim| claim.area.is_on_river);
        let ground = showing.clone().find(|claim| !claim.area.class.is_levelled());
        let shown = |backdrop: Area, shore: Shore, is_masked: bool| {
            let lake = ground.and_then(|claim| claim.area.lake);
            showing.clone().next().map_or(Area { shore, ..backdrop }, |top| Area {
                lake,
                is_on_river,
                is_masked,
                shore,
                ..top.area
            })
        };
        let land_cover = showing.clone().filter(|claim| claim.area.class == Class::Land);
        let is_above_coastline = |claim: Claim| claim.is_airport || Some(claim.layering.level) > offshore;
        if is_certain || land_cover.clone().any(is_above_coastline) {
            let shore = match ground.and_then(|claim| claim.layering.role) {
                Some(Role::SeaOrLake) => Shore::WaterOnLand,
                _ if is_ashore => Shore::Coastline,
                _ => Shore::Settled,
            };
            return shown(self.land, shore, false);
        }
        if let Some(hole) = showing.clone().find(|claim| claim.area.class == Class::Hole) {
            return hole.area;
        }
        // What an extract draws in the sea, such as a marina, is no land: its own coastline is complete there.
        let is_covered = land_cover.clone().any(|claim| Some(claim.layering.level) < offshore);
        let is_inferred = self.infers_land && cut.is_none() && !has(Role::Sea);
        let shore = match offshore {
            Some(_) if is_covered => Shore::OffshoreLand,
            Some(_) if has(Role::SeaOrLake) => Shore::OffshoreWater,
            None if has(Role::SeaOrLake) => Shore::Water,
            Some(_) if is_inferred && is_dry == Some(true) => Shore::OffshoreLand,
            None if has(Role::Inland) && is_dry.is_none() && !has(Role::Sea) => Shore::Settled,
            None if is_inferred && is_dry == Some(true) => Shore::Settled,
            None if is_inferred => Shore::LowGround,
            _ => return shown(self.sea, Shore::Settled, !self.ignores_landmass),
        };
        shown(self.land, shore, false)
    }
}
