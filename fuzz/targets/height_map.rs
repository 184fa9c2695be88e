//! A height map of gensurf, after the ending of its name.

#![no_main]

use tg_brush::{Settings, Terrain, Waveform};

const ENDINGS: [&str; 8] = ["png", "tga", "pgm", "raw", "r32", "hgt", "arr", "zip"];

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [ending, content] = tg_fuzz::files(input);
    let ending = ENDINGS.into_iter().find(|known| known.as_bytes() == ending).unwrap_or(ENDINGS[0]);
    tg_fuzz::with_file(&format!("heights.{ending}"), content, |path| {
        let mut settings = Settings::default();
        (settings.waveform, settings.bitmap) = (Waveform::Bitmap, Some(path.to_owned()));
        let _ = Terrain::new(&settings, &tg_fuzz::Silence);
    });
});
