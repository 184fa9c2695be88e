//! Meshes as one glTF 2.0 scene: metres from the middle of the first, with x to the east, y up and z to the south.

mod primitive;

use std::error::Error;

use base64::prelude::{BASE64_STANDARD, Engine};
use primitive::{Axes, Primitive};
use serde_json::{Value, json};
use tg_core::geodesy::LonLat;
use tg_core::report::Reporter;

use super::Encoded;
use crate::catalogue::Entry;
use crate::content::{Content, in_order};
use crate::extent::{Span, centre_of};
use crate::model::Model;
use crate::palette::look_of;

/// Half of what the header of a binary file can state.
const MAX_BYTES: usize = 1 << 31;

// OpenGL's numbers, which glTF uses.
const POINTS: u32 = 0;
const TRIANGLES: u32 = 4;
const UNSIGNED_INT: u32 = 5125;
const FLOAT: u32 = 5126;
const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;

#[derive(Default)]
pub(super) struct Scene {
    origin: Option<LonLat>,
    nodes: Vec<Value>,
    meshes: Vec<Value>,
    materials: Vec<Value>,
    accessors: Vec<Value>,
    views: Vec<Value>,
    buffer: Vec<u8>,
}

impl Scene {
    pub(super) fn of(entries: &[Entry], reporter: &dyn Reporter) -> Result<Self, Box<dyn Error>> {
        let mut scene = Self::default();
        let models = in_order(entries, reporter, |entry| Ok(Content::read(entry)?.into_model().zip(Some(entry))));
        for (model, entry) in models.flatten() {
            let name = entry.path.file_name().unwrap_or_default().to_string_lossy();
            scene.add_model(name.split('.').next().unwrap_or_default(), &model);
            if scene.buffer.len() > MAX_BYTES {
                return Err(format!("the scene is past the limit of {} MiB", MAX_BYTES >> 20).into());
            }
        }
        if scene.nodes.is_empty() { Err("there are no triangles".into()) } else { Ok(scene) }
    }

    /// Adds a node whose vertices count from the model's own middle, so that single precision is enough.
    fn add_model(&mut self, name: &str, model: &Model) {
        let Some(middle) = model.bounds().map(centre_of) else { return };
        let origin = *self.origin.get_or_insert(middle);
        let axes = Axes::new(origin, middle);
        let surfaces =
            model.surfaces.iter().map(|surface| (&surface.material, Primitive::of_surface(model, surface, &axes)));
        let lights = model.lights.iter().map(|lights| (&lights.material, Primitive::of_lights(model, lights, &axes)));
        let primitives: Vec<Value> = surfaces
            .chain(lights)
            .filter(|(_, primitive)| !primitive.positions.is_empty())
            .map(|(material, primitive)| self.add_primitive(material, &primitive))
            .collect();
        if !primitives.is_empty() {
            let mesh = push(&mut self.meshes, json!({ "name": name, "primitives": primitives }));
            self.nodes.push(json!({ "name": name, "mesh": mesh, "translation": axes.translation() }));
        }
    }

    fn add_primitive(&mut self, material: &str, primitive: &Primitive) -> Value {
        let mut attributes = json!({ "POSITION": self.add_attribute(&primitive.positions) });
        for (name, values) in [("NORMAL", &primitive.normals), ("COLOR_0", &primitive.colours)] {
            if !values.is_empty() {
                attributes[name] = self.add_attribute(values).into();
            }
        }
        if !primitive.uvs.is_empty() {
            attributes["TEXCOORD_0"] = self.add_attribute(&primitive.uvs).into();
        }
        let material = self.material(material, !primitive.colours.is_empty());
        if primitive.indices.is_empty() {
            return json!({ "mode": POINTS, "attributes": attributes, "material": material });
        }
        let view = self.add_view(ELEMENT_ARRAY_BUFFER, primitive.indices.iter().map(|index| index.to_le_bytes()));
        let count = primitive.indices.len();
        let accessor = json!({ "bufferView": view, "componentType": UNSIGNED_INT, "type": "SCALAR", "count": count });
        let indices = push(&mut self.accessors, accessor);
        json!({ "mode": TRIANGLES, "attributes": attributes, "material": material, "indices": indices })
    }

    fn add_attribute<const N: usize>(&mut self, values: &[[f32; N]]) -> usize {
        let view = self.add_view(ARRAY_BUFFER, values.as_flattened().iter().map(|number| number.to_le_bytes()));
        let spans = (0..N).map(|axis| values.iter().map(|value| f64::from(value[axis])).collect::<Span>());
        let (min, max): (Vec<f64>, Vec<f64>) = spans.map(|span| (span.min, span.max)).unzip();
        let accessor = json!({
            "bufferView": view, "componentType": FLOAT, "type": format!("VEC{N}"), "count": values.len(),
            "min": min, "max": max,
        });
        push(&mut self.accessors, accessor)
    }

    fn add_view(&mut self, target: u32, words: impl Iterator<Item = [u8; 4]>) -> usize {
        let start = self.buffer.len();
        self.buffer.extend(words.flatten());
        let length = self.buffer.len() - start;
        push(&mut self.views, json!({ "buffer": 0, "byteOffset": start, "byteLength": length, "target": target }))
    }

    fn material(&mut self, name: &str, has_vertex_colours: bool) -> usize {
        self.materials.iter().position(|material| material["name"] == name).unwrap_or_else(|| {
            let [red, green, blue] = if has_vertex_colours { [1.0; 3] } else { look_of(name).colour.linear() };
            let surface = json!({ "baseColorFactor": [red, green, blue, 1], "metallicFactor": 0 });
            push(&mut self.materials, json!({ "name": name, "pbrMetallicRoughness": surface }))
        })
    }

    fn document(&self, mut buffer: Value) -> Value {
        buffer["byteLength"] = self.buffer.len().into();
        let origin = self.origin.unwrap_or_default();
        json!({
            "asset": { "version": "2.0", "generator": "tg-inspect" },
            "scene": 0,
            "scenes": [{
                "nodes": Vec::from_iter(0..self.nodes.len()),
                "extras": { "longitude": origin.lon, "latitude": origin.lat },
            }],
            "nodes": self.nodes, "meshes": self.meshes, "materials": self.materials,
            "accessors": self.accessors, "bufferViews": self.views, "buffers": [buffer],
        })
    }

    pub(super) fn into_text(self) -> Encoded {
        let uri = format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(&self.buffer));
        Ok(serde_json::to_vec(&self.document(json!({ "uri": uri })))?)
    }

    pub(super) fn into_binary(self) -> Encoded {
        let mut text = serde_json::to_vec(&self.document(json!({})))?;
        text.resize(text.len().next_multiple_of(4), b' ');
        let length = |bytes: usize| u32::try_from(bytes).map(u32::to_le_bytes);
        let header = [*b"glTF", 2_u32.to_le_bytes(), length(28 + text.len() + self.buffer.len())?];
        let (text_head, buffer_head) = ([length(text.len())?, *b"JSON"], [length(self.buffer.len())?, *b"BIN\0"]);
        Ok([header.as_flattened(), text_head.as_flattened(), &text, buffer_head.as_flattened(), &self.buffer].concat())
    }
}

/// Appends `value`, and returns the index by which glTF refers to it.
fn push(list: &mut Vec<Value>, value: Value) -> usize {
    list.push(value);
    list.len() - 1
}
