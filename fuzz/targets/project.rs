//! A project file.

#![no_main]

use libfuzzer_sys::Corpus;
use tg_fuzz::{FuzzFolder, Silence};

libfuzzer_sys::fuzz_target!(|input: &[u8]| -> Corpus {
    // The files that it names are looked for, so no path may lead out of the scratch folder.
    let is_packed = input.starts_with(&[0x1F, 0x8B]);
    if is_packed || input.iter().any(|byte| b"/\\\0".contains(byte)) || input.windows(2).any(|pair| pair == b"..") {
        return Corpus::Reject;
    }
    let folder = FuzzFolder::default();
    folder.write("elevation.tif", b"");
    folder.write("apt.dat", b"");
    let _ = tg_build::Project::read(&folder.write("scenery.toml", input), &Silence);
    Corpus::Keep
});
