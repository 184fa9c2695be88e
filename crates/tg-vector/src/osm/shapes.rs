//! The geometry of ways and relations, of which an extract may hold only a part.

use geo::{Geometry, LineString, Point};

use super::element::Location;

/// The nodes of a way. `None` is one that the file lacks.
pub(super) type Path = Vec<Option<Location>>;

pub(super) struct Shapes {
    pub(super) parts: Vec<Geometry>,
    /// What the file has of it, if that is not all of it.
    pub(super) cut: Option<Vec<Geometry>>,
}

impl Shapes {
    pub(super) fn whole(parts: Vec<Geometry>) -> Self {
        Self { parts, cut: None }
    }

    /// Lines, and a point for each path of one node. A line is broken where nodes are missing.
    pub(super) fn lines<'a>(paths: impl Iterator<Item = &'a Path>) -> Self {
        let (mut parts, mut is_cut) = (Vec::new(), false);
        for path in paths {
            is_cut |= path.is_empty() || path.contains(&None);
            match path[..] {
                [Some(only)] => parts.push(Point(only.degrees()).into()),
                _ => parts.extend(stretches(path).map(|stretch| line(&stretch).into())),
            }
        }
        Self { cut: is_cut.then(|| parts.clone()), parts }
    }
}

/// The runs of two or more nodes that the file has.
fn stretches(path: &Path) -> impl Iterator<Item = Vec<Location>> {
    path.split(Option::is_none).filter(|run| run.len() > 1).map(|run| run.iter().flatten().copied().collect())
}

pub(super) fn line(locations: &[Location]) -> LineString {
    locations.iter().map(|location| location.degrees()).collect()
}
