//! Counting what the cutter makes.

use std::collections::BTreeMap;
use std::sync::Arc;

use tg_core::bucket::Bucket;
use tg_core::polygon::{Polygon, Ring};

use crate::source::OutputError;

#[derive(Default)]
pub(super) struct Census {
    /// The area types that tiles will show, each with the first rule that gave it.
    pub(super) area_types: BTreeMap<Arc<str>, usize>,
    points: BTreeMap<Bucket, usize>,
}

impl Census {
    /// `parts` are of one area type, which shows if they are `drawn_by` a rule. No bucket may pass `limit` points.
    pub(super) fn add(
        &mut self,
        parts: &[(Bucket, Polygon)],
        drawn_by: Option<usize>,
        limit: Option<usize>,
    ) -> Result<(), OutputError> {
        if let Some(((_, part), rule)) = parts.first().zip(drawn_by) {
            let first_rule = self.area_types.entry(Arc::clone(&part.area_type)).or_insert(rule);
            *first_rule = rule.min(*first_rule);
        }
        let Some(limit) = limit else { return Ok(()) };
        for (bucket, part) in parts {
            let points = self.points.entry(*bucket).or_default();
            *points += part.rings.iter().map(|ring| ring.points.len()).sum::<usize>();
            if *points > limit {
                return Err(OutputError::Crowded(*bucket, limit));
            }
        }
        Ok(())
    }
}

/// Refuses rings with over `limit` points in a bucket that `is_wanted`, before the long work of cutting them.
pub(super) fn check_room(rings: &[Ring], limit: usize, is_wanted: impl Fn(Bucket) -> bool) -> Result<(), OutputError> {
    if rings.iter().map(|ring| ring.points.len()).sum::<usize>() <= limit {
        return Ok(());
    }
    let mut counts = BTreeMap::<Bucket, usize>::new();
    for point in rings.iter().flat_map(|ring| &ring.points) {
        *counts.entry(Bucket::containing(point.place)).or_default() += 1;
    }
    let crowded = counts.into_iter().find(|&(bucket, count)| count > limit && is_wanted(bucket));
    crowded.map_or(Ok(()), |(bucket, _)| Err(OutputError::Crowded(bucket, limit)))
}
