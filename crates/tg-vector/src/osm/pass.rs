//! The second reading of a file: its points and ways, and then its relations.

use std::collections::VecDeque;
use std::ops::Range;

use geo::{Intersects, Point, Rect};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::area;
use super::element::{ElementId, Kind, Location, Member, Tags, Visitor, WayNode};
use super::error::OsmError;
use super::file::{Blocks, OsmFile};
use super::layers::{ClosedWay, OsmLayer};
use super::nodes::{NodeFinder, NodeStore};
use super::relations::{self, Found, MemberWay, MemberWays};
use super::selection::{Judge, Selection};
use super::shapes::{Path, Shapes};
use super::survey::{Relation, Survey};
use crate::feature::Layer;
use crate::options::Area;
use crate::select::Selected;
use crate::source::{Pass, PassError};

const RELATIONS_PER_BATCH: usize = 256;

/// How many cut features a warning names.
const MAX_NAMED: usize = 20;

pub(super) struct OsmPass<'s, 'a> {
    selection: &'s Selection<'a>,
    area: Option<Area>,
    start_record: u64,
    /// `None` once all have been read.
    blocks: Option<Blocks>,
    blocks_to_read: FxHashSet<usize>,
    presumed_ways: Range<usize>,
    nodes: NodeStore,
    relations: VecDeque<Relation>,
    members: MemberWays,
    found: VecDeque<Found>,
    /// For each layer, the features that rules took.
    records: [u64; 5],
    kept_in_part: Vec<ElementId>,
    left_out: Vec<ElementId>,
}

impl<'s, 'a> OsmPass<'s, 'a> {
    pub(super) fn new(
        file: &OsmFile,
        selection: &'s Selection<'a>,
        Survey { nodes, relations, blocks_to_read, presumed_ways }: Survey,
        area: Option<Area>,
        start_record: u64,
    ) -> Result<Self, OsmError> {
        let members = relations.iter().flat_map(|relation| &relation.members).filter(|member| member.id.0 == Kind::Way);
        Ok(Self {
            selection,
            area,
            start_record,
            blocks: Some(file.blocks()?),
            blocks_to_read,
            presumed_ways,
            nodes,
            members: members.map(|member| (member.id.1, None)).collect(),
            relations: relations.into(),
            found: VecDeque::new(),
            records: [0; 5],
            kept_in_part: Vec::new(),
            left_out: Vec::new(),
        })
    }

    /// Warnings of the features that the file holds only in part.
    pub(super) fn cut_features(&self) -> impl Iterator<Item = String> {
        let lists = [(&self.kept_in_part, "kept as far as it goes"), (&self.left_out, "left out")];
        lists.into_iter().filter(|(ids, _)| !ids.is_empty()).map(|(ids, fate)| {
            let names: Vec<String> = ids.iter().take(MAX_NAMED).map(ElementId::to_string).collect();
            let more = if ids.len() > MAX_NAMED { ", ..." } else { "" };
            format!("incomplete in the file, and {fate} ({}): {}{more}", ids.len(), names.join(", "))
        })
    }

    /// The layers that ended before the start record.
    pub(super) fn short_layers(&self) -> impl Iterator<Item = OsmError> {
        let (layers, start) = (OsmLayer::ALL.into_iter().zip(self.records), self.start_record);
        let short = layers.filter(move |&(layer, features)| self.selection.reads(layer) && features < start);
        short.map(move |(layer, features)| OsmError::TooShort { layer: layer.name(), start, features })
    }

    /// Finds more features. Returns whether the file had anything left.
    fn read_on(&mut self) -> Result<bool, OsmError> {
        let Some(blocks) = &mut self.blocks else {
            let batch: Vec<Relation> = self.relations.drain(..self.relations.len().min(RELATIONS_PER_BATCH)).collect();
            let found: Vec<_> = batch.par_iter().map(|relation| relation.feature(&self.members, &self.nodes)).collect();
            found.into_iter().try_for_each(|found| found.map(|found| self.found.extend(found)))?;
            return Ok(!batch.is_empty());
        };
        let new_visitor = |number| BlockPass {
            is_of_ways: self.presumed_ways.contains(&number),
            area: self.area,
            judge: self.selection.judge(),
            finder: self.nodes.finder(),
            needed: &self.members,
            members: Vec::new(),
            found: Vec::new(),
            fault: None,
        };
        let batch = blocks.visit_next(|number| self.blocks_to_read.contains(&number), new_visitor)?;
        let (has_ended, mut members) = (batch.is_empty(), Vec::new());
        for block in batch {
            block.judge.finish()?;
            block.fault.map_or(Ok(()), Err)?;
            self.found.extend(block.found);
            members.extend(block.members);
        }
        for (id, way) in members {
            // Overpass may give a way a second time, without its tags.
            self.members.entry(id).or_default().get_or_insert(way);
        }
        if has_ended {
            self.blocks = None;
            self.found.extend(relations::share_tags(self.relations.iter_mut(), &mut self.members));
        }
        Ok(true)
    }

