//! Both formats of real places, compared.

use std::collections::{BTreeMap, HashMap};

use tg_core::bucket::Bucket;
use tg_core::geodesy::Position;
use tg_mesh::btg::Model;
use tg_vpb::{ClassTable, StoredCell};

use super::cells::samples;
use crate::support::{Scratch, shared};

/// The root mean square of the differences between the finest level and the land of the 2.0 tiles.
fn height_error(scratch: &Scratch, cell: &StoredCell) -> f64 {
    let key = |lon: f64, lat: f64| [lon, lat].map(|degrees| (degrees * 2048.0) as i32);
    let stored: HashMap<_, _> = samples(cell).map(|(place, height)| (key(place.lon, place.lat), height)).collect();
    let mut squares = Vec::new();
    for name in scratch.tree("Terrain").keys().filter(|name| name.to_str().unwrap().ends_with(".btg.gz")) {
        let model = Model::read(&scratch.path("Terrain").join(name)).unwrap();
        let land =
            model.surfaces.iter().filter(|surface| Bucket::of_file(name).is_some() && surface.material != "Ocean");
        for triangle in land.flat_map(|surface| &surface.triangles) {
            let corners = triangle.map(|corner| Position::from_ecef(model.position(corner.vertex).unwrap()));
            let keys = corners.map(|corner| key(corner.place.lon, corner.place.lat));
            let span = |axis: usize| {
                keys.iter().map(|key| key[axis]).min().unwrap()..=keys.iter().map(|key| key[axis]).max().unwrap()
            };
            for (x, y) in span(0).flat_map(|x| span(1).map(move |y| (x, y))) {
                let from =
                    corners.map(|at| [at.place.lon * 2048.0 - f64::from(x), at.place.lat * 2048.0 - f64::from(y)]);
                let weights = [(1, 2), (2, 0), (0, 1)].map(|(a, b)| from[a][0] * from[b][1] - from[a][1] * from[b][0]);
                if weights.iter().all(|&weight| weight > 0.0) {
                    let mixed: f64 = weights.iter().zip(corners).map(|(weight, corner)| weight * corner.height).sum();
                    let found = stored.get(&[x, y]).copied().unwrap_or(0.0);
                    squares.push((found - mixed / weights.iter().sum::<f64>()).powi(2));
                }
            }
        }
    }
    assert!(squares.len() > 50_000);
    (squares.iter().sum::<f64>() / squares.len() as f64).sqrt()
}

/// For each class of land with over 5 km2 in both formats, its area in 3.0 as a share of that in 2.0.
fn area_ratios(scratch: &Scratch) -> BTreeMap<String, f64> {
    let info: serde_json::Value =
        serde_json::from_str(&scratch.line("tg-inspect info --json .").succeeds().stdout).unwrap();
    let (table, mut in_tiles) = (ClassTable::default(), BTreeMap::<String, f64>::new());
    let is_line =
        |area_type: &str| ["Road", "Freeway", "Stream", "IntermittentStream", "Watercourse"].contains(&area_type);
    for (area_type, km2) in info["tiles"]["km2"].as_object().unwrap().iter().filter(|(name, _)| !is_line(name)) {
        *in_tiles.entry(table.class(area_type).unwrap().to_string()).or_default() += km2.as_f64().unwrap();
    }
    in_tiles.retain(|class, km2| *km2 > 5.0 && class != "44 Ocean");
    let in_cells = |class: &str| info["cells"]["km2"][class].as_f64().unwrap();
    in_tiles.iter().map(|(class, km2)| (class.clone(), in_cells(class) / km2)).collect()
}

#[track_caller]
fn assert_formats_agree(project: &str, root: &str) {
    let scratch = Scratch::new();
    scratch.write("scenery.toml", project);
    scratch.line("tg-build --format both --output-dir Terrain").succeeds();
    let error = height_error(&scratch, &StoredCell::read(&scratch.path(root)).unwrap());
    let ratios = area_ratios(&scratch);
    let is_alike = ratios.len() >= 2 && ratios.values().all(|ratio| (ratio - 1.0).abs() < 0.05);
    assert!(error < 0.5 && is_alike, "{error} m, {ratios:?}");
}

#[test]
fn sao_tome_has_the_heights_and_classes_of_its_tiles() {
    let Some(data) = shared("data/sao-tome") else { return };
    let project = format!(
        "area = {{ west = 6.375, south = 0, east = 6.875, north = 0.5, margin = 0 }}
        elevation = {{ files = ['{data}/Copernicus*.tif'], max-nodes = 20000, max-error = 5 }}
        airports.file = '{data}/FPST.dat'
        vectors = [{{ source = '{data}/ESA_WorldCover_10m_2021_v200_N00E006_Map.tif', rules = 'worldcover' }}]"
    );
    assert_formats_agree(&project, "vpb/e000n00/e006n00/ws_e006n00.osgb");
}

#[test]
fn andorra_has_the_heights_and_classes_of_its_tiles() {
    let Some(data) = shared("data") else { return };
    let project = format!(
        "area = {{ west = 1.25, south = 42.375, east = 2, north = 42.75, margin = 0 }}
        elevation = {{ files = ['{data}/dem/N42E001.hgt.zip'], max-nodes = 20000, max-error = 5 }}
        vectors = [{{ source = '{data}/osm/andorra.osm.pbf', rules = 'osm' }}]
        tiles.land = 'all'"
    );
    assert_formats_agree(&project, "vpb/e000n40/e001n42/ws_e001n42.osgb");
}
