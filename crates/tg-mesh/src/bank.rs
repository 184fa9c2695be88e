//! Banks: the cut and fill by which the ground returns from a graded area to the terrain.
//!
//! The outline of the area says how far it lies above or below the terrain. That offset fades with the distance from
//! the outline, at a fixed slope. So a bank is as wide as the difference needs, and ends even on a mountainside, where
//! a slope of fixed steepness would never meet the ground.
//!
//! ```
//! use tg_core::lattice::Point;
//! use tg_mesh::bank::{Banks, GradedRing, Station};
//!
//! // A square at 110 m, on a plain at 100 m.
//! let corners = [(0, 0), (90, 0), (90, 90), (0, 90)].map(|(x, y)| Station::new(Point::new(x, y), 110.0, 100.0));
//! let banks = Banks::new(&[GradedRing::new(corners.to_vec())], |point| [point.x as f64, point.y as f64]);
//! assert_eq!([0.0, -25.0, -60.0].map(|x| banks.height([x, 45.0], 100.0).round()), [110.0, 105.0, 100.0]);
//! ```

pub mod file;
mod nodes;
mod ring;

pub use nodes::{BLOCK_CELLS, TOLERANCE, nodes};
pub use ring::{GradedRing, Station};
use serde::{Deserialize, Serialize};

/// What a bank adds to the slope of the terrain, as rise over run.
const SLOPE: f64 = 0.2;

/// No bank is wider, in metres. A greater difference makes it steeper.
const MAX_WIDTH: f64 = 1000.0;

/// The outline is felt at least this many metres away.
const MIN_REACH: f64 = 40.0;

/// Metres beyond the banks in which a tile's edges still follow the ground closely.
const SURROUNDINGS: f64 = 300.0;

/// The ground leaves the outline no more steeply than this, whatever the terrain does.
const EDGE_SLOPE: f64 = 0.5;

/// That limit grows by 1 over this many metres, so that a real cliff beside the area stays one.
const EDGE_WIDTH: f64 = 40.0;

/// A place within this many metres of the outline is on it.
const ON_OUTLINE: f64 = 0.01;

/// This many edges in a row share a bounding box.
const EDGES_PER_STRETCH: usize = 16;

/// So do this many stretches. Most vertices of a tile are far from all of them.
const STRETCHES_PER_GROUP: usize = 16;

/// Metres east and north, on any map of the neighbourhood.
type Xy = [f64; 2];

/// The ground around graded areas.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Banks {
    stretches: Vec<Stretch>,
    group_bounds: Vec<[Xy; 2]>,
    /// The width of the widest bank.
    reach: f64,
}

