//! Taxi routes: nodes in rows 1201, edges in rows 1202, and the zones of those in rows 1204.

use std::collections::BTreeMap;

use tg_core::geodesy::LonLat;

use crate::navdata::row::NavRow;

/// Why aircraft stop at a node.
#[derive(Clone, Copy)]
pub(super) enum Hold {
    Runway,
    Ils,
    PushBack,
}

impl Hold {
    pub(super) fn name(hold: Option<Self>) -> &'static str {
        match hold {
            None => "none",
            Some(Self::Runway) => "normal",
            Some(Self::Ils) => "CAT II/III",
            Some(Self::PushBack) => "PushBack",
        }
    }
}

pub(super) struct TaxiNode {
    pub(super) place: LonLat,
    pub(super) is_on_runway: bool,
    pub(super) hold: Option<Hold>,
}

/// How near an edge is to a runway.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Zone {
    Free,
    Ils,
    /// A clearance is needed to enter it.
    Protected,
    Runway,
}

/// It has no unused node and no repeated arc, of which FlightGear complains. So the roads of row 1206 are left out.
pub(super) struct Routes {
    pub(super) nodes: Vec<TaxiNode>,
    /// The taxiway's name, by the positions in `nodes` from which and to which the arc leads.
    pub(super) arcs: BTreeMap<[usize; 2], String>,
}

impl Routes {
    pub(super) fn read(rows: &[NavRow]) -> Self {
        let id = |row: &NavRow, index: usize| row.word(index).parse::<u64>().ok();
        let nodes = rows.iter().filter(|row| row.code == 1201);
        let places: BTreeMap<u64, LonLat> = nodes.filter_map(|row| id(row, 4).zip(row.place(1))).collect();
        let edges = rows.iter().enumerate().filter(|(_, row)| row.code == 1202).filter_map(|(index, row)| {
            let ends = [id(row, 1)?, id(row, 2)?];
            let is_sound = ends[0] != ends[1] && ends.iter().all(|end| places.contains_key(end));
            is_sound.then(|| (ends, row, zone(row, &rows[index + 1..])))
        });
        let edges: Vec<([u64; 2], &NavRow, Zone)> = edges.collect();

        // The lowest and the highest zone that meet at each node.
        let mut zones: BTreeMap<u64, [Zone; 2]> = BTreeMap::new();
        for (end, zone) in edges.iter().flat_map(|&(ends, _, zone)| ends.map(|end| (end, zone))) {
            let [lowest, highest] = zones.entry(end).or_insert([zone; 2]);
            (*lowest, *highest) = (zone.min(*lowest), zone.max(*highest));
        }
        let node = |(id, &[lowest, highest]): (&u64, &[Zone; 2])| {
            let hold = match (lowest, highest) {
                (Zone::Free | Zone::Ils, Zone::Protected) => Some(Hold::Runway),
                (Zone::Free, Zone::Ils) => Some(Hold::Ils),
                _ => None,
            };
            TaxiNode { place: places[id], is_on_runway: highest == Zone::Runway, hold }
        };
        let positions: BTreeMap<u64, usize> = zones.keys().copied().zip(0..).collect();
        let mut arcs = BTreeMap::new();
        for (ends, row, _) in edges {
            let [from, to] = ends.map(|end| positions[&end]);
            arcs.insert([from, to], row.rest(5));
            if !row.word(3).eq_ignore_ascii_case("oneway") {
                arcs.insert([to, from], row.rest(5));
            }
        }
        Self { nodes: zones.iter().map(node).collect(), arcs }
    }
}

fn zone(edge: &NavRow, following: &[NavRow]) -> Zone {
    if edge.word(4).eq_ignore_ascii_case("runway") {
        return Zone::Runway;
    }
    let zones = following.iter().take_while(|row| row.code == 1204);
    let zones = zones.map(|row| if row.word(1).eq_ignore_ascii_case("ils") { Zone::Ils } else { Zone::Protected });
    zones.max().unwrap_or(Zone::Free)
}
