//! The size and the times of a file, which tell without reading it that it has not changed.

use std::fs::Metadata;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use serde::Serialize;
use tg_core::system;

use crate::Digest;

/// The clock of a file system ticks at least this often if it has fractions of a second, and else as FAT's does. A
/// file that changed within a tick may change again and keep its times.
const FINE_TICK: Duration = Duration::from_millis(20);
const COARSE_TICK: Duration = Duration::from_secs(2);

#[derive(Serialize)]
pub(crate) struct FileStatus {
    bytes: u64,
    modified: Option<Duration>,
    /// Since 1970.
    changed: Duration,
}

impl FileStatus {
    pub(crate) fn of(file: &Metadata) -> Option<Self> {
        let modified = file.modified().ok().and_then(since_1970);
        Some(Self { bytes: file.len(), modified, changed: since_1970(system::last_change(file)?)? })
    }

    /// How long after `now` a further change is sure to show.
    pub(crate) fn settles_after(&self, now: SystemTime) -> Duration {
        // FAT keeps hundredths of a second for a file's creation, but not for its modification.
        let is_fine =
            [self.modified.unwrap_or_default(), self.changed].iter().any(|time| time.subsec_nanos() % 10_000_000 != 0);
        let settled = self.changed + if is_fine { FINE_TICK } else { COARSE_TICK };
        settled.saturating_sub(since_1970(now).unwrap_or_default())
    }
}

fn since_1970(time: SystemTime) -> Option<Duration> {
    time.duration_since(SystemTime::UNIX_EPOCH).ok()
}

impl Digest {
    /// The digest of the names, sizes and times of files, of which some may be missing. None of them is read.
    ///
    /// Any later change to one gives another digest. To be sure of that, it waits a few milliseconds for a file that
    /// has just been written. `None` if it would have to wait longer.
    pub fn of_statuses(paths: &[PathBuf]) -> Option<Self> {
        let status = |path: &PathBuf| path.metadata().map_or(Some(None), |file| FileStatus::of(&file).map(Some));
        let statuses = paths.iter().map(status).collect::<Option<Vec<_>>>()?;
        let now = SystemTime::now();
        let wait = statuses.iter().flatten().map(|status| status.settles_after(now)).max().unwrap_or_default();
        (wait <= FINE_TICK).then(|| {
            std::thread::sleep(wait);
            Self::of(&(Vec::from_iter(paths.iter().map(|path| system::path_to_bytes(path))), statuses))
        })
    }
}
