//! Made-up shapefiles, sound and damaged, read here and by GDAL.

use std::cell::Cell;
use std::fs;

use fastrand::Rng;
use geo::Rect;
use tg_core::bucket::Bounds;
use tg_vector::shapefile::Shapefiles;
use tg_vector::source::Pass;
use tg_vector::{Area, Options, Rule};

use super::*;
use crate::ogr::pass::{Context, OgrPass};
use crate::ogr::plan::passes;
use crate::ogr::source::Source;

const ESRI: &str = r#"GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",SPHEROID["WGS_1984",6378137.0,298.257223563]],PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]]"#;
const OGC: &str = r#"GEOGCS["WGS 84",
    DATUM["WGS_1984", SPHEROID["WGS 84",6378137,298.257223563,AUTHORITY["EPSG","7030"]], AUTHORITY["EPSG","6326"]],
    PRIMEM["Greenwich",0,AUTHORITY["EPSG","8901"]], UNIT["degree",0.0174532925199433,AUTHORITY["EPSG","9122"]],
    AXIS["Latitude",NORTH], AXIS["Longitude",EAST], AUTHORITY["EPSG","4326"]]"#;

type Part = Vec<[f64; 2]>;

/// Squares in squares: islands, their lakes, and islands in those. Unless all `are_sound`, a few go astray.
fn nested_squares(random: &mut Rng, are_sound: bool) -> Vec<Part> {
    let mut rings = Vec::new();
    for island in 0..random.u8(1..4) {
        for depth in 0..random.u8(1..5) {
            let (middle, half) = (f64::from(island) * 2.0, 0.9 - f64::from(depth) * 0.2 - random.f64() * 0.1);
            let mut ring = [[-1.0, -1.0], [-1.0, 1.0], [1.0, 1.0], [1.0, -1.0], [-1.0, -1.0]]
                .map(|[x, y]| [middle + x * half, y * half])
                .to_vec();
            match random.u8(..60) {
                _ if are_sound => {}
                0 => ring.reverse(),
                1 => ring.truncate(random.usize(1..5)),
                2 => ring.swap(1, 2),
                3 => ring[2][0] += 3.0,
                _ => {}
            }
            if depth % 2 == 1 {
                ring.reverse();
            }
            rings.push(ring);
        }
    }
    random.shuffle(&mut rings);
    rings
}

fn words(numbers: impl IntoIterator<Item = usize>, bytes: fn(u32) -> [u8; 4]) -> Vec<u8> {
    numbers.into_iter().flat_map(|number| bytes(number as u32)).collect()
}

fn content(kind: usize, parts: &[Part]) -> Vec<u8> {
    let points = if kind % 10 == 1 { parts[0][..1].to_vec() } else { parts.concat() };
    let mut bytes = words([kind], u32::to_le_bytes);
    if kind % 10 != 1 {
        for end in [f64::min, f64::max] {
            bytes.extend(
                [0, 1].map(|axis| points.iter().map(|at| at[axis]).reduce(end).unwrap().to_le_bytes()).concat(),
            );
        }
        let starts = (0..parts.len()).map(|part| parts[..part].concat().len());
        let counts = [parts.len(), points.len()].into_iter().chain(starts).collect();
        bytes.extend(words(if kind % 10 == 8 { vec![points.len()] } else { counts }, u32::to_le_bytes));
    }
    bytes.extend(points.as_flattened().iter().flat_map(|value| value.to_le_bytes()));
    bytes.extend(vec![0; if kind > 10 { 16 + 8 * points.len() } else { 0 }]);
    bytes
}

/// Writes eight records. Some are null, some deleted, and some have no box.
fn write_layer(path: &Path, random: &mut Rng, are_sound: bool) {
    let kind = random.choice([1, 3, 5, 5, 5, 5, 8]).unwrap() + random.choice([0, 0, 10, 20]).unwrap();
    let record = |_| {
        let mut content = content(kind, &nested_squares(random, are_sound));
        match random.u8(..12) {
            0 => content = vec![0; 4],
            1 if kind % 10 != 1 => content[4..36].fill(0),
            _ => {}
        }
        (content, random.u8(..12) == 0)
    };
    write_records(path, kind, &[(); 8].map(record));
    fs::write(path.with_extension("prj"), if random.bool() { ESRI } else { OGC }).unwrap();
}

/// Each record has its content and whether it is deleted. They are stored back to front.
fn write_records(path: &Path, kind: usize, records: &[(Vec<u8>, bool); 8]) {
    let (mut shapes, mut index) = (Vec::new(), Vec::new());
    for (id, (content, _)) in records.iter().enumerate().rev() {
        index.splice(..0, words([50 + shapes.len() / 2, content.len() / 2], u32::to_be_bytes));
        shapes.extend(words([id + 1, content.len() / 2], u32::to_be_bytes).iter().chain(content));
    }
    let rows: Vec<u8> = records.iter().flat_map(|&(_, is_deleted)| if is_deleted { *b"*x" } else { *b" x" }).collect();
    for (part, body) in [("shp", shapes), ("shx", index)] {
        let sizes = words([9994, 0, 0, 0, 0, 0, 50 + body.len() / 2], u32::to_be_bytes);
        let bounds = [-9.0, -9.0, 9.0, 9.0, 0.0, 0.0, 0.0, 0.0].map(f64::to_le_bytes).concat();
        fs::write(path.with_extension(part), [sizes, words([1000, kind], u32::to_le_bytes), bounds, body].concat())
            .unwrap();
    }
    let column = [&b"name\0\0\0\0\0\0\0C\0\0\0\0\x01"[..], &[0; 15], b"\r"].concat();
    let table = [&[3, 99, 1, 1, 8, 0, 0, 0, 65, 0, 2, 0][..], &[0; 20], &column, &rows].concat();
    fs::write(path.with_extension("dbf"), table).unwrap();
}

