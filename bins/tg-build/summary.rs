//! The summary at the end of a run.

use tg_build::{Step, StepReport};
use tg_cli::Console;
use tg_core::report::Reporter;

/// A line for each thing that would be built or removed.
pub(crate) fn plan(reports: &[StepReport]) -> String {
    let lines: String = reports
        .iter()
        .flat_map(|report| changes(report, ["would build", "would write", "would remove"]))
        .map(|line| line + "\n")
        .collect();
    if lines.is_empty() { "nothing to do\n".into() } else { lines }
}

/// A line for each step, the totals, and the command that flies the scenery.
pub(crate) fn log(reports: &[StepReport], console: &Console) -> anyhow::Result<()> {
    for line in reports.iter().flat_map(|report| changes(report, ["built", "wrote", "removed"])) {
        console.debug(&line);
    }
    for StepReport { step, made, current, removed, time, .. } in reports {
        let counts = format!("{:>6} built {current:>6} up to date {:>6} removed", made.len(), removed.len());
        console.info(format_args!("{step:<9} {counts} {:>8.2} s", time.as_secs_f64()));
    }
    let made = |step: Step| reports.iter().find(|report| report.step == step).map_or(0, |report| report.made.len());
    let cells = reports.iter().flat_map(|report| &report.made).filter(|(thing, _)| thing.starts_with("cell ")).count();
    let (tiles, cells) =
        (made(Step::Tiles) - cells, if cells > 0 { format!("{cells} cells, ") } else { String::new() });
    console.finish(format_args!("{cells}{tiles} tiles and {} airports built", made(Step::Airports)))?;
    let command = reports.iter().find_map(|report| report.finished.as_ref()?.fly_command.as_ref());
    command.map_or(Ok(()), |command| console.print(&format!("To fly it:\n\n  {command}\n")))
}

fn changes<'a>(report: &'a StepReport, [building, writing, removing]: [&'a str; 3]) -> impl Iterator<Item = String> {
    let made = report.made.iter().map(move |(thing, reason)| format!("{building} {thing}: {reason}"));
    let beside = report.finished.iter().flat_map(move |finished| {
        let written = finished.written.iter().map(move |path| format!("{writing} {}", path.display()));
        written.chain(finished.removed.iter().map(move |path| format!("{removing} {}", path.display())))
    });
    made.chain(report.removed.iter().map(move |thing| format!("{removing} {thing}"))).chain(beside)
}
