//! Services that fail, and runs that are killed.

use std::process::Stdio;
use std::time::Duration;

use serde_json::json;

use super::server::Mishap::{Cut, Garble, Redirect, Replace, Stall, Status};
use super::world::{
    self, AIRPORTS, DEM, DEM_FILE, EXTRACT, INDEX, ISLE, LAYOUT, LIST_30, LIST_90, PACK, World, content,
};
use crate::support::Run;

/// The Range header of each request for the elevation file.
fn ranges(world: &World) -> Vec<Option<String>> {
    let requests = world.server.take_requests().into_iter().filter(|asked| asked.path == DEM);
    requests.map(|asked| asked.headers.get("range").cloned()).collect()
}

#[test]
fn refusals_and_broken_transfers_give_the_same_bytes_and_resume_where_they_broke() {
    let world = World::new();
    for path in world.server.paths() {
        world.server.plan(&path, [Status(503, "0"), Status(429, "Sun, 06 Nov 1994 08:49:37 GMT"), Cut(20)]);
    }
    // More breaks than there are tries, each of which brings something.
    world.server.plan(DEM, vec![Cut(12_000); 8]);
    world.fetch(ISLE).succeeds();
    world.assert_clean();
    assert_eq!(
        ranges(&world),
        Vec::from_iter((0..9).map(|part| (part > 0).then(|| format!("bytes={}-", part * 12_000))))
    );
}

#[test]
fn a_file_that_changes_during_its_download_is_not_spliced() {
    let world = World::new();
    world.server.put(DEM, content(9));
    world.server.plan(DEM, [Cut(40_000), Replace(content(1))]);
    world.fetch(ISLE).succeeds();
    world.assert_clean();
    assert_eq!(ranges(&world), [None, Some("bytes=40000-".into()), None]);
}

#[test]
fn a_garbled_download_is_tried_once_more() {
    for (path, address) in [(DEM.to_owned(), DEM), (EXTRACT.replace("latest", "260101"), EXTRACT)] {
        let world = World::new();
        world.server.plan(&path, [Garble, Garble, Garble]);
        world.fetch(ISLE).fails(1, &[&format!("error: https://{address}: the download's MD5 checksum is")]);
        assert!(!world.path("p").exists());
        world.fetch(ISLE).succeeds();
        world.assert_clean();
    }
}

#[test]
fn a_failure_names_the_address_and_the_cause_and_leaves_no_folder() {
    let on_a_loop = Redirect(format!("https://{DEM}"));
    for (path, mishaps, cause) in [
        (DEM, vec![Status(404, "0")], "404 Not Found"),
        (LIST_30, vec![Status(403, "0")], "403 Forbidden"),
        (DEM, vec![Status(500, "0"); 6], "in the last of 6 tries"),
        (DEM, vec![Cut(500), Status(503, "86400")], "a wait of 86400 s"),
        (DEM, vec![on_a_loop; 6], "more than 5 redirects"),
        (DEM, vec![Replace("<html>Please log in".into())], "a web page"),
        (LIST_30, vec![Replace("Copernicus_DSM_COG_10_N12_00_E0".into())], "line 1 is not the name of a tile"),
        (INDEX, vec![Replace("{}".into())], "missing field `features`"),
        (PACK, vec![Replace(world::pack(&[("README", "")]).into())], "airport XAAA: its pack has no .dat file"),
    ] {
        let world = World::new();
        world.server.plan(path, mishaps);
        world.fetch(ISLE).fails(1, &[&format!("error: https://{path}: "), cause]);
        assert!(!world.path("p").exists());
    }
}

#[test]
fn a_list_that_could_not_be_read_is_asked_for_again() {
    let world = World::new();
    world.server.plan(LIST_30, [Replace("busy".into()), Replace("Copernicus_DSM_COG_10_N12_00_E010_00_DEM".into())]);
    world.fetch(ISLE).fails(1, &[LIST_30]);
    world.fetch(ISLE).succeeds();
    world.assert_clean();
}

#[test]
fn a_tile_that_the_first_list_lacks_is_not_sea_until_the_second_list_says_so() {
    let world = World::new();
    world.server.remove(LIST_90);
    world.fetch("p --box 10.9,12.5,11.1,12.6").fails(1, &[LIST_90, "404"]);
}

#[test]
fn the_wait_that_a_service_asks_for_is_taken() {
    let world = World::new();
    world.server.plan(DEM, [Status(429, "1")]);
    assert!(world.fetch(ISLE).succeeds().stderr.contains("429 Too Many Requests; trying again in 1.0 s"));
}

#[test]
fn a_redirect_to_another_host_stays_on_the_mirror() {
    let world = World::new();
    // Should the redirect ever be taken literally, it still leads only to this test's own server.
    let host = world.server.url.trim_start_matches("http://");
    world.server.redirect(DEM, &format!("https://{host}/moved.tif"));
    world.server.put(&format!("{host}/moved.tif"), content(4));
    world.fetch(ISLE).succeeds();
    assert!(world.read(DEM_FILE) == content(4));
}

