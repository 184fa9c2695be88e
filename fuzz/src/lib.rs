//! What the fuzz targets share. The readers take paths, so an input goes into a scratch folder.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use tg_core::FileError;
use tg_core::report::Reporter;
use tg_vector::{Options, Rule, Source};

/// Stands between the files of an input that holds several.
const SEPARATOR: &[u8] = b"\n--next--\n";

/// A folder that is removed when it is dropped.
pub struct FuzzFolder(tempfile::TempDir);

impl Default for FuzzFolder {
    fn default() -> Self {
        Self(tempfile::tempdir().expect("there is room for a scratch folder"))
    }
}

impl FuzzFolder {
    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, name: &str, bytes: &[u8]) -> PathBuf {
        let path = self.path().join(name);
        std::fs::write(&path, bytes).expect("there is room for a scratch file");
        path
    }
}

/// Gives `read` the path of a file with this name and content.
pub fn with_file<T>(name: &str, bytes: &[u8], read: impl FnOnce(&Path) -> T) -> T {
    read(&FuzzFolder::default().write(name, bytes))
}

/// The files of an input. Those that it lacks are empty.
pub fn files<const COUNT: usize>(mut input: &[u8]) -> [&[u8]; COUNT] {
    std::array::from_fn(|_| {
        let end = memchr::memmem::find(input, SEPARATOR).unwrap_or(input.len());
        let file = &input[..end];
        input = input.get(end + SEPARATOR.len()..).unwrap_or_default();
        file
    })
}

/// Formats each message, which may panic too, and drops it.
pub struct Silence;

impl Reporter for Silence {
    fn warn(&self, message: &dyn Display) {
        drop(message.to_string());
    }

    fn fail(&self, error: &dyn Display) {
        self.warn(error);
    }
}

/// Cuts what `rules` take from `source` to the buckets around the sample island.
pub fn decode(source: &dyn Source, rules: &[Rule], scratch: &Path) -> Result<(), FileError> {
    let island = tg_core::bucket::Bounds { west: -140.25, south: 10.0, east: -140.0, north: 10.25 };
    let mut options = Options::default();
    options.buckets = Some(tg_core::bucket::Bucket::covering(island).into_iter().collect());
    (options.continue_on_errors, options.coast, options.scratch) = (true, true, scratch.to_owned());
    let decoded = tg_vector::decode(source, rules, &options, &Silence)?;
    decoded.tiles().try_for_each(|(folder, bucket)| decoded.polygons(folder, bucket).map(drop))
}

/// Reads OpenStreetMap data, in any of its forms, by the shipped rules.
pub fn decode_osm(input: &[u8]) {
    static RULES: std::sync::LazyLock<Vec<Rule>> =
        std::sync::LazyLock::new(|| tg_vector::read_rules("osm".as_ref()).expect("the shipped table is sound"));
    let folder = FuzzFolder::default();
    let path = folder.write("map.osm", input);
    let _ = tg_vector::osm::header_bounds(&path);
    let _ = decode(&tg_vector::osm::Extract::new(&path, Vec::new()), &RULES, folder.path());
}
