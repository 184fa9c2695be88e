//! Arguments, threads, logging, progress and exit status: the same in every tool.
//!
//! Usage errors exit 2, failures 1. Logs and progress go to stderr.
//!
//! ```
//! /// Converts feet to metres.
//! #[derive(clap::Parser)]
//! struct Arguments {
//!     #[arg(default_value = "1000", value_parser = tg_cli::lenient::number)]
//!     feet: f64,
//! }
//!
//! let status = tg_cli::run(|arguments: Arguments, console| console.print(&format!("{}\n", arguments.feet * 0.3048)));
//! assert_eq!(status, std::process::ExitCode::SUCCESS);
//! ```

mod arguments;
mod console;
pub mod lenient;

use std::process::ExitCode;

pub use arguments::usage_error;
pub use console::{Console, LogLevel};
use tg_core::report::Reporter;

/// Parses the command line, runs `tool` and turns the outcome into an exit status.
pub fn run<Arguments: clap::Parser>(tool: impl FnOnce(Arguments, &Console) -> anyhow::Result<()>) -> ExitCode {
    keep_freed_memory();
    let mut command = arguments::command::<Arguments>();
    let console = Console::new(command.get_name());
    let outcome = match arguments::manual_or_completions(&command) {
        Some(text) => text.and_then(|text| console.print(&text)),
        None => arguments::parse(&mut command).map_err(Into::into).and_then(|arguments| tool(arguments, &console)),
    };
    match outcome.map_err(anyhow::Error::downcast::<clap::Error>) {
        Ok(()) => {}
        Err(Ok(usage)) => {
            let status = if usage.use_stderr() { 2 } else { 0 };
            // There is nowhere left to report a closed pipe.
            let _ = usage.format(&mut command).print();
            return ExitCode::from(status);
        }
        Err(Err(error)) => console.fail(&format_args!("{error:#}")),
    }
    if console.failures() == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// Stops glibc from returning memory to the kernel after each grid or tile, only to fault it in again for the next.
/// Its trim threshold is twice the largest block freed so far, so freeing one large, untouched block raises it.
fn keep_freed_memory() {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(4 << 20)));
}

/// Sets the size of the thread pool, once, before any work. `None` or 0 means all cores.
pub fn use_threads(count: Option<usize>) -> anyhow::Result<()> {
    // The calling thread joins the pool, so one thread means no other.
    Ok(rayon::ThreadPoolBuilder::new().num_threads(count.unwrap_or(0)).use_current_thread().build_global()?)
}

/// The time to store in files: `SOURCE_DATE_EPOCH` if that is set, or else 0, so that runs repeat.
pub fn source_date() -> anyhow::Result<u32> {
    match std::env::var("SOURCE_DATE_EPOCH") {
        Ok(text) if !text.is_empty() => {
            text.parse().map_err(|_| anyhow::anyhow!("SOURCE_DATE_EPOCH is {text:?}, not a number of seconds"))
        }
        _ => Ok(0),
    }
}
