//! The tags of an element, read as the columns of a layer.

use std::marker::PhantomData;

use super::element::{ElementId, Kind, Tags};
use super::layers::{OsmLayer, is_note};
use super::query::{Condition, ConditionError};
use crate::select::Record;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Column {
    /// In lower case.
    Tag(String),
    /// The id, but for a way in `multipolygons`.
    OsmId,
    /// The id of a way in `multipolygons`.
    OsmWayId,
    /// The tags that GDAL's driver has no column for, as `"key"=>"value",...`.
    OtherTags,
    AllTags,
}

impl Column {
    pub(super) fn named(name: &str) -> Self {
        match name.to_ascii_lowercase().as_str() {
            "osm_id" => Self::OsmId,
            "osm_way_id" => Self::OsmWayId,
            "other_tags" => Self::OtherTags,
            "all_tags" => Self::AllTags,
            key => Self::Tag(key.to_owned()),
        }
    }
}

pub(super) struct Row<'a, 'query> {
    layer: OsmLayer,
    id: ElementId,
    tags: Tags<'a>,
    /// The [`key_bit`] of each tag.
    keys: u64,
    query: PhantomData<&'query Condition>,
}

/// A condition, with its columns.
pub(super) struct BoundCondition<'a>(pub(super) &'a Condition, pub(super) Vec<Column>);

impl<'query> Record for Row<'_, 'query> {
    type Column = Column;
    type Query = BoundCondition<'query>;
    type Error = ConditionError;

    #[inline]
    fn push_value(&self, column: &Column, out: &mut String) -> bool {
        !matches!(column, Column::Tag(key) if self.keys & key_bit(key) == 0) && self.look_up(column, out)
    }

    fn meets(&self, BoundCondition(condition, columns): &BoundCondition) -> Result<bool, ConditionError> {
        let value = |column| {
            let mut text = String::new();
            self.push_value(column, &mut text).then_some(text)
        };
        (condition.test)(&Vec::from_iter(columns.iter().map(value)))
    }
}

/// One of 64 bits, the same in any letter case. It rules out most of the keys that an element lacks.
fn key_bit(key: &str) -> u64 {
    1 << ((key.len() * 5 + key.bytes().next().map_or(0, |first| usize::from(first | 0x20))) % 64)
}

impl<'a> Row<'a, '_> {
    pub(super) fn new(layer: OsmLayer, id: ElementId, tags: Tags<'a>) -> Self {
        let keys = tags.0.iter().fold(0, |keys, (key, _)| keys | key_bit(key));
        Self { layer, id, tags, keys, query: PhantomData }
    }

    fn look_up(&self, column: &Column, out: &mut String) -> bool {
        let is_way_area = self.layer == OsmLayer::Multipolygons && self.id.0 == Kind::Way;
        match column {
            Column::Tag(key) => self.tags.get(key).map(|value| out.push_str(value)).is_some(),
            Column::OsmId | Column::OsmWayId if is_way_area != (*column == Column::OsmWayId) => false,
            Column::OsmId | Column::OsmWayId => {
                out.push_str(&self.id.1.to_string());
                true
            }
            Column::OtherTags => self.push_list(out, |key| {
                !(self.layer.has_column(key) || is_note(key) || (key == "area" && self.layer != OsmLayer::Lines))
            }),
            Column::AllTags => self.push_list(out, |_| true),
        }
    }

    fn push_list(&self, out: &mut String, is_listed: impl Fn(&str) -> bool) -> bool {
        let quoted = |text: &str| format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""));
        let listed = self.tags.0.iter().filter(|(key, _)| is_listed(key));
        let pairs: Vec<String> = listed.map(|(key, value)| format!("{}=>{}", quoted(key), quoted(value))).collect();
        out.push_str(&pairs.join(","));
        !pairs.is_empty()
    }
}
