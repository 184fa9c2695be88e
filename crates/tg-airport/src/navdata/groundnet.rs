//! The ground network: stands and taxi routes. FlightGear ignores both in apt.dat.

mod routes;
mod stands;

use tg_core::geodesy::LonLat;

use self::routes::{Hold, Routes};
use self::stands::Stand;
use super::row::{NavRow, escaped};
use crate::geometry::Projection;

/// A node ahead of a gate counts as this many times as far, since the terminal is usually in the way.
const AHEAD_PENALTY: f64 = 3.0;

/// Stands have the first indices, and nodes the rest.
pub(super) fn file(rows: &[NavRow]) -> Option<String> {
    let (stands, mut routes) = (stands::read(rows), Routes::read(rows));
    if stands.is_empty() && routes.nodes.is_empty() {
        return None;
    }
    let arc = |begin: usize, end: usize, is_push_back: bool, name: &str| {
        let (flag, name) = (u8::from(is_push_back), escaped(name));
        format!("    <arc begin=\"{begin}\" end=\"{end}\" isPushBackRoute=\"{flag}\" name=\"{name}\"/>\n")
    };
    let first_node = stands.len();
    let mut arcs: String =
        routes.arcs.iter().map(|([from, to], name)| arc(first_node + from, first_node + to, false, name)).collect();
    let mut parkings = String::new();
    for (index, stand) in stands.iter().enumerate() {
        let mut push_back = String::new();
        if let Some(entry) = entry_of(stand, &routes) {
            let node = first_node + entry;
            arcs += &(arc(index, node, stand.is_gate, "") + &arc(node, index, stand.is_gate, ""));
            if stand.is_gate {
                push_back = format!(" pushBackRoute=\"{node}\"");
                routes.nodes[entry].hold.get_or_insert(Hold::PushBack);
            }
        }
        let Stand { place, heading, radius, kind, name, airlines, .. } = stand;
        let (place, name, airlines) = (attributes(*place), escaped(name), escaped(airlines));
        parkings += &format!(
            "    <Parking index=\"{index}\" type=\"{kind}\" name=\"{name}\" number=\"\" {place} heading=\"{heading:.2}\" \
             radius=\"{radius}\" airlineCodes=\"{airlines}\"{push_back}/>\n"
        );
    }
    let nodes = routes.nodes.iter().zip(first_node..).map(|(node, index)| {
        let (place, flag, hold) = (attributes(node.place), u8::from(node.is_on_runway), Hold::name(node.hold));
        format!("    <node index=\"{index}\" {place} isOnRunway=\"{flag}\" holdPointType=\"{hold}\"/>\n")
    });
    let (frequencies, nodes) = (frequencies(rows), String::from_iter(nodes));
    Some(format!(
        "<groundnet>\n  <version>1</version>\n  <frequencies>\n{frequencies}  </frequencies>\n  \
         <parkingList>\n{parkings}  </parkingList>\n  <TaxiNodes>\n{nodes}  </TaxiNodes>\n  \
         <TaxiWaySegments>\n{arcs}  </TaxiWaySegments>\n</groundnet>\n"
    ))
}

/// The node by which a stand joins the routes, which apt.dat leaves open: the nearest, and off the runways if any is.
fn entry_of(stand: &Stand, routes: &Routes) -> Option<usize> {
    let (projection, (east, north)) = (Projection::new(stand.place), libm::sincos(stand.heading.to_radians()));
    let costs = routes.nodes.iter().enumerate().map(|(index, node)| {
        let at = projection.project(node.place);
        let is_blocked = stand.is_gate && at.x * east + at.y * north > 0.0;
        (node.is_on_runway, libm::hypot(at.x, at.y) * if is_blocked { AHEAD_PENALTY } else { 1.0 }, index)
    });
    costs.min_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))).map(|(.., index)| index)
}

/// The radios for computer-controlled traffic, in tens of kHz. Version 1130's rows, in kHz, replace the older ones.
fn frequencies(rows: &[NavRow]) -> String {
    const KINDS: [&str; 7] = ["AWOS", "UNICOM", "CLEARANCE", "GROUND", "TOWER", "APPROACH", "APPROACH"];
    let radios = || rows.iter().filter(|row| row.is_radio());
    let (first, divisor) = if radios().any(|row| row.code >= 1050) { (1050, 10.0) } else { (50, 1.0) };
    let element = |row: &NavRow| {
        let kind = KINDS.get(row.code.checked_sub(first)? as usize)?;
        Some(format!("    <{kind}>{}</{kind}>\n", (row.number(1)? / divisor) as u32))
    };
    radios().filter_map(element).collect()
}

/// Degrees and minutes, such as `lat="S35 18.284000"`.
fn attributes(LonLat { lon, lat }: LonLat) -> String {
    let angle = |degrees: f64, [positive, negative]: [char; 2]| {
        // Whole millionths of a minute, so that rounding cannot give 60 minutes.
        let parts = (degrees.abs() * 60e6).round() as u64;
        let (side, minutes) = (if degrees < 0.0 { negative } else { positive }, parts / 1_000_000);
        format!("{side}{:02} {:02}.{:06}", minutes / 60, minutes % 60, parts % 1_000_000)
    };
    format!("lat=\"{}\" lon=\"{}\"", angle(lat, ['N', 'S']), angle(lon, ['E', 'W']))
}
