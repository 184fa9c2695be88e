//! The rows of one airport.

use tg_core::geodesy::LonLat;

use super::airport::{
    Airport, Chain, FOOT, Fixture, FixtureKind, Helipad, Intensity, Layers, Marking, Node, Object, ObjectKind,
    PadLights, Pavement, Reil, Runway, RunwayEnd, WaterRunway,
};
use super::codes;
use super::fault::Fault;
use super::fields::{Fields, quoted, row_code};
use super::old_rectangle::{self, Dialect};
use crate::geometry::{Rectangle, distance};
use crate::settings::Overrides;

/// Reads the rows of an airport. A faulty row of its ground is an error; any other is left out.
///
/// `may_be_truncated` says that nothing follows these rows, not even the row that ends a file.
pub(super) fn read<'a>(
    lines: impl Iterator<Item = (usize, &'a str)>,
    dialect: Dialect,
    may_be_truncated: bool,
    warnings: &mut Vec<Fault>,
) -> Result<Airport, Fault> {
    let mut reader = Reader::new(dialect);
    let mut last_code = "";
    for (number, line) in lines {
        if let Some(code) = row_code(line) {
            reader.row(code, &mut Fields::new(number, line, warnings))?;
            last_code = code;
        }
    }
    if may_be_truncated && matches!(last_code, "111" | "112") {
        let cause = "the file is cut short inside the chain of nodes that starts here".into();
        return Err(Fault { line: reader.chain.line, cause });
    }
    warnings.extend(reader.unended_chain());
    reader.end_chain();
    Ok(reader.airport)
}

/// The runway ends and helipads among the rows that can be read, or else the places of the other shapes.
pub(super) fn landmarks<'a, Lines: Iterator<Item = (usize, &'a str)>>(
    lines: impl Fn() -> Lines,
    dialect: Dialect,
) -> Vec<LonLat> {
    let read_rows = |codes: &[&str]| {
        let mut reader = Reader::new(dialect);
        for (number, line) in lines() {
            if let Some(code) = row_code(line).filter(|code| codes.contains(code)) {
                // A fault is reported when the airport is built.
                let _ = reader.row(code, &mut Fields::new(number, line, &mut Vec::new()));
            }
        }
        reader.end_chain();
        reader.airport.landmarks()
    };
    let places = read_rows(&["10", "100", "101", "102"]);
    if places.is_empty() { read_rows(&["110", "130", "111", "112", "113", "114"]) } else { places }
}

/// What the nodes that follow belong to.
#[derive(Clone, Copy)]
enum Feature {
    Pavement,
    Line,
    Boundary,
}

struct Reader {
    dialect: Dialect,
    airport: Airport,
    feature: Option<Feature>,
    /// The nodes since the last chain ended.
    chain: Chain,
}

impl Reader {
    fn new(dialect: Dialect) -> Self {
        Self { dialect, airport: Airport::default(), feature: None, chain: Chain::default() }
    }

    fn row(&mut self, code: &str, fields: &mut Fields) -> Result<(), Fault> {
        let airport = &mut self.airport;
        match code.parse::<u32>().unwrap_or(0) {
            1 | 16 | 17 => airport.elevation = elevation(fields)?,
            1302 if fields.optional().is_some_and(|key| key.eq_ignore_ascii_case("flatten")) => {
                airport.is_flat = fields.number_or("value of flatten", 0.0) != 0.0;
            }
            code @ 111..=116 => self.node(code, fields)?,
            110 => {
                let covering = fields.code("surface", codes::covering, codes::ASPHALT)?;
                fields.allow_early_end();
                fields.word("smoothness")?;
                let texture_heading = fields.number_or("heading", 0.0).rem_euclid(360.0);
                let pavement = Pavement { covering, texture_heading, rings: Vec::new() };
                self.start(Feature::Pavement, fields).pavements.push(pavement);
            }
            120 => _ = self.start(Feature::Line, fields),
            130 => self.start(Feature::Boundary, fields).boundaries.push(Vec::new()),
            100 => airport.runways.extend(runway(fields)?),
            101 => airport.water_runways.push(water_runway(fields)?),
            102 => airport.helipads.extend(helipad(fields)?),
            10 => old_rectangle::read(fields, self.dialect, airport)?,
            code @ (14 | 18..=20) => airport.objects.extend(object(code, fields).unwrap_or_else(left_out(fields))),
            21 => airport.fixtures.extend(fixture(fields).unwrap_or_else(left_out(fields))),
            // Start positions, frequencies, skid marks, traffic flows, routes and the like have no geometry to build.
            15 | 50..=56 | 105 | 1000.. => {}
            _ => fields.warn(format!("unknown row code {}", quoted(code))),
        }
        Ok(())
    }

