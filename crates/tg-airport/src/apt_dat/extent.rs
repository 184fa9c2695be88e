//! Where an airport is and how far it reaches, worked out from its rows alone.

use tg_core::bucket::{Bounds, Bucket};
use tg_core::geodesy::{LonLat, metres_per_degree, wrap_lon};

use super::airport::{Airport, Chain};
use super::fault::{AirportFault, Fault};
use crate::geometry::{Rectangle, distance, edges};

/// No part of an airport may be farther from its centre, in metres. Edwards, the largest, reaches 8 km.
const MAX_RADIUS: f64 = 50_000.0;

/// The most metres of runways, edges and lines in one airport. Chicago O'Hare has about a tenth of this.
const MAX_TOTAL_LENGTH: f64 = 10_000_000.0;

/// A line or fixture that reaches this many metres farther from the centre than all the ground is misplaced.
const STRAY_MARGIN: f64 = 5000.0;

/// A base extends less than this beyond the shapes that it surrounds, in metres.
const BASE_MARGIN: f64 = 70.0;

/// Approach lights, banks with the widest margin, and the samples of the terrain extend less than this beyond the base, in metres.
const SAMPLING_MARGIN: f64 = 1200.0;

#[derive(Clone, Debug)]
pub(crate) struct Extent {
    pub(crate) centre: LonLat,
    /// The bucket that lists the airport and holds its model.
    pub(crate) home: Bucket,
    /// The base lies within this many metres of the centre.
    pub(crate) radius: f64,
    /// Every bucket that it may read or write, by rising index.
    pub(crate) buckets: Vec<Bucket>,
}

impl Extent {
    pub(crate) fn of(airport: &Airport) -> Result<Self, AirportFault> {
        let centre = airport.centre().ok_or(AirportFault::NoGround)?;
        let lines = airport.lines.iter().flat_map(Chain::discs);
        let fixtures = airport.fixtures.iter().map(|fixture| (fixture.place, 0.0));
        let radius = reach(centre, airport.ground_discs().chain(lines).chain(fixtures)) + BASE_MARGIN;
        if radius > MAX_RADIUS {
            return Err(AirportFault::TooWide { km: radius / 1000.0, limit_km: MAX_RADIUS / 1000.0 });
        }
        if airport.length() > MAX_TOTAL_LENGTH {
            return Err(AirportFault::TooLong { limit_km: MAX_TOTAL_LENGTH / 1000.0 });
        }
        let mut buckets = buckets_near(centre, radius * 1.03 + SAMPLING_MARGIN);
        buckets.extend(airport.objects.iter().map(|object| Bucket::containing(object.place)));
        buckets.sort_unstable();
        buckets.dedup();
        Ok(Self { centre, home: Bucket::containing(centre), radius, buckets })
    }
}

/// How many metres from `centre` the farthest of these places lies, each with its radius.
fn reach(centre: LonLat, discs: impl IntoIterator<Item = (LonLat, f64)>) -> f64 {
    let middle = centre.at_height(0.0).to_ecef();
    let far_side = |(place, radius): (LonLat, f64)| (place.at_height(0.0).to_ecef() - middle).length() + radius;
    discs.into_iter().map(far_side).fold(0.0, f64::max)
}

/// The buckets that touch the square which extends `reach` metres each way from `centre`.
fn buckets_near(centre: LonLat, reach: f64) -> Vec<Bucket> {
    let poleward = |metres: f64| (centre.lat.abs() + metres / metres_per_degree(0.0)[1]).min(90.0);
    // Close to a pole the corners of the square are what reaches farthest, in any direction.
    let reach = if poleward(10.0 * reach) < 90.0 { reach * 1.1 } else { reach * 1.5 };
    let high = reach / metres_per_degree(0.0)[1];
    let wide = (reach / metres_per_degree(poleward(reach))[0].abs()).min(180.0);
    let LonLat { lon, lat } = centre;
    Bucket::covering(Bounds { west: lon - wide, south: lat - high, east: lon + wide, north: lat + high })
}

/// The mean position, also across longitude 180.
fn mean(places: impl Iterator<Item = LonLat> + Clone) -> Option<LonLat> {
    let (first, count) = (places.clone().next()?, places.clone().count() as f64);
    let lon = places.clone().map(|place| wrap_lon(place.lon, first.lon)).sum::<f64>() / count;
    Some(LonLat::new(lon, places.map(|place| place.lat).sum::<f64>() / count))
}

