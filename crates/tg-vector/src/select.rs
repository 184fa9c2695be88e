//! Deciding which rules take a feature, before its geometry is read.

mod job;

use std::sync::Arc;

use geo::Geometry;
use rustc_hash::FxHashMap;

pub(crate) use self::job::{Job, Treatment};
use crate::feature::{Attributes, Feature, FeatureError, Layer};
use crate::rules::{Patterns, Rule};

const MAX_REMEMBERED: usize = 100_000;

/// A feature, with the numbers of the rules that take it.
#[derive(Debug)]
pub struct Selected {
    /// The layer that holds it.
    pub layer: Layer,
    /// The feature.
    pub feature: Feature,
    /// In rising order.
    pub rules: Arc<[usize]>,
}

/// The attributes of one feature, as its source holds them.
pub trait Record {
    /// How the source finds a value.
    type Column;
    /// A rule's `where`, ready to be tried.
    type Query;
    /// Why a query cannot be tried.
    type Error;

    /// Appends the value to `out`. Returns whether there is one.
    fn push_value(&self, column: &Self::Column, out: &mut String) -> bool;

    /// Whether the feature meets `query`.
    fn meets(&self, query: &Self::Query) -> Result<bool, Self::Error>;
}

/// A rule with its columns found in one layer.
struct Binding<'a, Column, Query> {
    number: usize,
    conditions: Vec<(Column, &'a Patterns)>,
    query: Option<Query>,
    overrides: Vec<(&'a str, Column)>,
}

/// The rules of one layer. Few combinations of values occur, so each is judged once and remembered.
pub struct Selector<'a, Column, Query> {
    bindings: Vec<Binding<'a, Column, Query>>,
    /// The columns that decide which rules take a feature.
    deciding: Vec<Column>,
    /// The rules that take each combination of values in the deciding columns.
    verdicts: FxHashMap<String, Arc<[usize]>>,
    values: String,
}

impl<Column, Query> Default for Selector<'_, Column, Query> {
    fn default() -> Self {
        Self { bindings: Vec::new(), deciding: Vec::new(), verdicts: FxHashMap::default(), values: String::new() }
    }
}

impl<'a, Column: Clone + PartialEq, Query> Selector<'a, Column, Query> {
    /// Adds the rule with this number. `find` gives the column of a name. `query` is the rule's `where` with the
    /// columns that it reads, unless the source applies that itself.
    pub fn add<Error>(
        &mut self,
        (number, rule): (usize, &'a Rule),
        find: impl Fn(&str) -> Result<Column, Error>,
        query: Option<(Query, Vec<Column>)>,
    ) -> Result<(), Error> {
        let conditions = rule.conditions.iter().map(|(name, patterns)| Ok((find(name)?, patterns)));
        let conditions: Vec<_> = conditions.collect::<Result<_, Error>>()?;
        let overrides = rule.overriding_columns().map(|name| Ok((name, find(name)?))).collect::<Result<_, Error>>()?;
        let (query, queried) = query.unzip();
        for column in conditions.iter().map(|(column, _)| column).chain(queried.iter().flatten()) {
            if !self.deciding.contains(column) {
                self.deciding.push(column.clone());
            }
        }
        self.bindings.push(Binding { number, conditions, query, overrides });
        Ok(())
    }

    /// Whether it has no rule.
    pub fn is_empty(&self) -> bool {
        self.bindings.is_empty()
    }

    /// Every column that it reads.
    pub fn columns(&self) -> impl Iterator<Item = &Column> {
        let overriding = self.bindings.iter().flat_map(|binding| &binding.overrides);
        self.deciding.iter().chain(overriding.map(|(_, column)| column))
    }

    /// The rules that take `record`, if any do, and the attributes that they read.
    pub fn select<R>(&mut self, record: &R) -> Result<Option<Takers>, R::Error>
    where
        R: Record<Column = Column, Query = Query>,
    {
        self.values.clear();
        // The key is never empty, since memcmp is slow on an empty string's dangling pointer.
        self.values.push('\0');
        // Most columns have no value, so each value is followed by the number of its column.
        for (column, number) in self.deciding.iter().zip('\u{1}'..) {
            if record.push_value(column, &mut self.values) {
                self.values.extend(['\0', number]);
            }
        }
        let rules = match self.verdicts.get(&self.values) {
            Some(rules) if rules.is_empty() => return Ok(None),
            Some(rules) => Arc::clone(rules),
            None => self.judge(record)?,
        };
        if rules.is_empty() {
            return Ok(None);
        }
        let mut attributes = Attributes::default();
        for binding in self.bindings.iter().filter(|binding| !binding.overrides.is_empty()) {
            for (name, column) in binding.overrides.iter().filter(|_| rules.contains(&binding.number)) {
                attributes.insert(name, text(record, column).trim());
            }
        }
        Ok(Some(Takers { rules, attributes }))
    }

    fn judge<R>(&mut self, record: &R) -> Result<Arc<[usize]>, R::Error>
    where
        R: Record<Column = Column, Query = Query>,
    {
        let mut rules = Vec::new();
        for Binding { number, conditions, query, .. } in &self.bindings {
            if conditions.iter().all(|(column, patterns)| patterns.accept(text(record, column).trim()))
                && query.as_ref().map_or(Ok(true), |query| record.meets(query))?
            {
                rules.push(*number);
            }
        }
        if self.verdicts.len() == MAX_REMEMBERED {
            self.verdicts.clear();
        }
        Ok(Arc::clone(self.verdicts.entry(self.values.clone()).or_insert(rules.into())))
    }
}

/// A missing value is empty.
fn text<R: Record>(record: &R, column: &R::Column) -> String {
    let mut text = String::new();
    record.push_value(column, &mut text);
    text
}

/// The rules that take a feature whose geometry is yet to be read.
#[derive(Clone, Debug)]
pub struct Takers {
    rules: Arc<[usize]>,
    attributes: Attributes,
}

impl Takers {
    pub(crate) fn rules(&self) -> &[usize] {
        &self.rules
    }

    /// Those of the rules that `is_kept` accepts, if there are any.
    pub(crate) fn only(self, is_kept: impl Fn(usize) -> bool) -> Option<Self> {
        let rules: Arc<[usize]> = self.rules.iter().copied().filter(|&rule| is_kept(rule)).collect();
        (!rules.is_empty()).then_some(Self { rules, ..self })
    }

    /// Joins them to the feature's geometry.
    pub fn of(self, layer: &Layer, id: i64, geometry: Result<Vec<Geometry>, FeatureError>) -> Selected {
        Selected { layer: layer.clone(), feature: Feature::new(id, geometry, self.attributes), rules: self.rules }
    }
}
