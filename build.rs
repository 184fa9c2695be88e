//! Gives the programs a digest of the code that makes scenery, so that none trusts a cache that other code wrote.
//!
//! That code is `tg-build` and all that it depends on. A change to another crate, such as `tg-brush`, keeps the caches.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{fs, io};

const TOP_CRATE: &str = "tg-build";

/// Files that are compiled into the programs.
const BUILT_IN: [&str; 3] = ["data/default_priorities.txt", "data/land_classes.toml", "data/rules"];

fn main() -> io::Result<()> {
    let (digest, inputs) = source_digest(Path::new(""))?;
    for input in inputs {
        println!("cargo::rerun-if-changed={}", input.display());
    }
    println!("cargo::rustc-env=SOURCE_DIGEST={digest:016x}");
    Ok(())
}

/// The digest of the checkout at `root`, and the files and folders that it depends on.
pub(crate) fn source_digest(root: &Path) -> io::Result<(u64, Vec<PathBuf>)> {
    let lock_path = root.join("Cargo.lock");
    let lock = fs::read_to_string(&lock_path)?;
    let packages = needed_packages(&lock);
    let mut hasher = DefaultHasher::new();
    packages.hash(&mut hasher);

    let own_crates = packages.iter().map(|(name, _)| root.join("crates").join(name));
    let mut inputs: Vec<_> =
        own_crates.chain(BUILT_IN.map(|path| root.join(path))).filter(|path| path.exists()).collect();
    for input in &inputs {
        add(input, &mut hasher)?;
    }
    inputs.push(lock_path);
    Ok((hasher.finish(), inputs))
}

/// The name and the entry in `Cargo.lock` of the top crate and of each package that it depends on.
fn needed_packages(lock: &str) -> BTreeSet<(&str, &str)> {
    let packages: Vec<_> =
        lock.split("[[package]]").skip(1).filter_map(|entry| Some((entry.split('"').nth(1)?, entry.trim()))).collect();
    let (mut needed, mut pending) = (BTreeSet::new(), vec![TOP_CRATE]);
    while let Some(wanted) = pending.pop() {
        for &(name, entry) in packages.iter().filter(|(name, _)| *name == wanted) {
            if needed.insert((name, entry)) {
                // A dependency is a line such as ` "serde",` or ` "syn 2.0.1",`.
                pending.extend(entry.lines().filter_map(|line| line.strip_prefix(" \"")?.split(['"', ' ']).next()));
            }
        }
    }
    needed
}

fn add(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    if !path.is_dir() {
        return fs::read(path).map(|content| content.hash(hasher));
    }
    let mut entries = fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    entries.sort();
    entries.iter().try_for_each(|entry| add(entry, hasher))
}
