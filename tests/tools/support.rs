//! A scratch folder to run the programs in, and the real data where it is present.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use tg_core::bucket::{Bounds, Bucket};
use tg_core::geodesy::LonLat;
use tg_core::grid::{Axis, Grid};

/// The folder of the programs under test.
pub(crate) fn bin_dir() -> PathBuf {
    std::env::current_exe().unwrap().ancestors().nth(2).unwrap().to_owned()
}

/// A path in the checkout.
pub(crate) fn in_checkout(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A path under `../shared`, which holds real data and independent checks.
///
/// Without that folder the test says that it is skipped. With it, a missing path fails the test.
#[track_caller]
pub(crate) fn shared(path: &str) -> Option<String> {
    let folder = in_checkout("../shared");
    if !folder.exists() {
        // Written directly, since the harness hides what passing tests print.
        let test = std::thread::current().name().unwrap_or("a test").to_owned();
        std::io::stderr().write_all(format!("skipped {test}: {} is not there\n", folder.display()).as_bytes()).unwrap();
        return None;
    }
    let path = folder.join(path);
    assert!(path.exists(), "{} is missing", path.display());
    Some(path.to_str().unwrap().to_owned())
}

/// How a program ended.
#[derive(Debug)]
pub(crate) struct Run {
    pub(crate) status: Option<i32>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Run {
    pub(crate) fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self { status: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }

    #[track_caller]
    pub(crate) fn succeeds(self) -> Self {
        assert_eq!(self.status, Some(0), "{}{}", self.stdout, self.stderr);
        self
    }

    /// Expects this exit status, and each of `words` on stderr.
    #[track_caller]
    pub(crate) fn fails(self, status: i32, words: &[&str]) -> Self {
        assert_eq!(self.status, Some(status), "{}{}", self.stdout, self.stderr);
        for word in words {
            assert!(self.stderr.contains(word), "{word:?} is not in: {}", self.stderr);
        }
        self
    }
}

/// A folder that is removed at the end of the test.
pub(crate) struct Scratch(tempfile::TempDir);

impl Scratch {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub(crate) fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    /// A command that runs in this folder, with our programs first on `PATH`.
    pub(crate) fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        let inherited = std::env::var_os("PATH").unwrap();
        let path = std::env::join_paths([bin_dir()].into_iter().chain(std::env::split_paths(&inherited))).unwrap();
        command.current_dir(self.0.path()).env("PATH", path).env_remove("SOURCE_DATE_EPOCH");
        command
    }

    pub(crate) fn run(&self, program: &str, arguments: &[impl AsRef<OsStr>]) -> Run {
        Run::of(self.command(program).args(arguments))
    }

    /// Runs a command line whose words are separated by spaces.
    pub(crate) fn line(&self, line: &str) -> Run {
        let words: Vec<&str> = line.split_whitespace().collect();
        self.run(words[0], &words[1..])
    }

    /// The report of the independent reader on a folder here. Call it only once `shared` has found something.
    pub(crate) fn measure(&self, subject: &str, folder: &str) -> serde_json::Value {
        let script = shared("tools/measure.py").unwrap();
        serde_json::from_str(
            &self.run(in_checkout("scripts/python").to_str().unwrap(), &[&script, subject, folder]).succeeds().stdout,
        )
        .unwrap()
    }

    pub(crate) fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    /// Writes a grid of 151 by 151 samples for each of `buckets` under `folder`.
    pub(crate) fn write_grids(&self, folder: &str, buckets: &[Bucket], height: impl Fn(LonLat) -> f64) {
        for bucket in buckets {
            let Bounds { west, south, east, north } = bucket.bounds();
            let [columns, rows] = [(west, east), (south, north)].map(|(from, to)| Axis {
                origin: (from * 3600.0) as i32,
                step: ((to - from) * 24.0) as u32,
                count: 151,
            });
            let place = |index: u32| LonLat::new(columns.degrees(index / 151), rows.degrees(index % 151));
            let heights = (0..151 * 151).map(|index| height(place(index)).round() as i16).collect();
            Grid::new(columns, rows, heights).unwrap().write(&bucket.file(&self.path(folder), "arr.gz")).unwrap();
        }
    }

    /// The content of a file, unpacked if it is gzipped.
    pub(crate) fn read(&self, name: impl AsRef<Path>) -> Vec<u8> {
        let bytes = fs::read(self.path(name)).unwrap();
        if !bytes.starts_with(&[0x1F, 0x8B]) {
            return bytes;
        }
        let mut unpacked = Vec::new();
        flate2::read::GzDecoder::new(&bytes[..]).read_to_end(&mut unpacked).unwrap();
        unpacked
    }

    /// Every file under `folder` as it is stored, by its path from there. A missing folder has none.
    pub(crate) fn tree(&self, folder: &str) -> BTreeMap<PathBuf, Vec<u8>> {
        let root = self.path(folder);
        let paths = if root.exists() { tg_core::files::walk(&root).unwrap() } else { Vec::new() };
        paths.iter().map(|path| (path.strip_prefix(&root).unwrap().to_owned(), fs::read(path).unwrap())).collect()
    }

    /// Expects two folders to hold the same files, byte for byte, and at least one.
    #[track_caller]
    pub(crate) fn assert_same(&self, folder: &str, reference: &str) {
        let (found, right) = (self.tree(folder), self.tree(reference));
        assert!(!right.is_empty(), "{reference} is empty");
        let differing: Vec<_> =
            found.keys().chain(right.keys()).filter(|&name| found.get(name) != right.get(name)).collect();
        assert!(differing.is_empty(), "{folder} and {reference} differ in {differing:?}");
    }
}

#[track_caller]
pub(crate) fn assert_near(found: f64, right: f64, tolerance: f64) {
    assert!((found - right).abs() <= tolerance, "{found} is not within {tolerance} of {right}");
}
