//! Building on all cores while one more thread writes the files.
//!
//! A small airport takes a few milliseconds, and makes half a dozen files and folders. A core that makes those
//! itself is idle whenever the disk stalls.

use std::sync::mpsc::{TrySendError, sync_channel};

use rayon::prelude::*;

/// This many results may wait to be written.
const BACKLOG: usize = 256;

/// Makes each of `items`, starting them in order, and then writes it. The results come in any order.
///
/// A thread writes its own result if it is the only thread, if the backlog is full, or if `may_wait` is false.
pub(crate) fn run<'a, Item: Sync, Made: Send, Written: Send>(
    items: &'a [Item],
    make: impl Fn(&'a Item) -> Made + Sync,
    may_wait: impl Fn(&Made) -> bool + Sync,
    write: impl Fn(&'a Item, Made) -> Written + Sync,
) -> Vec<Written> {
    if rayon::current_num_threads() == 1 {
        return items.iter().map(|item| write(item, make(item))).collect();
    }
    let (backlog, waiting) = sync_channel(BACKLOG);
    std::thread::scope(|scope| {
        let writer = scope.spawn(|| waiting.into_iter().map(|(item, made)| write(item, made)).collect::<Vec<_>>());
        let do_one = |item: &'a Item| {
            let made = make(item);
            if !may_wait(&made) {
                return Some(write(item, made));
            }
            let (TrySendError::Full(refused) | TrySendError::Disconnected(refused)) =
                backlog.try_send((item, made)).err()?;
            Some(write(item, refused.1))
        };
        let mut written: Vec<Written> = items.iter().par_bridge().filter_map(do_one).collect();
        drop(backlog);
        written.extend(writer.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        written
    })
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;

    #[test]
    fn each_item_is_written_once_though_the_writer_is_held_up() {
        let items: Vec<usize> = (0..4 * BACKLOG).collect();
        // The first item to wait stops the writer until the last is made.
        let (gate, first) = (Barrier::new(2), 0);
        let make = |&item: &usize| {
            (item + 1 == items.len()).then(|| gate.wait());
            item * 3
        };
        let write = |&item: &usize, made: usize| {
            (item == first).then(|| gate.wait());
            (item, made)
        };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
        let mut written = pool.install(|| run(&items, make, |made| made % 2 == 0, write));
        written.sort_unstable();
        assert!(written.into_iter().eq(items.iter().map(|&item| (item, item * 3))));
    }
}
