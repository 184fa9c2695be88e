//! A rule's `where` for the OpenStreetMap reader, which has tags and no fields.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use gdal::vector::OGRFieldType;
use tg_vector::osm::Condition;

use super::query::{Query, is_about_columns, mentions};
use crate::messages::Messages;

/// `None` if `sql` is wrong, or asks for more than tags and ids.
pub(crate) fn compile(sql: &str) -> Option<Condition> {
    if !is_about_columns(sql) || mentions(sql, "z_order") {
        return None;
    }
    let messages = &Messages::listen().ok()?;
    let compiled = |names: &[String]| {
        messages.checked(Query::new(names.iter().map(|name| (name.clone(), OGRFieldType::OFTString)), sql)).ok()
    };
    // GDAL knows which of the words are columns: those that it cannot do without.
    let mut columns = words(sql);
    for index in (0..columns.len()).rev() {
        let word = columns.remove(index);
        if compiled(&columns).is_none() {
            columns.insert(index, word);
        }
    }
    let query = Mutex::new(compiled(&columns)?);
    Some(Condition::new(columns, move |values| {
        Ok(query.lock().unwrap_or_else(PoisonError::into_inner).accepts_texts(values)?)
    }))
}

/// The names in double quotes, and all other words outside single quotes.
fn words(sql: &str) -> Vec<String> {
    let mut words = BTreeSet::new();
    for (index, part) in sql.split('\'').step_by(2).flat_map(|code| code.split('"').enumerate()) {
        let is_in_word = |letter: char| index % 2 == 1 || letter.is_alphanumeric() || letter == '_';
        words.extend(part.split(|letter| !is_in_word(letter)).filter(|word| !word.is_empty()).map(str::to_lowercase));
    }
    words.into_iter().collect()
}
