//! Rules as they apply to the values of a raster.

use std::collections::{BTreeMap, BTreeSet};

use super::cells::CoverClass;
use super::legend::{Legend, corine_code};
use crate::rules::Rule;

/// What often fills the corners of a raster without being declared as no data.
const BACKGROUNDS: [CoverClass; 2] = [0, 255];

/// A warning names this many values.
const MAX_NAMED: usize = 8;

/// Why rules cannot be used on a raster.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TableError {
    /// No rule tells one class from another.
    #[error("a raster needs a table of rules that match its column class: worldcover, corine, nlcd or your own")]
    NoTable,
    /// A rule reads this column.
    #[error("a raster has no column {0}; its table must match the column class, as worldcover and nlcd do")]
    NoColumn(String),
    /// A rule has this key.
    #[error("a rule for a raster cannot have {0}; choose classes with match = {{ class = [...] }}")]
    Unsupported(&'static str),
}

/// Rules that are fit for a raster. They match `class`, a pixel's value, or `code_*`, the CORINE code of that value.
#[derive(Clone, Copy, Debug)]
pub struct ClassTable<'a>(&'a [Rule]);

impl<'a> ClassTable<'a> {
    /// Checks `rules`.
    pub fn new(rules: &'a [Rule]) -> Result<Self, TableError> {
        for rule in rules {
            if let Some(name) = rule.conditions.keys().find(|name| !is_class(name) && !is_code(name)) {
                return Err(TableError::NoColumn(name.clone()));
            }
            let keys = [
                ("where", rule.sql().is_some()),
                ("layer", rule.layer.is_some()),
                ("area-type-column", rule.area_type_column.is_some()),
            ];
            if let Some(&(key, _)) = keys.iter().find(|(_, is_given)| *is_given) {
                return Err(TableError::Unsupported(key));
            }
        }
        if rules.iter().all(|rule| rule.conditions.is_empty()) { Err(TableError::NoTable) } else { Ok(Self(rules)) }
    }

    /// The values to read as no data: 0 and 255, unless a rule names them.
    pub fn backgrounds(&self) -> Vec<CoverClass> {
        BACKGROUNDS.into_iter().filter(|&class| !self.names(class)).collect()
    }

    /// The legends that the table may be written for: those that know every value that it names.
    pub fn legends(&self) -> Vec<Legend> {
        if self.0.iter().flat_map(|rule| rule.conditions.keys()).any(|name| is_code(name)) {
            return vec![Legend::Corine];
        }
        let named = Vec::from_iter((0..1000).filter(|&class| self.names(class)));
        let fits = |legend: &Legend| !named.is_empty() && named.iter().all(|&class| legend.knows(class));
        Legend::ALL.iter().copied().filter(fits).collect()
    }

    /// Whether a rule takes `class` by its value. One that only refuses values, or has no `match`, names none.
    fn names(&self, class: CoverClass) -> bool {
        self.0.iter().any(|rule| takes(rule, class) && !takes(rule, CoverClass::MAX))
    }

    /// The number of each rule that takes some of `classes`, with those.
    pub(super) fn classes_by_rule(&self, classes: &BTreeSet<CoverClass>) -> Vec<(usize, Vec<CoverClass>)> {
        let taken = |rule| Vec::from_iter(classes.iter().copied().filter(|&class| takes(rule, class)));
        self.0.iter().map(taken).enumerate().filter(|(_, taken)| !taken.is_empty()).collect()
    }

    /// A warning about the classes that neither a rule nor the table's legend knows, given the area of each class.
    pub(super) fn unknown_classes(&self, areas: &BTreeMap<CoverClass, u64>) -> Option<String> {
        let legends = self.legends();
        let is_known = |class: CoverClass| {
            self.0.iter().any(|rule| takes(rule, class)) || legends.iter().any(|legend| legend.knows(class))
        };
        let mut unknown = Vec::from_iter(areas.iter().filter(|&(&class, _)| !is_known(class)));
        unknown.sort_by_key(|&(_, &area)| std::cmp::Reverse(area));
        let share = |area: u64| match 100.0 * area as f64 / areas.values().sum::<u64>().max(1) as f64 {
            ..0.1 => "under 0.1%".to_owned(),
            percent => format!("{percent:.1}%"),
        };
        let named = unknown.iter().take(MAX_NAMED).map(|&(class, &area)| format!("{class} ({})", share(area)));
        let more = (unknown.len() > MAX_NAMED).then(|| format!("{} more", unknown.len() - MAX_NAMED));
        let list = Vec::from_iter(named.chain(more)).join(", ");
        let total = share(unknown.iter().map(|&(_, area)| area).sum());
        (!unknown.is_empty()).then(|| {
            format!("{total} of the land cover is left out, since no rule takes its values: {list}; check the table")
        })
    }
}

fn takes(rule: &Rule, class: CoverClass) -> bool {
    let value = |column: &str| if is_code(column) { corine_code(class) } else { Some(class) };
    let text = |column: &str| value(column).map(|value| value.to_string()).unwrap_or_default();
    rule.conditions.iter().all(|(column, patterns)| patterns.accept(&text(column)))
}

fn is_class(column: &str) -> bool {
    column.eq_ignore_ascii_case("class")
}

fn is_code(column: &str) -> bool {
    column.to_ascii_lowercase().starts_with("code_")
}
