//! Seeded mutation of a valid input, to fuzz each parser.

/// Copies of `sample` with a few bytes changed, dropped or repeated. `FUZZ_ROUNDS` asks for more than a quick run.
pub(crate) fn mutants(sample: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    let rounds = std::env::var("FUZZ_ROUNDS").map_or(2000, |rounds| rounds.parse().unwrap());
    let mut random = fastrand::Rng::with_seed(7);
    (0..rounds).map(move |_: u32| {
        let mut bytes = sample.to_vec();
        for _ in 0..random.usize(1..4) {
            let Some(at) = random.choice(0..bytes.len()) else { break };
            let familiar = sample[random.usize(..sample.len())];
            match random.u8(..16) {
                0 => bytes.truncate(at),
                1..4 => drop(bytes.remove(at)),
                4..8 => bytes.insert(at, familiar),
                8..12 => bytes[at] = familiar,
                _ => bytes[at] = random.u8(..),
            }
        }
        bytes
    })
}
