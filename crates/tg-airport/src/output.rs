//! Step 5: an airport's files in a work folder, which it shares with its neighbours and with other processes.
//!
//! A bucket has one object list, one polygon file and one file of banks for all its airports, each sorted by id. So
//! the files depend on which airports have been built, and not on when or in what order.

mod edge;
mod ledger;

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

pub use edge::beyond;
pub(crate) use ledger::{Ledger, Record};
use tg_core::bucket::Bucket;
use tg_core::polygon::{self, Polygon};
use tg_core::{FileError, files, system};
use tg_mesh::bank::{self, GradedRing};
use tg_mesh::stg;

use crate::model::Product;
use crate::model::objects::is_airport_line;

/// The `<n>` of every polygon file. `chop.idx` is kept at this or more, so other programs number theirs after it.
const FILE_NUMBER: u32 = 1;

pub(crate) struct Store {
    objects: PathBuf,
    areas: PathBuf,
}

impl Store {
    pub(crate) fn new(work: &Path) -> Self {
        Self { objects: work.join("AirportObj"), areas: work.join("AirportArea") }
    }

    /// Whether the airport's model is in the folder of one of `buckets`.
    pub(crate) fn has_model(&self, id: &str, buckets: &[Bucket]) -> bool {
        buckets.iter().any(|&bucket| self.model_path(id, bucket).exists())
    }

    /// Writes an airport, and then removes what it had `earlier` in other buckets. Returns the buckets that it has now.
    pub(crate) fn replace(
        &self,
        id: &str,
        product: Product,
        earlier: &[Bucket],
        date: u32,
    ) -> Result<Vec<Bucket>, FileError> {
        let Product { home, model, objects, areas, banks: (mut rings, reached), .. } = product;
        let model_path = self.model_path(id, home);
        model.write(&model_path, date)?;

        let mut parts = BTreeMap::from([(home, Vec::new())]);
        for (bucket, mut polygon) in areas {
            polygon.source = id.to_owned();
            parts.entry(bucket).or_default().push(polygon);
        }
        rings.iter_mut().for_each(|ring| ring.airport = id.to_owned());
        reached.iter().for_each(|&bucket| _ = parts.entry(bucket).or_default());
        let buckets: Vec<Bucket> = parts.keys().copied().collect();
        let lines: Vec<String> = std::iter::once(format!("OBJECT {id}.btg")).chain(objects).collect();
        for (bucket, polygons) in parts {
            let rings = if reached.contains(&bucket) { &rings[..] } else { &[] };
            self.update(bucket, id, polygons, rings, if bucket == home { &lines } else { &[] })?;
        }
        for &bucket in earlier {
            if !buckets.contains(&bucket) {
                self.clear(bucket, id)?;
            }
        }
        let mut models = earlier.iter().map(|&bucket| self.model_path(id, bucket));
        models.try_for_each(|path| if path == model_path { Ok(()) } else { files::remove(&path) })?;
        Ok(buckets)
    }

    /// Removes all that an airport has in `buckets`.
    pub(crate) fn remove(&self, id: &str, buckets: &[Bucket]) -> Result<(), FileError> {
        buckets.iter().try_for_each(|&bucket| self.clear(bucket, id))?;
        buckets.iter().try_for_each(|&bucket| files::remove(&self.model_path(id, bucket)))
    }

    fn model_path(&self, id: &str, home: Bucket) -> PathBuf {
        self.objects.join(home.folder()).join(format!("{id}.btg.gz"))
    }

    /// The bucket's polygon file, object list and file of banks.
    fn paths(&self, bucket: Bucket) -> [PathBuf; 3] {
        [
            bucket.file(&self.areas, &FILE_NUMBER.to_string()),
            bucket.file(&self.objects, "ind"),
            bank::file::path(&self.areas, bucket),
        ]
    }

    fn clear(&self, bucket: Bucket, id: &str) -> Result<(), FileError> {
        if self.paths(bucket).iter().any(|path| path.exists()) {
            self.update(bucket, id, Vec::new(), &[], &[])
        } else {
            Ok(())
        }
    }

    /// Replaces the airport's polygons, banks and lines in one bucket.
    fn update(
        &self,
        bucket: Bucket,
        id: &str,
        polygons: Vec<Polygon>,
        rings: &[GradedRing],
        lines: &[String],
    ) -> Result<(), FileError> {
        let counter = self.areas.join(bucket.folder()).join("chop.idx");
        let _held =
            files::lock(&counter).and_then(reserve_number).map_err(|error| FileError::write(&counter, error))?;
        let [polygon_path, list_path, banks_path] = self.paths(bucket);
        update_polygons(&polygon_path, id, polygons)?;
        update_banks(&banks_path, id, rings)?;
        update_list(&list_path, id, lines)
    }
}

fn reserve_number(mut counter: File) -> io::Result<File> {
    let mut last = [0; 4];
    if counter.read(&mut last)? < last.len() || u32::from_le_bytes(last) < FILE_NUMBER {
        system::write_all_at(&counter, &FILE_NUMBER.to_le_bytes(), 0)?;
    }
    Ok(counter)
}

fn update_polygons(path: &Path, id: &str, new: Vec<Polygon>) -> Result<(), FileError> {
    let old = if path.exists() { polygon::read(path)? } else { Vec::new() };
    let mut all: Vec<_> = old.iter().filter(|polygon| polygon.source != id).cloned().chain(new).collect();
    all.sort_by(|one, other| one.source.cmp(&other.source));
    match all {
        _ if all == old => Ok(()),
        _ if all.is_empty() => files::remove(path),
        _ => polygon::write(path, &all),
    }
}

fn update_banks(path: &Path, id: &str, new: &[GradedRing]) -> Result<(), FileError> {
    let old = if path.exists() { bank::file::read(path)? } else { Vec::new() };
    let mut all: Vec<_> = old.iter().filter(|ring| ring.airport != id).chain(new).cloned().collect();
    all.sort_by(|one, other| one.airport.cmp(&other.airport));
    match all {
        _ if all == old => Ok(()),
        _ if all.is_empty() => files::remove(path),
        _ => bank::file::write(path, &all),
    }
}

/// An airport's lines are its `OBJECT` line and the objects after it. Lines of other kinds are kept, and come first.
fn update_list(path: &Path, id: &str, new: &[String]) -> Result<(), FileError> {
    let old = if path.exists() { stg::read(path)? } else { Vec::new() };
    let mut by_airport = BTreeMap::<Option<&str>, Vec<&str>>::new();
    let mut current = None;
    for entry in &old {
        let model = entry.model().and_then(|name| name.strip_suffix(".btg"));
        current = model.or(current.filter(|_| is_airport_line(&entry.text)));
        by_airport.entry(current).or_default().push(&entry.text);
    }
    let replaced = by_airport.insert(Some(id), new.iter().map(String::as_str).collect());
    let text: String = by_airport.values().flatten().flat_map(|line| [line, "\n"]).collect();
    match replaced.unwrap_or_default() {
        lines if lines == new => Ok(()),
        _ if text.is_empty() => files::remove(path),
        _ => files::write(path, text.as_bytes()),
    }
}
