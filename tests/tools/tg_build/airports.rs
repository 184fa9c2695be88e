//! The table `[airports]`.

use tg_core::geodesy::Position;
use tg_mesh::btg::Model;

use super::project::{FIRST_TILE, Project, airport};
use crate::support::assert_near;

/// The airports that each of the four tiles lists.
fn listed(project: &Project) -> Vec<String> {
    let of_tile = |tile: u32| {
        let list = String::from_utf8(project.read(format!("scenery/Terrain/e010n10/e010n12/{tile}.stg"))).unwrap();
        list.lines().filter_map(|line| line.strip_prefix("OBJECT ")?.strip_suffix(".btg")).collect::<Vec<_>>().join(" ")
    };
    (FIRST_TILE..FIRST_TILE + 4).map(of_tile).collect()
}

#[test]
fn files_folders_and_patterns_are_read_and_the_later_airport_wins() {
    let project = Project::new();
    project.write("custom/moved/XAAA.DAT", airport("XAAA", 10.18));
    project.write("custom/moved/._XAAA.DAT", [0, 5, 22, 7]);
    project.write("custom/nav.dat", "I\n1100 Version\n16 12.1 10.1 0 XNAV\n99\n");
    project.write("custom/README.txt", "Our airports");
    project.write("new-1.txt", airport("XCCC", 10.3));
    project.edit("scenery.toml", r#"file = "apt.dat""#, r#"files = ["apt.dat", "custom", "new-*.txt"]"#);
    project.build("").succeeds();
    assert_eq!(listed(&project), ["", "XAAA", "XCCC", "XBBB"]);

    project.edit("scenery.toml", r#""new-*.txt""#, r#""apt.dat""#);
    project.build("").succeeds();
    assert_eq!(listed(&project), ["XAAA", "", "", "XBBB"]);

    project.edit("scenery.toml", "custom", "costum");
    project.build("").fails(1, &["costum: there is no such apt.dat file"]);
    assert_eq!(listed(&project), ["XAAA", "", "", "XBBB"]);
}

/// The heights of the corners of the materials that start with `prefix`.
fn heights(model: &Model, prefix: &str) -> impl Iterator<Item = f64> {
    let surfaces = model.surfaces.iter().filter(move |surface| surface.material.starts_with(prefix));
    let corners = surfaces.flat_map(|surface| surface.triangles.iter().flatten());
    corners.map(|corner| Position::from_ecef(model.position(corner.vertex).unwrap()).height)
}

/// The lowest and the highest point of an airport's runway.
fn runway_heights(project: &Project, id: &str) -> [f64; 2] {
    let model = Model::read(&project.path(format!("scenery/Terrain/e010n10/e010n12/{id}.btg.gz"))).unwrap();
    heights(&model, "pa_").fold([f64::MAX, f64::MIN], |[low, high], height| [low.min(height), high.max(height)])
}

fn add_table(project: &Project, keys: &str) {
    project.edit(
        "scenery.toml",
        "file = \"apt.dat\"\n",
        &format!("file = \"apt.dat\"\n[[airports.airport]]\n{keys}\n"),
    );
}

#[test]
fn one_airport_is_given_a_height_and_another_is_left_out() {
    let project = Project::built();
    add_table(&project, "id = 'xaaa'\nheight = 520\nflat = true\nmargin = 60");
    let said = project.build("").succeeds().stderr;
    assert!(said.contains("airport XAAA") && !said.contains("airport XBBB"), "{said}");
    runway_heights(&project, "XAAA").into_iter().for_each(|height| assert_near(height, 520.0, 0.01));

    add_table(&project, "id = 'XBBB'\nskip = true");
    add_table(&project, "id = 'XTYPO'\nskip = true");
    let said = project.build("").succeeds().stderr;
    assert_eq!(said.matches("there is no airport XTYPO").count(), 1, "{said}");
    assert_eq!(listed(&project), ["XAAA", "", "", ""]);
    project.assert_clean();

    add_table(&project, "id = 'XAAA'");
    project.build("").fails(1, &["scenery.toml", "has two tables"]);
    project.edit("scenery.toml", "520", "52000");
    project.build("").fails(1, &["scenery.toml", "a height is from -500 to 9000 m"]);
}

#[test]
fn an_airport_outside_the_area_gives_no_warning() {
    let project = Project::new();
    project.edit("apt.dat", "\n99\n", &format!("\n{}99\n", airport("XOUT", 9.85)));
    let said = project.line("tg-build").succeeds().stderr;
    assert!(said.contains("3 airports built") && !said.contains("warning: airport"), "{said}");
    project.edit("scenery.toml", "west = 10\n", "west = 9.75\n");
    project.edit("apt.dat", "XOUT Field", "XOUT Strip");
    assert!(project.line("tg-build").succeeds().stderr.contains("warning: airport XOUT has no elevation grid"));
}

#[test]
fn an_altiport_keeps_its_slope_unless_the_project_limits_it() {
    let project = Project::new();
    // 9 m to each sample of 90.7 m, so the runway of 0.01 degrees climbs 108 m.
    let height = |index: i32| 1000 + 9 * (index % 1201).min(150) as i16;
    project
        .write("dem/N12E010.hgt", (0..1201 * 1201).flat_map(|index| height(index).to_be_bytes()).collect::<Vec<_>>());
    let rise = || {
        project.build("").succeeds();
        let [low, high] = runway_heights(&project, "XAAA");
        high - low
    };
    assert_near(rise(), 108.0, 1.0);
    add_table(&project, "id = 'XAAA'\nmax-slope = 0.05");
    assert_near(rise(), 0.05 * 1089.0, 2.0);
}

#[test]
fn an_airport_that_the_edge_of_the_area_cuts_is_whole() {
    // Its middle lies outside the area, and then inside.
    for lon in [10.122, 10.118] {
        let project = Project::new();
        project.write("apt.dat", format!("I\n1100\n{}99\n", airport("XAAA", lon)));
        project.edit("scenery.toml", "east = 10.5", "east = 10.125");
        let said = project.build("").succeeds().stderr;
        assert!(said.contains(&format!("airport XAAA reaches beyond the area into tile {}", FIRST_TILE + 1)), "{said}");
        let models =
            || project.tree("scenery/Terrain").into_keys().filter(|path| path.extension().unwrap() == "gz").count();
        assert_eq!(models(), 3);
        project.line("tg-inspect check scenery/Terrain").succeeds();

        // Without land beyond the edge, the model is there and no sea is made up.
        project.edit("land.geojson", "10.49", "10.125");
        project.edit("lakes.geojson", "10.3", "10.11");
        assert!(project.build("").succeeds().stderr.contains("which has no data"));
        assert_eq!(models(), 2);
    }
}

#[test]
fn an_airport_beyond_the_land_harms_neither_the_border_nor_another_projects_tile() {
    let project = Project::new();
    project.write("apt.dat", format!("I\n1100\n{}99\n", airport("XAAA", 10.122)));
    project.build("").succeeds();
    let beyond = format!("scenery/Terrain/e010n10/e010n12/{}.stg", FIRST_TILE + 1);
    let list = project.read(&beyond);

    project.write(
        "west.geojson",
        r#"{"type": "Polygon", "coordinates": [[[10, 12], [10.125, 12], [10.125, 12.125], [10, 12.125], [10, 12]]]}"#,
    );
    let area = "work-dir = 'west'\n[area]\nwest = 10\nsouth = 12\neast = 10.125\nnorth = 12.125\n";
    let sources = "[elevation]\nfiles = ['dem']\n[airports]\nfile = 'apt.dat'\n[[vectors]]\nsource = 'west.geojson'\n";
    project.write("west.toml", [area, sources].concat());
    project.build("west.toml").succeeds();
    assert_eq!(project.read(&beyond), list);
    let tile = Model::read(&project.path(format!("scenery/Terrain/e010n10/e010n12/{FIRST_TILE}.btg.gz"))).unwrap();
    // The hills go down to 310 m.
    assert!(heights(&tile, "").all(|height| height > 300.0));
}
