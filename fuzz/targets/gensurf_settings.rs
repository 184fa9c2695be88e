//! A settings file of gensurf, and the map of a small one.

#![no_main]

use tg_brush::{Settings, Terrain};
use tg_fuzz::{FuzzFolder, Silence};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let folder = FuzzFolder::default();
    let Ok((mut settings, faults)) = Settings::from_files(&[folder.write("a.srf", input)], &Silence) else { return };
    // These would lead out of the scratch folder.
    (settings.bitmap, settings.game_dir) = (None, None);
    if faults.judge(&settings, &[], &Silence).is_ok()
        && settings.divisions.iter().all(|&cells| cells <= 16)
        && let Ok(terrain) = Terrain::new(&settings, &Silence)
    {
        let _ = terrain.draft_map(&folder.path().join("a.map"), &Silence);
    }
});
