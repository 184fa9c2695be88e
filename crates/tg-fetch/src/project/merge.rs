//! A three-way merge of project files: what tg-fetch changes is applied, unless the user changed the same key.

use std::collections::BTreeSet;

use toml_edit::{ArrayOfTables, DocumentMut, Item, Table, TomlError, Value};

/// A table of the project file.
#[derive(Clone, Copy)]
enum ProjectTable {
    Named(&'static str),
    /// The `[[vectors]]` table whose source lies in this folder.
    Vectors(&'static str),
}

const TABLES: [ProjectTable; 6] = [
    ProjectTable::Named("area"),
    ProjectTable::Named("elevation"),
    ProjectTable::Named("airports"),
    ProjectTable::Vectors("land-cover/"),
    ProjectTable::Vectors("osm/"),
    ProjectTable::Named("tiles"),
];

pub(super) struct Merged {
    pub(super) text: String,
    /// Each key or table that both changed, with what tg-fetch would have written.
    pub(super) conflicts: Vec<(String, String)>,
}

/// `old` and `new` are what tg-fetch wrote before and would write now; `current` is the user's file.
pub(super) fn merge(old: &str, new: &str, current: &str) -> Result<Merged, TomlError> {
    let (old, new, mut merged) = (old.parse::<DocumentMut>()?, new.parse::<DocumentMut>()?, current.parse()?);
    let mut conflicts = Vec::new();
    for section in TABLES {
        match (section.of(&old), section.of(&new), section.of(&merged)) {
            (None, None, _) | (_, None, None) => {}
            (None, Some(new), None) => section.add(&mut merged, new),
            (Some(old), None, Some(current)) if is_same(old, current) => section.remove(&mut merged),
            (Some(_), None, Some(_)) => conflicts.push((section.name(), "leaving it out".to_owned())),
            (Some(old), Some(new), None) if is_same(old, new) => {}
            (Some(_), Some(new), None) => conflicts.push((section.name(), format!("these keys:\n{new}"))),
            (old, Some(new), Some(_)) => {
                let Some(current) = section.of_mut(&mut merged) else { continue };
                let keys = merge_keys(old.unwrap_or(&Table::new()), new, current);
                conflicts.extend(keys.into_iter().map(|(key, value)| (format!("{key} in {}", section.name()), value)));
            }
        }
    }
    Ok(Merged { text: merged.to_string(), conflicts })
}

/// Gives the conflicts.
fn merge_keys(old: &Table, new: &Table, current: &mut Table) -> Vec<(String, String)> {
    let mut conflicts = Vec::new();
    for key in old.iter().chain(new).map(|(key, _)| key).collect::<BTreeSet<_>>() {
        let [before, wanted, found] = [old, new, current].map(|table| table.get(key).map(plain));
        match new.get(key) {
            _ if wanted == before || wanted == found => {}
            _ if found != before => conflicts.push((key.to_owned(), wanted.unwrap_or("leaving it out".to_owned()))),
            None => _ = current.remove(key),
            Some(item) => {
                let comments = current.get(key).and_then(Item::as_value).map(|value| value.decor().clone());
                current[key] = item.clone();
                if let Some((value, comments)) = current[key].as_value_mut().zip(comments) {
                    *value.decor_mut() = comments;
                }
            }
        }
    }
    conflicts
}

fn is_same(a: &Table, b: &Table) -> bool {
    a.len() == b.len() && a.iter().all(|(key, item)| b.get(key).map(plain) == Some(plain(item)))
}

/// A value without its comments, spaces and style of quotes.
fn plain(item: &Item) -> String {
    fn of(value: &Value) -> String {
        match value {
            Value::String(text) => format!("{:?}", text.value()),
            Value::Float(number) => number.value().to_string(),
            Value::Array(values) => format!("[{}]", Vec::from_iter(values.iter().map(of)).join(", ")),
            other => other.clone().decorated("", "").to_string(),
        }
    }
    item.as_value().map_or_else(|| item.to_string(), of)
}

impl ProjectTable {
    fn name(self) -> String {
        match self {
            Self::Named(name) => format!("[{name}]"),
            Self::Vectors(folder) => format!("the [[vectors]] of {folder}"),
        }
    }

    fn is(self, vectors: &Table) -> bool {
        let lies_in =
            |folder| vectors.get("source").is_some_and(|source| plain(source).contains(&format!("\"{folder}")));
        matches!(self, Self::Vectors(folder) if lies_in(folder))
    }

    fn of(self, document: &DocumentMut) -> Option<&Table> {
        match self {
            Self::Named(name) => document.get(name)?.as_table(),
            Self::Vectors(_) => document.get("vectors")?.as_array_of_tables()?.iter().find(|table| self.is(table)),
        }
    }

    fn of_mut(self, document: &mut DocumentMut) -> Option<&mut Table> {
        match self {
            Self::Named(name) => document.get_mut(name)?.as_table_mut(),
            Self::Vectors(_) => {
                document.get_mut("vectors")?.as_array_of_tables_mut()?.iter_mut().find(|table| self.is(table))
            }
        }
    }

    fn add(self, document: &mut DocumentMut, table: &Table) {
        // A clone would keep its position in the other document.
        let table = Table::from_iter(table.iter().map(|(key, item)| (key, item.clone())));
        match self {
            Self::Named(name) => _ = document.entry(name).or_insert(Item::Table(table)),
            Self::Vectors(_) => {
                let entry = document.entry("vectors").or_insert(Item::ArrayOfTables(ArrayOfTables::new()));
                let Some(vectors) = entry.as_array_of_tables_mut() else { return };
                let mut tables: Vec<Table> = std::mem::take(vectors).into_iter().collect();
                // Land cover lies under everything, and the map under the user's own sources.
                let below = tables.iter().position(|table| Self::Vectors("land-cover/").is(table));
                tables.insert(below.map_or(0, |index| index + 1), table);
                *vectors = tables.into_iter().collect();
            }
        }
    }

    fn remove(self, document: &mut DocumentMut) {
        match (self, document.get_mut("vectors").and_then(Item::as_array_of_tables_mut)) {
            (Self::Named(name), _) => _ = document.remove(name),
            (Self::Vectors(_), Some(vectors)) => {
                let index = vectors.iter().position(|table| self.is(table));
                index.into_iter().for_each(|index| _ = vectors.remove(index));
            }
            (Self::Vectors(_), None) => {}
        }
    }
}
