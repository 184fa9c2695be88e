//! Finished ground in memory, for a program that stores it in another format.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use rayon::prelude::*;
use tg_cache::Digest;
use tg_core::bucket::Bucket;
use tg_core::lattice::Point;
use tg_core::report::Reporter;

use crate::border::{LakeLevels, Neighbours, Seam};
use crate::error::TileError;
use crate::high_sea;
use crate::input::{Rank, Settings};
use crate::tile;

/// Some tiles whose borders are settled, so that each can be meshed.
///
/// ```
/// use tg_construct::{Region, Settings};
/// use tg_core::{bucket::Bucket, geodesy::LonLat};
///
/// let settings = Settings::new(Vec::new(), "Terrain".into());
/// let open_sea = Region::new(&settings, &[Bucket::containing(LonLat::new(-30.0, 30.0))])?;
/// assert!(open_sea.tiles().is_empty());
/// # Ok::<(), tg_construct::RegionError>(())
/// ```
pub struct Region<'a> {
    neighbours: Neighbours<'a>,
    seams: BTreeMap<Bucket, Seam>,
}

/// The triangles that [`construct`](crate::construct) writes for a tile, and those of its holes.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Ground<'a> {
    /// The vertices.
    pub points: Vec<Point>,
    /// The height of each vertex.
    pub heights: Vec<f64>,
    /// Each area type, as the priorities spell it, with its triangles. Together they cover the tile.
    pub areas: Vec<(&'a str, Vec<[u32; 3]>)>,
    /// The files of the polygons that it was made from.
    pub polygon_files: Vec<PathBuf>,
}

/// An input is damaged, or its polygons cannot be meshed.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct RegionError(#[from] TileError);

impl<'a> Region<'a> {
    /// Reads what `tiles` and their neighbours need. Memory grows with their number: a square degree is a fair size.
    pub fn new(settings: &'a Settings, tiles: &[Bucket]) -> Result<Self, RegionError> {
        let neighbours = Neighbours::new(settings, tiles);
        neighbours.look_ahead(tiles);
        let around: BTreeSet<Bucket> = tiles.iter().flat_map(|tile| tile.neighbours()).chain(tiles.to_vec()).collect();
        around.into_iter().par_bridge().for_each(|bucket| neighbours.prefetch(bucket));
        let lakes = LakeLevels::new(&neighbours);
        let found: Vec<_> = tiles.par_iter().map(|&bucket| Seam::new(bucket, &neighbours, &lakes)).collect();
        drop(lakes);
        let mut seams = BTreeMap::new();
        for (&bucket, seam) in tiles.iter().zip(found) {
            seams.extend(seam?.map(|seam| (bucket, seam)));
        }
        Ok(Self { neighbours, seams })
    }

    /// The tiles that are not open sea, by rising index.
    pub fn tiles(&self) -> Vec<Bucket> {
        self.seams.keys().copied().collect()
    }

    /// The digest of all that the ground depends on. It needs a cache in the settings.
    pub fn digest(&self) -> Digest {
        Digest::of(&Vec::from_iter(self.seams.iter().map(|(bucket, seam)| (bucket.index(), seam))))
    }

    /// Meshes one of the [`tiles`](Self::tiles). Any other has no triangles.
    pub fn ground(&self, bucket: Bucket, reporter: &dyn Reporter) -> Result<Ground<'a>, RegionError> {
        let Some(seam) = self.seams.get(&bucket) else { return Ok(Ground::default()) };
        let inputs = self.neighbours.inputs(bucket)?;
        let Some((mesh, cover)) = tile::mesh(bucket, seam, &inputs, &self.neighbours, reporter)? else {
            return Ok(Ground::default());
        };
        let mut by_rank: BTreeMap<Rank, Vec<[u32; 3]>> = BTreeMap::new();
        for (corners, area) in mesh.triangles.into_iter().chain(mesh.holes) {
            by_rank.entry(cover.styles[area.style.index()].rank).or_default().push(corners);
        }
        let priorities = &self.neighbours.settings.priorities;
        let areas = by_rank.into_iter().map(|(rank, triangles)| (priorities.name(rank), triangles)).collect();
        Ok(Ground { points: mesh.points, heights: mesh.heights, areas, polygon_files: inputs.polygons })
    }

    /// Warns if sea lies over high ground, as [`construct`](crate::construct) does.
    pub fn warn_of_high_sea(&self, reporter: &dyn Reporter) {
        let found = self.seams.keys().filter_map(|&bucket| Some((bucket, self.neighbours.high_sea(bucket)?)));
        let suspects = found.filter(|(_, high_sea)| high_sea.is_suspect()).collect();
        if let Some(warning) = high_sea::warning(&suspects, self.neighbours.settings.land) {
            reporter.warn(&warning);
        }
    }
}
