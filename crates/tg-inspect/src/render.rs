//! Pictures: a map from above, or a view in perspective.

mod camera;
mod canvas;
mod cell;
mod coverage;
mod markings;
mod mesh;
mod perspective;
mod view;
mod work;

use std::collections::BTreeMap;
use std::path::Path;

pub use camera::Camera;
use canvas::Canvas;
use tg_core::bucket::{Bounds, Bucket};
use tg_core::geodesy::{LonLat, metres_per_degree};
use tg_core::report::Reporter;
use tg_core::{FileError, files};
use tg_vpb::StoredCell;
use view::View;

use crate::catalogue::{self, Entry, Kind};
use crate::content::{Content, in_order};
use crate::extent::{Extent, centre_of};
use crate::palette::{self, Colour};

const BACKGROUND: Colour = Colour::hex(0x1E2228);
const MARK: Colour = Colour::hex(0xFF2050);
const MARK_EDGE: Colour = Colour::hex(0xFFFFFF);

/// The least width and height of a view that was not asked for, in metres.
const MIN_SIDE: f64 = 20.0;

/// What to draw.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RenderSettings {
    /// The width in pixels. Without one the longer side of a map is 2000, and a perspective view is 1600 wide.
    pub width: Option<usize>,
    /// The part of the map to show, with some area; `east` may pass 180. Without one, all of the data.
    pub bounds: Option<Bounds>,
    /// Whether the edges of triangles and polygons are drawn.
    pub wireframe: bool,
    /// Places to ring, such as those of findings.
    pub marks: Vec<LonLat>,
    /// Makes the picture a view in perspective, and no map. It then has no `bounds`.
    pub camera: Option<Camera>,
}

/// The canvas, and the view that is drawn on it.
struct Painter {
    canvas: Canvas,
    view: View,
    wireframe: bool,
}

/// Draws the terrain files under `path` as a PNG file, and returns its width and height.
///
/// A file that cannot be read is reported and left out.
pub fn render(
    path: &Path,
    output: &Path,
    settings: &RenderSettings,
    reporter: &dyn Reporter,
) -> Result<[usize; 2], FileError> {
    let (mut entries, is_scenery) = select(with_airports(path, reporter)?);
    if settings.camera.is_some() {
        // Two surfaces of one ground would show through each other.
        let ground = [Kind::Fit, Kind::Grid].into_iter().find(|&kind| entries.iter().any(|entry| entry.kind == kind));
        entries.retain(|entry| matches!(entry.kind, Kind::Mesh | Kind::Cell) || Some(entry.kind) == ground);
    }
    reporter.begin("measuring files", entries.len() as u64);
    let mut placed: Vec<_> =
        in_order(&entries, reporter, |entry| Ok(bounds_of(entry)?.zip(Some(entry)))).flatten().collect();
    let whole = placed.iter().map(|&(bounds, _)| bounds).collect::<Extent>().bounds();
    let whole = whole.ok_or_else(|| FileError::invalid(path, "holds nothing that can be drawn"))?;
    if let Some(camera) = &settings.camera {
        let size = perspective::size(settings.width).map_err(|fault| FileError::invalid(output, fault))?;
        return write_png(output, size, &perspective::draw(path, placed, camera, size, settings, reporter)?);
    }
    let view = View::new(settings.bounds.unwrap_or_else(|| with_area(whole)), settings.width)
        .map_err(|fault| FileError::invalid(output, fault))?;
    placed.retain(|&(bounds, _)| view.shows(bounds));

    let mut painter = Painter { canvas: Canvas::new(view.width, view.height), view, wireframe: settings.wireframe };
    painter.draw_files(placed.into_iter().map(|(_, entry)| entry), reporter);
    if painter.canvas.is_blank() {
        return Err(FileError::invalid(path, "has nothing to draw in the view; a box is WEST,SOUTH,EAST,NORTH"));
    }
    painter.draw_marks(&settings.marks);
    // Open sea has no tile, and FlightGear shows water there.
    let pixels = painter.canvas.into_pixels(if is_scenery { palette::OPEN_SEA } else { BACKGROUND });
    write_png(output, [view.width, view.height], &pixels)
}

/// Gives `size` back.
fn write_png(output: &Path, size: [usize; 2], pixels: &[u8]) -> Result<[usize; 2], FileError> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, size[0] as u32, size[1] as u32);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_deflate_compression(png::DeflateCompression::Level(3));
    let encoded = encoder.write_header().and_then(|mut writer| {
        writer.write_image_data(pixels)?;
        writer.finish()
    });
    encoded.map_err(|fault| FileError::invalid(output, fault))?;
    files::write(output, &file).map(|()| size)
}

