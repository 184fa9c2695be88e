//! Which rules apply to which layer, and which of them take an element.

use std::convert::Infallible;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use tg_core::polygon::Role;

use super::column::{BoundCondition, Column, Row};
use super::element::{ElementId, Tags};
use super::error::OsmError;
use super::layers::{OsmLayer, is_note};
use super::query::Condition;
use crate::feature::Layer;
use crate::options::Options;
use crate::rules::Rule;
use crate::select::{Selector, Takers};

type Selectors<'a> = [Selector<'a, Column, BoundCondition<'a>>; 5];

pub(super) struct Selection<'a> {
    rules: &'a [Rule],
    conditions: &'a [Option<Condition>],
    /// For each of [`OsmLayer::ALL`], the layer and the numbers of its rules.
    layers: [(Layer, Vec<usize>); 5],
    /// Names in queries that are no columns of GDAL's driver, and so may be typing errors.
    doubtful: Vec<DoubtfulTag<'a>>,
    /// Selectors that are not in use. They remember their verdicts from block to block.
    idle: Mutex<Vec<Selectors<'a>>>,
}

struct DoubtfulTag<'a> {
    key: &'a str,
    /// What to say if no element has it.
    complaint: String,
    was_seen: AtomicBool,
}

impl<'a> Selection<'a> {
    pub(super) fn new(
        rules: &'a [Rule],
        conditions: &'a [Option<Condition>],
        options: &Options,
    ) -> Result<Self, OsmError> {
        let named = |name: &String| {
            let known = OsmLayer::ALL.into_iter().find(|layer| layer.name().eq_ignore_ascii_case(name));
            known.ok_or_else(|| OsmError::NoSuchLayer(name.clone()))
        };
        let asked: Vec<OsmLayer> = options.layers.iter().map(named).collect::<Result<_, _>>()?;
        let is_column = |key: &&String| OsmLayer::ALL.iter().any(|layer| layer.has_column(key));
        let mut layers = OsmLayer::ALL.map(|layer| {
            let number = asked.iter().position(|&other| other == layer).unwrap_or(layer as usize) as u32;
            (Layer { name: layer.name().into(), number }, Vec::new())
        });
        let mut doubtful = Vec::new();
        for (number, rule) in rules.iter().enumerate().filter(|(_, rule)| options.uses(rule)) {
            let queried = conditions.get(number).into_iter().flatten().flat_map(|condition| &condition.columns);
            let in_rule = |fault: OsmError| options.in_rule(number, rules.len(), fault);
            let own = rule.layer.as_ref().map(named).transpose().map_err(|fault| OsmError::InRule(in_rule(fault)))?;
            let candidates = match own {
                Some(own) => Vec::from_iter(Some(own).filter(|own| asked.is_empty() || asked.contains(own))),
                None if !asked.is_empty() => asked.clone(),
                // A query on `landuse` is about areas, though a node may have that tag too.
                None => {
                    let fits = |layer: &OsmLayer| queried.clone().filter(is_column).all(|key| layer.has_column(key));
                    let fitting: Vec<OsmLayer> = OsmLayer::ALL.into_iter().filter(fits).collect();
                    if fitting.is_empty() { OsmLayer::ALL.into() } else { fitting }
                }
            };
            for layer in OsmLayer::ALL.into_iter().filter(|layer| candidates.contains(layer)) {
                layers[layer as usize].1.push(number);
            }
            let tags = queried.filter(|key| matches!(Column::named(key), Column::Tag(_)) && !is_column(key));
            doubtful.extend(tags.map(|key| {
                let unknown = OsmError::UnknownTag { sql: rule.sql().unwrap_or_default().into(), name: key.clone() };
                DoubtfulTag { key, complaint: in_rule(unknown), was_seen: AtomicBool::new(false) }
            }));
        }
        Ok(Self { rules, conditions, layers, doubtful, idle: Mutex::default() })
    }

    pub(super) fn layer(&self, layer: OsmLayer) -> &Layer {
        &self.layers[layer as usize].0
    }

    pub(super) fn reads(&self, layer: OsmLayer) -> bool {
        !self.layers[layer as usize].1.is_empty()
    }

    pub(super) fn applies(&self, rule: usize, layer: OsmLayer) -> bool {
        self.layers[layer as usize].1.contains(&rule)
    }

    /// The side of a place depends on the coast far around it, so a coastline is wanted wherever it is.
    pub(super) fn is_coastline(&self, takers: &Takers) -> bool {
        takers.rules().iter().any(|&rule| self.rules[rule].role() == Some(Role::Coastline))
    }

    /// Whether a query names a tag that no element has had so far.
    pub(super) fn has_doubts(&self) -> bool {
        self.doubtful.iter().any(|tag| !tag.was_seen.load(Relaxed))
    }

    pub(super) fn notice(&self, tags: Tags) {
        for tag in self.doubtful.iter().filter(|tag| !tag.was_seen.load(Relaxed) && tags.get(tag.key).is_some()) {
            tag.was_seen.store(true, Relaxed);
        }
    }

    pub(super) fn unknown_tags(&self) -> impl Iterator<Item = &str> {
        let unseen = self.doubtful.iter().filter(|tag| !tag.was_seen.load(Relaxed));
        unseen.map(|tag| tag.complaint.as_str())
    }

    pub(super) fn judge(&self) -> Judge<'_, 'a> {
        let idle = self.idle.lock().unwrap_or_else(PoisonError::into_inner).pop();
        let selectors = idle.unwrap_or_else(|| self.layers.each_ref().map(|(_, numbers)| self.selector(numbers)));
        Judge { selection: self, selectors, fault: None }
    }

    fn selector(&self, numbers: &[usize]) -> Selector<'a, Column, BoundCondition<'a>> {
        let mut selector = Selector::default();
        for &number in numbers {
            let query = self.conditions.get(number).and_then(Option::as_ref).map(|condition| {
                let columns: Vec<Column> = condition.columns.iter().map(|name| Column::named(name)).collect();
                (BoundCondition(condition, columns.clone()), columns)
            });
            let Ok(()) =
                selector.add::<Infallible>((number, &self.rules[number]), |name| Ok(Column::named(name)), query);
        }
        selector
    }
}

/// Selects for one thread.
pub(super) struct Judge<'s, 'a> {
    pub(super) selection: &'s Selection<'a>,
    selectors: Selectors<'a>,
    fault: Option<OsmError>,
}

impl Judge<'_, '_> {
    /// The rules that take an element of this layer, if any do.
    pub(super) fn takers(&mut self, layer: OsmLayer, id: ElementId, tags: Tags) -> Option<Takers> {
        if tags.0.is_empty() || !self.selection.reads(layer) {
            return None;
        }
        let selected = self.selectors[layer as usize].select(&Row::new(layer, id, tags));
        let takers = selected.map_err(|fault| self.fault = Some(fault.into())).ok()??;
        // A rule that takes everything does not mean the node of a way that only has a note.
        match tags.0.iter().all(|(key, _)| is_note(key)) {
            true => takers.only(|rule| self.selection.rules[rule].reads_columns()),
            false => Some(takers),
        }
    }

    pub(super) fn finish(self) -> Result<(), OsmError> {
        self.selection.idle.lock().unwrap_or_else(PoisonError::into_inner).push(self.selectors);
        self.fault.map_or(Ok(()), Err)
    }
}
