//! The keys of a new entity.

/// Names with their values, in order. No name comes twice.
#[derive(Clone, Debug, Default)]
pub(super) struct KeyList(Vec<(String, String)>);

impl KeyList {
    pub(super) fn of_class(class: &str) -> Self {
        Self(vec![("classname".into(), class.into())])
    }

    pub(super) fn set(&mut self, name: &str, value: impl ToString) {
        match self.0.iter_mut().find(|(other, _)| other == name) {
            Some((_, old)) => *old = value.to_string(),
            None => self.0.push((name.into(), value.to_string())),
        }
    }

    pub(super) fn set_all<'a>(&mut self, keys: impl IntoIterator<Item = (&'a str, &'a str)>) {
        keys.into_iter().for_each(|(name, value)| self.set(name, value));
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.iter().any(|(other, _)| other == name)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }
}
