//! The list of the buckets in which each airport has files. It finds the old files of one that has moved or shrunk.
//!
//! A run enters every bucket that it may touch before it writes, and narrows the entries when it is done. So the
//! list names all that a killed run left.

use std::collections::BTreeMap;
use std::fmt::Write;

use tg_core::bucket::Bucket;
use tg_core::{FileError, files, gzip, text};

use super::Store;
use crate::apt_dat::check_id;

const NAME: &str = ".genapts";
const LOCK_NAME: &str = ".genapts.lock";

#[derive(Clone, Debug, Default)]
pub(crate) struct Record {
    pub(crate) buckets: Vec<Bucket>,
    /// The other airports of its site.
    pub(crate) partners: Vec<String>,
}

impl Record {
    /// Adds what `other` names.
    pub(crate) fn widen(&mut self, other: Self) {
        merge(&mut self.buckets, other.buckets);
        merge(&mut self.partners, other.partners);
    }
}

fn merge<T: Ord>(list: &mut Vec<T>, more: Vec<T>) {
    list.extend(more);
    list.sort_unstable();
    list.dedup();
}

/// The records, by airport id.
pub(crate) type Ledger = BTreeMap<String, Record>;

impl Store {
    pub(crate) fn ledger(&self) -> Result<Ledger, FileError> {
        let path = self.objects.join(NAME);
        Ok(if path.exists() { parse(&text::decode(&gzip::read(&path)?)) } else { Ledger::new() })
    }

    /// Changes the ledger while no other process can.
    pub(crate) fn amend_ledger<T>(&self, amend: impl FnOnce(&mut Ledger) -> T) -> Result<T, FileError> {
        let lock_path = self.objects.join(LOCK_NAME);
        let _held = files::lock(&lock_path).map_err(|error| FileError::write(&self.objects, error))?;
        let mut ledger = self.ledger()?;
        let outcome = amend(&mut ledger);
        files::write(&self.objects.join(NAME), format(&ledger).as_bytes())?;
        Ok(outcome)
    }
}

/// A line has an id, the indices of its buckets, and the id of each partner after a `+`. Anything else is ignored.
fn parse(content: &str) -> Ledger {
    let record = |(_, line): (usize, &str)| {
        let mut words = line.split_ascii_whitespace();
        let id = words.next().filter(|id| check_id(id).is_ok())?;
        let buckets = words.clone().filter(|word| !word.starts_with('+'));
        let buckets = buckets.filter_map(|word| Bucket::from_index(word.parse().ok()?)).collect();
        let partners = words.filter_map(|word| word.strip_prefix('+')).map(str::to_owned).collect();
        Some((id.to_owned(), Record { buckets, partners }))
    };
    text::lines(content).filter_map(record).collect()
}

fn format(ledger: &Ledger) -> String {
    let mut content = String::new();
    for (id, Record { buckets, partners }) in ledger {
        content.push_str(id);
        // Writing to a string cannot fail.
        buckets.iter().for_each(|bucket| _ = write!(content, " {bucket}"));
        partners.iter().for_each(|partner| _ = write!(content, " +{partner}"));
        content.push('\n');
    }
    content
}
