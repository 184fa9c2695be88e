//! Made-up airports, and a work folder to build them in.

use std::ops::Deref;
use std::path::PathBuf;

use tg_core::bucket::{Bounds, Bucket};
use tg_core::geodesy::{EnuFrame, LonLat};
use tg_core::polygon::{self, Polygon};

use super::built::{Built, assert_no_crack};
use crate::support::{Run, Scratch};

/// Metres east and north of an airport's centre.
pub(super) type Xy = [f64; 2];

/// An airport whose rows are placed in metres from its centre.
#[derive(Clone, Copy)]
pub(super) struct Field {
    pub(super) id: &'static str,
    pub(super) centre: LonLat,
}

pub(super) const FIELD: Field = Field::new("XAAA", 10.06, 12.06);

/// The fields of a runway's end that follow its place, when it has nothing but visual markings.
pub(super) const PLAIN_END: &str = "0 0 1 0 0 0";

impl Field {
    pub(super) const fn new(id: &'static str, lon: f64, lat: f64) -> Self {
        Self { id, centre: LonLat::new(lon, lat) }
    }

    pub(super) fn plane(self) -> EnuFrame {
        EnuFrame::new(self.centre)
    }

    /// Another airport, this far away.
    pub(super) fn neighbour(self, id: &'static str, at: Xy) -> Self {
        Self { id, centre: self.plane().unproject(at) }
    }

    pub(super) fn at(self, at: Xy) -> String {
        let LonLat { lon, lat } = self.plane().unproject(at);
        format!("{lat:.10} {lon:.10}")
    }

    /// `common` runs from the width to the edge lights. Each end has its number, place and remaining fields.
    pub(super) fn runway_with(self, common: &str, ends: [(&str, Xy, &str); 2]) -> String {
        let [near, far] = ends.map(|(number, at, rest)| format!("{number} {} {rest}", self.at(at)));
        format!("100 {common} 0 {near} {far}\n")
    }

    /// Asphalt, 1000 by 30 m, from west to east, with no lights.
    pub(super) fn runway(self) -> String {
        self.runway_with("30 1 0 0.25 0 0", [("09", [-500.0, 0.0], PLAIN_END), ("27", [500.0, 0.0], PLAIN_END)])
    }

    /// Asphalt, 20 by 20 m, at the centre.
    pub(super) fn helipad(self) -> String {
        format!("102 H1 {} 0 20 20 1 0 0 0.25 0\n", self.at([0.0, 0.0]))
    }

    /// Nodes with the same `codes`. The last has the row code `last`.
    pub(super) fn chain(self, nodes: &[Xy], codes: &str, last: u32) -> String {
        let row = |index: usize| if index + 1 == nodes.len() { last } else { 111 };
        nodes.iter().enumerate().map(|(index, &at)| format!("{} {} {codes}\n", row(index), self.at(at))).collect()
    }

    pub(super) fn ring(self, [west, south, east, north]: [f64; 4], codes: &str) -> String {
        self.chain(&[[west, south], [east, south], [east, north], [west, north]], codes, 113)
    }

    pub(super) fn pavement(self, surface: u32, sides: [f64; 4]) -> String {
        format!("110 {surface} 0.25 0 Apron\n{}", self.ring(sides, ""))
    }

    pub(super) fn boundary(self, sides: [f64; 4]) -> String {
        format!("130 Fence\n{}", self.ring(sides, ""))
    }

    /// Concrete, 200 by 100 m, north of the runway.
    pub(super) fn apron(self) -> String {
        self.pavement(2, [-100.0, 40.0, 100.0, 140.0])
    }

    pub(super) fn line(self, nodes: &[Xy], codes: &str) -> String {
        format!("120 Line\n{}", self.chain(nodes, codes, 115))
    }

    pub(super) fn windsock(self, at: Xy) -> String {
        format!("19 {} 1 Sock\n", self.at(at))
    }

    pub(super) fn rows(self, parts: &[String]) -> String {
        format!("1 100 0 0 {} Test field\n{}\n", self.id, parts.concat())
    }

    /// With a runway, an apron and a windsock.
    pub(super) fn usual(self) -> String {
        self.rows(&[self.runway(), self.apron(), self.windsock([0.0, 25.0])])
    }

    /// Builds it alone, at sea level.
    pub(super) fn build(self, parts: &[String]) -> Built {
        Work::new().build(self, parts, "")
    }
}

/// The first airport starts on line 4.
pub(super) fn apt_dat(airports: &[String]) -> String {
    format!("I\n1200 Version\n\n{}99\n", airports.concat())
}

/// Slopes of up to 12%. Repeats every degree, so it has no step at longitude 180.
pub(super) fn hills(LonLat { lon, lat }: LonLat) -> f64 {
    600.0 + 40.0 * (lon * 50.0 * std::f64::consts::TAU).sin() * (lat * 260.0).cos()
}

