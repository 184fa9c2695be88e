//! Sorting points along a Hilbert curve, so that each is near the last.

use tg_core::lattice::Point;

/// The curve has this many levels. Points in one of its cells stay in the order given.
const LEVELS: u32 = 20;

/// The indices of `points`, along the curve.
pub(super) fn order(points: &[Point]) -> impl Iterator<Item = usize> {
    let origin = super::south_west(points);
    let offsets = points.iter().map(|point| [point.x.abs_diff(origin.x), point.y.abs_diff(origin.y)]);
    let span = offsets.clone().fold(0, |all, [x, y]| all | x | y);
    let shift = (u64::BITS - span.leading_zeros()).saturating_sub(LEVELS);
    let mut places: Vec<(u64, u32)> = offsets.map(|[x, y]| place(x >> shift, y >> shift)).zip(0..).collect();
    places.sort_unstable();
    places.into_iter().map(|(_, index)| index as usize)
}

/// How many cells the curve passes before this one.
fn place(x: u64, y: u64) -> u64 {
    let (mut place, mut turn) = (0, 0);
    for level in (0..LEVELS).step_by(2).rev() {
        let step = STEPS[turn << 4 | ((x >> level & 3) << 2 | y >> level & 3) as usize];
        (place, turn) = (place << 4 | u64::from(step & 15), usize::from(step >> 4 & 3));
    }
    place
}

/// Two levels at a time: from the curve's turn and two bits each of x and y, to its next turn and four bits of place.
/// Bit 0 of a turn swaps the axes, and bit 1 mirrors both.
const STEPS: [u8; 64] = {
    let mut steps = [0; 64];
    let mut index = 0_u8;
    while index < 64 {
        let (mut turn, mut place, mut level) = (index >> 4, 0, 2);
        while level > 0 {
            level -= 1;
            let (x, y) = ((index >> (2 + level) ^ turn >> 1) & 1, (index >> level ^ turn >> 1) & 1);
            let (x, y) = if turn & 1 == 1 { (y, x) } else { (x, y) };
            place = place << 2 | x << 1 | x ^ y;
            turn ^= if y == 0 { 1 | x << 1 } else { 0 };
        }
        steps[index as usize] = turn << 4 | place;
        index += 1;
    }
    steps
};

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_point_of_a_square_is_beside_the_last() {
        let points: Vec<Point> = (0..64 * 64).map(|at| Point::new(at / 64 - 7, at % 64 + 900)).collect();
        let path: Vec<Point> = order(&points).map(|index| points[index]).collect();
        assert_eq!(path.len(), points.len());
        assert!(path.windows(2).all(|pair| (pair[0].x - pair[1].x).abs() + (pair[0].y - pair[1].y).abs() == 1));
    }
}
