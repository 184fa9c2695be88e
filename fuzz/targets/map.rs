//! A `.map` file that gensurf adds to.

#![no_main]

use tg_brush::{Settings, Terrain};
use tg_fuzz::Silence;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut settings = Settings::default();
    (settings.append, settings.skybox, settings.divisions) = (true, input.len() % 2 == 0, [1, 1]);
    let terrain = Terrain::new(&settings, &Silence).expect("the settings are sound");
    tg_fuzz::with_file("a.map", input, |path| drop(terrain.draft_map(path, &Silence)));
});
