//! The base, which is the airport's own ground; the graded part of it; and the wider clearing around it.

use super::curve::{self, Lines};
use super::patches::{Strip, helipad_shoulder_width};
use super::stripes;
use crate::apt_dat::airport::{Airport, Covering, Helipad};
use crate::geometry::{Measured, Projection, Rectangle, Region, Xy};
use crate::settings::Margin;

/// How many metres the base and the clearing extend beyond a pavement, outlying paint or a runway's side.
const OPEN_MARGINS: [f64; 2] = [20.0, 50.0];
/// The same beyond the end of a runway.
const END_MARGINS: [f64; 2] = [20.0, 180.0];
/// The same beyond a boundary, and beyond whatever sticks out of it.
const FENCED_MARGINS: [f64; 2] = [2.0, 5.0];

/// Grass between pavements is graded like them where it is narrower than this, in metres.
const WIDEST_GRADED_GAP: f64 = 100.0;

/// Gaps between parts of a base that are narrower than this, in metres, are closed.
const NARROWEST_GAP: f64 = 1.0;
/// The outline of a base has no shorter edge, in metres.
const SHORTEST_EDGE: f64 = 0.3;

#[derive(Clone, Copy)]
enum Zone {
    Base,
    Clearing,
}

/// What sets the width of the base and the clearing.
#[derive(Clone, Copy)]
enum Margins {
    /// The airport has no boundary.
    Open,
    /// The same metres around everything: close to a boundary, or as the user asks.
    Even([f64; 2]),
}

impl Margins {
    fn new(is_fenced: bool, margin: Option<Margin>) -> Self {
        let usual = if is_fenced { FENCED_MARGINS } else { OPEN_MARGINS };
        match margin.map(Margin::metres) {
            Some(metres) => Self::Even([metres, metres + usual[1] - usual[0]]),
            None if is_fenced => Self::Even(usual),
            None => Self::Open,
        }
    }

    fn around_areas(self) -> [f64; 2] {
        match self {
            Self::Open => OPEN_MARGINS,
            Self::Even(metres) => metres,
        }
    }
}

pub(crate) struct Footprint<'a> {
    airport: &'a Airport,
    projection: &'a Projection,
    is_fenced: bool,
    margins: Margins,
    /// Boundaries, pavements, taxiways and outlying paint, grown by the base's margin.
    areas: Region,
    base: Region,
}

impl<'a> Footprint<'a> {
    pub(crate) fn new(airport: &'a Airport, projection: &'a Projection, margin: Option<Margin>) -> Self {
        let area = |chains| Region::roughly(&curve::rings(chains, projection));
        let mut areas: Vec<_> = airport.boundaries.iter().map(|rings| area(rings)).collect();
        let is_fenced = !areas.iter().all(Region::is_empty);
        let margins = Margins::new(is_fenced, margin);
        let pavements = airport.pavements.iter().filter(|pavement| pavement.covering != Covering::Transparent);
        areas.extend(pavements.map(|pavement| area(&pavement.rings)));
        let taxiways = airport.taxiways.iter().filter(|taxiway| taxiway.covering != Covering::Transparent);
        areas.extend(taxiways.map(|taxiway| Region::simple(&projection.corners(taxiway.rectangle))));
        let [margin, _] = margins.around_areas();
        let mut footprint =
            Self { airport, projection, is_fenced, margins, areas: Region::default(), base: Region::default() };
        footprint.cover(Region::from_iter(areas).grown(margin));
        let stray_paint = stripes::beyond(&footprint.base, &Lines::of(airport, projection).paint);
        if !stray_paint.is_empty() {
            footprint.cover(stray_paint.grown(margin));
        }
        footprint
    }

    /// Makes `area` a part of the base.
    fn cover(&mut self, area: Region) {
        self.areas = Region::from_iter([std::mem::take(&mut self.areas), area]);
        self.base = self
            .rectangles(Zone::Base, self.margins)
            .chain([self.areas.clone()])
            .collect::<Region>()
            .solid(NARROWEST_GAP);
    }