/// A part of an outline, with the graded area to its left.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Stretch {
    bounds: [Xy; 2],
    edges: Vec<BankEdge>,
    /// That of its widest bank.
    width: f64,
    /// The least and the greatest of its corners.
    heights: [f64; 2],
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct BankEdge {
    ends: [Corner; 2],
    length: f64,
    /// 1 / length², to save a division.
    per_length_squared: f64,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Corner {
    at: Xy,
    height: f64,
    offset: f64,
}

/// The point of an edge that is nearest to a place.
#[derive(Clone, Copy)]
struct Foot {
    distance_squared: f64,
    /// The edge's length times the place's distance to the right of its line.
    facing: f64,
    length: f64,
    height: f64,
    offset: f64,
}

impl Banks {
    /// The banks around `rings`. `project` gives a point in metres.
    pub fn new(rings: &[GradedRing], project: impl Fn(tg_core::lattice::Point) -> Xy) -> Self {
        let mut stretches = Vec::new();
        for GradedRing { stations, .. } in rings {
            let corner = |&Station { point, height, offset }: &Station| Corner { at: project(point), height, offset };
            let closed: Vec<_> = stations.iter().chain(stations.first()).map(corner).collect();
            let starts = (0..stations.len()).step_by(EDGES_PER_STRETCH);
            stretches.extend(
                starts.map(|start| Stretch::new(&closed[start..=stations.len().min(start + EDGES_PER_STRETCH)])),
            );
        }
        let offsets = rings.iter().flat_map(|ring| &ring.stations).map(|station| station.offset);
        let of_group = |group: &[Stretch]| bounds(group.iter().flat_map(|stretch| stretch.bounds));
        let group_bounds = stretches.chunks(STRETCHES_PER_GROUP).map(of_group).collect();
        Self { stretches, group_bounds, reach: offsets.map(width).fold(MIN_REACH, f64::max) }
    }

    /// Whether there is no graded area.
    pub fn is_empty(&self) -> bool {
        self.stretches.is_empty()
    }

    /// How many metres from the outline the banks and their surroundings end.
    pub fn extent(&self) -> f64 {
        self.reach + SURROUNDINGS
    }

    /// Boxes, each from its least to its greatest corner, that together hold the banks.
    pub fn boxes(&self) -> impl Iterator<Item = [Xy; 2]> {
        let grown = |[low, high]: [Xy; 2]| [low.map(|least| least - self.reach), high.map(|most| most + self.reach)];
        self.stretches.iter().map(move |stretch| grown(stretch.bounds))
    }

    /// Whether the box with these two corners may touch the banks or their surroundings.
    pub fn is_near(&self, one: Xy, other: Xy) -> bool {
        self.stretches_within(self.extent(), bounds([one, other])).next().is_some()
    }

    fn stretches_within(&self, metres: f64, [low, high]: [Xy; 2]) -> impl Iterator<Item = &Stretch> + Clone {
        let is_within = move |[least, most]: [Xy; 2]| {
            (0..2).all(|axis| low[axis] - metres <= most[axis] && high[axis] + metres >= least[axis])
        };
        let groups = self.stretches.chunks(STRETCHES_PER_GROUP).zip(&self.group_bounds);
        let near = groups.filter(move |&(_, &bounds)| is_within(bounds)).flat_map(|(group, _)| group);
        near.filter(move |stretch| is_within(stretch.bounds))
    }

    /// Whether `at` is in a graded area.
    pub fn is_graded(&self, at: Xy) -> bool {
        let level = |stretch: &&Stretch| (stretch.bounds[0][1]..=stretch.bounds[1][1]).contains(&at[1]);
        let winding = |edge: &BankEdge| {
            let [from, to] = edge.ends.map(|end| end.at);
            let direction = i32::from(to[1] > at[1]) - i32::from(from[1] > at[1]);
            if f64::from(direction) * cross(minus(to, from), minus(at, from)) > 0.0 { direction } else { 0 }
        };
        let groups = self.stretches.chunks(STRETCHES_PER_GROUP).zip(&self.group_bounds);
        let around = groups.filter(|(_, [low, high])| (low[1]..=high[1]).contains(&at[1])).flat_map(|(group, _)| group);
        around.filter(level).flat_map(|stretch| &stretch.edges).map(winding).sum::<i32>() > 0
    }

    /// The height at `at`, where the terrain is at `terrain`. It lies between that and the heights of the outline.
    ///
    /// Just inside a graded area it is the height of the nearest point of the outline.
    pub fn height(&self, at: Xy, terrain: f64) -> f64 {
        let near = self.stretches_within(self.reach, [at, at]);
        // Most places are beyond the banks of their own part of the outline, which the stretches' boxes can tell.
        let (mut gap_squared, mut widest, mut difference) = (f64::INFINITY, ON_OUTLINE, 0.0_f64);
        near.clone().for_each(|stretch| {
            (gap_squared, widest) = (gap_squared.min(stretch.gap_squared(at)), widest.max(stretch.width));
            difference = difference.max(terrain - stretch.heights[0]).max(stretch.heights[1] - terrain);
        });
        let gap = gap_squared.sqrt();
        if gap >= self.reach || (gap > widest && leeway(gap) > difference && !self.is_graded(at)) {
            return terrain;
        }
        let near = near.filter(|stretch| stretch.gap_squared(at) < self.reach * self.reach);
        let feet = near.flat_map(|stretch| &stretch.edges).filter_map(|edge| Foot::on(edge, at, self.reach));
        let (mut nearest_squared, mut nearest_height, mut sums) = (f64::INFINITY, terrain, [0.0; 3]);
        feet.for_each(|foot| {
            if foot.facing > 0.0 {
                let weight = foot.weight(self.reach);
                sums = [sums[0] + weight, sums[1] + weight * foot.height, sums[2] + weight * foot.offset];
            }
            if foot.distance_squared < nearest_squared {
                (nearest_squared, nearest_height) = (foot.distance_squared, foot.height);
            }
        });
        let distance = nearest_squared.sqrt();
        if distance.is_infinite() {
            return terrain;
        }
        if distance < ON_OUTLINE || sums[0] == 0.0 || self.is_graded(at) {
            return nearest_height;
        }
        // The nearest edge alone would leave a step wherever two edges are equally near.
        let (height, offset) = (sums[1] / sums[0], sums[2] / sums[0]);
        let faded = offset * (1.0 - distance / width(offset)).max(0.0);
        let leeway = leeway(distance);
        (terrain + faded).max(terrain.min(height)).min(terrain.max(height)).max(height - leeway).min(height + leeway)
    }
}

/// How far the ground may lie above or below the outline, `distance` metres from it.
fn leeway(distance: f64) -> f64 {
    distance * (EDGE_SLOPE + distance / EDGE_WIDTH)
}

/// The width of the bank that makes up `offset` metres.
fn width(offset: f64) -> f64 {
    (offset.abs() / SLOPE).min(MAX_WIDTH)
}

impl Stretch {
    fn new(corners: &[Corner]) -> Self {
        let heights = bounds(corners.iter().map(|corner| [corner.height; 2])).map(|[height, _]| height);
        let width = corners.iter().map(|corner| width(corner.offset)).fold(0.0, f64::max);
        let edges = corners.iter().zip(&corners[1..]).map(|(&from, &to)| {
            let along = minus(to.at, from.at);
            BankEdge {
                ends: [from, to],
                length: dot(along, along).sqrt(),
                per_length_squared: dot(along, along).recip(),
            }
        });
        Self { bounds: bounds(corners.iter().map(|corner| corner.at)), edges: edges.collect(), width, heights }
    }

    /// The square of the distance to its bounding box.
    fn gap_squared(&self, at: Xy) -> f64 {
        let [low, high] = self.bounds;
        let gap = [0, 1].map(|axis| (low[axis] - at[axis]).max(at[axis] - high[axis]).max(0.0));
        dot(gap, gap)
    }
}

impl Foot {
    /// `None` if the edge has no length, or is `reach` or more from `at`.
    fn on(edge: &BankEdge, at: Xy, reach: f64) -> Option<Self> {
        let [from, to] = &edge.ends;
        let (along, towards) = (minus(to.at, from.at), minus(at, from.at));
        let share = (dot(along, towards) * edge.per_length_squared).clamp(0.0, 1.0);
        let away = minus(towards, along.map(|part| part * share));
        (dot(away, away) < reach * reach).then(|| Self {
            distance_squared: dot(away, away),
            facing: cross(towards, along),
            length: edge.length,
            height: from.height + (to.height - from.height) * share,
            offset: from.offset + (to.offset - from.offset) * share,
        })
    }

    /// About the angle under which the edge is seen from outside, over its distance. It fades to 0 at `reach`.
    fn weight(self, reach: f64) -> f64 {
        let distance = self.distance_squared.sqrt();
        let (distance, fade) = (distance.max(ON_OUTLINE), reach - distance);
        self.facing * fade * fade / (distance * distance * (distance + self.length))
    }
}

fn bounds(points: impl IntoIterator<Item = Xy>) -> [Xy; 2] {
    points.into_iter().fold([[f64::INFINITY; 2], [f64::NEG_INFINITY; 2]], |[low, high], [x, y]| {
        [[low[0].min(x), low[1].min(y)], [high[0].max(x), high[1].max(y)]]
    })
}

fn minus(one: Xy, other: Xy) -> Xy {
    [one[0] - other[0], one[1] - other[1]]
}

fn dot(one: Xy, other: Xy) -> f64 {
    one[0] * other[0] + one[1] * other[1]
}

fn cross(one: Xy, other: Xy) -> f64 {
    one[0] * other[1] - one[1] * other[0]
}

#[cfg(test)]
mod tests {
    use tg_core::lattice::Point;

    use super::*;

    /// An L of 600 by 600 m with arms 100 m wide, level at `height`.
    fn banks_of_an_l(height: f64, terrain: impl Fn(Xy) -> f64) -> Banks {
        let corners: [[i64; 2]; 7] = [[0, 0], [600, 0], [600, 100], [100, 100], [100, 600], [0, 600], [0, 0]];
        let stations = corners.windows(2).flat_map(|pair| {
            let ([x, y], [to_x, to_y]) = (pair[0], pair[1]);
            let steps = (to_x - x + to_y - y).abs() / 10;
            (0..steps).map(move |step| Point::new(x + (to_x - x) * step / steps, y + (to_y - y) * step / steps))
        });
        let metres = |point: Point| [point.x as f64, point.y as f64];
        Banks::new(
            &[GradedRing::new(stations.map(|at| Station::new(at, height, terrain(metres(at)))).collect())],
            metres,
        )
    }

    #[test]
    fn banks_stay_between_the_area_and_the_terrain_and_have_no_step() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..30 {
            let [east, north, phase] = [(); 3].map(|()| random.f64() * 0.3 - 0.15);
            let terrain = |[x, y]: Xy| east * (x - 300.0) + north * (y - 300.0) + 8.0 * (x / 70.0 + phase * 20.0).sin();
            let level = random.f64() * 60.0 - 30.0;
            let banks = banks_of_an_l(level, terrain);
            let height = |at: Xy| if banks.is_graded(at) { level } else { banks.height(at, terrain(at)) };
            for at in (0..500).map(|_| [(); 2].map(|()| random.f64() * 1200.0 - 300.0)) {
                let (found, natural) = (height(at), terrain(at));
                assert!(found > natural.min(level) - 1e-6 && found < natural.max(level) + 1e-6, "{found} at {at:?}");
                let slope = (height([at[0] + 1.0, at[1]]) - found).hypot(height([at[0], at[1] + 1.0]) - found);
                assert!(slope < 0.9, "{slope} at {at:?}");
            }
            assert_eq!(banks.height([1500.0, 0.0], 7.0), 7.0);
        }
    }

    #[test]
    fn a_mountainside_beside_an_area_keeps_its_shape() {
        let terrain = |[x, _]: Xy| (-x).max(0.0) * 0.9;
        let banks = banks_of_an_l(0.0, terrain);
        assert_eq!(banks.height([-30.0, 300.0], 27.0), 27.0);
        assert!(banks.is_graded([50.0, 300.0]) && !banks.is_graded([300.0, 300.0]));
    }
}
