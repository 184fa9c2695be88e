//! Arithmetic where a spreadsheet differs from the standard library. NaN stands for its error values.

/// Above this, not every whole number is an `f64`.
const MAX_WHOLE: f64 = (1_u64 << 53) as f64;

/// Whether two numbers are the same to the 15 digits that a spreadsheet keeps.
pub(super) fn agree(a: f64, b: f64) -> bool {
    (a - b).abs() <= 1e-15 * a.abs().max(b.abs())
}

/// Snaps to a multiple of 0.5 that is equal to 15 digits, so that `ROUND(1.005, 2)` is 1.01.
fn snap_to_half(x: f64) -> f64 {
    let half = (2.0 * x).round() / 2.0;
    if agree(x, half) { half } else { x }
}

pub(super) fn away_from_zero(x: f64) -> f64 {
    x.abs().ceil().copysign(x)
}

pub(super) fn to_digits(x: f64, digits: f64, round: fn(f64) -> f64) -> f64 {
    let scale = libm::pow(10.0, digits.trunc().abs().min(f64::MAX_10_EXP.into()));
    if digits < 0.0 {
        round(snap_to_half(x / scale)) * scale
    } else if (x * scale).abs() < MAX_WHOLE {
        round(snap_to_half(x * scale)) / scale
    } else {
        x
    }
}

/// As since Excel 2010, a negative number may have a positive step, but not the other way round.
pub(super) fn to_multiple(x: f64, step: f64, round: fn(f64) -> f64) -> f64 {
    match x {
        0.0 => 0.0,
        _ if x > 0.0 && step < 0.0 => f64::NAN,
        _ => round(snap_to_half(x / step)) * step,
    }
}

/// `CEILING.MATH` and its kin: number, step and mode. The step's sign does not count; a mode mirrors negative numbers.
pub(super) fn to_step(arguments: &[f64], round: fn(f64) -> f64) -> f64 {
    let (x, step) = (arguments[0], arguments.get(1).map_or(1.0, |step| step.abs()));
    let is_mirrored = x < 0.0 && arguments.get(2).is_some_and(|&mode| mode != 0.0);
    if step == 0.0 { 0.0 } else { to_multiple(x, if is_mirrored { -step } else { step }, round) }
}

pub(super) fn nearest_multiple(x: f64, step: f64) -> f64 {
    match step {
        0.0 => 0.0,
        _ if x * step < 0.0 => f64::NAN,
        _ => to_multiple(x, step, f64::round),
    }
}

/// A negative number has odd roots, and 0 to the power of 0 is an error.
pub(super) fn power(base: f64, exponent: f64) -> f64 {
    if exponent == 2.0 {
        base * base
    } else if base == 0.0 && exponent == 0.0 {
        f64::NAN
    } else if base < 0.0 && snap_to_half(1.0 / exponent).abs() % 2.0 == 1.0 {
        -libm::pow(-base, exponent)
    } else {
        libm::pow(base, exponent)
    }
}

pub(super) fn logarithm(x: f64, base: f64) -> f64 {
    if base > 0.0 { snap_to_half(libm::log10(x) / libm::log10(base)) } else { f64::NAN }
}

pub(super) fn angle(x: f64, y: f64) -> f64 {
    // Adding 0 turns -0 into 0, which keeps the result above -pi.
    if x == 0.0 && y == 0.0 { f64::NAN } else { libm::atan2(y + 0.0, x) }
}

/// The product of every `step`th whole number from `n` down.
pub(super) fn factorial(n: f64, step: usize) -> f64 {
    const ALWAYS_OVERFLOWS: f64 = 400.0;
    if n < 0.0 { f64::NAN } else { (1..=n.min(ALWAYS_OVERFLOWS) as u32).rev().step_by(step).map(f64::from).product() }
}

pub(super) fn combinations(n: f64, k: f64) -> f64 {
    const ALWAYS_OVERFLOWS: f64 = 1100.0;
    if k < 0.0 || n.trunc() < k.trunc() {
        return f64::NAN;
    }
    let (n, k) = (n.trunc(), k.trunc());
    let steps = (1..=k.min(n - k).min(ALWAYS_OVERFLOWS) as u32).map(f64::from);
    steps.fold(1.0, |ways, step| ways * (n - step + 1.0) / step).round()
}

pub(super) fn combinations_with_repeats(n: f64, k: f64) -> f64 {
    match (n.trunc(), k.trunc()) {
        _ if n < 0.0 || k < 0.0 => f64::NAN,
        (_, 0.0) => 1.0,
        (n, k) => combinations(n + k - 1.0, k),
    }
}

pub(super) fn multinomial(counts: &[f64]) -> f64 {
    let totals = counts.iter().scan(0.0, |total, count| {
        *total += count.trunc();
        Some(*total)
    });
    totals.zip(counts).map(|(total, &count)| combinations(total, count)).product()
}

/// Combines the whole parts of `numbers`, none of which may be negative.
pub(super) fn fold_whole(numbers: &[f64], start: f64, combine: fn(f64, f64) -> f64) -> f64 {
    let is_whole = |x: &f64| (0.0..MAX_WHOLE).contains(x);
    let step = |result, x: &f64| is_whole(x).then(|| combine(result, x.trunc())).filter(is_whole);
    numbers.iter().try_fold(start, step).unwrap_or(f64::NAN)
}

pub(super) fn common_divisor(a: f64, b: f64) -> f64 {
    if b == 0.0 { a } else { common_divisor(b, a % b) }
}

pub(super) fn common_multiple(a: f64, b: f64) -> f64 {
    if b == 0.0 { 0.0 } else { a / common_divisor(a, b) * b }
}

pub(super) fn whole_between(fraction: f64, low: f64, high: f64) -> f64 {
    let choices = (high.floor() - low.ceil() + 1.0).max(1.0);
    if low > high { f64::NAN } else { low.ceil() + (fraction * choices).floor() }
}

pub(super) fn series(x: f64, first_power: f64, step: f64, coefficients: &[f64]) -> f64 {
    let powers = (0..).map(|term| libm::pow(x, first_power + step * f64::from(term)));
    coefficients.iter().zip(powers).map(|(coefficient, power)| coefficient * power).sum()
}
