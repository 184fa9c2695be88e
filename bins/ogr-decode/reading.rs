//! The options that `ogr-decode` and `cliff-decode` share.

use std::path::Path;

use clap::Args;
use tg_cli::{Console, LogLevel, lenient};
use tg_core::bucket::Bounds;
use tg_vector::{Metres, Options};

#[derive(Args)]
pub(crate) struct Reading {
    /// Read only features that meet this WGS84 box; they are kept whole
    #[arg(long, num_args = 4, value_names = ["XMIN", "YMIN", "XMAX", "YMAX"], value_parser = lenient::number)]
    #[arg(action = clap::ArgAction::Set, allow_hyphen_values = true)]
    spat: Vec<f64>,
    /// Pass over this many features of each layer
    #[arg(long, value_name = "N", value_parser = lenient::count)]
    start_record: Option<usize>,
    /// Skip a faulty feature or layer instead of stopping with nothing written
    #[arg(long)]
    continue_on_errors: bool,
    /// The number of threads [default: all cores]
    #[arg(long, value_name = "N", value_parser = lenient::count, overrides_with = "all_threads")]
    threads: Option<usize>,
    /// Use all cores
    #[arg(long)]
    all_threads: bool,
    /// bulk, debug, info, warn or alert
    #[arg(long, value_name = "LEVEL", default_value = "info")]
    log_level: LogLevel,
    #[arg(long, hide = true)]
    debug: bool,
    #[arg(long = "seperate-segments", hide = true)]
    _separate_segments: bool,
}

impl Reading {
    /// Sets the log level and the threads, and gives the options for reading `layers`.
    pub(crate) fn start(self, layers: Vec<String>, work_dir: &Path, console: &Console) -> anyhow::Result<Options> {
        console.set_level(if self.debug { LogLevel::Debug } else { self.log_level });
        tg_cli::use_threads(self.threads)?;
        let mut options = Options::default();
        options.layers = layers;
        options.selection =
            self.spat.first_chunk().map(|&[west, south, east, north]| Bounds { west, south, east, north });
        options.start_record = self.start_record.unwrap_or(0) as u64;
        options.continue_on_errors = self.continue_on_errors;
        options.scratch = work_dir.to_owned();
        Ok(options)
    }
}

pub(crate) fn metres(text: &str) -> Result<Metres, String> {
    lenient::number(text)?.try_into()
}
