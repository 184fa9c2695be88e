//! Deciding between land, lake and sea where the sources disagree or say too little. Each such region is judged whole.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use tg_mesh::{Mesh, Overlay};

use super::regions::Region;
use crate::area::{Area, Owner, Shore};
use crate::geometry::{Scale, centre};
use crate::heights::Elevation;
use crate::input::Class;

/// Land on the sea side of a coastline stays if it has this many times as much shore of its own as it shares with that
/// coastline. It is then an island or a country that the extract lacks, and no overshoot of the land cover.
const OWN_SHORE: f64 = 4.0;

/// Metres. Narrower water between the coastline and the land cover is only their disagreement.
const STRIP_WIDTH: f64 = 40.0;

/// Metres. Open water that is no higher is sea.
const SEA_HEIGHT: f64 = 3.0;

/// Metres that the sea reaches into higher water. Elevation data blurs a steep shore this far.
const SHORE_BLUR: f64 = 150.0;

/// Square metres. Less water than this, above the sea, is no river.
const MIN_RIVER_AREA: f64 = 20_000.0;

/// Metres. Flat water below this, such as the Dead Sea, is a lake. A sea bed is not flat.
const DEPRESSION: f64 = -5.0;

/// Low ground is land if roads and streams cover this share of it or, with no elevation, this many square metres.
const ROAD_SHARE: f64 = 0.001;
const ROAD_AREA: f64 = 5000.0;

pub(super) struct Shores<'a> {
    pub(super) elevation: &'a Elevation,
    pub(super) scale: Scale,
    /// The areas for ground and for running water that no polygon gives.
    pub(super) land: Area,
    pub(super) river: Option<Area>,
    /// Whether a coastline tells of sea in the tile. Roads over low ground are then bridges.
    pub(super) has_offshore: bool,
}