#[test]
fn the_systems_proxy_is_used() {
    let (mirror, proxy) = (World::new(), World::new());
    Run::of(mirror.tg_fetch(ISLE).env("https_proxy", &proxy.server.url)).succeeds();
    assert!(mirror.server.take_requests().is_empty() && !proxy.server.take_requests().is_empty());

    let socks = proxy.server.url.replace("http", "socks5");
    Run::of(mirror.tg_fetch("p --update").env("all_proxy", socks)).fails(1, &["a SOCKS proxy cannot be used"]);
    assert!(mirror.server.take_requests().is_empty());
}

#[test]
fn no_name_from_a_reply_a_pack_or_a_lock_file_leads_outside_the_folder() {
    let world = World::new();
    let airports = [world::airport("../../XUP", 10.56, 12.56, Some(7))];
    world.server.put(AIRPORTS, json!({"airports": airports}).to_string());
    world.server.put(PACK, world::pack(&[("../../../inside.dat", LAYOUT)]));
    let mut extract = world::extract("isle", Some("sea"), [10.0, 12.0, 11.0, 13.0]);
    extract["properties"]["id"] = json!("../../isle");
    world.server.put(INDEX, json!({"features": [extract]}).to_string());
    world.fetch("a/b/p --box 10.5,12.5,10.6,12.6").succeeds();
    assert!(world.tree("").keys().all(|path| path.starts_with("a/b/p") || path.starts_with("cache")));
    assert_eq!(world.tree("a/b/p").len(), 6);

    world.write("a/b/p/tg-fetch.lock", world.text("a/b/p/tg-fetch.lock").replace("name = \"Cop", "name = \"../../Cop"));
    world.fetch("a/b/p").fails(1, &["tg-fetch.lock: line", "is not a plain file name"]);
}

#[test]
fn a_killed_download_is_resumed_by_the_next_run() {
    let world = World::new();
    world.server.plan(DEM, [Stall(60_000)]);
    let mut run = world.tg_fetch(ISLE).spawn().unwrap();
    let has_arrived = || {
        let drafts = tg_core::files::list(&world.path("cache/terragear/downloads-1/drafts")).unwrap();
        drafts.iter().any(|path| path.metadata().is_ok_and(|draft| draft.len() == 60_000))
    };
    while !has_arrived() {
        assert!(run.try_wait().unwrap().is_none());
        std::thread::sleep(Duration::from_millis(10));
    }
    run.kill().and_then(|()| run.wait()).unwrap();
    assert!(!world.path("p").exists());
    world.fetch(ISLE).succeeds();
    assert_eq!(ranges(&world), [None, Some("bytes=60000-".into())]);
    world.assert_clean();
}

#[test]
fn a_run_that_is_killed_at_any_moment_is_finished_by_the_next() {
    let (started, clean) = (std::time::Instant::now(), World::fetched());
    let (duration, mut random) = (started.elapsed(), fastrand::Rng::with_seed(16));
    for _ in 0..20 {
        let world = World::new();
        for _ in 0..2 {
            let mut run = world.tg_fetch(ISLE).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
            std::thread::sleep(duration.mul_f64(random.f64()));
            run.kill().and_then(|()| run.wait()).unwrap();
        }
        world.fetch(ISLE).succeeds();
        world.assert_same("p", clean.path("p").to_str().unwrap());
    }
}

#[test]
fn runs_at_the_same_time_download_each_file_once() {
    let world = &World::new();
    std::thread::scope(|scope| {
        for folder in ["p", "p", "q", "r"] {
            scope.spawn(move || world.fetch(&format!("{folder} --airport XAAA --radius 5")).succeeds());
        }
    });
    assert_eq!(ranges(world), [None]);
    world.assert_clean();
    world.assert_same("q", "p");
}

#[test]
fn a_run_waits_for_a_download_that_is_whole_but_not_yet_recorded() {
    let (world, cache) = (&World::fetched(), "cache/terragear/downloads-1");
    let list = |folder: &str| tg_core::files::list(&world.path(format!("{cache}/{folder}"))).unwrap();
    let record = list("addresses").into_iter().find(|path| std::fs::read_to_string(path).unwrap().contains(DEM));
    let record = record.unwrap();
    let content = list("content").into_iter().find(|path| std::fs::read(path).unwrap() == content(1)).unwrap();
    [&record, &content].into_iter().for_each(|path| std::fs::remove_file(path).unwrap());

    // A record is written through this file, so the first run stops there.
    let record_draft = record.with_file_name(format!(".{}.part", record.file_name().unwrap().display()));
    let held = tg_core::files::lock(&record_draft).unwrap();
    std::thread::scope(|scope| {
        let first = scope.spawn(|| world.fetch("q --airport XAAA --radius 5").succeeds());
        while !content.exists() && !first.is_finished() {
            std::thread::sleep(Duration::from_millis(10));
        }
        scope.spawn(|| world.fetch("r --airport XAAA --radius 5").succeeds());
        std::thread::sleep(Duration::from_secs(1));
        held.unlock().unwrap();
    });
    assert_eq!(ranges(world), [None]);
    assert!(list("drafts").is_empty());
    world.assert_same("q", "r");
}
