//! The text files of early TerraGear: polygons, and `.pts` points.

use std::iter::Peekable;
use std::str::FromStr;

use tg_core::geodesy::{LonLat, Position};
use tg_core::polygon::{Polygon, Ring, Texture};
use tg_core::text;

use super::error::InputError;
use super::item::{Item, Shape};

/// Reads polygons: `#2D` or `#3D` if wanted, a material, a count of rings, and for each its length, hole flag and points.
pub(super) fn polygons(content: &str) -> Result<Vec<Polygon>, InputError> {
    let mut words = words(content);
    let mut polygons = Vec::new();
    while words.has_more() {
        let marker = words.rest.next_if(|(_, word)| word.starts_with('#'));
        let has_heights = marker.is_some_and(|(_, word)| word.eq_ignore_ascii_case("#3D"));
        let material: String = words.next("a material")?;
        let rings =
            (0..words.next::<u32>("a count of rings")?).map(|_| words.ring(has_heights)).collect::<Result<_, _>>()?;
        polygons.push(Polygon::new(material.into(), rings, Texture::GEOGRAPHIC));
    }
    Ok(polygons)
}

/// Reads points: a longitude, a latitude and a material each.
pub(super) fn points(content: &str) -> Result<Vec<Item>, InputError> {
    let mut words = words(content);
    let mut items = Vec::new();
    while words.has_more() {
        let shape = Shape::Point(words.position(false)?);
        items.push(Item { material: words.next::<String>("a material")?.into(), shape });
    }
    Ok(items)
}

/// The words of a text with the numbers of their lines, less the comments.
fn words(content: &str) -> Words<impl Iterator<Item = (usize, &str)>> {
    let is_comment =
        |word: &str| word.starts_with('#') && !["#2D", "#3D"].iter().any(|marker| word.eq_ignore_ascii_case(marker));
    let numbered = text::lines(content).flat_map(move |(number, line)| {
        line.split_whitespace().take_while(move |word| !is_comment(word)).map(move |word| (number, word))
    });
    Words { rest: numbered.peekable(), line: 1 }
}

struct Words<Rest: Iterator> {
    rest: Peekable<Rest>,
    line: usize,
}

impl<'a, Rest: Iterator<Item = (usize, &'a str)>> Words<Rest> {
    fn has_more(&mut self) -> bool {
        self.rest.peek().is_some()
    }

    fn next<T: FromStr>(&mut self, due: &'static str) -> Result<T, InputError> {
        let (line, word) = self.rest.next().ok_or(InputError::CutShort { line: self.line, due })?;
        self.line = line;
        word.parse().map_err(|_| InputError::WrongWord { line, word: word.to_owned(), due })
    }

    fn ring(&mut self, has_heights: bool) -> Result<Ring, InputError> {
        let (length, hole_flag): (u32, i32) = (self.next("a count of points")?, self.next("a hole flag")?);
        let points = (0..length).map(|_| self.position(has_heights)).collect::<Result<_, _>>()?;
        Ok(Ring { points, is_hole: hole_flag != 0 })
    }

    fn position(&mut self, has_height: bool) -> Result<Position, InputError> {
        let (lon, lat): (f64, f64) = (self.next("a longitude")?, self.next("a latitude")?);
        let height: f64 = if has_height { self.next("a height")? } else { 0.0 };
        if lon.abs() <= 360.0 && lat.abs() <= 90.0 && height.is_finite() {
            Ok(LonLat::new(lon, lat).at_height(height))
        } else {
            Err(InputError::OffTheEarth { line: self.line, lon, lat, height })
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `FUZZ_ROUNDS` sets a longer run.
    #[test]
    fn mutated_text_is_refused_with_a_line_or_gives_places_on_the_earth() {
        let sound =
            "#3D\nLake\n2\n3 0\n1 1 5\n4 1 5\n1 4 5\n3 1\n2 2 5\n2 2.5 5\n2.5 2 5\n# note\nSand 1 3 0 1 1 2 1 1 2\n";
        assert_eq!(polygons(sound).unwrap().iter().map(|polygon| polygon.rings.len()).collect::<Vec<_>>(), [2, 1]);
        let mut random = fastrand::Rng::with_seed(4);
        for _ in 0..std::env::var("FUZZ_ROUNDS").map_or(5000, |rounds| rounds.parse().unwrap()) {
            let mut content = sound.to_owned();
            for _ in 0..random.u8(1..4) {
                let at = random.usize(..content.len() - 1);
                let part = random.choice(["", " ", "#", "-", "4000000000", " nan ", "e9", "\r", "#2d", "0"]).unwrap();
                content.replace_range(at..at + random.usize(..2), part);
            }
            match polygons(&content) {
                Err(fault) => assert!(fault.to_string().starts_with("line "), "{fault}"),
                Ok(read) => {
                    let mut points = read.iter().flat_map(Polygon::parts).flatten().flat_map(|ring| &ring.points);
                    assert!(points.all(|point| point.place.lat.abs() <= 90.0 && point.height.is_finite()));
                }
            }
        }
    }
}
