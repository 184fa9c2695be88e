//! One `[[vectors]]` table, with its rules read.

use std::path::Path;

use tg_cache::Digest;
use tg_core::FileError;
use tg_gdal::vector::Source;
use tg_vector::Rule;

use super::file::VectorsTable;
use super::lines::{FileLine, KeyLines};
use super::paths;

/// One vector source and what to take from it.
#[derive(Debug)]
pub(crate) struct Vectors {
    /// Names its folder. It stays the same when other sources come and go.
    pub(crate) id: Digest,
    /// Where the project file names it.
    pub(crate) line: FileLine,
    pub(crate) source: Source,
    pub(crate) layers: Vec<String>,
    /// The name of its table of rules, which may tell whose data it is.
    pub(crate) rules_name: Option<String>,
    pub(crate) rules: Vec<Rule>,
    /// What messages call each rule.
    pub(crate) rule_names: Vec<String>,
    pub(crate) continues_on_errors: bool,
    /// It lies over the sources of lower levels.
    pub(crate) level: u16,
    pub(crate) cuts_land: bool,
}

impl Vectors {
    pub(super) fn of_all(tables: Vec<VectorsTable>, folder: &Path, lines: &KeyLines) -> Result<Vec<Self>, FileError> {
        let (mut all, mut names) = (Vec::new(), Vec::new());
        let (mut level, mut follows_cut) = (0u16, false);
        for (index, table) in tables.into_iter().enumerate() {
            let VectorsTable { source, layers, rules: rules_name, rule, continue_on_errors, over, cuts_land } = table;
            let line = lines.of(&format!("vectors.{index}.source"));
            let name = match source.all() {
                all @ [first, ..] if !all.iter().any(String::is_empty) => Source::new(first).to_string(),
                _ => return Err(line.error("the source is empty")),
            };
            let id = Digest::of(&(&name, names.iter().filter(|&other| *other == name).count()));
            names.push(name);
            level = level.saturating_add(u16::from(over || follows_cut));
            follows_cut = cuts_land;

            let in_table = |error| lines.of(&format!("vectors.{index}.rules")).error(error);
            let mut rules =
                rules_name.as_ref().map_or(Ok(Vec::new()), |name| table_of(name, folder)).map_err(in_table)?;
            rules.extend(with_lines(rule, &format!("vectors.{index}.rule"), lines));
            if rules.is_empty() {
                rules.push((Rule::default(), "the default rule".to_owned()));
            }
            let (rules, rule_names) = rules.into_iter().unzip();
            all.push(Self {
                id,
                line,
                source: Source::of_list(source.all().iter().map(|name| paths::source(folder, name)).collect()),
                layers,
                rules_name,
                rules,
                rule_names,
                continues_on_errors: continue_on_errors,
                level,
                cuts_land,
            });
        }
        Ok(all)
    }
}

/// The rules of a shipped table or a file, each with its name.
fn table_of(name: &str, folder: &Path) -> Result<Vec<(Rule, String)>, FileError> {
    if tg_vector::shipped_rules(name).is_some() {
        let rules = (1..).zip(tg_vector::read_rules(name.as_ref())?);
        return Ok(rules.map(|(number, rule)| (rule, format!("rule {number} of the table {name}"))).collect());
    }
    let path = folder.join(name);
    Ok(with_lines(tg_vector::read_rules(&path)?, "rule", &KeyLines::read(&path)?))
}

fn with_lines(rules: Vec<Rule>, key: &str, lines: &KeyLines) -> Vec<(Rule, String)> {
    let named = |(index, rule)| {
        let FileLine { path, number } = lines.of(&format!("{key}.{index}"));
        (rule, format!("the rule on line {number} of {}", path.display()))
    };
    rules.into_iter().enumerate().map(named).collect()
}
