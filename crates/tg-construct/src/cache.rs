//! Results kept between runs, each valid for one digest of all that it was made from.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;
use tg_core::bucket::Bucket;
use tg_core::{FileError, files};

use crate::Settings;
use crate::inputs::Inputs;

pub(crate) type Digest = [u8; blake3::OUT_LEN];

pub(crate) fn digest(value: &impl Serialize) -> Digest {
    let hasher = postcard::to_io(value, blake3::Hasher::new());
    hasher.expect("hashing plain data cannot fail").finalize().into()
}

pub(crate) fn digest_file(path: &Path) -> Result<Digest, FileError> {
    let hashed = File::open(path).and_then(|file| Ok(blake3::Hasher::new().update_reader(file)?.finalize()));
    hashed.map(Into::into).map_err(|error| FileError::read(path, error))
}

/// Covers all that a tile's layout and rim depend on.
pub(crate) fn digest_inputs(bucket: Bucket, inputs: &Inputs, settings: &Settings) -> Result<Digest, FileError> {
    let Some(cache) = &settings.cache else { return Ok(Digest::default()) };
    let kinds = [inputs.grid.as_slice(), inputs.fit.as_slice(), &inputs.cliffs, &inputs.polygons];
    let contents = kinds.into_iter().map(|paths| paths.iter().map(|path| digest_file(path)).collect());
    let contents: Vec<Vec<Digest>> = contents.collect::<Result<_, _>>()?;
    Ok(digest(&(&cache.program, bucket.index(), settings.priorities.content(), settings.ignores_landmass, contents)))
}

fn path(settings: &Settings, bucket: Bucket, kind: &str) -> Option<PathBuf> {
    settings.cache.as_ref().map(|cache| bucket.file(&cache.folder.join("cache"), kind))
}

/// The value that was stored for `key`. A missing, stale or damaged entry is simply none.
pub(crate) fn load<T: DeserializeOwned>(settings: &Settings, bucket: Bucket, kind: &str, key: Digest) -> Option<T> {
    let bytes = fs::read(path(settings, bucket, kind)?).ok()?;
    let (content, seal) = bytes.split_last_chunk::<{ blake3::OUT_LEN }>()?;
    (blake3::keyed_hash(&key, content) == *seal).then(|| postcard::from_bytes(content).ok())?
}

pub(crate) fn store(settings: &Settings, bucket: Bucket, kind: &str, key: Digest, value: &impl Serialize) {
    if let Some(path) = path(settings, bucket, kind)
        && let Ok(mut bytes) = postcard::to_stdvec(value)
    {
        bytes.extend(*blake3::keyed_hash(&key, &bytes).as_bytes());
        // A cache that cannot be written only costs time.
        let _ = files::write(&path, &bytes);
    }
}
