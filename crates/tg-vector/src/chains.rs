//! Joining ways end to end, as the rings of a multipolygon and the coastline need.

use std::hash::Hash;

use rustc_hash::FxHashMap;

/// Ways that follow each other.
pub(crate) struct Chain<P> {
    /// The last is the first again if it is closed.
    pub(crate) points: Vec<P>,
    /// The index of each way, and whether it runs against the chain.
    pub(crate) ways: Vec<(usize, bool)>,
}

impl<P: PartialEq> Chain<P> {
    pub(crate) fn is_closed(&self) -> bool {
        self.points.first() == self.points.last()
    }

    pub(crate) fn reverse(&mut self) {
        self.points.reverse();
        self.ways.reverse();
        self.ways.iter_mut().for_each(|(_, is_reversed)| *is_reversed = !*is_reversed);
    }
}

/// Joins ways that share an end, whatever their directions. Where there is a choice, one that runs on is taken.
pub(crate) fn join<P: Copy + Eq + Hash>(ways: &[Vec<P>]) -> Vec<Chain<P>> {
    let mut ends: FxHashMap<P, Vec<(usize, bool)>> = FxHashMap::default();
    for (index, way) in ways.iter().enumerate() {
        if let [first, .., last] = way[..]
            && first != last
        {
            ends.entry(first).or_default().push((index, false));
            ends.entry(last).or_default().push((index, true));
        }
    }
    let mut is_used: Vec<bool> = ways.iter().map(|way| way.len() < 2).collect();
    let mut chains = Vec::new();
    for (index, way) in ways.iter().enumerate() {
        if std::mem::replace(&mut is_used[index], true) {
            continue;
        }
        let mut chain = Chain { points: way.clone(), ways: vec![(index, false)] };
        for is_backwards in [false, true] {
            while !chain.is_closed()
                && let Some(meeting) = chain.points.last().and_then(|end| ends.get(end))
                && let Some(&(next, is_reversed)) = (meeting.iter().filter(|&&(next, _)| !is_used[next]))
                    .min_by_key(|&&(_, is_reversed)| is_reversed != is_backwards)
            {
                is_used[next] = true;
                chain.ways.push((next, is_reversed));
                match is_reversed {
                    true => chain.points.extend(ways[next].iter().rev().skip(1)),
                    false => chain.points.extend(&ways[next][1..]),
                }
            }
            chain.reverse();
        }
        chains.push(chain);
    }
    chains
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pieces_in_any_order_and_direction_give_their_ring_and_their_line() {
        let mut random = fastrand::Rng::with_seed(6);
        for _ in 0..100 {
            let ring = (0..6).map(|piece| vec![piece * 2, piece * 2 + 1, (piece * 2 + 2) % 12]);
            let mut ways: Vec<Vec<u32>> = ring.chain((20..25).map(|start| vec![start, start + 1])).collect();
            random.shuffle(&mut ways);
            ways.iter_mut().filter(|_| random.bool()).for_each(|way| way.reverse());
            let mut chains = join(&ways);
            chains.sort_by_key(|chain| chain.points.len());
            assert_eq!(
                Vec::from_iter(chains.iter().map(|it| (it.points.len(), it.is_closed()))),
                [(6, false), (13, true)]
            );
            for chain in chains {
                assert!(chain.points.windows(2).all(|pair| matches!(pair[0].abs_diff(pair[1]), 1 | 11)));
                let (first, is_reversed) = chain.ways[0];
                assert_eq!(ways[first][0] != chain.points[0], is_reversed);
            }
        }
    }
}