    fn start(&mut self, feature: Feature, fields: &mut Fields) -> &mut Airport {
        fields.warn_of(self.unended_chain());
        self.end_chain();
        self.feature = Some(feature);
        &mut self.airport
    }

    fn node(&mut self, row: u32, fields: &mut Fields) -> Result<(), Fault> {
        let place = fields.place()?;
        let control = if row.is_multiple_of(2) { Some(fields.place()?) } else { None };
        let mut node = Node { place, control, paint: [None; 2], lights: [None; 2], clears_codes: false };
        match self.feature {
            None => return Err(fields.fault("a node comes before any pavement, line or boundary".into())),
            Some(Feature::Boundary) => {}
            Some(Feature::Pavement | Feature::Line) => line_codes(&mut node, fields),
        }
        if self.chain.nodes.is_empty() {
            self.chain.line = fields.line();
        }
        self.chain.nodes.push(node);
        match row {
            113 | 114 => self.keep_chain(true),
            115 | 116 => self.end_chain(),
            _ => {}
        }
        Ok(())
    }

    fn unended_chain(&self) -> Option<Fault> {
        let cause = "no row 113 to 116 ends the chain of nodes that starts here";
        (!self.chain.nodes.is_empty()).then(|| Fault { line: self.chain.line, cause: cause.into() })
    }

    fn end_chain(&mut self) {
        self.keep_chain(false);
    }

    /// The rings of an area are closed whatever their last row says.
    fn keep_chain(&mut self, is_closed: bool) {
        let chain = std::mem::take(&mut self.chain);
        let (chains, is_closed) = match self.feature {
            Some(Feature::Line) => (Some(&mut self.airport.lines), is_closed),
            Some(Feature::Pavement) => (self.airport.pavements.last_mut().map(|pavement| &mut pavement.rings), true),
            Some(Feature::Boundary) => (self.airport.boundaries.last_mut(), true),
            None => return,
        };
        if let Some(chains) = chains.filter(|_| chain.nodes.len() > 1) {
            chains.push(Chain { is_closed, ..chain });
        }
    }
}

fn left_out<T>(fields: &mut Fields) -> impl FnOnce(Fault) -> Option<T> {
    move |fault| {
        fields.warn(format!("left out, since {}", fault.cause));
        None
    }
}

/// Reads an airport's first row. If that lacks a field, the word that was taken for its id is a part of its name.
fn elevation(fields: &mut Fields) -> Result<f64, Fault> {
    let feet = fields.number("elevation");
    fields.word("tower flag")?;
    let lacks_field =
        |fault: Fault| Fault { cause: format!("{}; three numbers come before the id", fault.cause), ..fault };
    fields.number("third field").map_err(lacks_field)?;
    let metres = feet.ok().map(|feet| feet * FOOT).filter(|metres| Overrides::HEIGHTS.contains(metres));
    if metres.is_none() {
        fields.warn("its elevation is no height in feet, and is taken as 0".into());
    }
    Ok(metres.unwrap_or(0.0))
}

fn line_codes(node: &mut Node, fields: &mut Fields) {
    for count in 0.. {
        // After two codes, a word that is no number starts a remark.
        let Some(word) = fields.optional().filter(|word| count < 2 || word.parse::<u32>().is_ok()) else { break };
        let code = word.parse().ok();
        match (code.and_then(codes::paint), code.and_then(codes::line_lights)) {
            (Some(paint), _) => add_layer(&mut node.paint, paint, word, fields),
            (_, Some(lights)) => add_layer(&mut node.lights, lights, word, fields),
            _ if code == Some(0) => node.clears_codes = true,
            _ => fields.warn(format!("unknown line code {}", quoted(word))),
        }
    }
    // The lower paint shows only where it is wider than the upper.
    if let [Some(upper), Some(lower)] = &mut node.paint {
        if lower.width == upper.width {
            lower.width *= 2.0;
        } else if lower.width < upper.width {
            std::mem::swap(upper, lower);
        }
    }
}

fn add_layer<Kind: Copy + PartialEq>(layers: &mut Layers<Kind>, kind: Kind, code: &str, fields: &mut Fields) {
    match layers.iter_mut().find(|layer| layer.is_none_or(|known| known == kind)) {
        Some(layer) => *layer = Some(kind),
        None => fields.warn(format!("line code {code} is left out, since the node has two of its kind already")),
    }
}

fn runway(fields: &mut Fields) -> Result<Option<Runway>, Fault> {
    let width = fields.length("width", 1.0)?;
    let covering = fields.code("surface", codes::covering, codes::ASPHALT)?;
    let shoulder = fields.code("shoulder", codes::shoulder, None)?;
    fields.word("smoothness")?;
    let has_centre_lights = fields.flag("centre lights")?;
    let edge_lights = fields.choice("edge lights", &[Intensity::Low, Intensity::Medium, Intensity::High])?;
    fields.word("distance signs")?;
    let ends = [runway_end(fields, false)?, runway_end(fields, true)?];
    let is_kept = fields.has_size(distance(ends[0].place, ends[1].place), width);
    Ok(is_kept.then_some(Runway { width, covering, shoulder, has_centre_lights, edge_lights, ends }))
}