pub(super) struct Work(Scratch);

impl Deref for Work {
    type Target = Scratch;

    fn deref(&self) -> &Scratch {
        &self.0
    }
}

impl Work {
    pub(super) fn new() -> Self {
        Self(Scratch::new())
    }

    /// Writes grids into `work/<folder>` for the buckets within 3 km of `field`, and returns these.
    pub(super) fn terrain(&self, folder: &str, field: Field, height: impl Fn(LonLat) -> f64) -> Vec<Bucket> {
        let LonLat { lon, lat } = field.centre;
        let wide = (0.03 / lat.to_radians().cos()).min(180.0);
        let buckets =
            Bucket::covering(Bounds { west: lon - wide, south: lat - 0.03, east: lon + wide, north: lat + 0.03 });
        self.write_grids(&format!("work/{folder}"), &buckets, height);
        buckets
    }

    /// The same in `SRTM-3`, by metres from the centre of `field`.
    pub(super) fn terrain_in_metres(&self, field: Field, height: impl Fn(Xy) -> f64) -> Vec<Bucket> {
        let plane = field.plane();
        self.terrain("SRTM-3", field, |place| height(plane.project(place.at_height(0.0).to_ecef())))
    }

    /// Runs on a file of these airports. The work folder is `work`, unless `options` name another.
    pub(super) fn genapts(&self, airports: &[String], options: &str) -> Run {
        self.write("apt.dat", apt_dat(airports));
        self.line(&format!("genapts --input=apt.dat --work=work {options}"))
    }

    /// Builds one airport, and expects a sound model.
    #[track_caller]
    pub(super) fn build(&self, field: Field, parts: &[String], options: &str) -> Built {
        self.genapts(&[field.rows(parts)], options).succeeds();
        self.model(field)
    }

    #[track_caller]
    pub(super) fn model(&self, field: Field) -> Built {
        let mut paths = self.models("work/AirportObj");
        assert_no_crack(&paths);
        paths.retain(|path| path.ends_with(format!("{}.btg.gz", field.id)));
        assert_eq!(paths.len(), 1, "models of {}", field.id);
        Built::read(&paths[0], field)
    }

    pub(super) fn models(&self, folder: &str) -> Vec<PathBuf> {
        let paths = self.tree(folder).into_keys().map(|path| self.path(folder).join(path));
        paths.filter(|path| path.to_str().unwrap().ends_with(".btg.gz")).collect()
    }

    /// The ids of the models in a work folder, sorted.
    pub(super) fn ids(&self, work: &str) -> Vec<String> {
        let names = self.tree(work).into_keys().map(|path| path.file_name().unwrap().to_str().unwrap().to_owned());
        let mut ids: Vec<_> = names.filter_map(|name| Some(name.strip_suffix(".btg.gz")?.to_owned())).collect();
        ids.sort();
        ids
    }

    /// The lines of all object lists.
    pub(super) fn objects(&self) -> Vec<String> {
        let lists = self.tree("work").into_iter().filter(|(path, _)| path.extension().is_some_and(|end| end == "ind"));
        let text: Vec<u8> = lists.flat_map(|(_, bytes)| bytes).collect();
        String::from_utf8(text).unwrap().lines().map(str::to_owned).collect()
    }

    pub(super) fn polygons(&self, area_type: &str) -> Vec<(Bucket, Polygon)> {
        let paths = self.tree("work/AirportArea").into_keys().map(|path| self.path("work/AirportArea").join(path));
        let of_file = |path: PathBuf| {
            polygon::read(&path).unwrap().into_iter().map(move |polygon| (Bucket::of_file(&path).unwrap(), polygon))
        };
        let all = paths.filter(|path| polygon::is_polygon_file(path)).flat_map(of_file);
        all.filter(|(_, polygon)| &*polygon.area_type == area_type).collect()
    }

    /// Square metres, of polygons near `field`.
    pub(super) fn area(&self, area_type: &str, field: Field) -> f64 {
        let rings = self.polygons(area_type).into_iter().flat_map(|(_, polygon)| polygon.rings);
        let on_plane = |place: LonLat| field.plane().project(place.at_height(0.0).to_ecef());
        rings.map(|ring| area(&ring.points.iter().map(|point| on_plane(point.place)).collect::<Vec<_>>())).sum()
    }
}

/// Negative for a ring that runs clockwise.
pub(super) fn area(ring: &[Xy]) -> f64 {
    ring.iter().zip(ring.iter().cycle().skip(1)).map(|(a, b)| a[0] * b[1] - a[1] * b[0]).sum::<f64>() / 2.0
}
