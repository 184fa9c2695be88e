//! `ogr-decode`: vector data to polygons, cut to buckets.

mod reading;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, Parser};
use tg_cli::Console;
use tg_gdal::vector::{self, Source};
use tg_vector::{AreaType, Folder, Metres, Rule};

use self::reading::{Reading, metres};

/// Cut land cover, roads and rivers from any OGR source to FlightGear's buckets
#[derive(Parser)]
#[command(
    name = "ogr-decode",
    version,
    allow_negative_numbers = true,
    after_help = "Example:\n  ogr-decode --area-type Road --line-width 8 --texture-lines \\\n    \
                  --where \"highway = 'primary'\" work/Road malta.osm.pbf lines"
)]
struct Arguments {
    /// The folder that the polygons are added to; with --rules, the one that holds their folders
    #[arg(required_unless_present = "print_rules")]
    work_dir: Option<PathBuf>,
    /// A vector file, a land cover raster, a folder of shapefiles or rasters, a zip archive or a connection string such as PG:dbname=gis
    #[arg(required_unless_present = "print_rules")]
    datasource: Option<PathBuf>,
    /// The layers to read [default: all]
    layer: Vec<String>,

    #[command(flatten)]
    rule: RuleOptions,
    /// Apply a table of rules in one pass: a TOML file, or the shipped table `osm`, `corine`, `worldcover` or `nlcd`
    #[arg(long, value_name = "FILE", conflicts_with_all = ["RuleOptions", "start_record"])]
    rules: Option<PathBuf>,
    /// Print a shipped table, as a start for your own
    #[arg(long, value_name = "NAME", value_parser = shipped_table, exclusive = true)]
    print_rules: Option<&'static str>,

    /// Also apply the rules for coastlines and the sea, so that the source gives the outline of the land
    #[arg(long)]
    coast: bool,
    /// Lie over polygons of lower levels, whatever their area types
    #[arg(long, value_name = "N", default_value_t)]
    level: u16,
    /// Take away all polygons of this and lower levels where these lie, and leave sea
    #[arg(long)]
    cut_land: bool,

    #[command(flatten)]
    reading: Reading,
}

#[derive(Args)]
struct RuleOptions {
    /// The area type, a name from the priorities file [default: Default]
    #[arg(long, value_name = "TYPE", value_parser = |name: &str| AreaType::try_from(name.to_owned()))]
    area_type: Option<AreaType>,
    /// Take the area type from this attribute, where it is not empty
    #[arg(long, value_name = "COLUMN")]
    area_type_column: Option<String>,
    /// The width of lines [default: 50]
    #[arg(long, value_name = "METRES", value_parser = metres)]
    line_width: Option<Metres>,
    /// Take the width of lines from this attribute, where it is neither empty nor 0
    #[arg(long, value_name = "COLUMN")]
    line_width_column: Option<String>,
    /// The side of the square that a point becomes [default: 500]
    #[arg(long, value_name = "METRES", value_parser = metres)]
    point_width: Option<Metres>,
    /// Take that side from this attribute, where it is neither empty nor 0
    #[arg(long, value_name = "COLUMN")]
    point_width_column: Option<String>,
    /// Divide longer edges of polygons and squares [default: 0, never]
    #[arg(long, value_name = "METRES", value_parser = metres)]
    max_segment: Option<Metres>,
    /// Lay the texture along each line, as for a road
    #[arg(long)]
    texture_lines: bool,
    /// Texture lines of the type Cliffs by height, even with --texture-lines
    #[arg(long)]
    texture_cliffs: bool,
    /// Read only features that meet this SQL condition
    #[arg(long = "where", value_name = "QUERY", allow_hyphen_values = true)]
    query: Option<String>,
}

impl RuleOptions {
    fn into_rule(self) -> Rule {
        let mut rule = Rule::default();
        rule.folder = Some(Folder::default());
        rule.query = self.query;
        rule.area_type = self.area_type.unwrap_or(rule.area_type);
        rule.area_type_column = self.area_type_column;
        rule.line_width = self.line_width.unwrap_or(rule.line_width);
        rule.line_width_column = self.line_width_column;
        rule.point_width = self.point_width.unwrap_or(rule.point_width);
        rule.point_width_column = self.point_width_column;
        rule.max_segment = self.max_segment.unwrap_or(rule.max_segment);
        rule.texture_lines = self.texture_lines;
        rule.texture_cliffs = self.texture_cliffs;
        rule
    }
}

fn shipped_table(name: &str) -> Result<&'static str, &'static str> {
    tg_vector::shipped_rules(name).ok_or("the shipped tables are osm, corine, worldcover and nlcd")
}

fn main() -> ExitCode {
    tg_cli::run(decode)
}

fn decode(arguments: Arguments, console: &Console) -> anyhow::Result<()> {
    let (Some(work_dir), Some(datasource)) = (arguments.work_dir, arguments.datasource) else {
        return console.print(arguments.print_rules.unwrap_or_default());
    };
    let mut options = arguments.reading.start(arguments.layer, &work_dir, console)?;
    let rules = match arguments.rules {
        Some(table) => tg_vector::read_rules(&table)?,
        None => vec![arguments.rule.into_rule()],
    };
    (options.coast, options.level, options.cuts_land) = (arguments.coast, arguments.level, arguments.cut_land);

    let decoded = vector::decode(&Source::new(datasource), &rules, &options, console)?;
    let files = decoded.write(&work_dir, console)?;
    console.finish(format_args!("{} features in {files} files", decoded.features()))
}
