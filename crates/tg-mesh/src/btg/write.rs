//! Writing the file, with 16-bit indices (version 7) if the model fits, and otherwise with 32-bit ones (version 10).

use std::path::Path;

use tg_core::{FileError, gzip};

use super::{Corner, MAGIC, Model, WIDE_VERSION, mask, object, property, widen};

const NARROW_VERSION: u16 = 7;
const NARROW_MAX_INDICES: usize = 65_535;
const NARROW_MAX_COUNT: usize = 32_767;
const MAX_MATERIAL_BYTES: usize = 255;

/// The sphere and the four lists.
const LEADING_OBJECTS: usize = 5;

impl Model {
    /// Writes a gzipped `.btg` file, stamped with `time` in Unix seconds.
    pub fn write(&self, path: &Path, time: u32) -> Result<(), FileError> {
        gzip::write(path, &encode(self, time).map_err(|fault| FileError::invalid(path, fault))?)
    }
}

#[derive(Debug, thiserror::Error)]
#[error("the material name {0:?} is longer than {MAX_MATERIAL_BYTES} bytes")]
pub(super) struct MaterialTooLong(String);

struct Writer {
    bytes: Vec<u8>,
    is_wide: bool,
}

pub(super) fn encode(model: &Model, time: u32) -> Result<Vec<u8>, MaterialTooLong> {
    let light_runs: Vec<_> = model.lights.chunk_by(|one, next| one.material == next.material).collect();
    let object_count = LEADING_OBJECTS + light_runs.len() + model.surfaces.len();
    let is_wide = model.vertices.len().max(model.normals.len()).max(model.tex_coords.len()) >= NARROW_MAX_INDICES
        || model.lights.len().max(object_count) >= NARROW_MAX_COUNT;
    let mut writer = Writer { bytes: Vec::with_capacity(model.vertices.len() * 100), is_wide };
    writer.bytes.extend(if is_wide { WIDE_VERSION } else { NARROW_VERSION }.to_le_bytes());
    writer.bytes.extend(MAGIC);
    writer.bytes.extend(time.to_le_bytes());
    writer.index(object_count as u32);

    let radius = model.vertices.iter().map(|&vertex| widen(vertex).length()).fold(0.0, f64::max) as f32;
    let centre = [model.centre.x, model.centre.y, model.centre.z].into_iter().flat_map(f64::to_le_bytes);
    writer.list(object::SPHERE, centre.chain(radius.to_le_bytes()));
    writer.list(object::VERTICES, model.vertices.as_flattened().iter().flat_map(|value| value.to_le_bytes()));
    writer.list(object::COLOURS, []);
    writer.list(object::NORMALS, model.normals.as_flattened().iter().copied());
    writer.list(object::TEX_COORDS, model.tex_coords.as_flattened().iter().flat_map(|value| value.to_le_bytes()));
    for run in light_runs {
        let groups: Vec<_> = run.iter().map(|group| &group.points[..]).collect();
        writer.geometry(object::POINTS, &run[0].material, &groups)?;
    }
    for surface in &model.surfaces {
        // One element for all triangles is smaller than one for each, and loads faster.
        writer.geometry(object::TRIANGLES, &surface.material, &[surface.triangles.as_flattened()])?;
    }
    Ok(writer.bytes)
}

impl Writer {
    fn index(&mut self, index: u32) {
        if self.is_wide {
            self.bytes.extend_from_slice(&index.to_le_bytes());
        } else {
            self.bytes.extend_from_slice(&(index as u16).to_le_bytes());
        }
    }

    fn start_object(&mut self, kind: u8, property_count: u32, element_count: usize) {
        self.bytes.push(kind);
        self.index(property_count);
        self.index(element_count as u32);
    }

    /// Writes what `fill` writes, after its length.
    fn block(&mut self, fill: impl FnOnce(&mut Self)) {
        let start = self.bytes.len() + 4;
        self.bytes.resize(start, 0);
        fill(self);
        let length = (self.bytes.len() - start) as u32;
        self.bytes[start - 4..start].copy_from_slice(&length.to_le_bytes());
    }

    fn list(&mut self, kind: u8, data: impl IntoIterator<Item = u8>) {
        self.start_object(kind, 0, 1);
        self.block(|writer| writer.bytes.extend(data));
    }

    fn geometry(&mut self, kind: u8, material: &str, elements: &[&[Corner]]) -> Result<(), MaterialTooLong> {
        if material.len() > MAX_MATERIAL_BYTES {
            return Err(MaterialTooLong(material.to_owned()));
        }
        let is_textured = elements.iter().copied().flatten().all(|corner| corner.tex_coord.is_some());
        let mask = mask::VERTEX | mask::NORMAL | if is_textured { mask::TEX_COORD } else { 0 };
        self.start_object(kind, 2, elements.len());
        for (key, data) in [(property::MATERIAL, material.as_bytes()), (property::INDEX_MASK, &[mask])] {
            self.bytes.push(key);
            self.block(|writer| writer.bytes.extend(data));
        }
        for &corners in elements {
            self.block(|writer| {
                for corner in corners {
                    writer.index(corner.vertex);
                    writer.index(corner.normal);
                    if let (true, Some(tex_coord)) = (is_textured, corner.tex_coord) {
                        writer.index(tex_coord);
                    }
                }
            });
        }
        Ok(())
    }
}
