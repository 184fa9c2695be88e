//! Which layers to read, how often, and with which filter.

use gdal::vector::{Layer, LayerAccess, OGRwkbGeometryType};
use gdal::{Dataset, Metadata};
use tg_core::files::{has_extension, is_from_a_mac};
use tg_vector::{Options, Rule};

use super::column::Column;
use super::error::SourceError;
use super::query::is_about_columns;
use super::source::Source;

/// Drivers that hand a query to a database, whose dialect and indexes then apply.
const DATABASES: [&str; 10] =
    ["GPKG", "SQLite", "PostgreSQL", "MySQL", "MSSQLSpatial", "OCI", "ODBC", "HANA", "WFS", "OGR_VRT"];

/// One reading of one layer.
pub(super) struct Reading<'a> {
    pub(super) layer_name: String,
    /// The layer's place in the order of the output.
    pub(super) layer_number: u32,
    /// The query for the driver to apply. Without one, the rules apply their own.
    pub(super) filter: Option<&'a str>,
    pub(super) rules: Vec<usize>,
}

/// Whether the features of all layers come mixed, so that the layers must be read together.
pub(super) fn is_interleaved(dataset: &Dataset) -> bool {
    dataset.driver().short_name() == "OSM"
}

/// The passes over `dataset`, each of one or more readings.
pub(super) fn passes<'a>(
    source: &Source,
    dataset: &Dataset,
    rules: &'a [Rule],
    options: &Options,
) -> Result<Vec<Vec<Reading<'a>>>, SourceError> {
    let is_database = DATABASES.contains(&dataset.driver().short_name().as_str());
    let rule_layers = rules.iter().enumerate().map(|(index, rule)| {
        let name = rule.layer.as_deref().map(|name| true_name(dataset, name)).transpose();
        name.map_err(|fault| SourceError::InRule(options.in_rule(index, rules.len(), fault)))
    });
    let rule_layers: Vec<Option<String>> = rule_layers.collect::<Result<_, _>>()?;
    let mut passes: Vec<Vec<Reading>> = Vec::new();
    for (layer_number, layer_name) in (0..).zip(layer_names(source, dataset, rules, &rule_layers, options)?) {
        let applies = |&rule: &usize| rule_layers[rule].as_ref().is_none_or(|name| *name == layer_name);
        let groups = grouped((0..rules.len()).filter(applies).collect(), rules, is_database);
        for (turn, (filter, rules)) in groups.into_iter().enumerate() {
            let reading = Reading { layer_name: layer_name.clone(), layer_number, filter, rules };
            match passes.get_mut(turn).filter(|_| is_interleaved(dataset)) {
                Some(pass) => pass.push(reading),
                None => passes.push(vec![reading]),
            }
        }
    }
    Ok(passes)
}

/// The name as the dataset spells it.
fn true_name(dataset: &Dataset, name: &str) -> Result<String, SourceError> {
    let known = || all_layers(dataset).iter().map(Layer::name).collect();
    let missing = |_| SourceError::NoSuchLayer { name: name.to_owned(), known: known() };
    dataset.layer_by_name(name).map(|layer| layer.name()).map_err(missing)
}

/// The layers that were asked for, or else those that the rules name and all others with geometry.
fn layer_names(
    source: &Source,
    dataset: &Dataset,
    rules: &[Rule],
    rule_layers: &[Option<String>],
    options: &Options,
) -> Result<Vec<String>, SourceError> {
    let mut names: Vec<String> =
        options.layers.iter().map(|name| true_name(dataset, name)).collect::<Result<_, _>>()?;
    if names.is_empty() {
        if rule_layers.contains(&None) {
            names = latest_edition(all_layers(dataset).into_iter().filter(has_geometry).collect(), rules);
            if names.is_empty() {
                return Err(SourceError::NoGeometry);
            }
        }
        names.extend(rule_layers.iter().flatten().cloned());
        // Neither a folder nor a server lists its layers in a fixed order.
        if source.is_folder_or_archive() || dataset.driver().short_name() == "PostgreSQL" {
            names.sort();
        }
    }
    let mut seen = std::collections::BTreeSet::new();
    names.retain(|name| seen.insert(name.clone()));
    Ok(names)
}

/// GDAL would take the `._` files that a Mac leaves in a folder of shapefiles for damaged layers.
fn all_layers(dataset: &Dataset) -> Vec<Layer<'_>> {
    let folder = dataset.description().ok().filter(|_| dataset.driver().short_name() == "ESRI Shapefile");
    let mut members = folder.and_then(|folder| gdal::vsi::read_dir(folder, false).ok()).unwrap_or_default();
    members.retain(|member| has_extension(member, &["shp"]));
    if !members.iter().any(|member| is_from_a_mac(member)) {
        return dataset.layers().collect();
    }
    let names =
        members.iter().filter(|member| !is_from_a_mac(member)).filter_map(|member| member.file_stem()?.to_str());
    // GDAL logs a failure for one that does not open.
    names.filter_map(|name| dataset.layer_by_name(name).ok()).collect()
}

fn has_geometry(layer: &Layer) -> bool {
    layer.defn().geometry_type() != OGRwkbGeometryType::wkbNone
}

/// The names of the layers whose wildcard column has the latest year, or of all if the rules have no such column.
///
/// CORINE comes as one file with the cover of two years and the changes between them, which must not be laid together.
fn latest_edition(layers: Vec<Layer>, rules: &[Rule]) -> Vec<String> {
    let mut columns = rules.iter().filter(|rule| rule.layer.is_none()).flat_map(Rule::matched_columns);
    let wildcard = columns.find(|name| name.contains(['*', '?']));
    let year = |layer: &Layer| {
        let name = Column::find(layer.defn(), wildcard?).ok()?.name(layer.defn())?;
        let number: u32 = name.rsplit(|letter: char| !letter.is_ascii_digit()).next()?.parse().ok()?;
        Some(match number {
            0..80 => number + 2000,
            80..100 => number + 1900,
            _ => number,
        })
    };
    let latest = layers.iter().filter_map(year).max();
    layers.iter().filter(|layer| year(layer) == latest).map(Layer::name).collect()
}

/// The rules that can share one reading, with the filter that the driver is to apply for them.
fn grouped(numbers: Vec<usize>, rules: &[Rule], is_database: bool) -> Vec<(Option<&str>, Vec<usize>)> {
    let share_a_query = numbers.windows(2).all(|pair| rules[pair[0]].sql() == rules[pair[1]].sql());
    let mut groups: Vec<(Option<&str>, Vec<usize>)> = Vec::new();
    for number in numbers {
        let filter = rules[number].sql().filter(|sql| is_database || share_a_query || !is_about_columns(sql));
        match groups.iter_mut().find(|(other, _)| *other == filter) {
            Some((_, members)) => members.push(number),
            None => groups.push((filter, vec![number])),
        }
    }
    groups
}
