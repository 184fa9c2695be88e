//! A z-buffered rasteriser of triangles with a colour at each corner.

use crate::geometry::dot;

pub(super) type Colour = [u8; 3];

pub(super) struct Framebuffer {
    size: [usize; 2],
    colours: Vec<Colour>,
    depth: Vec<f64>,
}

impl Framebuffer {
    pub(super) fn new(size @ [width, height]: [usize; 2], background: Colour) -> Self {
        Self { size, colours: vec![background; width * height], depth: vec![f64::MIN; width * height] }
    }

    /// Each corner is a column, a row and a depth, which grows towards the viewer.
    pub(super) fn fill(&mut self, corners @ [a, b, c]: [[f64; 3]; 3], colours: [Colour; 3]) {
        let reach = |axis: usize| {
            let [a, b, c] = corners.map(|corner| corner[axis]);
            a.min(b).min(c).ceil() as usize..=(a.max(b).max(c) as usize).min(self.size[axis] - 1)
        };
        let (columns, rows) = (reach(0), reach(1));
        for (column, row) in rows.flat_map(|row| columns.clone().map(move |column| (column, row))) {
            let (x, y) = (column as f64, row as f64);
            // Neighbours get exactly opposite values for their shared edge, so no pixel falls between them.
            let areas = [(b, c), (c, a), (a, b)].map(|(p, q)| (p[0] - x) * (q[1] - y) - (q[0] - x) * (p[1] - y));
            let weights = areas.map(|area| area / areas.iter().sum::<f64>());
            let depth = weights[0] * a[2] + weights[1] * b[2] + weights[2] * c[2];
            let pixel = row * self.size[0] + column;
            if weights.iter().all(|&weight| weight >= 0.0) && depth > self.depth[pixel] {
                let channel = |at: usize| dot(weights, colours.map(|colour| colour[at].into())).round() as u8;
                (self.colours[pixel], self.depth[pixel]) = ([0, 1, 2].map(channel), depth);
            }
        }
    }

    pub(super) fn to_png(&self) -> Result<Vec<u8>, png::EncodingError> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.size[0] as u32, self.size[1] as u32);
        encoder.set_color(png::ColorType::Rgb);
        // Flat colours pack best as they are.
        encoder.set_filter(png::Filter::NoFilter);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.colours.as_flattened())?;
        writer.finish()?;
        Ok(bytes)
    }
}
