//! Sine waves.

use std::f64::consts::TAU;

use super::{Layout, Span};

/// The axes that a wave runs along.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Wave {
    /// Both: hills and valleys.
    Hills,
    /// H alone.
    CylinderH,
    /// V alone.
    CylinderV,
}

impl Wave {
    /// The wave at each vertex, from -1 to 1. With `ends_level`, it is stretched to be 0 on the far edges too.
    pub(super) fn over(self, layout: Layout, wavelength: f64, ends_level: bool) -> impl Fn((usize, usize)) -> f64 {
        let profile = |span: Span, is_flat: bool| {
            if is_flat { vec![1.0; span.cells + 1] } else { sine(span, wavelength, ends_level) }
        };
        let along_h = profile(layout.h, self == Self::CylinderV);
        let along_v = profile(layout.v, self == Self::CylinderH);
        move |(i, j)| along_h[i] * along_v[j]
    }
}

fn sine(span: Span, wavelength: f64, ends_level: bool) -> Vec<f64> {
    let half_waves = (2.0 * span.length() / wavelength).floor().max(1.0);
    let wavelength = if ends_level { 2.0 * span.length() / half_waves } else { wavelength };
    let mut values: Vec<f64> = (0..=span.cells).map(|index| libm::sin(TAU * span.offset(index) / wavelength)).collect();
    if ends_level {
        // The sine of a rounded multiple of pi is not quite 0, which would break a tie in later rounding.
        values[span.cells] = 0.0;
    }
    values
}
