//! What all programs have in common, and the release archive that holds them.

use std::process::Stdio;

use crate::support::{Run, Scratch, bin_dir, in_checkout, shared};

fn programs() -> Vec<String> {
    let folders = tg_core::files::list(&in_checkout("bins")).unwrap();
    assert!(folders.len() >= 11);
    folders.iter().map(|folder| folder.file_name().unwrap().to_str().unwrap().to_owned()).collect()
}

#[test]
fn each_prints_its_usage_with_an_example_and_its_version() {
    let scratch = Scratch::new();
    for program in programs() {
        let help = scratch.run(&program, &["--help"]).succeeds().stdout;
        assert!(help.contains(&format!("Usage: {program}")) && help.contains("Example"), "{help}");
        assert_eq!(
            scratch.run(&program, &["--version"]).succeeds().stdout,
            format!("{program} {}\n", env!("CARGO_PKG_VERSION"))
        );
    }
}

#[test]
fn each_refuses_an_unknown_flag_and_writes_nothing() {
    let scratch = Scratch::new();
    for program in programs() {
        scratch.run(&program, &["--no-such-flag", "a", "b"]).fails(2, &["--no-such-flag"]);
    }
    assert!(scratch.tree("").is_empty());
}

#[test]
fn a_closed_pipe_is_no_fault() {
    for program in programs() {
        for arguments in [&["--help"][..], &["--generate", "man"]] {
            let (reader, writer) = std::io::pipe().unwrap();
            drop(reader);
            let run = Run::of(Scratch::new().command(&program).args(arguments).stdout(Stdio::from(writer))).succeeds();
            assert_eq!(run.stderr, "");
        }
    }
}

#[test]
#[cfg(all(target_os = "linux", target_arch = "x86_64", target_env = "gnu"))]
fn gdal_is_loaded_only_for_a_file_that_needs_it_unless_the_build_links_it() {
    use crate::ogr_decode::fixtures::{convert, write_fields};

    let scratch = Scratch::new();
    let is_linked = scratch.run("ldd", &[bin_dir().join("gdalchop")]).succeeds().stdout.contains("libgdal");
    assert_eq!(is_linked, option_env!("TERRAGEAR_LINK_GDAL").is_some());
    if is_linked {
        return;
    }
    write_fields(&scratch, 3);
    convert(&scratch, "fields.shp fields.csv");
    scratch.write("N00E010.hgt", vec![1; 2 * 1201 * 1201]);
    // An empty file of the library's name, found first, is as good as none.
    let libraries = scratch.run("sh", &["-c", "ldd $(command -v ogr2ogr)"]).succeeds().stdout;
    let name = libraries.split_whitespace().find(|word| word.starts_with("libgdal")).unwrap();
    scratch.write(format!("broken/{name}"), "");
    let without_gdal = |program: &str, words: &str| {
        Run::of(scratch.command(program).args(words.split(' ')).env("LD_LIBRARY_PATH", "broken"))
    };
    for program in programs() {
        without_gdal(&program, "--version").succeeds();
    }
    without_gdal("ogr-decode", "work fields.shp").succeeds();
    without_gdal("gdalchop", "grids N00E010.hgt").succeeds();
    without_gdal("ogr-decode", "none fields.csv").fails(1, &["fields.csv: GDAL is needed", name]);
    without_gdal("gdalchop", "none heights.tif").fails(1, &["heights.tif: GDAL is needed", name]);
    without_gdal("poly2ogr", "none work").fails(1, &["none: GDAL is needed", name]);
    assert!(scratch.tree("none").is_empty());
}

#[test]
fn without_the_default_features_nothing_needs_gdal_sqlite_or_cpp() {
    let native_packages = |features: &[&str]| {
        let mut cargo = std::process::Command::new(env!("CARGO"));
        cargo.current_dir(in_checkout("")).args(["tree", "--frozen", "--edges=no-dev", "--prefix=none"]);
        let tree = Run::of(cargo.args(features)).succeeds().stdout;
        let names = tree.lines().filter_map(|line| line.split(' ').next());
        // `linux-raw-sys` is plain Rust.
        let native = names.filter(|name| name.ends_with("-sys") && *name != "linux-raw-sys");
        native.map(str::to_owned).collect::<std::collections::BTreeSet<_>>()
    };
    assert!(native_packages(&[]).contains("gdal-sys"));
    assert_eq!(Vec::from_iter(native_packages(&["--no-default-features"])), ["libdeflate-sys"]);
}

#[test]
fn the_release_archive_builds_the_sample_on_its_own() {
    let scratch = Scratch::new();
    let archive =
        Run::of(scratch.command(in_checkout("scripts/release")).arg(".").env("BIN_DIR", bin_dir())).succeeds().stdout;
    scratch.run("tar", &["-xzf", archive.trim(), "--strip-components=1"]).succeeds();
    for program in programs() {
        assert!(scratch.read(format!("share/man/man1/{program}.1")).windows(8).any(|word| word == b"SYNOPSIS"));
        scratch.run("bash", &["-n", &format!("share/bash-completion/completions/{program}")]).succeeds();
    }
    scratch.line("bin/tg-build share/terragear/sample --work-dir work --output-dir Terrain").succeeds();
    assert!(scratch.tree("Terrain").keys().any(|path| path.ends_with("XTGS.btg.gz")));
}

#[test]
fn all_awkward_cases_pass() {
    let Some(cases) = shared("tools/awkward.py") else { return };
    let report = Run::of(Scratch::new().command(in_checkout("scripts/python")).args(["-B", &cases]).arg(bin_dir()));
    assert!(report.succeeds().stdout.ends_with(" passed, 0 failed\n"));
}
