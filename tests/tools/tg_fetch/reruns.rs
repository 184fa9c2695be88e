//! Second runs: the cache, the lock file and a user's edits.

use super::world::{self, DEM, DEM_FILE, EXTRACT, ISLE, LAYOUT, PACK, World, content};

/// Leaves what a checkout in CI has: the project file and the lock file, and no cache.
fn check_out(world: &World) {
    for folder in ["cache", "p/elevation", "p/land-cover", "p/osm", "p/airports"] {
        let _ = std::fs::remove_dir_all(world.path(folder));
    }
}

#[test]
fn a_second_run_and_a_second_project_ask_for_nothing() {
    let world = World::fetched();
    world.fetch("q --airport XAAA --radius 5").succeeds();
    world.assert_same("q", "p");
    world.remove("cache");
    for words in [ISLE, "p", "p --offline"] {
        assert!(world.fetch(words).succeeds().stderr.contains("nothing downloaded"));
    }
    assert!(world.server.take_requests().is_empty());
    world.assert_clean();
}

#[test]
fn offline_uses_the_cache_alone_and_names_what_it_lacks() {
    let world = World::fetched();
    world.remove("p");
    world.fetch(&format!("{ISLE} --offline")).succeeds();
    world.assert_clean();
    check_out(&world);
    world.fetch("p --offline").fails(1, &[DEM, "not in the cache"]);
    assert!(world.server.take_requests().is_empty());
}

#[test]
fn a_damaged_cache_is_not_believed() {
    let world = World::fetched();
    for (path, bytes) in world.tree("cache").into_iter().step_by(2) {
        world.write(world.path("cache").join(path), &bytes[..bytes.len() / 2]);
    }
    world.remove("p");
    world.fetch(ISLE).succeeds();
    world.assert_clean();
}

#[test]
fn the_lock_file_gives_the_same_bytes_or_says_that_they_changed() {
    let world = World::fetched();
    world.publish_extract("260102", content(5));
    check_out(&world);
    world.fetch("p").succeeds();
    world.assert_clean();

    check_out(&world);
    world.server.remove(&EXTRACT.replace("latest", "260101"));
    world.fetch("p").fails(1, &[&format!("{EXTRACT}: changed since the lock file was written; --update")]);
    assert_eq!(world.tree("p").len(), 2);
    world.fetch("p --update").succeeds();
    assert!(world.read("p/osm/isle.osm.pbf") == content(5));
}

#[test]
fn an_update_downloads_only_what_changed_and_spares_other_projects() {
    let world = World::fetched();
    world.fetch("q --airport XAAA --radius 5").succeeds();
    world.server.put(DEM, content(6));
    assert!(world.fetch("q --update").succeeds().stderr.contains("; 100.0 kB downloaded\n"));
    assert!(world.read(DEM_FILE.replacen('p', "q", 1)) == content(6));
    world.remove("p/elevation");
    world.fetch("p --offline").succeeds();
    world.assert_clean();
}

#[test]
fn an_edited_airport_stays_and_a_damaged_raster_is_set_aside() {
    let world = World::fetched();
    let edited = LAYOUT.replace("10.55", "10.552");
    world.write("p/airports/XAAA.dat", &edited);
    world.write(DEM_FILE, "half");
    world.server.put(PACK, world::pack(&[("XAAA.dat", &LAYOUT.replace("Field", "Newer"))]));
    for words in ["p", "p --update"] {
        assert!(world.fetch(words).succeeds().stderr.contains("XAAA.dat was edited, and stays"));
        assert_eq!(world.text("p/airports/XAAA.dat"), edited);
    }
    assert!(world.read(DEM_FILE) == content(1));
    assert_eq!(world.text(&format!("{DEM_FILE}.changed-1")), "half");
    world.fetch("p --no-airports").succeeds();
    assert_eq!(world.text("p/airports/XAAA.dat"), edited);
}

#[test]
fn edits_to_the_project_file_stay_while_a_new_request_is_carried_into_it() {
    let world = World::new();
    world.fetch(&format!("{ISLE} --no-land-cover")).succeeds();
    let own = "\n# My lakes\n[[vectors]]\nsource = 'lakes.shp'\n";
    let edited = world.text("p/scenery.toml").replace("max-error = 5", "max-error = 2").replace("10.514", "10.5") + own;
    world.write("p/scenery.toml", edited.replace('\n', "\r\n"));
    world.fetch("p").succeeds();
    assert_eq!(world.text("p/scenery.toml"), edited.replace('\n', "\r\n"));

    let said = world.fetch("p --box 10.25,12.25,10.75,12.75 --no-airports").succeeds().stderr;
    assert!(said.contains("west in [area] was edited, and stays; the downloads suit 10.25"), "{said}");
    let merged = world.text("p/scenery.toml").replace('\r', "");
    assert_eq!(world.text("p/scenery.toml"), merged.replace('\n', "\r\n"));
    for part in ["max-error = 2 # metres", "west = 10.5\nsouth = 12.25\neast = 10.75\n", own] {
        assert!(merged.contains(part), "{part} is not in {merged}");
    }
    let sources = ["land-cover/ESA", "osm/isle", "lakes.shp"].map(|source| merged.find(source).unwrap());
    assert!(sources.is_sorted() && !merged.contains("[airports]"), "{merged}");
    assert!(world.tree("p/airports").is_empty());
}

#[test]
fn a_project_file_of_the_users_own_is_left_alone() {
    let world = World::new();
    world.write("p/scenery.toml", "# mine\n");
    assert!(world.fetch(ISLE).succeeds().stderr.contains("source = \"osm/isle.osm.pbf\""));
    assert_eq!(world.text("p/scenery.toml"), "# mine\n");
}

#[test]
fn a_lock_file_of_a_later_version_is_refused() {
    let world = World::fetched();
    world.write("p/tg-fetch.lock", "version = 2\n");
    world.fetch("p").fails(1, &["tg-fetch.lock: version 2 needs a newer tg-fetch"]);
}
