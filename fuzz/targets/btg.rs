//! A `.btg` model, and the checks of one that was read.

#![no_main]

use tg_mesh::{btg::Model, check};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let Ok(model) = tg_fuzz::with_file("1.btg", input, Model::read)
        && check::stray_vertex(&model).is_none()
    {
        drop(check::faults(&model));
    }
});
