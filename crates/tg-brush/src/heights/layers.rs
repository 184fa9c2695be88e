//! The blend layer at each vertex of a ground.

use tg_core::report::Reporter;

use super::height_map::{HeightMap, Purpose};
use super::{HeightField, vertex};
use crate::Error;
use crate::settings::Settings;

/// The index of each vertex's layer, in the order of the heights. Empty if there are no layers.
pub(crate) fn choose(field: &HeightField, settings: &Settings, reporter: &dyn Reporter) -> Result<Vec<u8>, Error> {
    let (layers, layout) = (&settings.layers, settings.layout());
    if layers.is_empty() {
        return Ok(Vec::new());
    }
    let chosen: Vec<u8> = if let Some(path) = &settings.layer_map {
        HeightMap::read(path, Purpose::Layers, None, reporter)?.layers(layout, layers.len())
    } else {
        let topmost = |(i, j)| {
            let (height, slope) = (field.point(vertex(i, j))[2].into(), slope(field, i, j));
            layers.iter().rposition(|layer| layer.covers(height, slope)).unwrap_or(0) as u8
        };
        layout.vertices().map(topmost).collect()
    };
    for (index, layer) in (0..).zip(layers).filter(|(index, _)| !chosen.contains(index)) {
        reporter.warn(&format_args!("layer {index}, {layer}, shows at no vertex"));
    }
    Ok(chosen)
}

/// In degrees, by central differences.
fn slope(field: &HeightField, i: usize, j: usize) -> f64 {
    let [across, up] = field.cells();
    let gradient = |axis: usize, before, after| {
        let (before, after) = (field.point(before), field.point(after));
        f64::from(after[2] - before[2]) / f64::from(after[axis] - before[axis])
    };
    let along_h = gradient(0, vertex(i.saturating_sub(1), j), vertex(across.min(i + 1), j));
    let along_v = gradient(1, vertex(i, j.saturating_sub(1)), vertex(i, up.min(j + 1)));
    libm::atan(libm::hypot(along_h, along_v)).to_degrees()
}
