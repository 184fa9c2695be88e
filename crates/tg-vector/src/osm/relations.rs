//! Relations, and the ways in them that are areas of their own.

use rustc_hash::FxHashMap;

use super::area;
use super::element::{ElementId, Kind, Member, WayNode};
use super::error::OsmError;
use super::layers::OsmLayer;
use super::nodes::NodeStore;
use super::shapes::{Path, Shapes};
use super::survey::Relation;
use crate::select::Takers;

/// A feature that some rules take.
pub(super) struct Found {
    pub(super) layer: OsmLayer,
    pub(super) id: ElementId,
    pub(super) takers: Takers,
    pub(super) shapes: Shapes,
}

pub(super) struct MemberWay {
    pub(super) path: Path,
    pub(super) is_closed: bool,
    /// The rules that take its own tags as those of an area.
    pub(super) as_area: Option<Takers>,
}

/// The ways that relations need, by id. `None` is one that the file lacks.
pub(super) type MemberWays = FxHashMap<i64, Option<MemberWay>>;

/// Gives old-style multipolygons the tags of their outer ways. Returns the ways that are still areas of their own: not
/// for a rule that takes their multipolygon, whose holes they would cover.
pub(super) fn share_tags<'a>(relations: impl Iterator<Item = &'a mut Relation>, ways: &mut MemberWays) -> Vec<Found> {
    for relation in relations.filter(|relation| relation.layer == OsmLayer::Multipolygons) {
        let outers = relation.members.iter().filter(|member| member.id.0 == Kind::Way && !member.is_inner);
        if relation.takers.is_none() {
            let mut tagged = outers.clone().filter_map(|member| ways.get(&member.id.1)?.as_ref()?.as_area.as_ref());
            let first = tagged.next();
            relation.takers = first.filter(|first| tagged.all(|other| other.rules() == first.rules())).cloned();
        }
        let Some(takers) = &relation.takers else { continue };
        for member in outers {
            if let Some(Some(way)) = ways.get_mut(&member.id.1) {
                way.as_area = way.as_area.take().and_then(|own| own.only(|rule| !takers.rules().contains(&rule)));
            }
        }
    }
    let own_area = |(&id, way): (&i64, &mut Option<MemberWay>)| {
        let way = way.as_mut().filter(|way| way.is_closed)?;
        let (id, takers) = (ElementId(Kind::Way, id), way.as_area.take()?);
        Some(Found { layer: OsmLayer::Multipolygons, id, takers, shapes: area::assemble(&[(&way.path, false)]) })
    };
    let mut found: Vec<Found> = ways.iter_mut().filter_map(own_area).collect();
    found.sort_by_key(|found| found.id.1);
    found
}

impl Relation {
    pub(super) fn feature(&self, ways: &MemberWays, nodes: &NodeStore) -> Result<Option<Found>, OsmError> {
        let Some(takers) = self.takers.clone() else { return Ok(None) };
        let (mut finder, mut paths, mut seen) = (nodes.finder(), Vec::new(), rustc_hash::FxHashSet::default());
        for Member { id, is_inner, nodes } in self.members.iter().filter(|member| seen.insert(member.id)) {
            let path = match id.0 {
                Kind::Way if nodes.is_empty() => {
                    Ok(ways.get(&id.1).and_then(Option::as_ref).map(|way| way.path.clone()).unwrap_or_default())
                }
                Kind::Way => finder.path(nodes),
                Kind::Node if self.layer == OsmLayer::OtherRelations => {
                    finder.path(&[nodes.first().copied().unwrap_or(WayNode { id: id.1, location: None })])
                }
                _ => continue,
            };
            paths.push((path.map_err(OsmError::Scratch)?, *is_inner));
        }
        let shapes = match self.layer {
            OsmLayer::Multipolygons => {
                area::assemble(&Vec::from_iter(paths.iter().map(|(path, inner)| (path, *inner))))
            }
            _ => Shapes::lines(paths.iter().map(|(path, _)| path)),
        };
        Ok(Some(Found { layer: self.layer, id: self.id, takers, shapes }))
    }
}
