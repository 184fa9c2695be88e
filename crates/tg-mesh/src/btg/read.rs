//! Reading every version of the file, with its strips and fans.

use std::path::Path;

use tg_core::bytes::{Cursor, Malformed};
use tg_core::geodesy::Vector;
use tg_core::{FileError, gzip, text};

use super::{Corner, Lights, MAGIC, Model, Surface, WIDE_VERSION, mask, object, property};

impl Model {
    /// Reads a `.btg` file, gzipped or not.
    pub fn read(path: &Path) -> Result<Self, FileError> {
        decode(&gzip::read(path)?).map_err(|fault| FileError::invalid(path, format!("not a sound .btg file: {fault}")))
    }
}

struct Reader<'a> {
    cursor: Cursor<'a>,
    /// Of a count or an index.
    width: usize,
}

/// The material of an object, and which indices its corners have.
struct Properties {
    material: Option<String>,
    mask: u8,
    attribute_mask: u32,
}

pub(super) fn decode(bytes: &[u8]) -> Result<Model, Malformed> {
    let mut cursor = Cursor::new(bytes);
    let version = u16::from_le_bytes(cursor.array()?);
    if cursor.array()? != MAGIC {
        return Err(cursor.malformed("the mark \"GS\" is missing"));
    }
    let _time_of_writing = cursor.u32()?;
    let mut reader = Reader { cursor, width: if version >= WIDE_VERSION { 4 } else { 2 } };
    let mut model = Model::default();
    for _ in 0..reader.count()? {
        reader.object(&mut model)?;
    }
    Ok(model)
}

fn little_endian(bytes: &[u8]) -> u32 {
    match *bytes {
        [a, b] => u16::from_le_bytes([a, b]).into(),
        [a, b, c, d, ..] => u32::from_le_bytes([a, b, c, d]),
        _ => 0,
    }
}

fn floats<const N: usize>(data: &[u8]) -> impl Iterator<Item = [f32; N]> {
    data.as_chunks().0.as_chunks().0.iter().map(|item: &[[u8; 4]; N]| item.map(f32::from_le_bytes))
}

impl<'a> Reader<'a> {
    fn count(&mut self) -> Result<u32, Malformed> {
        self.cursor.take(self.width).map(little_endian)
    }

    fn block(&mut self) -> Result<&'a [u8], Malformed> {
        let length = self.cursor.u32()?;
        self.cursor.take(length as usize)
    }

    fn object(&mut self, model: &mut Model) -> Result<(), Malformed> {
        let [kind] = self.cursor.array()?;
        let (property_count, element_count) = (self.count()?, self.count()?);
        let properties = self.properties(kind, property_count)?;
        if (object::POINTS..=object::FANS).contains(&kind) {
            return self.geometry(kind, element_count, &properties, model);
        }
        for _ in 0..element_count {
            let data = self.block()?;
            match kind {
                object::SPHERE => {
                    let sphere = &mut Cursor::new(data);
                    let mut number = || sphere.f64().map_err(|_| self.cursor.malformed("the centre is cut short"));
                    model.centre = Vector::new(number()?, number()?, number()?);
                }
                object::VERTICES => model.vertices.extend(floats::<3>(data)),
                object::NORMALS => model.normals.extend(data.as_chunks::<3>().0),
                object::TEX_COORDS => model.tex_coords.extend(floats::<2>(data)),
                _ => {}
            }
        }
        Ok(())
    }

    fn properties(&mut self, kind: u8, count: u32) -> Result<Properties, Malformed> {
        let mask = if kind == object::POINTS { mask::VERTEX } else { mask::VERTEX | mask::TEX_COORD };
        let mut properties = Properties { material: None, mask, attribute_mask: 0 };
        for _ in 0..count {
            match (self.cursor.array()?, self.block()?) {
                ([property::MATERIAL], name) => {
                    properties.material = Some(text::decode(&name[..name.len().min(255)]).into())
                }
                ([property::INDEX_MASK], &[mask, ..]) => properties.mask = mask,
                ([property::ATTRIBUTE_MASK], data) => properties.attribute_mask = little_endian(data),
                _ => {}
            }
        }
        Ok(properties)
    }

    fn geometry(
        &mut self,
        kind: u8,
        element_count: u32,
        properties: &Properties,
        model: &mut Model,
    ) -> Result<(), Malformed> {
        let material =
            properties.material.as_ref().ok_or_else(|| self.cursor.malformed("an object has no material"))?;
        if properties.mask & mask::VERTEX == 0 {
            return Err(self.cursor.malformed(format!("the {material} object has no vertex indices")));
        }
        let (mut triangles, mut corners) = (Vec::new(), Vec::new());
        for _ in 0..element_count {
            self.corners(properties, &mut corners)?;
            let pairs = corners.windows(2).skip(1);
            match kind {
                _ if corners.is_empty() => {}
                object::POINTS => model.lights.push(Lights { material: material.clone(), points: corners.clone() }),
                object::TRIANGLES => triangles.extend(corners.as_chunks::<3>().0),
                object::STRIPS => triangles.extend(pairs.enumerate().map(|(index, pair)| {
                    if index % 2 == 0 { [corners[index], pair[0], pair[1]] } else { [pair[0], corners[index], pair[1]] }
                })),
                _ => triangles.extend(pairs.map(|pair| [corners[0], pair[0], pair[1]])),
            }
        }
        if !triangles.is_empty() {
            model.surfaces.push(Surface { material: material.clone(), triangles });
        }
        Ok(())
    }

    /// Replaces `corners` with those of the next element.
    fn corners(&mut self, properties: &Properties, corners: &mut Vec<Corner>) -> Result<(), Malformed> {
        let (data, width) = (self.block()?, self.width);
        let tuple_bytes = width * (properties.mask.count_ones() + properties.attribute_mask.count_ones()) as usize;
        if data.len() % tuple_bytes != 0 {
            return Err(self.cursor.malformed("an element ends in the middle of a corner"));
        }
        let slot =
            |bit: u8| (properties.mask & bit != 0).then(|| width * (properties.mask & (bit - 1)).count_ones() as usize);
        let (normal_slot, tex_coord_slot) = (slot(mask::NORMAL), slot(mask::TEX_COORD));
        corners.clear();
        corners.extend(data.chunks_exact(tuple_bytes).map(|tuple| {
            let index = |slot: usize| little_endian(&tuple[slot..slot + width]);
            Corner { vertex: index(0), normal: index(normal_slot.unwrap_or(0)), tex_coord: tex_coord_slot.map(index) }
        }));
        Ok(())
    }
}
