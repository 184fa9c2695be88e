//! The files beside `Terrain`, and the archive.

use std::io::Read;

use super::project::Project;
use crate::support::assert_near;

const APT: &str = "scenery/NavData/apt/XAAA.dat";
const THRESHOLDS: &str = "scenery/Airports/X/A/A/XAAA.threshold.xml";

const DETAILS: &str = "XAAA Field
1054 118105 Tower
# a remark
105 1 2 3
102 H1 12.102 10.05 0 20 20 24 0 0 0 0
14 12.103 10.055 100 0 Tower
1201 12.1 10.05 both 10
1201 12.1 10.06 both 11
1201 12.101 10.05 both 12
1201 12.102 10.05 both 13
1201 12.104 10.05 both 14
1202 10 11 twoway runway 09/27
1202 10 12 twoway taxiway_C A
1204 departure 09,27
1202 13 12 oneway taxiway_C A
1202 13 12 oneway taxiway_C A
1202 13 99 twoway taxiway_C B
1206 13 14 twoway
1300 12.1025 10.05 -5 gate heavy|jets Gate \"1\" & <2>
1301 E cargo fdx ups
1300 12.1025 10.051 90 tie_down props Apron
15 12.1025 10.052 90 Apron
";

fn text(project: &Project, name: &str) -> String {
    String::from_utf8(project.read(name)).unwrap()
}

/// The text of each element with this tag.
fn values(xml: &str, tag: &str) -> Vec<String> {
    xml.split(&format!("<{tag}>")).skip(1).map(|rest| rest.split('<').next().unwrap().to_owned()).collect()
}

#[track_caller]
fn assert_values(xml: &str, tag: &str, right: &[f64], tolerance: f64) {
    let found = values(xml, tag);
    assert_eq!(found.len(), right.len(), "{xml}");
    found.iter().zip(right).for_each(|(found, &right)| assert_near(found.parse().unwrap(), right, tolerance));
}

fn beside_terrain(project: &Project) -> Vec<String> {
    let paths = project.tree("scenery").into_keys().filter(|path| !path.starts_with("Terrain"));
    paths.map(|path| path.file_name().unwrap().to_str().unwrap().to_owned()).collect()
}

#[test]
fn the_simulator_gets_the_runways_tower_stands_and_routes_of_the_apt_dat() {
    let project = Project::new();
    project.edit("apt.dat", "XAAA Field\n", DETAILS);
    project.edit("apt.dat", "100 30 1 0 0.25 0 2 0 09 12.1 10.05 0 0", "100 30 53 0 0.25 0 2 0 9L 12.1 10.05 120 60");
    let said = project.build("").succeeds().stdout;
    assert!(
        said.ends_with(&format!("  fgfs --fg-scenery={} --airport=XBBB\n", project.path("scenery").display())),
        "{said}"
    );

    let apt = text(&project, APT);
    assert!(apt.starts_with("I\n1100 ") && apt.ends_with("0 0 0\n1054 118105 Tower\n\n99\n"), "{apt}");
    assert!(
        apt.contains("\n100 30 2 0 ")
            && apt.contains(" 20 20 1 0 ")
            && !apt.contains("\n105 ")
            && !apt.contains("remark")
    );

    let thresholds = text(&project, THRESHOLDS);
    assert_eq!(values(&thresholds, "rwy"), ["09L", "27"]);
    assert_values(&thresholds, "lon", &[10.05, 10.06], 1e-8);
    // The meridians converge by 0.01° times the sine of the latitude, half of it at each end.
    assert_values(&thresholds, "hdg-deg", &[89.999, 270.001], 0.0005);
    assert_values(&thresholds, "displ-m", &[120.0, 0.0], 0.0);
    assert_values(&thresholds, "stopw-m", &[60.0, 0.0], 0.0);
    assert_values(&text(&project, "scenery/Airports/X/A/A/XAAA.twr.xml"), "elev-m", &[30.48], 0.0);

    let network = text(&project, "scenery/Airports/X/A/A/XAAA.groundnet.xml");
    for part in [
        "<TOWER>11810</TOWER>",
        r#"index="0" type="cargo" name="Gate &quot;1&quot; &amp; &lt;2&gt;" number="" lat="N12 06.150000" lon="E10 03.000000" heading="355.00" radius="32.5" airlineCodes="FDX,UPS" pushBackRoute="6"/>"#,
        r#"index="1" type="ga" name="Apron" "#,
        r#"index="2" type="ga" name="Apron (2)" "#,
        r#"<node index="3" lat="N12 06.000000" lon="E10 03.000000" isOnRunway="1" holdPointType="none"/>"#,
        r#"<node index="5" lat="N12 06.060000" lon="E10 03.000000" isOnRunway="0" holdPointType="normal"/>"#,
        r#"<node index="6" lat="N12 06.120000" lon="E10 03.000000" isOnRunway="0" holdPointType="PushBack"/>"#,
    ] {
        assert!(network.contains(part), "{part} is not in {network}");
    }
    let arc = |rest: &str| Vec::from_iter(rest.split('"').skip(1).step_by(2).take(2)).join(">");
    let arcs: Vec<String> = network.split("<arc").skip(1).map(arc).collect();
    assert_eq!(arcs.join(" "), "3>4 3>5 4>3 5>3 6>5 0>6 6>0 1>6 6>1 2>6 6>2");
    assert_eq!(network.matches("<node").count(), 4);
}

