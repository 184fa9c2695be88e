//! The white markings of paved runways, which in FlightGear are part of the textures.
//!
//! Each is a box in texture coordinates: u runs across a section from the left, and v along it.

use crate::palette::Colour;

pub(super) const MARKING: Colour = Colour::hex(0xF0F0EC);

/// The least and greatest u, and the least and greatest v.
type Patch = ([f64; 2], [f64; 2]);

const WHOLE: [f64; 2] = [0.0, 1.0];
const CENTRE_LINE: [f64; 2] = [0.49, 0.51];

/// The strokes of a sign that fills the unit square: top, upper right, lower right, bottom, lower left, upper left,
/// middle, and the two steps of the leg of an R.
const STROKES: [Patch; 9] = [
    (WHOLE, [0.86, 1.0]),
    ([0.75, 1.0], [0.5, 1.0]),
    ([0.75, 1.0], [0.0, 0.5]),
    (WHOLE, [0.0, 0.14]),
    ([0.0, 0.25], [0.0, 0.5]),
    ([0.0, 0.25], [0.5, 1.0]),
    (WHOLE, [0.43, 0.57]),
    ([0.5, 0.75], [0.2, 0.43]),
    ([0.75, 1.0], [0.0, 0.23]),
];

/// The markings of one material.
pub(super) struct Markings(Vec<Patch>);

impl Markings {
    pub(super) fn of(material: &str) -> Option<Self> {
        let section = material.strip_prefix("pa_").or_else(|| material.strip_prefix("pc_"))?;
        let dash = (CENTRE_LINE, [0.2, 0.8]);
        let bars = |count: u32| mirrored(count, 0.26, 0.04, [0.05, 0.27]).chain([dash]).collect();
        let patches = match section {
            "rest" | "centerline" | "dspl_thresh" => vec![dash],
            "dspl_arrows" => vec![(WHOLE, [0.88, 1.0])],
            "threshold" => mirrored(6, 0.42, 0.036, [0.1, 0.85]).collect(),
            "aim" | "aim_uk" => mirrored(1, 0.14, 0.16, [0.05, 0.43]).chain([dash]).collect(),
            "tz_three" => bars(3),
            "tz_two_a" | "tz_two_b" => bars(2),
            "tz_one_a" | "tz_one_b" => bars(1),
            "heli" => glyph('H', [0.35, 0.65], [0.25, 0.75])?,
            _ => match *section.as_bytes() {
                [digit, b'l'] => glyph(digit.into(), [0.55, 0.88], [0.12, 0.88])?,
                [digit, b'r'] => glyph(digit.into(), [0.12, 0.45], [0.12, 0.88])?,
                [sign, b'c'] | [sign] => glyph(sign.into(), [0.42, 0.58], [0.12, 0.88])?,
                _ => return None,
            },
        };
        Some(Self(patches))
    }

    /// How much is white of the box that reaches `half_size` to each side of `centre`.
    pub(super) fn cover(&self, centre: [f64; 2], half_size: [f64; 2]) -> f32 {
        let share = |[low, high]: [f64; 2], axis: usize| {
            let (middle, half) = (centre[axis], half_size[axis].max(1e-6));
            (high.min(middle + half) - low.max(middle - half)).max(0.0) / (2.0 * half)
        };
        self.0.iter().map(|&(u, v)| share(u, 0) * share(v, 1)).sum::<f64>().min(1.0) as f32
    }
}

/// `count` stripes from u = `first` towards the left edge, and their mirror images.
fn mirrored(count: u32, first: f64, width: f64, along: [f64; 2]) -> impl Iterator<Item = Patch> {
    let lefts = (0..count).map(move |stripe| first - 2.0 * width * f64::from(stripe));
    lefts.flat_map(move |left| [([left, left + width], along), ([1.0 - left - width, 1.0 - left], along)])
}

fn glyph(sign: char, across: [f64; 2], along: [f64; 2]) -> Option<Vec<Patch>> {
    // A bit for each stroke.
    const LIT_STROKES: [u16; 14] =
        [0x3F, 0x06, 0x5B, 0x4F, 0x66, 0x6D, 0x7D, 0x07, 0x7F, 0x6F, 0x38, 0x39, 0x1F3, 0x76];
    let lit = LIT_STROKES["0123456789LCRH".find(sign)?];
    let fitted = |ends: [f64; 2], [low, high]: [f64; 2]| ends.map(|end| low + end * (high - low));
    let strokes = (0..).zip(STROKES).filter(|(bit, _)| lit >> bit & 1 == 1);
    Some(strokes.map(|(_, (u, v))| (fitted(u, across), fitted(v, along))).collect())
}
