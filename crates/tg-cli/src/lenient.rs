//! Value parsers that take the numbers TerraGear takes: `10m` is 10, and `1000.5` as a count is 1000.
//!
//! What TerraGear silently misreads, a word or a decimal comma, is refused.

/// A finite number, which a unit may follow.
///
/// ```
/// assert_eq!(tg_cli::lenient::number("2.5m"), Ok(2.5));
/// assert!(tg_cli::lenient::number("2,5").is_err());
/// ```
pub fn number(text: &str) -> Result<f64, String> {
    let text = text.trim();
    let digits = text.trim_end_matches(|letter: char| !letter.is_ascii_digit());
    match digits.parse::<f64>() {
        Ok(number) if number.is_finite() => Ok(number),
        _ if digits.contains(',') => Err("write the number without a comma, as in 1000 or 2.5".into()),
        _ => Err("not a number".into()),
    }
}

/// A number that is not negative, rounded down.
pub fn count(text: &str) -> Result<usize, String> {
    number(text).and_then(|number| if number < 0.0 { Err("must not be negative".into()) } else { Ok(number as usize) })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn units_and_fractions_are_dropped_but_nothing_is_guessed() {
        assert_eq!((number("-2.5m"), number("1e-8"), count("1000.9")), (Ok(-2.5), Ok(1e-8), Ok(1000)));
        assert!(["wide", "2,5", "", "nan", "inf", "1e999"].iter().all(|text| number(text).is_err()));
        assert!(count("-1").is_err());
    }
}