    /// The base, with its holes filled.
    pub(crate) fn base(&self) -> Region {
        self.base.clone()
    }

    pub(crate) fn base_rings(&self) -> Vec<Vec<Xy>> {
        self.base.rings().map(without_short_edges).filter(|ring| ring.len() >= 3).collect()
    }

    /// The ground that lies on the smooth surface. Without a boundary that is the whole base.
    pub(crate) fn graded(&self) -> Region {
        let Self { airport, projection, .. } = *self;
        if !self.is_fenced {
            return self.base.grown(NARROWEST_GAP);
        }
        // Transparent pavements count, since aircraft taxi on them.
        let pavements =
            airport.pavements.iter().map(|pavement| Region::roughly(&curve::rings(&pavement.rings, projection)));
        let taxiways = airport.taxiways.iter().map(|taxiway| Region::simple(&projection.corners(taxiway.rectangle)));
        let closing = WIDEST_GRADED_GAP / 2.0;
        let areas = pavements.chain(taxiways).collect::<Region>().grown(OPEN_MARGINS[0] + closing);
        let rectangles = self.rectangles(Zone::Base, Margins::Open).collect::<Region>().grown(closing);
        Region::from_iter([areas, rectangles]).grown(-closing)
    }

    pub(crate) fn clearing(&self) -> Region {
        let [base, clearing] = self.margins.around_areas();
        self.rectangles(Zone::Clearing, self.margins)
            .chain([self.areas.grown(clearing - base)])
            .collect::<Region>()
            .merged()
    }

    /// The rectangles around runways and helipads.
    fn rectangles(&self, zone: Zone, margins: Margins) -> impl Iterator<Item = Region> {
        let runways = self
            .airport
            .runways
            .iter()
            .map(move |runway| Self::runway(&Strip::new(runway, self.projection), zone, margins));
        let helipads = self.airport.helipads.iter().map(move |helipad| self.helipad(helipad, zone, margins));
        runways.chain(helipads).map(|corners| Region::simple(&corners))
    }

    fn runway(strip: &Strip, zone: Zone, margins: Margins) -> [Xy; 4] {
        if let Margins::Even(metres) = margins {
            return strip.grown(metres[zone as usize], strip.shoulder_width() + metres[zone as usize]);
        }
        let past_shoulder = strip.shoulder_width() + FENCED_MARGINS[zone as usize];
        let for_shoulder = match (strip.runway.covering, strip.runway.shoulder) {
            (Covering::Paved(_), Some(_)) => 22.0,
            (Covering::Paved(_), None) => 2.0,
            _ => 0.0,
        };
        strip.grown(END_MARGINS[zone as usize], past_shoulder.max(OPEN_MARGINS[zone as usize] + for_shoulder))
    }

    fn helipad(&self, helipad: &Helipad, zone: Zone, margins: Margins) -> [Xy; 4] {
        let (least, share) = match margins {
            Margins::Open => (FENCED_MARGINS[zone as usize], [0.25, 0.5][zone as usize]),
            Margins::Even(metres) => (metres[zone as usize], 0.0),
        };
        let past_shoulder = helipad_shoulder_width(helipad) + least;
        let for_shoulder = if helipad.shoulder.is_some() { 12.0 } else { 2.0 };
        let grown = |size: f64| size + 2.0 * past_shoulder.max(share * (size + for_shoulder));
        let pad = helipad.rectangle;
        self.projection.corners(Rectangle { length: grown(pad.length), width: grown(pad.width), ..pad })
    }
}

fn without_short_edges(mut ring: Vec<Xy>) -> Vec<Xy> {
    let is_short = |from: Xy, to: Xy| (to - from).length() < SHORTEST_EDGE;
    ring.dedup_by(|next, kept| is_short(*kept, *next));
    while ring.len() > 1 && is_short(ring[0], ring[ring.len() - 1]) {
        ring.pop();
    }
    ring
}
