//! How a library tells its caller of progress, and of faults that do not stop the other items.

use std::fmt::Display;

/// Receives progress, warnings and failures from any thread.
pub trait Reporter: Sync {
    /// A step of `total` items starts; 0 means that the number is not known.
    fn begin(&self, _step: &str, _total: u64) {}

    /// `items` more items of the current step have been dealt with, well or badly.
    fn advance(&self, _items: u64) {}

    /// A detail that is shown only on request.
    fn debug(&self, _message: &dyn Display) {}

    /// Something is odd, but the item was still made.
    fn warn(&self, message: &dyn Display);

    /// An item was not made. The run goes on, and ends with exit status 1.
    fn fail(&self, error: &dyn Display);
}
