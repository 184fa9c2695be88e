//! World Scenery 3.0 from a project.

use super::project::{Project, SCRIPT};

fn count(project: &Project, ending: &str) -> usize {
    project.tree("scenery").keys().filter(|path| path.to_str().unwrap().ends_with(ending)).count()
}

#[test]
fn the_format_chooses_what_is_built_and_what_is_removed() {
    let project = Project::built();
    let tiles = project.tree("scenery/Terrain");
    assert!(!project.path("scenery/vpb").exists());

    let both = project.build("--format ws2 --format ws3").succeeds();
    assert!(both.stderr.contains("1 cells, 0 tiles") && both.stdout.contains("/scenery/use-vpb=true"), "{both:?}");
    assert!(project.tree("scenery/Terrain") == tiles);
    let cells = project.tree("scenery/vpb");

    project.edit("scenery.toml", "[area]", "format = 'ws3'\n[area]");
    assert!(!project.build("").succeeds().stderr.contains("built cell"));
    // The two airports are the only models.
    assert!(count(&project, ".btg.gz") == 2 && project.tree("scenery/vpb") == cells);
    project.line("tg-inspect check scenery").succeeds();

    assert!(project.build("--format ws2 --dry-run").succeeds().stdout.contains("would remove cell e010n12"));
    assert!(project.tree("scenery/vpb") == cells);
    project.build("--format ws2").succeeds();
    assert!(project.tree("scenery/vpb").is_empty() && project.tree("scenery/Terrain") == tiles);
}

#[test]
fn edits_shards_and_the_separate_tools_give_the_same_cells() {
    let project = Project::new();
    project.edit("scenery.toml", "[area]", "format = ['ws3']\n[area]");
    project.build("").succeeds();
    project.edit("roads.toml", "line-width = 8", "line-width = 9");
    assert!(project.build("--dry-run").succeeds().stdout.contains("would build cell e010n12: its ground changed"));
    project.edit("roads.toml", "line-width = 9", "line-width = 8");
    project.edit("lakes.geojson", "12.04", "12.05");
    project.build("").succeeds();

    for shard in ["2/2", "1/2"] {
        project.build(&format!("--work-dir shards --output-dir sharded/Terrain --shard {shard}")).succeeds();
    }
    project.assert_same("sharded", "scenery");
    for line in SCRIPT.into_iter().filter(|line| !line.starts_with("genapts")) {
        let line = line.replace("tg-construct", "tg-vpb").replace(" Airport", " ../work/tg-build/airports/Airport");
        project.line(&line).succeeds();
    }
    project.assert_same("scripted/vpb", "scenery/vpb");
    project.assert_same("scripted/Terrain", "scenery/Terrain");
}

#[test]
fn its_keys_are_used_and_checked() {
    let project = Project::new();
    project.build("--format ws4").fails(2, &["ws2, ws3 and both"]);
    project.build("--format ws3 --output-dir tiles").fails(1, &["tiles", "named Terrain"]);
    project.edit("scenery.toml", "[area]", "format = 'vpb'\n[ws3]\nzip = true\nclasses = 'own.toml'\n[area]");
    project.build("").fails(1, &["scenery.toml: line 2", "\"vpb\" is not one of"]);
    project.edit("scenery.toml", "'vpb'", "'ws3'");
    project.build("").fails(1, &["own.toml"]);
    project.write("own.toml", "classes.Default = 14");
    project.build("").succeeds();
    assert_eq!((count(&project, "e010n12.zip"), count(&project, ".osgb")), (1, 0));
    assert!(project.line("tg-inspect info scenery").succeeds().stdout.contains("14 Rice"));
}
