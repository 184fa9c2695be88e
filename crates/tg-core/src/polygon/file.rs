//! The `<index>.<n>` file.

use std::path::Path;
use std::sync::Arc;

use super::{Frame, Polygon, Ring, Texture};
use crate::bytes::{Cursor, Malformed};
use crate::geodesy::{LonLat, Position};
use crate::{FileError, gzip, text};

// TerraGear's readers refuse more than these.
const MAX_POLYGONS: usize = 1_000_000;
pub(super) const MAX_RINGS: usize = 100_000;
pub(super) const MAX_POINTS: usize = 1_000_000;
const MAX_NAME_BYTES: usize = 1023;

/// Keeps a file well under the size that `gzip::read` takes.
const BYTES_IN_A_FULL_FILE: usize = 1 << 28;

const POINT_BYTES: usize = 24;
const TRIANGLE_BYTES: usize = 3 * (POINT_BYTES + 4);

/// What a polygon file cannot hold.
#[derive(Debug, thiserror::Error)]
pub(super) enum LimitError {
    #[error("{count} {what} are more than the limit of {limit}")]
    Count { count: usize, what: &'static str, limit: usize },
    #[error("the name {0:?} is too long or holds a zero byte")]
    Name(String),
}

/// The content of a polygon file, ready to be written.
pub struct PolygonFile(Vec<u8>);

impl PolygonFile {
    /// The files that hold polygons which [`put_polygon`] has encoded. Nearly always there is one.
    pub(super) fn holding(polygons: &[&[u8]]) -> Vec<Self> {
        let (mut count, mut bytes) = (1, 0);
        let runs = polygons.chunk_by(move |last, _| {
            bytes += last.len();
            let has_room = count < MAX_POLYGONS && bytes < BYTES_IN_A_FULL_FILE;
            (count, bytes) = if has_room { (count + 1, bytes) } else { (1, 0) };
            has_room
        });
        runs.map(|run| Self([&[&(run.len() as u32).to_le_bytes()[..]], run].concat().concat())).collect()
    }

    pub(super) fn all_for(polygons: &[Polygon]) -> Result<Vec<Self>, LimitError> {
        let encoded = polygons.iter().map(|polygon| {
            let mut bytes = Vec::new();
            put_polygon(&mut bytes, polygon).map(|()| bytes)
        });
        let encoded = encoded.collect::<Result<Vec<_>, _>>()?;
        Ok(Self::holding(&Vec::from_iter(encoded.iter().map(Vec::as_slice))))
    }

    pub(super) fn polygons(&self) -> Result<Vec<Polygon>, Malformed> {
        decode(&self.0)
    }