impl Shores<'_> {
    /// Leaves every face [`Shore::Settled`]. Sea is masked.
    pub(super) fn settle(&self, overlay: &mut Overlay<Owner>) {
        for shore in [Shore::OffshoreLand, Shore::OffshoreWater, Shore::Water, Shore::LowGround, Shore::WaterOnLand] {
            let mesh = overlay.mesh();
            let regions = Region::all(mesh, |triangle| mesh.owners[triangle].is_some_and(|area| area.shore == shore));
            let mut verdicts = Vec::new();
            for region in &regions {
                self.judge(mesh, shore, region, &mut verdicts);
            }
            let owners = overlay.owners_mut();
            for (triangle, verdict) in verdicts {
                owners[triangle] = owners[triangle].map(|area| verdict.applied(area));
            }
        }
        overlay.owners_mut().iter_mut().flatten().for_each(|area| area.shore = Shore::Settled);
    }

    fn judge(&self, mesh: &Mesh<Owner>, shore: Shore, region: &Region, verdicts: &mut Vec<(usize, Verdict)>) {
        let border =
            |counts: &dyn Fn(Area) -> bool| region.border(mesh, self.scale, |beyond| beyond.is_some_and(counts));
        let coastline = || border(&|area| matches!(area.shore, Shore::Coastline | Shore::WaterOnLand));
        let area = |counts: fn(Area) -> bool| region.area(mesh, self.scale, counts);
        let verdict = match shore {
            Shore::OffshoreLand => {
                let own_shore = border(&|area| is_sea(area) || area.shore == Shore::OffshoreWater);
                if own_shore >= OWN_SHORE * coastline() { Verdict::Stays } else { Verdict::Sea }
            }
            Shore::OffshoreWater if coastline() > 0.0 => Verdict::Sea,
            Shore::OffshoreWater | Shore::Water => return self.judge_water(mesh, region, verdicts),
            Shore::LowGround => {
                let is_open = region.sides(mesh, self.scale).any(|(beyond, _)| beyond.is_none_or(is_sea));
                let least = if self.elevation.grid().is_some() { ROAD_SHARE * area(|_| true) } else { ROAD_AREA };
                let has_roads = !self.has_offshore && area(|area| area.class.is_levelled()) >= least;
                if is_open && !has_roads { Verdict::Sea } else { Verdict::Stays }
            }
            Shore::WaterOnLand if area(|_| true) < STRIP_WIDTH * border(&is_sea) => {
                let beside = region.sides(mesh, self.scale).filter_map(|(beyond, metres)| Some((beyond?, metres)));
                let land = beside.filter(|(area, _)| area.class == Class::Land && !area.is_masked);
                Verdict::Becomes(land.max_by(|one, other| one.1.total_cmp(&other.1)).map_or(self.land, |side| side.0))
            }
            Shore::WaterOnLand | Shore::Coastline | Shore::Settled => Verdict::Stays,
        };
        verdicts.extend(region.triangles.iter().map(|&triangle| (triangle, verdict)));
    }

    /// Water is sea as far as it is low and open to the sea or the next tile. What flows into that is a river.
    fn judge_water(&self, mesh: &Mesh<Owner>, region: &Region, verdicts: &mut Vec<(usize, Verdict)>) {
        let is_open = |&triangle: &usize| {
            (0..3).any(|side| mesh.neighbour(triangle, side).and_then(|next| mesh.owners[next]).is_none_or(is_sea))
        };
        let is_low = |triangle: usize| {
            let corners = mesh.corners(triangle);
            corners.into_iter().chain([centre(corners)]).any(|point| self.elevation.height_or_sea(point) <= SEA_HEIGHT)
        };
        let mut pending: BinaryHeap<(Reverse<u32>, usize)> = (region.triangles.iter().copied().filter(is_open))
            .filter_map(|triangle| is_low(triangle).then_some((Reverse(0), triangle)))
            .collect();
        if pending.is_empty() || self.lies_in_depression(mesh, region) {
            return verdicts.extend(region.triangles.iter().map(|&triangle| (triangle, Verdict::Stays)));
        }
        let mut above: rustc_hash::FxHashSet<usize> = region.triangles.iter().copied().collect();
        while let Some((Reverse(metres), triangle)) = pending.pop() {
            if !above.remove(&triangle) {
                continue;
            }
            verdicts.push((triangle, Verdict::Sea));
            for next in (0..3).filter_map(|side| mesh.neighbour(triangle, side)).filter(|next| above.contains(next)) {
                let step = self.scale.distance(centre(mesh.corners(triangle)), centre(mesh.corners(next)));
                let reached = if is_low(next) { 0.0 } else { f64::from(metres) + step };
                pending.extend((reached <= SHORE_BLUR).then_some((Reverse(reached as u32), next)));
            }
        }
        for rest in if above.is_empty() { Vec::new() } else { Region::all(mesh, |triangle| above.contains(&triangle)) }
        {
            let verdict = match rest.area(mesh, self.scale, |_| true) < MIN_RIVER_AREA {
                true => Verdict::Sea,
                false => self.river.map_or(Verdict::Stays, Verdict::Becomes),
            };
            verdicts.extend(rest.triangles.into_iter().map(|triangle| (triangle, verdict)));
        }
    }

    fn lies_in_depression(&self, mesh: &Mesh<Owner>, region: &Region) -> bool {
        let sample = |&triangle: &usize| {
            let corners = mesh.corners(triangle);
            (self.elevation.height(centre(corners)), self.scale.area(corners))
        };
        let mut samples: Vec<(f64, f64)> = region.triangles.iter().map(sample).collect();
        samples.sort_by(|one, other| one.0.total_cmp(&other.0));
        let whole: f64 = samples.iter().map(|sample| sample.1).sum();
        let quantile = |share: f64| {
            let mut sum = 0.0;
            samples
                .iter()
                .find(|sample| {
                    sum += sample.1;
                    sum >= share * whole
                })
                .map_or(0.0, |sample| sample.0)
        };
        quantile(0.7) < DEPRESSION && quantile(0.7) - quantile(0.1) <= 1.0
    }
}

#[derive(Clone, Copy)]
enum Verdict {
    /// What the polygons show there is drawn.
    Stays,
    Sea,
    /// The water is something else. A bridge over it stays.
    Becomes(Area),
}

impl Verdict {
    fn applied(self, area: Area) -> Area {
        let area = Area { shore: Shore::Settled, ..area };
        match self {
            Self::Stays => area,
            Self::Sea => Area { is_masked: true, ..area },
            Self::Becomes(other) if area.class.is_levelled() => {
                Area { lake: None, is_on_river: area.is_on_river || other.is_on_river, ..area }
            }
            Self::Becomes(other) => Area { shore: Shore::Settled, ..other },
        }
    }
}

fn is_sea(area: Area) -> bool {
    area.is_masked || area.class == Class::Sea
}
