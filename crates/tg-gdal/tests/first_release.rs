//! A program written against the first release, which names every struct that has since moved to `tg-vector`.

use std::fmt::{Debug, Display};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use tg_core::bucket::{Bounds, Bucket};
use tg_core::report::Reporter;
use tg_gdal::vector::{AreaType, Decoded, Folder, Metres, Options, Rule, Source, decode};

struct Strict;

impl Reporter for Strict {
    fn warn(&self, message: &dyn Display) {
        panic!("{message}");
    }

    fn fail(&self, error: &dyn Display) {
        panic!("{error}");
    }
}

/// Compiles only for a type with the traits that all the settings had.
fn setting<T: Clone + Debug + PartialEq + DeserializeOwned + Send + Sync>(value: T) -> T {
    value
}

#[test]
fn the_structs_of_the_first_release_still_decode_a_source() -> Result<(), Box<dyn std::error::Error>> {
    let folder = tempfile::tempdir()?;
    let source = folder.path().join("road.geojson");
    std::fs::write(&source, r#"{"type": "LineString", "coordinates": [[10.02, 12.02], [10.0201, 12.02]]}"#)?;

    let mut rule = setting(Rule::default());
    (rule.layer, rule.query) = (Some("road".into()), None::<String>);
    rule.folder = Some(setting(Folder::try_from(PathBuf::from("Roads"))?));
    rule.area_type = setting(AreaType::try_from("Road".to_owned())?);
    [rule.area_type_column, rule.line_width_column, rule.point_width_column] = [None::<String>, None, None];
    [rule.line_width, rule.point_width, rule.max_segment] = [setting(Metres::try_from(8.0)?); 3];
    (rule.texture_lines, rule.texture_cliffs) = (true, false);
    assert_eq!(rule.destination(), Path::new("Roads"));

    let (area, mut options) = (Bounds { west: 10.0, south: 12.0, east: 10.1, north: 12.1 }, Options::default());
    (options.layers, options.selection) = (vec!["road".to_owned()], Some(area));
    (options.buckets, options.start_record) = (Some(Bucket::covering(area).into_iter().collect()), 0);
    (options.continue_on_errors, options.scratch) = (false, folder.path().to_owned());

    let decoded: Decoded = decode(&Source::new(&source), &[rule], &options, &Strict)?;
    let [(roads, bucket)] = decoded.tiles().collect::<Vec<_>>()[..] else { panic!("not one tile") };
    assert_eq!((decoded.features(), decoded.polygons(roads, bucket)?.len()), (1, 1));
    assert_eq!(decoded.write(&folder.path().join("work"), &Strict)?, 1);
    Ok(())
}