    /// Writes it, gzipped.
    pub fn write(&self, path: &Path) -> Result<(), FileError> {
        gzip::write(path, &self.0)
    }
}

/// Reads a polygon file, gzipped or not.
pub fn read(path: &Path) -> Result<Vec<Polygon>, FileError> {
    decode(&gzip::read(path)?).map_err(|fault| FileError::invalid(path, format!("not a sound polygon file: {fault}")))
}

/// Writes a gzipped polygon file. What a reader would refuse is refused here.
pub fn write(path: &Path, polygons: &[Polygon]) -> Result<(), FileError> {
    gzip::write(path, &encode(polygons).map_err(|fault| FileError::invalid(path, fault))?)
}

fn decode(bytes: &[u8]) -> Result<Vec<Polygon>, Malformed> {
    let cursor = &mut Cursor::new(bytes);
    let count = count(cursor, "polygons", MAX_POLYGONS)?;
    let mut polygons: Vec<Polygon> = Vec::with_capacity(count.min(bytes.len() / POINT_BYTES));
    for _ in 0..count {
        polygons.push(take_polygon(cursor, polygons.last())?);
    }
    match cursor.rest().len() {
        0 => Ok(polygons),
        extra => Err(cursor.malformed(format!("{extra} bytes follow the last polygon"))),
    }
}

/// Reads one polygon. It shares the name of its area type with the `previous` one, if it can.
fn take_polygon(cursor: &mut Cursor, previous: Option<&Polygon>) -> Result<Polygon, Malformed> {
    let ring_count = count(cursor, "rings", MAX_RINGS)?;
    let mut rings = Vec::with_capacity(ring_count);
    for _ in 0..ring_count {
        rings.push(ring(cursor)?);
    }
    let triangles = count(cursor, "triangles", MAX_POINTS)?;
    cursor.take(triangles * TRIANGLE_BYTES)?;
    let texture = texture(cursor)?;
    let source = text::decode(name(cursor)?).into_owned();
    let area_type = text::decode(name(cursor)?);
    let area_type = match previous {
        Some(previous) if *previous.area_type == *area_type => Arc::clone(&previous.area_type),
        _ => area_type.into(),
    };
    Ok(Polygon { rings, texture, area_type, source, keeps_heights: cursor.u32()? != 0 })
}

fn count(cursor: &mut Cursor, what: &'static str, limit: usize) -> Result<usize, Malformed> {
    let count = cursor.u32()? as usize;
    within(count, what, limit).map(|_| count).map_err(|fault| cursor.malformed(fault))
}

fn within(count: usize, what: &'static str, limit: usize) -> Result<u32, LimitError> {
    if count <= limit { Ok(count as u32) } else { Err(LimitError::Count { count, what, limit }) }
}

fn ring(cursor: &mut Cursor) -> Result<Ring, Malformed> {
    let length = count(cursor, "points", MAX_POINTS)?;
    let mut points = Vec::with_capacity(length.min(cursor.rest().len() / POINT_BYTES));
    for _ in 0..length {
        let point = position(cursor)?;
        let LonLat { lon, lat } = point.place;
        if !(lon.abs() <= 360.0 && lat.abs() <= 91.0 && point.height.is_finite()) {
            return Err(cursor.malformed(format!("the point {lon:e} {lat:e} {:e} is not on the earth", point.height)));
        }
        points.push(point);
    }
    Ok(Ring { points, is_hole: cursor.u32()? != 0 })
}

fn position(cursor: &mut Cursor) -> Result<Position, Malformed> {
    Ok(LonLat::new(cursor.f64()?, cursor.f64()?).at_height(cursor.f64()?))
}

fn pair(cursor: &mut Cursor) -> Result<[f64; 2], Malformed> {
    Ok([cursor.f64()?, cursor.f64()?])
}

fn texture(cursor: &mut Cursor) -> Result<Texture, Malformed> {
    let method = cursor.u32()?;
    match method {
        0 => return Ok(Texture::Geographic { centre_lat: cursor.f64()? }),
        6.. => return Err(cursor.malformed(format!("{method} is no texture method"))),
        _ => {}
    }
    let frame = Frame {
        reference: position(cursor)?.place,
        width: cursor.f64()?,
        length: cursor.f64()?,
        heading: cursor.f64()?,
        u: pair(cursor)?,
        v: pair(cursor)?,
    };
    if method == 5 {
        return Ok(Texture::Cliff { frame, start_distance: cursor.f64()? });
    }
    let clamp_u = matches!(method, 2 | 4).then(|| pair(cursor)).transpose()?;
    let clamp_v = matches!(method, 3 | 4).then(|| pair(cursor)).transpose()?;
    Ok(Texture::Framed { frame, clamp_u, clamp_v })
}

fn name<'a>(cursor: &mut Cursor<'a>) -> Result<&'a [u8], Malformed> {
    let length = cursor.rest().iter().take(MAX_NAME_BYTES + 1).position(|&byte| byte == 0);
    let length = length.ok_or_else(|| cursor.malformed("a name has no end"))?;
    Ok(&cursor.take(length + 1)?[..length])
}

fn encode(polygons: &[Polygon]) -> Result<Vec<u8>, LimitError> {
    let mut bytes = Vec::new();
    put_word(&mut bytes, within(polygons.len(), "polygons", MAX_POLYGONS)?);
    polygons.iter().try_for_each(|polygon| put_polygon(&mut bytes, polygon))?;
    Ok(bytes)
}

