//! Row 10: the rectangle with which version 810 describes runways, helipads and taxiways alike.

use super::airport::{
    Airport, Approach, Covering, FOOT, Fixture, FixtureKind, Helipad, Intensity, Marking, PadLights, Reil, Runway,
    RunwayEnd, Taxiway, WaterRunway,
};
use super::codes;
use super::fault::Fault;
use super::fields::{Fields, MAX_DIMENSION, quoted};
use crate::geometry::{Axis, Projection, Rectangle};

const WIDEST_LANE: f64 = 50.0;

/// The row gives no place for a VASI or PAPI. These are the usual metres past the threshold and from the edge.
const SLOPE_LIGHTS_AT: [f64; 2] = [300.0, 27.0];

/// Which rows 10 are taxiways.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Dialect {
    /// Version 810, or no version at all: those numbered `xxx`.
    Old,
    /// All that are not numbered as a runway or helipad is. Later versions may still hold airports of version 810.
    Modern,
}

impl Dialect {
    fn is_taxiway(self, number: &str) -> bool {
        match self {
            Self::Old => number.eq_ignore_ascii_case("xxx"),
            Self::Modern => {
                !number.strip_prefix(['H', 'h']).unwrap_or(number).starts_with(|first: char| first.is_ascii_digit())
            }
        }
    }
}

/// The three lighting digits of one end.
#[derive(Clone, Copy)]
struct Lighting {
    /// 2 VASI, 3 PAPI.
    slope: u32,
    /// Each adds to the one before: 2 edge, 3 REIL, 4 centre line, 5 touchdown zone. 6 is a taxiway's blue.
    runway: u32,
    approach: u32,
}

impl Lighting {
    fn has(self, level: u32) -> bool {
        (level..=5).contains(&self.runway)
    }

    fn approach(self) -> Option<Approach> {
        use Approach::{Alsf1, Alsf2, Calvert, Calvert2, Mals, Odals, Ssalf};
        [Mals, Ssalf, Alsf1, Alsf2, Odals, Calvert, Calvert2].get(self.approach.checked_sub(2)? as usize).copied()
    }
}

struct Row<'a> {
    line: usize,
    rectangle: Rectangle,
    number: &'a str,
    displacements: [f64; 2],
    overruns: [f64; 2],
    lighting: [Lighting; 2],
    covering: Covering,
}

pub(super) fn read(fields: &mut Fields, dialect: Dialect, airport: &mut Airport) -> Result<(), Fault> {
    let (centre, number, heading) = (fields.place()?, fields.word("runway number")?, fields.heading()?);
    let length = fields.length("length", FOOT)?;
    let (displacements, overruns) = (fields.word("displaced thresholds")?, fields.word("overruns")?);
    let width = fields.length("width", FOOT)?;
    let digits = fields.number("lighting")? as u32;
    let lighting = [digits / 1000, digits].map(|end| Lighting {
        slope: end / 100 % 10,
        runway: end / 10 % 10,
        approach: end % 10,
    });
    let with_helipad = |code| Some((codes::covering(code)?, (6..=9).contains(&code)));
    let (covering, is_helipad) = fields.code("surface", with_helipad, (codes::ASPHALT, false))?;
    fields.allow_early_end();
    let rectangle = Rectangle { centre, heading, length, width };
    if !fields.has_size(length, width) {
        return Ok(());
    }
    if dialect.is_taxiway(number) {
        let is_lane = matches!(covering, Covering::Paved(_)) && width <= WIDEST_LANE && lighting[0].runway == 6;
        airport.taxiways.push(Taxiway { rectangle, covering, is_lane });
    } else if is_helipad || number.starts_with(['H', 'h']) {
        let shoulder = fields.code("shoulder", codes::shoulder, None)?;
        airport.helipads.push(Helipad {
            rectangle,
            covering,
            shoulder,
            lights: lighting[0].has(2).then_some(PadLights::Yellow),
        });
    } else {
        let displacements = pair(displacements, "displaced thresholds", fields)?;
        let overruns = pair(overruns, "overruns", fields)?;
        runway(
            &Row { line: fields.line(), rectangle, number, displacements, overruns, lighting, covering },
            fields,
            airport,
        )?;
    }
    Ok(())
}

/// Two lengths in feet, one for each end, written with a point between them.
fn pair(word: &str, name: &str, fields: &Fields) -> Result<[f64; 2], Fault> {
    let (near, far) = word.split_once('.').unwrap_or((word, "0"));
    let metres =
        |feet: &str| Some(f64::from(feet.parse::<u32>().ok()?) * FOOT).filter(|&metres| metres <= MAX_DIMENSION);
    let both = metres(near).zip(metres(far)).map(Into::into);
    both.ok_or_else(|| fields.fault(format!("the {name} are {}, not two lengths such as 0300.0150", quoted(word))))
}

fn runway(row: &Row, fields: &mut Fields, airport: &mut Airport) -> Result<(), Fault> {
    let Rectangle { centre, heading, length, width } = row.rectangle;
    let projection = Projection::new(centre);
    let middle = projection.axis(centre, heading);
    let axes = [middle, middle.reversed()].map(|axis| axis.moved(-length / 2.0, 0.0));
    let places = axes.map(|axis| projection.place(axis.origin));
    if row.covering == Covering::Water {
        airport.water_runways.push(WaterRunway { width, has_buoys: true, ends: places });
        return Ok(());
    }
    let shoulder = fields.code("shoulder", codes::shoulder, None)?;
    let marking = fields.code("marking", |code| codes::marking(code).filter(|_| code <= 3), Marking::Visual)?;
    let designator = codes::designator(row.number);
    let ends = [0, 1].map(|end| RunwayEnd {
        designator: if end == 0 { designator } else { designator.map(|near| near.opposite()) },
        place: places[end],
        displacement: row.displacements[end],
        overrun: row.overruns[end],
        marking,
        approach: row.lighting[end].approach(),
        has_touchdown_lights: row.lighting[end].has(5),
        has_threshold_lights: false,
        reil: row.lighting[end].has(3).then_some(Reil::OneWay),
    });
    airport.fixtures.extend([0, 1].into_iter().filter_map(|end| slope_lights(row, end, axes[end], &projection)));
    let either_has = |level| row.lighting.iter().any(|lighting| lighting.has(level));
    let edge_lights = either_has(2).then_some(Intensity::Medium);
    let covering = row.covering;
    airport.runways.push(Runway { width, covering, shoulder, has_centre_lights: either_has(4), edge_lights, ends });
    Ok(())
}

fn slope_lights(row: &Row, end: usize, axis: Axis, projection: &Projection) -> Option<Fixture> {
    let kind = match row.lighting[end].slope {
        2 => FixtureKind::Vasi,
        3 => FixtureKind::PapiLeft,
        _ => return None,
    };
    let Rectangle { heading, length, width, .. } = row.rectangle;
    let [ahead, aside] = SLOPE_LIGHTS_AT;
    let at = axis.at(row.displacements[end] + ahead.min(length / 3.0), -width / 2.0 - aside);
    Some(Fixture { line: row.line, place: projection.place(at), heading: heading + 180.0 * end as f64, kind })
}
