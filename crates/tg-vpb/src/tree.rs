//! The files of a cell's tree.

use std::io;

use rayon::prelude::*;

use crate::cell::{Cell, TileId};
use crate::levels::Levels;
use crate::osgb;
use crate::tile::Tile;

/// The name and the bytes of each file. Each comes before the one that refers to it, so the root is last.
pub(crate) fn files(cell: Cell, levels: &Levels) -> io::Result<Vec<(String, Vec<u8>)>> {
    let (mut contents, mut next) = (vec![(cell.root_name(), vec![TileId::ROOT])], 0);
    while let Some((_, ids)) = contents.get(next).cloned() {
        let branches = ids.into_iter().filter(|&id| levels.has_children(id));
        contents.extend(branches.map(|id| (id.subtile_name(cell), id.children())));
        next += 1;
    }
    let encode = |(name, ids): (String, Vec<TileId>)| {
        let (tiles, mut files) = (Vec::from_iter(ids.into_iter().map(|id| levels.tile(cell, id))), Vec::new());
        for Tile { id, water, .. } in &tiles {
            if let Some(water) = water {
                files.push((id.water_name(cell), water.encode()?));
            }
        }
        files.push((name, osgb::encode(cell, &tiles)?));
        Ok(files)
    };
    let groups: Vec<Vec<_>> = contents.into_par_iter().rev().map(encode).collect::<io::Result<_>>()?;
    Ok(groups.into_iter().flatten().collect())
}
