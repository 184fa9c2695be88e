//! Windsocks, beacons, towers, signs and buoys, as lines of an object list.

use tg_core::FileError;
use tg_core::geodesy::{LonLat, Position, wrap_lon};
use tg_mesh::bank::Banks;

use crate::apt_dat::airport::{Airport, Object, ObjectKind, WaterRunway};
use crate::elevation::{Dem, DrapedMesh};
use crate::geometry::{Axis, Projection, distance, spaced_round};

const BUOY_SPACING: f64 = 100.0;

const WINDSOCK: &str = "Models/Airport/windsock.xml";
const LIT_WINDSOCK: &str = "Models/Airport/windsock_lit.xml";
const BEACON: &str = "Models/Airport/beacon.xml";
const TOWER: &str = "Models/Airport/tower.xml";
const BUOY: &str = "Models/Maritime/Misc/MarkerBuoy.ac";

/// FlightGear does not ship it, but TerraGear and earlier releases listed it.
const FORMER_BUOY: &str = "Models/Airport/water_rw_buoy.xml";

/// Whether a line of an object list is of a kind that [`lines`] makes.
pub(crate) fn is_airport_line(line: &str) -> bool {
    match line.split_ascii_whitespace().take(2).collect::<Vec<_>>()[..] {
        ["OBJECT_SHARED", model] => [WINDSOCK, LIT_WINDSOCK, BEACON, TOWER, BUOY, FORMER_BUOY].contains(&model),
        ["OBJECT_SIGN", _] => true,
        _ => false,
    }
}

/// Windsocks, beacons, towers, signs and buoys, in that order.
pub(crate) fn lines(
    airport: &Airport,
    draped: &DrapedMesh,
    banks: &Banks,
    dem: &mut Dem,
) -> Result<Vec<String>, FileError> {
    let buoys: Vec<_> = airport.water_runways.iter().flat_map(|runway| buoys(runway, draped.projection)).collect();
    let mut objects: Vec<_> = airport.objects.iter().chain(&buoys).collect();
    objects.sort_by_key(|object| match object.kind {
        ObjectKind::Windsock { .. } => 0,
        ObjectKind::Beacon => 1,
        ObjectKind::Tower => 2,
        ObjectKind::Sign { .. } => 3,
        ObjectKind::Buoy => 4,
    });
    objects.into_iter().map(|object| Ok(line(object, height(object.place, draped, banks, dem)?))).collect()
}

fn buoys(runway: &WaterRunway, projection: &Projection) -> Vec<Object> {
    let (axis, length) = Axis::between(projection.project(runway.ends[0]), projection.project(runway.ends[1]));
    let corners = axis.strip([0.0, length], runway.width);
    let places = spaced_round(&corners, BUOY_SPACING).filter(|_| runway.has_buoys);
    places.map(|at| Object { place: projection.place(at), kind: ObjectKind::Buoy }).collect()
}

fn line(Object { place, kind }: &Object, height: f64) -> String {
    // Adding 0 turns -0 into 0.
    let position =
        format!("{:.6} {:.6} {:.1}", wrap_lon(place.lon, 0.0), place.lat, (height * 10.0).round() / 10.0 + 0.0);
    let model = match kind {
        ObjectKind::Sign { text, heading, size } => {
            return format!("OBJECT_SIGN {text} {position} {:.2} {size}", (360.0 - heading) % 360.0);
        }
        ObjectKind::Windsock { is_lit: false } => WINDSOCK,
        ObjectKind::Windsock { is_lit: true } => LIT_WINDSOCK,
        ObjectKind::Beacon => BEACON,
        ObjectKind::Tower => TOWER,
        ObjectKind::Buoy => BUOY,
    };
    format!("OBJECT_SHARED {model} {position} 0.00")
}

/// The height of what the object will stand on: the airport's mesh, a bank, the terrain or the sea.
fn height(place: LonLat, draped: &DrapedMesh, banks: &Banks, dem: &mut Dem) -> Result<f64, FileError> {
    let (at, terrain) = (draped.projection.project(place), dem.data(place)?.unwrap_or(0.0));
    // The far side of the earth projects to the same east and north.
    if distance(draped.projection.place(at), place) > 1.0 {
        return Ok(terrain);
    }
    Ok(match draped.plan.triangle_at(at) {
        Some(triangle) => Position::from_ecef(draped.on_triangle(triangle, at)).height,
        None => banks.height(at.into(), terrain).max(dem.lowest_land()),
    })
}
