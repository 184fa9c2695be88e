//! The first reading of a file: the places of its nodes, and the relations that rules take.

use std::ops::Range;
use std::path::Path;

use rustc_hash::FxHashSet;

use super::element::{ElementId, Kind, Location, Member, Tags, Visitor, WayNode};
use super::error::OsmError;
use super::file::OsmFile;
use super::layers::{OsmLayer, is_note};
use super::nodes::{Node, NodeStore};
use super::selection::{Judge, Selection};
use crate::select::Takers;

pub(super) struct Relation {
    pub(super) id: ElementId,
    pub(super) layer: OsmLayer,
    /// `None` for a multipolygon in the style from before 2017, which has its tags on its outer ways.
    pub(super) takers: Option<Takers>,
    pub(super) members: Vec<Member>,
}

pub(super) struct Survey {
    pub(super) nodes: NodeStore,
    pub(super) relations: Vec<Relation>,
    /// The numbers of the blocks that hold ways, or points that may be wanted.
    pub(super) blocks_to_read: FxHashSet<usize>,
    /// Those of them that were not unpacked, since the file says that it is sorted.
    pub(super) presumed_ways: Range<usize>,
}

impl Survey {
    pub(super) fn take(file: &OsmFile, selection: &Selection, scratch: &Path) -> Result<Self, OsmError> {
        let mut survey = Self {
            nodes: NodeStore::new(scratch),
            relations: Vec::new(),
            blocks_to_read: FxHashSet::default(),
            presumed_ways: 0..0,
        };
        let new_visitor = |number| BlockSurvey {
            number,
            judge: selection.judge(),
            nodes: Vec::new(),
            relations: Vec::new(),
            is_read_again: false,
            has_ways: false,
        };
        let (mut blocks, mut may_pass_ways) = (file.blocks()?, file.is_sorted());
        loop {
            let batch = blocks.visit_next(|_| true, new_visitor)?;
            if batch.is_empty() {
                survey.nodes.index();
                return Ok(survey);
            }
            let is_among_ways = batch.last().is_some_and(|block| block.has_ways);
            for block in batch {
                block.judge.finish()?;
                survey.nodes.add(&block.nodes).map_err(OsmError::Scratch)?;
                survey.relations.extend(block.relations);
                survey.blocks_to_read.extend(block.is_read_again.then_some(block.number));
            }
            if may_pass_ways && is_among_ways && !selection.has_doubts() {
                (survey.presumed_ways, may_pass_ways) = (blocks.pass_ways()?, false);
                survey.blocks_to_read.extend(survey.presumed_ways.clone());
            }
        }
    }
}

struct BlockSurvey<'s, 'a> {
    number: usize,
    judge: Judge<'s, 'a>,
    nodes: Vec<Node>,
    relations: Vec<Relation>,
    is_read_again: bool,
    has_ways: bool,
}

impl Visitor for BlockSurvey<'_, '_> {
    fn wants_ways(&mut self) -> bool {
        (self.is_read_again, self.has_ways) = (true, true);
        self.judge.selection.has_doubts()
    }

    fn node(&mut self, id: i64, location: Location, tags: Tags) {
        self.nodes.push((id, location));
        if !tags.0.is_empty() {
            self.judge.selection.notice(tags);
            self.is_read_again =
                self.is_read_again || self.judge.takers(OsmLayer::Points, ElementId(Kind::Node, id), tags).is_some();
        }
    }

    fn way(&mut self, _: i64, tags: Tags, _: &dyn Fn() -> Vec<WayNode>) {
        self.judge.selection.notice(tags);
    }

    fn relation(&mut self, id: i64, tags: Tags, members: &dyn Fn() -> Vec<Member>) {
        self.judge.selection.notice(tags);
        let (id, layer) = (ElementId(Kind::Relation, id), OsmLayer::of_relation(tags));
        let is_old_style = layer == OsmLayer::Multipolygons
            && self.judge.selection.reads(layer)
            && tags.0.iter().all(|&(key, _)| matches!(key, "type" | "name") || is_note(key));
        let takers = self.judge.takers(layer, id, tags);
        if takers.is_some() || is_old_style {
            self.relations.push(Relation { id, layer, takers, members: members() });
        }
    }
}
