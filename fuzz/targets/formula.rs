//! A formula of gensurf, and its values.

#![no_main]

use tg_brush::{Settings, Terrain, Waveform};

libfuzzer_sys::fuzz_target!(|input: &str| {
    let Ok(formula) = input.parse() else { return };
    let mut settings = Settings::default();
    (settings.waveform, settings.formula, settings.divisions) = (Waveform::Formula, Some(formula), [2, 2]);
    let _ = Terrain::new(&settings, &tg_fuzz::Silence);
});
