//! Vector layers in one GeoPackage, in WGS84 degrees with heights.

mod shape;

use std::collections::BTreeMap;

use rusqlite::{Connection, MAIN_DB, params};
use shape::Shape;
use tg_core::bucket::Bounds;
use tg_core::report::Reporter;
use tg_mesh::check::is_paint;

use super::Encoded;
use crate::catalogue::Entry;
use crate::content::{Content, in_order};
use crate::extent::{Span, bounds_of};
use crate::model::loaded_triangles;

pub(super) fn encode(entries: &[Entry], reporter: &dyn Reporter) -> Encoded {
    let mut package = Package { database: Connection::open_in_memory()?, extents: BTreeMap::new() };
    package.database.execute_batch(include_str!("geopackage.sql"))?;
    package.database.execute_batch("BEGIN")?;
    for (entry, content) in in_order(entries, reporter, |entry| Ok((entry, Content::read(entry)?))) {
        package.add_file(&entry.path.file_name().unwrap_or_default().to_string_lossy(), &content)?;
    }
    package.finish()
}

struct Package {
    database: Connection,
    /// The longitudes and latitudes of each layer so far.
    extents: BTreeMap<&'static str, [Span; 2]>,
}

impl Package {
    fn add_file(&mut self, file: &str, content: &Content) -> rusqlite::Result<()> {
        match content {
            Content::Grid(..) | Content::Cell(_) => Ok(()),
            Content::Fit(nodes) => self.add("nodes", file, nodes.iter().map(|&node| ("", Shape::Point(node)))),
            Content::Polygons(polygons) => {
                self.add("polygons", file, polygons.iter().map(|polygon| (&*polygon.area_type, Shape::Area(polygon))))
            }
            Content::Cliffs(cliffs) => {
                let lines = cliffs.iter().flat_map(|cliff| cliff.rings.iter().map(move |ring| (cliff, ring)));
                self.add("cliffs", file, lines.map(|(cliff, ring)| (&*cliff.area_type, Shape::Line(&ring.points))))
            }
            Content::Mesh(model) => {
                for surface in &model.surfaces {
                    let triangles = loaded_triangles(surface).map(|triangle| Shape::Triangle(model.corners(triangle)));
                    let layer = if is_paint(&surface.material) { "paint" } else { "ground" };
                    self.add(layer, file, triangles.map(|shape| (&*surface.material, shape)))?;
                }
                model.lights.iter().try_for_each(|lights| {
                    let points = lights.points.iter().map(|&light| Shape::Point(model.position(light)));
                    self.add("lights", file, points.map(|shape| (&*lights.material, shape)))
                })
            }
            Content::Objects(objects) => {
                let placed = objects.iter().filter_map(|object| Some((&*object.name, Shape::Point(object.position?))));
                self.add("objects", file, placed)
            }
        }
    }

    /// Adds shapes, each with its material or name, to `layer`, which is made at its first shape.
    fn add<'a>(
        &mut self,
        layer: &'static str,
        file: &str,
        features: impl Iterator<Item = (&'a str, Shape<'a>)>,
    ) -> rusqlite::Result<()> {
        let mut features = features.peekable();
        let Some((_, first)) = features.peek() else { return Ok(()) };
        if !self.extents.contains_key(layer) {
            self.create_layer(layer, first.type_name())?;
        }
        let [lons, lats] = self.extents.entry(layer).or_default();
        let mut insert = self.database.prepare(&format!("INSERT INTO {layer} VALUES (NULL, ?, ?, ?)"))?;
        for (label, shape) in features {
            let Some(Bounds { west, south, east, north }) = bounds_of(shape.places()) else { continue };
            lons.merge(Span { min: west, max: east });
            lats.merge(Span { min: south, max: north });
            insert.execute(params![shape.encode(), label, file])?;
        }
        Ok(())
    }

    fn create_layer(&self, layer: &str, geometry: &str) -> rusqlite::Result<()> {
        let label = if layer == "objects" { "name" } else { "material" };
        // A fixed time of last change makes the file reproducible.
        self.database.execute_batch(&format!(
            "CREATE TABLE {layer} (fid INTEGER PRIMARY KEY NOT NULL, geom {geometry}, {label} TEXT, file TEXT);
             INSERT INTO gpkg_contents (table_name, data_type, identifier, last_change, srs_id)
                 VALUES ('{layer}', 'features', '{layer}', '1970-01-01T00:00:00.000Z', 4326);
             INSERT INTO gpkg_geometry_columns VALUES ('{layer}', 'geom', '{geometry}', 4326, 1, 0);"
        ))
    }

    fn finish(mut self) -> Encoded {
        if self.extents.is_empty() {
            return Err("there are no shapes".into());
        }
        for (layer, [lons, lats]) in &self.extents {
            self.database.execute(
                "UPDATE gpkg_contents SET min_x = ?, min_y = ?, max_x = ?, max_y = ? WHERE table_name = ?",
                params![lons.min, lats.min, lons.max, lats.max, layer],
            )?;
        }
        self.database.execute_batch("COMMIT")?;
        Ok(self.database.serialize(MAIN_DB)?.to_vec())
    }
}
