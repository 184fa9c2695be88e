//! The table `[airports]`.

use super::project::{FIRST_TILE, Project, airport};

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
