//! A whole run, from a source to polygons in buckets.

use tg_core::FileError;
use tg_core::report::Reporter;

use crate::cut::{Cutter, Decoded};
use crate::options::Options;
use crate::rules::Rule;
use crate::source::{Faults, Sink, Source};

/// Reads `source`, and cuts what `rules` take from it to buckets. The result does not depend on the number of threads.
///
/// ```
/// use std::fmt::Display;
/// use tg_core::{FileError, report::Reporter};
/// use tg_vector::select::Selected;
/// use tg_vector::source::{Pass, PassError, Sink};
/// use tg_vector::{Feature, Layer, Options, Rule, Source};
///
/// /// A source with one road, which crosses from one bucket into the next at longitude 10.125.
/// struct Road;
///
/// struct Once(Option<Selected>);
///
/// impl Pass for Once {
///     fn next_feature(&mut self) -> Result<Option<Selected>, PassError> {
///         Ok(self.0.take())
///     }
///     fn layers(&self) -> Vec<Layer> {
///         Vec::new()
///     }
/// }
///
/// impl Source for Road {
///     fn read(&self, _: &[Rule], _: &Options, sink: &mut Sink) -> Result<(), FileError> {
///         let line = geo::LineString::from(vec![(10.1, 12.05), (10.15, 12.05)]);
///         let feature = Feature::new(1, Ok(vec![line.into()]), Default::default());
///         let layer = Layer { name: "roads".into(), number: 0 };
///         sink.drain(&mut Once(Some(Selected { layer, feature, rules: [0].into() })))
///     }
///     fn fault(&self, cause: &dyn Display) -> FileError {
///         FileError::invalid("road".as_ref(), cause)
///     }
/// }
/// # struct Quiet;
/// # impl Reporter for Quiet {
/// #     fn warn(&self, _: &dyn Display) {}
/// #     fn fail(&self, _: &dyn Display) {}
/// # }
///
/// let decoded = tg_vector::decode(&Road, &[Rule::default()], &Options::default(), &Quiet)?;
/// assert_eq!((decoded.features(), decoded.tiles().count()), (1, 2));
/// # Ok::<(), FileError>(())
/// ```
pub fn decode(
    source: &dyn Source,
    rules: &[Rule],
    options: &Options,
    reporter: &dyn Reporter,
) -> Result<Decoded, FileError> {
    let cutter = Cutter::new(rules, options);
    let mut sink = Sink::new(rules, options, &cutter, Faults::new(source, reporter, options));
    reporter.begin("features", 0);
    source.read(rules, options, &mut sink)?;
    cutter.close_coasts()?.into_iter().for_each(|warning| sink.warn(warning));
    let (features, rejected) = sink.finish();
    Ok(cutter.finish(features, rejected))
}
