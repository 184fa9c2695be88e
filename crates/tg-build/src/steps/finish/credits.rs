//! The notices that the sources of a scenery require. A source is known by its file's name, or by its rules.

use std::collections::BTreeSet;
use std::path::Path;

use crate::{Project, signature};

struct Credit {
    /// Any of these in a file's name, in lower case, stands for the source.
    names: &'static [&'static str],
    /// So does this shipped table of rules.
    rules: Option<&'static str>,
    notice: &'static str,
}

macro_rules! notice {
    ($name:literal) => {
        include_str!(concat!("../../../../../data/credits/", $name, ".txt"))
    };
}

/// The first that fits a file counts.
const CREDITS: [Credit; 8] = [
    Credit {
        names: &["dsm_cog_30", "copernicus_dsm_30", "cop90", "glo90"],
        rules: None,
        notice: notice!("copernicus-90"),
    },
    Credit { names: &["copernicus_dsm", "cop30", "glo30"], rules: None, notice: notice!("copernicus-30") },
    Credit { names: &[".hgt.gz"], rules: None, notice: notice!("terrain-tiles") },
    Credit { names: &[".hgt", "srtm"], rules: None, notice: notice!("srtm") },
    Credit { names: &["worldcover"], rules: Some("worldcover"), notice: notice!("worldcover") },
    Credit { names: &["corine", "clc"], rules: Some("corine"), notice: notice!("corine") },
    Credit { names: &["nlcd"], rules: Some("nlcd"), notice: notice!("nlcd") },
    Credit { names: &["osm", ".pbf", "land_polygons", "water_polygons"], rules: Some("osm"), notice: notice!("osm") },
];

pub(super) fn text(project: &Project, has_airports: bool) -> String {
    let rasters = project.rasters.iter().map(|path| (file_name(path), None));
    let vectors = project.vectors.iter().flat_map(|vectors| {
        // A file that is missing has stopped the build before now. A database has none, and its name may be a secret.
        let files = vectors.source.files().unwrap_or_default();
        let names = if files.is_empty() {
            vec!["a database".to_owned()]
        } else {
            files.iter().map(|path| file_name(path)).collect()
        };
        names.into_iter().map(|name| (name, vectors.rules_name.as_deref()))
    });
    let (mut known, mut others) = (BTreeSet::new(), BTreeSet::new());
    for (name, rules) in rasters.chain(vectors) {
        let lower = name.to_lowercase();
        let by_name = CREDITS.iter().position(|credit| credit.names.iter().any(|part| lower.contains(part)));
        let by_rules =
            CREDITS.iter().position(|credit| credit.rules.zip(rules).is_some_and(|(own, used)| used.starts_with(own)));
        match by_rules.or(by_name) {
            Some(index) => known.insert(index),
            None => others.insert(name),
        };
    }
    let mut parts = vec![format!("The sources of this scenery\n({})", signature::BLANK)];
    parts.extend(project.credits.iter().cloned());
    parts.extend(known.into_iter().map(|index| CREDITS[index].notice.trim_end().to_owned()));
    parts.extend(has_airports.then(|| notice!("airports").trim_end().to_owned()));
    if !others.is_empty() {
        parts.push(format!("Also made from these, under their own terms:\n  {}", Vec::from_iter(others).join("\n  ")));
    }
    parts.join("\n\n") + "\n"
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