    fn accept(&mut self, Found { layer, id, takers, shapes: Shapes { parts, cut } }: Found) -> Option<Selected> {
        let area = self.area.filter(|_| !self.selection.is_coastline(&takers));
        let is_wanted = |shapes: &[_]| area.is_none_or(|area| area.meets(shapes));
        let is_kept = !parts.is_empty() && is_wanted(&parts);
        if cut.is_some_and(|known| is_kept || known.is_empty() || is_wanted(&known)) {
            if parts.is_empty() { &mut self.left_out } else { &mut self.kept_in_part }.push(id);
        }
        self.records[layer as usize] += u64::from(is_kept);
        (is_kept && self.records[layer as usize] > self.start_record)
            .then(|| takers.of(self.selection.layer(layer), id.1, Ok(parts)))
    }
}

impl Pass for OsmPass<'_, '_> {
    fn next_feature(&mut self) -> Result<Option<Selected>, PassError> {
        loop {
            while let Some(found) = self.found.pop_front() {
                if let Some(selected) = self.accept(found) {
                    return Ok(Some(selected));
                }
            }
            match self.read_on() {
                Ok(true) => {}
                Ok(false) => return Ok(None),
                Err(cause) => {
                    return Err(PassError::Damaged { features: self.records.iter().sum(), cause: cause.into() });
                }
            }
        }
    }

    fn layers(&self) -> Vec<Layer> {
        let read = OsmLayer::ALL.into_iter().filter(|&layer| self.selection.reads(layer));
        read.map(|layer| self.selection.layer(layer).clone()).collect()
    }
}

struct BlockPass<'s, 'a> {
    /// Whether the survey took it for ways alone.
    is_of_ways: bool,
    area: Option<Area>,
    judge: Judge<'s, 'a>,
    finder: NodeFinder<'s>,
    needed: &'s MemberWays,
    members: Vec<(i64, MemberWay)>,
    found: Vec<Found>,
    fault: Option<OsmError>,
}

impl Visitor for BlockPass<'_, '_> {
    fn node(&mut self, id: i64, location: Location, tags: Tags) {
        self.expect_order();
        let (layer, id) = (OsmLayer::Points, ElementId(Kind::Node, id));
        if let Some(takers) = self.judge.takers(layer, id, tags) {
            self.found.push(Found { layer, id, takers, shapes: Shapes::whole(vec![Point(location.degrees()).into()]) });
        }
    }

    fn way(&mut self, number: i64, tags: Tags, nodes: &dyn Fn() -> Vec<WayNode>) {
        let (id, selection) = (ElementId(Kind::Way, number), self.judge.selection);
        let is_member = self.needed.contains_key(&number);
        let mut as_line = self.judge.takers(OsmLayer::Lines, id, tags);
        let mut as_area = self.judge.takers(OsmLayer::Multipolygons, id, tags);
        if as_line.is_none() && as_area.is_none() && !is_member {
            return;
        }
        let nodes = nodes();
        let is_closed =
            matches!(&nodes[..], [first, _, .., last] if (first.id, first.location) == (last.id, last.location));
        match ClosedWay::of(tags) {
            ClosedWay::Line => as_area = None,
            _ if !is_closed => {}
            ClosedWay::Area => as_line = None,
            ClosedWay::Either => {
                as_line =
                    as_line.and_then(|takers| takers.only(|rule| !selection.applies(rule, OsmLayer::Multipolygons)));
            }
        }
        let path: Path = match self.finder.path(&nodes) {
            Ok(path) => path,
            Err(fault) => return self.fault = Some(OsmError::Scratch(fault)),
        };
        let is_coastline = [&as_line, &as_area].into_iter().flatten().any(|takers| selection.is_coastline(takers));
        if !is_member && !is_coastline && self.is_far(&path) {
            return;
        }
        if let Some(takers) = as_line.filter(|_| path.len() > 1) {
            self.found.push(Found { layer: OsmLayer::Lines, id, takers, shapes: Shapes::lines([&path].into_iter()) });
        }
        if is_member {
            // Its relation decides what is left for it.
            self.members.push((number, MemberWay { path, is_closed, as_area }));
        } else if let Some(takers) = as_area.filter(|_| is_closed) {
            self.found.push(Found {
                layer: OsmLayer::Multipolygons,
                id,
                takers,
                shapes: area::assemble(&[(&path, false)]),
            });
        }
    }

    fn relation(&mut self, _: i64, _: Tags, _: &dyn Fn() -> Vec<Member>) {
        self.expect_order();
    }
}

impl BlockPass<'_, '_> {
    fn expect_order(&mut self) {
        if self.is_of_ways {
            self.fault = Some(OsmError::Unsorted);
        }
    }

    /// Whether a whole path lies north, south, east or west of the area.
    fn is_far(&self, path: &Path) -> bool {
        let Some(area) = self.area.filter(|_| !path.contains(&None)) else { return false };
        let (mut low, mut high) = ([i32::MAX; 2], [i32::MIN; 2]);
        for &Location { lon, lat } in path.iter().flatten() {
            (low, high) = ([low[0].min(lon), low[1].min(lat)], [high[0].max(lon), high[1].max(lat)]);
        }
        let [low, high] = [low, high].map(|[lon, lat]| Location { lon, lat }.degrees());
        !area.envelope().intersects(&Rect::new(low, high))
    }
}