/// The files under `path`. A folder named `vpb` brings the airports of the `Terrain` beside it.
fn with_airports(path: &Path, reporter: &dyn Reporter) -> Result<Vec<Entry>, FileError> {
    let mut entries = catalogue::all(path, reporter)?;
    if path.ends_with("vpb") {
        let beside = catalogue::all(&path.with_file_name("Terrain"), reporter).unwrap_or_default();
        entries.extend(beside.into_iter().filter(|entry| entry.kind == Kind::Mesh && entry.tile().is_none()));
    }
    Ok(entries)
}

/// The files to draw, and whether they are finished scenery, which hides any work files beside it. Tiles hide cells.
fn select(mut entries: Vec<Entry>) -> (Vec<Entry>, bool) {
    let has_tiles = entries.iter().any(|entry| entry.tile().is_some());
    let is_scenery = has_tiles || entries.iter().any(|entry| entry.kind == Kind::Cell);
    entries.retain(|entry| match entry.kind {
        Kind::Mesh => true,
        Kind::Cell => !has_tiles,
        kind => !is_scenery && kind != Kind::ObjectList,
    });
    (entries, is_scenery)
}

fn bounds_of(entry: &Entry) -> Result<Option<Bounds>, FileError> {
    if entry.kind == Kind::Cell {
        return Ok(Some(crate::cell::land_bounds(&StoredCell::read(&entry.path)?)));
    }
    // A tile fills its bucket, which saves reading it twice, or at all if it is out of view.
    entry.tile().map_or_else(|| Ok(Content::read(entry)?.bounds()), |tile| Ok(Some(tile.bounds())))
}

fn with_area(bounds: Bounds) -> Bounds {
    let centre = centre_of(bounds);
    let [east, north] = metres_per_degree(centre.lat).map(|metres| (MIN_SIDE / 2.0 / metres).min(1.0));
    Bounds {
        west: bounds.west.min(centre.lon - east),
        south: bounds.south.min(centre.lat - north),
        east: bounds.east.max(centre.lon + east),
        north: bounds.north.max(centre.lat + north),
    }
}

impl Painter {
    /// From the top down: airports, tiles, cells, then the work files of each bucket together.
    fn draw_files<'a>(&mut self, entries: impl Iterator<Item = &'a Entry>, reporter: &dyn Reporter) {
        let (mut meshes, work): (Vec<&Entry>, Vec<&Entry>) = entries.partition(|entry| entry.kind == Kind::Mesh);
        reporter.begin("drawing files", (meshes.len() + work.len()) as u64);
        meshes.sort_by_key(|entry| entry.tile().is_some());
        for model in in_order(&meshes, reporter, |entry| Ok(Content::read(entry)?.into_model())).flatten() {
            self.draw_model(&model);
        }
        let (cells, work): (Vec<&Entry>, Vec<&Entry>) = work.into_iter().partition(|entry| entry.kind == Kind::Cell);
        for cell in cells.chunks(1).flat_map(|one| in_order(one, reporter, |entry| StoredCell::read(&entry.path))) {
            self.draw_cell(&cell);
        }
        // A file that is not named after a bucket stands alone.
        let mut by_bucket: BTreeMap<Result<Bucket, &Path>, Vec<&Entry>> = BTreeMap::new();
        work.into_iter().for_each(|entry| by_bucket.entry(entry.bucket().ok_or(&*entry.path)).or_default().push(entry));
        for entries in by_bucket.values() {
            self.draw_work(in_order(entries, reporter, |entry| Content::read(entry)).collect());
        }
    }

    fn draw_marks(&mut self, marks: &[LonLat]) {
        for (colour, outer, inner) in [(MARK_EDGE, 10.0, 5.0), (MARK, 9.0, 6.0)] {
            for &mark in marks {
                let centre = self.view.near(mark.lon).pixel(mark);
                self.canvas.disc(centre, outer, false);
                self.canvas.disc(centre, inner, true);
                self.canvas.fill_over(colour, 1.0);
            }
        }
    }

    /// Draws a line through `points` if a wireframe was asked for.
    fn draw_wire(&mut self, points: &[coverage::Pixel]) {
        if self.wireframe {
            for (&from, &to) in points.iter().zip(points.iter().cycle().skip(1)) {
                self.canvas.line(from, to, 0.6);
                self.canvas.fill_over(Colour::hex(0x101010), 0.55);
            }
        }
    }
}