/// Each feature with its id, or else that the layer is damaged.
fn drain(pass: &mut impl Pass) -> Option<Vec<String>> {
    let features = std::iter::from_fn(|| pass.next_feature().transpose()).map(|next| Some(next.ok()?.feature));
    features.map(|feature| feature.map(|feature| format!("{} {:?}", feature.id, feature.geometry))).collect()
}

thread_local! {
    static WAS_ASKED: Cell<bool> = const { Cell::new(false) };
}

#[derive(Default)]
struct Watched(GdalRecords);

impl Fallback for Watched {
    type Error = Failure;

    fn geometry(&mut self, path: &Path, id: u64) -> Result<Result<Vec<Geometry>, FeatureError>, Failure> {
        WAS_ASKED.set(true);
        self.0.geometry(path, id)
    }

    fn take_warnings(&mut self) -> Vec<String> {
        self.0.take_warnings()
    }
}

/// Says whether the layer was read with no help from GDAL.
fn assert_read_alike(path: &Path, area: Option<Rect>, seed: u64) -> bool {
    let (source, rules, mut options) = (Source::new(path), &[Rule::default()], Options::default());
    options.selection =
        area.map(|area| Bounds { west: area.min().x, south: area.min().y, east: area.max().x, north: area.max().y });
    let files = Shapefiles::<Watched>::open(path, rules, &options).unwrap();
    let found = drain(&mut files.passes(rules, &options).next().unwrap());

    let messages = &Messages::listen().unwrap();
    let by_gdal = || {
        let dataset = &source.open(messages).ok()?;
        let context = Context { dataset, messages, rules, area: Area::of(&options, rules), options: &options };
        let readings = passes(&source, dataset, rules, &options).ok()?.remove(0);
        let (mut pass, faults) = OgrPass::start(&context, &readings);
        faults.is_empty().then(|| drain(&mut pass))?
    };
    assert_eq!(found, by_gdal(), "seed {seed}");
    !WAS_ASKED.take()
}

#[test]
fn every_kind_of_shape_reads_as_in_gdal_and_mostly_without_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = &folder.path().join("layer.shp");
    let is_read_alone = |&seed: &u64| {
        let mut random = Rng::with_seed(seed);
        // GDAL's test against a box drops some rings that are not sound.
        let area = (seed % 3 == 0).then(|| Rect::new((2.85, -1.0), (3.5, 1.0)));
        write_layer(path, &mut random, area.is_some());
        if random.u8(..8) == 0 {
            fs::remove_file(path.with_extension("dbf")).unwrap();
        }
        assert_read_alike(path, area, seed)
    };
    let alone = (0..600).filter(is_read_alone).count();
    assert!((200..550).contains(&alone), "{alone}");
}

#[test]
fn a_hole_that_two_outlines_could_own_goes_where_gdal_puts_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = &folder.path().join("layer.shp");
    let outline = |half: f64| vec![[-half, -half], [-half, half], [half, half], [half, -half], [-half, -half]];
    let hole = |half: f64| outline(half).into_iter().rev().collect::<Part>();
    let touching = vec![[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0], [0.0, -1.0], [1.0, 0.0]];
    fs::write(path.with_extension("prj"), ESRI).unwrap();
    for rings in [vec![outline(3.0), hole(2.0), outline(1.0), touching], vec![outline(2.0), outline(2.0), hole(1.0)]] {
        write_records(path, 5, &[(); 8].map(|()| (content(5, &rings), false)));
        assert!(!assert_read_alike(path, None, 0));
    }
}

#[test]
fn a_damaged_record_reads_as_in_gdal() {
    let folder = tempfile::tempdir().unwrap();
    let path = &folder.path().join("layer.shp");
    for seed in 0..1500 {
        let mut random = Rng::with_seed(seed);
        write_layer(path, &mut random, true);
        // Damage to a deleted record does not matter here, though GDAL may refuse the file for it.
        fs::remove_file(path.with_extension("dbf")).unwrap();
        let damaged = path.with_extension(if seed % 5 == 0 { "shx" } else { "shp" });
        let mut bytes = fs::read(&damaged).unwrap();
        let at = 100 + random.usize(..(bytes.len() - 100).min(120));
        bytes[at] = random.choice([0, 1, 2, 0x7F, 0xFF, bytes[at].wrapping_add(4)]).unwrap();
        fs::write(damaged, bytes).unwrap();
        assert_read_alike(path, None, seed);
    }
}
