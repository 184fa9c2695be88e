//! A project of four tiles in a row, with hills, a lake through three of them, a road and two airports.

use std::ops::Deref;

use crate::support::{Run, Scratch};

/// The western tile. The others have the next three indices.
pub(super) const FIRST_TILE: u32 = 3_119_488;

const PROJECT: &str = r#"
[area]
west = 10
south = 12
east = 10.5
north = 12.125

[elevation]
files = ["dem/*.hgt"]
max-error = 10

[airports]
file = "apt.dat"

[[vectors]]
source = "land.geojson"

[[vectors]]
source = "lakes.geojson"
rule = [{ area-type = "Lake" }]

[[vectors]]
source = "roads.geojson"
rules = "roads.toml"
"#;

/// What the project file says, in the separate tools.
pub(super) const SCRIPT: [&str; 7] = [
    "gdalchop steps/SRTM-3 dem/N12E010.hgt",
    "terrafit -e 10 steps/SRTM-3",
    "genapts --input=apt.dat --work=steps --altiports",
    "ogr-decode steps/Default land.geojson",
    "ogr-decode --area-type Lake steps/Lake lakes.geojson",
    "ogr-decode --area-type Road --line-width 8 --texture-lines steps/Road roads.geojson",
    "tg-construct --work-dir=steps --output-dir=scripted --min-lon=10 --min-lat=12 --max-lon=10.5 --max-lat=12.125 \
     SRTM-3 AirportArea AirportObj Default Lake Road",
];

pub(super) struct Project(Scratch);

impl Deref for Project {
    type Target = Scratch;

    fn deref(&self) -> &Scratch {
        &self.0
    }
}

fn layer(kind: &str, coordinates: &str) -> String {
    let geometry = format!(r#"{{"type": "{kind}", "coordinates": {coordinates}}}"#);
    format!(
        r#"{{"type": "FeatureCollection", "features": [{{"type": "Feature", "properties": {{}}, "geometry": {geometry}}}]}}"#
    )
}

pub(super) fn airport(id: &str, lon: f64) -> String {
    format!("1 0 0 0 {id} Field\n100 30 1 0 0.25 0 2 0 09 12.1 {lon} 0 0 1 0 0 0 27 12.1 {} 0 0 1 0 0 0\n", lon + 0.01)
}

impl Project {
    pub(super) fn new() -> Self {
        let scratch = Scratch::new();
        let height = |index: i32| {
            (400.0 + 90.0 * (f64::from(index % 1201) / 17.0).sin() * (f64::from(index / 1201) / 23.0).cos()) as i16
        };
        scratch.write(
            "dem/N12E010.hgt",
            (0..1201 * 1201).flat_map(|index| height(index).to_be_bytes()).collect::<Vec<_>>(),
        );
        scratch.write("apt.dat", format!("I\n1100\n{}{}99\n", airport("XAAA", 10.05), airport("XBBB", 10.43)));
        scratch.write(
            "land.geojson",
            layer("Polygon", "[[[10.01, 12.01], [10.49, 12.01], [10.49, 12.12], [10.01, 12.12], [10.01, 12.01]]]"),
        );
        scratch
            .write("lakes.geojson", layer("Polygon", "[[[10.1, 12.03], [10.3, 12.03], [10.3, 12.04], [10.1, 12.03]]]"));
        scratch.write("roads.geojson", layer("LineString", "[[10.4, 12.05], [10.42, 12.06], [10.45, 12.05]]"));
        scratch.write("roads.toml", "[[rule]]\narea-type = 'Road'\nline-width = 8\ntexture-lines = true\n");
        scratch.write("scenery.toml", PROJECT);
        Self(scratch)
    }

    pub(super) fn built() -> Self {
        let project = Self::new();
        project.build("").succeeds();
        project
    }

    /// Builds into `scenery/Terrain`, logging each thing that is built.
    pub(super) fn build(&self, options: &str) -> Run {
        self.line(&format!("tg-build --log-level debug {options}"))
    }

    #[track_caller]
    pub(super) fn edit(&self, name: &str, old: &str, new: &str) {
        let text = String::from_utf8(self.read(name)).unwrap();
        assert!(text.contains(old), "{old} is not in {name}");
        self.write(name, text.replace(old, new));
    }

    /// Expects the scenery to be that of a build from nothing.
    #[track_caller]
    pub(super) fn assert_clean(&self) {
        let clean = Scratch::new();
        clean.run("tg-build", &[self.path("scenery.toml").to_str().unwrap(), "--work-dir=work", "--output-dir=out"]);
        self.assert_same("scenery/Terrain", clean.path("out").to_str().unwrap());
    }
}
