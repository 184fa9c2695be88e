//! Which changes to the source make cached tiles stale.

#[path = "../../build.rs"]
#[expect(dead_code, clippy::print_stdout, reason = "only cargo calls its `main`")]
mod build_script;

use crate::support::{Scratch, in_checkout};

#[test]
fn only_a_change_to_the_code_that_makes_scenery_makes_caches_stale() {
    let checkout = Scratch::new();
    let lock = std::fs::read_to_string(in_checkout("Cargo.lock")).unwrap();
    checkout.write("Cargo.lock", &lock);
    let digest = || build_script::source_digest(&checkout.path("")).unwrap().0;
    let is_stale_after = |path: &str, content: &str| {
        let before = digest();
        checkout.write(path, content);
        digest() != before
    };
    for path in ["crates/tg-brush/src/lib.rs", "crates/tg-inspect/src/lib.rs", "docs/gensurf.md"] {
        assert!(!is_stale_after(path, "edited"), "{path}");
    }
    for path in ["crates/tg-core/src/a/b.rs", "crates/tg-mesh/src/lib.rs", "crates/tg-build/Cargo.toml", "data/rules/a"]
    {
        assert!(is_stale_after(path, "edited"), "{path}");
    }
    let upgraded = |name: &str| {
        let entry = format!("name = \"{name}\"\nversion = \"");
        assert!(lock.contains(&entry));
        lock.replace(&entry, &format!("{entry}9"))
    };
    assert!(!is_stale_after("Cargo.lock", &upgraded("tg-brush")));
    assert!(!is_stale_after("Cargo.lock", &upgraded("clap")));
    assert!(is_stale_after("Cargo.lock", &upgraded("spade")));
}
