//! The summary at the end of a run.

use tg_build::{Step, StepReport};
use tg_cli::Console;
use tg_core::report::Reporter;

/// A line for each thing that would be built or removed.
pub(crate) fn plan(reports: &[StepReport]) -> String {
    let lines: String = reports
        .iter()
        .flat_map(|report| changes(report, "would build", "would remove"))
        .map(|line| line + "\n")
        .collect();
    if lines.is_empty() { "nothing to do\n".into() } else { lines }
}

/// A line for each step, and the totals.
pub(crate) fn log(reports: &[StepReport], console: &Console) -> anyhow::Result<()> {
    for line in reports.iter().flat_map(|report| changes(report, "built", "removed")) {
        console.debug(&line);
    }
    for StepReport { step, made, current, removed, time, .. } in reports {
        let counts = format!("{:>6} built {current:>6} up to date {:>6} removed", made.len(), removed.len());
        console.info(format_args!("{step:<9} {counts} {:>8.2} s", time.as_secs_f64()));
    }
    let made = |step: Step| reports.iter().find(|report| report.step == step).map_or(0, |report| report.made.len());
    console.finish(format_args!("{} tiles and {} airports built", made(Step::Tiles), made(Step::Airports)))
}

fn changes<'a>(report: &'a StepReport, building: &'a str, removing: &'a str) -> impl Iterator<Item = String> {
    let made = report.made.iter().map(move |(thing, reason)| format!("{building} {thing}: {reason}"));
    made.chain(report.removed.iter().map(move |thing| format!("{removing} {thing}")))
}
