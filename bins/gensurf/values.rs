//! Parsers for the values of flags, and how a value overrides a setting.

use std::ops::RangeInclusive;

use tg_brush::{FixedArea, View};
use tg_cli::lenient;

fn list(text: &str) -> Result<Vec<f64>, String> {
    text.split(',').map(lenient::number).collect()
}

/// Numbers with commas between them.
pub(crate) fn numbers<const COUNT: usize>(text: &str) -> Result<[f64; COUNT], String> {
    list(text)?.try_into().map_err(|_| format!("expected {COUNT} numbers with commas between them"))
}

pub(crate) fn whole(text: &str) -> Result<u32, String> {
    lenient::count(text)?.try_into().map_err(|_| "too large".into())
}

/// `NHxNV`, or one number for both.
pub(crate) fn divisions(text: &str) -> Result<[usize; 2], String> {
    let (across, up) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    let count = |cells: &str| cells.trim().parse().map_err(|_| "expected two whole numbers, as in 16x8".to_owned());
    Ok([count(across)?, count(up)?])
}

/// `I,J,VALUE[,RANGE[,RATE]]`.
pub(crate) fn fixed_area(text: &str) -> Result<FixedArea, String> {
    const FORM: &str = "expected I,J,VALUE[,RANGE[,RATE]]";
    let [columns, rows, rest] = text.splitn(3, ',').collect::<Vec<_>>()[..] else { return Err(FORM.into()) };
    let (value, range, rate) = match list(rest)?[..] {
        [value] => (value, 0.0, 0.0),
        [value, range] => (value, range, 0.0),
        [value, range, rate] => (value, range, rate),
        _ => return Err(FORM.into()),
    };
    Ok(FixedArea { columns: indices(columns)?, rows: indices(rows)?, value, range, rate })
}

/// `3`, or `3-5`, `3..5` or `3:5` with both ends included.
fn indices(text: &str) -> Result<RangeInclusive<usize>, String> {
    let ends = ["..=", "..", "-", ":"].iter().find_map(|mark| text.split_once(mark)).unwrap_or((text, text));
    match (ends.0.trim().parse::<usize>(), ends.1.trim().parse()) {
        (Ok(first), Ok(last)) => Ok(first.min(last)..=first.max(last)),
        _ => Err(format!("{text:?} is neither an index from 0 nor a range such as 3-5")),
    }
}

/// Overrides a setting if its flag was given.
pub(crate) fn set<Value: Clone>(setting: &mut impl From<Value>, flag: &Option<Value>) {
    if let Some(value) = flag {
        *setting = value.clone().into();
    }
}

/// `X,Y` or `X,Y,Z`.
pub(crate) fn place(text: &str) -> Result<([f64; 2], Option<f64>), String> {
    match list(text)?[..] {
        [x, y] => Ok(([x, y], None)),
        [x, y, z] => Ok(([x, y], Some(z))),
        _ => Err("expected X,Y or X,Y,Z".into()),
    }
}

pub(crate) fn view(text: &str) -> Result<View, String> {
    let [azimuth, elevation] = numbers(text)?;
    View::new(azimuth, elevation).map_err(|fault| fault.to_string())
}
