//! A rule's `where`, compiled by the caller.

use std::error::Error;

/// Why a [`Condition`] could not be tried.
pub type ConditionError = Box<dyn Error + Send + Sync>;

type Test = dyn Fn(&[Option<String>]) -> Result<bool, ConditionError> + Send + Sync;

/// A condition on the values of some columns.
pub struct Condition {
    pub(super) columns: Vec<String>,
    pub(super) test: Box<Test>,
}

impl Condition {
    /// `test` gets the values of `columns`, in their order. Its answers are remembered.
    pub fn new(
        columns: Vec<String>,
        test: impl Fn(&[Option<String>]) -> Result<bool, ConditionError> + Send + Sync + 'static,
    ) -> Self {
        Self { columns, test: Box::new(test) }
    }
}