pub(super) fn put_polygon(out: &mut Vec<u8>, polygon: &Polygon) -> Result<(), LimitError> {
    put_word(out, within(polygon.rings.len(), "rings", MAX_RINGS)?);
    for ring in &polygon.rings {
        put_word(out, within(ring.points.len(), "points", MAX_POINTS)?);
        for point in &ring.points {
            put_numbers(out, &[point.place.lon, point.place.lat, point.height]);
        }
        put_word(out, ring.is_hole.into());
    }
    put_word(out, 0);
    put_texture(out, &polygon.texture);
    for name in [&polygon.source, &*polygon.area_type] {
        if name.len() > MAX_NAME_BYTES || name.contains('\0') {
            return Err(LimitError::Name(name.to_owned()));
        }
        out.extend_from_slice(name.as_bytes());
        out.push(0);
    }
    put_word(out, polygon.keeps_heights.into());
    Ok(())
}

fn put_word(out: &mut Vec<u8>, word: u32) {
    out.extend_from_slice(&word.to_le_bytes());
}

fn put_numbers(out: &mut Vec<u8>, numbers: &[f64]) {
    for number in numbers {
        out.extend_from_slice(&number.to_le_bytes());
    }
}

fn put_texture(out: &mut Vec<u8>, texture: &Texture) {
    let mut put_frame = |method: u32, &Frame { reference, width, length, heading, u, v }: &Frame| {
        put_word(out, method);
        put_numbers(out, &[reference.lon, reference.lat, 0.0, width, length, heading, u[0], u[1], v[0], v[1]]);
    };
    match texture {
        Texture::Geographic { centre_lat } => {
            put_word(out, 0);
            put_numbers(out, &[*centre_lat]);
        }
        Texture::Framed { frame, clamp_u, clamp_v } => {
            put_frame(1 + u32::from(clamp_u.is_some()) + 2 * u32::from(clamp_v.is_some()), frame);
            for limits in [clamp_u, clamp_v].into_iter().flatten() {
                put_numbers(out, limits);
            }
        }
        Texture::Cliff { frame, start_distance } => {
            put_frame(5, frame);
            put_numbers(out, &[*start_distance]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn random_polygon(random: &mut fastrand::Rng) -> Polygon {
        let mut place = || LonLat::new(random.f64() * 180.0, random.f64() * -90.0);
        let frame = Frame { reference: place(), width: 8.0, length: 20.0, heading: 33.0, u: [0.0, 1.0], v: [2.0, 3.0] };
        let rings = [false, true].map(|is_hole| Ring { points: vec![place().at_height(5.0); 4], is_hole });
        let texture = match random.u8(0..4) {
            0 => Texture::Geographic { centre_lat: 21.3125 },
            1 => Texture::Cliff { frame, start_distance: 7.0 },
            _ => Texture::Framed {
                frame,
                clamp_u: random.bool().then_some([-1.0, 1.0]),
                clamp_v: random.bool().then_some([0.0, 0.5]),
            },
        };
        Polygon {
            source: "XAAA".into(),
            keeps_heights: random.bool(),
            ..Polygon::new("Forêt".into(), rings.into(), texture)
        }
    }

    #[test]
    fn polygons_survive_and_no_shortened_file_is_accepted() {
        let mut random = fastrand::Rng::with_seed(3);
        let polygons: Vec<_> = (0..30).map(|_| random_polygon(&mut random)).collect();
        let bytes = encode(&polygons).unwrap();
        assert_eq!(decode(&bytes).unwrap(), polygons);
        assert!((0..bytes.len()).all(|length| decode(&bytes[..length]).is_err()));
    }

    #[test]
    fn more_polygons_than_a_reader_takes_go_into_a_second_file() {
        let polygons = vec![Polygon::new("Road".into(), Vec::new(), Texture::GEOGRAPHIC); 1_000_002];
        let files = PolygonFile::all_for(&polygons).unwrap();
        assert_eq!(Vec::from_iter(files.iter().map(|file| file.polygons().unwrap().len())), [1_000_000, 2]);
    }

    #[test]
    fn an_absurd_count_is_refused_before_it_is_allocated() {
        let bytes = [1_u32, 1, u32::MAX].map(u32::to_le_bytes).concat();
        assert_eq!(
            decode(&bytes).unwrap_err().to_string(),
            "at byte 12: 4294967295 points are more than the limit of 1000000"
        );
    }
}
