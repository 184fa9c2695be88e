//! The sample's output is pinned, so that no change alters scenery unnoticed.

use tg_cache::Digest;

use crate::support::{Scratch, in_checkout};

const PINNED: &str = "tests/tools/sample.digests";

/// The digests are of the unpacked files, so a new version of the compressor does not change them.
#[test]
fn its_unpacked_files_have_the_pinned_digests() {
    let scratch = Scratch::new();
    let sample = in_checkout("data/sample");
    scratch.run("tg-build", &[sample.to_str().unwrap(), "--work-dir=work", "--output-dir=Terrain"]).succeeds();
    let line = |path: &std::path::PathBuf| {
        let digest = Digest::of(&scratch.read(scratch.path("Terrain").join(path)));
        format!("{digest} {}\n", path.file_name().unwrap().display())
    };
    let found: String = scratch.tree("Terrain").keys().map(line).collect();
    if std::env::var_os("RENEW_DIGESTS").is_some() {
        std::fs::write(in_checkout(PINNED), &found).unwrap();
    }
    let pinned = std::fs::read_to_string(in_checkout(PINNED)).unwrap();
    assert!(
        found.lines().eq(pinned.lines()),
        "The sample's scenery changed. If that is intended, look at it, and then run\n  \
         RENEW_DIGESTS=1 cargo test --workspace --test tools sample::\npinned:\n{pinned}found:\n{found}"
    );
}
