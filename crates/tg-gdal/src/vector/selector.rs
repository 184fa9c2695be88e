//! Deciding which rules take a feature, and what each makes of it.

use gdal::vector::{Defn, Feature};
use rustc_hash::FxHashMap;

use super::column::Column;
use super::patterns::Patterns;
use super::query::{Query, mentions};
use super::{AreaType, Metres, Rule};
use crate::messages::Messages;

const MAX_REMEMBERED: usize = 100_000;

/// What one rule makes of one feature.
#[derive(Clone)]
pub(super) struct Treatment {
    pub(super) rule: usize,
    pub(super) area_type: AreaType,
    pub(super) line_width: Metres,
    pub(super) point_width: Metres,
}

impl Treatment {
    /// That of the rule with this number, where no column overrides it.
    pub(super) fn plain(number: usize, rule: &Rule) -> Self {
        let Rule { line_width, point_width, .. } = *rule;
        Self { rule: number, area_type: rule.area_type.clone(), line_width, point_width }
    }
}

/// A rule with its columns found in one layer.
pub(super) struct Binding<'a> {
    number: usize,
    rule: &'a Rule,
    /// None if the driver applies the query.
    query: Option<Query>,
    conditions: Vec<(Column, &'a Patterns)>,
    /// The columns that decide whether it takes a feature.
    deciding: Vec<Column>,
    area_type: Option<Column>,
    line_width: Option<Column>,
    point_width: Option<Column>,
}

impl<'a> Binding<'a> {
    /// Binds the rule with this number. With `own_query` its SQL is evaluated here, and not by the driver.
    pub(super) fn new(
        number: usize,
        rule: &'a Rule,
        layer: &Defn,
        own_query: bool,
        messages: &Messages,
    ) -> Result<Self, String> {
        let find = |name: &Option<String>| name.as_deref().map(|name| Column::find(layer, name)).transpose();
        let conditions = rule.conditions.iter().map(|(name, patterns)| Ok((Column::find(layer, name)?, patterns)));
        let conditions: Vec<_> = conditions.collect::<Result<_, String>>()?;
        let sql = rule.sql().filter(|_| own_query);
        let query = sql.map(|sql| messages.checked(Query::new(layer, sql)).map_err(|fault| bad_query(sql, &fault)));
        let queried =
            layer.fields().enumerate().filter(|(_, field)| sql.is_some_and(|sql| mentions(sql, &field.name())));
        let queried = queried.map(|(index, field)| Column::of_field(index, field.field_type()));
        Ok(Self {
            number,
            rule,
            query: query.transpose()?,
            deciding: conditions.iter().map(|(column, _)| column.clone()).chain(queried).collect(),
            conditions,
            area_type: find(&rule.area_type_column)?,
            line_width: find(&rule.line_width_column)?,
            point_width: find(&rule.point_width_column)?,
        })
    }

    fn takes(&self, feature: &Feature, messages: &Messages) -> Result<bool, String> {
        let meets_conditions = self.conditions.iter().all(|(column, patterns)| patterns.accept(&column.text(feature)));
        match &self.query {
            Some(query) if meets_conditions => messages.checked(query.accepts(feature)),
            _ => Ok(meets_conditions),
        }
    }

    fn treatment(&self, feature: &Feature, remarks: &mut Vec<String>) -> Result<Treatment, String> {
        let text = |column: &Option<Column>| {
            column.as_ref().map(|column| column.text(feature)).filter(|text| !text.is_empty())
        };
        let mut width = |column: &Option<Column>, default: Metres| match text(column).map(|text| Metres::of_text(&text))
        {
            Some(Ok(width)) if width.0 > 0.0 => width,
            Some(Err(fault)) => {
                remarks.push(format!("{fault}; {} m is used", default.0));
                default
            }
            _ => default,
        };
        Ok(Treatment {
            rule: self.number,
            area_type: text(&self.area_type).map_or_else(|| Ok(self.rule.area_type.clone()), AreaType::try_from)?,
            line_width: width(&self.line_width, self.rule.line_width),
            point_width: width(&self.point_width, self.rule.point_width),
        })
    }
}

pub(super) fn bad_query(sql: &str, fault: &str) -> String {
    format!("the query \"{sql}\" is wrong: {fault}")
}

/// The rules of one layer. Few combinations of values occur, so each is judged once and remembered.
#[derive(Default)]
pub(super) struct Selector<'a> {
    bindings: Vec<Binding<'a>>,
    deciding: Vec<Column>,
    /// The bindings that take each combination of values in the deciding columns.
    verdicts: FxHashMap<String, Vec<usize>>,
    values: String,
}

impl<'a> Selector<'a> {
    pub(super) fn add(&mut self, binding: Binding<'a>) {
        for column in &binding.deciding {
            if !self.deciding.contains(column) {
                self.deciding.push(column.clone());
            }
        }
        self.bindings.push(binding);
    }

    pub(super) fn is_empty(&self) -> bool {
        self.bindings.is_empty()
    }

    pub(super) fn reads_field(&self, field: usize) -> bool {
        let overriding =
            self.bindings.iter().flat_map(|bound| [&bound.area_type, &bound.line_width, &bound.point_width]);
        self.deciding.iter().chain(overriding.flatten()).any(|column| column.field == field)
    }

    /// What the rules make of `feature`. A value that cannot be used and has a default earns a remark.
    pub(super) fn select(
        &mut self,
        feature: &Feature,
        messages: &Messages,
        remarks: &mut Vec<String>,
    ) -> Result<Vec<Treatment>, String> {
        self.values.clear();
        for column in &self.deciding {
            let has_value = column.push(feature, &mut self.values);
            self.values.push_str(if has_value { "\0+" } else { "\0-" });
        }
        if !self.verdicts.contains_key(&self.values) {
            self.judge(feature, messages)?;
        }
        let treatments =
            self.verdicts[&self.values].iter().map(|&taker| self.bindings[taker].treatment(feature, remarks));
        treatments
            .filter(|treatment| !treatment.as_ref().is_ok_and(|treatment| treatment.area_type.is_skipped()))
            .collect()
    }

    fn judge(&mut self, feature: &Feature, messages: &Messages) -> Result<(), String> {
        let mut takers = Vec::new();
        for (index, binding) in self.bindings.iter().enumerate() {
            if binding.takes(feature, messages)? {
                takers.push(index);
            }
        }
        if self.verdicts.len() == MAX_REMEMBERED {
            self.verdicts.clear();
        }
        self.verdicts.insert(self.values.clone(), takers);
        Ok(())
    }
}
