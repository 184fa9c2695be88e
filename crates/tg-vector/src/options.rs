//! Which part of a source to read, whatever the rules.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::path::PathBuf;

use geo::{BoundingRect, Coord, Geometry, Intersects, MultiPoint, Rect, Translate};
use tg_core::bucket::{Bounds, Bucket};
use tg_core::geodesy::metres_per_degree;

use crate::rules::Rule;

/// Metres around the wanted buckets in which features are read, at least. It allows for widths from a column.
const LEAST_MARGIN: f64 = 2000.0;

/// How to read a source, whatever the rules.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The layers to read. None means all.
    pub layers: Vec<String>,
    /// Only features that meet this box are read, but those are kept whole. It may pass longitude 180.
    pub selection: Option<Bounds>,
    /// Only these buckets get polygons. Without a `selection`, only features within 2 km of them, or within the
    /// greatest width of a rule, are read.
    pub buckets: Option<BTreeSet<Bucket>>,
    /// The area types whose polygons [`Decoded::cut_off`](crate::Decoded::cut_off) tells of.
    pub lake_types: Vec<String>,
    /// How many features of each layer to pass over first.
    pub start_record: u64,
    /// Whether to skip an unusable feature or layer with a warning, and a damaged layer with a failure, and go on.
    pub continue_on_errors: bool,
    /// Whether `continue_on_errors` skips single features only. A layer or a rule that cannot be used then ends the run.
    pub skips_only_features: bool,
    /// More points than this in one bucket end the run.
    pub max_points_per_bucket: Option<usize>,
    /// What messages call each rule, such as `the rule on line 8`. Without these, rules are numbered.
    pub rule_names: Vec<String>,
    /// A folder on the disk that is to take what memory cannot hold. It need not exist, and nothing is left in it.
    pub scratch: PathBuf,
    /// Whether the rules for coastlines and the sea apply. Without it, all that no polygon covers is sea.
    pub coast: bool,
    /// The polygons lie over those of lower levels, whatever their area types.
    pub level: u16,
    /// Whether the polygons take away those of their own and lower levels, and leave sea.
    pub cuts_land: bool,
}

impl Options {
    /// `fault`, after the name of the rule with this index among `count`. A lone rule needs no number.
    pub fn in_rule(&self, index: usize, count: usize, fault: impl Display) -> String {
        match self.rule_names.get(index) {
            Some(name) => format!("{name}: {fault}"),
            None if count == 1 => fault.to_string(),
            None => format!("rule {}: {fault}", index + 1),
        }
    }

    pub(crate) fn uses(&self, rule: &Rule) -> bool {
        self.coast || !rule.is_for_coasts()
    }
}

/// The box that features must meet. It may pass longitude 180.
#[derive(Clone, Copy, Debug)]
pub struct Area(Rect);

impl Area {
    /// The box that `options` ask for, if they ask for less than everything.
    pub fn of(options: &Options, rules: &[Rule]) -> Option<Self> {
        let corners = |bounds: Bounds| [(bounds.west, bounds.south), (bounds.east, bounds.north)];
        if let Some([one, other]) = options.selection.map(corners) {
            return Some(Self(Rect::new(one, other)));
        }
        let buckets = options.buckets.as_ref()?;
        let tight =
            buckets.iter().flat_map(|bucket| corners(bucket.bounds())).collect::<MultiPoint>().bounding_rect()?;
        let metres = rules.iter().map(|rule| rule.line_width.0.max(rule.point_width.0)).fold(LEAST_MARGIN, f64::max);
        let [east, north] = metres_per_degree(tight.max().y.max(-tight.min().y));
        let margin = Coord { x: (metres / east).min(360.0), y: metres / north };
        Some(Self(Rect::new(tight.min() - margin, tight.max() + margin)))
    }

    /// The box in longitude and latitude.
    pub fn rect(self) -> Rect {
        self.0
    }

    /// One box that holds the area on both sides of longitude 180, for a filter that takes only one.
    pub fn envelope(self) -> Rect {
        let (low, high) = (self.0.min(), self.0.max());
        let passes_180 = low.x < -180.0 || high.x > 180.0;
        if passes_180 { Rect::new((low.x.min(-180.0), low.y), (high.x.max(180.0), high.y)) } else { self.0 }
    }

    /// Whether any of `shapes` meets the area.
    pub fn meets(self, shapes: &[Geometry]) -> bool {
        let copies = [0.0, -360.0, 360.0].map(|turn| self.0.translate(turn, 0.0));
        shapes.iter().any(|shape| copies.iter().any(|area| shape.intersects(area)))
    }
}