impl Chain {
    /// Discs, as centre and radius, whose convex hull holds the chain.
    fn discs(&self) -> impl Iterator<Item = (LonLat, f64)> {
        self.nodes.iter().map(|node| (node.place, node.control.map_or(0.0, |control| distance(node.place, control))))
    }
}

impl Airport {
    /// Leaves out the lines and fixtures that lie far from its ground, each with a warning.
    pub(crate) fn drop_strays(&mut self, warnings: &mut Vec<Fault>) {
        let Some(centre) = self.centre() else { return };
        let limit = (reach(centre, self.ground_discs()) + STRAY_MARGIN).min(MAX_RADIUS - BASE_MARGIN);
        let mut is_near = |line: usize, metres: f64| {
            if metres > limit {
                let cause = format!("left out, since it reaches {:.0} km from the airport's centre", metres / 1000.0);
                warnings.push(Fault { line, cause });
            }
            metres <= limit
        };
        self.lines.retain(|chain| is_near(chain.line, reach(centre, chain.discs())));
        self.fixtures.retain(|fixture| is_near(fixture.line, distance(centre, fixture.place)));
    }

    /// The runway ends and helipads, by which it is selected; without any, the places of its other ground.
    pub(crate) fn landmarks(&self) -> Vec<LonLat> {
        let mut places: Vec<_> = self.runways.iter().flat_map(|runway| &runway.ends).map(|end| end.place).collect();
        places.extend(self.water_runways.iter().flat_map(|runway| runway.ends));
        places.extend(self.helipads.iter().map(|helipad| helipad.rectangle.centre));
        if places.is_empty() {
            places.extend(self.taxiways.iter().map(|taxiway| taxiway.rectangle.centre));
            places.extend(self.rings().flat_map(|ring| &ring.nodes).map(|node| node.place));
        }
        places
    }

    fn centre(&self) -> Option<LonLat> {
        let runways = self.runways.iter().filter_map(|runway| mean(runway.ends.iter().map(|end| end.place)));
        mean(runways.chain(self.helipads.iter().map(|helipad| helipad.rectangle.centre)))
            .or_else(|| mean(self.landmarks().into_iter()))
    }

    fn rings(&self) -> impl Iterator<Item = &Chain> {
        self.pavements.iter().flat_map(|pavement| &pavement.rings).chain(self.boundaries.iter().flatten())
    }

    fn rectangles(&self) -> impl Iterator<Item = Rectangle> {
        let helipads = self.helipads.iter().map(|helipad| helipad.rectangle);
        helipads.chain(self.taxiways.iter().map(|taxiway| taxiway.rectangle))
    }

    /// Discs, as centre and radius, whose convex hull holds every shape but the lines.
    fn ground_discs(&self) -> impl Iterator<Item = (LonLat, f64)> {
        let runways = self.runways.iter().flat_map(|runway| {
            let side = runway.width + runway.shoulder.and_then(|shoulder| shoulder.width).unwrap_or(0.0);
            runway.ends.iter().map(move |end| (end.place, end.overrun + side))
        });
        let water = self.water_runways.iter().flat_map(|runway| runway.ends.map(|end| (end, runway.width)));
        let rectangles = self.rectangles().map(|shape| (shape.centre, 0.75 * libm::hypot(shape.length, shape.width)));
        runways.chain(water).chain(rectangles).chain(self.rings().flat_map(Chain::discs))
    }

    /// The rough length of all edges, paint and lights. It is limited so that a small file cannot cause endless work.
    fn length(&self) -> f64 {
        let runways = self.runways.iter().map(|runway| {
            let [near, far] = &runway.ends;
            distance(near.place, far.place) + runway.width + near.overrun + far.overrun
        });
        let rectangles = self.rectangles().map(|shape| shape.length + shape.width);
        let spans = self.rings().chain(&self.lines).flat_map(|chain| edges(&chain.nodes)).map(|(from, to)| {
            distance(from.place, to.place) + from.control.map_or(0.0, |control| 2.0 * distance(from.place, control))
        });
        runways.chain(rectangles).chain(spans).sum()
    }
}
