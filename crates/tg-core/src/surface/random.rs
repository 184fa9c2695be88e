//! The random sequence of the Windows C library, so that a seed from GenSurf keeps its meaning on every machine.

pub(super) struct Random(u32);

impl Random {
    pub(super) fn new(seed: u32) -> Self {
        Self(seed)
    }

    /// The next number, from -0.5 to 0.5.
    pub(super) fn centred(&mut self) -> f64 {
        self.0 = self.0.wrapping_mul(214_013).wrapping_add(2_531_011);
        f64::from((self.0 >> 16) & 0x7FFF) / 32767.0 - 0.5
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn seed_1_gives_the_well_known_sequence() {
        let mut random = Random::new(1);
        assert_eq!([(); 4].map(|()| ((random.centred() + 0.5) * 32767.0).round()), [41.0, 18467.0, 6334.0, 26500.0]);
    }
}
