//! Dividing work between processes that do not talk to each other.

use std::cmp::Reverse;
use std::str::FromStr;

/// Items are assigned in consecutive runs, about this many to a shard: long enough that most neighbours stay together, and short
/// enough to balance.
const RUNS_PER_SHARD: u64 = 8;

const MAX_SHARDS: u32 = 1_000_000;

/// One of several shares of the work. It is written `I/N`, with I from 1 to N.
///
/// ```
/// use tg_build::Shard;
///
/// assert_eq!("1/1".parse(), Ok(Shard::default()));
/// assert!("5/4".parse::<Shard>().is_err());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    /// From 0.
    index: u32,
    count: u32,
}

impl Default for Shard {
    /// All of the work.
    fn default() -> Self {
        Self { index: 0, count: 1 }
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers =
            text.split_once('/').and_then(|(number, count)| Some((number.parse::<u32>().ok()?, count.parse().ok()?)));
        match numbers {
            Some((number, count)) if (1..=count).contains(&number) && count <= MAX_SHARDS => {
                Ok(Self { index: number - 1, count })
            }
            _ => Err(format!("write it as I/N, with I from 1 to N and N up to {MAX_SHARDS}")),
        }
    }
}

impl Shard {
    /// Whether this is the first shard, which does the work that cannot be divided.
    pub(crate) fn is_first(self) -> bool {
        self.index == 0
    }

    /// From 0.
    pub(crate) fn index(self) -> u32 {
        self.index
    }

    pub(crate) fn count(self) -> u32 {
        self.count
    }

    /// This shard's part of `items`, all in one piece.
    pub(crate) fn band<T>(self, items: &[T]) -> &[T] {
        let start = |index: u32| items.len() * index as usize / self.count as usize;
        &items[start(self.index)..start(self.index + 1)]
    }

    /// This shard's part of `items`, each given with its weight. Every shard must be given the same list.
    pub(crate) fn share<T: Copy>(self, items: &[(T, u64)]) -> Vec<T> {
        let weight_of = |run: &[(T, u64)]| run.iter().map(|&(_, weight)| weight.max(1)).sum::<u64>();
        let limit = weight_of(items) / (u64::from(self.count) * RUNS_PER_SHARD);
        let mut filled = items.first().map_or(0, |&(_, weight)| weight.max(1));
        let fits = |_: &(T, u64), &(_, weight): &(T, u64)| {
            let fits = filled + weight.max(1) <= limit;
            filled = weight.max(1) + if fits { filled } else { 0 };
            fits
        };
        let mut runs: Vec<_> = items.chunk_by(fits).collect();
        runs.sort_by_cached_key(|run| Reverse(weight_of(run)));

        // Greedy scheduling: the heaviest run goes to the shard with the least load.
        let mut loads: std::collections::BTreeSet<(u64, u32)> = (0..self.count).map(|shard| (0, shard)).collect();
        runs.retain(|run| {
            let (load, shard) = loads.pop_first().unwrap_or_default();
            loads.insert((load + weight_of(run), shard));
            shard == self.index
        });
        runs.concat().into_iter().map(|(item, _)| item).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shares_hold_each_item_once_and_weigh_about_the_same() {
        let items: Vec<(usize, u64)> =
            (0..500).map(|item| (item, if item % 37 == 0 { 900 } else { item as u64 % 11 })).collect();
        let shares: Vec<_> = (0..7).map(|index| Shard { index, count: 7 }.share(&items)).collect();
        let mut all = shares.concat();
        all.sort_unstable();
        assert_eq!(all, (0..500).collect::<Vec<_>>());
        let loads: Vec<u64> = shares.iter().map(|share| share.iter().map(|&item| items[item].1).sum()).collect();
        assert!(loads.iter().max().unwrap() * 10 < loads.iter().min().unwrap() * 11, "{loads:?}");
    }
}
