//! Parsed TOML to settings. Unlike the `toml` crate's deserializer, this takes keys in any style and suggests the right one.

use std::fmt::Display;

use serde::de::{self, DeserializeSeed, Deserializer, IntoDeserializer, MapAccess, SeqAccess, Visitor};
use toml::Spanned;
use toml::de::DeValue;

/// A known key is suggested for a wrong one that has at most one slip in this many letters.
const LETTERS_PER_SLIP: usize = 3;

#[derive(Debug, thiserror::Error)]
#[error("{cause}")]
pub(super) struct Fault {
    pub(super) cause: String,
    /// Where the innermost value or key at fault starts.
    pub(super) offset: Option<usize>,
}

impl de::Error for Fault {
    fn custom<T: Display>(cause: T) -> Self {
        Self { cause: cause.to_string(), offset: None }
    }

    fn unknown_field(key: &str, known: &'static [&'static str]) -> Self {
        Self::custom(match nearest(&plain(key), known) {
            Some(nearest) => format!("unknown key `{key}`; the nearest is `{nearest}`"),
            None => format!("unknown key `{key}`; the keys here are `{}`", known.join("`, `")),
        })
    }
}

/// The key that `wrong` is a slip for, or that has it as a word, or that it has as a word.
fn nearest<'a>(wrong: &str, known: &[&'a str]) -> Option<&'a str> {
    let slips = |right: &str| {
        let is_near = |slips: &usize| slips * LETTERS_PER_SLIP <= wrong.len();
        let whole = Some(strsim::damerau_levenshtein(wrong, right)).filter(is_near);
        let in_word = right.split('-').map(|word| strsim::damerau_levenshtein(wrong, word)).filter(is_near).min();
        let with_more = wrong.split('-').any(|word| word == right).then_some(1);
        [whole.map(|slips| (slips, 0)), in_word.or(with_more).map(|slips| (slips, 1))].into_iter().flatten().min()
    };
    known.iter().copied().filter(|right| slips(right).is_some()).min_by_key(|right| slips(right))
}

fn plain(word: &str) -> String {
    word.to_lowercase().replace('_', "-")
}

/// A value or a key, with its place in the text.
pub(super) struct Value<'de>(pub(super) Spanned<DeValue<'de>>);

impl<'de> Value<'de> {
    /// Takes the spelling of the one of `words` that differs from it only in style.
    fn respelled(mut self, words: &[&'static str]) -> Self {
        if let DeValue::String(written) = self.0.get_mut()
            && !words.contains(&&**written)
            && let Some(&word) = words.iter().find(|word| plain(word) == plain(written))
        {
            *written = word.into();
        }
        self
    }

    fn read<Seed: DeserializeSeed<'de>>(self, seed: Seed) -> Result<Seed::Value, Fault> {
        let start = self.0.span().start;
        seed.deserialize(self).map_err(|fault| Fault { offset: fault.offset.or(Some(start)), ..fault })
    }

    fn visit<V: Visitor<'de>>(self, known_keys: &[&'static str], visitor: V) -> Result<V::Value, Fault> {
        let span = self.0.span();
        match self.0.into_inner() {
            DeValue::String(text) => visitor.visit_str(&text),
            DeValue::Array(array) => visitor.visit_seq(Items(array.into_iter().map(Value))),
            DeValue::Table(table) => visitor.visit_map(Items(table.into_iter().flat_map(|(key, value)| {
                let key = Value(Spanned::new(key.span(), DeValue::String(key.into_inner())));
                [key.respelled(known_keys), Value(value)]
            }))),
            scalar => Spanned::new(span, scalar).into_deserializer().deserialize_any(visitor).map_err(from_toml),
        }
    }
}

fn from_toml(error: toml::de::Error) -> Fault {
    de::Error::custom(error.message())
}

impl<'de> Deserializer<'de> for Value<'de> {
    type Error = Fault;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.visit(&[], visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        self.visit(fields, visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        self.respelled(variants).0.into_deserializer().deserialize_enum(name, variants, visitor).map_err(from_toml)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _name: &'static str, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_newtype_struct(self)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf unit unit_struct seq tuple
        tuple_struct map identifier ignored_any
    }
}

/// The values of an array, or the keys and values of a table by turns.
struct Items<I>(I);

impl<'de, I: Iterator<Item = Value<'de>>> SeqAccess<'de> for Items<I> {
    type Error = Fault;

    fn next_element_seed<Seed: DeserializeSeed<'de>>(&mut self, seed: Seed) -> Result<Option<Seed::Value>, Fault> {
        self.0.next().map(|value| value.read(seed)).transpose()
    }
}

impl<'de, I: Iterator<Item = Value<'de>>> MapAccess<'de> for Items<I> {
    type Error = Fault;

    fn next_key_seed<Seed: DeserializeSeed<'de>>(&mut self, seed: Seed) -> Result<Option<Seed::Value>, Fault> {
        self.next_element_seed(seed)
    }

    fn next_value_seed<Seed: DeserializeSeed<'de>>(&mut self, seed: Seed) -> Result<Seed::Value, Fault> {
        self.next_element_seed(seed)?.ok_or_else(|| de::Error::custom("a key has no value"))
    }
}
