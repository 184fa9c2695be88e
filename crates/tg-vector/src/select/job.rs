//! What each rule makes of a feature: its area type and its width.

use geo::{CoordsIter, Geometry};
use tg_core::bucket::Bucket;

use super::Selected;
use crate::feature::{Attributes, Feature, FeatureError, Layer};
use crate::options::Options;
use crate::rules::{AreaType, Metres, Rule, ValueError};

/// A feature weighs as much as its points and this many more.
const FEATURE_WEIGHT: usize = 16;

/// What one rule makes of one feature.
pub(crate) struct Treatment {
    pub(crate) rule: usize,
    pub(crate) area_type: AreaType,
    pub(crate) line_width: Metres,
    pub(crate) point_width: Metres,
}

/// A feature as an output gets it. Its lines are still lines.
pub(crate) struct Job {
    pub(crate) layer: Layer,
    /// Counts the jobs of a run.
    pub(crate) serial: u64,
    pub(crate) id: i64,
    /// Attributes that are no widths, each with the width that is used instead.
    pub(crate) bad_widths: Vec<(ValueError, Metres)>,
    /// The bucket that holds all its shapes, if they are polygons that need neither cutting nor repair.
    pub(crate) within: Option<Bucket>,
    pub(crate) work: Result<(Vec<Geometry>, Vec<Treatment>), FeatureError>,
}

impl Job {
    /// `None` if the feature only has area types that are left out.
    pub(crate) fn new(selected: Selected, rules: &[Rule], options: &Options, serial: u64) -> Option<Self> {
        let Selected { layer, feature: Feature { id, geometry, attributes }, rules: takers } = selected;
        let mut bad_widths = Vec::new();
        let treatments = takers
            .iter()
            .map(|&number| Treatment::new(number, &rules[number], &attributes, &mut bad_widths))
            .filter(|treatment| !treatment.as_ref().is_ok_and(|treatment| treatment.is_skipped(rules, options)))
            .collect::<Result<Vec<_>, _>>();
        if treatments.as_ref().is_ok_and(Vec::is_empty) {
            return None;
        }
        Some(Self {
            layer,
            serial,
            id,
            bad_widths,
            within: None,
            work: geometry.and_then(|shapes| Ok((shapes, treatments?))),
        })
    }

    /// A measure of its time and memory.
    pub(crate) fn weight(&self) -> usize {
        FEATURE_WEIGHT + self.work.iter().flat_map(|(shapes, _)| shapes).map(Geometry::coords_count).sum::<usize>()
    }
}

impl Treatment {
    fn is_skipped(&self, rules: &[Rule], options: &Options) -> bool {
        let rule = &rules[self.rule];
        !options.uses(rule) || (self.area_type.is_skipped() && rule.role().is_none() && !options.cuts_land)
    }

    fn new(
        number: usize,
        rule: &Rule,
        attributes: &Attributes,
        bad_widths: &mut Vec<(ValueError, Metres)>,
    ) -> Result<Self, ValueError> {
        let value = |column: &Option<String>| attributes.get(column.as_ref()?);
        let mut width = |column: &Option<String>, default: Metres| match value(column).map(Metres::of_text) {
            Some(Ok(width)) if width.0 > 0.0 => width,
            Some(Err(fault)) => {
                bad_widths.push((fault, default));
                default
            }
            _ => default,
        };
        Ok(Self {
            rule: number,
            area_type: value(&rule.area_type_column).map_or_else(|| Ok(rule.area_type.clone()), AreaType::new)?,
            line_width: width(&rule.line_width_column, rule.line_width),
            point_width: width(&rule.point_width_column, rule.point_width),
        })
    }
}
