//! Telling land cover from elevation and pictures, by a raster's name, its description and a sample of its values.

use std::collections::BTreeMap;
use std::path::Path;

use gdal::raster::{GdalDataType, RasterBand};
use gdal::{Dataset, Metadata};
use tg_core::FileError;
use tg_core::bucket::Bounds;
use tg_vector::cover::{CoverClass, Legend};

use super::error::CoverError;
use super::{file, names};
use crate::messages::Messages;
use crate::raster::colours::{self, ColourCode};
use crate::raster::open;
use crate::raster::placement::Placement;

const COVER_WORDS: [&str; 8] =
    ["landcover", "land cover", "landuse", "land use", " lulc ", " lc ", " cover ", " lndcov "];
const HEIGHT_WORDS: [&str; 9] = [" dem ", " dsm ", " dtm ", " dgm ", "srtm", "elev", "height", " hgt ", "gdem"];

/// The sample is this many windows each way, of this many pixels each way.
const WINDOWS: usize = 8;
const WINDOW_PIXELS: usize = 96;

/// An archive is unpacked from its start, so the sample stays within this many of its first pixels.
const PIXELS_IN_ARCHIVE: usize = 1 << 28;

/// The share of a sample that a legend must know.
const KNOWN_SHARE: f64 = 0.999;

/// CORINE's colours for town centres, rain-fed fields and broadleaf forest.
const CORINE_COLOURS: [(usize, [i16; 3]); 3] = [(1, [230, 0, 77]), (12, [255, 255, 168]), (23, [128, 255, 0])];

/// What a raster holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RasterContent {
    /// Land cover for which there is a shipped table.
    Cover(Legend),
    /// Classes that no shipped table fits as they are.
    UnknownCover,
    /// Elevation, as far as can be told.
    Heights,
    /// A photograph, a map or shaded relief.
    Picture,
}

/// What a raster is taken for.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Identity {
    /// What it holds.
    pub content: RasterContent,
    /// Why, in words that can follow "because".
    pub reason: String,
    /// Where it lies. `east` may pass 180.
    pub bounds: Bounds,
}

/// Takes a quick look at the raster that `path` is or holds. Of several in an archive, land cover counts first, and
/// then heights.
pub fn identify(path: &Path) -> Result<Identity, FileError> {
    let look_at = |name: &Path| {
        let messages = &Messages::listen()?;
        let (name, dataset) = open::find(name, messages)?;
        examine(&name, &dataset, messages)
    };
    let names = names::rasters(path).map_err(|fault| fault.of(path))?;
    let names = if names.is_empty() { vec![path.to_owned()] } else { names };
    let found = names.iter().map(|name| look_at(name).map_err(|fault| fault.of(name)));
    let mut found = found.collect::<Result<Vec<_>, _>>()?;
    found.sort_by_key(|identity| match identity.content {
        RasterContent::Cover(_) => 0,
        RasterContent::Heights => 1,
        RasterContent::UnknownCover => 2,
        RasterContent::Picture => 3,
    });
    let mut first = found.remove(0);
    for Identity { bounds, .. } in found.iter().filter(|other| other.content == first.content) {
        let Bounds { west, south, east, north } = &mut first.bounds;
        (*west, *south) = (west.min(bounds.west), south.min(bounds.south));
        (*east, *north) = (east.max(bounds.east), north.max(bounds.north));
    }
    Ok(first)
}

pub(super) fn examine(name: &Path, dataset: &Dataset, messages: &Messages) -> Result<Identity, CoverError> {
    let bounds = Placement::of(dataset, messages)?.bounds;
    let identity = |(content, reason)| Identity { content, reason, bounds };
    let band = messages.checked(dataset.rasterband(1))?;
    let description = Description::of(name, dataset, &band);
    let holds_heights = description.is_named_heights && !description.is_bytes;
    Ok(identity(if colours::is_picture(dataset) && messages.checked(ColourCode::of(dataset))?.is_some() {
        (RasterContent::Heights, "its colours are a code for heights".into())
    } else if !file::has_one_band(dataset) && !holds_heights {
        (RasterContent::Picture, format!("it has {} bands", dataset.raster_count()))
    } else if description.legend == Some(Legend::WorldCover) && description.has_palette {
        (RasterContent::Cover(Legend::WorldCover), "it has WorldCover's name, and a palette".into())
    } else {
        judge(&description, &Histogram::of(name, &band, messages)?)
    }))
}

