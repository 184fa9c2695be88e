//! Finding an attribute in a layer, and reading it as text.

use std::fmt::Write;

use gdal::vector::{Defn, Feature, OGRFieldType};
use wildmatch::WildMatch;

use super::error::LayerError;
use crate::ffi;

/// Where GDAL puts the OpenStreetMap tags that have no column of their own, as `"key"=>"value",...`.
const TAG_LISTS: [&str; 2] = ["other_tags", "all_tags"];

/// A field of a layer, or one tag in a field that lists tags.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Column {
    pub(super) field: usize,
    content: Content,
}

#[derive(Clone, Debug, PartialEq)]
enum Content {
    Text,
    /// Read without the padding of its format, so that 111.000 is `111`.
    Real,
    /// The text that comes before the tag's value.
    Tag(String),
}

impl Column {
    pub(super) fn of_field(field: usize, kind: OGRFieldType::Type) -> Self {
        Self { field, content: if kind == OGRFieldType::OFTReal { Content::Real } else { Content::Text } }
    }

    /// The column with this name, in any letter case. The name may hold `*` and `?` if just one column fits it.
    pub(super) fn find(layer: &Defn, name: &str) -> Result<Self, LayerError> {
        let (names, kinds): (Vec<_>, Vec<_>) = layer.fields().map(|field| (field.name(), field.field_type())).unzip();
        let pattern = WildMatch::new_case_insensitive(name);
        let fitting: Vec<usize> = match names.iter().position(|other| other == name) {
            Some(exact) => vec![exact],
            None => (0..names.len()).filter(|&field| pattern.matches(&names[field])).collect(),
        };
        let tags =
            names.iter().position(|name| TAG_LISTS.contains(&name.as_str())).filter(|_| !name.contains(['*', '?']));
        match (&fitting[..], tags) {
            (&[field], _) => Ok(Self::of_field(field, kinds[field])),
            (&[one, other, ..], _) => Err(LayerError::AmbiguousColumn {
                name: name.to_owned(),
                fitting: [one, other].map(|field| names[field].clone()),
            }),
            ([], Some(field)) => Ok(Self { field, content: Content::Tag(format!("\"{name}\"=>\"")) }),
            ([], None) => Err(LayerError::NoSuchColumn { name: name.to_owned(), known: names }),
        }
    }

    pub(super) fn name(&self, layer: &Defn) -> Option<String> {
        layer.fields().nth(self.field).map(|field| field.name())
    }

    /// Appends the value to `out`. Returns whether there is one.
    pub(super) fn push(&self, feature: &Feature, out: &mut String) -> bool {
        let start = out.len();
        if !ffi::push_field(feature, self.field, out) {
            return false;
        }
        match &self.content {
            Content::Text => true,
            Content::Real => {
                out.truncate(start);
                feature.field_as_double(self.field).ok().flatten().is_some_and(|number| write!(out, "{number}").is_ok())
            }
            Content::Tag(opening) => {
                let value = tag_value(&out[start..], opening);
                out.truncate(start);
                value.map(|value| out.push_str(&value)).is_some()
            }
        }
    }
}

fn tag_value(tags: &str, opening: &str) -> Option<String> {
    let (start, _) = tags.match_indices(opening).find(|&(start, _)| !tags[..start].ends_with('\\'))?;
    let mut letters = tags[start + opening.len()..].chars();
    let unescaped = || match letters.next()? {
        '"' => None,
        '\\' => letters.next(),
        letter => Some(letter),
    };
    Some(std::iter::from_fn(unescaped).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tag_is_found_by_its_whole_key_and_unescaped() {
        let tags = r#""maxwidth"=>"3","a\"width"=>"4","width"=>"12'6\"","cut"=>"sho"#;
        let value = |key: &str| tag_value(tags, &format!("\"{key}\"=>\""));
        assert_eq!([value("width"), value("cut"), value("max")], [Some("12'6\"".into()), Some("sho".into()), None]);
    }
}