#[test]
fn radios_are_written_as_flightgear_takes_them() {
    let project = Project::new();
    let radios =
        "50 11360 ATIS on the VOR\n51 12612\n53 12333 Ground\n54 11810 Tower\n1055 126120 No channel\n56 many\n";
    project.edit("apt.dat", "XAAA Field\n", &format!("XAAA Field\n{radios}"));
    project.build("").succeeds();
    let apt = text(&project, APT);
    assert!(apt.ends_with("0 0 0\n51 12612 Radio\n1053 123330 Ground\n54 11810 Tower\n\n99\n"), "{apt}");
}

#[test]
fn an_old_runway_in_the_south_and_west_gets_its_ends_and_stands() {
    let project = Project::new();
    project.write("apt.dat", "I\n810\n1 0 0 0 XAAA\n10 -0.05 -0.05 36x 0 3281 0100.0200 0 100 111111 1 0 1 0.25 0\n10 -0.05 -0.051 H1x 90 50 0.0 0.0 50 111111 7 0 0 0.25 0\n10 -0.05 -0.049 xxx 0 300 0.0 0.0 50 111111 1 0 0 0.25 0\n15 -0.05 -0.0499999999 0 A\n99\n");
    project.write(
        "scenery.toml",
        "[area]\nwest = -0.1\nsouth = -0.1\neast = 0\nnorth = 0\n[airports]\nfile = 'apt.dat'\n",
    );
    project.build("").succeeds();
    let thresholds = text(&project, THRESHOLDS);
    assert_eq!(values(&thresholds, "rwy"), ["36", "18"]);
    // 500 m is 0.004522° at the equator.
    assert_values(&thresholds, "lat", &[-0.054_522, -0.045_478], 1e-6);
    assert_values(&thresholds, "displ-m", &[30.5, 61.0], 0.0);
    // Newer releases of FlightGear refuse row 10.
    let apt = text(&project, APT);
    assert!(apt.starts_with("I\n850 ") && !apt.contains("\n10 "), "{apt}");
    assert!(apt.contains("XAAA XAAA\n100 30.48 1 0 0.25 0 0 0 36 -0.05452"), "{apt}");
    assert!(apt.contains("\n102 H1 -0.05000000 -0.05100000 90.00 15.24 15.24 2 "), "{apt}");
    assert!(
        text(&project, "scenery/Airports/X/A/A/XAAA.groundnet.xml")
            .contains(r#"lat="S00 03.000000" lon="W00 03.000000""#)
    );
}

#[test]
fn the_files_follow_the_airports_that_the_scenery_shows() {
    let project = Project::built();
    assert_eq!(
        beside_terrain(&project),
        ["XAAA.threshold.xml", "XBBB.threshold.xml", "CREDITS.txt", "XAAA.dat", "XBBB.dat"]
    );
    project.edit("apt.dat", "09 12.1 10.05", "09 12.102 10.05");
    // XBBB is still built, as it lies near the area.
    project.edit("scenery.toml", "east = 10.5", "east = 10.25");
    let plan = project.build("--dry-run").succeeds().stdout;
    assert!(
        plan.contains(&format!("would write {APT}")) && plan.contains("would remove scenery/NavData/apt/XBBB.dat"),
        "{plan}"
    );
    project.build("").succeeds();
    assert_values(&text(&project, THRESHOLDS), "lat", &[12.102, 12.1], 1e-8);
    assert_eq!(beside_terrain(&project), ["XAAA.threshold.xml", "CREDITS.txt", "XAAA.dat"]);
    assert!(!project.path("scenery/Airports/X/B").exists());
}

#[test]
fn no_file_of_the_users_is_replaced_or_removed_by_one_run_or_by_shards() {
    for shards in [1, 3] {
        let project = &Project::new();
        let build = |work: &str| {
            std::thread::scope(|scope| {
                for shard in 1..=shards {
                    scope.spawn(move || {
                        project.build(&format!("--shard {shard}/{shards} --work-dir {work}{shard}")).succeeds()
                    });
                }
            });
        };
        project.write(THRESHOLDS, "surveyed");
        build("work");
        project.edit("scenery/NavData/apt/XBBB.dat", "Field", "Edited");
        project.edit("apt.dat", "XBBB", "XCCC");
        build("work");
        // A work folder that knows nothing of the earlier runs still tells whose each file is.
        project.edit("apt.dat", "XAAA Field", "XAAA Renamed");
        build("fresh");
        assert_eq!(text(project, THRESHOLDS), "surveyed");
        assert!(
            text(project, "scenery/NavData/apt/XBBB.dat").contains("Edited") && text(project, APT).contains("Renamed")
        );
        assert!(!project.path("scenery/Airports/X/B").exists());
    }
}

#[test]
fn a_file_of_the_users_is_named_at_first_and_again_when_its_airport_changes() {
    let project = Project::new();
    project.write(THRESHOLDS, "surveyed");
    let is_named = || project.build("").succeeds().stderr.contains("XAAA.threshold.xml is yours, and stays");
    assert_eq!([is_named(), is_named()], [true, false]);
    project.edit("apt.dat", "09 12.1 10.05", "09 12.102 10.05");
    assert!(is_named());
}

#[test]
fn a_file_that_an_earlier_release_signed_is_still_known_after_its_line_ends_changed() {
    let project = Project::new();
    project.write(
        APT,
        "I\r\n1100 Written by tg-build, which leaves it alone once it is edited. Digest 082ed4fcfd8144a2\r\n99\r\n",
    );
    project.build("").succeeds();
    assert!(text(&project, APT).contains("XAAA Field"));
}

#[test]
fn a_runway_that_is_not_built_is_not_listed_and_a_seaplane_base_is() {
    let project = Project::new();
    let stub = "100 0 1 0 0.25 0 2 0 18 12.101 10.05 0 0 1 0 0 0 36 12.1 10.05 0 0 1 0 0 0";
    project.edit("apt.dat", "XAAA Field\n", &format!("XAAA Field\n{stub}\n"));
    project.edit("apt.dat", "\n99\n", "\n16 0 0 0 XSEA Lake\n101 50 0 09 12.035 10.25 27 12.035 10.26\n99\n");
    // The seaplane base is nearest the middle, but a flight cannot start there on wheels.
    assert!(project.build("").succeeds().stdout.ends_with("--airport=XBBB\n"));
    assert_eq!(values(&text(&project, THRESHOLDS), "rwy"), ["09", "27"]);
    assert_eq!(text(&project, APT).matches("\n100 ").count(), 1);
    assert!(text(&project, "scenery/NavData/apt/XSEA.dat").contains("\n101 50 "));
}

#[test]
fn projects_that_share_a_scenery_keep_each_others_airports_and_credits() {
    let project = Project::new();
    let whole = text(&project, "scenery.toml");
    project.write("east.toml", format!("credits = ['East']{}", whole.replace("west = 10", "west = 10.25")));
    project.write("scenery.toml", format!("credits = ['West']{}", whole.replace("east = 10.5", "east = 10.25")));
    for name in ["scenery.toml", "east.toml", "scenery.toml"] {
        project.build(name).succeeds();
    }
    let credits = text(&project, "scenery/CREDITS.txt");
    assert_eq!(["\nEast\n", "\nWest\n", "SRTM"].map(|part| credits.matches(part).count()), [1; 3], "{credits}");
    assert!(project.path(APT).exists() && project.path("scenery/NavData/apt/XBBB.dat").exists());
}

#[test]
fn a_source_in_navdata_is_not_overridden_by_the_files_written_beside_it() {
    let project = Project::new();
    project.write("scenery/NavData/apt/ALL.dat", project.read("apt.dat"));
    project.edit("scenery.toml", "file = \"apt.dat\"", "files = [\"scenery/NavData/apt\"]");
    project.build("").succeeds();
    project.edit("scenery/NavData/apt/ALL.dat", "09 12.1 10.05", "09 12.102 10.05");
    project.build("").succeeds();
    assert_values(&text(&project, THRESHOLDS), "lat", &[12.102, 12.1], 1e-8);
}

#[test]
fn an_output_folder_of_another_name_gets_nothing_beside_it() {
    let project = Project::new();
    project.build("--output-dir out/tiles").succeeds();
    assert!(project.tree("out").keys().all(|path| path.starts_with("tiles")));
    project.line("tg-build pack --output-dir out/tiles").fails(1, &["only in a folder named Terrain"]);
}

#[test]
fn the_credits_have_known_sources_the_users_lines_and_the_names_of_the_rest() {
    let project = Project::new();
    project.edit("scenery.toml", "[area]", "credits = ['Lakes © The Lake Trust']\n[area]");
    project.build("").succeeds();
    let credits = text(&project, "scenery/CREDITS.txt");
    for part in ["\nLakes © The Lake Trust\n", "SRTM data courtesy", "GPL", "\n  land.geojson\n"] {
        assert!(credits.contains(part), "{part} is not in {credits}");
    }
    assert!(!credits.contains("Copernicus") && !credits.contains("OpenStreetMap"));
    project.edit("scenery.toml", "The Lake Trust", "The Pond Trust");
    project.build("").succeeds();
    let credits = text(&project, "scenery/CREDITS.txt");
    assert!(credits.contains("Pond Trust") && !credits.contains("Lake Trust"), "{credits}");
}

#[test]
fn the_archive_holds_the_scenery_alone_and_has_the_same_bytes_each_time() {
    let (project, twin) = (Project::new(), Project::built());
    project.line("tg-build pack").fails(1, &["build the project first"]);
    project.build("--output-dir Terrain").succeeds();
    for folder in [project.path(""), twin.path("scenery")] {
        project.write(folder.join("Objects/own.stg"), "mine");
        project.write(folder.join("Objects/.DS_Store"), "");
    }
    for _ in 0..2 {
        project.line("tg-build pack --output-dir Terrain -o a.zip").succeeds();
    }
    twin.line("tg-build pack -o b.zip").succeeds();
    assert!(project.read("a.zip") == twin.read("b.zip"));

    let mut archive = zip::ZipArchive::new(std::fs::File::open(twin.path("b.zip")).unwrap()).unwrap();
    let files = twin.tree("scenery");
    assert_eq!(archive.len(), files.len() - 1);
    for (path, right) in files.iter().filter(|(path, _)| !path.ends_with(".DS_Store")) {
        let mut found = Vec::new();
        archive.by_name(path.to_str().unwrap()).unwrap().read_to_end(&mut found).unwrap();
        assert!(found == *right, "{}", path.display());
    }
    twin.line("tg-build pack -o apt.dat").fails(1, &["apt.dat: tg-build did not write this file"]);
}
