//! Logging and progress: a bar on a terminal, plain lines in a log.

use std::convert::Infallible;
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::str::FromStr;
use std::sync::atomic::{AtomicU8, AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use anyhow::Context;
use indicatif::{ProgressBar, ProgressStyle};
use tg_core::report::Reporter;

/// How often a log, which has no bar, gets a line of progress.
const SECONDS_BETWEEN_LINES: u64 = 5;

/// The lowest level of message that is logged.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum LogLevel {
    /// Everything: `bulk` or `debug`.
    Debug,
    /// Progress and the summary too.
    #[default]
    Info,
    /// Warnings and errors.
    Warn,
    /// Errors alone.
    Alert,
    /// An unknown level. As in TerraGear, it causes a warning and not an error.
    Unknown,
}

impl FromStr for LogLevel {
    type Err = Infallible;

    fn from_str(word: &str) -> Result<Self, Infallible> {
        Ok(match word.to_ascii_lowercase().as_str() {
            "bulk" | "debug" => Self::Debug,
            "info" => Self::Info,
            "warn" => Self::Warn,
            "alert" => Self::Alert,
            _ => Self::Unknown,
        })
    }
}

/// A running tool's log and progress bar. It counts warnings and failures.
pub struct Console {
    tool: String,
    started: Instant,
    level: AtomicU8,
    bar: ProgressBar,
    last_line_second: AtomicU64,
    warnings: AtomicU64,
    failures: AtomicU64,
}

impl Console {
    pub(crate) fn new(tool: &str) -> Self {
        Self {
            tool: tool.to_owned(),
            started: Instant::now(),
            level: AtomicU8::new(LogLevel::Info as u8),
            bar: ProgressBar::hidden(),
            last_line_second: AtomicU64::new(0),
            warnings: AtomicU64::new(0),
            failures: AtomicU64::new(0),
        }
    }

    /// Hides what is less important than `level`.
    pub fn set_level(&self, level: LogLevel) {
        match level {
            LogLevel::Unknown => self.warn(&"the log level is none of bulk, debug, info, warn and alert"),
            known => self.level.store(known as u8, Relaxed),
        }
    }

    /// The number of warnings so far.
    pub fn warnings(&self) -> u64 {
        self.warnings.load(Relaxed)
    }

    /// The number of items that failed so far.
    pub fn failures(&self) -> u64 {
        self.failures.load(Relaxed)
    }

    /// Logs a line at the info level.
    pub fn info(&self, message: impl Display) {
        self.log(LogLevel::Info, "", &message);
    }

    /// Writes `text` to stdout as it is. A closed pipe, as after `| head`, is not an error.
    pub fn print(&self, text: &str) -> anyhow::Result<()> {
        self.bar.finish_and_clear();
        let mut stdout = io::stdout().lock();
        match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            written => written.context("cannot write to standard output"),
        }
    }

    /// Ends a run: logs what was `done` with the counts of faults, and after a success prints TerraGear's closing line.
    pub fn finish(&self, done: impl Display) -> anyhow::Result<()> {
        self.bar.finish_and_clear();
        let counted = |count: u64, noun: &str| match count {
            0 => String::new(),
            1 => format!(", 1 {noun}"),
            _ => format!(", {count} {noun}s"),
        };
        self.info(format_args!("{done}{}{}", counted(self.warnings(), "warning"), counted(self.failures(), "error")));
        if self.failures() > 0 {
            return Ok(());
        }
        self.print(&format!("\nElapsed time: {:.3} seconds\n\n", self.started.elapsed().as_secs_f64()))
    }

    fn shows(&self, level: LogLevel) -> bool {
        level as u8 >= self.level.load(Relaxed)
    }

    fn log(&self, level: LogLevel, label: &str, message: &dyn Display) {
        if self.shows(level) {
            // Messages quote names from the input, which must not send control codes to the terminal.
            let message = message.to_string().replace(|letter: char| letter.is_control() && letter != '\n', " ");
            let line = format!("{}: {label}{message}\n", self.tool);
            // A log that cannot be written must not stop the work.
            let _ = self.bar.suspend(|| io::stderr().write_all(line.as_bytes()));
        }
    }
}

impl Reporter for Console {
    fn begin(&self, step: &str, total: u64) {
        self.bar.reset();
        self.bar.set_length(total);
        self.bar.set_message(step.to_owned());
        if io::stderr().is_terminal() && self.shows(LogLevel::Info) {
            let template = if total == 0 { "{msg} {spinner} {pos}" } else { "{msg} {wide_bar} {pos}/{len} {eta}" };
            self.bar.set_style(ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar()));
            self.bar.set_draw_target(indicatif::ProgressDrawTarget::stderr());
        }
    }

    fn advance(&self, items: u64) {
        self.bar.inc(items);
        let now = self.started.elapsed().as_secs();
        let is_due = |last: u64| (now >= last + SECONDS_BETWEEN_LINES).then_some(now);
        if self.last_line_second.fetch_update(Relaxed, Relaxed, is_due).is_ok() && self.bar.is_hidden() {
            let total =
                self.bar.length().filter(|&total| total > 0).map_or(String::new(), |total| format!(" of {total}"));
            self.info(format_args!("{}: {}{total}", self.bar.message(), self.bar.position()));
        }
    }

    fn debug(&self, message: &dyn Display) {
        self.log(LogLevel::Debug, "", message);
    }

    fn warn(&self, message: &dyn Display) {
        self.warnings.fetch_add(1, Relaxed);
        self.log(LogLevel::Warn, "warning: ", message);
    }

    fn fail(&self, error: &dyn Display) {
        self.failures.fetch_add(1, Relaxed);
        self.log(LogLevel::Alert, "error: ", error);
    }
}
