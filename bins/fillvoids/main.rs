//! Fills the voids of an elevation grid from another folder of grids.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, ensure};
use clap::Parser;
use tg_cli::Console;
use tg_core::bucket::Bucket;
use tg_core::grid::{self, Grid};
use tg_core::report::Reporter;

/// Fills the voids of an elevation grid, in place, from the same bucket's grid in another folder.
#[derive(Parser)]
#[command(
    name = "fillvoids",
    version,
    after_help = "Example:\n  fillvoids work/SRTM-1/w160n20/w158n21/367568.arr.gz work/SRTM-3"
)]
struct Arguments {
    /// The grid to fill, named <index>.arr.gz
    grid: PathBuf,
    /// The folder of grids that supplies the heights; their steps may differ
    fill_root: PathBuf,
}

fn main() -> ExitCode {
    tg_cli::run(fillvoids)
}

fn fillvoids(Arguments { grid, fill_root }: Arguments, console: &Console) -> anyhow::Result<()> {
    let bucket = Bucket::of_file(&grid).with_context(|| format!("{}: is not named <index>.arr.gz", grid.display()))?;
    ensure!(fill_root.is_dir(), "{}: there is no such folder", fill_root.display());
    let filled = match grid::find(&fill_root, bucket) {
        Some(other) => grid::fill_voids(&grid, &other)?,
        None => {
            Grid::read(&grid)?;
            console.warn(&format_args!("{} has no grid for bucket {bucket}", fill_root.display()));
            0
        }
    };
    console.finish(format_args!("{filled} voids filled"))
}