/// The legend that is named in `words`, which are as [`names::words`] gives them.
pub(super) fn legend_in(words: &str) -> Option<Legend> {
    let names = [
        ("worldcover", Legend::WorldCover),
        ("nlcd", Legend::Nlcd),
        ("corine", Legend::Corine),
        (" clc ", Legend::Corine),
    ];
    names.into_iter().find(|(name, _)| words.contains(name)).map(|(_, legend)| legend)
}

/// What a raster says of itself.
struct Description {
    legend: Option<Legend>,
    is_named_cover: bool,
    is_named_heights: bool,
    /// One that is not all grey.
    has_palette: bool,
    has_corine_palette: bool,
    is_thematic: bool,
    is_bytes: bool,
}

impl Description {
    fn of(name: &Path, dataset: &Dataset, band: &RasterBand) -> Self {
        let title = ["title", "TIFFTAG_DOCUMENTNAME"].iter().filter_map(|key| dataset.metadata_item(key, ""));
        let words = title.fold(names::words(name), |words, title| words + &names::words(title.as_ref()));
        let palette = band.color_table();
        let colour = |at: usize| palette.as_ref()?.entry_as_rgb(at).map(|entry| [entry.r, entry.g, entry.b]);
        let mut kinds = ["LAYER_TYPE", "RepresentationType"].iter().filter_map(|key| band.metadata_item(key, ""));
        Self {
            legend: legend_in(&words),
            is_named_cover: COVER_WORDS.iter().any(|word| words.contains(word)),
            is_named_heights: HEIGHT_WORDS.iter().any(|word| words.contains(word)),
            has_palette: (0..256).filter_map(colour).any(|[red, green, blue]| red != green || green != blue),
            has_corine_palette: CORINE_COLOURS.iter().all(|&(at, rgb)| colour(at) == Some(rgb)),
            is_thematic: kinds.any(|kind| kind.eq_ignore_ascii_case("thematic")),
            is_bytes: band.band_type() == GdalDataType::UInt8,
        }
    }
}

/// Values from all over a raster, without no-data.
#[derive(Default)]
struct Histogram {
    counts: BTreeMap<i64, usize>,
    /// How often two different values are side by side.
    changes: BTreeMap<[i64; 2], usize>,
    has_fractions: bool,
}

impl Histogram {
    fn of(name: &Path, band: &RasterBand, messages: &Messages) -> Result<Self, CoverError> {
        let (columns, rows) = band.size();
        let rows = if name.starts_with("/vsizip") { rows.min(PIXELS_IN_ARCHIVE.div_ceil(columns)) } else { rows };
        let windows = |pixels: usize| {
            let starts = (0..pixels).step_by(pixels.div_ceil(WINDOWS).max(WINDOW_PIXELS));
            starts.map(move |start| (start, WINDOW_PIXELS.min(pixels - start)))
        };
        let (mut sample, no_data) = (Self::default(), file::no_data(band));
        for ((top, height), (left, width)) in windows(rows).flat_map(|row| windows(columns).map(move |at| (row, at))) {
            let values = file::pixels::<f32>(band, [[left, top], [width, height]], messages)?;
            let value = |at: usize| Some(values[at]).filter(|&value| value.is_finite() && Some(value) != no_data);
            for (at, here) in (0..values.len()).filter_map(|at| Some((at, value(at)?))) {
                if here.fract() != 0.0 {
                    return Ok(Self { has_fractions: true, ..sample });
                }
                *sample.counts.entry(here as i64).or_default() += 1;
                let before = [(at % width > 0).then(|| at - 1), at.checked_sub(width)];
                for other in before.into_iter().flatten().filter_map(value).filter(|&other| other != here) {
                    *sample.changes.entry([other as i64, here as i64]).or_default() += 1;
                }
            }
        }
        Ok(sample)
    }