fn runway_end(fields: &mut Fields, is_last: bool) -> Result<RunwayEnd, Fault> {
    let number = fields.word("runway number")?;
    // Without a field after it, the longitude may have been cut short.
    let (place, displacement) = (fields.place()?, fields.extension("displaced threshold")?);
    // A latitude in the place of the number shows that the row lacks an earlier field, and not its last.
    if is_last && !number.contains('.') {
        fields.allow_early_end();
    }
    let overrun = fields.extension("overrun")?;
    let marking = fields.code("marking", codes::marking, Marking::Visual)?;
    let approach = fields.choice("approach lights", &codes::APPROACHES)?;
    let has_touchdown_lights = fields.flag("touchdown lights")?;
    // Code 3 asks for threshold lights and no REIL.
    let chosen = fields.choice("REIL", &[Some(Reil::AllRound), Some(Reil::OneWay), None])?;
    let (has_threshold_lights, reil) = (matches!(chosen, Some(None)), chosen.flatten());
    Ok(RunwayEnd {
        designator: codes::designator(number),
        place,
        displacement,
        overrun,
        marking,
        approach,
        has_touchdown_lights,
        has_threshold_lights,
        reil,
    })
}

fn water_runway(fields: &mut Fields) -> Result<WaterRunway, Fault> {
    let (width, has_buoys) = (fields.length("width", 1.0)?, fields.flag("buoys")?);
    let mut end = || fields.word("runway number").and_then(|_| fields.place());
    Ok(WaterRunway { width, has_buoys, ends: [end()?, end()?] })
}

fn helipad(fields: &mut Fields) -> Result<Option<Helipad>, Fault> {
    fields.word("name")?;
    let (centre, heading) = (fields.place()?, fields.heading()?);
    let (length, width) = (fields.length("length", 1.0)?, fields.length("width", 1.0)?);
    let known = fields.code("surface", |code| codes::covering(code).map(Some), None)?;
    // If the row lacks an earlier field, the marking stands here, and that is no surface.
    if known.is_some() {
        fields.allow_early_end();
    }
    let covering = known.unwrap_or(codes::ASPHALT);
    fields.word("marking")?;
    let shoulder = fields.code("shoulder", codes::shoulder, None)?;
    fields.word("smoothness")?;
    let lights = fields.choice("edge lights", &[PadLights::Yellow, PadLights::White, PadLights::Red])?;
    let helipad = Helipad { rectangle: Rectangle { centre, heading, length, width }, covering, shoulder, lights };
    Ok(fields.has_size(length, width).then_some(helipad))
}

fn object(row: u32, fields: &mut Fields) -> Result<Option<Object>, Fault> {
    let place = fields.place()?;
    let kind = match row {
        14 => fields.word("height").map(|_| fields.number_or("tower flag", 0.0) != 0.0)?.then_some(ObjectKind::Tower),
        18 => (fields.number_or("beacon type", 1.0) != 0.0).then_some(ObjectKind::Beacon),
        19 => Some(ObjectKind::Windsock { is_lit: fields.number_or("lighting", 0.0) == 1.0 }),
        _ => Some(sign(fields)?),
    };
    Ok(kind.map(|kind| Object { place, kind }))
}

fn sign(fields: &mut Fields) -> Result<ObjectKind, Fault> {
    let heading = fields.heading()?;
    fields.word("reserved field")?;
    let size = fields.choice("sign size", &[1, 2, 3, 4, 5])?.unwrap_or(2);
    let text = fields.word("text")?;
    if text.contains(|letter: char| letter.is_control() || letter.is_whitespace()) {
        return Err(fields.fault(format!("the text {} would break its line", quoted(text))));
    }
    Ok(ObjectKind::Sign { text: text.to_owned(), heading, size })
}

/// FlightGear cannot draw the shuttle's PAPI or a three-colour VASI, and draws a two-light PAPI only with four.
fn fixture(fields: &mut Fields) -> Result<Option<Fixture>, Fault> {
    use FixtureKind::{Guard, PapiLeft, PapiRight, Vasi};
    let kinds = [Some(Vasi), Some(PapiLeft), Some(PapiRight), None, None, Some(Guard), Some(PapiLeft), Some(PapiRight)];
    let (place, kind, heading) = (fields.place()?, fields.choice("light fixture", &kinds)?, fields.heading()?);
    Ok(kind.flatten().map(|kind| Fixture { line: fields.line(), place, heading, kind }))
}
