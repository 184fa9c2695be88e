//! Finding the airports that the edge of an area cuts.

use std::collections::BTreeSet;
use std::path::Path;

use tg_core::bucket::Bucket;
use tg_core::{FileError, polygon};
use tg_mesh::stg;

use super::Store;
use crate::model::areas::HOLE;

/// The airports of a work folder that lie partly in `area`, each with the buckets outside it that hold the rest.
///
/// An airport lies in the buckets that have a part of its hole, and in the one that lists its model.
pub fn beyond(work: &Path, area: &BTreeSet<Bucket>) -> Result<Vec<(String, Vec<Bucket>)>, FileError> {
    let store = Store::new(work);
    let is_cut = |buckets: &[Bucket]| buckets.iter().any(|bucket| area.contains(bucket) != area.contains(&buckets[0]));
    let mut cut = Vec::new();
    for (id, record) in store.ledger()?.into_iter().filter(|(_, record)| is_cut(&record.buckets)) {
        let mut buckets = Vec::new();
        for bucket in record.buckets {
            buckets.extend(store.holds(bucket, &id)?.then_some(bucket));
        }
        if is_cut(&buckets) {
            buckets.retain(|bucket| !area.contains(bucket));
            cut.push((id, buckets));
        }
    }
    Ok(cut)
}

impl Store {
    fn holds(&self, bucket: Bucket, id: &str) -> Result<bool, FileError> {
        let [polygons, list, _] = self.paths(bucket);
        let is_its_hole = |polygon: &polygon::Polygon| polygon.source == id && &*polygon.area_type == HOLE;
        let is_its_model = |entry: &stg::Entry| entry.model().and_then(|name| name.strip_suffix(".btg")) == Some(id);
        Ok((polygons.exists() && polygon::read(&polygons)?.iter().any(is_its_hole))
            || (list.exists() && stg::read(&list)?.iter().any(is_its_model)))
    }
}