    fn fits(&self, legend: Legend) -> bool {
        let is_known = |value: i64| CoverClass::try_from(value).is_ok_and(|class| legend.knows(class));
        let known: usize = self.counts.iter().filter(|(value, _)| is_known(**value)).map(|(_, count)| count).sum();
        known as f64 >= KNOWN_SHARE * self.counts.values().sum::<usize>() as f64
    }

    /// Whether the values change as heights do: each borders on the next in size, or they leave no gaps and border on
    /// those that are near.
    fn is_gradual(&self) -> bool {
        let values = Vec::from_iter(self.counts.keys().copied());
        let rank = |value: i64| values.partition_point(|&other| other < value);
        let steps = self.changes.iter().map(|(&[one, other], &count)| (rank(one).abs_diff(rank(other)), count));
        let mean = |measure: fn(usize) -> usize| {
            let sum: usize = steps.clone().map(|(step, count)| measure(step) * count).sum();
            sum as f64 / self.changes.values().sum::<usize>().max(1) as f64
        };
        let neighbours = values.windows(2).filter(|pair| pair[0] + 1 == pair[1]).count();
        let is_dense = neighbours as f64 >= 0.8 * values.len() as f64;
        // Two values that are drawn by chance are a third of all apart.
        mean(|step| usize::from(step > 1)) < 0.1 || (is_dense && mean(|step| step) < values.len() as f64 / 6.0)
    }
}

fn judge(description: &Description, sample: &Histogram) -> (RasterContent, String) {
    /// With fewer values than this, a raster can look gradual by chance.
    const MANY_VALUES: usize = 12;
    const MOST_CLASSES: usize = 150;
    let Description { is_named_cover, is_named_heights, has_palette, is_thematic, is_bytes, .. } = *description;
    let values = sample.counts.len();
    if sample.has_fractions {
        return (RasterContent::Heights, "its values are not whole numbers".into());
    }
    if let Some(legend) = description.legend.filter(|&legend| sample.fits(legend) && !is_named_heights) {
        return (RasterContent::Cover(legend), format!("its name and its values are those of {legend}"));
    }
    if is_named_heights && !is_named_cover {
        return match has_palette {
            true => (RasterContent::Picture, "it is named like elevation, but has a palette".into()),
            false => (RasterContent::Heights, "it is named like elevation".into()),
        };
    }
    let is_marked = has_palette || is_thematic || is_bytes;
    let is_named = is_named_cover || description.legend.is_some();
    if values > MOST_CLASSES || (sample.is_gradual() && !is_named && (!is_marked || values >= MANY_VALUES)) {
        return match is_bytes {
            true => (RasterContent::Picture, "its values are bytes that change gradually".into()),
            false => (RasterContent::Heights, "its values change gradually".into()),
        };
    }
    let fitting = Vec::from_iter(Legend::ALL.iter().copied().filter(|&legend| sample.fits(legend)));
    let has_codes = sample.counts.keys().any(|value| (111..=523).contains(value) && ![128, 255].contains(value));
    match fitting[..] {
        _ if description.has_corine_palette && fitting.contains(&Legend::Corine) => {
            (RasterContent::Cover(Legend::Corine), "its colours and its values are those of CORINE".into())
        }
        // Many legends count from 1.
        [Legend::Corine] if !has_codes => {
            (RasterContent::UnknownCover, "its classes count from 1, but nothing says that they are CORINE's".into())
        }
        [legend] if description.legend.is_none() => {
            (RasterContent::Cover(legend), format!("its values are those of {legend}"))
        }
        [] if !is_named && !is_marked => (RasterContent::Heights, "its values are not those of a known legend".into()),
        _ => (RasterContent::UnknownCover, "it holds classes, but they do not show which legend it has".into()),
    }
}
