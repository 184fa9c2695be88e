//! Nodes, ways and relations, whatever the format that they came in.

use std::fmt;

use geo::Coord;

const UNITS_PER_DEGREE: f64 = 1e7;

/// A place in ten-millionths of a degree, as OpenStreetMap keeps it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Location {
    pub(super) lon: i32,
    pub(super) lat: i32,
}

impl Location {
    pub(super) fn nearest(lon: f64, lat: f64) -> Self {
        Self { lon: (lon * UNITS_PER_DEGREE).round() as i32, lat: (lat * UNITS_PER_DEGREE).round() as i32 }
    }

    pub(super) fn degrees(self) -> Coord {
        Coord { x: f64::from(self.lon) / UNITS_PER_DEGREE, y: f64::from(self.lat) / UNITS_PER_DEGREE }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    Node,
    Way,
    Relation,
}

/// Each kind has ids of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct ElementId(pub(super) Kind, pub(super) i64);

impl fmt::Display for ElementId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = match self.0 {
            Kind::Node => "node",
            Kind::Way => "way",
            Kind::Relation => "relation",
        };
        write!(formatter, "{kind} {}", self.1)
    }
}

/// A node of a way. Some files give its place here, and not in a node of its own.
#[derive(Clone, Copy, Debug)]
pub(super) struct WayNode {
    pub(super) id: i64,
    pub(super) location: Option<Location>,
}

#[derive(Clone, Debug)]
pub(super) struct Member {
    pub(super) id: ElementId,
    pub(super) is_inner: bool,
    /// Its nodes, if the file gives them here, as Overpass's `out geom` does.
    pub(super) nodes: Vec<WayNode>,
}

#[derive(Clone, Copy)]
pub(super) struct Tags<'a>(pub(super) &'a [(&'a str, &'a str)]);

impl<'a> Tags<'a> {
    /// The value of a key in any letter case.
    pub(super) fn get(self, key: &str) -> Option<&'a str> {
        self.0.iter().find(|(other, _)| other.eq_ignore_ascii_case(key)).map(|&(_, value)| value)
    }
}

/// Takes the elements of a block, in their order.
pub(super) trait Visitor {
    /// Whether it needs the ways. They are costly to unpack.
    fn wants_ways(&mut self) -> bool {
        true
    }

    fn node(&mut self, id: i64, location: Location, tags: Tags);

    /// `nodes` unpacks the way's nodes.
    fn way(&mut self, id: i64, tags: Tags, nodes: &dyn Fn() -> Vec<WayNode>);

    /// `members` unpacks the relation's members.
    fn relation(&mut self, id: i64, tags: Tags, members: &dyn Fn() -> Vec<Member>);
}
