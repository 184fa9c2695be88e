//! The commands and pictures of the manual.

use std::fs;
use std::io::Cursor;

use crate::support::{Scratch, in_checkout};

pub(super) fn pixels(bytes: &[u8]) -> Vec<u8> {
    let mut reader = png::Decoder::new(Cursor::new(bytes)).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut pixels).unwrap();
    pixels
}

#[test]
fn every_command_of_the_manual_runs_and_makes_the_picture_above_it() {
    let scratch = Scratch::new();
    let page = |suffix: &str| fs::read_to_string(in_checkout(&format!("docs/gensurf{suffix}.md"))).unwrap();
    let manual = ["", "-heights", "-levels", "-games"].map(page).concat();
    scratch.write("heights.png", fs::read(in_checkout("docs/images/gensurf-heights.png")).unwrap());
    let mut previews = Vec::new();
    let parts: Vec<_> = manual.split("```").collect();
    for [text, block] in parts.as_chunks().0 {
        let commands = block.strip_prefix("sh\n").unwrap();
        let stderr = scratch.run("sh", &["-ec", commands]).succeeds().stderr;
        assert!(!stderr.contains("warning"), "{stderr}");
        if let Some((_, name)) = text.strip_suffix(".png)\n\n").and_then(|text| text.rsplit_once("(images/gensurf-")) {
            assert!(commands.ends_with(&format!(" {name}.png\n")), "{commands}");
            previews.push(name);
        }
    }
    assert!(previews.len() >= 10 && previews.starts_with(&["canyon", "cave", "blend"]));
    for name in previews {
        let shown = fs::read(in_checkout(&format!("docs/images/gensurf-{name}.png"))).unwrap();
        assert!(pixels(&shown) == pixels(&scratch.read(format!("{name}.png"))), "{name} has changed");
    }
}
