//! What a dry run prints.

use tg_fetch::ListedFile;

/// The files under their licences, and the total to download.
pub(crate) fn table(files: &[ListedFile]) -> String {
    let mut text = String::new();
    for group in files.chunk_by(|a, b| a.licence == b.licence) {
        text += &format!("{}\n", group[0].licence);
        for ListedFile { path, address, bytes, needs_download, .. } in group {
            let (size, state) = (bytes.map_or("?".into(), size), if *needs_download { "" } else { " (at hand)" });
            text += &format!("  {size:>9}  {path}{state}\n             {address}\n");
        }
    }
    let wanted: Vec<Option<u64>> = files.iter().filter(|file| file.needs_download).map(|file| file.bytes).collect();
    let at_least = if wanted.contains(&None) { "at least " } else { "" };
    let total = size(wanted.iter().flatten().fold(0, |sum, &bytes| bytes.saturating_add(sum)));
    text + &format!("{} of {} files to download: {at_least}{total}\n", wanted.len(), files.len())
}

pub(crate) fn size(bytes: u64) -> String {
    match bytes {
        0 => "nothing".into(),
        1..1_000_000 => format!("{:.1} kB", bytes as f64 / 1e3),
        1_000_000..1_000_000_000 => format!("{:.1} MB", bytes as f64 / 1e6),
        _ => format!("{:.1} GB", bytes as f64 / 1e9),
    }
}
