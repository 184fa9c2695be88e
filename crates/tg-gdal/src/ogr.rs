//! Features through OGR, GDAL's vector library: a `source` is opened, a `plan` made, and each `pass` read.

mod column;
pub(crate) mod condition;
mod error;
mod geometry;
mod pass;
mod plan;
mod projection;
mod query;
mod shapefile;
mod source;

use std::fmt::Display;

use tg_core::FileError;
use tg_vector::source::Sink;
use tg_vector::{Area, Options, Rule};

use self::pass::{Context, OgrPass};
pub(crate) use self::shapefile::GdalRecords;
pub use self::source::Source;
use crate::ffi;
use crate::messages::Messages;

impl tg_vector::Source for Source {
    fn read(&self, rules: &[Rule], options: &Options, sink: &mut Sink) -> Result<(), FileError> {
        let messages = &Messages::listen().map_err(|fault| self.error(fault))?;
        ffi::straighten_curves();
        let dataset = &self.open(messages).map_err(|fault| self.error(fault))?;
        let passes = plan::passes(self, dataset, rules, options);
        messages.check().or_else(|fault| sink.damaged(format_args!("cannot open: {fault}")))?;
        let context = Context { dataset, messages, rules, options, area: Area::of(options, rules) };
        for readings in passes.map_err(|fault| self.error(fault))? {
            let (mut pass, faults) = OgrPass::start(&context, &readings);
            faults.into_iter().try_for_each(|fault| sink.unusable(fault))?;
            sink.drain(&mut pass)?;
            pass.short_layers().try_for_each(|fault| sink.unusable(fault))?;
        }
        Ok(())
    }

    fn fault(&self, cause: &dyn Display) -> FileError {
        self.error(cause)
    }
}
