//! Lakes that reach beyond a project.

use super::project::Project;
use crate::support::assert_near;
use crate::tg_construct::scenery::Scenery;

#[test]
fn neighbouring_projects_give_a_great_lake_the_same_level() {
    let project = Project::new();
    // Rises 120 m in a degree to the east, from 400 m.
    let heights = (0..1201 * 1201).flat_map(|index: i32| (400 + (index % 1201 / 10) as i16).to_be_bytes());
    project.write("dem/N12E010.hgt", Vec::from_iter(heights));
    project.edit("land.geojson", "10.49", "10.99");
    project.edit("lakes.geojson", "[10.3, 12.03], [10.3, 12.04]", "[10.9, 12.03], [10.9, 12.08], [10.1, 12.08]");
    project.edit("scenery.toml", "east = 10.5", "east = 10.125\nmargin = 0");
    project.build("--output-dir=west").succeeds();
    project.edit("scenery.toml", "west = 10\n", "west = 10.125\n");
    project.edit("scenery.toml", "east = 10.125", "east = 10.25");
    for step in ["vectors", "elevation", "airports", "tiles"] {
        for shard in 1..=2 {
            project.build(&format!("--step={step} --shard={shard}/2")).succeeds();
        }
    }
    let [west, east] = ["west", "scenery/Terrain"].map(|folder| Scenery::read(&project.path(folder)).heights("Lake").0);
    assert_near(west, east, 0.003);
    assert_near(west, 460.0, 4.0);

    // Once the lake has shrunk, nothing is left of its far end.
    project.edit("lakes.geojson", "10.9", "10.2");
    project.build("").succeeds();
    project.assert_clean();
    assert_near(Scenery::read(&project.path("scenery/Terrain")).heights("Lake").0, 418.0, 1.5);
}
