//! Made-up terrain as rasters, tiles and grids, and a reader of grids that shares no code with the programs.

use std::collections::BTreeMap;
use std::io::Write;

use flate2::Compression;
use zip::write::SimpleFileOptions;

use crate::support::Scratch;

pub(crate) const VOID: i16 = i16::MIN;

/// Longitude and latitude, in arc-seconds.
pub(crate) type Place = [i32; 2];

/// The south-west corner of bucket 3119488, which is 450 arc-seconds each way.
pub(crate) const CORNER: Place = [36_000, 43_200];

/// Unlike at every neighbour, the same after a whole turn, and partly below sea level.
pub(crate) fn jagged([x, y]: Place) -> i16 {
    ((11 * x.rem_euclid(1_296_000) + 17 * y).rem_euclid(997) - 300) as i16
}

pub(crate) fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub(crate) fn zipped(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in members {
        archive.start_file(*name, SimpleFileOptions::default().compression_level(Some(1))).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// A 3" tile whose south-west corner is at these whole degrees.
pub(crate) fn hgt([lon, lat]: [i32; 2], terrain: impl Fn(Place) -> i16) -> Vec<u8> {
    let places = (0..1201 * 1201).map(|at| [lon * 3600 + at % 1201 * 3, (lat + 1) * 3600 - at / 1201 * 3]);
    places.flat_map(|place| terrain(place).to_be_bytes()).collect()
}

/// Changes a few bytes, mostly near the ends where the headers are, and sometimes cuts the rest off.
pub(crate) fn mutated(bytes: &[u8], random: &mut fastrand::Rng) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for _ in 0..random.usize(1..4) {
        let (near, length) = (random.usize(..bytes.len().min(110)), bytes.len());
        let at = random.choice([near, near % 28, length - 1 - near, random.clone().usize(..length)]).unwrap();
        bytes[at] = random.choice([0, 1, 0x7F, 0x80, 0xFF, random.clone().u8(..)]).unwrap();
    }
    if random.u8(..5) == 0 {
        bytes.truncate(random.usize(..bytes.len()));
    }
    bytes
}

/// How many damaged files a test tries: `usual`, unless `FUZZ_ROUNDS` asks for a longer run.
pub(crate) fn fuzz_rounds(usual: usize) -> usize {
    std::env::var("FUZZ_ROUNDS").map_or(usual, |rounds| rounds.parse().unwrap())
}

/// The content of a grid file.
#[derive(Debug, PartialEq)]
pub(crate) struct Samples {
    pub(crate) corner: Place,
    pub(crate) steps: [i32; 2],
    pub(crate) counts: [i32; 2],
    pub(crate) heights: Vec<i16>,
}

impl Samples {
    pub(crate) fn of(corner: Place, step: i32, counts: [i32; 2], terrain: impl Fn(Place) -> i16) -> Self {
        let mut samples = Self { corner, steps: [step; 2], counts, heights: Vec::new() };
        samples.heights = samples.places().map(terrain).collect();
        samples
    }

    fn parse(bytes: &[u8]) -> Self {
        assert_eq!(&bytes[..4], b"RAGT");
        let word = |index: usize| i32::from_le_bytes(bytes.as_chunks().0[index]);
        let heights: Vec<_> = bytes[28..].as_chunks().0.iter().copied().map(i16::from_le_bytes).collect();
        assert_eq!(heights.len() as i32, word(3) * word(5));
        Self { corner: [word(1), word(2)], counts: [word(3), word(5)], steps: [word(4), word(6)], heights }
    }

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let Self { corner, steps, counts, heights } = self;
        let header = [0x5447_4152, corner[0], corner[1], counts[0], steps[0], counts[1], steps[1]];
        [header.map(i32::to_le_bytes).concat(), heights.iter().flat_map(|height| height.to_le_bytes()).collect()]
            .concat()
    }

    pub(crate) fn places(&self) -> impl Iterator<Item = Place> + use<> {
        let Self { corner, steps, counts, .. } = *self;
        (0..counts[0] * counts[1])
            .map(move |at| [corner[0] + at / counts[1] * steps[0], corner[1] + at % counts[1] * steps[1]])
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (Place, i16)> {
        self.places().zip(self.heights.iter().copied())
    }
}

impl Scratch {
    /// The grids under `folder`, by their south-west corner.
    pub(crate) fn grids(&self, folder: &str) -> BTreeMap<Place, Samples> {
        let names = self.tree(folder).into_keys().filter(|name| name.to_string_lossy().ends_with(".arr.gz"));
        names
            .map(|name| Samples::parse(&self.read(self.path(folder).join(name))))
            .map(|grid| (grid.corner, grid))
            .collect()
    }

    /// Expects this many grids under `folder`, in which every sample is the terrain's.
    #[track_caller]
    pub(crate) fn assert_grids(&self, folder: &str, count: usize, terrain: impl Fn(Place) -> i16) {
        let grids = self.grids(folder);
        assert_eq!(grids.len(), count, "{:?}", grids.keys());
        for (place, height) in grids.values().flat_map(Samples::iter) {
            assert_eq!(height, terrain(place), "at {place:?}");
        }
    }

    /// Writes `<name>.vrt`: floats in WGS84 whose pixels' middles are `step` apart from `corner`. `band` is more XML.
    pub(crate) fn raster(
        &self,
        name: &str,
        corner: Place,
        step: i32,
        counts: [i32; 2],
        band: &str,
        value: impl Fn(Place) -> f32,
    ) {
        let [columns, rows] = counts;
        let north = corner[1] + (rows - 1) * step;
        let places = (0..columns * rows).map(|at| [corner[0] + at % columns * step, north - at / columns * step]);
        self.write(format!("{name}.raw"), places.flat_map(|place| value(place).to_le_bytes()).collect::<Vec<_>>());
        let [west, north, pixel] =
            [2 * corner[0] - step, 2 * north + step, 2 * step].map(|halves| f64::from(halves) / 7200.0);
        let xml = format!(
            r#"<VRTDataset rasterXSize="{columns}" rasterYSize="{rows}"><SRS>EPSG:4326</SRS>
            <GeoTransform>{west}, {pixel}, 0, {north}, 0, -{pixel}</GeoTransform>
            <VRTRasterBand dataType="Float32" band="1" subClass="VRTRawRasterBand"><ByteOrder>LSB</ByteOrder>
            <SourceFilename relativeToVRT="1">{name}.raw</SourceFilename>{band}</VRTRasterBand></VRTDataset>"#
        );
        self.write(format!("{name}.vrt"), xml);
    }
}
