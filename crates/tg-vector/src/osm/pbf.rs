//! The blocks of a PBF file.

use std::panic::{AssertUnwindSafe, catch_unwind};

use osmpbf::{Blob, BlobDecode, PrimitiveGroup, RelMemberType};
use tg_core::bucket::Bounds;

use super::element::{ElementId, Kind, Location, Member, Tags, Visitor, WayNode};
use super::error::OsmError;

const KNOWN_FEATURES: [&str; 3] = ["OsmSchema-V0.6", "DenseNodes", "LocationsOnWays"];

/// Unpacks the block with this number.
pub(super) fn visit(number: usize, blob: &Blob, visitor: &mut dyn Visitor) -> Result<(), OsmError> {
    match blob.decode().map_err(|cause| OsmError::Pbf { block: number, cause })? {
        BlobDecode::OsmHeader(header) => {
            let unknown = header.required_features().iter().find(|feature| !KNOWN_FEATURES.contains(&feature.as_str()));
            return unknown.map_or(Ok(()), |feature| Err(OsmError::Unsupported(feature.clone())));
        }
        BlobDecode::OsmData(block) => {
            let strings: Vec<_> = block.raw_stringtable().iter().map(|bytes| String::from_utf8_lossy(bytes)).collect();
            let strings: Vec<&str> = strings.iter().map(|string| &**string).collect();
            // osmpbf panics at a relation's member of an unknown kind, and gives no way to look first.
            let visit_all = || block.groups().for_each(|group| visit_group(&group, &strings, visitor));
            catch_unwind(AssertUnwindSafe(visit_all)).map_err(|_| OsmError::BadElement { block: number })?;
        }
        BlobDecode::Unknown(_) => {}
    }
    Ok(())
}

pub(super) fn bounds(header: &Blob) -> Result<Option<Bounds>, OsmError> {
    let header = header.to_headerblock().map_err(|cause| OsmError::Pbf { block: 0, cause })?;
    Ok(header.bbox().map(|sides| Bounds { west: sides.left, south: sides.bottom, east: sides.right, north: sides.top }))
}

/// Whether the header promises all nodes before the ways, and those before the relations.
pub(super) fn is_sorted(header: &Blob) -> bool {
    header
        .to_headerblock()
        .is_ok_and(|header| header.optional_features().iter().any(|name| name == "Sort.Type_then_ID"))
}

pub(super) fn has_only_ways(blob: &Blob) -> bool {
    let is_of_ways = |group: PrimitiveGroup| group.ways().len() > 0 && group.relations().len() == 0;
    blob.to_primitiveblock().is_ok_and(|block| block.groups().len() > 0 && block.groups().all(is_of_ways))
}

fn visit_group(group: &PrimitiveGroup, strings: &[&str], visitor: &mut dyn Visitor) {
    let string = |index: usize| strings.get(index).copied().unwrap_or_default();
    let pair = |(key, value): (u32, u32)| (string(key as usize), string(value as usize));
    let mut tags = Vec::new();
    for node in group.dense_nodes() {
        tags.clear();
        tags.extend(node.raw_tags().map(|(key, value)| pair((key as u32, value as u32))));
        visitor.node(node.id(), Location { lon: node.decimicro_lon(), lat: node.decimicro_lat() }, Tags(&tags));
    }
    for node in group.nodes() {
        tags.clear();
        tags.extend(node.raw_tags().map(pair));
        visitor.node(node.id(), Location { lon: node.decimicro_lon(), lat: node.decimicro_lat() }, Tags(&tags));
    }
    if group.ways().len() > 0 && visitor.wants_ways() {
        for way in group.ways() {
            tags.clear();
            tags.extend(way.raw_tags().map(pair));
            visitor.way(way.id(), Tags(&tags), &|| way_nodes(&way));
        }
    }
    for relation in group.relations() {
        tags.clear();
        tags.extend(relation.raw_tags().map(pair));
        let member = |member: osmpbf::RelMember| {
            let kind = match member.member_type {
                RelMemberType::Node => Kind::Node,
                RelMemberType::Way => Kind::Way,
                RelMemberType::Relation => Kind::Relation,
            };
            let is_inner = string(member.role_sid as usize) == "inner";
            Member { id: ElementId(kind, member.member_id), is_inner, nodes: Vec::new() }
        };
        visitor.relation(relation.id(), Tags(&tags), &|| relation.members().map(member).collect());
    }
}

fn way_nodes(way: &osmpbf::Way) -> Vec<WayNode> {
    let mut locations = way.node_locations().map(|at| Location { lon: at.decimicro_lon(), lat: at.decimicro_lat() });
    // osmium marks a node that it did not find with a place off the map.
    let is_on_the_map = |location: &Location| location.degrees().y.abs() <= 90.0;
    way.refs().map(|id| WayNode { id, location: locations.next().filter(is_on_the_map) }).collect()
}
